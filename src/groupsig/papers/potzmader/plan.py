"""What is timed for this paper. The standard library is enough to import this."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from groupsig import algebra, bench
from groupsig.bench.cases import tasks_of
from groupsig.core.randomness import seeded
from groupsig.papers import demo_groups, planning
from groupsig.papers.planning import AS_PAPER, SAMPLES_ONLY, TUNED, Cases, Native, Round, Tasks
from groupsig.papers.potzmader import table_5_plan
from groupsig.papers.potzmader.cases import BASENAME, CASES, FULL, NAME, PARTIAL, Case

__all__ = ["COORDINATES", "NAME", "NATIVE", "PAIRING", "POINT_MULTIPLICATION", "rounds"]

POINT_MULTIPLICATION, PAIRING = "G1 mul", "pairing"
COORDINATES: tuple[algebra.backends.Coordinates, ...] = ("affine", "mixed")
NATIVE = Native("ecc-daa", "arkworks", "bls12-381")

# Samples in each series: by default, and when quick. textbook is several times slower.
_RUNS = {"textbook": (5, 2)}
_USUAL_RUNS = (20, 3)
_PLAIN = ("sign", "verify")


def rounds(
    *, runs: int | None = None, quick: bool = False, backend: str | None = None
) -> list[Round]:
    """The five cases on each arithmetic, the primitives of P8 and P9, and Table 5's schemes."""
    names, fastest = planning.backends(backend), planning.tuned(backend)
    arithmetics = {f"{name}, {AS_PAPER}": planning.double_and_add(name) for name in names}
    arithmetics[f"{fastest.name}, {TUNED}"] = fastest

    cases: Cases = {}
    weighed: Cases = {}  # on the first arithmetic: Python does not see what GMP allocates
    for label, arithmetic in arithmetics.items():
        # A quick run still times all that a verdict rests on, or it would miss the slowest case.
        spared = quick and arithmetic.name == "textbook" and len(names) > 1
        for case in CASES:
            once = spared and case.size == "2048"
            samples = 1 if once else _RUNS.get(arithmetic.name, _USUAL_RUNS)[quick]
            # Without tables or pairings, a key has nothing to keep from one call to the next. The
            # tuned series' first calls warm the code.
            warm = quick and not arithmetic.tables and case.scheme != "ecc-daa"
            make = cache(
                partial(_tasks, case, label, arithmetic, tokens=not spared, runs=samples, warm=warm)
            )
            cases[f"{case.label} on {label}"] = make
            if label == f"{names[0]}, {AS_PAPER}" and not once:
                weighed[f"{case.label}, memory"] = partial(planning.already_timed, make, _PLAIN)
    if NATIVE.wanted(backend):
        case = next(c for c in CASES if c.scheme == NATIVE.scheme)._replace(params=NATIVE.curve)
        arithmetic = NATIVE.like(planning.double_and_add())
        cases[f"ECC-DAA on {NATIVE.label}"] = partial(
            _tasks, case, NATIVE.label, arithmetic, tokens=False, runs=_USUAL_RUNS[quick]
        )
    for name in names:
        cases[f"single curve operations on {name}"] = partial(
            _primitive_tasks, name, _USUAL_RUNS[quick]
        )
    return [
        Round(cases, {"runs": runs, **SAMPLES_ONLY}),
        table_5_plan.round_of(runs=runs, quick=quick, backend=backend),
        Round(weighed, {"memory": True, "runs": 1}),
    ]


def _tasks(
    case: Case, label: str, arithmetic: algebra.Backend, *, tokens: bool, **settings: Any
) -> Tasks:
    """One label serves all five cases, so each row's note has the exact arithmetic and variant."""
    scheme = case.load(arithmetic)
    basename = BASENAME if "link" in scheme.capabilities else None
    online = [FULL, PARTIAL] if basename else [FULL]
    workload = demo_groups.workload(case.scheme, case.params, case.variant, arithmetic, basename)
    named = bench.Case(scheme, implementation=label)
    made = tasks_of(workload, named, [*_PLAIN, *(online if tokens else ())])
    note = f"{arithmetic.label}; variant {scheme.variant}{'; a basename' if basename else ''}"
    return [replace(task, note=note, **settings) for task in made]


def _primitive_tasks(name: str, runs: int) -> Tasks:
    """A point multiplication in each kind of coordinates, and a pairing: for claims P8 and P9."""
    curve, rng = algebra.pairing_curve("fp254bnb"), seeded(8)
    as_paper = planning.double_and_add(name)
    groups, oracle = algebra.PairingGroups(curve, as_paper), algebra.PairingGroups(curve)

    def scalar() -> int:
        return rng.scalar("k", curve.q)

    def multiplication(coordinates: algebra.backends.Coordinates) -> bench.Task[int, Any]:
        P = algebra.PairingGroups(curve, replace(as_paper, coordinates=coordinates)).P1
        return bench.Task(
            operation=POINT_MULTIPLICATION,
            params=curve.name,
            implementation=f"{name}, {coordinates} coordinates",
            prepare=scalar,
            call=lambda k: k * P,
            check=lambda k, product: bytes(product) == bytes(k * oracle.P1),
        )

    pair = partial(groups.pair, Q=groups.P2)
    pairing: bench.Task[Any, Any] = bench.Task(
        operation=PAIRING,
        params=curve.name,
        implementation=f"{name}, {AS_PAPER}",
        prepare=lambda: scalar() * groups.P1,
        call=pair,
        check=lambda P, value: not value.is_identity and value * value == pair(P + P),
    )
    return [replace(task, runs=runs) for task in (*map(multiplication, COORDINATES), pairing)]
