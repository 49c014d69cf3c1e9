"""The benchmark logs of wolfCrypt and wolfTPM. A line is one timed loop."""

import re
from collections.abc import Iterator

from groupsig.timings.document import Document
from groupsig.timings.notation import TIME_STAMP
from groupsig.timings.schema import Row

NAME = "wolfssl"

_LOG_PREFIX = re.compile(rf"^(?:{TIME_STAMP}|\[[\d ]+\] ?)(?:\w+: )?")
_OPERATIONS = re.compile(
    r"(.+?) (\d+) ops took ([\d.,]+) (\w+), avg ([\d.,]+) (\w+), ([\d.,]+) (ops/\w+)"
    r"(?:.* ([\d.,]+) Cycles/op)?.*"
)
_BYTES = re.compile(r"(.+?) [\d.,]+ \w+ took [\d.,]+ \w+, ([\d.,]+) (\w+/s)\b.*")
_UNSUPPORTED = re.compile(r"Benchmark (?:\w+metric )?(.+) not supported!?")
_LABEL = re.compile(r"(.*\S) (\d+) (\D.*)")
# wolfSSL counts in powers of two, and older versions write them KB and MB.
_BINARY = {"KB/s": "KiB/s", "MB/s": "MiB/s", "GB/s": "GiB/s"}


def recognises(doc: Document) -> bool:
    return doc.any_line(
        " took ", lambda text: _OPERATIONS.fullmatch(_plain(text)) or _BYTES.fullmatch(_plain(text))
    )


def _plain(text: str) -> str:
    return " ".join(_LOG_PREFIX.sub("", text[:300]).split())


def read(doc: Document) -> Iterator[Row]:
    for line, text in ((line, _plain(text)) for line, text in doc.lines):
        like = Row(stat="mean", line=line)
        if found := _OPERATIONS.fullmatch(text):
            label = _LABEL.fullmatch(found[1].replace("[ ", "["))
            scheme, params, operation = label.groups() if label else (None, None, found[1])
            like = like._replace(scheme=scheme, params=params, operation=operation)
            like = like._replace(batch=int(found[2]))
            # Some ports round 1396.9996 to "1396.1000".
            average = re.sub(r"^(\d+)\.1000$", lambda m: f"{int(m[1]) + 1}.000", found[5])
            if like.batch == 0:
                yield like._replace(status="failed", note="no operation completed")
                continue
            yield doc.figure(like, average, found[6])
            yield doc.figure(like, found[3], found[4], stat="total")
            yield doc.figure(like, found[7], found[8])
            if found[9]:
                yield doc.figure(like, found[9], "cycles")
        elif found := _BYTES.fullmatch(text):
            yield doc.figure(like, found[2], _BINARY.get(found[3], found[3]), scheme=found[1])
        elif found := _UNSUPPORTED.fullmatch(text):
            yield like._replace(scheme=found[1], status="unsupported", note="not supported")
