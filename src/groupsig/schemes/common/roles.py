"""What the objects that users hold have in common, and the package's own way into them."""

from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from groupsig.core.errors import Unsupported

T = TypeVar("T")


class UnsupportedCall(Unsupported, AttributeError):
    """The scheme has no call of this name, so `hasattr` is false of it too."""


class Role:
    """A call that belongs to the other family of schemes raises `Unsupported`."""

    _lacks: ClassVar[str] = ""
    """Those calls' names."""
    _instead: ClassVar[str]

    if not TYPE_CHECKING:  # a type checker should go on finding misspelt names

        def __getattr__(self, name: str) -> Any:
            if name in self._lacks.split():
                raise UnsupportedCall(f"{self!r} has no {name}: {self._instead}")
            return object.__getattribute__(self, name)  # raises as it would have without this


class Facade(Role, Generic[T]):
    """A role that offers users a few calls, and keeps the rest in one object for `inner`."""

    _inner: T


def inner(role: Facade[T]) -> T:
    """A scheme's mechanism, a public key's state or a manager's register. It is not public."""
    return role._inner
