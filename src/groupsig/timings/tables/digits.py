"""From many numbers of one shape to floats: bit for bit what `float` gives, and far sooner."""

import numpy as np

from groupsig.timings.notation import TO_SHAPE

_FEW = 100  # for so few, numpy is the slower
_MOST_DIGITS = 19  # they fit in 64 bits
_MOST_DECIMALS = 22  # up to here, a power of ten is exact as a float


def to_floats(numbers: list[str]) -> np.ndarray:
    """The numbers are written as `float` wants them, and differ in their digits alone."""
    shape = numbers[0].translate(TO_SHAPE)
    decimals = len(shape.partition(".")[2])
    if len(numbers) < _FEW or shape.strip("9.") or decimals > _MOST_DECIMALS:
        return np.fromiter(map(float, numbers), float, len(numbers))
    parts = (numbers[start : start + 20_000] for start in range(0, len(numbers), 20_000))  # cache
    return np.concatenate([_unsigned(part, shape, decimals) for part in parts])


def _unsigned(numbers: list[str], shape: str, decimals: int) -> np.ndarray:
    characters = np.frombuffer("".join(numbers).encode(), np.uint8).reshape(-1, len(shape))
    digits = characters.T[[i for i, c in enumerate(shape) if c == "9"]] - np.uint8(ord("0"))
    whole = np.zeros(len(numbers), np.uint64)
    for digit in digits[-_MOST_DIGITS:]:
        whole *= np.uint64(10)
        whole += digit
    # Below 2**53 both sides are exact, so the division rounds once, and correctly.
    floats = whole / float(10**decimals)
    unsure = digits[:-_MOST_DIGITS].sum(axis=0) > 0
    if (long := whole > 2**53).any():
        floats[long], sure = _corrected(floats[long], whole[long], decimals)
        unsure[long] |= ~sure
    floats[unsure] = [float(numbers[i]) for i in np.flatnonzero(unsure).tolist()]
    return floats


def _corrected(near: np.ndarray, whole: np.ndarray, decimals: int) -> tuple[np.ndarray, np.ndarray]:
    """Move floats near `whole / 10**decimals` to the nearest. Also say for which that is sure.

    With near = m * 2**e, the true m is whole * 2**shift / 5**decimals. The remainder of that
    division is small, so arithmetic modulo 2**64 finds it exactly. The divisor is odd: no ties.
    """
    fraction, exponent = np.frexp(near)
    m, e, fives = (fraction * 2.0**53).astype(np.int64), exponent - 53, 5**decimals
    shift = -e - decimals
    remainder = (whole << shift.clip(0, 63).astype(np.uint64)).view(np.int64) - m * fives
    m += (remainder + fives // 2) // fives
    # Across a power of two, floats are spaced differently.
    return np.ldexp(m.astype(float), e), (shift >= 0) & (shift < 64) & (m > 2**52) & (m < 2**53)
