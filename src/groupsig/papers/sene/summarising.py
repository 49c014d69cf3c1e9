"""From timing rows to the paper's statistics: minimum, mean, maximum and the share above it."""

import pandas as pd

from groupsig import timings
from groupsig.core.errors import ParameterError
from groupsig.papers import comparing, native
from groupsig.papers.comparing import FIGURES, PROVENANCE
from groupsig.papers.planning import source_of
from groupsig.papers.sene.cases import NAME, PAPER_SIZES, SCHEMES, TODAY, group_label
from groupsig.timings.matching import Aliases, attribute_count

_LABELS = ["scheme", "params", "operation"]
_CANONICAL = ["canonical_scheme", "canonical_params", "canonical_operation"]
_QUANTITIES = {"time": ("ms", 1e-3), "memory": ("MB", 1e6)}


def summary(*rows: pd.DataFrame, aliases: Aliases = None) -> pd.DataFrame:
    """One row per series of time, in ms, or of memory, in MB. `metric` says which.

    `value` is the mean, unless `stat` says otherwise. `low` and `high` are the minimum and the
    maximum; without a value, whatever bounds the mean. `share` is the per cent of runs at or above
    the mean, where single runs are known, and `error` is the mean's standard error. `attributes`
    is read from the series' labels.
    """
    every = pd.concat(rows, ignore_index=True)
    if "share" in every:  # a summary already
        return every
    if "series" in every:
        raise ParameterError(
            "papers.series leaves out memory and single samples; pass the timing rows themselves"
        )
    source = every["source"].astype(object).fillna("")
    foreign = source.str.startswith(source_of("")) & (source != source_of(NAME))
    every = every[~foreign]
    names = every if "matched" in every and aliases is None else timings.match(every, aliases)
    names = names[[*_LABELS, *_CANONICAL]].astype(object).drop_duplicates(_LABELS)

    parts = [_statistics(every, metric) for metric in _QUANTITIES]
    found = pd.concat(parts, ignore_index=True).merge(names, on=_LABELS, how="left")
    found = found.sort_values("origin", key=lambda origin: origin != "measured", kind="stable")
    counts = [attribute_count(" ; ".join(texts)) for texts in found[_LABELS].fillna("").to_numpy()]
    groups = [
        group_label(scheme, count) if scheme in SCHEMES else None
        for scheme, count in zip(found["canonical_scheme"], counts, strict=True)
    ]
    found = found.assign(
        series=pd.Series(comparing.labels(found), found.index, dtype=object),
        attributes=pd.array(counts, dtype="Int64"),
        group=pd.Series(groups, found.index, dtype=object),
    )
    # Other sizes must not pass for the paper's, so a label that does not name them is made to.
    size = found["canonical_params"]
    unusual = size.notna() & (size != found["canonical_scheme"].map(PAPER_SIZES))
    unusual &= found["group"].notna() & ~found["series"].astype(str).str.contains(TODAY)
    found["series"] = found["series"].mask(unusual, found["series"] + " (" + size.fillna("") + ")")
    columns = ["metric", "series", "group", "attributes", "origin", *_CANONICAL, *FIGURES, "share"]
    return found[[*columns, "error", *PROVENANCE, "note"]].reset_index(drop=True)


def _statistics(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    unit, size = _QUANTITIES[metric]
    found = timings.summary(rows, metric=metric).rename(columns=lambda c: c.removesuffix("_s"))
    mean, median = found["mean"], found["median"]
    value = mean.fillna(median)
    stat = pd.Series("mean", index=found.index, dtype=object)
    stat = stat.mask(found["mean_from"] == "reported", "reported")
    found = found.assign(
        metric=metric,
        stat=stat.mask(mean.isna() & median.notna(), "median"),
        value=value / size,
        deviation=float("nan"),  # the paper shows the extremes instead
        error=found["stddev"] / found["n"].astype(float) ** 0.5 / size,
        low=found["min"].fillna(found["low"].where(value.isna())) / size,
        high=found["max"].fillna(found["high"].where(value.isna())) / size,
        unit=unit,
    ).astype(dict.fromkeys(PROVENANCE, object))

    samples = rows.query("metric == @metric and stat == 'sample' and status == 'ok'")
    samples = samples.dropna(subset="value")
    runs = samples["value"].groupby([_names(samples)[column] for column in PROVENANCE])
    shares = {name: _share(values) for name, values in runs}
    share = [shares.get(tuple(name)) for name in _names(found).to_numpy()]
    return found.assign(share=pd.Series(share, index=found.index, dtype=float))


def _names(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[PROVENANCE].astype(object).fillna("")


def _share(values: "pd.Series[float]") -> float | None:
    mean = min(values.mean(), values.max())  # rounding can put it just above equal samples
    return 100 * (values >= mean).mean() if len(values) > 1 else None


def times(found: pd.DataFrame, *operations: str) -> pd.DataFrame:
    """The times of these whole operations in the three schemes."""
    return comparing.whole_operations(_of(found, "time", operations))


def memory(found: pd.DataFrame, party: str, *operations: str) -> pd.DataFrame:
    """One party's memory. Verifying has one party, so there a series need not name it."""
    found = _of(found, "memory", operations)
    found = found[found["step"].isna()]
    parties = found["party"].astype(object).fillna("").str.lower()
    parties = parties.replace({"prover": "user", "holder": "user"})
    named = parties == party
    if party == "verifier":
        case = [found[name].fillna("") for name in ("series", *_LABELS)]
        named |= (parties == "") & ~named.groupby(case).transform("any").astype(bool)
    return found[named]


def _of(found: pd.DataFrame, metric: str, operations: tuple[str, ...]) -> pd.DataFrame:
    found = summary(found)
    wanted = found["canonical_operation"].isin(operations) & found["group"].notna()
    return found[wanted & (found["metric"] == metric) & ~native.is_native(found)]
