"""A TPM's endorsement key, used with RSAES-OAEP (RFC 8017): SHA-256, MGF1 and an empty label.

It is written out because libraries draw the primes and the seed themselves, so that a join could
not be replayed, and hide the powers that Table 1 times.
"""

import hashlib

from groupsig.algebra import ModularGroup, inverse, random_prime
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Integer, u32
from groupsig.core.errors import DecodeError
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.rsa_daa.keys import GroupKey

EXPONENT = 65537
_EMPTY_LABEL = hashlib.sha256(b"").digest()
_HASH_SIZE = len(_EMPTY_LABEL)


class EndorsementKey(Message[GroupKey]):
    """The modulus of a TPM's RSA key."""

    EK: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"EK": Integer(gpk.params.lEK)}

    def __post_init__(self) -> None:
        bits = self.context.params.lEK
        if self.EK.bit_length() != bits or self.EK % 2 == 0:
            raise DecodeError(f"an endorsement key is an odd number of {bits} bits")


class Tpm(Record, secret=True):
    """A TPM as it leaves the factory."""

    EK: int
    d: int
    DAAseed: bytes
    cnt: int = 0


@step("Endorse", party="Manufacturer")
def manufacture(gpk: GroupKey, *, rng: Rng) -> tuple[EndorsementKey, Tpm]:
    """Make a TPM. This comes before the paper's Join."""
    half, backend = gpk.params.lEK // 2, gpk.Zn.backend

    def prime(name: str, other: int = 0) -> int:
        def usable(p: int) -> bool:
            return p % EXPONENT != 1 and p != other

        return random_prime(rng, name, 3 << (half - 2), 1 << half, accept=usable, backend=backend)

    p = prime("EK_p")
    q = prime("EK_q", p)
    d = inverse(EXPONENT, (p - 1) * (q - 1))
    return EndorsementKey(gpk, p * q), Tpm(p * q, d, rng.bytes("DAAseed", 32))


def encrypt(gpk: GroupKey, EK: int, message: bytes, rng: Rng) -> bytes:
    """One power with a 17-bit exponent."""
    Z = ModularGroup(EK, gpk.Zn.backend)

    block = _EMPTY_LABEL + (b"\x01" + message).rjust(Z.size - 2 * _HASH_SIZE - 1, b"\x00")
    seed = rng.bytes("oaep_seed", _HASH_SIZE)
    masked_block = _masked(block, seed)
    masked_seed = _masked(seed, masked_block)
    return bytes(Z.decode(b"\x00" + masked_seed + masked_block) ** EXPONENT)


def decrypt(gpk: GroupKey, tpm: Tpm, ciphertext: bytes) -> bytes:
    """One full power. The time that Table 1 gives step 4.e suggests that its TPM used no CRT."""
    Z = ModularGroup(tpm.EK, gpk.Zn.backend)
    try:
        padded = bytes(Z.decode(ciphertext) ** tpm.d)
    except DecodeError:  # under a larger key; it fails below like any other
        padded = b"\xff" * Z.size

    masked_seed, masked_block = padded[1 : 1 + _HASH_SIZE], padded[1 + _HASH_SIZE :]
    block = _masked(masked_block, _masked(masked_seed, masked_block))
    label, rest = block[:_HASH_SIZE], block[_HASH_SIZE:].lstrip(b"\x00")
    abort_unless(
        padded[0] == 0 and label == _EMPTY_LABEL and rest[:1] == b"\x01",
        "endorsement-decrypt",
        "the Issuer's nonce was not encrypted to this TPM's endorsement key",
    )
    return rest[1:]


def _masked(data: bytes, seed: bytes) -> bytes:
    """data ⊕ MGF1(seed)."""
    blocks = range(len(data) // _HASH_SIZE + 1)
    mask = b"".join(hashlib.sha256(seed + u32(i)).digest() for i in blocks)
    return bytes(a ^ b for a, b in zip(data, mask, strict=False))
