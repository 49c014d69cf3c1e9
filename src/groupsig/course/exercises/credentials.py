"""Exercises on credentials: lessons 7 and 7b."""

from typing import Any

from groupsig.core.errors import GroupsigError
from groupsig.core.randomness import Rng
from groupsig.course.exercises.hints import (
    DIVIDING,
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
from groupsig.schemes import Proof, scheme


@exercise("The office learns the city and two bounds, and nothing else.")
def youth_fare(answer: Answer, rng: Rng) -> None:
    values: dict[str, Any] = {"name": "Ben", "city": "Graz", "age": 22}
    issuer = scheme("idemix", "toy").setup(list(values), demo=True, rng=rng)
    proof = answer(issuer.issue(values, rng=rng), b"today")
    expect(isinstance(proof, Proof), "return the proof that credential.show(...) makes.")
    shown = [list(values)[i - 1] for i in proof.statement.D]
    expect(shown == ["city"], f"it discloses {shown}. The office needs the city alone.")
    try:
        issuer.public_key.verify(proof, nonce=b"today", at_least={"age": 18}, at_most={"age": 25})
    except GroupsigError as error:
        if getattr(error, "check", "") == "statement":
            said = proof.statement.describe_hidden()
            raise Wrong(f"of the age it proves {said}. Prove at least 18, at most 25.") from None
        raise Wrong("the office refuses it. Did you pass its nonce on?") from None


@exercise("No negative number has such squares, and that is the whole proof.")
def four_squares(answer: Answer, rng: Rng) -> None:
    for n in (12, 7, 23, *range(101)):
        roots = [integer(each) for each in several(answer(n), "a, b, c, d")]
        total = sum(each**2 for each in roots)
        expect(total == n or sum(roots) != n, "return the four numbers, and not their squares.")
        advice = "The largest square first does not always work; try all combinations."
        expect(total == n, f"for {n} it returns {roots}, whose squares add up to {total}. {advice}")


@exercise("A proof leaks only its statement, so a wallet must let its owner refuse a question.")
def find_age(answer: Answer, rng: Rng) -> None:
    for age in (30, *range(128)):
        asked: list[int] = []

        def is_at_least(bound: int, age: int = age, asked: list[int] = asked) -> bool:
            asked.append(bound)
            expect(len(asked) <= 7, "it asks over 7 questions. Halve the range with each.")
            return age >= bound

        found = integer(answer(is_at_least))
        off = f"it returns {found} for the age {age}. A yes means that the age may equal the bound."
        equals(found, age, f"it returns {found} for the age {age}.", {age - 1: off, age + 1: off})


@exercise("The proof's length tells the verifier how many attributes are hidden.")
def proof_bytes(answer: Answer, rng: Rng) -> None:
    for total, disclosed, hint in (
        (2, 2, "With nothing hidden, count the points and the numbers that every proof has."),
        (3, 0, "Each hidden attribute adds one response."),
        (5, 4, "It is the hidden attributes that add to it, and not the disclosed ones."),
    ):
        names = [f"attribute {i}" for i in range(total)]
        credential = scheme("bbs").setup(names, rng=rng).issue(dict.fromkeys(names, 1), rng=rng)
        size = len(bytes(credential.show(names[:disclosed], rng=rng).body))
        found = integer(answer(total, disclosed))
        equals(found, size, f"{found} is wrong for {disclosed} disclosed of {total}. {hint}")


@exercise("A valid proof is not yet a yes: the verifier must read what it discloses.")
def admit(answer: Answer, rng: Rng) -> None:
    issuer, other = (scheme("bbs", "toy").setup(["name", "over_18"], rng=rng) for _ in range(2))

    def proof(by: Any, adult: str, disclose: list[str], nonce: bytes = b"tonight") -> Any:
        credential = by.issue({"name": "yes", "over_18": adult}, rng=rng)
        return credential.show(disclose, nonce=nonce, rng=rng)

    for shown, truth, case in (
        (proof(issuer, "yes", ["over_18"]), True, "an adult's fresh proof. Pass nonce=nonce"),
        (proof(issuer, "no", ["over_18"]), False, 'a valid proof that discloses "no"'),
        (proof(issuer, "no", []), False, "a valid proof that does not disclose over_18"),
        (proof(issuer, "no", ["name"]), False, 'a valid proof that discloses the name "yes"'),
        (proof(issuer, "yes", ["over_18"], b"last week"), False, "a replayed proof"),
        (proof(other, "yes", ["over_18"]), False, "a proof from another issuer"),
    ):
        try:
            decides(answer(issuer.public_key, shown, b"tonight"), truth, case)
        except (GroupsigError, KeyError) as error:
            then = "" if truth else ". Return False then"
            raise Wrong(f"it raises {type(error).__name__} for {case}{then}.") from None


@exercise("So no two signatures may share an e. BBS makes e by hashing its key and the attributes.")
def midpoint(answer: Answer, rng: Rng) -> None:
    P, q = toy().P1, toy().q
    for SK, e, h in scalars(rng, 3):
        A10, A20, A30 = (pow(SK + e, -1, q) * (P + age * h * P) for age in (10, 20, 30))
        slips = {
            A10 + A30: "that fits 2·P1 + [40]H, which is twice what you want. Halve it.",
            A30 - A10: "in the difference P1 drops out, and the verifier expects it. Try the sum.",
            0 * P: f"1 // 2 is 0. {DIVIDING}",
        }
        hint = "not yet. Add the two equations, and compare the sum with the one for 20."
        equals(point(answer(A10, A30, q)), A20, hint, slips)
