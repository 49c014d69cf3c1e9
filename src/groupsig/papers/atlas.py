"""The devices of the atlas that stand in the papers' figures by default. They decide no claim."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from groupsig.models import cost
from groupsig.report.series import PROVENANCE, series
from groupsig.timings.shipped import read_quietly

MODELLED = (
    "A modelled device was not run: its times are this scheme's traced operations, priced at the "
    "device's published times for primitives. Its whisker is the model's range."
)


class Build(NamedTuple):
    """A device's id, and the start of an implementation's name if its file has several."""

    id: str
    implementation: str = ""
    device: str = ""  # the end of its name, if it was timed at several clock rates


def rows_of(builds: Sequence[Build]) -> pd.DataFrame:
    parts = []
    for id, implementation, device in builds:
        rows = read_quietly(f"device:{id}")
        wanted = rows["implementation"].str.startswith(implementation)
        parts.append(rows[wanted & rows["device"].str.endswith(device)])
    return pd.concat(parts, ignore_index=True)


def published(builds: Sequence[Build]) -> pd.DataFrame:
    """Their series, each with the device's name as its `label`."""
    found = series(rows_of(builds))
    return found.assign(label=found["device"])


def modelled(builds: Sequence[Build], targets: Sequence[str]) -> pd.DataFrame:
    """The cost model's series, under a basename and without steps. Its range is `low` to `high`."""
    prediction = cost.predict(rows_of(builds), targets, basename=True)
    rows = prediction.rows
    found = series(rows[rows["step"].isna() & (rows["status"] == "ok")].assign(source="the atlas"))
    case = ["device", "scheme", "params", "operation", "party"]
    estimates = prediction.estimates[prediction.estimates["step"].isna()]
    ranges = (
        _keys(found, case)
        .merge(_keys(estimates, case).join(estimates[["low_ms", "high_ms"]]), on=case, how="left")
        .set_axis(found.index)
    )
    exact = found["value"].notna()
    return found.assign(
        series=found["device"] + ", cost model",
        label=found["device"],
        low=found["low"].mask(exact, ranges["low_ms"]),
        high=found["high"].mask(exact, ranges["high_ms"]),
    )


def beside(found: pd.DataFrame, defaults: pd.DataFrame) -> pd.DataFrame:
    """`found`, and after it the default series that the user has not brought already."""
    theirs, ours = (pd.MultiIndex.from_frame(_keys(one, PROVENANCE)) for one in (found, defaults))
    return pd.concat([found, defaults[~ours.isin(theirs)]], ignore_index=True)


def _keys(frame: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    return frame[list(columns)].astype(object).fillna("")
