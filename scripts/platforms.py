"""Run the main job and the tests on Windows Python under Wine, or on arm64 under emulation.

    python scripts/platforms.py windows                  the main job, then every test
    python scripts/platforms.py arm64 -- -m pytest tests/algebra     any arguments of Python's

It needs Debian 12 on x86-64, with the packages qemu-user, wine, wine64 and
gcc-mingw-w64-x86-64-win32, and micromamba. The first call builds the other Python in
.platforms/, which takes a few minutes. Times that are measured there mean nothing.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from run import ROOT, SetupError
from wheels import PLATFORMS, resolve

# Wheels that were built from Rust load this function, which Wine 8 lacks.
PROCESS_PRNG = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE p, SIZE_T n) { return SystemFunction036(p, n); }
"""


class Python(NamedTuple):
    """Another platform's interpreter."""

    platform: str
    version: str
    build: Callable[[], None]
    command: list[str]
    packages: Path
    source: str  # the checkout's src/, as it names that folder
    environment: dict[str, str]


def call(*command: str | Path, **options: object) -> None:
    if not shutil.which(command[0]):
        raise SetupError(f"{command[0]} is not installed; see --help")
    if subprocess.run(command, **options).returncode:  # type: ignore[call-overload]
        raise SetupError(f"{shlex.join(map(str, command))} failed")


def windows(folder: Path) -> Python:
    home = folder / "python"
    environment = {
        "WINEPREFIX": str(folder / "wine"),
        "WINEPATH": f"Z:{home};Z:{home}/Library/bin",
        "WINEDEBUG": "-all",
        # Without the second, the module `platform` aborts in a query of the system.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;wbemprox=d",
    }

    def build() -> None:
        channel = ["--channel=conda-forge", "--platform=win-64"]
        call("micromamba", "create", "--yes", "--quiet", "--prefix", home, *channel, "python=3.12")
        dll = ["-shared", "-xc", "-", "-o", str(home / "bcryptprimitives.dll"), "-ladvapi32"]
        call("x86_64-w64-mingw32-gcc", *dll, input=PROCESS_PRNG.encode())
        # Wine 8 lacks CopyFile2 as well. The file is a hard link into micromamba's cache.
        source = (module := home / "Lib" / "shutil.py").read_bytes()
        module.unlink()
        module.write_bytes(source.replace(b'hasattr(_winapi, "CopyFile2")', b"False"))
        # Wine 8 poses as Windows 7, but its pipes are those of 10, so a process pool would hang.
        call("wine", "winecfg", "-v", "win10", env=os.environ | environment)

    command, packages = ["wine", str(home / "python.exe")], home / "Lib" / "site-packages"
    return Python("windows", "3.12", build, command, packages, f"Z:{ROOT}/src", environment)


def arm64(folder: Path) -> Python:
    root, apt = folder / "root", folder / "apt"
    launcher = root / "usr" / "bin" / "emulated-python"

    def build() -> None:
        for name in ("lists/partial", "archives/partial"):
            (apt / name).mkdir(parents=True)
        (apt / "status").touch()
        settings = ["APT::Architecture=arm64", "APT::Architectures=arm64", f"Dir::Cache={apt}"]
        settings += [f"Dir::State::Lists={apt}/lists", f"Dir::State::status={apt}/status"]
        get = ["apt-get", "-qq", *(f"-o{setting}" for setting in settings)]
        call(*get, "update")
        call(*get, "install", "-d", "--no-install-recommends", "python3.11", "libstdc++6")
        for package in (apt / "archives").glob("*.deb"):
            call("dpkg", "-x", package, root)
        # As its own `sys.executable`, this lets the interpreter start children.
        emulator = ["qemu-aarch64", "-cpu", "cortex-a72", "-L", str(root), "-0", str(launcher)]
        line = shlex.join([*emulator, str(launcher.with_name("python3.11"))])
        launcher.write_text(f'#!/bin/sh\nexec {line} "$@"\n', encoding="utf-8")
        launcher.chmod(0o755)

    packages = root / "usr" / "lib" / "python3" / "dist-packages"
    # Playwright starts Node.js, and only this machine's own runs without the emulator.
    node = {"PLAYWRIGHT_NODEJS_PATH": f"{sysconfig.get_path('platlib')}/playwright/driver/node"}
    return Python("linux-arm64", "3.11", build, [str(launcher)], packages, f"{ROOT}/src", node)


def set_up(python: Python, folder: Path) -> None:
    """Build it, unless that was done for the same pins."""
    record, pins = folder / "constraints.txt", (ROOT / "constraints.txt").read_bytes()
    if not (record.exists() and record.read_bytes() == pins):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        python.build()
        platform = PLATFORMS[python.platform]
        versions, _ = resolve(platform, python.version, folder)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
        pip += ["--upgrade", f"--target={python.packages}", *platform.pip_options(python.version)]
        call(*pip, *(f"{name}=={version}" for name, version in versions.items()))
        record.write_bytes(pins)
    (python.packages / "groupsig.pth").write_text(python.source, encoding="utf-8")


def run(python: Python, *arguments: str, folder: Path) -> int:
    """Through pipes, since under Wine Python does not start with a file as a standard stream."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    with subprocess.Popen(
        [*python.command, *arguments],
        cwd=folder,
        env=inherited | python.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        while output := os.read(process.stdout.fileno(), 4096):
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return process.returncode


def main(words: list[str]) -> int:
    known = {"windows": windows, "arm64": arm64}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("platform", choices=known)
    parser.add_argument("arguments", nargs="*", help="run Python with these, in the checkout")
    options = parser.parse_args(words)
    folder = ROOT / ".platforms" / options.platform
    python = known[options.platform](folder)
    try:
        set_up(python, folder)
    except SetupError as error:
        print(error, file=sys.stderr)
        return 2
    if options.arguments:
        return run(python, *options.arguments, folder=ROOT)
    with tempfile.TemporaryDirectory() as away:
        job = run(python, "-m", "groupsig", "reproduce", "--quick", folder=Path(away))
    return max(job, run(python, "-m", "pytest", folder=ROOT), key=abs)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
