"""Table 5's missing half: its eight schemes on one machine. Each call takes timing rows."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from groupsig.bench import revocation
from groupsig.papers import published
from groupsig.papers.potzmader.plan import FOR_TABLE_5, NAME, TABLE_5_PARAMS
from groupsig.report.content import Table
from groupsig.report.figure import Figure
from groupsig.report.series import has_purpose, paper_of
from groupsig.survey import entries, plots, tables
from groupsig.survey.entries import (
    OFFLINE,
    ONLINE,
    SIGN,
    SIGNATURE,
    VERIFY,
    Entry,
    cautions_on_strength,
)

_PRINTED_AS = {
    "isshiki": "Isshiki",
    "boneh-shacham": "Boneh-Shacham",
    "get-shorty": "Bichsel",
    "rsa-daa": "RSA-DAA",
    "ecc-daa": "ECC-DAA",
    "xsgs": "XSGS",
    "camenisch-groth": "Camenisch-Groth",
    "chen-li": "Chen-Li",
}
_METHOD = (
    "Measured rows are means in Python, taken in turns in one run, without fixed-base tables, "
    "basename or revocation. They compare with each other, and not with other machines' rows. One "
    "machine plays TPM and host. XSGS's online and offline rows split one signer's work, whereas "
    "the printed ones time a sensor node that a host helps."
)


def with_further_rows(printed: Table, rows: pd.DataFrame) -> Table:
    """The printed table, then this machine's rows, then the imported devices'."""
    found = _entries(rows)
    if not found:
        return printed
    further = []
    for entry in found:
        split = {ONLINE: ", online signing", OFFLINE: ", offline signing"}
        kinds = {SIGN: ""} | (split if entry.scheme == "xsgs" else {})
        timed = [kind for kind in kinds if kind in entry.times]
        for kind in timed or [SIGN] * (VERIFY in entry.times):
            size = entry.sizes.get(SIGNATURE)
            further.append(
                {
                    "Class": "This machine" if entry.origin == "measured" else "Imported",
                    "Source": "groupsig" if entry.origin == "measured" else entry.source,
                    "Remarks": ", ".join(filter(None, [entry.implementation, entry.params])),
                    "Scheme": entry.title + kinds[kind],
                    "Setup": entry.device,
                    "Strength (bits)": entry.bits,
                    "Sign (ms)": str(entry.times.get(kind, "")),
                    "Verify (ms)": str(entry.times.get(VERIFY, "")),
                    "Size (B)": "" if size is None else f"{size:.0f}",
                    "origin": entry.origin,
                }
            )
    columns = list(printed.frame)
    columns.insert(columns.index("origin"), "Size (B)")
    frame = pd.DataFrame([*printed.frame.to_dict("records"), *further], columns=columns).fillna("")
    frame.attrs["series"] = [series for entry in found for series in entry.series]
    strength = "In the further rows, size is the signature's, and for this machine it is derived. "
    strength += tables.STRENGTH
    notes = [*[_METHOD] * any(e.origin == "measured" for e in found), strength, *printed.notes]
    title = f"{printed.title}, and the same schemes here"
    return replace(printed, title=title, frame=frame, notes=notes)


def table_5_costs(rows: pd.DataFrame) -> Table:
    """What Table 5 leaves out: real strength, sizes and operation counts."""
    own = [entry for entry in _entries(rows) if entry.origin == "measured"]
    printed = published.read(NAME, "table-5")
    lines = []
    for entry in own:
        quoted = printed[printed["Scheme"].str.startswith(_PRINTED_AS[str(entry.scheme)])]
        has_list = not revocation.LISTS.isdisjoint(entry.features or ())
        lines.append(
            {
                "Scheme": entry.title,
                "Printed bits": ", ".join(quoted["Strength (bits)"].unique()),
                "Run on": entry.params,
                "Bits today": entry.bits,
                "Size (B)": entry.sizes.get(SIGNATURE),
                "Sign": entry.work(SIGN),
                "Verify": entry.work(VERIFY),
                "Per revoked member": entry.work_per_revoked if has_list else "no list",
                "origin": "derived",
            }
        )
    notes = [
        "Printed bits are published: Table 5's, for the quoted work's own parameters.",
        tables.STRENGTH,
        *cautions_on_strength(own),
        tables.COUNTED,
    ]
    frame = pd.DataFrame(lines or {"Scheme": [], "origin": []})
    title = "Table 5's schemes: strength, size and work (not in the paper)"
    return Table("table-5-costs", title, frame, notes)


def size_against_time(rows: pd.DataFrame) -> Figure:
    """Table 5's schemes, by the size of a signature and the time to make and to verify one."""
    return _marked(plots.size_against_time(_entries(rows)))


def verify_against_revoked(rows: pd.DataFrame) -> Figure:
    """Table 5's schemes, as more members are revoked. The paper measures with none."""
    return _marked(plots.verify_against_revoked(_entries(rows)))


def _marked(figure: Figure) -> Figure:
    title = f"{figure.title}, for Table 5's schemes (not in the paper)"
    return replace(figure, title=title, width=None)


def _entries(rows: pd.DataFrame) -> Sequence[Entry]:
    """Of what groupsig measured for a report, here or elsewhere, only this table's own series."""
    shown = has_purpose(rows, FOR_TABLE_5) | paper_of(rows).isna()
    found = entries.from_rows(rows[shown], TABLE_5_PARAMS)
    suffix = f", {FOR_TABLE_5}"  # which in this table goes without saying
    return [replace(e, implementation=e.implementation.removesuffix(suffix)) for e in found]
