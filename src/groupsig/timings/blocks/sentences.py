"""One line of a log, such as `Run 3: sign 70 ms, verify 90 ms`, taken apart into records.

The figures are found first, then counts, counters and `key=value` pairs. Labels are what is left.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from groupsig.timings.words import headings
from groupsig.timings.words.notation import (
    PLUS_MINUS,
    TIME_UNIT,
    Kind,
    collapsed,
    roughly,
    shape_of,
)
from groupsig.timings.words.units import noun_in, parse_unit
from groupsig.timings.words.vocabulary import GOOD, HUMP, RATE, names_operation

NUMBER = r"[-+−]?(?:\d+(?:[.,'’]\d+)*|\.\d+)(?:e[-+]?\d+)?"
COUNTER = re.compile(
    r"(?i)[\[(]?(?:\b(?:run|iter|iteration|trial|round|sample|rep|attempt)[ _]?[#:=]? ?|#)"
    r"(\d+)(?:(?:/| of )\d+)?\b[\])]?|[\[(](\d+)(?:/\d+[\])]|\])|^(\d{1,3})[:.)] "
)

SAMPLES = re.compile(
    rf"(?P<label>[^:=]+)[:=] \[?(?P<samples>{NUMBER}(?:[,;] {NUMBER}){{2,}})\]? ?"
    rf"(?P<unit>{TIME_UNIT})?"
)

_SPREAD = rf"(?: ?\(?{PLUS_MINUS} ?{NUMBER} ?(?:%|{TIME_UNIT})?\)?)?"
_GROUPED = r"(?:(?<=[:=] )|(?<=took ))\d{1,3}(?: \d{3})+(?:[.,]\d+)?"
_FIGURE = re.compile(
    rf"(?<![\w.])(?<!\w-)(?:[<>~≈] ?)?(?:{_GROUPED}|{NUMBER})(?:[-–]{NUMBER})?(?: ?(?-i:[kM]) )?"
    rf"(?: ?{PLUS_MINUS} ?{NUMBER})? ?(?P<unit>{TIME_UNIT}){_SPREAD}",
    re.I,
)
_KEY = r"[^\W\d][\w./-]*(?: ?[(\[][^()\[\]]{1,12}[)\]])?"
_PAIR = re.compile(
    rf"(?<![\w.])(?P<key>{_KEY})(?P<mark> ?= ?|: ?| (?=[-\d]))(?P<value>\"[^\"]*\"|"
    rf"{NUMBER}(?: ?(?:[kKMG]i?B|B|bytes|bits?|[kMG]Hz|%|[mµun]?[JWV]|mA|°C)\b)?(?![\w.]|:\d)|"
    r"[^\s,;|()]+)"
)
_COUNT = re.compile(
    r"(?i)(?P<of>\b(?:over|of|across|from|for|per) |(?<=\0) ?/ ?)?"
    r"(?<![\w.-])(?P<count>\d[\d,]*) ?(?P<what>runs|"
    r"samples|trials|repetitions|executions|iterations|iters|ops|operations|times|rounds|calls|"
    r"loops|signatures|signs|verifications|x(?= [a-z]))\b(?!/| per)|"
    r"(?<!\w)[x×] ?(?P<times>\d+)(?![\w.,/])|(?<=: )(?P<done>\d+)(?= in )"
    r"|(?<=[a-z] )of (?P<runs>\d+)(?=\))"
)
# Ratios, other rates, and what Python's timers say of their method.
_ASIDES = re.compile(
    r"\(?(?<![\w.])[-+]?[\d.,]+ ?(?:%|[x×](?: faster| slower)?|[kKMG]i?B/s)(?!\w)\)?|"
    r"(?<= )[\d.]+(?: (?:bytes )?per second|/s\b)|(?:free )?heap \d+(?: bytes)?(?: free)?|"
    r"best of \d+|\(mean \S+ std\. dev\.|\d+ loops? each\)|level=\w+"
)
_LINKS = re.compile(
    r"(?i)(?:^| )(?:in|is|was|at|for|needs?|x|@|completed|finished|done|after|about|takes|took)$|"
    r"^(?:to|for|did|the|each|per \w+|on average)\b"
)
_MIN = re.compile(r"(?i)(?<![a-z])(min|minimum|fastest|best\W*$)(?![a-z])")
_FAILURE = re.compile(r"(?i)\b(fail(ed|ure)?|error|timed out|invalid)\b|[✗❌]")
# More digits than a version or a size has, so a measurement of some kind.
_LEFT_OVER = re.compile(r"(?<![\w.=-])(?:\d+\.\d{3,}|\d{4,}\.\d+)(?![\d.])|±")
_EDGES = " :=,;|-–.@*/·"
_TAKEN = "\0"  # stands for each character that has been understood

Record = dict[str, str]


class Unclear(Exception):
    """What is in doubt about a line."""


class _Figure(NamedTuple):
    start: int
    end: int
    unit: str  # as written beside it, if it is


class _Plan(NamedTuple):
    words: Record
    places: dict[str, slice]  # of the figure and the counter


def has_time(line: str) -> bool:
    """It has a time with its unit, or a number under a name such as time_us or "Sign (ms)"."""
    return _has_time(collapsed(line))


@lru_cache(maxsize=4096)
def _has_time(outline: str) -> bool:
    if listed := SAMPLES.fullmatch(outline):
        return bool(
            listed["unit"]
            or headings.says_time(listed["label"])
            or _unit_in(headings.parse(listed["label"]))
        )
    if any(parse_unit(found["unit"]) for found in _FIGURE.finditer(outline)):
        return True
    return any(_measures(found) for found in _PAIR.finditer(outline) if found["mark"] != " ")


def ends_in_only_time(line: str) -> bool:
    found = list(_FIGURE.finditer(line))
    return len(found) == 1 and not line[found[0].end() :].strip(_EDGES)


def _measures(pair: re.Match[str]) -> bool:
    heading, shape = headings.parse(pair["key"]), shape_of(pair["value"])
    unit = heading.unit
    timed = unit.timed if unit else headings.says_time(pair["key"])
    timed = timed and pair["key"].lower() != "clock"
    return heading.measures and timed and shape.kind == Kind.FIGURE and not shape.unit


def records(line: str) -> list[Record]:
    """A record for each figure of the line."""
    if listed := SAMPLES.fullmatch(line):
        heading = headings.parse(listed["label"])
        unit = listed["unit"] or _unit_in(heading)
        label = _words(heading.text if heading.role else heading.label)
        samples = re.split("[,;]? ", listed["samples"])
        return [{"what": label, "time": sample, "unit": unit} for sample in samples]
    # Lines that differ only in their figures and counters have one plan.
    masked = COUNTER.sub(_nines, _FIGURE.sub(_nines, line))
    found = [plan.words | {k: line[at] for k, at in plan.places.items()} for plan in _plans(masked)]
    return _with_count(line, found) if len(found) > 1 else found


def _nines(found: re.Match[str]) -> str:
    return re.sub(r"\d", "9", found[0])


def _with_count(line: str, found: list[Record]) -> list[Record]:
    """A rate shows whether the time beside it is one operation's, or that of a counted loop."""
    units = [(shape_of(record["time"]).unit, record) for record in found]
    times = [r for unit, r in units if unit and unit.metric == "time" and not r["statistic"]]
    rates = [r for unit, r in units if unit and unit.metric == "rate"]
    if len(times) != 1 or len(rates) != 1 or times[0]["what"] != rates[0]["what"]:
        return found
    count = roughly(times[0]["time"]) * roughly(rates[0]["time"])
    if count < 1.5:
        times[0]["statistic"] = "mean" * ("iterations" in times[0])
        return found
    for written in re.findall(r"(?<![\w.-])\d[\d,]*(?![\w.])", line):
        if abs(roughly(written) / count - 1) < 0.05:
            what = _words(re.sub(rf"(?<![\w.-]){written}\b|\boperations\b", "", times[0]["what"]))
            times[0]["statistic"] = "total"
            return [record | {"what": what, "iterations": written} for record in found]
    return found


@lru_cache(maxsize=4096)
def _plans(line: str) -> list[_Plan]:
    text, shared, places = line, dict[str, str](), dict[str, slice]()

    def take(start: int, end: int) -> None:
        nonlocal text
        text = text[:start] + _TAKEN * (end - start) + text[end:]

    figures = [_Figure(*found.span(), found["unit"]) for found in _FIGURE.finditer(line)]
    for figure in figures:
        take(figure.start, figure.end)
    total = None
    text = _ASIDES.sub(lambda found: _TAKEN * len(found[0]), text)
    if (count := _COUNT.search(text)) and not re.search("(?i)batch|aggreg", line):
        noun = count["what"] or "runs" * bool(count["runs"])
        if re.match("(?i)for|per| ?/", count["of"] or "") or re.search(r"(?i)\b(in|took)\b", text):
            plain = [f for f in figures if not re.search("/| per ", f.unit)]
            after = (f for f in plain if f.start > count.start() and count["of"] != "per ")
            total = next(after, plain[0] if plain else None)
        is_runs = re.match("(?i)runs|samples|trials|rep|exec", noun) and not total
        shared["runs" if is_runs else "iterations"] = next(
            filter(None, count.group("count", "times", "done", "runs"))
        )
        take(count.start(), count.start("what") if re.match("sig|ver", noun) else count.end())
    if found := COUNTER.search(text):
        # Unless a word says so, only its values can show that this is a counter.
        word = re.match(r"(?i)\W*(round|[a-z]|)", found[0])
        name = {0: "number", 1: "run"}.get(len(word[1]) if word else 0, "round")
        places[name] = slice(*found.span(found.lastindex or 0))
        take(*found.span())
    if found := re.search(r"(?:@|\bat) ?([\d.]+ ?[kMG]Hz)", text):
        shared["clock (Hz)"] = found[1]
        take(*found.span())
    position = 0
    while pair := _PAIR.search(text, position):
        heading, position = headings.parse(pair["key"]), pair.end("key")
        is_figure = shape_of(pair["value"]).kind == Kind.FIGURE
        is_whole = is_figure or re.match(r"[,;|]| ?\w+[:=]", text[pair.end() :])
        is_key = ":" in pair["mark"] and is_whole and (heading.role or heading.other)
        if _measures(pair) or (is_figure and heading.stat and not heading.label):
            figures.append(_Figure(*pair.span("value"), ""))
            take(*pair.span("value"))
        elif not pair["value"].startswith(_TAKEN) and (is_key or "=" in pair["mark"]):
            shared[pair["key"]] = pair["value"].strip('"')
            take(*pair.span())
    if not figures:
        raise Unclear("a time among other numbers")
    plans = _named(text, sorted(figures), shared, total)
    return [_Plan(plan.words, plan.places | places) for plan in plans]


def _named(text: str, figures: list[_Figure], shared: Record, total: _Figure | None) -> list[_Plan]:
    """Each figure is named by the words before it. The first one's words name the whole line."""
    plans: list[_Plan] = []
    seen: set[object] = set()
    lead, end = "", 0
    units = [figure.unit for figure in figures if figure.unit and figure != total]
    for i, figure in enumerate(figures):
        before, end = text[end : figure.start], figure.end
        if re.search(rf"[:=] *{NUMBER}[,;]? +$|\d[.,]\d+[,;]? +$", before):
            raise Unclear("several numbers with one unit")
        heading = headings.parse_all([_words(before)])[0]
        if (
            not i
            and heading.stat in ("ci", "unused", "quantile", "min")
            and not _MIN.search(before)
        ):
            heading = headings.parse(heading.text, as_name=True)  # "error correction: 5 ms"
        following = text[end : figures[i + 1].start] if figures[i + 1 :] else text[end:] + ","
        trailing = re.match(rf"[{_TAKEN} ]*\(?([a-zA-Z]+)[{_TAKEN} ]*[,;/)]", following)
        if trailing and (stat := headings.statistic(trailing[1])):  # "70 ms avg, 90 ms max"
            heading, end = heading._replace(stat=heading.stat or stat), end + trailing.end()
        label = _words(heading.text if heading.role else heading.label)
        label = _words(f"{label} {noun_in(figure.unit)}")
        label = _words(RATE.sub("", label)) if "/" in figure.unit else label
        if i and label:
            label = f"{_common_part(lead)} {label}".strip()
        lead = lead if i else label
        stat = heading.stat or ("total" if figure == total else "")
        each = heading.each or re.search("/| per ", figure.unit)
        if each or re.match(r"(?i) ?(each|per )", following):
            stat = heading.stat or "mean" * bool(shared.keys() & {"runs", "iterations"})
        unit = parse_unit(figure.unit) or heading.unit
        key = (label or lead, stat, heading.level, unit and unit.metric)
        if key in seen and "(" not in before:
            raise Unclear("several times, and nothing to tell them apart")
        if key not in seen and stat not in ("quantile", "unused", "ci"):
            words = {"what": label or lead, "statistic": stat}
            if i and label and lead:  # the TPM's share of signing is not its share of joining
                words["wording"] = lead
            elif not stat and unit and unit.metric == "time":
                words["wording"] = headings.time_words(heading.text)
            if not figure.unit:  # from its own name, else from the others on the line
                words["unit"] = _unit_in(heading) or "".join(units[-1:])
            plans.append(_Plan(words | shared, {"time": slice(figure.start, figure.end)}))
        seen.add(key)
    after = _words(text[end:])
    outcome = {"status": "failed"} if _FAILURE.search(after) else {}
    after = "" if outcome or GOOD.fullmatch(after.strip("[]()")) else headings.parse(after).label
    for plan in plans:
        plan.words.update(outcome, what=f"{plan.words['what']} {_words(after)}".strip())
        if _LEFT_OVER.search(plan.words["what"]):
            raise Unclear(f"a time, and a name with a figure in it: {plan.words['what']!r}")
    return plans


def _unit_in(heading: headings.Heading) -> str:
    """The unit of time in a name such as "time_us", as it is written there."""
    if not (heading.unit and heading.unit.timed):
        return ""
    words = re.findall(r"[^\s_()\[\]:=]+", HUMP.sub(" ", heading.text))
    return next((word for word in reversed(words) if parse_unit(word) == heading.unit), "1/s")


def _words(text: str) -> str:
    """What is left of a label without figures, links such as "took", and stray punctuation."""
    text = re.sub(
        rf"[(\[][{_TAKEN}\s,;]*[)\]]|[{_TAKEN}\"]|\.\.+|[-=]>|(?<!\w)>|\[[-+*i!]\]|[✓✔✅─-╿]",
        " ",
        text,
    )
    for opening, closing in ("()", "[]"):
        if text.count(opening) != text.count(closing):
            text = text.replace(opening, " ").replace(closing, " ")
    text = " ".join(text.split()).strip(_EDGES)
    while _LINKS.search(text):
        text = _LINKS.sub("", text).strip(_EDGES)
    return text


def _common_part(lead: str) -> str:
    """In "Canard sign 70 ms, verify 90 ms", "Canard" is said of both."""
    words = lead.split()
    first = next((i for i, word in enumerate(words) if names_operation(word)), None)
    return " ".join(words[:first]) if first is not None else lead.rpartition(":")[0] or lead
