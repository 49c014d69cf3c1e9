"""A table with the role of every row and column decided, and its figures still as written."""

import numpy as np
import pandas as pd

from groupsig.timings.arrays import group, numbered
from groupsig.timings.document import Document
from groupsig.timings.tables import headings
from groupsig.timings.tables.columns import Column
from groupsig.timings.tables.decimals import Numbers
from groupsig.timings.tables.grid import Grid
from groupsig.timings.tables.layout import Table
from groupsig.timings.tables.roles import assign_roles
from groupsig.timings.tables.series import Labels, sort_asides
from groupsig.timings.units import parse_unit


class Measure:
    """The cells of one column of values, with any samples that trail it."""

    def __init__(self, grid: Grid, column: Column, lines: np.ndarray, kept: np.ndarray) -> None:
        self.column, self.heading = column, column.heading
        first = column.codes
        if column.twin:
            first = np.where(first > 0, first, column.twin.codes)
        if column.trailing:
            codes = np.stack([first, *(more.codes for more in column.trailing)], axis=1)
            wanted = kept[:, None] & (codes > 0)
            wanted[:, 0] = kept
            self.rows, self.codes = np.nonzero(wanted)[0], codes[wanted]
        else:
            self.rows, self.codes = np.flatnonzero(kept), first[kept]
        self.numbers = Numbers(grid, self.codes, lines[self.rows])


class Body:
    """Rows are counted from the first of the body. `plain` marks those that summarise nothing."""

    def __init__(self, doc: Document, grid: Grid, table: Table) -> None:
        self.doc, self.grid, self.table = doc, grid, table
        rows, heads = sort_asides(doc, grid, table)
        self.lines, self.line = grid.lines[rows], int(grid.lines[table.start])
        self.columns = assign_roles(doc, grid, table, rows)
        self.labels = Labels(doc, grid, rows, heads, self.columns)
        self.plain = self.labels.stats == ""
        self.roles = {column.role: column for column in reversed(self.columns)}
        if "n" in self.roles and "run" not in self.roles and self._repeats():
            self.labels.add(self.roles.pop("n"))  # it is what tells the summaries apart

        values = [column for column in self.columns if column.role == "value"]
        self.sampled = (
            "run" in self.roles
            or self._repeats()
            or any(column.trailing or column.heading.numbered for column in values)
        )
        # The corner of a matrix speaks for all of its columns: "Average time (ms)".
        corners = (
            c.heading for c in self.columns if c.role != "value" and c.words and not c.numeric
        )
        self.corner = next((h for h in corners if h.unit), headings.Heading(""))

        used = self.plain.copy()
        used[~self.plain] = self.labels.stats[~self.plain] != "unused"
        doc.skipped(self.lines[~used].tolist(), "a summary of several series, or of no use here")
        self.measures = []
        for column in values:
            stat = column.heading.stat
            # Columns of samples may differ in length. Elsewhere a blank is a missing figure.
            blanks = stat in (None, "mean") and (len(values) == 1 or not self.sampled)
            kept = (used if stat is None else self.plain) & (
                (column.codes > 0) | blanks & self.plain
            )
            if kept.any():
                self.measures.append(Measure(grid, column, self.lines, kept))

    def _repeats(self) -> bool:
        """Say whether a series has several lines. A time and a size of one name are two series."""
        numbers = self.labels.numbers
        if "unit" in self.roles:
            places, codes = numbered(self.roles["unit"].codes)
            units = [parse_unit(text) for text in self.grid.texts[codes]]
            bases = pd.factorize(np.array([unit.base if unit else "" for unit in units]))[0]
            numbers = group([numbers, bases[places]], len(numbers))[0]
        return bool(np.bincount(numbers[self.plain]).max(initial=0) > 1)

    def report(self) -> None:
        """Tell the user what each column was taken for."""
        by_role: dict[str, list[str]] = {}
        for column in self.columns:
            by_role.setdefault(column.role, []).append(column.name)
        roles = (
            f"{role} = {', '.join(names[:12])}{', ...' if names[12:] else ''}"
            for role, names in by_role.items()
        )
        self.doc.note(f"columns: {'; '.join(roles)} (--values, --labels, --ignore)", self.line)
        if summaries := int((self.labels.stats[~self.plain] != "unused").sum()):
            self.doc.note(f"{summaries} rows such as 'Average' are read as summaries, not samples")
