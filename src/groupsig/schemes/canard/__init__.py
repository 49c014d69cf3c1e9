"""Canard et al. `paper` has the scheme, and `variants` the Java framework's hashing."""

from groupsig.schemes.canard.paper import Canard
from groupsig.schemes.canard.parameters import Parameters
from groupsig.schemes.canard.variants import Compat

__all__ = ["Parameters"]

VARIANTS = (Canard, Compat)
