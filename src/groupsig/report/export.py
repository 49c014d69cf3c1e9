"""Chosen tables and figures as files, without a page."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from groupsig.core.errors import OutputError, ParameterError
from groupsig.core.files import MANIFEST
from groupsig.report import folder, page
from groupsig.report.content import Table
from groupsig.report.figure import Figure
from groupsig.report.plot import Width


def save(
    out: str | os.PathLike[str],
    items: Iterable[Table | Figure],
    *,
    width: Width | None = None,
    rows: pd.DataFrame | None = None,
) -> list[str]:
    """Write tables and figures into a folder, in place of those last saved there.

    Timing `rows` go into `timings.csv`, from which `reproduce --from` builds a whole report.
    Returns the files' names.
    """
    return write(out, items, width, rows, {})


def write(
    out: str | os.PathLike[str],
    items: Iterable[Table | Figure],
    width: Width | None,
    rows: pd.DataFrame | None,
    further: Mapping[str, bytes],
) -> list[str]:
    """As `save`, with further files by name."""
    if Path(out, folder.PAGE).exists() and Path(out, MANIFEST).exists():
        raise OutputError(f"{out} holds a report, which this would replace; choose another")
    listed, files = list(items), dict[str, bytes]()
    for name, count in Counter(item.name for item in listed).items():
        if count > 1:
            raise ParameterError(f"two of these are named {name}; save them into two folders")
    for item in listed:
        files |= item.files() if width is None else item.files(width)
    if rows is not None:
        files[folder.SAMPLES] = page.timings_csv(rows)
    folder.replace(Path(out), {**files, **further})
    return [*files, *further]
