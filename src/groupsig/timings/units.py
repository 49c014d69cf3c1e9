"""The units that timing files use, and what each is in base units."""

import re
from functools import lru_cache
from typing import NamedTuple

from groupsig.timings.schema import Metric


class Unit(NamedTuple):
    """A figure in this unit is `figure * times / per` in the base unit.

    Dividing by 1000 rounds correctly where multiplying by 0.001 does not.
    """

    metric: Metric
    base: str
    times: float = 1.0
    per: float = 1.0

    def to_base(self, figure: float) -> float:
        return figure * self.times / self.per


SECONDS = Unit("time", "s")
MINUTES = Unit("time", "s", 60)

# After case folding, both spellings of micro are μ. The rest are µ and μ in the wrong encoding.
_MICRO = re.compile("âμ|î¼|¬μ|\ufffd+|\\?+")
_SPELLINGS = {
    Unit("time", "s", per=1e12): "ps psec picosecond",
    Unit("time", "s", per=1e9): "ns nsec nsecs nano nanos nanosec nanosecond нс ㎱",
    Unit("time", "s", per=1e6): "us usec usecs μs μsec micro micros microsec microsecond мкс ㎲",
    Unit("time", "s", per=1e3): "ms msec msecs milli millis millisec millisecond мс 毫秒 ㎳",
    SECONDS: "s sec secs second sek sekunden seg segundos secondes с 秒",
    MINUTES: "min mins minute",
    Unit("time", "s", 3600): "h hr hour",
    Unit("cycles", "cycles"): "cycle cyc cc clk tick clockcycle cpucycle",
    Unit("cycles", "cycles", 1e3): "kcycle kcc kilocycle",
    Unit("cycles", "cycles", 1e6): "mcycle mcc megacycle",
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
    Unit("other", "%"): "% percent",
    Unit("other", "cycles/B"): "cpb",
}
_UNITS = {
    spelling: unit
    for unit, words in _SPELLINGS.items()
    for word in words.split()
    for spelling in ([word, word + "s"] if len(word) > 2 else [word])
}
_OPERATIONS = re.compile(r"(op|operation|iter|iteration|it|call|run|item|sig|signature|sign)s?|1|")
_MULTIPLES = {"kops": 1e3, "mops": 1e6}
_HERTZ = {"hz": 1.0, "khz": 1e3, "mhz": 1e6, "ghz": 1e9}


@lru_cache(maxsize=4096)
def parse_unit(text: str) -> Unit | None:
    """Return the unit that `text` spells, such as "µs", "ms/op", "ops/s" or "KiB/s"."""
    plain = re.sub(r"[ _]per[ _]", "/", _MICRO.sub("μ", text.casefold()))
    plain = plain.replace(" ", "").strip("()[].")
    if "/" not in plain:
        return _UNITS.get(plain)
    top, _, bottom = plain.partition("/")
    above, below = _UNITS.get(top), _UNITS.get(bottom)
    if above and bottom and _OPERATIONS.fullmatch(bottom):
        return above
    if below and below.metric == "time":
        if top in _MULTIPLES or _OPERATIONS.fullmatch(top):
            return Unit("rate", "1/s", _MULTIPLES.get(top, 1.0) * below.per, below.times)
        if above and above.metric == "size":
            return Unit("byte_rate", "B/s", above.times * below.per, above.per * below.times)
    if above and below and below.base == "B":
        return Unit("other", f"{above.base}/B", above.times * below.per, above.per * below.times)
    return None


def parse_clock(text: str) -> float | None:
    """Return the hertz that text such as "48 MHz" spells."""
    found = re.fullmatch(r"(\d{1,10}(?:\.\d{1,9})?) ?([kmg]?hz)", text.lower())
    return float(found[1]) * _HERTZ[found[2]] if found else None


def hertz_in(text: str) -> float | None:
    """Return the size in hertz of the frequency unit that `text` mentions."""
    found = re.search(r"(?<![a-z])[kmg]?hz\b", text.lower())
    return _HERTZ[found[0]] if found else None
