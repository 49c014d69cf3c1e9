"""The signer's side."""

from collections.abc import Iterable
from typing import Any

from groupsig.core.encoding import Bytes, Reader, Text, frame, write
from groupsig.core.messages import Message
from groupsig.core.randomness import Rng, source
from groupsig.core.tracing import untraced
from groupsig.kit.arguments import only_flag
from groupsig.kit.forms import with_tables
from groupsig.schemes.common.arguments import Encoded
from groupsig.schemes.common.envelope import Envelope
from groupsig.schemes.common.mechanism import SignatureMechanism
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.roles import Role, UnsupportedCall, inner
from groupsig.schemes.common.state import GroupState
from groupsig.schemes.common.tokens import Token, spend


class Member(Role):
    """One member of a group, with its secrets. `bytes(member)` holds them too."""

    _lacks = "attributes show insecure_bare"
    _instead = "that is for credential schemes. A group's member has sign(msg)"

    def __init__(self, name: str, public_key: PublicKey, key: Any) -> None:
        self.name = name
        self._mechanism = inner(public_key).mechanism
        self._adopt(public_key, key)

    def _adopt(self, public_key: PublicKey, key: Any) -> None:
        codec = inner(public_key).codecs["key"]
        self.key = with_tables(codec.decode(codec.encode(key)))  # a copy, under this public key
        """The member's secret numbers, under the paper's names."""
        self.public_key = public_key
        """The group's key, as of the last update that this member applied."""

    def sign(
        self,
        msg: bytes,
        *,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        token: Token | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> Message:
        """Sign for the group. Signatures under one basename are linkable; without one, none is.

        Of `revoked`, only listed signatures concern a signer, so the verifier's list will do.
        """
        group, key = inner(self.public_key), self.key  # once: another thread may apply an update
        mechanism, gpk, rng = self._mechanism, group.gpk, source(rng)
        request = group.request(msg, basename, nonce, revoked)
        if token is None:
            return mechanism.sign(gpk, key, request, rng)
        mechanism.require("precompute")
        held = spend(token, self, group.epoch, basename)
        if not token.full:
            held = mechanism.precompute_fully(gpk, key, held, basename, rng)
        return mechanism.sign(gpk, key, request, rng, held)

    def precompute(
        self, *, full: bool = False, basename: bytes | None = None, rng: Rng | None = None
    ) -> Token:
        """Do one signature's heavy work before its message is known.

        A partial token serves any basename, unless one is given. A full token also does the
        basename's share, and is tied to it. A scheme without basenames has full tokens only.
        """
        group, key = inner(self.public_key), self.key
        mechanism, gpk, rng = self._mechanism, group.gpk, source(rng)
        mechanism.require("precompute")
        basename = group.basename(basename)
        full = only_flag("full", full) or "precompute-partial" not in mechanism.capabilities
        state = mechanism.precompute(gpk, key, rng)
        if full:
            state = mechanism.precompute_fully(gpk, key, state, basename, rng)
        return Token(self, group.epoch, state, full=full, basename=basename)

    @property
    def identity(self) -> bytes:
        """The public key by which a judge knows this member.

        A judge must have it from the member: a manager who may choose it can accuse anybody.
        """
        if self._mechanism.capabilities.isdisjoint({"judge", "deny"}):
            raise UnsupportedCall(*self._mechanism.lacks("judge").args)
        with untraced():
            return self._mechanism.identity(self.public_key.gpk, self.key)

    def deny(
        self,
        msg: bytes,
        sig: Encoded,
        *,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> Envelope:
        """Verify, and prove that another key made the signature. The true signer cannot."""
        self._mechanism.require("deny")
        group = inner(self.public_key)
        signed = group.as_signed(msg, sig, rng, basename, nonce, revoked)
        denial = self._mechanism.on("deny", group.gpk, *signed, key=self.key, rng=source(rng))
        return group.sealed("denial", denial)

    def update(self, update: Encoded) -> None:
        """Move to the next epoch, which voids all tokens. The revoked member gets `Revoked`."""
        group, key = inner(self.public_key), self.key
        given = {"gpk": group.gpk, "key": key, "update": group.update(update)}
        gpk, key = self._mechanism.run("update_member", **given)
        self._adopt(PublicKey(group.next(gpk)), key)

    def __bytes__(self) -> bytes:
        group = inner(self.public_key)
        body = frame(bytes(group.gpk), Text().encode(self.name))
        return bytes(group.envelope("member", body + write(group.codecs["key"], self.key)))

    def __repr__(self) -> str:
        return f"<member {self.name!r} of {inner(self.public_key).description()}>"


def decode_member(mechanism: SignatureMechanism[Any], data: Encoded) -> Member:
    envelope = Envelope.opened(data, mechanism, "a member", "member")
    reader = Reader(envelope.body, "member")
    with untraced():
        group = GroupState.decoded(mechanism, envelope, reader.read("gpk", Bytes()))
        name, key = reader.read("name", Text()), reader.read("key", group.codecs["key"])
    reader.finish()
    return Member(name, PublicKey(group), key)
