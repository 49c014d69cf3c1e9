"""Checks on what callers hand to the roles."""

import inspect
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from groupsig.core.errors import DecodeError, ParameterError, Unsupported
from groupsig.core.messages import Message
from groupsig.core.randomness import Rng, system_rng

Encoded = Message[Any] | bytes | bytearray | memoryview
"""A message, or its wire form."""

LIMIT = 64 * 2**20
HASHED_LIMIT = 2**31  # a hashed field stands behind a length of four bytes


def only_bytes(what: str, value: object) -> bytes:
    """Anything else would have to be converted, and two parties might do that differently."""
    if not isinstance(value, bytes):
        hint = "; use .encode()" if isinstance(value, str) else ""
        raise TypeError(f"{what} must be bytes, not {type(value).__name__}{hint}")
    if len(value) > HASHED_LIMIT:
        raise ParameterError(f"{len(value)} bytes are past the limit of 2 GB for {what}")
    return value


def only_flag(keyword: str, value: object) -> bool:
    """The text "false" is true to Python."""
    if not isinstance(value, Hashable) or value not in {True, False}:
        raise TypeError(
            f"{keyword} must be True or False, not {type(value).__name__} {value!r:.40}"
        )
    return bool(value)


def wire_form(what: str, value: Encoded) -> bytes:
    """The bytes of a message, which are always decoded afresh."""
    if not isinstance(value, Message | bytes | bytearray | memoryview):
        raise TypeError(f"expected {what} or its bytes, not {type(value).__name__}")
    data = bytes(value)
    if len(data) > LIMIT:
        raise DecodeError(f"{len(data)} bytes are past the limit of 64 MB for {what}")
    return data


def source(rng: Rng | None) -> Rng:
    """The caller's randomness, or the system's."""
    if rng is not None and not isinstance(rng, Rng):
        raise TypeError(
            f"rng must come from groupsig.seeded or groupsig.replay, not be {type(rng).__name__}"
        )
    return rng or system_rng


def options_of(method: Callable[..., Any]) -> list[str]:
    """The names of a method's keyword-only parameters."""
    parameters = inspect.signature(method).parameters.values()
    return [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]


def check_options(scheme: str, method: Callable[..., Any], options: Mapping[str, Any]) -> None:
    """A mechanism's options are the keyword-only parameters of its method."""
    if not options:
        return
    known = options_of(method)
    for option in options.keys() - known:
        raise Unsupported(
            f"{scheme}'s {method.__name__} has no option {option!r}; "
            f"its own options are {', '.join(known) or 'none'}"
        )
