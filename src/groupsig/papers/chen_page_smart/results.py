"""Tables 1a to 1d, and what follows from them.

Each takes timing rows, or the series that `papers.series` makes of them.
"""

import math
from typing import Any, NamedTuple

import pandas as pd

from groupsig.papers import published, words
from groupsig.papers.chen_page_smart import steps, tpm
from groupsig.papers.chen_page_smart.plan import (
    BATCHED,
    EITHER,
    GIVEN,
    NAME,
    NONE,
    PARAMS,
    ROGUE_LISTS,
    SCHEMES,
    SEPARATE,
    TWO_PRODUCTS,
    rogue_operation,
)
from groupsig.papers.chen_page_smart.steps import PAPER, PARTIES, SHARES, TABLES, Share
from groupsig.papers.paper import for_paper
from groupsig.report.content import Table
from groupsig.report.series import PROVENANCE
from groupsig.report.sources import NAMES
from groupsig.report.times import Time

_READING = (
    "A measured time is a mean, and in its column the TPM's steps ran on the same processor as "
    "the others. The paper's ran on a simulated 33 MHz ARM7TDMI. An empty cell was not timed."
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
    notes = [_READING, tpm.simulated().note]
    for column in tpm.simulated().columns:
        if column.scheme == TABLES[number]:
            seconds = [t.low / 1000 if (t := column.time(slot)) else math.nan for slot in slots]
            beside = list(frame.columns).index("TPM (published)") + 1
            frame.insert(beside, "TPM, simulated (modelled, s)", seconds)
    for column in steps.columns(timings):
        sources = [column.sources(slot) for slot in slots]
        if column.scheme != TABLES[number] or not any(sources):
            continue
        frame[f"{column.label} ({column.origin}, ms)"] = _cells([column.time(s) for s in slots])
        if rsa and column.origin != "measured":
            notes.append(_IMPORTED_ROGUES)
        if any(len(parts) > 1 for parts in sources):
            notes.append(_COMMANDS)
    frame["note"] = printed["note"]
    notes = [*dict.fromkeys(notes), *remarks]
    return Table(f"table-{number}", f"Table {number}. {title}", frame, notes)


def step_operations() -> Table:
    """The costly operations in each step of Table 1, from a trace."""
    rows = [
        (SCHEMES[slot.scheme], slot.protocol.capitalize(), slot.step + case, work, "derived")
        for number in TABLES
        for slot in steps.slots(number)
        for case in [{NONE: ", no basename", GIVEN: ", basename"}.get(slot.basename, "")]
        if (work := steps.work(steps.step_of(slot)))
    ]
    frame = pd.DataFrame(rows, columns=["Scheme", "Protocol", "Step", "Operations", "origin"])
    return Table("step-operations", "What each step computes (not in the paper)", frame, [_POWERS])


def _cells(times: list[Time | None]) -> list[Any]:
    """Numbers, unless a bound or a median among them needs words."""
    if all(time is None or (time.exact and time.stat != "median") for time in times):
        return [math.nan if time is None else time.low for time in times]
    return ["" if time is None else str(time) for time in times]


class Total(NamedTuple):
    """One series' time for one party's share, or for a whole protocol, in each scheme."""

    series: str
    origin: str
    party: str
    times: dict[str, Time]
    rows: dict[str, list[pd.Series]]  # the series that add up to each


WHOLE = {protocol: f"All parties, {protocol}" for protocol in ("join", "sign", "verify")}


def all_totals(timings: pd.DataFrame) -> list[Total]:
    """The paper's, the simulated TPM's, and each device's."""
    found: dict[tuple[str, str], dict[str, Total]] = {}

    def add(label: str, origin: str, party: str, scheme: str, time: Time, *rows: pd.Series) -> None:
        own = found.setdefault((label, origin), {})
        total = own.setdefault(party, Total(label, origin, party, {}, {}))
        if scheme in total.times:  # never pool two series
            add(label, origin, f"{party}, again", scheme, time, *rows)
        else:
            total.times[scheme], total.rows[scheme] = time, list(rows)

    for scheme in SCHEMES:
        sums = {share: steps.published_total(scheme, share) for share in SHARES}
        for share, ms in sums.items():
            add(PAPER, "derived", str(share), scheme, Time(ms, ms))
        for protocol, party in WHOLE.items():
            ms = sum(sums[share] for share in _shares(protocol, NONE))
            add(PAPER, "derived", party, scheme, Time(round(ms, 2), round(ms, 2)))
    columns = [*tpm.simulated().columns, *steps.columns(timings)]
    for share in SHARES:
        for column in columns:
            if time := column.total(share):
                behind = column.total_sources(share)
                add(column.label, column.origin, str(share), column.scheme, time, *behind)
    whole = for_paper(timings, NAME)
    whole = whole[whole["step"].isna() & whole["party"].isna() & (whole["status"] == "ok")]
    by_name = {(column.label, column.origin, column.scheme): column for column in columns}
    for _, row in whole[whole["canonical_scheme"].isin(list(SCHEMES))].iterrows():
        protocol, _, case = str(row["canonical_operation"]).partition(" ")
        if protocol in WHOLE and case in ("", "(basename)"):
            label, origin, scheme = name = row["series"], row["origin"], row["canonical_scheme"]
            time = Time.of(row)
            if time.stat == "sample" and name in by_name:  # as in our own rounds, which time steps
                shares = _shares(protocol, GIVEN if case else NONE)
                parts = [part for share in shares if (part := by_name[name].total(share))]
                time = Time.total(parts) if len(parts) == len(shares) else time
            add(label, origin, WHOLE[protocol] + " with basename" * bool(case), scheme, time, row)
    return [total for own in found.values() for total in own.values()]


def _shares(protocol: str, basename: str) -> list[Share]:
    return [s for s in SHARES if s.protocol == protocol and s.basename in (EITHER, basename)]


def other_sizes(total: Total) -> str:
    """Its parameters, where they are not the paper's or are not known to be."""
    sizes = {s: rows[0]["canonical_params"] for s, rows in total.rows.items() if rows}
    named = ("size not stated" if pd.isna(p) else p for s, p in sizes.items() if p != PARAMS[s])
    return ", ".join(dict.fromkeys(named))


def totals(timings: pd.DataFrame) -> Table:
    """Each party's time in each protocol, and all parties' together: RSA-DAA against ECC-DAA."""
    found = all_totals(timings)
    rsa, ecc = ([total.times.get(scheme) for total in found] for scheme in SCHEMES)
    frame = pd.DataFrame(
        {
            "Series": [total.series for total in found],
            "Party": [
                t.party + (f" ({sizes})" if (sizes := other_sizes(t)) else "") for t in found
            ],
            "RSA-DAA (ms)": _cells(rsa),
            "ECC-DAA (ms)": _cells(ecc),
            "RSA / ECC": [_ratio(a, b) for a, b in zip(rsa, ecc, strict=True)],
            "origin": [total.origin for total in found],
        }
    )
    behind = (row for total in found for rows in total.rows.values() for row in rows)
    frame.attrs["series"] = {tuple(row[NAMES].fillna("")) for row in behind}
    note = (
        "Sums of the rows for which Table 1 prints a time. RSA-DAA's include one rogue entry. "
        "Where a device's file lacks one of those rows, its own total for the party is used. A "
        "time for all parties is a device's own for the whole operation. The paper's is the sum of "
        "the parties, and so is that of a device which timed the whole only once."
    )
    return Table("totals", "Totals of Table 1, by party", frame, [note, tpm.simulated().note])


def _ratio(a: Time | None, b: Time | None) -> float:
    exact = a and b and a.exact and b.exact and b.low > 0 and a.stat == b.stat
    return a.low / b.low if a and b and exact else math.nan


def batching(timings: pd.DataFrame) -> Table:
    """The credential check with and without the paper's batching."""
    found = for_paper(timings, NAME)
    found = found[found["operation"].isin([SEPARATE, TWO_PRODUCTS, BATCHED])]
    found = found[found["step"].isna() & found["party"].isna()]
    apart = found[found["operation"] == SEPARATE].drop_duplicates("series")
    baseline = found["series"].map(apart.set_index("series")["value"]).astype(float)
    frame = pd.DataFrame(
        {
            "Series": found["series"],
            "Check": found["operation"],
            "Time (ms)": _cells([Time.of(row) for _, row in found.iterrows()]),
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
            run = steps.protocol_steps(scheme, protocols)
            sent = [t for i, step in enumerate(run) for t in steps.transfers(step, run[i + 1 :])]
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


def word_counts() -> Table:
    """Thousands of word multiplications for each party, which no machine can change."""

    def work(scheme: str, share: Share) -> int:
        own = (steps.step_of(slot) for slot in steps.slots_of(scheme, share))
        return words.thousands(operation for step in own for operation in step.operations)

    rows = [(str(share), *(work(scheme, share) for scheme in SCHEMES)) for share in SHARES]
    frame = pd.DataFrame(rows, columns=["Party", *SCHEMES.values()]).assign(origin="modelled")
    title = "Thousands of word multiplications (not in the paper)"
    return Table("word-counts", title, frame, [words.METHOD])


def imported_steps(timings: pd.DataFrame) -> Table | None:
    """Where each imported series was put, in its file's own words, if there is one."""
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
    return Table("imported-steps", "Where the imported steps are shown", frame) if rows else None


def rogue_times(timings: pd.DataFrame) -> pd.DataFrame:
    """The series of verifications against rogue lists, each with its number of `entries`."""
    found = for_paper(timings, NAME)
    entries = found["operation"].map({rogue_operation(n): n for n in ROGUE_LISTS})
    whole = found["step"].isna() & found["party"].isna() & found["value"].notna()
    found = found.assign(entries=entries)[entries.notna() & whole]
    return found[found["scheme"].isin(list(SCHEMES))].astype({"entries": int})
