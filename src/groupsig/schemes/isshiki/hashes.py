"""The scheme's hashes, and the Java framework's way to turn one of them into bytes."""

import hashlib
from collections.abc import Sequence
from typing import Any

from groupsig.algebra import Residue
from groupsig.core.encoding import shortest, u32
from groupsig.core.hashing import Fields, Hash, Hashing

# Each also covers the variant, the parameters and the public key. Departure: we use SHA-256 and our
# own framing, since the SHA-1 of Morioka et al. is broken and no source gives an encoding.
H_join1 = Hash("join1", "N C d")
H_join2 = Hash("join2", "N C x_double_prime A_prime h d D")
H_sign = Hash("sign", "E0 E1 E2 Acom Bcom V0 V1 V2 Vm Vr m")


class Compat(Hashing[None]):
    """The Java framework's sign hash, for test vectors only: SHA-1 over fields run together."""

    def __init__(
        self, modulus: int, lengths: Sequence[int], gpk: Sequence[Any], java_gpk: Sequence[Any]
    ) -> None:
        super().__init__("isshiki/compat", modulus, [*lengths, *gpk])  # the join has no Java form
        self._prefix = b"".join([*map(u32, lengths), *map(_java, java_gpk)])

    def challenge(self, tag: str, fields: Fields) -> tuple[bytes, int]:
        if tag != H_sign.tag:
            return super().challenge(tag, fields)
        preimage = self._prefix + b"".join(map(_java, fields.values()))
        return preimage, int.from_bytes(hashlib.sha1(preimage).digest()) % self.modulus


def _java(value: Any) -> bytes:
    return shortest(int(value)) if isinstance(value, int | Residue) else bytes(value)
