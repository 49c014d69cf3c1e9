import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from groupsig.core import files
from groupsig.core.errors import OutputError
from groupsig.report import folder

OLD = {"index.html": b"old", "a/table-1.csv": b"old", "gone/table-1.csv": b"old"}
NEW = {"index.html": b"new", "a/table-1.csv": b"new", "b/table-2.csv": b"new"}


def snapshot(root):
    return {p.relative_to(root).as_posix(): p.is_file() and p.read_bytes() for p in root.rglob("*")}


def test_a_new_report_replaces_the_old_one_and_keeps_other_files(tmp_path):
    folder.replace(tmp_path, OLD)
    (tmp_path / "a" / "mine.txt").write_bytes(b"mine")
    folder.replace(tmp_path, NEW)
    found = snapshot(tmp_path)
    del found[files.MANIFEST]
    assert found == NEW | {"a/mine.txt": b"mine", "a": False, "b": False}


def test_a_file_that_no_report_wrote_is_never_overwritten(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(OutputError, match="no earlier report wrote it"):
        folder.replace(tmp_path, NEW)
    assert snapshot(tmp_path) == {"index.html": b"mine"}


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("method", "call"),
    [*(("write_bytes", call) for call in range(7)), *(("replace", call) for call in range(5))],
)
def test_a_failure_at_any_point_leaves_the_old_report(tmp_path, monkeypatch, method, call, failure):
    folder.replace(tmp_path, OLD)
    (tmp_path / "index.html").write_bytes(b"edited")
    before, real, calls = snapshot(tmp_path), getattr(Path, method), iter(range(100))

    def failing(*args):
        if next(calls) == call:
            raise failure
        return real(*args)

    monkeypatch.setattr(Path, method, failing)
    with pytest.raises(OutputError if isinstance(failure, OSError) else KeyboardInterrupt):
        folder.replace(tmp_path, NEW)
    assert snapshot(tmp_path) == before


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "mine.txt").write_bytes(b"mine")
    (tmp_path / "out" / files.MANIFEST).write_text(f"../mine.txt\n{tmp_path / 'mine.txt'}\n")
    folder.replace(tmp_path / "out", NEW)
    assert (tmp_path / "mine.txt").read_bytes() == b"mine"


def test_a_file_in_place_of_a_folder_is_noticed_beforehand(tmp_path):
    (tmp_path / "a").write_bytes(b"mine")
    with pytest.raises(OutputError, match="not a folder"):
        folder.check(tmp_path, [], ["a"])


def test_a_failure_leaves_no_new_folder(tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        folder.replace(tmp_path / "new" / "out", NEW)
    assert snapshot(tmp_path) == {}


def test_a_full_disk_is_noticed_beforehand(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OutputError, match="No space left"):
        folder.check(tmp_path / "out", ["index.html"])
    assert snapshot(tmp_path) == {}


def copies(root):
    return {name: data for name, data in snapshot(root).items() if name.endswith(".bak")}


def test_edits_and_samples_are_kept_and_nothing_else(tmp_path):
    folder.replace(tmp_path, OLD | {"timings.csv": b"first\n"})
    for name in ("a/table-1.csv", "gone/table-1.csv"):
        (tmp_path / name).write_bytes(b"mine")
    for samples in (b"second\n", b"second\n", b"second\nand more\n"):
        folder.replace(tmp_path, NEW | {"timings.csv": samples})
    assert copies(tmp_path) == {
        "a/table-1.csv.bak": b"mine",
        "gone/table-1.csv.bak": b"mine",
        "timings.csv.bak": b"first\n",
    }
    folder.replace(tmp_path, NEW)
    assert copies(tmp_path)["timings.csv.2.bak"] == b"second\nand more\n"


def test_a_manifest_without_digests_vouches_for_no_file(tmp_path):
    (tmp_path / files.MANIFEST).write_text("index.html\nsame.csv\n")
    (tmp_path / "index.html").write_bytes(b"perhaps edited")
    (tmp_path / "same.csv").write_bytes(b"same")
    folder.replace(tmp_path, {"index.html": b"new", "same.csv": b"same"})
    assert copies(tmp_path) == {"index.html.bak": b"perhaps edited"}


@pytest.mark.parametrize("failure", [None, KeyboardInterrupt])
def test_at_no_moment_does_the_folder_mix_two_reports(tmp_path, monkeypatch, failure):
    old, new = OLD | {"timings.csv": b"first"}, NEW | {"timings.csv": b"second"}
    folder.replace(tmp_path, old)
    seen = []

    def watched(real):
        def call(*args, **options):
            real(*args, **options)
            seen.append({k: data for k, data in snapshot(tmp_path).items() if k in old | new})
            if failure and seen[-1] == new and seen.count(new) == 1:
                raise failure

        return call

    for method in ("replace", "unlink"):
        monkeypatch.setattr(Path, method, watched(getattr(Path, method)))
    with pytest.raises(failure) if failure else nullcontext():
        folder.replace(tmp_path, new)
    assert new in seen
    assert seen[-1] == (old if failure else new)
    for found in seen:
        assert found.items() <= old.items() or found.items() <= new.items()
        assert "timings.csv" in found
        assert "index.html" not in found or found in (old, new)


@pytest.mark.parametrize("rename", range(1, 7))
def test_after_a_kill_the_next_run_tidies_up(tmp_path, rename):
    old, new = OLD | {"timings.csv": b"first"}, NEW | {"timings.csv": b"second"}
    folder.replace(tmp_path, old)
    program = f"""
import os, sys, pathlib
from groupsig.report import folder
calls = iter(range(1, 99))
sys.addaudithook(lambda event, _: event == "os.rename" and next(calls) == {rename} and os._exit(9))
folder.replace(pathlib.Path(sys.argv[1]), {new})
"""
    assert subprocess.run([sys.executable, "-c", program, tmp_path]).returncode == 9
    found = {name: data for name, data in snapshot(tmp_path).items() if name in old | new}
    assert found.items() <= old.items() or found.items() <= new.items()

    folder.replace(tmp_path, new)
    found = {name: data for name, data in snapshot(tmp_path).items() if data}
    del found[files.MANIFEST]
    assert found == new | {"timings.csv.bak": b"first"}


def test_a_second_run_cannot_enter_the_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_LONGEST_WAIT", 0.05)
    program = (
        "import sys, pathlib; from groupsig.core import files\n"
        "with files.locked(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    command = [sys.executable, "-c", program, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        first.stdout.readline()
        with pytest.raises(OutputError, match="another groupsig"):
            folder.replace(tmp_path, NEW)
        first.communicate(b"\n")
    assert snapshot(tmp_path) == {}
