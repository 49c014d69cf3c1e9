"""Reading and writing vector files. Reading refuses whatever is damaged, foreign or too new."""

import json
import os
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

from groupsig.core.errors import VectorFileError
from groupsig.core.files import data_folder, file_name
from groupsig.vectors.values import Json

FORMAT = "groupsig-vectors"
VERSION = 1
SCHEMA = "vectors-v1.schema.json"
LIMIT = 64 * 2**20
DEEPEST = 64
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_MOST_LISTS = LIMIT // 16  # more than vectors can use, and each takes memory to parse
_WORTH_PARSING = 2**20  # a longer file that does not name the format is refused unread


def shipped_folder() -> Path:
    """The folder of the shipped vectors: SCHEME.json for each scheme, and the JSON Schema."""
    return data_folder() / "vectors"


def dumps(vectors: Json) -> str:
    return json.dumps(vectors, indent=1) + "\n"


def read_text(path: str | os.PathLike[str]) -> str:
    """A file in UTF-8, or with a byte order mark. A serial line's noise may stay."""
    try:
        with Path(file_name(path)).open("rb") as file:
            data = file.read(LIMIT + 1)
    except OSError as error:
        raise VectorFileError(f"cannot be read: {error.strerror}") from None
    if len(data) > LIMIT:
        raise VectorFileError("it is past the limit of 64 MB for a vector file")
    import chardet

    # Among all encodings, the zero bytes in a serial line's noise would pass for UTF-16.
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8"
    )
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def loads(content: str) -> Json:
    if content.count("[") + content.count("{") > _MOST_LISTS:
        raise VectorFileError(f"it is past the limit of {_MOST_LISTS} lists and objects")
    if len(content) > _WORTH_PARSING and FORMAT not in content:
        _foreign()
    try:
        found = json.loads(content, object_pairs_hook=_without_twins, parse_constant=_no_constant)
    except json.JSONDecodeError as error:
        raise VectorFileError(
            f"line {error.lineno}, column {error.colno}: this is not JSON ({error.msg}). "
            "Is the file cut off?"
        ) from None
    except ValueError:
        raise VectorFileError(
            "a JSON number is too long; write it as a hexadecimal string"
        ) from None
    except RecursionError:
        _too_deep()
    return validated(found)


def validated(found: Json) -> Json:
    """The same contents, if they are vectors in a version that this release reads."""
    _check_depth(found)
    return _conforming(found)


def _conforming(found: Any) -> Json:
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        _foreign()
    version = found.get("version")
    if type(version) is int and version > VERSION:
        raise VectorFileError(
            f"it has format version {version}, and this groupsig reads up to {VERSION}. "
            "Upgrade groupsig."
        )
    from jsonschema.exceptions import best_match

    if error := best_match(islice(_validator().iter_errors(found), 20)):  # there may be millions
        cause = error.message if len(error.message) < 160 else f"…{error.message[-160:]}"
        raise VectorFileError(f"{error.json_path[:200]} breaks the schema {SCHEMA}: {cause}")
    seen = set()
    for case in found["cases"]:
        if case["id"] in seen:
            raise VectorFileError(f"two cases have the id {case['id']!r}")
        seen.add(case["id"])
    return found


@cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(json.loads((shipped_folder() / SCHEMA).read_bytes()))


def _check_depth(found: Json) -> None:
    level: list[Any] = [found] * isinstance(found, dict | list)
    for _ in range(DEEPEST):
        inside = (item for x in level for item in (x.values() if isinstance(x, dict) else x))
        # By identity, or contents that hold themselves twice would double at each level.
        level = [*{id(item): item for item in inside if isinstance(item, dict | list)}.values()]
    if level:
        _too_deep()


def _foreign() -> NoReturn:
    raise VectorFileError(f'these are no groupsig vectors: "format" is not "{FORMAT}"')


def _too_deep() -> NoReturn:
    raise VectorFileError(f"it is nested past the limit of {DEEPEST} levels") from None


def _no_constant(name: str) -> NoReturn:
    raise VectorFileError(f"{name} is not JSON")


def _without_twins(pairs: list[tuple[str, Any]]) -> Json:
    # JSON keeps the last of two equal names, so the first would go unchecked.
    found: Json = {}
    for name, value in pairs:
        if name in found:
            raise VectorFileError(f'{name!r} stands twice in one object; the second is "{name}#2"')
        found[name] = value
    return found
