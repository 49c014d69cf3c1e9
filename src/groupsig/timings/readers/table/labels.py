"""What each row of a table names, and which rows only summarise others."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from groupsig.timings.arrays import group
from groupsig.timings.blocks import nesting
from groupsig.timings.blocks.cells import Table
from groupsig.timings.document import Document, shorten
from groupsig.timings.figures import Case, Spare
from groupsig.timings.readers.table.columns import Column
from groupsig.timings.readers.table.roles import swept
from groupsig.timings.schema import IDENTITY, Row
from groupsig.timings.words import headings
from groupsig.timings.words.headings import Heading
from groupsig.timings.words.notation import Kind
from groupsig.timings.words.vocabulary import (
    DEVICE,
    NUMBERED_RUN,
    PRIMITIVE,
    named,
    names_operation,
)

_NAMING = (*IDENTITY, "label", "parameter", "metric")
_SPARE = {
    "platform": "device",
    "setting": "params",
    "note": "implementation",
    "aside": "implementation",
    "run": "implementation",
}
_NAMES_ONLY = ("device", "implementation", "platform", "note", "aside")  # "Max" is no statistic
_SUFFIX = re.compile(r"(.+?)[ _:(-]+(mean|avg|average|median|stddev|stdev|std|cv|min|max)\)?", re.I)
_SWITCHES = {"yes", "no", "true", "false", "on", "off", "none", "partial", "full"}
_PARTIES = {"tpm", "host", "issuer", "verifier", "signer", "member", "manager", "user", "prover"}
_RUN_ID = re.compile(
    rf"(?i)^({NUMBERED_RUN.pattern}|[a-z]?\d+(st|nd|rd|th)?|[\da-f-]{{8,}}|"
    r"first|second|third|\w+th)$"
)
_EXECUTIONS = re.compile(r" ?\((\d+) (?:executions|runs|samples)\)$")


@dataclass
class _Label:
    """`texts[keys[row]]` is what a column calls a row. Key 0 is no label."""

    column: Column
    role: str
    keys: np.ndarray
    texts: list[str]


class Labels:
    """`said[says[row]]` is what a row's labels say of its figures: a statistic, a unit, a count."""

    def __init__(self, doc: Document, table: Table, columns: list[Column]) -> None:
        self.doc, self.table = doc, table
        self.values = [column for column in columns if column.role == "value"]
        self.length = len(table.lines)
        self.said = [Heading("")]
        self.says = np.zeros(self.length, np.intp)
        self.counts = np.zeros(self.length, np.int64)  # from "(100 executions)"
        self.labels = [self._encode(c) for c in columns if c.role in (*_NAMING, *_SPARE)]
        self.labels += [replace(self._encode(c), role="setting") for c in swept(columns)]
        names = [text for x in self.labels if x.role in _NAMING for text in x.texts[:200]]
        if not any(map(names_operation, names + [column.heading.label for column in self.values])):
            for label in self.labels:  # a description may be all the name that a row has
                is_only = not any(names)
                if label.role == "note" and (is_only or any(map(names_operation, label.texts))):
                    label.role = "label" if (label.keys > 0).mean() > 0.6 else "note"
        self._find_summaries(columns)
        self.labels = [label for label in self.labels if label.keys.any()]
        self.naming = [label for label in self.labels if label.role in _NAMING]
        for label in self.naming:
            self._find_suffixes(label)
        self.summary = np.array([bool(h.stat) for h in self.said])[self.says]
        self.blank = self._fill_down()
        self._inherit()
        self._add_wholes()
        self._add_counts(columns)
        self.series = group([label.keys for label in self.naming], self.length)[0]
        self._choose_fields()

    def _say(self, rows: np.ndarray, **said: Any) -> None:
        for old in np.unique(self.says[rows]).tolist():
            new = self.said[old]._replace(**said)
            if new not in self.said:
                self.said.append(new)
            self.says[rows[self.says[rows] == old]] = self.said.index(new)

    def _summarise(self, rows: np.ndarray, stat: str) -> None:
        self._say(rows, stat="unused" if stat == "total" else stat)

    def _encode(self, column: Column) -> _Label:
        """Number a column's labels, without the units and counts that they mention."""
        if column.role == "run":  # only words such as "warm-up" or "Average" are left of these
            cells = np.full(self.length, "", object)
            rows = np.flatnonzero(column.kinds == Kind.TEXT)
            cells[rows] = [_RUN_ID.sub("", text) for text in column.texts[column.codes[rows]]]
            column = column.of_cells(cells)
        texts = [self._tidy(column, text) for text in column.texts]
        described: dict[Heading, list[int]] = {}
        stated = any(c.heading.unit or c.units for c in self.values)
        may_say = ("label", "operation", "step", "metric")
        if column.role in may_say or (column.role == "scheme" and not stated):
            for code, text in enumerate(texts):
                found = headings.of_row(text, is_metric=column.role == "metric")
                texts[code] = found.label
                described.setdefault(found._replace(label=""), []).append(code)
        for found, codes in described.items():
            if said := {name: value for name, value in found._asdict().items() if value}:
                self._say(np.flatnonzero(np.isin(column.codes, codes)), **said)
        if any(counts := [_EXECUTIONS.search(text) for text in texts[:10_000]]):
            counts += [None] * (len(texts) - len(counts))
            self.counts = np.array([int(c[1][:9]) if c else 0 for c in counts])[column.codes]
            texts = [_EXECUTIONS.sub("", text) for text in texts]
        numbers = {"": 0}
        keys = np.array([numbers.setdefault(text, len(numbers)) for text in texts])
        return _Label(column, column.role, keys[column.codes], list(numbers))

    @staticmethod
    def _tidy(column: Column, text: str) -> str:
        text = " ".join(text.split()).removesuffix(":")
        if column.role == "implementation":
            return text
        if column.role == "params" and column.numeric and re.fullmatch(r"\d[,. ’]\d{3}", text):
            return text[0] + text[2:]
        return re.sub(r"^(\d+)[.,]0$", r"\1", text)

    def _find_summaries(self, columns: list[Column]) -> None:
        """A cell that is nothing but a statistic, such as "Average", makes its row a summary."""
        counted = np.zeros(self.length, bool)
        for column in columns:
            if column.role == "run":
                counted |= column.kinds == Kind.FIGURE
                runs = column.rough  # a spreadsheet's row of totals adds these up too
                counted[-1] &= len(runs) < 4 or runs[-1] != runs[:-1].sum()
        for label in (label for label in self.labels if label.role not in _NAMES_ONLY[1:]):
            stats = list(map(headings.statistic, label.texts))
            # Among names, "Max" or "SE" is a statistic only beside another.
            are_sure = (
                label.role == "run" or len(set(stats) - {None}) > (label.role == "device") + 1
            )
            for key, stat in enumerate(stats):
                if not stat or not (are_sure or not headings.may_be_name(label.texts[key])):
                    continue
                rows = np.flatnonzero(label.keys == key)
                # An operation may be called "sum", and a step "total".
                again = len(rows) > 1 and rows[1] == rows[0] + 1
                again = again and all(x.keys[rows[0]] == x.keys[rows[1]] for x in self.labels)
                is_only = len(rows) == self.length or (stat == "total" and len(rows) > 1)
                if label.role == "run" or not (again or is_only or counted[rows].all()):
                    self._summarise(rows, stat)
                    label.keys[rows] = 0
        for column in columns:  # the word may stand under any column of figures
            if column.role in ("value", "other", "timestamp", "n", "batch"):
                for code in np.unique(column.codes[column.kinds == Kind.TEXT])[:50].tolist():
                    if stat := headings.statistic(column.texts[code]):
                        rows = np.flatnonzero(column.codes == code)
                        self._summarise(rows, stat)
                        column.kinds[rows] = Kind.EMPTY
        for line, stat in self.table.summaries.items():
            self._summarise(np.flatnonzero(self.table.lines == line), stat)

    def _find_suffixes(self, label: _Label) -> None:
        """`sign_mean` beside `sign`, or beside `sign_stddev`, is a statistic of it."""
        if label.role in _NAMES_ONLY or any(map(DEVICE.search, label.texts[:200])):
            return
        split = {k: m for k, text in enumerate(label.texts) if (m := _SUFFIX.fullmatch(text[:300]))}
        numbers = {text: key for key, text in enumerate(label.texts)}
        bases = Counter(found[1] for found in split.values())
        renamed = np.arange(len(label.texts))
        by_stat: dict[str | None, list[int]] = {}
        for key, found in split.items():
            is_name = found[0].endswith((" Max", " Min")) and not names_operation(found[1])
            if bases[found[1]] > 1 or (found[1] in numbers and not is_name):
                renamed[key] = numbers.setdefault(found[1], key)
                label.texts[renamed[key]] = found[1]
                by_stat.setdefault(headings.statistic(found[2]), []).append(key)
        for stat, keys in by_stat.items():
            self._say(np.flatnonzero(np.isin(label.keys, keys)), stat=stat)
        label.keys = renamed[label.keys]

    def _fill_down(self) -> np.ndarray:
        """Blank labels at a row's start repeat those above, as merged cells do, which never recur.

        Return the rows that had no label at all.
        """
        blank = ~self.summary
        unlabelled = blank & ~np.any([x.keys > 0 for x in self.naming] or [blank], axis=0)
        for label in [] if self.table.from_records else self.naming:
            keys = label.keys
            blank = blank & (keys == 0) & (label.column.kinds == Kind.EMPTY)
            recurs = ((keys[1:] == keys[:-1]) & (keys[1:] > 0)).any()
            if not blank.any() or label.role in ("step", "party") or not keys[0]:
                break
            if recurs and not unlabelled[blank].all():
                break
            for other in self.naming if label.role == "scheme" else ():  # a primitive has none
                is_primitive = np.array([bool(PRIMITIVE.search(text)) for text in other.texts])
                if other.role == "operation" and not is_primitive[other.keys[0]]:
                    blank &= ~is_primitive[other.keys]
            above = np.maximum.accumulate(np.where(keys > 0, np.arange(self.length), 0))
            keys[blank] = keys[above][blank]
            self.doc.note(f"blank cells in column {label.column.shown} repeat the label above them")
        return np.asarray(unlabelled)

    def _inherit(self) -> None:
        """A summary row belongs to the one series above it that agrees with its labels."""
        if not self.naming or not self.summary.any() or self.summary.all():
            return
        keys, end, unused = np.stack([label.keys for label in self.naming], axis=1), 0, []
        edges = np.flatnonzero(np.diff(self.summary, prepend=False, append=False))
        for start, stop in edges.reshape(-1, 2).tolist():
            above = np.unique(keys[end:start], axis=0)
            for row in start + np.flatnonzero((keys[start:stop] == 0).any(axis=1)):
                fitting = above[((above == keys[row]) | (keys[row] == 0)).all(axis=1)]
                if len(fitting) == 1:
                    for label, key in zip(self.naming, fitting[0], strict=True):
                        label.keys[row] = key
                elif len(fitting) > 1 and not (fitting == keys[row]).all(axis=1).any():
                    unused.append(row)
            end = stop
        self._say(np.array(unused, int), stat="unused")

    def _add_wholes(self) -> None:
        """What a row is a part of tells it from the same part of something else."""
        for label in (label for label in self.naming if not label.column.numeric):
            indents = np.broadcast_to(self.table.indents * (label.column.index == 0), self.length)
            if np.ptp(indents) > 1 or any(map(nesting.lead, label.texts)):
                rows, cells = np.flatnonzero(label.keys), np.full(self.length, "", object)
                names = [" " * indents[row] + label.texts[label.keys[row]] for row in rows]
                cells[rows] = nesting.wholes(names)
                column = Column.of(label.column.index, Heading("wording"), cells)
                self.labels.append(self._encode(replace(column, role="aside")))

    def _add_counts(self, columns: list[Column]) -> None:
        """A count that is all that tells two rows apart is a parameter."""
        sections = np.searchsorted(sorted(self.doc.texts), self.table.lines)
        keys = [*(label.keys for label in self.labels), sections, self.says]
        each = any(c.heading.each or c.heading.stat == "total" for c in self.values)
        each = each or self.table.from_records
        for column in columns:
            if column.role == "n" or (column.role == "batch" and not each):
                apart = group([*keys, column.codes], self.length)[1]
                if len(apart) > len(group(keys, self.length)[1]):
                    label = replace(self._encode(column), role="parameter")
                    self.labels.append(label)
                    self.naming.append(label)
                    column.role = "parameter" if column.role == "n" else column.role

    def _choose_fields(self) -> None:
        """Decide what the headers of the values are, and the labels that no header explains."""
        timed = [c for c in self.values if not c.heading.unit or c.heading.unit.metric != "size"]
        headers = list(dict.fromkeys(column.heading.label for column in timed or self.values))
        common = set.intersection(*(set(h.split()) for h in headers)) if headers[1:] else set()
        headed = any(names_operation(" ".join(set(h.split()) - common)) for h in headers)
        for label in self.naming:
            words = label.texts[:200]
            has_operations = any(map(names_operation, words))
            roles = {other.role for other in self.naming}
            if label.role == "operation" and headed and not has_operations:
                label.role = "label"
            may_be = {"step": not headed, "label": has_operations}.get(label.role)
            if may_be and "operation" not in roles:
                label.role = "operation"
            elif label.role == "label" and "device" not in roles and any(map(DEVICE.search, words)):
                label.role = "device"
        roles = {label.role for label in self.naming}
        for label in [x for x in self.labels if x.role == "device"][1:]:  # a board and its chip
            label.role = "platform"
        parts = {header.lower() for header in headers} - {"total"}
        by_rows = "operation" in roles or any(
            names_operation(text) for label in self.naming for text in label.texts[:200]
        )
        metrics = {c.heading.unit.metric for c in self.values if c.heading.unit and c.heading.label}
        self.headers_name = "params" if by_rows and not headed else "operation"
        if all(re.match(r"\d[\d.,]* ?\w{0,5}$", header) for header in headers):
            self.headers_name = "params"
        elif roles and not headed and len(parts) > 1 and parts <= _PARTIES and "party" not in roles:
            self.headers_name = "party"
        elif not headed and any(map(DEVICE.search, headers)) and "device" not in roles:
            self.headers_name = "device" if len(metrics) < 2 or by_rows else self.headers_name
        elif not headed and not by_rows and any("scheme" in named(text) for text in headers):
            self.headers_name = "scheme"
        self.is_lone = len(headers) == 1 and by_rows and not self.doc.options.columns
        self.headers_name = self.doc.options.columns or self.headers_name
        if self.headers_name in ("device", "party"):
            self.doc.note(
                f"headers such as {shorten(headers[0])} name a {self.headers_name} (--columns)"
            )

    def case(self, row: int, column: Column, *, is_time: bool) -> Case:
        """The names of one cell."""
        names: dict[str, list[str]] = {field: [] for field in IDENTITY}
        loose, spare = [], []
        several = sum(label.role in ("params", "parameter") for label in self.labels) > 1
        for label in self.labels:
            text, header = label.texts[label.keys[row]], label.column.heading.text
            if label.role not in ("device", "implementation") and text.lower() in ("-", "–", "n/a"):
                text = ""
            needs_name = label.column.numeric or text.lower() in _SWITCHES
            if label.role in IDENTITY:
                is_plain = label.role != "params" or header.lower().startswith("param")
                needs_name = needs_name and several and not is_plain
            if text and header and needs_name and label.role not in ("run", "note"):
                text = f"{header}{' ' if label.role == 'platform' else '='}{text}"
            if label.role in _SPARE:
                is_failure = label.role == "note" and column.kinds[row] != Kind.FIGURE
                spare += [Spare(_SPARE[label.role], header, text)] * (not is_failure)
            elif label.role in IDENTITY or label.role == "parameter":
                names["params" if label.role == "parameter" else label.role].append(text)
            elif text:
                loose.append(text)
        header, field = column.heading.label, self.headers_name
        if field in ("party", "step") and header.lower() == "total":
            header = ""
        # A header may name a case, as "Canard" does, or a quantity, as "stack" does.
        if not (is_time or named(header) or self.doc.options.columns):
            spare.append(Spare("step", "quantity", header))  # stack beside heap
        elif self.is_lone and field == "params" and not named(header):
            spare.append(Spare("params", "header", header))  # "exec_us" names nothing
        else:
            is_scheme = field == "params" and "scheme" in named(header)
            names["scheme" if is_scheme else field].append(header)
        joined = {field: ", ".join(filter(None, parts)) or None for field, parts in names.items()}
        return Case(Row(**joined), tuple(loose), tuple(spare))  # type: ignore[arg-type]
