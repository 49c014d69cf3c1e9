"""A comparison of ECC with RSA again, with native arithmetic on both sides.

On gmpy2 a modular power is one call into GMP, while a curve's arithmetic is Python. So a paper's
plan also times its curve scheme in a native library, on the nearest curve that the library has.
Those rows are in no figure and decide no verdict. They show whether it turns on the library.
"""

from dataclasses import replace

import pandas as pd

from groupsig.papers.planning import AS_PAPER, NATIVE, NATIVE_RSA, Native, source_of
from groupsig.papers.verdicts import Finding
from groupsig.report.content import Claim

_WORDS = {True: "it would hold", False: "it would not hold", None: "it is undecided"}


def is_native(found: pd.DataFrame) -> "pd.Series[bool]":
    return (
        found["implementation"].astype(object).fillna("").str.endswith(f", {NATIVE}").astype(bool)
    )


def both_ways(
    found: pd.DataFrame, paper: str, native: Native
) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """The series measured on gmpy2 as the paper did; and those with the native ones swapped in.

    A native series takes the labels of the one it replaces, so that one test can read both.
    """
    own = found[(found["origin"] == "measured") & (found["source"] == source_of(paper))]
    usual = own[own["implementation"] == f"{NATIVE_RSA}, {AS_PAPER}"]
    ours, theirs = own[own["implementation"] == native.label], usual["scheme"] == native.scheme
    if ours.empty or not theirs.any():
        return None
    names = ["series", "implementation", *usual.filter(like="canonical_")]
    labels = usual.loc[theirs, ["operation", *names]].drop_duplicates("operation")
    swapped = ours.drop(columns=names).merge(labels, on="operation")
    return usual, pd.concat([usual[~theirs], swapped], ignore_index=True)


def beside(claim: Claim, native: Native, tests: list[Finding | None], caveat: str) -> Claim:
    """Add the repeat to a claim's evidence. `tests` are its findings on `both_ways`, or none."""
    usual, repeat = tests or (None, None)
    if repeat is None:
        lines = [
            "Not repeated with native arithmetic on both sides. That takes a run without "
            f"--backend, with {NATIVE_RSA} and the extra “{native.library}” installed."
        ]
        return replace(claim, evidence="\n".join([claim.evidence, *lines]))
    turns = claim.turns_on_backend or {usual and usual.holds, repeat.holds} == {True, False}
    lines = [
        *(["The answer differs by backend."] if turns and not claim.turns_on_backend else []),
        claim.evidence,
        f"With native arithmetic on both sides ({native.library} on {native.curve}, against GMP) "
        f"{_WORDS[repeat.holds]}: {repeat.numbers}.",
        f"That repeat does not decide the verdict. {caveat}",
    ]
    return replace(claim, evidence="\n".join(lines), turns_on_backend=turns)
