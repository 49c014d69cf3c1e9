"""The papers' tables, figures and claims. Each is a `Paper`, and so is a paper of your own.

Names load on first use, so that a board without pandas can import what the papers' plans need.
"""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from groupsig.papers.figures import bars, times
    from groupsig.papers.paper import Paper
    from groupsig.papers.reproduction import names, reproduce
    from groupsig.papers.verdicts import Finding, claim, judge, verdict_table
    from groupsig.report.content import Table
    from groupsig.report.export import save
    from groupsig.report.figure import Figure
    from groupsig.report.series import series
    from groupsig.report.sources import imported, own_timings
    from groupsig.report.times import Time, faster

__all__ = [
    "Figure",
    "Finding",
    "Paper",
    "Table",
    "Time",
    "bars",
    "claim",
    "faster",
    "imported",
    "judge",
    "names",
    "own_timings",
    "reproduce",
    "save",
    "series",
    "times",
    "verdict_table",
]

_HOMES = {
    "papers.figures": ("bars", "times"),
    "papers.paper": ("Paper",),
    "papers.reproduction": ("names", "reproduce"),
    "papers.verdicts": ("Finding", "claim", "judge", "verdict_table"),
    "report.content": ("Table",),
    "report.figure": ("Figure",),
    "report.export": ("save",),
    "report.series": ("series",),
    "report.times": ("Time", "faster"),
    "report.sources": ("imported", "own_timings"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, offered in _HOMES.items():
            if name in offered:
                return getattr(import_module(f"groupsig.{home}"), name)
        if name in (module.name for module in pkgutil.iter_modules(__path__)):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
