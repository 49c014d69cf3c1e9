"""Replaces a report's files all together or not at all, and leaves every other file alone.

A manifest lists the files that are ours. The folder itself is never swapped or removed: it may
be the working directory, or hold the user's own work.
"""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from groupsig.core.errors import OutputError
from groupsig.core.files import check_writable

MANIFEST = ".groupsig-report"


def check(folder: Path, names: Iterable[str], sections: Iterable[str] = ()) -> None:
    """Raise unless these files and sections' folders can be written, and harm nobody else's."""
    ours, tried = _listed(folder), set()
    for path in [*(folder / name for name in names), *(folder / s / MANIFEST for s in sections)]:
        if os.path.lexists(path) and path not in ours:
            raise OutputError(
                f"{path} exists, and no earlier report wrote it. Move it, or choose another "
                "folder with --out (out= in Python)."
            )
        parent = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if not parent.is_dir():
            raise OutputError(f"cannot write into {parent}: it is not a folder")
        if parent not in tried:
            tried.add(parent)
            _try_writing(parent)


def replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write `files`, named by relative paths, in place of the earlier report's."""
    check(folder, files)
    earlier = _listed(folder)
    contents = {MANIFEST: "".join(f"{name}\n" for name in files).encode(), **files}
    created = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _exchange(folder, contents, [*earlier, *folder.glob(MANIFEST)])
    except OSError as error:
        raise OutputError(
            f"cannot write the report into {folder}: {error.strerror or error}"
        ) from error
    finally:
        inner = {path.parent for path in [*earlier, *map(folder.joinpath, files)]} - {folder}
        for parent in [*inner, *created]:
            with suppress(OSError):
                parent.rmdir()  # only if it is empty


def _try_writing(parent: Path) -> None:
    """Only trying tells of a full disk, or of Windows' permissions."""
    try:
        check_writable(parent / MANIFEST)
    except OutputError as error:
        cause = getattr(error.__cause__, "strerror", error)
        raise OutputError(f"cannot write into {parent}: {cause}") from error


def _exchange(folder: Path, contents: Mapping[str, bytes], earlier: list[Path]) -> None:
    """Write everything aside first, so that only renames remain, and those can be undone."""
    # Not mkdtemp: on Windows its files would stay private to their owner after the move.
    staging = folder / f".groupsig-{os.urandom(6).hex()}"
    moves = [(path, staging / f"old-{i}") for i, path in enumerate(earlier)]
    begun: list[tuple[Path, Path]] = []
    try:
        staging.mkdir()
        for i, (name, data) in enumerate(contents.items()):
            (staging / f"new-{i}").write_bytes(data)
            moves.append((staging / f"new-{i}", folder / name))
        for source, target in moves:
            target.parent.mkdir(exist_ok=True)
            begun.append((source, target))
            source.replace(target)
    except BaseException:  # Ctrl-C too
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                target.replace(source)
        shutil.rmtree(staging, ignore_errors=True)  # not reached if an old file is still in there
        raise
    shutil.rmtree(staging, ignore_errors=True)


def _listed(folder: Path) -> list[Path]:
    """The earlier report's files that are still there, and really inside the folder."""
    if not (folder / MANIFEST).is_file():
        return []
    names = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace").splitlines()
    paths = [folder / name for name in dict.fromkeys(names) if name != MANIFEST]
    return [p for p in paths if p.is_file() and p.parent.resolve().is_relative_to(folder.resolve())]
