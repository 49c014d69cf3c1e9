"""Two figures that the paper lacks. Each takes timing rows, or `papers.series` of them."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from groupsig.papers import comparing, plotting
from groupsig.papers.chen_page_smart import steps
from groupsig.papers.chen_page_smart.groups import NONE, SCHEMES
from groupsig.papers.chen_page_smart.plan import NAME, ROGUE_LISTS, rogue_operation
from groupsig.papers.chen_page_smart.steps import PAPER, SHARES, Share
from groupsig.papers.comparing import PROVENANCE, Time
from groupsig.report.content import Figure
from groupsig.report.formats import one_line

if TYPE_CHECKING:
    import matplotlib.figure


def party_times(timings: pd.DataFrame) -> Figure:
    """The totals by party, as bars."""

    def bar(scheme: str, share: Share, series: str, origin: str, time: Time) -> dict[str, Any]:
        place = {"panel": SCHEMES[scheme], "group": str(share), "series": series, "origin": origin}
        bounds = {"low": time.low or None, "high": time.high if time.high < float("inf") else None}
        figures = {"value": time.low} if time.low == time.high else bounds
        return {**place, **figures, "stat": time.stat, "unit": "ms", "status": "ok"}

    bars = [
        bar(scheme, share, PAPER, "derived", Time(ms, ms))
        for scheme in SCHEMES
        for share in SHARES
        if (ms := steps.published_total(scheme, share))
    ]
    bars += [
        bar(column.scheme, share, column.label, column.origin, time)
        for column in steps.columns(timings)
        for share in SHARES
        if (time := column.total(share))
    ]
    return plotting.bar_figure(
        "party-times",
        "Each party's time (not in the paper)",
        pd.DataFrame(bars).assign(**dict.fromkeys(PROVENANCE, "")),
        places=[(panel, str(share)) for panel in SCHEMES.values() for share in SHARES],
        notes=["Sums of Table 1's rows. The measured TPM is this machine's own processor."],
    )


def rogue_times(timings: pd.DataFrame) -> pd.DataFrame:
    """The series of verifications against rogue lists, each with its number of `entries`."""
    found = comparing.for_paper(timings, NAME)
    entries = found["operation"].map({rogue_operation(n): n for n in ROGUE_LISTS})
    whole = found["step"].isna() & found["party"].isna() & found["value"].notna()
    found = found.assign(entries=entries)[entries.notna() & whole]
    return found[found["scheme"].isin(list(SCHEMES))].astype({"entries": int})


def rogue_list(timings: pd.DataFrame) -> Figure:
    """The time to verify a signature without a basename, against the length of the rogue list."""
    *fixed, per_entry = (
        s.ms or 0 for s in steps.slots_of("rsa-daa", Share("Verifier", "verify", NONE))
    )
    paper = [
        {"series": "the paper's Core2", "origin": "derived", "scheme": "rsa-daa", "entries": n}
        | {"value": round(sum(fixed) + n * per_entry, 2), "unit": "ms"}
        for n in ROGUE_LISTS
    ]
    columns = ["series", "origin", "entries", "value", "deviation", "unit", "n", *PROVENANCE]
    frame = pd.DataFrame([*rogue_times(timings).to_dict("records"), *paper], columns=columns)
    notes = [
        "Means, with one standard deviation to each side. A list repeats one leaked key, which "
        "costs as much as different keys would; the signer is not on it.",
        "The paper's line is Table 1b's steps 1 and 2, and step 4 for each entry. It gives no time "
        "for an entry in ECC-DAA.",
    ]
    title = "Verification against a rogue list (not in the paper)"
    frame = frame.astype({"n": "Int64", "deviation": float})
    return Figure("rogue-list", title, frame, _plot_lines, notes)


def _plot_lines(frame: pd.DataFrame) -> "matplotlib.figure.Figure":
    import matplotlib.figure

    from groupsig.report import style

    lines = frame.groupby(["scheme", "origin", "series"], sort=False)
    size = (style.WIDTH, 3 + 0.17 * lines.ngroups)
    figure = matplotlib.figure.Figure(figsize=size, layout="constrained")
    axes = figure.add_subplot()
    for i, ((scheme, origin, series), line) in enumerate(lines):
        axes.errorbar(
            line["entries"],
            line["value"],
            line["deviation"].fillna(0),
            color=style.COLOURS[(0, 5)[scheme == "ecc-daa"]],
            marker="" if origin == "derived" else "os^Dv"[i % 5],
            linestyle={"measured": "-", "derived": "--"}.get(str(origin), ":"),
            linewidth=1.2,
            markersize=4,
            label=one_line(f"{SCHEMES[str(scheme)]}, {origin}: {series}")[:120],
        )
    axes.set(xlabel="Entries on the rogue list", ylabel="Time to verify (ms)")
    axes.set_ylim(bottom=0)
    axes.grid()
    figure.legend(loc="outside lower left", frameon=False, fontsize=7.5)
    return figure
