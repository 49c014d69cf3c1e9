"""Ometov et al., on cryptographic primitives for constrained (wearable) IoT devices (2016)."""

import pandas as pd

from groupsig.papers.ometov.figures import figure_3, figure_4, figure_5, figure_6
from groupsig.papers.ometov.judging import claims
from groupsig.papers.ometov.measuring import DEPARTURES, METHOD, measure
from groupsig.papers.ometov.plan import NAME
from groupsig.papers.ometov.tables import THRESHOLD_MS, jpbc, suitability, table_1, table_2
from groupsig.report.content import Section

__all__ = [
    "claims",
    "figure_3",
    "figure_4",
    "figure_5",
    "figure_6",
    "jpbc",
    "measure",
    "suitability",
    "table_1",
    "table_2",
]

POSITION = 5

_UNRECOVERED = (
    "The values of Figures 3 to 6, but for the few times and bounds that the text gives.",
    "The key size of the RSA times in the text, and the message size of Figure 4.",
    "The threshold behind Table II.",
)


def section(timings: pd.DataFrame, threshold_ms: float = THRESHOLD_MS) -> Section:
    """This paper's part of a report."""
    figures = [figure(timings) for figure in (figure_3, figure_4, figure_5, figure_6)]
    return Section(
        NAME,
        "Ometov et al.",
        "Aleksandr Ometov, Pavel Masek, Lukas Malina, Roman Florea, Jiri Hosek, Sergey Andreev, "
        "Jan Hajny, Jussi Niutanen and Yevgeni Koucheryavy, “Feasibility Characterization of "
        "Cryptographic Primitives for Constrained (Wearable) IoT Devices”, 2016.",
        claims(timings),
        [*figures, table_1(), table_2(), suitability(timings, threshold_ms), jpbc()],
        METHOD,
        DEPARTURES,
        _UNRECOVERED,
    )
