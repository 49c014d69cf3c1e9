"""Columns that look like measurements, and may not be."""

import numpy as np

from groupsig.timings.tables.body import Body, Measure
from groupsig.timings.tables.figures import Cells

# Seconds since 1970, for dates from 2001 to 2065.
_EPOCH = (1e9, 3e9)


def without_timestamps(body: Body, floats: dict[Measure, list[np.ndarray]]) -> list[Measure]:
    """Leave out a column that tells the time of day, or stop if there is no other."""
    if body.doc.options.values:
        return body.measures
    clocks = [m for m in body.measures if _is_clock(m, floats[m][0], body)]
    if len(clocks) == len(body.measures) and clocks:
        raise body.doc.error(
            f"column {clocks[0].column.name} only rises, as timestamps do. If it holds durations, "
            "name it with --values; if not, record the differences.",
            body.line,
        )
    for measure in clocks:
        measure.column.role = "timestamp"
    return [measure for measure in body.measures if measure not in clocks]


def _is_clock(measure: Measure, figures: np.ndarray, body: Body) -> bool:
    unit = measure.heading.unit
    if body.plain[:100].all() and (np.diff(figures[:100]) < 0).any():
        return False
    figures = figures[np.isfinite(figures) & body.plain[measure.rows]]
    if len(figures) < 2 or measure.heading.stat or (unit and unit.metric != "time"):
        return False
    if (np.diff(figures) < 0).any() or figures[0] == figures[-1]:
        return False
    start, end = figures[0], figures[-1]
    is_date = any(_EPOCH[0] < start / per < _EPOCH[1] for per in (1, 1e3, 1e6, 1e9))
    if is_date and (start > 1e12 or end - start < start * 1e-4):
        return True
    # Samples that were sorted also rise, but from the shortest, which is seldom so far below.
    steady = len(figures) >= 8 and len(np.unique(figures)) == len(figures)
    steps = np.diff(figures)
    return bool(steady and body.sampled and end > 4 * start and steps.max() < 5 * np.median(steps))


def without_duplicates(body: Body, parts: dict[Measure, Cells]) -> list[Cells]:
    """Two columns may not give the same figure of one series, unless they agree."""
    seen: dict[object, Measure] = {}
    kept = []
    for measure, cells in parts.items():
        heading = measure.heading
        metrics = frozenset(kind.metric for kind in cells.kinds if kind.status == "ok")
        first = seen.setdefault((heading.label, heading.stat, heading.level, metrics), measure)
        if first is measure or (heading.numbered and first.heading.numbered) or not metrics:
            kept.append(cells)
            continue
        one, other = parts[first].value, cells.value
        if len(one) != len(other) or not np.allclose(one, other, 1e-3, 0, equal_nan=True):
            raise body.doc.error(
                f"columns {first.column.name} and {measure.column.name} are equally likely to be "
                "the measurement. Choose one with --values.",
                body.line,
            )
        measure.column.role = "duplicate"
    return kept


def _ends_in_a_summary(body: Body, floats: dict[Measure, list[np.ndarray]]) -> bool:
    if len(body.lines) < 4 or not body.plain.all() or body.lines[-1] == body.lines[-2] + 1:
        return False
    columns = [figures[0][~np.isnan(figures[0])] for figures in floats.values()]
    return all(
        len(c) > 1 and np.isclose(c[-1], [c[:-1].mean(), c[:-1].sum()], 0.01, 0).any()
        for c in columns
    )


def warn_of_roles(body: Body, floats: dict[Measure, list[np.ndarray]]) -> None:
    """Warn where a guess about a column changes what the figures mean."""
    doc, labels = body.doc, body.labels
    for column, texts in zip(labels.columns, labels.texts, strict=True):
        if column.guessed and len(texts) > 2:
            doc.warn(
                f"column {column.name} is taken as a parameter, so each of its values makes a "
                f"series. If it is none, give --ignore {column.name}; if it holds times, --values.",
                body.line,
            )
    if len(labels.firsts) == 1 and _ends_in_a_summary(body, floats):
        doc.warn(
            "this line stands apart, and is the mean or sum of those above. It is read as a "
            "sample: if it is none, label it 'Average' or remove it.",
            int(body.lines[-1]),
        )
    if "batch" in body.roles and not any(m.heading.stat for m in body.measures):
        doc.warn(
            f"the figures are taken as those of one operation, and column "
            f"{body.roles['batch'].name} as a loop count. If they cover the whole loop, put "
            "'total' in their header.",
            body.line,
        )
