"""Tables 1 to 5 as printed, with rows derived from groupsig's code where it has an answer."""

import pandas as pd

from groupsig.core.randomness import seeded
from groupsig.papers import demo_groups, published
from groupsig.papers.potzmader import counting, side_by_side
from groupsig.papers.potzmader.cases import BASENAME, CASES, FULL, NAME, PARTIAL, SCHEMES, Case
from groupsig.papers.potzmader.sizing import scheme_bytes, source_bytes
from groupsig.report.content import Table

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
    shared = sum(map(source_bytes, ("core", "algebra", "schemes.common")))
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
    return table if rows is None else side_by_side.with_further_rows(table, rows)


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
    frame = counting.operation_counts().replace(labels).assign(origin="derived")
    note = (
        "Counted in a trace, with a linking base. PPC and FPC are the online part after partial "
        "and full precomputation. A challenge mul is one multiply-add; EC is Isshiki et al.'s "
        "curve, which has no pairing."
    )
    return Table("counts", "Operation counts (not in the paper)", frame, [note])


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
