"""Measure this machine. The loop in `loop.py` needs the standard library alone."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from groupsig import timings
from groupsig.algebra import Backend
from groupsig.bench import samples
from groupsig.bench.cases import Case, Subject, cases_of, tasks_for
from groupsig.bench.loop import measure
from groupsig.bench.tasks import Task
from groupsig.core.randomness import Rng
from groupsig.schemes import ParameterSet

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Case", "Task", "run"]

Progress = Callable[[int, int], object]


def run(
    schemes: Subject | Iterable[Subject] | None = None,
    *,
    params: str | int | ParameterSet | None = None,
    variant: str | None = None,
    backend: str | Backend | None = None,
    operations: Sequence[str] | None = None,
    runs: int | None = None,
    warmup: int | None = None,
    traced_runs: int | None = None,
    check_every: int = 1,
    yardsticks: bool = False,
    memory: bool = False,
    device: str | None = None,
    progress: bool | Progress = True,
    rng: Rng | None = None,
) -> "pd.DataFrame":
    """Measure schemes in turns, and return every sample, count and size as `timings.read` would.

    `schemes` is a name, a scheme, a `Case`, a `Task`, or a list of those; by default every scheme.
    `params`, `variant`, `backend` and `operations` fill in what a case leaves open.

    - `runs`: samples of each operation. By default 40, but 10 of "join" and 5 of "setup".
    - `warmup`: calls before the first sample. By default two, or 50 with `yardsticks`: the first
      call, whose time is kept apart, and one that builds tables. The latter is always made.
    - `traced_runs`: further runs, under a trace, for the time per step and party. By default one
      for every five samples. With 0 there are still operation counts and sizes.
    - `check_every`: check the result of every n-th run, and of the first calls and the last run.
    - `yardsticks`: also give each sample as a multiple of a modular exponentiation beside it.
    - `memory`: measure peak memory instead of time, by default in 3 runs. It counts Python's own
      allocations, so the default backend is then `textbook`, where it sees every number.
    - `device`: this machine's name in the result. By default its processor's.
    - `progress`: whether to show a bar, or a function to call with (done, total).

    A whole operation's rows have neither `step` nor `party`; a party's total has no `step`.
    Raises `CheckFailed` if something that was timed does not verify. After Ctrl-C, the samples
    taken so far are in a temporary file, which a message names.
    """
    cases = cases_of(schemes, params, variant, backend)
    if memory:
        cases = [
            replace(case, backend=case.backend or "textbook")
            if isinstance(case, Case) and isinstance(case.scheme, str)
            else case
            for case in cases
        ]
    tasks = tasks_for(cases, operations=operations, rng=rng)
    with samples.kept() as taken, progress_bar(progress) as report:
        rows = measure(
            tasks,
            runs=runs,
            warmup=warmup,
            traced_runs=traced_runs,
            check_every=check_every,
            yardsticks=yardsticks,
            memory=memory,
            device=device,
            progress=report,
        )
        return timings.frame(taken.take(rows))


@contextmanager
def progress_bar(progress: bool | Progress) -> Iterator[Progress | None]:
    """What the loop is to call, for the option `progress` of `run`."""
    if callable(progress) or not progress:
        yield progress or None
        return
    from tqdm import tqdm

    in_notebook = "ipykernel" in sys.modules
    bar = tqdm(
        file=sys.stdout if in_notebook else sys.stderr,  # Jupyter paints the latter red
        bar_format="Measuring {percentage:3.0f}%|{bar:30}| {elapsed}, about {remaining} to go",
        mininterval=0.5 if in_notebook or sys.stderr.isatty() else 10,  # a log keeps every redraw
        delay=1,
        miniters=1,
        smoothing=0,
        leave=False,
    )
    with bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance
