"""The files that a phone needs. They are served to a room, or written for a static host."""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from groupsig.core.errors import ParameterError
from groupsig.core.files import data_folder
from groupsig.kit.parameters import choose
from groupsig.papers.plans import plans

PYODIDE = "314.0.8"
DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
"""Where Pyodide publishes itself. The phone fetches it, and groupsig never does."""
RUNTIME = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)

_PAGES = Path(__file__).parent / "pages"
_FOR_PHONES = ("index.html", "style.css", "phone.js", "charts.js", "worker.js")
_FOR_THE_PROJECTOR = ("room.html", "room.js")
_SOURCES = (
    "__init__.py",
    *(f"{package}/**/*.py" for package in ("core", "algebra", "kit", "schemes", "bench")),
    *(f"timings/{name}.py" for name in ("__init__", "schema")),
    *(f"papers/{name}.py" for name in ("__init__", "plans", "rounds", "demo_groups", "*/plan")),
    *(f"collect/{name}.py" for name in ("__init__", "phone")),
)


def files(
    papers: Iterable[str], runs: int, runtime: Path | None, *, room: bool
) -> dict[str, bytes]:
    """Each file by its name. With `room`, the page sends its results to where it came from."""
    chosen = [choose("paper", name, plans()) for name in dict.fromkeys(papers)]
    settings = {
        "papers": chosen,
        "runs": runs,
        "runtime": "runtime/" if runtime else DISTRIBUTION,
        "room": room,
    }
    pages = (*_FOR_PHONES, *(_FOR_THE_PROJECTOR if room else ()))
    return {
        **{name: (_PAGES / name).read_bytes() for name in pages},
        "settings.json": json.dumps(settings).encode(),
        "groupsig.zip": _package(chosen),
        **(_runtime(runtime) if runtime else {}),
    }


def _package(papers: list[str]) -> bytes:
    """The code, and the papers' tables, from which a plan may take its inputs."""
    root, packed = Path(__file__).parents[1], io.BytesIO()
    paths = {path.relative_to(root): path for pattern in _SOURCES for path in root.glob(pattern)}
    tables = (path for name in papers for path in data_folder().glob(f"published/{name}/*.csv"))
    paths |= {"_files/data" / path.relative_to(data_folder()): path for path in tables}
    with zipfile.ZipFile(packed, "w") as archive:
        for name, path in sorted(paths.items()):
            undated = zipfile.ZipInfo(f"groupsig/{name.as_posix()}")
            archive.writestr(undated, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _runtime(folder: Path) -> dict[str, bytes]:
    if absent := [name for name in RUNTIME if not (folder / name).is_file()]:
        raise ParameterError(
            f"{folder} lacks {', '.join(absent)}. --runtime takes the folder of Pyodide {PYODIDE}: "
            f"unpack its release, or what `npm pack pyodide@{PYODIDE}` gives."
        )
    return {f"runtime/{name}": (folder / name).read_bytes() for name in RUNTIME}
