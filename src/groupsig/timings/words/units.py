"""The units that timing files use, and what each is in base units."""

import re
from functools import lru_cache
from typing import NamedTuple

from groupsig.timings.schema import Metric

TIMED = ("time", "rate", "cycles", "cpu_time")  # in order of trust


class Unit(NamedTuple):
    """A figure in this unit is `figure * times / per` in the base unit.

    Dividing by 1000 rounds correctly where multiplying by 0.001 does not.
    """

    metric: Metric
    base: str
    times: float = 1.0
    per: float = 1.0

    @property
    def timed(self) -> bool:
        """Whether seconds follow from it."""
        return self.metric in TIMED

    def to_base(self, figure: float) -> float:
        return figure * self.times / self.per


SECONDS = Unit("time", "s")
MINUTES = Unit("time", "s", 60)

# After case folding, both spellings of micro are μ. Any other sign before an s is one of them
# in the wrong encoding, as in PowerShell's ┬╡s.
_MICRO = re.compile(r"^(?:[^\x00-\x7f]{1,3}|\?+)(?=s)")
_SPELLINGS = {
    Unit("time", "s", per=1e12): "ps psec picosecond",
    Unit("time", "s", per=1e9): "ns nsec nsecs nano nanos nanosec nanosecond нс ㎱",
    Unit("time", "s", per=1e6): "us usec usecs μs μsec micro micros microsec microsecond мкс ㎲",
    Unit("time", "s", per=1e3): "ms msec msecs milli millis millisec millisecond мс 毫秒 ㎳",
    SECONDS: "s sec secs second sek sekunden seg segundos secondes с 秒",
    MINUTES: "min mins minute",
    Unit("time", "s", 3600): "h hr hour",
    Unit("cycles", "cycles"): "cycle cyc cc clk clocks tick clockcycle cpucycle",
    Unit("cycles", "cycles", 1e3): "kcycle kcc kclk kcyc kilocycle",
    Unit("cycles", "cycles", 1e6): "mcycle mcc mclk mcyc megacycle",
    Unit("rate", "1/s"): "hz tps",
    Unit("size", "B", per=8): "bit",
    Unit("size", "B"): "b byte",
    Unit("size", "B", 1e3): "kb kbyte",
    Unit("size", "B", 1e6): "mb mbyte",
    Unit("size", "B", 1e9): "gb",
    Unit("size", "B", 2**10): "kib",
    Unit("size", "B", 2**20): "mib",
    Unit("size", "B", 2**30): "gib",
    Unit("energy", "J"): "j joule",
    Unit("energy", "J", per=1e3): "mj",
    Unit("energy", "J", per=1e6): "uj μj",
    Unit("energy", "J", per=1e9): "nj",
    Unit("other", "W"): "w watt",
    Unit("other", "W", per=1e3): "mw",
    Unit("other", "V"): "v volt",
    Unit("other", "V", per=1e3): "mv",
    Unit("other", "A", per=1e3): "ma",
    Unit("other", "°C"): "°c",
    Unit("other", "×"): "x ×",
    Unit("other", "%"): "% percent",
    Unit("other", "cycles/B"): "cpb",
}
_UNITS = {
    spelling: unit
    for unit, words in _SPELLINGS.items()
    for word in words.split()
    for spelling in ([word, word + "s"] if len(word) > 2 else [word])
}
_ANY_OPERATION = re.compile(r"([km]?op|operation|iter|iteration|it|loop|call|run|item|tick)s?|1|")
_MULTIPLES = {"kops": 1e3, "mops": 1e6}
_HERTZ = {"hz": 1.0, "khz": 1e3, "mhz": 1e6, "ghz": 1e9}


@lru_cache(maxsize=4096)
def parse_unit(text: str) -> Unit | None:
    """Return the unit that `text` spells, such as "µs", "ms/op", "ops/s" or "KiB/s"."""
    plain = re.sub(r"[ _]per[ _]", "/", text.casefold())
    plain = _MICRO.sub("μ", plain.replace(" ", "").strip("()[]."))
    if "/" not in plain:
        return _UNITS.get(plain)
    top, _, bottom = plain.partition("/")
    above, below = _UNITS.get(top), _UNITS.get(bottom)
    if above and bottom and (_ANY_OPERATION.fullmatch(bottom) or (not below and _is_noun(bottom))):
        return above
    if below and below.metric == "time":
        if _ANY_OPERATION.fullmatch(top) or (not above and _is_noun(top)):
            return Unit("rate", "1/s", _MULTIPLES.get(top, 1.0) * below.per, below.times)
        if above and above.metric == "size":
            return Unit("byte_rate", "B/s", above.times * below.per, above.per * below.times)
    if above and below and below.base == "B":
        return Unit("other", f"{above.base}/B", above.times * below.per, above.per * below.times)
    return None


def _is_noun(word: str) -> bool:
    """In "time/s" the s is the unit, and "Mbit/s" counts no operations."""
    return bool(re.fullmatch(r"(?!time|zeit|dauer|dur|lat|elapsed|.?bit|io$)[a-z]{2,20}", word))


def noun_in(text: str) -> str:
    """The operation that a unit such as "ms/sign" or "verify/s" names."""
    parts = re.split(r" ?/ ?|[ _]per[ _]", text) if parse_unit(text) else []
    words = (part.split(" ")[-1].strip("()[]") for part in parts if len(parts) == 2)
    return next(
        (w for w in words if not (parse_unit(w) or _ANY_OPERATION.fullmatch(w.lower()))), ""
    )


def parse_clock(text: str) -> float | None:
    """Return the hertz that text such as "48 MHz" spells."""
    found = re.fullmatch(r"(\d{1,10}(?:\.\d{1,9}|,\d\d?)?) ?([kmg]?hz)", text.lower())
    return float(found[1].replace(",", ".")) * _HERTZ[found[2]] if found else None


def clock_text(hertz: float) -> str:
    """Write a clock rate as people do: "48 MHz"."""
    name = "MHz" if hertz >= 1e6 else "kHz"
    return f"{hertz / _HERTZ[name.lower()]:.10g} {name}"


def hertz_in(text: str) -> float | None:
    """Return the size in hertz of the frequency unit that `text` mentions."""
    found = re.search(r"(?<![a-z])[kmg]?hz(?![a-z])", text.lower())
    return _HERTZ[found[0]] if found else None
