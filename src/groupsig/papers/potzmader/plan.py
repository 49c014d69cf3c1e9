"""The paper's five cases, and what is timed for them and for Table 5.

The standard library is enough to run this file, as scripts/measure.py does.
"""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

from groupsig import algebra, bench, schemes
from groupsig.algebra import Backend
from groupsig.bench import revocation
from groupsig.bench.cases import tasks_of
from groupsig.core.randomness import seeded
from groupsig.papers import demo_groups
from groupsig.papers.rounds import (
    AS_PAPER,
    SAMPLES_ONLY,
    TUNED,
    Cases,
    Round,
    Tasks,
    as_paper,
    double_and_add,
    label,
    tuned,
)

NAME = "potzmader"
SCHEMES = {"canard": "Canard et al.", "ecc-daa": "ECC-DAA", "isshiki": "Isshiki et al."}
PARTIAL, FULL = "sign (partial precomputation)", "sign (full precomputation)"
BASENAME = b"a constant linking base"


class Case(NamedTuple):
    scheme: str
    size: str  # the paper's name for the parameters
    params: str  # groupsig's
    variant: str | None = None

    @property
    def label(self) -> str:
        return f"{SCHEMES[self.scheme]}, {self.size}"

    def load(self, backend: Backend | None = None) -> schemes.SignatureScheme[Any]:
        scheme = schemes.scheme(self.scheme, self.params, self.variant, backend)
        return cast(schemes.SignatureScheme[Any], scheme)


CASES = (
    Case("canard", "1024", "1024"),
    Case("canard", "2048", "2048"),
    Case("ecc-daa", "256", "fp254bnb", "one-party"),
    Case("isshiki", "1024", "1024"),
    Case("isshiki", "2048", "2048"),
)


POINT_MULTIPLICATION, PAIRING = "G1 mul", "pairing"
COORDINATES: tuple[algebra.backends.Coordinates, ...] = ("affine", "mixed")

# Samples in each series: by default, and when quick. textbook is several times slower.
_RUNS = {"textbook": (5, 2)}
_USUAL_RUNS = (20, 3)
_PLAIN = ("sign", "verify")


def rounds(
    *, runs: int | None = None, quick: bool = False, backend: str | None = None
) -> list[Round]:
    """The five cases, the primitives of P8 and P9, Table 5's schemes, and peak memory."""
    plain = double_and_add(backend)
    samples = _RUNS.get(plain.name, _USUAL_RUNS)[quick]
    # The tuned series' tables take longer to build than a quick run's samples.
    every = [(plain, as_paper(plain)), *([] if quick else [(tuned(backend), TUNED)])]
    cases: Cases = {
        f"{case.label} on {label(*series)}": partial(_tasks, case, *series, runs=samples)
        for series in every
        for case in CASES
    }
    cases[f"single curve operations on {plain.name}"] = partial(_primitive_tasks, plain, samples)
    seen = double_and_add(backend or "textbook")  # Python does not see what a library allocates
    weighed: Cases = {
        # Without tables or pairings, a key has nothing to keep from one call to the next.
        f"{case.label}, memory": partial(
            _tasks, case, seen, AS_PAPER, tokens=False, warm=case.scheme != "ecc-daa"
        )
        for case in CASES
        if not (quick and case.size == "2048")
    }
    return [
        Round(cases, {"runs": runs, **SAMPLES_ONLY}),
        table_5_round(runs=runs, quick=quick, backend=backend),
        Round(weighed, {"memory": True, "runs": 1}),
    ]


def _tasks(
    case: Case, arithmetic: algebra.Backend, purpose: str, *, tokens: bool = True, **settings: Any
) -> Tasks:
    """One label serves all five cases, so each row's note has the exact arithmetic and variant."""
    scheme = case.load(arithmetic)
    basename = BASENAME if "link" in scheme.capabilities else None
    online = [FULL, PARTIAL] if basename else [FULL]
    workload = demo_groups.workload(case.scheme, case.params, case.variant, arithmetic, basename)
    named = bench.Case(scheme, implementation=label(arithmetic, purpose), purpose=purpose)
    made = tasks_of(workload, named, [*_PLAIN, *(online if tokens else ())])
    note = f"{scheme.backend.label}; variant {scheme.variant}{'; a basename' if basename else ''}"
    return [replace(task, note=note, **settings) for task in made]


def _primitive_tasks(plain: algebra.Backend, runs: int) -> Tasks:
    """A point multiplication in each kind of coordinates, and a pairing: for claims P8 and P9."""
    curve, rng = algebra.pairing_curve("fp254bnb"), seeded(8)
    groups, oracle = algebra.PairingGroups(curve, plain), algebra.PairingGroups(curve)

    def scalar() -> int:
        return rng.scalar("k", curve.q)

    def multiplication(coordinates: algebra.backends.Coordinates) -> bench.Task[int, Any]:
        P = algebra.PairingGroups(curve, replace(plain, coordinates=coordinates)).P1
        return bench.Task(
            operation=POINT_MULTIPLICATION,
            params=curve.name,
            implementation=f"{plain.name}, {coordinates} coordinates",
            prepare=scalar,
            call=lambda k: k * P,
            check=lambda k, product: bytes(product) == bytes(k * oracle.P1),
        )

    pair = partial(groups.pair, Q=groups.P2)
    pairing: bench.Task[Any, Any] = bench.Task(
        operation=PAIRING,
        params=curve.name,
        implementation=label(plain, AS_PAPER),
        purpose=as_paper(plain),
        prepare=lambda: scalar() * groups.P1,
        call=pair,
        check=lambda P, value: not value.is_identity and value * value == pair(P + P),
    )
    return [replace(task, runs=runs) for task in (*map(multiplication, COORDINATES), pairing)]


FOR_TABLE_5 = "for Table 5"
"""The purpose of the series in Table 5's measured half. Figures 1 to 4 leave them out."""

# The set nearest to 128 bits that is in common use. The two DAA schemes have the quoted work's own.
TABLE_5_PARAMS = {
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


def table_5_round(*, runs: int | None, quick: bool, backend: str | None) -> Round:
    """All in turns, on one arithmetic. Tables would take longer to build than all the samples."""
    arithmetic = replace(tuned(backend), tables=False)
    effort = _SHORT if quick or arithmetic.name in ("textbook", "py_ecc") else _USUAL
    cases: Cases = {
        f"Table 5's {name}": partial(_table_5_tasks, name, arithmetic, *effort)
        for name in TABLE_5_PARAMS
    }
    return Round(cases, {"runs": runs, **SAMPLES_ONLY})


def _table_5_tasks(
    name: str, arithmetic: algebra.Backend, runs: int, list_runs: int, lengths: tuple[int, ...]
) -> Tasks:
    workload = demo_groups.workload(name, TABLE_5_PARAMS[name], None, arithmetic)
    operations = ["sign", "verify", *([FULL, "precompute (full)"] if name == "xsgs" else [])]
    case = bench.Case(name, implementation=f"{arithmetic.name}, {FOR_TABLE_5}")
    timed = [replace(task, runs=runs) for task in tasks_of(workload, case, operations)]
    listed = revocation.tasks(workload, replace(timed[0], runs=list_runs), lengths)
    return [replace(task, note=arithmetic.label, purpose=FOR_TABLE_5) for task in (*timed, *listed)]
