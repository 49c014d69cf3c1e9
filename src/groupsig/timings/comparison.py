"""`compare`: devices side by side, each as a ratio to a baseline."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from groupsig.core.errors import ParameterError, TimingFileError
from groupsig.timings import lineup, observations, shipped, statistics
from groupsig.timings.matching import Aliases
from groupsig.timings.observations import FIGURES
from groupsig.timings.reading import read
from groupsig.timings.schema import as_typed
from groupsig.timings.sources import One, gather
from groupsig.timings.statistics import Ratio

METRICS = ("time", "cycles", "memory", "size", "energy")  # in each of them, less is better

_RATIO = ["ratio", "ratio_ci_low", "ratio_ci_high", "ratio_relation", "ratio_least", "ratio_most"]
_SCRATCH = ["file", "family", "size", "observed", "shipped", "batched"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare` found. A ratio above 1 means slower, or larger, than the baseline.

    `ratios` has a row for each series, with its `case`, its `side`, and the columns of `summary`.
    `overall` has each side's geometric means; `left_out` lists the cases that are not in the one
    over all sides. `notes` say how to read the figures. docs/comparing.md lists every column.
    """

    baseline: str
    metric: str
    statistic: str
    ratios: pd.DataFrame = field(repr=False)
    overall: pd.DataFrame = field(repr=False)
    left_out: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)


def compare(
    sources: One | Iterable[One] = (),
    *,
    baseline: str | None = None,
    published: bool | str | Iterable[str] | None = None,
    statistic: str = "mean",
    metric: str = "time",
    steps: bool = False,
    drop_first: int = 0,
    drop_outliers: bool = False,
    aliases: Aliases = None,
    seed: int = 0,
    **read_options: Any,
) -> Comparison:
    """Compare the devices in timing files or DataFrames, which `read` takes with `read_options`.

    - `baseline`: a device, a side or a file, or a part of its name. By default the first device.
    - `published`: True adds the shipped timings of the same cases, a name such as "jpbc" adds
      that set's, and False none. By default they are added if there is only one device.
    - `statistic`: "mean" or "median". A pair that lacks it is compared by the other.
    - `metric`: "time", "cycles", "memory", "size" or "energy".
    - `steps`: also compare steps and parties where the whole operation's time is known.
    - `drop_first`, `drop_outliers`: drop the first samples of each series, or its far-out ones.
    - `seed`: of the bootstrap. The same data and seed give the same intervals.
    """
    for name, given, known in (
        ("statistic", statistic, ("mean", "median")),
        ("metric", metric, METRICS),
    ):
        if given not in known:
            raise ParameterError(f"{name} must be one of {', '.join(known)}; not {given!r}")
    for name, number in (("drop_first", drop_first), ("seed", seed)):
        if not isinstance(number, int) or number < 0:
            raise ParameterError(f"{name} must be a whole number, at least 0, not {number!r}")

    baseline = baseline and as_typed(baseline)

    def observed(name: str, rows: pd.DataFrame, **dropping: Any) -> pd.DataFrame:
        found = observations.observe(name, rows, metric, **dropping)
        return found if steps else lineup.whole_operations(found)

    parts = []
    if not (isinstance(sources, list | tuple) and not sources):
        for name, item in gather(sources):  # one by one, so that no two are ever pooled
            rows = read(item, **read_options)
            found = observed(name, rows, drop_first=drop_first, drop_outliers=drop_outliers)
            if found.empty:
                held = " or ".join(other for other in METRICS if other in set(rows["metric"]))
                raise TimingFileError(
                    f"{name}: no figure is a {metric}. Give --metric {held or 'time'}, or --unit."
                )
            parts.append(found.assign(shipped=False))
        own = pd.concat(parts, ignore_index=True)
        if published is None:
            alone = lineup.with_sides(lineup.with_cases(own, aliases), baseline)
            elsewhere = baseline is not None and not lineup.sides_named(baseline, alone)
            published = bool(own["device"].nunique() <= 1 or elsewhere)
    if published:
        names = None if published is True else published
        parts.append(observed("shipped", shipped.published(names)).assign(shipped=True))
    if not any(len(part) for part in parts):
        raise ParameterError("there is nothing to compare: give a file, or name published timings")

    series = lineup.with_cases(pd.concat(parts, ignore_index=True), aliases)
    series = lineup.with_vague_sizes_joined(_relevant(series))
    met = series["case"].isin(series.loc[~series["shipped"], "case"])
    if published is True and (met & series["shipped"]).any():
        series = series[met]  # those of an unknown size are shown only for want of better
    series = lineup.with_sides(series, baseline)
    return _compared(series, lineup.baseline_side(baseline, series), statistic, metric, seed)


def _relevant(series: pd.DataFrame) -> pd.DataFrame:
    """Keep the shipped series that are of the user's cases, or may be."""
    own = series[~series["shipped"]]
    if own.empty:
        return series
    of_256 = ["256", *lineup.BN_CURVES_OF_256_BITS]

    def in_family_of(rows: pd.DataFrame) -> "pd.Series[bool]":
        return series["family"].isin(rows["family"].dropna())

    wanted = (
        series["case"].isin(own["case"])
        | in_family_of(own[own["size"].isna()])
        | (in_family_of(own) & series["size"].isna())
        | (in_family_of(own[own["size"].isin(of_256)]) & (series["size"] == "256"))
    )
    return series[~series["shipped"] | (wanted & ~series["device"].isin(own["device"]))]


def _compared(
    series: pd.DataFrame, baseline: str, statistic: str, metric: str, seed: int
) -> Comparison:
    orders = {"case": list(series["case"].unique()), "side": [baseline, *series["side"].unique()]}

    def rank(column: "pd.Series[str]") -> "pd.Series[int]":
        order = dict.fromkeys(orders[str(column.name)])
        return column.map({label: i for i, label in enumerate(order)})

    series = series.sort_values(["case", "side"], key=rank, ignore_index=True)
    records = series.to_dict("records")
    bases = {row["case"]: row for row in records if row["side"] == baseline}
    ratios = [_ratio(row, bases.get(row["case"]), statistic, seed) for row in records]

    added = pd.DataFrame([_columns(ratio) for ratio in ratios], columns=_RATIO)
    for name in ("statistic", "interval", "test", "p", "why"):
        added[name] = [getattr(ratio, name) for ratio in ratios]
    added.insert(len(added.columns) - 1, "p_holm", statistics.holm([ratio.p for ratio in ratios]))
    table = pd.concat(
        [series[["case", "side"]], added, series.drop(columns=["case", "side"])], axis=1
    )
    table.insert(2, "baseline", baseline)

    by_side: dict[str, dict[str, Ratio]] = {side: {} for side in orders["side"] if side != baseline}
    for row, ratio in zip(records, ratios, strict=True):
        if row["side"] != baseline and ratio.relation:
            by_side[row["side"]][row["case"]] = ratio
    rated = {side: ratios for side, ratios in by_side.items() if ratios}
    overall, left_out = _overall(rated, orders["case"], baseline, set(bases))
    notes = tuple(_notes(table, baseline, by_side))
    table = table.drop(columns=_SCRATCH)
    if metric == "time":
        table = table.rename(columns={name: f"{name}_s" for name in FIGURES})
    return Comparison(baseline, metric, statistic, table, overall, left_out, notes)


def _ratio(row: dict[Any, Any], base: dict[Any, Any] | None, statistic: str, seed: int) -> Ratio:
    if row["status"] != "ok":
        return Ratio(why=row["status"])
    if row is base:
        return Ratio()
    if base is None or base["status"] != "ok":
        return Ratio(why="the baseline lacks it" if base is None else f"baseline: {base['status']}")
    return statistics.ratio(row["observed"], base["observed"], statistic, seed)


def _columns(ratio: Ratio) -> list[Any]:
    relation = ratio.relation
    return [
        ratio.least if relation == "eq" else np.nan,
        ratio.ci_low,
        ratio.ci_high,
        relation,
        ratio.least if relation in ("gt", "range") else np.nan,
        ratio.most if relation in ("lt", "range") else np.nan,
    ]


def _overall(
    by_side: dict[str, dict[str, Ratio]], cases: list[str], baseline: str, in_baseline: set[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Geometric means over the cases of every side, and over all that each shares with the base."""
    lacking = {
        case: [side for side, ratios in by_side.items() if case not in ratios]
        if case in in_baseline
        else [baseline]
        for case in cases
    }
    common = [case for case in cases if not lacking[case]]
    rows = [
        [side, over, len(chosen), *_columns(statistics.geometric_mean([ratios[c] for c in chosen]))]
        for side, ratios in by_side.items()
        for over, chosen in (("every side", common), ("the baseline", list(ratios)))
        if chosen
    ]
    absent = [(case, "; ".join(sides)) for case, sides in lacking.items() if sides and by_side]
    return (
        pd.DataFrame(rows, columns=["side", "shared_with", "cases", *_RATIO]),
        pd.DataFrame(absent, columns=["case", "no_ratio_for"]),
    )


def _notes(
    table: pd.DataFrame, baseline: str, by_side: dict[str, dict[str, Ratio]]
) -> Iterator[str]:
    if not by_side:
        yield (
            "There is one side, and no shipped timing was added to it. Give a second file, or name "
            "the scheme, size and operation as timings.aliases() does (--aliases)."
        )
    elif table["ratio_relation"].isna().all():
        yield (
            "There is no ratio. Sides are compared where they name a case alike; --scheme, "
            "--params, --operation and --aliases can make them."
        )
    else:
        yield f"A ratio is a side's figure over that of {baseline}: above 1 is slower, or larger."
    if table["interval"].notna().any():
        yield (
            "Intervals are 95%. They cover run-to-run noise on one unit of each device, and not "
            "the variation between units, builds or days."
        )
    if tests := " or ".join(table["test"].dropna().unique()):
        count = table["p"].count()
        corrected = f", with Holm's correction for {count} tests" if count > 1 else ""
        yield f"p is by the test of {tests}{corrected}. It says whether sides differ, not how much."
    if table["batched"].any():
        yield "Some samples are averages of batches, which understate the spread of one operation."
    if (table["outliers"] > 0).any():
        yield (
            "An outlier lies over three interquartile ranges outside the quartiles; slow ones at "
            "the start look like warm-up. Both are kept, unless --drop-outliers or --drop-first."
        )
    if unrated := [side for side, ratios in by_side.items() if not ratios]:
        yield f"In no ratio, and so in no geometric mean: {'; '.join(unrated)}."
    if table["shipped"].any():
        names = ", ".join(table.loc[table["shipped"], "source"].unique())
        yield f"From groupsig's data ({names}): other code, on other devices, timed in other ways."
