"""The paper's nine cases: three schemes, each with 1, 5 and 10 of its attributes.

The standard library is enough to import this.
"""

import csv
from typing import NamedTuple

from groupsig import algebra, schemes
from groupsig.bench.credentials import CredentialWorkload
from groupsig.core.files import data_folder
from groupsig.core.randomness import Rng

NAME = "sene"
I2PA = "I2PA (reconstruction)"
SCHEMES = {"i2pa": I2PA, "uprove": "U-Prove", "idemix": "Idemix"}
COUNTS = (1, 5, 10)
TODAY = "today's sizes"
PAPER_SIZES = {"i2pa": "edwards25519-160", "uprove": "edwards25519-160", "idemix": "1024"}
TODAY_SIZES = {"i2pa": "edwards25519", "uprove": "edwards25519", "idemix": "2048"}


def attributes_text(count: int | None) -> str:
    if count is None:
        return "attributes not stated"
    return f"{count} attribute{'' if count == 1 else 's'}"


def group_label(scheme: str, count: int | None) -> str:
    return f"{SCHEMES[scheme]}, {attributes_text(count)}"


class Case(NamedTuple):
    scheme: str
    attributes: int

    def workload(
        self, params: str | schemes.ParameterSet, backend: algebra.Backend, rng: Rng | None = None
    ) -> CredentialWorkload:
        """Credentials on the paper's a_0, a_1, …, shown with every attribute hidden."""
        values = {row["name"]: int(row["value"]) for row in _read("attributes")[: self.attributes]}
        # The paper does not say which is the user's secret. A U-Prove token has none among them.
        options = {} if self.scheme == "uprove" else {"secret": values.pop("a0")}
        variant = "reconstructed" if self.scheme == "i2pa" else None
        scheme = schemes.scheme(self.scheme, params, variant, backend)
        return CredentialWorkload(scheme, rng, values, (), **options)


CASES = tuple(Case(scheme, count) for count in COUNTS for scheme in SCHEMES)


def printed(figure: int, kind: str) -> dict[Case, float]:
    """The values of one kind that the text gives for a figure."""
    return {
        Case(row["scheme"], int(row["attributes"])): float(row["value"])
        for row in _read("values")
        if (row["figure"], row["kind"]) == (str(figure), kind)
    }


def _read(name: str) -> list[dict[str, str]]:
    text = (data_folder() / "published" / NAME / f"{name}.csv").read_text(encoding="utf-8")
    return list(csv.DictReader(line for line in text.splitlines() if not line.startswith("#")))
