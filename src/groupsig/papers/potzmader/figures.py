"""Figures 1 to 4. Each takes timing rows, or the series that `papers.series` makes of them."""

import pandas as pd

from groupsig.papers import plotting, published
from groupsig.papers.comparing import is_typed_in
from groupsig.papers.potzmader.cases import CASES, FULL, NAME, PARTIAL
from groupsig.papers.potzmader.placing import placed
from groupsig.report.content import Figure

_READING = (
    "A bar is a mean unless its label says otherwise, and a whisker one standard deviation to "
    "each side. Plain bars were measured here, hatched ones imported, cross-hatched ones published."
)
_NO_PHONES = (
    "In the paper this figure shows three phones. Their values were not recovered, so are missing "
    "unless they are typed in. A measured or imported device does not stand for them."
)


def figure_1(timings: pd.DataFrame) -> Figure:
    """Signing and verifying, which the paper shows for its notebook."""
    panels = {"sign": "Sign", "verify": "Verify"}
    lost = ["the paper's notebook, ThinkPad T420s"]
    note = "The bound is from the paper's text. Its bars are missing unless they are typed in."
    return _figure(1, "Signing and verifying", timings, panels, lost, note)


def figure_2(timings: pd.DataFrame) -> Figure:
    """Signing without precomputation, which the paper shows for its phones."""
    panels = {"sign": "Sign, without precomputation"}
    return _figure(2, "Signing without precomputation", timings, panels, _phones(), _NO_PHONES)


def figure_3(timings: pd.DataFrame) -> Figure:
    """The online part of signing, which the paper shows for its phones."""
    panels = {PARTIAL: "Partial precomputation (PPC)", FULL: "Full precomputation (FPC, PC)"}
    note = "Only the online part is timed. Isshiki et al. have one kind of precomputation, PC."
    return _figure(3, "Signing with precomputation", timings, panels, _phones(), _NO_PHONES, note)


def figure_4(timings: pd.DataFrame) -> Figure:
    """Verification, which the paper shows for its phones."""
    return _figure(4, "Verification", timings, {"verify": "Verify"}, _phones(), _NO_PHONES)


def _phones() -> list[str]:
    return [f"the paper's {phone}" for phone in published.read(NAME, "table-2")["Device"]]


def _figure(
    number: int,
    title: str,
    timings: pd.DataFrame,
    panels: dict[str, str],
    lost: list[str],
    *notes: str,
) -> Figure:
    found = placed(timings)
    found = found[found["canonical_operation"].isin(list(panels))]
    found = found[~is_typed_in(found) | (found["note"] == f"Figure {number}")]
    return plotting.bar_figure(
        f"figure-{number}",
        f"Figure {number}. {title}",
        found.assign(panel=found["canonical_operation"].map(panels)),
        places=[
            (panel, case.label)
            for operation, panel in panels.items()
            for case in CASES
            if (case.scheme, operation) != ("isshiki", PARTIAL)
        ],
        lost=lost,
        bounds=published.bounds(NAME, number),
        notes=[_READING, *notes],
    )
