"""What a phone runs: a paper's own experiment, one turn at a time, on the standard library alone.

The page calls `take`, and then `keep` only if it stayed in view. A hidden page is slowed or frozen,
so such a turn is taken again.
"""

import json
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean, median
from time import perf_counter
from typing import Any

from groupsig.bench import loop, machine
from groupsig.bench.tasks import Task
from groupsig.core.errors import Unsupported
from groupsig.papers import rounds
from groupsig.papers.plans import plans
from groupsig.timings.schema import Row, encode_metadata, to_csv

_BACKEND = "textbook"
# Browsers round their clocks. A sample aims at so many ticks, and with fewer it is only a range.
_ENOUGH_TICKS, _FEWEST_TICKS = 20, 4
_COARSEST_TICK = 0.0025  # seconds
_LONGEST_BATCH = 4  # seconds, with the preparing and checking of its calls

Turn = Callable[[], list[Row]]


class Session:
    """One phone's measurement. Its file only ever grows, so a server can tell it from another."""

    def __init__(self, papers: Iterable[str], runs: int, device: str, browser: str) -> None:
        self._tick = clock_tick()
        if self._tick > _COARSEST_TICK:
            raise Unsupported(
                f"This browser's clock moves in steps of {1000 * self._tick:.0f} ms, which is too "
                "coarse. Turn off its protection against fingerprinting, or use another browser."
            )
        known = machine.describe()
        facts = {name: known[name] for name in ("python", "groupsig", "date")}
        facts |= {"browser": browser, "clock tick in s": self._tick, "run": os.urandom(8).hex()}
        self._shared: dict[str, Any] = {
            "device": device,
            "metadata": encode_metadata(facts),
            "origin": "imported",
            "purpose": rounds.IN_BROWSER,
        }
        self._python = f"Python in {browser}"
        self._rows: list[Row] = []
        self._taken: list[Row] = []
        self._skipped: dict[str, str] = {}
        self._progress, self._doing = 0.0, ""
        self._turns = self._all_turns(list(papers), runs)
        self._turn: Turn | None = list  # nothing yet, so that the first `keep` sets up

    def take(self) -> None:
        """Run the turn that is due. Raises `CheckFailed` if what was timed is wrong."""
        self._taken = self._turn() if self._turn else []

    def keep(self) -> str:
        """Accept the turn just taken and go on to the next. Returns the page's state, as JSON."""
        self._rows += self._taken
        self._taken, self._turn = [], next(self._turns, None)
        return json.dumps(
            {
                "finished": self._turn is None,
                "progress": self._progress if self._turn else 1,
                "doing": self._doing,
                "skipped": [f"{name}: {reason}" for name, reason in self._skipped.items()],
                "csv": to_csv(self._rows),
                **standing(self._rows),
            }
        )

    def _all_turns(self, papers: list[str], runs: int) -> Iterator[Turn]:
        for before, paper in enumerate(papers):
            # The first round is the paper's own experiment. The others are for side tables.
            first = plans()[paper](quick=True, backend=_BACKEND)[0]
            every = [
                _Series(
                    replace(task, warm=True), bool(first.options.get("traced_runs")), self._tick
                )
                for task in rounds.set_up(first.cases, self._skipped)
                if task.purpose != rounds.TUNED
            ]
            turns = [(run, series) for run in range(runs + 1) for series in every]
            for done, (run, series) in enumerate(turns):
                task = series.task
                self._progress = (before + done / len(turns)) / len(papers)
                self._doing = " ".join(filter(None, [task.scheme, task.params, task.operation]))
                yield partial(self._sample, paper, series, run) if run else series.warm_up

    def _sample(self, paper: str, series: "_Series", run: int) -> list[Row]:
        name = (series.task.implementation or _BACKEND).replace(_BACKEND, self._python)
        name = name if self._python in name else f"{self._python}, {name}"
        own: dict[str, Any] = {
            "implementation": name,
            "source": rounds.source_of(paper),
            "run": run,
        }
        return [row._replace(**self._shared, **own) for row in series.sample()]


@dataclass
class _Series:
    task: Task[Any, Any]
    by_step: bool
    tick: float

    def warm_up(self) -> list[Row]:
        self._timed(traced_runs=0)
        return []

    def sample(self) -> list[Row]:
        return [resolved(row, self.tick) for row in self._timed(int(self.by_step))]

    def _timed(self, traced_runs: int) -> list[Row]:
        """The batch grows until it lasts long enough for this clock, or would cost too much."""
        while True:
            start, batch = perf_counter(), self.task.batch
            taken = loop.measure([self.task], runs=1, warmup=0, traced_runs=traced_runs)
            rows = [row for row in taken if row.metric == "time"]
            wanted = _ENOUGH_TICKS / max((rows[0].value or 0) * batch / self.tick, 1)
            affordable = _LONGEST_BATCH / max(perf_counter() - start, self.tick)
            if (factor := min(wanted, affordable)) < 2:
                return rows
            self.task = replace(self.task, batch=int(batch * factor))


def resolved(row: Row, tick: float) -> Row:
    """A time of very few ticks is known only to lie within a tick of what the clock said."""
    value, error = row.value or 0, tick / (row.batch or 1)
    if value >= _FEWEST_TICKS * error:
        return row
    if value <= error:
        return row._replace(relation="lt", value=None, high=value + error)
    return row._replace(relation="range", value=None, low=value - error, high=value + error)


def clock_tick(clock: Callable[[], float] = perf_counter) -> float:
    """The step in which the clock moves, in seconds."""
    steps, last = list[float](), clock()
    while len(steps) < 9:
        if (now := clock()) != last:
            steps.append(now - last)
            last = now
    return float(f"{median(steps):.1g}")


def standing(rows: Sequence[Row]) -> dict[str, Any]:
    """What a page draws of one device: the mean of each whole operation, in milliseconds."""
    taken: dict[tuple[str, str], list[float]] = defaultdict(list)
    whole = [row for row in rows if not (row.step or row.party)]
    first: dict[tuple[str, str], object] = {}
    for row in whole:
        key = " ".join(filter(None, [row.scheme, row.params])), row.operation or ""
        name = row.implementation, row.source
        if first.setdefault(key, name) == name:  # one bar never pools two series
            taken[key].append(math.nan if row.value is None else 1000 * row.value)
    means = {key: fmean(values) for key, values in taken.items()}
    return {
        "samples": len(whole),
        "means": [
            {"case": case, "operation": operation, "ms": ms}
            for (case, operation), ms in means.items()
            if math.isfinite(ms)
        ],
    }
