"""Between the roles and a scheme: runs its operations, and reads its codecs off its annotations.

The roles that users call (`Manager`, `Member`, `PublicKey`) keep the state and check the arguments.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

from groupsig.algebra import Element
from groupsig.core.encoding import Codec
from groupsig.core.errors import DecodeError, InvalidSignature, Revoked, Unsupported
from groupsig.core.messages import Message, form_of, usual_size
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.kit.definitions import CAPABILITIES, Definition, Params
from groupsig.kit.forms import with_tables
from groupsig.kit.steps import Held, Run, calls


@dataclass(frozen=True)
class Request:
    """What is to be signed or verified, with the caller's revocation entries decoded by kind."""

    msg: bytes
    basename: bytes | None = None
    nonce: bytes | None = None
    revoked_keys: tuple[Any, ...] = ()
    revoked_pseudonyms: tuple[bytes, ...] = ()
    revoked_signatures: tuple[Any, ...] = ()
    revoked_members: tuple[Any, ...] = ()

    @property
    def given(self) -> dict[str, Any]:
        """Under the names by which steps take them."""
        return {
            "msg": self.msg,
            "bsn": self.basename,
            "nonce": self.nonce,
            "rogues": self.revoked_keys,
            "listed": self.revoked_signatures,
            "tokens": self.revoked_members,
        }


class Mechanism(Generic[Params]):
    """One variant of a scheme, with its parameters and backend."""

    def __init__(self, scheme: Definition[Params], variants: Sequence[str]) -> None:
        self.scheme: Any = scheme
        self.name, self.variant, self.variants = scheme.name, scheme.variant, tuple(variants)
        self.params, self.backend = scheme.params, scheme.backend
        self.capabilities = frozenset(scheme.capabilities)
        self.label = scheme.label or scheme.name

    def has(self, operation: str) -> bool:
        return bool(calls(type(self.scheme), operation))

    def run(self, operation: str, **given: Any) -> Any:
        return Run(self.scheme, given).perform(operation)

    def returned(self, operation: str, position: int = 0) -> Any:
        """The annotation of one of an operation's results."""
        last = calls(type(self.scheme), operation)[-1]
        if not last.returns:
            raise Unsupported(f"{last.method.__qualname__} needs a return annotation")
        return last.returns[position]

    def codec(self, key: Any, operation: str, position: int = 0) -> Codec:
        """The wire form of that result."""
        what = f"the result of {self.name}'s {operation}"
        found: Codec = form_of(what, self.returned(operation, position))(key)
        return found

    def options(self, operation: str) -> list[str]:
        """The keyword-only parameters of an operation's steps."""
        names = (name for call in calls(type(self.scheme), operation) for name in call.options)
        return list(dict.fromkeys(names))

    def check_options(self, operation: str, options: Mapping[str, Any]) -> None:
        for option in options and options.keys() - self.options(operation):
            raise Unsupported(
                f"{self.name}'s {operation} has no option {option!r}; "
                f"its own options are {', '.join(self.options(operation)) or 'none'}"
            )

    def require(self, capability: str) -> None:
        """Raise `Unsupported` unless the scheme has this capability."""
        if capability not in self.capabilities:
            raise self.lacks(capability)

    def lacks(self, capability: str) -> Unsupported:
        return Unsupported(
            f"{self.name} ({self.variant}) does not support {CAPABILITIES[capability]}; "
            f"its capabilities are {', '.join(sorted(self.capabilities)) or 'none'}"
        )


_STORED = {  # for each kind of stored value, the operation and the result that it is
    "isk": ("setup", 1),
    "revoke-key": ("leaked_key", 0),
    "revoke-signature": ("listed_signature", 0),
    "revoke-member": ("listed_member", 0),
    "revoke-update": ("revoke", -1),
    "accusation": ("accuse", 0),
    "denial": ("deny", 0),
    "linker": ("linking_key", 0),
}


class SignatureMechanism(Mechanism[Params]):
    """`gpk` is the group's public key, `isk` the manager's secrets, and `key` a member's."""

    def setup(self, demo: bool, rng: Rng, **options: Any) -> tuple[Any, Any]:
        gpk, isk = Run(self.scheme, {"demo": demo, "rng": rng}).perform("setup", options)
        return gpk, isk

    def decode_key(self, data: bytes) -> Any:
        return with_tables(self.returned("setup").from_bytes(self.scheme, data))

    def codecs(self, gpk: Any) -> dict[str, Codec]:
        stored = {kind: self.codec(gpk, *of) for kind, of in _STORED.items() if self.has(of[0])}
        for kind, (at, position) in self._joined.items():
            returned = calls(type(self.scheme), "join")[at].returns[position]
            stored[kind] = form_of(f"the {kind} from {self.name}'s join", returned)(gpk)
        return stored

    @cached_property
    def _joined(self) -> dict[str, tuple[int, int]]:
        """Which step of the join returns the member's key and which the registration, and where.

        Each is the last value that its side makes. A join without parties returns both.
        """
        join = calls(type(self.scheme), "join")
        if not any(call.party for call in join):
            return {"key": (-1, 0), "registration": (-1, 1)}
        last = {call.for_manager: at for at, call in enumerate(join) if call.returns}
        if len(last) < 2 or not all(call.party for call in join):
            raise Unsupported(
                f"each step of {self.name}'s join needs a party, and both the member's side and "
                "the issuer's need a step whose return annotation says what they keep"
            )
        return {"key": (last[False], -1), "registration": (last[True], -1)}

    def join(
        self,
        gpk: Any,
        isk: Any,
        register: Sequence[Any],
        rogues: Sequence[Any],
        rng: Rng,
        **options: Any,
    ) -> tuple[Any, Any]:
        """Both sides: the member's key, and the manager's record of it."""
        given = {"gpk": gpk, "isk": isk, "register": register, "rogues": rogues, "rng": rng}
        return self.joined(Run(self.scheme, given), options)

    def joined(self, run: Run, options: Mapping[str, Any]) -> tuple[Any, Any]:
        results = [run.call(call, options) for call in calls(type(self.scheme), "join")]
        key, registration = (
            results[at][position] if type(results[at]) is tuple else results[at]
            for at, position in self._joined.values()
        )
        return key, registration

    def precompute(self, gpk: Any, key: Any, rng: Rng) -> list[Held]:
        """The work that needs neither basename nor message."""
        run = Run(self.scheme, {"gpk": gpk, "key": key, "rng": rng})
        run.perform("sign_offline")
        return run.held

    def precompute_fully(
        self, gpk: Any, key: Any, held: list[Held], basename: bytes | None, rng: Rng
    ) -> list[Held]:
        run = Run(self.scheme, {"gpk": gpk, "key": key, "bsn": basename, "rng": rng}, held)
        run.perform("sign_for_basename")
        for each in run.held:  # an element keeps its bytes, so the online part need not make them
            for name, x in each.value.fields().items() if isinstance(each.value, Record) else ():
                if isinstance(x, Element):
                    gpk.hashing.encode(name, x)
        return run.held

    def sign(
        self, gpk: Any, key: Any, request: Request, rng: Rng, held: list[Held] | None = None
    ) -> Message:
        """A signature, from a full precomputation if `held` is one."""
        given = {"gpk": gpk, "key": key, "rng": rng, **request.given}
        run = Run(self.scheme, given, held)
        whole = ["sign"] if self.has("sign") else _STAGES
        for stage in whole if held is None else ["sign_online"]:
            given["sigma"] = run.perform(stage)
        signature: Message = given["sigma"]
        return run.perform("prove_unrevoked") if request.revoked_signatures else signature

    def signature_type(self, request: Request) -> type[Message]:
        """The result of the last operation that `sign` runs for this request."""
        proving = ["prove_unrevoked"] * bool(request.revoked_signatures)
        operation = next(filter(self.has, (*proving, "sign", "sign_online")))
        found: type[Message] = self.returned(operation)
        return found

    def signature_size(self) -> int | None:
        """Without a basename or a list, worked out from the annotations. None if it varies."""
        kind = self.signature_type(Request(b""))
        outline = self.returned("setup").outline(self.scheme)
        return usual_size(kind, outline, kind.counts(Request(b"")))

    def decode_signature(self, gpk: Any, data: bytes, request: Request) -> Message:
        """Its length is fixed by the key and the request."""
        kind = self.signature_type(request)
        try:
            return kind.from_bytes(gpk, data, **kind.counts(request))
        except DecodeError:
            self._explain_length(gpk, len(data), request)
            raise

    def _explain_length(self, gpk: Any, length: int, request: Request) -> None:
        """Raise a better error if the signature would fit another request."""

        def size(basename: bytes | None, listed: int) -> int:
            asked = Request(b"", basename, revoked_signatures=(None,) * listed)
            kind = self.signature_type(asked)
            return kind.size(gpk, **kind.counts(asked)) or 0

        bsn, listed = request.basename, len(request.revoked_signatures)
        if length == size(bsn, listed):
            return
        if length == size(b"" if bsn is None else None, listed):
            made, asked = ("with", "without") if bsn is None else ("without", "with")
            raise InvalidSignature(
                "basename",
                f"the signature has the length of one made {made} a basename, "
                f"but is being verified {asked} one",
            ) from None
        if each := size(bsn, 1) - size(bsn, 0):
            carried, rest = divmod(length - size(bsn, 0), each)
            if carried >= 0 and not rest:
                raise (Revoked if carried < listed else InvalidSignature)(
                    "non-revocation-count",
                    f"the signature has {carried} proofs of not being revoked, and the list has "
                    f"{listed} signatures. Signer and verifier must pass the same revoked=[...].",
                ) from None

    def on(self, operation: str, gpk: Any, sigma: Any, request: Request, **given: Any) -> Any:
        """Run an operation on a signature: verify, open, accuse, judge, deny, acquit and so on."""
        return self.run(operation, gpk=gpk, sigma=sigma, **request.given, **given)

    def signer(
        self, gpk: Any, sigma: Any, request: Request, isk: Any, register: Mapping[str, Any]
    ) -> str | None:
        """Open. A scheme may answer with a position in the register, as many papers do."""
        found: str | int | None = self.on("open", gpk, sigma, request, isk=isk, register=register)
        return list(register)[found] if isinstance(found, int) else found

    def pseudonym(self, gpk: Any, sigma: Any) -> bytes:
        """What a member's verified signatures under one basename have in common."""
        return self.codec(gpk, "pseudonym").encode(self.run("pseudonym", gpk=gpk, sigma=sigma))

    def identity(self, gpk: Any, key: Any) -> bytes:
        return self.codec(gpk, "identity").encode(self.run("identity", gpk=gpk, key=key))

    def decode_identity(self, gpk: Any, data: bytes) -> Any:
        try:
            return self.codec(gpk, "identity").decode(data)
        except DecodeError as error:
            raise DecodeError(f"identity takes a member's `.identity`: {error}") from None


_STAGES = ["sign_offline", "sign_for_basename", "sign_online"]
