"""What a board's console adds to a program's output: time stamps, tags, start-up and crashes.

Lines are emptied and never removed, so that each keeps its number.
"""

import re
from itertools import islice, pairwise

from groupsig.timings.document import Document, shorten
from groupsig.timings.matching import is_known_word
from groupsig.timings.notation import TIME_STAMP, Kind, shape_of
from groupsig.timings.tables import headings

_STAMP = re.compile(f"^{TIME_STAMP}{{1,2}}", re.M)  # the serial monitor's, then the board's
# ESP-IDF's "I (310) tag: message", perhaps behind the stamp of a serial monitor.
_TAGGED = re.compile(rf"{TIME_STAMP}?[IWED] \(\d+\) ([\w.-]+): ?(.*)")
_SYSTEM_TAG = re.compile(
    r"boot(\.\w+|_comm)?|cpu_start|app_(start|init)|main_task|heap_init|spi_flash|qio_mode|"
    r"esp_(image|psram|netif_\w+|core_dump_\w+)|efuse(_init)?|sleep(_gpio)?|gpio|coexist|"
    r"system_api|task_wdt|wifi(_init)?|phy(_init)?"
)
_START_UP = re.compile(
    r"ets \w{3} +\d|ESP-ROM:|Build:\w{3} +\d|(rst|load|clk_drv|Saved PC|SPIWP):0x|configsip: |"
    r"mode:[DQ](IO|OUT)|entry 0x|ho \d+ tail \d"
)
_CRASH = re.compile(
    r"Guru Meditation Error|abort\(\) was called|assert failed: |\*\*\*ERROR\*\*\* A stack|"
    r"(E BOD: |E \(\d+\) \w+: )?Brownout detector was triggered|E \(\d+\) task_wdt: Aborting|"
    r"Backtrace: ?0x|Rebooting\.\.\.|Segmentation fault( \(core dumped\)|: 11)?$"
)
_DUMP = re.compile(
    r"Core +\d register dump|[A-Z][A-Z\d/]* *: 0x[\da-f]{8}\b|Stack memory:|ELF file SHA256|"
    r"[\da-f]{8}: 0x|(--- )?0x[\da-f]{8}: "
)
# Looking for these takes a small part of the time that going through the lines does.
_CLUES = (r"\(\d+\) [\w.-]+:", ":0x", "Guru", "Rebooting", "Brownout", "Segmentation")
_TIMED = re.compile(r"([^\s,]+ ){1,3}[\d.,]+ ?(ns|[uµμ]s|ms|s|cycles)")


def program_output(doc: Document) -> str:
    """The text, as the program that was measured printed it."""
    text = doc.text
    if any(clue.lstrip("\\")[0] in text and re.search(clue, text) for clue in _CLUES):
        text = "\n".join(_untagged(doc, _without_system_lines(doc, text.split("\n"))))
    # Left in, each line's stamp would be a label, and make a series of its own.
    lines = sample(text)
    if 2 * sum(bool(_STAMP.match(line)) for line in lines) > len(lines) and not _heads_stamps(doc):
        doc.note("the time stamps that begin the lines are left out")
        text = _STAMP.sub("", text)
    return text


def sample(text: str) -> list[str]:
    """Some of the first lines that have a digit, and are no comment."""
    lines = text[: 2**20].split("\n", 2000)[:2000]
    body = (line[:5000] for line in lines if not line.lstrip().startswith("#"))
    return list(islice((line for line in body if re.search("[0-9]", line)), 300))


def _without_system_lines(doc: Document, lines: list[str]) -> list[str]:
    skipped, crashes, crashing = [], [], False
    for i, line in enumerate(lines):
        start = stamp.end() if (stamp := _STAMP.match(line)) else 0
        if _CRASH.match(line) or _CRASH.match(line, start):
            if not crashing:
                crashes.append(i + 1)
            system = crashing = True
        elif tagged := _TAGGED.match(line):
            # A program may well time its own "boot: 70 ms".
            system = bool(_SYSTEM_TAG.fullmatch(tagged[1])) and not _is_result(tagged[2])
        else:
            system = bool(_START_UP.match(line, start) or (crashing and _DUMP.match(line, start)))
        if system:
            skipped.append(i + 1)
            lines[i] = ""
        elif line[start:].strip():
            crashing = False
    doc.skipped(skipped, "the system's own messages")
    if crashes:
        again = f" (one of {len(crashes)} crashes)" if crashes[1:] else ""
        doc.warn(f"the program crashed here{again}, so runs may be missing", crashes[0])
    return lines


def _untagged(doc: Document, lines: list[str]) -> list[str]:
    """Drop a tag that tells no results apart, and is not their name."""
    tagged = {i: found for i, line in enumerate(lines) if (found := _TAGGED.match(line))}
    tags = {found[1] for found in tagged.values() if re.search("[0-9]", found[2])}
    if len(tags) != 1:
        return lines
    tag = tags.pop()
    own = {i: found for i, found in tagged.items() if found[1] == tag}
    if is_known_word(tag) or any(_kind(found[2]) == Kind.FIGURE for found in own.values()):
        return lines
    doc.facts["log_tag"] = tag
    doc.note(f"the tag {shorten(tag)} is left out (--scheme, --operation)")
    for i, found in own.items():
        lines[i] = lines[i][: found.start(1)] + found[2]
    return lines


def _is_result(message: str) -> bool:
    return _kind(message) in (Kind.FIGURE, Kind.GAP) or bool(_TIMED.fullmatch(message.strip()))


def _kind(message: str) -> Kind:
    return shape_of(message.strip()).kind


def _heads_stamps(doc: Document) -> bool:
    """Say whether a header such as "uptime sign_ms" makes the time stamps a column."""
    for above, line in pairwise(filter(str.strip, doc.head.split("\n"))):
        if _STAMP.match(line):
            names = re.findall(r"[^\s,;|]+", above)
            named = bool(names) and headings.parse(names[0]).role == "timestamp"
            return named and not _STAMP.match(above) and len(above.split()) == len(line.split())
    return False
