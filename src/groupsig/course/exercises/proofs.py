"""Exercises on Schnorr proofs and their masks: lessons 1 and 6."""

from typing import Any

from groupsig.core.errors import GroupsigError, TokenError
from groupsig.core.messages import Message
from groupsig.core.randomness import Rng
from groupsig.core.tracing import trace
from groupsig.course import tiny
from groupsig.course.exercises.hints import (
    Answer,
    Wrong,
    equals,
    exercise,
    expect,
    integer,
    point,
    scalar,
    scalars,
    several,
    toy,
)
from groupsig.schemes import Token, scheme


@exercise("On a real curve the same loop would need about 2^256 turns.")
def logarithm(answer: Answer, rng: Rng) -> None:
    for P, x in ((tiny.P, 7), (tiny.P, 1), (tiny.P, 18), (3 * tiny.P, 11)):
        found = integer(answer(P, x * P), "The answer is how many copies of P make X.")
        off = f"it is off by one: it returns {found} for X = [{x}]P. Where does your count start?"
        wrong = f"it returns {found} for X = [{x}]P. Compare k * P with X, for k from 1 to 18."
        equals(found, x, wrong, {x - 1: off, x + 1: off})


@exercise("The sign is a matter of taste, and the papers use both.")
def recompute(answer: Answer, rng: Rng) -> None:
    P, q = toy().P1, toy().q
    for x, r, c in scalars(rng, 3):
        s = (r - c * x) % q
        slips = {
            (s - c * x) * P: "that would be right for s = r + c·x. Here the sign is the other one.",
            -r * P: "that is −R. Solve s = r − c·x for r once more.",
        }
        hint = "that is not R. Solve s = r − c·x for r, and multiply P by both sides."
        equals(point(answer(P, x * P, c, s)), r * P, hint, slips)


@exercise("Masks must be unrelated, and not merely different.")
def counted_masks(answer: Answer, rng: Rng) -> None:
    q = toy().q
    for x, r, c1, c2 in scalars(rng, 4):
        error = pow(c2 - c1, -1, q)
        slips = {
            x + error: "that would be x if the masks were equal. What is left of them in s2 − s1?",
            x + 2 * error: "nearly: the 1 has the wrong sign.",
            -x: "that is −x. Subtract the responses and the challenges in the same order.",
        }
        found = answer(c1, (r + c1 * x) % q, c2, (r + 1 + c2 * x) % q, q)
        hint = "that is not x. Write out s2 − s1, and divide with pow(d, -1, q), not with //."
        scalar(found, q, x, hint, slips)


@exercise("One response for two equations is what ties them to one secret. Lesson 4 uses this.")
def prove_same(answer: Answer, rng: Rng) -> None:
    P, q = toy().P1, toy().q
    for x, r, c, j in scalars(rng, 4):
        J = j * P
        R1, R2, s = several(answer(P, J, x, r, c, q), "R1, R2, s")
        R1, R2, s = point(R1, "R1"), point(R2, "R2"), integer(s)
        expect(s * P == R1 + c * x * P, "[s]P = R1 + [c]X fails. R1 and s are as in the lesson.")
        expect(R1 != R2, "R2 equals R1. The second equation is about J, so R2 needs J.")
        expect(s * J == R2 + c * x * J, "[s]J = R2 + [c]K fails. Use the same mask r for R2.")
        expect(s % q != c * x % q, "it uses no mask, so anyone can compute x from s.")
        expect(R1 == r * P, "it passes, but its mask is not the random r that it was given.")
        expect(0 <= s < q, "nearly: reduce s modulo q, or its size tells something about x.")


@exercise("Whatever is cheap to derive from a used mask is as bad as using it again.")
def doubled_mask(answer: Answer, rng: Rng) -> None:
    q = toy().q
    for x, r, c1, c2 in scalars(rng, 4):
        s1, s2 = (r + c1 * x) % q, (2 * r + c2 * x) % q
        over = pow(c1 - c2, -1, q)
        slips = {
            (s1 - s2) * over: "that would be x if the masks were equal. First double an equation.",
            (2 * s1 - s2) * over: "doubling the first equation doubles its challenge too.",
            -x: "that is −x. Subtract the responses and the challenges in the same order.",
        }
        hint = "that is not x. Make r drop out, and divide with pow(d, -1, q), not with //."
        scalar(answer(c1, s1, c2, s2, q), q, x, hint, slips)


def _member(rng: Rng) -> Any:
    return scheme("ecc-daa", "toy").setup(rng=rng).join("phone", rng=rng)


@exercise("The more is known beforehand, the less is left to do.")
def prepare(answer: Answer, rng: Rng) -> None:
    member = _member(rng)
    both = [b"front door", b"side door"]
    for doors, door in ((both[:1], both[0]), (both, both[0]), (both, both[1])):
        token = answer(member, list(doors))
        expect(isinstance(token, Token), "return the token that member.precompute(...) makes.")
        try:
            with trace() as online:
                member.sign(b"open", basename=door, token=token, rng=rng)
        except TokenError:
            raise Wrong(
                f"with doors = {doors}, the token cannot sign for {door!r}. A full token is tied "
                "to the basename that it was made with, even to None."
            ) from None
        left = online.counts()["G1 mul"]
        known = len(doors) == 1
        hint = f"the door is known, yet {left} multiplications are left. Make a full token for it."
        expect(not (known and left), hint)


@exercise("An empty store costs time, whereas a token used twice would cost the key.")
def sign_all(answer: Answer, rng: Rng) -> None:
    member, messages = _member(rng), [b"one", b"two", b"three"]
    with trace() as plain:
        member.sign(b"m", rng=rng)
    for count in (3, 1, 0, 4):
        tokens = [member.precompute(full=True, rng=rng) for _ in range(count)]
        case = f"with 3 messages and {count} in the list of tokens"
        try:
            with trace() as online:
                found = answer(member, list(messages), tokens)
        except TokenError:
            raise Wrong("it uses a token twice. Take each out of the list with pop().") from None
        except IndexError:
            raise Wrong(f"{case}, it runs out. Then sign without a token.") from None
        fits = isinstance(found, list) and all(isinstance(each, Message) for each in found)
        expect(fits, "return a list of signatures.")
        expect(len(found) == 3, f"{case}, it returns {len(found)}. Sign the rest without a token.")
        try:
            for message, signature in zip(messages, found, strict=True):
                member.public_key.verify(message, signature, rng=rng)
        except GroupsigError:
            raise Wrong("a signature is not for its message. Keep the order.") from None
        least = max(0, 3 - count) * plain.counts()["G1 mul"]
        expect(online.counts()["G1 mul"] == least, f"{case}, it leaves a token unused.")
