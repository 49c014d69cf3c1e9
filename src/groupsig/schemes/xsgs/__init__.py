"""XSGS. `paper` has the scheme, `revocation` its updates, and `variants` cooperative signing."""

from groupsig.schemes.xsgs.revocation import Revocable
from groupsig.schemes.xsgs.variants import Cooperative

VARIANTS = (Revocable, Cooperative)
