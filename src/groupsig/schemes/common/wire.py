"""Where each field lies in a message's bytes, and what a forger might put in its place.

The conformance suite and the test vectors both alter messages in this way.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from groupsig.algebra import Element, Residue
from groupsig.core.encoding import Codec, write
from groupsig.core.errors import DecodeError
from groupsig.core.messages import Maybe, Message, Repeated


class Field(NamedTuple):
    """One number, element or byte string. `offset` is past its length, if it has one in front."""

    name: str
    offset: int
    size: int
    codec: Codec
    value: Any

    def of(self, data: bytes) -> bytes:
        return data[self.offset : self.offset + self.size]

    def replaced(self, data: bytes, new: bytes) -> bytes:
        return data[: self.offset] + new + data[self.offset + self.size :]


def fields(message: object, data: bytes) -> list[Field]:
    """The fields of a message whose bytes are `data`, or end `data`."""
    if not isinstance(message, Message) or not data.endswith(own := bytes(message)):
        return []
    return list(_of_message("", message, len(data) - len(own)))


def others(value: Any) -> Iterator[tuple[str, str, Any]]:
    """Other values of the same kind: a word, a phrase, and the value. Vectors rest on the order."""
    if isinstance(value, Element):
        yield "doubled", "combined with itself", value.group.product((value, 2))
        yield "identity", "replaced by the identity", value.group.identity
        if isinstance(value, Residue):
            with suppress(DecodeError):
                yield "negated", "negated", value.group.element(value.group.n - int(value))
    elif isinstance(value, bool):
        yield "flipped", "flipped", not value
    elif isinstance(value, int):
        yield "plus-one", "increased by 1", value + 1
    elif isinstance(value, bytes) and value:
        yield "flipped", "changed in its last bit", value[:-1] + bytes([value[-1] ^ 1])


def _of_message(prefix: str, message: Message, offset: int) -> Iterator[Field]:
    for name, kind in message.own_layout().items():
        value = getattr(message, name)
        if isinstance(kind, Repeated):
            yield from _of_items(prefix + name, kind.codec, value, offset)
            offset += sum(len(write(kind.codec, item)) for item in value)
        elif not isinstance(kind, Maybe) or value is not None:
            codec = kind.codec if isinstance(kind, Maybe) else kind
            yield from _of_value(prefix + name, codec, value, offset)
            offset += len(write(codec, value))


def _of_items(name: str, codec: Codec, items: tuple[Any, ...], offset: int) -> Iterator[Field]:
    for index, item in enumerate(items):
        yield from _of_value(f"{name}[{index}]", codec, item, offset)
        offset += len(write(codec, item))


def _of_value(name: str, codec: Codec, value: Any, offset: int) -> Iterator[Field]:
    offset += 4 * (codec.size is None)
    if isinstance(value, Message):
        yield from _of_message(f"{name}.", value, offset)
    elif isinstance(value, tuple) and hasattr(codec, "item"):
        yield from _of_items(name, codec.item, value, offset)
    elif value is not None:
        yield Field(name, offset, len(codec.encode(value)), codec, value)
