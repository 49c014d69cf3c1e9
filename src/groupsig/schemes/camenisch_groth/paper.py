"""Camenisch and Groth, Group Signatures: Better Efficiency and New Theoretical Aspects (2004).

A signature encrypts Y = G^x for the opener, and proves knowledge of exponents with
u^E = a·w·f^s·g^x·h^(r_i + r·E). Lower-case elements are modulo n, and upper-case ones modulo P.

The equations are recalled. Signing, verifying and opening agree with one outside implementation,
which lacks s. The join's proof, the subgroup checks and the length of r_r are ours.

Lengths in bits, from `parameters`: ln, lP and lQ for n, P and Q; lc a challenge and ls the slack,
with L = lc + ls; lr = ln + 2. A member's prime is E = 2^lE + e, where e has le bits.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

from groupsig.algebra import ModularGroup
from groupsig.kit import (
    SPK, Annotated, Bits, DecodeError, DSig, Epoch, GroupSignature, Hash, Hashing, Identities,
    IdentityKey, Info, Kept, Key, Message, Modulus, Residue, Revoked, Rng, Secret, Wire, Zn, Zq,
    abort_unless, generators, inverse, prime_with_subgroup, require, run_by, safe_primes, step,
    steps, subgroup_generator,
)  # fmt: skip
from groupsig.kit.identity import IdentityGroup
from groupsig.schemes.camenisch_groth.parameters import SETS, Parameters

H_sign = Hash("sign", "m u v U1 U2 U3 U4 V1 V2 V3 V4")
SAME_X = SPK("join", "x, r1: Y = G^x, t = g^x * h^r1", context="upk nonce", masks="k_x k_r")

ZP = Annotated[Residue, Wire(lambda gpk: gpk.Z_P)]
ZQ = Zq
Lc = Annotated[int, Bits(lambda l: l.lc)]
Le = Annotated[int, Bits(lambda l: l.le)]


class GroupKey(Key):
    """Five quadratic residues modulo n; and F, G and H, of order Q modulo P."""

    n: Annotated[int, Modulus(lambda l: l.ln)]
    P: Annotated[int, Modulus(lambda l: l.lP)]
    Q: Annotated[int, Modulus(lambda l: l.lQ)]
    epoch: Epoch
    a: Zn
    f: Zn
    g: Zn
    h: Zn
    w: Zn
    """Changes at every revocation."""
    F: ZP
    G: ZP
    H: ZP

    @cached_property
    def Z_P(self) -> ModularGroup:
        return self.modulo("P")

    @property
    def q(self) -> int:
        """Q, under the name by which the kit asks for it."""
        return self.Q

    def inQ(self, U: Residue) -> bool:
        """Whether U lies in the subgroup of order Q. One power."""
        return (U**self.Q).is_identity

    def validate(self) -> None:
        l = self.params
        if [x.bit_length() for x in (self.n, self.P, self.Q)] != [l.ln, l.lP, l.lQ]:
            raise DecodeError(f"n, P and Q must have {l.ln}, {l.lP} and {l.lQ} bits")
        if not (self.par.is_prime(self.Q) and self.par.is_prime(self.P)):
            raise DecodeError("the public key's P or Q is not prime")
        if any(U.is_identity or not self.inQ(U) for U in (self.F, self.G, self.H)):
            raise DecodeError("the public key's F, G or H does not have order Q")


class ManagerKey(Secret):
    """N = p'q', the number of quadratic residues; and the opening key, with G = F^XG."""

    N: Annotated[int, Bits(lambda l: l.ln)]
    XG: ZQ


class Application(Message):
    """Y = G^x, a commitment t to x, the proof (d, j_x, j_r), and a signature on Y."""

    Y: ZP
    t: Zn
    d: Lc
    j_x: Annotated[int, Bits(lambda l: l.lQ + l.L + 1)]
    j_r: Annotated[int, Bits(lambda l: l.ln + l.L + 1)]
    signed: DSig


class JoinSecret(Kept):
    """What the member keeps after step 1. r1 is its share of r_i."""

    x: int
    r1: int


class Certificate(Secret):
    """The manager's answer. r2 is its share of r_i."""

    e: Le
    s: ZQ
    r2: Annotated[int, Bits(lambda l: l.lE + 1)]
    y: Zn
    w_i: Zn


class Registration(Secret):
    """Y opens a member's signatures, e revokes it, and s revokes it fully."""

    Y: ZP
    e: Le
    s: ZQ
    signed: DSig


class MemberKey(Secret):
    """y^E = a·f^s·g^x·h^r_i and w_i^E = w. Only the member knows x; usk is its identity key."""

    x: ZQ
    s: ZQ
    e: Le
    r_i: Annotated[int, Bits(lambda l: l.ln + 1)]
    y: Zn
    w_i: Zn
    usk: ZQ

    @property
    def E(self) -> int:
        return int(2**self.context.params.lE + self.e)


class Offline(Kept):
    """The precomputed part. Two signatures from one of these give x away."""

    r: int
    R: int
    r_x: int
    r_s: int
    r_e: int
    r_r: int
    R_R: int
    u: Zn
    v: Zn
    U1: ZP
    U2: ZP
    U3: ZP
    U4: ZP
    V1: ZP
    V2: ZP
    V3: ZP
    V4: ZP


def response_bits(l: Parameters) -> dict[str, int]:
    """The length of each response that is an integer, and of its mask."""
    return {"z_x": l.lQ + l.L, "z_s": l.lQ + l.L, "z_e": l.le + l.L, "z_r": l.lr + l.L}


class Signature(Message):
    """Only Z_R is reduced."""

    c: Lc
    u: Zn
    U1: ZP
    U2: ZP
    U3: ZP
    U4: ZP
    z_x: Annotated[int, Bits(lambda l: response_bits(l)["z_x"])]
    z_s: Annotated[int, Bits(lambda l: response_bits(l)["z_s"])]
    z_e: Annotated[int, Bits(lambda l: response_bits(l)["z_e"])]
    z_r: Annotated[int, Bits(lambda l: response_bits(l)["z_r"])]
    Z_R: ZQ


class CamenischGroth(Identities, GroupSignature[Parameters]):
    """One manager issues and opens. `Identities` gives each member a key pair (usk, upk)."""

    name = "camenisch-groth"
    info = Info(
        title="Camenisch-Groth",
        source="Camenisch and Groth, Group Signatures: Better Efficiency and New Theoretical "
        "Aspects (2004)",
        cryptosystems=("RSA",),
        assumptions=("Strong RSA", "DDH"),
        flaws=(
            "Nothing proves to a member that the public key is well formed, and anonymity rests "
            "on that.",
        ),
    )
    parameter_sets = SETS
    default_params = "2048"
    capabilities = frozenset({"open", "precompute"})

    def hashing_for(self, key: GroupKey) -> Hashing[None]:
        return Hashing(self.name, 1 << self.params.lc, list(key.fields().values()))

    def identities(self, gpk: GroupKey) -> IdentityGroup:
        """upk = F^usk, in the opener's group."""
        hashing = Hashing[None](self.name, 1 << self.params.lc, (gpk.P, gpk.Q))
        return IdentityGroup(gpk.F, gpk.Q, hashing, gpk.Z_P)

    @step("Setup", party="Manager")
    def setup(self, demo: bool, rng: Rng) -> tuple[GroupKey, ManagerKey]:
        """Choose n from safe primes, and primes P and Q with Q dividing P − 1. XH is not kept."""
        l = self.params

        p, q = safe_primes(self, "p q", l.ln // 2, demo, rng)
        n, N = p * q, (p - 1) // 2 * ((q - 1) // 2)
        a, f, g, h, w = generators(self.residues(n), "a f g h w", rng)

        if demo and l.demo_primes:
            P, Q = l.demo_primes
        else:
            Q = self.random_prime(rng, "Q", 1 << (l.lQ - 1), 1 << l.lQ)
            P = prime_with_subgroup(self, "P", Q, l.lP, rng)
        F = subgroup_generator(self.residues(P), "F_root", Q, rng)
        XG, XH = rng.scalar("XG", Q), rng.scalar("XH", Q)
        G, H = F**XG, F**XH

        gpk = GroupKey(self, n, P, Q, 0, a, f, g, h, w, F, G, H)
        return gpk, ManagerKey(gpk, N, XG)

    @property
    def same_x(self) -> SPK:
        """Nobody but the manager knows the order modulo n, so the responses are integers."""
        l = self.params
        return SAME_X.over_integers(x=l.lQ + l.L, r1=l.ln + l.L)

    @step("Join 1", party="Member")
    def apply(
        self, gpk: GroupKey, identity: IdentityKey, nonce: bytes, rng: Rng
    ) -> tuple[Application, JoinSecret]:
        """Choose x."""
        l, g, h, G = gpk.params, gpk.g, gpk.h, gpk.G

        x, r1 = rng.scalar("x", gpk.Q), rng.bits("r1", l.ln)
        Y = G**x
        t = g**x * h**r1
        d, j_x, j_r = self.same_x.prove(
            gpk, rng, x=x, r1=r1, Y=Y, t=t, upk=identity.upk, nonce=nonce
        )
        signed = DSig.on(gpk, identity, Y, rng=rng)
        return Application(gpk, Y, t, d, j_x, j_r, signed), JoinSecret(x, r1)

    @step("Join 2", party="Manager")
    def certify(
        self,
        gpk: GroupKey,
        N: int,
        register: Sequence[Registration],
        upk: ZP,
        nonce: bytes,
        application: Application,
        rng: Rng,
    ) -> Certificate:
        """Sign t with a prime E that no member has had, not even a revoked one."""
        l, a, f, h, w = gpk.params, gpk.a, gpk.f, gpk.h, gpk.w
        Y, t = application.Y, application.t
        proof = (application.d, application.j_x, application.j_r)

        abort_unless(
            application.signed.holds(upk, Y),
            "identity-signature",
            "the member has not signed its Y",
        )
        abort_unless(gpk.inQ(Y) and not Y.is_identity, "Y-order", "Y does not have order Q")
        abort_unless(
            all(Y != other.Y for other in register), "Y-registered", "Y is another member's"
        )
        abort_unless(
            self.same_x.holds(gpk, proof, Y=Y, t=t, upk=upk, nonce=nonce),
            "x-proof",
            "the member has not shown that Y and t hold one short x, under this identity and nonce",
        )
        # Last, so that the manager tells squares from other units only for those who can open them.
        abort_unless((t**N).is_identity, "t-square", "t is not a quadratic residue")

        low, issued = 1 << l.lE, {other.e for other in register}
        E = self.random_prime(rng, "E", low, low + 2**l.le, accept=lambda E: E - low not in issued)
        s, r2 = rng.scalar("s", gpk.Q), rng.between("r2", 0, E)
        root = inverse(E, N)
        y = (a * f**s * t * h**r2) ** root
        w_i = w**root
        return Certificate(gpk, E - low, s, r2, y, w_i)

    @run_by("Manager")
    def record(self, gpk: GroupKey, Y: ZP, e: int, s: ZQ, signed: DSig) -> Registration:
        return Registration(gpk, Y, e, s, signed)

    @step("Join 3", party="Member")
    def accept(
        self, gpk: GroupKey, usk: int, secret: JoinSecret, certificate: Certificate
    ) -> MemberKey:
        """Check the certificate."""
        l, a, f, g, h, w = gpk.params, gpk.a, gpk.f, gpk.g, gpk.h, gpk.w
        x, e, s, r2 = secret.x, certificate.e, certificate.s, certificate.r2
        y, w_i, E = certificate.y, certificate.w_i, 2**l.lE + e

        abort_unless(
            0 <= e < 2**l.le and 0 < s < gpk.Q and 0 <= r2 < E,
            "certificate-range",
            "e, s or the manager's share of r_i is out of range",
        )
        abort_unless(self.is_prime(E), "E-prime", "E is not prime")
        r_i = secret.r1 + r2
        abort_unless(
            y**E == a * f**s * g**x * h**r_i, "certificate", "y^E differs from a·f^s·g^x·h^ri"
        )
        abort_unless(w_i**E == w, "witness", "w_i^E differs from w")
        return MemberKey(gpk, x, s, e, r_i, y, w_i, usk)

    join = steps(Identities.begin, apply, certify, record, accept)

    @step("Sign offline", party="Member")
    def sign_offline(self, gpk: GroupKey, key: MemberKey, rng: Rng) -> Offline:
        """All that needs no message: 5 powers modulo n, and 8 modulo P."""
        l, f, g, h, Q, F, G, H = gpk.params, gpk.f, gpk.g, gpk.h, gpk.Q, gpk.F, gpk.G, gpk.H
        x, s, e, y, w_i = key.x, key.s, key.e, key.y, key.w_i

        r, R = rng.bits("r", l.ln // 2), rng.scalar("R", Q)
        u = h**r * y * w_i
        U1 = F**R
        U2 = G ** ((R + x) % Q)
        U3 = H ** ((R + e) % Q)
        U4 = U1**s

        r_x, r_s = rng.bits("r_x", l.lQ + l.L), rng.bits("r_s", l.lQ + l.L)
        r_e = rng.bits("r_e", l.le + l.L)
        # Departure: we recall the paper drawing ln/2 + L bits. That is too few to hide an r_i of ln
        # bits: the top of z_r/c would be a constant of the member, and link its signatures.
        r_r = rng.bits("r_r", l.lr + l.L)
        R_R = rng.between("R_R", 0, Q)
        v = u**r_e * f**-r_s * g**-r_x * h**r_r
        V1 = F**R_R
        V2 = G ** ((R_R + r_x) % Q)
        V3 = H ** ((R_R + r_e) % Q)
        V4 = U1 ** (r_s % Q)
        return Offline(r, R, r_x, r_s, r_e, r_r, R_R, u, v, U1, U2, U3, U4, V1, V2, V3, V4)

    @step("Sign online", party="Member")
    def respond(self, gpk: GroupKey, key: MemberKey, pre: Offline, msg: bytes) -> Signature | None:
        """One hash and five multiply-adds. None, about once in 2^ls times, means start again."""
        u, U1, U2, U3, U4 = pre.u, pre.U1, pre.U2, pre.U3, pre.U4

        c = H_sign(gpk, msg, u, pre.v, U1, U2, U3, U4, pre.V1, pre.V2, pre.V3, pre.V4)
        z_x = pre.r_x + c * key.x
        z_s = pre.r_s + c * key.s
        z_e = pre.r_e + c * key.e
        z_r = pre.r_r - c * (key.r_i + pre.r * key.E)
        Z_R = (pre.R_R + c * pre.R) % gpk.Q

        sigma = Signature(gpk, c, u, U1, U2, U3, U4, z_x, z_s, z_e, z_r, Z_R)
        fits = (0 <= getattr(sigma, z) < 1 << bits for z, bits in response_bits(gpk.params).items())
        return sigma if all(fits) else None

    def sign_online(
        self, gpk: GroupKey, key: MemberKey, pre: Offline, msg: bytes, rng: Rng
    ) -> Signature:
        while (sigma := self.respond(gpk, key, pre, msg)) is None:
            pre = self.sign_offline(gpk, key, rng)
        return sigma

    @step("Verify", party="Verifier")
    def verify(self, gpk: GroupKey, msg: bytes, sigma: Signature, tokens: Sequence[int]) -> None:
        """Raise `InvalidSignature` or `Revoked`.

        5 powers modulo n. Modulo P there are 8, 4 more for the subgroup, and 1 for each token.
        Decoding has checked that each element is a unit, and that Z_R < Q.
        """
        l, a, f, g, h, w = gpk.params, gpk.a, gpk.f, gpk.g, gpk.h, gpk.w
        Q, F, G, H = gpk.Q, gpk.F, gpk.G, gpk.H
        c, u, U1, U2, U3, U4 = sigma.c, sigma.u, sigma.U1, sigma.U2, sigma.U3, sigma.U4
        z_x, z_s, z_e, z_r, Z_R = sigma.z_x, sigma.z_s, sigma.z_e, sigma.z_r, sigma.Z_R

        # These bounds carry the soundness. Without that on z_e, anybody can sign with E = 1.
        for z, bits in response_bits(l).items():
            require(0 <= getattr(sigma, z) < 1 << bits, f"range-{z}", f"{z} is out of range")
        # Departure: these tests are ours. Without them −U2 opens to nobody, and −U4 escapes the
        # list, whenever c is even.
        for name, U in (("U1", U1), ("U2", U2), ("U3", U3), ("U4", U4)):
            require(gpk.inQ(U), f"subgroup-{name}", f"{name} is outside the subgroup of order Q")
        require(not U1.is_identity, "U1-identity", "U1 is 1, which matches every token")

        v = (a * w) ** -c * f**-z_s * g**-z_x * h**z_r * u ** (c * 2**l.lE + z_e)
        V1 = U1**-c * F**Z_R
        V2 = U2**-c * G ** ((Z_R + z_x) % Q)
        V3 = U3**-c * H ** ((Z_R + z_e) % Q)
        V4 = U4**-c * U1 ** (z_s % Q)
        require(
            c == H_sign(gpk, msg, u, v, U1, U2, U3, U4, V1, V2, V3, V4),
            "proof-hash",
            "c is not the hash of the recomputed commitments. The signature is forged or altered, "
            "or is for another message, group or epoch.",
        )

        for s in tokens:
            require(U4 != U1**s, "revoked-member", "the signer's token is on the list", Revoked)

    @step("Open", party="Manager")
    def decrypt(self, XG: int, sigma: Signature) -> ZP:
        """The Y in a verified signature."""
        return sigma.U2 * sigma.U1**-XG

    def look_up(self, register: Mapping[str, Registration], Y: ZP) -> str | None:
        return next((name for name, member in register.items() if member.Y == Y), None)

    open = steps(decrypt, look_up)
