"""How far the simulator is from the atlas's real boards."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from groupsig import algebra
from groupsig.core.errors import ParameterError
from groupsig.models.cost.device import LARGE
from groupsig.models.cost.estimates import Estimate
from groupsig.models.cost.primitives import devices
from groupsig.models.simulator.cores import core_named
from groupsig.models.simulator.simulation import Meter
from groupsig.timings import atlas, shipped

_CURVES = ("fp254bnb", "bls12-381")  # those of the atlas's boards


def error_on_boards(core: str = "cortex-m4") -> pd.DataFrame:
    """Each large operation that the atlas has for a board with this core, beside its simulation.

    `ratio` is the simulated time over the published one, at the board's own clock rate. A private
    RSA operation counts as two powers of half its size, and `published_ms` is then that of one.
    """
    chip = core_named(core)
    timed = list(_published(chip.title)) if chip.cycles else []
    if not timed:
        raise ParameterError(f"the atlas has no timings to set beside the simulated {chip.title}")
    work = [row.pop("work") for row in timed]
    meter = Meter.in_cycles(chip.name, work, map(algebra.pairing_curve, _CURVES), "fastest")
    frame = pd.DataFrame(timed)
    frame["modelled_ms"] = [Estimate.of([op], meter).total / 1000 for op in work] / frame["mhz"]
    return frame.assign(ratio=frame["modelled_ms"] / frame["published_ms"])


def _published(processor: str) -> Iterator[dict[str, Any]]:
    listed = atlas.devices()
    for board in listed.loc[listed["processor"].str.fullmatch(f"{processor}F?"), "id"]:
        for clock_hz, rows in shipped.read_quietly(atlas.PREFIX + board).groupby("clock_hz"):
            for device in devices(rows):
                for timed in device.primitives:
                    if timed.kind in LARGE and timed.is_plain:
                        yield {
                            "board": atlas.device(board).name,
                            "mhz": float(str(clock_hz)) / 1e6,
                            "library": device.implementation,
                            "timing": timed.label,
                            "published_ms": 1000 * timed.seconds,
                            "work": timed.work,
                        }
