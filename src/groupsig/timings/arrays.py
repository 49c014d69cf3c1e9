"""Numbering the distinct things in an array, quickly enough for a million samples."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

_SAMPLE = 2000
_SMALL_TABLE = 1024  # a hash table that starts small stays in the cache if values often recur
_ODD = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio


def numbered(integers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `pd.factorize`: return `numbers, distinct`, in order of first occurrence."""
    low, high = (int(integers.min()), int(integers.max())) if len(integers) else (0, -1)
    if low == high:
        return np.zeros(len(integers), np.intp), integers[:1]
    if high >= 2**32:
        # pandas' hash collides on the bytes of digits, so they are mixed first, one to one.
        mixed = integers.astype(np.uint64, copy=False) * np.uint64(_ODD)
        mixed ^= mixed >> np.uint64(32)
        numbers, distinct = pd.factorize(mixed, size_hint=_SMALL_TABLE)
        distinct ^= distinct >> np.uint64(32)
        return numbers, (distinct * np.uint64(pow(_ODD, -1, 2**64))).astype(integers.dtype)
    if not 0 < high - low < len(integers):
        return pd.factorize(integers, size_hint=_SMALL_TABLE)
    # Integers that lie close together need no hashing.
    places = np.subtract(integers, low, dtype=np.intp, casting="unsafe")
    table = np.full(high - low + 1, len(places), np.int32)
    np.minimum.at(table, places, np.arange(len(places), dtype=np.int32))
    firsts = np.sort(table[table < len(places)])
    table[places.take(firsts)] = np.arange(len(firsts))
    return table.astype(np.intp).take(places), integers.take(firsts)


def seldom_repeat(integers: np.ndarray) -> bool:
    """Say whether there seem to be too few repeats to be worth finding.

    Of k draws from d different values, about k * k / 2d repeat. Neighbours are drawn too.
    """
    if len(integers) < 4 * _SAMPLE:
        return False
    sample = np.concatenate([integers[:_SAMPLE], integers[_SAMPLE :: len(integers) // _SAMPLE]])
    repeats = int((np.diff(np.sort(sample)) == 0).sum())
    return 2 * len(integers) * repeats < len(sample) ** 2


def first_places(numbers: np.ndarray) -> np.ndarray:
    """Where each of 0, 1, 2, ... first occurs, given that they do so in that order."""
    if not len(numbers):
        return np.zeros(0, np.intp)
    last = int(numbers.argmax())  # where there are few, this is mostly near the start
    return np.maximum.accumulate(numbers[: last + 1]).searchsorted(np.arange(numbers[last] + 1))


def by_identity(objects: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `numbers, distinct` with `distinct[numbers]` the objects. Equal ones may recur.

    A column of labels is a few objects many times over. The array's bytes are their addresses,
    and hashing those is ten times as fast as hashing the text.
    """
    addresses = np.frombuffer(np.ascontiguousarray(objects).data, np.intp)
    numbers, distinct = numbered(addresses)
    return numbers, objects[first_places(numbers)] if len(distinct) > 1 else objects[:1]


def by_value(objects: np.ndarray) -> tuple[np.ndarray, list[str | None]]:
    """Return `numbers, distinct` for a column of text. Every kind of null, and "", is None."""
    numbers, distinct = by_identity(objects)
    known: dict[str | None, int] = {}
    pairs = zip(distinct, pd.isna(distinct), strict=True)
    texts = (None if null else str(text) or None for text, null in pairs)
    merged = np.array([known.setdefault(text, len(known)) for text in texts], np.intp)
    return (numbers if len(known) == len(distinct) else merged[numbers]), list(known)


def group(keys: Sequence[np.ndarray], length: int) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct combinations of small integers. Also return where each first occurs."""
    numbers, span = np.zeros(length, np.int64), 1
    for key in keys:
        size = int(key.max(initial=0)) + 1
        if size == 1:
            continue
        if span * size > 2**62:
            numbers, span = pd.factorize(numbers)[0], length
        numbers *= size
        numbers += key
        span *= size
    numbers = numbered(numbers)[0] if span > 1 else numbers
    return numbers, first_places(numbers)


def places_of(numbers: np.ndarray) -> list[np.ndarray]:
    """For each of 0, 1, 2, ..., all the places where it occurs."""
    counts = np.bincount(numbers)
    if len(counts) < 2:
        return [np.arange(count) for count in counts]
    narrow = numbers.astype(np.min_scalar_type(len(counts)))  # sorted by radix, up to 16 bits
    return np.split(np.argsort(narrow, kind="stable"), np.cumsum(counts)[:-1])
