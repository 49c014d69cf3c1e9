"""From cells to floats, once the decimal mark is proved: by the column, else by the file."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from groupsig.timings.arrays import numbered, places_of, seldom_repeat
from groupsig.timings.document import Document, shorten
from groupsig.timings.notation import TO_SHAPE, Kind, marks, to_python
from groupsig.timings.tables.digits import to_floats
from groupsig.timings.tables.grid import Grid


class _Run(NamedTuple):
    """The numbers at one place in all cells of one shape."""

    part: int  # 0 for a cell's first number, 1 for its second
    where: np.ndarray
    numbers: list[str]
    mark: str  # what they prove: "." or ","; "" if they have no mark; "?" if like 1,094


class Numbers:
    """The figures of one column. `evidence` is what they prove about the decimal mark."""

    def __init__(self, grid: Grid, codes: np.ndarray, lines: np.ndarray) -> None:
        # Each distinct cell is read once: `self.codes[self.places]` are the column's.
        self.places: np.ndarray | slice
        self.places, self.codes = (slice(None), codes) if seldom_repeat(codes) else numbered(codes)
        self.grid, self.lines = grid, lines
        self.runs = list(self._split())
        self.evidence = {run.mark for run in self.runs} & {".", ","}
        # "12,5" leaves open whether "1.094" is grouped or was typed by another hand.
        if any(run.mark == "," and "." in run.numbers[0] for run in self.runs):
            self.evidence.add("grouping points")

    def _split(self) -> Iterator[_Run]:
        shapes = self.grid.shape_of.take(self.codes)
        for where in places_of(numbered(shapes)[0]):
            shape = self.grid.shapes[shapes[where[0]]]
            if shape.kind != Kind.FIGURE:
                continue
            texts = self.grid.texts.take(self.codes[where]).tolist()
            for part, span in enumerate(filter(None, (shape.first, shape.second))):
                numbers = texts if texts[0][span] == texts[0] else [text[span] for text in texts]
                outline = numbers[0].translate(TO_SHAPE)
                possible = marks(outline)
                if len(possible) == 1:
                    yield _Run(part, where, numbers, possible)
                elif not (own := "".join(set(outline) & set(".,"))):
                    yield _Run(part, where, numbers, "")
                else:  # a leading zero proves the mark
                    leading = "".join(numbers)[outline.index("9") :: len(outline)]
                    zero = np.frombuffer(leading.encode(), np.uint8) == ord("0")
                    for mask, mark in ((zero, own), (~zero, "?")):
                        if mask.any():
                            chosen = list(compress(numbers, mask.tolist()))
                            yield _Run(part, where[mask], chosen, mark)

    def floats(self, doc: Document, in_file: set[str]) -> list[np.ndarray]:
        """Return each cell's first number, or NaN; then its second, if any cell has one."""
        parts = 1 + any(run.part for run in self.runs)
        result = np.full((parts, len(self.codes)), np.nan)
        for run in self.runs:
            mark = self._settle(doc, run, in_file) if run.mark == "?" else run.mark or "."
            plain = run.numbers
            if to_python(plain[0], mark) != plain[0]:  # one shape, so all or none
                plain = to_python("\n".join(plain), mark).split("\n")
            result[run.part, run.where] = to_floats(plain)
        return [part[self.places] for part in result]

    def _settle(self, doc: Document, run: _Run, in_file: set[str]) -> str:
        if doc.options.decimal:
            return doc.options.decimal
        evidence, number = self.evidence or in_file, run.numbers[0]
        if evidence == {"."}:
            return "."
        if "." not in evidence and "," in evidence:
            if "," in number or "grouping points" in evidence:
                return ","
        elif "." in number and not evidence:
            # Beside "533", in a file from a locale with decimal commas, "1.094" may be 1094.
            bare = any(not other.mark for other in self.runs)
            if not (bare and self.grid.delimiter == ";"):
                return "."
        as_point, as_comma = (float(to_python(number, mark)) for mark in ".,")
        raise doc.error(
            f"{shorten(number)} may be {as_point:g} or {as_comma:g}, and nothing else in the file "
            "settles it. Give --decimal point for the first, or --decimal comma for the second.",
            int(self.lines[np.argmax(self.codes[self.places] == self.codes[run.where[0]])]),
        )
