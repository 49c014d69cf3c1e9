"""The loop, on made-up tasks and a clock that only they move."""

import gc
import subprocess
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

import groupsig
from groupsig.bench import Task, timer, yardstick
from groupsig.bench.loop import measure
from groupsig.core import tracing
from groupsig.core.errors import CheckFailed, DecodeError, ParameterError


class Clock:
    now = 0.0

    def __call__(self):
        return self.now

    def spend(self, seconds):
        self.now += seconds
        return True


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """On the real one, a sample that another program disturbs is taken again, with more calls."""
    made = Clock()
    monkeypatch.setattr(timer, "perf_counter", made)
    monkeypatch.setattr(timer, "thread_time", made)
    monkeypatch.setattr(tracing, "perf_counter", made)
    return made


def task(operation="square", **fields):
    usual = {"prepare": count().__next__, "call": lambda x: x * x, "check": lambda x, y: y == x * x}
    return Task(operation=operation, **usual | fields)


def values(rows, unit="s", step=None, party=None):
    rows = (row for row in rows if row.metric != "cpu_time")
    return [row.value for row in rows if (row.unit, row.step, row.party) == (unit, step, party)]


def test_only_the_call_is_timed_and_the_opening_calls_are_kept_apart(clock):
    costs = iter([9, 7, 5, 1, 2, 3])
    slow = task(
        prepare=lambda: clock.spend(100),
        call=lambda x: clock.spend(next(costs)),
        check=lambda x, y: clock.spend(100),
    )
    rows = list(measure([slow], runs=3, warmup=3, traced_runs=0))
    assert values(rows, timer.FIRST_CALL) == [9]
    assert values(rows, timer.TABLE_CALL) == [7]
    assert [(row.run, row.value) for row in rows if row.metric == "time"] == [
        (1, 1),
        (2, 2),
        (3, 3),
    ]


def test_a_batch_gives_the_time_of_one_call(clock):
    batched = task(call=lambda x: clock.spend(2), check=lambda x, y: y, batch=50)
    [row] = [row for row in measure([batched], runs=1) if row.metric == "time"]
    assert (row.value, row.batch) == (2, 50)


def test_tasks_take_turns_and_a_rare_one_is_spread_out():
    rows = measure([task("a", runs=4), task("b", runs=4), task("c", runs=2)])
    assert "".join(row.operation for row in rows if row.metric == "time") == "ababcababc"


def test_steps_come_from_traced_runs_and_samples_from_untraced_ones(clock):
    @tracing.step("Respond", "TPM")
    def respond():
        tracing.record("G1 mul")
        clock.spend(3)

    @tracing.step("Sign", "Host")
    def sign(x):
        clock.spend(10 if tracing.tracing() else 1)
        respond()
        respond()

    with tracing.trace() as outer:
        rows = list(measure([task(call=sign, check=lambda x, y: True)], runs=10))
    assert outer.steps == []
    assert values(rows) == [7] * 10
    assert values(rows, "s", "Sign", "Host") == [10, 10]
    assert values(rows, "s", "Respond", "TPM") == values(rows, "s", None, "TPM") == [6, 6]
    assert values(rows, "G1 mul") == values(rows, "G1 mul", "Respond", "TPM") == [2]
    assert values(rows, "G1 mul", "Sign", "Host") == []


def test_a_ratio_is_to_the_yardsticks_just_before_and_after(clock, monkeypatch):
    monkeypatch.setattr(yardstick, "yardstick", lambda: iter([1, 3, 4, 8]).__next__)
    steady = task(call=lambda x: clock.spend(12), check=lambda x, y: y)
    assert values(measure([steady], runs=2, yardsticks=True), yardstick.UNIT) == [6, 2]


def test_yardsticks_are_forty_ratios_after_fifty_calls():
    calls = []
    rows = measure([task(call=lambda x: calls.append(x) or x * x)], yardsticks=True, traced_runs=0)
    assert len(values(rows, yardstick.UNIT)) == 40
    assert len(calls) == 50 + 40


@pytest.mark.parametrize("wrong_call", range(6))
def test_one_wrong_result_anywhere_fails_the_measurement(wrong_call):
    faulty = task(call=lambda x: x * x + (x == wrong_call))
    with pytest.raises(CheckFailed, match="square gave a wrong result"):
        list(measure([faulty], runs=3, traced_runs=1))


def test_fewer_checks_still_include_the_first_calls_and_the_last():
    seen = []
    watched = task(check=lambda x, y: seen.append(x) or True)
    list(measure([watched], runs=7, traced_runs=0, check_every=5))
    assert sorted(seen) == [0, 1, 6, 8]


def test_bytes_that_do_not_decode_are_a_failed_check_and_not_bad_input():
    def garbled(x):
        raise DecodeError("cut off")

    with pytest.raises(CheckFailed, match="cut off"):
        list(measure([task(call=garbled)]))
    assert gc.isenabled()


def test_progress_counts_up_to_its_total():
    told = []
    list(measure([task(), task("b")], runs=3, warmup=4, progress=lambda *pair: told.append(pair)))
    assert told == [(done, len(told)) for done in range(1, len(told) + 1)]


def test_two_tasks_of_one_name_are_refused():
    with pytest.raises(ParameterError, match="pooled"):
        list(measure([task(), replace(task(), note="other")]))


@pytest.mark.parametrize(
    "option", [{"runs": 0}, {"runs": 2.5}, {"warmup": -1}, {"traced_runs": -1}, {"check_every": 0}]
)
def test_bad_counts_are_named(option):
    with pytest.raises(ParameterError, match=next(iter(option))):
        list(measure([task()], **option))


def test_every_scheme_is_measured_and_saved_with_the_standard_library_alone(tmp_path):
    program = f"""
import sys
sys.path.insert(0, {str(Path(groupsig.__file__).parents[1])!r})
from groupsig.bench.cases import Case, tasks_for
from groupsig.bench.loop import measure
from groupsig.timings.schema import write_rows
# The other variants of ECC-DAA need a library's AES to join.
tasks = tasks_for(["canard", Case("ecc-daa", variant="one-party"), "isshiki"], params="toy")
write_rows(measure(tasks, runs=2, device="board"), "board.csv")
"""
    subprocess.run([sys.executable, "-I", "-S", "-c", program], cwd=tmp_path, check=True)
    summary = groupsig.timings.summary(groupsig.timings.read(tmp_path / "board.csv"))
    assert set(summary["scheme"]) >= {"canard", "ecc-daa", "isshiki"}
    assert set(summary["implementation"]) == {"textbook", "textbook, one-party"}


def test_with_one_warm_up_call_no_first_call_is_kept_apart():
    calls = []
    rows = list(
        measure([task(call=calls.append, check=lambda x, y: True)], runs=2, warmup=1, traced_runs=0)
    )
    assert len(calls) == 3
    assert not values(rows, timer.FIRST_CALL)


@pytest.mark.parametrize("memory", [False, True])
def test_a_warm_task_is_called_for_its_samples_alone(memory):
    calls = []
    task = Task(operation="x", prepare=int, call=calls.append, check=lambda x, y: True, warm=True)
    rows = list(measure([task], runs=3, traced_runs=0, memory=memory))
    assert len(calls) == sum(row.metric != "cpu_time" for row in rows) == 3
