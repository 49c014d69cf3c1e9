"""Keys from IBM's libgroupsig, for the variant `libgroupsig` of PS16 and KLAP20.

The way back is `bytes` of `key.gpk`, `member.key` or `manager.isk`. Signatures need no conversion.
"""

from groupsig.algebra import Backend
from groupsig.core.errors import DecodeError, ParameterError
from groupsig.core.tracing import untraced
from groupsig.schemes import Manager, Member, PublicKey, registry
from groupsig.schemes.common.arguments import wire_form
from groupsig.schemes.common.roles import inner
from groupsig.schemes.common.state import GroupState

__all__ = ["manager", "member", "public_key"]

_SCHEMES = {b"\4": "ps16", b"\5": "klap20"}


def public_key(data: bytes, *, backend: str | Backend | None = None) -> PublicKey:
    """A verifier's key from the library's group key, whose first byte names the scheme."""
    data = wire_form("a group key", data)
    if data[:1] not in _SCHEMES:
        raise DecodeError(
            "this is no group key of libgroupsig's PS16 or KLAP20, which begin with the byte 4 or "
            "5. The library exports base64, so decode that first."
        )
    mechanism = inner(registry.scheme(_SCHEMES[data[:1]], "bls12-381", "libgroupsig", backend))
    with untraced():
        return PublicKey(GroupState.first(mechanism, data, demo=False))


def member(key: PublicKey, data: bytes, name: str = "") -> Member:
    """A signer from the library's member key. Raises `ProtocolError` if it is not this group's."""
    group = _group(key)
    with untraced():
        secrets = group.codecs["key"].decode(wire_form("a member key", data))
        key.gpk.par.check_key(key.gpk, secrets)
    return Member(name, key, secrets)


def manager(key: PublicKey, issuer_key: bytes, opener_key: bytes = b"") -> Manager:
    """A manager from the library's keys, with an empty register. Only KLAP20 has an opener's."""
    data = wire_form("an issuer's key", issuer_key) + wire_form("an opener's key", opener_key)
    isk, gpk = _group(key).codecs["isk"].decode(data), key.gpk
    parts = (isk.issuer, isk.opener) if hasattr(isk, "opener") else (isk,)
    with untraced():
        for part in parts:
            for name, secret in part.fields().items():
                if gpk.g_hat**secret != getattr(gpk, name.upper()):
                    raise DecodeError(f"the secret {name} does not belong to this group key")
    return Manager(key, isk)


def _group(key: PublicKey) -> GroupState:
    if not isinstance(key, PublicKey):
        raise TypeError(f"expected a public key, not {type(key).__name__}")
    if inner(key).mechanism.variant != "libgroupsig":
        raise ParameterError(f"{key!r} is not of the variant libgroupsig")
    return inner(key)
