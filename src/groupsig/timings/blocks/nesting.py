"""Results that are set in below another are its parts, as `hash` may be of `sign` and `verify`."""

import re

_LEAD = re.compile(r"(?i)\s*(?:\| +)*(?:(?:[-–—•*↳→⤷└├─]+|of which|thereof):? +)?")


def lead(text: str) -> str:
    """The spaces, and the mark such as a dash, by which a name is set in."""
    found = _LEAD.match(text)
    return found[0] if found else ""


def wholes(texts: list[str]) -> list[str]:
    """For each name, which still has its lead, the names above it of which it is a part."""
    leads = list(map(lead, texts))
    middles = [len(start) + len(text) for start, text in zip(leads, texts, strict=True)]
    is_aligned = len(set(map(len, texts))) < 2 or max(middles) - min(middles) < 2
    if is_aligned and not "".join(leads).strip():  # to the right, or in the middle of a column
        return [""] * len(texts)
    found, above = [], list[tuple[int, str]]()
    for start, text in zip(map(len, leads), texts, strict=True):
        above = [whole for whole in above if whole[0] + 1 < start]
        is_part = above and text[start:] not in ("", above[-1][1])
        found.append(", ".join(name for _, name in above) if is_part else "")
        above.append((start, text[start:]))
    return found
