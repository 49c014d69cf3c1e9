"""A file of test vectors for any registered scheme."""

from typing import Any

from groupsig import schemes
from groupsig.algebra import Backend
from groupsig.core.version import __version__
from groupsig.schemes.common import wire
from groupsig.schemes.common.credentials.mechanism import CredentialMechanism
from groupsig.schemes.common.roles import inner
from groupsig.vectors import (
    coverage,
    credential_cases,
    descriptions,
    join_cases,
    malformed,
    signature_cases,
)
from groupsig.vectors.book import Book
from groupsig.vectors.files import FORMAT, SCHEMA, VERSION
from groupsig.vectors.keys import numbers
from groupsig.vectors.values import Json

FLAGS = {
    "leading-zero": "A field begins with a zero byte: fixed-width and shortest forms differ.",
    "empty-message": "The message or the nonce is empty or absent.",
    "empty-basename": "The basename is empty, which is not the same as absent.",
    "linking": "Equal pseudonyms under one basename mean one signer.",
    "revocation": "A revocation list or an update is involved.",
    "wrong-context": "An honest signature or proof, checked against something else.",
    "altered": "A field was changed afterwards.",
    "forged": "The signer ran the protocol on values of its own choosing.",
    "false-issuer": "The issuer's secret is not its public key's, so one side must abort.",
    "truncated": "Bytes are missing.",
    "non-canonical": "Bytes that no encoder writes, though a lax decoder might take them.",
    "off-curve": "A point is not on its curve.",
    "wrong-subgroup": "An element is outside the group in which the protocol runs.",
    "identity": "An element is the identity.",
}


def generate(
    scheme: str,
    params: str | int | schemes.ParameterSet | None = None,
    variant: str | None = None,
    *,
    seed: int = 1,
    backend: str | Backend | None = None,
) -> Json:
    """The contents of a vector file. One seed gives the same on every backend and platform."""
    if type(seed) is not int:
        raise TypeError(f"seed must be an int, not {type(seed).__name__}")
    mechanism = inner(schemes.scheme(scheme, params, variant, backend))
    credentials = isinstance(mechanism, CredentialMechanism)
    book = Book(mechanism, seed, credential_cases.ATTRIBUTES if credentials else ())
    (credential_cases if credentials else signature_cases).write(book)
    malformed.write(book)
    checks = coverage.write(book)
    join_cases.write(book)
    if not credentials:
        signature_cases.write_more(book)

    layouts = _layouts(book)
    used = {flag for case in book.cases for flag in case.get("flags", ())}
    return {
        "$schema": SCHEMA,
        "format": FORMAT,
        "version": VERSION,
        "generator": f"groupsig {__version__}",
        "scheme": mechanism.name,
        "params": mechanism.params.name,
        "variant": mechanism.variant,
        "seed": seed,
        **({"attributes": list(book.keys.attributes)} if credentials else {}),
        "parameters": descriptions.parameters(mechanism.params),
        "groups": descriptions.groups(field for fields in layouts.values() for field in fields),
        "encodings": {name: descriptions.encoding(fields) for name, fields in layouts.items()},
        "flags": {flag: meaning for flag, meaning in FLAGS.items() if flag in used},
        "checks": checks,
        "keys": book.keys.entries,
        "cases": book.cases,
    }


def _layouts(book: Book) -> dict[str, list[wire.Field]]:
    """Of each kind of key, and of each signature or proof that is laid out in a new way."""
    layouts: dict[str, list[wire.Field]] = {}
    for name, entry in book.keys.entries.items():
        key: Any = numbers(book.keys.get(name, entry["kind"]))
        fields = wire.fields(key, bytes.fromhex(entry["bytes"]))
        layouts.setdefault(
            entry["kind"], [f for f in fields if f.name in entry["fields"] or len(fields) < 64]
        )
    shapes = []
    for target in book.targets:
        if (shape := [(field.name, field.offset) for field in target.fields]) not in shapes:
            shapes.append(shape)
            first = target.name not in layouts
            name = (
                target.name
                if first
                else f"{target.name} of {target.maker.operation}/{target.maker.name}"
            )
            layouts[name] = target.fields
    return {name: fields for name, fields in layouts.items() if fields}
