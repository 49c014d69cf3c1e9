"""Cells as text, whatever they came from. Raw values and line numbers survive."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from groupsig.timings.arrays import numbered
from groupsig.timings.document import Document, tidy
from groupsig.timings.notation import TO_SHAPE, Kind, shape_of
from groupsig.timings.tables.spans import LONGEST, Spans

Record = tuple[int, Sequence[str]]  # a line number and its fields


class Block(NamedTuple):
    """Some rows. `cells` lists them row by row, as places in `texts`, which are stripped."""

    lines: np.ndarray
    widths: np.ndarray
    cells: np.ndarray
    texts: list[str]


def blocks_of(records: Iterable[Record]) -> Iterator[Block]:
    remaining = iter(records)
    while some := list(islice(remaining, 2000)):
        known: dict[str, int] = {}
        cells = [known.setdefault(cell, len(known)) for _, fields in some for cell in fields]
        lines, widths = [line for line, _ in some], [len(fields) for _, fields in some]
        texts = list(map(str.strip, known))
        yield Block(np.array(lines), np.array(widths), np.array(cells, np.int32), texts)


class Grid:
    """`texts[codes[row, column]]` is a cell. Code 0 is the empty cell."""

    def __init__(self, doc: Document, blocks: Iterable[Block], delimiter: str = "") -> None:
        self.delimiter = delimiter
        self.texts = np.empty(0, dtype=object)
        self.shape_of = np.empty(0, np.int32)
        self._outlines: dict[str, int] = {}
        texts, count, none = [[""]], 1, np.zeros(0, np.int32)
        parts = [(none, none, none)]
        for block in blocks:
            parts.append((block.lines, block.widths, block.cells + np.int32(count)))
            texts.append(block.texts)
            count += len(block.texts)
        self.lines, self.widths, cells = map(np.concatenate, zip(*parts, strict=True))
        self._add(texts)

        width = int(self.widths.max(initial=1))
        if len(self.lines) * width > 10 * len(cells) + 10**7:
            line = int(self.lines[self.widths.argmax()])
            raise doc.error(f"{width} fields, far more than the other lines. Remove it.", line)
        if not self.kind_of[1:].all():
            cells *= (self.kind_of > 0).take(cells)
        # Only the rows up to the last short one need padding, and mostly those are the preamble.
        ragged = int(np.flatnonzero(self.widths < width).max(initial=-1)) + 1
        filled = np.arange(width) < self.widths[:ragged, None]
        self.codes = np.zeros((len(self.lines), width), np.int32)
        self.codes[:ragged][filled] = cells[: filled.sum()]
        self.codes[ragged:] = cells[filled.sum() :].reshape(-1, width)

    @classmethod
    def of(cls, doc: Document, records: Iterable[Record], delimiter: str = "") -> Self:
        return cls(doc, blocks_of(records), delimiter)

    def _add(self, lists: list[list[str]]) -> None:
        numbers = [self.shape_of]
        for texts in lists:
            for start in range(0, len(texts), 20_000):
                places, outlines = _outlines(texts[start : start + 20_000])
                known = [self._outlines.setdefault(o, len(self._outlines)) for o in outlines]
                numbers.append(np.array(known, np.int32).take(places))
        self.texts = np.fromiter(chain(self.texts, *lists), object, sum(map(len, numbers)))
        self.shape_of = np.concatenate(numbers)
        self.shapes = list(map(shape_of, self._outlines))
        self.kind_of = np.array([shape.kind for shape in self.shapes], np.uint8).take(self.shape_of)
        self.is_whole = np.array([shape.whole for shape in self.shapes]).take(self.shape_of)

    def row(self, index: int) -> list[str]:
        return list(self.texts[self.codes[index]])

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each line that is not blank, with its cells."""
        for index in np.flatnonzero(self.codes.any(axis=1)).tolist():
            yield int(self.lines[index]), self.row(index)

    def encode(self, texts: list[str]) -> np.ndarray:
        """Add cells that the file states in parts, or as part of another. Return their codes."""
        start = len(self.texts)
        self._add([texts])
        return np.where(self.kind_of[start:], np.arange(start, len(self.texts)), 0)

    def wordy(self, codes: np.ndarray) -> list[int]:
        """The distinct ones of these codes that are text, and no figure."""
        return list(numbered(codes[self.kind_of.take(codes) == Kind.TEXT])[1])


def _outlines(texts: list[str]) -> tuple[np.ndarray, list[str]]:
    """Return `numbers, outlines`, with `outlines[numbers[i]]` the i-th text with 9 for a digit."""
    joined = "\0".join(texts).translate(TO_SHAPE)  # no text holds a NUL once it is tidied
    if len(texts) > 1000 and joined.isascii():
        data = joined.encode() + b"\0"
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 0)
        lengths = np.diff(ends, prepend=-1) - 1
        if lengths.max() <= LONGEST:
            return Spans(data).distinct(ends - lengths, lengths)
    return np.arange(len(texts)), joined.split("\0")


def cell_text(value: object) -> str:
    """Write a workbook's or DataFrame's cell so that it reads back as the same thing."""
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, datetime.timedelta):
        return f"{cell_text(value / datetime.timedelta(seconds=1))} s"
    if isinstance(value, float | np.floating):
        text = repr(float(value)).removesuffix(".0").replace("nan", "")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is no 1234
    return tidy(str(value).encode("utf-8", "replace").decode())


def select(doc: Document, grid: Grid) -> Grid:
    """Keep only the range of cells that the user chose."""
    if doc.options.cells is None:
        return grid
    corners = re.fullmatch(
        r"([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})", doc.options.cells.upper()
    )
    if not corners:
        raise doc.error(
            f"{doc.options.cells!r} is no range of cells. Give one like --cells B2:F20."
        )
    left, right = column_number(corners[1]), column_number(corners[3])
    inside = np.flatnonzero((grid.lines >= int(corners[2])) & (grid.lines <= int(corners[4])))
    records = ((int(grid.lines[i]), grid.row(i)[left - 1 : right]) for i in inside.tolist())
    return Grid.of(doc, records, grid.delimiter)


def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum((ord(letter) - 64) * 26**i for i, letter in enumerate(reversed(letters)))
