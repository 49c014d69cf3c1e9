"""The paper's tables as printed, and beside them what the model and a trace give."""

from functools import cache

import pandas as pd

from groupsig import schemes
from groupsig.core.randomness import seeded
from groupsig.core.tracing import trace
from groupsig.models import circuit, traces
from groupsig.models.circuit.paper import LEVELS, OPERATIONS
from groupsig.models.circuit.units import CLOCK_HZ
from groupsig.papers import published
from groupsig.papers.morioka.montgomery import montgomery_product
from groupsig.papers.morioka.plan import NAME
from groupsig.report.content import Table

DESIGN = {"MOD": 4}
"""Very likely the paper's own: one to four units span its range of gates and RAM (inferred)."""
_SCHEME = ("isshiki", "1024", "morioka")
TABLES = {"sign": "1", "verify": "2"}
MODE = "Sub-IP / operation mode"

_TRACED_AS = {
    "EC / scalar mult.": "EC mul",
    "EC / point add.": "EC add",
    "MOD / modular mult.": "modmul",
    "MOD / modular exp.": "modexp",
    "MOD / multiplicative inv.": "modinv",
}
_SIGNATURES = 8  # a random exponent is short of its nominal length half of the time
_SOURCE = (
    "(1024)^b is a 1024-bit base with a b-bit exponent. The table was retyped from OCR text, so a "
    "wrong digit may be the OCR's and not the authors'."
)


def table_1() -> Table:
    """The operations of signing, at the standard level."""
    frame, notes = published.table(NAME, "1")
    return Table("table-1", "Table 1. The operations of signing", frame, [_SOURCE, *notes])


def table_2() -> Table:
    """The operations of verifying, at the standard level."""
    frame, notes = published.table(NAME, "2")
    return Table("table-2", "Table 2. The operations of verifying", frame, [_SOURCE, *notes])


def table_3() -> Table:
    """The paper's listing of a Montgomery product, run at each size, with its work counted."""
    rng, rows = seeded(1), []
    for n1, m in ((1024, 32), (1024, 64), (2048, 32), (2048, 64)):
        n = rng.between("n", 1 << (n1 - 1), 1 << n1) | 1
        x, y = rng.between("x", 0, n), rng.between("y", 0, n)
        product = montgomery_product(x, y, n, m)
        is_right = (product.value << n1) % n == x * y % n
        rows.append(
            {
                "Modulus n1": n1,
                "Word m": m,
                "Equals plain arithmetic": "yes" if is_right else "no",
                "Inner steps": product.inner_steps,
                "Word products": product.word_products,
                "Products / (n1/m)^2": product.word_products / (n1 / m) ** 2,
                "Accumulator bits": product.accumulator_bits,
                "origin": "derived",
            }
        )
    note = (
        "The paper's Table 3 is a listing: the inner loop of a Montgomery product. groupsig "
        "completes it and runs it on random operands. With k = n1/m words it makes 2k^2 + k "
        "products of two words. The paper's circuit starts an inner step every two cycles."
    )
    return Table("table-3", "Table 3. The Montgomery product, run", pd.DataFrame(rows), [note])


def table_4() -> Table:
    """Gates and RAM of each unit, in a 130 nm standard cell library."""
    return Table("table-4", "Table 4. The size of each unit", *published.table(NAME, "4"))


def optima() -> pd.DataFrame:
    """The proven shortest schedules, in cycles, by `level`, `width`, `operation` and `MOD`."""
    numbers = dict.fromkeys(["width", "MOD", "cycles"], int)
    return published.read(NAME, "optima").astype(numbers)


def designs(clock_hz: float = CLOCK_HZ) -> Table:
    """One to six modular units at the standard level, under each way of scheduling."""
    frame = circuit.explore([circuit.paper_graph(name) for name in OPERATIONS], clock_hz=clock_hz)
    best = optima().query("level == 'standard' and width == 32").set_index(["operation", "MOD"])
    optimum = frame.join(best["cycles"].rename("optimum"), on=["operation", "MOD"])["optimum"]
    frame = frame.assign(lower_bound_ms=1000 * optimum / clock_hz).drop(
        columns=["EC", "INT", "HASH"]
    )
    headings = {
        "operation": "Operation",
        "MOD": "Modular units",
        "cycles": "Cycles",
        "ms": "Paper's rule (ms)",
        "critical_path_ms": "Critical-path rule (ms)",
        "lower_bound_ms": "Optimum (ms)",
        "with_transfer_ms": "With transfer (ms)",
        "gates": "Gates",
        "ram_bytes": "RAM (bytes)",
    }
    note = (
        f"Model output, at {clock_hz / 1e6:g} MHz with 32-bit RAM and one of each other unit. The "
        "paper's scheduler ignores data transfer; adding all of it is a pessimistic bound."
    )
    return Table("designs", "Designs (not in the paper)", frame.rename(columns=headings), [note])


def counts() -> Table:
    """The paper's counts beside those of groupsig's `isshiki`, variant `morioka`."""
    frame = operation_counts()
    frame = frame.rename(columns={"published": "Times (published)", "traced": "Traced (derived)"})
    return Table("counts", "The paper's operations and groupsig's (not in the paper)", frame)


def exponents() -> Table:
    """The corrected exponent lengths beside those that real signatures have."""
    headings = {"nominal": "Bits (corrected)", "traced": "Traced (derived)"}
    frame = exponent_lengths().rename(columns=headings)
    note = (
        "A traced length is the longest in eight signatures. The paper allows one bit for a "
        "carry in four of the verifier's exponents, which an honest signature almost never has."
    )
    return Table("exponents", "Exponent lengths (not in the paper)", frame, [note])


def printed_rows(operation: str) -> pd.DataFrame:
    """The arithmetic of Table 1 or 2 as numbers: `mode`, corrected `length`, `cycles`, `times`."""
    table, _ = published.table(NAME, TABLES[operation])
    table = table[table["Times"] != ""]
    corrected = table["Bit length, corrected"]
    return pd.DataFrame(
        {
            "mode": table[MODE],
            "length": corrected.where(corrected != "", table["Bit length"]),
            "cycles": table["CLK cycles"].map(_cycles),
            "times": table["Times"].astype(int),
        }
    )


def overhead(operation: str) -> tuple[int, int]:
    """The printed cycles of the data transfer, and the printed total."""
    transfer, total = published.read(NAME, f"table-{TABLES[operation]}")["CLK cycles"].iloc[-2:]
    return _cycles(transfer), _cycles(total)


def _cycles(printed: str) -> int:
    return int(printed.strip("(<)").replace(",", ""))  # a bound is taken at its value


def operation_counts() -> pd.DataFrame:
    """How often each large operation runs: by the tables, and in a trace."""
    found = []
    for operation, runs in _runs().items():
        printed = printed_rows(operation).groupby("mode")["times"].sum()
        for mode, name in _TRACED_AS.items():
            count = sum(work.name == name for work in runs[0])
            found.append((operation, mode, printed[mode], count))
    return pd.DataFrame(found, columns=["operation", MODE, "published", "traced"])


def exponent_lengths() -> pd.DataFrame:
    """Each exponent's nominal length, and the longest that a few traced signatures gave it."""
    found = []
    for operation, runs in _runs().items():
        lengths = [[work.bits for work in run if work.name == "modexp"] for run in runs]
        longest = sorted(map(max, zip(*lengths, strict=True)))
        nominal = sorted(LEVELS["standard"].exponents(operation).items(), key=lambda e: e[1])
        found += [(operation, *power, bits) for power, bits in zip(nominal, longest, strict=True)]
    return pd.DataFrame(found, columns=["operation", "power", "nominal", "traced"])


@cache
def _runs() -> dict[str, list[list[traces.Work]]]:
    rng = seeded(1)
    manager = schemes.scheme(*_SCHEME).setup(demo=True, rng=rng)
    member = manager.join("member", rng=rng)
    runs: dict[str, list[list[traces.Work]]] = {operation: [] for operation in OPERATIONS}
    for _ in range(_SIGNATURES):
        with trace() as signing:
            signature = member.sign(b"", rng=rng)
        with trace() as verifying:
            manager.public_key.verify(b"", signature)
        runs["sign"].append(traces.work_in(signing))
        runs["verify"].append(traces.work_in(verifying))
    return runs
