"""The head of a file: the parameters in full, and where each field lies in the bytes."""

import dataclasses
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from groupsig.algebra import Curve, CurveGroup, Element, PairingCurve
from groupsig.algebra.compression import Compressed
from groupsig.core.encoding import Integer, Scalar
from groupsig.schemes.common import wire
from groupsig.vectors.values import Json, text

_PROSE = ("strength", "note")  # estimates change, and are no part of a vector


def parameters(params: Any) -> Json:
    """Lengths and counts are JSON numbers. A curve's numbers, and long ones, are hexadecimal."""
    names = [field.name for field in dataclasses.fields(params) if field.name not in _PROSE]
    if not isinstance(params, Curve | PairingCurve):
        return {name: _parameter(getattr(params, name), as_hex=False) for name in names}
    names = ["name", "p", "a", "b", "q", "cofactor", *names]
    found = {name: _parameter(getattr(params, name), as_hex=True) for name in names}
    return {"family": type(params).__name__, **found}


def _parameter(value: Any, as_hex: bool) -> Any:
    if isinstance(value, bool | str | None):
        return value
    if isinstance(value, int):
        return text(value) if as_hex or abs(value) >= 2**31 else value
    if isinstance(value, bytes | Element):
        return text(value)
    if isinstance(value, tuple | list):
        return [_parameter(item, as_hex) for item in value]
    if isinstance(value, Fraction):
        return {"numerator": value.numerator, "denominator": value.denominator}
    return parameters(value) if dataclasses.is_dataclass(value) else None


def groups(fields: Iterable[wire.Field]) -> Json:
    """The constants of the groups of known order in which these fields lie."""
    found = {}
    for group in (field.value.group for field in fields if isinstance(field.value, Element)):
        if hasattr(group, "p"):
            known = {name: text(getattr(group, name)) for name in "pdq" if hasattr(group, name)}
            if isinstance(curve := getattr(group, "_curve", None), Curve):
                known = parameters(curve)
            if not isinstance(curve, PairingCurve):  # the parameters have those
                found[str(group)] = known
    return found


def encoding(fields: Iterable[wire.Field]) -> list[Json]:
    return [
        {"field": field.name, "offset": field.offset, "size": field.size, "form": _form(field)}
        for field in fields
    ]


def _form(field: wire.Field) -> str:
    codec, value = field.codec, field.value
    if isinstance(codec, Integer):
        return "integer, in two's complement" if codec.signed else "integer"
    if isinstance(codec, Scalar):
        return "scalar"
    if not isinstance(value, Element):
        return {bool: "flag", int: "integer", str: "UTF-8"}.get(type(value), "bytes")
    group = value.group
    if isinstance(codec, Compressed):
        return f"compressed point of {group}"
    if not isinstance(group, CurveGroup):
        return f"element of {group}"
    prefix = codec.encode(value).removesuffix(bytes(value)).hex()
    return f"point of {group}: {f'{prefix}, ' if prefix else ''}x, y"
