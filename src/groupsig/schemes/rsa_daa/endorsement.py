"""A TPM's endorsement key, used with RSAES-OAEP (RFC 8017): SHA-256, MGF1 and an empty label.

It is written out because libraries draw the primes and the seed themselves, so that a join could
not be replayed, and hide the powers that Table 1 times.
"""

import hashlib
from typing import Any

from groupsig.algebra import ModularGroup
from groupsig.core.encoding import u32
from groupsig.kit import DecodeError, GroupSignature, Rng, abort_unless, inverse

EXPONENT = 65537
_EMPTY_LABEL = hashlib.sha256(b"").digest()
_HASH_SIZE = len(_EMPTY_LABEL)


def generate(scheme: GroupSignature[Any], bits: int, rng: Rng) -> tuple[int, int]:
    """A modulus of this length, and its private exponent."""
    low, high = 3 << (bits // 2 - 2), 1 << bits // 2
    p = scheme.random_prime(rng, "EK_p", low, high, accept=lambda p: p % EXPONENT != 1)
    q = scheme.random_prime(rng, "EK_q", low, high, accept=lambda q: q % EXPONENT != 1 and q != p)
    return p * q, inverse(EXPONENT, (p - 1) * (q - 1))


def encrypt(Z: ModularGroup, message: bytes, rng: Rng) -> bytes:
    """One power with a 17-bit exponent, modulo the endorsement key."""

    block = _EMPTY_LABEL + (b"\x01" + message).rjust(Z.size - 2 * _HASH_SIZE - 1, b"\x00")
    seed = rng.bytes("oaep_seed", _HASH_SIZE)
    masked_block = _masked(block, seed)
    masked_seed = _masked(seed, masked_block)
    return bytes(Z.decode(b"\x00" + masked_seed + masked_block) ** EXPONENT)


def decrypt(Z: ModularGroup, d: int, ciphertext: bytes) -> bytes:
    """One full power. The time that Table 1 gives step 4.e suggests that its TPM used no CRT."""
    try:
        padded = bytes(Z.decode(ciphertext) ** d)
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
