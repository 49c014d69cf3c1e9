"""One line into cells, and many lines into the columns of a `Table`."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import clevercsv
import numpy as np
import pandas as pd

from groupsig.timings.words.notation import PLUS_MINUS, Kind, shape_of
from groupsig.timings.words.units import parse_unit

DELIMITERS = "|\t;,"

_CHUNK = re.compile(r"\S+(?: \S+)*")  # between gaps of two spaces
# A unit in brackets stays with its header: "time (ms)".
_WORD = re.compile(r"(?:^# +)?\S+(?: [(\[]\S+[)\]](?!\S))?")
_REMARK = re.compile(r"(?<=\d) +(?:fastest|slowest)\s*$")  # after the last column
_JOINS = re.compile(rf"{PLUS_MINUS}|[<>~≈]")

Spans = list[tuple[int, int]]


@dataclass(eq=False)
class Table:
    """What every block that is no tool's comes to: a header and cells, all still text."""

    header: list[str]  # a name is empty where the file has none
    columns: list[np.ndarray]  # of text. There may be more than the header names
    lines: np.ndarray  # of each row
    line: int  # of the header, or of the first row
    delimiter: str = ""
    from_records: bool = False  # so a blank is no merged cell
    summaries: dict[int, str] = field(default_factory=dict)  # lines below a lone "Average"
    forms: np.ndarray | None = None  # numbers the outlines of the rows' lines, in order
    indents: np.ndarray | int = 0  # the spaces before each row

    @classmethod
    def of_records(cls, records: Iterable[tuple[int, Mapping[str, str]]]) -> "Table":
        """Make a table of lines that each name their own fields."""
        lines, listed = zip(*records, strict=True)
        header = list(dict.fromkeys(name for record in listed for name in record))
        columns = [np.array([record.get(name, "") for record in listed], object) for name in header]
        return cls(header, columns, np.array(lines), lines[0], from_records=True)


def split(line: str, delimiter: str) -> list[str]:
    """The stripped cells of a line."""
    if '"' in line and delimiter != "|":
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:  # a field past csv's own limit
            cells = line.split(delimiter)
    else:
        cells = line.split(delimiter)
    return [cell.strip() for cell in cells]


def likeliest(lines: list[str], delimiters: list[str]) -> str:
    """Choose among delimiters that would each make a table of these lines."""
    if len(delimiters) == 1:
        return delimiters[0]
    sample = "\n".join(line[:2000] for line in lines)
    dialect = clevercsv.Detector().detect(sample, delimiters=delimiters)
    return str(dialect.delimiter) if dialect and dialect.delimiter in delimiters else delimiters[0]


def columns(rows: list[str], delimiter: str, width: int) -> list[np.ndarray]:
    """The cells of rows that have at most `width` of them, as text."""
    text = "\n".join([delimiter * (width - 1) + ".", *rows])
    if width == 1 and '"' not in text:
        return [np.array(list(map(str.strip, rows)), object)]
    # pandas is slow to start, and would run on past the line of a stray quote.
    stray = '"' in text and any(row.count('"') % 2 for row in rows)
    if len(rows) < 200 or stray or not delimiter.isascii():
        cells = [split(row, delimiter) for row in rows]
        return list(np.array([row + [""] * (width - len(row)) for row in cells], object).T)
    table = pd.read_csv(
        io.BytesIO(text.encode()),
        sep=delimiter,
        header=None,
        dtype=object,
        na_filter=False,
        low_memory=False,  # in one piece, equal cells become one object
        skip_blank_lines=False,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if delimiter == "|" else csv.QUOTE_MINIMAL,
    )
    return [table[name].to_numpy()[1:] for name in table.columns]


def kinds(cells: list[str]) -> list[Kind]:
    return [shape_of(cell).kind for cell in cells]


def at_gaps(line: str) -> Spans:
    """Split a header where two spaces or more part it."""
    return [found.span() for found in _CHUNK.finditer(line)]


def at_spaces(line: str) -> Spans:
    return [found.span() for found in _WORD.finditer(line)]


def row_splits(line: str) -> Iterator[Spans]:
    """The ways in which spaces may part a row. A figure keeps its unit and its spread."""
    line, words = _REMARK.sub("", line), Spans()
    for start, end in (found.span() for found in re.finditer(r"\S+", line)):
        before = line[slice(*words[-1])] if words else ""
        word, is_figure = line[start:end], shape_of(before).kind == Kind.FIGURE
        belongs = parse_unit(word) or _JOINS.match(word) or re.fullmatch(r"\([>\d.,]+[x%]?\)", word)
        multiplies = word in ("k", "K", "M") and line[start - 2 : start - 1].isdigit()
        follows = is_figure and (belongs or multiplies) and word not in "x<>~"
        if follows or _JOINS.fullmatch(before.split(" ")[-1]):
            words[-1] = words[-1][0], end
        else:
            words.append((start, end))
    figures = [shape_of(_single(line[start:end])).kind != Kind.TEXT for start, end in words]
    tail = max((i + 1 for i, figure in enumerate(figures) if not figure), default=0)

    def joined(last: int) -> Spans:
        """Words one space apart are one cell up to `last`, unless both are numbers."""
        spans: Spans = []
        for i, (start, end) in enumerate(words):
            in_label = i < tail or not figures[i - 1]
            if 0 < i < last and start - spans[-1][1] == 1 and in_label:
                spans[-1] = spans[-1][0], end
            else:
                spans.append((start, end))
        return spans

    yield from (joined(len(words)), words, joined(tail), at_gaps(line))


def texts_at(line: str, spans: Spans) -> list[str]:
    return [_single(line[start:end]) for start, end in spans]


def _single(text: str) -> str:
    return " ".join(text.split())


def under(header: Spans, line: str) -> Spans | None:
    """Split a row of an aligned table into the header's columns. Blanks are empty spans."""
    splits = list(row_splits(line))
    if fitting := [spans for spans in splits if len(spans) == len(header)]:
        # Two splits may have the right count, and one of them be shifted by a column.
        return max(fitting, key=lambda spans: sum(map(_overlap, spans, header)))
    placed = [(0, 0)] * len(header)
    for span in splits[0] if len(header) > 2 else ():
        over = [i for i, name in enumerate(header) if _overlap(span, name)]
        if len(over) != 1 or placed[over[0]] != (0, 0):
            return None
        placed[over[0]] = span
    return placed if len(header) > 2 and len(splits[0]) > 1 else None


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] < other[1] and other[0] < one[1]
