"""The trace: one record that yields timings, operation counts, transcripts and intermediates.

While a trace is open, steps, draws, hashes, checks and group operations record themselves. So a
scheme holds no timing, counting or printing code. A trace holds secrets.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from time import perf_counter
from typing import Any, ParamSpec, TypeVar

from groupsig.core import display
from groupsig.core.errors import ParameterError
from groupsig.core.events import Event, Operation, Step

P = ParamSpec("P")
T = TypeVar("T")

_open: ContextVar[tuple["Trace", ...]] = ContextVar("open_traces", default=())

tracing: Callable[[], tuple["Trace", ...]] = _open.get
"""The open traces, so true while there is one. Cheap enough to ask before every operation."""

Around = Callable[[str, str], AbstractContextManager[None]]
_around: ContextVar[Around | None] = ContextVar("around_steps", default=None)


class Trace:
    """What ran inside `with groupsig.trace()`."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        """The protocol steps, in the order in which they began."""
        self.operations: list[Operation] = []
        """Every counted operation in order, inside a step or not."""
        self.running = [Step("", "", depth=-1)]
        """The steps under way, innermost last. The first collects what runs outside any step."""
        self.clock: Callable[[], float] = perf_counter
        """What times the steps."""
        self._ids: dict[int, tuple[int, object]] = {}

    def counts(self, party: str | None = None, step: str | None = None) -> Counter[str]:
        """How often each operation ran: in all, or for one party, one step, or both."""
        if party is None and step is None:
            return Counter(operation.name for operation in self.operations)
        return Counter(op.name for found in self._select(party, step) for op in found.operations)

    def seconds(self, party: str | None = None, step: str | None = None) -> float:
        """The time spent in steps: in all, or for one party, one step, or both."""
        return sum(found.seconds for found in self._select(party, step))

    def draws(self) -> dict[str, list[Any]]:
        """Every random draw by name, in the form that `groupsig.replay` takes."""
        events = [event for found in (self.running[0], *self.steps) for event in found.draws]
        drawn: dict[str, list[Any]] = {}
        for event in sorted(events, key=lambda event: event.order):
            drawn.setdefault(event.name, []).append(event.value)
        return drawn

    def _select(self, party: str | None, step: str | None) -> list[Step]:
        # A misspelt name must not pass for a party that did no work.
        for kind, wanted, known in (
            ("party", party, [found.party for found in self.steps]),
            ("step", step, [found.name for found in self.steps]),
        ):
            if wanted is not None and wanted not in known:
                names = ", ".join(map(repr, dict.fromkeys(known))) or "none"
                raise ParameterError(f"this trace has no {kind} {wanted!r}; it has {names}")
        return [s for s in self.steps if party in (None, s.party) and step in (None, s.name)]

    def _id(self, value: object) -> int:
        # Holding the value keeps Python from giving its address to another one.
        return self._ids.setdefault(id(value), (len(self._ids), value))[0]

    def __repr__(self) -> str:
        return display.as_text(self.steps, self.running[0])

    def _repr_html_(self) -> str:
        return display.as_html(self.steps, self.running[0])


@contextmanager
def trace() -> Iterator[Trace]:
    """Record everything that runs in the block. Nested traces both record."""
    opened = Trace()
    reset = _open.set((*_open.get(), opened))
    try:
        yield opened
    finally:
        _open.reset(reset)


def untraced() -> AbstractContextManager[None]:
    """Hide work that is not the protocol's: decoding, filling caches, building tables."""
    return _hidden() if _open.get() else _NOTHING_TO_HIDE


_NOTHING_TO_HIDE = nullcontext()


@contextmanager
def _hidden() -> Iterator[None]:
    reset = _open.set(())
    try:
        yield
    finally:
        _open.reset(reset)


@contextmanager
def around_steps(around: Around) -> Iterator[None]:
    """Run each untraced step inside `around(name, party)`. Unlike a trace, this keeps nothing."""
    reset = _around.set(around)
    try:
        yield
    finally:
        _around.reset(reset)


def step(name: str, party: str) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Mark a function as a protocol step, with the paper's name for it and who runs it."""

    def mark(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def run(*args: P.args, **kwargs: P.kwargs) -> T:
            traces = _open.get()
            if not traces:
                if around := _around.get():
                    with around(name, party):
                        return function(*args, **kwargs)
                return function(*args, **kwargs)
            for opened in traces:
                begun = Step(name, party, len(opened.running) - 1, function, args)
                begun.position = len(opened.running[-1].events)
                opened.steps.append(begun)
                opened.running.append(begun)
            result = error = None
            clock = traces[-1].clock
            start = clock()
            try:
                result = function(*args, **kwargs)
            except Exception as raised:
                error = raised
                raise
            finally:
                elapsed = clock() - start
                for opened in traces:
                    ended = opened.running.pop()
                    ended.result, ended.error = result, error
                    ended.seconds += elapsed
                    opened.running[-1].seconds -= elapsed  # a step's time excludes nested steps
            return result

        vars(run).update(step=name, party=party)
        return run

    return mark


def record(
    name: str,
    *,
    inputs: tuple[object, ...] = (),
    output: object = None,
    bits: int = 0,
    modulus_bits: int = 0,
    joint: bool = False,
) -> None:
    """Count one operation in every open trace. `Operation` describes the arguments."""
    for opened in _open.get():
        ids = tuple(map(opened._id, inputs))
        result = None if output is None else opened._id(output)
        operation = Operation(name, bits, modulus_bits, joint, ids, result)
        opened.operations.append(operation)
        opened.running[-1].operations.append(operation)


def alias(new: object, old: object) -> None:
    """Give `new` the id of `old`: it came from it at no counted cost, as -P comes from P."""
    for opened in _open.get():
        opened._ids[id(new)] = (opened._id(old), new)


def record_event(event: Event) -> None:
    """Note a draw, a hash or a check in every open trace."""
    for opened in _open.get():
        opened.running[-1].events.append(event)
