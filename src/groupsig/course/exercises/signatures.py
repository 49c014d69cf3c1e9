"""Exercises on opening, linking and revoking: the tour, and lessons 3 to 5."""

from typing import Any

from groupsig.core.errors import Revoked
from groupsig.core.randomness import Rng
from groupsig.course.costs import RevocationCosts
from groupsig.course.exercises.hints import (
    Answer,
    Wrong,
    decides,
    equals,
    exercise,
    expect,
    integer,
    point,
    scalars,
    several,
    toy,
)
from groupsig.schemes import scheme


def _daa(rng: Rng, *names: str) -> tuple[Any, ...]:
    issuer = scheme("ecc-daa", "toy").setup(rng=rng)
    return issuer.public_key, *(issuer.join(name, rng=rng) for name in names)


@exercise("The board catches a second ballot, and still cannot tell whose it is.")
def same_voter(answer: Answer, rng: Rng) -> None:
    key, ann, ben = _daa(rng, "ann", "ben")
    for voter, choice, truth, case in (
        (ann, b"no", True, "two ballots by one voter. Compare what key.pseudonym returns"),
        (ben, b"yes", False, "two voters who made the same choice"),
        (ann, b"yes", True, "one voter who made the same choice twice"),
        (ben, b"no", False, "two voters who made different choices"),
    ):
        first = b"yes", ann.sign(b"yes", basename=b"mayor", rng=rng)
        second = choice, voter.sign(choice, basename=b"mayor", rng=rng)
        decides(answer(key, first, second, b"mayor"), truth, case)


@exercise("Anyone can alter a ciphertext, so the proof's hash must cover T1, T2 and T3.")
def refresh(answer: Answer, rng: Rng) -> None:
    g, q = toy().P1, toy().q
    for xi1, xi2, alpha, beta, a, b, k in scalars(rng, 7):
        h, A = g ** (xi1 * xi2 % q), g**k
        u, v = g**xi2, g**xi1
        old = u**alpha, v**beta, A * h ** (alpha + beta)
        new = [point(T, "each T") for T in several(answer(*old, u, v, h, a, b), "T1, T2, T3")]
        for name, found, before, truth, hint in (
            ("T1", new[0], old[0], u ** (alpha + a), "u^(α + a). Powers of u multiply"),
            ("T2", new[1], old[1], v ** (beta + b), "v^(β + b). Powers of v multiply"),
            ("T3", new[2], old[2], A * h ** (alpha + a + beta + b), "A·h^(α + a + β + b)"),
        ):
            equals(found, truth, f"{name} should be {hint}.", {before: f"{name} is unchanged."})


@exercise("The altered signature does not verify, which is why `open` verifies first.")
def frame(answer: Answer, rng: Rng) -> None:
    g = toy().P1
    for a, b, m in scalars(rng, 3):
        alice, bob, cover = g**a, g**b, g**m
        slips = {
            bob: "the opener will divide by h^(α + β), so that factor must stay in T3.",
            alice * cover * bob: "Alice's A is still in there. Divide it out.",
            cover: "Alice's A is gone. Now put Bob's in.",
            alice * cover * alice / bob: "Alice and Bob are the wrong way round.",
        }
        hint = "that does not decrypt to Bob's A. T3 is A·h^(α + β); change only its first factor."
        equals(point(answer(alice * cover, alice, bob)), bob * cover, hint, slips)


@exercise("This is how members of a BBS04 group renew their keys when one of them is thrown out.")
def combine(answer: Answer, rng: Rng) -> None:
    g, q = toy().P1, toy().q
    for gamma, x1, x2 in scalars(rng, 3):
        A1, A2 = (g ** pow(gamma + x, -1, q) for x in (x1, x2))
        truth = g ** pow((gamma + x1) * (gamma + x2), -1, q)
        slips = {
            A1 * A2: "A1 * A2 adds the exponents, and you need their product. Try A1 / A2.",
            A1 / A2: "a good start. Its exponent has an extra factor x2 − x1; divide by that.",
            truth**-1: "nearly: the exponent has the wrong sign.",
            (A1 / A2) ** (x2 - x1): "that multiplies by x2 − x1. Divide, with pow(d, -1, q).",
        }
        hint = "not yet. Bring 1/(γ + x1) − 1/(γ + x2) over one denominator."
        equals(point(answer(A1, x1, A2, x2, q)), truth, hint, slips)


@exercise("The forum takes each pseudonym once, so a fourth post must repeat one.")
def slots(answer: Answer, rng: Rng) -> None:
    days = ["2030-01-01", "2030-01-02", "2030-01-11", "2030-02-01", "2031-01-01"]
    found = [answer(day) for day in days]
    for names in found:
        expect(isinstance(names, list | tuple | set), "return a list of basenames.")
        expect(all(isinstance(n, bytes) for n in names), "a basename is bytes: use .encode().")
        expect(len(names) == 3, f"it returns {len(names)}, and each basename allows one post.")
        expect(len(set(names)) == 3, "two posts under one basename are linked. Make them differ.")
    again = set(answer(days[0])) == set(found[0])
    expect(again, "it gives new basenames at each call, so a member could post without end.")
    apart = len({name for names in found for name in names}) == 3 * len(days)
    expect(apart, "two days share a basename, which links their posts. Put the day in.")


@exercise("The shop can count its customers, and knows none of their names.")
def customers(answer: Answer, rng: Rng) -> None:
    key, *members = _daa(rng, "ann", "ben", "cat")
    for who in ((0, 1, 0, 0, 2), (1, 1), ()):
        orders = [b"tea", b"cake", b"tea", b"cake", b"tea"]
        visits = [
            (order, members[i].sign(order, basename=b"tea room", rng=rng))
            for i, order in zip(who, orders, strict=False)
        ]
        found = integer(answer(key, visits, b"tea room"), "The size of a set is len(...).")
        slips = {len(who): "that counts visits. Signatures always differ; pseudonyms repeat."}
        hint = f"it returns {found} for {len(who)} visits by {len(set(who))} customers."
        equals(found, len(set(who)), hint, slips)


@exercise("A leaked secret exposes every signature that was made with it.", may_be_none=True)
def whose(answer: Answer, rng: Rng) -> None:
    _, *members = _daa(rng, "ann", "ben", "cat")
    leaked = {member.name: member.key.tpm.skT for member in members[:2]}
    for member in members:
        found = answer(member.sign(b"m", rng=rng), dict(leaked))
        if member.name not in leaked:
            equals(found, None, f"it returns {found!r} for a signer whose secret has not leaked.")
            continue
        nobody = (
            f"it finds nobody for a signature by {member.name}. Which equation ties sig.K to "
            "sig.J? And is `return None` after the loop?"
        )
        hint = f"it returns {found!r} for a signature by {member.name}. Return the name."
        equals(found, member.name, hint, {None: nobody})


@exercise("A long list of signatures soon costs more than the signature itself.")
def verifier_work(answer: Answer, rng: Rng) -> None:
    costs = RevocationCosts()
    for counts, hint in (
        ((0, 0, 0), "Start from what the verifier does with no list."),
        ((3, 0, 0), "How much does one more key add to the verifier's work?"),
        ((0, 3, 0), "Does comparing two pseudonyms take a multiplication?"),
        ((0, 0, 3), "Take the verifier's cost for each signature, and not the signer's."),
        ((2, 1, 4), "The three lists' costs add up."),
    ):
        found = integer(answer(*counts))
        case = "{} keys, {} pseudonyms and {} signatures".format(*counts)
        equals(found, costs.of(*counts).verifier, f"{found} is wrong for {case}. {hint}")


@exercise("Whoever holds the list can do this, so publishing it ends the member's privacy.")
def exposed(answer: Answer, rng: Rng) -> None:
    key, ann, mallory = _daa(rng, "ann", "mallory")
    signers = {b"one": ann, b"two": mallory, b"three": ann, b"four": mallory}
    archive = [(message, member.sign(message, rng=rng)) for message, member in signers.items()]
    try:
        found = answer(key, archive, key.revoked_key(mallory))
    except Revoked:
        raise Wrong("it lets `Revoked` escape. Catch it with try and except.") from None
    expect(isinstance(found, list), f"return a list, not {type(found).__name__}.")
    expect(found, "it finds nothing. Pass revoked=[entry] to key.verify.")
    expect(all(isinstance(each, bytes) for each in found), "list the messages alone.")
    expect(
        found != [b"one", b"three"], "those are everyone else's. Keep the ones that are refused."
    )
    expect(sorted(found) == [b"four", b"two"], f"it returns {found}. Try each pair on its own.")


@exercise("The factor stays secret, since with it Mallory could renew her own C.")
def renew(answer: Answer, rng: Rng) -> None:
    P, q = toy().P1, toy().q
    for old, new, k in scalars(rng, 3):
        C = old * k * P
        slips = {
            new * C: "the old x is still in there. Take it out as well.",
            old * pow(new, -1, q) * C: "the old and the new x are the wrong way round.",
            (new // old) * C: "// rounds. To divide modulo q, use pow(d, -1, q).",
        }
        hint = "not yet. You hold [x_old](A + D), and want [x_new](A + D)."
        equals(point(answer(C, old, new, q)), new * k * P, hint, slips)
