"""Every scheme, party and step on a simulated core: the cost model, at the simulator's prices."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, get_args

import pandas as pd
from tqdm import tqdm

from groupsig import algebra, timings
from groupsig.algebra.backends import Method
from groupsig.algebra.backends.recipes import Edwards, Recipe, Weierstrass
from groupsig.core.errors import ParameterError
from groupsig.kit.parameters import choose
from groupsig.models import cases, traces
from groupsig.models.cost import prediction
from groupsig.models.cost.device import (
    FINAL_EXP,
    MILLER,
    Device,
    Price,
    Primitive,
    embedding_degree,
)
from groupsig.models.cost.estimates import Estimate
from groupsig.models.simulator import child
from groupsig.models.simulator.child import Counts, Job
from groupsig.models.simulator.cores import Core, core_named
from groupsig.models.simulator.memory import least_ram
from groupsig.models.traces import Work
from groupsig.schemes import Scheme
from groupsig.timings.schema import Row

RANGE = (1 / 1.5, 3.5)
"""A real board's time over the simulated one, in nine of ten cases of `error_on_boards`."""

_SLOWEST, _FASTEST = 1e3, 1e10  # clock rates, in hertz


@dataclass(frozen=True, eq=False)
class Simulation:
    """Instructions, cycles, milliseconds and a lower bound on RAM, all of them modelled.

    Where some work has no price, as a search for a prime has none, the counts are those of the
    rest, `missing` names it, and the time is `at_least_ms`.
    """

    estimates: pd.DataFrame = field(repr=False)
    """A row for each operation, each party's share of it, and each step."""
    kernels: pd.DataFrame = field(repr=False)
    """What one call of each kernel took. Every one of them gave the right results."""
    core: str
    clock_hz: float | None
    """None for a core that has no table of timings, and so no times."""
    method: Method = "fastest"
    with_basename: frozenset[str] = frozenset()
    """The schemes that signed with a basename."""

    def table(self, by: cases.By = "party", operations: Sequence[str] = ()) -> pd.DataFrame:
        """Operations alone, or with their parties or their steps.

        By default the operations are sign, show and verify; "all" gives every one.
        """
        choose("breakdown", by, get_args(cases.By))
        return cases.broken_down(cases.of_operations(self.estimates, operations), by)

    @property
    def rows(self) -> pd.DataFrame:
        """The estimates as timings with the origin "modelled", for `timings.write` or a figure."""
        return timings.frame(self._rows())

    def _rows(self) -> Iterator[Row]:
        facts = {"model": "traced operations at a simulated core's counts", "core": self.core}
        facts |= {"method": self.method, "cycles from": core_named(self.core).source}
        for estimate in prediction.records(self.estimates):
            row = prediction.timing_row(estimate, "simulator", self.with_basename, facts)
            if self.clock_hz:
                yield row._replace(clock_hz=self.clock_hz)
            count = row._replace(stat="reported", status="ok", note=None, value=None, low=None)
            if number := estimate["instructions"]:
                count = count._replace(metric="other", unit="instructions")
                if estimate["missing"]:
                    yield count._replace(relation="gt", low=number)
                else:
                    yield count._replace(relation="eq", value=number)
            if ram := estimate["min_ram_bytes"]:
                yield count._replace(metric="memory", unit="B", relation="gt", low=ram)

    def _repr_html_(self) -> str:
        return cases.as_html(cases.brief(self.table().drop(columns=["rests_on"])))


def simulate(
    targets: cases.Target | Iterable[cases.Target] = (),
    *,
    core: str,
    clock_hz: float | None = None,
    method: Method = "fastest",
    basename: bool = False,
    attributes: int = traces.ATTRIBUTES,
) -> Simulation:
    """Estimate schemes on a simulated "arm7tdmi", "cortex-m3", "cortex-m4" or "rv32im".

    A target is a scheme, or "NAME[:PARAMS[:VARIANT]]"; by default, every scheme. `method` is the
    backend's way to take a power. Raises Unsupported where the simulator cannot run.
    """
    chip = core_named(core)
    clock_hz = _clock(chip, clock_hz)
    choose("method", method, get_args(Method))
    child.require_libraries()
    loaded = (
        target if isinstance(target, Scheme) else traces.load(*cases.parsed(target))
        for target in cases.listed(targets)
    )
    chosen = list({repr(scheme): scheme for scheme in loaded}.values())
    shown = tqdm(chosen, "Tracing", delay=2, leave=False, disable=None)
    traced = [traces.traced(scheme, basename=basename, attributes=attributes) for scheme in shown]
    curves = [scheme.params.groups_needed for scheme in chosen]
    jobs = [
        jobs_of((op for work in found.values() for op in work), own)
        for found, own in zip(traced, curves, strict=True)
    ]
    counts = child.counted(chip.name, {job for own in jobs for job in own.values()}, method)

    place = {"device": _device_name(chip, clock_hz), "implementation": None}
    place |= {} if method == "fastest" else {"implementation": method}
    estimates = []
    for scheme, found, own in zip(chosen, traced, jobs, strict=True):
        degree = embedding_degree(getattr(scheme.params, "curve", None))
        meters = Meter.of(own, counts, "instructions"), Meter.of(own, counts, "cycles")
        for operation, work in found.items():
            case = place | cases.named(scheme, attributes) | {"operation": operation}
            parts = cases.parts(work)
            rams = {key: least_ram(part, degree, method) for key, part in parts.items()}
            for (party, step), part in parts.items():
                # Parties do not share their memory, so the whole needs what its largest does.
                peers = [ram for (who, at), ram in rams.items() if who and not at]
                ram = rams[party, step] if party or not peers else max(peers)
                figures = _figures(part, meters, clock_hz) | {"min_ram_bytes": ram or None}
                estimates.append(case | {"party": party, "step": step} | figures)
    linked = traces.linkable(chosen if basename else ())
    return Simulation(
        _frame(estimates), _kernels(counts, chip), chip.name, clock_hz, method, linked
    )


def timed_device(core: str, clock_hz: float | None) -> tuple[str, float]:
    """The name and the rate of a simulated core, which must be one that has times."""
    chip = core_named(core)
    if (rate := _clock(chip, clock_hz)) is None:
        raise ParameterError(
            f"{chip.title} has no published table of timings, so no time can be judged. "
            "Choose arm7tdmi, cortex-m3 or cortex-m4, or a board from `groupsig devices`."
        )
    return _device_name(chip, rate), rate


def _device_name(core: Core, clock_hz: float | None) -> str:
    return f"simulated {core.title}" + (f" at {clock_hz / 1e6:g} MHz" if clock_hz else "")


def _clock(core: Core, given: float | None) -> float | None:
    if given is not None and not (isinstance(given, Real) and _SLOWEST <= given <= _FASTEST):
        raise ParameterError(
            f"a clock rate is from 1 kHz to 10 GHz, and {given!r} Hz is not. For 64 MHz, give 64e6."
        )
    return (given or core.clock_hz) if core.cycles else None


def jobs_of(work: Iterable[Work], groups: Iterable[object] = ()) -> dict[Work, Job]:
    """What to count for this work. A curve is looked for among `groups`, and then by its size."""
    edwards = algebra.Edwards25519
    recipes: dict[tuple[bool, int], Recipe] = {
        (False, 255): Edwards(edwards.p, edwards.d, edwards.q, (0, 1))
    }
    named = map(algebra.pairing_curve, algebra.PAIRING_CURVES)
    for curve in [*groups, *map(algebra.curve, ("iso160", "p224", "p256")), *named][::-1]:
        if isinstance(curve, algebra.PairingCurve):
            recipes[True, curve.p.bit_length()] = curve._recipe
        elif isinstance(curve, algebra.Curve):
            recipe = Weierstrass(curve.p, curve.a, curve.b, curve.q, curve.cofactor)
            recipes[False, curve.p.bit_length()] = recipe

    jobs = {}
    for name, bits, size in {op[:3] for op in work if op.modulus_bits}:
        curve = None if name.startswith("mod") else recipes.get(("EC" not in name, size))
        for part in (MILLER, FINAL_EXP) if name == "pairing" else (name,):
            jobs[Work(part, bits, size)] = Job(part, bits, size, curve)
    return jobs


@dataclass(frozen=True)
class Meter(Device):
    """A device that knows the price of each operation itself, in whatever unit was counted."""

    prices: Mapping[Work, float] = field(default_factory=dict)

    @classmethod
    def of(cls, jobs: Mapping[Work, Job], counts: Counts, unit: str) -> "Meter":
        known = {op: counts.jobs[job] for op, job in jobs.items() if job in counts.jobs}
        return cls("", None, (), prices={op: getattr(one, unit) for op, one in known.items()})

    @classmethod
    def in_cycles(
        cls, core: str, work: Iterable[Work], groups: Iterable[object], method: Method
    ) -> "Meter":
        """Simulate whatever this work needs."""
        jobs = jobs_of(work, groups)
        return cls.of(jobs, child.counted(core, set(jobs.values()), method), "cycles")

    def price(self, work: Work, degree: int = 0) -> Price | None:
        if work not in self.prices:
            return None
        return Price(self.prices[work], Primitive(work.name, 0, label=work.name), "simulated")

    def has_halves(self, modulus_bits: int, degree: int) -> bool:
        return True


def _figures(work: list[Work], meters: Sequence[Meter], clock_hz: float | None) -> dict[str, Any]:
    instructions, cycles = (Estimate.of(work, meter) for meter in meters)
    found = prediction.figures(cycles if clock_hz else instructions)
    factors = {"low_ms": RANGE[0], "high_ms": RANGE[1]}
    for name in prediction.TIMES:
        found[name] = found[name] and found[name] * factors.get(name, 1) / (clock_hz or math.nan)
    counted = {"instructions": instructions.total, "cycles": cycles.total * bool(clock_hz)}
    return {name: round(count) or None for name, count in counted.items()} | found


def _frame(estimates: list[dict[str, Any]]) -> pd.DataFrame:
    counts = dict.fromkeys(["instructions", "cycles", "min_ram_bytes"], "Int64")
    frame = pd.DataFrame(estimates).astype(counts | dict.fromkeys(prediction.TIMES, "float64"))
    last = ["origin", "rests_on", "missing"]
    return frame[[*frame.columns.drop(last), *last]]


def _kernels(counts: Counts, core: Core) -> pd.DataFrame:
    rows = [
        (name, bits, one.instructions, one.cycles if core.cycles else None, "modelled")
        for (bits, name), one in sorted(counts.kernels.items())
    ]
    columns = ["kernel", "modulus_bits", "instructions", "cycles", "origin"]
    return pd.DataFrame(rows, columns=columns).astype({"cycles": "Int64"})
