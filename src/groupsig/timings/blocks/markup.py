"""Markdown, HTML, AsciiDoc and LaTeX, rewritten as plain lines. Headings keep their levels."""

import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from groupsig.timings.document import Document, Lines, Text
from groupsig.timings.text import as_line, cell_text, row_text

# Tables are left to `layout`, and a line above a rule is more often a table's header than a title.
_MARKDOWN = MarkdownIt("commonmark").disable("lheading")
_BLOCKS = MarkdownIt("commonmark").disable(["lheading", "inline", "reference"])
_TABLE_RULE = re.compile(r"(?=.*\|)[ |:]*-[-|: ]*$")
_IS_MARKDOWN = re.compile(r" {0,3}(```|~~~|#{2,6} [^#]*$)|[-*] +\*\*|\*\*\w")
_BULLET = re.compile(r"^\s*([-+*>] +)+(?![ |])")
_INLINE = re.compile(r"[$*`\[<\\&]|(?<!\w)_")
_TAG = re.compile(
    r"</?(a|b|i|u|p|em|strong|sub|span|font|code|small|img|div|center|details|summary)\b"
)
_RULE = re.compile(r"[-=+|:_*~#\s─-╿]*$|(?=.*---)[-:,;\s]*$")
_LATEX_RULE = re.compile(
    r"\\(hline|toprule|midrule|bottomrule|c(mid)?(line|rule)(\(\w+\))?\{.*?\})"
)
_WIDEST_SPAN = 100


def to_plain_lines(doc: Document) -> None:
    """Rewrite `doc.lines`, and move the headings to `doc.texts`."""
    if doc.lines.where(lambda outline: re.search(r"(?i)<(tr|table)\b", outline)) or (
        doc.lines.where(lambda outline: re.match(r"(?i)\s*<(!doctype|html)", outline))
    ):
        _html(doc)
    lines = doc.lines
    _asciidoc(lines)
    for number in lines.where(_TABLE_RULE.match):
        if "|" in lines[number - 1] and "|" not in lines[max(number - 2, 0)].strip("|-: "):
            doc.headers.add(number - 1)
    if doc.headers or lines.where(_IS_MARKDOWN.match):
        _markdown(doc)
    for number in lines.where(lambda outline: re.search(r"&.*\\\\|^\s*\\[a-z]+", outline)):
        lines[number] = _latex(lines[number])
    for number in lines.where(_RULE.match):
        if len(lines[number].strip()) > 1:
            lines[number] = ""


def drop_borders(lines: Lines) -> None:
    """Leave a boxed table with plain pipes, and only between its cells."""
    for number in lines.where(lambda outline: re.search("[│┃║]", outline)):
        boxed = re.sub("[│┃║]", "|", lines[number])
        lines[number] = re.sub(r"(?<= )'([^'|]*)'(?= )", r" \1 ", boxed)  # as Node.js prints text
    # A first pipe is a border, unless the row above has none: then it follows a blank cell.
    bordered = set(lines.where(re.compile(r" {0,3}\||\s*\|.*\|\s*$").match))
    for number in sorted(bordered):
        above = number - 1 if lines[number - 1] else number - 2
        if above > 0 and above not in bordered and "|" in lines[above]:
            bordered.remove(number)
        else:
            lines[number] = lines[number].strip().removeprefix("|").removesuffix("|")


def _markdown(doc: Document) -> None:
    lines, verbatim = doc.lines, set[int]()
    for token in _BLOCKS.parse("\n".join(lines.texts[1:])):
        first, last = (token.map[0] + 1, token.map[1]) if token.map else (0, 0)
        if token.type == "heading_open":
            if words := _inline(lines[first].strip().strip("#").strip()):
                doc.texts[first] = Text(words, int(token.tag[1]))
            lines[first] = ""
        elif token.type in ("fence", "code_block"):
            verbatim.update(range(first, last + 1))
            for number in (first, last):
                if lines[number].lstrip().startswith(("```", "~~~")):
                    lines[number] = ""
        elif token.type == "paragraph_open":
            doc.prose.update(range(first, last + 1))
    marked = lines.where(lambda outline: _INLINE.search(outline) or re.match(r"\s*[-+>] ", outline))
    for number in set(marked) - verbatim:
        text = _BULLET.sub(lambda mark: " " * len(mark[0]), lines[number]).replace("\\|", "¦")
        text = re.sub(r"(?<=\S)\[\^\w{1,20}\]", "", text)  # the mark of a footnote
        text = re.sub(r"\$[^$|]{1,99}\$", lambda math: _plain_latex(math[0]), text)
        lines[number] = text[: len(text) - len(text.lstrip())] + _inline(text.strip())


def _inline(text: str) -> str:
    if len(text) > 2000:
        return text
    parts = []
    for token in _MARKDOWN.parseInline(text)[0].children or ():
        if token.type == "html_inline" and re.match(r"<(br|/?sup)", token.content):
            parts.append({"<sup>": "^", "</sup>": ""}.get(token.content, " "))
        elif token.type != "image" and not (
            token.type == "html_inline" and _TAG.match(token.content)
        ):
            parts.append(token.content)
    return "".join(parts).replace("\n", " ").replace("\xa0", " ")


def _asciidoc(lines: Lines) -> None:
    """Between `|===` and `|===`, each cell of a row may have its own line."""
    ends = lines.where(re.compile(r"\|===+\s*$").match)
    for start, end in zip(ends[::2], ends[1::2], strict=False):
        row = 0
        for number in range(start + 1, end):
            text = lines[number].replace("`", "")
            if row and text.count("|") == 1:
                lines[row], lines[number] = lines[row] + text, ""
            else:
                lines[number], row = text, number if text.count("|") == 1 else 0


def _plain_latex(text: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text  # few files need it

    try:
        return cell_text(LatexNodes2Text().latex_to_text(text))
    except (LookupError, AttributeError, TypeError, RecursionError):  # a macro without its argument
        return text


def _latex(line: str) -> str:
    if len(line) > 2000 or re.match(r"\s*\\(begin|end|label|centering)", line):
        return line if len(line) > 2000 else ""
    row = _LATEX_RULE.sub("", line).rpartition("\\\\")[0] or _LATEX_RULE.sub("", line)
    row = re.sub(
        r"\\multicolumn\{(\d\d?)\}\{[^{}]*\}([^&]*)", lambda m: m[2] + "&" * (int(m[1]) - 1), row
    )
    row = re.sub(r"\\multirow\{\d+\}\{[^{}]*\}|\\caption", "", row).replace("\\,", "")
    cells = re.split(r"(?<!\\)&", row)
    is_set_in = re.match(r"\s*(\\(q?quad|hspace)|~)", row)
    return "  " * bool(is_set_in) + as_line(map(_plain_latex, cells))


def _html(doc: Document) -> None:
    """Give each row a line. `doc.numbers` says where in the file it was."""
    parser = _Page()
    try:
        parser.feed("\n".join(doc.lines.texts[1:]))
        parser.close()
    except (AssertionError, ValueError):  # how the parser rejects a broken declaration
        raise doc.error("broken HTML. Save the table as CSV.", parser.getpos()[0]) from None
    doc.facts["format"] = "html"
    doc.numbers = [0, *(line for line, _, _ in parser.rows)]
    texts = []
    for number, (_, tag, cells) in enumerate(parser.rows, 1):
        joined = ["".join(cell) for cell in cells]
        if re.fullmatch("h[1-6]", tag):
            doc.texts[number] = Text(cell_text(" ".join(joined)), int(tag[1]))
            joined = []
        texts.append(row_text(joined) if tag == "tr" else "".join(joined))
    doc.lines, doc.ends_open = Lines(texts), False


class _Page(HTMLParser):
    """`rows` holds each table row, heading and line of other text: its line, tag and cells."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[int, str, list[list[str]]]] = [(1, "", [[]])]
        self.covered: dict[int, int] = {}  # column: how many more rows a cell above it spans
        self.hidden = False

    def _begin(self, tag: str, ahead: int = 0) -> None:
        self.rows.append((self.getpos()[0] + ahead, tag, [] if tag == "tr" else [[]]))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        _, inside, cells = self.rows[-1]
        self.hidden = tag in ("script", "style")
        if tag in ("td", "th") and inside == "tr":
            while self.covered.get(len(cells), 0) > 0:
                cells.append([])
            across, down = (_span(dict(attrs).get(name)) for name in ("colspan", "rowspan"))
            self.cell = len(cells)
            for _ in range(across):
                self.covered[len(cells)] = down
                cells.append([])
        elif re.fullmatch("tr|table|h[1-6]", tag) or (inside != "tr" and tag in ("p", "br", "li")):
            self.covered = {c: n - 1 for c, n in self.covered.items() if n > 1 and tag == "tr"}
            self._begin(tag)
        elif tag in ("br", "p", "sup"):
            self.handle_data("^" if tag == "sup" else " ")  # 10<sup>3</sup> is not 103
        elif re.fullmatch(r"<[A-Z][a-z]\w*>", written := self.get_starttag_text() or ""):
            self.handle_data(written)  # a type, as in verify<Bn254>

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        if re.fullmatch("table|h[1-6]", tag):
            self._begin("")

    def handle_data(self, data: str) -> None:
        _, inside, cells = self.rows[-1]
        if self.hidden or not cells:
            return
        if re.fullmatch("tr|h[1-6]", inside):
            cells[self.cell if inside == "tr" else 0].append(data)
            return
        for ahead, piece in enumerate(data.split("\n")):
            if ahead:
                self._begin("", ahead)
            self.rows[-1][2][0].append(piece)


def _span(written: str | None) -> int:
    whole = re.fullmatch("[0-9]{1,4}", written or "")
    return min(max(int(whole[0]), 1), _WIDEST_SPAN) if whole else 1
