"""Both schemes at the paper's sizes, their rogue lists, and what is timed and traced.

The standard library is enough to run this file, as scripts/measure.py does.
"""

from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from typing import Any, NamedTuple

from groupsig import bench
from groupsig.algebra import Backend, Point
from groupsig.core.randomness import seeded, system_rng
from groupsig.core.tracing import Trace, trace, untraced
from groupsig.papers import demo_groups
from groupsig.papers.rounds import (
    AS_PAPER,
    SAMPLES_ONLY,
    TUNED,
    Cases,
    Round,
    Tasks,
    as_paper,
    label,
    serving,
    tuned,
)
from groupsig.schemes.common.envelope import Envelope
from groupsig.schemes.ecc_daa.paper import EccDaa
from groupsig.schemes.ecc_daa.revocation import Unbatched

SCHEMES = {"rsa-daa": "RSA-DAA", "ecc-daa": "ECC-DAA"}
PARAMS = {"rsa-daa": "2048", "ecc-daa": "bn-cps"}
NONE, GIVEN, EITHER = "none", "given", "either"
BASENAMES = {NONE: None, GIVEN: b"a verifier's basename"}
_MESSAGE = b"a message"


def table_entries(scheme: str) -> int:
    """Table 1 gives RSA-DAA's rogue steps per entry. ECC-DAA has no such row, so gets no list."""
    return 1 if scheme == "rsa-daa" else 0


def rogue_list(scheme: str, entries: int, variant: str | None = None) -> list[Envelope]:
    """One leaked key, repeated. Each entry is tested anew, so it costs as a new key would."""
    return [_rogue(scheme, variant) for _ in range(entries)]


@cache
def _rogue(scheme: str, variant: str | None) -> Envelope:
    group = demo_groups.group(scheme, PARAMS[scheme], variant)
    with untraced():
        leaked = group.manager.join(group.new_name(), rng=seeded("leaked"))
        return group.manager.public_key.revoked_key(leaked)


def traced(scheme: str, protocol: str, basename: str = GIVEN, entries: int = 0) -> Trace:
    """One seeded run of "join", "sign" or "verify", against a rogue list of so many entries."""
    if protocol == "sign":
        return _signed(scheme, basename)[0]
    return _joined(scheme, entries) if protocol == "join" else _verified(scheme, basename, entries)


@cache
def _joined(scheme: str, entries: int) -> Trace:
    group, revoked = demo_groups.group(scheme, PARAMS[scheme]), rogue_list(scheme, entries)
    with trace() as record:
        group.manager.join(group.new_name(), revoked=revoked, rng=seeded(2))
    return record


@cache
def _signed(scheme: str, basename: str) -> tuple[Trace, bytes]:
    member = demo_groups.group(scheme, PARAMS[scheme]).member
    with trace() as record:
        signature = member.sign(_MESSAGE, basename=BASENAMES[basename], rng=seeded(2))
    return record, bytes(signature)


@cache
def _verified(scheme: str, basename: str, entries: int) -> Trace:
    key = demo_groups.group(scheme, PARAMS[scheme]).manager.public_key
    signature, revoked = _signed(scheme, basename)[1], rogue_list(scheme, entries)
    with trace() as record:
        key.verify(
            _MESSAGE, signature, basename=BASENAMES[basename], revoked=revoked, rng=seeded(3)
        )
    return record


Task = bench.Task[Any, Any]

NAME = "chen-page-smart"
ROGUE_LISTS = (0, 25, 50, 75, 100)
SEPARATE = "credential check (four pairings)"
TWO_PRODUCTS = "credential check (two products of two)"
BATCHED = "credential check (batched)"

# Samples in each series: by default, and when quick. textbook is several times slower.
_RUNS = {"textbook": (2, 1)}
_USUAL_RUNS = (20, 3)


def rogue_operation(entries: int) -> str:
    return f"verify ({entries} rogues)"


def rounds(
    *, runs: int | None = None, quick: bool = False, backend: str | None = None
) -> list[Round]:
    """Both schemes step by step; then rogue lists and credential checks, as whole operations."""
    fastest = tuned(backend)
    plain = replace(fastest, tables=False, method="sliding-window")
    runs = runs or _RUNS.get(fastest.name, _USUAL_RUNS)[quick]

    subjects: list[tuple[str, str | None]] = [(scheme, None) for scheme in SCHEMES]
    if not find_spec("cryptography"):  # joining a TPM needs it, so a bare board runs without one
        subjects.append(("ecc-daa", "one-party"))

    stepwise, lists, checks = Cases(), Cases(), Cases()
    for scheme, variant in subjects:
        title = ", ".join(filter(None, (SCHEMES[scheme], variant)))
        own = _Series(scheme, PARAMS[scheme], variant, plain, as_paper(plain))
        fast = own._replace(arithmetic=fastest, purpose=TUNED)
        stepwise[f"{title} on {label(plain, AS_PAPER)}"] = own.protocols
        if not quick:  # its tables take longer to build than a quick run's samples
            stepwise[f"{title} on {fastest.name}, {TUNED}"] = fast.protocols
        lists[f"{title}, rogue lists"] = partial(own.rogue_lists, quick)
        if scheme == "ecc-daa":
            checks[f"{title}, credential checks"] = own.credential_checks
    # Only the traced runs give the steps' times, so the others are kept to the least.
    by_step = {"runs": 1, "warmup": 1, "traced_runs": runs, "check_every": runs}
    whole = {"runs": runs, **SAMPLES_ONLY}
    return [Round(stepwise, by_step, ["D1"]), Round(lists, whole, []), Round(checks, whole, ["D2"])]


class _Series(NamedTuple):
    """One scheme on one arithmetic, and its tasks."""

    scheme: str
    params: str
    variant: str | None
    arithmetic: Backend
    purpose: str

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.variant, label(self.arithmetic, self.purpose)]))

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
            self._check(SEPARATE, Unbatched, apart),
            self._check(TWO_PRODUCTS, Unbatched, self.arithmetic),
            self._check(BATCHED, EccDaa, self.arithmetic),
        ]

    def _tasks(self, operations: list[str], bsn: bytes | None, entries: int) -> Tasks:
        scheme, params, variant, arithmetic, purpose = self
        revoked = rogue_list(scheme, entries, variant)
        workload = demo_groups.workload(scheme, params, variant, arithmetic, bsn, revoked)
        name = {"scheme": scheme, "params": params, "implementation": self.label}
        made = [workload.task(operation, **name, note=arithmetic.label) for operation in operations]
        return serving(purpose, made)

    def _check(self, operation: str, variant: type[EccDaa], on: Backend) -> Task:
        manager, member = demo_groups.group(self.scheme, self.params, self.variant, on)
        gpk, cre = manager.public_key.gpk, member.key.cre

        def randomised() -> tuple[Point, Point, Point, Point]:
            l = system_rng.scalar("l", gpk.q)
            return l * cre.A, l * cre.B, l * cre.C, l * cre.D

        def check(points: tuple[Point, Point, Point, Point]) -> bool:
            return variant.is_credential(gpk, *points, system_rng)

        return bench.Task(
            operation=operation,
            scheme=self.scheme,
            params=self.params,
            implementation=self.label,
            purpose=self.purpose,
            prepare=randomised,
            call=check,
            check=lambda points, accepted: accepted,
        )
