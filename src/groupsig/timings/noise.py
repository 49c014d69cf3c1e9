"""Stage 2: what a console adds to a program's output goes, once, before any reader sees it.

That is colours, stamps, tags, start-up and crash text, and the line in which a capture was cut.
Lines are emptied and never removed, so that each keeps its number.
"""

import re

from groupsig.timings import durations
from groupsig.timings.document import Document, Lines, shorten
from groupsig.timings.words.notation import TIME, TIME_UNIT, Kind, outlines, shape_of
from groupsig.timings.words.vocabulary import named

_CONTROL_CODES = re.compile(r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\][^\x07\n]{0,200}\x07)|[\0\x1a]")

_DATE = r"(?:\d{4}[-/.]\d\d[-/.]\d\d|\d\d[-/.]\d\d(?:[-/.]\d{2,4})?|[A-Z][a-z]{2} [ \d]\d)"
_WHEN = rf"(?:{_DATE}[ T_])?\d\d?:\d\d:\d\d(?:[.,:]\d+){{0,2}}(?:Z|[-+]\d\d:?\d\d| [AP]M)?"
_LEVEL = r"(?:INFO|DEBUG|WARN(?:ING)?|ERROR|TRACE|NOTICE)"
# The serial monitor's stamp, the board's, or both. One before a delimiter is a column of a table.
_STAMP = re.compile(
    rf"(?:{_WHEN}(?: -?>|:| -(?= )| \|(?= {_LEVEL}))? (?! *[,;|\t])"
    rf"|\[(?:{_WHEN}| *\d+[:.][\d:., -]+)\](?! *[,;|\t\]]) ?|\d\d> |\[(?i:{_LEVEL}) *\] ){{0,3}}"
)
# What a logging library puts next, which ends in a tag.
_TAG = re.compile(
    "(?:"
    + "|".join(
        (
            r"[EWIDV] (?:\([\d:. -]+\) )?([\w.-]+):",  # ESP-IDF
            r"[EWIDV] \([\d:. -]+\)",
            r"\[ *\d+\]\[[EWIDV]\]\[[^\]]+\] [\w:~]+\(\):(?: \[(\w+)\])?",  # Arduino's log_i
            r"<(?:inf|dbg|wrn|err|info|debug|warning|error)> ([\w.-]+):",  # Zephyr, Nordic
            r" *\d+ +\d+ [EWIDV] ([^:]{1,40}?) *:",  # logcat
            r"[EWIDV]/([^:(]{1,40}?) *(?:\( *\d+\))?:",
            r" *\d+-\d+ +(\S+) +[\w.]+ +[EWIDV] ",  # Android Studio
            rf"{_LEVEL}:([\w.]+):(?=\S)",  # Python's logging
            rf"([\w.]+) - {_LEVEL} -",
            rf"{_LEVEL} *\| [\w.<>:]+ -",
            rf"{_LEVEL}(?::| -| +(?=[^\s,;|]))",
        )
    )
    + ") ?"
)
_SYSTEM_TAG = re.compile(
    r"boot(\.\w+|_comm)?|cpu_start|app_(start|init)|main_task|heap_init|spi_flash|qio_mode|pm|"
    r"esp_(image|psram|netif_\w+|core_dump_\w+)|efuse(_init)?|sleep(_gpio)?|gpio|coexist|"
    r"system_api|task_wdt|wifi(_init)?|phy(_init)?|\w+_psram"
)
_START_UP = re.compile(
    r"ets \w{3} +\d|ESP-ROM:|Build:\w{3} +\d|(rst|load|clk_drv|Saved PC|SPIWP):\dx|configsip: |"
    r"mode:[DQ](IO|OUT)|entry \dx|ho \d+ tail \d|\*\*\* Booting |"
    r"--- (\dx|(esp-)?idf[-_]monitor|Quit:|(Mini)?[Tt]erm(inal)? on|Available filters|More details|"
    r"Warning|Error|Waiting for|exit)|"
    r" *--- (PASS|FAIL|SKIP): Test|\[( +OK | +PASSED +|=+|-+)\] |"  # how long a unit test took
    r"(ok|FAIL) *\s\S+\s+([\d.]+s|\(cached\))(\s+(\[no |cover).*)?$|"
    r" *(Compiling|Finished|Running|Downloaded|Downloading) (\S+ v\d|.*target|.*\(target|.*\.rs )"
)
_BOOTS = re.compile(r"I \(.*\) (boot|cpu_start|heap_init)[:.]|rst:|entry ")
_PROGRAM_STARTS = re.compile(r"Calling app_main\(\)|Starting scheduler on")
_CRASH = re.compile(
    r"Guru Meditation Error|abort\(\) was called|assert failed: |\*\*\*ERROR\*\*\* A stack|"
    r"ESP_ERROR_CHECK failed|(E BOD: |E \(\d+\) \w+: )?Brownout detector was triggered|"
    r"E \(\d+\) task_wdt: Aborting|Backtrace: ?\dx|Rebooting\.\.\.|.*ZEPHYR FATAL ERROR|"
    r"Segmentation fault( \(core dumped\)|: \d\d)?$|Traceback \(most recent call last\)"
)
_DUMP = re.compile(
    r"Core +\d register dump|[A-Z][A-Z\d/]* *: \dx[\da-f]{8}\b|Stack memory:|ELF file SHA|"
    r"[\da-f]{8}: \dx|\dx[\da-f]{8}: |Debug exception reason|(file: \"|func: |expression: )|"
    r" +File \".*\", line \d"
)
_FILLER = re.compile(
    r"(?<![\d.])\.{2,}+(?=\d)|"  # dots that lead the eye to a figure
    r"\((?:h:m)?m:ss\.mmm\)|"  # Node.js's legend of a duration
    rf"\(?{TIME.pattern}(?: x[\d.]+)? (?:from|since) (?:start|boot|reset)\b\)?|"
    rf"{TIME.pattern} / \d+ =(?= \d)"  # the working of "1230 ms / 100 = 12.3 ms"
)
_UNIT_IN_BRACKETS = re.compile(rf"([:=] *\d[\d.,]*) ?[(\[]({TIME_UNIT})[)\]]")  # "sign = 70[ms]"


def program_output(doc: Document, text: str) -> Lines:
    """The lines, as the program that was measured printed them."""
    if any(code in text for code in "\x1b\0\x1a"):
        text = _CONTROL_CODES.sub("", text)
    texts = text.split("\n")
    doc.written, doc.ends_open = texts, bool(texts[-1].strip())
    lines = Lines(texts)
    for number in lines.where(str.isspace):
        lines[number] = "" if lines[number].isspace() else lines[number]  # it saw only the start
    for number in lines.where(_FILLER.search):
        lines[number] = _FILLER.sub(lambda found: " " * len(found[0]), lines[number]).rstrip(" ")
    for number in lines.where(_UNIT_IN_BRACKETS.search):
        lines[number] = _UNIT_IN_BRACKETS.sub(r"\1 \2", lines[number])
    durations.to_seconds(lines)
    if stamped := lines.where(_stamp_length):
        doc.note("the time stamps that begin the lines are left out", stamped[0])
        lengths = list(map(_stamp_length, lines.outlines))
        for number in stamped:
            lines.texts[number] = lines[number][lengths[lines.codes[number]] :].rstrip(" ")
        lines = Lines(lines.texts[1:])
    _drop_system_lines(doc, lines)
    lines = _without_tags(doc, lines)
    _drop_cut_line(doc, lines)
    return lines


def _stamp_length(outline: str) -> int:
    found = _STAMP.match(outline[:200] + " ")
    return found.end() if found else 0


def _is_result(message: str) -> bool:
    """A program may well time its own "boot: 70 ms"."""
    words = message.split()
    ends_in_time = 0 < len(words) <= 5 and any(
        TIME.fullmatch(" ".join(words[-count:])) for count in (1, 2)
    )
    return ends_in_time or shape_of(message.strip()).kind in (Kind.FIGURE, Kind.GAP)


def _is_system(outline: str) -> bool:
    if _START_UP.match(outline) or _DUMP.match(outline) or _CRASH.match(outline):
        return True
    tagged = _TAG.match(outline)
    is_complaint = re.match(r"[EW] \(|<(wrn|err)", outline) and not re.search("fail|[,;]9", outline)
    is_complaint = is_complaint and not TIME.search(outline)
    system = tagged and (is_complaint or _SYSTEM_TAG.fullmatch(_tag(tagged)))
    return bool(tagged and system and not _is_result(outline[tagged.end() :]))


def _drop_system_lines(doc: Document, lines: Lines) -> None:
    system = set(lines.where(_is_system))
    # From the boot loader's first line to the program's start, every component reports itself.
    for start in lines.where(_PROGRAM_STARTS.search):
        first = start
        for number in range(start - 1, 0, -1):
            text = lines[number]
            if _PROGRAM_STARTS.search(text) or (
                text and number not in system and not _TAG.match(text)
            ):
                break
            first = number if _BOOTS.match(text) else first
        system.update(range(first, start + 1))
    crashes, last = [], -10
    for number in lines.where(_CRASH.match):
        if not all(n in system or not lines[n] for n in range(max(last, 0), number)) or last < 0:
            crashes.append(number)
        last = number
    doc.skipped((number for number in system if lines[number]), "the system's own messages")
    for number in system:
        lines[number] = ""
    if crashes:
        again = f" (one of {len(crashes)} crashes)" if crashes[1:] else ""
        doc.warn(f"the program crashed here{again}, so runs may be missing", crashes[0])


def _tag(found: re.Match[str]) -> str:
    return found[found.lastindex] if found.lastindex else ""


def _without_tags(doc: Document, lines: Lines) -> Lines:
    """A tag stays, as the start of the label, if it tells results apart or is their name."""
    tagged = lines.where(_TAG.match)
    if not tagged:
        return lines
    parts = {n: (_tag(m), lines[n][m.end() :]) for n in tagged if (m := _TAG.match(lines[n]))}
    shapes = outlines([message for _, message in parts.values()])
    timed = {s for s in set(shapes) if TIME.search(s[:2000]) or re.search(r'([,;|\t]|":) ?\d', s)}
    bare = {s for s in set(shapes) if TIME.fullmatch(s.strip()) or not s.strip(" 9.")} - {""}
    # A warning may mention a time, and is no result for that.
    own = ("" if lines[n].startswith(("E (", "W (")) else tag for n, (tag, _) in parts.items())
    pairs = {(tag, shape) for tag, shape in zip(own, shapes, strict=True) if tag}
    tags = {tag for tag, shape in pairs if shape in timed}
    tags = tags or {tag for tag, shape in pairs if "9" in shape}
    kept = {tag for tag in tags if len(tags) > 1 or named(tag)}
    labelled = {tag for tag, shape in pairs if shape in timed - bare}
    kept |= {tag for tag, shape in pairs if shape in bare} - labelled
    if dropped := sorted(tags - kept - {""}):
        doc.facts["log_tag"] = dropped[0]
        doc.note(f"the tag {shorten(dropped[0])} is left out (--scheme, --operation)")
    for number, (tag, message) in parts.items():
        lines.texts[number] = f"{tag}: {message}" if tag and tag in kept else message
    return Lines(lines.texts[1:])


def _drop_cut_line(doc: Document, lines: Lines) -> None:
    """A last line with no line end, which is the start of earlier lines, was cut.

    If it lacks only digits, its series must show that: `series/samples.py`.
    """
    last = len(lines.texts) - 1
    if not doc.ends_open or len(lines[last]) > 2000 or not lines[last]:
        return
    start = re.sub(r"[9.]+", "9", lines.outlines[lines.codes[last]].rstrip())
    earlier = (lines.outlines[code] for code in lines.codes[max(last - 500, 1) : last])
    whole = [re.sub(r"[9.]+", "9", outline[:2000].rstrip()) for outline in earlier]
    rests = [outline[len(start) :] for outline in whole if outline.startswith(start)]
    if len(set(rests)) == 1 and re.search(r"[^\W\d]|^\D.*9", rests[0]) and rests[0] != ",9":
        doc.warn("the last line is cut short, and is left out", last)
        lines[last] = ""
        doc.ends_open = False
