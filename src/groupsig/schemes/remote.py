"""A join between two processes that share only bytes: `admit` in one, and `join` in the other."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, get_type_hints

from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Text
from groupsig.core.errors import DecodeError, Unsupported
from groupsig.core.randomness import Rng
from groupsig.core.sides import playing
from groupsig.schemes.common.arguments import Encoded, check_options, source
from groupsig.schemes.common.connections import Connection, Line
from groupsig.schemes.common.envelope import Envelope
from groupsig.schemes.common.manager import Manager
from groupsig.schemes.common.member import Member
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.roles import inner
from groupsig.schemes.common.sides import Elsewhere, JoinSide
from groupsig.schemes.common.state import GroupState

_ISSUANCE = "; a credential is issued with issuer.begin and key.apply"


def admit(
    manager: Manager,
    name: str,
    connection: Connection,
    *,
    revoked: Iterable[Encoded] = (),
    rng: Rng | None = None,
    timeout: float | None = 60,
    **options: Any,
) -> None:
    """The manager's side: register whoever is at the other end under `name`.

    Who that is, the caller must know. `timeout` is the longest wait for a message, in seconds.
    """
    if not isinstance(manager, Manager):
        raise TypeError(f"admit takes a group's manager, not {type(manager).__name__}{_ISSUANCE}")
    line, register = Line(connection, timeout), inner(manager)
    group = register.group()
    with line.reporting_failure():
        earlier, rogues = register.admissible(name, revoked, options)
        line.post(group.envelope("join", Text().encode(name)))
        registration = _run(group, line, manager.isk, earlier, rogues, source(rng), options)
        with register.turn:
            abort_unless(
                register.group() is group and len(register.members) == len(earlier),
                "join-overlap",
                "the group changed during this join; admit or revoke one member at a time",
            )
            register.members[name] = registration
    # The last message waits until now. A member who hung up on it must still be traceable.
    line.flush()


def join(
    key: PublicKey,
    connection: Connection,
    *,
    rng: Rng | None = None,
    timeout: float | None = 60,
    **options: Any,
) -> Member:
    """The member's side: join the group of `key`, under the name that its manager gives."""
    if not isinstance(key, PublicKey):
        raise TypeError(f"join takes a group's public key, not {type(key).__name__}{_ISSUANCE}")
    line, mechanism = Line(connection, timeout), inner(key).mechanism
    with line.reporting_failure():
        check_options(mechanism.name, mechanism.join, options)
        welcome = Envelope.opened(line.receive(Envelope, None), mechanism, "a join", "join")
        if welcome.group_id != key.group_id:
            raise DecodeError("the other side manages another group than this key's")
        abort_unless(
            welcome.epoch == key.epoch,
            "join-epoch",
            f"the group is in epoch {welcome.epoch}, and this key in {key.epoch}; update it first",
        )
        name = Text().decode(welcome.body)
        isk = Elsewhere(get_type_hints(mechanism.join).get("isk"))
        secrets = _run(inner(key), line, isk, [], (), source(rng), options)
    line.flush()
    return Member(name, key, secrets)


def _run(
    group: GroupState,
    line: Line,
    isk: Any,
    register: list[Any],
    rogues: tuple[Any, ...],
    rng: Rng,
    options: dict[str, Any],
) -> Any:
    """This side's result: the registration for the manager, the secret key for the member."""
    mechanism, manager = group.mechanism, not isinstance(isk, Elsewhere)
    gpk = replace(group.gpk)  # without its caches, so that both sides take the same path
    side = JoinSide(gpk, line, manager=manager)
    with playing(side):
        key, registration = mechanism.join(gpk, isk, register, rogues, rng, **options)
    result = side.finish(registration, key) if manager else side.finish(key, registration)
    if line.messages == 1:  # the welcome alone
        raise Unsupported(
            f"{mechanism.name}'s join sends no message, so it has no two sides. "
            "Use manager.join, and hand the member over with groupsig.save."
        )
    codec = group.codecs["registration" if manager else "key"]
    return codec.decode(codec.encode(result))
