"""What is timed for this paper. The standard library is enough to import this."""

from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

from groupsig import bench
from groupsig.algebra import Backend, Point
from groupsig.core.randomness import system_rng
from groupsig.papers import demo_groups, planning
from groupsig.papers.chen_page_smart.groups import (
    BASENAMES,
    PARAMS,
    SCHEMES,
    rogue_list,
    table_entries,
)
from groupsig.papers.planning import AS_PAPER, SAMPLES_ONLY, TUNED, Cases, Native, Round, Tasks
from groupsig.schemes.ecc_daa import credential

Task = bench.Task[Any, Any]

NAME = "chen-page-smart"
NATIVE = Native("ecc-daa", "arkworks", "bls12-381")
ROGUE_LISTS = (0, 25, 50, 75, 100)
SEPARATE = "credential check (four pairings)"
TWO_PRODUCTS = "credential check (two products of two)"
BATCHED = "credential check (batched)"

# Samples in each series: by default, and when quick. textbook is several times slower.
_RUNS = {"textbook": (2, 1)}
_USUAL_RUNS = (20, 2)


def rogue_operation(entries: int) -> str:
    return f"verify ({entries} rogues)"


def rounds(
    *, runs: int | None = None, quick: bool = False, backend: str | None = None
) -> list[Round]:
    """Both schemes step by step; then rogue lists and credential checks, as whole operations."""
    tuned = planning.tuned(backend)
    as_paper = replace(tuned, tables=False, method="sliding-window")
    label = f"{tuned.name}, {AS_PAPER}"
    runs = runs or _RUNS.get(tuned.name, _USUAL_RUNS)[quick]

    subjects: list[tuple[str, str | None]] = [(scheme, None) for scheme in SCHEMES]
    if not find_spec("cryptography"):  # joining a TPM needs it, so a bare board runs without one
        subjects.append(("ecc-daa", "one-party"))

    stepwise, whole = Cases(), Cases()
    for scheme, variant in subjects:
        title = ", ".join(filter(None, (SCHEMES[scheme], variant)))
        prefix = f"{variant}, " if variant else ""
        own = _Series(scheme, PARAMS[scheme], variant, as_paper, prefix + label)
        fast = own._replace(arithmetic=tuned, label=f"{prefix}{tuned.name}, {TUNED}")
        stepwise[f"{title} on {label}"] = own.protocols
        stepwise[f"{title} on {tuned.name}, {TUNED}"] = fast.protocols
        whole[f"{title}, rogue lists"] = partial(own.rogue_lists, quick)
        if scheme == "ecc-daa":
            whole[f"{title}, credential checks"] = own.credential_checks
    if NATIVE.wanted(backend):
        again = _Series(NATIVE.scheme, NATIVE.curve, None, NATIVE.like(as_paper), NATIVE.label)
        stepwise[f"ECC-DAA on {NATIVE.label}"] = again.protocols
    # Only the traced runs give the steps' times, so the others are kept to the least.
    return [
        Round(stepwise, {"runs": 1, "warmup": 1, "traced_runs": runs, "check_every": runs}),
        Round(whole, {"runs": runs, **SAMPLES_ONLY}),
    ]


class _Series(NamedTuple):
    """One scheme on one arithmetic, and its tasks."""

    scheme: str
    params: str
    variant: str | None
    arithmetic: Backend
    label: str

    def protocols(self) -> Tasks:
        entries = table_entries(self.scheme)
        tasks = self._tasks(["join"], None, entries)
        for bsn in BASENAMES.values():
            case = "" if bsn is None else " (basename)"
            made = self._tasks(["sign", "verify"], bsn, entries)
            tasks += [replace(task, operation=task.operation + case) for task in made]
        return tasks

    def rogue_lists(self, quick: bool) -> Tasks:
        """The round before this one has verified under the same key, and so warmed it."""
        return [
            replace(task, operation=rogue_operation(entries), warm=quick)
            for entries in ROGUE_LISTS[:: 2 if quick else 1]
            for task in self._tasks(["verify"], None, entries)
        ]

    def credential_checks(self) -> Tasks:
        """For claim D2: randomised credentials, checked in three ways."""
        apart = replace(self.arithmetic, products="separate")
        return [
            self._check(SEPARATE, credential.plain, apart),
            self._check(TWO_PRODUCTS, credential.plain, self.arithmetic),
            self._check(BATCHED, credential.batched, self.arithmetic),
        ]

    def _tasks(self, operations: list[str], bsn: bytes | None, entries: int) -> Tasks:
        scheme, params, variant, arithmetic, label = self
        revoked = rogue_list(scheme, entries, variant)
        workload = demo_groups.workload(scheme, params, variant, arithmetic, bsn, revoked)
        name = {"scheme": scheme, "params": params, "implementation": label}
        return [workload.task(operation, **name, note=arithmetic.label) for operation in operations]

    def _check(self, operation: str, holds: credential.CredentialCheck, on: Backend) -> Task:
        manager, member = demo_groups.group(self.scheme, self.params, self.variant, on)
        gpk, cre = manager.public_key.gpk, member.key.cre

        def randomised() -> list[Point]:
            l = system_rng.scalar("l", gpk.par.q)
            return [l * point for point in (cre.A, cre.B, cre.C, cre.D)]

        return bench.Task(
            operation=operation,
            scheme=self.scheme,
            params=self.params,
            implementation=self.label,
            prepare=randomised,
            call=lambda points: holds(gpk, points[0], points[1], points[2], points[3], system_rng),
            check=lambda points, accepted: accepted,
        )
