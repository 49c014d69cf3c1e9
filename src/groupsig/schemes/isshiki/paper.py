"""The group signature of Isshiki, Mori, Sako, Teranishi and Yonezawa: ISO/IEC 20008-2, mechanism 5.

A signature encrypts h twice for the opener, and proves that the signer holds a certificate on the
same x, and a root of the current b. It is never linkable.

The equations are reconstructed from section 2 of Morioka et al., whose step numbers the comments
give, and from the Java framework of Potzmader et al. They reproduce the draft standard's example,
its hash apart. Morioka et al. write H1 and H2 for Y1 and Y2, and e' for the e in μe and τe. Their
three V are the cipher's (V0, V1, V2), the member key's Vm, and the revocation's Vr.

Departure: the Java framework's join has no proofs, and sends x to the issuer. These two are ours.

Lengths in bits, from `parameters`: Kn a modulus, K the curve's order q, Kc a challenge, Ks the
slack, Ke the prime e and Ke' the prime e'. lam is λ = Kn + K + Ks, and slack is Kc + Ks.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

from groupsig.algebra import CurveGroup, ModularGroup
from groupsig.core.encoding import Integer
from groupsig.kit import (
    Annotated, Bits, Bytes, DecodeError, GroupSignature, Hash, Hashing, Info, Kept, Key, Message,
    Modulus, Point, Residue, Rng, Secret, When, Wire, Zn, Zq, abort_unless, generators, inverse,
    is_square, require, run_by, safe_primes, step, steps,
)  # fmt: skip
from groupsig.schemes.isshiki.parameters import SETS, Parameters

# Each also covers the variant, the parameters and the public key. Departure: we use SHA-256 and our
# own framing, since the SHA-1 of Morioka et al. is broken and no source gives an encoding.
H_join1 = Hash("join1", "N C d")
H_join2 = Hash("join2", "N C x_double_prime A_prime h d D")
H_sign = Hash("sign", "E0 E1 E2 Acom Bcom V0 V1 V2 Vm Vr m")

Zl = Annotated[Residue, Wire(lambda gpk: gpk.Z_l)]
EC = Annotated[Point, Wire(lambda gpk: gpk.par.curve)]
Factor = Annotated[int, Bits(lambda P: P.Kn // 2)]
Kc = Annotated[int, Bits(lambda P: P.Kc)]
X = Annotated[int, Bits(lambda P: P.lam)]
EPrime = Annotated[int, Bits(lambda P: P.Ke_prime)]
# The bit to spare in a response leaves its bound to the verifier's own check.
ForX = Annotated[int, Bits(lambda P: P.lam + P.slack + 1)]


class GroupKey(Key):
    """The issuer's n, a0, a1, a2; the revocation manager's ℓ, b, w; the opener's G, Y1, Y2."""

    n: Annotated[int, Modulus(lambda P: P.Kn)]
    l: Annotated[
        Annotated[int, Modulus(lambda P: P.Kn)] | None, When(lambda gpk: gpk.par.two_moduli)
    ]
    """None where ℓ = n."""
    a0: Zn
    a1: Zn
    a2: Zn
    b: Zl
    """Changes at every revocation."""
    w: Zl
    G: EC
    Y1: EC
    Y2: EC

    @cached_property
    def Z_l(self) -> ModularGroup:
        return self.Zn if self.l is None else self.modulo("l")

    @property
    def q(self) -> int:
        return int(self.params.curve.q)

    @property
    def e0(self) -> int:
        """A member's prime is e = e0 + e'."""
        return int(self.par.e0)

    def validate(self) -> None:
        if self.G.is_identity or self.Y1.is_identity or self.Y2.is_identity:
            raise DecodeError("the public key's G, Y1 or Y2 is the identity, which hides no signer")


class OpenerKey(Kept):
    """Y1 = [y1]G and Y2 = [y2]G."""

    y1: int
    y2: int


class ManagerKeys(Secret):
    """The three authorities' secrets, stored together. Each step takes its own party's alone."""

    p1: Factor
    p2: Factor
    l1: Factor
    l2: Factor
    y1: Zq
    y2: Zq

    def __post_init__(self) -> None:
        if (self.p1 * self.p2, self.l1 * self.l2) != (self.context.n, self.context.Z_l.n):
            raise DecodeError("the manager's keys do not factor the public key's moduli")


class Invitation(Message):
    """A nonce, which ties both proofs to this join."""

    N: Annotated[bytes, Bytes(32)]


class Commitment(Message):
    """C = a1^x', and a proof of knowledge of x'."""

    C: Zn
    c: Kc
    z: ForX


class Opening(Kept):
    """What the member keeps after step 1."""

    x_prime: int
    N: bytes
    C: Zn


class IssuerShare(Message):
    """x'', the issuer's share of x."""

    x_double_prime: X


class Application(Message):
    """A' = a1^x and h = [x]G, and a proof that both hold the same x."""

    A_prime: Zn
    h: EC
    c: Kc
    z: ForX


class JoinSecret(Kept):
    """What the member keeps after step 3."""

    x: int
    h: EC


class Certificate(Message):
    A: Zn
    e_prime: EPrime


class Witness(Message):
    """An e'-th root of b."""

    B: Zl


class Registration(Message):
    """What is kept of a member: h to open its signatures, and e' to revoke it."""

    h: EC
    e_prime: EPrime


class MemberKey(Secret):
    """A^e = a0·a1^x with e = e0 + e'; B^e' = b; and h = [x]G, by which the opener knows it."""

    x: X
    A: Zn
    e_prime: EPrime
    B: Zl
    h: EC


class Offline(Kept):
    """The precomputed part. Two signatures from one of these give x away."""

    rho_E: int
    s: int
    t: int
    mu_x: int
    mu_s: int
    mu_t: int
    mu_e: int
    mu_E: int
    E0: EC
    E1: EC
    E2: EC
    Acom: Zn
    Bcom: Zl
    V0: EC
    V1: EC
    V2: EC
    Vm: Zn
    Vr: Zl


class Signature(Message):
    """tau_e answers for e', and tau_E for ρE. Morioka et al. list tau_e before tau_t."""

    E0: EC
    E1: EC
    E2: EC
    Acom: Zn
    Bcom: Zl
    c: Kc
    tau_x: ForX
    tau_s: Annotated[int, Bits(lambda P: P.Ke + P.Kn // 2 + P.slack + 1)]
    tau_t: Annotated[int, Bits(lambda P: P.Ke_prime + P.Kn // 2 + P.slack + 1)]
    tau_e: Annotated[int, Bits(lambda P: P.Ke_prime + P.slack + 1)]
    tau_E: Annotated[int, Wire(lambda gpk: Integer((gpk.par.tau_E_bound - 1).bit_length()))]


class Isshiki(GroupSignature[Parameters]):
    """The draft standard's form, in which the issuer also plays the revocation manager."""

    name = "isshiki"
    variant = "iso"
    info = Info(
        title="Isshiki et al.",
        source="Isshiki, Mori, Sako, Teranishi and Yonezawa, Using Group Signatures for Identity "
        "Management and its Implementation (2006)",
        cryptosystems=("RSA", "ECC"),
        assumptions=("Strong RSA", "DDH"),
        flaws=(
            "The published lengths are broken. The default set is our repair, and has no security "
            "proof.",
        ),
    )
    parameter_sets = SETS
    default_params = "2048-r"
    capabilities = frozenset({"open", "precompute"})
    two_moduli = False

    @cached_property
    def curve(self) -> CurveGroup:
        return CurveGroup(self.params.curve, self.backend)

    @property
    def e0(self) -> int:
        return 1 << (self.params.Ke - 1)

    @property
    def tau_E_bound(self) -> int:
        return self.params.curve.q

    def hashing_for(self, key: GroupKey) -> Hashing[None]:
        P = self.params
        lengths = (P.Kn, P.Ke, P.Ke_prime, P.K, P.Kc, P.Ks)
        gpk = (key.n, key.a0, key.a1, key.a2, key.Z_l.n, key.b, key.w, key.q, key.G, key.Y1, key.Y2)
        return Hashing(f"isshiki/{self.variant}", 1 << P.Kc, (*lengths, *gpk))

    @step("Setup", party="Issuer")
    def setup(self, demo: bool, rng: Rng) -> tuple[GroupKey, ManagerKeys]:
        """Choose n and its generators, and gather the other two authorities' public values."""
        p1, p2 = safe_primes(self, "p1 p2", self.params.Kn // 2, demo, rng)
        n = p1 * p2
        a0, a1, a2 = generators(self.residues(n), "a0 a1 a2", rng)

        l1, l2 = self.choose_l(demo, rng) if self.two_moduli else (p1, p2)
        b, w = self.set_up_revocation(self.residues(l1 * l2), rng)
        G, Y1, Y2, opener = self.set_up_opening(rng)

        gpk = GroupKey(self, n, l1 * l2 if self.two_moduli else None, a0, a1, a2, b, w, G, Y1, Y2)
        return gpk, ManagerKeys(gpk, p1, p2, l1, l2, opener.y1, opener.y2)

    @step("Setup", party="Revocation manager")
    def choose_l(self, demo: bool, rng: Rng) -> list[int]:
        """The factors of a separate ℓ. A demo's are the third and fourth shipped primes."""
        names = "p1 p2 l1 l2" if demo else "l1 l2"
        return safe_primes(self, names, self.params.Kn // 2, demo, rng)[-2:]

    @step("Setup", party="Revocation manager")
    def set_up_revocation(self, modulo_l: ModularGroup, rng: Rng) -> list[Zl]:
        """b and w generate the squares modulo ℓ."""
        return generators(modulo_l, "b w", rng)

    @step("Setup", party="Opener")
    def set_up_opening(self, rng: Rng) -> tuple[EC, EC, EC, OpenerKey]:
        """Two ElGamal keys over one base. Morioka et al. call them H1 and H2."""
        G = self.curve.random_point(rng, "G")
        y1, y2 = rng.scalar("y1", self.curve.q), rng.scalar("y2", self.curve.q)
        Y1, Y2 = y1 * G, y2 * G
        return G, Y1, Y2, OpenerKey(y1, y2)

    @step("Join 0", party="Issuer")
    def invite(self, gpk: GroupKey, rng: Rng) -> Invitation:
        """Open a join."""
        return Invitation(gpk, rng.bytes("N", 32))

    @step("Join 1", party="Member")
    def commit(self, gpk: GroupKey, invitation: Invitation, rng: Rng) -> tuple[Commitment, Opening]:
        """Commit to x', the member's share of x."""
        a1, N, L = gpk.a1, invitation.N, gpk.params.lam + gpk.params.slack

        x_prime = rng.bits("x_prime", gpk.params.lam)
        C = a1**x_prime
        while True:  # once, but for a chance of 2^-Ks
            mu = rng.bits("mu", L)
            d = a1**mu
            c = H_join1(gpk, N, C, d)
            z = mu + c * x_prime
            if z < 2**L:
                return Commitment(gpk, C, c, z), Opening(x_prime, N, C)

    @step("Join 2", party="Issuer")
    def contribute(
        self, gpk: GroupKey, p1: int, p2: int, N: bytes, commitment: Commitment, rng: Rng
    ) -> IssuerShare:
        """Check the first proof, and choose x''."""
        P, a1 = gpk.params, gpk.a1
        C, c, z = commitment.C, commitment.c, commitment.z

        abort_unless(is_square(C, p1, p2), "C-square", "C is not a quadratic residue")
        abort_unless(
            0 <= c < 2**P.Kc and 0 <= z < 2 ** (P.lam + P.slack),
            "join1-range",
            "a number in the first proof is out of range",
        )
        d = a1**z * C**-c
        abort_unless(
            c == H_join1(gpk, N, C, d),
            "join1-hash",
            "the member has not shown, for this join, that it knows x' with C = a1^x'",
        )
        return IssuerShare(gpk, rng.bits("x_double_prime", P.lam))

    @step("Join 3", party="Member")
    def apply(
        self, gpk: GroupKey, opening: Opening, share: IssuerShare, rng: Rng
    ) -> tuple[Application, JoinSecret]:
        """Form x from both shares, and prove that A' and h agree on it."""
        P, a1, G, L = gpk.params, gpk.a1, gpk.G, gpk.params.lam + gpk.params.slack
        x_prime, N, C = opening.x_prime, opening.N, opening.C
        x_double_prime = share.x_double_prime

        abort_unless(0 <= x_double_prime < 2**P.lam, "share-range", "x'' has more than λ bits")
        x = (x_prime + x_double_prime) % 2**P.lam
        A_prime = a1**x
        h = x * G
        while True:  # once, but for a chance of 2^-Ks
            mu = rng.bits("mu", L)
            d = a1**mu
            D = mu * G
            c = H_join2(gpk, N, C, x_double_prime, A_prime, h, d, D)
            z = mu + c * x
            if z < 2**L:
                return Application(gpk, A_prime, h, c, z), JoinSecret(x, h)

    @step("Join 4", party="Issuer")
    def certify(
        self,
        gpk: GroupKey,
        p1: int,
        p2: int,
        N: bytes,
        C: Zn,
        share: IssuerShare,
        application: Application,
        register: Sequence[Registration],
        rng: Rng,
    ) -> Certificate:
        """Check the second proof, and certify A' with primes e' and e = e0 + e'."""
        P, a0, a1, G, e0 = gpk.params, gpk.a0, gpk.a1, gpk.G, gpk.e0
        x_double_prime = share.x_double_prime
        A_prime, h, c, z = application.A_prime, application.h, application.c, application.z

        abort_unless(
            A_prime in (C * a1**x_double_prime, C * a1 ** (x_double_prime - 2**P.lam)),
            "share-used",
            "A' is not a1^x for x = x' + x'' mod 2^λ",
        )
        abort_unless(not h.is_identity, "h-identity", "h is the identity")
        abort_unless(all(h != other.h for other in register), "h-new", "h is registered already")
        abort_unless(
            0 <= c < 2**P.Kc and 0 <= z < 2 ** (P.lam + P.slack),
            "join2-range",
            "a number in the second proof is out of range",
        )
        d = a1**z * A_prime**-c
        D = z * G - c * h
        abort_unless(
            c == H_join2(gpk, N, C, x_double_prime, A_prime, h, d, D),
            "join2-hash",
            "the member has not shown that h and A' hold one x, so it might never be traced",
        )

        issued = {other.e_prime for other in register}  # those of revoked members too
        e_prime = self.random_prime(
            rng,
            "e_prime",
            2 ** (P.Ke_prime - 1),
            2**P.Ke_prime,
            accept=lambda e_prime: e_prime not in issued and self.is_prime(e0 + e_prime),
        )
        e = e0 + e_prime
        A = (a0 * A_prime) ** inverse(e, (p1 - 1) * (p2 - 1))
        return Certificate(gpk, A, e_prime)

    @step("Join 4", party="Revocation manager")
    def admit(self, gpk: GroupKey, l1: int, l2: int, e_prime: int) -> Witness:
        """Give the new member a root of the current b."""
        B = gpk.b ** inverse(e_prime, (l1 - 1) * (l2 - 1))
        return Witness(gpk, B)

    @run_by("Issuer")
    def record(self, gpk: GroupKey, h: EC, e_prime: int) -> Registration:
        return Registration(gpk, h, e_prime)

    @step("Join 5", party="Member")
    def accept(
        self, gpk: GroupKey, secret: JoinSecret, certificate: Certificate, witness: Witness
    ) -> MemberKey:
        """Check both answers."""
        x, A, e_prime, B = secret.x, certificate.A, certificate.e_prime, witness.B
        e = gpk.e0 + e_prime

        abort_unless(e_prime < 2**gpk.params.Ke_prime, "e-range", "e' has more than Ke' bits")
        abort_unless(
            self.is_prime(e_prime) and self.is_prime(e),
            "e-prime",
            "e' and e = e0 + e' are not both prime",
        )
        abort_unless(A**e == gpk.a0 * gpk.a1**x, "certificate", "A^e differs from a0·a1^x")
        abort_unless(B**e_prime == gpk.b, "witness", "B^e' differs from b")
        return MemberKey(gpk, x, A, e_prime, B, secret.h)

    join = steps(invite, commit, contribute, apply, certify, admit, record, accept)

    @step("Sign offline", party="Member")
    def sign_offline(self, gpk: GroupKey, key: MemberKey, rng: Rng) -> Offline:
        """All that needs no message: 7 multiplications on the curve, 7 powers and 2 inversions."""
        P, q, a1, a2, w, G, Y1, Y2 = gpk.params, gpk.q, gpk.a1, gpk.a2, gpk.w, gpk.G, gpk.Y1, gpk.Y2
        A, e_prime, B, h = key.A, key.e_prime, key.B, key.h
        e = gpk.e0 + e_prime

        # 1. Draw. Departure: ρE and μE are never 0, which would show h.
        rho_E = rng.scalar("rho_E", q)
        rho_m = rng.bits("rho_m", P.Kn // 2)
        rho_r = rng.bits("rho_r", P.Kn // 2)
        mu_x = rng.bits("mu_x", P.lam + P.slack)
        mu_s = rng.bits("mu_s", P.Ke + P.Kn // 2 + P.slack)
        mu_e = rng.bits("mu_e", P.Ke_prime + P.slack)
        mu_t = rng.bits("mu_t", P.Ke_prime + P.Kn // 2 + P.slack)
        mu_E = rng.scalar("mu_E", q)

        # 2. Encrypt h twice, and commit to that.
        E0 = rho_E * G
        E1 = h + rho_E * Y1
        E2 = h + rho_E * Y2
        mu_x_G = mu_x * G  # once, as in Morioka et al.; the Java framework computes it twice
        V0 = mu_E * G
        V1 = mu_x_G + mu_E * Y1
        V2 = mu_x_G + mu_E * Y2

        # 3. Hide A and B, and commit to that. s and t belong to step 5, but need no message.
        Acom = A * a2**rho_m
        Bcom = B * w**rho_r
        s = e * rho_m
        t = e_prime * rho_r
        Vm = a1**mu_x * a2**mu_s * Acom**-mu_e
        Vr = w**mu_t * Bcom**-mu_e
        return Offline(
            rho_E, s, t, mu_x, mu_s, mu_t, mu_e, mu_E, E0, E1, E2, Acom, Bcom, V0, V1, V2, Vm, Vr
        )

    @step("Sign online", party="Member")
    def respond(self, gpk: GroupKey, key: MemberKey, pre: Offline, msg: bytes) -> Signature | None:
        """One hash and five multiply-adds. None, about once in 2^Ks times, means start again."""
        P = gpk.params
        E0, E1, E2, Acom, Bcom = pre.E0, pre.E1, pre.E2, pre.Acom, pre.Bcom

        # 4. Hash.
        c = H_sign(gpk, E0, E1, E2, Acom, Bcom, pre.V0, pre.V1, pre.V2, pre.Vm, pre.Vr, msg)

        # 5. Respond. Departure: the Java framework does not reduce τE. There τE/c is nearly ρE, so
        # that anyone can open.
        tau_x = c * key.x + pre.mu_x
        tau_s = c * pre.s + pre.mu_s
        tau_t = c * pre.t + pre.mu_t
        tau_e = c * key.e_prime + pre.mu_e
        tau_E = (c * pre.rho_E + pre.mu_E) % gpk.q

        # 6. Departure: the paper sends these even if they are too long for its verifier.
        if tau_x >= 2 ** (P.lam + P.slack) or tau_e >= 2 ** (P.Ke_prime + P.slack):
            return None
        return Signature(gpk, E0, E1, E2, Acom, Bcom, c, tau_x, tau_s, tau_t, tau_e, tau_E)

    def sign_online(
        self, gpk: GroupKey, key: MemberKey, pre: Offline, msg: bytes, rng: Rng
    ) -> Signature:
        while (sigma := self.respond(gpk, key, pre, msg)) is None:
            pre = self.sign_offline(gpk, key, rng)
        return sigma

    @step("Verify", party="Verifier")
    def verify(self, gpk: GroupKey, msg: bytes, sigma: Signature) -> None:
        """Section 2.5: 7 multiplications on the curve, 7 powers and 2 inversions."""
        P, e0, a0, a1, a2, b, w = gpk.params, gpk.e0, gpk.a0, gpk.a1, gpk.a2, gpk.b, gpk.w
        G, Y1, Y2 = gpk.G, gpk.Y1, gpk.Y2
        # Decoding has checked that the points are on the curve, and that Acom and Bcom are units.
        E0, E1, E2, Acom, Bcom, c = sigma.E0, sigma.E1, sigma.E2, sigma.Acom, sigma.Bcom, sigma.c
        tau_x, tau_s, tau_t = sigma.tau_x, sigma.tau_s, sigma.tau_t
        tau_e, tau_E = sigma.tau_e, sigma.tau_E

        # 1. Bound the responses.
        for name, value, bound in (
            ("tau_x", tau_x, 1 << (P.lam + P.slack)),
            ("tau_e", tau_e, 1 << (P.Ke_prime + P.slack)),
            # Departure: the paper bounds only those two, and lets the identity pass. The rest bound
            # the verifier's work, and keep τE + q from being a second signature.
            ("c", c, 1 << P.Kc),
            ("tau_s", tau_s, 1 << (P.Ke + P.Kn // 2 + P.slack + 1)),
            ("tau_t", tau_t, 1 << (P.Ke_prime + P.Kn // 2 + P.slack + 1)),
            ("tau_E", tau_E, self.tau_E_bound),
        ):
            require(
                0 <= value < bound, f"range-{name}", f"{name} is larger than an honest one can be"
            )
        require(
            not (E0.is_identity or E1.is_identity or E2.is_identity),
            "identity",
            "E0, E1 or E2 is the identity",
        )

        # 2. Recompute the commitments to the encryption,
        tau_x_G = tau_x * G
        V0 = tau_E * G - c * E0
        V1 = tau_x_G + tau_E * Y1 - c * E1
        V2 = tau_x_G + tau_E * Y2 - c * E2

        # 3. and those to A and B.
        Vm = a0**c * a1**tau_x * a2**tau_s * Acom ** -(c * e0 + tau_e)
        Vr = b**c * w**tau_t * Bcom**-tau_e

        # 4. Hash, and compare.
        require(
            c == H_sign(gpk, E0, E1, E2, Acom, Bcom, V0, V1, V2, Vm, Vr, msg),
            "proof-hash",
            "c is not the hash of the recomputed commitments. The signature is forged or altered, "
            "or is for another message, group or epoch.",
        )

    @step("Open", party="Opener")
    def decrypt(self, y1: Zq, y2: Zq, sigma: Signature) -> EC:
        """The signer's h. Raises `InvalidSignature` if the two ciphertexts disagree."""
        # Departure: σ has been verified. The Java framework decrypts whatever it is given.
        S1 = sigma.E1 - y1 * sigma.E0
        S2 = sigma.E2 - y2 * sigma.E0
        require(
            S1 == S2, "ciphertexts-agree", "E1 and E2 decrypt differently; is the opener key right?"
        )
        return S1

    def look_up(self, register: Mapping[str, Registration], h: EC) -> str | None:
        return next((name for name, member in register.items() if member.h == h), None)

    open = steps(decrypt, look_up)
