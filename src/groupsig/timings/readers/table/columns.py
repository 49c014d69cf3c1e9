"""A column's distinct cells and their shapes, and the cases in which a field is not one column."""

import math
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from groupsig.timings.arrays import first_places
from groupsig.timings.blocks.cells import Table
from groupsig.timings.document import Document, shorten
from groupsig.timings.words import headings
from groupsig.timings.words.headings import Heading
from groupsig.timings.words.notation import Kind, Shape, digits, outlines, roughly, shape_of
from groupsig.timings.words.units import SECONDS, Unit, parse_unit

_NAMED_FIGURE = re.compile(r"([A-Za-z]+)[:=] ?([^\s:=]+(?: [^\s\d:=,;]+(?![\w:=]))?)")


@dataclass(eq=False)
class Column:
    """`texts[codes[row]]` is a cell, and `shapes[shape_of[code]]` its shape."""

    index: int
    heading: Heading
    codes: np.ndarray
    texts: np.ndarray
    shape_of: np.ndarray
    shapes: list[Shape]
    role: str = ""
    trailing: list["Column"] = field(default_factory=list)  # more samples, to the right
    surer: list[str] = field(default_factory=list)  # if it may be no time: the columns that are

    @classmethod
    def of(
        cls, index: int, heading: Heading, cells: np.ndarray, forms: np.ndarray | None = None
    ) -> "Column":
        """`forms` numbers the outlines of the rows' lines, which fix those of their cells."""
        some = np.append(cells[:2500], cells[2500 :: len(cells) // 5000 + 1])
        if forms is not None and len(some) > 5000 and len(set(some)) > 0.995 * len(some):
            # Where cells seldom repeat, as times do, looking for repeats costs more than it saves.
            firsts = cells[first_places(forms)].tolist()
            if all(text == text.strip() for text in firsts):
                places, distinct = pd.factorize(np.array(outlines(firsts), object))
                shapes = list(map(shape_of, distinct))
                return cls(index, heading, np.arange(len(cells)), cells, places[forms], shapes)
        codes, distinct = pd.factorize(cells)
        texts = list(map(str.strip, distinct))
        places, distinct = pd.factorize(np.array(outlines(texts), object))
        shapes = list(map(shape_of, distinct))
        return cls(index, heading, codes, np.array(texts, object), places, shapes)

    def of_cells(self, cells: np.ndarray) -> "Column":
        """The same column with other cells."""
        return replace(Column.of(self.index, self.heading, cells), role=self.role)

    @property
    def name(self) -> str:
        """How an option names it."""
        return self.heading.text or str(self.index + 1)

    @property
    def shown(self) -> str:
        return shorten(self.heading.text) if self.heading.text else str(self.index + 1)

    @cached_property
    def kinds(self) -> np.ndarray:
        """The kind of each row's cell."""
        kinds = np.array([shape.kind for shape in self.shapes], np.uint8)
        return kinds.take(self.shape_of).take(self.codes)

    @cached_property
    def figures(self) -> list[Shape]:
        return [shape for shape in self.shapes if shape.kind == Kind.FIGURE]

    @cached_property
    def words(self) -> list[str]:
        """Its first distinct texts. "Average" under the samples is not one of them."""
        codes = pd.unique(self.codes[self.kinds == Kind.TEXT])[:200]
        return [text for text in self.texts[codes] if not headings.statistic(text)]

    @cached_property
    def numeric(self) -> bool:
        counts = np.bincount(self.kinds, minlength=len(Kind))
        return bool(self.figures) and (not self.words or counts[Kind.FIGURE] >= counts[Kind.TEXT])

    @property
    def whole(self) -> bool:
        return all(shape.whole for shape in self.figures)

    @property
    def units(self) -> set[Unit]:
        return {shape.unit for shape in self.figures if shape.unit}

    @property
    def sample(self) -> list[str]:
        """Its first distinct cells."""
        return [text for text in self.texts[:200] if text]

    @property
    def own_units(self) -> set[Unit]:
        """Those of its cells and of its header."""
        return self.units | ({self.heading.unit} if self.heading.unit else set())

    @property
    def may_be_time(self) -> bool:
        return all(unit.timed for unit in self.own_units)

    @property
    def rough(self) -> np.ndarray:
        """Its first figures, near enough to see their order."""
        texts = self.texts[self.codes[:300][self.kinds[:300] == Kind.FIGURE]]
        return np.array(list(map(roughly, texts)))

    @property
    def counts_up(self) -> bool:
        return self.sample[:3] in (["0", "1", "2"], ["1", "2", "3"], ["0", "1"], ["1", "2"])

    @property
    def wanders(self) -> bool:
        """Settings are swept in order, or recur. Readings, such as a temperature, do neither."""
        figures = self.rough
        steps = np.diff(pd.unique(figures))
        return bool((steps > 0).any() and (steps < 0).any() and 3 * (len(steps) + 1) > len(figures))

    @property
    def is_swept(self) -> bool:
        figures = self.rough
        return bool(len(figures) and not self.wanders and np.ptp(figures) > abs(figures).min() / 4)

    def repeats(self, other: "Column") -> bool:
        """Whether it has the other's figures, perhaps in another unit."""
        both = np.flatnonzero((self.kinds == Kind.FIGURE) & (other.kinds == Kind.FIGURE))[:500]
        same = [digits(self.cell(i)).strip("0") == digits(other.cell(i)).strip("0") for i in both]
        return len(same) > 2 and sum(same) >= 0.9 * len(same) and not (self.whole and other.whole)

    def shape(self, row: int) -> Shape:
        if self.kinds[row] == Kind.EMPTY:
            return Shape(Kind.EMPTY)
        return self.shapes[int(self.shape_of[self.codes[row]])]

    def cell(self, row: int) -> str:
        return str(self.texts[self.codes[row]])


def columns_of(doc: Document, table: Table) -> tuple[list[Column], list[Column]]:
    """The columns that hold anything: those of the header, and the figures beyond it."""
    names = table.header + [""] * (len(table.columns) - len(table.header))
    parts = [part for pair in zip(names, table.columns, strict=True) for part in _unpacked(*pair)]
    found = headings.parse_all([name for name, _ in parts])
    columns = [Column.of(i, found[i], cells, table.forms) for i, (_, cells) in enumerate(parts)]
    used = [column for column in columns if column.sample]
    named = [name for name in table.header if name]
    between = columns[used[0].index : used[-1].index] if used else []
    gap = next((c.index for c in between if not (c.sample or c.heading.text)), 0)
    # Beyond an empty column, a second table repeats a header, or begins with labels of its own.
    left, right = ([c.numeric for c in used if (c.index > gap) == side] for side in (False, True))
    if gap and (len(set(named)) < len(named) or (any(left) and any(right) and not right[0])):
        message = f"several tables stand side by side. Choose one with {doc.give(cells=None)}"
        raise doc.error(f"{message}, such as A1:D20.", table.line)
    last = max((c.index for c in columns if c.heading.text), default=len(columns))
    surplus = [column for column in used if column.index > last and column.figures]
    return [column for column in used if column.index <= last or not column.figures], surplus


def _unpacked(name: str, cells: np.ndarray) -> list[tuple[str, np.ndarray]]:
    """A column of cells such as "AVG: 96 MIN: 95 MAX: 98" is three columns."""
    keys = [key for key, _ in _NAMED_FIGURE.findall(cells[0][:200])]
    if len(keys) < 2 or not all(map(headings.statistic, keys)):
        return [(name, cells)]
    found = [(cell, dict(_NAMED_FIGURE.findall(cell[:200]))) for cell in cells]
    return [
        (
            f"{name} {key}",
            np.array([str(f.get(key, cell)).rstrip(",;") for cell, f in found], object),
        )
        for key in keys
    ]


def join_seconds(columns: list[Column]) -> None:
    """`sec` and `usec`, as C and Rust keep a time, are one column of values.

    Headers that say more than a unit, as `mean_s` and `stddev_us` do, are those of two figures.
    """
    units = [
        parse_unit(headings.squeezed(c.heading.text).removeprefix("tv"))
        if c.role == "value"
        else None
        for c in columns
    ]
    for index, (first, unit) in enumerate(pairwise(units)):
        if first != SECONDS or not (unit and unit.metric == "time" and unit.per > 1e3):
            continue
        seconds, rest = columns[index : index + 2]
        pairs = list(zip(seconds.texts[seconds.codes], rest.texts[rest.codes], strict=True))
        places = round(math.log10(unit.per))
        if all(a.isdecimal() and b.isdecimal() and len(b) <= places for a, b in pairs):
            cells = np.array([f"{a}.{b:0>{places}}" for a, b in pairs], object)
            columns[index], rest.role = seconds.of_cells(cells), "ignored"


def attach(doc: Document, table: Table, columns: list[Column], surplus: list[Column]) -> None:
    """Fields beyond the header are more samples, or the far side of an unquoted comma."""
    last = max((c for c in columns if c.heading.text), key=lambda c: c.index, default=None)
    line = int(table.lines[np.argmax(surplus[0].kinds != Kind.EMPTY)])
    alone = sum(column.role == "value" for column in columns) == 1
    if not last or last.role != "value" or last.heading.stat or not alone:
        raise doc.error(
            "more fields than the header names. If commas in numbers or labels caused that, "
            "quote them; otherwise name the extra columns in the header.",
            line,
        )
    may_be_cut = last.whole and surplus[0].whole and table.delimiter == ","
    if may_be_cut and doc.options.decimal == "," and len(surplus) == 1:
        pairs = zip(last.texts[last.codes], surplus[0].texts[surplus[0].codes], strict=True)
        cells = np.array([f"{a},{b}" if b else a for a, b in pairs], object)
        columns[columns.index(last)] = last.of_cells(cells)
    elif table.delimiter == "," and last.whole and doc.options.decimal != ".":
        raise doc.error(
            f"more fields than the header names. Give {doc.give(decimal='comma')} if each line "
            f"ends in one number with an unquoted decimal comma, or {doc.give(decimal='point')} "
            "if they are more samples. If commas group thousands, remove them.",
            line,
        )
    else:
        last.trailing = surplus
