import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

TRACKED = ["data/published/table.csv", "notebooks/tour.ipynb"]


def build(project, target):
    command = [sys.executable, "-m", "hatchling", "build", "--target", target]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    [made] = (project / "dist").iterdir()
    return made


def shipped(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "groupsig/py.typed" in names
    prefix = "groupsig/_files/"
    return sorted(name.removeprefix(prefix) for name in names if name.startswith(prefix))


@pytest.fixture
def project(checkout, tmp_path):
    """The project's build files and sources, with little data and a key that a notebook saved."""
    folder = tmp_path / "project"
    for name in ("src", "scripts"):
        shutil.copytree(checkout / name, folder / name, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(checkout / name, folder)
    for name in [*TRACKED, "notebooks/manager.json"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


@pytest.fixture
def repository(project):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
    subprocess.run(["git", "add", *TRACKED], cwd=project, check=True)
    (project / "data" / "my-phone.csv").touch()
    return project


def test_the_wheel_takes_tracked_files_only(repository):
    assert shipped(build(repository, "wheel")) == TRACKED


def test_so_does_a_wheel_built_from_the_sdist(repository, tmp_path):
    with tarfile.open(build(repository, "sdist")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
        archive.extractall(tmp_path / "unpacked")
    [unpacked] = (tmp_path / "unpacked").iterdir()
    assert shipped(build(unpacked, "wheel")) == TRACKED


def test_a_download_without_git_leaves_out_what_notebooks_wrote(project):
    assert shipped(build(project, "wheel")) == TRACKED
