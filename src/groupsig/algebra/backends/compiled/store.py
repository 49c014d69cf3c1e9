"""Getting a curve's code: from this process, from the cache on disk, or from a child process.

Stored code runs with the user's rights. So it is taken only from a folder that no one else can
write to, and only if it is sealed with a digest of itself and of all that it was made from.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import warnings
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock

from groupsig.algebra import backends
from groupsig.algebra.backends import Coordinates
from groupsig.algebra.backends.compiled.library import Library, host, portable_only
from groupsig.algebra.backends.recipes import Recipe
from groupsig.core.errors import Unsupported

MAX_FILES = 200  # in the cache; the oldest go first
MAX_SECONDS = 600  # for a child

_SOURCES = Path(backends.__file__).parent
# Read at import, so that it describes the code that runs here even if the files change later.
_VERSION = sha256(b"".join(map(Path.read_bytes, sorted(_SOURCES.rglob("*.py"))))).hexdigest()
_CHILD = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from groupsig.algebra.backends.compiled import child, store
job = pickle.load(sys.stdin.buffer)
print("\\nCODE", store.sealed(store.name_of(*job), child.tested_code(*job)).hex())
"""
_NO_CACHE = ImportError, OSError, RuntimeError  # the last is for a user with no home folder

_loaded: dict[str, Library] = {}
_lock = Lock()
if hasattr(os, "register_at_fork"):  # a fork must not inherit this lock, llvmlite's, or a pipe
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def library(recipe: Recipe, coordinates: Coordinates) -> Library | None:
    """The curve's code. If this machine can compile none: a warning with the reason, and None."""
    name = name_of(recipe, coordinates)
    with _lock:
        try:
            if name not in _loaded:
                _loaded[name] = Library(_read(name) or _compile(name, recipe, coordinates))
            return _loaded[name]
        except (ImportError, LookupError, OSError, RuntimeError) as error:
            reason, other = str(error), backends.interpreted(backends.backend()).name
            if _loaded:  # so llvm stays in use, and the interpreter's times would carry its name
                raise Unsupported(
                    f"the llvm backend could not compile this curve: {reason}; "
                    f"try again, or use backend={other!r}"
                ) from None
            backends.failures["llvm"] = reason
    message = f"the llvm backend does not work here, so the slower {other} is used: {reason}"
    warnings.warn(message, RuntimeWarning, stacklevel=2)
    return None


def name_of(recipe: Recipe, coordinates: Coordinates) -> str:
    return _digest(recipe, coordinates, portable_only(), _VERSION)


def sealed(name: str, code: bytes) -> bytes:
    return sha256(_digest(name, host()).encode() + code).digest() + code


def _digest(*facts: object) -> str:
    return sha256(repr(facts).encode()).hexdigest()[:24]


def _unsealed(name: str, data: bytes) -> bytes | None:
    return data[32:] if sealed(name, data[32:]) == data else None


def _compile(name: str, recipe: Recipe, coordinates: Coordinates) -> bytes:
    if not sys.executable or getattr(sys, "frozen", False) or not (_SOURCES / "law.py").is_file():
        raise RuntimeError("compiling needs a Python interpreter and groupsig's source files")
    path = [*sys.path, str(_SOURCES.parents[2])]
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _CHILD],
            input=pickle.dumps(path) + pickle.dumps((recipe, coordinates)),
            capture_output=True,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise RuntimeError(f"compiling took more than {MAX_SECONDS} seconds") from None
    _, found, output = done.stdout.rpartition(b"\nCODE ")
    if done.returncode or not found:
        last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(f"its self-test ended with status {done.returncode} {last}".strip())
    data = bytes.fromhex(output.split()[0].decode())
    if (code := _unsealed(name, data)) is None:
        raise RuntimeError("groupsig or llvmlite has changed since this process started")
    with suppress(*_NO_CACHE):  # without a cache, each process compiles for itself
        _write(name, data)
    return code


def _folder() -> Path:
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("GROUPSIG_CACHE") or user_cache_path("groupsig", False))
    (folder := folder / "compiled").mkdir(mode=0o700, parents=True, exist_ok=True)
    _require_private(folder.stat())
    return folder


def _require_private(status: os.stat_result) -> None:
    if hasattr(os, "geteuid") and (status.st_uid != os.geteuid() or status.st_mode & 0o022):
        raise PermissionError("someone else could have written to the cache")


def _path(name: str) -> Path:
    """Machines that share a home folder each have their own file."""
    return _folder() / f"{name}-{_digest(host())}.code"


def _read(name: str) -> bytes | None:
    with suppress(*_NO_CACHE):
        # Until a child has survived it, this process does not even import llvmlite.
        if any(_folder().glob(f"{name}-*.code")):
            with _path(name).open("rb") as file:
                _require_private(os.fstat(file.fileno()))
                return _unsealed(name, file.read())
    return None


def _write(name: str, data: bytes) -> None:
    path = _path(name)
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".code", delete=False) as file:
        file.write(data)
    Path(file.name).replace(path)
    files = sorted(path.parent.glob("*.code"), key=lambda each: each.stat().st_mtime)
    for old in files[:-MAX_FILES]:
        old.unlink()
