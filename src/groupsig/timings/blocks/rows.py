"""Which lines are rows of the table that is open, and the table that they make."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from groupsig.timings.blocks import cells, headers
from groupsig.timings.blocks.cells import Spans, Table, kinds, split
from groupsig.timings.document import Document, Text
from groupsig.timings.options import DELIMITER_NAMES
from groupsig.timings.schema import IDENTITY
from groupsig.timings.text import as_line
from groupsig.timings.words import headings
from groupsig.timings.words.notation import TIME, Kind, shape_of
from groupsig.timings.words.vocabulary import named

MAX_COLUMNS = 2**14  # as in Excel
ONE_COLUMN = "\x1f"  # a delimiter that no line holds
COMMENT = re.compile(r"\s*\"?(#(?!\d+\b|\s*[,;|]|\t)|//)")
# What a comma leaves of "sign: 3,417 ns".
CUT_LOG_LINE = re.compile(r"(\D[:=] *|[:=] +)\[?[-+]?\d[\d.]*$")

_HOLDS_FIGURES = re.compile(rf"(?i)(avg|mean|min|median): ?\d|\W?{TIME.pattern}")
_PROPERTIES = re.compile(
    r"(?i)(property|parameter|setting|key|field|item|spec\w*|metric|component) "
    r"(value|detail|spec)\w*"
)


def with_figure(line: str, delimiter: str, *, headed: bool) -> list[str] | None:
    """The line's cells, if this delimiter makes a row with a figure of it, and no line of a log."""
    if delimiter not in line:
        return None
    row = split(line, delimiter)
    found = kinds(row)
    words = [cell for cell, kind in zip(row, found, strict=True) if kind == Kind.TEXT]
    if headed and delimiter == "|" and any(map(_HOLDS_FIGURES.match, words[1:])):
        return row  # its reader takes such a cell apart, or refuses it
    if Kind.FIGURE not in found or len(row) < 2:
        return None
    if delimiter == "," and CUT_LOG_LINE.search(row[0]) and TIME.match(row[1]):
        return None
    return row if headed or not any(TIME.search(c[:200]) or "=" in c for c in words) else None


@dataclass
class OpenTable:
    """A table that is still taking rows. Lines of one outline fit it alike."""

    doc: Document
    delimiter: str
    names: list[str]
    line: int
    written: list[str] = field(default_factory=list)  # the header's own row, which may recur
    spans: Spans = field(default_factory=list)  # of the header, where spaces align the columns
    first: list[Kind] = field(default_factory=list)  # the cells of its first row
    tight: bool = False  # no space follows its commas, as one does in prose
    keyed: bool = False  # its first row has a colon, as a line of a log has
    width: int = 0
    rows: list[int] = field(default_factory=list)
    lone: list[int] = field(default_factory=list)  # rows with a label and nothing else
    summaries: dict[int, str] = field(default_factory=dict)
    fits: dict[int, bool] = field(default_factory=dict)  # by the code of a line's outline
    places: dict[int, Spans] = field(default_factory=dict)  # of an aligned row's cells, likewise

    def cells(self, number: int) -> list[str]:
        line = self.doc.lines[number]
        if self.delimiter != " ":
            return split(line, self.delimiter)
        spans = (len(line) < 2000 and cells.under(self.spans, line)) or []
        self.places[self.doc.lines.codes[number]] = spans
        return cells.texts_at(line, spans)

    def takes(self, number: int) -> bool:
        """Say whether a line with a digit is a row with a figure."""
        line, row = self.doc.lines[number], self.cells(number)
        found = kinds(row)
        pairs = list(zip(found, self.first, strict=False))
        if self.rows and row[:1] == self.written[:1] != [""]:  # perhaps a header of numbers, again
            following = split(self.doc.lines[number + 1], self.delimiter)
            if row and headers.is_numeric(row, following):
                return False
        if self.delimiter == ONE_COLUMN:
            return found == [Kind.FIGURE] and not re.search(r"\d \d{1,2}\b|\d{4} \d", line)
        if self.delimiter == " ":
            if _may_be_title(line) and named(line) - {"params"} and "operation" not in named(line):
                return False
            if (
                self.rows and not self.keyed and re.search(r"[:=] +\S+( \S+)?$", line)
            ):  # "heap: 274"
                return False
            over = [kind for kind, first in pairs if first == Kind.FIGURE]
            return Kind.FIGURE in found and over.count(Kind.TEXT) * 2 <= len(over) - (len(over) > 1)
        if len(row) == 1:  # the last sample of the longest column
            return pairs == [(Kind.FIGURE, Kind.FIGURE)]
        if not with_figure(line, self.delimiter, headed=any(self.names)):
            return False
        if self.tight and self.delimiter == "," and line.count(",") == line.count(", "):
            return len(row) == len(self.names) and all(len(cell.split()) < 3 for cell in row)
        if len(row) < len(self.first) and not headings.statistic(row[0]):
            is_alike = (Kind.FIGURE, Kind.TEXT) not in pairs and found[0] == self.first[0]
            return is_alike and Kind.FIGURE in self.first[: len(row)]
        return any(self.names) or len(row) == len(self.names)

    def add(self, number: int) -> None:
        line, row = self.doc.lines[number], self.cells(number)
        if not self.first:
            self.first, self.tight = kinds(row), ", " not in line
            self.keyed = ": " in line or "= " in line
        self.fits[self.doc.lines.codes[number]] = not _may_be_title(line)
        self._append(number, row)

    def _append(self, number: int, row: list[str]) -> None:
        self.width = max(self.width, len(row))
        self.rows.append(number)

    def offer(self, number: int) -> None:
        """Take a line with no figure, if it is a failed run, a lone label or the header again."""
        line, row = self.doc.lines[number], self.cells(number)
        if not row or COMMENT.match(line) or number in self.doc.headers:
            return
        found = kinds(row)
        is_prose = self.tight and ", " in line and Kind.GAP not in found
        is_fact = headers.filled(row) == 2 and headings.parse(row[0]).role in IDENTITY
        if row == self.written or not any(row):
            self.doc.lines[number] = ""
        elif self.delimiter in (" ", ONE_COLUMN):
            if found[-1] == Kind.GAP and Kind.FIGURE not in found:
                self._append(number, row)
        elif headers.filled(row) == 1 and Kind.TEXT in found and len(row) > 1:
            self.lone.append(number)
        elif len(row) >= max(len(self.names), 2) and not (is_prose or is_fact):
            self._append(number, row)

    def closed(self) -> Table | None:
        """Take the rows out of the document's lines."""
        lines, delimiter = self.doc.lines, self.delimiter
        if delimiter != " " and _PROPERTIES.fullmatch(" ".join(filter(None, self.names))):
            for number in self.rows:  # they say what lines such as `Chip: ESP32` would
                lines[number] = ": ".join(filter(None, self.cells(number)))
            return None
        self.rows.sort()
        self._sort_lone_labels()
        rows = list(map(lines.texts.__getitem__, self.rows))
        width = max(self.width, len(self.names))
        if width > MAX_COLUMNS or len(rows) * width > 10**7 + 10 * sum(map(len, rows)):
            raise self.doc.error(
                f"{width} fields, which is over the limit of {MAX_COLUMNS:,}, or far more than the "
                "other lines have. Put each sample on its own line.",
                max(self.rows, key=lambda number: len(lines[number])),
            )
        if delimiter == " ":
            places = (self.places[lines.codes[number]] for number in self.rows)
            rows = [as_line(cells.texts_at(row, at)) for row, at in zip(rows, places, strict=True)]
        numbers = np.array(self.rows)
        forms, codes = pd.factorize(np.array(lines.codes)[numbers])
        shown = [lines.outlines[code] for code in codes.tolist()]
        indents = np.array([len(text) - len(text.lstrip(" ")) for text in shown])[forms]
        lines.clear(numbers)
        if width > 1:
            name = DELIMITER_NAMES.get(delimiter, repr(delimiter))
            self.doc.note(f"fields are separated by {name} (--delimiter)", self.line)
        columns = cells.columns(rows, "\t" if delimiter == " " else delimiter, width)
        return Table(
            self.names,
            columns,
            numbers,
            self.line,
            delimiter,
            False,
            self.summaries,
            forms,
            indents,
        )

    def _sort_lone_labels(self) -> None:
        """Sections begin with the table. Else a lone label may be a title or a missing figure."""
        labels = {cell for line in self.rows[:2000] if self.lone for cell in self.cells(line)}
        are_sections = bool(self.lone) and self.lone[0] < self.rows[0]
        for number in self.lone:
            row = self.cells(number)
            text, place = max(row, key=len), headers.indent(row)
            if text not in labels:
                self.doc.texts[number] = Text(text, heads=are_sections)
                self.doc.inside |= {text} if are_sections else set()
            is_case = text in labels or (not are_sections and named(text) <= {"operation"})
            if is_case and len(text.split()) < 4 and self.first[place : place + 1] == [Kind.TEXT]:
                self._append(number, row)
            else:
                self.doc.lines[number] = ""
        self.rows.sort()


def _may_be_title(line: str) -> bool:
    """Between rows such as `sign 70`, "Canard 2048" is no row."""
    words = line.split(" ")
    return len(words) == 2 and line[:1].isupper() and shape_of(words[1]).whole
