"""Series as a figure, with every gap stated as a row of its frame, and as a table of times."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from groupsig.core.errors import ParameterError
from groupsig.papers.rounds import AS_PAPER, IN_BROWSER, INTERPRETED, NATIVE, TUNED
from groupsig.report.content import Table
from groupsig.report.figure import Figure
from groupsig.report.formats import shortened
from groupsig.report.plot import Plot, Record, digits, distinct, records
from groupsig.report.rows import Bars, Dots
from groupsig.report.series import (
    FIGURES,
    FOR_A_PAPER,
    PROVENANCE,
    as_series,
    file_of,
    has_purpose,
    is_typed_in,
    whole_operations,
)
from groupsig.report.times import Time
from groupsig.timings.schema import OF_BROWSERS

TYPED_IN_NOTE = (
    "A series marked “typed in” is published: whoever made this report read it off the paper's "
    "figure. groupsig has not checked its values."
)

WHISKERS = "A value is a mean unless it is marked, and a whisker one standard deviation each way."
DEVICE = "{label} ({kind})"
"""How a figure names a series: briefly, and with its origin."""

MOST_PANELS = 8
"""With more devices than this, each gets a row in place of a panel."""
BY_DEVICE = Dots(
    section="Origin: {kind}",
    panel="panel",
    row="label",
    mark="group",
    look="look",
    sort=True,
    axis="Time (ms)",
)
BY_CASE = Bars(
    section=DEVICE,
    panel="panel",
    row="group",
    look="look",
    axis="Time (ms)",
    up_to=100,  # its values are written, and which is fastest shows best in bars
    crowded=(MOST_PANELS, BY_DEVICE),
)

_KINDS = {IN_BROWSER: "Python in a browser", INTERPRETED: "curves in Python"}
_PREFERRED = {AS_PAPER: 0, INTERPRETED: 1, TUNED: 3, NATIVE: 3}
_MOST_NAMED = 4
_PLACE = ["panel", "group", "series"]
_COLUMNS = [*_PLACE, "origin", *FIGURES, *PROVENANCE, "label", "kind", "look", "shown"]


def bars(name: str, title: str, operations: Sequence[str]) -> Callable[[pd.DataFrame], Figure]:
    """A figure for a `Paper`: a panel for each operation and device, and a bar for each case."""

    def figure(timings: pd.DataFrame) -> Figure:
        found = _cases(timings, operations)
        places = [(panel, group) for panel in operations for group in found["group"].unique()]
        drawn = series_figure(name, title, found, places=places, notes=[WHISKERS], every=True)
        return replace(drawn, reading=fastest(drawn.frame))

    return figure


def times(name: str, title: str, operations: Sequence[str]) -> Callable[[pd.DataFrame], Table]:
    """A table for a `Paper`: the same figures as `bars`, with a row for each case and device."""

    def table(timings: pd.DataFrame) -> Table:
        rows: dict[tuple[str, str, str], dict[str, str]] = {}
        for _, row in _told_apart(_cases(timings, operations)).iterrows():
            cell = str(Time.of(row)) if row["status"] == "ok" else row["status"]
            rows.setdefault((row["group"], row["series"], row["origin"]), {})[row["panel"]] = cell
        frame = pd.DataFrame(
            [
                (case, series, *(cells.get(operation, "") for operation in operations), origin)
                for (case, series, origin), cells in rows.items()
            ],
            columns=["case", "series", *operations, "origin"],
        )
        return Table(name, title, frame, ["Each time is a mean, unless it says otherwise."])

    return table


def _cases(timings: pd.DataFrame, operations: Sequence[str]) -> pd.DataFrame:
    """These operations of the schemes that were measured, on any device, with their places."""
    found = whole_operations(as_series(timings))
    scheme, params, operation = (
        found[f"canonical_{name}"]
        .fillna(found[name])
        .mask(found["origin"] == "measured", found[name])
        for name in ("scheme", "params", "operation")
    )
    groups = [", ".join(filter(pd.notna, names)) for names in zip(scheme, params, strict=True)]
    own = scheme.isin(set(scheme[found["origin"] == "measured"])) & operation.isin(operations)
    if not own.any():
        raise ParameterError(f"nothing was measured of the operations {', '.join(operations)}")
    return found.assign(panel=operation, group=groups, look=scheme)[own]


def series_figure(
    name: str,
    title: str,
    found: pd.DataFrame,
    plot: Plot = BY_CASE,
    *,
    places: Sequence[tuple[str, str]],
    notes: Sequence[str],
    lost: Collection[str] = (),
    bounds: Mapping[str, float] | None = None,
    further: Sequence[str] = (),
    every: bool = False,
    gaps: bool = True,
) -> Figure:
    """A figure of series that have been given a `panel` and a `group`.

    `places` are the paper's own (panel, group) pairs. `lost` are the labels of its series whose
    values do not survive; each ends with its device, and gives way to values typed in for that.
    `bounds` are times that the paper's text gives, by their statements. `further` names columns to
    keep. Of the series that groupsig measured on one device only one is shown, unless `every`.
    Without `gaps`, a series need not fill the places.
    """
    found = named(_told_apart(found.reset_index(drop=True)), every=every)
    typed_in = tuple(found.loc[is_typed_in(found), "device"])
    origins = dict(zip(found["series"], found["origin"], strict=True))
    origins |= {label: "published" for label in lost if not label.endswith(typed_in)}
    # A device of the atlas was timed for another purpose, so what it lacks is no gap.
    borrowed = {r["series"] for r in records(found) if (r["source"] or "").startswith("device:")}
    missing = [
        {"panel": panel, "group": group, "series": label, "origin": origins[label]}
        | {"status": "missing"}
        for panel, group, label in _gaps(found, places, origins)
        if gaps and label not in borrowed
    ]
    lines = [
        {"series": text, "origin": "published", "high": value, "unit": "ms", "status": "ok"}
        for text, value in (bounds or {}).items()
    ]
    frame = pd.DataFrame([*records(found), *missing, *lines], columns=[*_COLUMNS, *further])
    frame["shown"] = frame["shown"].eq(True)
    frame = frame.astype(dict.fromkeys(["value", "deviation", "low", "high"], float))
    frame["n"] = frame["n"].astype("Int64")

    panels, groups = zip(*places, strict=True)
    added = [panel for panel in found["panel"] if panel not in panels]
    orders = {"panel": [*added, *panels], "group": [*groups, *found["group"]], "series": [*origins]}

    def rank(column: "pd.Series[str]") -> "pd.Series[float]":
        order = dict.fromkeys(orders[str(column.name)])
        return column.map({label: i for i, label in enumerate(order)}).astype(float)

    frame = frame.sort_values(["group", "panel", "series"], key=rank, ignore_index=True)
    notes = [
        *filter(None, [" ".join(_not_drawn(frame))]),
        *notes,
        *[TYPED_IN_NOTE] * bool(typed_in),
    ]
    notes += [f"{OF_BROWSERS}, and decides no claim."] * bool(has_purpose(found, IN_BROWSER).any())
    return Figure(name, title, frame, plot, notes)


def named(found: pd.DataFrame, *, every: bool) -> pd.DataFrame:
    """Add whether each row is `shown`, a short `label`, its `kind` of origin and its `look`."""
    found = found.reindex(columns=distinct([*found, *_COLUMNS, "purpose", "canonical_scheme"]))
    rows = [row | {"brief": _with_library(row, "")} for row in records(found)]
    _join_libraries(rows)
    ours = [row for row in rows if FOR_A_PAPER in (row["source"] or "") and not every]
    first: dict[tuple[str, ...], str] = {}
    preferred = []
    for row in sorted(ours, key=lambda row: _PREFERRED.get(row["purpose"], 2)):
        place = row["origin"], row["device"], file_of(row["source"]), row["panel"], row["group"]
        if first.setdefault(place, row["series"]) == row["series"]:
            preferred.append(row)
        else:
            row["shown"] = False
    for own in _grouped(preferred, "origin", "brief"):  # the library goes without saying
        for row in own * (len({row["series"] for row in own}) == 1):
            row["label"] = row["label"] or row["brief"]
    return found.assign(
        series=[row["series"] for row in rows],
        shown=[row["shown"] is not False for row in rows],
        label=[row["label"] or row["series"] for row in rows],
        kind=[", ".join(filter(None, [r["origin"], _KINDS.get(r["purpose"])])) for r in rows],
        look=[row["look"] or row["canonical_scheme"] for row in rows],
    )


def _join_libraries(rows: list[Record]) -> None:
    """One device's libraries are one series, unless two of them time the same thing."""
    for own in _grouped(rows, "origin", "source", "purpose", "brief"):
        if len(_grouped(own, "panel", "group")) == len(own):
            libraries = " and ".join(sorted({r["implementation"] for r in own} - {None}))
            for row in own:
                row["series"] = _with_library(row, f", {libraries}")


def _with_library(row: Record, text: str) -> str:
    return str(row["series"]).replace(f", {row['implementation']}", text, 1)


def _grouped(rows: Iterable[Record], *columns: str) -> list[list[Record]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in columns)].append(row)
    return list(groups.values())


def _not_drawn(frame: pd.DataFrame) -> Iterable[str]:
    """The caption's first line: medians, what is missing, and what only the CSV holds."""
    if medians := distinct(frame.loc[frame["shown"] & (frame["stat"] == "median"), "label"]):
        yield f"Medians stand in for means on {listed(medians)}."
    missing, placed = frame["status"] == "missing", frame["group"].notna()
    known, drawn = set(frame.loc[~missing, "series"]), set(frame.loc[frame["shown"], "series"])
    if lost := [name for name in distinct(frame.loc[missing, "series"]) if name not in known]:
        yield f"Missing, since the values were not recovered: {listed(lost)}."
    if partly := distinct(
        frame.loc[frame["shown"] & frame["series"].isin(frame["series"][missing]), "label"]
    ):
        yield f"Some cases have no time on {listed(partly)}."
    if others := [
        name for name in distinct(frame.loc[~missing & placed, "series"]) if name not in drawn
    ]:
        yield f"Only in the CSV: {listed(others)}."


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    named = "; ".join(shortened(name, 80) for name in names[:_MOST_NAMED])
    return f"{named}; and {more:,} more" if more > 0 else named


def drawn_values(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows that a figure shows by default, and that have a value."""
    return frame[frame["shown"] & (frame["value"] > 0)]


def duration(ms: float) -> str:
    return f"{digits(ms)} ms" if ms < 1000 else f"{digits(ms / 1000)} s"


def fastest(frame: pd.DataFrame) -> str:
    """Which case has the least time in each panel, on the first device."""
    found = drawn_values(frame)
    if found.empty:
        return ""
    own = found[found["label"] == found["label"].iloc[0]]
    parts = []
    for panel, rows in own.groupby("panel", sort=False):
        best = rows.sort_values("value").iloc[0]
        parts.append(f"to {str(panel).lower()} is {duration(best['value'])} ({best['group']})")
    return f"On {own['label'].iloc[0]}, the least time {', and '.join(parts)}."


def _gaps(
    found: pd.DataFrame, places: Sequence[tuple[str, str]], labels: Collection[str]
) -> list[tuple[str, str, str]]:
    """Each panel, group and series that should have a bar, and has none."""
    wanted = [(panel, group, label) for label in labels for panel, group in places]
    # In a group that the paper lacks, only the series that brought it can have a gap.
    panels, groups = (dict.fromkeys(names) for names in zip(*places, strict=True))
    others = found.loc[~found["group"].isin(list(groups)), ["group", "series"]].drop_duplicates()
    wanted += [(panel, group, label) for group, label in others.to_numpy() for panel in panels]
    taken = set(found[_PLACE].itertuples(index=False, name=None))
    return [place for place in wanted if place not in taken]


def _told_apart(found: pd.DataFrame) -> pd.DataFrame:
    """Where two series of one file claim one place, the later ones show the file's own words."""
    labels = []
    for row, rank in zip(found.to_dict("records"), found.groupby(_PLACE).cumcount(), strict=True):
        words = [row[name] for name in ("scheme", "params", "operation") if pd.notna(row[name])]
        labels.append(f"{row['series']} [{rank + 1}: {' '.join(words)}]" if rank else row["series"])
    return found.assign(series=labels)
