"""Finding the shipped files, and the one rule by which groupsig writes any file.

A file is written whole or not at all, and nothing is destroyed that cannot be made again: an
earlier file that holds something which the new one lacks stays beside it, as NAME.bak.
"""

import filecmp
import glob
import hashlib
import itertools
import logging
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from groupsig.core.errors import OutputError, ParameterError

KEPT = ".bak"
"""Ends the name of a file's kept copy, so that a shell's `*.csv` passes it by."""
MANIFEST = ".groupsig-report"
"""Lists the files that a report or a comparison wrote into its folder."""

log = logging.getLogger("groupsig.files")

_DERIVED = ".groupsig-derived"  # a manifest of single files
_LOCK = ".groupsig-lock"
_LONGEST_WAIT = 30  # seconds; a lock is held only while files change places
_PACKAGE = Path(__file__).resolve().parents[1]


def _shipped(name: str) -> Path:
    # The checkout wins, because the copy made by an editable install goes stale.
    checkout = _PACKAGE.parents[1]
    if _PACKAGE.parent.name == "src" and (checkout / "pyproject.toml").is_file():
        return checkout / name
    return _PACKAGE / "_files" / name


def data_folder() -> Path:
    """The folder of published figures and device timings."""
    return _shipped("data")


def notebooks_folder() -> Path:
    """The folder of notebooks."""
    return _shipped("notebooks")


def file_name(path: object) -> str:
    """A caller's path as text, if a file can have it."""
    if not isinstance(path, str | os.PathLike) or not isinstance(name := os.fspath(path), str):
        raise TypeError(f"a file's name must be a str or a Path, not {type(path).__name__}")
    with suppress(UnicodeEncodeError):
        if name and b"\0" not in os.fsencode(name):
            return name
    raise ParameterError(f"no file can have the name {name!r:.200}")


def listed(path: Path) -> dict[str, set[str]]:
    """Each name in a manifest, with the digests of what groupsig wrote under that name."""
    try:
        lines = path.read_text("utf-8", "replace").splitlines()
    except OSError:
        return {}
    return {name: set(digests) for name, *digests in (line.split("\t") for line in lines)}


def manifest(entries: Mapping[str, set[str]]) -> bytes:
    """What `listed` reads."""
    lines = ("\t".join([name, *sorted(digests)]) + "\n" for name, digests in entries.items())
    return "".join(lines).encode(errors="replace")


def inputs_in(folder: Path) -> list[Path]:
    """The files under a folder, without hidden files, kept copies and groupsig's reports.

    A folder that holds nothing but one report stands for that report's `timings.csv`.
    """
    found, ours = [], set[Path]()
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "~$"))]
        ours.update(Path(parent, name) for name in listed(Path(parent, MANIFEST)))
        found += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    files = sorted(path for path in found if path.is_file() and path.suffix != KEPT)
    return [p for p in files if p not in ours] or [p for p in files if p == folder / "timings.csv"]


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now what `write_atomically` would raise after an hour of measuring."""
    if Path(file_name(path)).is_dir():
        raise OutputError(f"{os.fspath(path)} is a folder; give a file's name")
    if is_stream(Path(path)):
        return
    target = Path(os.path.realpath(path))
    with _as_output_error(path), _scratch(target.parent) as probe:
        check_replaceable(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        probe.write_bytes(b"\0")  # an empty file fits on a full disk


def check_replaceable(path: Path) -> None:
    """Raise `OSError` for a file that is read-only, or that Excel holds open on Windows."""
    with suppress(FileNotFoundError):
        path.open("r+b").close()


def is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device, which must not be replaced by a file."""
    return path.exists() and not path.is_file()


def write_atomically(
    path: str | os.PathLike[str],
    data: bytes | str,
    *,
    private: bool = False,
    derived: bool = False,
    superseded: Callable[[Path], bool] = lambda _: False,
) -> None:
    """Write a file, text as UTF-8, and make its folder. A failure leaves the old file as it was.

    The old file is kept as a copy, unless the new one has all its lines or it is `superseded`.
    A `derived` file can be made again, so it needs no copy for as long as nobody edits it.
    A `private` file is its owner's alone from the moment it exists, where the system has modes.
    """
    content = data.encode() if isinstance(data, str) else data
    target = Path(os.path.realpath(file_name(path)))  # write through a link, and keep the link
    with _as_output_error(path):
        if is_stream(Path(path)):
            Path(path).write_bytes(content)
            return
        with locked(target.parent), _scratch(target.parent) as partial, ExitStack() as undo:
            check_replaceable(target)
            write_new(partial, content, private=private)
            made, copy = listed(target.parent / _DERIVED), None
            if target.exists():
                if not (
                    is_within(target, content)
                    or is_as_written(target, made.get(target.name, set()))
                    or superseded(target)
                ):
                    copy = keep(target, undo)
                elif not private:
                    shutil.copymode(target, partial)
            partial.replace(target)
            undo.pop_all()
            if copy:
                log.warning("The earlier %s is kept as %s", os.fspath(path), copy.name)
            if derived:
                with suppress(OSError):  # without the record, the next run merely keeps a copy
                    record = manifest({**made, target.name: {digest(content)}})
                    (target.parent / _DERIVED).write_bytes(record)


def update_privately(path: Path, change: Callable[[Path], str | None]) -> bool:
    """Replace a file by `change(path)`, with no other groupsig in between, and keep no copy.

    If that is None, the file stays as it is, and the result is false.
    """
    with _as_output_error(path), locked(path.parent), _scratch(path.parent) as partial:
        if (text := change(path)) is not None:
            check_replaceable(path)
            write_new(partial, text.encode(), private=True)
            partial.replace(path)
    return text is not None


def write_new(path: Path, content: bytes, *, private: bool = False) -> None:
    """Make a file that is on the disk, and not only in its cache, before an old one gives way."""
    path.touch(0o600 if private else 0o666, exist_ok=False)
    path.write_bytes(content)
    with path.open("ab") as file:
        os.fsync(file.fileno())


def is_within(path: Path, content: bytes) -> bool:
    """Whether `content` has every line of this file, in the same order."""
    if path.stat().st_size > len(content):
        return False
    old, lines = path.read_bytes(), iter(content.splitlines())
    return old == content or all(line in lines for line in old.splitlines())


def is_as_written(path: Path, digests: set[str]) -> bool:
    """Whether nobody has edited a file, given what its manifest says of it."""
    if not digests:
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() in digests


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def keep(path: Path, undo: ExitStack) -> Path:
    """Copy a file to NAME.bak, or NAME.2.bak and so on, unless one of those is the same already."""
    for number in itertools.count(1):
        copy = path.with_name(f"{path.name}{f'.{number}' * (number > 1)}{KEPT}")
        if not os.path.lexists(copy):
            duplicate(path, copy)
            undo.callback(_drop_spare, copy, path)
            break
        if not copy.is_symlink() and copy.is_file() and _same(path, copy):
            break
    return copy


def kept_copies(path: Path) -> list[Path]:
    """The copies that `keep` has made of a file."""
    name = glob.escape(path.name)
    return [*path.parent.glob(name + KEPT), *path.parent.glob(f"{name}.[0-9]*{KEPT}")]


def duplicate(path: Path, copy: Path) -> None:
    """Give a file a second name. That takes no space, and its owner and permissions stay."""
    try:
        os.link(path, copy)
    except OSError:  # a memory stick or a phone has no hard links
        with _scratch(copy.parent) as partial:
            write_new(partial, path.read_bytes(), private=True)
            with suppress(OSError):  # and may have no permissions
                shutil.copystat(path, partial)
            partial.replace(copy)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other groupsig processes from changing its files meanwhile."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        import filelock
    except ImportError:  # scripts/measure.py runs with nothing installed
        filelock = None  # type: ignore[assignment]
    if filelock is None:
        yield
        return
    try:
        held = filelock.FileLock(folder / _LOCK).acquire(timeout=_LONGEST_WAIT)
    except filelock.Timeout:
        raise OutputError(f"another groupsig is still writing into {folder}") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # filelock notices a lock file that has gone, and tries again
                (folder / _LOCK).unlink()


def _same(path: Path, copy: Path) -> bool:
    filecmp.clear_cache()
    return filecmp.cmp(path, copy, shallow=False)


def _drop_spare(copy: Path, path: Path) -> None:
    """After a failure. Ctrl-C may come just after the original has gone, so look first."""
    with suppress(OSError):
        if _same(path, copy):
            copy.unlink()


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    path = folder / f".groupsig-{os.urandom(6).hex()}.partial"
    try:
        yield path
    finally:
        with suppress(OSError):
            path.unlink()


@contextmanager
def _as_output_error(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write {os.fspath(path)}: {error.strerror or error}") from error
