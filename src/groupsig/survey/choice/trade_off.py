"""The plot of a choice: each scheme's time against the budget, in order of signature size."""

import math
from typing import Any

import pandas as pd

from groupsig.report.figure import Figure
from groupsig.report.plot import digits, records
from groupsig.report.rows import Dots
from groupsig.survey.choice.budget import VERDICTS, Budget

_HEADINGS = {"yes": "Fits", "unknown": "May or may not fit", "no": "Does not fit"}
_COLUMNS = ["section", "panel", "series", "scheme", "params", "bits", "signature_bytes", "fits"]
_COLUMNS += ["ms", "low_ms", "high_ms", "origin", "value", "low", "high", "text", "shown"]
_READING = (
    "The line through a mark is the range of its time, and a scheme fits only if all of that lies "
    "left of the budget."
)
_ONE_SET = (
    "Each scheme is drawn once, with the parameter set that fits best and is the strongest of "
    "those. A hollow mark is modelled or published, and an arrow is a bound. Sizes are derived "
    "from groupsig's encodings."
)
_WIDEST_WHISKER = 4  # a wider range is drawn without a mark


def figure(frame: pd.DataFrame, budget: Budget) -> Figure:
    """There is a panel for each time that has a limit, or for both if neither has."""
    limits = budget.times
    # Two different budgets become one line if each time is divided by its own.
    relative = len(set(limits.values())) > 1
    several = frame.groupby("device")["implementation"].transform("nunique") > 1
    named = frame.assign(implementation=frame["implementation"].where(several))
    rows = [row for row in records(named) if row["origin"]]
    places = list(dict.fromkeys(map(_place, rows)))
    rows.sort(key=lambda row: (VERDICTS.index(row["fits"]), -(row["bits"] or 0)))
    best = {(_place(row), row["scheme"]): row["params"] for row in reversed(rows)}
    rows.sort(
        key=lambda row: (
            places.index(_place(row)),
            VERDICTS.index(row["fits"]),
            row["signature_bytes"] or math.inf,
        )
    )
    points = [
        _point(row, operation, limits[operation] if relative else None)
        | {"shown": best[_place(row), row["scheme"]] == row["params"]}
        for row in rows
        for operation in limits or ("sign", "verify")
        if row[f"{operation}_origin"]
    ]

    notes, others = [_ONE_SET], [(budget.signature_bytes, "B"), (budget.bits, "bits")]
    if absent := sorted(set(frame["scheme"]) - {point["scheme"] for point in points}):
        notes.append(f"Not drawn, for want of a capability or a time: {', '.join(absent)}.")
    parts = [f"{ms:,.12g} ms to {operation}" for operation, ms in limits.items()]
    parts += [f"{n:,.12g} {unit}" for n, unit in others if n]
    stated = ", ".join(parts)
    axis = "Modelled time" if all(point["origin"] == "modelled" for point in points) else "Time"
    axis += f" to {next(iter(limits))}" if len(limits) == 1 else ""
    plot = Dots(
        section="section",
        panel="panel",
        row="series",
        look="scheme",
        axis=f"{axis} ÷ budget" if relative else f"{axis} (ms)",
        limits={f"Budget: {stated}": 1 if relative else ms for ms in limits.values()},
        most=60,
    )
    drawn = pd.DataFrame(points, columns=_COLUMNS)
    # Rows keep one order throughout a figure, which can follow the sizes for one device only.
    reading = "In each group the shortest signature comes first. " * (len(places) == 1) + _READING
    return Figure("choice", "Which schemes fit the budget", drawn, plot, notes, reading)


def _place(row: dict[str, Any]) -> str:
    return ", ".join(filter(None, [row["device"], row["implementation"]]))


def _point(row: dict[str, Any], operation: str, limit: float | None) -> dict[str, Any]:
    ms, low, high = (row[f"{operation}_{part}"] for part in ("ms", "low_ms", "high_ms"))
    facts = [row["title"].partition(" (")[0].removesuffix(" et al."), row["variant"]]
    facts += ["not anonymous"] * (not row["anonymous"])
    facts += [row["signature_bytes"] and f"{row['signature_bytes']:,} B"]
    facts += [
        "broken" if row["broken"] else f"{row['bits']} bits" if row["bits"] else row["params"]
    ]
    ends = {"value": ms if ms and high <= _WIDEST_WHISKER * ms else None, "low": low, "high": high}
    text = digits(ms) if ms else f"> {digits(low)}" if low else f"< {digits(high)}"
    return {
        **row,
        **{name: end and end / (limit or 1) for name, end in ends.items()},
        "section": f"{_HEADINGS[row['fits']]} on {_place(row)}",
        "panel": operation.capitalize(),
        "series": ", ".join(filter(None, facts)),
        "ms": ms,
        "low_ms": low,
        "high_ms": high,
        "origin": row[f"{operation}_origin"],
        "text": f"{text} ms" if limit else None,
    }
