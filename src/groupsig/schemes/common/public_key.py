"""The verifier's side. A public key is immutable, and a verifier holds no other state."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from groupsig.core.errors import ParameterError
from groupsig.core.randomness import Rng, source
from groupsig.kit.arguments import only_bytes
from groupsig.schemes.common.arguments import Encoded, wire_form
from groupsig.schemes.common.batches import verify_batch
from groupsig.schemes.common.envelope import Envelope
from groupsig.schemes.common.roles import Facade
from groupsig.schemes.common.state import GroupState, blacklisted


@dataclass(frozen=True, init=False, repr=False, eq=False)
class PublicKey(Facade[GroupState]):
    """A group's public key in one epoch."""

    gpk: Any
    """The key's numbers, under the paper's names."""
    group_id: bytes
    epoch: int
    """How many credential updates lie behind it."""
    demo: bool
    """Whether it was made for demonstration, with the shipped primes if it needs any."""

    _lacks = "attributes commitments commitment verify_bare apply decode_proof"
    _instead = "that is for credential schemes, and this key verifies signatures"

    def __init__(self, group: GroupState) -> None:
        shown = {field.name: getattr(group, field.name) for field in fields(self)}
        vars(self).update(shown, _inner=group)

    def verify(
        self,
        msg: bytes,
        sig: Encoded,
        *,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> None:
        """Return None, or raise `InvalidSignature`, `Revoked` or `DecodeError`."""
        group = self._inner
        group.verified(group.request(msg, basename, nonce, revoked), sig, rng)

    def verify_batch(
        self,
        signed: Iterable[tuple[bytes, Encoded]],
        *,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        rng: Rng | None = None,
    ) -> None:
        """Verify (message, signature) pairs together. `InvalidBatch` names every bad one."""
        group = self._inner
        group.mechanism.require("batch")
        pairs = []
        for pair in signed if isinstance(signed, Iterable) else [signed]:
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise TypeError("a batch takes pairs; write verify_batch([(msg, sig), ...])")
            msg, sig = pair
            pairs.append((group.request(msg, basename, nonce, ()), wire_form("a signature", sig)))
        verify_batch(group.mechanism, self.gpk, pairs, source(rng))

    def judge(
        self,
        msg: bytes,
        sig: Encoded,
        accusation: Encoded,
        *,
        identity: bytes,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> None:
        """Return None if the accusation proves that the member with this `identity` signed."""
        group = self._inner
        group.mechanism.require("judge")
        evidence = group.evidence(accusation, "an accusation", "accusation")
        signed = group.as_signed(msg, sig, rng, basename, nonce, revoked)
        upk = group.mechanism.decode_identity(self.gpk, only_bytes("an identity", identity))
        group.mechanism.on("judge", self.gpk, *signed, upk=upk, accusation=evidence)

    def acquit(
        self,
        msg: bytes,
        sig: Encoded,
        accusation: Encoded,
        denial: Encoded,
        *,
        identity: bytes,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> None:
        """Return None if the denial proves that the accused, with this `identity`, did not sign."""
        group = self._inner
        group.mechanism.require("deny")
        evidence = {
            "accusation": group.evidence(accusation, "an accusation", "accusation"),
            "denial": group.evidence(denial, "a denial", "denial"),
        }
        signed = group.as_signed(msg, sig, rng, basename, nonce, revoked)
        upk = group.mechanism.decode_identity(self.gpk, only_bytes("an identity", identity))
        group.mechanism.on("acquit", self.gpk, *signed, upk=upk, **evidence)

    def pseudonym(
        self,
        msg: bytes,
        sig: Encoded,
        *,
        basename: bytes,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> bytes:
        """Verify, and return the signer's pseudonym under this basename. Equal means linked."""
        group = self._inner
        group.mechanism.require("link")
        if basename is None:
            raise ParameterError("a signature without a basename has no pseudonym to link or list")
        signature = group.verified(group.request(msg, basename, nonce, revoked), sig, rng)
        return group.mechanism.pseudonym(self.gpk, signature)

    def revoked_key(self, member: Any) -> Envelope:
        """An entry for a member whose key has leaked. It holds that key, and exposes its past."""
        group = self._inner
        group.mechanism.require("revoke-key")
        if not isinstance(getattr(member, "public_key", None), PublicKey) or not hasattr(
            member, "key"
        ):
            raise TypeError(f"revoked_key takes a member, not {type(member).__name__}")
        if member.public_key.group_id != self.group_id:
            raise ParameterError(f"{member.name!r} is a member of another group")
        secret = group.mechanism.run("leaked_key", gpk=member.public_key.gpk, key=member.key)
        return group.sealed("revoke-key", secret)

    def revoked_pseudonym(
        self,
        msg: bytes,
        sig: Encoded,
        *,
        basename: bytes,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> Envelope:
        """Verify, and return an entry that bars the signer under this basename alone."""
        group = self._inner
        group.mechanism.require("revoke-pseudonym")
        name = self.pseudonym(msg, sig, basename=basename, nonce=nonce, revoked=revoked, rng=rng)
        return group.sealed("revoke-pseudonym", blacklisted(basename, name))

    def revoked_signature(
        self,
        msg: bytes,
        sig: Encoded,
        *,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> Envelope:
        """Verify, and return an entry against which every later signer must give a proof."""
        group = self._inner
        group.mechanism.require("revoke-signature")
        signature = group.verified(group.request(msg, basename, nonce, revoked), sig, rng)
        listed = group.mechanism.run("listed_signature", gpk=self.gpk, sigma=signature)
        return group.sealed("revoke-signature", listed)

    def updated(self, update: Encoded) -> "PublicKey":
        """The next epoch's key. Take updates from the manager alone, as you took the key."""
        group = self._inner
        gpk = group.mechanism.run("update_key", gpk=self.gpk, update=group.update(update))
        return PublicKey(group.next(gpk))

    def __bytes__(self) -> bytes:
        group = self._inner
        return bytes(group.envelope("public key", bytes(self.gpk)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PublicKey) and bytes(self) == bytes(other)

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __repr__(self) -> str:
        return f"<public key of {self._inner.description()}>"
