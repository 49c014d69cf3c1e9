"""The rules for every signature scheme."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from groupsig.core.errors import InvalidSignature, UnknownMember
from groupsig.core.messages import Message
from groupsig.core.randomness import Rng
from groupsig.schemes.common.manager import Manager
from groupsig.schemes.common.mechanism import Request
from groupsig.schemes.common.member import Member
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.roles import inner
from groupsig.schemes.conformance import cheats, rules
from groupsig.schemes.conformance.rules import AWKWARD, Rules, Trial, expect, refused

M = b"a message"
MANY = 6

rule = Rules()


class SignatureTrial(Trial):
    """Most rules share one group. Those that change a group make their own."""

    def group(self, *names: str, rng: Rng | None = None) -> tuple[Manager, list[Member]]:
        manager = self.scheme.setup(demo=True, rng=rng or self.rng)
        return manager, [manager.join(name, rng=rng or self.rng) for name in names]

    @cached_property
    def _shared(self) -> tuple[Manager, list[Member]]:
        return self.group("alice", "bob", "carol", rng=self.draws("shared group"))

    @cached_property
    def stranger(self) -> Member:
        """A member of another group."""
        return self.group("alice", rng=self.draws("other group"))[1][0]

    @property
    def manager(self) -> Manager:
        return self._shared[0]

    @property
    def members(self) -> list[Member]:
        return self._shared[1]

    @property
    def key(self) -> PublicKey:
        return self.manager.public_key

    def sign(self, member: Member, msg: bytes = M, **options: Any) -> Message:
        return member.sign(msg, rng=self.rng, **options)

    def verify(self, sig: Any, msg: bytes = M, key: PublicKey | None = None, **terms: Any) -> None:
        (key or self.key).verify(msg, sig, rng=self.rng, **terms)

    def accepts(
        self, member: Member, manager: Manager, key: PublicKey | None = None, **terms: Any
    ) -> Any:
        """A signature by this member, which verifies and, if the scheme can, opens to it."""
        sig = self.sign(member, **terms)
        self.verify(sig, key=key or manager.public_key, **terms)
        if "open" in self.scheme.capabilities:
            name = manager.open(M, sig, rng=self.rng, **terms)
            expect(name == member.name, f"a signature by {member.name!r} opens to {name!r}")
        return sig

    def transcript(self, scheme: Any, rng: Rng) -> Iterator[bytes]:
        manager = scheme.setup(demo=True, rng=rng)
        yield bytes(manager.public_key)
        member = manager.join("alice", rng=rng)
        yield bytes(member)
        yield (sig := bytes(member.sign(M, rng=rng)))
        manager.public_key.verify(M, sig, rng=rng)
        yield bytes(manager)


@rule("round trip")
def _round_trip(t: SignatureTrial) -> None:
    for member in t.members:
        t.verify(sig := t.sign(member))
        t.verify(bytes(sig))


@rule("every field altered")
def _every_field(t: SignatureTrial) -> None:
    rules.refuses_every_alteration(t.sign(t.members[0]), t.verify)


@rule("damaged bytes")
def _damaged(t: SignatureTrial) -> None:
    rules.refuses_damage(bytes(t.sign(t.members[0])), t.verify)


@rule("wrong message")
def _wrong_message(t: SignatureTrial) -> None:
    long = M * 100
    sig = t.sign(t.members[0], long)
    for other in (b"A" + long[1:], long[:-1] + b"E", long[:-1], long + b"."):
        with refused("another message", InvalidSignature):
            t.verify(sig, other)


@rule("wrong key")
def _wrong_key(t: SignatureTrial) -> None:
    with refused("another group's signature"):
        t.verify(t.sign(t.stranger))


@rule("empty message, and zero bytes")
def _awkward_messages(t: SignatureTrial) -> None:
    for msg, neighbour in zip(AWKWARD, (*AWKWARD[1:], AWKWARD[0]), strict=True):
        verify = partial(t.verify, t.sign(t.members[0], msg))
        verify(msg)
        for other in {neighbour, msg + b"\0", b"\0" + msg}:
            with refused(f"a signature on {msg[:8]!r}, for {other[:8]!r},", InvalidSignature):
                verify(other)


@rule("no field marks the signer")
def _no_mark(t: SignatureTrial) -> None:
    alice, bob, _ = t.members
    rules.shows_no_constant([t.sign(alice, bytes([i])) for i in range(4)], t.sign(bob))


@rule("a key of identity points")
def _identity_key(t: SignatureTrial) -> None:
    sign = partial(inner(t.scheme).sign, t.key.gpk, request=Request(M), rng=t.rng)
    cheats.refuses_identity_key(t.members[0].key, sign, t.verify)


@rule("fresh masks")
def _fresh_masks(t: SignatureTrial) -> None:
    cheats.masks_are_fresh(t, lambda msg, rng: t.members[0].sign(msg, rng=rng))


@rule("groups of 0, 1 and many members")
def _group_sizes(t: SignatureTrial) -> None:
    manager, _ = t.group()
    empty = t.scheme.decode_manager(bytes(manager))
    expect(empty.members == (), "a new group has members")
    with refused("a signature for a group without members"):
        t.verify(t.sign(t.stranger), key=manager.public_key)

    members = [manager.join("member 1", rng=t.rng)]
    first = t.accepts(members[0], manager)
    members += (manager.join(f"member {i + 1}", rng=t.rng) for i in range(1, MANY))
    t.verify(first, key=manager.public_key)
    for member in members:
        t.accepts(member, manager)
    if "open" in t.scheme.capabilities:
        with refused("opening with an empty register", UnknownMember):
            empty.open(M, first, rng=t.rng)


@rule("keys survive storage")
def _storage(t: SignatureTrial) -> None:
    scheme, alice = t.scheme, t.members[0]
    key = scheme.decode_public_key(bytes(t.key))
    member = scheme.decode_member(bytes(alice))
    manager = scheme.decode_manager(bytes(t.manager))
    for name, old, new in (
        ("public key", t.key, key),
        ("member", alice, member),
        ("manager", t.manager, manager),
    ):
        expect(bytes(old) == bytes(new), f"a {name} changes when it is stored and read")
    t.accepts(member, manager, key)
    t.accepts(manager.join("newcomer", rng=t.rng), manager, t.key)


rule("two parameter sets at once")(rules.two_parameter_sets)
rule("one seed, one result")(rules.one_seed_one_result)
