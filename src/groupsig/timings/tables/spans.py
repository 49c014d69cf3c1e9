"""Telling short pieces of UTF-8 apart without making a Python string of each.

Eight bytes are one integer, and numpy numbers a million integers in the time that Python takes to
make a tenth as many strings. The text must hold no NUL, which a tidied one does not.
"""

import numpy as np

from groupsig.timings.arrays import first_places, group, numbered, seldom_repeat

LONGEST = 64
"""In bytes. Longer pieces are left to the caller."""

# For each length, the words that keep so many bytes.
_MASKS = (np.tri(LONGEST + 1, LONGEST, -1, np.uint8) * np.uint8(0xFF)).view("<u8")
_END = 0xFF  # a byte that UTF-8 never has


class Spans:
    def __init__(self, data: bytes) -> None:
        self._size, self._data = len(data), data + bytes(LONGEST + 8)

    def distinct(self, starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """Return `numbers, texts` with `texts[numbers[i]]` the i-th piece. Equal ones may recur."""
        count = max(-(-int(lengths.max()) // 8), 1)
        windows = np.ndarray(self._size + 1, f"V{8 * count}", self._data, strides=1)
        words = windows[starts].view("<u8").reshape(-1, count)
        words &= _MASKS[:, :count].take(lengths, axis=0)
        if seldom_repeat(words[:, 0]):
            return np.arange(len(words)), _texts(words)
        keys = [numbered(np.ascontiguousarray(column))[0] for column in words.T]
        numbers, firsts = group(keys, len(words)) if keys[1:] else (keys[0], first_places(keys[0]))
        return numbers, _texts(words.take(firsts, axis=0))


def _texts(words: np.ndarray) -> list[str]:
    padded = bytearray([_END]) * (words.nbytes + len(words))
    np.frombuffer(padded, np.uint8).reshape(len(words), -1)[:, :-1] = words.view(np.uint8)
    texts = padded.translate(bytes(range(_END)) + b"\0", b"\0").decode().split("\0")
    texts.pop()
    return texts
