"""JSON anywhere in a file: a known tool's value, or records that make a table."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from groupsig.timings.blocks.cells import Table
from groupsig.timings.document import Document
from groupsig.timings.text import cell_text
from groupsig.timings.words import headings

_OPENS = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(\{|\]|$))')
_MOST_KEYS = 1000
_SAMPLES = re.compile(r"(?i)(raw_?)?(samples|runs|data|values|times|measurements|results)")
_WRAPPERS = re.compile(
    r"(?i)results?|benchmarks?|runs|data|stats|statistics|timings?|metrics|summary"
)

Record = dict[str, str]


def take_values(doc: Document) -> list[tuple[int, Any]]:
    """Each value that begins a line, with that line."""
    lines, starts = doc.lines, doc.lines.where(_OPENS.match)
    if not starts:
        return []
    text = "\n".join(lines.texts)
    offsets = [0, *accumulate(len(line) + 1 for line in lines.texts)]
    decoder, values, last = json.JSONDecoder(), [], 0
    for number in starts:
        start = offsets[number] + len(lines[number]) - len(lines[number].lstrip())
        if number <= last or not re.compile(r'(\[\s*)?\{\s*["}]|\[\s*\]').match(text, start):
            continue
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            message = f"broken JSON: {error.msg}. Export it again."
            raise doc.error(message, error.lineno - 1) from None
        except RecursionError:
            raise doc.error("the JSON is nested too deeply", number) from None
        except ValueError:
            raise doc.error("a number in the JSON is too long", number) from None
        values.append((number, value))
        last = number + text.count("\n", start, end)
        rest = text[end : offsets[last + 1]].strip().strip(",")
        for taken in range(number, last + 1):
            lines[taken] = rest if taken == last else ""
    return values


def as_tables(doc: Document, values: list[tuple[int, Any]]) -> list[Table]:
    """Flatten JSON from no known tool. Keys on the way to a record become its labels."""
    by_keys: dict[frozenset[str], list[tuple[int, Record]]] = {}
    for line, value in values:
        try:
            flat = list(_records(value, {}))
        except RecursionError:
            raise doc.error("the JSON is nested too deeply", line) from None
        for record in flat:
            measured = frozenset(key for key in record if headings.parse(key).measures)
            by_keys.setdefault(measured, []).append((line, record))
    keys = {key for records in by_keys.values() for _, record in records for key in record}
    if len(keys) > _MOST_KEYS:
        raise doc.error(f"the records have over {_MOST_KEYS} keys. Give them all the same ones.")
    return [Table.of_records(records) for records in by_keys.values()]


def _records(value: Any, above: Record) -> Iterator[Record]:
    if isinstance(value, list):
        for item in value:
            yield from _records(item, above)
        return
    if not isinstance(value, dict):
        yield above | {"value": cell_text(value)}
        return
    own, lists, nested = _fields(value)
    if lists:  # of samples, or the columns of a table
        # The samples are the figures, and they have the unit of the summaries beside them.
        stated = [headings.parse(key) for key in own if headings.parse(key).stat]
        unit = next((re.sub(r"(?i).*?([a-z]+)\W*$", r"\1", h.text) for h in stated if h.unit), "")
        if sampled := [key for key in lists if _SAMPLES.fullmatch(key)]:
            lists[f"time {unit}".strip()] = lists.pop(sampled[0])
        own = {key: text for key, text in own.items() if not headings.parse(key).stat}
        own = {key: text for key, text in own.items() if headings.parse(key).role != "n"}
        for i in range(max(map(len, lists.values()))):
            yield above | own | {key: cell_text(x[i]) for key, x in lists.items() if i < len(x)}
    measured = {key for key in own if headings.parse(key).measures}
    if own and not lists and (not nested or any(headings.parse(k).label for k in measured)):
        yield above | own
    context = above | {key: text for key, text in own.items() if key not in measured}
    for key, inner in nested.items():
        name = "" if _WRAPPERS.fullmatch(key) else cell_text(key)
        depth = sum(field.startswith("key ") for field in context)
        yield from _records(inner, context | ({f"key {'I' * (depth + 1)}": name} if name else {}))


def _fields(value: dict[str, Any]) -> tuple[Record, dict[str, list[Any]], dict[str, Any]]:
    """Part an object into its single values, its lists of those, and all that lies deeper."""
    own, lists, nested = {}, {}, {}
    has_time = any(isinstance(value[key], int | float) and _is_sample(key) for key in value)
    for key, item in value.items():
        if isinstance(item, dict) and item.keys() == {"secs", "nanos"}:  # Rust's Duration
            item = f"{item['secs']}.{item['nanos']!s:0>9} s"
        inside = item.values() if isinstance(item, dict) else item
        if not isinstance(item, dict | list):
            own[cell_text(key)] = cell_text(item)
        elif any(isinstance(x, dict | list) for x in inside):
            nested[key] = item
        elif isinstance(item, list):
            if item and not _is_setting(key, item, has_time):
                lists[cell_text(key)] = item
            elif item:
                own[cell_text(key)] = " ".join(map(cell_text, item))
        elif headings.parse(key).measures and not headings.parse(key).label:  # "ms": {"mean": 3}
            for k, x in item.items():
                own[cell_text(k if headings.parse(k).role else f"{key} {k}")] = cell_text(x)
        elif headings.parse(key).role or re.fullmatch(
            r"(?i)context|meta\w*|config\w*|env\w*|info", key
        ):
            for k, x in item.items():
                own[cell_text(key if k in ("name", "model") else k)] = cell_text(x)
        else:
            nested[key] = item
    return own, lists, nested


def _is_sample(key: str) -> bool:
    heading = headings.parse(key)
    return heading.measures and not heading.stat


def _is_setting(key: str, items: list[Any], has_time: bool) -> bool:
    if has_time and not (_is_sample(key) or _SAMPLES.fullmatch(key)):
        return True
    return isinstance(items[0], str) and not headings.parse(key).role
