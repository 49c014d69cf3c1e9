"""Protocol values as hexadecimal text, and back."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from groupsig.algebra import CurveGroup, Element, Point, Residue
from groupsig.core.encoding import Bytes, shortest
from groupsig.core.errors import DecodeError
from groupsig.core.records import Record

Json = dict[str, Any]
Value = int | bytes | Element[Any]


def text(value: Value) -> str:
    """An integer in its fewest whole bytes, behind "-" if negative; anything else as its bytes."""
    if isinstance(value, int):
        return "-" * (value < 0) + shortest(abs(value)).hex()
    return bytes(value).hex()


def same(value: Value, given: str) -> bool:
    """Whether `given` is this value. Numbers may be padded, and points compressed."""
    if isinstance(value, int | Residue):
        return bool(given.strip()) and int(given, 16) == int(value)
    forms = [text(value)]
    if isinstance(value, Point) and isinstance(value.group, CurveGroup):
        forms += ["04" + forms[0], value.group.compressed.encode(value).hex()]
    return given.lower() in forms


def to_bytes(given: str) -> bytes:
    try:
        return bytes.fromhex(given)
    except ValueError:
        raise DecodeError("it is not a whole number of bytes in hexadecimal") from None


def parse_like(model: Value, given: str) -> Value:
    """The value that `given` stands for, of the same kind as `model`."""
    if isinstance(model, int | Residue):
        if not given.strip():
            raise DecodeError("a number needs at least one digit")
        return int(given, 16) if isinstance(model, int) else model.group.element(int(given, 16))
    data = to_bytes(given)
    if isinstance(model, bytes):
        return Bytes(len(model)).encode(data)
    codec = model.group
    if isinstance(codec, CurveGroup) and len(data) == codec.compressed.size:
        return codec.compressed.decode(data)
    padded = len(data) == codec.size + 1 and data[0] == 4  # as in SEC 1
    element: Value = codec.decode(data[padded:])
    return element


def readings(given: str) -> Iterator[int | bytes]:
    """What a draw may be. Its range decides which it is."""
    with suppress(ValueError):
        yield int(given, 16)
    with suppress(ValueError):
        yield bytes.fromhex(given)


def flatten(name: str, value: object) -> Iterator[tuple[str, Value]]:
    """The numbers, bytes and elements inside a value, under names such as "cre.A" and "m[0]"."""
    if isinstance(value, int | bytes | Element):
        yield name, value
    elif isinstance(value, Record):
        for field, inner in value.fields().items():
            yield from flatten(f"{name}.{field}" if name else field, inner)
    elif isinstance(value, Mapping | tuple | list):
        for index, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from flatten(f"{name}[{index}]", inner)


def to_option(value: Any) -> Any:
    """An attribute's value, or a keyword's, in JSON, which has no bytes and no dates."""
    if isinstance(value, bytes):
        return {"$bytes": value.hex()}
    if isinstance(value, date):
        return {"$date": value.isoformat()}
    if isinstance(value, dict):
        return {name: to_option(inner) for name, inner in value.items()}
    return value


def from_option(value: Any) -> Any:
    match value:
        case {"$bytes": str(given)}:
            return bytes.fromhex(given)
        case {"$date": str(given)}:
            return date.fromisoformat(given)
        case dict():
            return {name: from_option(inner) for name, inner in value.items()}
    return value
