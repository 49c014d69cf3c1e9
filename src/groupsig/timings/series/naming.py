"""Into which of the seven columns each label goes.

Labels that plainly name something always land. All else, such as a remark or a line of prose above
a table, lands only where two figures would otherwise be one series.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from groupsig.timings.document import Document, shorten
from groupsig.timings.figures import Case, Spare
from groupsig.timings.schema import IDENTITY
from groupsig.timings.series.outline import Section, Title
from groupsig.timings.words.alias_table import fields_named
from groupsig.timings.words.units import TIMED, clock_text, parse_clock, parse_unit
from groupsig.timings.words.vocabulary import PRIMITIVE, named

_GENERIC = re.compile(
    r"(?i)\b(results?|benchmark(s|ing)?|timings?|times?|performance|measurements?|speed|"
    r"evaluation|starting|running|testing|output|summary|(table|figure) \w{1,3}\b[.:]?)(?!\w)"
)
_SETTING = re.compile(r"(?i)= ?\d|^\d|precomp\w*=")
_LONGEST = 60  # characters of a title in a label


class _Series:
    """A case on its way to a name."""

    def __init__(self, case: Case, section: Section) -> None:
        self.case, self.section, self.clock = case, section, case.row.clock_hz
        self.names: dict[str, Any] = dict(zip(IDENTITY, case.row, strict=False))
        self.spare = list(case.spare)
        self.plain: Hashable = None  # its key before any title was placed
        self.used: set[Title] = set()  # the titles that are labels whether or not they are needed

    def key(self) -> Hashable:
        """Figures of one key are averaged. Seconds may come from a rate or from cycles."""
        row = self.case.row
        is_time = row.metric in TIMED
        return (*map(_folded, self.names.values()), is_time or (row.metric, row.unit))

    def add(self, field: str, text: str | None, joint: str = ", ") -> None:
        self.names[field] = joint.join(filter(None, (self.names[field], text))) or None

    def known(self) -> set[str]:
        texts = filter(None, (self.names[field] for field in IDENTITY[2:5]))
        return {field for text in texts for field in named(text)}

    def place(self, text: str) -> None:
        """A word that groupsig does not know must not spoil the match of labels that it does."""
        kinds, known, names = named(text), self.known(), self.names
        explained = None not in fields_named(text)
        has_device = names["device"] and known < kinds
        if "device" in kinds and "operation" not in kinds and not has_device:
            field = "device"
        elif "operation" in kinds and "operation" not in known:
            field = "operation"
        elif "scheme" in kinds and "scheme" not in known:
            field = "scheme"
        elif kinds == {"params"} or _SETTING.search(text) or (explained and kinds == {"scheme"}):
            field = "params"
        elif not names["operation"]:
            field = "operation"
        elif not (names["scheme"] or "scheme" in known or PRIMITIVE.search(names["operation"])):
            field = "scheme"
        else:
            field = "implementation"
        self.add(field, text)


def named_cases(doc: Document, cases: list[Case], sections: list[Section]) -> list[Case]:
    """Each case, with all that tells it from the others in its names."""
    all_series = [_Series(*pair) for pair in zip(cases, sections, strict=True)]
    timed = [s for s in all_series if s.case.row.metric not in ("size", "memory", "other")]
    distinct = {series.section for series in timed or all_series}
    common = set.intersection(*(set(section.titles) for section in distinct))
    shared = set.intersection(*(set(section.facts) for section in distinct))
    for series in all_series:
        _take_facts(doc, series, shared)
        titles = [_label(doc, series, title, title in common) for title in series.section.titles]
        loose = [*filter(None, titles), *series.case.loose]
        series.plain = (series.key(), series.case.loose)
        series.used = {t for t, text in zip(series.section.titles, titles, strict=True) if text}
        for text in (text for text in loose if named(text)):
            series.place(text)
        for field in IDENTITY[1:5]:
            series.names[field] = series.names[field] or getattr(doc.options, field)
        for text in reversed([text for text in loose if not named(text)]):
            is_whole = series.names["implementation"] and series.known() >= {"scheme", "operation"}
            if is_whole and text in series.case.loose:
                series.spare.append(Spare("implementation", "quantity", text))
            else:
                series.place(text)
    _name_devices(doc, all_series)
    _use_spares(doc, all_series)
    _use_titles(doc, all_series)
    _respell(doc, all_series)
    return [s.case.with_row(**s.names, clock_hz=s.clock) for s in all_series]


def _take_facts(doc: Document, series: _Series, shared: set[Any]) -> None:
    """The first fact for an empty column fills it. Parameters that differ are added."""
    for fact in series.section.facts:
        if fact.field == "clock_hz":
            series.clock = series.clock or parse_clock(fact.text)
        elif fact.field == "platform":
            series.spare.append(Spare("device", fact.key, fact.text))
        elif fact.field in series.names and not series.names[fact.field]:
            series.names[fact.field] = fact.text
        elif fact.field == "parameter" and fact not in shared:
            series.add("params", f"{fact.key}={fact.text}")
        elif fact not in shared:
            field = fact.field if fact.field in series.names else "implementation"
            text = fact.text if fact.field in series.names else f"{fact.key}={fact.text}"
            series.spare.append(Spare(str(field), fact.key, text))


def _label(doc: Document, series: _Series, title: Title, is_common: bool) -> str:
    """The words of a title, if they are to be a label whether or not they are needed."""
    text = _title_words(title)
    if not text or len(text.split()) > 6 or (": " in title.text and not title.heads):
        return ""
    kinds = named(text)
    known = series.known() | {kind for loose in series.case.loose for kind in named(loose)}
    given = {field for field in kinds if getattr(doc.options, field)}
    is_bare = not (series.case.loose or any(series.names[field] for field in IDENTITY[2:5]))
    is_name = None not in fields_named(text) or (len(text.split()) < 3 and "scheme" in kinds)
    if is_common:
        inside = title.heads and title is series.section.titles[-1] and title.text in doc.inside
        return text * bool(inside or (is_name and kinds - known - given - {"device"}))
    if kinds and kinds <= known:
        return ""
    is_whole = all(series.names[field] for field in ("implementation", "scheme", "operation"))
    is_last = title is series.section.titles[-1]
    stands_out = (title.heads and not is_whole) or (is_bare and is_last)
    return text * bool(stands_out or (kinds and is_name) or "device" in kinds)


def _title_words(title: Title) -> str:
    def unless_unit(found: re.Match[str]) -> str:
        return "" if parse_unit(found[1] or found[2]) else found[0]

    text = re.sub(r"[(\[](?:in )?([^()\[\]]+)[)\]]|\bin (\S+)$", unless_unit, title.text)
    text = " ".join(_GENERIC.sub("", text).split()).strip(" -–:,/")
    return re.sub(r"(?i)^(\d+(\.\d+)*\.|for|on|of|all)( |$)(an? |the )?", "", text)


def _groups(
    all_series: Iterable[_Series], key: Callable[[_Series], Hashable]
) -> list[list[_Series]]:
    groups: dict[Hashable, list[_Series]] = {}
    for series in all_series:
        groups.setdefault(key(series), []).append(series)
    return list(groups.values())


def _name_devices(doc: Document, all_series: list[_Series]) -> None:
    """The user's word, else the file's, else its processor, else its name; then the clock rate."""
    for series in (series for series in all_series if not series.names["device"]):
        platforms = (spare for spare in series.spare if spare.field == "device")
        found = next((s for s in platforms if re.search("(?i)cpu|proc|soc", s.key)), None)
        if found and re.sub(r"[\d. ]", "", found.text.removeprefix(found.key)):
            series.names["device"] = found.text
            series.spare.remove(found)
    given = doc.options.device
    devices = {_folded(series.names["device"]) for series in all_series} - {None}
    if given and len(devices) > 1:
        doc.warn(f"the file names {len(devices)} devices, so --device renames none of them")
    label = given or re.sub(r"(\.\w{1,5})?(\.gz)?$", "", doc.name, count=1) or doc.name
    if not given and not all(series.names["device"] for series in all_series):
        doc.note(f"no device is named, so it is {label!r} (--device)")
    for series in all_series:
        if not series.names["device"] or (given and len(devices) <= 1):
            series.names["device"] = label
    overruling = None if "clock_hz" in doc.options.shared else doc.options.clock_hz
    for alike in _groups(all_series, lambda series: _folded(series.names["device"])):
        clocks = {series.clock for series in alike}
        unclear = any(len({s.clock for s in one}) > 1 for one in _groups(alike, _Series.key))
        for series in alike:
            if len(clocks - {None}) <= 1 and not unclear:
                series.clock = overruling or series.clock
            elif series.clock and clock_text(series.clock) not in series.names["device"]:
                series.add("device", clock_text(series.clock), " at ")
            series.clock = series.clock or doc.options.clock_hz


def _use_spares(doc: Document, all_series: list[_Series]) -> None:
    """A remark renames its own series. A platform renames its device, and a setting every row."""
    for field, key in dict.fromkeys(spare[:2] for series in all_series for spare in series.spare):
        own = {s: [x.text for x in s.spare if x[:2] == (field, key) and x.text] for s in all_series}
        texts = {series: ", ".join(parts) for series, parts in own.items()}
        good = (series for series in all_series if series.case.row.status == "ok")
        mixed = [one for one in _groups(good, _Series.key) if len({texts[s] for s in one}) > 1]
        chosen = [series for one in mixed for series in one]
        if field == "device":
            by_device = _groups(all_series, lambda series: series.names["device"])
            unclear = {series.names["device"] for series in chosen}
            several = (one for one in by_device if len({texts[s] for s in one} - {""}) > 1)
            unclear |= {one[0].names["device"] for one in several}
            chosen = [series for series in all_series if series.names["device"] in unclear]
        elif chosen and field in ("params", "step"):
            chosen = all_series
        for series in chosen:
            series.add(field, texts[series])
        if mixed and key not in ("quantity", "header"):
            doc.note(f"{shorten(key)} tells series apart. If it should not: {doc.give(ignore=key)}")


def _use_titles(doc: Document, all_series: list[_Series]) -> None:
    """Titles that tell some series apart become labels of all that stand under them."""
    needed: dict[Title, None] = {}
    for one in _groups(all_series, _Series.key):
        paths = list(dict.fromkeys(series.section.titles for series in one))
        common = set.intersection(*map(set, paths))
        headings = {tuple(title for title in path if title.level) for path in paths}
        for path in paths if len(paths) > 1 else ():
            own = [title for title in path if title not in common]
            enough = len(headings) == len(paths)
            needed |= dict.fromkeys([t for t in own if t.level] if enough else own)
    for one in _groups(all_series, lambda series: series.plain):  # if one has a title, all have
        if any(series.used for series in one):
            lasts = (title for s in one if not s.used for title in s.section.titles[-1:])
            needed |= dict.fromkeys(t for t in lasts if t.heads or len(t.text.split()) < 5)
    labels: dict[str, str] = {}
    for title in needed:
        text = (_title_words(title) or title.text)[:_LONGEST].strip()
        is_new = _folded(text) not in map(_folded, labels.values()) if len(labels) < 1000 else False
        labels.setdefault(title.text, text if is_new else title.text)
    for series in all_series:
        for title in series.section.titles:
            is_placed = title in series.used and labels.get(title.text) == _title_words(title)
            if title in needed and not is_placed:
                series.place(labels[title.text])
    if plain := [t.text for t in needed if not (t.level or t.heads or named(t.text))]:
        doc.warn(
            f"lines such as {shorten(plain[-1])} are taken to head sections, whose figures are "
            f"kept apart. If it heads nothing, give {doc.give(ignore=plain[-1][:_LONGEST])}."
        )


def _respell(doc: Document, all_series: list[_Series]) -> None:
    """Spellings that differ only in case, or in a full stop, are one."""
    for field in IDENTITY:
        first: dict[str | None, str | None] = {}
        for text in dict.fromkeys(series.names[field] for series in all_series):
            if (usual := first.setdefault(_folded(text), text)) != text:
                doc.note(f"{shorten(text)} is read as {shorten(str(usual))}")
        for series in all_series:
            series.names[field] = first[_folded(series.names[field])]


def _folded(text: str | None) -> str | None:
    return text.casefold().rstrip(".") if text and len(text) > 2 else text
