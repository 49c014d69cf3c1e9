"""Figures 4 to 8. Each takes timing rows, or the `summary` of them."""

from collections.abc import Sequence

import pandas as pd

from groupsig.papers import plotting, published
from groupsig.papers.sene.cases import CASES, I2PA, NAME, group_label, printed
from groupsig.papers.sene.summarising import memory, times
from groupsig.report.content import Figure

_READING = (
    "A bar is a mean unless its label says otherwise, and its whisker runs from the minimum to the "
    "maximum. Plain bars were measured here, hatched ones imported, cross-hatched ones published."
)
_MEMORY = (
    "The measured bars are peaks of Python's allocations during one step, without the interpreter "
    "and the keys. The paper read the whole heap of a Java virtual machine."
)
_OWN_I2PA = "Beside I2PA (reconstruction), a published value is for the paper's own I2PA."
_PI = "the paper's Java heap on a Raspberry Pi 3 B+"
_PHONE_AND_PI = "the paper's phone and Raspberry Pi 3 B+"
_VERIFYING = {"verify_bare": "Bare, as in the paper", "verify": "Verifying a showing"}


def figure_4(timings: pd.DataFrame) -> Figure:
    """The issuer's memory at issuance."""
    means = published.prose(NAME).filter(like="issuer-mean", axis=0)["value"]
    note = (
        f"The text quotes the means {', '.join(f'{mean:g}' for mean in means)} MB for U-Prove and "
        "I2PA, but not which is whose, so they are not drawn."
    )
    found = memory(timings, "issuer", "issue")
    return _figure(4, "Issuer's memory at issuance", found, {"issue": "Issuer"}, _MEMORY, note)


def figure_5(timings: pd.DataFrame) -> Figure:
    """The user's memory at issuance, with the paper's minima."""
    minima = _published(5, "minimum", "low", f"{_PI}: the minima in its text", "MB")
    found = memory(timings, "user", "issue")
    note = "The paper took its user's memory from a Raspberry Pi, not from its phone."
    title = "User's memory at issuance"
    return _figure(5, title, found, {"issue": "User"}, _MEMORY, note, printed=minima)


def figure_6(timings: pd.DataFrame) -> Figure:
    """The verifier's memory."""
    found = memory(timings, "verifier", *_VERIFYING)
    return _figure(6, "Verifier's memory", found, _VERIFYING, _MEMORY)


def figure_7(timings: pd.DataFrame) -> Figure:
    """Issuance time, with the paper's bound."""
    bound = _published(7, "under", "high", f"{_PHONE_AND_PI}: the bound in its text", "ms")
    panels = {"issue": "Issuance, both parties"}
    return _figure(7, "Issuance time", times(timings, "issue"), panels, printed=bound)


def figure_8(timings: pd.DataFrame) -> Figure:
    """Verification time: the paper's bare check, beside both sides of a real showing."""
    panels = {**_VERIFYING, "show": "Making a showing"}
    note = (
        "The paper's user does no work in verification, so groupsig reads it as a check of the "
        "issuer's signature alone. An imported series stands there only if it is called “bare”."
    )
    return _figure(8, "Verification time", times(timings, *panels), panels, note)


def _published(
    figure: int, kind: str, column: str, label: str, unit: str
) -> list[dict[str, object]]:
    shared = {"series": label, "origin": "published", "unit": unit, "status": "ok", "stat": kind}
    return [
        {**shared, "group": group_label(*case), "canonical_operation": "issue", column: value}
        for case, value in printed(figure, kind).items()
    ]


def _figure(
    number: int,
    title: str,
    found: pd.DataFrame,
    panels: dict[str, str],
    *notes: str,
    printed: Sequence[dict[str, object]] = (),
) -> Figure:
    timed = number >= 7
    # The first panel is the paper's. The others are ours, so are left out if they would be empty.
    kept = {next(iter(panels)), *found["canonical_operation"]}
    panels = {operation: panel for operation, panel in panels.items() if operation in kept}
    found = pd.DataFrame([*found.to_dict("records"), *printed], columns=found.columns)
    printed_i2pa = (found["origin"] == "published") & found["group"].str.startswith(I2PA)
    return plotting.bar_figure(
        f"figure-{number}",
        f"Figure {number}. {title}",
        found.assign(panel=found["canonical_operation"].map(panels)),
        places=[(panel, group_label(*case)) for panel in panels.values() for case in CASES],
        lost=[] if printed else [_PHONE_AND_PI if timed else _PI],
        axis="Time (ms)" if timed else "Memory (MB)",
        notes=[_READING, *notes, *([_OWN_I2PA] if printed_i2pa.any() else [])],
    )
