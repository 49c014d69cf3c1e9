"""Tables 1a to 1d, and what follows from them. Each takes timing rows, or `papers.series`."""

import math
from typing import Any

import pandas as pd

from groupsig.papers import comparing, published
from groupsig.papers.chen_page_smart import counting, steps
from groupsig.papers.chen_page_smart.groups import SCHEMES
from groupsig.papers.chen_page_smart.plan import BATCHED, NAME, SEPARATE, TWO_PRODUCTS
from groupsig.papers.chen_page_smart.steps import PAPER, PARTIES, SHARES, TABLES
from groupsig.papers.comparing import PROVENANCE, Time
from groupsig.report.content import Table

_READING = (
    "A measured time is a mean. Here the TPM's steps ran on the same processor as the others; the "
    "paper's ran on a simulated 33 MHz ARM7. An empty cell was not timed."
)
_POWERS = (
    "“modexp (2048): 344, 2776” is two powers with a 2048-bit modulus, and exponents of those "
    "lengths in one seeded run. Γ has 1632 bits. Single multiplications are not listed."
)
_IMPORTED_ROGUES = "An imported rogue step is for whatever list its device had, which may be empty."
_COMMANDS = (
    "For a TPM 2.0, TPM Sign is TPM2_Commit and TPM2_Sign, and TPM Response is those after "
    "TPM2_CreatePrimary. That variant has another curve, no endorsement and no TPM Open, and "
    "without a basename its TPM multiplies once where the paper's does three times."
)


def table_1a(timings: pd.DataFrame) -> Table:
    """RSA-DAA's Join."""
    return _table("1a", "RSA-DAA Join", timings)


def table_1b(timings: pd.DataFrame) -> Table:
    """RSA-DAA's Sign and Verify."""
    return _table("1b", "RSA-DAA Sign and Verify", timings)


def table_1c(timings: pd.DataFrame) -> Table:
    """ECC-DAA's Join."""
    return _table("1c", "ECC-DAA Join", timings)


def table_1d(timings: pd.DataFrame) -> Table:
    """ECC-DAA's Sign and Verify."""
    return _table("1d", "ECC-DAA Sign and Verify", timings)


def _table(number: str, title: str, timings: pd.DataFrame) -> Table:
    printed, remarks = published.table(NAME, number)
    frame = printed.drop(columns=["origin", "note"])
    frame = frame.rename(columns={party: f"{party} (published)" for party in PARTIES})
    slots, rsa = steps.slots(number), TABLES[number] == "rsa-daa"
    notes = [_READING, *([_POWERS] if rsa else [])]
    for column in steps.columns(timings):
        sources = [column.sources(slot) for slot in slots]
        if column.scheme != TABLES[number] or not any(sources):
            continue
        frame[f"{column.label} ({column.origin}, ms)"] = _cells([column.time(s) for s in slots])
        if rsa and column.origin != "measured":
            notes.append(_IMPORTED_ROGUES)
        if any(len(parts) > 1 for parts in sources):
            notes.append(_COMMANDS)
    frame["Traced operations (derived)"] = [counting.work(counting.step_of(slot)) for slot in slots]
    frame["note"] = printed["note"]
    notes = [*dict.fromkeys(notes), *remarks]
    return Table(f"table-{number}", f"Table {number}. {title}", frame, notes)


def _cells(times: list[Time | None]) -> list[Any]:
    """Numbers, unless a bound or a median among them needs words."""
    if all(time is None or (time.low == time.high and time.stat != "median") for time in times):
        return [math.nan if time is None else time.low for time in times]
    return ["" if time is None else str(time) for time in times]


def totals(timings: pd.DataFrame) -> Table:
    """Each party's time in each protocol, RSA-DAA against ECC-DAA."""
    series: dict[tuple[str, str], dict[str, list[Time | None]]] = {(PAPER, "derived"): {}}
    for scheme in SCHEMES:
        sums = [steps.published_total(scheme, share) for share in SHARES]
        series[PAPER, "derived"][scheme] = [Time(ms, ms) for ms in sums]
    for column in steps.columns(timings):
        own = series.setdefault((column.label, column.origin), {})
        own[column.scheme] = [column.total(share) for share in SHARES]

    rows = [
        (label, origin, str(share), *pair)
        for (label, origin), own in series.items()
        for i, share in enumerate(SHARES)
        if any(pair := [own[scheme][i] if scheme in own else None for scheme in SCHEMES])
    ]
    labels, origins, shares, rsa, ecc = map(list, zip(*rows, strict=True))
    frame = pd.DataFrame(
        {
            "Series": labels,
            "Party": shares,
            "RSA-DAA (ms)": _cells(rsa),
            "ECC-DAA (ms)": _cells(ecc),
            "RSA / ECC": [_ratio(a, b) for a, b in zip(rsa, ecc, strict=True)],
            "origin": origins,
        }
    )
    note = (
        "Sums of the rows for which Table 1 prints a time. RSA-DAA's include one rogue entry. "
        "Where a device's file lacks one of those rows, its own total for the party is used."
    )
    return Table("totals", "Totals of Table 1, by party", frame, [note])


def _ratio(a: Time | None, b: Time | None) -> float:
    exact = a and b and a.low == a.high and 0 < b.low == b.high and a.stat == b.stat
    return a.low / b.low if a and b and exact else math.nan


def batching(timings: pd.DataFrame) -> Table:
    """The credential check with and without the paper's batching."""
    found = comparing.for_paper(timings, NAME)
    found = found[found["operation"].isin([SEPARATE, TWO_PRODUCTS, BATCHED])]
    found = found[found["step"].isna() & found["party"].isna()]
    apart = found[found["operation"] == SEPARATE].drop_duplicates("series")
    baseline = found["series"].map(apart.set_index("series")["value"]).astype(float)
    frame = pd.DataFrame(
        {
            "Series": found["series"],
            "Check": found["operation"],
            "Time (ms)": found["value"],
            "Deviation (ms)": found["deviation"],
            "n": found["n"],
            "Time saved (%)": 100 * (1 - found["value"] / baseline),
            "Speed gained (%)": 100 * (baseline / found["value"] - 1),
            "origin": found["origin"],
        }
    )
    note = (
        "Both percentages are against four pairings, each with its own final exponentiation. "
        "Checking each equation as one product of two needs no random exponents."
    )
    title = "Checking a credential with and without batching (not in the paper)"
    return Table("batching", title, frame.reset_index(drop=True), [note])


def communication() -> Table:
    """The steps, messages and bytes of each protocol. The paper compares these in words only."""
    rows = []
    for title, protocols in (("Join", ["join"]), ("Sign and Verify", ["sign", "verify"])):
        for scheme, label in SCHEMES.items():
            run = counting.protocol_steps(scheme, protocols)
            sent = [t for i, step in enumerate(run) for t in counting.transfers(step, run[i + 1 :])]
            bus = [t for t in sent if "TPM" in (t.sender, t.receiver)]
            network = [t for t in sent if {t.sender, t.receiver} != {"TPM", "Host"}]
            sizes = [n for link in (bus, network) for n in (len(link), sum(t.size for t in link))]
            rows.append((title, label, len(run), *sizes, "derived"))
    columns = ["Protocol", "Scheme", "Steps", "Messages, TPM", "Bytes, TPM"]
    columns += ["Messages, network", "Bytes, network", "origin"]
    note = (
        "Counted in a trace, with groupsig's encodings, a basename and a 9-byte message. “TPM” is "
        "the bus between TPM and Host; “network” is between the Host and the Issuer or Verifier."
    )
    title = "Messages and bytes (not in the paper)"
    return Table("communication", title, pd.DataFrame(rows, columns=columns), [note])


def imported_steps(timings: pd.DataFrame) -> Table:
    """Where each imported series was put, in its file's own words."""
    rows = []
    for column in steps.columns(timings):
        if column.origin == "measured":
            continue
        places = [
            (f"Table {number}, {slot.protocol}: {slot.step}", column.sources(slot))
            for number, scheme in TABLES.items()
            for slot in steps.slots(number)
            if scheme == column.scheme
        ]
        places += [
            (
                f"Totals: {share}",
                [row for row in column.total_sources(share) if pd.isna(row["step"])],
            )
            for share in SHARES
        ]
        rows += [(place, *row[PROVENANCE], row["origin"]) for place, used in places for row in used]
    frame = pd.DataFrame(rows, columns=["shown in", *PROVENANCE, "origin"])
    return Table("imported-steps", "Where the imported steps are shown", frame)
