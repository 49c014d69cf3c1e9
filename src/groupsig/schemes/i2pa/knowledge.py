"""Schnorr's proof of knowledge of the w_j in Y = Σ w_j·B_j. Its form is our choice."""

from collections.abc import Sequence
from typing import Any

from groupsig.algebra import Point
from groupsig.core.hashing import Hash
from groupsig.core.randomness import Rng
from groupsig.schemes.i2pa.keys import IssuerPublic, q

H_pok = Hash("pok", "ctx Y bases T")

Knowledge = tuple[int, ...]
"""π = (c, z_1, z_2, …)."""


def prove(
    ipk: IssuerPublic,
    Y: Point,
    bases: Sequence[Point],
    w: Sequence[int],
    ctx: tuple[Any, ...],
    rng: Rng,
) -> Knowledge:
    """T = Σ t_j·B_j, c = H(ctx, Y, B, T), and z_j = t_j + c·w_j. `ctx` ties π to its use."""
    t = [rng.scalar("t", q) for _ in bases]
    T = ipk.group.product(*zip(bases, t, strict=True))
    c = H_pok(ipk, ctx, Y, tuple(bases), T)
    return c, *((t_j + c * w_j) % q for t_j, w_j in zip(t, w, strict=True))


def holds(
    ipk: IssuerPublic, Y: Point, bases: Sequence[Point], pi: Knowledge, ctx: tuple[Any, ...]
) -> bool:
    """Whether c is the hash of T = Σ z_j·B_j - c·Y."""
    c, *z = pi
    T = ipk.group.product(*zip(bases, z, strict=True), (Y, -c))
    return c == H_pok(ipk, ctx, Y, tuple(bases), T)
