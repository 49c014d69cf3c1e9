"""Checking a credential, as issued or as randomised: e(A, Y) = e(B, P2), e(A + D, X) = e(C, P2).

Chen, Page and Smart, section 3.2, "Credential Verification". They write ĥ for the pairing. Here
`e` multiplies the pairings of its arguments, so an equation reads as a product that must be 1.
"""

from collections.abc import Callable

from groupsig.algebra import Point
from groupsig.core.randomness import Rng
from groupsig.schemes.ecc_daa.keys import GroupKey

CredentialCheck = Callable[[GroupKey, Point, Point, Point, Point, Rng], bool]


def plain(gpk: GroupKey, A: Point, B: Point, C: Point, D: Point, rng: Rng) -> bool:
    """The two equations, one after the other: four pairings."""
    e, P2, X, Y = gpk.par.groups.pair_product, gpk.par.P2, gpk.X, gpk.Y

    return e((A, Y), (-B, P2)).is_identity and e((A + D, X), (-C, P2)).is_identity


def batched(gpk: GroupKey, A: Point, B: Point, C: Point, D: Point, rng: Rng) -> bool:
    """The paper's batch: four half-length multiplications, and one product of four pairings."""
    e, P2, X, Y = gpk.par.groups.pair_product, gpk.par.P2, gpk.X, gpk.Y

    # Drawn only now: whoever knows e1/e2 beforehand can make two false equations cancel.
    # Departure: the paper gives them half of q's length. That is 128 bits on its curve, and we
    # keep 128 on all, since a false credential passes once in `bound` times.
    bound = min(2**128, gpk.par.q)
    e1, e2 = rng.scalar("e1", bound), rng.scalar("e2", bound)
    return e((e1 * A, Y), (-e1 * B, P2), (e2 * (A + D), X), (-e2 * C, P2)).is_identity
