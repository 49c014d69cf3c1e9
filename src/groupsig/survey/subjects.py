"""From the schemes that a user names to their timing rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from groupsig import algebra, bench, schemes
from groupsig.bench import revocation
from groupsig.bench.cases import AnyScheme, operations_of, scheme_of, tasks_of, workload_for
from groupsig.bench.signatures import Workload
from groupsig.core.tracing import untraced
from groupsig.survey.entries import ONLINE, SIGN, VERIFY

SOURCE = "groupsig survey"
_RUNS_PER_LIST_RUN = 4  # a long list is slow


class Subject(NamedTuple):
    """One scheme to measure."""

    scheme: AnyScheme
    case: bench.Case

    @classmethod
    def of(
        cls, given: object, backend: str | algebra.Backend | None, bits: int | None
    ) -> "Subject":
        """A scheme given by name runs on the common backend, so that the times compare."""
        named = isinstance(given, str | schemes.SignatureScheme | schemes.CredentialScheme)
        case = bench.Case(given) if named else given  # type: ignore[arg-type]
        if not isinstance(case, bench.Case):
            raise TypeError(
                "expected a scheme, its name, a bench.Case or a survey.Quoted, "
                f"not {type(given).__name__}"
            )
        if isinstance(case.scheme, str):
            params = case.params or _set_with(bits, case.scheme, case.variant)
            case = replace(case, params=params, backend=case.backend or algebra.backend(backend))
        scheme = scheme_of(case)
        label = _qualified(scheme.backend.label, scheme, case)
        usual = ["show" if isinstance(scheme, schemes.CredentialScheme) else SIGN, VERIFY]
        usual += [ONLINE] * ("precompute" in scheme.capabilities)
        case = replace(case, operations=case.operations or usual)
        operations = operations_of(case, scheme, None)
        return cls(
            scheme,
            replace(case, implementation=case.implementation or label, operations=operations),
        )

    @property
    def key(self) -> tuple[str | None, ...]:
        """What its rows are known by."""
        return self.scheme.name, self.scheme.params.name, self.case.implementation

    @property
    def title(self) -> str:
        return _qualified(self.scheme.info.title, self.scheme, self.case)

    def tasks(self, runs: int, revoked: Sequence[int]) -> list[bench.Task[Any, Any]]:
        workload = workload_for(self.scheme, self.case.basename, None)
        made = [
            replace(t, runs=runs) for t in tasks_of(workload, self.case, self.case.operations or ())
        ]
        if isinstance(workload, Workload):
            like = replace(made[0], runs=-(-runs // _RUNS_PER_LIST_RUN))
            made += revocation.tasks(workload, like, revoked)
        return made


def _set_with(bits: int | None, name: str, variant: str | None) -> str | None:
    """The default if it is that strong; else the weakest set that is, or failing that the best."""
    scheme = schemes.scheme(name, variant=variant)
    levels: dict[str, int] = {
        params.name: params.strength.estimated or 0
        for params in (scheme.params, *scheme.parameter_sets.values())
        if not params.strength.broken
    }
    if bits is None or not levels or levels.get(scheme.params.name, 0) >= bits:
        return None
    enough = [params for params, level in levels.items() if level >= bits]
    return min(enough, key=levels.__getitem__) if enough else max(levels, key=levels.__getitem__)


def _qualified(name: str, scheme: AnyScheme, case: bench.Case) -> str:
    """The name, and each choice that is not the default."""
    variant = [scheme.variant] * (scheme.variant != scheme.variants[0])
    return ", ".join([name, *variant, *["basename"] * bool(case.basename)])


def measured(
    subjects: Sequence[Subject], runs: int, revoked: Sequence[int], *, progress: bool
) -> pd.DataFrame:
    """Every scheme in turns, so that drift touches all alike."""
    with untraced():
        tasks = [task for subject in subjects for task in subject.tasks(runs, revoked)]
    return bench.run(tasks, traced_runs=0, check_every=10, progress=progress).assign(source=SOURCE)
