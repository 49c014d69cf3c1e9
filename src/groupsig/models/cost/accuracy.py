"""How far off the model is: on published steps, between primitives, and on this machine."""

import hashlib
import math
import sys
import time
import timeit
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import permutations
from typing import Any

import pandas as pd
from tqdm import tqdm

from groupsig import algebra, schemes
from groupsig.core.errors import ParameterError
from groupsig.core.files import data_folder
from groupsig.core.randomness import seeded
from groupsig.models import traces
from groupsig.models.cost.device import (
    HASH,
    MODEXP,
    POINT_MUL,
    Device,
    Primitive,
    embedding_degree,
)
from groupsig.models.cost.estimates import Estimate
from groupsig.models.cost.primitives import devices
from groupsig.models.traces import Work

# Table 1 of Chen, Page and Smart: the scheme of each part, and the protocol if no column names it.
_TABLES = {
    "1a": ("rsa-daa", "Join"),
    "1b": ("rsa-daa", ""),
    "1c": ("ecc-daa", ""),
    "1d": ("ecc-daa", ""),
}
# Each machine is calibrated on one step for each primitive. A pairing is what the rest leaves.
_CALIBRATION = {
    "TPM": {"TPM Open": POINT_MUL, "Sign 1.b": MODEXP},
    "PC": {"Issuer Request": POINT_MUL, "Verify 4": MODEXP, "Host Verify": "pairing"},
}
_SHORTEST_SAMPLE = 0.3 if sys.platform == "win32" else 0.05  # seconds; Windows ticks every 16 ms


def error_on_published() -> pd.DataFrame:
    """The steps of Chen, Page and Smart's Table 1, predicted from five of them and the trace.

    `error` is the prediction over the published time, less one. Steps that are printed as a
    bound, search for a prime or only hash are left out.
    """
    steps = list(_published_steps())
    rows = []
    for machine, calibration in _CALIBRATION.items():
        own = [step for step in steps if step["machine"] == machine]
        device = Device(machine, None, ())
        for name, kind in calibration.items():
            step = next(step for step in own if step["step"] == name)
            device = _calibrated(device, kind, step["work"], step["published_ms"] / 1000)
        for step in own:
            estimate = Estimate.of(step.pop("work"), device, 12)
            if step["step"] not in calibration and not estimate.missing:
                rows.append(step | {"modelled_ms": 1000 * estimate.total})
    frame = pd.DataFrame(rows)
    return frame.assign(error=frame["modelled_ms"] / frame["published_ms"] - 1)


def _calibrated(device: Device, kind: str, work: list[Work], seconds: float) -> Device:
    """The device with one more primitive, priced so that this work takes these seconds."""
    size = max(op.modulus_bits for op in work)
    unit = Primitive(kind, 1.0, 0 if kind == "pairing" else size, size, 12, kind)
    known = Estimate.of(work, device, 12).total
    units = Estimate.of(work, Device("", None, (unit,)), 12).total
    primitives = (*device.primitives, unit._replace(seconds=(seconds - known) / units))
    return Device(device.name, None, primitives)


def _published_steps() -> Iterator[dict[str, Any]]:
    for number, (name, protocol) in _TABLES.items():
        path = data_folder() / "published" / "chen-page-smart" / f"table-{number}.csv"
        table = pd.read_csv(path, dtype=str, keep_default_na=False, comment="#", encoding="utf-8")
        for row in table.to_dict("records"):
            prefix = row.get("Protocol", protocol) if name == "rsa-daa" else ""
            step, basename = f"{prefix} {row['Step']}".strip(), row.get("Basename", "either")
            party = next((p for p in ("Issuer", "Host", "TPM", "Verifier") if row.get(p)), None)
            if party and not row[party].startswith("<"):
                value, unit = row[party].split()
                yield {
                    "scheme": name,
                    "step": step,
                    "basename": basename,
                    "machine": "TPM" if party == "TPM" else "PC",
                    "published_ms": float(value) * {"s": 1000, "ms": 1}[unit],
                    "work": _work_of(name, step, basename != "none"),
                }


def _work_of(name: str, step: str, basename: bool) -> list[Work]:
    if step == "Verify 4":  # for each rogue key, the power that the TPM computes in Sign 1.b
        step = "Sign 1.b"
    found = traces.traced(traces.load(name), basename=basename)
    for operation in ("sign", "verify", "join"):
        if work := [op for op in found[operation] if op.step == step]:
            return work
    return []


def error_between_primitives(rows: pd.DataFrame) -> pd.DataFrame:
    """Predict each directly timed primitive of these timings from each other one on its device.

    `factor` is the prediction over the time or its inverse, whichever is larger, and `allowed` is
    the factor that a range allows for a price that was found in this way (`how`).
    """
    found = []
    for device in devices(rows):
        for timed, other in permutations(device.primitives, 2):
            price = Device("", None, (other,)).price(timed.work, timed.degree)
            if price and timed.kind != HASH and timed.is_plain and price.how != "same modulus":
                ratio = price.seconds / timed.seconds
                place = [str(device), timed.kind, timed.label, other.label, price.how]
                found.append([*place, ratio, max(ratio, 1 / ratio), price.doubt])
    columns = ["device", "kind", "timing", "priced_from", "how", "ratio", "factor", "allowed"]
    return pd.DataFrame(found, columns=columns)


def error_here(
    names: Iterable[str] = (), *, backend: str = "textbook", runs: int = 3
) -> pd.DataFrame:
    """Time this machine's primitives, predict each scheme from them, and time the scheme itself.

    Schemes run on their default parameters, without tables or joint products. The primitives are
    one 2048-bit exponentiation, one multiplication on P-256, SHA-256, and four operations on the
    scheme's pairing curve. Each time is the least processor time of `runs` samples.
    """
    if not isinstance(runs, int) or runs < 1:
        raise ParameterError(f"runs must be a whole number, at least 1, not {runs!r}")
    arithmetic = algebra.backend(backend, tables=False, products="separate")
    listed = [names] if isinstance(names, str) else list(names) or schemes.names()
    chosen = [traces.load(name) for name in listed]
    shown = tqdm(chosen, "Timing", delay=1, leave=False, disable=None)
    rows = [row for scheme in shown for row in _compared(scheme, arithmetic, runs)]
    columns = ["scheme", "params", "operation", "measured_ms", "modelled_ms"]
    frame = pd.DataFrame(rows, columns=columns)
    return frame.assign(error=frame["modelled_ms"] / frame["measured_ms"] - 1)


def _compared(
    scheme: schemes.Scheme[Any], arithmetic: algebra.Backend, runs: int
) -> Iterator[tuple[Any, ...]]:
    # Joining is slow and is not timed, so the fastest backend does it.
    stored = bytes(traces.group(scheme)[1]())
    slow: Any = schemes.scheme(scheme.name, backend=arithmetic)
    is_credential = isinstance(slow, schemes.CredentialScheme)
    calls = traces.main_calls(
        (slow.decode_credential if is_credential else slow.decode_member)(stored)
    )

    curve, work = getattr(scheme.params, "curve", None), traces.traced(scheme)
    degree, primitives = embedding_degree(curve), dict(_primitive_calls(arithmetic, curve))
    untimed = Device("", None, tuple(primitives))
    prices = (untimed.price(op, degree) for operation in calls for op in work[operation])
    needed = {price.primitive: primitives[price.primitive] for price in prices if price}

    # In turns, so that a machine whose speed drifts treats primitives and scheme alike.
    everything: dict[Any, Callable[[], object]] = {**needed, **calls}
    turns = [{key: _seconds(call) for key, call in everything.items()} for _ in range(runs)]
    least = {key: min(turn[key] for turn in turns) for key in everything}
    device = Device("", None, tuple(p._replace(seconds=least[p]) for p in needed))
    for operation in calls:
        modelled = Estimate.of(work[operation], device, degree).total
        yield scheme.name, scheme.params.name, operation, 1000 * least[operation], 1000 * modelled


def _primitive_calls(
    arithmetic: algebra.Backend, curve: object
) -> Iterator[tuple[Primitive, Callable[[], object]]]:
    rng = seeded("primitives")

    def power(kind: str, x: Any, bits: int, modulus: int, degree: int = 0) -> Any:
        k = rng.between("k", 1 << (bits - 1), getattr(x.group, "q", 1 << bits))
        return Primitive(kind, 0, bits, modulus.bit_length(), degree, kind), partial(pow, x, k)

    n = 6 * rng.between("n", 1 << 2045, (1 << 2048) // 6) + 1
    yield power(MODEXP, algebra.ModularGroup(n, arithmetic).random_square(rng, "x"), 2048, n)
    p256 = algebra.CurveGroup(algebra.curve("p256"), arithmetic)
    yield power(POINT_MUL, p256.random_point(rng, "P"), 256, p256.p)
    yield Primitive(HASH, 0, 8 * 1024, label=HASH), lambda: hashlib.sha256(bytes(1024)).digest()
    if isinstance(curve, algebra.PairingCurve):
        groups, degree = algebra.PairingGroups(curve, arithmetic), embedding_degree(curve)
        P, Q = 2 * groups.P1, 2 * groups.P2
        for kind, x in ((POINT_MUL, P), ("G2 mul", Q), ("GT exp", groups.pair(P, Q))):
            yield power(kind, x, curve.q.bit_length(), curve.p, degree)
        pairing = Primitive("pairing", 0, 0, curve.p.bit_length(), degree, "pairing")
        yield pairing, partial(groups.pair, P, Q)


def _seconds(call: Callable[[], object]) -> float:
    """Processor time, so that other programs do not count."""
    timer, batch = timeit.Timer(call, timer=time.process_time), 1
    while (seconds := timer.timeit(batch)) < _SHORTEST_SAMPLE:
        batch = math.ceil(batch * 1.2 * _SHORTEST_SAMPLE / max(seconds, _SHORTEST_SAMPLE / 50))
    return seconds / batch
