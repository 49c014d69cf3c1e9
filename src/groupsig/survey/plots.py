"""Signature size against time, and verification against the number of revoked members."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

import pandas as pd

from groupsig.bench import revocation
from groupsig.report.figure import Figure
from groupsig.report.lines import Lines
from groupsig.report.plot import HOLLOW, digits
from groupsig.report.scatter import Scatter
from groupsig.survey.entries import (
    SIGN,
    SIGNATURE,
    VERIFY,
    Entry,
    Timing,
    cautions_on_strength,
    cautions_on_times,
    names,
)

_COLUMNS = ["panel", "series", "origin", "x", "y", "low", "high", "deviation", "n", "stat"]
_COLUMNS += ["scheme", "params", "strength_bits", "device", "implementation", "source"]
_SPREAD = "Where a whisker or a band is drawn, it is one standard deviation each way."
_MOST_LINES = 6  # in one panel; more are grouped by what an entry of the list costs
_FAR_APART = 30  # times, beyond which the quickest line would lie on a linear axis
_NO_LIST = "No list: the members update"
_WORK = {
    "pairing": "Pairings for each entry",
    "exp": "Powers for each entry",
    "mul": "Point multiplications for each entry",
}
_OTHER_WORK = "Other lists"


def size_against_time(entries: Sequence[Entry]) -> Figure:
    """In the frame, `x` is the time in milliseconds and `y` the size in bytes."""
    drawn = [SIGNATURE in e.sizes and (SIGN in e.times or VERIFY in e.times) for e in entries]
    shown = list(compress(entries, drawn))
    lacking = [name for name, is_drawn in zip(names(entries), drawn, strict=True) if not is_drawn]
    rows = [
        common
        | {"panel": operation.capitalize(), "y": entry.sizes[SIGNATURE]}
        | _cells(entry.times[operation], "x")
        for entry, common in _series(shown)
        for operation in (SIGN, VERIFY)
        if operation in entry.times
    ]
    notes = [
        *cautions_on_strength(shown),
        *cautions_on_times(shown),
        f"Nobody is revoked. {_SPREAD} {HOLLOW}",
        *([f"Not drawn, for want of a size or a time: {' / '.join(lacking)}."] if lacking else []),
    ]
    frame, footer = _labelled(_frame(rows).sort_values("panel", kind="stable", ignore_index=True))
    plot = Scatter(
        panel="panel",
        label="label",
        look="scheme",
        footer=footer,
        x_axis="Time (ms)",
        y_axis="Signature size (bytes)",
        y_unit="B",
    )
    title = "Signature size against time"
    return Figure("size-against-time", title, frame, plot, notes, _best(frame), "column")


def _labelled(frame: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Names stand among the points, so they are short: the commonest level is said only once."""
    names = frame["series"].astype(str).str.replace("our type-3 adaptation", "adapted")
    levels = names.drop_duplicates().str.extract(r", (\d+ bits)", expand=False).value_counts()
    if levels.empty or levels.iloc[0] < 3:
        return frame.assign(label=names), ""
    usual = levels.index[0]
    footer = f"Security is {usual}, unless a name gives another level."
    names = names.str.replace(f", {usual}", "").str.replace(" bits", "\N{NO-BREAK SPACE}bits")
    return frame.assign(label=names), footer


def _best(frame: pd.DataFrame) -> str:
    signing = frame[(frame["panel"] == "Sign") & frame["x"].notna()]
    if signing.empty:
        return ""
    quick, short = (signing.sort_values(axis).iloc[0] for axis in ("x", "y"))
    return (
        f"The quickest signature takes {digits(quick['x'])} ms "
        f"({quick['series']}), and the shortest has {short['y']:,.0f} bytes ({short['series']})."
    )


def verify_against_revoked(entries: Sequence[Entry]) -> Figure:
    """In the frame, `x` is the number of revoked members and `y` the time in milliseconds."""
    # A level line is there to be crossed, so another machine's needs a curve from that machine.
    with_curves = {entry.source for entry in entries if entry.by_list_length(entry.times)}
    shown = [entry for entry in entries if entry.source in with_curves and _line(entry)]
    rows = [
        common | {"panel": _work(entry), "x": x} | _cells(timing, "y")
        for entry, common in _series(shown)
        for x, timing in _line(entry).items()
    ]
    notes = [
        *cautions_on_strength(shown),
        *cautions_on_times(shown),
        "A list holds the manager's tokens or, for a scheme without those, leaked keys. Here it "
        "repeats one member's entry, which the verifier decodes and tests anew each time. "
        f"{_SPREAD} {HOLLOW}",
    ]
    rows.sort(key=lambda row: [*_WORK.values(), _OTHER_WORK, _NO_LIST].index(str(row["panel"])))
    frame, footer = _labelled(_frame(rows))
    tops = frame.groupby("series")["y"].max()
    if not (grouped := len(tops) > _MOST_LINES):
        frame["label"] = frame["label"].mask(frame["x"].isna(), frame["label"] + ", no list")
    if frame["x"].isna().any():
        notes.append(
            "A dotted line is a scheme whose verifier holds no list, drawn at its time with nobody "
            "revoked. Its cost falls on the members, who must all update at each revocation."
        )
    plot = Lines(
        panel="panel" if grouped else "",
        line="label",
        footer=footer,
        look="scheme",
        value="y",
        x_axis="Revoked members",
        y_axis="Verify (ms)",
        log=bool(tops.max() > _FAR_APART * tops.min()),
        shared_up_to=math.inf,
        height=1.15 if grouped else 1.9,
    )
    title = "Verification against the number of revoked members"
    reading = _cost_of_a_list(frame)
    return Figure("verify-against-revoked", title, frame, plot, notes, reading, "column")


def _line(entry: Entry) -> dict[float, Timing]:
    """Its exact times by the length of the list, which is NaN for a scheme that needs none."""
    plain, has = entry.times.get(VERIFY), entry.features or frozenset()
    times: dict[Any, Timing] = entry.by_list_length(entry.times)
    if times and plain:
        times = {0: plain} | times
    elif plain and "revoke-update" in has and has.isdisjoint(revocation.LISTS):
        times = {math.nan: plain}
    return {x: timing for x, timing in times.items() if timing.time.exact}


def _work(entry: Entry) -> str:
    """The title of its panel: the costliest operation that each entry of its list adds."""
    if not entry.by_list_length(entry.times):
        return _NO_LIST
    return next((_WORK[word] for word in _WORK if word in entry.work_per_revoked), _OTHER_WORK)


def _cost_of_a_list(frame: pd.DataFrame) -> str:
    ends = frame.dropna(subset="x").sort_values("x").groupby("series")[["x", "y"]]
    rise = ends.last() - ends.first()
    slopes = (rise["y"] / rise["x"]).dropna()
    if not (slopes > 0).any():
        return ""
    return (
        "A verifier that holds a list pays for every member on it: up to "
        f"{digits(slopes.max())} ms each ({slopes.idxmax()})."
    )


def _series(entries: Sequence[Entry]) -> Iterator[tuple[Entry, dict[str, Any]]]:
    """Its name gives each level, since a figure is often seen without its notes."""
    for entry, name in zip(entries, names(entries), strict=True):
        bits = entry.strength.estimated
        level = "broken" if entry.strength.broken else f"{'?' if bits is None else bits} bits"
        device = "" if entry.device in name else f", {entry.device}"
        origin = "" if entry.origin == "measured" else f"{device}, {entry.origin}"
        own = ("origin", "scheme", "params", "device", "implementation", "source")
        common = {"series": f"{name}, {level}{origin}", "strength_bits": bits}
        yield entry, common | {column: getattr(entry, column) for column in own}


def _cells(timing: Timing, axis: str) -> dict[str, Any]:
    low, high, stat, *_ = timing.time
    found = {axis: timing.value, "deviation": timing.deviation, "n": timing.n, "stat": stat}
    ends = {"low": low, "high": high} if low < high else {}
    return found | {name: end for name, end in ends.items() if 0 < end < math.inf}


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    numbers = dict.fromkeys(["x", "y", "low", "high", "deviation"], "float")
    frame = pd.DataFrame(rows, columns=_COLUMNS)
    return frame.astype(numbers | {"n": "Int64", "strength_bits": "Int64"})
