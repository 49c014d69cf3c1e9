"""Stage 1: bytes, or a DataFrame, to text. `workbook` does the same for a spreadsheet."""

import datetime
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

import chardet
import numpy as np
import pandas as pd

from groupsig.timings.document import Document

# chardet takes a console's control codes for a binary file, and a lone µ or ± for half of a Korean
# letter. Neither says anything about the encoding, so it is not shown them.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_LONE_SIGN = re.compile(rb"[\xb1\xb5](?<![\x80-\xff].)(?=[ -~])", re.S)
# Odd spaces and full-width forms, but for those that would turn into a delimiter or a quote.
_LOOKALIKES = {
    **dict.fromkeys("\xa0\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\ufeff\u200b\u200e\u200f\ufe0f", ""),
    **{chr(c + 0xFEE0): chr(c) for c in range(33, 127) if chr(c) not in ',;|"'},
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
_GROUPING_SPACE = re.compile(r"[\xa0\u2007\u2009\u202f](?<=\d.)(?=\d{3}(?!\d))")


def decode(doc: Document, content: bytes | str) -> str:
    """Return the text exactly as it was written."""
    if isinstance(content, str):
        return content.encode("utf-8", "replace").decode().removeprefix("\ufeff")
    encoding = doc.options.encoding or _encoding(doc, content)
    try:
        return content.decode(encoding, "strict" if doc.options.encoding else "replace").lstrip(
            "\ufeff"
        )
    except UnicodeError as error:
        raise doc.error(f"{error}. Give another {doc.give(encoding=None)}.") from None


def _encoding(doc: Document, content: bytes) -> str:
    is_wide = 4 * content.count(0) > len(content)  # UTF-16 and UTF-32 are known by their zeros
    if content.isascii() and not is_wide:
        return "ascii"
    shown = content if is_wide else _LONE_SIGN.sub(b"", content.translate(None, _CONTROLS))
    found = chardet.detect(
        shown,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(shown) + 1,
        prefer_superset=True,
    )["encoding"]
    if found is None:
        raise doc.error(f"this is no text. If it is, give {doc.give(encoding=None)}.")
    if not found.lower().startswith("utf"):
        doc.note(f"read as {found} (--encoding)")
    return found


def tidy(text: str) -> str:
    """Remove the differences that nobody means: line ends, and the forms of a letter or a space."""
    if "\r" in text:
        text = re.sub(r"\r\r+\n", "\n", text) if "\r\r\n" in text else text
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    if text.isascii():
        return text
    # A space that cannot be broken groups digits, where a plain one may part two numbers.
    text = _GROUPING_SPACE.sub("’", unicodedata.normalize("NFC", text))
    return _LOOKALIKE.sub(lambda found: _LOOKALIKES[found[0]], text)


def cell_text(value: object) -> str:
    """Write a cell of a workbook, a DataFrame or JSON so that it reads back as the same thing."""
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, datetime.timedelta):
        return f"{cell_text(value / datetime.timedelta(seconds=1))} s"
    if isinstance(value, float | np.floating):
        text = repr(float(value)).removesuffix(".0").replace("nan", "")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is no 1234
    return " ".join(tidy(str(value).encode("utf-8", "replace").decode()).split())


def as_line(cells: Iterable[str]) -> str:
    """Join cells by tabs, so that they go the way of any other table."""
    return "\t".join('"' + c.replace('"', '""') + '"' if '"' in c else c for c in cells)


def row_text(values: Sequence[object]) -> str:
    """A row of a workbook, a DataFrame or HTML as a line, set in as far as its first cell is."""
    first = values[0] if values and isinstance(values[0], str) else ""
    indent = len(first) - len(first.lstrip(" \xa0")) if first.strip() else 0
    return " " * indent + as_line(map(cell_text, values))


def of_dataframe(doc: Document, table: pd.DataFrame) -> str:
    if any(table.index.names) or not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(names=[level or "" for level in table.index.names])
    header = [" ".join(map(str, c)) if isinstance(c, tuple) else c for c in table.columns]
    rows = [] if isinstance(table.columns, pd.RangeIndex) else [header]
    doc.options = replace(doc.options, delimiter="\t", header_line=len(rows) or None)
    lines = map(row_text, (*rows, *table.itertuples(index=False)))
    return "\n".join(lines) + "\n"
