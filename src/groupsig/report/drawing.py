"""Turning tables and figures into files, on several cores. A figure takes about half a second.

The helpers are new Python processes that run this module. `multiprocessing` would either fork,
which is unsafe under Jupyter, or run the user's script again from its top.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO, Self

from groupsig.report.content import Figure, Table

Files = dict[str, bytes]

_FIGURES_EACH = 6  # with fewer, a helper does not earn back its start
_MOST_HELPERS = 3


class Helpers:
    """Processes that draw figures while this one goes on. They end with the `with` block.

    Nothing waits for them: what they have not delivered when it is wanted is drawn here, which is
    also where a figure that cannot be drawn raises its error.
    """

    def __init__(self) -> None:
        self._offered = self._started = 0
        self._waiting: SimpleQueue[tuple[Figure, bytes] | None] = SimpleQueue()
        self._made: dict[Table | Figure, Files] = {}
        self._running = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for _helper in range(self._started):
            self._waiting.put(None)
        self._running.close()

    def begin(self, items: Iterable[Table | Figure]) -> None:
        """Start on the figures among these. Never call this while something is being timed."""
        for figure in (item for item in items if isinstance(item, Figure)):
            with suppress(pickle.PicklingError, AttributeError, TypeError):  # a local function
                self._waiting.put((figure, pickle.dumps(figure)))
                self._offered += 1
        while self._started < min(_cores() - 1, self._offered // _FIGURES_EACH, _MOST_HELPERS):
            self._started += 1
            with suppress(OSError):
                self._start()

    def files(self, items: Sequence[Table | Figure]) -> dict[Table | Figure, Files]:
        """`item.files()` for each. Helpers work from the first figure, and this from the last."""
        tables = [item for item in items if isinstance(item, Table)]  # which no helper takes
        for item in [*tables, *reversed(items)]:
            if item not in self._made:
                self._made[item] = _files(item)
        return {item: self._made[item] for item in items}

    def _start(self) -> None:
        path = os.pathsep.join(map(str, sys.path))  # so that it runs this very copy of groupsig
        helper = subprocess.Popen(
            [sys.executable, "-P", "-m", __spec__.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": path},
        )
        self._running.callback(helper.wait)
        self._running.callback(helper.kill)
        threading.Thread(target=self._feed, args=(helper.stdin, helper.stdout), daemon=True).start()

    def _feed(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError), requests, replies:
            for figure, request in iter(self._waiting.get, None):
                if figure not in self._made:
                    requests.write(request)
                    requests.flush()
                    self._made.setdefault(figure, pickle.load(replies))


def _files(item: Table | Figure) -> Files:
    """With the collector paused: a figure's objects live to its end, and then go in one pass."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return item.files()
    finally:
        if collecting:
            gc.enable()


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _serve() -> None:
    """A helper's life. It also ends with its input, should its parent be killed."""
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError):
        while True:
            pickle.dump(_files(pickle.load(sys.stdin.buffer)), replies)
            replies.flush()


if __name__ == "__main__":
    _serve()
