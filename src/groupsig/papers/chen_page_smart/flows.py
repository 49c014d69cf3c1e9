"""Figures 1 and 2, the message flows of ECC-DAA, drawn from a trace of the running code."""

import re
import textwrap
from typing import TYPE_CHECKING, Any

import pandas as pd

from groupsig.papers.chen_page_smart import counting
from groupsig.report.content import Figure

if TYPE_CHECKING:
    import matplotlib.axes
    import matplotlib.figure

_READING = (
    "Each box is a traced step, with the values that it draws, its operations and its named "
    "checks. An arrow runs to the party whose step takes those fields. A dot marks where the Host "
    "only passes them on."
)
_LINE, _ARROW, _GAP, _HEAD = 0.135, 0.3, 0.1, 0.4  # inches
_BOX_WIDTH, _LETTERS = 2.2, 40


def figure_1() -> Figure:
    """The Join protocol."""
    return _figure(1, "The Join protocol", ["join"])


def figure_2() -> Figure:
    """The Sign and Verify protocols, with a basename."""
    note = "The Verifier's nonce nV, which comes first, is an argument of signing and not a step."
    return _figure(2, "The Sign and Verify protocols, with a basename", ["sign", "verify"], note)


def _figure(number: int, title: str, protocols: list[str], *notes: str) -> Figure:
    steps, rows = counting.protocol_steps("ecc-daa", protocols), list[dict[str, Any]]()
    for i, step in enumerate(steps):
        rows.append(
            {
                "party": step.party,
                "step": step.name,
                "draws": ", ".join(draw.name for draw in step.draws),
                "operations": counting.work(step),
                "checks": ", ".join(dict.fromkeys(check.check for check in step.checks)),
            }
        )
        rows += [
            {"party": sender, "to": receiver, "sends": ", ".join(fields), "bytes": size}
            for sender, receiver, fields, size in counting.transfers(step, steps[i + 1 :])
        ]
    frame = pd.DataFrame(rows).astype({"bytes": "Int64"}).assign(origin="derived")
    return Figure(f"figure-{number}", f"Figure {number}. {title}", frame, _plot, [_READING, *notes])


def _plot(frame: pd.DataFrame) -> "matplotlib.figure.Figure":
    import matplotlib.figure

    from groupsig.report import style

    parties = list(dict.fromkeys(["TPM", "Host", *frame["party"]]))
    lanes = {party: style.WIDTH * (i + 0.5) / len(parties) for i, party in enumerate(parties)}
    rows = frame.to_dict("records")
    heights = [_ARROW if pd.notna(r["to"]) else _LINE * (len(_lines(r)) + 2) for r in rows]
    height = _HEAD + sum(heights) + _GAP * (len(rows) + 1)

    figure = matplotlib.figure.Figure(figsize=(style.WIDTH, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, style.WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    for party, x in lanes.items():
        axes.text(x, _HEAD / 2, party, ha="center", va="center", size=10, weight="bold")
        axes.plot([x, x], [_HEAD, height - _GAP / 2], color="#BBBBBB", linewidth=0.8, zorder=0)
    y = _HEAD + _GAP
    for row, extent in zip(rows, heights, strict=True):
        if pd.notna(row["to"]):
            _arrow(axes, row, lanes, y + 0.7 * extent)
        else:
            colour = style.COLOURS[(3, 1, 2)[parties.index(row["party"])]]
            _box(axes, row, lanes[row["party"]], y, extent, colour)
        y += extent + _GAP
    return figure


def _lines(row: dict[Any, Any]) -> list[str]:
    parts = [("draws ", row["draws"]), ("", row["operations"]), ("checks ", row["checks"])]
    # Lines break after a comma, and nowhere else.
    texts = [
        re.sub(r"(?<!,) ", "\N{NO-BREAK SPACE}", verb + items) for verb, items in parts if items
    ]
    wrapper = textwrap.TextWrapper(_LETTERS, subsequent_indent="   ", break_on_hyphens=False)
    return [line for text in texts for line in wrapper.wrap(text)]


def _box(
    axes: "matplotlib.axes.Axes",
    row: dict[Any, Any],
    x: float,
    y: float,
    height: float,
    colour: str,
) -> None:
    from matplotlib.patches import Rectangle

    left = x - _BOX_WIDTH / 2
    axes.add_patch(Rectangle((left, y), _BOX_WIDTH, height, facecolor="white", edgecolor=colour))
    axes.text(left + 0.07, y + _LINE, row["step"], va="center", weight="bold")
    for i, line in enumerate(_lines(row), start=2):
        axes.text(left + 0.07, y + _LINE * (i + 0.15), line, va="center", size=7)


def _arrow(
    axes: "matplotlib.axes.Axes", row: dict[Any, Any], lanes: dict[str, float], y: float
) -> None:
    start, end = lanes[row["party"]], lanes[row["to"]]
    look = {"arrowstyle": "-|>", "color": "black", "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (end, y), (start, y), arrowprops=look)
    relayed = "Host" not in (row["party"], row["to"])
    if relayed:
        axes.plot([lanes["Host"]], [y], "o", color="black", markersize=3)
    middle = (start + (lanes["Host"] if relayed else end)) / 2
    label = f"{row['sends']}  ({row['bytes']} B)"
    axes.text(middle, y - 0.04, label, ha="center", va="bottom", size=7)
