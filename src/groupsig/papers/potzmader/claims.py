"""Claims P1 to P11. Counts come from traces, and times from the series "as the paper did"."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pandas as pd

from groupsig.papers import published
from groupsig.papers.paper import for_paper
from groupsig.papers.potzmader.plan import (
    CASES,
    COORDINATES,
    FULL,
    NAME,
    PAIRING,
    PARTIAL,
    POINT_MULTIPLICATION,
)
from groupsig.papers.potzmader.results import (
    SERVER,
    boards,
    counts_of,
    counts_text,
    operation_counts,
    placed,
    word_counts,
)
from groupsig.papers.rounds import AS_PAPER, IN_BROWSER, INTERPRETED, TUNED
from groupsig.papers.verdicts import (
    Finding,
    every,
    judge,
    may_decide,
    subject,
    with_gaps,
)
from groupsig.report.content import Claim
from groupsig.report.series import as_series, has_purpose, is_typed_in
from groupsig.report.times import Outcome, Time, faster, versus

_NOTEBOOK = "Figure 1"  # the note of a value typed in for the paper's notebook
_PHONE_OR_NOT = (
    "groupsig cannot tell whether an imported device is a phone: the verdict is about the "
    "devices named, and bears on the paper's claim only if they are."
)

_OPERATIONS = {
    "sign": "signing",
    "verify": "verifying",
    PARTIAL: "after partial precomputation",
    FULL: "after full precomputation",
}

Times = dict[tuple[str, str], Time]  # by group and operation
Tested = tuple[Outcome, str, str]  # whether it holds, all the numbers, and the deciding ones
Test = Callable[[Times], Tested]

_prose = partial(published.value, NAME)


def claims(timings: pd.DataFrame) -> list[Claim]:
    """A verdict on each claim, with the numbers behind it."""
    timings = as_series(timings)
    found, counts = placed(timings), operation_counts()
    series = for_paper(timings, NAME)
    own = series[(series["origin"] == "measured") & series["value"].notna()]
    judged = [
        _p1(counts),
        _p2(counts),
        _p3(counts),
        _p4(found),
        _on_phones(
            "P5",
            "On phones, Canard et al. verifies faster than both other schemes.",
            found,
            _canard_verifies_fastest,
        ),
        judge(
            "P6",
            f"On a notebook, no signing or verifying takes over {_prose('notebook-slowest'):g} ms.",
            _on_notebooks(found, _within_notebook_bound),
            aside=list(_here(found, _within_notebook_bound, INTERPRETED)),
        ),
        _on_phones(
            "P7",
            f"On phones, online signing takes at most about {_prose('online-slowest'):g} ms, and "
            f"in all cases but one at most about {_prose('online-second'):g} ms.",
            found,
            _within_online_bounds,
            main=True,
        ),
        _p8(own),
        _p9(own),
        _p10(found),
        judge(
            "P11",
            "On Android, the garbage collector is the main bottleneck.",
            [],
            "The collector is off while groupsig times a call.",
            untested="This is about Android's virtual machine, which is not run here",
        ),
    ]
    return with_gaps(judged, series, NAME, timed="P4 P6 P8", on_curves="P4 P6")


# Operation counts


def _p1(counts: pd.DataFrame) -> Claim:
    traced = [counts_of(counts, "ecc-daa", op)["G1 mul"] for op in ("sign", PARTIAL, FULL)]
    numbers = "{} multiplications in G1; {} after partial precomputation; {} after full"
    return judge(
        "P1",
        "ECC-DAA signing has 7 point multiplications; partial precomputation leaves 3, full none.",
        [Finding("a trace", traced == [7, 3, 0], numbers.format(*traced))],
        finding=f"A trace of signing shows {numbers.format(*traced)}.",
    )


def _p2(counts: pd.DataFrame) -> Claim:
    gap = counts_of(counts, "canard", PARTIAL) - counts_of(counts, "canard", FULL)
    hashes, powers = gap["hash"] + gap["hash to group"], gap["modexp"] + gap["modsqr"]
    return judge(
        "P2",
        "For Canard et al., partial and full precomputation differ by one hash and three "
        "exponentiations.",
        [Finding("a trace", (hashes, powers) == (1, 3), f"they differ by {counts_text(gap)}")],
        "A squaring (modsqr) is counted as an exponentiation.",
        finding=f"In a trace they differ by {hashes} hash and {powers} exponentiations, counting "
        "a squaring as one.",
    )


def _p3(counts: pd.DataFrame) -> Claim:
    findings, parts = [], []
    for scheme, name, responses in (("isshiki", "Isshiki et al.", 5), ("ecc-daa", "ECC-DAA", 1)):
        left = counts_of(counts, scheme, FULL)
        holds = left == {"hash": 1, "challenge mul": responses}
        findings.append(Finding(f"a trace of {name}", holds, counts_text(left)))
        parts.append(
            f"{'true' if holds else 'false'} of {name} (hashes: {left['hash']}, "
            f"multiply-adds: {left['challenge mul']})"
        )
    return judge(
        "P3",
        "Precomputed signing leaves one hash and five multiply-adds for Isshiki et al., and one "
        "hash and one multiply-add for ECC-DAA.",
        findings,
        "A challenge mul is one multiply-add. groupsig's ECC-DAA follows Chen, Page and Smart's "
        "Figure 2, where a hash of the verifier's nonce precedes that of the message.",
        finding=f"In a trace it is {' and '.join(parts)}.",
        varying="scheme",
    )


# Times


def _tested(found: pd.DataFrame, test: Test) -> Iterator[Finding]:
    for label, rows in found[found["status"] == "ok"].groupby("series", sort=False):
        rows = rows.drop_duplicates(["group", "canonical_operation"])
        times = {(r["group"], r["canonical_operation"]): Time.of(r) for _, r in rows.iterrows()}
        holds, numbers, gist = test(times)
        if numbers:
            yield Finding(subject(str(label), rows["origin"].iloc[0]), holds, numbers, gist)


def _here(found: pd.DataFrame, test: Test, *purposes: str) -> Iterator[Finding]:
    wanted = has_purpose(found, *purposes or [AS_PAPER])
    return _tested(found[(found["origin"] == "measured") & wanted], test)


def _modelled(found: pd.DataFrame, test: Test) -> Iterator[Finding]:
    """The user's estimates, and the atlas's boards."""
    for own in (found[found["origin"] == "modelled"], boards()):
        yield from (f._replace(subject=f"{f.subject}, modelled") for f in _tested(own, test))


def _on_notebooks(found: pd.DataFrame, test: Test) -> list[Finding]:
    """This machine, and the paper's own if its figure was typed in."""
    typed_in = found[is_typed_in(found) & (found["note"] == _NOTEBOOK)]
    return [*_here(found, test), *_tested(typed_in, test)]


def _p4(found: pd.DataFrame) -> Claim:
    counted = word_counts().frame.set_index("Case")
    work = "; ".join(
        f"{column.lower()}: "
        + ", ".join(f"{_named(str(c))} {n}" for c, n in counted[column].items())
        for column in ("Sign", "Verify")
    )
    return judge(
        "P4",
        "On a notebook, ECC-DAA signs and verifies faster than both other schemes.",
        _on_notebooks(found, _ecc_daa_is_fastest),
        f"On any machine, in thousands of word multiplications (modelled), to {work}.",
        "The 1024-bit cases are weaker than the curve. The paper set Java's BigInteger against "
        "curves in Java; here GMP stands against compiled curves.",
        aside=list(_here(found, _ecc_daa_is_fastest, INTERPRETED)),
    )


def _on_phones(id: str, claim: str, found: pd.DataFrame, test: Test, main: bool = False) -> Claim:
    imported = (found["origin"] == "imported") & ~has_purpose(found, TUNED)
    phones = imported & may_decide(found) & (found["device"] != SERVER)
    own_phones = is_typed_in(found) & (found["note"] != _NOTEBOOK)
    findings = list(_tested(found[phones | own_phones], test))
    here = _here(found, test, AS_PAPER, INTERPRETED)
    return judge(
        id,
        claim,
        findings,
        _PHONE_OR_NOT if findings else "No phone's timings of this were imported.",
        aside=[*here, *_tested(found[imported & ~phones], test), *_modelled(found, test)],
        untested="No phone was timed in native code",
        main=main,
        varying="device",
    )


def _p10(found: pd.DataFrame) -> Claim:
    limit = _prose("online-slowest")

    def test(times: Times) -> Tested:
        return _within(_of_paper(times, "sign"), [limit], cases=len(CASES))

    compiled = found[(found["origin"] == "imported") & has_purpose(found, AS_PAPER)]
    in_browser = found[has_purpose(found, IN_BROWSER)]
    findings = list(_tested(compiled, test))
    return judge(
        "P10",
        "With native code, a phone might sign acceptably fast without any precomputation.",
        findings,
        f"“Acceptably” is read as {limit:g} ms, the slowest online signing that the paper accepts. "
        "A device counts if it ran scripts/measure.py on llvm.",
        _PHONE_OR_NOT * bool(findings),
        aside=[*_here(found, test), *_tested(in_browser, test), *_modelled(found, test)],
        untested="No phone's timings of compiled code were imported",
        varying="device",
    )


def _of_paper(times: Times, *operations: str) -> Times:
    keys = [(case.label, operation) for operation in operations for case in CASES]
    return {key: times[key] for key in keys if key in times}


def _named(group: str) -> str:
    return group.replace(" et al.", "").replace(", ", "-")


def _ecc_daa_is_fastest(times: Times) -> Tested:
    outcomes, parts, gists = list[Outcome](), [], []
    for operation, verb in (("sign", "signs"), ("verify", "verifies")):
        rivals = {group: time for (group, _), time in _of_paper(times, operation).items()}
        ecc_daa = rivals.pop("ECC-DAA, 256", None)
        if ecc_daa is None or not rivals:
            return None, "", ""
        untimed = [None] * (len(CASES) - 1 - len(rivals))
        outcomes += [*(faster(ecc_daa, rival) for rival in rivals.values()), *untimed]
        listed = ", ".join(f"{_named(group)} {time}" for group, time in rivals.items())
        parts.append(f"{_OPERATIONS[operation]} takes ECC-DAA {ecc_daa}, against {listed}")
        best = min(rivals, key=lambda group: rivals[group].high)
        gists.append(f"{verb} in {ecc_daa}, {versus(ecc_daa, rivals[best])} {_named(best)}")
    gist = f"ECC-DAA {', and '.join(gists)}; those are its fastest rivals"
    return every(outcomes), "; ".join(parts), gist


def _canard_verifies_fastest(times: Times) -> Tested:
    """Canard et al. against ECC-DAA, and against Isshiki et al. at the same modulus length."""
    verify = {group: time for (group, op), time in times.items() if op == "verify"}
    ecc_daa = [group for group in verify if group.startswith("ECC-DAA")]
    races = [
        (group, rival)
        for group in verify
        if group.startswith("Canard") and ecc_daa
        if (isshiki := group.replace("Canard", "Isshiki")) in verify
        for rival in (isshiki, *ecc_daa)
    ]
    numbers = ", ".join(f"{_named(group)} {time}" for group, time in verify.items())
    numbers = numbers and f"verifying takes {numbers}"
    if not races:
        lacking = "the test needs all three schemes, the two RSA-type ones at one size"
        return None, numbers and f"{numbers}; {lacking}", lacking
    canard, rival = max(races, key=lambda race: verify[race[0]].low / (verify[race[1]].high or 1))
    gist = f"{_named(canard)} verifies {versus(verify[canard], verify[rival])} {_named(rival)}"
    outcomes = [faster(verify[one], verify[other]) for one, other in races]
    return every(outcomes), numbers, f"{gist}, in its hardest comparison"


def _slowest_first(times: Times) -> list[tuple[str, Time]]:
    ranked = sorted(times.items(), key=lambda item: (item[1].low, item[1].high), reverse=True)
    return [(f"{_named(group)} {_OPERATIONS[op]}", time) for (group, op), time in ranked]


def _within_notebook_bound(times: Times) -> Tested:
    return _within(_of_paper(times, "sign", "verify"), [_prose("notebook-slowest")], cases=10)


def _within_online_bounds(times: Times) -> Tested:
    limits = [_prose("online-slowest"), _prose("online-second")]
    return _within(_of_paper(times, PARTIAL, FULL), limits, cases=8)


def _within(times: Times, limits: Sequence[float], *, cases: int) -> Tested:
    """The slowest case against the first limit, and so on; the last limit is for all the rest.

    One case can refute a bound, but only all of the paper's `cases` can confirm it.
    """
    ranked = _slowest_first(times)
    outcomes = [time.at_most(limits[min(i, len(limits) - 1)]) for i, (_, time) in enumerate(ranked)]
    leaders = ", then ".join(f"{name}, at {time}" for name, time in ranked[: len(limits)])
    numbers = f"the slowest case is {leaders}"
    if len(ranked) < cases:
        numbers += f"; only {len(ranked)} of the paper's {cases} were timed"
    gist = f"the slowest case is {ranked[0][0]}, at {ranked[0][1]}" if ranked else ""
    if ranked[1:] and limits[1:]:
        gist += f", and the next takes {ranked[1][1]}"
    return every(outcomes + [None] * (cases - len(ranked))), numbers if ranked else "", gist


def _p8(own: pd.DataFrame) -> Claim:
    rows = own[own["operation"] == POINT_MULTIPLICATION]
    times = {row["implementation"]: Time.of(row) for _, row in rows.iterrows()}
    findings = []
    for backend in dict.fromkeys(label.partition(",")[0] for label in times):
        affine, mixed = (times.get(f"{backend}, {name} coordinates") for name in COORDINATES)
        if affine and mixed:
            numbers = f"affine {affine}, mixed {mixed}"
            gist = f"affine coordinates run {versus(affine, mixed)} mixed ones"
            where = f"this machine with {backend}"
            findings.append(Finding(where, faster(affine, mixed), numbers, gist))
    return judge(
        "P8",
        "With Android's BigInteger, point multiplication is faster in affine than in mixed "
        "coordinates.",
        [],
        "The analogue here is double-and-add in G1 on one integer type. The paper puts its result "
        "down to Android's garbage collector, which nothing here has.",
        aside=findings,
        untested="Android's BigInteger is not run here",
    )


def _p9(own: pd.DataFrame) -> Claim:
    rows = own[own["operation"] == PAIRING]
    here = ", ".join(
        f"{Time.of(row)} with {row['implementation'].partition(',')[0]}"
        for _, row in rows.iterrows()
    )
    return judge(
        "P9",
        f"A pairing takes {_prose('pairing-java'):g} ms in Java and {_prose('pairing-c'):g} ms in "
        "C; the heap stays under 5.5 MB, about 1 MB on a phone; the code is under 350 KB.",
        [],
        "These describe the authors' Java and C programs, which are not run here.",
        here and f"For scale, one pairing on this machine takes {here}.",
        finding="The authors' Java and C programs are not run here"
        + f"; on this machine a pairing takes {here}" * bool(here)
        + ".",
    )
