"""The first line of every attack: is this the scheme that it is an attack on?"""

from typing import Any, cast

from groupsig.core.errors import Unsupported
from groupsig.schemes.common.credentials.public_key import IssuerPublicKey
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.roles import Facade, inner


def aimed_at(key: PublicKey | IssuerPublicKey, scheme: str, *variants: str) -> None:
    """Raise `Unsupported` unless the key is of this scheme, and of a variant if any are named."""
    if not isinstance(key, PublicKey | IssuerPublicKey):
        raise TypeError(f"expected a public key, not {type(key).__name__}")
    found = inner(cast(Facade[Any], key)).mechanism
    if found.name != scheme or (variants and found.variant not in variants):
        wanted = f"{scheme} ({', '.join(variants)})" if variants else scheme
        raise Unsupported(f"this attack is on {wanted}, not on {found.name} ({found.variant})")
