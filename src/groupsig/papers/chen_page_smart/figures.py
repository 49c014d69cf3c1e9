"""Figures 1 and 2, drawn from a trace, and Table 1 as a picture.

Each takes timing rows, or the series that `papers.series` makes of them.
"""

import math
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from groupsig import schemes
from groupsig.models.cost import prediction, primitives
from groupsig.models.cost.device import embedding_degree
from groupsig.models.cost.estimates import Estimate
from groupsig.models.traces import work_in
from groupsig.papers import atlas
from groupsig.papers.chen_page_smart import steps, tpm
from groupsig.papers.chen_page_smart.plan import NONE, PARAMS, ROGUE_LISTS, SCHEMES, traced
from groupsig.papers.chen_page_smart.results import all_totals, other_sizes, rogue_times
from groupsig.papers.chen_page_smart.steps import PAPER, SHARES, Share
from groupsig.papers.figures import DEVICE, drawn_values, named, series_figure
from groupsig.report.figure import Figure
from groupsig.report.flows import Flows
from groupsig.report.lines import Lines
from groupsig.report.plot import HOLLOW, Record, digits, records
from groupsig.report.rows import Dots
from groupsig.report.series import PROVENANCE
from groupsig.report.sources import shipped_files

_LABELS = {PAPER: "The paper's Core2 and ARM7", tpm.LABEL: "Simulated 33 MHz ARM7"}
_TPMS = (
    atlas.Build("stm-tpm-73-4"),
    atlas.Build("nuvoton-npct75x-7-2"),
    atlas.Build("infineon-slb9672"),
)
_FLOWS = (
    "Each box is a traced step, with the values that it draws, its operations and its named "
    "checks. An arrow runs to the party whose step takes those fields. A dot marks where the Host "
    "only passes them on."
)


def figure_1() -> Figure:
    """The Join protocol."""
    return _flow(1, "The Join protocol", ["join"])


def figure_2() -> Figure:
    """The Sign and Verify protocols, with a basename."""
    note = "The Verifier's nonce nV, which comes first, is an argument of signing and not a step."
    return _flow(2, "The Sign and Verify protocols, with a basename", ["sign", "verify"], note)


def _flow(number: int, title: str, protocols: list[str], *notes: str) -> Figure:
    run, rows = steps.protocol_steps("ecc-daa", protocols), list[dict[str, Any]]()
    for i, step in enumerate(run):
        rows.append(
            {
                "party": step.party,
                "step": step.name,
                "draws": ", ".join(draw.name for draw in step.draws),
                "operations": steps.work(step),
                "checks": ", ".join(dict.fromkeys(check.check for check in step.checks)),
            }
        )
        rows += [
            {"party": sender, "to": receiver, "sends": ", ".join(fields), "bytes": size}
            for sender, receiver, fields, size in steps.transfers(step, run[i + 1 :])
        ]
    frame = pd.DataFrame(rows).astype({"bytes": "Int64"}).assign(origin="derived")
    own = frame[(frame["party"] == "TPM") & frame["step"].notna()]
    count = sum(
        op.name == "G1 mul" for step in run if step.party == "TPM" for op in step.operations
    )
    reading = (
        f"Of these {len(run)} steps the TPM takes {len(own)}, in which it multiplies {count} "
        "points of G1."
    )
    caption = f"Figure {number}. {title}"
    return Figure(f"figure-{number}", caption, frame, Flows(), [_FLOWS, *notes], reading)


def party_times(timings: pd.DataFrame) -> Figure:
    """Who pays, in RSA-DAA and in ECC-DAA: a pair of dots for each party."""
    totals, rows, shipped = all_totals(timings), [], [path.name for path in shipped_files()]
    by_party = {total.series for total in totals if not total.party.startswith("All")}
    for total in totals:
        sizes = other_sizes(total)
        for scheme, time in total.times.items():
            first = dict(total.rows[scheme][0]) if total.rows[scheme] else {}
            ends = {"low": time.low or None, "high": time.high if time.high < math.inf else None}
            rows.append(
                {
                    name: first.get(name)
                    for name in ("device", "implementation", "source", "purpose")
                }
                | {"panel": SCHEMES[scheme], "group": total.party + f" ({sizes})" * bool(sizes)}
                | {"series": total.series, "origin": total.origin, "look": scheme}
                | ({"value": time.low} if time.exact else ends)
                | {"stat": time.stat, "unit": "ms", "status": "ok"}
                | {"shown": total.series not in by_party or not total.party.startswith("All")}
                | {"label": _LABELS.get(total.series)}
            )
    found = named(pd.DataFrame([*rows, *_tpms()]), every=False)
    brief = found["group"].str.replace(" without basename", "").str.replace(" with ", ", ")
    # A TPM alone has one row that matters, so they all share a section.
    alone = found["series"].isin([tpm.LABEL, *(row["series"] for row in _tpms())])
    found = found.assign(
        section=(found["label"] + " (" + found["kind"] + ")").mask(
            alone, "Signing on other TPMs (modelled)"
        ),
        row=brief.mask(alone, found["label"]),
        shown=found["shown"]
        & (~alone | (found["group"] == "TPM, sign"))
        & ~found["source"].isin(shipped),
    )
    drawn = series_figure(
        "party-times",
        "Who pays: Table 1 by party (not in the paper)",
        found,
        Dots(
            section="section",
            row="row",
            mark="panel",
            look="look",
            joined=True,
            axis="Time (ms)",
            most=9,
        ),
        places=[(panel, str(share)) for panel in SCHEMES.values() for share in SHARES],
        further=["section", "row"],
        every=True,
        gaps=False,
        notes=[
            f"Sums of Table 1's rows. The measured TPM is this machine's own processor. {HOLLOW}",
            f"{atlas.MODELLED} No TPM 2.0 has commands for RSA-DAA.",
            tpm.simulated().note,
        ],
    )
    return replace(drawn, reading=_lead(drawn.frame))


@cache
def _tpms() -> list[Record]:
    """Priced from Table 1's own traces. `atlas.modelled` would make RSA-DAA's keys once more."""
    rows = []
    for device in primitives.devices(atlas.rows_of(_TPMS), None):
        for scheme, panel in SCHEMES.items():
            work = [one for one in work_in(traced(scheme, "sign")) if one.party == "TPM"]
            curve = getattr(schemes.scheme(scheme, PARAMS[scheme]).params, "curve", None)
            time = prediction.figures(Estimate.of(work, device, embedding_degree(curve)))
            rows.append(
                {"series": f"{device.name}, cost model", "label": device.name, "origin": "modelled"}
                | {"device": device.name, "implementation": device.implementation}
                | {"scheme": scheme, "params": PARAMS[scheme], "operation": "sign", "party": "TPM"}
                | {"value": time["ms"], "low": time["low_ms"], "high": time["high_ms"]}
                | {"stat": "mean", "unit": "ms", "status": "ok", "source": "the atlas"}
                | {"panel": panel, "group": "TPM, sign", "look": scheme, "shown": True}
            )
    return rows


def _lead(frame: pd.DataFrame) -> str:
    """By how much ECC-DAA leads, in the paper and on this machine."""
    found, parts = drawn_values(frame), []
    for origin, where in (("derived", "as ECC-DAA in the paper"), ("measured", "here")):
        times = found[found["origin"] == origin].pivot_table("value", "group", "panel", "first")
        if set(SCHEMES.values()) <= set(times):
            ratios = times["RSA-DAA"] / times["ECC-DAA"]
            parts.append(f"{digits(ratios.min())} to {digits(ratios.max())} times as long {where}")
    return f"Depending on the party, RSA-DAA takes {', and '.join(parts)}."


def rogue_list(timings: pd.DataFrame) -> Figure:
    """The time to verify a signature without a basename, against the length of the rogue list."""
    *fixed, per_entry = (
        s.ms or 0 for s in steps.slots_of("rsa-daa", Share("Verifier", "verify", NONE))
    )
    paper = [
        {"series": "The paper's Core2", "origin": "derived", "scheme": "rsa-daa", "entries": n}
        | {"value": round(sum(fixed) + n * per_entry, 2), "unit": "ms"}
        for n in ROGUE_LISTS
    ]
    found = pd.DataFrame([*records(rogue_times(timings)), *paper])
    found = named(found.assign(panel=found["scheme"], group=found["entries"]), every=False)
    columns = ["series", "origin", "entries", "value", "deviation", "unit", "n", *PROVENANCE]
    frame = found[[*columns, "label", "kind", "shown"]].assign(line=found["scheme"].map(SCHEMES))
    notes = [
        "Means, in a band of one standard deviation. A list repeats one leaked key, which "
        "costs as much as different keys would; the signer is not on it.",
        "The paper's line is Table 1b's steps 1 and 2, and step 4 for each entry. It gives no time "
        "for an entry in ECC-DAA.",
    ]
    title = "Verification against a rogue list (not in the paper)"
    frame = frame.astype({"n": "Int64", "deviation": float})
    plot = Lines(
        panel=DEVICE,
        line="line",
        look="scheme",
        x="entries",
        x_axis="Entries on the rogue list",
        y_axis="Time to verify (ms)",
        most=6,
    )
    own = frame[frame["shown"] & (frame["series"] == frame.loc[frame["shown"], "series"].iloc[0])]
    ends = own.sort_values("entries").groupby("line", sort=False)[["entries", "value"]]
    rise = ends.last() - ends.first()
    slopes = [
        f"{digits(ms)} ms to {name}" for name, ms in (rise["value"] / rise["entries"]).items()
    ]
    reading = f"On {own['label'].iloc[0]}, each entry on the list adds {' and '.join(slopes)}."
    return Figure("rogue-list", title, frame, plot, notes, reading)
