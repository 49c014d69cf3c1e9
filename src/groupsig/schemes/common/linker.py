"""The linker: an authority that can tell whether two signatures have one signer, but not who."""

from collections.abc import Iterable
from typing import Any

from groupsig.core.encoding import Bytes, Reader, frame, write
from groupsig.core.randomness import Rng
from groupsig.core.tracing import untraced
from groupsig.kit.forms import with_tables
from groupsig.schemes.common.arguments import Encoded
from groupsig.schemes.common.envelope import Envelope
from groupsig.schemes.common.mechanism import SignatureMechanism
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.roles import inner
from groupsig.schemes.common.state import GroupState


class Linker:
    """It holds the linking key and no register. `bytes(linker)` holds that key too."""

    def __init__(self, public_key: PublicKey, key: Any) -> None:
        self.public_key = public_key
        self.key = with_tables(key)
        """The linker's secret, under the paper's names."""

    def tag(
        self,
        msg: bytes,
        sig: Encoded,
        *,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> bytes:
        """Verify, and return what all of this signer's signatures share. Equal means linked."""
        group = inner(self.public_key)
        mechanism = group.mechanism
        signed = group.as_signed(msg, sig, rng, basename, nonce, revoked)
        tag = mechanism.on("link_tag", group.gpk, *signed, key=self.key)
        return mechanism.codec(group.gpk, "link_tag").encode(tag)

    def __bytes__(self) -> bytes:
        group = inner(self.public_key)
        body = frame(bytes(group.gpk)) + write(group.codecs["linker"], self.key)
        return bytes(group.envelope("linker", body))

    def __repr__(self) -> str:
        return f"<linker of {inner(self.public_key).description()}>"


def decode_linker(mechanism: SignatureMechanism[Any], data: Encoded) -> Linker:
    mechanism.require("linker")
    envelope = Envelope.opened(data, mechanism, "a linker", "linker")
    reader = Reader(envelope.body, "linker")
    with untraced():
        group = GroupState.decoded(mechanism, envelope, reader.read("gpk", Bytes()))
        key = reader.read("key", group.codecs["linker"])
    reader.finish()
    return Linker(PublicKey(group), key)
