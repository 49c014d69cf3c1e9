"""Verifying and opening. Decoding has checked each point's subgroup and each scalar's range."""

from groupsig.algebra import GTElement, Point
from groupsig.core.checks import require
from groupsig.core.tracing import step
from groupsig.schemes.bbs04.keys import GroupKey
from groupsig.schemes.bbs04.sign import H_sign, Signature


@step("Verify", party="Verifier")
def verify(gpk: GroupKey, m: bytes, sigma: Signature) -> None:
    """Raise `InvalidSignature`. 13 powers in G1, and 2 pairings."""
    G1, e, g1, g2, h, w = gpk.groups.G1, gpk.groups.pair_product, gpk.g1, gpk.g2, gpk.h, gpk.w
    T3, c, s_x = sigma.T3, sigma.c, sigma.s_x

    # Departure: the paper's powers in GT are moved inside the pairings, where they cost less.
    R3 = e(
        (G1.product((T3, s_x), (h, -sigma.s_delta1 - sigma.s_delta2), (g1, -c)), g2),
        (G1.product((T3, c), (h, -sigma.s_alpha - sigma.s_beta)), w),
    )
    if sigma.R3 is not None:
        require(sigma.R3 == R3, "pairing-equation", "the R3 that was sent is not the true one")
    check_hash(gpk, m, sigma, R3)


def check_hash(gpk: GroupKey, m: bytes, sigma: Signature, R3: GTElement) -> None:
    """Recompute the other four commitments, and c. 8 powers in G1."""
    G1, u, v = gpk.groups.G1, gpk.u, gpk.v
    T1, T2, T3, c, s_x = sigma.T1, sigma.T2, sigma.T3, sigma.c, sigma.s_x

    R1 = G1.product((u, sigma.s_alpha), (T1, -c))
    R2 = G1.product((v, sigma.s_beta), (T2, -c))
    R4 = G1.product((T1, s_x), (u, -sigma.s_delta1))
    R5 = G1.product((T2, s_x), (v, -sigma.s_delta2))
    require(
        c == H_sign(gpk, m, T1, T2, T3, R1, R2, R3, R4, R5),
        "proof-hash",
        "c is not the hash of the recomputed commitments. The signature is forged or altered, "
        "or is for another message, group or epoch.",
    )


@step("Open", party="Opener")
def decrypt(xi1: int, xi2: int, sigma: Signature) -> Point:
    """The A in a verified signature."""
    return sigma.T3 / (sigma.T1**xi1 * sigma.T2**xi2)
