"""Morioka et al., "Architecture Optimization of a Group Signature Circuit"."""

from groupsig.papers.morioka.claims import claims
from groupsig.papers.morioka.figures import (
    against_software,
    figure_6,
    figure_7,
    figure_8,
    figure_9,
    gantt,
    speed_against_gates,
)
from groupsig.papers.morioka.montgomery import montgomery_product
from groupsig.papers.morioka.plan import NAME, rounds
from groupsig.papers.morioka.results import (
    counts,
    designs,
    exponents,
    table_1,
    table_2,
    table_3,
    table_4,
)
from groupsig.papers.paper import Paper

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

PAPER = Paper(
    name=NAME,
    title="Morioka et al.",
    citation=(
        "Sumio Morioka, Toshinori Araki, Toshiyuki Isshiki, Satoshi Obana, Kazue Sako and Isamu "
        "Teranishi, “Architecture Optimization of a Group Signature Circuit”."
    ),
    question=(
        "How fast can a chip make a group signature, and how many arithmetic units does it need?"
    ),
    conclusion="A 100 MHz circuit signs and verifies in under 0.1 s. This is judged on a model.",
    picture="figure-6",
    cases=rounds,
    claims=[claims],
    results=[
        figure_6,
        figure_7,
        figure_8,
        figure_9,
        gantt,
        speed_against_gates,
        against_software,
        table_1,
        table_2,
        table_3,
        table_4,
        designs,
        counts,
        exponents,
    ],
    method=[
        "No circuit was built or simulated. The operations of Tables 1 and 2 are scheduled by the "
        "paper's rule: each starts once it is ready and a unit is free, the longest first.",
        "The optimal schedules were proved with a constraint solver, and are stored.",
        "The scheme is also timed in software, for scale. No verdict rests on those times.",
    ],
    departures=[
        "The paper prints no graph of its operations. groupsig's follows its equations and its "
        "counts. Ties go to the operation listed first, and the paper does not say how it breaks "
        "them.",
        "One unit does hashing and random numbers, the signing hash takes its printed bound of "
        "10,000 cycles, and integer additions are free.",
        "The tables are taken to be for 32-bit RAM, as Table 3 has 32-bit words. Only the modular "
        "unit widens, and the clock stays at 100 MHz, though the paper says that a wider unit is "
        "slower.",
        "At other sizes, exponentiation follows the paper's law. Assumed: a modular product is "
        "quadratic in its words, an inversion grows with bits times words, and a scalar "
        "multiplication is cubic in the curve's size.",
    ],
    unrecovered=[
        "The values and the series of Figures 6 to 9.",
        "Why the printed totals of Tables 1 and 2 differ from the sums of their rows.",
        "The area of a 64-bit modular unit, and which design gave the paper's headline figures. "
        "Four modular units fit them (inferred).",
    ],
)
measure = PAPER.measure
