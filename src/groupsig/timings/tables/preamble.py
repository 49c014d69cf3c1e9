"""What the lines above the first table say of all the rows, and whether it stays true."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, NoReturn

import pandas as pd

from groupsig.timings.document import Document, shorten
from groupsig.timings.matching import is_known_word
from groupsig.timings.schema import IDENTITY
from groupsig.timings.tables import headings
from groupsig.timings.tables.grid import Grid
from groupsig.timings.tables.layout import Table, row_text
from groupsig.timings.units import Unit, parse_clock, parse_unit

_UNIT_IN_PROSE = re.compile(r"(?i)\b(?:in|units?\s*[:=,;]?)\s+([^\s,;.()]+)|[(\[]([^()\[\]]+)[)\]]")
_OF_THE_WHOLE_FILE = ("name", "test", "benchmark", "command", "label")
_FACT = re.compile(r"([^:=,;]{1,30})[:=,;]+\s*(\S.*)")
_CLOCK = re.compile(r"(?i)(cpu[ _]?)?(clock|freq(uency)?)([ _]?(rate|speed))?\s*")


class _Fact(NamedTuple):
    field: str
    value: str | float
    text: str


def unit_in(lines: list[str]) -> Unit | None:
    """The unit in prose such as "All times in ms", if it mentions just one."""
    words = (a or b for line in lines for a, b in _UNIT_IN_PROSE.findall(line[:500]))
    units = {parse_unit(word) for word in words if word.lower() not in ("min", "h", "s")}
    units |= {parse_unit("s") for line in lines if re.search(r"\(s\)$| \(s\)|\[s\]", line)}
    times = [unit for unit in units if unit and unit.metric in ("time", "cycles")]
    return times[0] if len(times) == 1 else None


def apply_facts(doc: Document, rows: pd.DataFrame, preamble: list[str]) -> set[str]:
    """Lines such as "Device: Pi 4" fill what the table leaves empty. Return those fields."""
    filled = set()
    for field, value, text in filter(None, map(_fact, preamble[:200])):
        if rows[field].isna().all():
            rows[field] = pd.Series(value, rows.index, dtype=rows[field].dtype)
            doc.note(f"the {field} is {shorten(text)}, as the preamble says")
            filled.add(field)
    return filled


def check_unchanged(
    doc: Document, grid: Grid, tables: list[Table], preamble: list[str], filled: set[str]
) -> None:
    """Stop where a later line replaces one of the preamble: its rows would be pooled."""
    _check_facts(doc, grid, tables, preamble, filled)
    _check_upper_titles(doc, grid, tables, preamble)


def _check_facts(
    doc: Document, grid: Grid, tables: list[Table], preamble: list[str], filled: set[str]
) -> None:
    """As `Device: ESP32` replaces `Device: Pi 4`."""
    first = {fact.field: fact for fact in filter(None, map(_fact, reversed(preamble[:200])))}
    said = set(preamble)
    for row, text, is_title in _later_lines(grid, tables) if first else ():
        if text in said or not (fact := _fact(text)):
            continue
        # A title names its own table, unless the preamble's word went over it.
        lost = not is_title or fact.field in filled
        if lost and first.get(fact.field, fact).value != fact.value:
            _refuse(doc, text, int(grid.lines[row]))


def _check_upper_titles(
    doc: Document, grid: Grid, tables: list[Table], preamble: list[str]
) -> None:
    """As `Isshiki` above the title `Sign` replaces `Canard` above an earlier `Sign`."""
    said, titles = set(preamble), set()
    for above, table in pairwise(tables):
        titles.add(above.title)
        for row in above.asides[-3:] if table.title in titles else ():
            text = row_text(grid, row)
            new = row > above.rows.max() and text not in said and is_known_word(text)
            if new and any(is_known_word(line) for line in preamble[-4:-1]):
                _refuse(doc, text, int(grid.lines[row]))


def _later_lines(grid: Grid, tables: list[Table]) -> Iterator[tuple[int, str, bool]]:
    """Each piece of text with figures below it: its row, itself, and whether it is a title."""
    end = tables[-1].rows.max()
    for table in tables:
        yield table.start - 1, table.title, True
        yield from ((row, row_text(grid, row), False) for row in table.asides if row < end)


def _refuse(doc: Document, text: str, line: int) -> NoReturn:
    raise doc.error(
        f"{shorten(text)} replaces a line above the first table, which speaks for the whole file. "
        "Put each part in its own file, or say in a column what differs.",
        line,
    )


def _fact(line: str) -> _Fact | None:
    if not (found := _FACT.fullmatch(line)):
        return None
    name, text = found.groups()
    if _CLOCK.fullmatch(name):
        grouped = re.search(r"\.\d{3} ?[mM]", text)  # "1.200 MHz" may be 1200 in its locale
        hertz = None if grouped else parse_clock(text)
        return _Fact("clock_hz", hertz, text) if hertz else None
    field = headings.parse(name).role
    if field in IDENTITY[:5] and headings.squeezed(name) not in _OF_THE_WHOLE_FILE:
        return _Fact(field, text, text)
    return None
