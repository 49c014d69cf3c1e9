"""Vectors as a C header, for a device that has no file system and no JSON parser."""

import json
import re
from collections import Counter
from collections.abc import Iterable

from groupsig.vectors.values import Json, text

_TYPES = """\
#ifndef GROUPSIG_VECTOR_TYPES
#define GROUPSIG_VECTOR_TYPES
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Numbers are big-endian magnitudes. `step` is "" except among the intermediates. */
typedef struct {
    const char *step, *name;
    const uint8_t *bytes;
    size_t size;
    int negative;
} gsv_value;

/* Each list ends at a value whose name is NULL. A key's step is its name, as in the JSON. */
typedef struct {
    const char *id, *operation;
    const char *options; /* JSON */
    const char *fails;   /* NULL if the case is valid */
    const gsv_value *keys, *inputs, *random, *steps, *outputs;
} gsv_case;

/* The value of this name, after `skip` others of the same name; NULL if there is none. */
static inline const gsv_value *gsv_find(const gsv_value *list, const char *name, size_t skip) {
    for (; list->name; list++)
        if (strcmp(list->name, name) == 0 && skip-- == 0)
            return list;
    return NULL;
}
#endif
"""

_Value = tuple[str, str, str]


def c_header(vectors: Json) -> str:
    """C99. Everything is static, so an optimising compiler keeps only the cases that are used."""
    prefix = f"gsv_{_identifier(vectors['scheme'])}"
    tables = _Tables(prefix)
    settings = "".join(
        f"{key}={vectors[key]}\n" for key in ("params", "variant", "seed") if key in vectors
    )
    parameters = tables.add(_parameters("", vectors.get("parameters", {})))
    names, taken = [], Counter[str]()
    for case in vectors["cases"]:
        names.append(name := f"gsv_{_identifier(case['id'])}")
        taken[name] += 1
        if taken[name] > 1:
            names[-1] = name = f"{name}_{len(names)}"
        parts = [_string(case["id"]), _string(case["operation"])]
        parts.append(_string(json.dumps(case.get("options", {}))))
        parts.append(_string(case.get("fails", "")) if case["result"] == "invalid" else "NULL")
        parts += map(tables.add, _lists(case, vectors.get("keys", {})))
        tables.lines.append(f"static const gsv_case {name} = {{\n    {', '.join(parts)}}};\n")
    author = re.sub(r"[^\w .+-]", " ", vectors.get("generator", "an unknown program"), flags=re.A)
    listed = "".join(f"    &{name},\n" for name in names)
    return "\n".join(
        [
            f"/* Test vectors, format version {vectors['version']}, by {author}. */",
            _TYPES,
            f"#ifndef {prefix.upper()}_H\n#define {prefix.upper()}_H\n",
            "/* Print this first, so that `groupsig vectors check` knows what a log is about. */",
            f"#define {prefix.upper()}_LOG_HEAD {_string(settings)}\n",
            *tables.lines,
            f"static const gsv_value *const {prefix}_parameters = {parameters};",
            f"static const gsv_case *const {prefix}_cases[] = {{\n{listed}    NULL}};\n#endif\n",
        ]
    )


def _lists(case: Json, keys: Json) -> Iterable[Iterable[_Value]]:
    yield (
        (name, field, value)
        for name in [*case.get("uses", []), *case.get("makes", [])]
        for field, value in _key(keys.get(name, {})).items()
    )
    yield (("", name, value) for name, value in case.get("inputs", {}).items())
    yield (("", name, value) for name, all_ in case.get("random", {}).items() for value in all_)
    yield (
        (s["step"], *item) for s in case.get("steps", []) for item in s.get("values", {}).items()
    )
    yield (
        ("", name, value.encode().hex() if name == "signer" else value)
        for name, value in case.get("outputs", {}).items()
    )


def _key(entry: Json) -> Json:
    whole = {entry["kind"]: entry["bytes"]} if "bytes" in entry else {}
    return {**whole, **entry.get("fields", {})}


def _parameters(name: str, value: object) -> Iterable[_Value]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _parameters(f"{name}.{key}".lstrip("."), inner)
    elif isinstance(value, int):
        yield "", name, text(value)
    elif isinstance(value, str) and re.fullmatch("-?([0-9a-f]{2})+", value) and "name" not in name:
        yield "", name, value


class _Tables:
    """The arrays so far. Equal ones are shared."""

    def __init__(self, prefix: str) -> None:
        self._prefix, self._names = prefix, dict[str, str]()
        self.lines: list[str] = []

    def add(self, values: Iterable[_Value]) -> str:
        rows = []
        for step, name, value in values:
            magnitude = value.strip().removeprefix("-")
            digits = "0" * (len(magnitude) % 2) + magnitude
            place = f"{self._bytes(digits)}, {len(digits) // 2}, {int(value.startswith('-'))}"
            rows.append(f"    {{{_string(step)}, {_string(name)}, {place}}},\n")
        return self._array("gsv_value", "".join(rows) + "    {NULL, NULL, NULL, 0, 0}")

    def _bytes(self, digits: str) -> str:
        # C has no empty arrays.
        items = [f"0x{digits[i : i + 2]}," for i in range(0, len(digits), 2)] or ["0"]
        rows = ("    " + "".join(items[i : i + 16]) for i in range(0, len(items), 16))
        return self._array("uint8_t", "\n".join(rows))

    def _array(self, kind: str, body: str) -> str:
        if body not in self._names:
            self._names[body] = name = f"{self._prefix}_{len(self._names)}"
            self.lines.append(f"static const {kind} {name}[] = {{\n{body}}};")
        return self._names[body]


def _identifier(name: str) -> str:
    return re.sub(r"[^0-9A-Za-z]+", "_", name).strip("_")


def _string(value: str) -> str:
    plain = (
        chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in value.encode()
    )
    return '"' + "".join(plain).replace("\\012", "\\n").replace("\\042", '\\"') + '"'
