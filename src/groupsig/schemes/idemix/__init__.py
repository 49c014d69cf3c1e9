"""Idemix: Camenisch-Lysyanskaya credentials over an RSA modulus, whose showings never link.

Read in this order: `parameters`, `keys`, `hashes`, `issue`, `show`, `verify`, `inequality`.

Sene, Ciss and Niang print no equations, and take theirs from Alpár's thesis, which was not at hand.
From memory it describes the IRMA project's protocol, so these follow IRMA's library gabi, whose
recorded proofs they verify. The inequalities and the 2048-bit lengths have no outside vector.
"""

from groupsig.schemes.idemix.mechanism import Idemix
from groupsig.schemes.idemix.parameters import Parameters

__all__ = ["Idemix", "Parameters"]
