"""The subgroup of prime order q among the units modulo a prime p: a Schnorr group."""

from operator import index
from typing import Any

from groupsig.algebra.backends import Backend
from groupsig.algebra.modular import ModularGroup, Residue
from groupsig.core.errors import DecodeError, ParameterError
from groupsig.core.randomness import Rng


class PrimeSubgroup(ModularGroup):
    """The y in [1, p) with y^q = 1. That p and q are prime is for the caller to know.

    >>> group = PrimeSubgroup(23, 11)
    >>> int(group.lift(5)), int(group.element(2) ** 12)
    (2, 2)
    """

    def __init__(self, p: int, q: int, backend: Backend | str | None = None) -> None:
        super().__init__(p, backend)
        self.p, self.q = self.n, index(q)
        if self.q < 2 or (self.p - 1) % self.q:
            raise ParameterError("the order q of a subgroup must exceed 1, and divide p - 1")
        self._key, self._order, self._table_bits = (self.p, self.q), self.q, self.q.bit_length()

    def element(self, value: int) -> Residue:
        """The residue of `value`. Raises DecodeError unless it is in the subgroup."""
        y = super().element(value)
        if self._law.multiply(y._raw, self.q) != 1:
            raise DecodeError(f"the number is a unit modulo p, but is outside {self}")
        return y

    def lift(self, value: int) -> Residue | None:
        """value^((p-1)/q), or None if that is 0 or 1. The trace does not count it."""
        y = self._law.multiply(self._law.load(index(value) % self.p), (self.p - 1) // self.q)
        return self._wrap(y) if y > 1 else None

    def random_square(self, rng: Rng, name: str) -> Residue:
        raise ParameterError(f"a random square is seldom in {self}; use lift")

    def __str__(self) -> str:
        return f"the {self.q.bit_length()}-bit subgroup of {super().__str__()}"

    def __reduce__(self) -> tuple[Any, ...]:
        return PrimeSubgroup, (self.p, self.q, self.backend)
