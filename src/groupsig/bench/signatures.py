"""The tasks of a signature scheme, written against the calls that every such scheme has."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from groupsig.bench.tasks import Task
from groupsig.core.errors import InvalidSignature
from groupsig.core.messages import Message
from groupsig.core.randomness import Rng
from groupsig.core.tracing import Trace
from groupsig.schemes import Manager, Member, SignatureScheme, Token
from groupsig.schemes.common.envelope import Envelope
from groupsig.timings.schema import Row

OPERATIONS = {
    "sign": None,
    "verify": None,
    "open": "open",
    "precompute (partial)": "precompute-partial",
    "sign (partial precomputation)": "precompute-partial",
    "precompute (full)": "precompute",
    "sign (full precomputation)": "precompute",
    "join": None,
    "setup": None,
}
"""Each operation, in the order of measuring, and the capability that it needs."""

Signed = tuple[bytes, bytes]
"""A message and its signature."""


class Group(NamedTuple):
    """A manager, and a member who signs."""

    manager: Manager
    member: Member

    def new_name(self) -> str:
        return f"member {len(self.manager.members)}"


class Workload:
    """A demo group with one member, who signs a new message each time.

    `group` is one that exists already. `helper` is the same group on quicker arithmetic, which then
    does what is not timed: it checks results, and signs what is to be verified. Joining and
    verifying are against the list `revoked`, and `joining` are further options of `join`.
    """

    def __init__(
        self,
        scheme: SignatureScheme[Any],
        basename: bytes | None,
        rng: Rng | None,
        group: Group | None = None,
        helper: Group | None = None,
        revoked: Sequence[Envelope] = (),
        **joining: Any,
    ):
        self.scheme, self.basename, self.rng, self._revoked = scheme, basename, rng, revoked
        self._joining = joining | ({"revoked": revoked} if revoked else {})
        if group is None:
            manager = scheme.setup(demo=True, rng=rng)
            group = Group(manager, manager.join("signer", rng=rng, **self._joining))
        self.group, self.helper = group, helper or group
        self.manager, self.member = group
        self._serial = count()
        self._spare: Signed | None = None  # the last timed signature, which "verify" can use
        self._refuses_forgery = False

    def task(self, operation: str, **name: Any) -> Task[Any, Any]:
        task: Callable[..., Task[Any, Any]] = partial(Task, operation=operation, **name)
        precompute = partial(self._precompute, full="full" in operation)
        match operation:
            case "sign":
                return task(prepare=self._message, call=self._sign_and_keep, check=self._holds)
            case "verify":
                return task(prepare=self._signed, call=self._verify, check=self._can_refuse)
            case "open":
                return task(
                    prepare=self._signed,
                    call=lambda signed: self.manager.open(*signed, rng=self.rng),
                    check=lambda signed, name: name == self.member.name,
                )
            case "precompute (partial)" | "precompute (full)":
                return task(
                    prepare=self._message,
                    call=lambda msg: precompute(),
                    check=lambda msg, token: self._holds(msg, self._sign(msg, token)),
                )
            case "sign (partial precomputation)" | "sign (full precomputation)":
                return task(
                    prepare=lambda: (self._message(), precompute()),
                    call=lambda prepared: self._sign(*prepared),
                    check=lambda prepared, sig: self._holds(prepared[0], sig),
                )
            case "join":  # this and setup search for primes, so they are slow and get few runs
                return task(
                    prepare=self.group.new_name,
                    call=self._join,
                    check=lambda name, member: self._can_sign(member, self.helper.manager),
                    describe=message_sizes,
                    runs=10,
                )
            case "setup":
                return task(
                    prepare=lambda: "member",
                    call=lambda name: self.scheme.setup(rng=self.rng),
                    check=lambda name, new: self._can_sign(new.join(name, rng=self.rng), new),
                    runs=5,
                )
        raise KeyError(operation)

    def signature_size(self) -> int:
        return len(self._spare[1] if self._spare else self._sign(self._message()))

    def sizes(self) -> Iterator[Row]:
        yield size_row(self.signature_size(), operation="signature")
        yield size_row(len(bytes(self.manager.public_key)), operation="public key")
        yield size_row(len(bytes(self.member.key)), operation="member key")

    def _join(self, name: str) -> Member:
        return self.manager.join(name, rng=self.rng, **self._joining)

    def _message(self) -> bytes:
        return b"message %024d" % next(self._serial)  # 32 bytes, like a digest

    def _sign(self, msg: bytes, token: Token | None = None) -> bytes:
        return bytes(self.member.sign(msg, basename=self.basename, token=token, rng=self.rng))

    def _precompute(self, full: bool) -> Token:
        basename = self.basename if full else None
        return self.member.precompute(full=full, basename=basename, rng=self.rng)

    def _sign_and_keep(self, msg: bytes) -> bytes:
        self._spare = msg, self._sign(msg)
        return self._spare[1]

    def _signed(self) -> Signed:
        signed, self._spare = self._spare, None
        if signed:
            return signed
        msg = self._message()
        return msg, bytes(self.helper.member.sign(msg, basename=self.basename, rng=self.rng))

    def _verify(self, signed: Signed) -> None:
        key = self.manager.public_key
        key.verify(*signed, basename=self.basename, revoked=self._revoked, rng=self.rng)

    def _holds(self, msg: bytes, sig: bytes) -> bool:
        self.helper.manager.public_key.verify(msg, sig, basename=self.basename, rng=self.rng)
        return True

    def _can_refuse(self, signed: Signed, result: None) -> bool:
        """Not raising was the right answer. Once, see that it is not the only answer."""
        if not self._refuses_forgery:
            try:
                self._verify((self._message(), signed[1]))  # the timed verifier, not the helper
            except InvalidSignature:
                self._refuses_forgery = True
        return self._refuses_forgery

    def _can_sign(self, member: Member, manager: Manager) -> bool:
        msg = self._message()
        manager.public_key.verify(msg, bytes(member.sign(msg, rng=self.rng)), rng=self.rng)
        return True


def message_sizes(result: object, record: Trace) -> Iterator[Row]:
    for step in record.steps:
        sent = [out for out in step.outputs if isinstance(out, Message) and not out.secret]
        if sent:
            size, names = sum(len(bytes(out)) for out in sent), [type(m).__name__ for m in sent]
            yield size_row(size, step=step.name, party=step.party, note=", ".join(names))


def size_row(length: int, **name: Any) -> Row:
    return Row(metric="size", unit="B", value=float(length), **name)
