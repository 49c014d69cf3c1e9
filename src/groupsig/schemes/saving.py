"""`groupsig.save` and `load`, and what may be saved over what."""

import os
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from groupsig.algebra import Backend
from groupsig.core.errors import DecodeError, GroupsigError, OutputError, TokenError
from groupsig.core.files import digest, write_atomically
from groupsig.kit.parameters import ParameterSet
from groupsig.schemes import registry
from groupsig.schemes.common import own_parameters, saved_file
from groupsig.schemes.common.credentials.credential import Credential
from groupsig.schemes.common.credentials.issuer import Issuer
from groupsig.schemes.common.credentials.public_key import IssuerPublicKey
from groupsig.schemes.common.envelope import Envelope
from groupsig.schemes.common.linker import Linker
from groupsig.schemes.common.manager import Manager
from groupsig.schemes.common.member import Member
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.roles import inner
from groupsig.schemes.common.tokens import Token

_ROLES = ("public key", "manager", "member", "linker", "issuer", "credential")

Savable = PublicKey | Manager | Member | Linker | IssuerPublicKey | Issuer | Credential | Envelope


@dataclass
class _Past:
    """Where a role has been stored. It only ever moves on, so it holds all that it held then."""

    digests: set[str] = field(default_factory=set)
    paths: set[str] = field(default_factory=set)


_pasts: WeakKeyDictionary[object, _Past] = WeakKeyDictionary()
_saving = threading.Lock()  # so that of two threads' snapshots, the later is written last


def save(value: Savable, path: str | os.PathLike[str]) -> None:
    """Write a key, a role such as a manager, or a revocation entry, an update or evidence.

    The file is replaced whole or not at all. It is not encrypted, but only its owner may read one
    that holds a secret. An earlier state of the same role gives way; any other file is kept as
    NAME.bak. A manager that another has overtaken in its file raises `OutputError`.
    """
    if isinstance(value, Token):
        raise TokenError("a token cannot be saved: two signatures from one give the key away")
    if not isinstance(value, Savable):
        raise TypeError(
            f"cannot save a {type(value).__name__}: save(value, path) takes a key, manager, "
            "member, linker, issuer, credential, revocation entry or update. For a signature or "
            "proof, store its bytes()."
        )
    with _saving:
        data = bytes(value)
        envelope = Envelope.from_bytes(None, data)
        write_atomically(
            path,
            saved_file.text(envelope, _own_parameters(value)),
            private=envelope.kind in saved_file.SECRET,
            superseded=lambda old: _supersedes(value, envelope, old),
        )
        _remember(value, data, path)


def load(path: str | os.PathLike[str], *, backend: str | Backend | None = None) -> Any:
    """What `save` wrote, on any backend. A file that is no such thing raises `DecodeError`."""
    try:
        document, data, envelope = saved_file.read(path)
        value = _restored(document, data, envelope, backend)
    except RecursionError:
        raise DecodeError(f"cannot load {os.fspath(path)}: it is nested too deeply") from None
    except DecodeError as error:
        raise DecodeError(f"cannot load {os.fspath(path)}: {error}") from None
    _remember(value, data, path)
    return value


def _remember(value: Savable, data: bytes, path: str | os.PathLike[str]) -> None:
    if isinstance(value, Manager | Member | Credential):  # nothing else ever changes
        past = _pasts.setdefault(value, _Past())
        past.digests.add(digest(data))
        past.paths.add(os.path.realpath(path))
    if isinstance(value, Credential):
        inner(value).paths.add(os.path.realpath(path))


def _supersedes(value: Savable, new: Envelope, path: Path) -> bool:
    """Whether the value holds all that this file does. Raises if it would set its own file back."""
    try:
        document, data, old = saved_file.read(path)
        if (old.kind, old.scheme, old.group_id) != (new.kind, new.scheme, new.group_id):
            return False
        if not isinstance(value, Manager | Member | Credential):
            # The manager has every epoch's key, so an earlier one can be had again.
            return data == bytes(value) or (new.kind == "public key" and old.epoch < new.epoch)
        past = _pasts.get(value, _Past())
        if digest(data) in past.digests:
            return True
        stored = _restored(document, data, old, None)
    except (GroupsigError, RecursionError):
        return False
    if isinstance(value, Manager) and _has_all_of(value, stored):
        return True
    # A seeded script that runs again makes the same group afresh. It has no past, and gets a copy.
    if os.fspath(path) in past.paths and (lost := _set_back(value, stored)):
        raise OutputError(
            f"{path} has changed since this {new.kind} was loaded or saved, and saving would undo "
            f"that: {lost}. Load the file and repeat your changes, or save under another name."
        )
    return False


def _has_all_of(manager: Manager, other: Manager) -> bool:
    ours, theirs = inner(manager).members, inner(other).members
    return bytes(manager.public_key) == bytes(other.public_key) and all(
        name in ours and ours[name] == registration for name, registration in theirs.items()
    )


def _set_back(value: Manager | Member | Credential, stored: Any) -> str | None:
    """What the stored one has gone through, if it is a later state of this very role."""
    epoch = f"it is in epoch {getattr(stored.public_key, 'epoch', 0)}"
    if isinstance(value, Manager):
        unknown = [name for name in stored.members if name not in value.members]
        return epoch + (f", and has the member {unknown[0]!r}" if unknown else "")
    if isinstance(value, Member):
        later = stored.name == value.name and stored.public_key.epoch > value.public_key.epoch
        return epoch if later else None
    return "it has been shown" if stored.key == value.key else None


def _own_parameters(value: Savable) -> dict[str, Any] | None:
    if isinstance(value, Envelope):
        return None
    key: Any = value if isinstance(value, PublicKey | IssuerPublicKey) else value.public_key
    scheme = inner(key).mechanism.scheme
    if scheme.params.name in scheme.parameter_sets:
        return None
    return own_parameters.to_json(scheme.params, _kind_of_parameters(scheme))


def _restored(
    document: dict[str, Any], data: bytes, envelope: Envelope, backend: str | Backend | None
) -> Any:
    if envelope.kind not in _ROLES:
        return envelope  # the key that is given an entry or update decodes it

    scheme = registry.scheme(
        envelope.scheme, _params(document, envelope), envelope.variant, backend
    )
    decode = getattr(scheme, "decode_" + envelope.kind.replace(" ", "_"), None)
    if decode is None:
        raise DecodeError(f"{envelope.scheme} has no such thing as a {envelope.kind}")
    return decode(data)


def _params(document: dict[str, Any], envelope: Envelope) -> str | ParameterSet:
    if envelope.scheme not in registry.names():
        raise DecodeError(
            f"it is for the scheme {envelope.scheme!r:.80}, which is not registered. If that is "
            "your own, run its @groupsig.schemes.register first; else it needs a newer release."
        )
    variants = registry.variants(envelope.scheme)
    if envelope.variant not in variants:
        raise DecodeError(f"{envelope.scheme} has no variant {envelope.variant!r:.80} here")
    mechanism = variants[envelope.variant]
    if "parameters" in document:
        own = own_parameters.from_json(document["parameters"], _kind_of_parameters(mechanism))
        if own.name != envelope.params or mechanism.parameter_sets.get(own.name, own) != own:
            raise DecodeError(f'its "parameters" are not those of the set {envelope.params!r:.80}')
        return own
    if envelope.params not in mechanism.parameter_sets:
        raise DecodeError(f"{envelope.scheme} has no parameter set {envelope.params!r:.80} here")
    return envelope.params


def _kind_of_parameters(mechanism: Any) -> type[ParameterSet]:
    return type(mechanism.parameter_sets[mechanism.default_params])
