"""The operations of a credential scheme. A case's options are the keywords of the user's calls."""

from typing import Any

from groupsig.core.errors import VectorFileError
from groupsig.core.tracing import untraced
from groupsig.schemes import Credential, Issuer
from groupsig.vectors.calls import Call, Operation
from groupsig.vectors.signature_operations import decode_key
from groupsig.vectors.values import Json


def _options(call: Call) -> tuple[Json, Json]:
    """The attributes' values, and the other options."""
    options = call.options
    if not isinstance(values := options.pop("attributes", None), dict):
        raise VectorFileError('"options" lacks "attributes": a value for each name')
    for key in call.use_all("device").values():
        from groupsig.schemes.uprove import Device

        options["device"] = Device(call.public, key)
    return values, options


def _credential(call: Call, values: Json) -> Credential:
    return Credential(call.public, call.state.schema.attributes(values), call.use("credential"))


def _context(call: Call) -> dict[str, Any]:
    return {"nonce": call.optional("nonce"), "basename": call.optional("basename")}


def setup(call: Call) -> None:
    options = call.options
    demo = bool(options.pop("demo", False))
    ipk, isk = call.mechanism.setup(call.keys.attributes, demo, call.rng, **options)
    call.make_public(bytes(ipk))
    call.make("isk", isk)


def make_device(call: Call) -> None:
    from groupsig.schemes.uprove import Device

    call.make("device", Device.generate(call.public, rng=call.rng).key)


def issue(call: Call) -> None:
    values, options = _options(call)
    theirs = {
        name: options.pop(name) for name in call.mechanism.options("request") if name in options
    }
    issuance = Issuer(call.public, call.use("isk")).begin(values, rng=call.rng, **options)
    application = call.public.apply(issuance.offer, rng=call.rng, **theirs)
    answer = issuance.answer(_tapped(call, "request", application.request), rng=call.rng)
    call.make("credential", application.accept(_tapped(call, "answer", answer)).key)


def _tapped(call: Call, move: str, sealed: bytes) -> bytes:
    """The message, unless an input that is named after its class arrives in its place."""
    (message,) = call.state.unsealed(sealed, move, move)
    name = type(message).__name__
    call.messages.setdefault(name, message)
    if (data := call.optional(name)) is None:
        return sealed
    return bytes(call.state.sealed(move, **{move: call.state.codecs[move].decode(data)}))


def show(call: Call) -> None:
    values, options = _options(call)
    options["linkable"] = True  # many cases show one credential
    proof = _credential(call, values).show(**_context(call), rng=call.rng, **options)
    call.output("proof", bytes(proof), proof.body)


def verify(call: Call) -> None:
    key, proof = call.public, call.input("proof")
    key.verify(proof, **_context(call), **call.options)
    if call.optional("basename") is not None:
        with untraced():
            body = key.decode_proof(proof).body
            call.output("pseudonym", call.mechanism.pseudonym(call.gpk, body))


def show_bare(call: Call) -> None:
    bare = _credential(call, _options(call)[0]).insecure_bare()
    call.output("bare", bytes(bare), bare)


def verify_bare(call: Call) -> None:
    call.public.verify_bare(call.input("bare"))


OPERATIONS = {
    "setup": Operation(setup),
    "decode-key": Operation(decode_key),
    "make-device": Operation(make_device, "device"),
    "issue": Operation(issue),
    "show": Operation(show),
    "verify": Operation(verify, verifies=True),
    "show-bare": Operation(show_bare, "verify-bare"),
    "verify-bare": Operation(verify_bare, "verify-bare", verifies=True),
}
