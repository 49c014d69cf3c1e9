"""Doubts about figures that were read correctly. Each is a warning, and the figures stay."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from groupsig.timings.document import Document, shorten
from groupsig.timings.figures import UNSTATED_SPREAD
from groupsig.timings.frames import distinct
from groupsig.timings.schema import IDENTITY
from groupsig.timings.summaries import seconds_by_metric

_QUICK = re.compile(r"sign(?!al)|verif|pairing", re.I)  # these take under a minute, even on a card
_SHORTEST, _MINUTE, _HOUR = 1e-10, 60, 3600  # seconds
_NOT_REAL = re.compile(r"emulator|qemu|generic_x86|sdk built for|built as debug|debug build", re.I)


def separate_repeats(doc: Document, rows: pd.DataFrame) -> None:
    """Two means of one series are two series, since summaries cannot be pooled."""
    if distinct(rows, "stat") == ["sample"]:
        return
    sampled = rows[rows["run"].eq(1).fillna(False)].assign(stat="reported")  # a figure of theirs
    stated = pd.concat([sampled, rows[rows["stat"].to_numpy() != "sample"]])
    keys = [*IDENTITY, "metric", "stat", "level", "unit"]
    repeat = stated.groupby(keys, dropna=False, sort=False).cumcount()
    later = stated[repeat > 0]
    if len(later):
        pairs = zip(later["params"], repeat[repeat > 0], strict=True)
        renamed = [", ".join(filter(None, (text, f"repeat {count + 1}"))) for text, count in pairs]
        rows.loc[later.index, "params"] = np.array(renamed, dtype=object)
        doc.warn("a series is summarised again; the repeats are kept apart", _line(later))


def warn_of_doubts(doc: Document, rows: pd.DataFrame) -> None:
    """Warn once of each kind of doubt, at the first line that shows it."""
    if found := _NOT_REAL.search(str(doc.facts)):
        doc.warn(f"{found[0]!r} marks an emulator or a debug build: these are not a device's times")
    odd = rows[(rows["value"] == 0).to_numpy()]
    odd = odd[odd["metric"].isin(["time", "rate", "cycles"]) & (odd["stat"] != "stddev")]
    if len(odd):
        doc.warn(
            f"figures of zero ({len(odd)} in all), as after rounding. "
            "Where there is a rate, it takes the place of such a time.",
            _line(odd),
        )
    if UNSTATED_SPREAD in distinct(rows, "note"):
        spreads = rows[rows["note"] == UNSTATED_SPREAD]
        doc.warn("± is of unstated kind: it is kept, but gives no interval", _line(spreads))
    warned = set()
    for kind, message, line in _doubts_by_series(rows):
        if kind not in warned:
            warned.add(kind)
            doc.warn(message, line)


def _doubts_by_series(rows: pd.DataFrame) -> Iterator[tuple[str, str, int | None]]:
    if _all_plausible(rows):
        return
    for first, means in seconds_by_metric(rows):
        label = " ".join(filter(None, first[1:7]))
        name = shorten(label) if label else "the operation"
        seconds = next(iter(means.values()), 0.0)
        if seconds > (_MINUTE if _QUICK.search(label) else _HOUR) or 0 < seconds < _SHORTEST:
            message = f"{name} would take {seconds:.3g} s. If the unit is wrong, give --unit."
            yield "size", message, first.line
        # A rate may count items or threads, and a time may have one digit. So allow a factor of 2.
        for metric in ("rate", "cycles"):
            if "time" in means and not 0.5 <= means.get(metric, seconds) / seconds <= 2:
                other = f"{means[metric]:.3g} s by its {metric}"
                yield metric, f"{name} takes {seconds:.3g} s, but {other}", first.line


def _all_plausible(rows: pd.DataFrame) -> bool:
    """A mean lies among its samples, so if these are all plausible no series needs a look."""
    values = rows["value"].to_numpy()
    if ((values < _SHORTEST) | (values > _MINUTE)).any():
        return False
    return distinct(rows, "metric") == ["time"] and distinct(rows, "stat") == ["sample"]


def _line(rows: pd.DataFrame) -> int | None:
    line = rows["line"].iloc[0]
    return None if pd.isna(line) else int(line)
