"""ECC-DAA as a TPM 2.0 can run it, byte-compatible with the C library xaptum/ecdaa on bn-p256.

`protocol` has the scheme, `role` the TPM's three commands, and `layouts` the C library's bytes.
`transport`, `codes` and `commands` talk to a real TPM.
"""

from groupsig.algebra import Backend
from groupsig.core.tracing import untraced
from groupsig.schemes import registry
from groupsig.schemes.common.arguments import wire_form
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.roles import inner
from groupsig.schemes.common.state import GroupState
from groupsig.schemes.ecc_daa.tpm2.commands import CURVE, Tpm

__all__ = ["Tpm", "public_key"]


def public_key(data: bytes, *, backend: str | Backend | None = None) -> PublicKey:
    """A verifier's key from the 354 bytes that xaptum/ecdaa writes. `bytes(key.gpk)` gives them."""
    mechanism = inner(registry.scheme("ecc-daa", CURVE, "tpm2", backend))
    with untraced():
        group = GroupState.first(mechanism, wire_form("an issuer's public key", data), demo=False)
        mechanism.scheme.check_key(group.gpk)
    return PublicKey(group)
