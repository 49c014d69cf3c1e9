"""RSA-DAA. `paper` has the scheme, and `endorsement` a TPM's RSA key."""

from groupsig.kit import Rng
from groupsig.kit.forms import with_tables
from groupsig.schemes.rsa_daa.paper import GroupKey, RsaDaa, Trapdoor
from groupsig.schemes.rsa_daa.parameters import Parameters

__all__ = ["Parameters"]


class Prepared(RsaDaa):
    """The same equations. The key's proof is hundreds of powers, so its bases get tables first."""

    def choose_key(self, demo: bool, issuer_name: bytes, rng: Rng) -> tuple[GroupKey, Trapdoor]:
        gpk, secret = super().choose_key(demo, issuer_name, rng)
        return with_tables(gpk), secret


VARIANTS = (Prepared,)
