"""Claims S1 to S8. Counts come from traces, and the rest from the "as the paper did" series."""

import math
from collections.abc import Callable, Iterable
from statistics import fmean

import pandas as pd

from groupsig.papers import published
from groupsig.papers.rounds import AS_PAPER
from groupsig.papers.sene import results
from groupsig.papers.sene.plan import (
    CASES,
    COORDINATES,
    COUNTS,
    I2PA,
    MULTIPLICATION,
    NAME,
    SCHEMES,
    Case,
    attributes_text,
    printed,
)
from groupsig.papers.sene.results import idemix_ratio, means, memory, summary, times
from groupsig.papers.verdicts import (
    Finding,
    every,
    judge,
    may_decide,
    subject,
    with_gaps,
)
from groupsig.report.content import Claim
from groupsig.report.formats import number
from groupsig.report.series import has_purpose
from groupsig.report.times import Outcome, Time, faster, versus

Means = dict[Case, Time]  # or, of memory, in MB
Tested = tuple[Outcome, str]
Test = Callable[..., Tested]
"""It is given one series' means in each of the tables that the claim is about."""

_SIMILAR = 2  # the paper says "nearby", and gives no threshold
_FOR_EACH = "for 1, 5 and 10 attributes"
_SEES_MEMORY = "textbook"  # tracemalloc does not see what another backend's library allocates


def claims(timings: pd.DataFrame) -> list[Claim]:
    """A verdict on each claim, with the numbers behind it."""
    found = summary(timings)
    issue, bare = times(found, "issue"), times(found, "verify_bare")
    peaks = [memory(found, party, "issue") for party in ("issuer", "user")]
    peaks.append(memory(found, "verifier", "verify_bare"))
    judged = [
        _judged(
            "S1",
            f"Idemix issues at least {_listed(printed(7, 'ratio').values())} times as slowly as "
            f"the other two schemes, {_FOR_EACH}.",
            [issue],
            _slower_by(7),
            _with_key_generation(issue, times(found, "setup")),
            _in_words("issue, issuer", "issue, user")
            + " Idemix's issuer also searches for a prime.",
            main=True,
        ),
        _judged(
            "S2",
            f"Idemix verifies at least {_listed(printed(8, 'ratio').values())} times as slowly as "
            f"the other two schemes, {_FOR_EACH}.",
            [bare],
            _slower_by(8),
            "This is bare verification. The table of ratios has real showings too.",
            _in_words("verify bare"),
        ),
        _judged(
            "S3",
            "I2PA is a little faster than U-Prove, in issuance and in verification.",
            [issue, bare],
            _i2pa_is_faster,
            f"This is about {I2PA}, which is no evidence for or against the published scheme. The "
            "paper does not say how much “a little” is, so any lead of over 10% counts.",
            counted=[_fewer_multiplications()],
        ),
        _judged(
            "S4",
            f"I2PA and U-Prove issue a credential in under 1 s, {_FOR_EACH}.",
            [issue],
            _under_the_bound,
        ),
        _judged(
            "S5",
            "The three schemes need similar memory, and Idemix the most on average.",
            peaks,
            _memory_is_similar,
            f"“Similar” is taken as within a factor of {_SIMILAR}. Peaks of Python's allocations "
            "are not readings of a Java heap, so this tests the claim only loosely.",
            only_on=_SEES_MEMORY,
        ),
        _s6(found),
        _s7(),
        _s8(),
    ]
    return with_gaps(judged, found, NAME, timed="S1 S2 S3 S4 S5 S6", on_curves="S1 S2 S3 S4 S6")


def _in_words(*parts: str) -> str:
    table = results.word_counts().frame
    work = table[list(parts)].sum(axis=1).groupby(table["scheme"]).agg(list)
    others = map(max, zip(work[I2PA], work[SCHEMES["uprove"]], strict=True))
    ratios = _listed(a / b for a, b in zip(work[SCHEMES["idemix"]], others, strict=True))
    return (
        f"On any machine, Idemix makes {ratios} times the word multiplications of the costlier of "
        "the other two (modelled)."
    )


def _judged(
    id: str,
    claim: str,
    tables: list[pd.DataFrame],
    test: Test,
    *remarks: str,
    counted: Iterable[Finding] = (),
    only_on: str = "",
    main: bool = False,
) -> Claim:
    """The paper's own method decides, on any device. What other series would say is a remark."""
    by_table = [_means(table) for table in tables]
    findings, others, deciding = list[Finding](), [], _as_paper(*tables)
    for series, origin in dict.fromkeys(key for of in by_table for key in of):
        holds, numbers = test(*(of.get((series, origin), {}) for of in by_table))
        if origin != "modelled" and series in deciding and deciding[series].startswith(only_on):
            findings.append(Finding(subject(series, origin), holds, numbers))
        elif holds is not None:
            others.append(Finding(f"“{series}”, {origin}", holds, numbers))
    # A count supports a claim about speed, and cannot stand in for a timing.
    aside = [*others, *counted]
    return judge(id, claim, findings, *remarks, aside=aside, main=main, varying="device")


def _as_paper(*tables: pd.DataFrame) -> dict[str, str]:
    """The series that were measured as the paper did, each with its implementation."""
    own = pd.concat([table[has_purpose(table, AS_PAPER)] for table in tables])
    return dict(zip(own["series"], own["implementation"].fillna(""), strict=True))


def _means(table: pd.DataFrame) -> dict[tuple[str, str], Means]:
    """By series and origin, each case's mean with what is known of its noise."""
    known = {
        (row["series"], row["origin"], row["canonical_scheme"], row["attributes"]): row
        for _, row in table[table["value"].notna()].iterrows()
    }
    return {
        key: {case: Time.of(known[*key, *case]) for case in of} for key, of in means(table).items()
    }


def _listed(values: Iterable[float | None]) -> str:
    *first, last = ("unknown" if v is None else f"{float(f'{v:.3g}'):g}" for v in values)
    return f"{', '.join(first)} and {last}"


def _slower_by(figure: int) -> Test:
    def test(of: Means) -> Tested:
        found = [idemix_ratio({case: mean.low for case, mean in of.items()}, n) for n in COUNTS]
        outcomes = {
            n: every(
                faster(of[Case(scheme, n)], of[Case("idemix", n)], limit) if ratio else None
                for scheme in ("i2pa", "uprove")
            )
            for n, ratio, limit in zip(
                COUNTS, found, printed(figure, "ratio").values(), strict=True
            )
        }
        numbers = f"Idemix takes {_listed(found)} times as long as the slower of the other two"
        if 0 < len(met := [n for n in COUNTS if outcomes[n]]) < len(COUNTS):
            theirs = _listed(printed(figure, "ratio").values())
            numbers += f", and so reaches the paper's {theirs} only with "
            numbers += " and ".join(map(attributes_text, met))
        return every(outcomes.values()), numbers

    return test


def _with_key_generation(issue: pd.DataFrame, setup: pd.DataFrame) -> str:
    keys, parts = means(setup), []
    for (series, origin), of in means(issue).items():
        if both := {c: of[c] + t for c, t in keys.get((series, origin), {}).items() if c in of}:
            where = subject(series, origin) if series in _as_paper(issue) else f"“{series}”"
            parts.append(f"{_listed(idemix_ratio(both, n) for n in COUNTS)} on {where}")
    if not parts:
        return ""
    ratios = "; ".join(parts)
    return f"With a new key inside each run, as the paper may have had, the ratios are {ratios}."


def _i2pa_is_faster(*operations: Means) -> Tested:
    outcomes, ratios = [], []
    for of in operations:
        pairs = [(of.get(Case("i2pa", n)), of.get(Case("uprove", n))) for n in COUNTS]
        outcomes += [faster(a, b) if a and b else None for a, b in pairs]
        ratios.append(_listed(a.low / b.low if a and b and b.low else None for a, b in pairs))
    numbers = "{} takes {} of U-Prove's time to issue, and {} to verify".format(I2PA, *ratios)
    return every(outcomes), numbers


def _fewer_multiplications() -> Finding:
    table = results.multiplications().set_index("scheme")
    issuing = table["issue, issuer"] + table["issue, user"]
    pairs = [(list(part["i2pa"]), list(part["uprove"])) for part in (issuing, table["verify bare"])]
    holds = all(a < b for ours, theirs in pairs for a, b in zip(ours, theirs, strict=True))
    issue, bare = (f"{_listed(ours)} to U-Prove's {_listed(theirs)}" for ours, theirs in pairs)
    numbers = f"{I2PA}'s multiplications are {issue} in issuance, and {bare} in verification"
    return Finding("a trace", holds, numbers)


def _under_the_bound(of: Means) -> Tested:
    bounds = printed(7, "under")
    holds = every(of[case].at_most(bound) if case in of else None for case, bound in bounds.items())
    slowest = max((of[case].low for case in bounds if case in of), default=None)
    return holds, f"the slowest mean is {number(slowest)} ms" if slowest else "neither is known"


def _memory_is_similar(*parties: Means) -> Tested:
    if not all(case in of and of[case].low for of in parties for case in CASES):
        return None, "not every scheme, party and number of attributes is known"
    threes = [[of[Case(scheme, n)].low for scheme in SCHEMES] for of in parties for n in COUNTS]
    spread = max(max(three) / min(three) for three in threes)
    average = dict(zip(SCHEMES, map(fmean, zip(*threes, strict=True)), strict=True))
    averages = ", ".join(f"{SCHEMES[name]} {number(1000 * mb)} kB" for name, mb in average.items())
    most = max(average, key=average.__getitem__)
    return spread <= _SIMILAR and most == "idemix", (
        f"they differ by a factor of up to {spread:.2f}, and {SCHEMES[most]} needs the most on "
        f"average: {averages}"
    )


def _s6(found: pd.DataFrame) -> Claim:
    own = found[(found["origin"] == "measured") & (found["operation"] == MULTIPLICATION)]
    claim = "Extended coordinates are faster than affine ones, but use more memory."
    seen = own[own["implementation"].str.startswith(_SEES_MEMORY, na=False)]
    weighed = _extended_and_affine(seen, "memory")
    larger, space = None, "their memory is not known on this backend"
    if weighed:
        # The operation's own peak repeats exactly. Now and then the interpreter adds to one.
        extended, affine = (min(mb.samples, default=mb.low) for mb in weighed)
        larger = extended > affine
        space = f"they take {number(1000 * extended)} kB against {number(1000 * affine)} kB"
    findings, aside = list[Finding](), list[Finding]()
    for series, rows in own[own["metric"] == "time"].groupby("series", sort=False):
        if timed := _extended_and_affine(rows, "time"):
            where, holds = subject(str(series), "measured"), every([faster(*timed), larger])
            numbers = f"a {MULTIPLICATION} takes {timed[0]} extended and {timed[1]} affine; {space}"
            gist = f"extended coordinates run {versus(*timed)} affine ones, and {space}"
            found_here = Finding(where, holds, numbers, gist)
            (findings if may_decide(rows).all() else aside).append(found_here)
    remark = f"Memory is taken on {_SEES_MEMORY}, whose allocations Python can see."
    return judge("S6", claim, findings, remark, aside=aside)


def _extended_and_affine(rows: pd.DataFrame, metric: str) -> tuple[Time, Time] | None:
    found = {
        name: Time.of(row)
        for _, row in rows[rows["metric"] == metric].iterrows()
        for name in COORDINATES
        if name in row["params"]
    }
    return (found["extended"], found["affine"]) if len(found) == len(COORDINATES) else None


def _s7() -> Claim:
    n, findings = results.BITS - 1, []  # the paper's scalar is k_n … k_0
    for method, divisor in (("double-and-add", 2), ("naf", 3)):
        doublings, additions = results.point_operations(method)
        holds = all(
            math.isclose(counted, stated, rel_tol=0.03)
            for counted, stated in ((doublings, n), (additions, n / divisor))
        )
        numbers = (
            f"{doublings:.1f} doublings and {additions:.1f} additions, where n is {n} and "
            f"n/{divisor} is {n / divisor:.1f}"
        )
        findings.append(Finding(f"a count of {method.replace('naf', 'NAF')}", holds, numbers))
    return judge(
        "S7",
        "Double-and-add averages n doublings and n/2 additions; the non-adjacent form, n/3.",
        findings,
        f"Means over {results.SCALARS} scalars of {results.BITS} bits, held to within 3%.",
        finding=f"With n = {n}, double-and-add averages "
        + "{:.0f} doublings and {:.1f} additions, and NAF {:.0f} and {:.1f}.".format(
            *results.point_operations("double-and-add"), *results.point_operations("naf")
        ),
        varying="method",
    )


def _s8() -> Claim:
    stated, minutes = published.value(NAME, "counting-minutes"), 2**40 / 1e9 / 60
    return judge(
        "S8",
        f"2^40 additions at 1 GHz take around {stated:g} minutes.",
        [
            Finding(
                "arithmetic", bool(abs(minutes - stated) < 1), f"they take {minutes:.1f} minutes"
            )
        ],
        "That is at one addition a cycle, and “around” is taken as within a minute. The paper's "
        "shares of runs at or above the mean cannot be tested without its samples; a table has "
        "those of the runs here.",
        finding=f"At one addition a cycle, they take {minutes:.1f} minutes.",
    )
