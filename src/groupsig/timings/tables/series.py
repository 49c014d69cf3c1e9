"""Which series each row of a table belongs to, and which rows only summarise others."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from groupsig.timings.arrays import group, numbered
from groupsig.timings.document import Document, shorten
from groupsig.timings.notation import Kind
from groupsig.timings.schema import IDENTITY
from groupsig.timings.tables import headings
from groupsig.timings.tables.columns import Column
from groupsig.timings.tables.grid import Grid
from groupsig.timings.tables.layout import Table, row_text

Name = tuple[str | None, ...]  # one entry for each of IDENTITY

_SUFFIX = re.compile(r"(.+?)[ _:(-]+(mean|avg|average|median|stddev|stdev|std|cv|min|max)\)?", re.I)
_SETTINGS = {"yes", "no", "true", "false", "on", "off", "none", "partial", "full"}
_PARTIES = {"tpm", "host", "issuer", "verifier", "signer", "member", "manager", "user", "prover"}
_WHOLE = "total"
_GROUPED_SIZE = re.compile(r"\d[,. ]\d{3}")


def sort_asides(doc: Document, grid: Grid, table: Table) -> tuple[np.ndarray, list[int]]:
    """Return the body, and the rows of one piece of text that head a section or a summary."""
    rows, asides = np.sort(table.rows, kind="stable"), table.asides
    if not asides:
        return rows, []
    words = np.where(grid.kind_of[grid.codes[rows]] == Kind.TEXT, grid.codes[rows], 0)
    labels = set(grid.texts[np.unique(words)]) - {""}
    texts = {row: row_text(grid, row) for row in asides}
    inside = [row for row in asides if row < rows[-1] and texts[row] not in labels]
    heads = [row for row in inside if headings.statistic(texts[row]) and not labels]
    others = [row for row in inside if row not in heads] if len(heads) < 100 else []
    # Sections cover the whole table, or are all that tells its rows apart.
    if others and others[0] < rows[0] < others[-1]:
        heads += others
    elif others:
        keys = [pd.factorize(grid.texts[column])[0] for column in words.T if column.any()]
        within = group([*keys, np.searchsorted(others, rows)], len(rows))[1]
        if keys and len(group(keys, len(rows))[1]) < len(within) == len(rows):
            heads += others
    left = sorted(set(asides) - set(heads))
    prose = re.compile(r"#|//|(\S+ ){3}|.*:")
    empty = [r for r in left if grid.widths[r] > 1 and not prose.match("".join(grid.row(r)))]
    empty = [r for r in empty if r > rows[0] or texts[r] in labels]
    empty = [r for r in empty if labels and words[:, grid.codes[r].argmax()].any()]
    doc.skipped(grid.lines[sorted(set(left) - set(empty))].tolist(), "text, with no figure")
    return np.sort(np.concatenate([rows, np.array(empty, int)])), sorted(heads)


class Labels:
    """The labels of every row. `stats[row]` names the statistic that a row such as "Average" is."""

    def __init__(
        self, doc: Document, grid: Grid, rows: np.ndarray, heads: list[int], columns: list[Column]
    ) -> None:
        self.doc, self.grid, self.lines = doc, grid, grid.lines[rows]
        self.stats = np.full(len(rows), "", dtype=object)
        self._find_summaries(rows, heads, columns)
        self.columns = [c for c in columns if c.role in (*IDENTITY, "label") and c.codes.any()]
        encoded = [self._encode(column) for column in self.columns]
        self.keys, self.texts = [key for key, _ in encoded], [texts for _, texts in encoded]
        self._find_suffixes()
        summary = self.stats != ""
        self._fill_down(~summary)
        self._inherit(summary)

        heads = [row for row in heads if not headings.statistic(row_text(grid, row))]
        # A line that recurs, such as a log's "starting", heads one section.
        titles = np.array(["", *(row_text(grid, row) for row in heads)], dtype=object)
        if heads and rows[0] and row_text(grid, rows[0] - 1) in titles:
            titles[0] = row_text(grid, rows[0] - 1)
        section, distinct = pd.factorize(titles)
        self.sections: list[str] = distinct.tolist()
        self.section_of = section.take(np.searchsorted(heads, rows))
        if heads:
            doc.note(f"lines such as {shorten(titles[1])} head sections", grid.lines[heads[0]])
        self.numbers, self.firsts = group([*self.keys, self.section_of], len(rows))
        self.headers_name = doc.options.columns or self._named_above(columns)

    def _named_above(self, columns: list[Column]) -> str | None:
        """What the headers plainly are, if the rows say what was timed: parties, or devices."""
        above = [column.heading for column in columns if column.role == "value"]
        headers, roles = [h.label for h in above], {column.role for column in self.columns}
        if not roles or any(map(headings.OPERATION.search, headers)):
            return None
        if len({h.unit.metric for h in above if h.unit}) > 1:  # "Pi 4 (ms)" and "RAM (kB)"
            return None
        parts = {header.lower() for header in headers} - {_WHOLE}
        if len(parts) > 1 and parts <= _PARTIES:
            field = "party"
        elif any(map(headings.DEVICE.search, headers)):  # then the others are devices too
            field = "device"
        else:
            return None
        if field in roles:
            return None
        self.doc.note(f"headers such as {shorten(headers[0])} each name a {field} (--columns)")
        return field

    def add(self, column: Column) -> None:
        """Take one more column as a parameter."""
        column.role = "label"
        key, texts = self._encode(column)
        self.columns.append(column)
        self.keys.append(key)
        self.texts.append(texts)
        self.numbers, self.firsts = group([self.numbers, key], len(key))

    def names(self, title: str, heading: str, headed: bool) -> list[Name]:
        """Name each series of one column. `headed` says that the headers are the operations."""
        places = [column.role for column in self.columns]
        headed = headed and self.headers_name not in ("device", "party")
        if self.headers_name in ("party", "step") and heading == _WHOLE:
            heading = ""
        if "operation" not in places and not headed:
            places = ["operation" if place == "step" else place for place in places]
        free = [name for name in ("operation", "scheme") if name not in places]
        target = "operation" if headed and "operation" in free else "params"
        target = self.headers_name or target
        free = [name for name in free if name != target]
        for i, column in enumerate(self.columns):
            if places[i] == "label":
                wordy = column.heading.role != "parameter" and not self._is_setting(column)
                places[i] = free.pop(0) if wordy and free else "params"
        several = places.count("params") > 1
        prefixes = [
            f"{c.heading.text}=" if c.heading.text and self._needs_name(c, place, several) else ""
            for c, place in zip(self.columns, places, strict=True)
        ]
        spare = free[0] if free else "params"
        names = []
        for row in self.firsts:
            parts: dict[str, list[str]] = {name: [] for name in IDENTITY}
            parts[spare] += [title, self.sections[self.section_of[row]]]
            for place, prefix, key, texts in zip(
                places, prefixes, self.keys, self.texts, strict=True
            ):
                parts[place].append(texts[key[row]] and prefix + texts[key[row]])
            parts[target].append(heading)
            names.append(tuple(", ".join(filter(None, part)) or None for part in parts.values()))
        return names

    def _needs_name(self, column: Column, place: str, several: bool) -> bool:
        if place != "params":
            return False
        if column.role == "params":
            return several and column.numeric
        return self._is_setting(column)

    def _is_setting(self, column: Column) -> bool:
        """Say whether the cells mean nothing without their header, as "64" and "yes" do."""
        sample = {text.lower() for text in self.grid.texts[column.codes[:50]]}
        return column.numeric or bool(sample & _SETTINGS)

    def name_operations(self) -> bool:
        """Say whether the rows have labels such as "sign"."""
        return any(headings.OPERATION.search(text) for texts in self.texts for text in texts[:200])

    def _find_summaries(self, rows: np.ndarray, heads: list[int], columns: list[Column]) -> None:
        grid = self.grid
        counted = np.zeros(len(rows), bool)
        for column in columns:
            if column.role == "run":
                counted |= grid.kind_of[column.codes] == Kind.FIGURE
        labelled = [c for c in columns if c.role in (*IDENTITY, "label")]
        for column in columns:
            if column.role in ("note", "status", "unit", "metric"):
                continue
            found: dict[str, list[int]] = {}
            for code in grid.wordy(column.codes):
                if stat := headings.statistic(grid.texts[code]):
                    found.setdefault(stat, []).append(code)
            for stat, codes in found.items():
                where = np.flatnonzero(np.isin(column.codes, codes))
                if column in labelled and len(where) > 1:
                    # An operation may be called "sum", and a step "total".
                    others = (grid.texts[c.codes[where[:2]]] for c in labelled if c is not column)
                    again = where[1] == where[0] + 1 and all(a == b for a, b in others)
                    if again or stat == "total" or counted[where].all():
                        continue
                self.stats[where] = "unused" if stat == "total" else stat
                column.codes[where] = 0
        for row in heads:  # "Average" on a line of its own, with the figures below it
            if stat := headings.statistic(row_text(grid, row)):
                self.stats[np.searchsorted(rows, row)] = stat

    def _encode(self, column: Column) -> tuple[np.ndarray, list[str]]:
        """Number a column's labels, with 0 for none. Spellings that differ in case are one."""
        places, codes = numbered(column.codes)
        written = [self._tidy(column, text) for text in self.grid.texts[codes]]
        counts: Counter[str] = Counter()
        for text, count in zip(written, np.bincount(places), strict=True):
            counts[text] += count
        numbers, texts = {"": 0}, [""]
        for text, _ in counts.most_common():
            if _folded(text) not in numbers:
                numbers[_folded(text)] = len(texts)
                texts.append(text)
            elif text:
                self.doc.note(
                    f"{shorten(text)} is read as {shorten(texts[numbers[_folded(text)]])}"
                )
        return np.array([numbers[_folded(text)] for text in written])[places], texts

    @staticmethod
    def _tidy(column: Column, text: str) -> str:
        text = " ".join(text.split()).removesuffix(":")
        if column.role == "params" and column.numeric and _GROUPED_SIZE.fullmatch(text):
            return text[0] + text[2:]
        return re.sub(r"^(\d+)[.,]0$", r"\1", text) if column.role != "implementation" else text

    def _find_suffixes(self) -> None:
        """`sign_mean` beside `sign`, or beside `sign_stddev`, is a statistic of it."""
        for key, texts in zip(self.keys, self.texts, strict=True):
            split = {i: m for i, text in enumerate(texts) if (m := _SUFFIX.fullmatch(text[:300]))}
            if not split:
                continue
            numbers = {text: i for i, text in enumerate(texts)}
            bases = Counter(found[1] for found in split.values())
            renamed, stats = np.arange(len(texts)), np.full(len(texts), "", dtype=object)
            for i, found in split.items():
                if found[1] in numbers or bases[found[1]] > 1:
                    renamed[i] = numbers.setdefault(found[1], i)
                    texts[renamed[i]], stats[i] = found[1], headings.statistic(found[2])
            self.stats = np.where(stats[key] != "", stats[key], self.stats)
            key[:] = renamed[key]

    def _fill_down(self, plain: np.ndarray) -> None:
        """Blank labels at the start of a row repeat those above, as merged cells do."""
        blank = plain.copy()
        for column, key in zip(self.columns, self.keys, strict=True):
            blank &= key == 0
            if not blank.any() or column.role in ("step", "party") or not key[0]:
                return
            above = np.maximum.accumulate(np.where(key > 0, np.arange(len(key)), 0))
            key[blank] = key[above][blank]
            self.doc.note(f"blank cells in column {column.name} repeat the label above them")

    def _inherit(self, summary: np.ndarray) -> None:
        """A summary row belongs to the one series above it that agrees with its labels."""
        if not self.keys or not summary.any() or summary.all():
            return
        keys, end = np.stack(self.keys, axis=1), 0
        for start, stop in np.flatnonzero(np.diff(summary, prepend=False, append=False)).reshape(
            -1, 2
        ):
            above = np.unique(keys[end:start], axis=0)
            for row in start + np.flatnonzero((keys[start:stop] == 0).any(axis=1)):
                fitting = above[((above == keys[row]) | (keys[row] == 0)).all(axis=1)]
                if len(fitting) == 1:
                    for key, label in zip(self.keys, fitting[0], strict=True):
                        key[row] = label
                elif len(fitting) or (len(above) and above[:, keys[row] == 0].all()):
                    self.stats[row] = "unused"
            end = stop


def _folded(text: str) -> str:
    return text.casefold().rstrip(".") if len(text) > 2 else text
