"""What is timed for Table 5's measured half. The standard library is enough to import this."""

from dataclasses import replace
from functools import partial

from groupsig import algebra, bench
from groupsig.bench import revocation
from groupsig.bench.cases import tasks_of
from groupsig.papers import demo_groups, planning
from groupsig.papers.planning import SAMPLES_ONLY, Cases, Round, Tasks
from groupsig.papers.potzmader.cases import FULL

SERIES = ", for Table 5"
"""How these series' implementations end. Figures 1 to 4 leave them out."""

# The set nearest to 128 bits that is in common use. The two DAA schemes have the quoted work's own.
PARAMS = {
    "isshiki": "2048-r",
    "boneh-shacham": "bls12-381",
    "get-shorty": "bls12-381",
    "rsa-daa": "2048",
    "ecc-daa": "bn-cps",
    "xsgs": "bls12-381",
    "camenisch-groth": "2048",
    "chen-li": "bls12-381",
}
# Samples, samples against a list, and the lists' lengths.
_USUAL, _SHORT = (10, 3, (4, 8, 16)), (1, 1, (1, 3))


def round_of(*, runs: int | None, quick: bool, backend: str | None) -> Round:
    """All in turns, on one arithmetic. Tables would take longer to build than all the samples."""
    arithmetic = replace(planning.tuned(backend), tables=False)
    effort = _SHORT if quick or arithmetic.name in ("textbook", "py_ecc") else _USUAL
    cases: Cases = {
        f"Table 5's {name}": partial(_tasks, name, arithmetic, *effort) for name in PARAMS
    }
    return Round(cases, {"runs": runs, **SAMPLES_ONLY})


def _tasks(
    name: str, arithmetic: algebra.Backend, runs: int, list_runs: int, lengths: tuple[int, ...]
) -> Tasks:
    workload = demo_groups.workload(name, PARAMS[name], None, arithmetic)
    operations = ["sign", "verify", *([FULL, "precompute (full)"] if name == "xsgs" else [])]
    case = bench.Case(name, implementation=arithmetic.name + SERIES)
    timed = [replace(task, runs=runs) for task in tasks_of(workload, case, operations)]
    listed = revocation.tasks(workload, replace(timed[0], runs=list_runs), lengths)
    return [replace(task, note=arithmetic.label) for task in (*timed, *listed)]
