"""Bichsel, Camenisch, Neven, Smart and Warinschi, Get Shorty (SCN 2010).

It has no encryption: a signature is a randomised credential, and the manager opens it by trying
every member. All equations are recalled. No text or implementation was found to confirm them.

Departure, for fewer moves: the member checks its credential by pairings, where the paper has the
manager prove it. And the member's proof is not interactive, so joins must run one at a time.
"""

from collections.abc import Iterable, Mapping, Sequence

from groupsig.kit import (
    G1, G2, GT, SPK, DSig, Hash, Identities, IdentityKey, Info, Kept, Message, Pairing, PairingKey,
    PairingSignature, Revoked, Rng, Secret, Zq, abort_unless, product, require, step, steps,
)  # fmt: skip

H_commit = Hash("commit", "kappa")
H_sign = Hash("sign", "m S1 S2 S3 R")
H_open = Hash("open", "m sigma k R1 R2")
KNOWS_TAU = SPK("join", "tau: S = g1^tau, Q = X^tau", context="t")


class GroupKey(PairingKey):
    """X = g2^α and Y = g2^β."""

    g1: G1
    g2: G2
    X: G2
    Y: G2


class ManagerKey(Secret):
    """A Camenisch-Lysyanskaya signing key. One manager both issues and opens."""

    alpha: Zq
    beta: Zq


class Commitment(Message):
    """The hash of κ, which fixes the manager's share before it sees the member's."""

    t: Zq


class Share(Kept):
    """Of the member's secret ξ = τ + κ: the manager keeps κ, and the member τ."""

    value: Zq


class Application(Secret):
    """S = g1^τ, Q = X^τ, the proof of that, and a signature on k = e(g1, Q)."""

    S: G1
    Q: G2
    c: Zq
    s_tau: Zq
    signed: DSig


class Credential(Secret):
    C1: G1
    C2: G1
    C3: G1
    kappa: Zq


class Registration(Secret):
    """W = X^ξ identifies all of a member's signatures. So do Q and κ together."""

    W: G2
    Q: G2
    kappa: Zq
    signed: DSig


class MemberKey(Secret):
    """A credential on ξ: C2 = C1^β and C3 = (C1·C2^ξ)^α. usk is the member's identity key."""

    C1: G1
    C2: G1
    C3: G1
    xi: Zq
    usk: Zq


class Offline(Kept):
    """The precomputed part. Two signatures from one of these give ξ away."""

    r_xi: Zq
    S1: G1
    S2: G1
    S3: G1
    R: GT


class Signature(Message):
    S1: G1
    S2: G1
    S3: G1
    c: Zq
    s_xi: Zq


class Accusation(Message):
    """The member's k, the proof (Z, d, s_kappa), and the member's signature on k."""

    k: GT
    Z: G2
    d: Zq
    s_kappa: Zq
    signed: DSig


class GetShorty(Identities, PairingSignature):
    """`Identities` gives each member a key pair (usk, upk), for the ordinary signature DSig."""

    name = "get-shorty"
    info = Info(
        title="Get shorty",
        source="Bichsel, Camenisch, Neven, Smart and Warinschi, Get Shorty via Group Signatures "
        "without Encryption (2010)",
        cryptosystems=("ECC", "Pairings"),
        assumptions=("LRSW", "XDH", "SDL"),
        flaws=("Revoking a member exposes its past signatures.",),
    )
    capabilities = frozenset({"open", "judge", "precompute", "revoke-member"})
    needs_ddh_in_g1 = True

    @step("Setup", party="Manager")
    def setup(self, rng: Rng) -> tuple[GroupKey, ManagerKey]:
        """Two powers in G2."""
        g1, g2 = self.P1, self.P2

        alpha, beta = rng.scalar("alpha", self.q), rng.scalar("beta", self.q)
        X = g2**alpha
        Y = g2**beta
        return GroupKey(self, g1, g2, X, Y), ManagerKey(self, alpha, beta)

    @step("Join 1", party="Manager")
    def commit(self, gpk: GroupKey, rng: Rng) -> tuple[Commitment, Share]:
        """Choose κ."""
        kappa = rng.scalar("kappa", gpk.q)
        t = H_commit(gpk, kappa)
        return Commitment(gpk, t), Share(kappa)

    @step("Join 2", party="Member")
    def apply(
        self, gpk: GroupKey, identity: IdentityKey, t: Zq, rng: Rng
    ) -> tuple[Application, Share]:
        """Choose τ."""
        e, g1, X = Pairing(gpk), gpk.g1, gpk.X

        tau = rng.scalar("tau", gpk.q)
        S = g1**tau
        Q = X**tau
        c, s_tau = KNOWS_TAU.prove(gpk, rng, tau=tau, S=S, Q=Q, t=t)
        k = e(g1, Q)
        signed = DSig.on(gpk, identity, k, rng=rng)
        return Application(gpk, S, Q, c, s_tau, signed), Share(tau)

    @step("Join 3", party="Manager")
    def issue(
        self,
        gpk: GroupKey,
        isk: ManagerKey,
        register: Sequence[Registration],
        upk: G1,
        share: Share,
        application: Application,
        rng: Rng,
    ) -> tuple[Credential, Registration]:
        """Sign ξ without learning it."""
        e, g1, X, alpha, beta = Pairing(gpk), gpk.g1, gpk.X, isk.alpha, isk.beta
        S, Q, signed, kappa = application.S, application.Q, application.signed, share.value

        abort_unless(
            KNOWS_TAU.holds(
                gpk, (application.c, application.s_tau), S=S, Q=Q, t=H_commit(gpk, kappa)
            ),
            "tau-proof",
            "the member has not shown that S and Q have one exponent, and that it knows it",
        )
        k = e(g1, Q)
        abort_unless(signed.holds(upk, k), "identity-signature", "the member has not signed k")
        W = Q * X**kappa
        abort_unless(
            all(W != other.W for other in register), "W-registered", "another member has this ξ"
        )

        rho = rng.scalar("rho", gpk.q)
        C1 = g1**rho
        C2 = C1**beta
        C3 = C1**alpha * (S * g1**kappa) ** (rho * alpha * beta)
        return Credential(gpk, C1, C2, C3, kappa), Registration(gpk, W, Q, kappa, signed)

    @step("Join 4", party="Member")
    def accept(
        self, gpk: GroupKey, usk: Zq, t: Zq, share: Share, credential: Credential
    ) -> MemberKey:
        """Check the manager's share, and the credential."""
        e, g2, X, Y = Pairing(gpk), gpk.g2, gpk.X, gpk.Y
        C1, C2, C3, kappa = credential.C1, credential.C2, credential.C3, credential.kappa

        abort_unless(t == H_commit(gpk, kappa), "kappa-commitment", "the manager has changed its κ")
        tau = share.value
        xi = (tau + kappa) % gpk.q
        abort_unless(not C1.is_identity, "C1-identity", "C1 is the identity")
        abort_unless(
            e((C1, Y), (-C2, g2)).is_identity, "C2-pairing", "e(C1, Y) differs from e(C2, g2)"
        )
        abort_unless(
            e((C1 * C2**xi, X), (-C3, g2)).is_identity,
            "C3-pairing",
            "e(C3, g2) differs from e(C1·C2^ξ, X), so the credential is not on this ξ",
        )
        return MemberKey(gpk, C1, C2, C3, xi, usk)

    join = steps(Identities.identity_key, Identities.introduce, commit, apply, issue, accept)

    @step("Sign offline", party="Member")
    def sign_offline(self, gpk: GroupKey, key: MemberKey, rng: Rng) -> Offline:
        """3 powers in G1, and 1 in GT. e(C2, X) is computed once for a key."""
        e = Pairing(gpk, key)

        zeta, r_xi = rng.scalar("zeta", gpk.q), rng.scalar("r_xi", gpk.q)
        S1, S2, S3 = key.C1**zeta, key.C2**zeta, key.C3**zeta
        R = e(key.C2, gpk.X) ** (zeta * r_xi)  # e(S2, X)^rξ
        return Offline(r_xi, S1, S2, S3, R)

    @step("Sign online", party="Member")
    def sign_online(self, gpk: GroupKey, key: MemberKey, pre: Offline, msg: bytes) -> Signature:
        """One hash and one multiply-add."""
        c = H_sign(gpk, msg, pre.S1, pre.S2, pre.S3, pre.R)
        s_xi = (pre.r_xi + c * key.xi) % gpk.q
        return Signature(gpk, pre.S1, pre.S2, pre.S3, c, s_xi)

    @step("Verify", party="Verifier")
    def verify(self, gpk: GroupKey, msg: bytes, sigma: Signature, tokens: Sequence[G2]) -> None:
        """Raise `InvalidSignature` or `Revoked`.

        3 powers in G1, and 4 pairings. A list adds 2 pairings, and 1 for each token.
        """
        e, g2, X, Y = Pairing(gpk), gpk.g2, gpk.X, gpk.Y
        S1, S2, S3, c, s_xi = sigma.S1, sigma.S2, sigma.S3, sigma.c, sigma.s_xi

        require(
            not S1.is_identity, "S1-identity", "S1 is the identity, with which anybody can sign"
        )
        require(
            e((S1, Y), (-S2, g2)).is_identity,
            "credential-pairing",
            "e(S1, Y) differs from e(S2, g2), so this manager did not issue the credential",
        )
        R = e((product((S2, s_xi), (S1, c)), X), (S3**-c, g2))
        require(
            c == H_sign(gpk, msg, S1, S2, S3, R),
            "proof-hash",
            "c is not the hash of the recomputed commitment. The signature is forged or altered, "
            "or is for another message or group.",
        )

        if tokens:
            listed = self.match(gpk, sigma, tokens)
            require(listed is None, "revoked-member", "the signer's token is on the list", Revoked)

    def tag(self, gpk: GroupKey, sigma: Signature) -> GT:
        """V = e(S3, g2)/e(S1, X), which is e(S2, W) for the signer's W."""
        e = Pairing(gpk)
        return e((sigma.S3, gpk.g2), (-sigma.S1, gpk.X))

    def match(self, gpk: GroupKey, sigma: Signature, tokens: Iterable[G2]) -> int | None:
        """The revocation test: the position of the signer's W."""
        e, V = Pairing(gpk), self.tag(gpk, sigma)
        return next((i for i, W in enumerate(tokens) if e(sigma.S2, W) == V), None)

    def listed_member(self, member: Registration) -> G2:
        """The token by which verifiers turn a member away."""
        return member.W

    @step("Open", party="Manager")
    def open(
        self, gpk: GroupKey, register: Mapping[str, Registration], sigma: Signature
    ) -> int | None:
        """The revocation test, run on every member's token."""
        return self.match(gpk, sigma, (member.W for member in register.values()))

    @step("Prove opening", party="Manager")
    def accuse(
        self, gpk: GroupKey, member: Registration, msg: bytes, sigma: Signature, rng: Rng
    ) -> Accusation:
        """Prove knowing W and κ with V = e(S2, W) and k = e(g1, W·X^-κ). 3 pairings.

        W itself would give away all of the member's other signatures.
        """
        e, g1, X, q = Pairing(gpk), gpk.g1, gpk.X, gpk.q

        k = e(g1, member.Q)
        N = gpk.groups.G2.random_point(rng, "N")
        r_kappa = rng.scalar("r_kappa", q)
        R1 = e(sigma.S2, N)
        R2 = e(g1, N * X**-r_kappa)
        d = H_open(gpk, msg, sigma, k, R1, R2)
        Z = N * member.W**d
        s_kappa = (r_kappa + d * member.kappa) % q
        return Accusation(gpk, k, Z, d, s_kappa, member.signed)

    @step("Judge", party="Judge")
    def judge(
        self, gpk: GroupKey, upk: G1, msg: bytes, sigma: Signature, accusation: Accusation
    ) -> None:
        """Raise `InvalidSignature` unless the holder of upk made the signature."""
        e, g1, X = Pairing(gpk), gpk.g1, gpk.X
        k, Z, d, s_kappa = accusation.k, accusation.Z, accusation.d, accusation.s_kappa

        require(
            accusation.signed.holds(upk, k),
            "identity-signature",
            "the accused did not sign this k; is it the right identity?",
        )
        R1 = e(sigma.S2, Z) * self.tag(gpk, sigma) ** -d
        R2 = e(g1, Z * X**-s_kappa) * k**-d
        require(
            d == H_open(gpk, msg, sigma, k, R1, R2),
            "opening-proof",
            "the manager has not shown that this signature and this k belong to one member",
        )
