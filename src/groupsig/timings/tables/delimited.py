"""From delimited text to a grid."""

import csv
import io
import re
from collections.abc import Iterator
from functools import reduce
from itertools import chain

import numpy as np
import pandas as pd

from groupsig.timings.arrays import by_identity
from groupsig.timings.document import Document
from groupsig.timings.notation import Kind, shape_of
from groupsig.timings.tables import console
from groupsig.timings.tables.grid import Block, Grid, Record, blocks_of
from groupsig.timings.tables.spans import LONGEST, Spans

MAX_LINE_CHARACTERS = 2**20
DELIMITER_NAMES = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}

_FIRST_PIECE, _PIECE = 2**14, 2**23  # characters
_DECORATION = re.compile(r"```.*|sep=.|[-=+|:_ \t]*[-=_]{3}[-=+|:_ \t]*", re.I)
_LOG_LINE = re.compile(r"[^:=,;|]+([:=])\s([^:=]+)")
_GAP = re.compile(r"\s{2,}|\t")
# A unit in brackets stays with its header: "time (ms)".
_WORD = re.compile(r"(?:^# +)?\S+(?: [(\[]\S+[)\]](?!\S))?")
_END = "\0"  # no text holds this once it is tidied

_Column = tuple[np.ndarray, list[str]]  # `texts[numbers]` are its cells


def split(doc: Document, delimiter: str | None = None) -> Grid:
    """Split the text at the user's delimiter, else this one, else the likeliest."""
    _check_line_lengths(doc)
    declared = re.match(r'"?sep=([^"\n])"?\n', doc.head, re.I)
    text = console.program_output(doc)
    sample = console.sample(text)
    delimiter = doc.options.delimiter or delimiter
    delimiter = delimiter or (declared[1] if declared else _find_delimiter(sample))
    if delimiter == " ":
        return Grid(doc, _spaced_blocks(text, sample), delimiter)
    return Grid(doc, _blocks(doc, text, delimiter), delimiter)


def has_header(doc: Document, *required: str) -> bool:
    """Say whether one line near the top has all of these fields, in any order and case."""
    lines = (line for line in doc.head.lower().split("\n") if required[0] in line)
    return any(
        set(required) <= {cell.strip(' "') for cell in re.split(r"[,;\t]", line)} for line in lines
    )


def named_records(doc: Document, *required: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The lines below a tool's header, each by the lower-case names of its columns."""
    names: list[str] = []
    for line, cells in split(doc).records():
        lowered = [cell.lower() for cell in cells]
        if set(required) <= set(lowered):
            names = lowered
            doc.used_lines.add(line)
        elif names and len(set(cells) - {"", "-"}) > 1 and not {"total", "average"} & set(lowered):
            if any(cell and not name for name, cell in zip(names, cells, strict=True)):
                raise doc.error("more fields than the header names. Quote decimal commas.", line)
            yield line, dict(zip(names, cells, strict=True))


def _check_line_lengths(doc: Document) -> None:
    start = 0
    while len(doc.text) - start > MAX_LINE_CHARACTERS:
        end = doc.text.rfind("\n", start, start + MAX_LINE_CHARACTERS + 1)
        if end < 0:
            line = doc.text.count("\n", 0, start) + 1
            raise doc.error("over the limit of 1 MB for a line. Put each sample on its own.", line)
        start = end + 1


def _blocks(doc: Document, text: str, delimiter: str) -> Iterator[Block]:
    """Split piece by piece. The first, with the header, and any irregular one go line by line."""
    start, line = 0, 1
    while start < len(text):
        end = text.find("\n", start + (_PIECE if start else _FIRST_PIECE)) + 1 or len(text)
        piece = text[start:end]
        block = _regular(piece, delimiter, line) if start else None
        if block:
            yield block
            line += len(block.lines)
        else:
            if piece.count('"') % 2:  # a field may run on into the next piece
                piece, end = text[start:], len(text)
            lines = _undecorated(piece.removesuffix("\n").split("\n"), delimiter)
            yield from blocks_of(_split_on(doc, lines, delimiter, line))
            line += len(lines)
        start = end


def _regular(piece: str, delimiter: str, line: int) -> Block | None:
    """Split a piece in which every line is one row, all at once. It is many times as fast."""
    data = piece.encode()
    if not delimiter.isascii() or _may_have_rules(data):
        return None
    columns = _unquoted_columns(data, delimiter) or _columns_by_pandas(data, delimiter)
    return _block(columns, line) if columns else None


def _may_have_rules(data: bytes) -> bool:
    """Say whether three characters in a row are those of a rule or a code fence."""
    characters = np.frombuffer(data, np.uint8)
    if not (found := [characters == mark for mark in b"-=_`" if mark in data]):
        return False
    at = reduce(np.logical_or, found)
    return bool((at[2:] & at[1:-1] & at[:-2]).any())


def _block(columns: list[_Column], line: int) -> Block:
    length, width = len(columns[0][0]), len(columns)
    cells = np.empty((length, width), np.int32)
    texts: list[str] = []
    for i, (numbers, distinct) in enumerate(columns):
        cells[:, i] = numbers + len(texts)
        texts += distinct
    return Block(np.arange(line, line + length), np.full(length, width), cells.ravel(), texts)


def _unquoted_columns(data: bytes, delimiter: str) -> list[_Column] | None:
    """For lines that have no quotes, and all the same number of short fields."""
    if b'"' in data:
        return None
    data = data if data.endswith(b"\n") else data + b"\n"
    width = data.count(delimiter.encode(), 0, data.find(b"\n")) + 1
    characters = np.frombuffer(data, np.uint8)
    breaks = characters == ord("\n")
    ends = np.flatnonzero(breaks | (characters == ord(delimiter)))
    if len(ends) != width * np.count_nonzero(breaks) or not breaks[ends[width - 1 :: width]].all():
        return None
    if len(ends) < 100 * width:  # so few lines that going by columns would be slower
        return None
    # ASCII's white space is " " and below. Line breaks and the delimiter are in no field.
    in_no_field = len(ends) if delimiter <= " " else len(ends) // width
    padded = not data.isascii() or np.count_nonzero(characters <= ord(" ")) > in_no_field
    spans, columns = Spans(data), []
    starts = np.concatenate([[0], ends[width - 1 : -1 : width] + 1])
    for i in range(width):
        lengths = ends[i::width] - starts
        if lengths.max() > LONGEST:
            return None
        numbers, texts = spans.distinct(starts, lengths)
        columns.append((numbers, list(map(str.strip, texts)) if padded else texts))
        starts += lengths + 1
    return columns


def _columns_by_pandas(data: bytes, delimiter: str) -> list[_Column] | None:
    try:
        table = pd.read_csv(
            io.BytesIO(data),
            sep=delimiter,
            header=None,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            nrows=len(data) // (data.count(delimiter.encode(), 0, data.find(b"\n")) + 1) + 1,
        )
    except ValueError:
        return None
    if len(table) != data.count(b"\n") + (not data.endswith(b"\n")):
        return None
    found = (by_identity(column.to_numpy()) for _, column in table.items())
    return [(numbers, list(map(str.strip, distinct))) for numbers, distinct in found]


def _undecorated(lines: list[str], delimiter: str) -> list[str]:
    """Blank out code fences and the rules of a Markdown table."""

    def is_decoration(line: str) -> bool:
        if line[:1].isalnum() and not line.startswith("sep="):
            return False
        matches = len(line) < 2000 and _DECORATION.fullmatch(line.strip('" '))
        return bool(matches) and not (delimiter == "\t" and "\t" in line)

    return ["" if is_decoration(line) else line for line in lines]


def _split_on(doc: Document, lines: list[str], delimiter: str, first: int) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    ended = (line + "\n" for line in chain(lines, [_END]))
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True)
    line = first
    try:
        for fields in reader:
            if reader.line_num > len(lines):
                if fields == [_END] and line == first + len(lines):
                    return
                break
            following = first + reader.line_num
            if following > line + 2 and any("\n" in f and delimiter in f for f in fields):
                doc.warn(f"a quoted field runs on to line {following - 1}: a stray quote?", line)
            yield line, fields
            line = following
    except csv.Error:
        pass
    raise doc.error("a quote opens here and is never closed. Close or remove it.", line)


def _spaced_blocks(text: str, sample: list[str]) -> Iterator[Block]:
    """Columns lie two spaces apart, unless single spaces give more figures."""
    apart = _figures(list(map(_at_gaps, sample))) >= _figures(list(map(str.split, sample)))
    start, line = 0, 1
    while start <= len(text):
        end = text.find("\n", start + (_PIECE if start else _FIRST_PIECE))
        piece = text[start:end] if end >= 0 else text[start:]
        lines = piece.split("\n")
        if _may_have_rules(piece.encode()) or "sep=" in piece.lower():
            lines = _undecorated(lines, " ")
        fields = (
            _at_gaps if apart else _WORD.findall if any(c in piece for c in "([#") else str.split
        )
        tabbed = "\n".join(map("\t".join, map(fields, lines))) + "\n"
        blank = tabbed.startswith("\n") or "\n\n" in tabbed
        if start and not blank and (columns := _unquoted_columns(tabbed.encode(), "\t")):
            yield _block(columns, line)
        else:
            yield from blocks_of(enumerate(map(fields, lines), line))
        start, line = start + len(piece) + 1, line + len(lines)


def _at_gaps(line: str) -> list[str]:
    return _GAP.split(line.strip())


def _figures(rows: list[list[str]]) -> int:
    return sum(shape_of(cell.strip()).kind == Kind.FIGURE for row in rows for cell in row)


def _after_labels(sample: list[str]) -> str | None:
    """The colon or equals sign of a log in which most lines are like "sign 2048: 70,5 ms"."""
    parts = filter(None, map(_LOG_LINE.fullmatch, sample))
    marks = [found[1] for found in parts if shape_of(found[2].strip()).unit]
    return max(":=", key=marks.count) if 2 * len(marks) > len(sample) else None


def _find_delimiter(sample: list[str]) -> str:
    """Choose the delimiter that frees the most figures. The comma, also a mark, comes last."""
    if mark := _after_labels(sample):
        return mark
    scores = {}
    for delimiter in "\t;|,":
        readers = (
            csv.reader([line], delimiter=delimiter, skipinitialspace=True) for line in sample
        )
        rows = [row for row in map(next, readers) if len(row) > 1]
        if figures := _figures(rows):
            unsplit = sum(
                bool(re.search(r"[\t;|]|,$", cell.strip())) for row in rows for cell in row
            )
            scores[delimiter] = figures - unsplit
    if scores:
        return max(scores, key=scores.__getitem__)
    alone = _figures([[line] for line in sample])
    return " " if not alone and _figures([line.split() for line in sample]) else ","
