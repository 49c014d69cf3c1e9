"""Exercises on groups of unknown order: lesson 6b."""

from collections.abc import Iterator

from groupsig.algebra import demo_safe_primes
from groupsig.core.randomness import Rng
from groupsig.course.exercises.hints import (
    ROUNDS,
    Answer,
    equals,
    exercise,
    expect,
    integer,
    several,
)

_SMALL = "If it is a float, use // for an exact division."


def _squares(rng: Rng) -> Iterator[tuple[int, int]]:
    """A modulus that is too long to search, and a square modulo it."""
    p, q = demo_safe_primes(64)[:2]
    return ((p * q, pow(rng.scalar("z", p * q), 2, p * q)) for _ in ROUNDS)


@exercise("So e must be prime, or one certificate would yield others.")
def smaller_root(answer: Answer, rng: Rng) -> None:
    for (n, A), (d, rest) in zip(_squares(rng), ((3, 5), (7, 3), (5, 11)), strict=False):
        found = integer(answer(A, d * rest, d, n), _SMALL)
        expect(found != A, "that is still the e-th root. Raise it to some power.")
        expect(found % n != pow(A, d, n), "its d-th power is A^(d·d), and you need A^e.")
        expect(
            pow(found, d, n) == pow(A, d * rest, n), "its d-th power is not y. Try a power of A."
        )
        expect(0 <= found < n, "nearly: reduce the result modulo n.")


@exercise("A mask must be longer than the whole product c·x. Lesson 10 meets this in real code.")
def short_mask(answer: Answer, rng: Rng) -> None:
    for tenths in (3, 9, 0):
        x, c = rng.bits("x", 128), rng.between("c", 2**127, 2**128)
        r = c * tenths // 10
        found = integer(answer(c, r + c * x), "Python's / loses digits; // does not.")
        close = "that is close, but / works in floats and loses digits. Use //."
        slips = {r: "that is the mask r. You want the other part.", x + 1: "round down, not up."}
        hint = close if abs(found - x) < x >> 40 else "that is not x. What is s divided by c?"
        equals(found, x, hint, slips)


@exercise("So finding the order is as hard as factoring n.")
def factor(answer: Answer, rng: Rng) -> None:
    for p, q in ((11, 23), (47, 59), demo_safe_primes(64)[:2]):
        found = [integer(f, _SMALL) for f in several(answer(p * q, (p // 2) * (q // 2)), "p, q")]
        expect(sorted(found) != sorted((p // 2, q // 2)), "those are p' and q'. Return p and q.")
        small = f"it returns {found} for n = {p * q}. First find p + q, from 4·order = (p−1)(q−1)."
        large = "it is right for a small n only. Use math.isqrt and //, since floats lose digits."
        equals(sorted(found), sorted((p, q)), small if p < 100 else large)


@exercise("With the leaver's root as the new y, this is how Isshiki's members stay in the group.")
def joint_root(answer: Answer, rng: Rng) -> None:
    for (n, root), (e1, e2) in zip(_squares(rng), ((3, 7), (13, 5), (17, 29)), strict=False):
        B1, B2, u = pow(root, e2, n), pow(root, e1, n), pow(e1, -1, e2)
        v = (1 - u * e1) // e2
        found = integer(answer(B1, e1, B2, e2, n), _SMALL)
        slips = {
            B1 * B2 % n: (
                "B1 is B^e2 and B2 is B^e1, so their product is B to the power e1 + e2. First "
                "raise each to a power, so that the exponents of B add up to u·e1 + v·e2 = 1."
            ),
            pow(B1, u, n) * pow(B2, v, n) % n: "u and v have changed places.",
        }
        hint = "not yet. If B is the root that you want, then B1 = B^e2 and B2 = B^e1."
        equals(found % n, root, hint, slips)
        expect(found == root, "nearly: reduce the result modulo n.")
