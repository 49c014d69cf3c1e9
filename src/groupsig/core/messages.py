"""Protocol messages: frozen records that know their own bytes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar, cast

from groupsig.core.encoding import Codec, Reader, write
from groupsig.core.errors import DecodeError
from groupsig.core.records import Record
from groupsig.core.sides import current_side
from groupsig.core.tracing import untraced

Context = TypeVar("Context")


@dataclass(frozen=True)
class Maybe:
    """A field that is left out when it is None. The receiver knows whether to expect it."""

    codec: Codec


@dataclass(frozen=True)
class Repeated:
    """A tuple, sent item after item. The receiver knows how many to expect."""

    codec: Codec


Layout = Mapping[str, Codec | Maybe | Repeated]


class Message(Record, Generic[Context]):
    """A record with a wire form: its fields in the order of `layout`, and nothing else.

    The first argument is the context, usually the public key, which fixes the fields' widths.
    """

    context: Context = field(repr=False, compare=False)

    @staticmethod
    def layout(context: Context, /) -> Layout:
        """The codec of each field."""
        raise NotImplementedError

    def __bytes__(self) -> bytes:
        parts: list[bytes] = []
        for name, kind in self.layout(self.context).items():
            value = getattr(self, name)
            try:
                if isinstance(kind, Repeated):
                    parts += (write(kind.codec, item) for item in value)
                elif not isinstance(kind, Maybe):
                    parts.append(write(kind, value))
                elif value is not None:
                    parts.append(write(kind.codec, value))
            except DecodeError as error:
                raise DecodeError(f"{self._what()} field {name}: {error}") from None
        return b"".join(parts)

    @classmethod
    def size(cls, context: Context, /, **counts: int) -> int | None:
        """The length of the wire form, or None if it varies. `counts` is as in `from_bytes`."""
        total = 0
        for name, kind in cls.layout(context).items():
            codec, times = _expected(kind, counts.get(name, 0))
            if times and codec.size is None:
                return None
            total += times * (codec.size or 0)
        return total

    @classmethod
    def from_bytes(cls, context: Context, data: bytes, /, **counts: int) -> Self:
        """Decode and validate. `counts` says how often each Maybe or Repeated field occurs."""
        size = cls.size(context, **counts)
        if size not in (None, len(data)):  # before any arithmetic
            error = DecodeError(
                f"{cls._what()} has {len(data)} bytes where {size} are expected. Is it cut off, "
                "or made with another scheme, parameter set or variant?"
            )
            error.expected_length = size
            raise error
        reader = Reader(data, cls._what())
        values: dict[str, Any] = {}
        with untraced():
            for name, kind in cls.layout(context).items():
                codec, times = _expected(kind, counts.get(name, 0))
                items = tuple(reader.read(name, codec) for _ in range(times))
                values[name] = items if isinstance(kind, Repeated) else next(iter(items), None)
        reader.finish()
        return cls(context, **values)

    @classmethod
    def _what(cls) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cls.__name__).lower()


def _expected(kind: Codec | Maybe | Repeated, count: int) -> tuple[Codec, int]:
    return (kind.codec, count) if isinstance(kind, Maybe | Repeated) else (kind, 1)


@dataclass(frozen=True)
class Nested(Generic[Context]):
    """One message as a field of another."""

    kind: type[Message[Context]]
    context: Context

    @property
    def size(self) -> int | None:
        return self.kind.size(self.context)

    def encode(self, value: Message[Context]) -> bytes:
        return bytes(value)

    def decode(self, data: bytes) -> Message[Context]:
        return self.kind.from_bytes(self.context, data)


M = TypeVar("M", bound=Message[Any])


def send(message: M) -> M:
    """The message as its receiver gets it: through its bytes, so with every decoding check."""
    if side := current_side():
        return cast(M, side.send(message))
    return message.from_bytes(message.context, bytes(message), **counts_of(message))


def counts_of(message: Message[Any]) -> dict[str, int]:
    """How often each field occurs, in the form that `from_bytes` takes."""
    counts: dict[str, int] = {}
    for name, kind in message.layout(message.context).items():
        value = getattr(message, name)
        counts[name] = len(value) if isinstance(kind, Repeated) else int(value is not None)
    return counts
