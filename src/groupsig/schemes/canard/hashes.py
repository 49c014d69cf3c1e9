"""The scheme's hashes, and two ways to turn their fields into bytes."""

import hashlib
from collections.abc import Sequence
from typing import Any

from groupsig.algebra import ModularGroup, Residue
from groupsig.core.encoding import shortest, u32
from groupsig.core.hashing import Fields, GroupHash, Hash, Hashing, xof
from groupsig.schemes.canard.parameters import Parameters

# Departure: α, β, bsn and the whole public key are hashed too, so that a proof cannot be moved to
# others. `compat` omits them.
H_U = Hash("U", "g h C1 d")
H_V = Hash("V", "a g C2 d")
H_W = Hash("W", "a g h C1 C2 d1 d2 alpha beta")
H_sign = Hash("sign", "a a0 g h T1 T2 T3 T4 d1 d2 d3 d4 d5 m bsn")
HL = GroupHash("base", "bsn")


class Framed(Hashing[Residue]):
    """The default. Departure: the Java framework concatenates, so two inputs could hash alike."""

    def __init__(self, params: Parameters, Zn: ModularGroup, gpk: Sequence[Any]) -> None:
        super().__init__("canard", 1 << params.k, gpk)
        self.Zn, self.base_bits = Zn, 2 * params.lp
        self._modulus_only = Hashing[Any]("canard", self.modulus, [Zn.n])

    def to_group(self, tag: str, fields: Fields) -> tuple[bytes, Residue]:
        preimage = self._modulus_only.preimage(tag, fields)
        digest = xof(preimage, (self.base_bits + 7) // 8)
        return preimage, self.Zn.element(int.from_bytes(digest) % self.Zn.n)


class Compat(Framed):
    """The layout of the draft standard's example and the Java framework, for test vectors only.

    Fields are run together as integers, so a signature on m is also one on 0x00‖m.
    """

    def encode(self, name: str, value: Any) -> bytes:
        return shortest(int.from_bytes(value) if isinstance(value, bytes) else int(value))

    def preimage(self, tag: str, fields: Fields) -> bytes:
        hashed = (name for name in fields if name not in ("alpha", "beta", "bsn"))
        return b"".join(self.encode(name, fields[name]) for name in hashed)

    def challenge(self, tag: str, fields: Fields) -> tuple[bytes, int]:
        preimage = self.preimage(tag, fields)
        return preimage, int.from_bytes(hashlib.sha256(preimage).digest()) % self.modulus

    def to_group(self, tag: str, fields: Fields) -> tuple[bytes, Residue]:
        bsn = self.encode("bsn", fields["bsn"])
        counters = range(1, (self.base_bits + 255) // 256 + 1)
        digest = b"".join(hashlib.sha256(bsn + u32(i)).digest() for i in counters)
        return bsn, self.Zn.element(int.from_bytes(digest) % self.Zn.n)
