"""From timing rows to labelled series, which figures draw and claims compare."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from groupsig import timings
from groupsig.timings.matching import Aliases
from groupsig.timings.schema import IDENTITY, TYPED_IN

PROVENANCE = [*IDENTITY, "source"]
FIGURES = ["stat", "value", "deviation", "low", "high", "unit", "n", "status"]

_UNITS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "time": ("ms", lambda seconds: 1000 * seconds),
    "memory": ("MB", lambda size: size / 1e6),
}

FOR_A_PAPER = "groupsig reproduce "  # begins the source of what `papers.rounds` measures
_FOR_A_PAPER = rf"(?:^|: ){FOR_A_PAPER}([\w-]+)"


def series(*rows: pd.DataFrame, aliases: Aliases = None) -> pd.DataFrame:
    """One row per timed series, in milliseconds, with groupsig's names beside the file's words.

    `value` is the mean if there is one, else the median, and `stat` says which. With neither,
    `low` and `high` hold whatever bounds the mean. `series` is the label for a legend, and
    `purpose` says what a paper measured it for. `error` is half the 95% margin of the mean.
    `samples` has those of a series that a paper measured in turns, in order.
    """
    found = timings.match(figures_of(pd.concat(rows, ignore_index=True), "time"), aliases)
    found = found.assign(series=labels(found))
    names = ["canonical_scheme", "canonical_params", "canonical_operation"]
    found = found[
        ["series", "origin", *names, *FIGURES, *PROVENANCE, "note", "purpose", "error", "samples"]
    ]
    return found.sort_values("origin", key=lambda origin: origin != "measured", kind="stable")


def figures_of(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The summary of "time" in ms or of "memory" in MB, with the figures that `series` describes.

    It also keeps each series' `min` and `max`.
    """
    unit, scaled = _UNITS[metric]
    found = timings.summary(rows, metric=metric, margins=True)
    found = found.rename(columns=lambda name: name.removesuffix("_s"))
    has_mean, value = found["mean"].notna(), found["mean"].fillna(found["median"])
    stat = pd.Series("mean", index=found.index, dtype=object)
    stat = stat.mask(found["mean_from"] == "reported", "reported")
    amounts = {
        "value": value,
        "deviation": found["stddev"].where(has_mean),
        "low": found["low"].fillna(found["min"]).where(value.isna()),
        "high": found["high"].fillna(found["max"]).where(value.isna()),
        "min": found["min"],
        "max": found["max"],
        "error": found["margin"] / 2,
    }
    in_turns = samples_of(found, rows[paper_of(rows).notna()], metric)
    return found.assign(
        **{name: scaled(column) for name, column in amounts.items()},
        stat=stat.mask(~has_mean & value.notna(), "median"),
        unit=unit,
        samples=pd.Series([tuple(map(scaled, own)) for own in in_turns], found.index, object),
    )


def samples_of(found: pd.DataFrame, rows: pd.DataFrame, metric: str) -> list[list[float]]:
    """For each series in `found`, its samples among `rows`, in order."""
    own = rows[(rows["metric"] == metric) & (rows["stat"] == "sample") & (rows["status"] == "ok")]
    own = own.dropna(subset="value").sort_values("run", kind="stable")
    taken: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for name, value in zip(_names(own), own["value"], strict=True):
        taken[name].append(value)
    return [taken[name] for name in _names(found)]


def _names(rows: pd.DataFrame) -> Iterator[tuple[str, ...]]:
    return map(tuple, rows[PROVENANCE].astype(object).fillna("").to_numpy())


def as_series(table: pd.DataFrame) -> pd.DataFrame:
    """Timing rows as series, and series as they are."""
    return table if "series" in table else series(table)


def paper_of(found: pd.DataFrame) -> "pd.Series[str]":
    """The paper that each row was measured for, here or on another device."""
    return found["source"].astype(object).str.extract(_FOR_A_PAPER, expand=False)


def of_paper(found: pd.DataFrame, paper: str) -> pd.DataFrame:
    """Without what was measured for other papers."""
    return found[paper_of(found).fillna(paper) == paper]


def file_of(source: str) -> str:
    """A source without the paper that another machine's rows were measured for."""
    return re.sub(_FOR_A_PAPER, "", source) or source


def has_purpose(found: pd.DataFrame, *purposes: str) -> "pd.Series[bool]":
    """Which rows are for one of these. Whatever a label says, it gives its series no purpose."""
    return found.reindex(columns=["purpose"])["purpose"].isin(purposes)


def is_typed_in(found: pd.DataFrame) -> "pd.Series[bool]":
    """Which series a user read off a paper's figure, and typed into its template."""
    return has_purpose(found, TYPED_IN)


def whole_operations(found: pd.DataFrame) -> pd.DataFrame:
    """Drop the steps. One party's time is kept, and says so, only if the whole is not known."""
    found = found[found["step"].isna()]
    case = [found[name].fillna("") for name in ("series", "scheme", "params", "operation")]
    whole = found["party"].isna()
    found = found[whole | ~whole.groupby(case).transform("any").astype(bool)]
    parties = [f", {party} only" if pd.notna(party) else "" for party in found["party"]]
    return found.assign(series=[a + b for a, b in zip(found["series"], parties, strict=True)])


def labels(found: pd.DataFrame) -> list[str]:
    """Device and implementation, and the file too where two files would otherwise look alike."""
    names = found[["device", "implementation", "source", "origin"]].fillna("").to_numpy()
    entries = [
        (", ".join(filter(None, [device, implementation])) or source, file, origin)
        for device, implementation, source, origin in names
        for file in ["" if origin == "measured" else file_of(source)]
    ]
    uses = Counter(label for label, _, _ in set(entries))
    return [
        f"{label} [{source}]" if uses[label] > 1 and origin != "measured" else label
        for label, source, origin in entries
    ]
