"""What is measured for this paper. The standard library is enough to import this."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from groupsig import algebra, bench, schemes
from groupsig.bench.credentials import CredentialWorkload
from groupsig.core.randomness import seeded
from groupsig.papers import planning
from groupsig.papers.planning import (
    AS_PAPER,
    SAMPLES_ONLY,
    TUNED,
    Cases,
    Native,
    Round,
    Tasks,
    double_and_add,
)
from groupsig.papers.sene.cases import (
    CASES,
    NAME,
    PAPER_SIZES,
    SCHEMES,
    TODAY,
    TODAY_SIZES,
    Case,
    attributes_text,
    group_label,
)
from groupsig.schemes import ParameterSet

__all__ = ["COORDINATES", "MULTIPLICATION", "NAME", "NATIVE", "rounds"]

MULTIPLICATION = "160-bit multiplication"
COORDINATES: dict[str, algebra.backends.Coordinates] = {"affine": "affine", "extended": "mixed"}
NATIVE = Native("uprove", "petlib", "p256")

# Samples in each series: by default, and when quick. textbook is several times slower.
_RUNS = {"textbook": (6, 2)}
_USUAL_RUNS = (15, 3)
_MEMORY_RUNS = (2, 1)  # a peak hardly varies, and takes ten times as long to measure as a time
_IN_THE_PAPER = ("issue", "verify_bare")
_WITH_SHOWING = (*_IN_THE_PAPER, "show", "verify")


def rounds(
    *, runs: int | None = None, quick: bool = False, backend: str | None = None
) -> list[Round]:
    """Time on each arithmetic; then memory, on the one whose allocations Python can see."""
    names = planning.backends(backend)

    def nine(label: str, arithmetic: algebra.Backend, operations: tuple[str, ...]) -> Cases:
        sizes = TODAY_SIZES if TODAY in label else PAPER_SIZES
        samples = _RUNS.get(arithmetic.name, _USUAL_RUNS)[quick]
        label = f"{arithmetic.name}, {label}"
        made = partial(_tasks, label=label, arithmetic=arithmetic, runs=samples, quick=quick)
        return {
            f"{group_label(*case)} on {label}": cache(
                partial(made, case, sizes[case.scheme], operations)
            )
            for case in CASES
        }

    own: dict[str, Cases] = {}
    for name in names:
        operations: tuple[str, ...] = _WITH_SHOWING if quick else (*_WITH_SHOWING, "setup")
        if quick and name == "textbook" and len(names) > 1:  # only what a verdict rests on
            operations = _IN_THE_PAPER
        own[name] = nine(AS_PAPER, double_and_add(name), operations)
        own[name][f"single multiplications on {name}"] = cache(
            partial(_multiplications, name, _USUAL_RUNS[quick])
        )
    timed = {title: make for cases in own.values() for title, make in cases.items()}
    if not quick:  # its nine keys' tables take longer to build than a quick run's samples
        timed |= nine(f"{TODAY}, {TUNED}", planning.tuned(backend), _WITH_SHOWING)
    if NATIVE.wanted(backend):
        timed[f"U-Prove on {NATIVE.label}"] = partial(_native_tasks, _USUAL_RUNS[quick])

    weigh = (*_IN_THE_PAPER, *(() if quick else ["verify"]))
    weighed: Cases = {
        title: partial(planning.already_timed, make, (*weigh, MULTIPLICATION))
        for title, make in own[names[0]].items()
    }
    found = [
        Round(timed, {"runs": runs, **SAMPLES_ONLY}),
        Round(weighed, {"memory": True, "runs": min(runs or 2, _MEMORY_RUNS[quick])}),
    ]
    if not quick:
        today = nine(TODAY, double_and_add(names[0]), weigh)
        found.append(Round(today, {"memory": True, "runs": 1}))
    return found


def _tasks(
    case: Case,
    params: str | ParameterSet,
    operations: tuple[str, ...],
    label: str,
    arithmetic: algebra.Backend,
    runs: int,
    quick: bool = False,
) -> Tasks:
    workload = case.workload(params, arithmetic)
    name = {
        "scheme": case.scheme,
        "params": f"{workload.scheme.params.name}, {attributes_text(case.attributes)}",
        "implementation": label,
        "note": f"{SCHEMES[case.scheme]}; {arithmetic.label}; variant {workload.scheme.variant}",
    }
    tasks = [  # the workload has issued one credential, which will do for a quick run's warm-up
        replace(workload.task(operation, **name), runs=runs, warm=quick and operation == "issue")
        for operation in operations
    ]
    return [_primes_given(t, workload) if t.operation == "setup" else t for t in tasks]


def _native_tasks(runs: int) -> Tasks:
    """The paper's profile of U-Prove and its 160-bit key, with nothing changed but the curve."""
    usual = schemes.scheme("uprove", PAPER_SIZES["uprove"]).params
    params = replace(usual, name=f"{NATIVE.curve}-160", group=NATIVE.curve)
    arithmetic = NATIVE.like(double_and_add())
    return [
        task
        for case in CASES
        if case.scheme == NATIVE.scheme
        for task in _tasks(case, params, _IN_THE_PAPER, NATIVE.label, arithmetic, runs)
    ]


def _primes_given(
    setup: bench.Task[Any, Any], workload: CredentialWorkload
) -> bench.Task[Any, Any]:
    """Key generation without the search for safe primes, which would dwarf all else."""
    return replace(
        setup,
        call=lambda names: workload.scheme.setup(names, demo=True),
        # A whole issuance under each new key would cost ten times what is measured.
        check=lambda names, issuer: issuer.public_key != workload.issuer.public_key,
        note=f"{setup.note}; demo primes",
        runs=min(setup.runs, 5),
    )


def _multiplications(name: str, runs: int) -> Tasks:
    """One multiplication in each kind of coordinates: for claim S6."""
    algebra.Edwards25519(name)  # refuses a backend that lacks the curve
    oracle, rng = algebra.Edwards25519(algebra.backend(tables=False)).generator, seeded(6)

    def task(label: str, coordinates: algebra.backends.Coordinates) -> bench.Task[int, Any]:
        P = algebra.Edwards25519(replace(double_and_add(name), coordinates=coordinates)).generator
        return bench.Task(
            operation=MULTIPLICATION,
            params=f"edwards25519, {label} coordinates",
            implementation=f"{name}, {AS_PAPER}",
            prepare=lambda: rng.between("k", 2**159, 2**160),
            call=lambda k: (k * P).xy,  # so that the one inversion at the end is counted
            check=lambda k, xy: xy == (k * oracle).xy,
            runs=runs,
        )

    return [task(*each) for each in COORDINATES.items()]
