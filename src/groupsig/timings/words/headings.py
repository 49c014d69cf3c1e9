"""What the words of a header say about its column."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from groupsig.timings.words import vocabulary
from groupsig.timings.words.units import Unit, hertz_in, noun_in, parse_unit
from groupsig.timings.words.vocabulary import DEVICE, HUMP, is_quantity, names_operation


def _vocabulary(table: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in table.items() for word in words.split()}


# Whole headers, without case, accents, spaces or punctuation.
_ROLES = _vocabulary(
    {
        "device": "device devicename devicemodel deviceid board boardname platform machine host "
        "hostname phone phonemodel model modelname hardware mcu chip card target gerat dispositivo "
        "appareil",
        "platform": "cpu cpumodel cpuname processor soc arch architecture os osversion android "
        "androidversion ios iosversion apilevel api sdk sdkint kernel manufacturer brand vendor "
        "serial serialnumber",
        "implementation": "implementation impl library lib backend provider language lang firmware "
        "fw build commit git sha revision rev version ver release branch compiler toolchain",
        "scheme": "scheme schemename algorithm algorithmname algo alg protocol cipher primitive "
        "algoritmo algorithme algorithmus verfahren schema esquema",
        "params": "params param parameters parameter parameterset paramset keylength keylen "
        "keysize keybits keylengthbits keysizebits bits bitlength modulus modulusbits curve "
        "securitylevel schlussellange",
        "operation": "operation operations op opname function func method benchmark bench test "
        "testname testcase name case task taskname command action label operacao operacion "
        "operazione",
        "step": "step phase stage",
        "party": "party role actor",
        "run": "run counter it "
        "iter iteration trial rep repeat repetition sample index idx i no nr num "
        "number id seq attempt round measurementno unnamed0 lauf durchlauf messung essai execucao",
        "n": "n samples nsamples numsamples samplecount samplesize count cnt runs nruns numruns "
        "reps repetitions repeats trials rounds observations executions anzahl",
        "batch": "iterations iters niter niters numiterations loops loopcount batch ops",
        "aside": "wording",
        "unit": "unit units timeunit einheit unidade unidad unite",
        "metric": "metric metrics measure quantity stat statistic statistics",
        "status": "status ok success passed valid verified outcome returncode exitcode errorcode "
        "rc errormessage",
        "note": "note notes comment comments remark remarks description source reference url "
        "bemerkung kommentar",
    }
)
# The many ways to put two of those words together: fw_ver, git_commit, trial_number.
_COMPOUND_ROLES = {
    "implementation": re.compile(
        r"(firmware|fw|build|commit|git|app|lib|library|sw|software|code|compiler)"
        r"(ver|version|rev|revision|hash|sha|id|commit|tag|name|no|number|type|flags|mode)"
    ),
    "run": re.compile(rf"{vocabulary.RUN}(id|no|nr|num|number|index|idx)"),
}
_STATS = _vocabulary(
    {
        "mean": "mean average avg ave averages mittelwert durchschnitt media moyenne promedio "
        "ø среднее 平均 平均值",
        "median": "median mediana mediane med",
        "min": "min minimum minimo best fastest",
        "max": "max maximum maximo worst slowest",
        "stddev": "stddev stdev popstdev std sd standarddeviation stddeviation deviation sigma σ "
        "stabw standardabweichung desviopadrao ecarttype",
        "total": "total totals grandtotal subtotal sum summe gesamt soma 合计",
        "ci": "error err ci margin",
        # Figures that the schema has no place for, and that must not be taken for times.
        "unused": "cv rsd variance var sem stderr se iqr mad speedup ratio geomean relative "
        "lowerbound upperbound rme moe improvement change faster slower",
    }
)
_TIME_WORDS = frozenset(
    _vocabulary(
        {
            "time": "time times timing timings duration dur elapsed runtime latency lat wall real "
            "clock wallclock walltime execution exec taken took takes spent zeit dauer laufzeit "
            "tempo tiempo temps duree время 时间 耗时"
        }
    )
)
_MEASURE_WORDS = _TIME_WORDS.union(
    ("value", "values", "result", "results", "score", "measurement", "measured", "cost")
)
# These are also parts of names: "Apple M1 Max", "iPhone SE", "SD 888".
_ALSO_NAMES = frozenset(("max", "min", "se", "sd", "med", "best", "media", "sum", "sigma", "mad"))
# And these of operations: "error correction", "key change", "sum check".
_ALSO_WORDS = frozenset(("error", "change", "ratio", "relative", "best", "sum", "sigma", "margin"))
_ANY_STAT = re.compile("|".join([*_STATS, r"p\d\d|\d\dth"]))
_SMALL_WORDS = frozenset(("in", "of", "per", "op", "the"))
_TIMESTAMP = re.compile(
    r".*(timestamp|datetime|cumulative).*|ts|date|datum|when|(unix|epoch)(time)?|uptime|"
    r"(time|t)?(start|end|stop|begin|finish|creat)(e?d)?(time|at|date)?|t[01]|now"
)
_MOMENT = re.compile(r"^(?!.*\b(to|cold|warm|up)\b).*\b(start|end|stop|begin|finish)(e?d)?\b")
_SETTING = re.compile(r"\b(timeout|interval|period|sleep|budget|deadline)\b")
_PARAMETER = re.compile(
    r"^(n|num|nb|no|number) |\b(size|length|len|bits|threads?|cores|attributes|attrs|threshold|"
    r"members|participants|users|revoked|level|depth|count|id|parameter|messages|signers|ring|"
    r"disclosed|revealed|freq|frequency)\b"
)
_INPUT_SIZE = re.compile(r"\b(message|msg|input|payload|block|data|buffer)\b|^(size|length|len|)$")
_OUTPUT_SIZE = re.compile(
    r"\b(sig|signature|proof|output|code|binary|pk|sk|(public|secret) key|credential|flash) "
    r"(size|len)"
)
_MULTIPLIER = re.compile(
    r"(?i)[x×*/] ?10{2,}\b|10 ?\^|10[⁻³⁶⁹]|\b1e-?\d|thousand|million|\([kM] \)|"
    r"\([x×] ?10\b"
)
_LOOP = re.compile(
    r"(?i)(?:(?P<all>\bper |\bfor |/ ?)|(?=[\d,]+ (?:iter|loop|op)))(?<![\d.,])(?P<count>[1-9][\d,]"
    r"{1,12}) ?(?:ops|operations|runs|iter\w*|loops|times|calls|signatures|verifications)\b"
)
_BRACKETS = re.compile(r"[(\[]\s*(?:in )?([^()\[\]]*)[)\]]")
_TOKEN = re.compile(r"[^\s_,:;()\[\]]+")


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
    other: bool = False  # with no unit, its words speak of a size, a rate, watts or the like
    each: bool = False  # it says that the figures are those of one operation: "ms/op"
    batch: int = 0  # the loop count in "Time for 100 runs"

    @property
    def measures(self) -> bool:
        says = self.unit or self.stat or self.timed or self.numbered
        return self.role is None and bool(says) and not self.other


def spaced(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", HUMP.sub(" ", text).casefold())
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
def parse(text: str, *, as_name: bool = False) -> Heading:
    """Take a header such as "Sign [cycles] (mean)" or "mean_ms" apart.

    With `as_name`, a word such as "Max" is part of the name, and no statistic.
    """
    if len(text) > 200:
        return Heading(text, label=text)
    key = squeezed(text)
    role = next((role for role, form in _COMPOUND_ROLES.items() if form.fullmatch(key)), None)
    role = _ROLES.get(key, "run" if text == "#" else role)
    if role and "%" not in text and text != "Os":  # a load, and a compiler's flag
        return Heading(text, role, label=text)
    if hertz_in(text) and re.search(r"clock|clk|freq|cpu|core|^[kmg]hz$", key) and key != "hz":
        return Heading(text, "clock")
    if _is_numbered(text):
        return Heading(text, numbered=True)
    if (loop := _LOOP.search(text)) and (plain := parse(text.replace(loop[0], ""))).measures:
        word = (loop["all"] or "").strip().lower()
        # "Mean for 100 runs" is one run's, and "mean per 100 runs" is not.
        is_one = not word or (word == "for" and (plain.stat or plain.each))
        stat = (
            plain.stat if is_one else "total" if plain.stat in (None, "mean", "total") else "unused"
        )
        return plain._replace(text=text, stat=stat, batch=int(loop["count"].replace(",", "")))

    unit, rest = _take_unit(re.sub(r"(?i)cycles ?[(\[]([km])[)\]]", r"(\1cycles)", text))
    is_moment = _MOMENT.match(spaced(rest)) and not is_quantity(rest)
    if is_moment or _TIMESTAMP.fullmatch(squeezed(rest)):
        return Heading(text, "timestamp")
    if _MULTIPLIER.search(rest):  # "x1000 cycles": the user must say what that is
        unit, rest = None, _BRACKETS.sub("", rest) + " time"
    spread = None
    if found := re.fullmatch(
        r"(?i)(.*\w.*?)(?:±|\+/?-) ?(?:sd|std\.? ?(?:dev)?|stdev|σ)\b(.*)", rest
    ):
        spread, rest = "stddev", found[1] + found[2]
    stat, level, rest = (None, None, rest) if as_name else _take_statistic(rest)
    if stat == "min" and "max" in spaced(rest).split():
        stat = "unused"
    if stat == "ci" and re.search(r"\b(low|high|lower|upper|lo|hi)\b", spaced(rest)):
        stat = "unused"
    words = spaced(rest).split()
    timed = bool(_MEASURE_WORDS.intersection(words))
    cpu = "cpu" in words and not DEVICE.search(rest)
    label = _without(rest, _MEASURE_WORDS | _SMALL_WORDS | {"cpu"}) if timed or cpu else rest
    label = " ".join(re.sub(r"\(\s*\)|\[\s*\]", "", label).split()).strip(" _-,:/=")
    memory = bool(vocabulary.MEMORY.search(spaced(label)))
    other = not unit and not _TIME_WORDS.intersection(words) and is_quantity(label)
    if unit and unit.metric == "size":
        is_parameter = not memory and (unit.per == 8 or bool(_INPUT_SIZE.search(spaced(label))))
    else:
        is_parameter = not (unit or timed or memory) and bool(_PARAMETER.search(spaced(text)))
    is_case = re.match(r"\d+ |.*= ?\d", text)  # "5 attributes" is a value of one
    is_parameter = is_parameter and not (is_case or _OUTPUT_SIZE.search(spaced(text)))
    if (is_parameter and not stat) or _SETTING.search(spaced(text)):
        return Heading(text, "parameter", label=text, other=other)
    numbered = _is_numbered(label)
    cpu = cpu or squeezed(label) in ("user", "sys", "system")
    if numbered or (unit and vocabulary.RATE.fullmatch(label)) or squeezed(label) == "perop":
        label = ""
    each = bool(re.search(r"(?i)/ ?(op|it|call|sig)|(?<![a-z])(per|each|latency)(?![a-z])", text))
    return Heading(
        text, None, unit, stat, level, label, timed, cpu, memory, numbered, spread, other, each
    )


def _is_numbered(text: str) -> bool:
    """Recognise "Run 3" and "#3". Columns "Round 1" and "Round 2" may be a protocol's."""
    found = vocabulary.NUMBERED_RUN.fullmatch(text if text.startswith("#") else squeezed(text))
    return bool(found) and not text.lower().startswith("round")


def parse_all(texts: list[str]) -> list[Heading]:
    """Parse a table's headers, which show whether "Max" in one of them is part of a name."""
    found = [parse(text) for text in texts]
    statistics = Counter(heading.label for heading in found if heading.stat)
    labels = Counter(heading.label for heading in found)
    for i, heading in enumerate(found):
        if not (heading.stat and heading.label) or statistics[heading.label] > 1:
            continue
        words = set(spaced(heading.text).split())
        is_phrase = re.search(r"[A-Z\d]\w* [A-Z\d]", heading.text)
        plain = names_operation(heading.label) or is_quantity(heading.label)
        is_name = words & _ALSO_NAMES and (DEVICE.search(heading.text) or (is_phrase and not plain))
        is_timed = heading.unit and heading.unit.metric == "time" and labels[heading.label] == 1
        if is_name or (is_timed and words & _ALSO_WORDS):
            found[i] = parse(heading.text, as_name=True)
    return found


def may_be_name(text: str) -> bool:
    return squeezed(text) in _ALSO_NAMES - {"sum"}


def time_words(text: str) -> str:
    """Words such as "wall" or "CPU", in which two times of one name may differ."""
    words = (word for word in spaced(text).split() if word in _TIME_WORDS or word == "cpu")
    return " ".join(word for word in words if not word.startswith(("tim", "took", "take")))


def says_time(text: str) -> bool:
    return bool(_TIME_WORDS.intersection(spaced(text).split()))


@lru_cache(maxsize=4096)
def of_row(text: str, *, is_metric: bool = False) -> Heading:
    """What a row's label, such as "sign (ms)" or "Signature size", says of its figures.

    A name is left whole, unless its column is known to name metrics.
    """
    if is_metric and (found := parse(text)).role is None:
        is_plain = found.other or found.memory or not found.label
        label = "" if is_plain and len(spaced(found.label).split()) == 1 else found.label
        return found._replace(text="", label=label, timed=False, other=found.other)
    words = spaced(text[:200]).split()
    ending = re.search(r"\s*[(\[]([^()\[\]]{1,20})[)\]]$|_([num]s|cycles|bytes)$", text[-200:])
    written = (ending[1] or ending[2]) if ending else ""
    # "(min)", "(B)" and "(J)" more often name a statistic or a variant.
    unit = parse_unit(written) if written != "min" and (written[1:] or written == "s") else None
    if ending and unit:
        label = text.removesuffix(ending[0])
        return Heading("", unit=unit, label=label, memory=bool(vocabulary.MEMORY.search(label)))
    is_plain = not (re.search(r"\d", text) or names_operation(text) or says_time(text))
    other = bool(words) and (is_quantity(words[-1]) or (is_plain and is_quantity(text)))
    sure = text if vocabulary.CONDITION.fullmatch(text) and text.lower() != "load" else ""
    return Heading(
        sure, label=text, other=other, memory=other and bool(vocabulary.MEMORY.search(text))
    )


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

    humped = HUMP.sub("_", text)
    tokens = list(_TOKEN.finditer(humped))
    sure = bool((_MEASURE_WORDS | _STATS.keys()).intersection(spaced(text).split()))
    sure = sure or (names_operation(text) and not DEVICE.search(text))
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
            if name := noun_in(word):  # "sign/s" and "ms/sign" also name the operation
                return unit, before + name + humped[end:]
            return unit, re.sub(r"(?i)(^|[ _])in[ _]$", " ", before) + humped[end:]
    if per and below and below.base == "s" and per[2].lower() in ("s", "sec", "second"):
        return parse_unit("1/s"), per[1]
    return None, text


def _take_statistic(text: str) -> tuple[str | None, float | None, str]:
    text = re.sub(r"(?i)\b(\d\d)th ?(%|percentile|pct)", r"p\1", text)
    if found := re.search(r"(?i)(?<![a-z0-9])p(25|50|75|90|95|99(?:\.?[59]+)?)(?![a-z0-9])", text):
        if found[1] == "50":
            return "median", None, text.replace(found[0], "")
        return "quantile", float("0." + found[1].replace(".", "")), text.replace(found[0], "")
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

    return re.sub(r"[^\W_]+\.?", keep, HUMP.sub("_", text))
