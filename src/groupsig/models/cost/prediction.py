"""Every scheme, party and step, estimated on the devices of a timing file."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import pandas as pd
from tqdm import tqdm

from groupsig import algebra, timings
from groupsig.kit.parameters import choose
from groupsig.models import cases, traces
from groupsig.models.cost.device import (
    HASH,
    MODEXP,
    MOSTLY_OVERHEAD,
    POINT_MUL,
    Device,
    embedding_degree,
)
from groupsig.models.cost.estimates import Estimate
from groupsig.models.cost.primitives import devices
from groupsig.schemes import Scheme
from groupsig.timings.matching import Aliases
from groupsig.timings.schema import Row, encode_metadata

By = Literal["operation", "party", "step", "primitive"]
Timings = pd.DataFrame | str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

TIMES = ("ms", "at_least_ms", "low_ms", "high_ms")
_PAPERS_SETS = ("1024", "2048", "edwards25519-160")
_COMPARED_AT = {MODEXP: 2048, POINT_MUL: 256}  # bits, of exponent and modulus alike
_DISAGREEING = 2


@dataclass(frozen=True, eq=False)
class Prediction:
    """Estimates in milliseconds, each between `low_ms` and `high_ms`.

    Where a price is missing there is at most `at_least_ms`, with its own `low_ms`.
    """

    estimates: pd.DataFrame = field(repr=False)
    """A row for each operation, each party's share of it, and each step."""
    shares: pd.DataFrame = field(repr=False)
    """For each operation, what each kind of work adds, and the timing that prices it."""
    primitives: pd.DataFrame = field(repr=False)
    """The timings that were understood, how each was read, and whether it is used."""
    notes: Sequence[str] = ()
    """What to doubt about this file."""
    with_basename: frozenset[str] = frozenset()
    """The schemes that signed with a basename."""

    def table(self, by: By = "party", operations: Sequence[str] = ()) -> pd.DataFrame:
        """Operations alone, or with their parties, their steps or their primitives.

        By default the operations are sign, show and verify; "all" gives every one.
        """
        choose("breakdown", by, get_args(By))
        if by == "primitive":
            return cases.of_operations(self.shares, operations)
        return cases.broken_down(cases.of_operations(self.estimates, operations), by)

    @property
    def rows(self) -> pd.DataFrame:
        """The estimates as timings with the origin "modelled", for `timings.write` or a figure."""
        metadata = {"model": "traced operations at the device's primitive times"}
        return timings.frame(
            timing_row(estimate, "cost model", self.with_basename, metadata)
            for estimate in records(self.estimates)
        )

    def _repr_html_(self) -> str:
        return cases.as_html(cases.brief(self.table()))


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """With None for whatever is absent."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def timing_row(
    estimate: dict[str, Any], model: str, with_basename: frozenset[str], facts: dict[str, Any]
) -> Row:
    """One estimate as a timing. Its range is in its note, where `range_in` finds it."""
    ms, least, missing = estimate["ms"], estimate["at_least_ms"], estimate["missing"]
    words = [model, estimate["implementation"], estimate["variant"]]
    span = ms and f"{estimate['low_ms']:.3g} to {estimate['high_ms']:.3g} ms"
    parts = [("range", span), ("rests on", estimate["rests_on"]), ("missing", missing)]
    notes = [f"{k}: {text}" for k, text in parts if text]
    notes += ["with a basename"] * (estimate["scheme"] in with_basename)
    return Row(
        **{name: estimate[name] for name in ("device", "scheme", "params", "operation")},
        implementation=", ".join(filter(None, words)),
        step=estimate["step"],
        party=estimate["party"],
        stat="mean",
        relation="gt" if least else "eq",
        value=ms and ms / 1000,
        low=least and least / 1000,
        status="missing" if ms is None and least is None else "ok",
        note="; ".join(notes) or None,
        origin="modelled",
        metadata=encode_metadata(facts),
    )


def range_in(note: str) -> tuple[float, float] | None:
    number = r"(\d+(?:\.\d+)?(?:e[+-]\d+)?)"
    found = re.match(f"range: {number} to {number} ms", note)
    return (float(found[1]), float(found[2])) if found else None


def predict(
    source: Timings,
    targets: cases.Target | Iterable[cases.Target] = (),
    *,
    basename: bool = False,
    attributes: int = traces.ATTRIBUTES,
    aliases: Aliases = None,
    **read_options: Any,
) -> Prediction:
    """Estimate schemes on each device whose primitives are timed in `source`.

    `source` is timing files, for which `read_options` go to `timings.read`, or their DataFrame.
    A target is a scheme, or "NAME[:PARAMS[:VARIANT]]"; by default, every scheme. A bare name
    takes the curves on which the device's pairing was timed, or else the scheme's default
    parameters and the papers' sizes.
    """
    is_read = isinstance(source, pd.DataFrame) and "origin" in source
    rows = source if is_read else timings.read(source, **read_options)
    assert isinstance(rows, pd.DataFrame)
    listed = cases.listed(targets)
    found = devices(rows, aliases)

    # Every name is looked up before the first key is made, so that a typing error costs no wait.
    plan = {(d, repr(s)): s for d in found for target in listed for s in _schemes(target, d)}
    shown = tqdm(plan.items(), "Tracing", delay=2, leave=False, disable=None)

    estimates, shares = [], []
    for (device, _), scheme in shown:
        degree = embedding_degree(getattr(scheme.params, "curve", None))
        for name, work in traces.traced(scheme, basename=basename, attributes=attributes).items():
            place = {"device": device.name, "implementation": device.implementation}
            case = place | cases.named(scheme, attributes) | {"operation": name}
            for (party, step), part in cases.parts(work).items():
                estimate = Estimate.of(part, device, degree)
                estimates.append(case | {"party": party, "step": step} | figures(estimate))
                if party is None:
                    shares += [case | share for share in _shares(estimate)]
    used = {(share["device"], share["implementation"], share["priced_from"]) for share in shares}
    return Prediction(
        pd.DataFrame(estimates).astype(dict.fromkeys(TIMES, float)),
        pd.DataFrame(shares).astype({"ms": float}),
        pd.DataFrame([row for device in found for row in _primitives(device, used)]),
        [note for device in found for note in doubts(device)],
        traces.linkable(plan.values() if basename else ()),
    )


def _schemes(target: cases.Target, device: Device) -> list[Scheme[Any]]:
    if isinstance(target, Scheme):
        return [target]
    name, params, variant = cases.parsed(target)
    default = traces.load(name, params, variant)
    if params:
        return [default]

    sets, usual = default.parameter_sets, default.params.name
    curves: dict[tuple[int, int], str] = {}
    for label in (usual, *sets):  # of two curves of one size and kind, the default stands
        if isinstance(curve := getattr(sets[label], "curve", None), algebra.PairingCurve):
            curves.setdefault((curve.p.bit_length(), embedding_degree(curve)), label)
    pairings = [(p.modulus_bits, p.degree) for p in device.primitives if p.kind == "pairing"]
    timed = [curves[shape] for shape in pairings if shape in curves]
    timed = [label for label in timed if traces.load_quietly(name, label, variant)[1]] or timed
    labels = timed or [label for label in sets if label in (*_PAPERS_SETS, usual)]
    return [traces.load(name, label, variant) for label in dict.fromkeys(labels)]


def figures(estimate: Estimate) -> dict[str, Any]:
    ms, missing = 1000 * estimate.total, estimate.missing
    low, high = estimate.range
    return {
        "ms": None if missing else ms,
        "at_least_ms": ms if missing and ms else None,
        "low_ms": 1000 * low or None,
        "high_ms": None if missing else 1000 * high,
        "origin": "modelled",
        "rests_on": estimate.rests_on or None,
        "missing": missing or None,
    }


def _shares(estimate: Estimate) -> Iterator[dict[str, Any]]:
    for source, count in estimate.counts.items():
        yield {
            "work": source.name,
            "count": count,
            "ms": 1000 * estimate.seconds[source] if source.label else None,
            "origin": "modelled",
            "priced_from": source.label,
            "how": source.how,
        }


def _primitives(device: Device, used: set[tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
    for timed in device.primitives:
        if timed.kind == HASH:
            size = f"{timed.bits / 8:,.0f} bytes"
        else:
            size = f"{timed.bits:g} bits, " * bool(timed.bits) + f"{timed.modulus_bits}-bit modulus"
        yield {
            "device": device.name,
            "implementation": device.implementation,
            "timing": timed.label,
            "read_as": f"{timed.kind}, {size}",
            "ms": 1000 * timed.seconds,
            "origin": "derived",
            "used": (device.name, device.implementation, timed.label) in used,
            "assuming": timed.assumption or None,
        }


def doubts(device: Device) -> Iterator[str]:
    """Where the file's own timings break the model's law, an estimate can be off as much."""
    if passed := device.passed_over:
        more = f"; and {len(passed) - 2} more" if len(passed) > 2 else ""
        yield f"{device}: passed over {'; '.join(passed[:2])}{more}."
    for kind, bits in _COMPARED_AT.items():
        direct = [p for p in device.comparable(kind, 0) if p.rank < MOSTLY_OVERHEAD]
        implied = sorted((p.scaled(bits, bits), p.label) for p in direct)
        if implied and implied[-1][0] > _DISAGREEING * implied[0][0]:
            (least, quick), (most, slow) = implied[0], implied[-1]
            yield (
                f"{device}: scaled to one {bits}-bit {kind}, “{slow}” takes "
                f"{most / least:.1f} times as long as “{quick}”. Estimates that carry a "
                f"{kind} over to another size or library can be off as much."
            )
