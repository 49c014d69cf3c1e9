"""I2PA (reconstruction), after Sene, Ciss and Niang, I2PA: An Efficient ABC for IoT (2019).

The protocol sections of that paper could not be obtained, so no equation here is confirmed by it.
`reconstructed` is our recollection of it. It is insecure, and is for timing and teaching; its flaws
are findings about the recollection, not about the published scheme. `repaired` is our own.

Read in this order: `parameters`, `keys`, `knowledge`, `reconstructed`, `repaired`.
"""

from groupsig.schemes.i2pa.mechanism import I2pa
from groupsig.schemes.i2pa.parameters import Parameters

__all__ = ["I2pa", "Parameters"]
