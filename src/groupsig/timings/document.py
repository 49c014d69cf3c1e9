"""One file being read: its text, the user's arguments, and what was decided on the way."""

import codecs
import io
import json
import logging
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from groupsig.core.errors import TimingFileError
from groupsig.core.nesting import DEEPEST, too_deep
from groupsig.timings.notation import Kind, gap_status, marks, shape_of, to_python
from groupsig.timings.schema import Row
from groupsig.timings.units import Unit, parse_unit

log = logging.getLogger("groupsig.timings")

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_COLOURS = re.compile(r"\x1b\[[0-9;]{0,40}[A-Za-z]")
# Odd spaces and full-width forms, but for those that would turn into a delimiter or a quote.
_LOOKALIKES = {
    **dict.fromkeys("\xa0\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\ufeff\u200b\u200e\u200f", ""),
    **{chr(c + 0xFEE0): chr(c) for c in range(33, 127) if chr(c) not in ',;|"'},
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")


@dataclass(frozen=True)
class Options:
    """The keywords of `read` that steer a reader, checked."""

    unit: Unit | None = None
    values: Sequence[str] = ()
    labels: Sequence[str] = ()
    ignore: Sequence[str] = ()
    columns: str | None = None
    decimal: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    header_line: int | None = None
    sheet: str | None = None
    cells: str | None = None


def tidy(text: str) -> str:
    """Remove the differences that nobody means: line ends, colour codes, forms of a letter."""
    if "\r" in text:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    if "\0" in text or text.endswith("\x1a"):
        text = text.replace("\0", "").rstrip("\x1a")
    if "\x1b" in text:
        text = _COLOURS.sub("", text)
    if text.isascii():
        return text
    return _LOOKALIKE.sub(lambda found: _LOOKALIKES[found[0]], unicodedata.normalize("NFC", text))


def shorten(text: str) -> str:
    """Quote a piece of a file for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


class Document:
    """What a reader is given. `facts` become the file's metadata."""

    def __init__(self, name: str, content: bytes | str, options: Options) -> None:
        self.name = name
        self.data = content if isinstance(content, bytes) else content.encode("utf-8", "replace")
        self.encoding = options.encoding if isinstance(content, bytes) else "utf-8"
        self.options = options
        self.facts: dict[str, Any] = {}
        self.used_lines: set[int] = set()  # of a log: read, though they hold no figure

    def decode(self) -> str:
        """Return the text exactly as it was written."""
        marked = next((name for bom, name in _BOMS.items() if self.data.startswith(bom)), None)
        if not (marked or self.encoding) and self.data[1:40:2].count(0) > 10:
            raise self.error(
                "this is binary, or UTF-16 without its mark: give --encoding utf-16-le"
            )
        try:
            return self.data.decode(self.encoding or marked or "utf-8").removeprefix("\ufeff")
        except UnicodeError as error:
            if self.encoding or marked:
                raise self.error(f"{error}. Give the right --encoding.") from None
        self.encoding = "cp1252"
        self.note("not UTF-8, so read as cp1252 (--encoding)")
        return self.decode()

    @cached_property
    def text(self) -> str:
        return tidy(self.decode())

    @cached_property
    def head(self) -> str:
        """The start of the text: enough to recognise a header."""
        return self.text[:20_000]

    @cached_property
    def ends(self) -> str:
        """The start and the end of the text: enough to recognise a log."""
        return (
            self.text
            if len(self.text) < 2**20
            else f"{self.text[: 2**19]}\n{self.text[-(2**19) :]}"
        )

    def any_line(self, clue: str, test: Callable[[str], object]) -> bool:
        """Say whether a line near either end holds the clue and passes the test."""
        lines = self.ends.split("\n") if clue in self.ends else []
        return any(test(line.strip()[:1000]) for line in lines if clue in line)

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """The lines that are not blank, numbered and stripped."""
        numbered = enumerate(map(str.strip, self.text.split("\n")), 1)
        return [(number, line) for number, line in numbered if line and not line.startswith("```")]

    @cached_property
    def json(self) -> Any:
        """The file as JSON, JSON lines as a list, or None if it is not JSON."""
        start = re.match(r'\s*(?://.*\n\s*|```.*\n\s*)?(?=\{\s*["}]|\[\s*[{\]])', self.head)
        if not start:
            return None
        text, position, values = self.text.rstrip("`\n\t "), start.end(), []
        if too_deep(text[position:]):
            raise self.error(f"the JSON is nested past the limit of {DEEPEST} levels")
        decoder, spaces = json.JSONDecoder(), re.compile(r"\s*")
        try:
            while position < len(text):
                value, end = decoder.raw_decode(text, position)
                values.append(value)
                position = found.end() if (found := spaces.match(text, end)) else end
        except json.JSONDecodeError as error:
            raise self.error(f"broken JSON: {error.msg}. Export it again.", error.lineno) from None
        except ValueError:
            raise self.error("a number in the JSON is too long") from None
        return values[0] if len(values) == 1 else values

    def entries(self, key: str | None = None) -> list[dict[str, Any]]:
        """The objects listed under `key` of a JSON file, or at its top."""
        found = self.json.get(key) if key and isinstance(self.json, dict) else self.json
        if isinstance(found, dict) and key is None:
            return [found]
        return [x for x in found if isinstance(x, dict)] if isinstance(found, list) else []

    def number(self, written: object, line: int | None = None) -> float:
        """Read a number that a tool wrote. Tools follow the locale's mark, and do not group."""
        text = str(written).strip()
        possible = marks(text) if re.search("[0-9]", text) else ""
        if len(possible) == 2 and isinstance(written, str):
            possible = self.options.decimal or ("," if "," in text else ".")
        value = float(to_python(text, possible[0])) if possible else math.nan
        if not math.isfinite(value):
            raise self.error(f"{shorten(text)} is not a number. Correct or remove it.", line)
        return value

    def count(self, written: object, line: int | None = None) -> int | None:
        """Read a count, which is whole: any mark before three digits groups them."""
        if written in (None, ""):
            return None
        return int(self.number(re.sub(r"[.,](?=\d{3}\b)", "", str(written)), line)) or None

    def figure(self, like: Row, written: object, unit: str, /, **fields: Any) -> Row:
        """Return `like` with a tool's number in base units. Null and NaN are missing, not zero."""
        known = parse_unit(unit)
        if known is None:
            raise self.error(f"unknown unit {shorten(unit)}. Correct or remove it.", like.line)
        row = like._replace(metric=known.metric, unit=known.base, unit_from="format")
        text = "" if written is None else str(written)
        if shape_of(text).kind in (Kind.EMPTY, Kind.GAP):
            return row._replace(**{"status": gap_status(text), "note": text or None, **fields})
        value = known.to_base(self.number(written, like.line))
        return row._replace(value=value, raw=str(written), **fields)

    def error(self, message: str, line: int | None = None) -> TimingFileError:
        return TimingFileError(self._placed(message, line))

    def note(self, message: str, line: int | None = None) -> None:
        """Tell the user of a decision."""
        log.info("%s", self._placed(message, line))

    def warn(self, message: str, line: int | None = None) -> None:
        """Tell the user of a doubt, which also stays in the metadata."""
        self.facts.setdefault("warnings", []).append(f"line {line}: {message}" if line else message)
        log.warning("%s", self._placed(message, line))

    def skipped(self, lines: Iterable[int], why: str) -> None:
        """Tell the user of lines that were left out."""
        spans: list[list[int]] = []
        for line in sorted(set(lines)):
            if spans and spans[-1][1] == line - 1:
                spans[-1][1] = line
            else:
                spans.append([line, line])
        if spans:
            listed = ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in spans)
            self.note(f"skipped line{'' if listed.isdigit() else 's'} {listed}: {why}")

    def _placed(self, message: str, line: int | None) -> str:
        return f"{self.name}, line {line}: {message}" if line else f"{self.name}: {message}"
