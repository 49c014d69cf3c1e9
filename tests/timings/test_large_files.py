"""A long file is split in bulk and a short one line by line. Both must read the same."""

import math
import random
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groupsig.timings.arrays import numbered
from groupsig.timings.tables import delimited
from groupsig.timings.tables.digits import to_floats
from groupsig.timings.tables.spans import Spans


def lines(label="sign", time=lambda i: f"{i % 97 + 1}.{i % 10}5", joint=","):
    rows = ((label if i % 3 else "verify", time(i)) for i in range(400))
    return [joint.join(row) for row in [("operation", "time_ms"), *rows]]


FILES = {
    "plain": lines(),
    "all different": lines(time=lambda i: repr(1 + (i * 7919 % 400) / 7)),
    "decimal commas": lines(time=lambda i: f"{i % 9},25", joint=";"),
    "padded": lines(joint=" ,  "),
    "beyond ASCII": lines("signé 署名"),
    "alike in their first bytes": lines("verify and open"),
    "long label": lines("s" * 65),
    "spaces": lines(joint=" "),
    "aligned": lines("sign it", joint="   "),
    "units in brackets": ["operation time (ms)", *lines("sign (fast)", joint=" ")[1:]],
    "spaces, a rule and a blank": [*lines(joint=" ")[:200], "-----", "", *lines(joint=" ")[200:]],
    "a mixed rule": [*lines()[:200], "-=-=-=-", *lines()[200:]],
    "quoted": lines('"sign, fast"'),
    "gaps": lines(time=lambda i: ("1.5", "", "N/A", "<0.1", "0.125")[i % 5]),
    "a long line and a short one": [
        *lines()[:200],
        "sign,1.5,2.5,3.5",
        "sign",
        "sign",
        *lines()[200:],
    ],
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("end", ["\n", ""])
def test_bulk_splitting_changes_nothing(name, end, read, monkeypatch):
    text = "\n".join(FILES[name]) + end
    expected = read(text)
    monkeypatch.setattr(delimited, "_FIRST_PIECE", 100)
    pd.testing.assert_frame_equal(read(text), expected)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text("ab9é署", max_size=20), min_size=1, max_size=8), st.integers(1, 4))
def test_spans_give_back_each_text(texts, repeats):
    encoded = [text.encode() for text in texts * repeats]
    lengths = np.array(list(map(len, encoded)))
    numbers, found = Spans(b"".join(encoded)).distinct(lengths.cumsum() - lengths, lengths)
    assert [found[number] for number in numbers] == texts * repeats


@pytest.mark.parametrize("before", [0, 1, 2, 5, 9, 15, 16, 17, 19, 21])
def test_floats_in_bulk_are_pythons(before):
    rng = random.Random(before)
    for after in range(not before, 25):
        sizes = [10 ** rng.randint(1, before + after) for _ in range(100)]
        values = [Decimal(rng.randrange(size)).scaleb(-after) for size in sizes]
        # The hard cases: halfway between two floats, and around powers of two.
        values += [Decimal(float(v)) + Decimal(math.ulp(v)) / 2 for v in values]
        values += [
            Decimal(2) ** e + Decimal(d).scaleb(-after) for e in range(-9, 64) for d in (-1, 1)
        ]
        width = before + 1 + after
        texts = [f"{v:0{width + 1}.{after}f}" + "." * (not after) for v in values if v >= 0]
        texts = [text[-width:] for text in texts]
        assert to_floats(texts).tolist() == list(map(float, texts))


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.uint64])
@pytest.mark.parametrize("step", [0, 1, 10**6])
def test_numbering_is_pandas(dtype, step):
    integers = (np.random.default_rng(1).integers(0, 2000, 3000) * step).astype(dtype)
    for ours, theirs in zip(numbered(integers), pd.factorize(integers), strict=True):
        assert ours.tolist() == theirs.tolist()


def test_times_that_all_differ_keep_their_digits_and_lines(read):
    times = np.random.default_rng(1).lognormal(size=30_000).tolist()
    rows = read("operation,time (s)\n" + "".join(f"sign,{time!r}\n" for time in times))
    assert rows["value"].tolist() == times
    assert rows["raw"].tolist() == list(map(repr, times))
    assert rows["line"].tolist() == list(range(2, 30_002))


@pytest.mark.parametrize("stamp", ["I ({}) ", "[ {}.250] ", "10:02:31.{:03} -> ", "[10:02:{:02}] "])
@pytest.mark.parametrize("line", ["sign: {} ms", "sign {} ms", "sign,{} ms"])
def test_time_stamps_do_not_split_a_log_into_series(stamp, line, means):
    log = "".join(f"{stamp.format(i)}{line.format(time)}\n" for i, time in enumerate([5, 2, 5]))
    assert means(log) == {"sign": (3, 4)}


@pytest.mark.parametrize("failure", ["failed", "N/A", "no RAM"])
def test_a_log_may_begin_with_a_failed_run(failure, read):
    rows = read(f"Bench v2\nsign: {failure}\nsign: 5 ms\nsign: {failure}\nsign: 2 ms\nsign: 5 ms\n")
    assert rows[["operation", "params"]].drop_duplicates().to_numpy().tolist() == [["sign", None]]
    assert rows["value"].fillna(0).tolist() == [0, 0.005, 0, 0.002, 0.005]


def test_a_header_may_repeat_the_first_label(read):
    rows = read("ECC-DAA,Pixel 7\nECC-DAA,12.5\nBBS04,22.5\n", unit="ms")
    assert rows["value"].tolist() == [0.0125, 0.0225]


def test_a_header_may_name_the_time_stamps(read):
    rows = read("uptime sign_ms verify_ms\n[0.10] 12.5 30\n[0.20] 13.5 31\n[0.30] 14.5 32\n")
    assert rows.groupby("operation")["value"].mean().tolist() == pytest.approx([0.0135, 0.031])


def test_a_line_that_recurs_between_runs_does_not_split_them(means):
    log = "".join(f"starting\nsign: {time} ms\n" for time in (5, 2, 5))
    assert list(means(log).values()) == [(3, 4)]


def test_empty_columns_do_not_change_together(read):
    rows = read("\n".join(lines()))
    rows.loc[0, ["step", "level", "n"]] = ["Join", 0.9, 3]
    assert rows.loc[0, ["party", "note", "clock_hz", "batch"]].isna().all()
