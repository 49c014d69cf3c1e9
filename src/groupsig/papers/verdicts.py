"""One rule for turning findings into a verdict, for every paper."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from groupsig.algebra.backends import LIBRARIES
from groupsig.papers.planning import AS_PAPER, SKIPPED, source_of
from groupsig.report.content import Claim, Table, Verdict
from groupsig.report.formats import one_line

if TYPE_CHECKING:
    from groupsig.papers.comparing import Time

_BACKEND = re.compile(rf"\b({'|'.join(LIBRARIES)})\b")
_TRUTH = {True: "true", False: "false", None: "undecided"}


class Finding(NamedTuple):
    """A claim tested on one backend or device. `holds` is None if the data leave it open."""

    subject: str
    holds: bool | None
    numbers: str


def subject(series: str, origin: str) -> str:
    """How evidence names a timed series: this machine's by its backend, another's by its label."""
    if origin != "measured":
        return f"“{series}”"
    return f"this machine with {series.removesuffix(f', {AS_PAPER}').rpartition(', ')[2]}"


def not_counted(findings: Iterable[Finding]) -> list[str]:
    """Remarks on what series would say that do not decide a claim."""
    return [f"Not counted: {_TRUTH[holds]} on {where} ({text})." for where, holds, text in findings]


def faster(one: "Time", other: "Time", by: float = 1) -> bool | None:
    """Whether `one` takes less than 1/`by` of the other's time. Noise may leave that open."""
    scaled = one._replace(low=by * one.low, high=by * one.high, error=by * one.error)
    return None if scaled.near(other) else scaled.below(other)


def every(outcomes: Iterable[bool | None]) -> bool | None:
    """False if one is false; else open if one is open, or if there are none."""
    listed = list(outcomes)
    if any(outcome is not None and not outcome for outcome in listed):
        return False
    return None if not listed or None in listed else True


def judge(
    id: str, claim: str, findings: Sequence[Finding], *remarks: str, varying: str = "backend"
) -> Claim:
    """A claim holds only if it holds wherever it could be tested. A split is said first."""
    decided = {bool(finding.holds) for finding in findings if finding.holds is not None}
    verdict: Verdict = "not testable"
    if decided:
        verdict = "holds" if decided == {True} else "does not hold here"
    words = {True: "Holds", False: "Does not hold", None: "Undecided"}
    turns = _split_by_backend(findings)
    if varying == "backend" and not turns:  # a trace, say, disagrees with every timing
        varying = "source"
    sentences = [f"The answer differs by {varying}."] if len(decided) > 1 else []
    sentences += [f"{words[holds]} on {where}: {numbers}." for where, holds, numbers in findings]
    evidence = "\n".join(map(one_line, [*sentences, *filter(None, remarks)]))
    evidence = evidence or "Nothing that tests it was measured or imported."
    return Claim(id, claim, verdict, evidence, turns)


def with_gaps(claims: Iterable[Claim], timed: str, found: pd.DataFrame, paper: str) -> list[Claim]:
    """Tell the `timed` claims, such as "P4 P6", which cases this machine's run had to skip."""
    own = found[(found["origin"] == "measured") & (found["source"] == source_of(paper))]
    gaps = list(own.loc[own["operation"] == SKIPPED, "note"].dropna())
    return [
        replace(claim, evidence="\n".join([claim.evidence, *gaps]))
        if claim.id in timed.split()
        else claim
        for claim in claims
    ]


def _split_by_backend(findings: Sequence[Finding]) -> bool:
    """Whether two findings disagree whose subjects differ in the backend's name alone."""
    answers: dict[str, set[bool]] = defaultdict(set)
    for where, holds, _ in findings:
        if holds is not None and _BACKEND.search(where):
            answers[_BACKEND.sub("", where)].add(bool(holds))
    return any(len(both) > 1 for both in answers.values())


def verdict_table(claims: Sequence[Claim]) -> Table:
    """Claims as a table, for a notebook."""
    frame = pd.DataFrame(claims).drop(columns="turns_on_backend", errors="ignore")
    return Table("claims", "Claims", frame)
