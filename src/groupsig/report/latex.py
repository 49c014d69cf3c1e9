"""Text and tables for pdfLaTeX. They need booktabs and no other package.

pylatexenc escapes the text and pandas writes each tabular, but neither fits a table to a width. A
table that is too wide gets wrapped text and \\footnotesize, and as a last resort is cut into parts.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple, cast

import pandas as pd
from pylatexenc.latexencode import unicode_to_latex

# In points. The `article` class is as narrow as pages and columns come, so any other has room too.
# A table that such a page would cut gets a second form, for pages with usual margins.
LINE_WIDTHS = {"page": (345, 450), "column": (229.5,)}
POINTS_PER_INCH = 72.27
_HEIGHT, _GAP, _SLACK = 430, 4, 0.98
_LONGEST_WORD = 16  # letters; a longer one, such as a file's name, may break anywhere
_READABLE = 11  # ems: a column of prose that is narrower makes a tighter setting worth it

_TIE = "\N{NO-BREAK SPACE}"
_TIED = re.compile(r"(?<!\S)\d{1,2} (?=\w{1,12}\b)| ± ")  # "3 pairings" and "5 ± 1" stay whole

# What the default fonts have beyond ASCII, as do letters with these accents. pylatexenc knows many
# more characters, but those need other packages.
_PRINTABLE = _TIE + "ßøØæÆœŒłŁı¡¿–—‘’“”…§†‡©®™±≤≥≈≠−′∞∈⊕‖√₀₁₂ℓαβγδεζηθικλμνξπρστφχψωΓΔΘΛΠΣΦΨΩ"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
# The text forms of these may come as bitmaps, which publishers refuse.
_MATHEMATICS = r"$\$ ·\cdot ×\times →\rightarrow ←\leftarrow ✓\surd °^\circ ¹^1 ²^2 ³^3 µ\mu ||"
_SYMBOLS = {entry[0]: f"${entry[1:]}$" for entry in _MATHEMATICS.split()}
# After \\ or a rule, a bare [ or * is read as an argument. After ! or ?, a ` makes a Spanish mark.
_SYMBOLS |= {character: f"{{{character}}}" for character in "[]*`"}
_SYMBOLS |= {"<": r"\textless{}", ">": r"\textgreater{}"}


class _Type(NamedTuple):
    command: str
    em: float  # points, as are the rest; small type is wide for its size
    line: float
    padding: float


_TYPES = (
    _Type("", 10, 12, 6),
    _Type(r"\footnotesize", 8.5, 9.5, 3),
    _Type(r"\footnotesize", 8.5, 9.5, 2),
)


class _Column(NamedTuple):
    heading: str
    cells: Sequence[str]
    right: bool
    citations: Mapping[str, str]

    def cell_width(self, cell: str) -> float:
        return _ems(cell + " [10,11]" * (cell in self.citations))

    @property
    def body_width(self) -> float:
        return max(map(self.cell_width, self.cells), default=0)

    @property
    def natural(self) -> float:
        """The width in ems with every cell on one line. A heading may always wrap."""
        return max(self.body_width, _longest_word(self.heading))

    @property
    def least(self) -> float:
        return min(self.natural, max(map(_longest_word, [self.heading, *self.cells])))


def escape(text: str) -> str:
    """Any one line as text. A character that the fonts lack shows as its code: [U+4E2D]."""
    letters = map(_letter, unicodedata.normalize("NFC", text))
    return re.sub(r"-(?=-)", "-{}", "".join(letters))  # --quick has two hyphens, and no dash


def note(text: str) -> str:
    """A paragraph of small print under a table."""
    return rf"{{\footnotesize\raggedright {_breakable(text, 3 * _LONGEST_WORD)}\par}}"


def tabular(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    right: Sequence[bool],
    citations: Mapping[str, str],
    lines: Sequence[float],
) -> str:
    """A table for `lines` of so many points. `citations` has BibTeX keys for the first column."""
    columns = [
        _Column(heading, [row[i] for row in rows], right[i], {} if i else citations)
        for i, heading in enumerate(header)
    ]
    narrow, wide = (_narrow_parts(columns, line) for line in (lines[0], lines[-1]))

    def joined(parts: list[list[_Column]], line: float) -> str:
        return "\n\\medskip\n".join(text for part in parts for text in _tabulars(part, line))

    body = joined(narrow, lines[0])
    if len(wide) < len(narrow):
        body = (
            f"\\ifdim\\linewidth>{lines[-1]}pt\n{joined(wide, lines[-1])}"
            f"\\else % the same, for a narrow page\n{body}\\fi\n"
        )
    return "% Needs \\usepackage{booktabs}\n" + body


@cache
def _letter(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    base, *marks = list(unicodedata.normalize("NFD", character))
    accented = character < "\u0180" and base.isalpha() and base.isascii()
    if character.isascii() or character in _PRINTABLE or (accented and marks[0] in _ACCENTS):
        return str(unicode_to_latex(character))
    return f"{{[}}U+{ord(character):04X}{{]}}"


@lru_cache(maxsize=4096)  # a layout asks for each cell's width many times
def _ems(text: str) -> float:
    """Roughly Computer Modern's widths, and rather too much than too little."""

    def width(letter: str) -> float:
        if letter == _TIE:
            return width(" ")
        if not letter.isascii():
            return 4.6 if _letter(letter).startswith("{[}") else 1 if letter in "→←—…" else 0.8
        if letter in "mwMW%&@#+=<>":
            return 1.03 if letter == "W" else 0.92 if letter == "M" else 0.83
        if letter in " iljfI.,:;'![]|-tr()s":
            return 0.39 if letter in "tr()sI" else 0.33
        return 0.76 if letter.isupper() else 0.56 if letter in "bdhnpukqvxy_" else 0.5

    return sum(map(width, text))


def _pieces(word: str, limit: int = _LONGEST_WORD) -> list[str]:
    whole = len(word) <= limit and _ems(word) <= 0.75 * limit
    size = 4 if word.replace(_TIE, " ").isascii() else 1
    return [word] if whole else [word[i : i + size] for i in range(0, len(word), size)]


def _words(text: str) -> list[str]:
    """The text, cut wherever TeX may break a line: after a space or a hyphen."""
    tied = _TIED.sub(lambda found: found[0].replace(" ", _TIE), text)
    return re.split(r"(?<= )|(?<=\w-)(?=\w)", tied)


@lru_cache(maxsize=4096)
def _longest_word(text: str) -> float:
    return max(_ems(piece) for word in _words(text) for piece in _pieces(word.strip()))


def _breakable(text: str, limit: int = _LONGEST_WORD) -> str:
    words = ([*map(escape, _pieces(word, limit + word.endswith(" ")))] for word in _words(text))
    return "".join(r"\allowbreak{}".join(pieces) for pieces in words)


def _wrapped(text: str, width: float) -> list[str]:
    lines = [""]
    for piece in (piece for word in _words(text) for piece in _pieces(word, _LONGEST_WORD + 1)):
        if lines[-1] and _ems(lines[-1] + piece.rstrip()) > width + 1e-6:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


def _room(columns: Sequence[_Column], size: _Type, line: float) -> float:
    """What is left for the cells, in ems."""
    between = 2 * size.padding * len(columns) + sum(_gaps(columns, size))
    return (_SLACK * line - between) / size.em


def _gaps(columns: Sequence[_Column], size: _Type) -> list[float]:
    """More room after each column whose numbers would run into the next one's: "4.37 2 hash"."""
    meet = [a.right and not b.right for a, b in pairwise(columns)]
    return [_GAP * (meets and bool(size.command)) for meets in [*meet, False][: len(columns)]]


def _narrow_parts(columns: list[_Column], line: float) -> list[list[_Column]]:
    """The table whole if it fits. Else in parts, each with the columns that name a row."""

    def fits(part: list[_Column], share: float = 1) -> bool:
        legible = (max(column.least, min(column.body_width / 4, _READABLE)) for column in part)
        return sum(legible) <= share * _room(part, _TYPES[-1], line)

    if len(columns) < 2 or fits(columns):
        return [columns]
    count = len(columns[0].cells)
    names = next(
        columns[:length]
        for length in range(1, len(columns) + 1)
        if length == len(columns)
        or len({*zip(*(column.cells for column in columns[:length]), strict=True)}) == count
    )
    others = columns[len(names) :]
    if not (fits(names, 1 / 2) and all(fits([*names, other]) for other in others)):
        names, others = [_Column("row", [str(i + 1) for i in range(count)], True, {})], columns
    parts = [[*names, others[0]]]
    for column in others[1:]:
        if not fits([*parts[-1], column]):
            parts.append([*names])
        parts[-1].append(column)
    return parts


def _layout(columns: Sequence[_Column], line: float) -> tuple[_Type, list[float]]:
    """The largest type in which the table reads well, and each column's width in its ems."""
    for size in _TYPES:
        room = _room(columns, size, line)
        plain = [max(column.natural, _ems(column.heading)) for column in columns]
        if sum(plain) <= room:
            return size, plain
        wanted = [c.natural if not size.command else min(c.natural, _READABLE) for c in columns]
        if sum(max(w, c.least) for w, c in zip(wanted, columns, strict=True)) <= room:
            break

    # Lower a common limit on the widths until they fit, so that the widest columns wrap first.
    bounds = [(column.least, column.natural) for column in columns]
    limit = room
    while True:
        widths = [max(least, min(natural, limit)) for least, natural in bounds]
        if sum(widths) <= room or limit < 1:
            return size, widths
        limit -= 0.1


def _tabulars(columns: Sequence[_Column], line: float) -> Iterator[str]:
    """One tabular for each page, since a tabular does not break."""
    size, widths = _layout(columns, line)
    wraps = [column.body_width > width for column, width in zip(columns, widths, strict=True)]
    laid_out = list(zip(columns, widths, wraps, strict=True))
    kinds = "".join(
        (rf"p{{{width * size.em / line:.3f}\linewidth}}" if wrap else "lr"[column.right])
        + (rf"@{{\hspace{{{2 * size.padding + more}pt}}}}" if more else "")
        for (column, width, wrap), more in zip(laid_out, _gaps(columns, size), strict=True)
    )

    pages: list[list[list[str]]] = [[]]
    height = 0.0
    for i in range(len(columns[0].cells) if columns else 0):
        lines = max(len(_wrapped(c.cells[i], width)) if wrap else 1 for c, width, wrap in laid_out)
        gap = any(wraps) and bool(pages[-1])  # or one could not tell where a wrapped row ends
        height += lines * size.line + 2 * gap
        if height > _HEIGHT and pages[-1]:
            pages.append([])
            height, gap = lines * size.line, False
        first, *others = (_cell(column, column.cells[i], wrap) for column, _, wrap in laid_out)
        pages[-1].append([r"\addlinespace[2pt] " * gap + first, *others])

    header = [_heading(column, width, wrap) for column, width, wrap in laid_out]
    smaller = rf"{size.command}\setlength{{\tabcolsep}}{{{size.padding}pt}}" * bool(size.command)
    for rows in pages:
        styled = pd.DataFrame(rows, columns=range(len(header)), dtype=object).style.hide()
        styled = styled.format_index(lambda i: header[cast(int, i)], axis="columns")
        table = styled.to_latex(column_format=kinds or "l", hrules=True, environment=None)
        if any(wraps[-1:]):  # \raggedright redefines \\
            table = table.replace(" \\\\\n", " \\tabularnewline\n")
        yield f"\\noindent{{{smaller}%\n{table.rstrip()}}}\\par\\smallskip\n"


def _cell(column: _Column, text: str, wraps: bool) -> str:
    cited = (
        rf"{' ' if wraps else '~'}\cite{{{column.citations[text]}}}"
        if text in column.citations
        else ""
    )
    if not (wraps and text):
        return escape(text) + cited
    return (r"\raggedleft " if column.right else r"\raggedright ") + _breakable(text) + cited


def _heading(column: _Column, width: float, wraps: bool) -> str:
    lines = [*map(escape, _wrapped(column.heading, width))]
    side = "lr"[column.right]
    stacked = rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"
    text = lines[0] if len(lines) == 1 else stacked
    return rf"\multicolumn{{1}}{{{side}}}{{{text}}}" if wraps else text
