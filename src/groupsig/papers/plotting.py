"""Lays series out as the frame of a bar figure, with every gap stated as a row."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from groupsig.papers.comparing import FIGURES, PROVENANCE, is_typed_in
from groupsig.report.content import Figure

if TYPE_CHECKING:
    import matplotlib.figure

TYPED_IN_NOTE = (
    "A series marked “typed in” is published: whoever made this report read it off the paper's "
    "figure. groupsig has not checked its values."
)

_PLACE = ["panel", "group", "series"]
_COLUMNS = [*_PLACE, "origin", *FIGURES, *PROVENANCE]


def bar_figure(
    name: str,
    title: str,
    found: pd.DataFrame,
    *,
    places: Sequence[tuple[str, str]],
    notes: Sequence[str],
    lost: Collection[str] = (),
    bounds: Mapping[str, float] | None = None,
    axis: str = "Time (ms)",
) -> Figure:
    """A figure of bars, from series that have been given a `panel` and a `group`.

    `places` are the paper's own (panel, group) pairs. `lost` are the labels of its series whose
    values do not survive; each ends with its device, and gives way to values typed in for that.
    `bounds` are times that the paper's text gives, by their statements.
    """
    found = _told_apart(found)
    typed_in = tuple(found.loc[is_typed_in(found), "device"])
    origins = dict(zip(found["series"], found["origin"], strict=True))
    origins |= {label: "published" for label in lost if not label.endswith(typed_in)}
    gaps = [
        {"panel": panel, "group": group, "series": label, "origin": origins[label]}
        | {"status": "missing"}
        for panel, group, label in _gaps(found, places, origins)
    ]
    lines = [
        {"series": text, "origin": "published", "high": value, "unit": "ms", "status": "ok"}
        for text, value in (bounds or {}).items()
    ]
    frame = pd.DataFrame([*found.to_dict("records"), *gaps, *lines], columns=_COLUMNS)
    frame = frame.astype(dict.fromkeys(["value", "deviation", "low", "high"], float))
    frame["n"] = frame["n"].astype("Int64")

    panels, groups = zip(*places, strict=True)
    orders = {"panel": [*panels], "group": [*groups, *found["group"]], "series": [*origins]}

    def rank(column: "pd.Series[str]") -> "pd.Series[float]":
        order = dict.fromkeys(orders[str(column.name)])
        return column.map({label: i for i, label in enumerate(order)}).astype(float)

    frame = frame.sort_values(["group", "panel", "series"], key=rank, ignore_index=True)
    notes = [*notes, TYPED_IN_NOTE] if typed_in else notes
    return Figure(name, title, frame, partial(_plot, axis=axis), notes)


def _gaps(
    found: pd.DataFrame, places: Sequence[tuple[str, str]], labels: Collection[str]
) -> list[tuple[str, str, str]]:
    """Each panel, group and series that should have a bar, and has none."""
    wanted = [(panel, group, label) for label in labels for panel, group in places]
    # In a group that the paper lacks, only the series that brought it can have a gap.
    panels, groups = (dict.fromkeys(names) for names in zip(*places, strict=True))
    others = found.loc[~found["group"].isin(list(groups)), ["group", "series"]].drop_duplicates()
    wanted += [(panel, group, label) for group, label in others.to_numpy() for panel in panels]
    taken = set(found[_PLACE].itertuples(index=False, name=None))
    return [place for place in wanted if place not in taken]


def _told_apart(found: pd.DataFrame) -> pd.DataFrame:
    """Where two series of one file claim one place, the later ones show the file's own words."""
    labels = []
    for row, rank in zip(found.to_dict("records"), found.groupby(_PLACE).cumcount(), strict=True):
        words = [row[name] for name in ("scheme", "params", "operation") if pd.notna(row[name])]
        labels.append(f"{row['series']} [{rank + 1}: {' '.join(words)}]" if rank else row["series"])
    return found.assign(series=labels)


def _plot(frame: pd.DataFrame, axis: str) -> "matplotlib.figure.Figure":
    from groupsig.report.bars import grouped_bars

    return grouped_bars(frame, axis=axis)
