from pathlib import Path

import pytest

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
    del found[folder.MANIFEST]
    assert found == NEW | {"a/mine.txt": b"mine", "a": False, "b": False}


def test_a_file_that_no_report_wrote_is_never_overwritten(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(OutputError, match="no earlier report wrote it"):
        folder.replace(tmp_path, NEW)
    assert snapshot(tmp_path) == {"index.html": b"mine"}


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("method", "call"),
    [*(("write_bytes", call) for call in range(6)), *(("replace", call) for call in range(8))],
)
def test_a_failure_at_any_point_leaves_the_old_report(tmp_path, monkeypatch, method, call, failure):
    folder.replace(tmp_path, OLD)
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
    (tmp_path / "out" / folder.MANIFEST).write_text(f"../mine.txt\n{tmp_path / 'mine.txt'}\n")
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
