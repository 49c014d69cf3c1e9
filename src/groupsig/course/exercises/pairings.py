"""Exercises on pairings and the certificates made with them: lessons 2 and 8."""

from types import SimpleNamespace

from groupsig.core.randomness import Rng
from groupsig.course.exercises.hints import (
    DIVIDING,
    Answer,
    decides,
    equals,
    exercise,
    point,
    scalars,
    toy,
)


@exercise("A pairing compares secrets across G1 and G2, where == cannot.")
def same_secret(answer: Answer, rng: Rng) -> None:
    groups = toy()
    e, P1, P2 = groups.pair, groups.P1, groups.P2
    for a, b in scalars(rng, 2):
        equal = "a = b. A and B lie in different groups, so bring each into GT with a generator"
        decides(answer(e, P1, P2, a * P1, a * P2), True, equal)
        decides(answer(e, P1, P2, a * P1, b * P2), False, "two different secrets")


@exercise("So nobody may know the discrete logarithm of a message's point.")
def forge(answer: Answer, rng: Rng) -> None:
    P, q = toy().P1, toy().q
    for x, h1, h2 in scalars(rng, 3):
        sigma = x * h1 * P
        slips = {
            sigma: "that is still the signature for h1.",
            h2 * sigma: "that signs h1·h2. Take the factor h1 out as well.",
            pow(h1, -1, q) * sigma: "that is [x]P1, which is halfway there. Now bring h2 in.",
            h1 * pow(h2, -1, q) * sigma: "h1 and h2 are the wrong way round.",
            (h2 // h1) * sigma: f"// rounds. {DIVIDING}",
        }
        hint = "that is not the signature for h2. You hold [x·h1]P1, and want [x·h2]P1."
        equals(point(answer(sigma, h1, h2, q)), x * h2 * P, hint, slips)


@exercise("Signatures add up. This is safe only if each signer has proved knowing their key.")
def both_signed(answer: Answer, rng: Rng) -> None:
    groups = toy()
    e, P2 = groups.pair, groups.P2
    for x1, x2, m in scalars(rng, 3):
        M = m * groups.P1
        for x, truth, case in (
            (x1 + x2, True, "the sum of both signatures. Find the public key of x1 + x2"),
            (x1, False, "the first signature alone"),
            (x2, False, "the second signature alone"),
        ):
            decides(answer(e, P2, M, x1 * P2, x2 * P2, x * M), truth, case)


@exercise("With no ciphertext, opening takes a multiplication for each member.", may_be_none=True)
def find_signer(answer: Answer, rng: Rng) -> None:
    P, q = toy().P1, toy().q
    x, y = rng.scalar("x", q), rng.scalar("y", q)
    keys = {}
    for name in ("ann", "ben", "cat", "stranger"):
        f, A = rng.scalar("f", q), rng.scalar("a", q) * P
        keys[name] = SimpleNamespace(f=f, A=A, B=(x + y * f) * A)
    register = {name: key for name, key in keys.items() if name != "stranger"}
    for name, key in keys.items():
        l = rng.scalar("l", q)
        sigma = SimpleNamespace(R=l * key.A, S=l * key.B)
        found = answer(SimpleNamespace(x=x, y=y), dict(register), sigma)
        if name not in register:
            equals(found, None, f"it returns {found!r} for a stranger. Return None then.")
            continue
        nobody = (
            f"it finds nobody for a signature by {name}. R is never the member's A, but S is the "
            "same multiple of R as B is of A. Is `return None` after the loop?"
        )
        hint = f"it returns {found!r:.40} for a signature by {name}. Return the signer's name."
        equals(found, name, hint, {None: nobody})


@exercise("Lesson 10 shows a published scheme that lacks the second half of this test.")
def certified(answer: Answer, rng: Rng) -> None:
    groups = toy()
    e, P2, O = groups.pair, groups.P2, groups.G1.identity
    for x, y, f, a in scalars(rng, 4):
        A = a * groups.P1
        B = (x + y * f) * A
        for key, truth, case in (
            ((f, A, B), True, "an honest key. Make [x + y·f]P2 from X and Y, and pair it with A"),
            ((f + 1, A, B), False, "a certificate on another f"),
            ((f, A, B + A), False, "an altered B"),
            ((f, O, O), False, "A = B = O, which fits every key. Test A.is_identity too"),
        ):
            decides(answer(e, P2, x * P2, y * P2, *key), truth, case)
