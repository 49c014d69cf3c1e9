"""Chen and Li's group signature with verifier-local revocation, with Bringer and Patey's patch.

Testing a revocation token takes one power and no pairing. Read in this order: `keys`, `join`,
`sign`, `verify`, `dispute`.

The equations are recalled. Bringer and Patey's paper confirms only that they changed the scheme to
complete its proof, and that the test needs no pairing. That the change is R4 is recalled too. The
denial is the standard proof of unequal logarithms, and the paper's dispute may differ.
"""

from groupsig.schemes.chen_li.mechanism import ChenLi

__all__ = ["ChenLi"]
