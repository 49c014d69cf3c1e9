"""From the cells of one column to figures in base units."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from groupsig.timings.arrays import group
from groupsig.timings.document import shorten
from groupsig.timings.notation import Kind, Shape, gap_status
from groupsig.timings.schema import Metric, Row
from groupsig.timings.tables.body import Body, Measure
from groupsig.timings.units import SECONDS, Unit, parse_unit

UNSTATED_SPREAD = "± of unstated kind"

_GOOD = re.compile(
    r"ok(ay)?|pass(ed)?|success(ful)?|valid|done|completed?|finished|measured|none|-|[✓✔✅]", re.I
)


@dataclass
class Cells:
    """Figures as parallel arrays. `kinds[kind[i]]` holds all of one but its digits."""

    label: str
    kinds: list[Row]
    kind: np.ndarray
    row: np.ndarray
    code: np.ndarray
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def take(self, which: np.ndarray) -> "Cells":
        arrays = ("kind", "row", "code", "value", "low", "high")
        return replace(self, **{name: getattr(self, name)[which] for name in arrays})


def convert(
    body: Body, measure: Measure, floats: list[np.ndarray], stated: Unit | None
) -> tuple[Cells, Cells]:
    """Return a column's figures, and the spreads that follow ± in its cells."""
    grid, rows, codes = body.grid, measure.rows, measure.codes
    infinite = np.isinf(floats[0]) | np.isinf(floats[-1])
    wordings = codes * (grid.kind_of.take(codes) != Kind.FIGURE)
    keys = [grid.shape_of.take(codes), wordings, infinite]
    if not body.plain.all():
        keys.append(pd.factorize(body.labels.stats[rows])[0])
    keys += [
        c.codes[rows] for role, c in body.roles.items() if role in ("unit", "status", "metric")
    ]
    kind, firsts = group(keys, len(rows))

    shapes = [grid.shapes[grid.shape_of[codes[i]]] for i in firsts]
    describer = _Describer(body, measure, stated)
    described = [
        describer.describe(int(rows[i]), grid.texts[codes[i]], shape, bool(infinite[i]))
        for i, shape in zip(firsts, shapes, strict=True)
    ]
    kinds, units = [row for row, _ in described], [unit for _, unit in described]
    second_units = [
        shape.second_unit if unit and shape.second_unit not in (None, shape.unit) else unit
        for shape, unit in zip(shapes, units, strict=True)
    ]

    def each(values: list[Any]) -> np.ndarray:
        return np.array(values[0]) if len(set(values)) == 1 else np.array(values)[kind]

    def scaled(figures: np.ndarray, by: list[Unit | None]) -> Any:
        times = each([unit.times if unit else np.nan for unit in by])
        return figures * times / each([unit.per if unit else 1.0 for unit in by])

    absent = np.broadcast_to(np.nan, len(rows))
    first = scaled(floats[0], units)
    second = scaled(floats[1], second_units) if floats[1:] else absent
    percent = each([bool(unit and unit.base == "%") for unit in second_units])
    if percent.any():
        second = np.where(percent, first * second / 100, second)
    eq, lt, gt = (each([row.relation == name for row in kinds]) for name in ("eq", "lt", "gt"))
    if eq.all():
        value, low, high = first, absent, absent
    else:
        value = np.where(eq, first, np.nan)
        low = np.where(eq | lt, np.nan, np.fmin(first, second))
        high = np.where(eq | gt, np.nan, np.fmax(first, second))
    cells = Cells(measure.heading.label, kinds, kind, rows, codes, value, low, high)

    spread = eq & ~np.isnan(second)
    stat: Any = measure.heading.spread or "ci"
    spreads = replace(cells, kinds=[row._replace(stat=stat) for row in kinds], value=second)
    spreads = spreads.take(np.flatnonzero(spread))
    return cells, around(spreads, cells) if stat == "ci" and spread.any() else spreads


def around(widths: Cells, centres: Cells) -> Cells:
    """Turn half-widths into intervals about the figures of the same rows."""
    centre = np.full(max(widths.row.max(initial=0), centres.row.max(initial=0)) + 1, np.nan)
    centre[centres.row] = centres.value
    middle, halved = centre[widths.row], ~np.isnan(widths.value)
    intervals = replace(
        widths,
        kinds=[
            row._replace(relation="range", note=None if row.level else UNSTATED_SPREAD)
            for row in widths.kinds
        ],
        value=np.full(len(middle), np.nan),
        low=np.where(halved, middle - widths.value, widths.low),
        high=np.where(halved, middle + widths.value, widths.high),
    )
    return intervals.take(~np.isnan(intervals.low + intervals.high))


class _Describer:
    """Works out the metric, statistic, unit and status of a cell."""

    def __init__(self, body: Body, measure: Measure, stated: Unit | None) -> None:
        self.body, self.doc, self.stated = body, body.doc, stated
        self.heading, self.name = measure.heading, measure.column.name
        self.overruled = False

    def describe(
        self, row: int, text: str, shape: Shape, infinite: bool
    ) -> tuple[Row, Unit | None]:
        body, heading, line = self.body, self.heading, int(self.body.lines[row])
        if shape.kind == Kind.TEXT and re.search(r"\d", text):
            raise self.doc.error(
                f"{shorten(text)} in column {self.name} is not a number with a known unit. "
                "Correct it; or, if the column is no measurement, give --labels or --ignore.",
                line,
            )
        outcome = self._beside("status", row)
        good = shape.kind == Kind.FIGURE and not infinite and self._succeeded(outcome)
        unit, unit_from = self._unit(row, shape, line, needed=good)
        stat: Any = heading.stat or body.labels.stats[row] or body.corner.stat
        if not stat or (body.sampled and stat == body.corner.stat and body.plain[row]):
            stat = "sample" if body.sampled else "reported"
        kind = Row(
            metric=self._metric(unit, row),
            stat=stat,
            unit=unit.base,
            level=heading.level,
            unit_from=unit_from,
        )
        if good:
            return kind._replace(relation=shape.relation), unit
        reason = text if self._succeeded(outcome) else outcome
        return kind._replace(status=gap_status(reason), note=reason or None), None

    def _succeeded(self, outcome: str) -> bool:
        if not outcome:
            return True
        header = self.body.roles["status"].heading
        if outcome.lower() in ("true", "false", "yes", "no"):
            return (outcome.lower() in ("true", "yes")) != (header.stat == "ci")  # under "error"
        if re.fullmatch(r"-?\d+|0x[0-9a-fA-F]+", outcome):
            # 0 is success as a return code, and failure under a header like "ok".
            is_flag = header.text.lower() in ("ok", "success", "passed", "valid")
            return bool(outcome.strip("0x")) == is_flag
        return bool(_GOOD.fullmatch(outcome))

    def _beside(self, role: str, row: int) -> str:
        column = self.body.roles.get(role)
        return str(self.body.grid.texts[column.codes[row]]) if column else ""

    def _metric(self, unit: Unit, row: int) -> Metric:
        if unit.metric == "time" and self.heading.cpu:
            return "cpu_time"
        memory = self.heading.memory or self._beside("metric", row).lower() == "memory"
        return "memory" if unit.metric == "size" and memory else unit.metric

    def _unit(self, row: int, shape: Shape, line: int, needed: bool) -> tuple[Unit, str | None]:
        written, given = self._beside("unit", row), self.doc.options.unit
        in_column = parse_unit(written)
        if written and not in_column and not (given or shape.unit or self.heading.unit) and needed:
            raise self.doc.error(
                f"unknown unit {shorten(written)}. Correct it, or give --unit.", line
            )
        candidates = [
            (shape.unit, "cell"),
            (in_column, "column"),
            (self.heading.unit or self.body.corner.unit or self.stated, "header"),
        ]
        # A header that names another kind of quantity is not covered by the column of units.
        if in_column and self.heading.unit and in_column.metric != self.heading.unit.metric:
            del candidates[1]
        unit, unit_from = next(((u, place) for u, place in candidates if u), (None, None))
        if given and (unit is None or unit.metric in ("time", given.metric)):
            if unit not in (None, given) and not self.overruled:
                self.overruled = True
                self.doc.warn(
                    f"--unit overrules the unit stated for column {self.name}. If it is meant for "
                    "another file, import that one alone first, and save it with -o.",
                    line,
                )
            return given, "user"
        if unit is None and needed:
            raise self.doc.error(
                f"column {self.name} states no unit, and none is guessed from the size of the "
                "numbers. Give --unit (ns, us, ms, s or cycles), or unit= in Python.",
                line,
            )
        return unit or SECONDS, unit_from
