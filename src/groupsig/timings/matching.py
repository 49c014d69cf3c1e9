"""From a file's own words to groupsig's names, through a visible table of aliases.

A series matches only if the table explains every word of its scheme, parameters and operation.
So "batch verify" is listed as unmatched, and is never taken for "verify".
"""

import csv
import re
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from groupsig.core.errors import ParameterError
from groupsig.timings.document import Document
from groupsig.timings.options import Options
from groupsig.timings.schema import IDENTITY
from groupsig.timings.sources import load
from groupsig.timings.text import decode, tidy
from groupsig.timings.words.alias_table import Alias, key_of, phrases, shipped_aliases, words_of

Aliases = Mapping[str, str] | str | PathLike[str] | pd.DataFrame | None

_LABELS = ["scheme", "params", "operation"]
_KINDS = ("scheme", "params", "operation", "primitive", "filler")
_ADDED = ["canonical_scheme", "canonical_params", "canonical_operation", "matched", "match_note"]
_CURVES_OF_256_BITS = frozenset(("bn-cps", "bn-p256", "p256"))

# A credential scheme's labels may also say how many attributes it had, and that they are memory.
_CREDENTIALS = ("bbs", "uprove", "idemix", "i2pa")
_ATTRIBUTES = r"(?:(?:n|num|number of)[ _]?)?attr(?:ibute)?s?(?![a-z])"
_COUNTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![a-z]){_ATTRIBUTES} ?[=:] ?(\d{{1,3}})(?!\d)",
        r"(?<!\d)(\d{1,3})[ _-]?attr(?:ibute)?s?(?![a-z])",
        rf"(?<![a-z]){_ATTRIBUTES}[ _-]?(\d{{1,3}})(?!\d)",
        r"(?<![a-z])[nl] ?= ?(\d{1,2})(?!\d)",
    )
]
_MEMORY = re.compile(r"(?<![a-z])(?:peak[ _])?(?:memory|mem|heap|ram)(?:[ _]usage)?(?![a-z])", re.I)


def aliases(extra: Aliases = None) -> pd.DataFrame:
    """Return the alias table: `field`, `alias`, `canonical`. Later rows win.

    `extra` adds to it: a mapping such as `{"Signieren": "sign"}`, or a CSV file or DataFrame with
    the columns `alias` and `canonical`, and `field` for a new canonical name. An empty canonical
    name marks a word to pass over. Case, accents, spaces and punctuation never matter.
    """
    return pd.DataFrame(_table(extra), columns=list(Alias._fields))


def match(rows: pd.DataFrame, aliases: Aliases = None) -> pd.DataFrame:
    """Return rows, or a summary, with groupsig's names beside the file's own words.

    Adds `canonical_scheme`, `canonical_params`, `canonical_operation`, `matched` and `match_note`.
    The operation is empty unless the series matched; then the note says why it did not. Params of
    "256" state a size, and claim no particular curve.
    """
    if absent := [name for name in _LABELS if name not in rows]:
        raise ParameterError(f"no column {absent[0]!r}: pass what timings.read() returns")
    matcher = _Matcher(_table(aliases))
    labels = rows[_LABELS].astype(object).where(rows[_LABELS].notna(), "")
    numbers = labels.groupby(_LABELS, sort=False).ngroup().to_numpy()
    found = [matcher.series(*map(str, texts)) for texts in labels.drop_duplicates().to_numpy()]
    added = pd.DataFrame(found, columns=_ADDED, dtype=object).astype({"matched": bool})
    added = added.take(numbers).set_axis(rows.index)
    return pd.concat([rows.drop(columns=_ADDED, errors="ignore"), added], axis=1)


def unmatched(rows: pd.DataFrame, aliases: Aliases = None) -> pd.DataFrame:
    """List the series that match nothing, each with the reason in `match_note`."""
    series = rows[[name for name in (*IDENTITY, "source") if name in rows]].drop_duplicates()
    found = match(series, aliases)
    return found.loc[~found["matched"], [*series.columns, "match_note"]].reset_index(drop=True)


def attribute_count(label: str) -> int | None:
    """The number in "5 attributes", "attributes=5" or "n=5", if the label has one."""
    return next((int(found[1]) for count in _COUNTS if (found := count.search(label))), None)


def _without_count(label: str) -> str:
    count = next((count for count in _COUNTS if count.search(label)), None)
    return _MEMORY.sub(" ", count.sub(" ", label, 1) if count else label)


class _Matcher:
    def __init__(self, table: list[Alias]) -> None:
        self.general: dict[str, Alias] = {}
        self.by_scheme: dict[str | None, dict[str, Alias]] = {}
        for entry in table:
            scheme, _, kind = entry.field.rpartition(" ")
            key = key_of(words_of(entry.alias))
            if scheme:
                self.by_scheme.setdefault(scheme, {})[key] = entry._replace(field=kind)
            else:
                self.general[key] = entry
                for own in self.by_scheme.values():
                    own.pop(key, None)
        named = {entry.canonical for entry in table if entry.field == "operation"}
        self.operations = {name: set(words_of(name)) for name in sorted(named)}

    def series(self, *texts: str) -> tuple[str | None, str | None, str | None, bool, str | None]:
        found, _ = self._scan([words_of(text) for text in texts], self.general)
        schemes = _named(found, "scheme")
        scheme = schemes[0] if len(schemes) == 1 else None
        if scheme in _CREDENTIALS or attribute_count(" ; ".join(texts)) == 0:
            texts = tuple(map(_without_count, texts))
        known = self.general | self.by_scheme.get(scheme, {})
        found, rest = self._scan([words_of(text) for text in reversed(texts)], known)

        # What is left must be one operation, whose words may lie apart: "sign Canard PPC".
        whole = known.get(key_of([word for words, _ in rest for word in words]))
        sizes = _named(found, "params")
        if len(sizes) == 2 and "256" in sizes and _CURVES_OF_256_BITS.intersection(sizes):
            sizes.remove("256")
        params = sizes[0] if len(sizes) == 1 else None
        unknown = [word for words, entry in rest if entry is None for word in words]
        if len(schemes) > 1 or len(sizes) > 1:
            note = f"names both {' and '.join(schemes if len(schemes) > 1 else sizes)}"
        elif whole is None or whole.field not in ("operation", "primitive"):
            words = " ".join(unknown or [word for words, _ in rest for word in words])
            note = f"no alias for {words!r}" if words else "names no operation"
            said = {word for words, _ in rest for word in words}
            if near := [name for name, own in self.operations.items() if said and said < own]:
                note += f"; is it {' or '.join(map(repr, near))}?"
        elif scheme is None and whole.field == "operation":
            note = "names no scheme"
        else:
            return scheme, params, whole.canonical, True, None
        return scheme, params, None, False, note

    @staticmethod
    def _scan(
        labels: list[list[str]], known: Mapping[str, Alias]
    ) -> tuple[list[Alias], list[tuple[list[str], Alias | None]]]:
        """Split into schemes and sizes, and the phrases that remain. Longest phrases go first."""
        found, rest = [], []
        for words in labels:
            for phrase, entry in phrases(words, known):
                if entry and entry.field in ("scheme", "params"):
                    found.append(entry)
                elif not entry or entry.field != "filler":
                    rest.append((phrase, entry))
        return found, rest


def _named(found: list[Alias], field: str) -> list[str]:
    return sorted({entry.canonical for entry in found if entry.field == field})


def _table(extra: Aliases) -> list[Alias]:
    table = shipped_aliases()
    fields = {entry.canonical: entry.field for entry in reversed(table)}
    for place, entry in _user_entries(extra):
        alias, canonical = entry.get("alias", ""), entry.get("canonical", "")
        field = entry.get("field", "").lower() or fields.get(canonical)
        if not words_of(alias):
            raise ParameterError(f"{place}: the alias {alias!r} has no letters or digits")
        if field is None or field.rpartition(" ")[2] not in _KINDS:
            raise ParameterError(
                f"{place}: {canonical!r} is not a name in timings.aliases(). Correct it, or add "
                f"it in a table whose column 'field' says what it is: {', '.join(_KINDS)}."
            )
        if canonical not in fields:
            fields[canonical] = field
            table.append(Alias(field, canonical, canonical))
        table.append(Alias(field, alias, canonical))
    return table


def _user_entries(extra: Aliases) -> Iterator[tuple[str, dict[str, str]]]:
    records: list[dict[Any, Any]]
    if extra is None:
        return
    if isinstance(extra, Mapping):
        place, records = "aliases", [{"alias": a, "canonical": c or ""} for a, c in extra.items()]
    elif isinstance(extra, pd.DataFrame):
        place, records = "aliases", extra.fillna("").to_dict("records")
    else:
        place, records = str(extra), _records_in(Path(extra))
    for record in records:
        entry = {str(name).strip().lower(): str(text).strip() for name, text in record.items()}
        if not {"alias", "canonical"} <= entry.keys():
            raise ParameterError(f"{place}: the header must be field,alias,canonical")
        yield place, entry


def _records_in(path: Path) -> list[dict[str, str]]:
    doc = Document(path.name, Options())
    lines = tidy(decode(doc, load(path.name, path))).split("\n")
    lines = [line.strip() for line in lines if line.strip() and not line.startswith("#")] or [""]
    try:
        header, *rows = csv.reader(lines, delimiter=max(",;\t", key=lines[0].count))
    except csv.Error as error:
        raise doc.error(f"not a CSV file: {error}") from None
    # A lone header is checked as a row is, so that a file without one is not passed over.
    if not rows and "alias" not in (name.strip().lower() for name in header):
        return [{}]
    return [dict(zip(header, row + [""] * len(header), strict=False)) for row in rows if any(row)]
