"""The paper's tables as printed, with rows derived from groupsig's code, and further ones."""

import importlib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from groupsig import timings
from groupsig.bench.memory import COUNTED
from groupsig.core.randomness import seeded
from groupsig.core.tracing import Trace, trace
from groupsig.papers import atlas, demo_groups, published, words
from groupsig.papers.paper import for_paper
from groupsig.papers.potzmader import related_work
from groupsig.papers.potzmader.plan import (
    BASENAME,
    CASES,
    FOR_TABLE_5,
    FULL,
    NAME,
    PARTIAL,
    SCHEMES,
    Case,
)
from groupsig.papers.rounds import source_of
from groupsig.report.content import Table
from groupsig.report.series import has_purpose, whole_operations
from groupsig.schemes import Token
from groupsig.timings.comparison.lineup import BN_CURVES_OF_256_BITS

SERVER = "EPYC VM, Java"
"""The one imported device of which we know what it is: its timings are in data/devices/."""


_BOARDS = (
    atlas.Build("odroid-c2", "MIRACL Core C 64-bit -O3"),
    atlas.Build("raspberry-pi-3", "MIRACL Core C 32-bit -O3"),
    atlas.Build("esp32-wroom", "wolfSSL FastMath"),
    atlas.Build("stm32wb55", "wolfSSL 4.4.1 assembly"),
)
"""Each has RSA and a curve in one library, so its schemes stand on arithmetic of one quality."""


@cache
def boards() -> pd.DataFrame:
    """Signing and verifying on a few boards of the atlas, by the cost model, as `placed` has it."""
    targets = [":".join(filter(None, [case.scheme, case.params, case.variant])) for case in CASES]
    found = atlas.modelled(_BOARDS, targets)
    return placed(found[found["operation"].isin(["sign", "verify"]) & found["party"].isna()])


def placed(timings: pd.DataFrame) -> pd.DataFrame:
    """The whole operations of the three schemes, each with its `size` and its `group` label.

    A size that the paper lacks, or none at all, makes a group of its own.
    """
    found = whole_operations(for_paper(timings, NAME))
    found = found[found["canonical_scheme"].isin(list(SCHEMES))]
    found = found[~has_purpose(found, FOR_TABLE_5)]
    sizes = [  # the paper's "256" is a size, which any of these curves meets
        "256" if params in BN_CURVES_OF_256_BITS else params
        for params in found["canonical_params"].fillna("size not stated")
    ]
    schemes = found["canonical_scheme"].map(SCHEMES)
    groups = [f"{scheme}, {size}" for scheme, size in zip(schemes, sizes, strict=True)]
    return found.assign(size=sizes, group=groups)


_CAPABILITIES = {
    "Linkable": "link",
    "Openable": "open",
    "CU": "revoke-update",
    "PKR": "revoke-key",
    "BL": "revoke-pseudonym",
    "SR": "revoke-signature",
}
_SETUPS = (
    "Setups. ASIC: 0.25 µm, 100 MHz. FPGA: Xilinx Virtex-6. TPM: an emulated TPM on a 33 MHz "
    "ARMv7 (corrected: an ARM7TDMI, by Chen, Page and Smart), with a 2.4 GHz Core2-6600 host. "
    "WSN: MICAz and TelosB sensor nodes, with a 1.4 GHz Core2Duo host. PHONE: HTC Desire, 1 GHz. "
    "MPC: Core Duo LV L2400, 1.66 GHz. MPC*: the same, assuming the pairing times of Naehrig et "
    "al. BPPC: Core2Duo, 2.93 GHz."
)


def table_1() -> Table:
    """The schemes' features: as printed, and as groupsig's schemes state them."""
    printed, notes = published.table(NAME, "1")
    derived = []
    for name, case in {case.scheme: case for case in CASES}.items():
        scheme = case.load()
        derived.append(
            {
                key: "yes" if has in scheme.capabilities else "no"
                for key, has in _CAPABILITIES.items()
            }
            | {
                "Scheme": SCHEMES[name],
                "Cryptosystems": ", ".join(scheme.info.cryptosystems),
                "Assumptions": ", ".join(scheme.info.assumptions),
            }
        )
    legend = (
        "Linking is optional. Revocation: CU, credential update; PKR, private-key revocation; BL, "
        "blacklisting; SR, signature revocation. Derived rows are read from groupsig's schemes."
    )
    return Table("table-1", "Table 1. The schemes", _paired(printed, derived), [legend, *notes])


def table_2() -> Table:
    """The paper's three phones."""
    return Table("table-2", "Table 2. The paper's phones", *published.table(NAME, "2"))


def table_3() -> Table:
    """The parameter sets: as printed, and as groupsig runs them."""
    printed, notes = published.table(NAME, "3")
    derived = [
        {
            "Scheme": SCHEMES[case.scheme],
            "Set": case.size,
            "Parameters": _parameters(case, symbols),
            "Strength (bits)": _strength(case),
        }
        for case, symbols in zip(CASES, printed["Parameters"], strict=True)
    ]
    legend = (
        "Derived rows are the sets that groupsig runs, with today's estimate of their strength."
    )
    title = "Table 3. Parameters and security strength"
    return Table("table-3", title, _paired(printed, derived), [legend, *notes])


def table_4() -> Table:
    """The size of the authors' compiled Java, and of groupsig's Python source."""
    printed, notes = published.table(NAME, "4")
    shared = sum(map(source_bytes, ("core", "algebra", "kit", "schemes.common")))
    shared -= source_bytes("schemes.common.credentials")  # which no signature scheme uses
    own = {title: scheme_bytes(name) for name, title in SCHEMES.items()}
    sizes = {title: shared + size for title, size in own.items()}
    sizes |= {"Complete set": shared + sum(own.values()), "Framework": shared}
    derived = {f"{name} (KB)": str(round(size / 1000)) for name, size in sizes.items()}
    legend = (
        "Compiled Java and commented Python source are different measures, so compare within a "
        "row. A scheme's size includes framework code: in the paper the part that it needs, and "
        "in the derived row all of it."
    )
    frame = _paired(printed, [{"Code": "groupsig, as Python source", **derived}])
    return Table("table-4", "Table 4. Code size", frame, [legend, *notes])


def table_5(rows: pd.DataFrame | None = None) -> Table:
    """Timings that the paper quotes from other work, and the same schemes' in timing `rows`."""
    printed, notes = published.table(NAME, "5")
    estimates = "The rows of Manulis et al. are estimates, not measurements."
    title = "Table 5. Other published results"
    table = Table("table-5", title, printed, [estimates, _SETUPS, *notes])
    return table if rows is None else related_work.with_further_rows(table, rows)


def sizes() -> Table:
    """The length of a real signature in each case. The paper has no such table."""
    rows = []
    for case in CASES:
        member = demo_groups.group(case.scheme, case.params, case.variant).member
        basename = BASENAME if "link" in case.load().capabilities else None
        signature = member.sign(b"", basename=basename, rng=seeded(1))
        rows.append((SCHEMES[case.scheme], case.size, len(bytes(signature)), "derived"))
    frame = pd.DataFrame(rows, columns=["Scheme", "Set", "Signature (bytes)", "origin"])
    note = "In groupsig's encoding; with a linking base where the scheme has one."
    return Table("sizes", "Signature sizes (not in the paper)", frame, [note])


def counts() -> Table:
    """The traced operations behind claims P1 to P3. The paper has no such table."""
    labels = {"scheme": SCHEMES, "operation": {PARTIAL: "sign, PPC", FULL: "sign, FPC"}}
    costly = operation_counts().drop(columns=["EC add", "G1 add", "modinv", "modmul"])
    frame = costly.replace(labels).assign(origin="derived")
    note = (
        "Counted in a trace, with a linking base. PPC and FPC are the online part after partial "
        "and full precomputation. A challenge mul is one multiply-add; EC is Isshiki et al.'s "
        "curve, which has no pairing. Additions, single products and inversions are left out."
    )
    return Table("counts", "Operation counts (not in the paper)", frame, [note])


def word_counts() -> Table:
    """Thousands of word multiplications in each case, which no machine can change."""
    rows = [
        (case.label, *(words.thousands(_traced(case)[op].operations) for op in ("sign", "verify")))
        for case in CASES
    ]
    frame = pd.DataFrame(rows, columns=["Case", "Sign", "Verify"]).assign(origin="modelled")
    title = "Thousands of word multiplications (not in the paper)"
    return Table("word-counts", title, frame, [words.METHOD])


def _paired(printed: pd.DataFrame, derived: list[dict[str, str]]) -> pd.DataFrame:
    """Each derived row under the printed row of the same position."""
    both = pd.concat([printed, pd.DataFrame(derived).assign(origin="derived")])
    return both.sort_index(kind="stable", ignore_index=True).fillna("")


def _parameters(case: Case, printed: str) -> str:
    params = case.load().params
    if case.scheme == "ecc-daa":
        return f"the curve {params.name}, |p| = {params.curve.p.bit_length()}"
    symbols = [assignment.split(" = ")[0] for assignment in printed.split(", ")]
    fields = {"ε": "epsilon", "Ke'": "Ke_prime"}
    return ", ".join(f"{name} = {getattr(params, fields.get(name, name))}" for name in symbols)


def _strength(case: Case) -> str:
    strength = case.load().params.strength
    return f"{strength.estimated}, but broken" if strength.broken else str(strength.estimated)


_MESSAGE = b"a message"


def operation_counts() -> pd.DataFrame:
    """One row per scheme and operation, and a column for each kind of work. Sizes do not matter."""
    smallest = {case.scheme: case for case in reversed(CASES)}
    rows = [
        {"scheme": scheme, "operation": operation, **record.counts()}
        for scheme in sorted(smallest)
        for operation, record in _traced(smallest[scheme]).items()
    ]
    frame = pd.DataFrame(rows).set_index(["scheme", "operation"]).fillna(0).astype(int)
    return frame[sorted(frame.columns, key=str.lower)].reset_index()


def counts_of(counts: pd.DataFrame, scheme: str, operation: str) -> Counter[str]:
    row = counts.set_index(["scheme", "operation"]).T[scheme, operation]
    return Counter({str(name): int(count) for name, count in row.items() if count})


def counts_text(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "nothing"


@cache
def _traced(case: Case) -> dict[str, Trace]:
    manager, member = demo_groups.group(case.scheme, case.params, case.variant)
    scheme, rng, traces = case.load(), seeded(2), {}
    linking: dict[str, Any] = {"basename": BASENAME} if "link" in scheme.capabilities else {}

    tokens: dict[str, Token | None] = {"sign": None}
    if "precompute-partial" in scheme.capabilities:
        tokens[PARTIAL] = member.precompute(rng=rng)
    tokens[FULL] = member.precompute(full=True, rng=rng, **linking)
    for operation, token in tokens.items():
        with trace() as record:
            signature = member.sign(_MESSAGE, token=token, rng=rng, **linking)
        traces[operation] = record
    with trace() as record:
        manager.public_key.verify(_MESSAGE, signature, rng=rng, **linking)
    return traces | {"verify": record}


_PEAKS = {"sign": "Sign, peak (kB)", "verify": "Verify, peak (kB)"}


def footprint(rows: pd.DataFrame) -> Table:
    """Peak memory of signing and verifying, from the rows of `measure`, and each source's size."""
    own = timings.summary(rows[rows["source"] == source_of(NAME)], metric="memory")
    own = own[own["party"].isna()]
    peaks = {(r["scheme"], r["params"], r["operation"]): r["max"] for r in own.to_dict("records")}
    table = [
        {
            "Scheme": SCHEMES[case.scheme],
            "Set": case.size,
            **{
                column: peaks.get((case.scheme, case.params, operation), float("nan")) / 1000
                for operation, column in _PEAKS.items()
            },
            "Python source (kB)": round(scheme_bytes(case.scheme) / 1000),
            "origin": "measured",
        }
        for case in CASES
    ]
    series = ", ".join(own["implementation"].unique()) or "nothing: no memory was measured"
    notes = [
        "These are Python's figures, and do not compare with the paper's Java heap or classes.dex.",
        f"A peak is {COUNTED}. An empty cell was not measured. Measured on {series}.",
        "The size of the source is derived. It is the scheme's own package, with its comments and "
        "all its variants. Table 4 adds the shared code.",
    ]
    title = "Peak memory and source size in Python (not in the paper)"
    return Table("footprint", title, pd.DataFrame(table), notes)


def scheme_bytes(name: str) -> int:
    return source_bytes(f"schemes.{name.replace('-', '_')}")


@cache
def source_bytes(package: str) -> int:
    folder = Path(str(importlib.import_module(f"groupsig.{package}").__file__)).parent
    # Read as text, so that a checkout's line endings do not count.
    return sum(len(path.read_text(encoding="utf-8").encode()) for path in folder.rglob("*.py"))
