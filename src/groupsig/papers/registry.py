"""Finds the papers. Adding one is adding a package here that has what `Paper` lists."""

import importlib
import pkgutil
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol, cast

import pandas as pd

from groupsig.core.errors import ParameterError
from groupsig.report.content import Section


class Paper(Protocol):
    NAME: str
    POSITION: int  # in a report of several papers

    def measure(
        self, *, runs: int | None, quick: bool, backend: str | None, progress: bool
    ) -> pd.DataFrame:
        """Take every timing that `section` needs, with `planning.source_of(NAME)` as source."""

    def section(self, timings: pd.DataFrame) -> Section:
        """The tables, figures and claims. This times nothing, so that `--from` can work.

        A paper that needs memory or single samples adds a parameter `rows`. It is then also given
        every timing row, with the columns that `timings.match` adds.
        """


def names() -> list[str]:
    """The papers that can be reproduced."""
    return list(_papers())


def chosen(wanted: str | Iterable[str] | None) -> list[Paper]:
    """The papers of these names, each once; all of them if there is no name."""
    papers = _papers()
    listed = [wanted] if isinstance(wanted, str) else list(wanted or papers)
    for name in listed:
        if name not in papers:
            raise ParameterError(f"unknown paper {name!r}; choose from {', '.join(papers)}")
    return [paper for name, paper in papers.items() if name in listed]


def _papers() -> dict[str, Paper]:
    found = [
        cast(Paper, importlib.import_module(f"{__package__}.{module.name}"))
        for module in pkgutil.iter_modules([str(Path(__file__).parent)])
        if module.ispkg and module.name != "survey"  # which is for a paper of the user's own
    ]
    return {paper.NAME: paper for paper in sorted(found, key=lambda paper: paper.POSITION)}
