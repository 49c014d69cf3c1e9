"""Claims D1 to D9. Counts come from traces, and times from the "as the paper did" series."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from groupsig import algebra
from groupsig.core.randomness import seeded
from groupsig.core.tracing import trace
from groupsig.papers import demo_groups, published
from groupsig.papers.chen_page_smart import steps, tpm
from groupsig.papers.chen_page_smart.plan import (
    BASENAMES,
    BATCHED,
    NAME,
    NONE,
    PARAMS,
    SCHEMES,
    SEPARATE,
    traced,
)
from groupsig.papers.chen_page_smart.results import communication, rogue_times, word_counts
from groupsig.papers.chen_page_smart.steps import PARTIES, SHARES, Share
from groupsig.papers.paper import for_paper
from groupsig.papers.rounds import TUNED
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
from groupsig.report.series import as_series, has_purpose, whole_operations
from groupsig.report.times import Open, Outcome, Time, faster, versus
from groupsig.schemes.ecc_daa.endorsement import DEC, ENC

_COUNTED = "a trace"
_MARKS: dict[Outcome, str] = {False: " (ECC-DAA is slower)"}
_MARKS |= dict.fromkeys(Open, " (too close to call)")
_AROUND = 10  # percentage points: our reading of "around 40%"


def claims(timings: pd.DataFrame) -> list[Claim]:
    """A verdict on each claim, with the numbers behind it."""
    timings = as_series(timings)
    found = for_paper(timings, NAME)
    found = found[(found["origin"] != "modelled") & ~has_purpose(found, TUNED)]
    judged = [_d1(found), _d2(found), _d3(), _d4(), _d5(found), _d6(), _d7(), _d8(), _d9()]
    return with_gaps(judged, found, NAME, timed="D1 D2", on_curves="D1 D2")


def _d1(found: pd.DataFrame) -> Claim:
    sums = [
        (share, steps.published_total("rsa-daa", share), steps.published_total("ecc-daa", share))
        for share in SHARES
        if share.basename != NONE
    ]
    printed = Finding(
        "the published rows",
        all(ecc < rsa for _, rsa, ecc in sums),
        "; ".join(f"{share}: {_printed(rsa)} against {_printed(ecc)}" for share, rsa, ecc in sums),
    )
    deciding = list(_devices(found[may_decide(found)], tpm.simulated().columns))
    work = word_counts().frame[["Party", *SCHEMES.values()]].to_numpy()
    return judge(
        "D1",
        "ECC-DAA is faster than RSA-DAA for every party.",
        deciding,
        "On any machine, in thousands of word multiplications (modelled): "
        + "; ".join(f"{share}: {rsa} against {ecc}" for share, rsa, ecc in work)
        + ".",
        "Each pair is RSA-DAA against ECC-DAA. The paper's and groupsig's RSA-DAA times include "
        "one rogue entry.",
        _on_the_tpm(),
        aside=[printed, *_devices(found[~may_decide(found)])],
        main=True,
        varying="device",
    )


def _on_the_tpm() -> str:
    simulated, sign = tpm.simulated(), Share("TPM", "sign")
    ours = {column.scheme: column.total(sign) for column in simulated.columns}
    if not ((rsa := ours.get("rsa-daa")) and (ecc := ours.get("ecc-daa"))):
        return f"{simulated.note} This machine's processor stands in for it."
    theirs = steps.published_total("rsa-daa", sign) / steps.published_total("ecc-daa", sign)
    return (
        "This machine is no TPM, so that party alone is judged on a simulated 33 MHz ARM7TDMI, as "
        f"in the paper. There it signs in {_printed(rsa.low)} against {_printed(ecc.low)} "
        f"(modelled), a ratio of {rsa.low / ecc.low:.0f}, where the paper has {theirs:.0f}."
    )


def _printed(ms: float) -> str:
    return f"{ms / 1000:.2f} s" if ms >= 1000 else f"{ms:.2f} ms"


def _devices(found: pd.DataFrame, simulated: Sequence[steps.Column] = ()) -> Iterator[Finding]:
    """A simulated TPM takes that party's place on this machine. An imported device has its own."""
    tpms = {column.scheme: column for column in simulated}
    columns = {(c.label, c.origin, c.scheme): c for c in steps.columns(found)}
    for (label, origin, scheme), rsa in columns.items():
        ecc = columns.get((label, origin, "ecc-daa"))
        if scheme != "rsa-daa" or ecc is None:
            continue
        own = tpms if origin == "measured" else {}
        pairs = {
            share: (slow, fast)
            for share in SHARES
            for by in [own if share.party == "TPM" else {}]
            if (slow := by.get("rsa-daa", rsa).total(share))
            and (fast := by.get("ecc-daa", ecc).total(share))
        }
        if not pairs:
            continue
        outcomes = {share: faster(fast, slow) for share, (slow, fast) in pairs.items()}
        numbers = [
            f"{'simulated ' * bool(own and share.party == 'TPM')}{share}: "
            f"{slow} against {fast}{_MARKS.get(outcomes[share], '')}"
            for share, (slow, fast) in pairs.items()
        ]
        # One party can refute the claim, but only all can confirm it.
        untimed = [party for party in PARTIES if all(share.party != party for share in pairs)]
        numbers += [f"not timed: {', '.join(untimed)}"] * bool(untimed)
        worst = min(pairs, key=lambda share: pairs[share][0].low / (pairs[share][1].high or 1))
        gist = (
            f"ECC-DAA is faster in {sum(map(bool, outcomes.values()))} of {len(pairs)} "
            f"comparisons{' (the TPM is simulated)' * bool(own)}; at its worst ({worst}) it runs "
            f"{versus(*pairs[worst][::-1])} RSA-DAA"
        )
        holds = every([*outcomes.values(), *[None] * bool(untimed)])
        yield Finding(subject(label, origin), holds, "; ".join(numbers), gist)


def _d2(found: pd.DataFrame) -> Claim:
    stated = published.value(NAME, "batching-gain")
    check = next(s for s in traced("ecc-daa", "join").steps if s.name == "Host Verify").operations
    pairings = [operation.joint for operation in check if operation.name == "pairing"]
    lengths = [operation.bits for operation in check if operation.name == "G1 mul"]

    # The speed-ups between which the gain is around the stated one, by one reading or the other.
    least, most = 1 + (stated - _AROUND) / 100, 1 / (1 - (stated + _AROUND) / 100)
    findings, aside = list[Finding](), list[Finding]()
    timed = whole_operations(found[found["value"] > 0])
    for (series, origin), rows in timed.groupby(["series", "origin"], sort=False):
        times = {row["operation"]: Time.of(row) for _, row in rows.iterrows()}
        if (before := times.get(SEPARATE)) and (after := times.get(BATCHED)):
            ratio = before.low / after.low
            numbers = (
                f"{before} unbatched and {after} batched, which is "
                f"{1 - 1 / ratio:.0%} of the time saved, or {ratio - 1:.0%} more speed"
            )
            holds = every([faster(after, before, least), faster(before, after, 1 / most)])
            gist = f"batching saves {1 - 1 / ratio:.0%} of the time, from {before} to {after}"
            found_here = Finding(subject(str(series), str(origin)), holds, numbers, gist)
            (findings if may_decide(rows).all() else aside).append(found_here)
    return judge(
        "D2",
        f"Batching improves the check of a credential by around {stated:g}%.",
        findings,
        "The paper does not say which ratio it means. The claim is taken to hold if either lies "
        f"between {stated - _AROUND:g}% and {stated + _AROUND:g}%. If the ratio of the times is "
        "within 10% of either end, that is too close to call.",
        f"A trace of the batch shows {sum(pairings)} of its {len(pairings)} pairings in one "
        f"product, and {len(lengths)} multiplications with scalars of at most {max(lengths)} bits.",
        aside=aside,
    )


def _d3() -> Claim:
    join, sign = traced("ecc-daa", "join"), traced("ecc-daa", "sign")
    stated = {"TPM Response": 3, "TPM Open": 1, "TPM Sign": 3}
    tpm = {s.name: s.counts() for s in (*join.steps, *sign.steps) if s.party == "TPM"}
    work = sum(tpm.values(), Counter[str]())
    outside = [name for name in work if name == "pairing" or name.startswith(("G2", "GT"))]
    multiplications = {name: counts["G1 mul"] for name, counts in tpm.items()}
    pairings = sum(traced("ecc-daa", "sign", case).counts()["pairing"] for case in BASENAMES)
    numbers = (
        ", ".join(f"{name} has {count} G1 mul" for name, count in multiplications.items())
        + f"; outside G1 the TPM does {', '.join(outside) or 'nothing'}; "
        + f"signing has {pairings} pairings"
    )
    return judge(
        "D3",
        "The TPM works in G1 alone, with 3 multiplications in TPM Response, 1 in TPM Open and 3 in "
        "TPM Sign. The Host signs without a pairing.",
        [Finding(_COUNTED, multiplications == stated and not outside and not pairings, numbers)],
        finding="In a trace the TPM makes {}, {} and {} multiplications in G1".format(
            *(multiplications.get(name, 0) for name in stated)
        )
        + f", and outside G1 does {', '.join(outside) or 'nothing'}; "
        + f"signing has {pairings} pairings.",
    )


def _d4() -> Claim:
    manager, rng = demo_groups.group("ecc-daa", PARAMS["ecc-daa"]).manager, seeded(4)
    gpk = manager.public_key.gpk
    SK = rng.scalar("SK", gpk.q)
    PK = SK * gpk.P1
    with trace() as encrypting:
        ciphertext = ENC(gpk, PK, b"a key", rng=rng)
    with trace() as decrypting:
        DEC(gpk, SK, ciphertext)
    counts = encrypting.counts()["G1 mul"], decrypting.counts()["G1 mul"]
    return judge(
        "D4",
        "ECIES costs two multiplications to encrypt and one to decrypt.",
        [
            Finding(
                _COUNTED, counts == (2, 1), "{} G1 mul to encrypt, {} to decrypt".format(*counts)
            )
        ],
        finding="A trace shows {} multiplications to encrypt and {} to decrypt.".format(*counts),
    )


def _d5(found: pd.DataFrame) -> Claim:
    findings, entries, added_powers = [], 3, []
    for scheme, power in (("rsa-daa", "modexp"), ("ecc-daa", "G1 mul")):
        extra = {
            protocol: traced(scheme, protocol, entries=entries).counts()
            - traced(scheme, protocol).counts()
            for protocol in ("join", "verify")
        }
        holds = all(counts == {power: entries} for counts in extra.values())
        added_powers.append(extra["verify"][power])
        added = " and ".join(f"{steps.text(c) or 'nothing'} to {p}" for p, c in extra.items())
        findings.append(
            Finding(f"{_COUNTED} of {SCHEMES[scheme]}", holds, f"{entries} entries add {added}")
        )
    slopes = []
    for (name, series), line in rogue_times(found).groupby(["scheme", "series"], sort=False):
        if line["entries"].nunique() > 1:
            fit = statistics.linear_regression(list(line["entries"]), list(line["value"]))
            where = subject(str(series), line["origin"].iloc[0])
            slopes.append(f"{SCHEMES[str(name)]} {number(fit.slope)} ms on {where}")
    return judge(
        "D5",
        "A rogue list costs one exponentiation per entry.",
        findings,
        f"By least squares, an entry costs {'; '.join(slopes)}." if slopes else "",
        finding=f"In a trace of verifying, {entries} entries add "
        + "{} modular powers to RSA-DAA and {} point multiplications to ECC-DAA.".format(
            *added_powers
        ),
        varying="scheme",
    )


def _d6() -> Claim:
    s = int(published.read(NAME, "prose").set_index("name")["value"]["curve-s"])

    def p_and_q(s: int) -> tuple[int, int]:
        shared = 36 * s**4 - 36 * s**3 - 6 * s + 1
        return shared + 24 * s**2, shared + 18 * s**2

    def described(numbers: tuple[int, int]) -> str:
        return " and ".join(
            f"a {'prime' if algebra.is_prime(n) else 'composite'} {name} of {n.bit_length()} bits"
            for name, n in zip("pq", numbers, strict=True)
        )

    holds = all(algebra.is_prime(n) and n.bit_length() == 256 for n in p_and_q(s))
    return judge(
        "D6",
        f"s = {s} gives 256-bit primes p and q.",
        [Finding("the paper's polynomials", holds, described(p_and_q(s)))],
        f"The opposite sign gives {described(p_and_q(-s))}. The paper's polynomials alternate in "
        "sign, so the usual parameter of these curves is -s.",
        finding=f"The paper's polynomials give {described(p_and_q(s))}.",
    )


def _d7() -> Claim:
    stated = published.prose(NAME)["value"]
    return judge(
        "D7",
        f"ECC-DAA is as secure as AES-{stated['strength']:g}, and RSA-DAA takes around "
        f"{stated['tpm-share']:g}% of a TPM's resources.",
        [],
        "No program can test either. Since the tower number field sieve of 2016, such curves are "
        f"put near {algebra.pairing_curve(PARAMS['ecc-daa']).strength} bits (recalled).",
        untested="No program can test either, and such curves are now put near "
        f"{algebra.pairing_curve(PARAMS['ecc-daa']).strength} bits of strength (recalled)",
    )


def _d8() -> Claim:
    table = communication().frame
    messages = table["Messages, TPM"] + table["Messages, network"]
    counted = table.assign(Messages=messages).set_index(["Protocol", "Scheme"])
    findings, totals = [], {}
    for what in ("Steps", "Messages"):
        by_protocol = counted[what].unstack()[list(SCHEMES.values())]
        totals[what] = rsa, ecc = tuple(by_protocol.sum())
        numbers = "; ".join(f"{name}: {a} against {b}" for name, a, b in by_protocol.itertuples())
        findings.append(Finding(f"{_COUNTED}, in {what.lower()}", rsa > ecc, numbers))
    return judge(
        "D8",
        "RSA-DAA needs more steps and more messages than ECC-DAA.",
        findings,
        "Each pair is RSA-DAA against ECC-DAA. Messages between TPM and Host count too.",
        finding="To join, sign and verify, RSA-DAA takes {} steps to ECC-DAA's {}, and sends {} "
        "messages to its {}.".format(*totals["Steps"], *totals["Messages"]),
        varying="measure",
    )


def _d9() -> Claim:
    members = (demo_groups.group(scheme, PARAMS[scheme]).member for scheme in SCHEMES)
    rsa, ecc = (len(bytes(member.sign(b"", rng=seeded(9)))) for member in members)
    numbers = f"an RSA-DAA signature has {rsa} bytes, and an ECC-DAA signature {ecc}"
    return judge(
        "D9",
        "ECC-DAA's signatures are much shorter than RSA-DAA's.",
        [Finding("groupsig's encodings", 2 * ecc <= rsa, numbers)],
        "“Much” is read as half or less.",
        finding=f"In groupsig's encodings, {numbers}.",
    )
