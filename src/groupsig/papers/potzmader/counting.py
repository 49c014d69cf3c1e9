"""The operations of signing and verifying, counted in a trace of each."""

from collections import Counter
from functools import cache
from typing import Any

import pandas as pd

from groupsig.core.randomness import seeded
from groupsig.core.tracing import trace
from groupsig.papers import demo_groups
from groupsig.papers.potzmader.cases import BASENAME, CASES, FULL, PARTIAL, Case
from groupsig.schemes import Token

_MESSAGE = b"a message"


def operation_counts() -> pd.DataFrame:
    """One row per scheme and operation, and a column for each kind of work. Sizes do not matter."""
    smallest = {case.scheme: case for case in reversed(CASES)}
    rows = [
        {"scheme": scheme, "operation": operation, **counts}
        for scheme in sorted(smallest)
        for operation, counts in _traced(smallest[scheme]).items()
    ]
    frame = pd.DataFrame(rows).set_index(["scheme", "operation"]).fillna(0).astype(int)
    return frame[sorted(frame.columns, key=str.lower)].reset_index()


def of(counts: pd.DataFrame, scheme: str, operation: str) -> Counter[str]:
    row = counts.set_index(["scheme", "operation"]).T[scheme, operation]
    return Counter({str(name): int(count) for name, count in row.items() if count})


def text(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "nothing"


@cache
def _traced(case: Case) -> dict[str, Counter[str]]:
    manager, member = demo_groups.group(case.scheme, case.params, case.variant)
    scheme, rng, counts = case.load(), seeded(2), {}
    linking: dict[str, Any] = {"basename": BASENAME} if "link" in scheme.capabilities else {}

    tokens: dict[str, Token | None] = {"sign": None}
    if "precompute-partial" in scheme.capabilities:
        tokens[PARTIAL] = member.precompute(rng=rng)
    tokens[FULL] = member.precompute(full=True, rng=rng, **linking)
    for operation, token in tokens.items():
        with trace() as record:
            signature = member.sign(_MESSAGE, token=token, rng=rng, **linking)
        counts[operation] = record.counts()
    with trace() as record:
        manager.public_key.verify(_MESSAGE, signature, **linking)
    return counts | {"verify": record.counts()}
