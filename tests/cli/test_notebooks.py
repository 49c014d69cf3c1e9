import pytest
from click.testing import CliRunner

from groupsig.cli import main, notebooks


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    folder = tmp_path / "shipped"
    folder.mkdir()
    for name in ("tour.ipynb", "paper.ipynb", "README.md", "saved-key.json"):
        (folder / name).write_text(name)
    monkeypatch.setattr(notebooks, "notebooks_folder", lambda: folder)
    return folder


def copy(*words):
    return CliRunner().invoke(main, ["notebooks", *map(str, words)])


def test_copies_the_notebooks_their_readme_and_nothing_else(shipped, tmp_path):
    target = tmp_path / "new" / "course"
    assert copy(target).exit_code == 0
    assert {path.name: path.read_text() for path in target.iterdir()} == {
        "tour.ipynb": "tour.ipynb",
        "paper.ipynb": "paper.ipynb",
        "README.md": "README.md",
    }


def test_a_changed_notebook_is_replaced_only_on_request(shipped, tmp_path):
    mine = tmp_path / "tour.ipynb"
    mine.write_text("my answers")
    assert "yours is kept" in copy(tmp_path).output
    assert mine.read_text() == "my answers"
    assert (tmp_path / "paper.ipynb").exists()

    assert "paper.ipynb: already there" in copy(tmp_path, "--force").output
    assert mine.read_text() == "tour.ipynb"


def test_a_projects_own_readme_is_never_replaced(shipped, tmp_path):
    (tmp_path / "README.md").write_text("my project")
    assert "README.md: differs, so yours is kept" in copy(tmp_path, "--force").output
    assert (tmp_path / "README.md").read_text() == "my project"


def test_a_file_in_the_way_is_bad_input(shipped, tmp_path):
    (tmp_path / "file").touch()
    assert copy(tmp_path / "file").exit_code == 2
    assert "cannot write" in copy(tmp_path / "file" / "below").stderr
