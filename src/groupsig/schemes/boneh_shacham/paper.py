"""Our type-3 adaptation of Boneh and Shacham's group signature with verifier-local revocation.

The original (CCS 2004), which is recalled here, hashes to G2 and then maps to G1 by ψ. Type 3 has
no ψ. So T1 moves from G1 to G2, which makes the signature longer. The paper's security proof does
not apply as written, and none has been made for this form.

The bases depend on the message, so nothing can be precomputed.
"""

from collections.abc import Iterable, Mapping, Sequence

from groupsig.kit import (
    G1, G2, Annotated, Bytes, GroupHash, Hash, Info, Message, Pairing, PairingKey, PairingSignature,
    Revoked, Rng, Secret, Zq, abort_unless, inverse, product, require, step, steps, unused_x,
)  # fmt: skip

NONCE_SIZE = 32

H_u = GroupHash("G2-u", "m n")
H_v = GroupHash("G1-v", "m n")  # Departure: the paper has v = ψ(v̂), for a hash v̂ in G2
H_sign = Hash("sign", "m n T1 T2 R1 R2 R3")


class GroupKey(PairingKey):
    """w = g2^γ."""

    g1: G1
    g2: G2
    w: G2


class IssuerKey(Secret):
    gamma: Zq


class Certificate(Secret):
    """A member's key, which the issuer keeps too: A^(γ+x) = g1. A is also its revocation token."""

    A: G1
    x: Zq


class Signature(Message):
    """The nonce n, with the message, fixes the bases û and v."""

    n: Annotated[bytes, Bytes(NONCE_SIZE)]
    T1: G2
    T2: G1
    c: Zq
    s_alpha: Zq
    s_x: Zq
    s_delta: Zq


class BonehShacham(PairingSignature):
    name = "boneh-shacham"
    variant = "type-3-adaptation"
    info = Info(
        title="Boneh-Shacham (our type-3 adaptation)",
        source="Boneh and Shacham, Group Signatures with Verifier-Local Revocation (2004)",
        cryptosystems=("ECC", "Pairings"),
        assumptions=("q-SDH", "Decision linear"),
        flaws=(
            "The issuer makes each member's key, so it can sign in any member's name.",
            "Revoking a member exposes its past signatures.",
            "This adaptation has no security proof.",
        ),
    )
    capabilities = frozenset({"open", "revoke-member"})

    @step("Setup", party="Issuer")
    def setup(self, rng: Rng) -> tuple[GroupKey, IssuerKey]:
        """One power in G2."""
        g1, g2 = self.P1, self.P2

        gamma = rng.scalar("gamma", self.q)
        w = g2**gamma
        return GroupKey(self, g1, g2, w), IssuerKey(self, gamma)

    @step("Issue", party="Issuer")
    def issue(
        self, gpk: GroupKey, gamma: Zq, register: Sequence[Certificate], rng: Rng
    ) -> Certificate:
        """One power in G1."""
        x = unused_x(rng, gpk.q, gamma, {member.x for member in register})
        A = gpk.g1 ** inverse(gamma + x, gpk.q)
        return Certificate(gpk, A, x)

    @step("Accept", party="Member")
    def accept(self, gpk: GroupKey, key: Certificate) -> Certificate:
        """Raise `ProtocolError` unless e(A, w·g2^x) = e(g1, g2)."""
        e, g1, g2, w, A, x = Pairing(gpk), gpk.g1, gpk.g2, gpk.w, key.A, key.x

        abort_unless(
            e((A, w * g2**x), (-g1, g2)).is_identity,
            "certificate",
            "(A, x) fails its pairing equation, so it is no certificate under this key",
        )
        return key

    join = steps(issue, accept)

    @step("Sign", party="Member")
    def sign(self, gpk: GroupKey, key: Certificate, msg: bytes, rng: Rng) -> Signature:
        """4 powers in G1, 4 in G2, 2 pairings, and a hash to each group."""
        e, q = Pairing(gpk), gpk.q
        g2, w, A, x = gpk.g2, gpk.w, key.A, key.x

        # Anybody can compute e(A, û) from a signature. So two with the same û are linkable.
        n = rng.bytes("n", NONCE_SIZE)
        u_hat, v = H_u(gpk, msg, n), H_v(gpk, msg, n)
        alpha = rng.scalar("alpha", q)
        delta = x * alpha % q
        T1 = u_hat**alpha  # Departure: the paper has ψ(û)^α, in G1
        T2 = A * v**alpha

        r_alpha, r_x, r_delta = (rng.scalar(name, q) for name in ("r_alpha", "r_x", "r_delta"))
        R1 = u_hat**r_alpha
        R2 = e((product((T2, r_x), (v, -r_delta)), g2), (v**-r_alpha, w))
        R3 = product((T1, r_x), (u_hat, -r_delta))
        c = H_sign(gpk, msg, n, T1, T2, R1, R2, R3)
        s_alpha = (r_alpha + c * alpha) % q
        s_x = (r_x + c * x) % q
        s_delta = (r_delta + c * delta) % q
        return Signature(gpk, n, T1, T2, c, s_alpha, s_x, s_delta)

    @step("Verify", party="Verifier")
    def verify(self, gpk: GroupKey, msg: bytes, sigma: Signature, tokens: Sequence[G1]) -> None:
        """Raise `InvalidSignature` or `Revoked`.

        5 powers in G1, 4 in G2, 2 pairings and 2 hashes. A list adds 1 pairing, and 1 per token.
        """
        e = Pairing(gpk)
        g1, g2, w = gpk.g1, gpk.g2, gpk.w
        n, T1, T2, c = sigma.n, sigma.T1, sigma.T2, sigma.c
        s_alpha, s_x, s_delta = sigma.s_alpha, sigma.s_x, sigma.s_delta

        u_hat, v = H_u(gpk, msg, n), H_v(gpk, msg, n)
        R1 = product((u_hat, s_alpha), (T1, -c))
        R2 = e(
            (product((T2, s_x), (v, -s_delta), (g1, -c)), g2),
            (product((T2, c), (v, -s_alpha)), w),
        )
        R3 = product((T1, s_x), (u_hat, -s_delta))
        require(
            c == H_sign(gpk, msg, n, T1, T2, R1, R2, R3),
            "proof-hash",
            "c is not the hash of the recomputed commitments. The signature is forged or altered, "
            "or is for another message or group.",
        )

        if tokens:
            listed = self.match(gpk, u_hat, v, sigma, tokens)
            require(listed is None, "revoked-member", "the signer's token is on the list", Revoked)

    def match(
        self, gpk: GroupKey, u_hat: G2, v: G1, sigma: Signature, tokens: Iterable[G1]
    ) -> int | None:
        """The revocation test: the position of the A with e(T2/A, û) = e(v, T1)."""
        e, T1, T2 = Pairing(gpk), sigma.T1, sigma.T2

        Z = e(v, T1)
        return next((i for i, A in enumerate(tokens) if e(T2 / A, u_hat) == Z), None)

    def listed_member(self, member: Certificate) -> G1:
        """The token by which verifiers turn a member away."""
        return member.A

    @step("Open", party="Opener")
    def open(
        self, gpk: GroupKey, register: Mapping[str, Certificate], msg: bytes, sigma: Signature
    ) -> int | None:
        """The revocation test, run on every member's token."""
        u_hat, v = H_u(gpk, msg, sigma.n), H_v(gpk, msg, sigma.n)
        return self.match(gpk, u_hat, v, sigma, (member.A for member in register.values()))
