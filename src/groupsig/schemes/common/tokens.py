"""Single-use tokens, which hold the precomputed part of one signature."""

import os
from typing import Any, NoReturn

from groupsig.core.errors import TokenError
from groupsig.core.records import shorten

_WHY = "two signatures from one token give the member's key away"


class Token:
    """Opaque. It cannot be copied, pickled, or used twice."""

    __slots__ = ("_basename", "_epoch", "_full", "_owner", "_process", "_state", "_tied")

    def __init__(
        self, owner: object, epoch: int, state: Any, *, full: bool, basename: bytes | None
    ) -> None:
        self._owner, self._epoch, self._full, self._basename = owner, epoch, full, basename
        self._tied = full or basename is not None
        self._process = os.getpid()
        self._state = [state]

    @property
    def full(self) -> bool:
        """Whether the work that depends on the basename is done too."""
        return self._full

    @property
    def spent(self) -> bool:
        return not self._state

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        # copy, deepcopy and pickle all come through here.
        raise TokenError(f"a token cannot be copied or pickled: {_WHY}")

    def __repr__(self) -> str:
        kind = "full" if self._full else "partial"
        return f"<{'spent' if self.spent else 'unspent'} {kind} token>"


def spend(token: Token, owner: object, epoch: int, basename: bytes | None) -> Any:
    """Hand over the state, once. A token that is refused stays unspent."""
    if not isinstance(token, Token):
        raise TypeError(f"token must come from precompute, not be {type(token).__name__}")
    if owner is not token._owner:
        raise TokenError("this token belongs to another member")
    if epoch != token._epoch:
        raise TokenError(f"this token is from epoch {token._epoch}; the update voided it")
    if token._process != os.getpid():
        raise TokenError(f"this token was copied when the process forked, and {_WHY}")
    if token._tied and basename != token._basename:
        raise TokenError(
            f"this token is for basename {shorten(token._basename)}, not {shorten(basename)}"
        )
    try:
        return token._state.pop()  # atomic, so that two threads cannot both get it
    except IndexError:
        raise TokenError(f"this token is spent, and {_WHY}") from None
