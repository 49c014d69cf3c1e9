"""The lines that no table or tool took: results such as `sign: 70 ms`, or text.

Each result becomes a record, and the records a table. A line with a time that is not understood
stops the import, unless it is prose, a comment, or a program's account of its own waiting.
"""

import re
from typing import NoReturn

from groupsig.timings.blocks import nesting, sentences
from groupsig.timings.blocks.cells import Table
from groupsig.timings.blocks.rows import COMMENT
from groupsig.timings.blocks.sentences import COUNTER, NUMBER, Record
from groupsig.timings.blocks.templates import template_for
from groupsig.timings.document import Document, Text
from groupsig.timings.words import headings
from groupsig.timings.words.alias_table import fields_named
from groupsig.timings.words.notation import TIME, Kind, collapsed, shape_of
from groupsig.timings.words.vocabulary import is_quantity, named, names_operation

_ACCOUNT = re.compile(
    r"(?i)\b(uptime|time-?out|wait(ing)?|sleep(ing)?|delaying|retry(ing)?|restart(ing)?|"
    r"reboot(ing)?|interval|warm(ing)?[ -]?up (for|time)|test result|estimated|eta|remaining|"
    r"precision|resolution|at least|build successful)\b|^(real|user|sys)\b|[;{}]$|^\$ "
)
_CLOSING = re.compile(
    r"(?i)\W*((all|tests?|benchmarks?|\d+|ran|ok|pass(ed)?|failed|done|finished|completed?),? )+"
    r"(in|after|\()"
)
_PROSE = re.compile(
    r"(?i)\b(the|an?|is|are|was|were|we|our|this|that|which|than|it|and|but|can|will|be|should)\b"
)
_BARE = re.compile(
    rf"(?P<label>.*[^\s:=,;|])(?P<mark>(?!(?<=\d):\d) ?[:=,;|]+ ?| )(?P<value>{NUMBER})[ ,;]*"
)

_STEM = re.compile(r"(.*[^\W\d].*[ :=,;|])-?9[9.,]* ?[^\s9]*")
_DAMAGED = re.compile(r"(.*[^\W\d].*[ :=,;|])(-?9\S*(?: [^\s9]+){0,2})")

Numbered = list[tuple[int, Record]]


def take_logs(doc: Document, *, has_others: bool) -> list[Table]:
    """Account for all the lines that are left: each is a result or text, or stops the import."""
    records: Numbered = []
    rest: list[tuple[int, str]] = []
    accounts, above = [], ""
    ignored = [text for text in doc.options.ignore if not text.isdigit()]
    for number, line in doc.lines.left():
        if ignored and any(text in line for text in ignored):
            accounts.append(number)
        elif COMMENT.match(line) or not sentences.has_time(line):
            rest.append((number, line))
        elif _is_account(line, above):
            accounts.append(number)
        elif _is_prose(line, in_paragraph=number in doc.prose):
            doc.sentences.append(number)
            rest.append((number, line))
        else:
            try:
                if len(doc.lines[number]) > 2000:
                    raise sentences.Unclear("a line too long to take apart")
                records += [(number, record) for record in sentences.records(line)]
            except sentences.Unclear as doubt:
                _refuse(doc, number, line, str(doubt))
        above = line
    doc.skipped(accounts, "no result")
    _name_parts(doc, records)
    bare = _sort_the_rest(doc, records, rest)
    records = _with_context(doc, sorted(records, key=lambda pair: pair[0]), has_others)
    return [Table.of_records(some) for some in (records, bare) if some]


def _name_parts(doc: Document, records: Numbered) -> None:
    names = [nesting.lead(doc.lines[number]) + record["what"] for number, record in records]
    for (_, record), whole in zip(records, nesting.wholes(names), strict=True):
        if whole and not record.get("statistic"):
            record["wording"] = whole


def _is_account(line: str, above: str) -> bool:
    if _CLOSING.match(line):  # "Done in 70 ms" is a result below "Signing..."
        return not names_operation(above) or sentences.has_time(above)
    return bool(_ACCOUNT.search(line)) and not named(line) - {"params"}


def _is_prose(line: str, *, in_paragraph: bool) -> bool:
    count = len(_PROSE.findall(line))
    if sentences.ends_in_only_time(line):
        return in_paragraph and count > 1
    words = re.findall(r"[^\W\d]{2,}", re.sub(r"\(.*?\)", "", TIME.sub("", line)))
    length = sum(not headings.statistic(word) for word in words)
    if in_paragraph:
        return count > 1 or length > (8 if re.search(r"[:=] *\W?\d", line) else 4)
    return count > 2 or (count > 0 and length > 2 and line.endswith("."))


def _sort_the_rest(doc: Document, records: Numbered, rest: list[tuple[int, str]]) -> Numbered:
    """Add failed runs to the records. Return the lines that may be results without a unit."""
    labels = {record["what"].casefold() for _, record in records} - {""}
    has_units, bare = bool(records), Numbered()
    for number, line in rest:
        label, _, value = (part.strip() for part in re.sub("[=,;|]", ":", line).rpartition(":"))
        label = COUNTER.sub("", label).strip(" :")
        is_timed = label.casefold() in labels or (has_units and "cycles" in value)
        unit = shape_of(value).unit
        if COMMENT.match(line) or number in doc.sentences[-100:]:
            pass
        elif (found := _BARE.fullmatch(line)) and (
            name := _name_of_result(found, labels, has_units)
        ):
            (records if has_units else bare).append(
                (number, {"what": name, "time": found["value"]})
            )
            continue
        elif (is_timed and re.match(r"-?\d+\D", value) and not unit and not is_quantity(value)) or (
            (shape_of(value).kind == Kind.GAP or re.match(r"(?i)not? ", value))
            and (is_timed or (has_units and fields_named(label) == {"operation"}))
        ):
            records.append((number, {"what": label, "time": value}))  # a failure, or to be refused
            continue
        doc.texts[number] = Text(line, heads=number in doc.titles)
    return bare


def _name_of_result(found: re.Match[str], labels: set[str], has_units: bool) -> str:
    """The label of a bare number, unless that is a count, a size, or part of a title."""
    name = COUNTER.sub("", found["label"]).strip(' :"')
    heading, is_operation = headings.parse(name), fields_named(name) == {"operation"}
    is_title = found["mark"] in (" ", ", ") and "params" in named(found["value"])
    if has_units:  # 0 and 1 are what a function returned
        is_known = name.casefold() in labels or is_operation
        return name * (is_known and found["value"] not in ("0", "1") and not is_title)
    if heading.role or heading.other or is_title or len(name.split()) > 4:
        return ""
    return name * (
        found["mark"] not in (" ", ", ") or is_operation or names_operation(name.split(" ")[-1])
    )


def _with_context(doc: Document, records: Numbered, has_others: bool) -> Numbered:
    """What a line leaves to the lines above it: its count, or the label of its rate."""
    counts = {}
    for number, text in doc.texts.items():
        found = re.fullmatch(r"([\w ]{2,20}?) ?[:=] ?(\d[\d,]*)", text.words)
        if found and (role := headings.parse(found[1]).role) in ("n", "batch"):
            counts[number] = {"runs" if role == "n" else "iterations": found[2]}
    totals = [n for n, r in records if r.get("statistic") == "total" and not r["what"]]
    is_overall = len(totals) == 1 and (has_others or any(record["what"] for _, record in records))
    kept: Numbered = []
    for number, record in records:
        if counts and record.get("statistic") and not record.keys() & {"runs", "iterations"}:
            record = record | next(
                (counts[n] for n in range(number, number - 8, -1) if n in counts), {}
            )
        if not record["what"] and "/" in record["time"] and kept and kept[-1][0] == number - 1:
            record = record | {"what": kept[-1][1]["what"]}
        if is_overall and number == totals[0] and not record.keys() & {"runs", "iterations"}:
            doc.skipped(totals, "a total of several series")
        else:
            kept.append((number, record))
    return kept


def check_text(doc: Document, outlines: set[str]) -> None:
    """Stop at text that begins as a result does, with something else in the figure's place."""
    stems = {
        found[1] for outline in outlines if (found := _STEM.fullmatch(collapsed(outline[:500])))
    }
    for number, text in doc.texts.items() if stems else ():
        found = None if text.level else _DAMAGED.fullmatch(collapsed(text.words[:500]))
        if found and found[1] in stems and shape_of(found[2]).kind == Kind.TEXT:
            heading = headings.parse(found[2].split(" ")[-1])
            if not (heading.role or heading.other or number in doc.sentences):
                message = "this line looks like a result, but its figure cannot be read. Correct it"
                raise doc.error(f"{message}, or give {doc.give(ignore=text.words[:60])}.", number)


def _refuse(doc: Document, number: int, line: str, doubt: str) -> NoReturn:
    start = re.split(r"\d", line)[0].strip()[:30] or line[:30]
    raise doc.error(
        "this line has a time, but is not understood. To read only the first figure of such lines, "
        f"give {doc.give(line=template_for(line))}. If it is no result, give "
        f"{doc.give(ignore=start)}.",
        number,
        taken=doubt,
    )
