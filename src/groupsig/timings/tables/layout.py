"""Where the tables are in a grid: preamble, headers, titles and bodies."""

import re
from dataclasses import dataclass, field

import numpy as np

from groupsig.timings.document import Document
from groupsig.timings.matching import is_known_word
from groupsig.timings.notation import Kind, shape_of
from groupsig.timings.tables import headings
from groupsig.timings.tables.grid import Grid
from groupsig.timings.units import parse_unit


@dataclass
class Table:
    names: list[str]  # one for each column of the grid; all empty if there is no header
    start: int  # the row of the header, or the first of the body
    title: str = ""
    header: list[str] = field(default_factory=list)  # as written, to know it if it repeats
    parts: list[np.ndarray] = field(default_factory=list)
    asides: list[int] = field(default_factory=list)  # comments, and rows of one piece of text

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate(self.parts)


def find_tables(doc: Document, grid: Grid) -> tuple[list[str], list[Table]]:
    """Return the lines of the preamble, and each table."""
    return _Finder(doc, grid).run()


def row_text(grid: Grid, row: int) -> str:
    """A row as the line of prose that it was."""
    joint = f"{grid.delimiter} " if grid.delimiter in (",", ";") else " "
    return joint.join(filter(None, grid.row(row))).lstrip("# ")


class _Finder:
    def __init__(self, doc: Document, grid: Grid) -> None:
        self.doc, self.grid = doc, grid
        self.kinds = grid.kind_of[grid.codes]
        # Whole columns at a time, since numpy is slow along short rows.
        by_column = np.ascontiguousarray(self.kinds.T)
        self.filled = (by_column != Kind.EMPTY).sum(axis=0, dtype=np.int32)
        self.first = np.zeros(len(self.filled), np.intp)
        indented = np.flatnonzero(by_column[0] == Kind.EMPTY)
        self.first[indented] = (self.kinds[indented] != Kind.EMPTY).argmax(axis=1)
        leading = grid.codes[np.arange(len(self.first)), self.first]
        texts = grid.wordy(leading)
        marked = [code for code in texts if re.match(r"#(?!\d+$)|//", grid.texts[code])]
        self.comment = np.isin(leading, marked)
        self.data = (by_column == Kind.FIGURE).any(axis=0) & ~self.comment
        # One column of samples, in which a header is a row of one cell like any other.
        self.single = bool(2 * (self.data & (self.filled == 1)).sum() > self.data.sum())
        self.single = (
            self.single and np.median(self.first[self.data]) == self.first[self.data].min()
        )

    def run(self) -> tuple[list[str], list[Table]]:
        tables: list[Table] = []
        position = 0
        if self.doc.options.header_line is not None:
            tables.append(self._forced(self.doc.options.header_line))
            position = tables[0].start + bool(tables[0].header)
            self.data[:position] = False
        edges = np.flatnonzero(np.diff(self.data, prepend=False, append=False))
        for start, end in edges.reshape(-1, 2).tolist():
            between = [row for row in range(position, start) if self.filled[row]]
            current = tables[-1] if tables else None
            if between[-1:] == [start - 1] and self._is_row_of_sizes(start, end):
                tables.append(self._under(start, between[-2:-1]))
                start += 1
            elif end - start > 1 and self._is_numeric_header(start, between, current):
                between.append(start)
                start += 1
                self._open(tables, between, len(between) - 1)
            elif (found := self._header_among(between, start, current)) is not None:
                self._open(tables, between, found)
            elif current:
                self._extend(current, between)
            else:
                failed = [row for row in between if self._is_failed_run(row, start)]
                tables.append(Table([""] * self.kinds.shape[1], [*failed, start][0]))
                self._extend(tables[0], [row for row in between if row >= tables[0].start])
            tables[-1].parts.append(np.arange(start, end))
            position = end
        if not tables or not tables[-1].parts:
            return [], []
        self._extend(tables[-1], [r for r in range(position, len(self.data)) if self.filled[r]])
        self._add_first_section(tables[0])
        while len(tables) > 1 and self._is_preamble(tables[0], tables[-1]):
            del tables[0]
        above = (row_text(self.grid, row) for row in range(tables[0].start) if self.filled[row])
        return [text for text in above if text], [table for table in tables if table.parts]

    def _add_first_section(self, table: Table) -> None:
        """In a log, `Canard` above the first figures heads a section if `Isshiki` heads another."""
        above = np.flatnonzero(self.filled[: table.start])[-1:].tolist()
        if table.header or not above or self.filled[above[0]] != 1:
            return
        first = row_text(self.grid, above[0])
        end = table.rows.max() if table.parts else 0
        others = {row_text(self.grid, row) for row in table.asides[:100] if row < end} - {first}
        if any(map(is_known_word, others)) and is_known_word(first):
            table.asides.insert(0, above[0])

    def _forced(self, line: int) -> Table:
        if line == 0:
            return Table([""] * self.kinds.shape[1], 0)
        rows = np.flatnonzero((self.grid.lines == line) & (self.filled > 0))
        if not len(rows):
            raise self.doc.error("no header is here. Correct --header-line.", line)
        names = self._names(rows[0])
        return Table(names, int(rows[0]), header=names)

    def _names(self, row: int) -> list[str]:
        names = self.grid.row(row)
        if self.comment[row]:
            names[self.first[row]] = names[self.first[row]].lstrip("#/ ") or "#"
        return names

    def _known(self, row: int) -> int:
        """How many cells are words that headers use. One name of a role is too little."""
        found = [headings.parse(name) for name in self._names(row) if name]
        measures = sum(h.measures and (h.stat != "ci" or bool(h.unit)) for h in found)
        roles = sum(h.role is not None for h in found)
        return measures + roles if measures or roles > 1 else 0

    def _is_numeric_header(self, row: int, between: list[int], current: Table | None) -> bool:
        """Recognise `Operation,1024,2048`, `Run,1,2,3` and `16B,64B`."""
        cells = self.grid.row(row)
        if current and cells[0] and current.header[:1] == cells[:1]:
            return bool(between) or not self.filled[row - 1]
        if current or self.filled[row] < 2:
            return False
        wide = (r for r in between if self.filled[r] >= self.filled[row])
        if any(not self.comment[r] or self._known(r) for r in wide):
            return False
        shapes = [shape for shape in map(shape_of, cells) if shape.kind == Kind.FIGURE]
        if all(shape.unit and shape.unit.metric == "size" for shape in shapes):
            return True
        if not all(shape.whole for shape in shapes) or self.filled[row + 1] < self.filled[row]:
            return False
        corner = headings.parse(cells[self.first[row + 1]])
        if not corner.text:
            return True
        role = corner.role or headings.parse(corner.label).role
        return len(shapes) > 1 and bool(role or (corner.measures and not corner.label))

    def _is_row_of_sizes(self, row: int, end: int) -> bool:
        """Recognise `,1024,2048,1024,2048` under `,Canard,,Isshiki,`."""
        whole = self.grid.is_whole[self.grid.codes[row]]
        above = self.grid.texts[self.grid.codes[row - 1]][whole]
        spans = 0 < len(set(above) - {""}) < len(above)
        if row + 1 == end or self.comment[row - 1] or not spans:
            return False
        corner = self.grid.row(row)[self.first[row + 1]]
        named = not corner or headings.parse(corner).role in ("params", "parameter")
        return bool(named and whole.sum() + bool(corner) == self.filled[row])

    def _under(self, row: int, above: list[int]) -> Table:
        names = _stacked(self._names(row - 1), self.grid.row(row))
        corner = self.first[row + 1]
        top = self._names(row - 1)[corner]
        names[corner] = "" if headings.parse(top).role == "scheme" else top
        title = "".join(row_text(self.grid, r) for r in above if self.filled[r] == 1)
        return Table(names, row - 1, title, self._names(row - 1))

    def _header_among(self, between: list[int], body: int, current: Table | None) -> int | None:
        """Return the place in `between` of the header that the rows from `body` on have."""
        places = [i for i, row in enumerate(between) if self._could_head(row, body, current)]
        places = [i for i in places if not self.comment[between[i]]] or places
        if not places:
            return None
        wide = [i for i in places if self.filled[between[i]] >= self.filled[body] - 1] or places
        group = [wide.pop()]
        while wide and not self.single and between[wide[-1]] == between[group[-1]] - 1:
            group.append(wide.pop())
        return max(group, key=lambda i: self._known(between[i]))

    def _could_head(self, row: int, body: int, current: Table | None) -> bool:
        if self.comment[row] and not self._known(row):
            return current is None and 1 < self.filled[row] == self.filled[body]
        if self.comment[row] and self.filled[row] > self.filled[body] + 1:
            return False
        if self.filled[row] == 1:
            alone = self.single or (current is None and self.first[row] > self.first[body])
            # One column of numbers with unquoted decimal commas looks like two.
            if current is None and row == body - 1 and self._known(row):
                figures = self.grid.is_whole[self.grid.codes[body]].sum()
                alone = alone or figures == self.filled[body] == 2
            is_text = self.kinds[row, self.first[row]] == Kind.TEXT
            summary = current and headings.statistic(row_text(self.grid, row))
            return bool(alone and is_text and not summary and (not current or self._is_new(row)))
        if current is None:
            return bool((self.kinds[row] == Kind.TEXT).any()) and not self._is_failed_run(row, body)
        cells, left = self._names(row), self.first[current.start]
        if current.header and cells[left] and cells[left] == current.header[left]:
            return True
        # Otherwise it may be a row of failures, such as "sign, not enough RAM".
        over_figures = self.kinds[body] == Kind.FIGURE
        if (self.kinds[row][over_figures] != Kind.TEXT).any():
            return bool(self._known(row) > 1 and not (self.kinds[row] == Kind.GAP).any())
        names = {name for name, over in zip(cells, over_figures, strict=True) if over}
        return len(names) > 1 or self._is_new(row)

    def _is_failed_run(self, row: int, body: int) -> bool:
        """Recognise `sign: failed` or `sign: no RAM` above the first figures, as in a log."""
        if self.comment[row] or not 1 < self.filled[row] == self.filled[body] or self._known(row):
            return False
        cells, left = self.grid.row(row), self.first[body]
        if self.kinds[body, left] != Kind.TEXT or headings.parse(cells[left]).role:
            return False
        over_figures = self.kinds[row][self.kinds[body] == Kind.FIGURE]
        # In a table, unlike a log, a header's corner may well repeat the label below it.
        again = self.grid.delimiter in (":", "=") and cells[left] == self.grid.row(body)[left]
        return bool(again or (over_figures == Kind.GAP).all())

    def _is_new(self, row: int) -> bool:
        if self._known(row) or not self.filled[row - 1]:
            return True
        return self.single or bool(self.filled[row - 1] == 1 and not self.data[row - 1])

    def _open(self, tables: list[Table], between: list[int], place: int) -> None:
        row, above, below = between[place], between[:place], between[place + 1 :]
        header = names = self._names(row)
        if above and above[-1] == row - 1 and self._is_group_row(above[-1], names):
            row = above.pop()
            names = _stacked(self.grid.row(row), names)
        while below and self._is_second_header(below[0], names):
            names = _stacked(names, self.grid.row(below.pop(0)))
        titled = above and (self.filled[above[-1]] == 1 or self.comment[above[-1]])
        title = row_text(self.grid, above.pop()) if titled else ""
        if tables:
            self._extend(tables[-1], above)
        if not tables or title or names != tables[-1].names:
            tables.append(Table(names, row, title, header))
        self._extend(tables[-1], below)

    def _is_group_row(self, row: int, names: list[str]) -> bool:
        if self.comment[row] or (self.filled[row] == 1 and self.first[row] <= self._indent(names)):
            return False
        named = [name for name in names if name]
        repeated = len(set(named)) < len(named)
        return bool(repeated or self.first[row] != self._indent(names))

    @staticmethod
    def _indent(names: list[str]) -> int:
        return next((i for i, name in enumerate(names) if name), 0)

    def _is_second_header(self, row: int, names: list[str]) -> bool:
        cells = [cell for cell in self.grid.row(row) if cell and cell != "-"]
        if self.comment[row] or not cells:
            return not cells
        known = [parse_unit(cell) or headings.statistic(cell) for cell in cells]
        indented = self.first[row] > self._indent(names)
        if all(known) or any(map(parse_unit, cells[1:])):
            return bool(indented or len(cells) > 1 or parse_unit(cells[0]))
        return bool(indented and len(cells) > 1 and not (self.kinds[row] == Kind.GAP).any())

    def _extend(self, table: Table, rows: list[int]) -> None:
        """Add rows that hold no figure: failures join the body, and the rest stand aside."""
        for row in rows:
            lone_text = self.filled[row] == 1 and self.kinds[row, self.first[row]] == Kind.TEXT
            if self.comment[row] or lone_text:
                table.asides.append(row)
            elif self.grid.row(row) != table.header:
                table.parts.append(np.array([row]))

    def _is_preamble(self, table: Table, last: Table) -> bool:
        """Lines such as `Device,Pi 4` and `Runs,100` look like a small table."""
        rows = [table.start, *(table.rows if table.parts else [])]
        if len(rows) > 30 or any(headings.parse(name).unit for name in table.names):
            return False
        if not table.header:
            return bool(self.filled[rows].max() < max(3, self.filled[last.start]))
        if self.single or table.header[0] == last.header[0]:
            return False
        timed = any(headings.parse(name).measures for name in last.names)
        return bool(self.filled[rows].max() <= 2 and (timed or self.filled[last.start] > 2))


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    """Join two header rows. A name in the upper one spans the empty cells to its right."""
    names, group = [], ""
    repeated = len(set(filter(None, lower))) < sum(map(bool, lower))
    for top, bottom in zip(upper, lower, strict=True):
        group = top or group
        found = headings.parse(bottom)
        if bottom in ("", "-") or (top and headings.parse(top).role and not found.role):
            names.append(top)
        elif parse_unit(bottom) and bottom.lower() != "min":
            said = headings.parse(group).unit == parse_unit(bottom)
            names.append(group if said else f"{group} ({bottom.strip('()[]')})")
        elif found.role or (found.timed and found.unit and not repeated):
            names.append(bottom)
        else:
            names.append(f"{group} {bottom}".strip())
    return names
