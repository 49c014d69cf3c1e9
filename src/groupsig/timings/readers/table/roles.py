"""The role of each column: what was measured, what names a series, and what is neither.

A role is one of the seven columns that name a series, or:

- "value": measurements;
- "label", "parameter": they name a series, and the header does not say as what;
- "platform", "note", "aside", "setting": they name a series only where they tell rows apart;
- "run", "n", "batch", "unit", "metric", "clock", "status": they describe a row's figures;
- "timestamp", "other", "ignored": set aside.
"""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from groupsig.timings.blocks.cells import Table
from groupsig.timings.document import Document, shorten
from groupsig.timings.readers.table.captions import NO_TIME, Captions
from groupsig.timings.readers.table.columns import Column, attach, columns_of, join_seconds
from groupsig.timings.schema import IDENTITY
from groupsig.timings.words import headings
from groupsig.timings.words.alias_table import fields_named
from groupsig.timings.words.headings import Heading
from groupsig.timings.words.notation import TIME, Kind
from groupsig.timings.words.units import MINUTES, Unit, parse_clock, parse_unit
from groupsig.timings.words.vocabulary import (
    CONDITION,
    DEVICE,
    NUMBERED_RUN,
    RATE,
    named,
    names_operation,
)

_EPOCH = (1e9, 3e9)  # seconds since 1970, for dates from 2001 to 2065
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d?[- ][A-Za-z]{3,9}"
    r"[- ]\d{2,4}|[A-Za-z]{3,9} \d\d?,? \d{4})([ T_,].*)?|\d\d?:\d\d(:\d\d.*)?"
)
_OUTCOME = re.compile(r"ok|pass(ed)?|success|true|false|yes|no|fail(ed|ure)?|error|timeout", re.I)
_CIRCUMSTANCE = re.compile(r"\b(cores|freq\w*|message|msg|payload|timeout|interval|id|log|api)\b")
_RUNS = re.compile("(?i)run|trial|rep|sample|attempt|seq|lauf")
_METRIC_WORDS = frozenset(("time", "timing", "memory", "size", "cycles", "energy"))


class Evidence(IntEnum):
    """What a table is known to hold."""

    NONE = 0
    NUMBERS = 1  # of which nothing is said
    COUNTS = 2  # whole numbers for operations
    MEASUREMENTS = 3  # sizes, or other numbers for operations
    TIMES = 4


def assign_roles(doc: Document, table: Table, captions: Captions) -> tuple[list[Column], Evidence]:
    """Return the columns that hold anything, each with its role."""
    columns, surplus = columns_of(doc, table)
    options = doc.options
    measured = (*options.values, *options.totals)
    for column in columns:
        if is_chosen(column, measured):
            column.role = "value"
        elif is_chosen(column, options.labels):
            column.role = "parameter" if column.numeric else "label"
        elif is_chosen(column, options.ignore):
            column.role = "ignored"
    chosen = any(column.role == "value" for column in columns)
    _mark_numbered(columns)
    worded = (c.index for c in columns if not any(table.header) and c.words and not c.numeric)
    last_words = max(worded, default=0)
    for column in columns:
        column.role = column.role or _evident_role(column, columns, last_words)
        if chosen and column.role == "value" and not is_chosen(column, measured):
            column.role = "value" if column.heading.stat in ("stddev", "ci") else "ignored"
    if not chosen:
        _set_clocks_aside(doc, table, columns)
        join_seconds(columns)
    caption = captions.units[captions.at(table.lines[:1])[0]]
    evidence = Evidence.TIMES if chosen else _evidence(doc, columns, caption)
    _settle_the_rest(doc, table, columns)
    values = [column for column in columns if column.role == "value"]
    if not any(column.figures for column in values):
        is_unread = any(TIME.match(text) for column in values for text in column.words)
        return columns, Evidence.TIMES if is_unread else Evidence.NONE
    if not table.from_records:
        _demote_followers(columns, values[0].index, options.labels)
    _refine_statistics(doc, columns, values)
    _demote_circumstances(columns, options.labels)
    if surplus and evidence:
        attach(doc, table, columns, surplus)
    return columns, evidence


def _set_clocks_aside(doc: Document, table: Table, columns: list[Column]) -> None:
    """A column that tells the time of day is no measurement, whatever its header."""
    values = [c for c in columns if c.role == "value" and not c.heading.stat]
    labels = [c for c in columns if c.role in (*IDENTITY, "label", "parameter", "")]
    repeats = all(len(column.texts) * 2 <= len(table.lines) for column in labels)
    times = [
        c for c in values if all(u.metric == "time" for u in c.own_units) and not c.heading.cpu
    ]
    unnamed = [c for c in columns if not c.role and names_operation(c.heading.text)]
    rivals = any((np.diff(column.rough) < 0).any() for column in (times + unnamed)[:20])
    clocks = []
    for column in values:
        figures, unit = column.rough, column.heading.unit
        if len(figures) < 2 or (unit and unit.metric != "time") or (np.diff(figures) < 0).any():
            continue
        start, end, steps = figures[0], figures[-1], np.diff(figures)
        is_date = any(_EPOCH[0] < start / per < _EPOCH[1] for per in (1, 1e3, 1e6, 1e9))
        is_date = is_date and start < end and (start > 1e12 or end - start < start * 1e-4)
        # Sorted samples also rise, but from the shortest, which is seldom so far below.
        steady = len(figures) >= 8 and end > 4 * start and steps.max() < 5 * np.median(steps)
        is_reading = column.heading.text in ("millis", "micros") and len(times + unnamed) > 1
        is_date = is_date or (is_reading and bool(steps.all()))  # as Arduino's functions are called
        beside = len(figures) > 2 and rivals and column in times[:20] and not column.heading.label
        if is_date or (steps.all() and repeats and (steady or beside) and not table.from_records):
            clocks.append(column)
    if clocks and not unnamed and len(clocks) == sum(column.role == "value" for column in columns):
        raise doc.error(
            f"column {clocks[0].shown} only rises, as timestamps do. If it holds durations, give "
            f"{doc.give(values=clocks[0].name)}; if not, record the differences.",
            table.line,
        )
    for column in clocks:
        column.role = "timestamp"


def _demote_followers(columns: list[Column], first: int, chosen: Sequence[str]) -> None:
    """What follows the first figures more often describes them than the case."""
    if not any(c.role in (*IDENTITY, "label") and c.index < first for c in columns):
        return
    for column in columns:
        if column.index <= first or is_chosen(column, chosen) or any(map(named, column.words)):
            continue
        if column.role == "label":
            column.role = "aside"
        elif column.role == "parameter" and column.heading.text.lower().startswith(("size", "len")):
            column.role = "setting"


def _demote_circumstances(columns: list[Column], chosen: Sequence[str]) -> None:
    """A scheme's operation is the same one on a machine of 8 cores, or on a message of 32 bytes."""
    words = " ".join(text for column in columns if column.role in IDENTITY for text in column.words)
    if "scheme" not in fields_named(words[:200]):
        return
    for column in columns:
        name = headings.spaced(column.heading.text)
        counts = name == "n" and not re.search("(?i)prove|idemix|i2pa|bbs(?!04)", words)
        is_fixed = column.role == "parameter" and len(column.sample) == 1
        alone = "thread" in name and column.sample == ["1"]
        is_idle = counts or alone or _CIRCUMSTANCE.search(name)
        if is_fixed and is_idle and not is_chosen(column, chosen):
            column.role = "setting"


def is_chosen(column: Column, names: Sequence[str]) -> bool:
    wanted = {headings.squeezed(name) or name for name in names}
    own = column.heading.text
    return bool({headings.squeezed(own) or own, str(column.index + 1)} & wanted)


def check_chosen(doc: Document, tables: list[Table]) -> None:
    """Refuse a --values, --totals or --labels that names no column."""
    names = [name for table in tables for name in table.header if name]
    widest = max((len(table.columns) for table in tables), default=0)
    known = {*map(headings.squeezed, names), *map(str, range(1, widest + 1))}
    for option in {"values", "totals", "labels"} - doc.options.shared:
        for name in getattr(doc.options, option):
            if headings.squeezed(name) not in known:
                listed = ", ".join(map(shorten, list(dict.fromkeys(names))[:30]))
                raise doc.error(
                    f"there is no column {name!r}. Give its number, or one of: {listed}"
                )


def _mark_numbered(columns: list[Column]) -> None:
    """Headers 1, 2, 3, ... number the runs, unless the corner says what else they count."""
    numbers = [column for column in columns if re.fullmatch("[0-9]{1,9}", column.heading.text)]
    found = [int(column.heading.text) for column in numbers]
    counts = len(found) > 1 and found[0] < 2 and found == list(range(found[0], found[-1] + 1))
    corner = columns[0].heading.role if columns else None
    if counts and (corner == "run" or (len(found) > 2 and corner != "parameter")):
        for column in numbers:
            column.heading = Heading(column.heading.text, numbered=True)


def _evident_role(column: Column, columns: list[Column], last_words: int) -> str:
    heading, sample, role = column.heading, column.sample, column.heading.role
    is_date = all(map(_DATE.fullmatch, sample)) and role not in IDENTITY
    if role == "timestamp" or (is_date and not (heading.unit or (heading.label and heading.timed))):
        return "timestamp"
    if role == "clock" or (all(map(parse_clock, sample)) and not heading.unit and "M" in sample[0]):
        return "clock"
    has_times = any(unit.timed for unit in column.units)
    if has_times and role != "parameter" and (column.numeric or not role):
        if role:  # "CPU" or "Commit" above times
            column.heading = Heading(heading.text, label=heading.text, cpu=role == "platform")
        return "value"
    if all(map(NUMBERED_RUN.fullmatch, sample)):
        return "run"
    if role in ("n", "batch"):
        rises = sample[:3] in (["0", "1", "2"], ["1", "2", "3"]) and heading.text.lower() != "n"
        return "run" if rises else role if column.numeric else "label"
    if role == "run" and any(map(names_operation, column.words)):
        return "label"
    if role == "run" and column.numeric and not _RUNS.search(heading.text):
        figures = np.unique(column.rough)  # under "id" or "num", they must show that they count
        if len(figures) > 1 and np.median(np.diff(figures)) != 1 and figures[0] <= 1e6:
            return "parameter"
    if heading.text.lower() == "round" and len(sample) < 4 and not _name_operations(columns):
        return "parameter"  # of a protocol
    if role == "parameter" and any(named(text) - {"params"} for text in column.words):
        return "label"  # the header is that of the row of numbers to its right
    if role:
        return role
    if 2 * sum(bool(TIME.match(text)) for text in column.words) > len(sample):
        return "value"  # so that cells which cannot be read are refused
    if not column.figures:
        return _role_of_words(column)
    if not column.numeric and not (heading.unit and not heading.label):
        corner = headings.parse(heading.label).role  # "Operation (ms)"
        return corner if corner in IDENTITY else "value" if heading.measures else "label"
    if heading.stat == "unused" or heading.other:
        return "" if CONDITION.search(heading.text) else "other"
    if not heading.text:
        if (
            column.index < last_words or (column is columns[0] and columns[1:])
        ) and column.counts_up:
            return "run"
        if column.index < last_words:  # with no header, the figures come after the labels
            return "label"
    units = column.own_units
    if units and all(unit.base in ("V", "°C") for unit in units):
        return ""
    if heading.measures or any(unit.metric != "size" for unit in units):
        return "value"
    return ("value" if heading.label else "label") if units else ""


def _name_operations(columns: list[Column]) -> bool:
    return any(names_operation(text) for c in columns for text in (c.heading.text, *c.words))


def _role_of_words(column: Column) -> str:
    heading, sample = column.heading, column.sample
    if heading.other and not column.words:
        return "other"
    outcomes = {text.strip("()[] ").lower() for text in sample}
    if all(map(_OUTCOME.fullmatch, outcomes)) and (heading.measures or outcomes & {"ok", "pass"}):
        return "value" if heading.unit else "status"
    if heading.stat == "ci" and not heading.unit:  # "error", with its messages
        return "status"
    if heading.stat == "unused" or (heading.other and all(re.match(r"\W*\d", x) for x in sample)):
        return "other"
    if {text.lower() for text in sample} <= _METRIC_WORDS:
        return "metric"
    if all(len(text) > 1 or text == "s" for text in sample) and all(map(parse_unit, sample)):
        return "label" if set(sample) == {"min"} else "unit"
    is_named = all(map(headings.statistic, sample))  # "Latency (ms)" above min, mean and max
    if heading.measures and not is_named and all(re.match(r"\W?\d", x) for x in column.words):
        return "value"  # and no cell is a number that can be read
    corner = headings.parse(heading.label).role
    if corner in IDENTITY:
        return corner
    only_gaps = not np.isin(column.kinds, Kind.TEXT).any()
    return "gaps" if only_gaps and len(sample) < 3 and "none" not in sample else "label"


def _evidence(doc: Document, columns: list[Column], caption: Unit | None) -> Evidence:
    values = [column for column in columns if column.role == "value" and column.figures]
    labels = [c for c in columns if c.role not in ("value", "", "other", "timestamp")]
    units = {unit for column in values for unit in column.own_units}
    beside = {column.heading.unit for column in labels if not column.numeric}
    for column in labels:
        if column.role == "unit":
            beside |= set(map(parse_unit, column.sample))
        elif column.role in ("label", "metric", "operation", "step", "scheme"):
            beside |= {headings.of_row(text).unit for text in column.words}
    if any(unit and unit.timed for unit in units | beside):
        return Evidence.TIMES
    bare = [c for c in columns if c.role in ("value", "") and c.figures and not c.own_units]
    if any(headings.says_time(column.heading.text) for column in bare):
        return Evidence.TIMES
    if any(beside) or (units and not bare):
        return Evidence.MEASUREMENTS
    if caption == NO_TIME:
        return Evidence.NONE
    if caption:
        return Evidence.TIMES if caption.timed else Evidence.MEASUREMENTS
    words = [c.heading.text for c in bare] + [text for c in labels for text in c.words[:20]]
    if any(names_operation(text) and len(text.split()) < 5 for text in words):
        # Whole numbers beside operations may count their pairings or their bytes.
        is_large = any((column.rough >= 100).any() for column in bare[:20])
        if not all(column.whole for column in bare) or (is_large and doc.options.unit):
            return Evidence.MEASUREMENTS
        return Evidence.COUNTS
    return Evidence.NUMBERS


def _settle_the_rest(doc: Document, table: Table, columns: list[Column]) -> None:
    """Numbers under an unknown name are measurements only if nothing else is."""
    values = [column for column in columns if column.role == "value" and column.figures]
    known = [c for c in values if c.may_be_time]
    unknown = [c for c in columns if not c.role and not CONDITION.search(c.heading.text)]
    unknown = [column for column in unknown if not column.own_units]
    if not known and not unknown and doc.options.unit and doc.options.unit.metric == "rate":
        unknown = [c for c in columns if c.role == "other" and RATE.search(c.heading.text)]
    for column in [] if known else _likely_times(table, columns, unknown):
        column.role = "value"
    for column in columns:
        if column.role == "gaps":  # a case in which every entry failed, or an empty label
            column.role = "value" if (unknown and not known) or column.heading.measures else "label"
        elif column.role:
            continue
        elif original := next((c for c in known[:20] if column.repeats(c)), None):
            cells = original.texts[original.codes]  # as published, with the bounds and failures
            merged = np.where(cells == "", column.texts[column.codes], cells)
            columns[columns.index(original)] = original.of_cells(merged)
            known.remove(original)
            column.role = "ignored"
        elif not names_operation(column.heading.text) and _is_setting(column, columns):
            column.role = "setting"
        else:
            column.role = "other"
            if not CONDITION.search(column.heading.text):
                doc.warn(
                    f"column {column.shown} has no known unit, and is left out. If it holds times, "
                    "put their unit in its header. If it is a parameter, give "
                    f"{doc.give(labels=column.name)}.",
                    table.line,
                )


def _is_setting(column: Column, columns: list[Column]) -> bool:
    """A whole number is a setting unless it plainly wanders, and any other only if it is swept."""
    if not column.whole or CONDITION.search(column.heading.text):
        return len(column.texts) == 1 or column.is_swept
    is_sure = len(column.texts) >= 8 or any(other.role == "run" for other in columns)
    return len(column.texts) <= 10_000 and not (is_sure and column.wanders)


def _likely_times(table: Table, columns: list[Column], unknown: list[Column]) -> list[Column]:
    operations = [column for column in unknown if "operation" in named(column.heading.text)]
    if operations:
        unknown = unknown[unknown.index(operations[0]) :]
        doubtful = [c for c in unknown if c not in operations and not DEVICE.search(c.heading.text)]
    else:
        first = unknown[0].rough if unknown[1:] and unknown[0] is columns[0] else np.zeros(2)
        if unknown and unknown[0].whole and len(first) > 2 and (np.diff(first) > 0).all():
            unknown = unknown[1:]  # what was varied
        is_short = [bool(re.fullmatch("[a-z]", c.heading.text)) and c.whole for c in unknown]
        unknown = [
            c for c, short in zip(unknown, is_short, strict=True) if not short or all(is_short)
        ]
        doubtful = unknown[:-1] if not any(table.header) else []
    for column in doubtful:
        column.surer = [sure.name for sure in operations or unknown[-1:]]
    return unknown


def swept(columns: list[Column]) -> list[Column]:
    """Sizes or shares before the times may be what was varied, as well as what was measured."""
    values = [column for column in columns if column.role == "value"]
    first = next((c.index for c in values if c.may_be_time), 0)
    before = (c for c in columns if c.role in ("value", "other") and c.index < first and c.figures)
    return [c for c in before if not c.heading.memory and c.is_swept and len(c.texts) < 100]


def _refine_statistics(doc: Document, columns: list[Column], values: list[Column]) -> None:
    """Headers that mean something only beside the others."""
    stats = {column.heading.stat for column in values}
    counted = any(column.role in ("n", "batch") for column in columns)
    before = Heading("")
    for column in values:
        heading = column.heading
        if heading.stat in ("stddev", "ci") and not heading.label:  # sign, sd, verify, sd
            heading = heading._replace(label=before.label, unit=heading.unit or before.unit)
        elif stats <= {"min", None} and not heading.unit and re.search(r"[(\[]min", heading.text):
            heading = heading._replace(stat=None, unit=MINUTES)
        if is_chosen(column, doc.options.totals):
            heading = heading._replace(stat="total")
        elif heading.stat == "total" and not (counted or heading.batch):  # of steps, not of runs
            label = heading.label or ("total" if len(values) > 1 and "mean" not in stats else "")
            heading = heading._replace(stat="total" if "mean" in stats else None, label=label)
        column.heading = before = heading
    for column in values:  # "max" beside "mean_ms"
        own = column.heading
        alike = (c.heading for c in values if c.heading.label.lower() == own.label.lower())
        shared = {h.unit for h in alike if h.unit and h.stat != "total" and h.unit.metric == "time"}
        if own.stat not in (None, "total") and not own.unit and len(shared) == 1:
            column.heading = own._replace(unit=shared.pop())
    by_rows = (text for column in columns if column.role == "metric" for text in column.sample)
    if stats == {None} and not any(map(headings.statistic, by_rows)):
        for column in columns:
            if column.role == "n" and column.heading.text.lower() == "n":
                column.role = "parameter"
