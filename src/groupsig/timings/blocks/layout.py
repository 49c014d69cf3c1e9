"""Where the tables are: a header, and the rows that fit it, whatever text lies between them."""

import re

from groupsig.timings.blocks import cells, headers
from groupsig.timings.blocks.cells import DELIMITERS, Spans, Table, kinds, split
from groupsig.timings.blocks.rows import COMMENT, CUT_LOG_LINE, ONE_COLUMN, OpenTable, with_figure
from groupsig.timings.blocks.sentences import has_time
from groupsig.timings.document import Document, Lines
from groupsig.timings.words import headings
from groupsig.timings.words.notation import TIME, Kind, shape_of
from groupsig.timings.words.units import parse_unit
from groupsig.timings.words.vocabulary import named

MAX_LINE_CHARACTERS = 2**20

_FARTHEST = 30  # lines of text between a header and its first row


def take_tables(doc: Document) -> list[Table]:
    """Take every table out of `doc.lines`. Tables with the same header become one."""
    for code, outline in enumerate(doc.lines.outlines):
        if len(outline) > MAX_LINE_CHARACTERS and code in doc.lines.codes:
            message = "over the limit of 1 MB for a line. Put each sample on its own."
            raise doc.error(message, doc.lines.codes.index(code))
    return _Scanner(doc).run()


class _Scanner:
    def __init__(self, doc: Document) -> None:
        self.doc, self.lines = doc, doc.lines
        self.delimiters = doc.options.delimiter or DELIMITERS + " "
        self.tables: dict[tuple[object, ...], OpenTable] = {}
        self.table: OpenTable | None = None
        self.above: list[int] = []  # the lines without a figure since the last row
        self.logged: set[int] = set()  # outlines of a log's lines, which are no rows

    def run(self) -> list[Table]:
        texts, fits, rows = self.lines.texts, dict[int, bool](), list[int]()
        above, marked = self.above, self.doc.headers | self.doc.texts.keys()
        for number, code in enumerate(self.lines.codes):
            if fits.get(code) and not above and number not in marked:
                rows.append(number)
            elif number in self.doc.texts:  # a heading ends a table
                self._settle(len(above))
                self.table, fits = None, {}
            elif texts[number] and (above or code not in self.logged):
                self._place(number)
                fits, rows = (self.table.fits, self.table.rows) if self.table else ({}, [])
        self._settle(len(above))
        return list(filter(None, (table.closed() for table in self.tables.values() if table.rows)))

    def _place(self, number: int) -> None:
        """Decide a line that is not simply one more row like those above it."""
        line, forced = self._whole(number), self.doc.options.header_line
        if declared := re.fullmatch(r'(?i)"?sep=([^"\d])"?[,;]*', line):
            self.delimiters = self.doc.options.delimiter or declared[1]
            self.lines[number] = ""
        elif forced and number <= forced:
            self.above[:] = [number] * (number == forced)
        elif number in self.doc.headers or COMMENT.match(line) or not re.search("[0-9]", line):
            self.above.append(number)
        elif not (self._opens(number) or self._continues(number) or self._begins(number)):
            failed = self.table and Kind.GAP in kinds(self.table.cells(number)[1:])
            if has_time(line[:2000]) and not failed:
                self._settle(len(self.above))
                self.logged.add(self.lines.codes[number])
            else:
                self.above.append(number)

    def _whole(self, number: int) -> str:
        """Join the lines of a row in which a quoted field runs on."""
        line = self.lines[number]
        if not line.count('"') % 2:
            return line
        header = self.lines[self.above[-1]] if self.above else ""
        marks = [m for m in ",;\t" if (m == self.table.delimiter if self.table else m in header)]
        if marks and re.search(rf'(^|[{"".join(marks)}])"([^"]|"")*$', line[-2000:]):
            ends = (n for n in range(number + 1, number + 50) if self.lines[n].count('"') % 2)
            if (end := next(ends, None)) is None:
                raise self.doc.error("a quote opens here, and is never closed", number)
            line = " ".join(self.lines.texts[number : end + 1])
            for taken in range(number, end + 1):
                self.lines[taken] = line * (taken == number)
        return line

    def _names(self, number: int, delimiter: str) -> list[str]:
        return split(re.sub(r"^\s*(#+|//) *(?=[^\s,;|])", "", self.lines[number]), delimiter)

    def _is_declared(self, number: int) -> bool:
        return number in self.doc.headers or number == self.doc.options.header_line

    def _opens(self, number: int) -> bool:
        """Open a table if a line above is the header of this one."""
        if self.doc.options.header_line == 0 or not self.above:
            return False
        found = {mark: self._header(number, mark) for mark in self.delimiters if mark != " "}
        heads = {mark: place for mark, place in found.items() if place is not None}
        if "|" in heads and self._is_declared(self.above[heads["|"]]):
            heads = {"|": heads["|"]}
        if not heads:
            return self._opens_aligned(number) or (bool(self.above) and self._opens_one(number))
        own = self.table.delimiter if self.table else ","
        if own in "|\t" and own not in heads and with_figure(self.lines[number], own, headed=True):
            return False
        top = self.above[min(heads.values())]
        delimiter = cells.likeliest(self.lines.texts[top : number + 20], list(heads))
        return self._opens_at(number, heads[delimiter], delimiter)

    def _opens_at(self, number: int, place: int, delimiter: str) -> bool:
        """A header may have a row above it, rows of units below, or this line's sizes."""
        line = self.above[place]
        written = names = self._names(line, delimiter)
        taken, below = [line], self.above[place + 1 :]
        if place and self.above[place - 1] == line - 1 and not COMMENT.match(self.lines[line - 1]):
            upper = split(self.lines[line - 1], delimiter)
            if headers.is_upper(upper, names) and Kind.FIGURE not in kinds(upper):
                place, names, taken = place - 1, headers.stacked(upper, names), [line - 1, line]
        while below and headers.is_lower(lower := split(self.lines[below[0]], delimiter), names):
            names, taken = headers.stacked(names, lower), [*taken, below.pop(0)]
        row = split(self.lines[number], delimiter)
        if sizes := not below and headers.is_row_of_sizes(row, names):
            corner = "" if headings.parse(names[0]).role == "scheme" else names[0]
            names, taken = [corner, *headers.stacked(names, row)[1:]], [*taken, number]
        self._open(OpenTable(self.doc, delimiter, names, taken[0], written), place, taken)
        return sizes or self._continues(number)

    def _header(self, number: int, delimiter: str) -> int | None:
        """The place in `above` of the header that a row has under this delimiter."""
        if not (row := with_figure(self.lines[number], delimiter, headed=True)):
            return None
        is_plain = with_figure(self.lines[number], delimiter, headed=False)
        current = self.table if self.table and self.table.delimiter == delimiter else None
        scores: dict[int, tuple[int, int]] = {}
        for place in range(len(self.above))[-_FARTHEST:]:
            line = self.above[place]
            names = self._names(line, delimiter)
            known, wide = headers.known(names), len(names) >= headers.filled(row)
            is_sentence = max(len(name.split()) for name in names) > 6
            may_head = known or (wide and is_plain and not is_sentence)
            if COMMENT.match(self.lines[line]):
                may_head = may_head and len(names) == len(row) and (known or not current)
            apart = not self.lines[line - 1] or (place > 0 and self.above[place - 1] == line - 1)
            if self._is_declared(line) and len(names) > 1:
                scores[place] = 2, 0
            elif not (may_head and headers.could_head(names, row)):
                continue
            elif not current or headers.replaces(names, current.written, row, apart=apart):
                scores[place] = wide and known > 0, known + (headers.filled(names) >= len(row) - 1)
        return max(reversed(scores), key=scores.__getitem__, default=None)

    def _opens_aligned(self, number: int) -> bool:
        """Open a table whose columns are parted by spaces."""
        line = self.lines[number]
        if " " not in self.delimiters or len(line) > 2000 or "|" in line or "\t" in line:
            return False
        for place in reversed(range(len(self.above))[-3:]):
            top = self.above[place]
            text = self.lines[top][:2000]
            words, upper = text.split() or [""], self.lines[self.above[place - 1]] * (place > 0)
            is_unit = len(words) < 3 and parse_unit(words[-1]) and not headers.known(words[:1])
            is_unit = is_unit or bool(_units(self.lines, [top]))
            if "|" in text or any(m in line and re.search(rf"\w{m}\w", text) for m in ",;"):
                continue
            if not words[0] or (is_unit and len(cells.at_gaps(upper)) > 1):
                continue  # the unit, on a line of its own
            for gaps, spans in ((True, cells.at_gaps(text)), (False, cells.at_spaces(text))):
                names = [name.lstrip("# ") or name for name in cells.texts_at(text, spans)]
                taken = [top]
                if (units := _units(self.lines, self.above[place + 1 :])) and len(units) <= len(
                    names
                ):
                    names = headers.stacked(names, [""] * (len(names) - len(units)) + units)
                    taken.append(self.above[place + 1])
                role, forms = headings.parse(names[0]).role, [(names, spans)]
                if role == "timestamp":  # the stamps are gone
                    forms.append((names[1:], spans[1:]))
                elif not role and (gaps or text[0] == " "):  # a blank corner
                    forms.append((["", *names], [(0, 1), *spans]))
                for chosen, over in forms:
                    if self._heads_aligned(top, chosen, line, gaps=gaps):
                        self._open(
                            OpenTable(self.doc, " ", chosen, top, chosen, over), place, taken
                        )
                        return self._continues(number)
        return False

    def _heads_aligned(self, top: int, names: list[str], line: str, *, gaps: bool) -> bool:
        splits = [spans for spans in cells.row_splits(line) if len(spans) == len(names)]
        row = cells.texts_at(line, splits[0]) if splits else []
        figures = [shape for shape in map(shape_of, row) if shape.kind == Kind.FIGURE]
        if len(names) < 2 or not figures or (not names[0] and kinds(row)[0] != Kind.TEXT):
            return False
        known, above = headers.known(names), headers.over_figures(names, row)
        if self._is_declared(top):
            return True
        if re.search(r"[:.]$|^[^(]*\w[:=] \S|[:=] \d", " ".join(names)) and known < 3:
            return False
        if len(figures) == 1:  # else "sign 70 ms" under any title of two words would be a row
            is_sure = not figures[0].unit or (gaps and known > 1)
            return headings.parse(above[0]).measures and is_sure
        is_wide = gaps and headers.filled(names) > 1 and top not in self.doc.prose
        return is_wide or all(headers.known([name, "run"]) or named(name) for name in above)

    def _opens_one(self, number: int) -> bool:
        """Open a column of samples under a header such as "sign (ms)"."""
        top, line = self.above[-1], self.lines[number]
        name = self._names(top, ONE_COLUMN)[0]
        if kinds(split(self.lines[number], ONE_COLUMN)) != [Kind.FIGURE]:
            return False
        heading = headings.parse_all([name])[0]
        is_size = heading.unit and heading.unit.metric == "size"
        says = heading.measures and len(name.split()) < 5 and (is_size or "b" not in line.lower())
        if not (self._is_declared(top) or (says and not headings.statistic(name))):
            return False
        self._open(OpenTable(self.doc, ONE_COLUMN, [name], top, [name]), len(self.above) - 1, [top])
        return self._continues(number)

    def _begins(self, number: int) -> bool:
        """Open a table at a line with figures: a header such as `op,1024,2048`, or a bare row."""
        doc, line, end = self.doc, self.lines[number], len(self.above)
        lone = shape_of(split(line, ONE_COLUMN)[0])
        is_split = len(self.delimiters) == 1 and self.delimiters in line
        if lone.unit and lone.unit.metric == "size":  # a title, such as "2048 bits"
            return False
        if lone.kind == Kind.FIGURE and not re.search(r"\d \d", line) and not is_split:
            if "," in line and not (lone.unit or doc.options.decimal):
                one, two = doc.give(decimal="comma"), doc.give(delimiter="comma")
                message = f"this may be one number or two. Give {one} for one, or {two} for two."
                raise doc.error(message, number)
            self._open(OpenTable(doc, ONE_COLUMN, [""], number), end, [])
            return self._continues(number)
        following = next(filter(None, self.lines.texts[number + 1 : number + 4]), "")
        for delimiter in self.delimiters:
            row, spans = with_figure(line, delimiter, headed=False), Spans()
            if delimiter == " " and len(line) < 2000:
                spans = list(cells.row_splits(line))[0 if "  " in line.strip() else 2]
                row = cells.texts_at(line, spans)
            below = following.split() if spans else split(following, delimiter)
            if row and doc.options.header_line != 0 and headers.is_numeric(row, below):
                self._open(OpenTable(doc, delimiter, row, number, row, spans), end, [number])
                return True
            if row and _is_bare_row(line, row, delimiter):
                self._open(OpenTable(doc, delimiter, [""] * len(row), number, [], spans), end, [])
                return self._continues(number)
        return False

    def _open(self, table: OpenTable, place: int, taken: list[int]) -> None:
        """The lines before `place` are above the header, and those in `taken` are the header."""
        title = self.above[place - 1] if place else 0
        self._settle(place)
        if title and self.lines[title] and title >= table.line - 2:
            self.doc.titles.add(title)
        self.above[:] = [line for line in self.above if line not in taken]
        for line in taken:
            self.lines[line] = ""
        key = (table.delimiter, *table.names, *(table.spans if any(table.names) else ()))
        self.table = self.tables.setdefault(key, table)
        self.logged.clear()

    def _continues(self, number: int) -> bool:
        if not (self.table and self.table.takes(number)):
            return False
        above = self.lines[self.above[-1]].strip(' ,;|\t"') if self.above else ""
        if self.table.rows and (stat := headings.statistic(above)):  # "Average", above its figures
            self.table.summaries[number] = stat
            self.lines[self.above.pop()] = ""
        self._settle(len(self.above))
        self.table.add(number)
        return True

    def _settle(self, count: int) -> None:
        """The first lines in `above` head no table, but may be rows of the open one."""
        for number in self.above[:count]:
            if self.table:
                self.table.offer(number)
        del self.above[:count]


def _units(lines: Lines, numbers: list[int]) -> list[str]:
    """The words of the first of these lines, if they are several units and nothing else."""
    words = lines[numbers[0]][:2000].split() if numbers else []
    return words if len(words) > 1 and all(map(parse_unit, words)) else []


def _is_bare_row(line: str, row: list[str], delimiter: str) -> bool:
    """With no header, a label and one figure is a line of a log, and a sentence is text."""
    if delimiter == " ":
        are_bare = all(shape.first and not shape.unit for shape in map(shape_of, row[-2:]))
        return len(row) > 1 and are_bare and not (TIME.search(line) or re.search("[:=]", line))
    if headers.filled(row) == 2 and kinds(row)[headers.indent(row)] == Kind.TEXT:
        return False
    is_short = all(len(cell.split()) < 5 for cell in row)
    return is_short and headers.filled(row) > 1 and not CUT_LOG_LINE.search(row[0])
