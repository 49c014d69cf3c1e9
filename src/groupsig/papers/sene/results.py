"""The paper's statistics, and tables of what its text says of its figures.

Each takes timing rows, or the `summary` of them. Counts are the same on every machine.
"""

import math
from collections import Counter
from collections.abc import Callable
from functools import cache
from statistics import fmean

import pandas as pd

from groupsig import timings
from groupsig.algebra import Edwards25519, backend
from groupsig.algebra.backends import Method
from groupsig.algebra.backends.edwards import ExtendedEdwards
from groupsig.algebra.backends.law import Raw
from groupsig.algebra.backends.methods import combine
from groupsig.algebra.backends.select import integers
from groupsig.algebra.backends.textbook import PrimeField
from groupsig.core.errors import ParameterError
from groupsig.core.events import Operation
from groupsig.core.randomness import seeded
from groupsig.core.tracing import trace
from groupsig.papers import words
from groupsig.papers.paper import is_native
from groupsig.papers.rounds import TUNED, double_and_add
from groupsig.papers.sene.plan import (
    CASES,
    COUNTS,
    NAME,
    PAPER_SIZES,
    SCHEMES,
    TODAY,
    Case,
    attributes_text,
    group_label,
    printed,
)
from groupsig.report.content import Table
from groupsig.report.series import (
    FIGURES,
    PROVENANCE,
    figures_of,
    has_purpose,
    labels,
    of_paper,
    samples_of,
    whole_operations,
)
from groupsig.timings.matching import Aliases, attribute_count

_LABELS = ["scheme", "params", "operation"]
_CANONICAL = ["canonical_scheme", "canonical_params", "canonical_operation"]


def summary(*rows: pd.DataFrame, aliases: Aliases = None) -> pd.DataFrame:
    """One row per series of time, in ms, or of memory, in MB. `metric` says which.

    `value` is the mean, unless `stat` says otherwise. `low` and `high` are the minimum and the
    maximum; without a value, whatever bounds the mean. `share` is the per cent of runs at or above
    the mean, where single runs are known, and `error` is half the mean's 95% margin.
    `attributes` is read from the series' labels.
    """
    every = pd.concat(rows, ignore_index=True)
    if "share" in every:  # a summary already
        return every
    if "series" in every:
        raise ParameterError(
            "papers.series leaves out memory and single samples; pass the timing rows themselves"
        )
    every = of_paper(every, NAME)
    names = every if "matched" in every and aliases is None else timings.match(every, aliases)
    names = names[[*_LABELS, *_CANONICAL]].astype(object).drop_duplicates(_LABELS)

    parts = [_statistics(every, metric) for metric in ("time", "memory")]
    found = pd.concat(parts, ignore_index=True).merge(names, on=_LABELS, how="left")
    found = found.sort_values("origin", key=lambda origin: origin != "measured", kind="stable")
    counts = [attribute_count(" ; ".join(texts)) for texts in found[_LABELS].fillna("").to_numpy()]
    groups = [
        group_label(scheme, count) if scheme in SCHEMES else None
        for scheme, count in zip(found["canonical_scheme"], counts, strict=True)
    ]
    found = found.assign(
        series=pd.Series(labels(found), found.index, dtype=object),
        attributes=pd.array(counts, dtype="Int64"),
        group=pd.Series(groups, found.index, dtype=object),
    )
    # Other sizes must not pass for the paper's, so a label that does not name them is made to.
    size = found["canonical_params"]
    unusual = size.notna() & (size != found["canonical_scheme"].map(PAPER_SIZES))
    unusual &= found["group"].notna() & ~has_purpose(found, TODAY, TUNED)
    found["series"] = found["series"].mask(unusual, found["series"] + " (" + size.fillna("") + ")")
    columns = ["metric", "series", "group", "attributes", "origin", *_CANONICAL, *FIGURES, "share"]
    columns += ["error", "samples", *PROVENANCE, "note", "purpose"]
    return found[columns].reset_index(drop=True)


def _statistics(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The paper shows the extremes in place of a deviation."""
    found = figures_of(rows, metric).astype(dict.fromkeys(PROVENANCE, object))
    return found.assign(
        metric=metric,
        deviation=math.nan,
        low=found["min"].fillna(found["low"]),
        high=found["max"].fillna(found["high"]),
        share=pd.Series(map(_share, samples_of(found, rows, metric)), found.index, float),
    )


def _share(values: list[float]) -> float:
    if len(values) < 2:
        return math.nan
    mean = min(fmean(values), max(values))  # rounding can put it just above equal samples
    return 100 * fmean(value >= mean for value in values)


def times(found: pd.DataFrame, *operations: str) -> pd.DataFrame:
    """The times of these whole operations in the three schemes."""
    return whole_operations(_of(found, "time", operations))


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
    return found[wanted & (found["metric"] == metric) & ~is_native(found)]


_FIGURES = {7: ("issue", "issuance"), 8: ("verify_bare", "bare verification")}
_OPERATIONS = {**dict(_FIGURES.values()), "verify": "verifying a showing"}
_COLUMNS = [attributes_text(count) for count in COUNTS]
_PAPER = "the paper"

Means = dict[Case, float]


def means(found: pd.DataFrame) -> dict[tuple[str, str], Means]:
    """By series and origin, the means of one operation in the paper's cases."""
    found = found[found["value"].notna() & (found["stat"] != "median")]
    return {key: cells for key, cells in _cells(found, "value").items() if cells}


def _cells(found: pd.DataFrame, column: str) -> dict[tuple[str, str], Means]:
    found = found[found["attributes"].isin(COUNTS) & found[column].notna()]
    # Two rows that claim one place have no one value. The figure shows both.
    found = found.drop_duplicates(["series", "origin", "group"], keep=False)
    cells: dict[tuple[str, str], Means] = {}
    for row in found.to_dict("records"):
        case = Case(row["canonical_scheme"], int(row["attributes"]))
        cells.setdefault((row["series"], row["origin"]), {})[case] = row[column]
    return cells


def idemix_ratio(of: Means, count: int) -> float | None:
    """Idemix's mean over the larger of the other two, if all three are known."""
    three = [of.get(Case(scheme, count), 0.0) for scheme in ("idemix", "uprove", "i2pa")]
    return three[0] / max(three[1:]) if all(three) else None


def ratios(timings: pd.DataFrame) -> Table:
    """How many times slower Idemix is than the slower of the other two."""
    rows: list[tuple[object, ...]] = []
    at_least = {operation: printed(figure, "ratio") for figure, (operation, _) in _FIGURES.items()}
    for operation, name in _OPERATIONS.items():
        if operation in at_least:
            rows.append((name, f"{_PAPER}: at least", *at_least[operation].values(), "published"))
        for (series, _), of in means(times(timings, operation)).items():
            found = [idemix_ratio(of, count) for count in COUNTS]
            if any(found):
                rows.append((name, series, *found, "derived"))
    frame = pd.DataFrame(rows, columns=["Operation", "Series", *_COLUMNS, "origin"])
    note = f"Idemix's mean time over the larger of those of U-Prove and {SCHEMES['i2pa']}."
    return Table("ratios", "How many times slower Idemix is (Figures 7 and 8)", frame, [note])


def shares(timings: pd.DataFrame) -> Table:
    """The per cent of runs at or above the mean, as the paper's text gives for Figures 7 and 8."""
    rows: list[tuple[object, ...]] = []
    for figure, (operation, name) in _FIGURES.items():
        found = times(timings, operation)
        runs = {**_cells(found, "n"), (_PAPER, "published"): dict.fromkeys(CASES, 100.0)}
        every = {(_PAPER, "published"): printed(figure, "share"), **_cells(found, "share")}
        for scheme, title in SCHEMES.items():
            cases = [Case(scheme, count) for count in COUNTS]
            for (series, origin), of in every.items():
                if known := [case for case in cases if case in of]:
                    n = min(int(runs[series, origin][case]) for case in known)
                    cells = [round(of[case]) if case in of else None for case in cases]
                    rows.append((name, title, series, n, *cells, origin))
    frame = pd.DataFrame(
        rows, columns=["Operation", "Scheme", "Series", "Runs", *_COLUMNS, "origin"]
    )
    note = (
        "In per cent. A share well under 50 means that a few slow runs have pulled the mean up, so "
        "it describes the machine more than the scheme."
    )
    title = "Runs at or above the mean (Figures 7 and 8)"
    return Table("shares", title, frame.astype(dict.fromkeys(_COLUMNS, "Int64")), [note])


def key_generation(timings: pd.DataFrame) -> Table:
    """The time to make an issuer's key, which the paper may have included in issuance."""
    rows = [
        (title, series, *(of.get(Case(scheme, count)) for count in COUNTS), origin)
        for scheme, title in SCHEMES.items()
        for (series, origin), of in means(times(timings, "setup")).items()
        if any(case.scheme == scheme for case in of)
    ]
    frame = pd.DataFrame(rows, columns=["Scheme", "Series", *_COLUMNS, "origin"])
    note = (
        "Means in ms. In the measured rows Idemix's primes are given, and it makes one base for "
        "each attribute. The paper draws new parameters for each run; whether it timed that is "
        "unconfirmed."
    )
    return Table("key-generation", "Key generation (not in the paper)", frame, [note])


def counts() -> Table:
    """The scalar multiplications, or modular exponentiations, in each part of each case."""
    frame = multiplications().sort_values("scheme", key=_rank, kind="stable")
    frame = frame.assign(scheme=frame["scheme"].map(SCHEMES), origin="derived")
    note = (
        "Counted in a trace, without subgroup checks. A showing hides every attribute. Idemix's "
        "exponents run from 66 to over 2000 bits, and its issuer also searches for a prime."
    )
    title = "Multiplications and exponentiations (not in the paper)"
    return Table("counts", title, frame.reset_index(drop=True), [note])


def _rank(names: "pd.Series[str]") -> "pd.Series[int]":
    return names.map(list(SCHEMES).index)


PARTS = {
    "issue, issuer": ("issue", "Issuer"),
    "issue, user": ("issue", "User"),
    "verify bare": ("verify_bare", "Verifier"),
    "show": ("show", "User"),
    "verify a showing": ("verify", "Verifier"),
}
SCALARS, BITS = 100, 160


def multiplications() -> pd.DataFrame:
    """For each case, the scalar multiplications or modular exponentiations in each part."""
    return _by_part(lambda done: sum(one.name in ("EC mul", "modexp") for one in done))


def word_counts() -> Table:
    """Thousands of word multiplications in each part of each case, which no machine can change."""
    frame = _by_part(words.thousands).sort_values("scheme", key=_rank, kind="stable")
    frame = frame.assign(scheme=frame["scheme"].map(SCHEMES), origin="modelled")
    title = "Thousands of word multiplications (not in the paper)"
    return Table("word-counts", title, frame.reset_index(drop=True), [words.METHOD])


def _by_part(count: Callable[[list[Operation]], int]) -> pd.DataFrame:
    rows = [(*case, *map(count, _traced(case))) for case in CASES]
    return pd.DataFrame(rows, columns=["scheme", "attributes", *PARTS])


@cache
def _traced(case: Case) -> list[list[Operation]]:
    workload = case.workload(PAPER_SIZES[case.scheme], backend(tables=False), seeded(1))
    traces = {}
    for operation in dict(PARTS.values()):
        task = workload.task(operation)
        given = task.prepare()
        with trace() as traces[operation]:
            task.call(given)
    return [
        [one for step in traces[operation].steps if step.party == party for one in step.operations]
        for operation, party in PARTS.values()
    ]


class _Counting(ExtendedEdwards):
    """Algorithms 2 and 3, with a count of their calls."""

    def __init__(self) -> None:
        super().__init__(PrimeField(Edwards25519.p, integers(backend())), Edwards25519.d)
        self.calls: Counter[str] = Counter()

    def add(self, P1: Raw, P2: Raw) -> Raw:
        self.calls["additions"] += 1
        return super().add(P1, P2)

    def double(self, P: Raw) -> Raw:
        self.calls["doublings"] += 1
        return super().double(P)


@cache
def point_operations(method: Method) -> tuple[float, float]:
    """The mean doublings and additions in multiplying by a scalar of exactly BITS bits."""
    law, rng = _Counting(), seeded(7)
    P, arithmetic = law.load(Edwards25519().generator.xy), backend(double_and_add(), method=method)
    for _ in range(SCALARS):
        combine(law, [(P, rng.between("k", 2 ** (BITS - 1), 2**BITS))], arithmetic)
    return law.calls["doublings"] / SCALARS, law.calls["additions"] / SCALARS
