"""What the schemes over a product of two safe primes have in common."""

from collections.abc import Callable
from typing import Any

from groupsig.algebra import (
    ModularGroup,
    Residue,
    demo_safe_primes,
    inverse,
    legendre,
    safe_prime,
)
from groupsig.core.errors import ParameterError
from groupsig.core.randomness import Rng
from groupsig.core.tracing import untraced
from groupsig.kit.definitions import Definition


def safe_primes(scheme: Definition[Any], names: str, bits: int, demo: bool, rng: Rng) -> list[int]:
    """Distinct safe primes, one per name. With `demo` they are shipped ones, so no secret."""
    if demo:
        return list(demo_safe_primes(bits)[: len(names.split())])
    primes: list[int] = []
    for name in names.split():
        for _ in range(100):
            if (prime := safe_prime(rng, name, bits, backend=scheme.backend)) not in primes:
                break
        else:
            raise ParameterError(f"there are too few safe primes of {bits} bits")
        primes.append(prime)
    return primes


def prime_with_subgroup(scheme: Definition[Any], name: str, order: int, bits: int, rng: Rng) -> int:
    """One draw: a prime r·order + 1 of `bits` bits, where the prime `order` does not divide r."""

    def valid(prime: int) -> bool:
        r, rest = divmod(prime - 1, order)
        fits = prime >> (bits - 1) == 1 and rest == 0 and r % order != 0
        return fits and scheme.is_prime(prime)

    def sample(below: Callable[[int], int]) -> int:
        while not valid(prime := below(2**bits // (2 * order)) * 2 * order + 1):
            pass
        return prime

    return rng.draw(name, sample, valid)


def subgroup_generator(Zp: ModularGroup, name: str, order: int, rng: Rng) -> Residue:
    """An element of a prime order, modulo such a prime. The draw is its root by the cofactor."""
    while True:
        element = Zp.element(rng.scalar(name, Zp.n)) ** ((Zp.n - 1) // order)
        if not element.is_identity:
            return element


def generators(Zn: ModularGroup, names: str, rng: Rng) -> list[Residue]:
    """Distinct generators of the quadratic residues, one per name. The draws are their roots."""
    found: list[Residue] = []
    for name in names.split():
        while (square := Zn.random_square(rng, f"sqrt_{name}")) in found:
            pass
        found.append(square)
    return found


def bezout(a: int, b: int) -> tuple[int, int]:
    """α and β with α·a + β·b = 1. The papers count no operation for this."""
    with untraced():
        alpha = inverse(a, b)
    return alpha, (1 - alpha * a) // b


def is_square(C: Residue, p: int, q: int) -> bool:
    """Whether C is in QR(pq), which only the holder of the factors can tell."""
    return legendre(int(C), p) == 1 and legendre(int(C), q) == 1
