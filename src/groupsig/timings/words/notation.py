"""How people write figures: `1.234,5`, `< 0.01 ms`, `3995-6596ms`, `9,451 ± 0,018`, `N/A`.

A cell is parsed by its outline, which is its text with every digit replaced by 9. A million cells
have a few dozen outlines, and each is parsed once.
"""

import math
import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from groupsig.timings.schema import Relation, Status
from groupsig.timings.words.units import Unit, parse_unit

_TO_OUTLINE = bytes.maketrans(b"012345678", b"9" * 9)
# ± as typed, and as it looks after a trip through the wrong encoding.
PLUS_MINUS = r"(?:[Â¬]?±|\+/?-|┬▒|\ufffd{1,2}|\?{1,2})"
# A time, a rate or a count of cycles, in running text. µ may be any accident of encoding.
_TIME_UNIT = (
    r"(?:(?:[nmu]|[^\x00-\x7f\s]{1,3}|\?{1,2}|milli|micro|nano)?s(?:ec(?:ond)?s?)?|millis|micros|"
    r"nanos|minutes?|mins?(?! ?[:=\d])|hours?|"
    r"мк?с|нс|毫?秒|[km]?(?:cpu |clock )?(?:cycles?|cyc|clks?|clocks|ticks))"
)
TIME_UNIT = (
    rf"(?:{_TIME_UNIT}(?:(?:/| per | / (?=op|it))[a-z]+)?|(?![kmg]?i?b\b|bytes|[kmg]?bits?)"
    r"[a-z]{1,15}(?: ?/ ?| per )s(?:ec(?:ond)?)?)(?![\w-]|/(?!\d))"
)
TIME = re.compile(
    rf"(?<![\w.])(?<!\w-)\d[\d.,'’]{{0,30}}(?:e[-+]?\d+)?(?: ?[kM])? {{0,9}}{TIME_UNIT}", re.I
)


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
    times: float = 1.0  # 1000 in "9120k"


_NUMBER = r"(?:9+(?:[.,'’ _]9+)*\.?|[.,]9+)(?:[eE][-+]?9+)?"
_UNIT = r"(?i:cpu |clock )?(?:[^\W9]|[%/?×°\ufffd¬\u2500-\u259f㎱-㎳])+(?: per \w+)?\.?"
_FIGURE = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥~≈±]|\+/-)? ?(?P<first>[-+−]?{_NUMBER})"
    rf"(?: ?(?P<times>[kKM])(?![\w/]))? ?(?P<unit>{_UNIT})??"
    rf"(?: ?(?:(?P<range>[-–—]|\.\.\.?|to)|\(?{PLUS_MINUS}) ?"
    rf"(?P<second>{_NUMBER}) ?(?P<second_unit>{_UNIT})?\)?(?: (?P<last_unit>{_UNIT}))?)?"
    # The same figure as a rate, a ratio in brackets, or the mark of a footnote.
    r"(?: ?/ ?[9.,]+ ?ops?/s\w*| \((?:avg|mean|average)\))?"
    r"(?: ?\([-+−<>~x×]? ?[9.,]+ ?[x×%]?(?: faster| slower| ?ops?/s\w*)?\))?"
    r"(?: ?[*†‡\u2600-\u27bf\U0001f300-\U0001faff]+)?"
)
_BOUNDS: dict[str, Relation] = {"<": "lt", "≤": "lt", ">": "gt", "≥": "gt"}
_MISSING = re.compile(r"[-–—?x/.]+|n[/.]?[ad]\.?|nan|null|none|missing|tbd|#.*[!?]|#n/a", re.I)
_UNSUPPORTED = re.compile(r"unsupported|not (supported|implemented|available)|no.such|skip", re.I)
_FAILED = re.compile(
    r"(fail(ed|ure)?|err(or)?|time(d )?-?out|crash(ed)?|oom|dnf|abort(ed)?|-?inf(inity)?|"
    r"not enough|out of|insufficient)\b|[∞✗✘❌]",
    re.I,
)


def outlines(texts: list[str]) -> list[str]:
    """Each text, none of which has a line end, with 9 for every digit."""
    return "\n".join(texts).encode().translate(_TO_OUTLINE).decode().split("\n")[: len(texts)]


def shape_of(text: str) -> Shape:
    """Say what kind of cell `text` is, and where its numbers are."""
    return (
        _parse(text.encode("utf-8", "replace").translate(_TO_OUTLINE))
        if len(text) <= 100
        else Shape(Kind.TEXT)
    )


@lru_cache(maxsize=4096)
def _parse(outline: bytes) -> Shape:
    if not (shape := outline.decode()):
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
    times = {"k": 1e3, "K": 1e3, "M": 1e6}.get(found["times"], 1.0)
    if not found["second"]:
        unit = next(iter(units), None)
        return Shape(Kind.FIGURE, relation, first, None, unit, None, not shape.strip("9"), times)
    if relation != "eq" or times != 1 or not marks(shape[second]):
        return Shape(Kind.TEXT)
    second_unit = parse_unit(found["second_unit"] or "") or next(iter(units), None)
    # In "12 ± 5%" the per cent belongs to the spread alone.
    unit = next((unit for unit in units if unit and unit.base != "%"), None)
    return Shape(Kind.FIGURE, "range" if found["range"] else "eq", first, second, unit, second_unit)


def roughly(text: str, unit: Unit | None = None) -> float:
    """A cell's figure in base units, near enough to see its order. NaN if it has none."""
    shape = shape_of(text)
    if not shape.first:
        return math.nan
    number, unit = text[shape.first], shape.unit or unit
    figure = float(to_python(number, (marks(number) or ".")[0]) or "nan") * shape.times
    return unit.to_base(figure) if unit else figure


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


def digits(number: object) -> str:
    """The significant digits of a number as it was written, with any zeros at their end."""
    return re.sub(r"[eE].*|\D", "", str(number)).lstrip("0")


def collapsed(text: str) -> str:
    """The text with single spaces, and with one 9 for each run of digits."""
    return re.sub(r"\d+", "9", " ".join(text.split()))
