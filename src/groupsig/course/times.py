"""A measurement in a few numbers, for readers who do not know pandas."""

from typing import TYPE_CHECKING, NamedTuple

from groupsig import timings

if TYPE_CHECKING:
    import pandas as pd


class Time(NamedTuple):
    """In milliseconds. The margin is that of the mean."""

    name: str
    median: float
    mean: float
    margin: float


def milliseconds(rows: "pd.DataFrame") -> list[Time]:
    """The time of each whole operation in `rows`, named by what tells it from the others."""
    table = whole_operations(rows)
    telling = [c for c in ("scheme", "params", "operation") if table[c].nunique() > 1]
    names = joined(table[telling or ["implementation"]], " ")
    figures = 1000 * table[["median_s", "mean_s", "margin_s"]]
    return [Time(name, *each) for name, each in zip(names, figures.values.tolist(), strict=True)]


def whole_operations(rows: "pd.DataFrame") -> "pd.DataFrame":
    """Their summary, without the rows for steps and parties."""
    table = timings.summary(rows, margins=True)
    return table[table["step"].isna() & table["party"].isna()]


def joined(columns: "pd.DataFrame", separator: str) -> "pd.Series[str]":
    return columns.apply(lambda row: separator.join(row.dropna()), axis=1)
