"""The measuring loop. It needs the standard library alone, so it runs on phones and boards."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import Any

from groupsig.bench import machine, yardstick
from groupsig.bench.memory import measure_memory
from groupsig.bench.tasks import Task
from groupsig.bench.timer import Timer
from groupsig.core.errors import ParameterError
from groupsig.core.tracing import untraced
from groupsig.timings.schema import Row, encode_metadata

_OPENING_CALLS = 2  # the first call, and the one that builds tables
_RUNS_PER_TRACED_RUN = 5


def measure(
    tasks: Sequence[Task[Any, Any]],
    *,
    runs: int | None = None,
    warmup: int | None = None,
    traced_runs: int | None = None,
    check_every: int = 1,
    yardsticks: bool = False,
    memory: bool = False,
    device: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Iterator[Row]:
    """Time the tasks in turns, and yield each row as soon as it is known.

    `bench.run` describes the options. `progress` is told how many turns are done, of how many.
    """
    for name, number, least in (
        ("runs", runs, 1),
        ("warmup", warmup, 0),
        ("traced_runs", traced_runs, 0),
        ("check_every", check_every, 1),
    ):
        if number is not None and (not isinstance(number, int) or number < least):
            raise ParameterError(f"{name} must be a whole number, at least {least}, not {number!r}")
    _refuse_namesakes(tasks)
    device, facts = device or machine.processor(), encode_metadata(machine.describe())
    if memory:
        for row in measure_memory(tasks, runs, progress):
            yield row._replace(device=device, metadata=facts)
        return

    ruler = yardstick.yardstick() if yardsticks else None
    timers = [Timer(task, runs or task.runs, check_every, ruler) for task in tasks]

    def warm_ups(timer: Timer) -> int:
        usual = yardstick.WARMUP if ruler and timer.runs >= yardstick.RUNS else 0
        return max(0, (usual if warmup is None else warmup) - _OPENING_CALLS)

    def traced(timer: Timer) -> int:
        return ceil(timer.runs / _RUNS_PER_TRACED_RUN) if traced_runs is None else traced_runs

    first_calls = int(warmup is None or warmup >= _OPENING_CALLS)
    cold = [timer for timer in timers if not timer.task.warm]
    stages: list[list[_Share]] = [
        [(timer.first_call, first_calls) for timer in cold],
        [(timer.build_tables, 1) for timer in cold],
        [(timer.check_opening_calls, 1) for timer in cold],
        [(timer.warm_up, warm_ups(timer)) for timer in cold],
        [
            *((timer.sample, timer.runs) for timer in timers),
            *((timer.traced_sample, traced(timer)) for timer in timers),
        ],
    ]
    total = sum(count for stage in stages for _, count in stage)

    turns = (turn for stage in stages for turn in _interleaved(stage))
    for done, (action, run) in enumerate(turns, start=1):
        with untraced():  # the caller may have a trace open, which would slow what is timed
            rows = action(run)
        for row in rows:
            yield row._replace(device=device, metadata=facts)
        if progress:
            progress(done, total)


_Action = Callable[[int], list[Row]]
_Share = tuple[_Action, int]


def _interleaved(shares: list[_Share]) -> Iterator[tuple[_Action, int]]:
    """Spread each action's runs evenly over the whole stage, so that drift touches all alike."""
    rounds = max((count for _, count in shares), default=0)
    for current in range(rounds):
        for action, count in shares:
            run = (current + 1) * count // rounds
            if run > current * count // rounds:
                yield action, run


def _refuse_namesakes(tasks: Sequence[Task[Any, Any]]) -> None:
    for name, count in Counter(map(str, tasks)).items():
        if count > 1:
            raise ParameterError(
                f"'{name}' is asked for {count} times, and the samples would be pooled; "
                "drop one, or give each its own implementation="
            )
