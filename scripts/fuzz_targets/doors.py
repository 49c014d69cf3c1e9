"""A door, and the honest parties that its first input comes from."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import groupsig
from groupsig import schemes, seeded

VALUES = {"name": "Alice", "age": 30, "id": b"\x01\x02"}


class Door(NamedTuple):
    name: str
    seed: bytes
    enter: Callable[[bytes], object]


def toy_schemes() -> Iterator[tuple[str, Any]]:
    for name in schemes.names():
        for variant in groupsig.scheme(name, "toy").variants:
            yield f"{name} {variant}", groupsig.scheme(name, "toy", variant)


def is_credential(scheme: Any) -> bool:
    return "disclose" in scheme.capabilities


def group(scheme: Any) -> tuple[Any, Any, Any]:
    rng = seeded(1)
    manager = scheme.setup(demo=True, rng=rng)
    return manager, manager.join("alice", rng=rng), manager.join("bob", rng=rng)


def issued(scheme: Any) -> tuple[Any, Any]:
    issuer = scheme.setup(list(VALUES), demo=True, rng=seeded(1))
    return issuer, issuer.issue(VALUES, rng=seeded(2))
