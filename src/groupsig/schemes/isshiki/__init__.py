"""Isshiki. `paper` has the scheme, `revocation` its updates, and `variants` two more forms."""

from groupsig.schemes.isshiki.parameters import Parameters
from groupsig.schemes.isshiki.revocation import Revocable
from groupsig.schemes.isshiki.variants import Compat, Morioka

__all__ = ["Parameters"]

VARIANTS = (Revocable, Morioka, Compat)
