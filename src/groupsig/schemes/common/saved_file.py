"""The format of a saved file: versioned JSON around the bytes that every stored value has."""

import base64
import json
import os
from pathlib import Path
from typing import Any

from groupsig.core.errors import DecodeError, OutputError, ParameterError
from groupsig.core.files import file_name
from groupsig.schemes.common.arguments import LIMIT
from groupsig.schemes.common.envelope import Envelope

FORMAT, VERSION = "groupsig/saved", 1
SECRET = ("manager", "member", "linker", "issuer", "credential", "revoke-key", "revoke-member")
"""The kinds of value whose files only their owner may read."""
_MOST_VALUES = 1_000_000


def text(envelope: Envelope, parameters: Any = None) -> str:
    """The file for a value. `parameters` describes a parameter set of the user's own."""
    document = {"format": FORMAT, "version": VERSION, **_heading(envelope)}
    if parameters is not None:
        document["parameters"] = parameters
    document["data"] = base64.b64encode(bytes(envelope)).decode()
    content = json.dumps(document, indent=2) + "\n"
    if len(content) > LIMIT:
        raise OutputError(
            f"this {envelope.kind} takes {len(content)} bytes, past the limit of 64 MB"
        )
    if _crowded(content):
        raise OutputError(f"its parameter set is past the limit of {_MOST_VALUES} values")
    return content


def read(path: str | os.PathLike[str]) -> tuple[dict[str, Any], bytes, Envelope]:
    """The JSON object, and the stored bytes both as they are and decoded."""
    try:
        with Path(file_name(path)).open("rb") as file:
            document = _document(file.read(LIMIT + 1))
    except OSError as error:
        raise ParameterError(f"cannot read {os.fspath(path)}: {error.strerror}") from error
    try:
        data = base64.b64decode(document["data"], validate=True)
    except (KeyError, TypeError, ValueError):
        raise DecodeError('its "data" is missing, or is not base64') from None
    envelope = Envelope.from_bytes(None, data)
    for name, value in _heading(envelope).items():
        if document.get(name) != value:
            raise DecodeError(f'its "{name}" has been edited: the data says {value!r:.80}')
    return document, data, envelope


def _heading(envelope: Envelope) -> dict[str, Any]:
    """What a person may want to read in the file. The data says the same, under its checksum."""
    return {
        "kind": envelope.kind,
        "secret": envelope.kind in SECRET,
        "scheme": envelope.scheme,
        "params": envelope.params,
        "variant": envelope.variant,
        "group": envelope.group_id.hex(),
        "epoch": envelope.epoch,
        "demo": envelope.demo,
    }


def _crowded(content: str) -> bool:
    """A saved file is a few values and one long string. Parsing millions would take gigabytes."""
    return sum(map(content.count, ",[]{}")) > _MOST_VALUES


def _document(content: bytes) -> dict[str, Any]:
    if len(content) > LIMIT:
        raise DecodeError("it is past the limit of 64 MB")
    try:
        decoded = content.decode(json.detect_encoding(content))
        if _crowded(decoded):
            raise DecodeError(f"groupsig.save did not write it: it has over {_MOST_VALUES} values")
        document = json.loads(decoded)
    except ValueError as error:
        raise DecodeError(f"it is not JSON, or is cut off ({error})") from None
    except RecursionError:
        raise DecodeError("it is nested too deeply") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DecodeError(f'groupsig.save did not write it: it lacks "format": "{FORMAT}"')
    if (version := document.get("version")) != VERSION:
        raise DecodeError(
            f"it has format version {version!r:.20}, and this groupsig reads {VERSION}. "
            "It is damaged, or needs a newer release."
        )
    return document
