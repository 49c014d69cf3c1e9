"""A trace as a list of named values, in the order in which they came to be.

These names are part of the stored format. Changing how they are made needs a new format version.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from groupsig.core.events import Checked, Draw, Event, Hashed, Step
from groupsig.core.records import Record
from groupsig.core.tracing import Trace
from groupsig.vectors.values import Value, flatten

OUTSIDE = "(outside the steps)"
INPUT = ".input"


class Row(NamedTuple):
    """One intermediate."""

    step: str
    party: str
    name: str
    value: Value
    role: str
    """One of "draw", "hash field", "hash input", "hash output" and "result"."""


def numbered(name: str, count: int) -> str:
    """The second step, hash or value of one name is "name#2"."""
    return name if count == 1 else f"{name}#{count}"


def next_hash(trace: Trace, tag: str) -> tuple[str, str]:
    """The step and the name under which the hash that is being computed will stand."""
    step = trace.running[-1]
    earlier = sum(hashed.tag == tag for hashed in step.hashes)
    return _labels(trace)[step], numbered(f"H({tag})", earlier + 1)


class Transcript:
    """What a finished trace holds, as test vectors name it."""

    def __init__(self, trace: Trace) -> None:
        labels = _labels(trace)
        self.parties = {label: step.party for step, label in labels.items()}
        """Of each step, in the order in which they began."""
        self.rows: list[Row] = []
        self.checks: list[Checked] = []

        values: dict[tuple[Step, str], list[Value]] = defaultdict(list)
        calls: Counter[tuple[Step, str]] = Counter()
        for step, event in _in_order(trace.running[0], _nesting(trace)):
            if isinstance(event, Checked):
                self.checks.append(event)
                continue
            for name, value, role in _named(step, event):
                known = values[step, name]
                if not any(value == other for other in known):
                    known.append(value)
                    name = numbered(name, len(known))
                    self.rows.append(Row(labels[step], step.party, name, value, role))
            if isinstance(event, Hashed):
                calls[step, event.tag] += 1
                name = numbered(f"H({event.tag})", calls[step, event.tag])
                self.rows += (
                    Row(labels[step], step.party, name + INPUT, event.preimage, "hash input"),
                    Row(labels[step], step.party, name, event.output, "hash output"),
                )


def _labels(trace: Trace) -> dict[Step, str]:
    labels, runs = {trace.running[0]: OUTSIDE}, Counter[str]()
    for step in trace.steps:
        runs[step.name] += 1
        labels[step] = numbered(step.name, runs[step.name])
    return labels


def _nesting(trace: Trace) -> dict[Step, list[Step]]:
    inner: dict[Step, list[Step]] = defaultdict(list)
    enclosing = [trace.running[0]]
    for step in trace.steps:
        del enclosing[step.depth + 1 :]
        inner[enclosing[-1]].append(step)
        enclosing.append(step)
    return inner


def _in_order(step: Step, inner: dict[Step, list[Step]]) -> Iterator[tuple[Step, Event | None]]:
    """Each event with its step. None stands for the step's end."""
    done = 0
    for nested in inner[step]:
        yield from ((step, event) for event in step.events[done : nested.position])
        yield from _in_order(nested, inner)
        done = nested.position
    yield from ((step, event) for event in step.events[done:])
    yield step, None


def _named(step: Step, event: Draw | Hashed | None) -> Iterator[tuple[str, Value, str]]:
    parts: list[tuple[str, object]]
    if isinstance(event, Draw):
        role, parts = "draw", [(event.name, event.value)]
    elif isinstance(event, Hashed):
        role, parts = "hash field", list(event.fields.items())
    else:
        results = step.result if isinstance(step.result, tuple) else (step.result,)
        role, parts = "result", [("" if isinstance(r, Record) else "returned", r) for r in results]
    for part in parts:
        yield from ((name, value, role) for name, value in flatten(*part))
