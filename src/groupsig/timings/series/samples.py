"""Which figures are samples, and which only look like them."""

import re
from dataclasses import replace

import numpy as np

from groupsig.timings.arrays import places_of
from groupsig.timings.document import Document
from groupsig.timings.figures import Figures
from groupsig.timings.words.notation import digits
from groupsig.timings.words.units import TIMED

_WRAPPED = ((2**32 - 2**26, 2**32), (2**64 - 2**40, 2**64))  # -1 and its like, printed unsigned


def sorted_out(doc: Document, figures: Figures) -> tuple[Figures, np.ndarray]:
    """Return the figures with each one's statistic and status settled, and the samples' numbers."""
    names: dict[object, int] = {}
    keys = ((c.row[:8], c.row.unit, c.row.stat == "sample" or bool(c.table)) for c in figures.cases)
    series = np.array([names.setdefault(key, len(names)) for key in keys])
    figures = _with_repeats_as_samples(figures, series)
    series = series[figures.case]
    is_sample = np.array([case.row.stat == "sample" for case in figures.cases])[figures.case]
    is_time = [c.row.metric in TIMED and c.row.stat not in ("ci", "stddev") for c in figures.cases]
    is_time = np.array(is_time)[figures.case]

    faults = {
        "negative, as a failed run or a wrapped timer leaves it": is_time & (figures.value < 0),
        "infinite": np.isinf(figures.value),
        "zero, among times that are far from it": np.zeros(len(series), bool),
        "the end of a counter's range, as a wrapped timer leaves it": np.zeros(len(series), bool),
        "far shorter than the others, on a line that has no end": np.zeros(len(series), bool),
    }
    zero, wrapped, cut = list(faults.values())[2:]
    run = np.zeros(len(series), np.int64)
    for places in places_of(series):
        if len(places) and is_sample[places[0]]:
            run[places] = np.arange(1, len(places) + 1)
        if len(places) > 1 and is_sample[places[0]] and is_time[places[0]]:
            values, raw = figures.value[places], figures.raw[places]
            zero[places], wrapped[places] = _false_zeros(values, raw), _wrapped(values, raw)
            cut[places[-1]] = _is_cut(doc, figures, places)
    for reason, faulty in faults.items():
        if faulty.any():
            figures = _as_failed(figures, faulty, reason)
            more = f" (as are {faulty.sum() - 1} more)" * bool(faulty.sum() > 1)
            doc.warn(f"this figure is left out{more}: it is {reason}", int(figures.line[faulty][0]))
    return figures, run


def _with_repeats_as_samples(figures: Figures, series: np.ndarray) -> Figures:
    """If one table gives some series several figures, all of its figures are samples."""
    places: dict[tuple[int, int], int] = {}
    pairs = zip(series.tolist(), (case.table for case in figures.cases), strict=True)
    own = np.array([places.setdefault(pair, len(places)) for pair in pairs])
    counts = np.bincount(own[figures.case], minlength=len(places))[own]
    tables = {c.table for c, count in zip(figures.cases, counts, strict=True) if count > 1} - {0}
    cases = [c.with_row(stat="sample", n=None) if c.table in tables else c for c in figures.cases]
    return replace(figures, cases=cases)


def _false_zeros(values: np.ndarray, raw: np.ndarray) -> np.ndarray:
    """A coarse clock gives 0 beside 1 and 2, but never beside 70 and 71."""
    zeros = values == 0
    if not zeros.any() or not (values > 0).any():
        return np.zeros(len(values), bool)
    least = digits(raw[np.where(values > 0, values, np.inf).argmin()])
    # Some clocks step by 10 ms, and Windows' by 15 or 16.
    return np.asarray(zeros & (len(least) > 1 and least[:2] not in ("10", "15", "16")))


def _wrapped(values: np.ndarray, raw: np.ndarray) -> np.ndarray:
    found = values > 100 * np.nanmin(np.append(values[values > 0], np.inf))
    for place in np.flatnonzero(found).tolist() if found.sum() < 1000 else ():
        written = re.match(r"\d{10,20}\b(?!\.)", str(raw[place]))
        number = int(written[0]) if written else 0
        found[place] = any(start <= number < end for start, end in _WRAPPED)
    return np.asarray(found & (found.sum() < 1000))


def _is_cut(doc: Document, figures: Figures, places: np.ndarray) -> bool:
    last, others = places[-1], places[:-1][figures.value[places[:-1]] > 0]
    text = str(figures.raw[last])
    if not doc.ends_open or figures.line[last] != len(doc.written) or not len(others):
        return False
    if not (text.isdigit() and doc.written[-1].endswith(text)):
        return False
    values = figures.value[others]
    # One other sample says little of what is usual.
    return bool(
        figures.value[last] * (5 if len(others) > 1 else 50) < values.min()
        and values.max() < 5 * values.min()
    )


def _as_failed(figures: Figures, faulty: np.ndarray, reason: str) -> Figures:
    old, places = np.unique(figures.case[faulty], return_inverse=True)
    failed = [figures.cases[i].with_row(status="failed", note=reason) for i in old.tolist()]
    case = figures.case.copy()
    case[faulty] = len(figures.cases) + places
    value = np.where(faulty, np.nan, figures.value)
    return replace(figures, cases=figures.cases + failed, case=case, value=value)
