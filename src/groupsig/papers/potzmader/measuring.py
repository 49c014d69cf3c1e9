"""Measuring for this paper, and how that differs from what its authors did."""

import pandas as pd

from groupsig.papers import planning
from groupsig.papers.planning import AS_PAPER, TUNED
from groupsig.papers.potzmader import plan

METHOD = (
    f"The series “{AS_PAPER}” use its parameters, double-and-add in mixed coordinates, each "
    "exponentiation and pairing on its own, and no fixed-base tables. Verdicts rest on these.",
    "textbook (Python's integers) and gmpy2 (GMP's) stand for the paper's two arithmetics, "
    "BigInteger and custom. They are not those arithmetics.",
    f"The series “{TUNED}” is groupsig's default, with its tables built beforehand.",
    "All cases are timed in turns, after a warm-up call, with a new message each time and no "
    "revocation. The last signature of each series is verified, as is that of the warm-up.",
    "With --quick there are few samples. The two RSA-type schemes then have no warm-up call where "
    "they have no tables, and so nothing to warm. textbook leaves out precomputation, and memory "
    "at 2048 bits.",
    "ECC-DAA runs as one party, without a TPM. It and Canard et al. sign under a constant linking "
    "base, as the paper's full precomputation does.",
    "Table 5's eight schemes are timed in a round of their own, on one backend, with its fastest "
    "methods but no fixed-base tables. No verdict rests on them.",
)
DEPARTURES = (
    "The code is Python and not Java, and the machine is not the paper's.",
    "The paper averages 100 runs. Here each figure's CSV gives n; --runs 100 matches the paper.",
    "The paper's times include Java's garbage collection. Here the collector is off during a call.",
    "Modular exponentiation is the integer library's own, as BigInteger's is in the paper. Canard "
    "et al. runs on both arithmetics; the paper ran it on BigInteger alone.",
    "ECC-DAA runs on fp254bnb, whose p has 254 bits. Its optimal ate pairing is groupsig's own, "
    "not a port of the one by Beuchat et al.",
    "Signing includes encoding the signature, and verifying includes decoding and checking it. "
    "Hash inputs are framed, and hashed with SHA-256.",
    "Isshiki et al. at 2048 bits runs on P-224, as Table 3 implies, with 7 point multiplications. "
    "The authors' published code keeps a 160-bit curve and does 8.",
    "Canard et al. runs with ε = 5/4, as Table 3 says. The authors' published Android app computes "
    "ε by integer division, and so uses 1.",
    "The paper says that a constant linking base disables linking. It makes all of a member's "
    "signatures linkable; a fresh random base is what disables it, and can be precomputed as well.",
)


def measure(
    *,
    runs: int | None = None,
    quick: bool = False,
    backend: str | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Time the paper's cases on this machine, and return every sample.

    By default on `textbook` and `gmpy2` as the paper did, and tuned on the fastest backend.
    `quick` takes few samples, but of every series that a verdict rests on.
    """
    rounds = plan.rounds(runs=runs, quick=quick, backend=backend)
    return planning.measured(plan.NAME, rounds, progress=progress)
