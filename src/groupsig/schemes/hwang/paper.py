"""Hwang, Lee, Chung, Cho and Nyang, Short Group Signatures with Controllable Linkability (2011).

Beside issuer and opener there is a linker, who can tell whether two signatures have one signer, but
not who. Set-up, keys, signing and verifying are confirmed against IAIK's pairings_in_c, not the
paper. The rest is marked †: it is derived here, and may differ. Joins must run one at a time.

The names are the source's: g, g1, g2, u, w and d are all in G1, and h1, hθ and U are in G2.
"""

from collections.abc import Mapping, Sequence

from groupsig.kit import (
    G1, G2, GT, SPK, DSig, Hash, Identities, IdentityKey, Info, Kept, Message, Pairing, PairingKey,
    PairingSignature, Rng, Secret, Zq, abort_unless, inverse, product, require, run_by, step, steps,
    unused_x,
)  # fmt: skip

# Each hash covers the public key too.
H_sign = Hash("sign", "m D1 D2 D3 R1 R2 R3")
KNOWS_Z = SPK("join", "z: Z = w^z", context="upk nonce")
CERTIFIES = SPK(
    "join-A",
    "theta, x, y: h_theta = h1^theta, g1/Z = A^theta * A^x * g2^y",
    masks="k_theta k_x k_y",
)
DECRYPTS = SPK("open", "eta: w = u^eta, D2/A = D1^eta", context="m sigma")


class GroupKey(PairingKey):
    """w = u^η, d = u^ξ and hθ = h1^θ."""

    g: G1
    g1: G1
    g2: G1
    u: G1
    w: G1
    d: G1
    h1: G2
    h_theta: G2


class ManagerKeys(Secret):
    """The issuer's θ, and the opener's η and ξ."""

    theta: Zq
    eta: Zq
    xi: Zq


class LinkerKey(Secret):
    """U = h1^ξ is a secret, although it is a point. With the register too, it would open."""

    U: G2


class Application(Message):
    """Z = w^z, and the proof that the member knows z."""

    Z: G1
    c: Zq
    s_z: Zq


class JoinSecret(Kept):
    z: Zq


class Offer(Secret):
    """A, and a proof that the issuer knows an x and a y which make it a certificate on Z."""

    A: G1
    c: Zq
    s_theta: Zq
    s_x: Zq
    s_y: Zq


class Withheld(Kept):
    x: Zq
    y: Zq


class Release(Secret):
    x: Zq
    y: Zq


class Registration(Secret):
    """Y = g^y, by which the opener finds a signer."""

    Y: G1
    A: G1
    x: Zq
    signed: DSig


class MemberKey(Secret):
    """A^(θ+x) = g1·g2^-y·w^-z, where only the member knows z. usk is its identity key."""

    A: G1
    x: Zq
    y: Zq
    z: Zq
    Y: G1
    usk: Zq


class Offline(Kept):
    """Two signatures from one of these give the key away."""

    alpha: Zq
    r_alpha: Zq
    r_x: Zq
    r_gamma: Zq
    r_y: Zq
    D1: G1
    D2: G1
    D3: G1
    R1: G1
    R2: GT
    R3: G1


class Signature(Message):
    """σ: three points and five scalars."""

    D1: G1
    D2: G1
    D3: G1
    c: Zq
    s_alpha: Zq
    s_x: Zq
    s_gamma: Zq
    s_y: Zq


class Accusation(Message):
    """The A in a signature, the proof of that, and the member's signature on A."""

    A: G1
    c: Zq
    s_eta: Zq
    signed: DSig


class Hwang(Identities, PairingSignature):
    """`Identities` gives each member a key pair (usk, upk), for the ordinary signature DSig."""

    name = "hwang"
    info = Info(
        title="Hwang",
        source="Hwang, Lee, Chung, Cho and Nyang, Short Group Signatures with Controllable "
        "Linkability (2011)",
        cryptosystems=("ECC", "Pairings"),
        assumptions=("q-SDH", "XDH"),
        flaws=("A linker who also has the register can open signatures.",),
    )
    capabilities = frozenset({"open", "judge", "linker", "precompute"})
    needs_ddh_in_g1 = True

    @step("Setup", party="Issuer")
    def setup(self, rng: Rng) -> tuple[GroupKey, ManagerKeys]:
        """Departure: h1 is the curve's own generator, where the source draws it."""
        g, g1, g2, u = (self.groups.G1.random_point(rng, name) for name in ("g", "g1", "g2", "u"))
        h1 = self.P2

        theta, eta, xi = (rng.scalar(name, self.q) for name in ("theta", "eta", "xi"))
        w = u**eta
        d = u**xi
        h_theta = h1**theta
        return GroupKey(self, g, g1, g2, u, w, d, h1, h_theta), ManagerKeys(self, theta, eta, xi)

    @step("Linking key", party="Opener")
    def linking_key(self, gpk: GroupKey, xi: Zq) -> LinkerKey:
        """One power in G2."""
        U = gpk.h1**xi
        return LinkerKey(gpk, U)

    @step("Join 1", party="Member")
    def apply(
        self, gpk: GroupKey, upk: G1, nonce: bytes, rng: Rng
    ) -> tuple[Application, JoinSecret]:
        """† Choose z."""
        z = rng.scalar("z", gpk.q)
        Z = gpk.w**z
        c, s_z = KNOWS_Z.prove(gpk, rng, z=z, Z=Z, upk=upk, nonce=nonce)
        return Application(gpk, Z, c, s_z), JoinSecret(z)

    @step("Join 2", party="Issuer")
    def offer(
        self,
        gpk: GroupKey,
        theta: Zq,
        register: Sequence[Registration],
        upk: G1,
        nonce: bytes,
        application: Application,
        rng: Rng,
    ) -> tuple[Offer, Withheld]:
        """† Certify Z and prove it, but keep x and y back."""
        g, g1, g2, q, Z = gpk.g, gpk.g1, gpk.g2, gpk.q, application.Z

        abort_unless(not Z.is_identity, "Z-identity", "Z is the identity, so z is 0 and no secret")
        abort_unless(
            KNOWS_Z.holds(gpk, (application.c, application.s_z), Z=Z, upk=upk, nonce=nonce),
            "z-proof",
            "the member has not shown that it knows z, under this identity and nonce",
        )
        x = unused_x(rng, q, theta, {member.x for member in register})
        y = rng.scalar("y", q)
        abort_unless(
            g**y not in {member.Y for member in register},
            "y-registered",
            "another member has this y, and the two would look like one signer",
        )
        A = (g1 * g2**-y / Z) ** inverse(theta + x, q)
        proof = CERTIFIES.prove(gpk, rng, theta=theta, x=x, y=y, A=A, Z=Z)
        return Offer(gpk, A, *proof), Withheld(x, y)

    @step("Join 3", party="Member")
    def own(self, gpk: GroupKey, identity: IdentityKey, Z: G1, offered: Offer, rng: Rng) -> DSig:
        """† Sign A, once it is sure to be on this z. An issuer could sign with any other A."""
        proof = (offered.c, offered.s_theta, offered.s_x, offered.s_y)
        abort_unless(
            CERTIFIES.holds(gpk, proof, A=offered.A, Z=Z),
            "A-proof",
            "the issuer has not shown that A is a certificate on Z",
        )
        return DSig.on(gpk, identity, offered.A, rng=rng)

    @step("Join 4", party="Issuer")
    def release(self, gpk: GroupKey, upk: G1, A: G1, kept: Withheld, signed: DSig) -> Release:
        """† Only now send x and y. With them sooner, a member could sign and not be convicted."""
        abort_unless(signed.holds(upk, A), "identity-signature", "the member has not signed its A")
        return Release(gpk, kept.x, kept.y)

    @run_by("Issuer")
    def record(self, gpk: GroupKey, A: G1, x: Zq, y: Zq, signed: DSig) -> Registration:
        return Registration(gpk, gpk.g**y, A, x, signed)

    @step("Join 5", party="Member")
    def accept(self, gpk: GroupKey, usk: Zq, z: Zq, offered: Offer, released: Release) -> MemberKey:
        """† Check that e(A, hθ·h1^x) = e(g1·g2^-y·w^-z, h1)."""
        e, g1, g2, w, h1, h_theta = Pairing(gpk), gpk.g1, gpk.g2, gpk.w, gpk.h1, gpk.h_theta
        A, x, y = offered.A, released.x, released.y

        base = g1 * g2**-y * w**-z
        abort_unless(
            e((A, h_theta * h1**x), (-base, h1)).is_identity,
            "certificate",
            "(A, x, y) fails its pairing equation, so it is no certificate on this z",
        )
        return MemberKey(gpk, A, x, y, z, gpk.g**y, usk)

    join = steps(Identities.begin, apply, offer, own, release, record, accept)

    @step("Sign offline", party="Member")
    def sign_offline(self, gpk: GroupKey, key: MemberKey, rng: Rng) -> Offline:
        """6 powers in G1, and 4 in GT. The four pairings are computed once for a key."""
        e, A, Y, q = Pairing(gpk, key), key.A, key.Y, gpk.q
        g, g2, u, w, d, h1, h_theta = gpk.g, gpk.g2, gpk.u, gpk.w, gpk.d, gpk.h1, gpk.h_theta

        alpha, r_alpha, r_x = (rng.scalar(name, q) for name in ("alpha", "r_alpha", "r_x"))
        r_gamma, r_y = rng.scalar("r_gamma", q), rng.scalar("r_y", q)
        D1 = u**alpha
        D2 = A * w**alpha
        D3 = Y * d**alpha
        R1 = u**r_alpha
        R2 = (
            e(A, h1) ** r_x
            * e(w, h1) ** (alpha * r_x - r_gamma)
            * e(g2, h1) ** r_y
            * e(w, h_theta) ** -r_alpha
        )
        R3 = g**r_y * d**r_alpha
        return Offline(alpha, r_alpha, r_x, r_gamma, r_y, D1, D2, D3, R1, R2, R3)

    @step("Sign online", party="Member")
    def sign_online(self, gpk: GroupKey, key: MemberKey, pre: Offline, msg: bytes) -> Signature:
        """One hash and four multiply-adds."""
        q, x, y, z, alpha = gpk.q, key.x, key.y, key.z, pre.alpha

        gamma = (x * alpha - z) % q
        c = H_sign(gpk, msg, pre.D1, pre.D2, pre.D3, pre.R1, pre.R2, pre.R3)
        s_alpha = (pre.r_alpha + c * alpha) % q
        s_x = (pre.r_x + c * x) % q
        s_gamma = (pre.r_gamma + c * gamma) % q
        s_y = (pre.r_y + c * y) % q
        return Signature(gpk, pre.D1, pre.D2, pre.D3, c, s_alpha, s_x, s_gamma, s_y)

    @step("Verify", party="Verifier")
    def verify(self, gpk: GroupKey, msg: bytes, sigma: Signature) -> None:
        """11 powers in G1, and 2 pairings. Decoding has checked each point and scalar."""
        e, g, g1, g2, u, w, d = Pairing(gpk), gpk.g, gpk.g1, gpk.g2, gpk.u, gpk.w, gpk.d
        D1, D2, D3, c = sigma.D1, sigma.D2, sigma.D3, sigma.c
        s_alpha, s_x, s_gamma, s_y = sigma.s_alpha, sigma.s_x, sigma.s_gamma, sigma.s_y

        R1 = product((u, s_alpha), (D1, -c))  # u^sα · D1^-c
        R2 = e(
            (product((D2, s_x), (w, -s_gamma), (g2, s_y), (g1, -c)), gpk.h1),
            (product((D2, c), (w, -s_alpha)), gpk.h_theta),
        )
        R3 = product((g, s_y), (d, s_alpha), (D3, -c))
        require(
            c == H_sign(gpk, msg, D1, D2, D3, R1, R2, R3),
            "proof-hash",
            "c is not the hash of the recomputed commitments. The signature is forged or altered, "
            "or is for another message or group.",
        )

    @step("Link", party="Linker")
    def link_tag(self, gpk: GroupKey, U: G2, sigma: Signature) -> GT:
        """† e(D3, h1)/e(D1, U), which is e(g, h1)^y: the same in all of a member's signatures."""
        e = Pairing(gpk)
        return e((sigma.D3, gpk.h1), (-sigma.D1, U))

    @step("Open", party="Opener")
    def decrypt(self, eta: Zq, xi: Zq, sigma: Signature) -> tuple[G1, G1]:
        """† The Y and the A in a verified signature."""
        Y = sigma.D3 / sigma.D1**xi
        A = sigma.D2 / sigma.D1**eta
        return Y, A

    def open(
        self, eta: Zq, xi: Zq, register: Mapping[str, Registration], sigma: Signature
    ) -> str | None:
        Y, A = self.decrypt(eta, xi, sigma)
        return next((name for name, each in register.items() if (each.Y, each.A) == (Y, A)), None)

    @step("Prove opening", party="Opener")
    def accuse(
        self, gpk: GroupKey, eta: Zq, member: Registration, msg: bytes, sigma: Signature, rng: Rng
    ) -> Accusation:
        """† Prove that the signature decrypts to the accused's A."""
        A, D1, D2 = member.A, sigma.D1, sigma.D2

        c, s_eta = DECRYPTS.prove(gpk, rng, eta=eta, A=A, D1=D1, D2=D2, m=msg, sigma=sigma)
        return Accusation(gpk, A, c, s_eta, member.signed)

    @step("Judge", party="Judge")
    def judge(
        self, gpk: GroupKey, upk: G1, msg: bytes, sigma: Signature, accusation: Accusation
    ) -> None:
        """† Raise `InvalidSignature` unless the holder of upk made the signature."""
        A, proof = accusation.A, (accusation.c, accusation.s_eta)

        require(
            DECRYPTS.holds(gpk, proof, A=A, D1=sigma.D1, D2=sigma.D2, m=msg, sigma=sigma),
            "opening-proof",
            "the opener has not shown that this signature holds this A",
        )
        require(
            accusation.signed.holds(upk, A),
            "identity-signature",
            "the accused did not sign this A; is it the right identity?",
        )
