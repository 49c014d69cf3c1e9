import functools
import subprocess
import sys
import time

import pandas as pd
import pytest

from groupsig.report import drawing
from groupsig.report.content import Figure, Table
from groupsig.report.lines import lines

POINTS = pd.DataFrame({"x": [1, 2], "value": [3, 4]}).assign(panel="p", series="s", origin="o")
PLOT = functools.partial(lines, x_axis="x", y_axis="y")
LOCAL = Figure("local", "Cannot be pickled", POINTS, lambda frame: PLOT(frame))
TABLE = Table("table", "A table", POINTS)
PORTABLE = Figure("portable", "Can be pickled", POINTS, PLOT)
ITEMS = [LOCAL, TABLE, PORTABLE]


@pytest.fixture(autouse=True)
def started(monkeypatch):
    monkeypatch.setattr(drawing, "_cores", lambda: 2)
    monkeypatch.setattr(drawing, "_FIGURES_EACH", 1)
    processes, popen = [], subprocess.Popen

    def recorded(command, **options):
        process = popen(command, **options)
        processes.extend([process] if drawing.__name__ in command else [])
        return process

    monkeypatch.setattr(subprocess, "Popen", recorded)
    return processes


def test_a_helper_draws_what_this_process_would(started):
    with drawing.Helpers() as helpers:
        helpers.begin(ITEMS)
        deadline = time.monotonic() + 120
        while not helpers._made and started[0].poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        assert list(helpers._made) == [PORTABLE]
        files = helpers.files(ITEMS)
    assert list(files) == ITEMS
    assert files[TABLE] == TABLE.files()
    assert list(files[PORTABLE].values()) == list(files[LOCAL].values())


def test_figures_are_drawn_here_if_no_helper_can_start(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    monkeypatch.setattr(Figure, "files", lambda self: {self.name: b""})
    with drawing.Helpers() as helpers:
        helpers.begin(ITEMS)
        assert helpers.files([PORTABLE]) == {PORTABLE: {"portable": b""}}


def test_an_interruption_ends_every_helper(started):
    def interrupted():
        with drawing.Helpers() as helpers:
            helpers.begin(ITEMS)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [process.returncode is None for process in started] == [False]
