"""What `timings.compare` found, as tables, dot plots and a page."""

import math
import os
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from groupsig.core.errors import OutputError
from groupsig.report import folder, markup
from groupsig.report.content import Table
from groupsig.report.figure import Figure
from groupsig.report.formats import encoded, one_line, render, value_or_bounds
from groupsig.report.helpers import Helpers
from groupsig.report.plot import Width, digits, distinct
from groupsig.report.rows import Dots
from groupsig.timings.comparison import Comparison

__all__ = ["findings", "overall", "ratio_plot", "table", "value_plot", "write"]

_TIME_UNITS = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
_OTHER_UNITS = {"cycles": "cycles", "memory": "B", "size": "B", "energy": "J"}
_PLOTTED = ["case", "side", "origin", "stat", "value", "ci_low", "ci_high", "low", "high", "text"]
_MOST_NAMED = 12  # cases in a note; the full table has them all
_MOST_FINDINGS = 20
_SIDES_IN_A_ROW = 5  # with more, each case gets a panel
_MARKS = (
    "A hollow dot is a published or modelled figure, an arrow a bound and a thick line a range."
)

Line = dict[Any, Any]


def table(comparison: Comparison) -> Table:
    """Every series with its ratio, to three digits. `comparison.ratios` has all the digits."""
    unit, lines = _in_one_unit(comparison)
    remarks: dict[str, str] = {}
    rows: list[Line] = []
    for line in lines:
        marks = [remarks.setdefault(text, f"({len(remarks) + 1})") for text in _remarks(line)]
        ratio = _ratio_text(line) or ("baseline" if line["side"] == line["baseline"] else "")
        by_other = line["statistic"] in {"mean", "median"} - {comparison.statistic}
        again = rows and line["case"] == lines[len(rows) - 1]["case"]
        rows.append(
            {
                "case": "" if again else line["case"],
                "side": line["side"],
                "origin": line["origin"],
                "n": "" if pd.isna(line["n"]) else str(line["n"]),
                f"mean ({unit})": _mean_text(line),
                f"median ({unit})": value_or_bounds(line["median"]),
                "median's interval": value_or_bounds(
                    math.nan, line["median_ci_low"], line["median_ci_high"]
                ),
                f"ratio of {comparison.statistic}s": ratio
                + (f" (of {line['statistic']}s)" if by_other else ""),
                "ratio's interval": value_or_bounds(
                    math.nan, line["ratio_ci_low"], line["ratio_ci_high"]
                ),
                "p": "<0.001" if line["p_holm"] < 0.001 else value_or_bounds(line["p_holm"]),
                "note": ", ".join(marks),
            }
        )
    frame = _for_reading(rows, right=slice(3, -1))
    notes = [*comparison.notes, *(f"{mark} {text}" for text, mark in remarks.items())]
    return Table("comparison", f"Against {comparison.baseline}", frame, notes)


def findings(comparison: Comparison) -> Table:
    """What is how many times faster, in words. Failures come first, then the largest changes."""
    found = comparison.ratios
    size = found["ratio"].fillna(found["ratio_least"]).fillna(found["ratio_most"])
    size = size.where(size > 1, 1 / size).fillna(math.inf)
    clear = ~((found["ratio_ci_low"] <= 1) & (found["ratio_ci_high"] >= 1))
    ranked = found.assign(size=size, clear=clear).dropna(subset="finding")
    said = ranked.sort_values(["clear", "size"], ascending=False, kind="stable")["finding"]
    notes = ["In brackets is the 95% interval."] if found["interval"].notna().any() else []
    if len(said) > _MOST_FINDINGS:
        notes.append(f"These are {_MOST_FINDINGS} of {len(said)}. The CSV has them all.")
    frame = pd.DataFrame({"finding": list(said.head(_MOST_FINDINGS))}, dtype=object)
    return Table("findings", "In words", frame, notes)


def overall(comparison: Comparison) -> Table:
    """Each side's geometric mean of ratios, and the cases that it leaves out."""
    lines = comparison.overall.to_dict("records")
    common = {line["side"]: line["cases"] for line in lines if line["shared_with"] == "every side"}
    rows = [
        {
            "side": line["side"],
            "over the cases shared with": line["shared_with"],
            "cases": str(line["cases"]),
            "geometric mean": _ratio_text(line) or "not bounded",
            "interval": value_or_bounds(math.nan, line["ratio_ci_low"], line["ratio_ci_high"]),
        }
        for line in lines
        if line["shared_with"] == "every side" or line["cases"] != common.get(line["side"])
    ]
    notes = []
    if any(row["over the cases shared with"] != "every side" for row in rows):
        notes.append("Only the means over the cases of every side can be set against each other.")
    if len(comparison.left_out):
        cases = "; ".join(comparison.left_out["case"].head(_MOST_NAMED))
        if len(comparison.left_out) > _MOST_NAMED:
            cases += f"; and {len(comparison.left_out) - _MOST_NAMED} more"
        notes.append(f"Left out of the mean over every side, since one has no ratio: {cases}.")
    title = f"Geometric mean of the ratios to {comparison.baseline}"
    return Table("overall", title, _for_reading(rows, right=slice(2, None)), notes)


def value_plot(comparison: Comparison) -> Figure:
    """Each side's own figures, on a logarithmic axis."""
    unit, lines = _in_one_unit(comparison)
    wanted = comparison.statistic
    rows = []
    for line in lines:
        other = "median" if wanted == "mean" else "mean"
        stat = other if math.isnan(line[wanted]) and not math.isnan(line[other]) else wanted
        value, interval = line[stat], [line[f"{stat}_ci_low"], line[f"{stat}_ci_high"]]
        bounds = _bounds(line) if math.isnan(value) else (math.nan, math.nan)
        if stat == "mean" and line["mean_from"] == "reported":
            stat = "reported"
        text = value_or_bounds(value, *bounds, written=digits)
        text += f" ({stat})" * (stat == other and line["status"] == "ok")
        place = [line["case"], line["side"], line["origin"]]
        rows.append([*place, stat, value, *interval, *bounds, text or line["status"]])
    frame = pd.DataFrame(rows, columns=_PLOTTED).assign(unit=unit)
    kinds = set(frame.loc[frame["value"].notna(), "stat"].replace("reported", "mean")) or {wanted}
    name = f"{' or '.join(sorted(kinds))} {comparison.metric}".capitalize()
    note, reading = f"A whisker is a 95% interval. {_MARKS}", _widest_gap(frame, unit)
    plot = _dots(comparison, frame, f"{name} ({unit})", {})
    return Figure("values", name, frame, plot, [note], reading)


def _widest_gap(frame: pd.DataFrame, unit: str) -> str:
    known = frame[frame["value"] > 0].sort_values("value")
    cases = known.groupby("case")["value"]
    if known.empty or (gaps := cases.max() / cases.min()).max() == 1:
        return ""
    own = known[known["case"] == gaps.idxmax()]
    low, high = (f"{digits(r['value'])} {unit} on {r['side']}" for r in (own.iloc[0], own.iloc[-1]))
    return f"The widest gap is in {gaps.idxmax()}: from {low} to {high}."


def ratio_plot(comparison: Comparison) -> Figure:
    """The ratios to the baseline, on a logarithmic axis."""
    found = comparison.ratios
    placed = pd.MultiIndex.from_frame(found[["case", "side"]])
    shared = pd.MultiIndex.from_frame(found[["case", "baseline"]]).isin(placed)
    numbers = ["ratio", "ratio_ci_low", "ratio_ci_high", "ratio_least", "ratio_most"]
    rows = [
        [line[name] for name in ("case", "side", "origin", "statistic", *numbers)]
        + [_ratio_text(line) or ("no ratio" if line["status"] == "ok" else line["status"])]
        for line in found[shared & (found["side"] != found["baseline"])].to_dict("records")
    ]
    worse = "slower" if comparison.metric in ("time", "cycles") else "larger"
    name = textwrap.shorten(one_line(comparison.baseline), 50, placeholder="…")
    name += " on the same board" * comparison.by_board
    frame = pd.DataFrame(rows, columns=_PLOTTED)
    plot = _dots(comparison, frame, f"Ratio (above 1 is {worse})", {f"the baseline, {name}": 1})
    note = f"A whisker is the ratio's 95% interval. {_MARKS}"
    reading = "".join(findings(comparison).frame["finding"].head(1))
    return Figure("ratios", f"Ratios to {comparison.baseline}", frame, plot, [note], reading)


def write(comparison: Comparison, out: str | os.PathLike[str], *, width: Width = "page") -> None:
    """Write the page, and each table and plot beside it, in place of an earlier comparison."""
    if Path(out, "claims.csv").exists():
        raise OutputError(
            f"{out} holds a report of `groupsig reproduce`, which this would replace. "
            "Choose another folder with --out (out= in Python)."
        )
    parts: list[Table | Figure] = [
        findings(comparison),
        overall(comparison),
        ratio_plot(comparison),
        value_plot(comparison),
        table(comparison),
    ]
    items = [part for part in parts if not part.frame.empty]
    helpers = Helpers(width)
    own = helpers.files(items)
    unrounded = {"comparison": comparison.ratios, "overall": comparison.overall}
    for item in items:
        if item.name in unrounded:  # a CSV keeps every digit
            own[item][f"{item.name}.csv"] = encoded(render(unrounded[item.name], "csv"))
    pictures, baseline = helpers.pictures, comparison.baseline
    page = markup.page("comparison.html", own, pictures=pictures, baseline=baseline)
    files = {name: data for downloads in own.values() for name, data in downloads.items()}
    folder.replace(Path(out), {folder.PAGE: encoded(page), **files})


def _dots(comparison: Comparison, frame: pd.DataFrame, axis: str, limits: dict[str, float]) -> Dots:
    """A row for each case while the sides are few. Otherwise a panel for each, with its ranking."""
    side = "{side} ({origin})" if frame["origin"].nunique() > 1 else "side"
    plot = Dots(series="side", row="case", axis=axis, whisker=("ci_low", "ci_high"), limits=limits)
    ranked = replace(plot, panel="case", row=side, sort=True)
    alone = side if frame["side"].nunique() == 1 else ""
    plot = replace(plot, look="side", palette=distinct(map(one_line, comparison.ratios["side"])))
    return replace(plot, section=alone, mark=side, joined=True, crowded=(_SIDES_IN_A_ROW, ranked))


def _in_one_unit(comparison: Comparison) -> tuple[str, list[Line]]:
    """The rows, with times in the largest unit that leaves the typical one above 0.1."""
    found = comparison.ratios
    if comparison.metric != "time":
        return _OTHER_UNITS[comparison.metric], found.to_dict("records")
    sizes = found[["mean_s", "median_s", "low_s", "high_s", "min_s"]].max(axis=1)
    typical = sizes.quantile(0.5, interpolation="lower")
    unit, size = next((pair for pair in _TIME_UNITS if typical >= pair[1] / 10), _TIME_UNITS[-1])
    if unit == "s" and typical < 10:  # the papers' unit
        unit, size = _TIME_UNITS[1]
    scaled = {name[:-2]: found[name] / size for name in found.columns if name.endswith("_s")}
    return unit, found.assign(**scaled).to_dict("records")


def _for_reading(rows: list[dict[str, Any]], *, right: slice) -> pd.DataFrame:
    frame = pd.DataFrame(rows, dtype=object)
    flush_right = list(frame.columns[right])
    frame = frame.loc[:, (frame != "").any()]
    frame.attrs["flush_right"] = flush_right
    return frame


def _bounds(line: Line) -> tuple[float, float]:
    stated = not (math.isnan(line["low"]) and math.isnan(line["high"]))
    return (line["low"], line["high"]) if stated else (line["min"], line["max"])


def _mean_text(line: Line) -> str:
    if line["status"] != "ok":
        return str(line["status"])
    return value_or_bounds(line["mean"], *(_bounds(line) if pd.isna(line["median"]) else ()))


def _ratio_text(line: Line) -> str:
    text = value_or_bounds(line["ratio"], line["ratio_least"], line["ratio_most"])
    return text and f"{text}×"


def _remarks(line: Line) -> Iterator[str]:
    def said(column: str) -> str:
        return line[column] if isinstance(line[column], str) else ""

    if said("why") and line["status"] == "ok":
        lacking = "interval" if said("ratio_relation") else "ratio"
        yield f"No {lacking}: {line['why']}."
    if said("why_no_own_interval") not in ("", said("why")):
        which = "mean" if math.isnan(line["mean_ci_low"]) else "median"
        yield f"No interval for the {which}: {line['why_no_own_interval']}."
    if said("caveat"):
        yield f"{line['caveat'][0].upper()}{line['caveat'][1:]}."
    if said("mean_from") == "reported":
        yield "The source does not say what kind of figure this is. It is taken as a mean."
    if said("derived_from"):
        source = {"rate": "a rate", "cycles": "cycles and a clock rate", "cpu_time": "CPU time"}
        yield f"Derived from {source[line['derived_from']]}."
    if said("note") and (line["origin"] == "published" or line["status"] != "ok"):
        yield f"The source says: {line['note']}."
    elif said("note").endswith("gave no figure"):
        yield f"{line['note']}."
    counts = {name: 0 if pd.isna(line[name]) else line[name] for name in ("warm_up", "outliers")}
    if counts["warm_up"]:
        yield "Its first samples look like warm-up."
    if counts["outliers"] > counts["warm_up"]:
        yield "It has outliers."
    if pd.notna(line["dropped"]) and line["dropped"]:
        yield "Samples were dropped on request; n counts the rest."
