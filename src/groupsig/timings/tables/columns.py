"""The columns of a table's body, and the cases in which a field is not one column."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from groupsig.timings.arrays import numbered
from groupsig.timings.document import Document, shorten
from groupsig.timings.notation import Kind
from groupsig.timings.tables import headings
from groupsig.timings.tables.grid import Grid
from groupsig.timings.tables.headings import Heading
from groupsig.timings.tables.layout import Table
from groupsig.timings.units import MINUTES, parse_unit


@dataclass(eq=False)
class Column:
    index: int
    heading: Heading
    codes: np.ndarray  # of its cells in the body
    figures: int
    words: int
    whole: bool  # every figure is a bare integer
    role: str = ""
    guessed: bool = False  # a label only because nothing says that it is anything else
    trailing: list["Column"] = field(default_factory=list)  # more samples, to the right
    twin: "Column | None" = None  # the same figures, written another way

    @property
    def name(self) -> str:
        return shorten(self.heading.text) if self.heading.text else str(self.index + 1)

    @property
    def numeric(self) -> bool:
        return self.figures > 0 and self.figures >= self.words


def survey(grid: Grid, index: int, name: str, codes: np.ndarray) -> Column:
    kinds = grid.kind_of.take(codes)
    figures = codes[kinds == Kind.FIGURE]
    texts = codes[kinds == Kind.TEXT]
    # "Average" under the samples does not make theirs a column of text.
    words = len(texts) - sum(bool(headings.statistic(text)) for text in grid.texts[texts[:20]])
    whole = bool(grid.is_whole.take(figures).all())
    return Column(int(index), headings.parse(name), codes, len(figures), words, whole)


def check_alignment(
    doc: Document, grid: Grid, table: Table, rows: np.ndarray, columns: list[Column]
) -> None:
    if grid.delimiter == " ":
        uneven = rows[grid.widths[rows] != grid.widths[table.start]]
        if len(uneven):
            raise doc.error(
                f"spaces do not split this line as they do line {grid.lines[table.start]}, and "
                "no known tool wrote the file. Save the table as CSV, or give --delimiter.",
                int(grid.lines[uneven[0]]),
            )
    used = {column.index for column in columns}
    named = [name for name in table.names if name]
    gaps = [i for i in range(min(used), max(used)) if i not in used and not table.names[i]]
    if gaps and len(set(named)) < len(named):
        raise doc.error(
            "several tables stand side by side. Choose one with --cells, such as --cells A1:D20.",
            int(grid.lines[table.start]),
        )


def units_in_labels(grid: Grid, columns: list[Column]) -> list[Column]:
    """Split rows named "sign (ms)" and "signature (bytes)" into a label and a unit."""
    # After a scheme, "(s)" may name a variant, so it counts only for want of another unit.
    stated = any(column.role == "value" and column.heading.unit for column in columns)
    roles = ("label", "operation", "step", *(() if stated else ("scheme",)))
    for column in columns:
        if column.role not in roles or (column.figures and not column.words):
            continue
        places, codes = numbered(column.codes)
        pairs = [_label_and_unit(text) for text in grid.texts[codes]]
        if any(unit for _, unit in pairs):
            column.codes = grid.encode([label for label, _ in pairs])[places]
            units = grid.encode([unit for _, unit in pairs])[places]
            return [replace(column, codes=units, role="unit")]
    return []


def _label_and_unit(text: str) -> tuple[str, str]:
    found = re.search(r"[(\[]([^()\[\]]{1,20})[)\]]$", text)
    unit = parse_unit(found[1]) if found else None
    # "(min)", "(B)" and "(J)" more often name a statistic or a variant.
    if not found or not unit or unit == MINUTES or (len(found[1]) == 1 and found[1] != "s"):
        return text, ""
    return text[: found.start()].strip(), found[1]


def attach(
    doc: Document,
    grid: Grid,
    rows: np.ndarray,
    columns: list[Column],
    surplus: list[Column],
    last_named: int,
) -> None:
    """Fields beyond the header are more samples, or the far side of an unquoted comma."""
    last = next((column for column in columns if column.index == last_named), None)
    line = int(grid.lines[rows[np.flatnonzero(surplus[0].codes)[0]]])
    alone = sum(column.role == "value" for column in columns) == 1
    if not last or last.role != "value" or last.heading.stat or not alone:
        raise doc.error(
            "more fields than the header names. If commas in numbers or labels caused that, "
            "quote them; otherwise name the extra columns, or check --header-line.",
            line,
        )
    doubtful = len(surplus) == 1 or all(column.whole for column in (last, *surplus))
    if grid.delimiter == "," and doubtful and doc.options.decimal != ".":
        if doc.options.decimal == "," and len(surplus) == 1 and last.whole and surplus[0].whole:
            pairs = zip(grid.texts[last.codes], grid.texts[surplus[0].codes], strict=True)
            last.codes = grid.encode([f"{a},{b}" if b else a for a, b in pairs])
            return
        raise doc.error(
            "more fields than the header names. Give --decimal comma if each line ends in one "
            "number with an unquoted decimal comma, or --decimal point if they are more samples.",
            line,
        )
    last.trailing = surplus
