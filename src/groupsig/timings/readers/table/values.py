"""From the cells of a table's columns of values to figures in base units."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from groupsig.timings.arrays import group
from groupsig.timings.blocks.cells import Table
from groupsig.timings.document import Document, shorten
from groupsig.timings.figures import Case, Figures, Spare
from groupsig.timings.readers.table import decimals
from groupsig.timings.readers.table.captions import NO_TIME, Captions
from groupsig.timings.readers.table.columns import Column
from groupsig.timings.readers.table.labels import Labels
from groupsig.timings.readers.table.roles import is_chosen
from groupsig.timings.readers.table.totals import without_totals
from groupsig.timings.schema import IDENTITY, Metric
from groupsig.timings.words.headings import Heading, says_time
from groupsig.timings.words.notation import Kind, Shape, gap_status, roughly, to_python
from groupsig.timings.words.units import (
    SECONDS,
    TIMED,
    Unit,
    hertz_in,
    noun_in,
    parse_clock,
    parse_unit,
)
from groupsig.timings.words.vocabulary import GOOD, names_operation


class Values:
    """One table's figures. Cells that differ only in their digits are described once."""

    def __init__(
        self,
        doc: Document,
        table: Table,
        columns: list[Column],
        labels: Labels,
        captions: Captions,
        marks: set[str],
    ) -> None:
        self.doc, self.table, self.labels, self.marks = doc, table, labels, marks
        self.columns, self.values = columns, labels.values
        self.roles = {column.role: column for column in reversed(columns)}
        self.notes = [column for column in columns if column.role == "note"]
        self.captions, self.caption = captions.units, captions.at(table.lines)
        # The corner of a matrix speaks for all of its columns: "Average time (ms)".
        corners = (c.heading for c in columns if c.role != "value" and not c.numeric)
        self.corner = next((heading for heading in corners if heading.unit), Heading(""))
        run = self.roles.get("run")
        self.sampled = bool(run and (run.figures or run.words))
        self.sampled |= any(column.trailing or column.heading.numbered for column in self.values)
        keys = [*(label.keys for label in labels.labels), labels.says, labels.counts, self.caption]
        keys += [c.codes for c in columns if c.role in ("unit", "status", "n", "batch", "clock")]
        self.alike = group(keys, len(table.lines))[0]
        self.cells = {c: self._cells(c, of) for of in self.values for c in (of, *of.trailing)}

    def _cells(
        self, column: Column, of: Column
    ) -> tuple[Column, np.ndarray, np.ndarray, np.ndarray]:
        """The rows that count, the number of each one's description, and each description's row."""
        labels, stat = self.labels, of.heading.stat
        used = np.array([said.stat != "unused" for said in labels.said])[labels.says]
        filled = column.kinds != Kind.EMPTY
        # Columns of samples may differ in length. Elsewhere a blank is a missing figure.
        repeats = self.sampled or labels.series.max() + 1 < (~labels.summary).sum()
        blanks = stat in (None, "mean") and column is of and (len(self.values) == 1 or not repeats)
        blanks = blanks and not (self.table.from_records and len(self.values) > 1)
        rows = np.flatnonzero(np.where(labels.summary, used & filled & (not stat), filled | blanks))
        codes = column.codes[rows]
        wording = (codes + 1) * (column.kinds[rows] != Kind.FIGURE)
        kind, firsts = group([self.alike[rows], column.shape_of[codes], wording], len(rows))
        return of, rows, kind, rows[firsts]

    def stated_units(self) -> Iterator[Unit | None]:
        """The units of time that the table states, and None if some figure lacks its unit."""
        for column, (of, _, _, firsts) in self.cells.items():
            for row in firsts[column.kinds[firsts] == Kind.FIGURE].tolist():
                unit = self._stated(of, row, column.shape(row))[0]
                given = self.doc.options.unit
                if unit is None or unit.metric in ("time", given and given.metric):
                    yield unit

    def figures(self, *, overrules: bool) -> list[Figures]:
        self._report()
        if column := next((column for column in self.values if column.surer), None):
            message = f"nothing says whether column {column.shown} holds times. Name each that does"
            remedy = self.doc.give(values=column.surer)
            raise self.doc.error(f"{message}, as in {remedy}.", self.table.line)
        found = {column: self._convert(column, overrules) for column in self.cells}
        parts = self._without_duplicates({column: pair[0] for column, pair in found.items()})
        means: dict[str, Figures] = {}
        for column, figures in parts.items():
            if column.heading.stat in (None, "mean"):
                means[column.heading.label] = figures
            elif column.heading.stat == "ci":
                nothing = figures.take(figures.line < 0)
                parts[column] = figures.beside(means.get(column.heading.label, nothing))
        spreads = [spread for column, (_, spread) in found.items() if column in parts]
        return [part for part in (*parts.values(), *spreads) if len(part.line)]

    def _report(self) -> None:
        by_role: dict[str, list[str]] = {}
        for column in self.columns:
            by_role.setdefault(column.role, []).append(column.shown)
        roles = (f"{role} = {', '.join(names[:12])}" for role, names in by_role.items())
        self.taken = "; ".join(roles)
        if not self.table.from_records:
            self.doc.note(f"columns: {self.taken} (--values, --labels, --ignore)", self.table.line)
        unused = np.array([said.stat == "unused" for said in self.labels.said])[self.labels.says]
        self.doc.skipped(self.table.lines[unused].tolist(), "a count, or a total of several series")

    def _error(self, message: str, column: Column, row: int) -> Exception:
        case = self.labels.case(row, self.cells[column][0], is_time=True)
        names = [f"{k} {shorten(str(v))}" for k, v in zip(IDENTITY, case.row) if v]  # noqa: B905
        names += [f"label {shorten(text)}" for text in case.loose]
        taken = ", ".join([*names, f"value {shorten(column.cell(row))}"])
        return self.doc.error(message, int(self.table.lines[row]), taken)

    def _convert(self, column: Column, overrules: bool) -> tuple[Figures, Figures]:
        """Return a column's figures, and the spreads that follow ± in its cells."""
        of, rows, kind, firsts = self.cells[column]
        shapes = [column.shape(row) for row in firsts.tolist()]
        described = [self._describe(column, row, overrules) for row in firsts.tolist()]
        cases, units = [case for case, _ in described], [unit for _, unit in described]
        numbers = self._floats(column, rows, units)[:, column.codes[rows]]

        def each(values: list[Any]) -> np.ndarray:
            if len(set(values)) == 1:
                return np.broadcast_to(values[0], len(kind))
            return np.array(values).take(kind)

        def scaled(figures: np.ndarray, by: list[Unit | None]) -> np.ndarray:
            times = each([unit.times if unit else np.nan for unit in by])
            return np.asarray(figures * times / each([unit.per if unit else 1.0 for unit in by]))

        pairs = zip(shapes, units, strict=True)
        seconds = [
            s.second_unit if u and s.second_unit not in (None, s.unit) else u for s, u in pairs
        ]
        first, second = scaled(numbers[0], units), scaled(numbers[1], seconds)
        percent = each([bool(unit and unit.base == "%") for unit in seconds]).astype(bool)
        second = np.where(percent, first * second / 100, second)
        eq, lt, gt = (
            each([c.row.relation == name for c in cases]).astype(bool)
            for name in ("eq", "lt", "gt")
        )
        low = np.where(eq | lt, np.nan, np.fmin(first, second))
        high = np.where(eq | gt, np.nan, np.fmax(first, second))
        raw = column.texts.take(column.codes[rows])
        raw[column.kinds[rows] == Kind.EMPTY] = None
        figures = Figures(
            cases, kind, self.table.lines[rows], np.where(eq, first, np.nan), low, high, raw
        )
        kept = each([case.row.unit is not None for case in cases]).astype(bool)
        figures = figures if kept.all() else figures.take(kept)
        if (of.heading.stat is None and not self.table.from_records) or len(self.values) == 1:
            figures = without_totals(self.labels, self.roles.get("run"), figures, rows[kept])

        stat = of.heading.spread or "ci"
        spread = np.flatnonzero(eq & ~np.isnan(second))
        widths = [case.with_row(stat=stat)._replace(table=0) for case in cases]
        spreads = Figures(widths, kind, self.table.lines[rows], second, low, high, raw).take(spread)
        return figures, spreads.around(first[spread]) if stat == "ci" else spreads

    def _floats(self, column: Column, rows: np.ndarray, units: list[Unit | None]) -> np.ndarray:
        known = set(filter(None, units))

        def ask(code: int, number: str) -> str:
            if self.doc.options.decimal or not known:
                return self.doc.options.decimal or "."
            if all(unit.base in ("B", "cycles") and unit.times == 1 for unit in known) and is_count:
                return "," if "." in number else "."
            as_point, as_comma = (float(to_python(number, mark)) for mark in ".,")
            point, comma = self.doc.give(decimal="point"), self.doc.give(decimal="comma")
            raise self._error(
                f"{shorten(number)} may be {as_point:g} or {as_comma:g}, and nothing else in the "
                f"file settles it. Give {point} for the first, or {comma} for the second.",
                column,
                int(np.argmax(column.codes == code)),
            )

        is_count = all(shape.times == 1 for shape in column.shapes) and not column.heading.stat
        # A spreadsheet that separates by semicolons groups digits by points.
        usual = None if self.table.delimiter == ";" or self.doc.options.decimal else "."
        proved = set() if self.doc.options.decimal else self.marks
        return decimals.floats(column, proved, usual, ask)

    def _describe(self, column: Column, row: int, overrules: bool) -> tuple[Case, Unit | None]:
        """Work out all of a cell but its digits. A case with no unit is left out."""
        of, text, shape = self.cells[column][0], column.cell(row), column.shape(row)
        heading, said = of.heading, self.labels.said[self.labels.says[row]]
        if shape.kind == Kind.TEXT and re.search(r"\d", text):
            message = f"{shorten(text)} is not a number with a known unit. Correct it"
            if self.table.from_records:
                message += f", or describe the lines to read with {self.doc.give(line=None)}"
            else:
                message += f"; or, if it is no measurement, give {self.doc.give(ignore=of.name)}"
            raise self._error(message + ".", column, row)
        outcome = self._beside("status", row)
        good = shape.kind == Kind.FIGURE and self._succeeded(outcome)
        unit, unit_from = self._unit(
            column, row, overrules=overrules, needed=good and text[0] != "-"
        )
        case = self.labels.case(row, of, is_time=not unit or unit.timed)
        noun = noun_in(re.sub(r"^[^/]*\d ?", "", text)) or noun_in(self._beside("unit", row))
        if noun and noun.lower() not in str((case.row[:7], case.loose)).lower():  # "8 sign/s"
            case = case._replace(spare=(*case.spare, Spare("operation", "quantity", noun)))
        stat: Any = heading.stat or said.stat or (not self.sampled and self.corner.stat)
        n = self._count("n", row) or int(self.labels.counts[row])
        batch = heading.batch or self._count("batch", row)
        if stat == "total" and not (n or batch) and not heading.stat:  # of steps, not of runs
            case, stat = case._replace(loose=(*case.loose, "total")), None
        is_counted = good and max(batch or 0, n) > 1
        if not stat and is_counted and unit and unit.metric in ("time", "cycles"):
            stat = self._of_one_or_all(column, row, unit, batch or n)
        if stat == "mean" and self.sampled and all(c.heading.stat == "mean" for c in self.values):
            stat = "mean" if said.stat else None  # each run's own mean
        spreads = any(c.heading.stat and c.heading.label == heading.label for c in self.values)
        is_sample = not stat and self.sampled
        kind = case.row._replace(
            metric=self._metric(unit or SECONDS, heading, said),
            stat=stat or ("sample" if is_sample else "reported"),
            relation=shape.relation if good else "eq",
            unit=unit and unit.base,
            level=heading.level,
            n=None if is_sample else n or None,
            batch=batch,
            clock_hz=self._clock(row),
            note="; ".join(filter(None, (c.cell(row) for c in self.notes))) or None,
            unit_from=unit_from,
        )
        if not good:
            reason = text if self._succeeded(outcome) else outcome
            kind = kind._replace(status=gap_status(reason), note=kind.note or reason or None)
        may_repeat = not (stat or is_sample or spreads)
        return case._replace(row=kind, table=self.table.line * may_repeat), unit if good else None

    def _of_one_or_all(self, column: Column, row: int, unit: Unit, batch: int) -> str | None:
        """Beside a loop count, a time may be that of one operation or that of the loop."""
        says_each = bool(re.search("/| per ", column.cell(row) + self._beside("unit", row)))
        heading = column.heading
        says_each = says_each or (names_operation(heading.label) and not heading.timed)  # "sign_ms"
        if is_chosen(column, self.doc.options.values) or heading.each or says_each:
            return None
        for other in (other for other in self.values if other is not column):
            known = other.shape(row).unit or other.heading.unit
            if other.heading.stat not in (None, "mean"):  # with a spread, or with the total
                return None
            if not known:
                continue
            figure = roughly(other.cell(row), known)
            each = 1 / figure if known.metric == "rate" and figure else figure
            if known.metric == "rate" or other.heading.stat or other.heading.each:
                return "total" if roughly(column.cell(row), unit) > each * batch**0.5 else None
        if (
            heading.batch or self._count("batch", row) or 0
        ) < 2:  # beside a number of runs, it is their mean
            return None
        names = self._names()
        one, whole = self.doc.give(values=names), self.doc.give(totals=names)
        message = "this may be the time of one operation, or of all the iterations."
        raise self._error(f"{message} Give {one} for one, or {whole} for all.", column, row)

    def _names(self, but: Column | None = None) -> list[str] | str:
        """The columns of times, for a remedy that chooses columns and must lose none."""
        timed = (c for c in self.values if not c.heading.unit or c.heading.unit.timed)
        names = [column.name for column in timed if column is not but]
        return names[0] if len(names) == 1 else names

    def _succeeded(self, outcome: str) -> bool:
        if not outcome:
            return True
        header = self.roles["status"].heading
        if outcome.lower() in ("true", "false", "yes", "no"):
            return (outcome.lower() in ("true", "yes")) != (header.stat == "ci")  # under "error"
        if re.fullmatch(r"-?\d+|0x[0-9a-fA-F]+", outcome):
            # 0 is success as a return code, and failure under a header like "ok".
            is_flag = header.text.lower() in ("ok", "success", "passed", "valid", "verified")
            return bool(outcome.strip("0x")) == is_flag
        return bool(GOOD.fullmatch(outcome.strip("✓✔✅[]() ") or "ok"))

    def _beside(self, role: str, row: int) -> str:
        return self.roles[role].cell(row) if role in self.roles else ""

    def _count(self, role: str, row: int) -> int | None:
        """A count is whole, so any mark before three digits groups them."""
        digits = re.sub(r"[.,'’ _](?=\d{3}\b)|[.,]0\b", "", self._beside(role, row))
        found = re.fullmatch(r"([0-9]{1,15}(?:[eE]\+?0?[0-9])?)([kKM]?)", digits)
        times = {"": 1, "M": 10**6}.get(found[2], 1000) if found else 0
        return int(float(found[1]) * times) or None if found else None

    def _clock(self, row: int) -> float | None:
        text = self._beside("clock", row)
        if not text or parse_clock(text):
            return parse_clock(text)
        number = re.sub(r",(?=\d{3}\b)", "", text).replace(",", ".")
        rate = float(number) if re.fullmatch(r"[0-9]+\.?[0-9]*(e\+?\d\d?)?", number) else 0
        return rate * (hertz_in(self.roles["clock"].heading.text) or 1) or None

    @staticmethod
    def _metric(unit: Unit, heading: Heading, said: Heading) -> Metric:
        if unit.metric == "time" and (heading.cpu or said.cpu):
            return "cpu_time"
        is_memory = unit.metric == "size" and (heading.memory or said.memory)
        return "memory" if is_memory else unit.metric

    def _stated(self, of: Column, row: int, shape: Shape) -> tuple[Unit | None, str | None]:
        """The unit that the file states for a cell, and where. NO_TIME for other things."""
        said = self.labels.said[self.labels.says[row]]
        beside, above = parse_unit(self._beside("unit", row)) or said.unit, of.heading.unit
        if shape.unit:
            return shape.unit, "cell"
        # A header that names another kind of quantity is not covered by the column of units.
        if beside and (not above or above.metric == beside.metric or said.unit):
            return beside, "column"
        if said.other and (not above or said.text):
            return NO_TIME, None
        caption = self.captions[self.caption[row]]
        if above == parse_unit("cycles") and caption and caption.metric == "cycles":
            return caption, "header"  # "in thousands"
        if above or self.corner.unit:
            return above or self.corner.unit, "header"
        others = (c for c in self.values if c is not of and c.heading.stat != "total")
        if of.heading.stat and any(c.heading.unit or c.units for c in others):
            return NO_TIME, None  # "total" or "error" beside times that have their unit
        if any(h.unit for h in self.labels.said) and not caption:  # "Pairings" below "Sign (ms)"
            case = self.labels.case(row, of, is_time=True)
            names = str((case.row[:7], case.loose))
            if shape.whole and not (names_operation(names) or says_time(names)):
                return NO_TIME, None
        return caption, "header"

    def _unit(
        self, column: Column, row: int, *, overrules: bool, needed: bool
    ) -> tuple[Unit | None, str | None]:
        given = self.doc.options.unit
        unit, unit_from = self._stated(self.cells[column][0], row, column.shape(row))
        if unit == NO_TIME:
            self.doc.skipped([self.table.lines[row]] * (len(self.values) == 1), "no time")
            return None, None
        if given and (unit is None or (overrules and unit.metric in ("time", given.metric))):
            return given, "user"
        if unit is None and needed:
            written = self._beside("unit", row)
            cause = f"{shorten(written)} is no known unit" if written else "no unit is stated"
            message = f"{cause}, and none is guessed from the size of the numbers."
            units = "where UNIT is ns, us, ms, s, cycles or kcycles, with any factor in the header"
            alone = (
                "" if self.doc.alone else " A plain --unit serves all the files that state none."
            )
            raise self._error(
                f"{message} Give {self.doc.give(unit=None)}, {units}.{alone}", column, row
            )
        other = next(iter(column.units), SECONDS)
        return unit or other, unit_from if unit else None

    def _without_duplicates(self, parts: dict[Column, Figures]) -> dict[Column, Figures]:
        """Two columns may not give the same figure of one series, unless they agree."""
        seen: dict[object, Column] = {}
        for column, figures in list(parts.items()):
            heading = column.heading
            metrics = {c.row.metric for c in figures.cases if c.row.status == "ok" and c.row.unit}
            if not metrics & set(TIMED) or heading.numbered or column not in self.values:
                continue
            first = seen.setdefault(
                (heading.label, heading.stat, heading.level, heading.batch, *sorted(metrics)),
                column,
            )
            one, other = parts[first].value, figures.value
            if first is column or is_chosen(column, self.doc.options.values):
                continue
            agree = len(one) == len(other) and np.allclose(one, other, 1e-2, 0, equal_nan=True)
            if agree or heading.stat not in (None, "mean"):
                del parts[column]
            elif np.intersect1d(parts[first].line, figures.line).size:
                raise self.doc.error(
                    f"columns {first.shown} and {column.shown} are equally likely to be the "
                    f"measurement. Give {self.doc.give(values=self._names(but=column))}, or "
                    f"{self.doc.give(values=self._names(but=first))}.",
                    self.table.line,
                    self.taken,
                )
        return parts
