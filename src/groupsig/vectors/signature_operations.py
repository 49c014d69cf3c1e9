"""The operations of a group signature or DAA scheme, on bare bytes."""

from dataclasses import replace
from typing import Any

from groupsig.core.encoding import Bytes
from groupsig.core.errors import InvalidBatch, InvalidSignature, VectorFileError
from groupsig.core.messages import Message, counts_of
from groupsig.core.randomness import seeded
from groupsig.core.tracing import untraced
from groupsig.kit.steps import Run
from groupsig.schemes.common.mechanism import Request
from groupsig.schemes.common.state import blacklisted
from groupsig.vectors.calls import Call, Operation


def _request(call: Call) -> Request:
    asked = call.input("msg"), call.optional("basename"), call.optional("nonce")

    def listed(kind: str) -> tuple[Any, ...]:
        return tuple(call.use_all(f"revoke-{kind}").values())

    request: Request = call.state.request(*asked, ())
    return replace(
        request,
        revoked_keys=listed("key"),
        revoked_pseudonyms=listed("pseudonym"),
        revoked_signatures=listed("signature"),
        revoked_members=listed("member"),
    )


def _verified(call: Call) -> tuple[Any, Request]:
    """For the operations that begin by verifying. Those steps have cases of their own."""
    request = _request(call)
    with untraced():
        return call.state.verified(request, call.input("signature"), seeded(0)), request


def _evidence(call: Call, name: str) -> Any:
    codec = call.state.codecs[name]
    call.messages[name] = codec.decode(Bytes(codec.size).encode(call.input(name)))
    return call.messages[name]


def _give(call: Call, name: str, evidence: Any) -> None:
    call.output(name, call.state.codecs[name].encode(evidence), evidence)


def setup(call: Call) -> None:
    options = call.options
    gpk, isk = call.mechanism.setup(bool(options.pop("demo", False)), call.rng, **options)
    call.make_public(bytes(gpk))
    call.make("isk", isk)


def decode_key(call: Call) -> None:
    with untraced():
        call.keys.decode_public(call.input("public_key"))


class _Tapped(Run):
    """A join in which an input, named after a message's class, arrives in that message's place."""

    def __init__(self, call: Call, given: dict[str, Any]) -> None:
        super().__init__(call.mechanism.scheme, {**given, "rng": call.rng})
        self._call = call

    def send(self, message: Message) -> Message:
        name = type(message).__name__
        self._call.messages.setdefault(name, message)
        if (data := self._call.optional(name)) is None:
            return super().send(message)
        return message.from_bytes(message.context, data, **counts_of(message))


def join(call: Call) -> None:
    register, rogues = (list(call.use_all(k).values()) for k in ("registration", "revoke-key"))
    given = {"gpk": call.gpk, "isk": call.use("isk"), "register": register, "rogues": rogues}
    key, registration = call.mechanism.joined(_Tapped(call, given), call.options)
    call.make("key", key)
    call.make("registration", registration)


def sign(call: Call) -> None:
    mechanism, gpk, key, rng = call.mechanism, call.gpk, call.use("key"), call.rng
    request = _request(call)
    held = None
    if call.options.get("precomputed"):
        mechanism.require("precompute")
        held = mechanism.precompute(gpk, key, rng)
        held = mechanism.precompute_fully(gpk, key, held, request.basename, rng)
    signature = mechanism.sign(gpk, key, request, rng, held)
    call.output("signature", bytes(signature), signature)


def verify(call: Call) -> None:
    request = _request(call)
    signature = call.state.verified(request, call.input("signature"), call.rng)
    if request.basename is not None:
        with untraced():
            call.output("pseudonym", call.mechanism.pseudonym(call.gpk, signature))


def verify_batch(call: Call) -> None:
    count = sum(name.startswith("msg-") for name in call.case.get("inputs", {}))
    signed = [(call.input(f"msg-{i}"), call.input(f"signature-{i}")) for i in range(count)]
    try:
        call.public.verify_batch(signed, rng=call.rng)
    except InvalidBatch as error:
        raise next(iter(error.failures.values())) from None


def make_linker(call: Call) -> None:
    call.make("linker", call.mechanism.run("linking_key", gpk=call.gpk, isk=call.use("isk")))


def link(call: Call) -> None:
    tag = _on_verified(call, "link_tag", key=call.use("linker"))
    call.output("tag", call.mechanism.codec(call.gpk, "link_tag").encode(tag))


def _on_verified(call: Call, operation: str, **given: Any) -> Any:
    if not call.mechanism.has(operation):
        raise VectorFileError(f"{call.mechanism.name} has no operation {operation!r}")
    return call.mechanism.on(operation, call.gpk, *_verified(call), rng=call.rng, **given)


def _upk(call: Call) -> Any:
    return call.mechanism.decode_identity(call.gpk, call.input("identity"))


def open_(call: Call) -> None:
    isk, register = call.use("isk"), call.use_all("registration")
    name = call.mechanism.signer(call.gpk, *_verified(call), isk, register)
    if name is None:
        raise InvalidSignature("unknown-member", "the signature opens to nobody in the register")
    call.outputs["signer"] = name


def accuse(call: Call) -> None:
    evidence = _on_verified(call, "accuse", isk=call.use("isk"), member=call.use("registration"))
    _give(call, "accusation", evidence)


def judge(call: Call) -> None:
    _on_verified(call, "judge", accusation=_evidence(call, "accusation"), upk=_upk(call))


def deny(call: Call) -> None:
    _give(call, "denial", _on_verified(call, "deny", key=call.use("key")))


def acquit(call: Call) -> None:
    evidence = {name: _evidence(call, name) for name in ("accusation", "denial")}
    _on_verified(call, "acquit", **evidence, upk=_upk(call))


def list_key(call: Call) -> None:
    call.make("revoke-key", call.mechanism.run("leaked_key", gpk=call.gpk, key=call.use("key")))


def list_pseudonym(call: Call) -> None:
    pseudonym = call.mechanism.pseudonym(call.gpk, _verified(call)[0])
    call.make("revoke-pseudonym", blacklisted(call.input("basename"), pseudonym))


def list_signature(call: Call) -> None:
    call.make("revoke-signature", _on_verified(call, "listed_signature"))


def list_member(call: Call) -> None:
    given = {"gpk": call.gpk, "isk": call.use("isk"), "member": call.use("registration")}
    call.make("revoke-member", call.mechanism.run("listed_member", **given))


def revoke(call: Call) -> None:
    if not (register := list(call.use_all("registration").values())):
        raise VectorFileError('"uses" must name the registration of the member who leaves')
    leaving, *remaining = register
    gpk, isk, renewed, update = call.mechanism.run(
        "revoke",
        gpk=call.gpk,
        isk=call.use("isk"),
        leaving=leaving,
        remaining=remaining,
        rng=call.rng,
    )
    call.make_public(bytes(gpk))
    call.make("isk", isk)
    call.make("revoke-update", update, old=True)
    for registration in renewed:
        call.make("registration", registration)


def update(call: Call) -> None:
    gpk, key = call.mechanism.run(
        "update_member", gpk=call.gpk, key=call.use("key"), update=call.use("revoke-update")
    )
    call.make_public(bytes(gpk))
    call.make("key", key)


OPERATIONS = {
    "setup": Operation(setup),
    "decode-key": Operation(decode_key),
    "join": Operation(join),
    "sign": Operation(sign),
    "verify": Operation(verify, verifies=True),
    "verify-batch": Operation(verify_batch, "batch", verifies=True),
    "make-linker": Operation(make_linker, "linker"),
    "link": Operation(link, "linker"),
    "open": Operation(open_, "open"),
    "accuse": Operation(accuse),
    "judge": Operation(judge, "judge"),
    "deny": Operation(deny, "deny"),
    "acquit": Operation(acquit, "deny"),
    "list-key": Operation(list_key, "revoke-key"),
    "list-pseudonym": Operation(list_pseudonym, "revoke-pseudonym"),
    "list-signature": Operation(list_signature, "revoke-signature"),
    "list-member": Operation(list_member, "revoke-member"),
    "revoke": Operation(revoke, "revoke-update"),
    "update": Operation(update, "revoke-update"),
}
