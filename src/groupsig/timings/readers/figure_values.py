"""A paper's template, with values typed in from its figures. They count as published."""

import re
from collections.abc import Iterator
from typing import Any

from groupsig.timings.document import Document, shorten
from groupsig.timings.notation import marks
from groupsig.timings.schema import IDENTITY, TYPED_IN, Row
from groupsig.timings.tables.delimited import has_header, named_records

NAME = "figure-values"
ORDER = -1

_STATS = {f"published_{stat}": stat for stat in ("mean", "stddev", "min", "max")}
_HEADER = ("published_mean", "figure", "unit")


def recognises(doc: Document) -> bool:
    return has_header(doc, *_HEADER)


def read(doc: Document) -> Iterator[Row]:
    """A line with no value gives no row, so that its bar stays missing."""
    lines: dict[tuple[Any, ...], int] = {}
    for line, record in named_records(doc, *_HEADER):
        typed = {stat: record[column] for column, stat in _STATS.items() if record.get(column)}
        if not typed:
            doc.used_lines.add(line)
            continue
        names: dict[str, Any] = {name: record.get(name) or None for name in IDENTITY}
        names["implementation"] = ", ".join(filter(None, [names["implementation"], TYPED_IN]))
        like = Row(**names, line=line, origin="published", note=_figure(doc, record, line))
        rows = [
            doc.figure(like, _unambiguous(doc, text, line), record["unit"], stat=stat)
            for stat, text in typed.items()
        ]
        first = lines.setdefault((*names.values(), rows[0].metric), line)
        if first != line:
            raise doc.error(f"line {first} has a value for the same bar. Remove one.", line)
        for row in rows:  # a figure's bytes are memory, never the size of a message
            row = row._replace(metric="memory") if row.metric == "size" else row
            yield row._replace(unit_from="column", note=like.note)
    if not lines:
        raise doc.error("no value has been typed in yet. Fill in the column published_mean.")


def _figure(doc: Document, record: dict[str, str], line: int) -> str:
    if not (number := re.fullmatch("([0-9]{1,2})([.,]0+)?", record["figure"])):
        raise doc.error("the column figure needs the figure's number, such as 3", line)
    return f"Figure {number[1]}"


def _unambiguous(doc: Document, text: str, line: int) -> str:
    """People group digits, which tools do not."""
    if "," in text and len(marks(text)) == 2 and not doc.options.decimal:
        message = f"the comma in {shorten(text)} may group digits. Give --decimal comma or point."
        raise doc.error(message, line)
    return text
