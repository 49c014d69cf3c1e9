"""Pointcheval and Sanders, Short Randomizable Signatures (CT-RSA 2016): the group signature.

A member holds (C1, C2) with C2 = C1^(x + y·sk). A signature is that pair, randomised, and a proof
of sk. The equations are confirmed against IBM's libgroupsig, not the paper. What that library
lacks is marked †, and is recalled or derived here. Joins must run one at a time.
"""

from collections.abc import Iterable, Mapping, Sequence

from groupsig.kit import (
    G1, G2, GT, SPK, DSig, Hash, Identities, IdentityKey, Info, Kept, Message, Pairing, PairingKey,
    PairingSignature, Revoked, Rng, Secret, Zq, abort_unless, require, run_by, step, steps,
)  # fmt: skip

# Each hash covers the public key too.
H_sign = Hash("sign", "m sigma1 sigma2 R")
H_open = Hash("open", "m sigma tau R1 R2")
KNOWS_SK = SPK("join", "sk: tau = g^sk", context="nonce", masks="r")


class GroupKey(PairingKey):
    """X = ĝ^x and Y = ĝ^y."""

    g: G1
    g_hat: G2
    X: G2
    Y: G2


class ManagerKey(Secret):
    """One manager issues and opens. Opening needs only its register."""

    x: Zq
    y: Zq


class Application(Secret):
    """τ = g^sk, τ̂ = Y^sk, the proof (c, s) of sk, and the member's signature on τ."""

    tau: G1
    tau_hat: G2
    c: Zq
    s: Zq
    signed: DSig


class JoinSecret(Kept):
    sk: Zq


class Credential(Secret):
    C1: G1
    C2: G1


class Registration(Secret):
    """τ̂ identifies all of a member's signatures, past ones too."""

    tau: G1
    tau_hat: G2
    signed: DSig


class MemberKey(Secret):
    """usk is the member's identity key."""

    sk: Zq
    C1: G1
    C2: G1
    usk: Zq


class Offline(Kept):
    """Two signatures from one of these give sk away."""

    k: Zq
    sigma1: G1
    sigma2: G1
    R: GT


class Signature(Message):
    """σ: two points and two scalars."""

    sigma1: G1
    sigma2: G1
    c: Zq
    s: Zq


class Accusation(Message):
    """The member's τ, its signature on that, and the proof (d, Z)."""

    tau: G1
    signed: DSig
    d: Zq
    Z: G2


class Ps16(Identities, PairingSignature):
    """`Identities` gives each member a key pair (usk, upk), for the ordinary signature DSig."""

    name = "ps16"
    info = Info(
        title="PS16",
        source="Pointcheval and Sanders, Short Randomizable Signatures (2016)",
        cryptosystems=("ECC", "Pairings"),
        assumptions=("PS", "XDH", "SDL"),
        flaws=("Revoking a member exposes its past signatures.",),
    )
    capabilities = frozenset({"open", "judge", "precompute", "revoke-member"})
    needs_ddh_in_g1 = True

    @step("Setup", party="Manager")
    def setup(self, rng: Rng) -> tuple[GroupKey, ManagerKey]:
        """Departure: g and ĝ are the curve's own generators, where the paper draws them."""
        g, g_hat = self.P1, self.P2

        x, y = rng.scalar("x", self.q), rng.scalar("y", self.q)
        X = g_hat**x
        Y = g_hat**y
        return GroupKey(self, g, g_hat, X, Y), ManagerKey(self, x, y)

    @step("Join 2", party="Member")
    def apply(
        self, gpk: GroupKey, identity: IdentityKey, nonce: bytes, rng: Rng
    ) -> tuple[Application, JoinSecret]:
        """Choose sk. The manager has sent a fresh nonce."""
        sk = rng.scalar("sk", gpk.q)
        tau = gpk.g**sk
        tau_hat = gpk.Y**sk
        c, s = KNOWS_SK.prove(gpk, rng, sk=sk, tau=tau, nonce=nonce)
        signed = DSig.on(gpk, identity, tau, rng=rng)  # †
        return Application(gpk, tau, tau_hat, c, s, signed), JoinSecret(sk)

    @step("Join 3", party="Manager")
    def issue(
        self,
        gpk: GroupKey,
        isk: ManagerKey,
        register: Sequence[Registration],
        upk: G1,
        nonce: bytes,
        application: Application,
        rng: Rng,
    ) -> Credential:
        """Sign sk without learning it."""
        tau, tau_hat, c, s = application.tau, application.tau_hat, application.c, application.s

        abort_unless(
            KNOWS_SK.holds(gpk, (c, s), tau=tau, nonce=nonce),
            "sk-proof",
            "the member has not shown that it knows sk, under this nonce",
        )
        abort_unless(  # †
            application.signed.holds(upk, tau), "identity-signature", "the member has not signed τ"
        )
        return Credential(gpk, *self.certify(gpk, isk, register, tau, tau_hat, rng))

    def certify(
        self,
        gpk: GroupKey,
        isk: ManagerKey,
        register: Sequence[Registration],
        tau: G1,
        tau_hat: G2,
        rng: Rng,
    ) -> tuple[G1, G1]:
        """(C1, C2). Two credentials with one u would give a credential for every sk."""
        e, g, Y, x, y = Pairing(gpk), gpk.g, gpk.Y, isk.x, isk.y

        abort_unless(not tau.is_identity, "tau-identity", "τ is the identity, so sk is 0")  # †
        abort_unless(  # †
            all(tau != other.tau for other in register), "tau-registered", "another member has τ"
        )
        abort_unless(
            e((tau, Y), (-g, tau_hat)).is_identity,
            "tau-pairing",
            "e(τ, Y) differs from e(g, τ̂), so this member could never be traced",
        )
        u = rng.scalar("u", gpk.q)
        C1 = g**u
        C2 = (g**x * tau**y) ** u
        return C1, C2

    @run_by("Manager")
    def record(self, gpk: GroupKey, application: Application) -> Registration:
        return Registration(gpk, application.tau, application.tau_hat, application.signed)

    @step("Join 4", party="Member")
    def accept(self, gpk: GroupKey, sk: Zq, usk: Zq, credential: Credential) -> MemberKey:
        """† Check the credential, and keep it."""
        self.check_credential(gpk, sk, credential.C1, credential.C2)
        return MemberKey(gpk, sk, credential.C1, credential.C2, usk)

    def check_credential(self, gpk: GroupKey, sk: Zq, C1: G1, C2: G1) -> None:
        e, g_hat, X, Y = Pairing(gpk), gpk.g_hat, gpk.X, gpk.Y

        abort_unless(not C1.is_identity, "C1-identity", "C1 is the identity")
        abort_unless(
            e((C1, X * Y**sk), (-C2, g_hat)).is_identity,
            "credential-pairing",
            "e(C1, X·Y^sk) differs from e(C2, ĝ), so the credential is not on this sk",
        )

    join = steps(Identities.begin, apply, issue, record, accept)

    @step("Sign offline", party="Member")
    def sign_offline(self, gpk: GroupKey, key: MemberKey, rng: Rng) -> Offline:
        """2 powers in G1, and 1 in GT. e(C1, Y) is computed once for a key."""
        e, Y, C1, C2 = Pairing(gpk, key), gpk.Y, key.C1, key.C2

        t, k = rng.scalar("t", gpk.q), rng.scalar("k", gpk.q)
        sigma1 = C1**t
        sigma2 = C2**t
        R = e(C1, Y) ** (t * k)
        return Offline(k, sigma1, sigma2, R)

    @step("Sign online", party="Member")
    def sign_online(self, gpk: GroupKey, sk: Zq, pre: Offline, msg: bytes) -> Signature:
        """One hash and one multiply-add."""
        c = H_sign(gpk, msg, pre.sigma1, pre.sigma2, pre.R)
        s = (pre.k + c * sk) % gpk.q
        return Signature(gpk, pre.sigma1, pre.sigma2, c, s)

    @step("Verify", party="Verifier")
    def verify(self, gpk: GroupKey, msg: bytes, sigma: Signature, tokens: Sequence[G2]) -> None:
        """3 powers in G1, and 3 pairings. † A list adds 2 pairings, and 1 for each token."""
        e, g_hat, X, Y = Pairing(gpk), gpk.g_hat, gpk.X, gpk.Y
        sigma1, sigma2, c, s = sigma.sigma1, sigma.sigma2, sigma.c, sigma.s

        require(  # †
            not sigma1.is_identity,
            "sigma1-identity",
            "σ1 is the identity, with which anybody can sign",
        )
        R = e((sigma1**s, Y), (sigma1**c, X), (sigma2**-c, g_hat))
        require(
            c == H_sign(gpk, msg, sigma1, sigma2, R),
            "proof-hash",
            "c is not the hash of the recomputed commitment. The signature is forged or altered, "
            "or is for another message or group.",
        )
        if tokens:
            listed = self.match(gpk, sigma, tokens)
            require(listed is None, "revoked-member", "the signer's τ̂ is on the list", Revoked)

    def V(self, gpk: GroupKey, sigma: Signature) -> GT:
        """e(σ2, ĝ)/e(σ1, X), which is e(σ1, τ̂) for the signer's τ̂."""
        e = Pairing(gpk)
        return e((sigma.sigma2, gpk.g_hat), (-sigma.sigma1, gpk.X))

    def match(self, gpk: GroupKey, sigma: Signature, tokens: Iterable[G2]) -> int | None:
        """The position of the signer's τ̂."""
        e, V = Pairing(gpk), self.V(gpk, sigma)
        return next((i for i, tau_hat in enumerate(tokens) if e(sigma.sigma1, tau_hat) == V), None)

    def listed_member(self, member: Registration) -> G2:
        """† The token by which verifiers turn a member away."""
        return member.tau_hat

    @step("Open", party="Manager")
    def open(
        self, gpk: GroupKey, register: Mapping[str, Registration], sigma: Signature
    ) -> int | None:
        """Try every member's τ̂: up to one pairing for each."""
        return self.match(gpk, sigma, (member.tau_hat for member in register.values()))

    @step("Prove opening", party="Manager")
    def accuse(
        self, gpk: GroupKey, member: Registration, msg: bytes, sigma: Signature, rng: Rng
    ) -> Accusation:
        """Prove knowing τ̂, which would give away all of the member's other signatures."""
        e, g, tau, tau_hat = Pairing(gpk), gpk.g, member.tau, member.tau_hat

        N = self.P2 ** rng.scalar("n", gpk.q)
        R1 = e(sigma.sigma1, N)
        R2 = e(g, N)  # † It ties τ̂ to the τ that the member signed.
        d = H_open(gpk, msg, sigma, tau, R1, R2)
        Z = N * tau_hat**d
        return Accusation(gpk, tau, member.signed, d, Z)

    @step("Judge", party="Judge")
    def judge(
        self, gpk: GroupKey, upk: G1, msg: bytes, sigma: Signature, accusation: Accusation
    ) -> None:
        """Raise `InvalidSignature` unless the holder of upk made the signature."""
        e, g, Y = Pairing(gpk), gpk.g, gpk.Y
        tau, d, Z = accusation.tau, accusation.d, accusation.Z

        require(  # †
            accusation.signed.holds(upk, tau),
            "identity-signature",
            "the accused did not sign this τ; is it the right identity?",
        )
        R1 = e(sigma.sigma1, Z) * self.V(gpk, sigma) ** -d
        R2 = e(g, Z) * e(tau, Y) ** -d  # †
        require(
            d == H_open(gpk, msg, sigma, tau, R1, R2),
            "opening-proof",
            "the manager has not shown that this signature and this τ belong to one member",
        )
