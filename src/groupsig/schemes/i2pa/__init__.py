"""I2PA (reconstruction). `paper` has our recollection of it, and `variants` our repair."""

from groupsig.schemes.i2pa.paper import I2pa
from groupsig.schemes.i2pa.parameters import Parameters
from groupsig.schemes.i2pa.variants import Repaired

__all__ = ["Parameters"]

VARIANTS = (Repaired, I2pa)
