"""The kinds of run that one task goes through, and the rows that each yields."""

import gc
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any, NamedTuple

from groupsig.algebra import eager_tables, table_bytes
from groupsig.bench import yardstick
from groupsig.bench.tasks import Part, Task
from groupsig.core.errors import CheckFailed, DecodeError, UnknownMember
from groupsig.core.events import Step
from groupsig.core.tracing import Trace, trace
from groupsig.timings.schema import Row

# Units of the metric "other", so that none of these can be taken for a warm sample.
FIRST_CALL = "s in the first call"
TABLE_CALL = "s in the call that built tables"
TABLE_BYTES = "B of tables built"
DISTURBED = "s on the clock in a disturbed take"

thread_time = getattr(time, "thread_time", perf_counter)  # a browser has the clock alone

SHORTEST_CPU_TIME = 0.16 if sys.platform == "win32" else 0.0
"""Windows counts CPU time in ticks of 16 ms, so there a time under ten of them says little."""

_TAKES = 3  # of one sample, at most
# A take is disturbed if the clock runs this far ahead of the CPU time. Windows counts it in ticks.
_LOST_SHARE, _LOST_SECONDS = 0.05, 0.032 if sys.platform == "win32" else 50e-6


class _Run(NamedTuple):
    inputs: list[Any]
    results: list[Any]
    seconds: float  # per call
    cpu_seconds: float
    disturbed: bool  # another program had the processor meanwhile


class Timer:
    """Each public method is one turn of the loop: it takes the turn's number and returns rows."""

    def __init__(
        self, task: Task[Any, Any], runs: int, check_every: int, ruler: Callable[[], float] | None
    ) -> None:
        self.task, self.runs = task, runs
        self._check_every, self._ruler = check_every, ruler
        self._opening_calls: list[_Run] = []
        self._table_bytes = 0
        self._takes = _TAKES

    def first_call(self, number: int) -> list[Row]:
        with self._counting_tables():
            run = self._timed([self.task.prepare()])
        self._opening_calls.append(run)
        return [self._figure(FIRST_CALL, run.seconds)]

    def build_tables(self, number: int) -> list[Row]:
        """A trace leaves out the building of tables, so this call yields the counts and sizes."""
        with self._counting_tables():
            inputs = [self.task.prepare()]
            with eager_tables(), trace() as record:
                run = self._timed(inputs)
        self._opening_calls.append(run)
        return [
            self._figure(TABLE_CALL, run.seconds),
            self._figure(TABLE_BYTES, self._table_bytes),
            *self._counts(record),
            *self._described(run.results[0], record),
        ]

    def check_opening_calls(self, number: int) -> list[Row]:
        """Put off until now, because a check warms what another task's first call would use."""
        while self._opening_calls:
            self._check(self._opening_calls.pop())
        return []

    def warm_up(self, number: int) -> list[Row]:
        self._timed([self.task.prepare()])
        return []

    def sample(self, number: int) -> list[Row]:
        """The first take that is not disturbed. If there is none, the last one's CPU time."""
        batch, ruler, lost = self.task.batch, self._ruler, []
        for _ in range(self._takes):
            inputs = [self.task.prepare() for _ in range(batch)]
            before = _undisturbed(ruler) if ruler else 0.0
            run = self._timed(inputs)
            after = _undisturbed(ruler) if ruler else 0.0
            if not run.disturbed:
                break
            lost.append(self._figure(DISTURBED, run.seconds)._replace(run=number))
        self._taken(run, number)
        seconds = run.cpu_seconds if run.disturbed else run.seconds
        row = self.task.row(value=seconds, run=number, batch=batch if batch > 1 else None)
        rows = [row]
        if seconds * batch >= SHORTEST_CPU_TIME:
            rows.append(row._replace(metric="cpu_time", value=run.cpu_seconds))
        rows += lost
        if ruler:
            ratio = seconds / ((before + after) / 2)
            rows.append(row._replace(metric="other", unit=yardstick.UNIT, value=ratio))
        return rows

    def traced_sample(self, number: int) -> list[Row]:
        """As `sample`, for each step. Where CPU time is too coarse, each gets its shortest take."""
        shortest: dict[Part, float] = {}
        lost = []
        for take in range(1, _TAKES + 1):
            inputs = [self.task.prepare()]
            with trace() as record:
                if take == _TAKES and not SHORTEST_CPU_TIME:
                    record.clock = thread_time
                run = self._timed(inputs)
            seconds = {part: sum(s.seconds for s in of) for part, of in _by_part(record).items()}
            if not run.disturbed:
                break
            shortest = seconds = {p: min(s, shortest.get(p, s)) for p, s in seconds.items()}
            lost.append(self._figure(DISTURBED, run.seconds)._replace(run=number))
        self._check_if_due(run, number)
        return lost + [
            self.task.row(step=step, party=party, value=value, run=number)
            for (step, party), value in seconds.items()
        ]

    def _taken(self, run: _Run, number: int) -> None:
        self._check_if_due(run, number)
        # On a busy machine every long call is disturbed, and taking it again would be in vain.
        self._takes = 1 if run.disturbed else _TAKES

    def _timed(self, inputs: list[Any]) -> _Run:
        with self._rejections_are_faults(), _no_collection():
            waits, cpu_start, start = _waits(), thread_time(), perf_counter()
            results = list(map(self.task.call, inputs))
            seconds, cpu = perf_counter() - start, thread_time() - cpu_start
        # Time that the call chose to spend waiting, as for a TPM's answer, is part of its cost.
        waited = cpu < seconds / 5 if waits is None else _waits() != waits
        disturbed = not waited and _lost_time(seconds, cpu)
        return _Run(inputs, results, seconds / len(inputs), cpu / len(inputs), disturbed)

    def _check_if_due(self, run: _Run, number: int) -> None:
        if number % self._check_every == 0 or number == self.runs:
            self._check(run)

    def _check(self, run: _Run) -> None:
        with self._rejections_are_faults():
            right = all(map(self.task.check, run.inputs, run.results))
        if not right:
            raise CheckFailed("timed-result", f"{self.task} gave a wrong result")

    def _figure(self, unit: str, value: float, part: Part = (None, None)) -> Row:
        step, party = part
        return self.task.row(step=step, party=party, metric="other", unit=unit, value=float(value))

    def _counts(self, record: Trace) -> Iterator[Row]:
        counts: dict[Part, Counter[str]] = {(None, None): record.counts()}
        for part, steps in _by_part(record).items():
            counts[part] = sum((step.counts() for step in steps), Counter())
        for part, counted in counts.items():
            yield from (self._figure(name, count, part) for name, count in counted.items())

    def _described(self, result: object, record: Trace) -> Iterator[Row]:
        for row in self.task.describe(result, record) if self.task.describe else ():
            yield self.task.row(
                **{k: cell for k, cell in row._asdict().items() if cell is not None}
            )

    @contextmanager
    def _counting_tables(self) -> Iterator[None]:
        with _no_collection():  # which could free the tables of some earlier key meanwhile
            before = table_bytes()
            yield
            self._table_bytes += table_bytes() - before

    @contextmanager
    def _rejections_are_faults(self) -> Iterator[None]:
        """Whatever is rejected here was made here, so it is a failed check and not bad input."""
        try:
            yield
        except (CheckFailed, DecodeError, UnknownMember) as error:
            raise CheckFailed("timed-result", f"{self.task} went wrong: {error}") from error


def _lost_time(seconds: float, cpu: float) -> bool:
    return seconds - cpu > _LOST_SECONDS + _LOST_SHARE * cpu


def _undisturbed(ruler: Callable[[], float]) -> float:
    """The yardstick's time on the clock, or its CPU time if another program had the processor."""
    on_the_clock = []
    for _ in range(_TAKES):
        cpu_start, start = thread_time(), perf_counter()
        on_the_clock.append(ruler())
        elapsed, cpu = perf_counter() - start, thread_time() - cpu_start
        if not _lost_time(elapsed, cpu):
            break
        if cpu > SHORTEST_CPU_TIME:
            return cpu
    return min(on_the_clock)


def _waits() -> int | None:
    """How often this thread has given up the processor of its own accord, where the system says."""
    if sys.platform == "win32" or sys.platform == "emscripten":
        return None
    import resource

    return resource.getrusage(getattr(resource, "RUSAGE_THREAD", resource.RUSAGE_SELF)).ru_nvcsw


def _by_part(record: Trace) -> dict[Part, list[Step]]:
    """The steps that add up to each series: every run of one step, or all of one party's."""
    parts: dict[Part, list[Step]] = defaultdict(list)
    for step in record.steps:
        parts[step.name, step.party].append(step)
    for step in record.steps:
        parts[None, step.party].append(step)
    return parts


@contextmanager
def _no_collection() -> Iterator[None]:
    """As in `timeit`: a pause to collect some other code's garbage is not this call's cost."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
