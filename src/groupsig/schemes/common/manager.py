"""The group manager: the issuer and, where a scheme has them, opener and revocation manager."""

from collections.abc import Iterable
from typing import Any

from groupsig.core.errors import ParameterError, UnknownMember
from groupsig.core.randomness import Rng, source
from groupsig.schemes.common.arguments import Encoded
from groupsig.schemes.common.envelope import Envelope
from groupsig.schemes.common.linker import Linker
from groupsig.schemes.common.mechanism import Request, SignatureMechanism
from groupsig.schemes.common.member import Member
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.register import Register
from groupsig.schemes.common.roles import Facade, inner
from groupsig.schemes.common.state import GroupState


class Manager(Facade[Register]):
    """A group's secrets and its register. `bytes(manager)` holds them too."""

    _lacks = "issue begin"
    _instead = "that is for credential schemes. A group's members come from join(name)"

    def __init__(self, public_key: PublicKey, isk: Any) -> None:
        self.isk = isk
        """The manager's secret numbers, under the paper's names."""
        self._mechanism = inner(public_key).mechanism
        self._inner = Register(public_key)

    @property
    def public_key(self) -> PublicKey:
        """The current epoch's key."""
        return self._inner.keys[-1]

    @property
    def members(self) -> tuple[str, ...]:
        """Who has joined, and has not been removed by `revoke`."""
        register = self._inner
        with register.turn:
            return tuple(name for name in register.members if name not in register.revoked)

    def join(
        self, name: str, *, revoked: Iterable[Encoded] = (), rng: Rng | None = None, **options: Any
    ) -> Member:
        """Run both sides of the join protocol. An issuer refuses the leaked keys in `revoked`."""
        with self._inner.turn:
            register, rogues = self._inner.admissible(name, revoked, options)
            group = self.public_key
            key, registration = self._mechanism.join(
                group.gpk, self.isk, register, rogues, source(rng), **options
            )
            self._inner.members[name] = registration
        return Member(name, group, key)

    def open(
        self,
        msg: bytes,
        sig: Encoded,
        *,
        epoch: int | None = None,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> str:
        """Verify under one epoch's key, the current one by default, and name the signer.

        `basename`, `nonce` and `revoked` are those that the signer was given.
        """
        self._mechanism.require("open")
        group = self._inner.group(epoch)
        return self._signer(group, *group.as_signed(msg, sig, rng, basename, nonce, revoked))

    def accuse(
        self,
        msg: bytes,
        sig: Encoded,
        *,
        epoch: int | None = None,
        basename: bytes | None = None,
        nonce: bytes | None = None,
        revoked: Iterable[Encoded] = (),
        rng: Rng | None = None,
    ) -> Envelope:
        """Open, and return the evidence that that epoch's key takes in `judge` or `acquit`."""
        self._mechanism.require("deny" if "deny" in self._mechanism.capabilities else "judge")
        group = self._inner.group(epoch)
        signed = group.as_signed(msg, sig, rng, basename, nonce, revoked)
        accused = self._inner.members[self._signer(group, *signed)]
        evidence = self._mechanism.on(
            "accuse", group.gpk, *signed, isk=self.isk, member=accused, rng=source(rng)
        )
        return group.sealed("accusation", evidence)

    def _signer(self, group: GroupState, signature: Any, request: Request) -> str:
        with self._inner.turn:
            name = self._mechanism.signer(
                group.gpk, signature, request, self.isk, self._inner.members
            )
        if name is None:
            raise UnknownMember("the signature is valid, but opens to nobody in the register")
        return name

    def linker(self) -> Linker:
        """The authority that can link signatures. Hand it over, and keep the register from it."""
        self._mechanism.require("linker")
        key = self.public_key
        return Linker(key, self._mechanism.run("linking_key", gpk=key.gpk, isk=self.isk))

    def revoke(self, name: str, *, rng: Rng | None = None) -> Envelope:
        """Begin a new epoch without this member. Members and verifiers must apply the update."""
        self._mechanism.require("revoke-update")
        register = self._inner
        with register.turn:
            leaving = register.registration(name)
            if name in register.revoked:
                raise ParameterError(f"{name!r} is revoked already")
            staying = [other for other in self.members if other != name]
            remaining = [register.members[other] for other in staying]
            gpk, self.isk, renewed, update = self._new_epoch(leaving, remaining, source(rng))
            register.members.update(zip(staying, renewed, strict=True))
            register.revoked.add(name)
            register.keys.append(PublicKey(register.group().next(gpk)))
            return register.group().sealed("revoke-update", update)

    def _new_epoch(self, leaving: Any, remaining: list[Any], rng: Rng) -> tuple[Any, ...]:
        """A seed that is used again draws the earlier keys first, under which leavers can sign."""
        earlier = [key.gpk for key in self._inner.keys]
        for _ in range(len(earlier) + 1):
            gpk, *rest = self._mechanism.run(
                "revoke",
                gpk=earlier[-1],
                isk=self.isk,
                leaving=leaving,
                remaining=remaining,
                rng=rng,
            )
            if gpk not in earlier:
                return gpk, *rest
        raise ParameterError("this rng gives only earlier epochs' keys, which revoke nobody")

    def revoked_member(self, name: str) -> Envelope:
        """An entry by which verifiers turn this member away. No key changes."""
        self._mechanism.require("revoke-member")
        group, registration = self._inner.group(), self._inner.registration(name)
        listed = self._mechanism.run(
            "listed_member", gpk=group.gpk, isk=self.isk, member=registration
        )
        return group.sealed("revoke-member", listed)

    def __bytes__(self) -> bytes:
        with self._inner.turn:
            return self._inner.encode(self.isk)

    def __reduce__(self) -> tuple[Any, ...]:
        # Through its bytes, so that even a shallow copy has a register of its own.
        return decode_manager, (self._mechanism, bytes(self))

    def __repr__(self) -> str:
        return f"<manager of {self._inner.group().description()}; members: {len(self.members)}>"


def decode_manager(mechanism: SignatureMechanism[Any], data: Encoded) -> Manager:
    register, isk = Register.decode(mechanism, data)
    manager = Manager(register.keys[-1], isk)
    manager._inner = register
    return manager
