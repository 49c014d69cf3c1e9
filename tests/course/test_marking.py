"""Each exercise accepts a right answer, and gives the usual wrong ones a hint that fits."""

import math
import statistics
from collections import Counter

import pytest

import groupsig
from groupsig.course import check, refused
from groupsig.course.exercises import EXERCISES


def counting(tag):
    def tally(key, ballots, election):
        first = {}
        for choice, sig in ballots:
            try:
                first.setdefault(tag(key, choice, sig, election), choice)
            except groupsig.GroupsigError:
                continue
        return Counter(first.values())

    return tally


def by_T4(key, choice, sig, election):
    key.verify(choice, sig, basename=election)
    return sig.T4


def unguarded(key, ballots, election):
    return Counter({key.pseudonym(*b, basename=election): b[0] for b in reversed(ballots)}.values())


def passes(call, *arguments, **terms):
    try:
        call(*arguments, **terms)
    except groupsig.GroupsigError:
        return False
    return True


def greedy(n):
    roots = []
    for _ in range(4):
        roots.append(math.isqrt(n - sum(k * k for k in roots)))
    return roots


def in_floats(n, order):
    total = n + 1 - 4 * order
    return [round((total + sign * math.sqrt(total**2 - 4 * n)) / 2) for sign in (1, -1)]


def one_too_high(is_at_least):
    age = 0
    for stride in (64, 32, 16, 8, 4, 2, 1):
        age += stride * is_at_least(age + stride)
    return age + 1


def batch(calls, divisor):
    def per_call(clock, work):
        start = clock()
        for _ in range(calls):
            work()
        return (clock() - start) / divisor

    return per_call


def over(d, q):
    return pow(d, -1, q)


def swapped(B1, e1, B2, e2, n):
    u = pow(e1, -1, e2)
    return pow(B1, u, n) * pow(B2, (1 - u * e1) // e2, n) % n


AGES = {"at_least": {"age": 18}, "at_most": {"age": 25}}
WRONG = {
    "same_voter": [
        (lambda key, a, b, _: a[1] == b[1], "Compare what key.pseudonym returns"),
        (lambda *_: True, "two voters who made the same choice"),
        (lambda key, a, b, _: a[0] != b[0], "the same choice twice"),
    ],
    "logarithm": [
        (lambda P, X: [k * P for k in range(1, 19)].index(X), "off by one"),
        (lambda P, X: X, "return an int, not Point"),
    ],
    "recompute": [
        (lambda P, X, c, s: s * P - c * X, "the sign is the other one"),
        (lambda P, X, c, s: s + c * X, "Make the number k into k * P"),
        (lambda P, X, c, s: (s * P + c * X) % 19, "Only numbers are reduced"),
    ],
    "counted_masks": [
        (lambda c1, s1, c2, s2, q: (s2 - s1) * over(c2 - c1, q) % q, "if the masks were equal"),
        (lambda c1, s1, c2, s2, q: (s2 - s1 + 1) * over(c2 - c1, q) % q, "wrong sign"),
        (lambda c1, s1, c2, s2, q: (s2 - s1 - 1) * over(c1 - c2, q) % q, "that is −x"),
        (lambda c1, s1, c2, s2, q: (s2 - s1 - 1) / (c2 - c1), "pow(d, -1, q)"),
        (lambda c1, s1, c2, s2, q: (s2 - s1 - 1) * over(c2 - c1, q), "reduce"),
    ],
    "prove_same": [
        (lambda P, J, x, r, c, q: (r * P, (r + c * x) % q), "return 3 values"),
        (lambda P, J, x, r, c, q: (r * P, r * P, (r + c * x) % q), "R2 needs J"),
        (lambda P, J, x, r, c, q: (r * P, x * J, (r + c * x) % q), "same mask"),
        (lambda P, J, x, r, c, q: (r * P, r * J, r + c * x), "reduce s"),
        (lambda P, J, x, r, c, q: (P, J, (1 + c * x) % q), "not the random r"),
    ],
    "same_secret": [
        (lambda e, P1, P2, A, B: A == B, "different groups"),
        (lambda e, P1, P2, A, B: e(A, P2) == e(B, P1), "a point of G1 first"),
    ],
    "forge": [
        (lambda sigma, h1, h2, q: h2 * sigma, "Take the factor h1 out"),
        (lambda sigma, h1, h2, q: h2 // h1 * sigma, "// rounds"),
        (lambda sigma, h1, h2, q: h2 / h1 * sigma, "gives a float"),
        (lambda sigma, h1, h2, q: sigma / h1 * h2, "To divide a point"),
    ],
    "both_signed": [
        (lambda e, P2, M, X1, X2, sigma: e(sigma, P2) == e(M, X1), "public key of x1 + x2"),
        (lambda e, P2, M, X1, X2, s: e(s, P2) == e(M, X1) + e(M, X2), "multiplied, and not added"),
    ],
    "refresh": [
        (lambda T1, T2, T3, u, v, h, a, b: (T1 * u**a, T2 * v**b, T3), "T3 is unchanged"),
        (lambda T1, T2, T3, u, v, h, a, b: (T1**a, T2**b, T3), "T1 should be"),
        (lambda T1, T2, T3, u, v, h, a, b: (T1 * u ^ a, T2, T3), "written **"),
    ],
    "frame": [
        (lambda T3, alice, bob: bob, "must stay in T3"),
        (lambda T3, alice, bob: T3 * bob, "still in there"),
    ],
    "combine": [
        (lambda A1, x1, A2, x2, q: A1 * A2, "adds the exponents"),
        (lambda A1, x1, A2, x2, q: A1 / A2, "a good start"),
        (lambda A1, x1, A2, x2, q: (A1 / A2) ** over(x1 - x2, q), "wrong sign"),
    ],
    "customers": [
        (lambda key, visits, _: len({sig for _, sig in visits}), "counts visits"),
        (lambda key, visits, _: {sig.K for _, sig in visits}, "len(...)"),
    ],
    "slots": [
        (lambda day: [f"{day}{n}" for n in range(3)], ".encode()"),
        (lambda day: [day.encode()] * 3, "Make them differ"),
        (lambda day: [b"1", b"2", b"3"], "Put the day in"),
        (lambda day: [f"{day[-2:]}/{n}".encode() for n in range(3)], "Put the day in"),
        (lambda day, rng=groupsig.seeded(0): [rng.bytes("b", 9) for _ in "123"], "without end"),  # noqa: B008
    ],
    "whose": [
        (lambda sig, leaked: None, "Which equation ties"),
        (lambda sig, leaked: leaked["ann"], "Return the name"),
        (lambda s, leaked: "ann" if s.K == leaked["ann"] * s.J else "ben", "has not leaked"),
    ],
    "verifier_work": [
        (lambda k, p, s: k + 5 * s, "with no list"),
        (lambda k, p, s: 8 + k + p + 5 * s, "comparing two pseudonyms"),
        (lambda k, p, s: 8 + k + 6 * s, "not the signer's"),
    ],
    "exposed": [
        (lambda key, old, entry: [key.verify(*each, revoked=[entry]) for each in old], "Catch it"),
        (lambda key, old, entry: [m for m, s in old if not passes(key.verify, m, s)], "revoked=["),
        (lambda k, old, x: [m for m, s in old if passes(k.verify, m, s, revoked=[x])], "else's"),
    ],
    "renew": [
        (lambda C, old, new, q: new * C, "still in there"),
        (lambda C, old, new, q: old * over(new, q) * C, "wrong way round"),
    ],
    "prepare": [
        (lambda member, doors: member.precompute(), "are left. Make a full token"),
        (lambda member, doors: member.precompute(full=True, basename=doors[0]), "side door'. A"),
        (lambda member, doors: member.precompute(full=True), "even to None"),
    ],
    "sign_all": [
        (lambda who, ms, tokens: [who.sign(m, token=tokens[0]) for m in ms], "a token twice"),
        (lambda who, ms, tokens: [who.sign(m, token=tokens.pop()) for m in ms], "runs out"),
        (lambda who, ms, tokens: [who.sign(m) for m in ms], "leaves a token unused"),
        (lambda w, ms, ts: [w.sign(m, token=t) for m, t in zip(ms, ts, strict=False)], "the rest"),
    ],
    "doubled_mask": [
        (lambda c1, s1, c2, s2, q: (s1 - s2) * over(c1 - c2, q) % q, "First double"),
        (lambda c1, s1, c2, s2, q: (2 * s1 - s2) * over(c1 - c2, q) % q, "its challenge too"),
    ],
    "smaller_root": [
        (lambda A, e, d, n: pow(A, d, n), "A^(d·d)"),
        (lambda A, e, d, n: A ** (e // d), "reduce"),
    ],
    "short_mask": [
        (lambda c, s: int(s / c), "loses digits"),
        (lambda c, s: s % c, "that is the mask"),
        (lambda c, s: (s + c // 2) // c, "round down"),
    ],
    "factor": [
        (lambda n, order: (5, 11), "those are p' and q'"),
        (lambda n, order: (1, n), "First find p + q"),
        (in_floats, "math.isqrt"),
    ],
    "joint_root": [
        (lambda B1, e1, B2, e2, n: B1 * B2 % n, "to the power e1 + e2"),
        (swapped, "changed places"),
    ],
    "youth_fare": [
        (lambda mine, nonce: mine.show(["city", "age"], nonce=nonce), "the city alone"),
        (lambda mine, n: mine.show(["city"], nonce=n, at_least={"age": 18}), "at most 25"),
        (lambda mine, nonce: mine.show(["city"], **AGES), "nonce"),
    ],
    "four_squares": [
        (greedy, "largest square first"),
        (lambda n: (9, 1, 1, 1), "not their squares"),
    ],
    "find_age": [
        (lambda ask: next(age for age in range(128) if not ask(age + 1)), "Halve the range"),
        (one_too_high, "may equal the bound"),
    ],
    "proof_bytes": [
        (lambda total, shown: 272, "adds one response"),
        (lambda total, shown: 272 + 32 * shown, "With nothing hidden"),
    ],
    "admit": [
        (lambda key, proof, nonce: passes(key.verify, proof, nonce=nonce), 'discloses "no"'),
        (lambda key, proof, nonce: passes(key.verify, proof), "Pass nonce=nonce"),
        (lambda key, p, nonce: key.verify(p, nonce=nonce)["over_18"] == "yes", "raises KeyError"),
        (lambda k, p, n: k.verify(p, nonce=n).get("over_18") == "yes", "a replayed proof. Return"),
        (lambda k, p, n: "yes" in k.verify(p, nonce=n).values(), 'the name "yes"'),
    ],
    "midpoint": [
        (lambda A10, A30, q: A10 + A30, "Halve it"),
        (lambda A10, A30, q: (A10 + A30) / 2, "To divide a point"),
    ],
    "certified": [
        (lambda e, P2, X, Y, f, A, B: e(A, X + f * Y) == e(B, P2), "A.is_identity"),
        (lambda e, P2, X, Y, f, A, B: e(A, f * Y) == e(B, P2), "an honest key"),
    ],
    "find_signer": [
        (lambda isk, who, s: next((n for n in who if who[n].A == s.R), None), "R is never"),
        (lambda isk, register, sigma: register["ann"], "Return the signer's name"),
    ],
    "typical": [
        (lambda samples, warmup: statistics.mean(samples[warmup:]), "Take the median"),
        (lambda samples, warmup: statistics.median(samples), "warm-up runs are still in"),
        (lambda samples, warmup: statistics.median_high(samples[warmup:]), "the middle two"),
    ],
    "runs_needed": [
        (lambda s, margin: math.ceil(2 * s / margin), "Square it"),
        (lambda s, margin: int((2 * s / margin) ** 2), "Round up"),
    ],
    "per_call": [
        (batch(1, 1), "Time many calls together"),
        (batch(10_000, 1), "Divide by the calls"),
        *((batch(n, n), "100 ticks or more") for n in (100, 200, 500, 1000, 2000, 3000, 4000)),
    ],
    "twin": [(lambda m: m + b"\0", "07 and 70"), (lambda m: b"0" + m, "the byte 48")],
    "nonce_test": [
        (lambda member: (member.sign(b"hello", nonce=b"a"), b"a"), "accepts it"),
        (lambda member: (member.sign(b"bye", nonce=b"a"), b"b"), "would refuse it too"),
    ],
    "cancel": [
        (lambda a, b, P: (a + P, b + P), "their sum has changed"),
        (lambda a, b, P: (a, b), "still valid"),
    ],
    "accepts": [
        (lambda *_: True, "True for a proof whose s was altered"),
        (lambda *_: False, "False for an honest proof"),
        (lambda *_: None, "returns nothing"),
        (lambda P, X, R, c, s: s * P == R + x, "raised NameError"),  # noqa: F821
    ],
    "extract": [
        (lambda c1, s1, c2, s2, q: (s1 - s2) / (c1 - c2), "pow(d, -1, q)"),
        (lambda c1, s1, c2, s2, q: (s1 - s2) * over(c1 - c2, q), "reduce"),
        (lambda c1, s1, c2, s2, q: (s1 - s2) // (c1 - c2), "not x"),
    ],
    "is_product": [(lambda *_: True, "c = a + b"), (lambda A, B, C: A == C, "Pair C with")],
    "decrypt": [
        (lambda sig, xi1, xi2: sig.T3 / sig.T1**xi1 * sig.T2**xi2, "Mind the brackets"),
        (lambda sig, xi1, xi2: sig.T1**xi1 * sig.T2**xi2, "take it out of T3"),
    ],
    "tally": [
        (lambda key, ballots, _: Counter(b[0] for b in ballots), "votes again"),
        (counting(lambda key, choice, sig, _: sig.T4.squared()), "does not verify"),
        (counting(by_T4), "compare pseudonyms"),
        (counting(lambda k, m, sig, _: k.pseudonym(m, sig, basename=b"spring")), "three honest"),
        (unguarded, "raises InvalidSignature"),
    ],
    "ban": [
        (lambda key, m, sig, b: key.revoked_pseudonym(m, sig, basename=b), "one basename only"),
        (lambda key, m, sig, b: sig.K, "return the entry"),
    ],
}


def mark(name, answer):
    def renamed(*arguments):
        return answer(*arguments)

    renamed.__name__ = name
    return check(renamed)


@pytest.mark.parametrize("name", EXERCISES)
def test_an_exercise_tells_right_from_wrong(name, solutions):
    right = check(solutions[name])
    assert right, right
    assert repr(right).startswith(f"✓ {name} is right.")
    assert len(WRONG[name]) >= 2
    for answer, hint in WRONG[name]:
        wrong = mark(name, answer)
        assert not wrong
        assert hint in repr(wrong)


def test_a_fixed_batch_that_is_long_enough_is_right():
    assert mark("per_call", batch(5000, 5000))


def test_dots_are_no_answer_yet():
    assert repr(mark("logarithm", lambda *_: ...)).startswith("○ logarithm: no answer yet")


def test_an_error_is_shown_with_its_line():
    def logarithm(P, X):
        return len(P)

    assert "raised TypeError at `return len(P)`" in repr(check(logarithm))


def test_a_renamed_function():
    def extracts(): ...

    with pytest.raises(groupsig.ParameterError, match="Did you mean 'extract'"):
        check(extracts)


def test_refused_fails_unless_the_block_does_and_for_that_reason(capsys):
    error = groupsig.InvalidSignature("nonce", "a replay")
    for reason in ("nonce", groupsig.CheckFailed):
        with refused(reason):
            raise error
        assert capsys.readouterr().out == "InvalidSignature: [nonce] a replay\n"
    for reason in ("basename", groupsig.Revoked):
        with pytest.raises(AssertionError, match="not by"), refused(reason):
            raise error
    with pytest.raises(AssertionError, match="went through"), refused():
        pass
    with pytest.raises(ZeroDivisionError), refused():
        _ = 1 / 0
