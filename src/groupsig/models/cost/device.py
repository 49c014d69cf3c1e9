"""A device as the model sees it: a few timed primitives, from which it prices any operation."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from groupsig.algebra import PairingCurve, TateCurve
from groupsig.models.traces import Work

MODEXP, POINT_MUL, HASH = "modexp", "point mul", "hash"
POINT_ADD, MILLER, FINAL_EXP = "point add", "Miller loop", "final exponentiation"
ON_PAIRING_CURVES = (
    "G2 mul",
    "G2 add",
    "hash to G2",
    "GT exp",
    "GT mul",
    "pairing",
    MILLER,
    FINAL_EXP,
)
LARGE = (MODEXP, POINT_MUL, "G2 mul", "GT exp", "pairing")
PRODUCTS_PER_BIT = 1.2
"""In an exponentiation with windows: a squaring for each bit, and a product for about five."""

MOSTLY_OVERHEAD, LAST_RESORT = 4, 9
"""Ranks of a primitive: too indirect to cast doubt on another, and to use if there is another."""

# Small operations, by the large one that prices them and how many of its exponent's bits they
# cost. The ratios are assumed, and serve only where the small one was not timed.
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
_KINDS = {
    "EC mul": POINT_MUL,
    "G1 mul": POINT_MUL,
    "EC add": POINT_ADD,
    "G1 add": POINT_ADD,
    "hash to EC": "hash to G1",
}
_ROOTS = 0.2  # hashing to a curve takes about two square roots, each a tenth of a multiplication

How = Literal[
    "same modulus", "scaled", "inferred", "assumed ratio", "from a public key", "simulated"
]
# The factor by which a price may be off, to either side. Each holds nine in ten of the errors that
# were measured for its kind; docs/cost-model.md has them.
_DOUBT = {
    "same modulus": 1.5,
    "inferred": 2.5,
    "scaled": 3,
    "assumed ratio": 3,
    "from a public key": 8,
    "simulated": 1,  # its error leans to one side, so the simulator sets the range itself
}
_DOUBT_OF_A_SCALED_POWER = 4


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

    @property
    def is_plain(self) -> bool:
        """The operation itself, or ECDH or private RSA, which are little else."""
        return self.rank <= (self.kind in LARGE)

    @property
    def work(self) -> Work:
        """What a trace would call it."""
        name, bits = self.kind.replace("point", "G1" if self.degree else "EC"), self.bits
        if name.startswith("hash to"):  # the cofactor's length, on a BN or else a BLS12 curve
            bits = self.modulus_bits * (name == "hash to G2")
            if " bls12" in f" {self.label.lower()}":
                bits += self.modulus_bits / 3
        return Work(name, round(bits), self.modulus_bits)

    def scaled(self, bits: float, modulus_bits: int) -> float:
        """Time grows with the exponent's length, and with the square of the modulus's."""
        wider = modulus_bits / self.modulus_bits if self.modulus_bits else 1
        longer = bits / self.bits if self.bits else 1
        if self.kind.startswith("hash to"):
            longer = wider  # its square roots are powers as long as the field
        return self.seconds * longer * wider**2


class Price(NamedTuple):
    seconds: float
    primitive: Primitive
    how: How

    @property
    def doubt(self) -> float:
        """The factor by which this may be too high or too low."""
        if (self.how, self.primitive.kind) == ("scaled", MODEXP):
            return _DOUBT_OF_A_SCALED_POWER
        return _DOUBT[self.how]


@dataclass(frozen=True)
class Device:
    name: str
    implementation: str | None
    primitives: tuple[Primitive, ...]
    passed_over: tuple[str, ...] = ()
    """Labels that look like those of primitives, each with why it was not taken for one."""

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.name, self.implementation)))

    def price(self, work: Work, degree: int = 0) -> Price | None:
        """None if nothing that was timed says what this costs. `degree` is the scheme's curve's."""
        name, bits, size = work.name, float(work.bits), work.modulus_bits
        degree = 0 if "EC" in name else degree
        if found := self._timed(name, bits, size, degree):
            return Price(found.scaled(bits, size), found, _how(found, size, degree))
        if name.startswith("hash to "):
            name = f"{name.removeprefix('hash to ')} mul"
            bits += _ROOTS * size  # `bits` is the cofactor's length
        elif name in _SMALL:
            name, bits = _SMALL[name]
        if found := self._timed(name, bits, size, degree):
            how: How = "from a public key" if found.rank == LAST_RESORT else "assumed ratio"
            return Price(found.scaled(bits, size), found, how)
        return None

    def has_halves(self, modulus_bits: int, degree: int) -> bool:
        """Does the Miller loop of the pairing that would be used have a time of its own?"""
        found = [self.nearest(k, 0, modulus_bits, degree) for k in ("pairing", MILLER, FINAL_EXP)]
        return None not in found and len({p.modulus_bits for p in found if p}) == 1

    def _timed(self, name: str, bits: float, modulus_bits: int, degree: int) -> Primitive | None:
        found = self.nearest(_KINDS.get(name, name), bits, modulus_bits, degree)
        if found is None and degree == 2 and "G2" in name:  # G2 is G1
            return self._timed(name.replace("G2", "G1"), bits, modulus_bits, degree)
        return found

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
        any_degree = kind not in (*ON_PAIRING_CURVES, "hash to G1")  # the cofactor decides that
        return [p for p in self.primitives if p.kind == kind and (any_degree or p.degree == degree)]


def _how(timed: Primitive, modulus_bits: int, degree: int) -> How:
    if timed.rank == LAST_RESORT:
        return "from a public key"
    if timed.kind != HASH and timed.modulus_bits != modulus_bits:
        return "scaled"
    if timed.kind not in (HASH, MODEXP) and timed.degree != degree:  # another curve of that size
        return "scaled"
    return "inferred" if timed.rank else "same modulus"


def _fits(timed: Primitive, modulus_bits: int) -> bool:
    return not timed.modulus_bits or abs(modulus_bits / timed.modulus_bits - 1) < 0.02


def embedding_degree(curve: object) -> int:
    """0 for anything but a pairing-friendly curve."""
    if isinstance(curve, TateCurve):
        return 2 if curve.cubic is None else 6
    return 12 if isinstance(curve, PairingCurve) else 0
