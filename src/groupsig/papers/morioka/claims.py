"""Claims M1 to M8. They rest on the paper's tables, the circuit model and a trace, and no time."""

from functools import partial

import numpy as np
import pandas as pd

from groupsig.models import circuit
from groupsig.models.circuit.designs import USUAL_COUNTS
from groupsig.models.circuit.paper import LEVELS, OPERATIONS
from groupsig.papers import published
from groupsig.papers.morioka import results
from groupsig.papers.morioka.plan import NAME
from groupsig.papers.morioka.results import DESIGN
from groupsig.papers.paper import for_paper
from groupsig.papers.verdicts import Finding, judge
from groupsig.report.content import Claim
from groupsig.report.formats import number
from groupsig.report.series import whole_operations
from groupsig.report.times import Time

_SETTINGS = [(level, width) for level in LEVELS for width in (32, 64)]
_NO_EFFECT = 0.02  # a gain below this would not show on the paper's plots
_ROUNDING = 0.06  # what "350K", "9 KB" or "about 50K" may be off by
_POWER = "MOD / modular exp."

_prose = partial(published.value, NAME)


def claims(timings: pd.DataFrame | None = None) -> list[Claim]:
    """A verdict on each claim. Timings only add a remark to M8."""
    return [_m1(), _m2(), _m3(), _m4(), _m5(), _m6(), _m7(), _m8(timings)]


def _m1() -> Claim:
    found = circuit.explore([circuit.paper_graph(name) for name in OPERATIONS], DESIGN)
    numbers = "; ".join(
        f"{name} takes {number(ms)} ms, or {number(slowest)} ms with all data transfer"
        for name, ms, slowest in found[["operation", "ms", "with_transfer_ms"]].to_numpy()
    )
    holds = bool((found["with_transfer_ms"] < _prose("time")).all())
    high = circuit.paper_graph("verify", "high", 64).critical_path / 1e5
    return judge(
        "M1",
        "The circuit signs and verifies in under 0.1 s at 100 MHz.",
        [
            Finding(
                "the model, at the standard level with four 32-bit modular units", holds, numbers
            )
        ],
        f"At the high level, no design gets below {number(high)} ms, even with 64-bit RAM.",
        finding="At the standard level, the model signs in {} ms and verifies in {} ms on four "
        "modular units".format(*map(number, found["ms"]))
        + f"; the high level never gets below {number(high)} ms.",
        main=True,
    )


def _cycles(operation: str, level: str, width: int, **units: int) -> int:
    return circuit.schedule(circuit.paper_graph(operation, level, width), units).cycles


def _m2() -> Claim:
    findings, needed = [], list[int]()
    for level, width in _SETTINGS:
        enough = {}
        for name in OPERATIONS:
            unlimited = _cycles(name, level, width, MOD=len(circuit.paper_graph(name).nodes))
            enough[name] = next(
                n for n in range(1, 99) if _cycles(name, level, width, MOD=n) <= unlimited * 1.001
            )
        needed += enough.values()
        holds = max(enough.values()) <= 5
        numbers = "signing reaches full speed with {sign}, and verifying with {verify}"
        where = f"the model, {level} level, {width}-bit RAM"
        findings.append(Finding(where, holds, numbers.format(**enough)))
    return judge(
        "M2",
        "Four or five modular units reach full speed, and one design suits signing and verifying.",
        findings,
        "Full speed is within 0.1% of what any number of modular units gives, with one EC unit.",
        finding=f"In the model, signing and verifying reach full speed with {min(needed)} to "
        f"{max(needed)} modular units, over both levels and both RAM widths.",
        varying="setting",
    )


def _m3() -> Claim:
    findings, gains = [], {True: 0.0, False: 0.0}
    for level, width in _SETTINGS:
        gain = max(
            1
            - _cycles(name, level, width, MOD=count, EC=4, INT=2, HASH=2)
            / _cycles(name, level, width, MOD=count)
            for name in OPERATIONS
            for count in USUAL_COUNTS
        )
        expected = (level, width) == ("standard", 64)
        gains[expected] = max(gains[expected], gain)
        where = f"the model, {level} level, {width}-bit RAM"
        numbers = (
            f"they save up to {gain:.1%}, where the paper sees {'a' if expected else 'no'} gain"
        )
        findings.append(Finding(where, (gain > _NO_EFFECT) == expected, numbers))
    return judge(
        "M3",
        "More of the other units help only with 64-bit RAM at the standard level.",
        findings,
        "Four EC, two INT and two hash units against one of each; a saving under "
        f"{_NO_EFFECT:.0%} counts as none. At the high level with 64 bits, one EC unit only just "
        "keeps up, so there the result rests on the assumed cubic scaling of a multiplication.",
        finding=f"In the model they save up to {gains[True]:.0%} of the time at the standard level "
        f"with 64-bit RAM, and at most {gains[False]:.1%} elsewhere.",
        varying="setting",
    )


def _m4() -> Claim:
    one, two, four = (circuit.area({"EC": 1, "INT": 1, "MOD": count}) for count in (1, 2, 4))
    assert one.gates
    assert two.gates
    derived = {
        "gates-least": one.gates,
        "gates-most": four.gates,
        "ram-least": one.ram_bytes,
        "ram-most": four.ram_bytes,
        "gates-per-unit": two.gates - one.gates,
    }
    holds = all(abs((value or 0) / _prose(name) - 1) < _ROUNDING for name, value in derived.items())
    numbers = (
        "one to four modular units take {:,} to {:,} gates and {:,} to {:,} bytes, and each adds "
        "{:,} gates"
    )
    return judge(
        "M4",
        "The circuit has 350-500K gates and 6-9 KB of RAM; a modular unit adds about 50K gates.",
        [Finding("Table 4", holds, numbers.format(*derived.values()))],
        f"The paper's round figures are allowed {_ROUNDING:.0%}. Words are taken to have 32 bits.",
        finding=f"By Table 4, {numbers.format(*derived.values())}.",
    )


def _m5() -> Claim:
    findings, shares, with_inversions = [], [], []
    for operation, table in results.TABLES.items():
        rows = results.printed_rows(operation)
        cycles = (rows["cycles"] * rows["times"]).groupby(rows["mode"]).sum()
        share = 100 * cycles[_POWER] / cycles.sum()
        of_total = 100 * cycles[_POWER] / results.overhead(operation)[1]
        numbers = f"{share:.1f}% of the rows without transfer, {of_total:.1f}% of the printed total"
        holds = bool(share > _prose("exponentiation-share"))
        findings.append(Finding(f"Table {table} ({operation})", holds, numbers))
        shares.append(f"{share:.0f}%")
        both = cycles[_POWER] + cycles["MOD / multiplicative inv."]
        with_inversions.append(f"{both / cycles.sum():.0%}")
    return judge(
        "M5",
        "Run serially, exponentiation takes more than 80% of the time.",
        findings,
        "It is a near miss. With the inversions, which serve only the negative powers, the shares "
        f"are {' and '.join(with_inversions)}.",
        finding="By the paper's tables it takes {} of signing and {} of verifying, or {} and {} "
        "with the inversions.".format(*shares, *with_inversions),
        varying="table",
    )


def _m6() -> Claim:
    rows = pd.concat(map(results.printed_rows, OPERATIONS))
    rows = rows[rows["mode"] == _POWER].drop_duplicates("length")
    bits, cycles = rows["length"].str.removeprefix("(1024)^").astype(int), rows["cycles"]
    slope, offset = np.polyfit(bits, cycles, 1)
    off = (abs(slope * bits + offset - cycles) / cycles).max()
    ratios = results.table_3().frame["Products / (n1/m)^2"]
    return judge(
        "M6",
        "An exponentiation's cycles are O((n1/m)² · n2), for modulus, RAM and exponent widths "
        "n1, m and n2.",
        [
            Finding(
                "Tables 1 and 2",
                bool(off < 0.01),
                f"the {len(rows)} counts lie within {off:.2%} of a line, {slope:,.0f} cycles a bit",
            ),
            Finding(
                "Table 3's Montgomery product",
                bool(ratios.max() / ratios.min() < 1.05),
                f"at four sizes it makes {ratios.min():.2f} to {ratios.max():.2f} times (n1/m)² "
                "products of words",
            ),
        ],
        "The exponent lengths are the corrected ones. The paper prints cycles for one modulus and "
        "one width, so the square is tested on the listing's operations, and not on cycles.",
        finding=f"The printed cycles lie within {off:.2%} of a line in the exponent's length, and "
        f"a product takes {ratios.min():.2f} to {ratios.max():.2f} times (n1/m)² word products.",
    )


def _m7() -> Claim:
    steps = [int(results.printed_rows(name)["times"].sum()) for name in OPERATIONS]
    shares = [transfer / total for transfer, total in map(results.overhead, OPERATIONS)]
    counts, lengths = results.operation_counts(), results.exponent_lengths()
    differing = int((counts["published"] != counts["traced"]).sum())
    gap = int((lengths["nominal"] - lengths["traced"]).abs().max())
    return judge(
        "M7",
        "The algorithm has more than 70 steps, data transfer is a few per cent of the time, and "
        "the operations are those of Tables 1 and 2.",
        [
            Finding(
                "Tables 1 and 2",
                sum(steps) > _prose("steps") and max(shares) < 0.05,
                "{} + {} steps, and transfer is {:.1%} and {:.1%}".format(*steps, *shares),
            ),
            Finding(
                "a trace of isshiki, variant morioka",
                differing == 0 and gap <= 1,
                f"{len(counts) - differing} of {len(counts)} counts of curve and modular "
                f"operations agree, and the {len(lengths)} exponents are within {gap} bit of "
                "their nominal lengths",
            ),
        ],
        finding=f"The tables have {sum(steps)} steps, transfer is at most {max(shares):.1%}, and "
        f"{len(counts) - differing} of their {len(counts)} counts agree with a trace.",
    )


def _m8(timings: pd.DataFrame | None) -> Claim:
    here = []
    if timings is not None:
        own = whole_operations(for_paper(timings, NAME))
        own = own[(own["origin"] == "measured") & (own["params"] == "1024")]
        here = [
            f"{Time.of(row)} to {row['operation']}"
            for _, row in own[own["scheme"] == "isshiki"].iterrows()
        ]
    return judge(
        "M8",
        "The top clock is 150-200 MHz, and software takes 0.1-0.2 s on a 3 GHz PC.",
        [],
        "These describe the authors' netlist and program, which are not at hand.",
        f"For scale, the standard level on this machine: {', '.join(here)}." * bool(here),
        untested="The authors' netlist and program are not at hand"
        + f"; this machine takes {' and '.join(here)}" * bool(here),
    )
