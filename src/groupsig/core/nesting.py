"""The limit on nesting in JSON, checked before the text is parsed.

Catching `RecursionError` is not enough. Importing py_ecc raises Python's recursion limit so far
that the parser then overflows the C stack, and the process dies.
"""

from array import array
from itertools import accumulate

DEEPEST = 64

_CHUNK = 2**16
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # as signed bytes: 1 and -1
_OTHERS = bytes(set(range(256)) - set(b'"[{]}'))


def too_deep(text: str) -> bool:
    """Whether lists and objects nest past `DEEPEST` levels. Brackets in strings do not count."""
    plain = text.replace("\\\\", "").replace('\\"', "")  # now each quote begins or ends a string
    depth = quoted = 0
    for start in range(0, len(plain), _CHUNK):
        chunk = plain[start : start + _CHUNK].encode("ascii", "ignore")
        parts = chunk.translate(_STEPS, _OTHERS).split(b'"')
        steps = b"".join(parts[quoted::2])
        if max(accumulate(array("b", steps), initial=depth)) > DEEPEST:
            return True
        depth += 2 * steps.count(1) - len(steps)
        quoted = (quoted + len(parts) - 1) % 2
    return False
