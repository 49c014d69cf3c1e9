"""What to measure: from names, cases and scheme objects to the loop's tasks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from groupsig import algebra, schemes
from groupsig.algebra import Backend
from groupsig.bench import credentials, primitives, signatures
from groupsig.bench.tasks import Task
from groupsig.core.errors import ParameterError, Unsupported
from groupsig.core.randomness import Rng
from groupsig.core.tracing import Trace, untraced
from groupsig.kit.parameters import choose
from groupsig.schemes import CredentialScheme, ParameterSet, SignatureScheme
from groupsig.timings.schema import Row

AnyScheme = SignatureScheme[Any] | CredentialScheme[Any]
OPERATIONS = {**signatures.OPERATIONS, **credentials.OPERATIONS}


@dataclass(frozen=True)
class Case:
    """One scheme to measure. What is None comes from `bench.run`, or else is the default."""

    scheme: str | AnyScheme
    params: str | int | ParameterSet | None = None
    variant: str | None = None
    backend: str | Backend | None = None
    operations: Sequence[str] | None = None
    """By default all that the scheme has, except "setup"."""
    basename: bytes | None = None
    implementation: str | None = None
    """The series' label. By default the backend's, and the variant unless it is the usual one."""
    purpose: str | None = None
    """What a paper measures it for. In a `papers.Paper`, one that is "tuned" decides no claim."""


Subject = str | Case | AnyScheme | Task[Any, Any]


def tasks_for(
    subjects: Subject | Iterable[Subject] | None = None,
    *,
    params: str | int | ParameterSet | None = None,
    variant: str | None = None,
    backend: str | Backend | None = None,
    operations: Sequence[str] | None = None,
    rng: Rng | None = None,
) -> list[Task[Any, Any]]:
    """The tasks that `bench.run` measures for these arguments. Their groups are set up here."""
    items = cases_of(subjects, params, variant, backend)
    named = [item for item in items if isinstance(item, Case) and item.scheme in primitives.NAMES]
    single = [name for case in named for name in primitives.operations_of(str(case.scheme))]
    wanted = _known(operations, single)

    # Every name is looked up before the first key is made, so that a typing error costs no wait.
    cases = [item for item in items if isinstance(item, Case) and item not in named]
    chosen = [scheme_of(case) for case in cases]
    plans = [
        operations_of(case, scheme, wanted) for case, scheme in zip(cases, chosen, strict=True)
    ]
    for operation in wanted or ():
        if cases and operation not in chain(single, *map(_all_of, chosen)):
            raise _lacking(chosen[0], operation)

    with untraced():
        made = [_primitive_tasks(case, wanted, rng) for case in named]
        made += [_tasks(*each, rng) for each in zip(cases, chosen, plans, strict=True)]
    tasks = [*chain.from_iterable(made), *(item for item in items if isinstance(item, Task))]
    if not tasks:
        raise ParameterError("there is nothing to measure: name a scheme and an operation")
    return tasks


def cases_of(
    subjects: Subject | Iterable[Subject] | None,
    params: str | int | ParameterSet | None,
    variant: str | None,
    backend: str | Backend | None,
) -> list[Case | Task[Any, Any]]:
    """A task as it is, and any other subject as a case, with these choices where it has none."""

    def filled(subject: object) -> Case | Task[Any, Any]:
        if isinstance(subject, Task):
            return subject
        case = (
            Case(subject)
            if isinstance(subject, str | SignatureScheme | CredentialScheme)
            else subject
        )
        if not isinstance(case, Case):
            kind = type(subject).__name__
            raise TypeError(f"expected a name, a scheme, a Case or a Task, not {kind}")
        shared: dict[str, Any] = {"params": params, "variant": variant, "backend": backend}
        return replace(case, **{k: v for k, v in shared.items() if getattr(case, k) is None})

    if subjects is None:
        subjects = _schemes_with(params, variant, backend)
    listed = [subjects] if isinstance(subjects, str) else subjects
    return [filled(item) for item in (listed if isinstance(listed, Iterable) else [listed])]


def _primitive_tasks(case: Case, wanted: list[str] | None, rng: Rng | None) -> list[Task[Any, Any]]:
    name = str(case.scheme)
    operations = _known(case.operations, primitives.operations_of(name)) or wanted
    made = primitives.tasks(name, case.params, case.backend, operations, rng)
    label = case.implementation
    return [
        replace(t, implementation=label or t.implementation, purpose=case.purpose) for t in made
    ]


def _schemes_with(
    params: str | int | ParameterSet | None, variant: str | None, backend: str | Backend | None
) -> list[str]:
    """Every scheme that has this parameter set and this variant, and runs on this backend."""
    algebra.backend(backend)  # an absent backend is not each scheme's fault
    names, refusals = [], []
    for name in schemes.names():
        try:
            schemes.scheme(name, params, variant, backend)
        except (ParameterError, Unsupported) as refusal:
            refusals.append(str(refusal))
        else:
            names.append(name)
    if not names:
        raise ParameterError("no scheme fits:\n  " + "\n  ".join(dict.fromkeys(refusals)))
    return names


def scheme_of(case: Case) -> AnyScheme:
    choices: tuple[Any, ...] = (case.params, case.variant, case.backend)
    if isinstance(case.scheme, str):
        named: AnyScheme = schemes.scheme(case.scheme, *choices)
        return named
    if any(choice is not None for choice in choices):
        raise ParameterError(
            f"{case.scheme!r} has its params, variant and backend; to choose others, give its name"
        )
    return case.scheme


def _known(operations: Sequence[str] | None, also: Sequence[str] = ()) -> list[str] | None:
    if operations is None:
        return None
    listed = [operations] if isinstance(operations, str) else operations
    return [choose("operation", name, [*OPERATIONS, *also]) for name in dict.fromkeys(listed)]


def operations_of(case: Case, scheme: AnyScheme, wanted: list[str] | None) -> list[str]:
    """A case's own operations must all exist. Of those wanted from all, it does what it can."""
    own, has = _known(case.operations), _all_of(scheme)
    if own is None:
        usual = [name for name in has if name != "setup"]
        return usual if wanted is None else [name for name in wanted if name in has]
    for name in own:
        if name not in has:
            raise _lacking(scheme, name)
    return own


def _all_of(scheme: AnyScheme) -> list[str]:
    kind = credentials if isinstance(scheme, CredentialScheme) else signatures
    return [
        name for name, needs in kind.OPERATIONS.items() if needs in (None, *scheme.capabilities)
    ]


def workload_for(
    scheme: AnyScheme, basename: bytes | None, rng: Rng | None
) -> signatures.Workload | credentials.CredentialWorkload:
    """A demo group or issuer of this scheme, and the tasks that measure it."""
    if isinstance(scheme, SignatureScheme):
        return signatures.Workload(scheme, basename, rng)
    if basename is not None:
        raise Unsupported(f"{scheme.name} is a credential scheme, and is measured without basename")
    return credentials.CredentialWorkload(scheme, rng)


def _lacking(scheme: AnyScheme, operation: str) -> Unsupported:
    known = ", ".join(_all_of(scheme))
    return Unsupported(f"{scheme.name} has no operation {operation!r}; it has {known}")


def _tasks(
    case: Case, scheme: AnyScheme, operations: list[str], rng: Rng | None
) -> list[Task[Any, Any]]:
    if not operations:
        return []
    return tasks_of(workload_for(scheme, case.basename, rng), case, operations)


def tasks_of(
    workload: signatures.Workload | credentials.CredentialWorkload,
    case: Case,
    operations: Sequence[str],
) -> list[Task[Any, Any]]:
    """A case's tasks on this workload. The first also reports the sizes."""
    scheme = workload.scheme
    variant = "" if scheme.variant == scheme.variants[0] else f", {scheme.variant}"
    if isinstance(scheme, CredentialScheme) and scheme.label != scheme.name:
        variant += f", {scheme.label}"
    first, *others = (
        workload.task(
            operation,
            scheme=scheme.name,
            params=scheme.params.name,
            implementation=case.implementation or scheme.backend.label + variant,
            note=None if case.basename is None else "with a basename",
        )
        for operation in operations
    )

    def with_sizes(result: object, record: Trace) -> Iterator[Row]:
        yield from first.describe(result, record) if first.describe else ()
        yield from workload.sizes()

    tasks = [replace(first, describe=with_sizes), *others]
    return [replace(task, purpose=case.purpose) for task in tasks]
