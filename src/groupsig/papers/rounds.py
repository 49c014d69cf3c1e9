"""What a paper times, stated once for `reproduce` and for scripts/measure.py.

A paper's `plan.py` has `NAME` and `rounds(runs=, quick=, backend=)`. It, and all that it imports,
must need the standard library alone.
"""

import re
import time
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from groupsig import algebra, bench, timings
from groupsig.bench import loop, machine, samples
from groupsig.core.errors import Unsupported
from groupsig.timings import schema
from groupsig.timings.schema import Row, encode_metadata

if TYPE_CHECKING:
    import pandas as pd

# What a series is for: the `purpose` of its rows.
AS_PAPER = "as the paper did"
"""The paper's parameters and algorithms, compiled on both sides. Verdicts rest on this alone."""
INTERPRETED = "interpreted"
"""The same with the curves in Python, while a modular power is still one call into C."""
TUNED = "tuned"
IN_BROWSER = schema.IN_BROWSER
"""The paper's cases in Python, on a web page. It says little about native code on that device."""
NATIVE = "native"
"""In files of release 0.1.0: a repeat in another library, on a curve that the paper lacks."""

SKIPPED = "skipped cases"
"""The `operation` of a row that holds no time, and whose note says what was left out, and why."""

SAMPLES_ONLY = {"warmup": 1, "traced_runs": 0, "check_every": 25}
"""The options of a round that needs no time per step, and none of a first call."""

_COMPILED = "llvm"
_FIRST_EXTRA, _MOST_EXTRA = 3, 200  # turns at a time

Tasks = list[bench.Task[Any, Any]]
Cases = dict[str, Callable[[], Tasks]]
"""What sets up each case, by a name such as "Idemix, 5 attributes on gmpy2".

That may raise `Unsupported`: a backend may lack the case's groups, or a device its library.
"""


class Round(NamedTuple):
    """Cases that are timed in turns, with these options of `bench.run`."""

    cases: Cases
    options: Mapping[str, Any]
    claims: Collection[str] | None = None
    """The claims that rest on it, if not all: only for those does it get more turns."""


def as_paper(arithmetic: algebra.Backend) -> str:
    """The purpose of a series that follows the paper on this arithmetic."""
    return AS_PAPER if arithmetic.name == _COMPILED else INTERPRETED


def label(arithmetic: algebra.Backend, purpose: str) -> str:
    """The `implementation` of a series."""
    return f"{arithmetic.name}, {AS_PAPER if purpose == INTERPRETED else purpose}"


def double_and_add(backend: str | None = None) -> algebra.Backend:
    """One term at a time, in projective coordinates and without tables, as two papers compute."""
    return algebra.backend(
        backend, tables=False, coordinates="mixed", method="double-and-add", products="separate"
    )


def tuned(backend: str | None = None) -> algebra.Backend:
    """A backend's fastest methods."""
    return algebra.backend(
        backend, tables=True, coordinates="mixed", method="fastest", products="joint"
    )


def source_of(paper: str) -> str:
    """The `source` of the rows that were measured for a paper."""
    return f"groupsig reproduce {paper}"


def measured(
    paper: str,
    rounds: Iterable[Round],
    *,
    progress: bool,
    unsettled: Callable[["pd.DataFrame"], set[str]] = lambda _: set(),
    seconds: float = 0,
) -> "pd.DataFrame":
    """Measure every case that can run here, and return every row. The others get a warning.

    While the rows leave claims `unsettled`, their rounds get more turns, for so many CPU `seconds`.
    """
    skipped = dict[str, str]()
    with samples.kept() as taken:
        done = []
        for one in rounds:
            tasks = set_up(one.cases, skipped)
            done.append((tasks, one, take(paper, tasks, one.options, taken, progress=progress)))
        turns, deadline = _FIRST_EXTRA if seconds else 0, None
        while turns > 1 and (ids := unsettled(timings.frame(r for *_, own in done for r in own))):
            start = time.process_time()
            deadline = deadline or start + seconds  # judging again counts too
            for tasks, one, rows in done:
                if one.claims is None or not ids.isdisjoint(one.claims):
                    rows += _more_turns(paper, tasks, one.options, turns, rows, taken)
            end = time.process_time()
            affordable = int(turns * (deadline - end) / max(end - start, 0.01))
            turns = min(3 * turns, affordable, _MOST_EXTRA * (turns < _MOST_EXTRA))
        rows = [row for *_, own in done for row in own]
        if skipped:
            note = _left_out(skipped)
            extent = "some cases were not" if rows else "nothing was"
            warnings.warn(f"{extent} measured for {paper}. {note}", stacklevel=3)
            row = Row(machine.processor(), operation=SKIPPED, status="unsupported", note=note)
            facts = encode_metadata(machine.describe())
            rows += taken.take([row._replace(source=source_of(paper), metadata=facts)])
    return timings.frame(rows)


def take(
    paper: str,
    tasks: Tasks,
    options: Mapping[str, Any],
    taken: samples.Samples,
    *,
    progress: bool | bench.Progress,
    after: int = 0,
    **fields: Any,
) -> list[Row]:
    """Measure tasks into `taken`, with these `fields` in each row. Runs are numbered on `after`."""
    # Figures list implementations as they first appear, which timing in turns would shuffle.
    order = list(dict.fromkeys(task.implementation for task in tasks))
    fields["source"] = source_of(paper)
    with bench.progress_bar(progress) as report:
        rows = loop.measure(tasks, progress=report, **options)
        return taken.take(
            (row._replace(run=row.run and row.run + after, **fields) for row in rows),
            lambda row: order.index(row.implementation),
        )


def _more_turns(
    paper: str,
    tasks: Tasks,
    options: Mapping[str, Any],
    turns: int,
    earlier: list[Row],
    taken: samples.Samples,
) -> list[Row]:
    """All deciding series get the same number, so that their samples still pair up."""
    deciding = [task for task in tasks if task.purpose == AS_PAPER]
    if options.get("memory") or not deciding:
        return []
    usual = max(task.runs for task in deciding)  # one with fewer is too slow for more
    again = [replace(task, warm=True) for task in deciding if task.runs == usual]
    more = {**options, "traced_runs" if options.get("traced_runs") else "runs": turns}
    last = max(row.run or 0 for row in earlier)
    same = {"metadata": earlier[0].metadata}  # even past midnight
    return take(paper, again, more, taken, progress=False, after=last, **same)


def serving(purpose: str, tasks: Iterable[bench.Task[Any, Any]]) -> Tasks:
    """The tasks, marked with what they are for."""
    return [replace(task, purpose=purpose) for task in tasks]


def set_up(cases: Cases, skipped: dict[str, str]) -> Tasks:
    """The tasks of the cases that can run here. Each other case goes into `skipped`, with why."""
    tasks = []
    for name, make in cases.items():
        try:
            tasks += make()
        except ImportError as error:
            skipped[name] = f"it needs the package {error.name or error}"
        except Unsupported as error:
            skipped[name] = str(error)
    # Its self-test may have failed only now, in which case the interpreter does the work.
    return tasks if _COMPILED in algebra.installed_backends() else [*map(_without_llvm, tasks)]


def _without_llvm(task: bench.Task[Any, Any]) -> bench.Task[Any, Any]:
    if _COMPILED not in (names := (task.implementation or "").split(", ")):
        return task
    label = ", ".join(algebra.backend().name if name == _COMPILED else name for name in names)
    purpose = INTERPRETED if task.purpose == AS_PAPER else task.purpose
    return replace(task, implementation=label, purpose=purpose)


def _left_out(skipped: Mapping[str, str]) -> str:
    """A sentence for each reason. A scheme is named once, whatever its sizes."""
    names: dict[str, dict[str, None]] = {}
    for name, reason in skipped.items():
        cause = reason.partition("; ")[0].rstrip(".")
        names.setdefault(cause, {})[re.split(", | on ", name)[0]] = None
    return " ".join(f"Skipped cases of {', '.join(names[reason])}: {reason}." for reason in names)
