"""What is known of a candidate's times on a device: from its own timings, or else from a model."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from groupsig import schemes
from groupsig.core.errors import TimingFileError
from groupsig.models import traces
from groupsig.models.cost import prediction, primitives
from groupsig.models.cost.device import LARGE, Device, embedding_degree
from groupsig.models.cost.estimates import Estimate
from groupsig.report.plot import records
from groupsig.report.series import has_purpose, series
from groupsig.survey.choice.candidates import Candidate, Shape
from groupsig.timings.matching import Aliases, attribute_count
from groupsig.timings.schema import IN_BROWSER

OPERATIONS = {"sign": "sign", "show": "sign", "verify": "verify"}
"""Showing a credential counts as signing."""
GERUNDS = {"sign": "signing", "verify": "verifying"}

_DOUBT_OF_A_BARE_ESTIMATE = 3  # for a modelled timing that states no range


class Span(NamedTuple):
    """A time in milliseconds, and where the truth probably lies. By default, nothing is known."""

    ms: float = math.nan
    low: float = 0
    high: float = math.inf
    origin: str = ""
    to_time: tuple[str, ...] = ()
    """What would narrow it."""

    def __str__(self) -> str:
        low, high = (f"{float(f'{end:.3g}'):,.12g}" for end in (self.low, self.high))
        if math.isinf(self.high):
            return f"at least {low} ms"
        if not self.low:
            return f"at most {high} ms"
        return f"{high} ms" if low == high else f"{low} to {high} ms"


Spans = dict[str, Span]


@dataclass
class Evidence:
    """All that the timings say of one device."""

    name: str
    priced: list[Device] = field(default_factory=list)
    """Its primitives, in each implementation."""
    whole: dict[tuple[str, str], list[dict[str, Any]]] = field(default_factory=dict)
    """The series of whole operations, by scheme and parameter set."""

    @property
    def shapes(self) -> set[Shape]:
        timed = (p for device in self.priced for p in device.primitives if p.kind == "pairing")
        return {(pairing.modulus_bits, pairing.degree) for pairing in timed}

    def spans(self, candidate: Candidate) -> dict[str | None, Spans]:
        """By implementation. One that knows nothing is left out, unless none knows anything."""
        found: dict[str | None, Spans] = {}
        if candidate.foreign is None:
            found = {one.implementation: _modelled(candidate, one) for one in self.priced}
        alike = defaultdict[tuple[str | None, str], list[Span]](list)
        for row in self._own(candidate):
            operation = OPERATIONS[row["canonical_operation"] or row["operation"]]
            linking = "with a basename" * ("a basename" in (row["note"] or ""))
            name = ", ".join(filter(None, [row["implementation"], linking])) or None
            alike[name, operation].append(_timed(row, operation))
        for (name, operation), spans in alike.items():
            found.setdefault(name, _untimed())[operation] = _covering(spans)
        known = {name: own for name, own in found.items() if any(s.origin for s in own.values())}
        return known or {None: _modelled(candidate, Device(self.name, None, ()))}

    def _own(self, candidate: Candidate) -> Iterator[dict[str, Any]]:
        """groupsig's own files name any variant but the usual one, in their label or note."""
        scheme = candidate.scheme
        label = scheme.params.name if candidate.foreign is None else candidate.foreign
        for row in self.whole.get((scheme.name, label), ()):
            words = (row["implementation"] or "").split(", ")
            words += re.findall(r"variant ([\w-]+)", row["note"] or "")
            if next((v for v in scheme.variants[1:] if v in words), None) == candidate.variant:
                yield row


def evidence(rows: pd.DataFrame, aliases: Aliases, attributes: int) -> list[Evidence]:
    """For each device that has primitives, or a scheme's time to sign or verify."""
    rows = primitives.with_clocks_apart(rows)
    in_browser = rows["device"].astype(object) + ", Python in a browser"
    rows = rows.assign(device=in_browser.where(has_purpose(rows, IN_BROWSER), rows["device"]))
    found: dict[str, Evidence] = {}
    for key, row in _whole_operations(rows, aliases, attributes):
        name = row["device"] or "the device"
        found.setdefault(name, Evidence(name)).whole.setdefault(key, []).append(row)
    try:
        for device in primitives.devices(rows, aliases):
            found.setdefault(device.name, Evidence(device.name)).priced.append(device)
    except TimingFileError as error:
        if not found:
            raise TimingFileError(
                f"{error} A scheme's time to sign or verify would do too."
            ) from None
    return list(found.values())


def _whole_operations(
    rows: pd.DataFrame, aliases: Aliases, attributes: int
) -> Iterator[tuple[tuple[str, str], dict[str, Any]]]:
    rows = rows[rows["step"].isna() & rows["party"].isna()]
    if rows.empty:
        return
    # Sizes and estimates are for a showing that discloses one attribute.
    rows = rows.assign(params=rows["params"].replace(r"\W*\b1 disclosed", "", regex=True))
    sets = {name: schemes.scheme(name).parameter_sets for name in schemes.names()}
    for row in records(series(rows, aliases=aliases)):
        is_ours = row["scheme"] in sets and row["operation"] in OPERATIONS  # a user's has no alias
        name = row["scheme"] if is_ours else row["canonical_scheme"]
        words = row["params"] or ""
        count = attribute_count(" ".join([words, row["operation"] or "", row["scheme"] or ""]))
        if name not in sets or not (is_ours or row["canonical_operation"] in OPERATIONS):
            continue
        has_time = any(row[column] for column in ("value", "low", "high"))
        if row["status"] == "ok" and has_time and count in (None, attributes):
            words = re.sub(r", \d+ attributes?$", "", words)
            yield (name, words if words in sets[name] else row["canonical_params"] or words), row


def _untimed() -> Spans:
    return {
        operation: Span(to_time=(f"{GERUNDS[operation]} itself",))
        for operation in ("sign", "verify")
    }


def _timed(row: dict[str, Any], operation: str) -> Span:
    ms, origin = row["value"] or math.nan, row["origin"]
    low, high = row["value"] or row["low"] or 0, row["value"] or row["high"] or math.inf
    if origin == "modelled":
        doubt = _DOUBT_OF_A_BARE_ESTIMATE
        low, high = prediction.range_in(row["note"] or "") or (low / doubt, high * doubt)
    elif row["value"] and row["error"]:
        low, high = max(0, ms - 2 * row["error"]), ms + 2 * row["error"]
        return Span(ms, low, high, origin, (f"more runs of {GERUNDS[operation]}",))
    return Span(ms, low, high, origin, (f"{GERUNDS[operation]} itself",))


def _covering(spans: list[Span]) -> Span:
    """Several series of one name, as of two phones of one model: a verdict must hold for all."""
    slowest = max(spans, key=lambda span: span.high)
    return slowest._replace(low=min(span.low for span in spans))


def _modelled(candidate: Candidate, device: Device) -> Spans:
    scheme, spans = candidate.scheme, {}
    degree = embedding_degree(getattr(scheme.params, "curve", None))
    for name, work in traces.traced(scheme, attributes=candidate.attributes).items():
        if operation := OPERATIONS.get(name):
            estimate = Estimate.of(work, device, degree)
            wanted = _doubtful(estimate, work, candidate) or (f"{GERUNDS[operation]} itself",)
            spans[operation] = span_of(prediction.figures(estimate), wanted)
    return spans


def span_of(figures: dict[str, Any], to_time: tuple[str, ...]) -> Span:
    low, high = figures["low_ms"] or 0, figures["high_ms"] or math.inf
    return Span(figures["ms"] or math.nan, low, high, "modelled" * bool(low), to_time)


def _doubtful(estimate: Estimate, work: Iterable[traces.Work], on: Candidate) -> tuple[str, ...]:
    """The large operations that have no price or, failing those, only an indirect one.

    Each is named as the cost model would understand it in a timing file.
    """
    kinds = defaultdict[str, set[str]](set)
    for source in estimate.counts:
        kinds[source.how].add(source.name)
    indirect = set().union(*(names for how, names in kinds.items() if how != "same modulus"))
    wanted, labels = kinds["missing"] or indirect, []
    for op in work:
        if op.name in wanted and op.name in (*LARGE, "G1 mul", "EC mul"):
            on_a_curve = op.name not in ("modexp", "EC mul")
            name = op.name.replace("EC", "point")
            labels.append(f"{name} {on.params if on_a_curve else op.modulus_bits}")
    return tuple(dict.fromkeys(labels))
