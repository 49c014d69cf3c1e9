"""Batch verification, after Ferrara, Green, Hohenberger and Pedersen. The equation is derived here.

Each signature carries its R3, so its hash is checked without a pairing. What is left, that each R3
is true, is checked for all at once with 2 pairings. A failed check raises `InvalidSignature`.
"""

from collections.abc import Sequence

from groupsig.core.checks import require
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.bbs04.keys import GroupKey
from groupsig.schemes.bbs04.sign import Signature
from groupsig.schemes.bbs04.verify import check_hash
from groupsig.schemes.common.batches import weights


@step("Check hash", party="Verifier")
def check_each(gpk: GroupKey, m: bytes, sigma: Signature) -> None:
    """8 powers in G1. Decoding has checked that R3 is in GT: −R3 would pass half of all batches."""
    assert sigma.R3 is not None  # decoding demands it in this variant
    check_hash(gpk, m, sigma, sigma.R3)


@step("Check batch", party="Verifier")
def check_all(gpk: GroupKey, sigmas: Sequence[Signature], *, rng: Rng) -> None:
    """For N signatures: 2N + 3 powers in G1, N short ones in GT, and 2 pairings."""
    G1, GT, e = gpk.groups.G1, gpk.groups.GT, gpk.groups.pair_product
    g1, g2, h, w = gpk.g1, gpk.g2, gpk.h, gpk.w
    batch = list(zip(weights(len(sigmas), gpk.q, rng), sigmas, strict=True))

    X = G1.product(
        *((s.T3, d * s.s_x) for d, s in batch),
        (h, -sum(d * (s.s_delta1 + s.s_delta2) for d, s in batch)),
        (g1, -sum(d * s.c for d, s in batch)),
    )
    Y = G1.product(
        *((s.T3, d * s.c) for d, s in batch),
        (h, -sum(d * (s.s_alpha + s.s_beta) for d, s in batch)),
    )
    require(
        e((X, g2), (Y, w)) == GT.product(*((s.R3, d) for d, s in batch if s.R3 is not None)),
        "pairing-equation",
        "an R3 that was sent is not the true one, so its signer has no certificate",
    )
