"""Potzmader et al., "Group Signatures on Mobile Devices: Practical Experiences" (2013)."""

from groupsig.papers.paper import Paper
from groupsig.papers.potzmader.claims import claims
from groupsig.papers.potzmader.figures import figure_1, figure_2, figure_3, figure_4
from groupsig.papers.potzmader.plan import NAME, rounds
from groupsig.papers.potzmader.related_work import (
    size_against_time,
    table_5_costs,
    verify_against_revoked,
)
from groupsig.papers.potzmader.results import (
    counts,
    footprint,
    sizes,
    table_1,
    table_2,
    table_3,
    table_4,
    table_5,
    word_counts,
)
from groupsig.papers.rounds import AS_PAPER, TUNED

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
    "word_counts",
]

PAPER = Paper(
    name=NAME,
    title="Potzmader et al.",
    citation=(
        "Klaus Potzmader, Johannes Winter, Daniel Hein, Christian Hanser, Peter Teufl and Liqun "
        "Chen, “Group Signatures on Mobile Devices: Practical Experiences”, 2013."
    ),
    question="Are group signatures fast enough for a phone, and which scheme suits one best?",
    conclusion="With precomputation, a phone signs in a third of a second at most.",
    picture="figure-3",
    cases=rounds,
    claims=[claims],
    results=[
        figure_1,
        figure_2,
        figure_3,
        figure_4,
        table_1,
        table_2,
        table_3,
        table_4,
        table_5,
        table_5_costs,
        size_against_time,
        verify_against_revoked,
        sizes,
        counts,
        word_counts,
        footprint,
    ],
    method=[
        f"The series “{AS_PAPER}” use its parameters, double-and-add in mixed coordinates, each "
        "exponentiation and pairing on its own, and no fixed-base tables. Verdicts rest on these.",
        "On the backend llvm, curves are compiled and modular powers are GMP's. On any other, "
        "curves run in the interpreter, and the times decide nothing.",
        f"The series “{TUNED}” is groupsig's default, with its tables built beforehand.",
        "All cases are timed in turns, after a warm-up call, with a new message each time and no "
        "revocation. The last signature of each series is verified, as is that of the warm-up.",
        "With --quick there are few samples and no tuned series, and memory is not measured at "
        "2048 bits.",
        "ECC-DAA runs as one party, without a TPM. It and Canard et al. sign under a constant "
        "linking base, as the paper's full precomputation does.",
        "Table 5's eight schemes are timed in a round of their own, on one backend, with its "
        "fastest methods but no fixed-base tables. No verdict rests on them.",
    ],
    departures=[
        "The code is Python over compiled arithmetic, not Java, and the machine is not the "
        "paper's.",
        "The paper averages 100 runs. Here each figure's CSV gives n; --runs 100 matches the "
        "paper.",
        "The paper's times include Java's garbage collection. Here the collector is off during a "
        "call.",
        "Modular exponentiation is the integer library's own, as BigInteger's is in the paper. "
        "The paper's second arithmetic, its custom one, has no counterpart here.",
        "ECC-DAA runs on fp254bnb, whose p has 254 bits. Its optimal ate pairing is groupsig's "
        "own, not a port of the one by Beuchat et al.",
        "Signing includes encoding the signature, and verifying includes decoding and checking it. "
        "Hash inputs are framed, and hashed with SHA-256.",
        "Isshiki et al. at 2048 bits runs on P-224, as Table 3 implies, with 7 point "
        "multiplications. The authors' published code keeps a 160-bit curve and does 8.",
        "Canard et al. runs with ε = 5/4, as Table 3 says. The authors' published Android app "
        "computes ε by integer division, and so uses 1.",
        "The paper says that a constant linking base disables linking. It makes all of a member's "
        "signatures linkable; a fresh random base is what disables it, and can be precomputed as "
        "well.",
    ],
    unrecovered=[
        "The values of Figures 1 to 4. The authors' repository holds no results either.",
        "Which cases of Figure 3 took about 330 ms and about 56 ms.",
        "The columns of Table 1's marks, which were restored from the paper's prose.",
    ],
)
measure = PAPER.measure
