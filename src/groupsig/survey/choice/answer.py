"""`choose`: every candidate on every device, judged against the budget."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from tqdm import tqdm

from groupsig import schemes, timings
from groupsig.core.errors import ParameterError
from groupsig.models import cases, simulator, traces
from groupsig.models.cost import prediction
from groupsig.models.simulator.simulation import timed_device
from groupsig.report.figure import Figure
from groupsig.report.plot import records
from groupsig.report.series import has_purpose
from groupsig.survey.choice import trade_off
from groupsig.survey.choice.budget import VERDICTS, Budget, capabilities
from groupsig.survey.choice.candidates import Candidate, Wishes
from groupsig.survey.choice.times import OPERATIONS, Evidence, Span, Spans, evidence, span_of
from groupsig.timings.matching import Aliases
from groupsig.timings.schema import IN_BROWSER, OF_BROWSERS

_FOR_PEOPLE = ["device", "implementation", "scheme", "params", "variant", "bits"]
_FOR_PEOPLE += ["signature_bytes", "sign_ms", "verify_ms", "origin", "fits", "why"]


@dataclass(frozen=True, eq=False)
class Choice:
    """Which schemes fit. `fits` is "yes" or "no" only if the whole range of a time says so."""

    frame: pd.DataFrame = field(repr=False)
    """A row for each device, scheme and parameter set. Those that fit come first."""
    budget: Budget
    notes: Sequence[str] = ()
    """What to doubt about the timings."""

    def table(self) -> pd.DataFrame:
        """The columns for a reader. Times have three digits, and their ranges are in `why`."""
        table = self.frame[_FOR_PEOPLE].copy()
        for name in ("sign_ms", "verify_ms"):
            table[name] = [float(f"{ms:.3g}") for ms in table[name]]
        both = self.frame[["sign_origin", "verify_origin"]].fillna("").to_numpy()
        table["origin"] = [", ".join(dict.fromkeys(filter(None, two))) or None for two in both]
        series = table.groupby("device")["implementation"].transform("nunique")
        return cases.brief(table.assign(implementation=table["implementation"].where(series > 1)))

    @property
    def summary(self) -> str:
        """The answer in a sentence for each device."""
        devices = self.frame.groupby("device", sort=False)
        return "\n".join(_sentence(str(name), own) for name, own in devices)

    @property
    def figure(self) -> Figure:
        """Each scheme's time against the budget, in order of signature size."""
        return trade_off.figure(self.frame, self.budget)

    def _repr_html_(self) -> str:
        return cases.as_html(self.table())


def choose(
    source: prediction.Timings | None = None,
    targets: cases.Target | Iterable[cases.Target] = (),
    *,
    sign_ms: float | None = None,
    verify_ms: float | None = None,
    signature_bytes: int | None = None,
    bits: int | None = None,
    needs: str | Iterable[str] = (),
    core: str | None = None,
    broken: bool = False,
    attributes: int = traces.ATTRIBUTES,
    aliases: Aliases = None,
    **read_options: Any,
) -> Choice:
    """Say which schemes fit a device and a budget, which do not and why, and what to time.

    The device is that of `source` (timing files, "device:ID" or their DataFrame), or a simulated
    `core`, whose rate is `clock_hz`. A target is a scheme, or "NAME[:PARAMS[:VARIANT]]"; by
    default, every scheme. Broken sets are left out unless they are named, or `broken` is true.
    """
    budget = Budget(sign_ms, verify_ms, signature_bytes, bits, capabilities(needs))
    wishes = Wishes(budget.needs, bits, broken, traces.checked_attributes(attributes))
    if (source is None) == (core is None):
        raise ParameterError(
            "name the device in one way: a timing file, an id from `groupsig devices` as in "
            "device:teensy-3-2, or a core to simulate as in --core cortex-m4"
        )
    listed, notes = cases.listed(targets), list[str]()
    if source is None:
        rows = list(_simulated(str(core), listed, wishes, budget, **read_options))
    else:
        is_read = isinstance(source, pd.DataFrame) and "origin" in source
        read = source if is_read else timings.read(source, **read_options)
        assert isinstance(read, pd.DataFrame)
        devices = evidence(read, aliases, attributes)
        plan = [(d, c) for d in devices for c in _candidates(listed, wishes, d.whole, d.shapes)]
        rows = [
            _row(device.name, implementation, candidate, spans, budget)
            for device, candidate in tqdm(plan, "Tracing", delay=2, leave=False, disable=None)
            for implementation, spans in (
                {None: {}} if candidate.lacks(budget.needs) else device.spans(candidate)
            ).items()
        ]
        notes = [note for d in devices for one in d.priced for note in prediction.doubts(one)]
        notes += _left_out(devices, rows)
        notes += [f"{OF_BROWSERS}."] * int(has_purpose(read, IN_BROWSER).any())
    if not rows:
        raise ParameterError("every parameter set of these schemes is broken; ask with --broken")
    return Choice(_frame(rows), budget, notes)


def _candidates(
    targets: Iterable[cases.Target], wishes: Wishes, timed: Any = (), shapes: Any = ()
) -> list[Candidate]:
    found = (one for target in targets for one in wishes.candidates(target, timed, shapes))
    return list({(repr(one.scheme), one.foreign): one for one in found}.values())


def _left_out(devices: Iterable[Evidence], rows: list[dict[str, Any]]) -> Iterator[str]:
    """A set that the device was timed on should not vanish without a word."""
    shown = {(row["scheme"], row["params"]) for row in rows}
    for name, params in dict.fromkeys(key for device in devices for key in device.whole):
        known = schemes.scheme(name).parameter_sets.get(params)
        is_listed = any(scheme == name for scheme, _ in shown)
        if known and known.strength.broken and is_listed and (name, params) not in shown:
            yield f"{name} was timed at {params}, which is broken, so that set is left out."


def _simulated(
    core: str,
    targets: Iterable[cases.Target],
    wishes: Wishes,
    budget: Budget,
    clock_hz: float | None = None,
    **others: Any,
) -> Iterator[dict[str, Any]]:
    if others:
        raise ParameterError(f"{next(iter(others))} is for reading a file, and a core has none")
    name, clock_hz = timed_device(core, clock_hz)
    candidates = _candidates(targets, wishes)
    able = [one.scheme for one in candidates if not one.lacks(budget.needs)]
    spans: dict[tuple[Any, ...], Spans] = {}
    if able:
        found = simulator.simulate(able, core=core, clock_hz=clock_hz, attributes=wishes.attributes)
        for row in records(found.table("operation")):
            own = spans.setdefault((row["scheme"], row["params"], row["variant"]), {})
            own[OPERATIONS[row["operation"]]] = span_of(row, ("a real board",))
    for one in candidates:
        own = spans.get(tuple(cases.named(one.scheme, wishes.attributes).values()), {})
        yield _row(name, None, one, own, budget)


def _row(
    device: str,
    implementation: str | None,
    candidate: Candidate,
    spans: Mapping[str, Span],
    budget: Budget,
) -> dict[str, Any]:
    fits, why, to_time = budget.judge(candidate, spans)
    scheme, origins = candidate.scheme, [span.origin for span in spans.values() if span.origin]
    row: dict[str, Any] = {
        "device": device,
        "implementation": implementation,
        "scheme": scheme.name,
        "params": candidate.params,
        "variant": candidate.variant,
        "fits": fits,
        "why": why,
        "to_time": to_time or None,
        "bits": candidate.bits,
        "broken": candidate.broken,
        "anonymous": candidate.anonymous,
        "signature_bytes": candidate.signature_bytes,
        "size_origin": candidate.signature_bytes and "derived",
    }
    for operation in ("sign", "verify"):
        span = spans.get(operation, Span())
        row[f"{operation}_ms"] = span.ms
        row[f"{operation}_low_ms"] = span.low or math.nan
        row[f"{operation}_high_ms"] = span.high if span.high < math.inf else math.nan
        row[f"{operation}_origin"] = span.origin or None
    return row | {
        "origin": "modelled" if "modelled" in origins else next(iter(origins), None),
        "title": scheme.info.title,
        "known_flaws": " ".join(scheme.info.flaws) or None,
    }


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    places = {name: i for i, name in enumerate(dict.fromkeys(row["device"] for row in rows))}

    def order(row: dict[str, Any]) -> tuple[Any, ...]:
        times = (row[name] for name in ("sign_ms", "sign_low_ms"))
        ms = next((ms for ms in times if not math.isnan(ms)), math.inf)
        return places[row["device"]], VERDICTS.index(row["fits"]), ms

    frame = pd.DataFrame(sorted(rows, key=order))
    return frame.astype({"bits": "Int64", "signature_bytes": "Int64"})


def _sentence(device: str, rows: pd.DataFrame) -> str:
    """Each scheme is counted once, by the strongest of its parameter sets that fit best."""
    ranked = rows.assign(rank=rows["fits"].map(VERDICTS.index))
    ranked = ranked.sort_values(["rank", "broken", "bits"], ascending=[True, True, False])
    best = ranked.drop_duplicates("scheme").sort_index()
    yes, unknown, no = (best[best["fits"] == one] for one in VERDICTS)
    named = [f"{row['scheme']} ({_level(row)})" for row in records(yes)]
    parts = [f"Fits: {', '.join(named)}." if named else "No scheme is known to fit."]
    parts += [f"Cannot tell: {', '.join(unknown['scheme'])}."] * bool(len(unknown))
    parts += [f"Ruled out: {len(no)} of {len(best)} schemes."] * bool(len(no))
    return " ".join([f"{device}.", *parts])


def _level(row: dict[str, Any]) -> str:
    level = f"{row['bits']} bits" if row["bits"] else "strength unknown"
    return "broken" if row["broken"] else level if row["anonymous"] else "not anonymous"
