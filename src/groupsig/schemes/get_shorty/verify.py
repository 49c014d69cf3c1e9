"""Verifying, and the test of a token. Recalled.

Decoding has checked each point's subgroup and each scalar's range.
"""

from collections.abc import Iterable, Sequence

from groupsig.algebra import GTElement, Point
from groupsig.core.checks import require
from groupsig.core.errors import Revoked
from groupsig.core.tracing import step
from groupsig.schemes.get_shorty.keys import GroupKey
from groupsig.schemes.get_shorty.sign import H_sign, Signature


@step("Verify", party="Verifier")
def verify(gpk: GroupKey, m: bytes, sigma: Signature, tokens: Sequence[Point] = ()) -> None:
    """Raise `InvalidSignature` or `Revoked`.

    3 powers in G1, and 4 pairings. A list adds 2 pairings, and 1 for each token.
    """
    G1, e, g2, X, Y = gpk.groups.G1, gpk.groups.pair_product, gpk.g2, gpk.X, gpk.Y
    S1, S2, S3, c, s_xi = sigma.S1, sigma.S2, sigma.S3, sigma.c, sigma.s_xi

    require(not S1.is_identity, "S1-identity", "S1 is the identity, with which anybody can sign")
    require(
        e((S1, Y), (-S2, g2)).is_identity,
        "credential-pairing",
        "e(S1, Y) differs from e(S2, g2), so this manager did not issue the credential",
    )
    R = e((G1.product((S2, s_xi), (S1, c)), X), (S3**-c, g2))
    require(
        c == H_sign(gpk, m, S1, S2, S3, R),
        "proof-hash",
        "c is not the hash of the recomputed commitment. The signature is forged or altered, "
        "or is for another message or group.",
    )

    if tokens:
        listed = match(gpk, sigma, tokens)
        require(listed is None, "revoked-member", "the signer's token is on the list", Revoked)


def tag(gpk: GroupKey, sigma: Signature) -> GTElement:
    """V = e(S3, g2)/e(S1, X), which is e(S2, W) for the signer's W."""
    return gpk.groups.pair_product((sigma.S3, gpk.g2), (-sigma.S1, gpk.X))


def match(gpk: GroupKey, sigma: Signature, tokens: Iterable[Point]) -> int | None:
    """The position of the signer's W."""
    V = tag(gpk, sigma)
    return next((i for i, W in enumerate(tokens) if gpk.groups.pair(sigma.S2, W) == V), None)
