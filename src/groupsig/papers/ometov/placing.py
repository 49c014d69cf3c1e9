"""The series that bear on this paper: measured, imported, the paper's own, and jPBC's."""

import functools

import pandas as pd

from groupsig import timings as timing_files
from groupsig.bench import classical, curve_operations
from groupsig.papers import comparing
from groupsig.papers.ometov.plan import NAME

JPBC = "jpbc"
TYPE_A, TYPE_D, UNSTATED = "pbc-a", "pbc-d175", "size not stated"
RSA = (classical.RSA_ENCRYPT, classical.RSA_DECRYPT)
SYMMETRIC = (*classical.HASHES, classical.AES)
POWER = "power"
"""The paper's own bar of that name. What it times is uncertain, so it is drawn and not judged."""


def placed(timings: pd.DataFrame) -> pd.DataFrame:
    """The primitives of this paper, each with its `size`: an RSA modulus, or a curve of PBC."""
    given = comparing.whole_operations(comparing.for_paper(timings, NAME))
    found = pd.concat([given, _published()], ignore_index=True)
    size, operation = found["canonical_params"].fillna(UNSTATED), found["canonical_operation"]
    on_curve = operation.isin(curve_operations.OPERATIONS) & size.str.startswith("pbc-")
    power = comparing.is_typed_in(found) & found["operation"].str.contains("Power", na=False)
    found = found.assign(size=size, canonical_operation=operation.mask(power, POWER))
    return found[found["canonical_scheme"].isna() & (on_curve | operation.isin(RSA + SYMMETRIC))]


def is_type_d(found: pd.DataFrame) -> "pd.Series[bool]":
    return found["size"].str.startswith("pbc-d")


@functools.cache
def _published() -> pd.DataFrame:
    found = comparing.series(timing_files.published([NAME, JPBC]))
    labels = [
        f"{device}, from the paper's text" if source == NAME else f"{device}, from jPBC's own page"
        for device, source in zip(found["device"], found["source"], strict=True)
    ]
    return found.assign(series=labels)
