"""Verifying and opening. Recalled.

Decoding has checked each point's subgroup and each scalar's range.
"""

from collections.abc import Iterable, Sequence

from groupsig.core.checks import require
from groupsig.core.errors import Revoked
from groupsig.core.tracing import step
from groupsig.schemes.chen_li.keys import GroupKey
from groupsig.schemes.chen_li.sign import H_sign, Signature


@step("Verify", party="Verifier")
def verify(gpk: GroupKey, m: bytes, sigma: Signature, tokens: Sequence[int] = ()) -> None:
    """Raise `InvalidSignature` or `Revoked`. 12 powers in G1, 1 for each token, and 2 pairings."""
    G1, e = gpk.groups.G1, gpk.groups.pair_product
    g1, g2, h1, h2, w = gpk.g1, gpk.g2, gpk.h1, gpk.h2, gpk.w
    B, J, K, T, c = sigma.B, sigma.J, sigma.K, sigma.T, sigma.c
    s_f, s_x, s_a, s_b = sigma.s_f, sigma.s_x, sigma.s_a, sigma.s_b

    require(not B.is_identity, "B-identity", "B is the identity, which matches every token")
    R1 = G1.product((B, s_f), (J, -c))
    R2 = G1.product((B, s_x), (K, -c))
    R3 = e(
        (G1.product((T, -s_x), (h1, s_f), (h2, s_b), (g1, c)), g2),
        (G1.product((h2, s_a), (T, -c)), w),
    )
    R4 = G1.product((K, s_a), (B, -s_b))
    require(
        c == H_sign(gpk, m, B, J, K, T, R1, R2, R3, R4),
        "proof-hash",
        "c is not the hash of the recomputed commitments. The signature is forged or altered, "
        "or is for another message or group.",
    )

    if tokens:
        listed = _match(sigma, tokens)
        require(listed is None, "revoked-member", "the signer's token is on the list", Revoked)


@step("Open", party="Opener")
def find_signer(sigma: Signature, tokens: Iterable[int]) -> int | None:
    """The revocation test, run on every member's token."""
    return _match(sigma, tokens)


def _match(sigma: Signature, tokens: Iterable[int]) -> int | None:
    """The position of the x with K = B^x."""
    return next((i for i, x in enumerate(tokens) if sigma.K == sigma.B**x), None)
