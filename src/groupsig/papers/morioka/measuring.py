"""Times the scheme in software, and says how the circuit's figures were made."""

import pandas as pd

from groupsig.papers import planning
from groupsig.papers.morioka.plan import NAME, rounds

METHOD = (
    "No circuit was built or simulated. The operations of Tables 1 and 2 are scheduled by the "
    "paper's rule: each starts once it is ready and a unit is free, the longest first.",
    "The optimal schedules were proved with a constraint solver, and are stored.",
    "The scheme is also timed in Python, for scale. No verdict rests on those times.",
)
DEPARTURES = (
    "The paper prints no graph of its operations. groupsig's follows its equations and its counts. "
    "Ties go to the operation listed first, and the paper does not say how it breaks them.",
    "One unit does hashing and random numbers, the signing hash takes its printed bound of 10,000 "
    "cycles, and integer additions are free.",
    "The tables are taken to be for 32-bit RAM, as Table 3 has 32-bit words. Only the modular unit "
    "widens, and the clock stays at 100 MHz, though the paper says that a wider unit is slower.",
    "At other sizes, exponentiation follows the paper's law. Assumed: a modular product is "
    "quadratic in its words, an inversion grows with bits times words, and a scalar "
    "multiplication is cubic in the curve's size.",
)


def measure(
    *,
    runs: int | None = None,
    quick: bool = False,
    backend: str | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Time the paper's scheme in software on this machine, and return every sample."""
    return planning.measured(
        NAME, rounds(runs=runs, quick=quick, backend=backend), progress=progress
    )
