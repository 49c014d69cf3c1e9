"""Fuzz groupsig's decoders and readers with atheris (`pip install atheris`; no Windows).

    python scripts/fuzz.py TARGET... DIR [--seconds N]

DIR keeps the corpus, and under findings/ one input and traceback for each place that failed.
A finding is an error that is no `GroupsigError`, an accepted forgery, or an input that takes ten
seconds. The run goes on after one. scripts/fuzz_targets/ has the targets.
"""

import argparse
import hashlib
import json
import logging
import os
import random
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

SLOW = 10  # seconds of CPU for one input
ODD_VALUES: list[Any] = [
    None,
    True,
    0,
    1,
    -1,
    2,
    16384,
    2**53,
    1e308,
    "",
    "00",
    "01",
    "-1",
    "ff" * 99,
]
ODD_VALUES += ["\ud800", "1" + "0" * 5000, [], {}, [[]], ["00"], {"int": "0x" + "f" * 99}]


class TooSlow(BaseException):
    """No `except Exception` may take this for bad input."""


def mutated(data: bytes, dice: random.Random, mutate: Callable[[bytes], bytes]) -> bytes:
    """Mostly keep a length or a JSON structure, or the first check would turn every input away."""
    if dice.random() < 0.85:
        with suppress(ValueError, RecursionError, IndexError):
            return _mutated_json(json.loads(data), dice, mutate)
    choice = dice.random()
    if choice < 0.25 and data:  # a field that is 0, 1, negative or too large
        size = dice.choice((1, 2, 4, 8, 9, 16, 17, 32, 33, 64, dice.randint(1, len(data))))
        start = dice.randrange(len(data))
        field = dice.choice((bytes(size), (1).to_bytes(size), b"\xff" * size))
        return (data[:start] + field + data[start + size :])[: len(data)]
    changed = mutate(data)
    return (changed + data[len(changed) :])[: len(data)] if choice < 0.6 else changed


def _mutated_json(document: Any, dice: random.Random, mutate: Callable[[bytes], bytes]) -> bytes:
    places = list(_places(document))
    (parent, key), (other, other_key) = dice.choice(places), dice.choice(places)
    choice = dice.random()
    if choice < 0.15:
        del parent[key]
    elif choice < 0.35:
        parent[key] = json.loads(json.dumps(other[other_key]))
    elif choice < 0.5 and isinstance(parent[key], str):
        parent[key] = mutate(parent[key].encode(errors="replace")).decode(errors="replace")
    elif choice < 0.65 and isinstance(parent[key], str):
        parent[key] = dice.choice("0f1") * len(parent[key])
    else:
        parent[key] = dice.choice(ODD_VALUES)
    return json.dumps(document).encode()


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def finding(door: Any, data: bytes) -> BaseException | None:
    """What went wrong, unless the door took the bytes or refused them properly."""
    from groupsig import GroupsigError

    try:
        door.enter(data)
    except GroupsigError:
        return None
    except (Exception, TooSlow) as error:
        return error
    return None


def keep(error: BaseException, door: Any, data: bytes, folder: Path) -> None:
    last = traceback.extract_tb(error.__traceback__)[-1]
    place = door.name.split()[0] if isinstance(error, AssertionError | TooSlow) else last.lineno
    path = folder / f"{type(error).__name__}-{Path(last.filename).stem}-{place}.txt"
    if not path.exists():
        print(f"Finding in {door.name}: {path}", flush=True)
        text = "".join([f"{door.name}\n", *traceback.format_exception(error)])
        path.write_bytes(text.encode(errors="backslashreplace"))
        path.with_name(f"{path.stem}.input").write_bytes(data)


def fuzz(atheris: Any, doors: list[Any], folder: Path, seconds: float) -> None:
    """An input is two bytes that choose a door, then the bytes for it. This ends the process."""
    corpus, findings = folder / "corpus", folder / "findings"
    for made in (corpus, findings):
        made.mkdir(parents=True, exist_ok=True)
    for number, door in enumerate(doors):
        seed = number.to_bytes(2) + door.seed
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    longest = 2 * max(len(door.seed) for door in doors) + 64
    end, tried = time.process_time() + seconds, 0

    def too_slow(*_: object) -> None:
        raise TooSlow

    def test(data: bytes) -> None:
        nonlocal tried
        door, tried = doors[int.from_bytes(data[:2]) % len(doors)], tried + 1
        if sys.platform != "win32":
            signal.signal(signal.SIGVTALRM, too_slow)
            signal.setitimer(signal.ITIMER_VIRTUAL, SLOW)
        if error := finding(door, data[2:]):
            keep(error, door, data[2:], findings)
        if time.process_time() > end:
            found = len(list(findings.glob("*.txt")))
            print(f"{tried} inputs at {len(doors)} doors; findings: {found}", flush=True)
            os._exit(1 if found else 0)  # libFuzzer would report any other exit as a crash

    def mutator(data: bytes, size: int, seed: int) -> bytes:
        body = mutated(
            data[2:], random.Random(seed), lambda part: atheris.Mutate(part, len(part) + 64)
        )
        return (data[:2].ljust(2, b"\0") + body)[:size]

    flags = [f"-max_len={longest}", f"-artifact_prefix={findings}{os.sep}", "-verbosity=0"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], test, custom_mutator=mutator)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", metavar="TARGET", nargs="+")
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--seconds", metavar="N", type=float, default=150, help="of CPU time")
    arguments = parser.parse_args()
    atheris = import_module("atheris")
    logging.disable()
    warnings.simplefilter("ignore")
    # Arithmetic is left out: its loops would cost most of the time, and guide nothing.
    arithmetic = ["groupsig.algebra.backends", "groupsig.algebra.primes"]
    with atheris.instrument_imports(include=["groupsig"], exclude=arithmetic):
        targets = import_module("fuzz_targets").TARGETS
        for name in set(arguments.names) - targets.keys():
            parser.error(f"there is no target {name!r}; choose from {', '.join(targets)}")
        scratch = arguments.folder / "scratch"
        scratch.mkdir(parents=True, exist_ok=True)
        doors = [door for name in arguments.names for door in targets[name](scratch)]
        for door in doors:  # loads what is imported on first use
            finding(door, door.seed)
    fuzz(atheris, doors, arguments.folder, arguments.seconds)


if __name__ == "__main__":
    main()
