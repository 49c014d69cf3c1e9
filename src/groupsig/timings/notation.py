"""How people write figures: `1.234,5`, `< 0.01 ms`, `3995-6596ms`, `9,451 ± 0,018`, `N/A`.

A cell is parsed by its shape, which is its text with every digit replaced by 9. A million cells
have a few dozen shapes, and each is parsed once.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from groupsig.timings.schema import Relation, Status
from groupsig.timings.units import Unit, parse_unit

TO_SHAPE = str.maketrans("012345678", "9" * 9)
# ± as typed, and as it looks after a trip through the wrong encoding.
PLUS_MINUS = r"(?:[Â¬]?±|\+/?-|┬▒|\ufffd{1,2}|\?{1,2})"
# When a line was printed: ESP-IDF's "I (310) ", a kernel's "[  1.25] ", Arduino's "10:02:31.5 -> ".
TIME_STAMP = r"(?:[IWED] \(\d+\) |\[ *\d+[:.][\d:., -]+\] ?|[\d:.]{8,} -> )"


class Kind(IntEnum):
    EMPTY = 0
    TEXT = 1
    GAP = 2  # says that there is no figure
    FIGURE = 3


class Shape(NamedTuple):
    kind: Kind
    relation: Relation = "eq"
    first: slice | None = None
    second: slice | None = None  # the end of a range, or what follows ±
    unit: Unit | None = None
    second_unit: Unit | None = None
    whole: bool = False  # a bare integer


_NUMBER = r"(?:9+(?:[.,'’ _]9+)*\.?|[.,]9+)(?:[eE][-+]?9+)?"
_UNIT = r"(?:[^\W9]|[%/?\ufffd¬㎱-㎳])+(?: per \w+)?\.?"
_FIGURE = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥~≈])? ?(?P<first>[-+−]?{_NUMBER}) ?(?P<unit>{_UNIT})??"
    rf"(?: ?\(?(?:(?P<range>[-–—]|\.\.\.?|to)|{PLUS_MINUS}) ?"
    rf"(?P<second>{_NUMBER}) ?(?P<second_unit>{_UNIT})?\)?(?: (?P<last_unit>{_UNIT}))?)?"
)
_BOUNDS: dict[str, Relation] = {"<": "lt", "≤": "lt", ">": "gt", "≥": "gt"}
_MISSING = re.compile(r"[-–—?x/.]+|n[/.]?[ad]\.?|nan|null|none|missing|tbd|#.*[!?]|#n/a", re.I)
_UNSUPPORTED = re.compile(r"unsupported|not (supported|implemented|available)|no.such|skip", re.I)
_FAILED = re.compile(
    r"(fail(ed|ure)?|err(or)?|time(d )?-?out|crash(ed)?|oom|dnf|abort(ed)?|-?inf(inity)?)\b|∞", re.I
)


def shape_of(text: str) -> Shape:
    """Say what kind of cell `text` is, and where its numbers are."""
    return _parse(text.translate(TO_SHAPE)) if len(text) <= 100 else Shape(Kind.TEXT)


@lru_cache(maxsize=4096)
def _parse(shape: str) -> Shape:
    if not shape:
        return Shape(Kind.EMPTY)
    found = _FIGURE.fullmatch(shape)
    if not found:
        is_gap = _MISSING.fullmatch(shape) or _UNSUPPORTED.match(shape) or _FAILED.match(shape)
        return Shape(Kind.GAP if is_gap else Kind.TEXT)
    written = [found[name] for name in ("unit", "second_unit", "last_unit")]
    units = [parse_unit(text) for text in written if text]
    first, second = slice(*found.span("first")), slice(*found.span("second"))
    relation = _BOUNDS.get((found["bound"] or " ")[0], "eq")
    if None in units or not marks(shape[first]):
        return Shape(Kind.TEXT)
    if not found["second"]:
        whole = not shape.strip("9")
        return Shape(Kind.FIGURE, relation, first, unit=next(iter(units), None), whole=whole)
    if relation != "eq" or not marks(shape[second]):
        return Shape(Kind.TEXT)
    second_unit = parse_unit(found["second_unit"] or "") or next(iter(units), None)
    # In "12 ± 5%" the per cent belongs to the spread alone.
    unit = next((unit for unit in units if unit and unit.base != "%"), None)
    return Shape(Kind.FIGURE, "range" if found["range"] else "eq", first, second, unit, second_unit)


def gap_status(text: str) -> Status:
    """Say why a cell that should hold a figure does not."""
    if not text or _MISSING.fullmatch(text):
        return "missing"
    return "unsupported" if _UNSUPPORTED.search(text) else "failed"


def _valid_with(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}'’ _]\d{{3}})+|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}}"
    return re.compile(rf"[-+−]?(?:{grouped}|\d*)(?:{mark}\d*)?|[-+−]?\d*(?:{mark}\d*)?[eE][-+]?\d+")


_VALID = {".": _valid_with(r"\.", ","), ",": _valid_with(",", r"\.")}
_TO_PYTHON = {
    ".": str.maketrans("−", "-", ",'’ _"),
    ",": str.maketrans("−,", "-.", ".'’ _"),
}


def marks(number: str) -> str:
    """Return the decimal marks under which `number` is well formed: ".", ",", both or none."""
    return "".join(mark for mark, valid in _VALID.items() if valid.fullmatch(number))


def to_python(numbers: str, mark: str) -> str:
    """Rewrite numbers that use this decimal mark as `float` wants them."""
    return numbers.translate(_TO_PYTHON[mark])
