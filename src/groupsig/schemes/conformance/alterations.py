"""Ways to change a signature or a proof, whatever its scheme."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from groupsig.core.errors import DecodeError
from groupsig.core.messages import Message
from groupsig.schemes.common import wire

_FLIPS = 16


def values(message: Message) -> dict[str, Any]:
    """Every single value inside a message, under a path such as "proofs[0].c"."""
    return {field.name: field.value for field in wire.fields(message, bytes(message))}


def altered(message: Message) -> Iterator[tuple[str, bytes]]:
    """The path of a value, and the message's bytes with that value alone changed."""
    original = bytes(message)
    for path, changed in _changes(message, ""):
        try:
            data = bytes(changed)
        except DecodeError:  # the new value does not fit its field
            continue
        if data != original:
            yield path, data


def _changes(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Message):
        for name, part in value.fields().items():
            for inner, changed in _changes(part, f"{path}{path and '.'}{name}"):
                with suppress(DecodeError):  # the message checks its own fields
                    yield inner, replace(value, **{name: changed})
    elif isinstance(value, tuple):
        for i, part in enumerate(value):
            for inner, changed in _changes(part, f"{path}[{i}]"):
                yield inner, (*value[:i], changed, *value[i + 1 :])
    else:
        yield from ((path, other) for *_, other in wire.others(value))
        if isinstance(value, bytes):  # the rest are those that the vectors do without
            yield path, _flipped(value, 0) if value else b"\0"
        elif isinstance(value, str):
            yield path, value + " "
        elif isinstance(value, int) and not isinstance(value, bool):
            yield path, value - 1


def damaged(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Bytes that are cut, padded, blank or slightly changed, and a name for each."""
    yield "an empty string", b""
    yield "a string cut by one byte", data[:-1]
    yield "a string with a surplus byte", data + b"\0"
    yield "a string of zeros", bytes(len(data))
    yield "a string of ones", b"\xff" * len(data)
    for position in sorted({i * (len(data) - 1) // (_FLIPS - 1) for i in range(_FLIPS)}):
        yield f"a flipped bit in byte {position}", _flipped(data, position)


def _flipped(data: bytes, position: int) -> bytes:
    return data[:position] + bytes([data[position] ^ 1]) + data[position + 1 :]
