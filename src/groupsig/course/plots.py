"""Everyone's timing files in one plot."""

import math
import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from groupsig import timings
from groupsig.core.errors import TimingFileError
from groupsig.course.times import joined, whole_operations
from groupsig.kit.parameters import choose
from groupsig.timings.schema import IN_BROWSER

if TYPE_CHECKING:
    import pandas as pd

    from groupsig.report.figure import Figure

_CASE = ["scheme", "params", "operation"]


def class_plot(
    folder: str | os.PathLike[str], *, beside: Iterable[Any] = (), **only: str | Iterable[str]
) -> "Figure":
    """Plot every CSV file in a folder: a phone's under its owner's name for it, others by file.

    `beside` adds sources that `timings.read` takes, and the folder may then be missing. `scheme`,
    `params` and `operation` each keep one name or several. A file that cannot be read is left out
    with a warning, so that it does not hold the class up.
    """
    import pandas as pd

    from groupsig.report.figure import Figure
    from groupsig.report.rows import Dots

    ours = list(_summaries(Path(folder)))
    others = [_read(source) for source in beside]
    found = ours + [whole_operations(rows) for rows in others]
    if not found:
        raise TimingFileError(f"{os.fspath(folder)} holds no readable .csv file of timings")
    table = pd.concat(found, ignore_index=True)
    for column, names in only.items():
        kept = table[choose("keyword", column, _CASE)].isin(
            [names] if isinstance(names, str) else names
        )
        if not kept.any():
            raise TimingFileError(f"none of these timings has the {column} {names!r}")
        table = table[kept]

    # The interval is that of the logarithm, as in a comparison, so it never reaches below zero.
    reach = (table["margin_s"] / table["mean_s"]).clip(upper=50).map(math.exp)
    frame = pd.DataFrame(
        {
            "case": joined(table[_CASE], ", "),
            "series": joined(table[["device", "implementation"]], ": "),
            "origin": table["origin"],
            "value": 1000 * table["mean_s"].fillna(table["median_s"]),
            "stat": table["mean_s"].isna().map({True: "median", False: "mean"}),
            "low": 1000 * (table["mean_s"] / reach).fillna(table["low_s"]),
            "high": 1000 * (table["mean_s"] * reach).fillna(table["high_s"]),
        }
    )
    notes = ["A whisker is a 95% interval. A hollow dot is a published figure."]
    for facts in (facts for rows in others for facts in timings.metadata(rows)):
        notes += [f"{facts['device']}: {caution}" for caution in facts.get("cautions", ())]
    reading = "" if ours else f"The folder “{Path(folder).name}” has no timings yet."
    dots = Dots(row="series", section="case", axis="Time (ms)", sort=True, stacked=True)
    return Figure("class", "Mean time", frame, dots, notes, reading)


def _summaries(folder: Path) -> Iterator["pd.DataFrame"]:
    taken: Counter[str] = Counter()
    for path in sorted(folder.glob("*.[cC][sS][vV]")):
        try:
            table = whole_operations(timings.read(path))
        except TimingFileError as error:
            warnings.warn(f"left out: {error}", stacklevel=3)
            continue
        # `collect` names a phone's file itself, and two owners may type the same name.
        phone = table["device"][table["purpose"] == IN_BROWSER]
        name = phone.iloc[0] if len(phone) else path.stem
        if len(phone):  # "Python in Safari 18" is all that a class needs
            table = table.assign(implementation=table["implementation"].str.split(", ").str[0])
        taken[name] += 1
        yield table.assign(device=name if taken[name] == 1 else f"{name} ({taken[name]})")


def _read(source: Any) -> "pd.DataFrame":
    """The atlas's cautions go into the figure's notes, so they need not be logged as well."""
    from groupsig.timings.shipped import read_quietly

    from_atlas = isinstance(source, str) and source.startswith("device:")
    return read_quietly(source) if from_atlas else timings.read(source)
