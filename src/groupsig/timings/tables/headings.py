"""What the words of a header say about its column."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from groupsig.timings.units import Unit, hertz_in, parse_unit


def _vocabulary(table: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in table.items() for word in words.split()}


# Whole headers, without case, accents, spaces or punctuation.
_ROLES = _vocabulary(
    {
        "device": "device devicename devicemodel deviceid board platform machine host hostname "
        "phone hardware mcu target gerat dispositivo appareil",
        "implementation": "implementation impl library lib backend provider language lang",
        "scheme": "scheme schemename algorithm algo alg protocol cipher primitive algoritmo "
        "algorithme algorithmus verfahren schema esquema",
        "params": "params param parameters parameter parameterset paramset keylength keylen "
        "keysize keybits keylengthbits keysizebits bits bitlength modulus modulusbits curve "
        "securitylevel schlussellange",
        "operation": "operation operations op opname function func method benchmark bench test "
        "testname testcase name case task command action label operacao operacion operazione",
        "step": "step phase stage",
        "party": "party role actor",
        "run": "run runid runno runnr runnumber runindex it iter iteration trial rep repeat "
        "repetition sample sampleid sampleno index idx i no nr num number id seq attempt round "
        "measurementno unnamed0 lauf durchlauf messung essai execucao",
        "n": "n samples nsamples numsamples samplecount samplesize count cnt runs nruns numruns "
        "reps repetitions repeats trials observations executions anzahl",
        "batch": "iterations iters niter niters numiterations loops loopcount batch ops",
        "unit": "unit units timeunit einheit unidade unidad unite",
        "status": "status ok success passed valid outcome returncode exitcode errorcode rc "
        "errormessage",
        "note": "note notes comment comments remark remarks description",
    }
)
_STATS = _vocabulary(
    {
        "mean": "mean average avg ave averages mittelwert durchschnitt media moyenne promedio "
        "среднее 平均 平均值",
        "median": "median mediana mediane med",
        "min": "min minimum minimo best fastest",
        "max": "max maximum maximo worst slowest",
        "stddev": "stddev stdev std sd standarddeviation stddeviation sigma σ stabw "
        "standardabweichung desviopadrao ecarttype",
        "total": "total totals grandtotal subtotal sum summe gesamt soma 合计",
        "ci": "error err ci margin",
        # Figures that the schema has no place for, and that must not be taken for times.
        "unused": "cv rsd variance var sem stderr se iqr mad speedup ratio geomean relative "
        "lowerbound upperbound",
    }
)
_MEASURE_WORDS = frozenset(
    _vocabulary(
        {
            "time": "time times timing timings duration elapsed runtime latency wall real clock "
            "execution exec taken zeit dauer laufzeit tempo tiempo temps duree время 时间 耗时",
            "any": "value values result results score measurement measured cost throughput rate",
        }
    )
)
_ANY_STAT = re.compile("|".join([*_STATS, r"p\d\d"]))
_SMALL_WORDS = frozenset(("in", "of", "per", "op", "the"))
_TIMESTAMP = re.compile(
    r".*(timestamp|datetime).*|ts|date|datum|when|(unix|epoch)(time)?|uptime|"
    r"(time|t)?(start|end|stop|begin|finish|creat)(e?d)?(time|at|date)?"
)
_PARAMETER = re.compile(
    r"^(n|num|nb|no|number) |\b(size|length|len|bits|threads?|cores|attributes|attrs|threshold|"
    r"members|participants|users|revoked|level|depth|version|count|id|seed|parameter)\b"
)
_INPUT_SIZE = re.compile(r"\b(message|msg|input|payload|block|data|buffer)\b|^(size|length|len|)$")
_MEMORY = re.compile(r"\b(ram|mem|memory|memoria|stack|heap|rss|alloc\w*)\b")
_NUMBERED_RUN = re.compile(r"(run|trial|sample|rep|repetition|iter|iteration|measurement|lauf)\d+")
_MULTIPLIER = re.compile(
    r"(?i)[x×*/] ?10{2,}\b|10 ?\^|10[⁻³⁶⁹]|\b1e-?\d|thousand|million|\([kM] \)"
)
OPERATION = re.compile(
    r"(?<![a-z])(sign(ing)?|verif\w*|join|setup|key_?gen|pairing)(?![a-z])", re.I
)
DEVICE = re.compile(
    r"(?<![a-z])(raspberry|r?pi ?(zero|pico|\d)|rpi|esp ?(32|8266)|stm ?32|nrf ?5\d|rp2040|arduino|"
    r"teensy|beaglebone|jetson|edison|cortex|galaxy|nexus|pixel ?\d|iphone|ipad|macbook|thinkpad|"
    r"xeon|ryzen|epyc|core i\d|(laptop|desktop|(smart)?phone|smartwatch|tablet)(?![a-z]))",
    re.I,
)
_BRACKETS = re.compile(r"[(\[]\s*(?:in )?([^()\[\]]*)[)\]]")
_TOKEN = re.compile(r"[^\s_,:;()\[\]]+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")


class Heading(NamedTuple):
    text: str
    role: str | None = None  # a key of _ROLES; or "timestamp", "clock", "parameter"
    unit: Unit | None = None
    stat: str | None = None
    level: float | None = None
    label: str = ""  # what is left when unit, statistic and words like "time" are gone
    timed: bool = False  # it has a word like "time"
    cpu: bool = False
    memory: bool = False
    numbered: bool = False  # "Run 3"
    spread: str | None = None  # what follows ± in the cells: "mean ± sd"

    @property
    def measures(self) -> bool:
        return self.role is None and bool(self.unit or self.stat or self.timed or self.numbered)


def spaced(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", _HUMP.sub(" ", text).casefold())
    if not letters.isascii():
        letters = "".join(c for c in letters if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", letters))


def squeezed(text: str) -> str:
    return spaced(text).replace(" ", "")


@lru_cache(maxsize=4096)
def statistic(text: str) -> str | None:
    """Return the statistic that a cell such as "Average:" or "Std. dev. (ms)" names."""
    if len(text) > 40:
        return None
    key = squeezed(text)
    if key in ("count", "n", "runs", "samples", "iterations", "repetitions"):
        return "unused"
    if not _ANY_STAT.search(key):  # spares most labels the parsing, which is slow
        return None
    found = parse(text)
    if found.label or found.role or found.stat == "ci":
        return None
    return "unused" if found.stat == "quantile" else found.stat


@lru_cache(maxsize=4096)
def parse(text: str) -> Heading:
    """Take a header such as "Sign [cycles] (mean)" or "mean_ms" apart."""
    text = " ".join(text.split())
    if len(text) > 300:
        return Heading(text, label=text)
    key = squeezed(text)
    if key in _ROLES or text == "#":
        return Heading(text, _ROLES.get(key, "run"), label=text)
    if hertz_in(text) and re.search(r"clock|freq|cpu|^[kmg]hz$", key):
        return Heading(text, "clock")
    if _NUMBERED_RUN.fullmatch(key) or re.fullmatch(r"#\d+", text):
        return Heading(text, numbered=True)

    unit, rest = _take_unit(text)
    if _TIMESTAMP.fullmatch(squeezed(rest)):
        return Heading(text, "timestamp")
    if _MULTIPLIER.search(rest):  # "x1000 cycles": the user must say what that is
        unit, rest = None, _BRACKETS.sub("", rest)
    spread = None
    if found := re.fullmatch(
        r"(?i)(.*\w.*?)(?:±|\+/?-) ?(?:sd|std\.? ?(?:dev)?|stdev|σ)\b(.*)", rest
    ):
        spread, rest = "stddev", found[1] + found[2]
    stat, level, rest = _take_statistic(rest)
    if stat == "ci" and re.search(r"\b(low|high|lower|upper|lo|hi)\b", spaced(rest)):
        stat = "unused"
    words = spaced(rest).split()
    timed, cpu = bool(_MEASURE_WORDS.intersection(words)), "cpu" in words
    label = _without(rest, _MEASURE_WORDS | _SMALL_WORDS | {"cpu"}) if timed or cpu else rest
    label = " ".join(re.sub(r"\(\s*\)|\[\s*\]", "", label).split()).strip(" _-,:/")
    memory = bool(_MEMORY.search(spaced(label)))
    if unit and unit.metric == "size":
        if not memory and not stat and (unit.per == 8 or _INPUT_SIZE.search(spaced(label))):
            return Heading(text, "parameter", label=text)
    elif not (unit or stat or timed) and _PARAMETER.search(spaced(text)):
        return Heading(text, "parameter", label=text)
    numbered = bool(_NUMBERED_RUN.fullmatch(squeezed(label)))
    cpu = cpu or squeezed(label) in ("user", "sys", "system")
    label = "" if numbered else label
    return Heading(text, None, unit, stat, level, label, timed, cpu, memory, numbered, spread)


def _take_unit(text: str) -> tuple[Unit | None, str]:
    for found in _BRACKETS.finditer(text):
        for part in found[1].split(","):
            if part.strip().lower() != "min" and (unit := parse_unit(part)):
                inside = found[1].replace(part, "").strip(" ,")
                return unit, f"{text[: found.start()]}({inside}){text[found.end() :]}"

    # "sign/s" is a rate, but "time/s" is a time in seconds.
    per = re.fullmatch(r"(.*?)\s*(?:/|[ _]per[ _])\s*(\w+)", text, re.I)
    below = parse_unit(per[2]) if per else None
    if per and below and _MEASURE_WORDS.intersection(spaced(per[1]).split()[-1:]):
        return below, per[1]

    humped = _HUMP.sub("_", text)
    tokens = list(_TOKEN.finditer(humped))
    sure = bool((_MEASURE_WORDS | _STATS.keys()).intersection(spaced(text).split()))
    for size in (3, 1):
        for i in reversed(range(len(tokens) - size + 1)):
            start, end = tokens[i].start(), tokens[i + size - 1].end()
            word, before = humped[start:end], humped[:start]
            unit = parse_unit(word) if size == 1 or "per" in word.lower() else None
            if (
                not unit
                or word.lower() == "min"
                or (re.search(r"\d ?$", before) and unit.base == "B")
            ):
                continue
            # "Galaxy S", "Server US" and "Model B" name no unit.
            if len(word) <= 2 and not (sure or word.islower() or before.endswith("_")):
                continue
            if len(word) == 1 and (end < len(humped) or word.lower() not in "s%秒с"):
                continue
            if word.lower().startswith("sig"):  # "sign/s" also names the operation
                return unit, before + word.partition("/")[0] + humped[end:]
            return unit, re.sub(r"(?i)(^|[ _])in[ _]$", " ", before) + humped[end:]
    if per and below and below.base == "s" and per[2].lower() in ("s", "sec", "second"):
        return parse_unit("1/s"), per[1]
    return None, text


def _take_statistic(text: str) -> tuple[str | None, float | None, str]:
    if found := re.search(r"(?i)(?<![a-z0-9])p(25|50|75|90|95|99(?:\.9+)?)(?![a-z0-9])", text):
        return "quantile", float(found[1]) / 100, text.replace(found[0], "")
    if found := re.search(r"±|\+/?-", text):
        stat, level, rest = _take_statistic(text.replace(found[0], " "))
        return stat or "ci", level, rest
    text = re.sub(r"(?i)(?<![a-z])ci(?=\d\d)", "ci ", text)  # "ci95"
    words = spaced(text).split()
    for i, word in enumerate(words):
        pair = "".join(words[i : i + 2])
        used = words[i : i + 2] if pair in _STATS else [word] if word in _STATS else []
        if not used:
            continue
        stat, rest = _STATS["".join(used)], _without(text, {*used, pair, "dev"})
        if stat == "ci" and (found := re.search(r"(\d\d(?:\.\d+)?) ?%?", rest)):
            return stat, float(found[1]) / 100, rest.replace(found[0], "")
        return stat, None, rest
    return None, None, text


def _without(text: str, words: frozenset[str] | set[str]) -> str:
    def keep(found: re.Match[str]) -> str:
        return "" if squeezed(found[0]) in words else found[0]

    return re.sub(r"[^\W_]+\.?", keep, _HUMP.sub("_", text))
