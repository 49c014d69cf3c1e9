"""Peak memory per operation, party and step. It is measured apart from time, which it would slow.

The figure is the most that `tracemalloc` saw allocated during a call, above what was allocated at
its start. So it leaves out the interpreter, the keys and the fixed-base tables. It also leaves out
whatever a library allocates by itself: GMP's digits, so most of the numbers on `gmpy2`.
"""

import gc
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from groupsig.algebra import eager_tables
from groupsig.bench.tasks import Part, Task
from groupsig.core.errors import CheckFailed
from groupsig.core.tracing import around_steps, untraced
from groupsig.timings.schema import Row

_RUNS = 3
COUNTED = (
    "the most that Python allocates during a call, by tracemalloc: not the keys, the tables or the "
    "interpreter, nor what GMP or another library allocates itself"
)


def measure_memory(
    tasks: Sequence[Task[Any, Any]], runs: int | None, progress: Callable[[int, int], object] | None
) -> Iterator[Row]:
    """Yield the peaks of each task's runs. A first call fills the caches, and is checked."""
    for done, task in enumerate(tasks, start=1):
        with untraced():
            if not task.warm:
                _fill_caches(task)
            found = [peaks(task.call, task.prepare()) for _ in range(runs or _RUNS)]
        note = "; ".join(filter(None, [task.note, COUNTED]))
        shared = {"metric": "memory", "unit": "B", "note": note}
        for run, parts in enumerate(found, start=1):
            for (step, party), size in parts.items():
                yield task.row(step=step, party=party, value=float(size), run=run, **shared)
        if progress:
            progress(done, len(tasks))


def _fill_caches(task: Task[Any, Any]) -> None:
    with eager_tables():
        given = task.prepare()
        if not task.check(given, task.call(given)):
            raise CheckFailed("timed-result", f"{task} gave a wrong result")


def peaks(call: Callable[[Any], object], given: object) -> dict[Part, int]:
    """The peaks of one call, in bytes. A step's includes its nested steps; a party's is its top."""
    found: dict[Part, int] = {(None, None): 0}
    highest: list[int] = []  # for each step that is running

    def settle() -> int:
        """Python keeps one peak, so hand it to every running step before it starts afresh."""
        now, peak = tracemalloc.get_traced_memory()
        highest[:] = [max(peak, earlier) for earlier in highest]
        tracemalloc.reset_peak()
        return now

    @contextmanager
    def watching(step: str | None, party: str | None) -> Iterator[None]:
        start = settle()
        highest.append(start)
        yield
        settle()
        size = highest.pop() - start
        for part in ((step, party), (None, party)):
            found[part] = max(size, found.get(part, 0))

    with _tracking(), around_steps(watching), watching(None, None):
        call(given)
    return found


@contextmanager
def _tracking() -> Iterator[None]:
    # A full collection empties Python's lists of spare objects, whose reuse would go unseen. With
    # everything frozen it has nothing else to do, and takes no time.
    frozen = gc.get_freeze_count()
    if not frozen:
        gc.freeze()
    gc.collect()
    if not frozen:
        gc.unfreeze()
    ours = not tracemalloc.is_tracing()
    if ours:
        tracemalloc.start()
    try:
        yield
    finally:
        if ours:
            tracemalloc.stop()
