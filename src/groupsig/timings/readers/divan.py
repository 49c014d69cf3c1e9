"""Divan's console: a tree of names, whose leaves have four times and two counts."""

import re
from collections.abc import Iterator

from groupsig.timings.document import Document
from groupsig.timings.readers import Lines
from groupsig.timings.schema import Row

NAME = "divan"

CLUES = ("─ ",)
_FIGURES = r"(?: ([\d.]+) (\w{1,2}) │)" * 4 + r" (\d+) │ (\d+)$"
RESULT = re.compile(rf".*[├╰]─ .*?{_FIGURES}")
OTHER = re.compile(r"Timer precision|\S+ fastest │ slowest|[^├╰]*│")  # counters have no branch
_BRANCH = re.compile(r"([│ ]*)[├╰]─ (.+?)(?:  |$)")


def from_lines(doc: Document, lines: Lines) -> Iterator[Row]:
    """A path is `function`, `group/function`, or either with an input below it."""
    path: list[str] = []
    for line, text in lines:
        if branch := _BRANCH.match(doc.lines[line]):
            path[len(branch[1]) // 3 :], doc.lines[line] = [branch[2]], ""
        if branch and (found := re.search(_FIGURES, text)):
            *figures, n, iterations = found.groups()
            params = path[-1] if path[1:] and not path[-1].isidentifier() else None
            *group, operation = path[: -1 if params else None]
            like = Row(None, None, "::".join(group), params, operation, line=line, n=int(n))
            like = like._replace(batch=int(iterations) // int(n))
            for i, stat in enumerate(("min", "max", "median", "mean")):
                yield doc.figure(like, *figures[2 * i : 2 * i + 2], stat=stat)
