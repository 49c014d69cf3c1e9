"""Potzmader et al., "Group Signatures on Mobile Devices: Practical Experiences" (2013)."""

import pandas as pd

from groupsig.papers.potzmader.cases import NAME
from groupsig.papers.potzmader.figures import figure_1, figure_2, figure_3, figure_4
from groupsig.papers.potzmader.judging import claims
from groupsig.papers.potzmader.measuring import DEPARTURES, METHOD, measure
from groupsig.papers.potzmader.side_by_side import (
    size_against_time,
    table_5_costs,
    verify_against_revoked,
)
from groupsig.papers.potzmader.sizing import footprint
from groupsig.papers.potzmader.tables import (
    counts,
    sizes,
    table_1,
    table_2,
    table_3,
    table_4,
    table_5,
)
from groupsig.report.content import Figure, Section, Table

__all__ = [
    "claims",
    "counts",
    "figure_1",
    "figure_2",
    "figure_3",
    "figure_4",
    "footprint",
    "measure",
    "size_against_time",
    "sizes",
    "table_1",
    "table_2",
    "table_3",
    "table_4",
    "table_5",
    "table_5_costs",
    "verify_against_revoked",
]

POSITION = 1

_UNRECOVERED = (
    "The values of Figures 1 to 4. The authors' repository holds no results either.",
    "Which cases of Figure 3 took about 330 ms and about 56 ms.",
    "The columns of Table 1's marks, which were restored from the paper's prose.",
)


def section(timings: pd.DataFrame, rows: pd.DataFrame | None = None) -> Section:
    """This paper's part of a report. Peak memory and Table 5's measured half need the `rows`."""
    figures = [figure(timings) for figure in (figure_1, figure_2, figure_3, figure_4)]
    tables: list[Table | Figure] = [table_1(), table_2(), table_3(), table_4(), table_5(rows)]
    if rows is not None:
        tables += [table_5_costs(rows), size_against_time(rows), verify_against_revoked(rows)]
    tables += [sizes(), counts()]
    return Section(
        NAME,
        "Potzmader et al.",
        "Klaus Potzmader, Johannes Winter, Daniel Hein, Christian Hanser, Peter Teufl and Liqun "
        "Chen, “Group Signatures on Mobile Devices: Practical Experiences”, 2013.",
        claims(timings),
        [*figures, *tables, *([] if rows is None else [footprint(rows)])],
        METHOD,
        DEPARTURES,
        _UNRECOVERED,
    )
