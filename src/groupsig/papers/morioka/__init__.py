"""Morioka et al., "Architecture Optimization of a Group Signature Circuit"."""

import pandas as pd

from groupsig.papers.morioka.figures import (
    against_software,
    figure_6,
    figure_7,
    figure_8,
    figure_9,
    gantt,
    speed_against_gates,
)
from groupsig.papers.morioka.judging import claims
from groupsig.papers.morioka.measuring import DEPARTURES, METHOD, measure
from groupsig.papers.morioka.montgomery import montgomery_product
from groupsig.papers.morioka.plan import NAME
from groupsig.papers.morioka.tables import (
    counts,
    designs,
    exponents,
    table_1,
    table_2,
    table_3,
    table_4,
)
from groupsig.report.content import Section

__all__ = [
    "against_software",
    "claims",
    "counts",
    "designs",
    "exponents",
    "figure_6",
    "figure_7",
    "figure_8",
    "figure_9",
    "gantt",
    "measure",
    "montgomery_product",
    "speed_against_gates",
    "table_1",
    "table_2",
    "table_3",
    "table_4",
]

POSITION = 3

_UNRECOVERED = (
    "The values and the series of Figures 6 to 9.",
    "Why the printed totals of Tables 1 and 2 differ from the sums of their rows.",
    "The area of a 64-bit modular unit, and which design gave the paper's headline figures. Four "
    "modular units fit them (inferred).",
)


def section(timings: pd.DataFrame) -> Section:
    """This paper's part of a report."""
    plots = (figure_6, figure_7, figure_8, figure_9)
    figures = [*(plot(timings=timings) for plot in plots), gantt(), speed_against_gates()]
    tables = (table_1, table_2, table_3, table_4, designs, counts, exponents)
    return Section(
        NAME,
        "Morioka et al.",
        "Sumio Morioka, Toshinori Araki, Toshiyuki Isshiki, Satoshi Obana, Kazue Sako and Isamu "
        "Teranishi, “Architecture Optimization of a Group Signature Circuit”.",
        claims(timings),
        [*figures, against_software(timings), *(table() for table in tables)],
        METHOD,
        DEPARTURES,
        _UNRECOVERED,
    )
