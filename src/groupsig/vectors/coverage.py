"""An invalid case for each check that an honest verification passes through."""

from groupsig.core.encoding import Integer
from groupsig.vectors.book import Book, Case, Target
from groupsig.vectors.forgeries import FORGERS, altered_response, extremes, false_bases
from groupsig.vectors.values import Json


def write(book: Book) -> Json:
    """Add the cases. Return, for each check, its cases or why it has none."""
    targets = _telling(book.targets)
    for case in altered_response(targets[0]):
        book.invalid(case)
    unreachable: dict[str, str] = {}
    for target in targets:
        for check in target.checks:
            if check not in book.rejected and (reason := _enforced_by_width(book, target, check)):
                unreachable[check] = reason
    for target in targets:
        _search(book, target, set(target.checks) - unreachable.keys(), targets)

    traced = [check for target in book.targets for check in target.checks]
    found: Json = {}
    for check in dict.fromkeys([*traced, *book.rejected]):
        if check in book.rejected:
            found[check] = {"cases": [*book.rejected[check]]}
        else:
            found[check] = (
                {"unreachable": unreachable[check]} if check in unreachable else {"cases": []}
            )
    return found


def _telling(targets: list[Target]) -> list[Target]:
    """The targets that run a check which no earlier one does, and the first with a basename."""
    seen: set[object] = set()
    chosen = []
    for target in targets:
        marks = {*target.checks, target.case.inputs.get("basename") is None}
        if not marks <= seen:
            chosen.append(target)
        seen |= marks
    return chosen


def _search(book: Book, target: Target, checks: set[str], targets: list[Target]) -> None:
    """Prefer a case that one check alone rejects. Failing that, take one that it rejects first."""
    named = target.case.inputs.get("basename") is not None
    earlier = {c for other in targets[: targets.index(target)] for c in other.checks}
    second_best: dict[str, Case] = {}
    for forger in FORGERS:
        # An earlier target's search need not be repeated, except for what a basename adds.
        fresh = named and forger is false_bases
        wanted = {
            c for c in checks - book.isolated if fresh or c not in earlier or c not in book.rejected
        }
        for case in forger(book, target) if wanted else ():
            ran = book.attempt(case)
            if ran.fails and ran.fails in wanted:
                if book.objections(case, ran) == [ran.fails]:
                    book.invalid(case)
                    wanted.remove(ran.fails)
                second_best.setdefault(ran.fails, case)
            if not wanted:
                break
    for check, case in second_best.items():
        if check not in book.rejected:
            book.invalid(case)


def _enforced_by_width(book: Book, target: Target, check: str) -> str | None:
    """Why no bytes fail a check "range-x": it holds at both ends of what the field x can hold."""
    if not check.startswith("range-"):
        return None
    name = check.removeprefix("range-")
    fields = [f for f in target.fields if f.name == name and isinstance(f.codec, Integer)]
    for field in fields:
        for _, value in extremes(field):
            data = field.replaced(target.data, field.codec.encode(value))
            case = target.case.but("extreme", "", **{target.name: data})
            ran = book.attempt(case, without=target.checks)
            if {c.passed for c in ran.transcript.checks if c.check == check} != {True}:
                return None
        return (
            f"The field {name} has {field.size} bytes, and this check holds for the least and the "
            "greatest number that they can hold. A port whose field is wider needs the check."
        )
    return None
