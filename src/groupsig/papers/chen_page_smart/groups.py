"""Both schemes at the paper's sizes, their rogue lists, and traces of their protocols."""

from functools import cache

from groupsig.core.randomness import seeded
from groupsig.core.tracing import Trace, trace, untraced
from groupsig.papers import demo_groups
from groupsig.schemes.common.envelope import Envelope

SCHEMES = {"rsa-daa": "RSA-DAA", "ecc-daa": "ECC-DAA"}
PARAMS = {"rsa-daa": "2048", "ecc-daa": "bn-cps"}
NONE, GIVEN, EITHER = "none", "given", "either"
BASENAMES = {NONE: None, GIVEN: b"a verifier's basename"}
_MESSAGE = b"a message"


def table_entries(scheme: str) -> int:
    """Table 1 gives RSA-DAA's rogue steps per entry. ECC-DAA has no such row, so gets no list."""
    return 1 if scheme == "rsa-daa" else 0


def rogue_list(scheme: str, entries: int, variant: str | None = None) -> list[Envelope]:
    """One leaked key, repeated. Each entry is tested anew, so it costs as a new key would."""
    return [_rogue(scheme, variant) for _ in range(entries)]


@cache
def _rogue(scheme: str, variant: str | None) -> Envelope:
    group = demo_groups.group(scheme, PARAMS[scheme], variant)
    with untraced():
        leaked = group.manager.join(group.new_name(), rng=seeded("leaked"))
        return group.manager.public_key.revoked_key(leaked)


def traced(scheme: str, protocol: str, basename: str = GIVEN, entries: int = 0) -> Trace:
    """One seeded run of "join", "sign" or "verify", against a rogue list of so many entries."""
    if protocol == "sign":
        return _signed(scheme, basename)[0]
    return _joined(scheme, entries) if protocol == "join" else _verified(scheme, basename, entries)


@cache
def _joined(scheme: str, entries: int) -> Trace:
    group, revoked = demo_groups.group(scheme, PARAMS[scheme]), rogue_list(scheme, entries)
    with trace() as record:
        group.manager.join(group.new_name(), revoked=revoked, rng=seeded(2))
    return record


@cache
def _signed(scheme: str, basename: str) -> tuple[Trace, bytes]:
    member = demo_groups.group(scheme, PARAMS[scheme]).member
    with trace() as record:
        signature = member.sign(_MESSAGE, basename=BASENAMES[basename], rng=seeded(2))
    return record, bytes(signature)


@cache
def _verified(scheme: str, basename: str, entries: int) -> Trace:
    key = demo_groups.group(scheme, PARAMS[scheme]).manager.public_key
    signature, revoked = _signed(scheme, basename)[1], rogue_list(scheme, entries)
    with trace() as record:
        key.verify(_MESSAGE, signature, basename=BASENAMES[basename], revoked=revoked)
    return record
