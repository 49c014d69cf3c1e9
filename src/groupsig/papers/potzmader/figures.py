"""Figures 1 to 4. Each takes timing rows, or the series that `papers.series` makes of them."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from groupsig.papers import atlas, published
from groupsig.papers.figures import (
    BY_CASE,
    BY_DEVICE,
    DEVICE,
    MOST_PANELS,
    WHISKERS,
    drawn_values,
    duration,
    fastest,
    series_figure,
)
from groupsig.papers.potzmader.plan import CASES, FULL, NAME, PARTIAL
from groupsig.papers.potzmader.results import SERVER, boards, placed
from groupsig.report.figure import Figure
from groupsig.report.plot import Plot
from groupsig.report.rows import Dots
from groupsig.report.series import is_typed_in

_WHOLE = "No precomputation"
_ONLINE = {PARTIAL: "Partial precomputation (PPC)", FULL: "Full precomputation (FPC, PC)"}
_PANELS = {
    1: {"sign": "Sign", "verify": "Verify"},
    2: {"sign": "Sign, without precomputation"},
    3: _ONLINE,
    4: {"verify": "Verify"},
}
_NO_PHONES = "In the paper this figure shows three phones, and no other device stands for them."


def figure_1(timings: pd.DataFrame) -> Figure:
    """Which scheme is fastest? The paper shows this for its notebook."""
    note = f"By the paper's text, {next(iter(published.bounds(NAME, 1)))}."
    lost = ["the paper's notebook, ThinkPad T420s"]
    found, plot = _rows(1, timings), replace(BY_CASE, crowded=None, most=6)
    return _figure(1, "Signing and verifying", found, plot, fastest, note, lost=lost)


def figure_2(timings: pd.DataFrame) -> Figure:
    """How long does a small device take to sign, without precomputation?"""
    found = _small_devices(2, timings)
    plot = _one_operation("Time to sign (ms)")
    return _figure(
        2, "Signing without precomputation", found, plot, _ranges, atlas.MODELLED, _NO_PHONES
    )


def figure_3(timings: pd.DataFrame) -> Figure:
    """What does precomputation save? Each row runs from the online part to all of signing."""
    found = _rows(3, timings, sign=_WHOLE)
    found = found[found["series"].isin(found.loc[found["panel"] != _WHOLE, "series"])]
    # With a row for each device, there is room for each case's slower kind of online signing.
    partial = found["panel"] == _ONLINE[PARTIAL]
    has_partial = partial.groupby([found["series"], found["group"]]).transform("any")
    found = found.assign(slower=partial | ((found["panel"] != _WHOLE) & ~has_partial))
    slowest, others = published.bounds(NAME, 3).values()
    limits = {
        f"the paper's phones: slowest case, {slowest:g} ms": slowest,
        f"all their other cases, at most {others:g} ms": others,
    }
    axis = "Time to sign (ms)"
    slower = "Time to sign online, with PPC where a scheme has it (ms)"
    by_device = replace(BY_DEVICE, panel="", where="slower", axis=slower, limits=limits)
    plot = Dots(
        section=DEVICE,
        row="group",
        mark="panel",
        look="look",
        joined=True,
        axis=axis,
        limits=limits,
        crowded=(MOST_PANELS, by_device),
    )
    note = "With precomputation, only the online part is timed. Isshiki et al. have one kind, PC."
    return _figure(3, "Signing with precomputation", found, plot, _saving, note, _NO_PHONES)


def figure_4(timings: pd.DataFrame) -> Figure:
    """How long does a small device take to verify?"""
    found = _small_devices(4, timings)
    plot = _one_operation("Time to verify (ms)")
    return _figure(4, "Verification", found, plot, _ranges, atlas.MODELLED, _NO_PHONES)


def _rows(number: int, timings: pd.DataFrame, **further: str) -> pd.DataFrame:
    found, panels = placed(timings), _PANELS[number] | further
    found = found[found["canonical_operation"].isin(list(panels))]
    found = found[~is_typed_in(found) | (found["note"] == f"Figure {number}")]
    java = (found["series"] == SERVER).map({True: "The authors' Java, on an EPYC VM"})
    return found.assign(panel=found["canonical_operation"].map(panels), label=java)


def _small_devices(number: int, timings: pd.DataFrame) -> pd.DataFrame:
    """The user's devices and the atlas's. Figure 1 has this machine and the authors' Java."""
    ((operation, panel),) = _PANELS[number].items()
    modelled = boards()[boards()["operation"] == operation].assign(panel=panel)
    found = atlas.beside(_rows(number, timings), modelled)
    return found.assign(shown=(found["origin"] != "measured") & (found["device"] != SERVER))


def _one_operation(axis: str) -> Plot:
    crowded = replace(BY_DEVICE, panel="", axis=axis)
    return replace(BY_CASE, panel="", axis=axis, crowded=(MOST_PANELS, crowded))


def _figure(
    number: int,
    title: str,
    found: pd.DataFrame,
    plot: Plot,
    reading: Callable[[pd.DataFrame], str],
    *notes: str,
    lost: list[str] | None = None,
) -> Figure:
    phones = [f"the paper's {phone}" for phone in published.read(NAME, "table-2")["Device"]]
    drawn = series_figure(
        f"figure-{number}",
        f"Figure {number}. {title}",
        found,
        plot,
        places=[
            (panel, case.label)
            for operation, panel in _PANELS[number].items()
            for case in CASES
            if (case.scheme, operation) != ("isshiki", PARTIAL)
        ],
        lost=lost or phones,
        further=["slower"] * ("slower" in found),
        bounds=published.bounds(NAME, number),
        notes=[WHISKERS, *notes],
    )
    return replace(drawn, reading=reading(drawn.frame))


def _ranges(frame: pd.DataFrame) -> str:
    """On the user's first device, or else the first board."""
    found = drawn_values(frame)
    label = pd.concat([found[found["origin"] != "modelled"], found])["label"].iloc[0]
    own = found[found["label"] == label].sort_values("value")
    ends = [f"{duration(row['value'])} ({row['group']})" for _, row in own.iterrows()]
    span = f"from {ends[0]} to {ends[-1]}" if ends[1:] else ends[0]
    return f"On {label} ({own['kind'].iloc[0]}) it takes {span}."


def _saving(frame: pd.DataFrame) -> str:
    """On the user's first device, if there is one."""
    found = frame[frame["series"].isin(drawn_values(frame)["series"]) & (frame["value"] > 0)]
    theirs = found[(found["origin"] == "imported") & (found["device"] != SERVER)]
    for _, own in pd.concat([theirs, found]).groupby("series", sort=False):
        whole, online = (own.loc[own["panel"] == p, "value"] for p in (_WHOLE, _ONLINE[FULL]))
        if len(whole) and len(online):
            return (
                f"On {own['label'].iloc[0]}, signing takes up to {duration(whole.max())}, and at "
                f"most {duration(online.max())} is left after full precomputation."
            )
    return "Further left is quicker. The upright lines are what the paper found on its phones."
