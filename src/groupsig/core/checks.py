"""Protocol checks by name, and the explicit ways to switch them off."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from groupsig.core.errors import CheckFailed, InvalidSignature, ParameterError, ProtocolError
from groupsig.core.events import Checked
from groupsig.core.tracing import record_event, tracing

# One entry per open switch: the checks that it turns off, and whether each was reached.
_switches: ContextVar[tuple[dict[str, bool], ...]] = ContextVar("switches", default=())
_all_off: ContextVar[bool] = ContextVar("all_checks_off", default=False)


def require(
    holds: bool, check: str, detail: str, error: type[CheckFailed] = InvalidSignature
) -> None:
    """A verifier's check. `check` is a stable code, and `detail` says what a failure means."""
    if tracing():
        record_event(Checked(check, holds))
    off = [switch for switch in _switches.get() if check in switch]
    for switch in off:
        switch[check] = True
    if not (holds or off or _all_off.get()):
        raise error(check, detail)


def abort_unless(holds: bool, check: str, detail: str) -> None:
    """A check by a party to a join or an update, or by one that is handed a key."""
    require(holds, check, detail, ProtocolError)


@contextmanager
def insecure_without_checks(*checks: str) -> Iterator[None]:
    """Let the named checks pass whatever they find, to show what each is there for."""
    for check in checks:
        if not isinstance(check, str):
            raise TypeError(f"give each check's name as a str, not as {type(check).__name__}")
    reached = dict.fromkeys(checks, False)
    reset = _switches.set((*_switches.get(), reached))
    try:
        yield
    finally:
        _switches.reset(reset)
    if missed := [check for check in checks if not reached[check]]:
        raise ParameterError(f"no check named {missed[0]!r} ran in this block; is it misspelt?")


@contextmanager
def without_any_check() -> Iterator[None]:
    """For playing a forger, who goes on where a check of the signer's own says to stop."""
    reset = _all_off.set(True)
    try:
        yield
    finally:
        _all_off.reset(reset)
