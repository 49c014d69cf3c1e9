"""What runs on the phone, here on the host's Python."""

import io
import itertools
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from groupsig import CheckFailed, Unsupported, timings
from groupsig.bench import Task, timer
from groupsig.collect import phone, site
from groupsig.collect.room import Room
from groupsig.papers.plans import plans
from groupsig.papers.rounds import Round
from groupsig.timings.schema import Row

TICK = 0.001


@pytest.fixture
def session(monkeypatch):
    """A session on a clock that moves only by what the tasks say, and is rounded to TICK."""
    now = [0.0]

    def clock():
        return now[0] // TICK * TICK

    def lasting(seconds, operation="sign", preparing=0.0, **fields):
        def spend(amount):
            now[0] += amount

        task = Task(
            operation=operation,
            scheme="canard",
            implementation="textbook, as the paper did",
            prepare=lambda: spend(preparing),
            call=lambda _: spend(seconds),
            check=lambda *_: True,
        )
        return replace(task, **fields)

    def start(*tasks):
        plan = {"potzmader": lambda **_: [Round({"all": lambda: list(tasks)}, {}), None]}
        monkeypatch.setattr(phone, "plans", lambda: plan)
        monkeypatch.setattr(phone, "clock_tick", lambda: TICK)
        monkeypatch.setattr(phone, "perf_counter", clock)
        monkeypatch.setattr(timer, "perf_counter", clock)
        monkeypatch.setattr(timer, "thread_time", clock)
        return phone.Session(["potzmader"], 3, "=Phone", "Safari 19")

    start.lasting, start.now = lasting, now
    return start


def finished(running):
    while not (state := json.loads(running.keep()))["finished"]:
        running.take()
    return state, timings.read(io.StringIO(state["csv"]))


def test_work_shorter_than_a_tick_is_timed_in_batches(session, tmp_path):
    short, long = session.lasting(0.00007, "verify"), session.lasting(0.3)
    state, rows = finished(session(short, long, replace(long, purpose="tuned", params="x")))
    assert rows.groupby("operation")["run"].agg(list).to_dict() == {
        "sign": [1, 2, 3],
        "verify": [1, 2, 3],
    }
    assert [mean["ms"] for mean in state["means"]] == pytest.approx([0.07, 300], rel=0.1)
    assert set(rows["implementation"]) == {"Python in Safari 19, as the paper did"}
    assert set(rows["device"]) == {"=Phone"}
    assert Room(tmp_path, ["potzmader"]).receive(state["csv"].encode()).startswith("phone-")


def test_a_batch_that_is_too_dear_gives_bounds_and_no_made_up_time(session):
    state, rows = finished(session(session.lasting(0.0004, preparing=1.5)))
    assert rows["value"].isna().all()
    assert (rows["low"].fillna(0) <= 0.0004).all()
    assert rows["high"].between(0.0004, 0.002).all()
    assert state["means"] == []
    assert timings.summary(rows)["mean_s"].isna().all()


def test_a_turn_that_is_taken_again_leaves_no_trace_of_the_first_take(session):
    lengths = itertools.cycle([9.0, 0.1])  # every first take is as if the page had been hidden

    def call(_):
        session.now[0] += next(lengths)

    running = session(session.lasting(0, call=call))
    while not (state := json.loads(running.keep()))["finished"]:
        running.take()
        running.take()
    assert state["samples"] == 3
    assert state["means"][0]["ms"] == pytest.approx(100, abs=2)


def test_a_wrong_result_is_no_sample(session):
    with pytest.raises(CheckFailed, match="wrong result"):
        finished(session(session.lasting(0.1, check=lambda *_: False)))


@pytest.mark.parametrize("tick", [0.0001, 0.001, 0.1])
def test_the_clocks_tick_is_found(tick):
    readings = (step // 7 * tick for step in itertools.count())
    assert phone.clock_tick(readings.__next__) == tick


def test_a_clock_that_is_too_coarse_is_refused(monkeypatch):
    monkeypatch.setattr(phone, "clock_tick", lambda: 0.1)
    with pytest.raises(Unsupported, match="steps of 100 ms"):
        phone.Session(["potzmader"], 1, "Phone", "Firefox 150")


def test_a_bar_pools_neither_steps_nor_implementations():
    row = Row("Phone", "a", "canard", "1024", "sign", value=0.1)
    rows = [row, row._replace(value=0.3), row._replace(implementation="b", value=9.0)]
    (mean,) = phone.standing([*rows, row._replace(step="Sign", value=9.0)])["means"]
    assert mean == {"case": "canard 1024", "operation": "sign", "ms": 200}


def test_the_package_for_phones_has_all_that_every_plan_needs(tmp_path):
    packed = site.files(plans(), 1, None, room=False)["groupsig.zip"]
    assert len(packed) < 600_000
    program = (
        "import io, sys, zipfile\n"
        "zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read())).extractall('.')\n"
        "sys.path.insert(0, '.')\n"
        "from groupsig.collect import phone\n"
        "for name, plan in phone.plans().items():\n"
        "    make = next(iter(plan(quick=True, backend='textbook')[0].cases.values()))\n"
        "    print(name, name == 'chen-page-smart' or bool(make()))\n"  # whose keys take long
    )
    command = [sys.executable, "-I", "-S", "-c", program]
    done = subprocess.run(command, input=packed, cwd=tmp_path, capture_output=True, check=True)
    assert done.stdout.decode().splitlines() == [f"{name} True" for name in plans()]
