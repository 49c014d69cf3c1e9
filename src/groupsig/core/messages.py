"""Protocol messages: frozen records whose annotations are their wire form.

| Annotation | On the wire |
|---|---|
| `Annotated[T, codec]` | As the codec says. `Wire(f)` stands for the codec `f(context)` |
| `bytes`, `str`, `bool` | Behind a length; the same in UTF-8; one byte |
| Another message | Its fields |
| `tuple[T, ...]` | Any number of items, behind their length. See `Exactly`, `AtMost` and `Count` |
| `T | None` | The value or nothing, behind a length. See `When` and `Count` |
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    NamedTuple,
    Self,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from groupsig.core.encoding import (
    Bytes,
    Codec,
    Flag,
    ListOf,
    OrNone,
    Reader,
    Several,
    Text,
    frame,
    write,
)
from groupsig.core.errors import DecodeError, ParameterError
from groupsig.core.records import Record, per_class
from groupsig.core.tracing import untraced

M = TypeVar("M", bound="Message")


@dataclass(frozen=True)
class Wire:
    """A codec that depends on the message's context, as a width depends on the key."""

    codec: Callable[[Any], Codec]


@dataclass(frozen=True)
class Exactly:
    """The length of a tuple, given the context. It is not sent."""

    count: Callable[[Any], int]


@dataclass(frozen=True)
class AtMost:
    """The longest that a tuple may be, given the context."""

    count: Callable[[Any], int]


@dataclass(frozen=True)
class When:
    """Whether an optional field is there, given the context."""

    holds: Callable[[Any], bool]


@dataclass(frozen=True)
class Count:
    """The length of a tuple, or whether an optional field is there, given what a verifier asked.

    Without a function, the number travels beside the message.
    """

    count: Callable[[Any], int] | None = None


@dataclass(frozen=True)
class Usually:
    """The length of a `bytes` field unless a user chooses otherwise. Listed sizes assume it."""

    length: int


class Maybe(NamedTuple):
    """A field that is left out when it is None. The receiver knows whether to expect it."""

    codec: Codec


class Repeated(NamedTuple):
    """A tuple, sent item after item. The receiver knows how many to expect."""

    codec: Codec


_COUNTED = Maybe, Repeated
Layout = Mapping[str, Codec | Maybe | Repeated]
Form = Callable[[Any], Any]
"""From a context to a field's codec, or to None if the field is left out there."""


class Message(Record):
    """A record with a wire form: its fields in order, and nothing else.

    The first argument is the context, usually the public key, which fixes the fields' widths.
    """

    context: Any = field(repr=False, compare=False)

    @classmethod
    def layout(cls, context: Any) -> Layout:
        """The codec of each field that is sent. A context with `layouts` remembers it."""
        known: dict[type, Layout] = getattr(context, "layouts", {})
        if cls not in known:
            known[cls] = {
                name: kind for name, form in forms(cls).items() if (kind := form(context))
            }
        return known[cls]

    def own_layout(self) -> Layout:
        return self.layout(self.context)

    def __bytes__(self) -> bytes:
        parts: list[bytes] = []
        for name, kind in self.own_layout().items():
            value = getattr(self, name)
            try:
                if not isinstance(kind, _COUNTED):
                    parts.append(write(kind, value))
                elif isinstance(kind, Repeated):
                    parts += (write(kind.codec, item) for item in value)
                elif value is not None:
                    parts.append(write(kind.codec, value))
            except DecodeError as error:
                raise DecodeError(f"{self._what()} field {name}: {error}") from None
        return b"".join(parts)

    @classmethod
    def counts(cls, asked: Any) -> dict[str, int]:
        """How often each field with a `Count` occurs in the answer to what was asked."""
        return {name: int(count(asked)) for name, count in _counters(cls).items()}

    @classmethod
    def size(cls, context: Any, /, **counts: int) -> int | None:
        """The length of the wire form, or None if it varies. `counts` is as in `from_bytes`."""
        return _size(cls.layout(context), counts)

    @classmethod
    def from_bytes(cls, context: Any, data: bytes, /, **counts: int) -> Self:
        """Decode and validate. `counts` says how often each field with a `Count` occurs."""
        layout = cls.layout(context)
        reader, values = cls._reader(data, _size(layout, counts)), dict.fromkeys(forms(cls))
        with untraced():
            for name, kind in layout.items():
                values[name] = read_field(reader, name, kind, counts)
        reader.finish()
        return cls(context, **values)

    @classmethod
    def _reader(cls, data: bytes, size: int | None) -> Reader:
        if size not in (None, len(data)):  # before any arithmetic
            raise DecodeError(
                f"{cls._what()} has {len(data)} bytes where {size} are expected. Is it cut off, "
                "or made with another scheme, parameter set or variant?"
            )
        return Reader(data, cls._what())

    @classmethod
    @per_class
    def _what(cls) -> str:
        words = re.split(r"(?<=[a-z])(?=[A-Z])", cls.__name__)
        return " ".join(word.lower() if len(word) > 1 else word for word in words)  # "proof D"


class Secret(Message, secret=True):
    """A message that must stay private, such as a key. Its `repr` shows no value."""


class Kept(Record, secret=True):
    """What a party keeps from one step to another. It has no wire form, so is never sent."""


@dataclass(frozen=True)
class Nested:
    """One message as a field of another."""

    kind: type[Message]
    context: Any

    @property
    def size(self) -> int | None:
        return self.kind.size(self.context)

    def encode(self, value: Message) -> bytes:
        return bytes(value)

    def decode(self, data: bytes) -> Message:
        return self.kind.from_bytes(self.context, data)


def send(message: M) -> M:
    """The message as its receiver gets it: through its bytes, so with every decoding check."""
    return message.from_bytes(message.context, bytes(message), **counts_of(message))


def counts_of(message: Message) -> dict[str, int]:
    """How often each field with a `Count` occurs, in the form that `from_bytes` takes."""
    values = {name: getattr(message, name) for name in counted(type(message))}
    return {name: len(v) if isinstance(v, tuple) else v is not None for name, v in values.items()}


def usual_size(kind: type[Message], context: Any, counts: Mapping[str, int]) -> int | None:
    """`kind.size`, with each field that varies at its usual length. None if one has none."""
    layout = dict(kind.layout(context))
    for name, codec in layout.items():
        if isinstance(codec, Nested) and codec.size is None:
            length = usual_size(codec.kind, context, {})
        else:
            length = getattr(mark(annotations(kind)[name], Usually), "length", None)
        if length is not None:
            layout[name] = Bytes(len(frame(bytes(length))))
    return _size(layout, counts)


def read_field(reader: Reader, name: str, kind: Any, counts: Mapping[str, int]) -> Any:
    if isinstance(kind, Repeated):
        return tuple(reader.read(name, kind.codec) for _ in range(counts.get(name, 0)))
    if isinstance(kind, Maybe):
        return reader.read(name, kind.codec) if counts.get(name) else None
    return reader.read(name, kind)


def _size(layout: Layout, counts: Mapping[str, int]) -> int | None:
    total = 0
    for name, kind in layout.items():
        codec, times = (
            (kind.codec, counts.get(name, 0)) if isinstance(kind, _COUNTED) else (kind, 1)
        )
        if times:
            if (size := codec.size) is None:
                return None
            total += times * size
    return total


@per_class
def annotations(kind: type[Message]) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {each.name: hints[each.name] for each in fields(kind) if each.name != "context"}


@per_class
def forms(kind: type[Message]) -> dict[str, Form]:
    return {name: form_of(f"{kind.__name__}.{name}", h) for name, h in annotations(kind).items()}


@per_class
def counted(kind: type[Message]) -> dict[str, Count]:
    marks = {name: mark(hint, Count) for name, hint in annotations(kind).items()}
    return {name: found for name, found in marks.items() if found}


@per_class
def _counters(kind: type[Message]) -> dict[str, Callable[[Any], int]]:
    return {name: found.count for name, found in counted(kind).items() if found.count}


def mark(hint: Any, kind: type[Any]) -> Any:
    """The annotation's last mark of this kind, or None."""
    return next(
        (m for m in reversed(getattr(hint, "__metadata__", ())) if isinstance(m, kind)), None
    )


def form_of(what: str, hint: Any) -> Form:
    """Read an annotation, as the table at the top of this file says."""
    plain, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    if wire := mark(hint, Wire):
        return wire.codec  # type: ignore[no-any-return]
    if codec := next((m for m in marks if hasattr(m, "decode")), None) or _PLAIN.get(plain):
        return lambda context: codec
    if isinstance(plain, type) and issubclass(plain, Message):
        return lambda context: Nested(plain, context)

    match get_origin(plain), get_args(plain):
        case origin, (inner, rest) if origin is tuple and rest is ...:
            item = form_of(what, inner)
            if mark(hint, Count):
                return lambda context: Repeated(item(context))
            if exactly := mark(hint, Exactly):
                return lambda context: Several(item(context), exactly.count(context))
            most = mark(hint, AtMost)
            return lambda context: ListOf(item(context), most and most.count(context))
        case origin, (inner, rest) if origin in (Union, UnionType) and rest is NoneType:
            item = form_of(what, inner)
            if mark(hint, Count):
                return lambda context: Maybe(item(context))
            if when := mark(hint, When):
                return lambda context: item(context) if when.holds(context) else None
            return lambda context: OrNone(item(context))
    raise ParameterError(
        f"{what} is annotated as {getattr(hint, '__name__', hint)}, which has no wire form. "
        "Use one of groupsig.kit's, such as G1, Zq, bytes or Annotated[int, Bits(256)]."
    )


_PLAIN: dict[Any, Codec] = {bytes: Bytes(), str: Text(), bool: Flag()}
