"""Replaces a report's files together, by the rule of `core.files`, and leaves all others alone.

A manifest lists the files that are ours, with their digests. The folder itself is never swapped or
removed: it may be the working directory, or hold the user's own work.
"""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from groupsig.core import files
from groupsig.core.errors import OutputError
from groupsig.core.files import MANIFEST

SAMPLES, PAGE = "timings.csv", "index.html"

_STAGING = ".groupsig-staging"  # not mkdtemp: on Windows its files would stay private once moved
_MOST_NAMED = 5


def check(
    folder: Path,
    names: Iterable[str],
    sections: Iterable[str] = (),
    option: str = "--out (out= in Python)",
) -> None:
    """Raise unless these files and sections' folders can be written, and harm nobody else's."""
    ours, tried = _ours(folder), set()
    for name in [*names, *(f"{section}/{MANIFEST}" for section in sections)]:
        path = folder / name
        if os.path.lexists(path) and name not in ours:
            raise OutputError(
                f"{path} exists, and no earlier report wrote it. Move it, or choose another "
                f"folder with {option}."
            )
        parent = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if not parent.is_dir():
            raise OutputError(f"cannot write into {parent}: it is not a folder")
        if parent not in tried:  # only trying tells of a full disk, or of Windows' permissions
            tried.add(parent)
            try:
                files.check_writable(parent / MANIFEST)
            except OutputError as error:
                cause = getattr(error.__cause__, "strerror", error)
                raise OutputError(f"cannot write into {parent}: {cause}") from error
    for name in ours:
        try:
            files.check_replaceable(folder / name)
        except OSError as error:
            raise OutputError(
                f"cannot replace {folder / name}: {error.strerror}. If it is open, close it."
            ) from error


def replace(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write files, named by relative paths, in place of the earlier report's.

    Of those, the samples and whatever the user has edited are kept as copies.
    """
    created = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    names = [*contents]
    try:
        with files.locked(folder):
            check(folder, contents)
            earlier = _ours(folder)
            names += earlier
            copies = _exchange(folder, contents, earlier)
    except OSError as error:
        raise OutputError(
            f"cannot write the report into {folder}: {error.strerror or error}"
        ) from error
    finally:
        for parent in [*{(folder / name).parent for name in names} - {folder}, *created]:
            with suppress(OSError):
                parent.rmdir()  # only if it is empty
    for name, copy in list(copies.items())[:_MOST_NAMED]:
        files.log.warning("The earlier %s is kept as %s", folder / name, copy.name)
    if len(copies) > _MOST_NAMED:
        files.log.warning("So are %d more files in %s", len(copies) - _MOST_NAMED, folder)


def _exchange(
    folder: Path, contents: Mapping[str, bytes], earlier: Mapping[str, set[str]]
) -> dict[str, Path]:
    """Write everything aside first, so that only renames remain, and those can be undone.

    A kill allows no undoing, so the folder never holds files of both reports: all the earlier ones
    leave before a new one comes. The page is the first to leave and the last to come, so it stands
    only beside a whole report. The samples change places in between, and are never absent. Until
    the end the manifest owns both reports' files, which lets the next run finish the job.
    """
    later = {name: {files.digest(data)} for name, data in contents.items()}
    both = {
        name: earlier.get(name, set()) | later.get(name, set()) for name in {**earlier, **later}
    }
    order = sorted(both, key=lambda name: (name != SAMPLES, name == PAGE))
    steps = [
        (MANIFEST, files.manifest(both)),
        *((name, None) for name in reversed(order) if name in earlier and name != SAMPLES),
        *((name, contents.get(name)) for name in order if name in contents or name == SAMPLES),
        (MANIFEST, files.manifest(later)),
    ]
    staging = folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # a killed run's
    with ExitStack() as tidy, ExitStack() as undo:
        staging.mkdir()
        tidy.callback(shutil.rmtree, staging, ignore_errors=True)
        for i, (_, data) in enumerate(steps):
            if data is not None:
                files.write_new(staging / f"new-{i}", data)
        copies = {
            name: files.keep(folder / name, undo)
            for name in order
            if name in earlier
            and (name == SAMPLES or not files.is_as_written(folder / name, earlier[name]))
            and not files.is_within(folder / name, contents.get(name, b""))
        }
        for i, (name, data) in enumerate(steps):
            target, old = folder / name, staging / f"old-{i}"
            if target.exists():
                files.duplicate(target, old)
            undo.callback(_put_back, old, target)
            if data is None:
                target.unlink()
            else:
                target.parent.mkdir(exist_ok=True)
                (staging / f"new-{i}").replace(target)
        undo.pop_all()
    return copies


def _put_back(old: Path, target: Path) -> None:
    with suppress(OSError):  # a file that could not be replaced needs no restoring
        if old.exists():
            old.replace(target)
        else:
            target.unlink()


def _ours(folder: Path) -> dict[str, set[str]]:
    """The earlier report's files that are still there, and really inside the folder."""
    return {
        name: digests
        for name, digests in files.listed(folder / MANIFEST).items()
        if name != MANIFEST
        and (folder / name).is_file()
        and (folder / name).parent.resolve().is_relative_to(folder.resolve())
    }
