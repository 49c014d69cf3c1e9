"""A device as the model sees it: a few timed primitives, from which it prices any operation."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from groupsig.algebra import PairingCurve, TateCurve
from groupsig.models.traces import Work

MODEXP, POINT_MUL, HASH = "modexp", "point mul", "hash"
ON_PAIRING_CURVES = ("G2 mul", "GT exp", "pairing")
PRODUCTS_PER_BIT = 1.2
"""In an exponentiation with windows: a squaring for each bit, and a product for about five."""

MOSTLY_OVERHEAD, LAST_RESORT = 4, 9
"""Ranks of a primitive: too indirect to cast doubt on another, and to use if there is another."""

# Small operations, by the large one that prices them and how many of its exponent's bits they
# cost. The ratios are assumed. They rarely decide 1% of an estimate.
_SMALL = {
    "modmul": (MODEXP, 1 / PRODUCTS_PER_BIT),
    "modsqr": (MODEXP, 1 / PRODUCTS_PER_BIT),
    "modinv": (MODEXP, 40),
    "exponent inv": (MODEXP, 40),
    "legendre": (MODEXP, 40),
    "EC add": (POINT_MUL, 1),
    "G1 add": (POINT_MUL, 1),
    "G2 add": ("G2 mul", 1),
    "GT mul": ("GT exp", 1),
    "GT inv": ("GT exp", 1),
}
_LARGE = {"EC mul": POINT_MUL, "G1 mul": POINT_MUL}
_ROOTS = 0.2  # hashing to a curve takes about two square roots, each a tenth of a multiplication


class Primitive(NamedTuple):
    """One operation of known size, and the time that a line of a timing file gives it."""

    kind: str
    seconds: float
    bits: float = 0
    """Of the exponent, the scalar or the hashed input."""
    modulus_bits: int = 0
    degree: int = 0
    """The embedding degree, on a pairing-friendly curve."""
    label: str = ""
    """The file's own words."""
    assumption: str = ""
    """What it takes to get from the file's figure to this one."""
    rank: int = 0
    """0 if the operation itself was timed. The higher, the less direct."""

    def scaled(self, bits: float, modulus_bits: int) -> float:
        """Time grows with the exponent's length, and with the square of the modulus's."""
        longer = bits / self.bits if self.bits else 1
        wider = modulus_bits / self.modulus_bits if self.modulus_bits else 1
        return self.seconds * longer * wider**2


class Price(NamedTuple):
    seconds: float
    primitive: Primitive
    how: Literal["same modulus", "scaled", "assumed ratio"]


@dataclass(frozen=True)
class Device:
    name: str
    implementation: str | None
    primitives: tuple[Primitive, ...]

    def price(self, work: Work, degree: int = 0) -> Price | None:
        """None if nothing that was timed says what this costs. `degree` is the scheme's curve's."""
        name, bits, assumed = work.name, float(work.bits), False
        if name.startswith("hash to "):
            name, assumed = f"{name.removeprefix('hash to ')} mul", True
            bits += _ROOTS * work.modulus_bits  # `bits` is the cofactor's length
        elif name in _SMALL:
            (name, bits), assumed = _SMALL[name], True
        kind = _LARGE.get(name, name)
        found = self.nearest(kind, bits, work.modulus_bits, degree)
        if found is None and kind == "G2 mul" and degree == 2:  # G2 is G1
            found = self.nearest(POINT_MUL, bits, work.modulus_bits, degree)
        if found is None:
            return None
        seconds = found.scaled(bits, work.modulus_bits)
        if assumed:
            return Price(seconds, found, "assumed ratio")
        return Price(
            seconds, found, "same modulus" if _fits(found, work.modulus_bits) else "scaled"
        )

    def nearest(self, kind: str, bits: float, modulus_bits: int, degree: int) -> Primitive | None:
        """The most direct timing at this size, or else the most direct one of the nearest size."""

        def distance(timed: Primitive) -> tuple[float, ...]:
            have, want = (timed.bits, bits) if kind == HASH else (timed.modulus_bits, modulus_bits)
            return (
                timed.rank >= LAST_RESORT,
                not _fits(timed, modulus_bits),
                timed.rank,
                abs(math.log(have / want)) if have and want else 0,
                timed.degree != degree,
                timed.seconds,  # of two paddings or APIs, the one with less overhead
            )

        return min(self.comparable(kind, degree), key=distance, default=None)

    def comparable(self, kind: str, degree: int) -> Iterable[Primitive]:
        """Pairings of different embedding degrees share no law, so one never stands for another."""
        any_degree = kind not in ON_PAIRING_CURVES
        return [p for p in self.primitives if p.kind == kind and (any_degree or p.degree == degree)]


def _fits(timed: Primitive, modulus_bits: int) -> bool:
    return not timed.modulus_bits or abs(modulus_bits / timed.modulus_bits - 1) < 0.02


def embedding_degree(curve: object) -> int:
    """0 for anything but a pairing-friendly curve."""
    if isinstance(curve, TateCurve):
        return 2 if curve.cubic is None else 6
    return 12 if isinstance(curve, PairingCurve) else 0
