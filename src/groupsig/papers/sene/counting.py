"""Counts, which are the same on every machine: multiplications per party, and within one."""

from collections import Counter
from functools import cache

import pandas as pd

from groupsig.algebra import Edwards25519, backend
from groupsig.algebra.backends import Method
from groupsig.algebra.backends.edwards import ExtendedEdwards
from groupsig.algebra.backends.law import Raw
from groupsig.algebra.backends.methods import combine
from groupsig.algebra.backends.select import integers
from groupsig.algebra.backends.textbook import PrimeField
from groupsig.core.randomness import seeded
from groupsig.core.tracing import trace
from groupsig.papers.planning import double_and_add
from groupsig.papers.sene.cases import CASES, PAPER_SIZES

PARTS = {
    "issue, issuer": ("issue", "Issuer"),
    "issue, user": ("issue", "User"),
    "verify bare": ("verify_bare", "Verifier"),
    "show": ("show", "User"),
    "verify a showing": ("verify", "Verifier"),
}
SCALARS, BITS = 100, 160


def multiplications() -> pd.DataFrame:
    """For each case, the scalar multiplications or modular exponentiations in each part."""
    return pd.DataFrame(_traced(), columns=["scheme", "attributes", *PARTS])


@cache
def _traced() -> tuple[tuple[object, ...], ...]:
    rows = []
    for case in CASES:
        workload = case.workload(PAPER_SIZES[case.scheme], backend(tables=False), seeded(1))
        traces = {}
        for operation in dict(PARTS.values()):
            task = workload.task(operation)
            given = task.prepare()
            with trace() as traces[operation]:
                task.call(given)
        counts = [traces[operation].counts(party) for operation, party in PARTS.values()]
        rows.append((*case, *(each["EC mul"] + each["modexp"] for each in counts)))
    return tuple(rows)


class _Counting(ExtendedEdwards):
    """Algorithms 2 and 3, with a count of their calls."""

    def __init__(self) -> None:
        super().__init__(PrimeField(Edwards25519.p, integers(backend())), Edwards25519.d)
        self.calls: Counter[str] = Counter()

    def add(self, P1: Raw, P2: Raw) -> Raw:
        self.calls["additions"] += 1
        return super().add(P1, P2)

    def double(self, P: Raw) -> Raw:
        self.calls["doublings"] += 1
        return super().double(P)


@cache
def point_operations(method: Method) -> tuple[float, float]:
    """The mean doublings and additions in multiplying by a scalar of exactly BITS bits."""
    law, rng = _Counting(), seeded(7)
    P, arithmetic = law.load(Edwards25519().generator.xy), backend(double_and_add(), method=method)
    for _ in range(SCALARS):
        combine(law, [(P, rng.between("k", 2 ** (BITS - 1), 2**BITS))], arithmetic)
    return law.calls["doublings"] / SCALARS, law.calls["additions"] / SCALARS
