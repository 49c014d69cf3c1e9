"""Run notebooks top to bottom, each in a fresh kernel on a temporary copy of notebooks/.

With --write, store the new outputs in the notebooks, tidied for committing.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import student_copy
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from groupsig.core.files import write_atomically

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "notebooks"
SECONDS_PER_CELL = 900
LARGEST_NOTEBOOK = 1_000_000  # bytes, outputs included
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def execute(notebook: NotebookNode, folder: Path) -> None:
    # With no folders to search, Jupyter takes this very Python, not a kernel the user registered.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if sys.platform != "win32":  # socket files in a private folder, where TCP would be unencrypted
        kernel.transport, kernel.ip = "ipc", str(folder.parent / "kernel")
    client = NotebookClient(
        notebook,
        km=kernel,
        timeout=SECONDS_PER_CELL,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
    )
    client.execute(cleanup_kc=True)


def tidy(notebook: NotebookNode) -> None:
    """Drop what says only when and where it ran: progress bars, sliders and timestamps."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _is_progress(output)]


def _is_progress(output: NotebookNode) -> bool:
    if output.output_type == "stream":
        return all("%|" in line or not line.strip() for line in output.text.splitlines())
    return "application/vnd.jupyter.widget-view+json" in output.get("data", {})


def objections(text: str, scratch: Path) -> list[str]:
    """Why a notebook with this text should not be committed."""
    found = []
    if len(text) > LARGEST_NOTEBOOK:
        found.append(f"it has {len(text):,} bytes, and the limit is {LARGEST_NOTEBOOK:,}")
    for folder in (ROOT, Path.home(), Path(sys.prefix), scratch.parent):
        path = folder / "x"  # on Windows, print, a string's repr and a Path's repr all differ
        spellings = (str(path), repr(str(path))[1:-1], path.as_posix())
        inside = [json.dumps(each, ensure_ascii=False)[1:-2] for each in spellings]
        if any(o + each in text for o in " '\"(=" for each in inside):  # not by chance, in an image
            found.append(f"it shows a path of this machine, under {folder}")
    return found


def run(path: Path, *, write: bool) -> list[str]:
    """Run one notebook, and return what is wrong with it."""
    text = path.read_text(encoding="utf-8")
    notebook = nbformat.reads(text, as_version=4)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            execute(notebook, shutil.copytree(path.parent, Path(scratch, "notebooks")))
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            return [str(error)]
    if write:
        tidy(notebook)
        text = nbformat.writes(notebook) + "\n"
    problems = objections(text, Path(scratch))
    if write and not problems:
        write_atomically(path, text.encode(), superseded=lambda _: True)  # only outputs change
    return problems


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="part of a notebook's file name")
    parser.add_argument("--write", action="store_true", help="store the outputs")
    options = parser.parse_args(arguments)

    paths = []
    for name in options.names or [""]:
        matches = [path for path in sorted(FOLDER.glob("*.ipynb")) if Path(name).name in path.name]
        if not matches:
            parser.error(f"no notebook matches {FOLDER / f'*{name}*'}")
        paths += matches

    status = 0
    for path in dict.fromkeys(paths):
        start = time.monotonic()
        problems = run(path, write=options.write)
        verdict = "FAILED" if problems else "written" if options.write else "ok"
        print(f"{path.name}: {verdict} ({time.monotonic() - start:.0f} s)", flush=True)
        for problem in problems:
            print(problem, file=sys.stderr)
            status = 1
    if options.write and {student_copy.SOLUTIONS, student_copy.STUDENTS} & set(paths):
        student_copy.write()  # which leaves out the outputs that show answers
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
