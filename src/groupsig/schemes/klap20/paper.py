"""Kim, Lee, Abdalla and Park, Practical Dynamic Group Signature with Efficient Concurrent Joins
and Batch Verifications (2020).

A member holds (u, v, w) with w = u^α and v = u^x·w^y, so signing needs nothing but G1. What traces
a member is encrypted to an opener, so the issuer cannot open. The equations are confirmed against
IBM's libgroupsig, not the paper. What that library lacks is marked †, and is recalled or derived.
"""

from collections.abc import Mapping, Sequence

from groupsig.kit import (
    G1, G2, GT, SPK, DSig, GroupHash, Hash, Identities, IdentityKey, Info, Kept, Message, Pairing,
    PairingKey, PairingSignature, Revoked, Rng, Secret, Zq, abort_unless, product, require, run_by,
    step, steps, weights,
)  # fmt: skip

# Each hash covers the public key too.
H_u = GroupHash("u", "f")
H_sign = Hash("sign", "m u v w R")
H_open = Hash("open", "m sigma tau R1 R2")
WELL_FORMED = SPK(
    "join",
    """alpha, s0, s1: f = g^alpha, w = u^alpha, S0 = g_hat^s0, S1 = g_hat^s1,
    F0 = g_hat^alpha * Z0^s0, F1 = g_hat^alpha * Z1^s1""",
    context="nonce",
)


class GroupKey(PairingKey):
    """X = ĝ^x and Y = ĝ^y are the issuer's. Z0 = ĝ^z0 and Z1 = ĝ^z1 are the opener's."""

    g: G1
    g_hat: G2
    X: G2
    Y: G2
    Z0: G2
    Z1: G2


class IssuerKey(Secret):
    x: Zq
    y: Zq


class OpenerKey(Secret):
    z0: Zq
    z1: Zq


class ManagerKeys(Secret):
    issuer: IssuerKey
    opener: OpenerKey


class Statement(Message):
    """f = g^α, w = u^α, and two ElGamal encryptions (S0, F0) and (S1, F1) of ĝ^α."""

    f: G1
    w: G1
    S0: G2
    S1: G2
    F0: G2
    F1: G2


class Witness(Kept):
    alpha: Zq
    s0: Zq
    s1: Zq
    u: G1


class Application(Message):
    """The statement, its proof (c, responses), and the member's signature on τ = e(f, ĝ)."""

    statement: Statement
    c: Zq
    s_alpha: Zq
    s_s0: Zq
    s_s1: Zq
    signed: DSig


class Credential(Secret):
    v: G1


class Registration(Message):
    """Without the opener's key, it identifies no signature."""

    statement: Statement
    signed: DSig


class MemberKey(Secret):
    """usk is the member's identity key."""

    alpha: Zq
    u: G1
    v: G1
    w: G1
    usk: Zq


class Offline(Kept):
    """Two signatures from one of these give α away."""

    k: Zq
    u: G1
    v: G1
    w: G1
    R: G1


class Signature(Message):
    """σ. The paper writes its points u', v' and w'."""

    u: G1
    v: G1
    w: G1
    c: Zq
    s: Zq


class Accusation(Message):
    """The member's τ, its signature on that, and the proof (d, Z)."""

    tau: GT
    signed: DSig
    d: Zq
    Z: G2


class Klap20(Identities, PairingSignature):
    """`Identities` gives each member a key pair (usk, upk), for the ordinary signature DSig."""

    name = "klap20"
    info = Info(
        title="KLAP20",
        source="Kim, Lee, Abdalla and Park, Practical Dynamic Group Signature with Efficient "
        "Concurrent Joins and Batch Verifications (2020)",
        cryptosystems=("ECC", "Pairings"),
        assumptions=("Modified PS", "SXDH", "SDL"),
        flaws=("Revoking a member exposes its past signatures.",),
    )
    capabilities = frozenset({"open", "judge", "batch", "precompute", "revoke-member"})
    needs_ddh_in_g1 = True

    @step("Setup", party="Issuer")
    def setup(self, rng: Rng) -> tuple[GroupKey, ManagerKeys]:
        """Departure: g and ĝ are the curve's own generators, where the paper draws them."""
        g, g_hat = self.P1, self.P2

        x, y, z0, z1 = (rng.scalar(name, self.q) for name in ("x", "y", "z0", "z1"))
        X = g_hat**x
        Y = g_hat**y
        Z0 = g_hat**z0
        Z1 = g_hat**z1
        gpk = GroupKey(self, g, g_hat, X, Y, Z0, Z1)
        return gpk, ManagerKeys(gpk, IssuerKey(gpk, x, y), OpenerKey(gpk, z0, z1))

    @step("Join 2", party="Member")
    def apply(
        self, gpk: GroupKey, identity: IdentityKey, nonce: bytes, rng: Rng
    ) -> tuple[Application, Witness]:
        """Choose α, and prove the statement. The issuer has sent a fresh nonce."""
        e = Pairing(gpk)

        statement, witness = self.choose(gpk, rng)
        values = statement.fields() | witness.fields()
        c, s_alpha, s_s0, s_s1 = WELL_FORMED.prove(gpk, rng, **values, nonce=nonce)
        tau = e(statement.f, gpk.g_hat)
        signed = DSig.on(gpk, identity, tau, rng=rng)  # †
        return Application(gpk, statement, c, s_alpha, s_s0, s_s1, signed), witness

    def choose(self, gpk: GroupKey, rng: Rng) -> tuple[Statement, Witness]:
        """Members who knew the logarithms of their u could together make a credential."""
        g, g_hat, Z0, Z1 = gpk.g, gpk.g_hat, gpk.Z0, gpk.Z1

        alpha, s0, s1 = (rng.scalar(name, gpk.q) for name in ("alpha", "s0", "s1"))
        f = g**alpha
        u = H_u(gpk, f)
        w = u**alpha
        S0 = g_hat**s0
        S1 = g_hat**s1
        F0 = g_hat**alpha * Z0**s0
        F1 = g_hat**alpha * Z1**s1
        return Statement(gpk, f, w, S0, S1, F0, F1), Witness(alpha, s0, s1, u)

    @step("Join 3", party="Issuer")
    def issue(
        self,
        gpk: GroupKey,
        issuer: IssuerKey,
        register: Sequence[Registration],
        upk: G1,
        nonce: bytes,
        application: Application,
    ) -> Credential:
        """Sign α without learning it. The issuer computes u itself."""
        e, statement = Pairing(gpk), application.statement
        proof = application.c, application.s_alpha, application.s_s0, application.s_s1

        u = H_u(gpk, statement.f)
        abort_unless(
            WELL_FORMED.holds(gpk, proof, **statement.fields(), u=u, nonce=nonce),
            "alpha-proof",
            "the member has not shown that f, w and both ciphertexts hold one α, under this nonce",
        )
        tau = e(statement.f, gpk.g_hat)
        abort_unless(  # †
            application.signed.holds(upk, tau), "identity-signature", "the member has not signed τ"
        )
        return Credential(gpk, self.certify(issuer, register, statement.f, u, statement.w))

    def certify(
        self, issuer: IssuerKey, register: Sequence[Registration], f: G1, u: G1, w: G1
    ) -> G1:
        """v. † It must be for a new α other than 0."""
        abort_unless(not f.is_identity, "f-identity", "f is the identity, so α is 0")
        abort_unless(
            all(f != other.statement.f for other in register), "f-registered", "a member has this f"
        )
        return u**issuer.x * w**issuer.y

    @run_by("Issuer")
    def record(self, gpk: GroupKey, application: Application) -> Registration:
        return Registration(gpk, application.statement, application.signed)

    @step("Join 4", party="Member")
    def accept(
        self, gpk: GroupKey, usk: Zq, witness: Witness, statement: Statement, credential: Credential
    ) -> MemberKey:
        """Check the credential, and keep it."""
        u, v, w = witness.u, credential.v, statement.w

        abort_unless(self.is_credential(gpk, u, v, w), "credential", "v is not u^x·w^y")
        return MemberKey(gpk, witness.alpha, u, v, w, usk)

    def is_credential(self, gpk: GroupKey, u: G1, v: G1, w: G1) -> bool:
        """e(v, ĝ) = e(u, X)·e(w, Y)."""
        e = Pairing(gpk)
        return e((-v, gpk.g_hat), (u, gpk.X), (w, gpk.Y)).is_identity

    join = steps(Identities.begin, apply, issue, record, accept)

    @step("Sign offline", party="Member")
    def sign_offline(self, gpk: GroupKey, key: MemberKey, rng: Rng) -> Offline:
        """4 powers in G1."""
        t, k = rng.scalar("t", gpk.q), rng.scalar("k", gpk.q)
        u = key.u**t
        v = key.v**t
        w = key.w**t
        R = key.u ** (t * k)  # u'^k
        return Offline(k, u, v, w, R)

    @step("Sign online", party="Member")
    def sign_online(self, gpk: GroupKey, alpha: Zq, pre: Offline, msg: bytes) -> Signature:
        """One hash and one multiply-add."""
        c = H_sign(gpk, msg, pre.u, pre.v, pre.w, pre.R)
        s = (pre.k + c * alpha) % gpk.q
        return Signature(gpk, pre.u, pre.v, pre.w, c, s)

    @step("Verify", party="Verifier")
    def verify(self, gpk: GroupKey, msg: bytes, sigma: Signature, tokens: Sequence[G2]) -> None:
        """2 powers in G1, and 3 pairings. † A list adds 1 pairing, and 1 for each token."""
        e = Pairing(gpk)

        self.check_proof(gpk, msg, sigma)
        self.check_credential(gpk, sigma.u, sigma.v, sigma.w)
        if tokens:
            V = e(sigma.w, gpk.g_hat)
            listed = any(e(sigma.u, F) == V for F in tokens)
            require(not listed, "revoked-member", "the signer's F is on the list", Revoked)

    def check_proof(self, gpk: GroupKey, msg: bytes, sigma: Signature) -> None:
        """The signer knows α. Only this covers the message."""
        u, v, w, c = sigma.u, sigma.v, sigma.w, sigma.c

        require(not u.is_identity, "u-identity", "u' is the identity, so anybody can sign")  # †
        require(
            c == H_sign(gpk, msg, u, v, w, self.R(sigma)),
            "proof-hash",
            "c is not the hash of the recomputed commitment. The signature is forged or altered, "
            "or is for another message or group.",
        )

    def R(self, sigma: Signature) -> G1:
        return product((sigma.u, sigma.s), (sigma.w, -sigma.c))  # u'^s · w'^-c

    def check_credential(self, gpk: GroupKey, u: G1, v: G1, w: G1) -> None:
        """The issuer has certified α. Only this involves the issuer's key."""
        require(
            self.is_credential(gpk, u, v, w),
            "credential-pairing",
            "e(v', ĝ) differs from e(u', X)·e(w', Y), so this issuer did not certify the signer",
        )

    @step("Check entry", party="Verifier")
    def batch_entry(self, gpk: GroupKey, msg: bytes, sigma: Signature) -> Signature:
        """What a batch cannot share."""
        self.check_proof(gpk, msg, sigma)
        return sigma

    @step("Verify batch", party="Verifier")
    def verify_batch(self, gpk: GroupKey, batch: Sequence[Signature], rng: Rng) -> None:
        """3 short powers for each signature, and 3 pairings for all. Each d_j has 128 bits."""
        weighted = list(zip(batch, weights(len(batch), gpk.q, rng), strict=True))

        u = product(*((sigma.u, d) for sigma, d in weighted))
        v = product(*((sigma.v, d) for sigma, d in weighted))
        w = product(*((sigma.w, d) for sigma, d in weighted))
        self.check_credential(gpk, u, v, w)

    def listed_member(self, opener: OpenerKey, member: Registration) -> G2:
        """F = ĝ^α, which identifies all of a member's signatures. † Verifiers can list it."""
        return member.statement.F0 / member.statement.S0**opener.z0

    @step("Open", party="Opener")
    def open(
        self,
        gpk: GroupKey,
        opener: OpenerKey,
        register: Mapping[str, Registration],
        sigma: Signature,
    ) -> int | None:
        """Up to one power in G2 and one pairing for each member."""
        e, g, g_hat = Pairing(gpk), gpk.g, gpk.g_hat

        V = e(sigma.w, g_hat)
        for i, member in enumerate(register.values()):
            F = self.listed_member(opener, member)
            if e(sigma.u, F) == V and e(g, F) == e(member.statement.f, g_hat):  # the last is τ
                return i
        return None

    @step("Prove opening", party="Opener")
    def accuse(
        self,
        gpk: GroupKey,
        opener: OpenerKey,
        member: Registration,
        msg: bytes,
        sigma: Signature,
        rng: Rng,
    ) -> Accusation:
        """Prove knowing F with e(u', F) = V and e(g, F) = τ."""
        e, F = Pairing(gpk), self.listed_member(opener, member)

        tau = e(member.statement.f, gpk.g_hat)
        N = self.P2 ** rng.scalar("n", gpk.q)
        R1 = e(sigma.u, N)
        R2 = e(gpk.g, N)
        d = H_open(gpk, msg, sigma, tau, R1, R2)
        Z = N * F**d
        return Accusation(gpk, tau, member.signed, d, Z)

    @step("Judge", party="Judge")
    def judge(
        self, gpk: GroupKey, upk: G1, msg: bytes, sigma: Signature, accusation: Accusation
    ) -> None:
        """Raise `InvalidSignature` unless the holder of upk made the signature."""
        e, tau, d, Z = Pairing(gpk), accusation.tau, accusation.d, accusation.Z

        require(  # †
            accusation.signed.holds(upk, tau),
            "identity-signature",
            "the accused did not sign this τ; is it the right identity?",
        )
        V = e(sigma.w, gpk.g_hat)
        R1 = e(sigma.u, Z) * V**-d
        R2 = e(gpk.g, Z) * tau**-d
        require(
            d == H_open(gpk, msg, sigma, tau, R1, R2),
            "opening-proof",
            "the opener has not shown that this signature and this τ belong to one member",
        )
