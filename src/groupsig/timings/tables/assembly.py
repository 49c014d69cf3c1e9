"""From a grid of cells to rows of the schema."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from groupsig.timings.arrays import group, numbered, places_of
from groupsig.timings.document import Document
from groupsig.timings.frames import from_columns
from groupsig.timings.notation import Kind, shape_of
from groupsig.timings.schema import IDENTITY
from groupsig.timings.tables import doubts, headings
from groupsig.timings.tables.body import Body
from groupsig.timings.tables.decimals import Numbers
from groupsig.timings.tables.delimited import DELIMITER_NAMES
from groupsig.timings.tables.figures import Cells, around, convert
from groupsig.timings.tables.grid import Grid, select
from groupsig.timings.tables.layout import find_tables
from groupsig.timings.tables.preamble import apply_facts, check_unchanged, unit_in
from groupsig.timings.tables.roles import check_chosen
from groupsig.timings.tables.series import Name
from groupsig.timings.units import Unit, hertz_in

_KIND_FIELDS = ("metric", "stat", "relation", "unit", "level", "status", "note", "unit_from")


def read_grid(doc: Document, grid: Grid) -> pd.DataFrame:
    """Read every table in the grid."""
    grid = select(doc, grid)
    preamble, tables = find_tables(doc, grid)
    if not tables:
        raise doc.error(
            "no measurement was found: no line has a number in a field of its own. "
            "Check --delimiter, or write a CSV such as: scheme,operation,time_ms"
        )
    if grid.delimiter:
        name = DELIMITER_NAMES.get(grid.delimiter, repr(grid.delimiter))
        doc.note(f"fields are separated by {name} (--delimiter)")
    if preamble:
        doc.facts.setdefault("preamble", []).extend(preamble[:200])
        doc.note(f"what is above line {grid.lines[tables[0].start]} is kept as metadata")
    check_chosen(doc, tables)

    bodies = [Body(doc, grid, table) for table in tables]
    evidence = {mark for body in bodies for m in body.measures for mark in m.numbers.evidence}
    if "," in evidence:
        doc.note("the decimal mark is a comma")
    titled = len(tables) > 1 or doc.options.cells is not None
    in_preamble, frames = unit_in(preamble), []
    for body in bodies:
        title = body.table.title
        stated = unit_in([title]) or in_preamble
        name = headings.parse(title).label if titled else ""
        with np.errstate(over="ignore", invalid="ignore"):
            frames.append(_read_body(body, name, stated, evidence))
    rows = pd.concat(frames, ignore_index=True) if len(frames) > 1 else frames[0]
    filled = apply_facts(doc, rows, preamble)
    check_unchanged(doc, grid, tables, preamble, filled)
    return rows


def _read_body(body: Body, title: str, stated: Unit | None, evidence: set[str]) -> pd.DataFrame:
    floats = {measure: measure.numbers.floats(body.doc, evidence) for measure in body.measures}
    measures = doubts.without_timestamps(body, floats)
    converted = {m: convert(body, m, floats[m], stated) for m in measures}
    figures = {measure: cells for measure, (cells, _) in converted.items()}
    centres = {m.heading.label: figures[m] for m in measures if m.heading.stat in (None, "mean")}
    for measure in measures:
        if measure.heading.stat == "ci":
            widths = figures[measure]
            figures[measure] = around(
                widths, centres.get(widths.label, widths.take(widths.row < 0))
            )
    parts = doubts.without_duplicates(body, figures)
    parts += [spreads for _, spreads in converted.values()]
    parts = [cells for cells in parts if len(cells.row)]
    doubts.warn_of_roles(body, floats)
    body.report()
    if not parts:
        raise body.doc.error("no measurement was found. Name its column with --values.", body.line)
    if stated and any(m.heading.unit is None for m in measures) and "unit" not in body.roles:
        body.doc.note("the text above the table gives the unit, where a column has none (--unit)")
    return _frame(body, parts, title, evidence)


def _frame(body: Body, parts: list[Cells], title: str, evidence: set[str]) -> pd.DataFrame:
    names: dict[Name, int] = {}
    labels = dict.fromkeys(cells.label for cells in parts)
    headed = any(labels) and (
        any(map(headings.OPERATION.search, labels)) or not body.labels.name_operations()
    )
    series_of = {
        label: np.array(
            [names.setdefault(n, len(names)) for n in body.labels.names(title, label, headed)]
        )
        for label in labels
    }
    kinds = list(dict.fromkeys(one for cells in parts for one in cells.kinds))
    join = _joiner([cells.row for cells in parts])
    row, code = join([cells.row for cells in parts]), join([cells.code for cells in parts])
    series = join([series_of[c.label].take(body.labels.numbers.take(c.row)) for c in parts])
    kind = np.zeros(len(row), np.intp)
    if len(kinds) > 1:
        place = {one: i for i, one in enumerate(kinds)}
        kind = join([np.array([place[one] for one in c.kinds]).take(c.kind) for c in parts])

    columns: dict[str, Any] = {"line": body.lines.take(row), "origin": "imported"}
    bounded = any(one.relation != "eq" for one in kinds)
    for field in ("value", "low", "high") if bounded else ("value",):
        columns[field] = join([getattr(cells, field) for cells in parts])
    for i, field in enumerate(IDENTITY):
        columns[field] = _spread([name[i] for name in names], series)
    for field in _KIND_FIELDS:
        columns[field] = _spread([getattr(one, field) for one in kinds], kind)
    texts = body.grid.texts
    columns["raw"] = texts.take(code)
    columns["raw"][code == 0] = None
    if "note" in body.roles:
        noted = body.roles["note"].codes[row]
        columns["note"] = np.where(noted > 0, texts[noted], columns["note"])
    for role in ("n", "batch"):
        if role in body.roles:
            columns[role] = _counts(body, role)[row]
    if "clock" in body.roles:
        clock = body.roles["clock"]
        rates = Numbers(body.grid, clock.codes, body.lines).floats(body.doc, evidence)[0]
        columns["clock_hz"] = np.where(rates > 0, rates, np.nan)[row]
        columns["clock_hz"] *= hertz_in(clock.heading.text) or 1

    is_sample = np.array([one.stat == "sample" for one in kinds]).take(kind)
    counted = pd.factorize(np.array([f"{one.metric} {one.stat == 'sample'}" for one in kinds]))[0]
    numbers = group([series, counted[kind]], len(row))[0] if counted.any() else series
    run = np.zeros(len(row), np.int64)
    for places in places_of(numbers):
        run[places] = np.arange(1, len(places) + 1)
    columns["run"] = pd.arrays.IntegerArray(run, ~is_sample)
    return from_columns(columns, len(row))


def _joiner(rows: list[np.ndarray]) -> Callable[[list[np.ndarray]], np.ndarray]:
    """Return a function that joins an array for each column, in the order of the file's lines."""
    if len(rows) == 1:
        return lambda arrays: arrays[0]
    if all(np.array_equal(some, rows[0]) for some in rows) and np.diff(rows[0]).all():
        return lambda arrays: np.stack(arrays, axis=1).ravel()
    order = np.argsort(np.concatenate(rows), kind="stable")
    return lambda arrays: np.concatenate(arrays).take(order)


def _spread(values: list[Any], numbers: np.ndarray) -> Any:
    return values[0] if len(set(values)) == 1 else np.array(values, dtype=object).take(numbers)


def _counts(body: Body, role: str) -> np.ndarray:
    """A count is whole, so any mark between three digits groups them."""
    places, codes = numbered(body.roles[role].codes)
    counts = []
    for text in body.grid.texts[codes]:
        digits = re.sub(r"[.,'’ _](?=\d{3}\b)|[.,]0\b", "", text)
        is_count = shape_of(text).kind == Kind.FIGURE and re.fullmatch(r"\d+([eE]\+?\d)?", digits)
        counts.append(float(digits) or np.nan if is_count else np.nan)
    return np.array(counts).take(places)
