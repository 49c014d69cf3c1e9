"""Chen and Li's group signature with verifier-local revocation, with Bringer and Patey's patch.

On a fresh base B a signature has K = B^x, which one power tests against a revocation token, and
J = B^f, by which a member can deny it.

The equations are recalled. Bringer and Patey's paper confirms only that they changed the scheme to
complete its proof, and that the test needs no pairing. That the change is R4 is recalled too. The
denial is the standard proof of unequal logarithms, and the paper's dispute may differ.
"""

from collections.abc import Iterable, Mapping, Sequence

from groupsig.kit import (
    G1, G2, GT, SPK, DSig, GroupHash, Hash, Identities, IdentityKey, Info, Kept, Message, Pairing,
    PairingKey, PairingSignature, Revoked, Rng, Secret, Zq, abort_unless, inverse, product, require,
    run_by, step, steps, unused_x,
)  # fmt: skip

H_base = GroupHash("G1-base", "name")
H_sign = Hash("sign", "m B J K T R1 R2 R3 R4")
KNOWS_F = SPK("join", "f: F = h1^f", context="upk nonce")
NOT_MINE = SPK("deny", "mu, nu: D = B^mu * J^-nu, 1 = h1^mu * F^-nu", context="m sigma")


class GroupKey(PairingKey):
    """w = g2^γ."""

    g1: G1
    h1: G1
    h2: G1
    g2: G2
    w: G2


class IssuerKey(Secret):
    gamma: Zq


class Application(Message):
    """F = h1^f, the proof that the member knows f, and its signature on F."""

    F: G1
    c: Zq
    s_f: Zq
    signed: DSig


class JoinSecret(Kept):
    f: Zq


class Certificate(Secret):
    A: G1
    x: Zq


class Registration(Secret):
    """The token x identifies all of a member's signatures, past ones too."""

    F: G1
    x: Zq
    signed: DSig


class MemberKey(Secret):
    """A^(γ+x) = g1·h1^f. Only the member knows f; x is its token, and usk its identity key."""

    A: G1
    x: Zq
    f: Zq
    usk: Zq


class Offline(Kept):
    """The precomputed part. Two signatures from one of these give f and x away."""

    a: Zq
    r_f: Zq
    r_x: Zq
    r_a: Zq
    r_b: Zq
    B: G1
    J: G1
    K: G1
    T: G1
    R1: G1
    R2: G1
    R3: GT
    R4: G1


class Signature(Message):
    """T = A·h2^a hides the certificate, and s_b answers for b = ax."""

    B: G1
    J: G1
    K: G1
    T: G1
    c: Zq
    s_f: Zq
    s_x: Zq
    s_a: Zq
    s_b: Zq


class Accusation(Message):
    """The F that the member signed at its join. If the member brought it, it could bring any."""

    F: G1
    signed: DSig


class Denial(Message):
    """D = (B^f/J)^ν, and the proof of that."""

    D: G1
    c: Zq
    s_mu: Zq
    s_nu: Zq


class ChenLi(Identities, PairingSignature):
    """`Identities` gives each member a key pair (usk, upk), for the ordinary signature DSig."""

    name = "chen-li"
    info = Info(
        title="Chen-Li (patched)",
        source="Chen and Li, VLR Group Signatures with Indisputable Exculpability and Efficient "
        "Revocation (2010)",
        cryptosystems=("ECC", "Pairings"),
        assumptions=("q-SDH", "DDH"),
        flaws=(
            "The issuer can make a key that opens to any member, who must then deny the signature.",
            "Revoking a member exposes its past signatures.",
        ),
    )
    capabilities = frozenset({"open", "deny", "precompute", "revoke-member"})
    needs_ddh_in_g1 = True

    @step("Setup", party="Issuer")
    def setup(self, rng: Rng) -> tuple[GroupKey, IssuerKey]:
        """h1 and h2 are hashes, since nobody may know a logarithm between them and g1."""
        g1, g2 = self.P1, self.P2

        h1, h2 = H_base(self, b"h1"), H_base(self, b"h2")
        gamma = rng.scalar("gamma", self.q)
        w = g2**gamma
        return GroupKey(self, g1, h1, h2, g2, w), IssuerKey(self, gamma)

    @step("Join 1", party="Member")
    def apply(
        self, gpk: GroupKey, identity: IdentityKey, nonce: bytes, rng: Rng
    ) -> tuple[Application, JoinSecret]:
        """Choose f."""
        f = rng.scalar("f", gpk.q)
        F = gpk.h1**f
        c, s_f = KNOWS_F.prove(gpk, rng, f=f, F=F, upk=identity.upk, nonce=nonce)
        signed = DSig.on(gpk, identity, F, rng=rng)
        return Application(gpk, F, c, s_f, signed), JoinSecret(f)

    @step("Join 2", party="Issuer")
    def issue(
        self,
        gpk: GroupKey,
        gamma: Zq,
        register: Sequence[Registration],
        upk: G1,
        nonce: bytes,
        application: Application,
        rng: Rng,
    ) -> Certificate:
        """Check the application, and certify F with a new x."""
        F = application.F

        abort_unless(not F.is_identity, "F-identity", "F is the identity, so f is 0 and no secret")
        abort_unless(
            KNOWS_F.holds(gpk, (application.c, application.s_f), F=F, upk=upk, nonce=nonce),
            "f-proof",
            "the member has not shown that it knows f, under this identity and nonce",
        )
        abort_unless(
            application.signed.holds(upk, F),
            "identity-signature",
            "the member has not signed its F",
        )
        x = unused_x(rng, gpk.q, gamma, {member.x for member in register})
        A = (gpk.g1 * F) ** inverse(gamma + x, gpk.q)
        return Certificate(gpk, A, x)

    @run_by("Issuer")
    def record(self, gpk: GroupKey, F: G1, x: Zq, signed: DSig) -> Registration:
        return Registration(gpk, F, x, signed)

    @step("Join 3", party="Member")
    def accept(self, gpk: GroupKey, usk: Zq, f: Zq, F: G1, certificate: Certificate) -> MemberKey:
        """Check that e(A, w·g2^x) = e(g1·F, g2)."""
        e, g2, w, A, x = Pairing(gpk), gpk.g2, gpk.w, certificate.A, certificate.x

        base = gpk.g1 * F
        abort_unless(
            e((A, w * g2**x), (-base, g2)).is_identity,
            "certificate",
            "(A, x) fails its pairing equation, so it is no certificate under this key",
        )
        return MemberKey(gpk, A, x, f, usk)

    join = steps(Identities.begin, apply, issue, record, accept)

    @step("Sign offline", party="Member")
    def sign_offline(self, gpk: GroupKey, key: MemberKey, rng: Rng) -> Offline:
        """7 powers in G1, and 4 in GT. The four pairings are computed once for a key."""
        e, g1, g2, h1, h2, w = Pairing(gpk, key), gpk.g1, gpk.g2, gpk.h1, gpk.h2, gpk.w
        q, A, x, f = gpk.q, key.A, key.x, key.f

        B = g1 ** rng.scalar("k", q)  # two signatures with the same B are linkable
        J = B**f
        K = B**x
        a = rng.scalar("a", q)
        T = A * h2**a

        r_f, r_x, r_a, r_b = (rng.scalar(name, q) for name in ("r_f", "r_x", "r_a", "r_b"))
        R1 = B**r_f
        R2 = B**r_x
        R3 = e(A, g2) ** -r_x * e(h1, g2) ** r_f * e(h2, g2) ** (r_b - a * r_x) * e(h2, w) ** r_a
        R4 = B ** (x * r_a - r_b)  # Departure: Bringer and Patey's patch, which proves that b = ax
        return Offline(a, r_f, r_x, r_a, r_b, B, J, K, T, R1, R2, R3, R4)

    @step("Sign online", party="Member")
    def sign_online(self, gpk: GroupKey, key: MemberKey, pre: Offline, msg: bytes) -> Signature:
        """One hash and four multiply-adds."""
        q, B, J, K, T = gpk.q, pre.B, pre.J, pre.K, pre.T
        b = pre.a * key.x % q

        c = H_sign(gpk, msg, B, J, K, T, pre.R1, pre.R2, pre.R3, pre.R4)
        s_f = (pre.r_f + c * key.f) % q
        s_x = (pre.r_x + c * key.x) % q
        s_a = (pre.r_a + c * pre.a) % q
        s_b = (pre.r_b + c * b) % q
        return Signature(gpk, B, J, K, T, c, s_f, s_x, s_a, s_b)

    @step("Verify", party="Verifier")
    def verify(self, gpk: GroupKey, msg: bytes, sigma: Signature, tokens: Sequence[Zq]) -> None:
        """12 powers in G1, 1 per token, and 2 pairings. Decoding has checked each value."""
        e = Pairing(gpk)
        g1, g2, h1, h2, w = gpk.g1, gpk.g2, gpk.h1, gpk.h2, gpk.w
        B, J, K, T, c = sigma.B, sigma.J, sigma.K, sigma.T, sigma.c
        s_f, s_x, s_a, s_b = sigma.s_f, sigma.s_x, sigma.s_a, sigma.s_b

        require(not B.is_identity, "B-identity", "B is the identity, which matches every token")
        R1 = product((B, s_f), (J, -c))
        R2 = product((B, s_x), (K, -c))
        R3 = e(
            (product((T, -s_x), (h1, s_f), (h2, s_b), (g1, c)), g2),
            (product((h2, s_a), (T, -c)), w),
        )
        R4 = product((K, s_a), (B, -s_b))
        require(
            c == H_sign(gpk, msg, B, J, K, T, R1, R2, R3, R4),
            "proof-hash",
            "c is not the hash of the recomputed commitments. The signature is forged or altered, "
            "or is for another message or group.",
        )

        if tokens:
            listed = self.match(sigma, tokens)
            require(listed is None, "revoked-member", "the signer's token is on the list", Revoked)

    def match(self, sigma: Signature, tokens: Iterable[int]) -> int | None:
        """The revocation test: the position of the x with K = B^x."""
        return next((i for i, x in enumerate(tokens) if sigma.K == sigma.B**x), None)

    def listed_member(self, member: Registration) -> Zq:
        """The token by which verifiers turn a member away."""
        return member.x

    @step("Open", party="Opener")
    def open(self, register: Mapping[str, Registration], sigma: Signature) -> int | None:
        """The revocation test, run on every member's token."""
        return self.match(sigma, (member.x for member in register.values()))

    def accuse(self, gpk: GroupKey, member: Registration) -> Accusation:
        """An opening proves nothing: the issuer can make a key with a member's x and another f."""
        return Accusation(gpk, member.F, member.signed)

    @step("Deny", party="Member")
    def deny(self, gpk: GroupKey, f: Zq, msg: bytes, sigma: Signature, rng: Rng) -> Denial:
        """Prove that f is not the one in J. Raises `InvalidSignature` for the true signer."""
        B, J, F = sigma.B, sigma.J, gpk.h1**f

        nu = rng.scalar("nu", gpk.q)
        mu = f * nu % gpk.q
        D = B**mu * J**-nu
        require(
            not D.is_identity, "D-identity", "this member made the signature, so cannot deny it"
        )
        proof = NOT_MINE.prove(gpk, rng, mu=mu, nu=nu, D=D, B=B, J=J, F=F, m=msg, sigma=sigma)
        return Denial(gpk, D, *proof)

    @step("Judge", party="Judge")
    def acquit(
        self,
        gpk: GroupKey,
        upk: G1,
        msg: bytes,
        sigma: Signature,
        accusation: Accusation,
        denial: Denial,
    ) -> None:
        """Raise `InvalidSignature` unless the holder of upk did not make the signature."""
        B, J, F, D = sigma.B, sigma.J, accusation.F, denial.D
        proof = (denial.c, denial.s_mu, denial.s_nu)

        require(
            accusation.signed.holds(upk, F),
            "identity-signature",
            "the accused did not sign this F; is it the right identity?",
        )
        require(not D.is_identity, "D-identity", "D is the identity, as it is for the true signer")
        require(
            NOT_MINE.holds(gpk, proof, D=D, B=B, J=J, F=F, m=msg, sigma=sigma),
            "denial-proof",
            "the accused has not shown that its f differs from the one in this signature",
        )
