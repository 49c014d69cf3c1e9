"""Samples on a busy machine, with clocks that the test moves."""

import pytest

from groupsig import bench
from groupsig.bench import timer, yardstick
from groupsig.bench.overview import disturbance
from groupsig.core import tracing


@pytest.fixture
def measure(monkeypatch):
    now = {"clock": 0.0, "cpu": 0.0, "waits": 0}
    for name, key in (("perf_counter", "clock"), ("thread_time", "cpu"), ("_waits", "waits")):
        monkeypatch.setattr(timer, name, lambda key=key: now[key])

    def disturbed_yardstick():
        now["clock"], now["cpu"] = now["clock"] + 8, now["cpu"] + 2
        return 8

    monkeypatch.setattr(yardstick, "yardstick", lambda: disturbed_yardstick)

    def run(clock_times, runs, waits=0, **options):
        """Each call computes for one second, and takes the next of these on the clock."""
        left = iter(clock_times)

        def call(_):
            for key, step in (("clock", next(left)), ("cpu", 1), ("waits", waits)):
                now[key] += step

        task = bench.Task(operation="x", prepare=int, call=call, check=lambda *_: True, warm=True)
        rows = bench.run(task, runs=runs, traced_runs=0, progress=False, **options)
        assert list(left) == []
        return rows, list(rows.loc[rows["metric"] == "time", "value"])

    return run


def test_a_disturbed_sample_is_taken_again(measure):
    rows, times = measure([1.01, 4, 1.02], runs=2)
    assert times == pytest.approx([1.01, 1.02])
    assert list(rows.loc[rows["metric"] == "cpu_time", "value"]) == [1, 1]
    assert "disturbed 1 of 2 samples" in disturbance(rows)


def test_where_every_take_is_disturbed_the_cpu_time_stands_in(measure):
    assert measure([4, 4, 4, 4, 4], runs=3)[1] == [1, 1, 1]


def test_waiting_for_a_device_is_part_of_the_cost(measure):
    rows, times = measure([4, 5], runs=2, waits=1)
    assert (times, disturbance(rows)) == ([4, 5], "")


def test_a_rare_disturbance_is_not_worth_a_word(measure):
    assert disturbance(measure([4, *[1] * 10], runs=10)[0]) == ""


def test_a_disturbed_yardstick_does_not_flatter_a_sample(measure):
    rows, _ = measure([1, 1], runs=2, yardsticks=True)
    assert list(rows.loc[rows["unit"] == yardstick.UNIT, "value"]) == [0.5, 0.5]


def test_a_coarse_cpu_clock_gives_no_figure_for_a_short_call(measure, monkeypatch):
    monkeypatch.setattr(timer, "SHORTEST_CPU_TIME", 1.02)
    rows, times = measure([1, 1.04], runs=2)
    assert times == pytest.approx([1, 1.04])
    assert list(rows.loc[rows["metric"] == "cpu_time", "run"]) == [2]


def test_a_disturbed_yardstick_within_one_tick_of_the_cpu_clock_is_taken_again(monkeypatch):
    clock = iter([0, 0.09, 1, 1.004])
    monkeypatch.setattr(timer, "perf_counter", clock.__next__)
    monkeypatch.setattr(timer, "thread_time", lambda: 0.0)
    monkeypatch.setattr(timer, "_LOST_SECONDS", 0.032)
    assert timer._undisturbed(iter([0.09, 0.004]).__next__) == 0.004


@pytest.mark.parametrize(("coarse", "seconds"), [(0.0, 1), (0.16, 3)])
def test_a_step_that_is_always_disturbed_gets_its_cpu_time(coarse, seconds, monkeypatch):
    now, lost = {"clock": 0.0, "cpu": 0.0}, iter([0, 3, 2, 4])
    for module in (timer, tracing):
        monkeypatch.setattr(module, "perf_counter", lambda: now["clock"])
    monkeypatch.setattr(timer, "thread_time", lambda: now["cpu"])
    monkeypatch.setattr(timer, "_waits", lambda: 0)
    monkeypatch.setattr(timer, "SHORTEST_CPU_TIME", coarse)

    @tracing.step("Sign", "Host")
    def sign(_):
        now.update(clock=now["clock"] + 1 + next(lost), cpu=now["cpu"] + 1)

    task = bench.Task(operation="x", prepare=int, call=sign, check=lambda *_: True, warm=True)
    rows = bench.run(task, runs=1, traced_runs=1, progress=False)
    assert list(rows.loc[rows["step"] == "Sign", "value"]) == [seconds]
