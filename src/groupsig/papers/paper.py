"""A paper: what it times, what it claims, and its tables and figures."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from groupsig import algebra, bench
from groupsig.bench.cases import Subject, tasks_for
from groupsig.core.errors import ParameterError
from groupsig.papers import published, rounds
from groupsig.report.content import Claim, Section, Table
from groupsig.report.figure import Figure
from groupsig.report.series import as_series, has_purpose, of_paper

_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,79}", re.ASCII)  # it names a folder, or files in one
_RUNS = (20, 3)  # by default, and when quick
_EXTRA_SECONDS = (6, 2)


@dataclass(frozen=True, kw_only=True, eq=False)
class Paper:
    """One paper, for `reproduce`. examples/my_paper.py is a whole one.

    Each of `claims` and `results` is a function that times nothing, so that `--from` can work. It
    is given this paper's series, if it takes an argument. A parameter named `rows` gets every
    timing row instead, with memory, sizes and single samples.
    """

    name: str
    """Its folder in the report, of letters, digits and hyphens."""
    title: str
    citation: str = ""
    question: str = ""
    """What it asked, in one sentence."""
    conclusion: str = ""
    """What it answered, in a few plain words. By default, its main claim."""
    picture: str = ""
    """The name of the figure that shows this best. By default, its first."""
    cases: Sequence[Subject] | Callable[..., list[rounds.Round]] = field(repr=False)
    """What `bench.run` takes, to be timed in turns on one backend. Or a `plan.py`'s `rounds`."""
    claims: Sequence[Callable[..., Claim | Iterable[Claim]]] = field(default=(), repr=False)
    results: Sequence[Callable[..., Table | Figure | None]] = field(default=(), repr=False)
    """Its tables and figures, in order. One that returns None is left out."""
    method: Sequence[str] = field(default=(), repr=False)
    departures: Sequence[str] = field(default=(), repr=False)
    unrecovered: Sequence[str] = field(default=(), repr=False)
    summary: Callable[..., pd.DataFrame] | None = field(default=None, repr=False)
    """Makes what the functions are given in place of its own series, from `timings` or `rows`."""

    def __post_init__(self) -> None:
        _check_names("a paper", [self.name])
        for part in ("claims", "results", "method", "departures", "unrecovered"):
            given, texts = getattr(self, part), part not in ("claims", "results")
            if not isinstance(given, list | tuple) or not all(
                isinstance(one, str) if texts else callable(one) for one in given
            ):
                kind = "sentences" if texts else "functions"
                raise ParameterError(f"{part}= of the paper {self.name} takes a list of {kind}")
        if not (callable(self.cases) or (isinstance(self.cases, list | tuple) and self.cases)):
            raise ParameterError(f"cases= of the paper {self.name} takes a list of what to time")

    def measure(
        self,
        *,
        runs: int | None = None,
        quick: bool = False,
        backend: str | None = None,
        progress: bool = True,
    ) -> pd.DataFrame:
        """Time the paper's cases on this machine, and return every sample.

        `quick` takes few samples, but of every series that a verdict rests on. Unless `runs` names
        their number, more are taken for a few seconds while noise leaves a claim open.
        """
        plan = self.cases if callable(self.cases) else partial(_one_round, self.cases)
        planned = plan(runs=runs, quick=quick, backend=backend)
        seconds = 0 if runs else _EXTRA_SECONDS[quick]
        return rounds.measured(
            self.name, planned, progress=progress, unsettled=self._unsettled, seconds=seconds
        )

    def _unsettled(self, rows: pd.DataFrame) -> set[str]:
        return {c.id for c in replace(self, results=()).section(rows).claims if c.unsettled}

    def section(
        self, rows: pd.DataFrame, timings: pd.DataFrame | None = None, **settings: Any
    ) -> Section:
        """Its part of a report, from timing rows. `timings` are their series, if already made."""
        timings = as_series(rows) if timings is None else timings
        given = {**settings, "rows": rows, "timings": timings}
        given["timings"] = (
            _called(self.summary, given) if self.summary else of_paper(timings, self.name)
        )
        judged = (_called(make, given) for make in self.claims)
        claims = [one for made in judged for one in (made if isinstance(made, list) else [made])]
        items = [item for make in self.results if (item := _called(make, given)) is not None]
        for made, kinds, part in ((claims, Claim, "claims"), (items, Table | Figure, "results")):
            for wrong in (one for one in made if not isinstance(one, kinds)):
                raise ParameterError(
                    f"one of the {part} of the paper {self.name} returned a {type(wrong).__name__}"
                )
        _check_names("a table or figure", [item.name for item in items])
        figures = [item.name for item in items if isinstance(item, Figure)]
        if self.picture and self.results and self.picture not in figures:
            raise ParameterError(f"picture= of the paper {self.name} names none of its figures")
        return Section(
            self.name,
            self.title,
            self.citation,
            claims,
            items,
            self.method,
            self.departures,
            self.unrecovered,
            published.template(self.name),
            self.question,
            self.conclusion,
            self.picture or next(iter(figures), ""),
        )


def for_paper(table: pd.DataFrame, paper: str) -> pd.DataFrame:
    """Timing rows or series as the series for one paper: not what other papers measured.

    A stored repeat in another library is left out too: it is on a curve that no paper has.
    """
    found = of_paper(as_series(table), paper)
    return found[~is_native(found)]


def is_native(found: pd.DataFrame) -> "pd.Series[bool]":
    return has_purpose(found, rounds.NATIVE)


def _called(make: Callable[..., Any], given: Mapping[str, Any]) -> Any:
    """Fill parameters by name. One that is needed, and has another name, gets the series."""
    return make(
        **{
            name: given.get(name, given["timings"])
            for name, parameter in inspect.signature(make).parameters.items()
            if name in given or parameter.default is parameter.empty
        }
    )


def _one_round(
    cases: Sequence[Subject], *, runs: int | None, quick: bool, backend: str | None
) -> list[rounds.Round]:
    """Schemes given by name share one backend, so that their times compare."""
    arithmetic = algebra.backend(backend)

    def tasks(subject: Subject) -> rounds.Tasks:
        case = bench.Case(subject) if isinstance(subject, str) else subject
        if isinstance(case, bench.Case) and isinstance(case.scheme, str):
            case = replace(case, backend=case.backend or arithmetic)
        return [replace(t, purpose=t.purpose or rounds.AS_PAPER) for t in tasks_for(case)]

    named = {f"case {i}": partial(tasks, subject) for i, subject in enumerate(cases, 1)}
    return [rounds.Round(dict(named), {"runs": runs or _RUNS[quick], **rounds.SAMPLES_ONLY})]


def _check_names(what: str, names: Sequence[str]) -> None:
    for name in names:
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise ParameterError(
                f"{name!r:.100} cannot name {what}: use letters, digits and hyphens, as in figure-1"
            )
    for name, count in Counter(name.lower() for name in names).items():
        if count > 1:
            raise ParameterError(f"{name} names {what} twice; rename one")
