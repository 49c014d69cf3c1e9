"""Test vectors: written from the trace of any registered scheme, and checked by replaying them.

>>> from groupsig import vectors
>>> vectors.check(vectors.generate("bls", "toy")).scheme
'bls'
"""

import os

from groupsig.core.files import file_name, write_atomically
from groupsig.vectors.checking import Agreement, check
from groupsig.vectors.differences import Difference, Mismatch
from groupsig.vectors.files import dumps, shipped_folder, validated
from groupsig.vectors.generating import generate
from groupsig.vectors.header import c_header
from groupsig.vectors.values import Json

__all__ = ["Agreement", "Difference", "Mismatch", "check", "generate", "shipped_folder", "write"]


def write(vectors: Json, path: str | os.PathLike[str]) -> None:
    """Save what `generate` returned: as a C header if the name ends in .h, and else as JSON."""
    if not isinstance(vectors, dict):
        raise TypeError(
            f"write(vectors, path) takes what generate returns, not {type(vectors).__name__}"
        )
    as_c = file_name(path).lower().endswith(".h")
    write_atomically(path, c_header(validated(vectors)) if as_c else dumps(vectors))
