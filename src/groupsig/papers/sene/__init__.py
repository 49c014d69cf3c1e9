"""Sene, Ciss and Niang, "I2PA, U-prove, and Idemix": memory and time for 1, 5 and 10 attributes."""

import pandas as pd

from groupsig.papers.sene.cases import NAME
from groupsig.papers.sene.figures import figure_4, figure_5, figure_6, figure_7, figure_8
from groupsig.papers.sene.judging import claims
from groupsig.papers.sene.measuring import DEPARTURES, METHOD, measure
from groupsig.papers.sene.summarising import summary
from groupsig.papers.sene.tables import counts, key_generation, ratios, shares
from groupsig.report.content import Section

__all__ = [
    "claims",
    "counts",
    "figure_4",
    "figure_5",
    "figure_6",
    "figure_7",
    "figure_8",
    "key_generation",
    "measure",
    "ratios",
    "shares",
    "summary",
]

POSITION = 4

_UNRECOVERED = (
    "The values of Figures 4 to 8.",
    "Which schemes and which numbers of attributes the four means quoted from Figure 4 belong to.",
    "The equations of I2PA, and those of U-Prove and Idemix in Alpár's thesis, which the paper "
    "follows. So I2PA is a reconstruction throughout, and nothing here is a finding about the "
    "published scheme.",
)


def section(timings: pd.DataFrame, rows: pd.DataFrame | None = None) -> Section:
    """This paper's part of a report. It needs samples and memory: `rows`, or rows as `timings`."""
    found = summary(timings if rows is None else rows)
    parts = (figure_4, figure_5, figure_6, figure_7, figure_8, ratios, shares, key_generation)
    return Section(
        NAME,
        "Sene, Ciss and Niang",
        "Sene, Ciss and Niang, “I2PA, U-prove, and Idemix: An Evaluation of Memory Usage and "
        "Computing Time Efficiency in an IoT Context”, arXiv 1904.08331.",
        claims(found),
        [*(part(found) for part in parts), counts()],
        METHOD,
        DEPARTURES,
        _UNRECOVERED,
    )
