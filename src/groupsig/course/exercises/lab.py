"""The lab's six exercises: lesson 9."""

from collections import Counter
from dataclasses import replace
from typing import Any

from groupsig.core.errors import GroupsigError, Revoked
from groupsig.core.randomness import Rng
from groupsig.course.exercises.hints import (
    Answer,
    Wrong,
    decides,
    equals,
    exercise,
    expect,
    scalar,
    scalars,
    toy,
)
from groupsig.schemes import scheme
from groupsig.schemes.attacks.canard import negated_vote


@exercise()
def accepts(answer: Answer, rng: Rng) -> None:
    for x, r, c, p in scalars(rng, 4):
        P, s = p * toy().P1, (r + c * x) % toy().q
        decides(answer(P, x * P, r * P, c, s), True, "an honest proof, where s = r + c·x")
        decides(answer(P, x * P, r * P, c, s + 1), False, "a proof whose s was altered")
        decides(answer(P, x * P, r * P, c + 1, s), False, "the answer to another challenge")


@exercise()
def extract(answer: Answer, rng: Rng) -> None:
    q = toy().q
    for x, r, c1, c2 in scalars(rng, 4):
        found = answer(c1, (r + c1 * x) % q, c2, (r + c2 * x) % q, q)
        hint = "that is not x. Subtract the equations, and divide with pow(d, -1, q), not with //."
        slips = {-x: "that is −x. Subtract the responses and the challenges in the same order."}
        scalar(found, q, x, hint, slips)


@exercise()
def is_product(answer: Answer, rng: Rng) -> None:
    groups = toy()
    for a, b in scalars(rng, 2):
        A, B = a * groups.P1, b * groups.P2
        decides(answer(A, B, a * b * groups.P1), True, "c = a·b. Pair C with a generator")
        decides(answer(A, B, (a + b) * groups.P1), False, "c = a + b")


@exercise()
def decrypt(answer: Answer, rng: Rng) -> None:
    manager = scheme("bbs04", "toy").setup(rng=rng)
    xi1, xi2 = manager.isk.xi1, manager.isk.xi2
    for name in ("alice", "bob", "carol"):
        member = manager.join(name, rng=rng)
        sig: Any = member.sign(b"m", rng=rng)
        cover = sig.T3 / member.key.A
        slips = {
            cover: "that is h^(α + β). Now take it out of T3.",
            sig.T3 * cover: "that multiplies by h^(α + β) once more. Divide by the whole product.",
        }
        hint = "that is not the signer's A. What is T1^ξ1, in terms of h? Mind the brackets."
        equals(answer(sig, xi1, xi2), member.key.A, hint, slips)


@exercise()
def tally(answer: Answer, rng: Rng) -> None:
    board = scheme("canard", "toy").setup(demo=True, rng=rng)
    ann, ben, cat, dan = (board.join(name, rng=rng) for name in ("ann", "ben", "cat", "dan"))

    def ballot(voter: Any, choice: bytes, election: bytes = b"mayor") -> tuple[bytes, Any]:
        return choice, voter.sign(choice, basename=election, rng=rng)

    honest = [ballot(ann, b"yes"), ballot(ben, b"no"), ballot(cat, b"yes")]
    altered = b"no", replace(ballot(dan, b"no")[1], s3=0)
    negated = b"no", negated_vote(ben, b"no", basename=b"mayor", rng=rng)
    for extra, yes, case in (
        ([], 2, "three honest ballots"),
        ([ballot(ann, b"no")], 2, "a voter who votes again; only the first ballot counts"),
        ([altered], 2, "a ballot that does not verify"),
        ([ballot(dan, b"no", b"autumn")], 2, "a ballot from another election"),
        ([altered, ballot(dan, b"yes")], 3, "a bad ballot and then a good one from the same voter"),
        ([negated], 2, "a second ballot with n − T4 for T4; compare pseudonyms, and not T4"),
    ):
        try:
            found = answer(board.public_key, [*honest, *extra], b"mayor")
        except GroupsigError as error:
            raise Wrong(f"it raises {type(error).__name__} for {case}. Skip such a one.") from None
        expect(isinstance(found, dict), f"return a dict or Counter, not {type(found).__name__}.")
        expected = Counter({b"yes": yes, b"no": 1})
        expect(+Counter(found) == expected, f"it counts {dict(found)} with {case}.")


@exercise()
def ban(answer: Answer, rng: Rng) -> None:
    issuer = scheme("ecc-daa", "toy").setup(rng=rng)
    key, troll, other = issuer.public_key, issuer.join("a", rng=rng), issuer.join("b", rng=rng)
    entry = answer(key, b"spam", troll.sign(b"spam", basename=b"chat", rng=rng), b"chat")
    expect(hasattr(entry, "kind"), "return the entry that one of the key's revoked_… calls makes.")

    def gets_in(member: Any, basename: bytes | None) -> bool:
        listed = [] if basename is None and entry.kind == "revoke-pseudonym" else [entry]
        try:
            signature = member.sign(b"hi", basename=basename, revoked=listed, rng=rng)
            key.verify(b"hi", signature, basename=basename, revoked=listed, rng=rng)
        except Revoked:
            return False
        return True

    expect(gets_in(other, b"chat") and gets_in(other, None), "it shuts an honest member out.")
    expect(not gets_in(troll, b"chat"), "the troll is still in the forum.")
    expect(
        not gets_in(troll, None),
        "the troll is back, signing without a basename. A pseudonym holds under one basename "
        "only, so a list of pseudonyms cannot follow the troll anywhere else.",
    )
