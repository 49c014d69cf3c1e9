"""Stage 3: each line goes to one block, or stays as text that may head a section.

`take` asks the modules in this order, and each takes its lines away from the next.

| Module | Takes |
|---|---|
| `templates` | With `--line`, the lines that match, and then no other module is asked |
| `json_values` | JSON, as a tool's value or as a table |
| `markup` | Nothing: it rewrites Markdown, HTML and LaTeX as plain lines |
| `tools` | The lines that a known tool printed |
| `layout`, with `cells`, `headers` and `rows` | Tables |
| `logs`, with `sentences` | Lines such as `sign: 70 ms`. What is left is text, or is refused |
| `nesting` | Nothing: it says which lines or rows are parts of one above them |
"""

import re
from dataclasses import replace

from groupsig.timings.blocks import json_values, layout, logs, markup, templates, tools
from groupsig.timings.blocks.cells import DELIMITERS, Table, likeliest, split
from groupsig.timings.document import Document, Lines
from groupsig.timings.schema import Row
from groupsig.timings.text import as_line
from groupsig.timings.workbook import column_number


def take(doc: Document) -> tuple[list[Table], list[Row]]:
    """Return the tables, and the rows that the known tools' readers made of their blocks."""
    if doc.options.line:
        if tables := templates.take_by_template(doc):
            return tables, []
        if "line" not in doc.options.shared:
            raise nothing_found(doc)
        doc.options = replace(doc.options, line=())
    values = json_values.take_values(doc)
    rows = tools.take_json(doc, values)
    if values:
        doc.facts.setdefault("format", "json")
    markup.to_plain_lines(doc)
    rows += tools.take_lines(doc)
    markup.drop_borders(doc.lines)
    tables = json_values.as_tables(doc, values) + layout.take_tables(doc)
    tables += logs.take_logs(doc, has_others=bool(tables or rows))
    if rows and doc.options.unit and "unit" not in doc.options.shared:
        doc.warn(f"--unit is not applied to what {doc.facts['format']} wrote, which has its units")
    return tables, sorted(rows, key=lambda row: row.line or 0)


def keep_range(doc: Document, cells: str) -> None:
    left, top, right, bottom = re.findall(r"[A-Z]+|\d+", cells)
    inside = doc.lines.texts[int(top) : int(bottom) + 1]
    marks = [mark for mark in DELIMITERS if any(mark in line for line in inside)]
    delimiter = doc.options.delimiter or likeliest(inside[:20], marks or [","])
    kept = slice(column_number(left) - 1, column_number(right))
    lines = [as_line(split(line, delimiter)[kept]) for line in inside]
    doc.lines = Lines(
        [""] * (int(top) - 1 if inside else 0) + [line * bool(line.strip()) for line in lines]
    )
    doc.options = replace(doc.options, delimiter="\t")


def nothing_found(doc: Document) -> Exception:
    if not any(line.strip() for line in doc.written):
        return doc.error("the file is empty. Export it again.")
    if doc.options.line:
        numbered = (n for n, line in doc.lines.left() if re.search(r"\d", line))
        return doc.error(
            "no line matches --line, which must describe a whole line.", next(numbered, None)
        )
    if doc.sentences:
        line = doc.sentences[0]
        template = templates.template_for(doc.texts[line].words)
        message = f"a time in a sentence is not read unless you give {doc.give(line=template)}."
        return doc.error(f"no measurement was found, as {message}", line)
    return doc.error(
        "no measurement was found. Write a CSV such as scheme,operation,time_ms; or describe a "
        f"log's lines, as in {doc.give(line='{operation} took {value} {unit}')}; or name a "
        f"table's column of times with {doc.give(values=None)}."
    )
