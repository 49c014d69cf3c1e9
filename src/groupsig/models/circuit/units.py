"""What the arithmetic units of Morioka et al. cost: cycles from Tables 1 and 2, area from Table 4.

The tables hold one size: a 1024-bit modulus, a 160-bit curve, and 32-bit words as in Table 3. The
paper gives a law for other exponentiations. Every other scaling here is assumed.
"""

from collections.abc import Mapping
from numbers import Integral
from typing import NamedTuple

from groupsig.core.errors import ParameterError

CLOCK_HZ = 100e6
WIDTH = 32
MAX_UNITS = 10_000

_PRINTED_EXPONENTIATIONS = {
    160: 844_741, 280: 1_476_441, 512: 2_696_661, 665: 3_507_241, 792: 4_170_281,
    793: 4_180_761, 1236: 6_505_921, 1237: 6_516_391, 1464: 7_705_661, 1465: 7_716_137,
}  # fmt: skip
_GATES = {"EC": 67_800, "MOD": 52_500, "INT": 44_600, "HASH": 180_100}  # HASH has the controller
_WORDS = {"EC": 85, "MOD": 270, "INT": 277, "HASH": 80}
_COMMON_WORDS = 748


class Cost(NamedTuple):
    """The unit that performs an operation, and the cycles that it takes."""

    unit: str
    cycles: int
    bits: int | None = None
    """If given, `cycles` is for an exponent or scalar of this length, and grows in proportion."""


def fitted_exponentiation(bits: int) -> float:
    """The cycles for a 1024-bit modulus. The steps of two bits are inferred from the ten counts."""
    return 3071 + 5261.314 * (bits + bits % 2)


def paper_cost(name: str, bits: int, modulus_bits: int, width: int = WIDTH) -> Cost | None:
    """The cost of a traced operation, or None if the paper's circuit has no such operation.

    `width` is the RAM's, in bits. Only the modular unit widens.
    """
    if not isinstance(width, int) or not 8 <= width <= 1024:
        raise ParameterError(f"the RAM width must be from 8 to 1024 bits, not {width!r}")
    words = modulus_bits / 1024 * WIDTH / width  # in a residue, relative to the tables
    field = modulus_bits / 160
    match name:
        case "modexp":  # section 5: cycles are O((n1/m)² · n2)
            at_1024 = _PRINTED_EXPONENTIATIONS.get(bits) or fitted_exponentiation(bits)
            unit, cycles = "MOD", at_1024 * words**2
        case "modmul" | "modsqr":
            unit, cycles = "MOD", 2_771 * words**2
        case "modinv" | "exponent inv":  # one pass over the words for each bit
            unit, cycles = "MOD", 930_956 * modulus_bits / 1024 * words
        case "EC mul" | "G1 mul":
            unit, cycles = "EC", 740_131 * field**2 * bits / 160
        case "EC add" | "G1 add":
            unit, cycles = "EC", 3_441 * field**2
        case "EC neg":
            unit, cycles = "EC", 71 * field
        case "challenge mul":  # a line through Table 1's products with a 160-bit factor
            unit, cycles = "INT", 208 + 0.75 * bits
        case "hash":  # Table 1 gives only this bound
            unit, cycles = "HASH", 10_000
        case _:
            return None
    return Cost(unit, round(cycles))


def check_count(unit: str, count: object) -> None:
    if not isinstance(count, Integral) or not 0 <= int(count) <= MAX_UNITS:
        raise ParameterError(
            f"the number of {unit} units must be whole, from 1 to {MAX_UNITS:,}, not {count!r}"
        )


class Area(NamedTuple):
    """None where the paper gives nothing to go on."""

    gates: int | None
    ram_bytes: int | None


def area(units: Mapping[str, int], modulus_bits: int | None = 1024, width: int = WIDTH) -> Area:
    """Table 4 for these unit counts. A longer modulus needs more RAM and no more gates.

    The paper sizes neither a wider unit, nor a hash unit apart from the one controller.
    """
    for unit, count in units.items():
        check_count(unit, count)
    counts = {"HASH": 1} | {unit: count for unit, count in units.items() if count}
    if modulus_bits is None or width != WIDTH or counts["HASH"] > 1 or counts.keys() - _GATES:
        return Area(None, None)
    words = _COMMON_WORDS + sum(_WORDS[unit] * count for unit, count in counts.items())
    gates = sum(_GATES[unit] * count for unit, count in counts.items())
    return Area(gates, round(4 * words * max(1, round(modulus_bits / 1024, 1))))
