"""What stands behind a `PublicKey`: all that the three roles do with a group's key."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from groupsig.core.checks import abort_unless, require
from groupsig.core.encoding import Basename, Bytes, Codec, Reader, frame, write
from groupsig.core.errors import DecodeError, ParameterError, Revoked, Unsupported
from groupsig.core.randomness import Rng, source
from groupsig.kit.arguments import only_bytes
from groupsig.kit.definitions import CAPABILITIES
from groupsig.kit.forms import with_tables
from groupsig.schemes.common.arguments import Encoded, wire_form
from groupsig.schemes.common.envelope import GROUP_ID_SIZE, Envelope
from groupsig.schemes.common.mechanism import Request, SignatureMechanism

_ENTRIES = ("revoke-key", "revoke-pseudonym", "revoke-signature", "revoke-member")


@dataclass(frozen=True, repr=False, eq=False)
class GroupState:
    """One group in one epoch. It seals and opens stored values, and checks what callers ask."""

    mechanism: SignatureMechanism[Any]
    gpk: Any
    group_id: bytes
    epoch: int
    demo: bool

    @classmethod
    def first(cls, mechanism: SignatureMechanism[Any], gpk: Encoded, demo: bool) -> Self:
        # Through its bytes, so that a new key meets the same checks as a received one.
        data = bytes(gpk)
        group_id = hashlib.sha256(data).digest()[:GROUP_ID_SIZE]
        return cls(mechanism, mechanism.decode_key(data), group_id, 0, demo)

    @classmethod
    def decoded(cls, mechanism: SignatureMechanism[Any], head: Envelope, data: bytes) -> Self:
        return cls(mechanism, mechanism.decode_key(data), head.group_id, head.epoch, head.demo)

    def next(self, gpk: Any) -> Self:
        return replace(self, gpk=with_tables(gpk), epoch=self.epoch + 1)

    def description(self) -> str:
        chosen = self.mechanism
        return (
            f"{chosen.name} ({chosen.params.name}, {chosen.variant}) group {self.group_id.hex()}, "
            f"epoch {self.epoch}{', demo key: not secret' if self.demo else ''}"
        )

    @cached_property
    def codecs(self) -> Mapping[str, Codec]:
        return {"revoke-pseudonym": Bytes(), **self.mechanism.codecs(self.gpk)}

    def envelope(self, kind: str, body: bytes) -> Envelope:
        chosen = self.mechanism
        names = (chosen.name, chosen.params.name, chosen.variant)
        return Envelope(None, kind, *names, self.group_id, self.epoch, self.demo, body)

    def sealed(self, kind: str, value: Any) -> Envelope:
        return self.envelope(kind, write(self.codecs[kind], value))

    def unsealed(self, value: Encoded, what: str, *kinds: str) -> tuple[Envelope, Any]:
        envelope = Envelope.opened(value, self.mechanism, what, *kinds)
        if envelope.group_id != self.group_id:
            raise DecodeError(f"expected {what} for this group, but this is another group's")
        if envelope.kind in CAPABILITIES:
            self.mechanism.require(envelope.kind)
        reader = Reader(envelope.body, envelope.kind)
        content = reader.read("body", self.codecs[envelope.kind])
        reader.finish()
        return envelope, content

    def evidence(self, value: Encoded, what: str, kind: str) -> Any:
        envelope, content = self.unsealed(value, what, kind)
        if envelope.epoch != self.epoch:
            raise ParameterError(
                f"this is {what} from epoch {envelope.epoch}, but the key is in epoch "
                f"{self.epoch}. Use the key under which the signature was made."
            )
        return content

    def update(self, update: Encoded) -> Any:
        self.mechanism.require("revoke-update")
        envelope, content = self.unsealed(update, "an update", "revoke-update")
        abort_unless(
            envelope.epoch == self.epoch + 1,
            "update-order",
            f"this update leads to epoch {envelope.epoch}, but the key is in epoch {self.epoch}. "
            "Apply each update once, in order.",
        )
        return content

    def basename(self, basename: bytes | None) -> bytes | None:
        if basename is None:
            return None
        self.mechanism.require("link")
        return only_bytes("a basename", basename)

    def entries(self, revoked: Iterable[Encoded]) -> list[tuple[Any, ...]]:
        """The decoded entries: a tuple for each kind."""
        if isinstance(revoked, bytes | str) or not isinstance(revoked, Iterable):
            raise TypeError("revoked takes a list of entries; write revoked=[entry]")
        found: dict[str, list[Any]] = defaultdict(list)
        for entry in revoked:
            if self.mechanism.capabilities.isdisjoint(_ENTRIES):
                raise Unsupported(f"{self.mechanism.name} has no revocation lists")
            envelope, content = self.unsealed(entry, "a revocation entry", *_ENTRIES)
            found[envelope.kind].append(content)
        return [tuple(found[kind]) for kind in _ENTRIES]

    def barred(self, entries: Iterable[bytes], basename: bytes) -> list[bytes]:
        """The pseudonyms that these entries bar under one basename."""
        head = frame(Basename().encode(basename))
        return [entry[len(head) + 4 :] for entry in entries if entry.startswith(head)]

    def request(
        self, msg: bytes, basename: bytes | None, nonce: bytes | None, revoked: Iterable[Encoded]
    ) -> Request:
        only_bytes("a message", msg)
        if nonce is not None:
            self.mechanism.require("nonce")
            only_bytes("a nonce", nonce)
        listed = () if isinstance(revoked, tuple) and not revoked else self.entries(revoked)
        return Request(msg, self.basename(basename), nonce, *listed)

    def as_signed(
        self,
        msg: bytes,
        sig: Encoded,
        rng: Rng | None,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
    ) -> tuple[Any, Request]:
        """Verify for an opening or a dispute, which go on although the signer has been listed.

        Only listed signatures count, since the signature holds a proof for each of them.
        """
        asked = self.request(msg, basename, nonce, revoked)
        request = Request(msg, basename, nonce, revoked_signatures=asked.revoked_signatures)
        return self.verified(request, sig, rng), request

    def verified(self, request: Request, sig: Encoded, rng: Rng | None) -> Any:
        """The only way in which a signature is verified, so that none skips a revocation list."""
        mechanism = self.mechanism
        if request.revoked_pseudonyms and request.basename is None:
            raise ParameterError(
                "revoked= holds pseudonyms, which bar a signer only under their basename. Pass "
                "that basename=, and have the signer use it, or leave those entries out."
            )
        signature = mechanism.decode_signature(self.gpk, wire_form("a signature", sig), request)
        mechanism.on("verify", self.gpk, signature, request, rng=source(rng))
        if request.revoked_pseudonyms and request.basename is not None:
            name = blacklisted(request.basename, mechanism.pseudonym(self.gpk, signature))
            require(
                name not in request.revoked_pseudonyms,
                "blacklist",
                "the signer's pseudonym under this basename is on the blacklist",
                Revoked,
            )
        return signature


def blacklisted(basename: bytes, pseudonym: bytes) -> bytes:
    """What a blacklist holds for one signer."""
    return frame(Basename().encode(basename), pseudonym)
