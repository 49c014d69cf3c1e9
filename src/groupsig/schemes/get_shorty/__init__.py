"""The group signature of Bichsel, Camenisch, Neven, Smart and Warinschi, "Get shorty" (SCN 2010).

It has no encryption: a signature is a randomised credential, and the manager opens it by trying
every member. Read in this order: `keys`, `join`, `sign`, `verify`, `opening`.

All equations are recalled. No text or implementation was found to confirm them.
"""

from groupsig.schemes.get_shorty.mechanism import GetShorty

__all__ = ["GetShorty"]
