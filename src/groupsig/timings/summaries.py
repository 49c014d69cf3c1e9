"""One row per series. Nothing is pooled across files, and no gap is filled."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, get_args

import numpy as np
import pandas as pd

from groupsig.core.errors import ParameterError, TimingFileError
from groupsig.timings import precision
from groupsig.timings.arrays import by_value, group, places_of
from groupsig.timings.frames import as_rows, conform, distinct
from groupsig.timings.schema import IDENTITY, Metric, Row
from groupsig.timings.words.notation import digits
from groupsig.timings.words.units import TIMED

TIME_METRICS = TIMED  # a series takes its seconds from the first of these that gives a figure
FIGURES = ("mean", "stddev", "median", "min", "max", "low", "high", "ci_low", "ci_high")
_FACTS = (
    "ci_level",
    "relation",
    "status",
    "note",
    "origin",
    "mean_from",
    "derived_from",
    "source",
    "purpose",
)

Figures = dict[str, Any]


def summary(rows: pd.DataFrame, *, metric: str = "time", margins: bool = False) -> pd.DataFrame:
    """Return one row per series, in order of first appearance. An unknown is empty.

    The columns are the seven that name a series, then:

    - `n`, `mean_s`, `stddev_s`, `median_s`, `min_s`, `max_s`
    - `low_s`, `high_s`, `relation`: a bound ("lt", "gt") or a "range" given in place of a figure
    - `ci_low_s`, `ci_high_s`, `ci_level`: an interval that the file states
    - `status`, `note`, `origin`, `source`, `purpose`
    - `mean_from`: "sample", "mean", "total" or "reported" (a figure of unstated kind)
    - `derived_from`: "rate", "cycles" or "cpu_time" if the seconds come from those

    Sizes and counts are left out. Ask for them with `metric="size"`, `"other"` and so on: the
    figures then lose their `_s`, and each `unit` has a row of its own.

    `margins=True` adds `margin_s`, by which the mean may be off with 95% confidence. It allows for
    runs that resemble each other, as the deviation over the root of n does not.
    """
    table = with_samples(rows, metric)
    if margins:
        known = table[["mean", "stddev", "n"]].astype(float).to_numpy()
        pairs = zip(known, table["samples"], strict=True)
        table["margin"] = np.array([precision.margin(a, b, n, runs) for (a, b, n), runs in pairs])
    in_seconds = [*FIGURES, "margin"] if metric == "time" else []
    table = table.drop(columns=["samples", "batched"])
    return table.rename(columns={name: f"{name}_s" for name in in_seconds})


def with_samples(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """`summary` with no `_s` in its names, and with each series' `samples` in their order.

    `batched` says whether a sample is the average of several runs.
    """
    if metric not in get_args(Metric):
        raise ParameterError(f"unknown metric {metric!r}: use one of {', '.join(get_args(Metric))}")
    rows = conform(rows)
    timed = metric == "time"
    wanted = TIME_METRICS if timed else (metric,)
    if not set(distinct(rows, "metric")) <= set(wanted):
        rows = rows[rows["metric"].isin(wanted)]
    names = [*IDENTITY] if timed else [*IDENTITY, "unit"]
    records = [
        {name: getattr(series.first, name) for name in [*names, "source"]}
        | {"samples": np.empty(0), "batched": series.batched}
        | _outcome(series, _seconds(series) if timed else _figures(series, metric))
        for series in _split(rows, [*names, "source", "origin", "metadata"])
    ]
    columns = [*names, "n", *FIGURES, *_FACTS, "samples", "batched"]
    table = pd.DataFrame(records, columns=columns, dtype=object)
    table = table.where(table.notna(), None)
    types: dict[str, Any] = {"n": "Int64", "batched": bool}
    return table.astype(types | dict.fromkeys([*FIGURES, "ci_level"], float))


class _Series:
    """The rows of one series: good samples as arrays, and all else as rows."""

    def __init__(self, first: Row) -> None:
        self.first = first
        self.batched = False
        self.samples: dict[str, np.ndarray] = {}
        self.clocks: dict[str, np.ndarray] = {}
        self.sample_rows: dict[str, Row] = {}
        self.stated: dict[str, list[Row]] = defaultdict(list)


def _split(rows: pd.DataFrame, keys: list[str]) -> Iterator[_Series]:
    if rows.empty:
        return
    values, clocks = rows["value"].to_numpy(), rows["clock_hz"].to_numpy()
    batched = (rows["batch"] > 1).to_numpy(bool, na_value=False)
    kind_of, kinds = _numbered(rows, [*keys, "metric", "stat", "status"], np.isnan(values))

    # Good samples are many, so only the first of each series is ever made a Row.
    found: dict[tuple[object, ...], _Series] = {}
    owners: list[_Series | None] = []
    for row, places in zip(as_rows(rows.iloc[kinds]), places_of(kind_of), strict=True):
        name = tuple(getattr(row, key) for key in keys)
        series = found.get(name) or found.setdefault(name, _Series(row))
        good = row.stat == "sample" and row.status == "ok" and row.value is not None
        owners.append(None if good else series)
        if good:
            series.samples[row.metric], series.clocks[row.metric] = values[places], clocks[places]
            series.sample_rows[row.metric] = row
            series.batched |= bool(batched[places].any())
    others = np.flatnonzero(np.array([owner is not None for owner in owners])[kind_of])
    for row, kind in zip(as_rows(rows.iloc[others]), kind_of[others], strict=True):
        if owner := owners[kind]:
            owner.stated[row.metric].append(row)
    yield from found.values()


def _numbered(rows: pd.DataFrame, names: list[str], also: np.ndarray) -> tuple[Any, Any]:
    return group([also, *(by_value(rows[name].to_numpy())[0] for name in names)], len(rows))


def seconds_by_metric(rows: pd.DataFrame) -> Iterator[tuple[Row, dict[str, float]]]:
    """For each series of one file: its first row, and the mean time that each metric gives."""
    for series in _split(rows, list(IDENTITY)):
        means = {m: _figures(series, m, to_seconds=True).get("mean") for m in TIME_METRICS}
        yield series.first, {metric: mean for metric, mean in means.items() if mean}


def _seconds(series: _Series) -> Figures:
    candidates = {metric: _figures(series, metric, to_seconds=True) for metric in TIME_METRICS}
    candidates = {metric: figures for metric, figures in candidates.items() if figures}
    if not candidates:
        _require_clock(series)
        return {}
    # A time that was rounded to zero, or is only a bound, gives way to a rate that has digits.
    usable = [
        m for m, figures in candidates.items() if figures.get("mean") or figures.get("median")
    ]
    metric = (usable or list(candidates))[0]
    if metric == "time" and "rate" in usable and _is_coarse(series, candidates["rate"].get("mean")):
        metric = "rate"
    return candidates[metric] | {"derived_from": None if metric == "time" else metric}


def _is_coarse(series: _Series, by_rate: float | None) -> bool:
    """Say whether the stated time is the rate's, rounded to a digit or two: 0.0009 s, 1070/s."""
    found = {}
    for metric in ("time", "rate"):
        for row in series.stated[metric]:
            if row.stat in ("mean", "reported") and row.value and row.raw:
                found[metric] = digits(row.raw) or "0", row.value
    if len(found) < 2 or not by_rate or len(found["time"][0]) >= min(4, len(found["rate"][0])):
        return False
    written, time = found["time"]
    return abs(by_rate - time) * int(written) <= time


def _require_clock(series: _Series) -> None:
    counted = [row for row in series.stated["cycles"] if row.status == "ok"]
    row = series.sample_rows.get("cycles") or next(iter(counted), None)
    if row is not None and row.clock_hz is None:
        raise TimingFileError(
            f"{row.source or row.device}{f', line {row.line}' if row.line else ''}: the figures "
            "are in cycles, and seconds need a clock rate. Give --clock-hz (clock_hz= in Python), "
            "or keep the cycles with `import --metric cycles`."
        )


def _figures(series: _Series, metric: str, *, to_seconds: bool = False) -> Figures:
    stated = [row for row in series.stated[metric] if row.status == "ok"]
    if not stated and metric not in series.samples:
        return {}
    samples = series.samples.get(metric, np.empty(0))
    if to_seconds and metric == "rate":
        stated = [row for row in map(_inverted, stated) if row]
        samples = 1 / samples[samples > 0]
    elif to_seconds and metric == "cycles":
        stated = [_divided(row, row.clock_hz) for row in stated if row.clock_hz]
        samples = samples / series.clocks.get(metric, 1.0)
        samples = samples[~np.isnan(samples)]

    with np.errstate(over="ignore", invalid="ignore"):
        bounds = [row for row in stated if row.relation != "eq" and row.stat == "sample"]
        if bounds:
            return _censored(samples, bounds)
        return _from_samples(samples) if len(samples) else _from_stated(stated)


def _from_samples(samples: np.ndarray) -> Figures:
    return {
        "n": len(samples),
        "mean": samples.mean(),
        "stddev": samples.std(ddof=1) if len(samples) > 1 else None,
        "median": np.median(samples),
        "min": samples.min(),
        "max": samples.max(),
        "relation": "eq",
        "mean_from": "sample",
        "samples": samples,
    }


def _censored(samples: np.ndarray, bounds: list[Row]) -> Figures:
    """Some samples are only bounds, so the mean is too. Dropping them would bias it."""
    n = len(samples) + len(bounds)
    low = (samples.sum() + sum(row.low or 0.0 for row in bounds)) / n
    high = (samples.sum() + sum(np.inf if row.high is None else row.high for row in bounds)) / n
    if np.isinf(high):
        return {"n": n, "low": low, "relation": "gt"}
    return {"n": n, "low": low or None, "high": high, "relation": "range" if low else "lt"}


def _from_stated(stated: list[Row]) -> Figures:
    exact: dict[str, Row] = {}
    for row in stated:
        if row.value is not None:
            exact.setdefault(row.stat, row)
    figures: Figures = {stat: row.value for stat, row in exact.items() if stat in FIGURES}
    total = exact.get("total")
    if "mean" in exact:
        figures["mean_from"] = "mean"
    elif "reported" in exact:
        figures |= {"mean": exact["reported"].value, "mean_from": "reported"}
    elif total and total.value is not None and (total.n or total.batch):
        count = (total.n or 1) * (total.batch or 1)
        figures |= {"mean": total.value / count, "mean_from": "total"}
    if figures:
        figures["relation"] = "eq"
    for row in stated:
        if row.stat == "ci" and row.relation == "range" and row.level:
            figures |= {"ci_low": row.low, "ci_high": row.high, "ci_level": row.level}
        elif row.relation != "eq" and row.stat in ("mean", "reported") and "mean" not in figures:
            figures |= {"low": row.low, "high": row.high, "relation": row.relation}
    if figures:
        figures["n"] = next((row.n for row in stated if row.n is not None), None)
    return figures


def _inverted(row: Row) -> Row | None:
    """A rate as a time: the ends swap, and a spread does not carry over."""
    if row.stat in ("stddev", "total", "quantile"):
        return None
    value, low, high = (1 / x if x and x > 0 else None for x in (row.value, row.high, row.low))
    if value is None and low is None and high is None:
        return None
    swap: dict[str, Any] = {"min": "max", "max": "min", "lt": "gt", "gt": "lt"}
    stat, relation = swap.get(row.stat, row.stat), swap.get(row.relation, row.relation)
    return row._replace(stat=stat, relation=relation, value=value, low=low, high=high)


def _divided(row: Row, divisor: float) -> Row:
    value, low, high = (None if x is None else x / divisor for x in (row.value, row.low, row.high))
    return row._replace(value=value, low=low, high=high)


def _outcome(series: _Series, figures: Figures) -> Figures:
    stated = [row for rows in series.stated.values() for row in rows]
    failures = [row for row in stated if row.status != "ok"]
    centres = [(row.metric, row.stat) for row in stated if row.stat in ("mean", "reported")]
    status, note = "ok", series.first.note
    if failures and not figures:
        status, note = failures[0].status, failures[0].note
    elif lost := [row for row in failures if row.stat == "sample"]:
        note = f"{len(lost)} of the runs gave no figure"
    elif len(centres) > len(set(centres)):
        note = "several figures are stated, and the first is shown"
    elif not figures:
        status, note = "missing", "no figure that a summary can use"
    return figures | {
        "status": status,
        "note": note,
        "origin": series.first.origin,
        "purpose": series.first.purpose,
    }
