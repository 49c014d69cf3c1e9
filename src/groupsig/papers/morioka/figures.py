"""Figures 6 to 9 from the circuit model, and those that the paper lacks.

Figures 6 to 9 also draw the points among `timings` that were typed in from the paper's own.
"""

from dataclasses import replace
from typing import Any

import pandas as pd

from groupsig.models import circuit
from groupsig.models.circuit.designs import USUAL_COUNTS
from groupsig.models.circuit.paper import OPERATIONS
from groupsig.models.circuit.units import CLOCK_HZ
from groupsig.papers import published
from groupsig.papers.figures import (
    DEVICE,
    TYPED_IN_NOTE,
    WHISKERS,
    drawn_values,
    duration,
    series_figure,
)
from groupsig.papers.morioka.plan import NAME
from groupsig.papers.morioka.results import DESIGN, optima
from groupsig.papers.paper import for_paper
from groupsig.report.figure import Figure
from groupsig.report.gantt import Gantt
from groupsig.report.lines import Lines
from groupsig.report.plot import records
from groupsig.report.rows import Bars
from groupsig.report.series import PROVENANCE, as_series, is_typed_in, whole_operations

_VERBS = {"sign": "Signing", "verify": "Verifying"}
_MODEL_OUTPUT = (
    "The modelled curves are not the paper's values, which were not recovered. They are "
    "recomputed from its Tables 1 and 2 with its scheduling rule, and their choice is inferred."
)
_ASSUMED = (
    "The tables hold the standard level with 32-bit RAM. Elsewhere, exponentiation follows the "
    "paper's law, and the scaling of the other operations is assumed."
)


def figure_6(clock_hz: float = CLOCK_HZ, timings: pd.DataFrame | None = None) -> Figure:
    """Signing at the standard level."""
    return _speed(6, "sign", "standard", clock_hz, timings)


def figure_7(clock_hz: float = CLOCK_HZ, timings: pd.DataFrame | None = None) -> Figure:
    """Signing at the high level."""
    return _speed(7, "sign", "high", clock_hz, timings)


def figure_8(clock_hz: float = CLOCK_HZ, timings: pd.DataFrame | None = None) -> Figure:
    """Verifying at the standard level."""
    return _speed(8, "verify", "standard", clock_hz, timings)


def figure_9(clock_hz: float = CLOCK_HZ, timings: pd.DataFrame | None = None) -> Figure:
    """Verifying at the high level."""
    return _speed(9, "verify", "high", clock_hz, timings)


def _speed(
    number: int, operation: str, level: str, clock_hz: float, timings: pd.DataFrame | None
) -> Figure:
    parts = []
    for width in (32, 64):
        graph, panel = circuit.paper_graph(operation, level, width), f"{width}-bit RAM"
        found = circuit.explore(graph, {"EC": (1, 2, 4), "MOD": USUAL_COUNTS}, clock_hz=clock_hz)
        labels = found["EC"].map(lambda count: f"{count} EC unit{'s' * (count > 1)}")
        parts.append(_alike_once(_points(panel, labels, found["MOD"], found["ms"])))
        best = optima().set_index(["level", "width", "operation"]).sort_index()
        best = best.loc[[(level, width, operation)]]
        shortest = 1000 * best["cycles"] / clock_hz
        parts.append(_points(panel, "1 EC unit, optimal schedule", best["MOD"], shortest))
        one = found[found["EC"] == 1].dropna(subset="with_transfer_ms")
        parts.append(
            _points(panel, "1 EC unit, with transfer", one["MOD"], one["with_transfer_ms"])
        )
    notes = [_MODEL_OUTPUT, _ASSUMED]
    if timings is not None and clock_hz == CLOCK_HZ:  # the paper's values are for its own clock
        typed_in = _typed_in(timings, operation, level)
        parts.append(typed_in)
        notes += [TYPED_IN_NOTE] if len(typed_in) else []
    frame = _with_bound(parts, clock_hz, "modular units")
    title = f"Figure {number}. {_VERBS[operation]} at the {level} level (model output)"
    plot, reading = _lines(frame, "Modular units", clock_hz), _full_speed(parts[0], operation)
    return Figure(f"figure-{number}", title, frame, plot, notes, reading)


def _alike_once(points: pd.DataFrame) -> pd.DataFrame:
    """Numbers of EC units whose lines would lie on one another share one line, and its name."""
    times = points.pivot(index="x", columns="series", values="value")
    alike = {
        name: [other for other in times if (times[other] / times[name] - 1).abs().max() < 0.005]
        for name in times
    }
    counts = {name: [str(other).split()[0] for other in others] for name, others in alike.items()}
    labels = {
        name: f"{', '.join(own[:-1])} or {own[-1]} EC units" if own[1:] else name
        for name, own in counts.items()
    }
    shown = [alike[name][0] == name for name in points["series"]]
    return points.assign(label=points["series"].map(labels), shown=shown)


def _full_speed(points: pd.DataFrame, operation: str) -> str:
    line = points[points["series"] == points["series"].iloc[0]].set_index("x")["value"]
    enough = line.index[line <= 1.02 * line.min()][0]
    return (
        f"With 32-bit RAM, {_VERBS[operation].lower()} falls from {duration(line.iloc[0])} on one "
        f"modular unit to {duration(line[enough])} on {enough:g}, and further units buy next "
        "to nothing."
    )


def _typed_in(timings: pd.DataFrame, operation: str, level: str) -> pd.DataFrame:
    """Points whose `params` name a design as the template does."""
    found = as_series(timings)
    found = found[is_typed_in(found) & (found["operation"] == operation)]
    design = rf"(?i){level} level, (?P<panel>\d+-bit RAM), (?P<x>\d{{1,3}}) modular unit"
    found = found.reset_index(drop=True)
    found = found.join(found["params"].astype("string").str.extract(design))
    found = found.dropna(subset=["x", "value"]).astype({"x": float}).sort_values("x", kind="stable")
    found = found.assign(series=found["series"].str.removeprefix("the paper's circuit, "))
    return found[["panel", "series", "origin", "x", "value", *PROVENANCE]]


def speed_against_gates(clock_hz: float = CLOCK_HZ) -> Figure:
    """What each further modular unit buys, at the standard level with 32-bit RAM."""
    parts = []
    for operation in OPERATIONS:
        found = circuit.explore(circuit.paper_graph(operation), clock_hz=clock_hz)
        gates = found["gates"].astype(float) / 1000
        for column, label in (
            ("ms", "the paper's rule"),
            ("critical_path_ms", "the critical-path rule"),
            ("with_transfer_ms", "the paper's rule, with transfer"),
        ):
            parts.append(_points(_VERBS[operation], label, gates, found[column]))
    frame, line = _with_bound(parts, clock_hz, "thousand gates"), parts[0]
    first, best = line.iloc[0], line[line["value"] <= 1.02 * line["value"].min()].iloc[0]
    return Figure(
        "speed-against-gates",
        "Speed against gates (model output; not in the paper)",
        frame,
        _lines(frame, "Thousand gates (one to six modular units)", clock_hz),
        ["The standard level with 32-bit RAM. The paper gives no area for a 64-bit unit."],
        f"Under the paper's rule, {best['x'] / first['x'] - 1:.0%} more gates make signing "
        f"{first['value'] / best['value']:.1f} times as fast.",
    )


def _points(panel: str, series: Any, x: "pd.Series[Any]", ms: "pd.Series[Any]") -> pd.DataFrame:
    columns = {"panel": panel, "series": series, "origin": "modelled", "x": x, "value": ms}
    return pd.DataFrame(columns).astype({"x": float})


def _with_bound(parts: list[pd.DataFrame], clock_hz: float, x_unit: str) -> pd.DataFrame:
    rows = [row | {"x_unit": x_unit} for part in parts for row in part.to_dict("records")]
    if clock_hz == CLOCK_HZ:
        bound = published.value(NAME, "time")
        rows.append({"series": "under 0.1 s at 100 MHz", "origin": "published", "value": bound})
    frame = pd.DataFrame({"label": None, "shown": True} | row for row in rows).assign(unit="ms")
    told = frame["series"] + " (" + frame["origin"] + ")"
    names = frame["series"].where(frame["origin"] == "modelled", told)
    frame = frame.assign(label=frame["label"].fillna(names))
    return frame[[*frame.columns[2:], "label", "shown"]]


def _lines(frame: pd.DataFrame, x_axis: str, clock_hz: float) -> Lines:
    modelled = (frame.loc[frame["x"].notna(), "origin"] == "modelled").all()
    y_axis = f"{'Modelled time' if modelled else 'Time'} at {clock_hz / 1e6:g} MHz (ms)"
    return Lines(
        panel="panel", line="label", look="series", x_axis=x_axis, y_axis=y_axis, height=1.9
    )


def gantt(plan: circuit.Schedule | None = None, clock_hz: float = CLOCK_HZ) -> Figure:
    """Any schedule as a Gantt chart. By default, the paper's signing on four modular units."""
    plan = plan or circuit.schedule(circuit.paper_graph("sign"), DESIGN)
    rows: list[dict[str, Any]] = []
    for unit, _ in plan.graph.work.most_common():
        own = [slot for slot in plan.slots if slot.unit == unit]
        # One idle lane shows that a unit is spare. More would only make the picture taller.
        for number in range(1, min(plan.units[unit], max(slot.number for slot in own) + 1) + 1):
            lane = {"lane": f"{unit} {number}", "kind": unit}
            rows += [
                lane
                | {"name": name, "start": 1000 * start / clock_hz, "end": 1000 * end / clock_hz}
                for name, _, on, start, end in own
                if on == number
            ] or [lane]
    title = f"Modelled schedule of {plan.graph.name}, {plan.rule}"
    plot = Gantt(axis=f"Time at {clock_hz / 1e6:g} MHz (ms)", title=title)
    frame = pd.DataFrame(rows).assign(unit="ms", origin="modelled")
    note = "An operation too short for its name is a bare box or a line; the CSV lists them all."
    lengths = frame["end"] - frame["start"]
    reading = (
        f"The schedule ends after {duration(frame['end'].max())}, and its longest operation alone "
        f"takes {duration(lengths.max())}, which no further unit can shorten."
    )
    return Figure("schedule", f"{title} (not in the paper)", frame, plot, [note], reading)


def against_software(timings: pd.DataFrame) -> Figure:
    """The modelled circuit beside every timing of its scheme in software."""
    found = whole_operations(for_paper(timings, NAME))
    groups = {"1024": "standard level, 1024", "2048": "high level, 2048"}
    found = found[
        (found["canonical_scheme"] == "isshiki")
        & ~is_typed_in(found)
        & found["canonical_operation"].isin(OPERATIONS)
    ]
    sizes = found["canonical_params"].fillna("size not stated").replace(groups)
    rows = records(found.assign(panel=found["canonical_operation"].map(_VERBS), group=sizes))
    label = "the paper's circuit with four modular units, at 100 MHz"
    same = {"series": label, "origin": "modelled", "stat": "mean", "unit": "ms", "status": "ok"}
    same |= {"label": "The circuit at 100 MHz", "canonical_scheme": "isshiki"}
    places = [(operation, group) for operation in OPERATIONS for group in groups.values()]
    for operation, group in places:
        plan = circuit.schedule(circuit.paper_graph(operation, group.split()[0]), DESIGN)
        place = {"panel": _VERBS[operation], "group": group}
        rows.append(same | place | {"value": 1000 * plan.cycles / CLOCK_HZ})
    drawn = series_figure(
        "against-software",
        "The circuit beside software (not in the paper)",
        pd.DataFrame(rows, columns=[*found.columns, "panel", "group", "label"]),
        Bars(
            section="group",
            panel="panel",
            row=DEVICE,
            look="look",
            sort=True,
            axis="Time (ms)",
            most=24,
        ),
        places=[(_VERBS[operation], group) for operation, group in places],
        bounds=published.bounds(NAME, "software"),
        notes=[
            WHISKERS,
            "The circuit has four modular units. An imported series may be the variant with one "
            "modulus, whose operations are the same.",
        ],
    )
    signing = drawn_values(drawn.frame).query("panel == 'Signing' and group == @places[0][1]")
    chip, first = signing[signing["series"] == label].iloc[0], signing.iloc[0]
    reading = f"At the standard level the circuit signs in {duration(chip['value'])}"
    if first["series"] != label:
        reading += f", and software on {first['label']} in {duration(first['value'])}"
    return replace(drawn, reading=f"{reading}.")
