"""An entry is one scheme on one device, with all that is known of it. Each is a table's row.

What makes a comparison of entries unfair goes, as a caution, under every table that it bears on.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from groupsig import schemes, timings
from groupsig.bench import revocation, timer
from groupsig.bench.cases import OPERATIONS
from groupsig.report.formats import number
from groupsig.report.plot import records
from groupsig.report.series import as_series, file_of
from groupsig.report.sources import NAMES
from groupsig.report.times import Time
from groupsig.schemes import Scheme, Strength
from groupsig.timings.matching import Aliases
from groupsig.timings.schema import COLUMNS

SIGN, VERIFY = "sign", "verify"
ONLINE, OFFLINE = "sign (full precomputation)", "precompute (full)"
SIGNATURE, PUBLIC_KEY, SECRET_KEY = "signature", "public key", "member key"

_SYNONYMS = {"show": SIGN, "credential": SECRET_KEY}  # a credential scheme's words
_SIZES = (SIGNATURE, PUBLIC_KEY, SECRET_KEY, "credential")
_CHEAP = {"hash", "challenge mul", "modmul", "modsqr", "modinv", "exponent inv", "GT mul", "GT inv"}
# The variant that a shipped device's code amounts to, where that changes its strength: at 2048 bits
# the Java framework keeps its 160-bit curve.
_VARIANTS = {("EPYC VM, Java", "isshiki"): "compat"}


class Timing(NamedTuple):
    """A time, with what stands behind it."""

    time: Time
    n: int | None = None
    deviation: float = math.nan

    @property
    def value(self) -> float:
        return self.time.low if self.time.exact else math.nan

    def __str__(self) -> str:
        low, high, stat, *_ = self.time
        if low == high:
            return number(low) + " (median)" * (stat == "median")
        if math.isinf(high):
            return f">{number(low)}"
        return f"{number(low)} to {number(high)}" if low else f"<{number(high)}"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """What is not known is absent. Nothing is borrowed from another device's entry."""

    title: str
    origin: str
    source: str
    scheme: str | None = None  # groupsig's name
    params: str = ""
    device: str = ""
    implementation: str = ""
    backend: str = ""  # the implementation without the variant, where that is known
    strength: Strength = field(default_factory=Strength)
    kind: str = ""
    features: frozenset[str] | None = None
    assumptions: Sequence[str] = ()
    citations: Mapping[str, str] = field(default_factory=dict)  # BibTeX, by key
    sizes: dict[str, float] = field(default_factory=dict)
    counts: dict[str, Counter[str]] = field(default_factory=dict)
    times: dict[str, Timing] = field(default_factory=dict)
    series: list[tuple[str, ...]] = field(default_factory=list)  # in their files' own words

    @property
    def typed_in(self) -> bool:
        return self.scheme is None

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.device, self.implementation]))

    @property
    def bits(self) -> str:
        """The strength, as a table's cell."""
        bits = self.strength.estimated
        return ", ".join([str(bits)] * (bits is not None) + ["broken"] * self.strength.broken)

    def by_list_length(self, of: Mapping[str, Any]) -> dict[int, Any]:
        """Of `times` or `counts`, those of verifying against a revocation list."""
        lengths = {revocation.length_in(operation): value for operation, value in of.items()}
        return dict(sorted((n, value) for n, value in lengths.items() if n is not None))

    def work(self, operation: str) -> str:
        """The costly operations that were counted."""
        return _costly(self.counts[operation]) or "none" if operation in self.counts else ""

    @property
    def work_per_revoked(self) -> str:
        """From the two longest lists, so that what is done once for any list drops out."""
        counted = [(n, counts) for n, counts in self.by_list_length(self.counts).items() if n]
        if len(counted) < 2:
            return ""
        (few, less), (many, more) = counted[-2:]
        each = {name: count / (many - few) for name, count in (more - less).items()}
        return _costly(each) or "none"


def _costly(counts: Mapping[str, float]) -> str:
    costly = (name for name in counts if name not in _CHEAP and not name.endswith(" add"))
    return ", ".join(f"{counts[name]:g} {name}" for name in sorted(costly, key=str.lower))


def described(entry: Entry, scheme: Scheme[Any]) -> Entry:
    """The entry with what its scheme says of itself."""
    has = scheme.capabilities
    kind = "group signature" if "open" in has else "linkable" if "link" in has else "signature"
    return replace(
        entry,
        title=scheme.info.title,
        strength=scheme.params.strength,
        kind="credential" if isinstance(scheme, schemes.CredentialScheme) else kind,
        features=has,
        assumptions=scheme.info.assumptions,
    )


def from_rows(rows: pd.DataFrame, wanted: Iterable[str], aliases: Aliases = None) -> list[Entry]:
    """An entry for each of these schemes, with each parameter set, device and file in the rows."""
    wanted = list(dict.fromkeys(wanted))
    rows = rows[rows["step"].isna() & rows["party"].isna()]
    if "matched" not in rows:
        rows = timings.match(rows, aliases)
    labels = ["scheme", "params", "operation"]
    distinct = records(rows.drop_duplicates([*labels, "metric"]))
    meanings = {(*_key(r, labels), r["metric"] == "size"): _meaning(r) for r in distinct}
    entries: dict[tuple[Any, ...], Entry] = {}

    def placed(table: pd.DataFrame, sizes: bool = False) -> Iterable[tuple[Entry, str, Any]]:
        for row in records(table[table["status"] == "ok"]):
            scheme, params, operation = meanings[*_key(row, labels), sizes]
            if scheme in wanted and operation:
                key = (scheme, params, *_key(row, ["source", "device", "implementation", "origin"]))
                if key not in entries:
                    entries[key] = _new(scheme, params, row)
                yield entries[key], _SYNONYMS.get(operation, operation), row

    for entry, operation, row in placed(as_series(rows[list(COLUMNS)])):
        if operation not in entry.times:  # a second series of one meaning stays unshown
            deviation = math.nan if row["deviation"] is None else row["deviation"]
            time = Time.of(pd.Series(row | {"deviation": deviation}))
            entry.times[operation] = Timing(time, row["n"], deviation)
            entry.series.append(_key(row, NAMES))
    for entry, what, row in placed(timings.summary(rows, metric="size"), sizes=True):
        if row["mean"] is not None and what in (SIGNATURE, PUBLIC_KEY, SECRET_KEY):
            entry.sizes.setdefault(what, row["mean"])
            entry.series.append(_key(row, NAMES))
    for entry, operation, row in placed(rows[rows["metric"] == "other"]):
        if row["run"] is None and row["value"] is not None and _is_a_count(row["unit"]):
            entry.counts.setdefault(operation, Counter())[row["unit"]] = int(row["value"])

    timed = [entry for entry in entries.values() if entry.times]
    return sorted(timed, key=lambda e: (e.origin != "measured", wanted.index(str(e.scheme))))


def names(entries: Sequence[Entry]) -> list[str]:
    """A label for each: its title, and whatever tells it from another of that title."""
    details: list[Callable[[Entry], str]] = [
        lambda entry: entry.params,
        lambda entry: entry.device,
        lambda entry: entry.implementation,
        lambda entry: entry.source,
    ]
    labels = [entry.title for entry in entries]
    for detail in details:
        told = list(zip(labels, map(detail, entries), strict=True))
        kinds = Counter(label for label, _ in set(told))
        labels = [
            f"{label}, {text}" if text and kinds[label] > 1 else label for label, text in told
        ]
    return labels


def _is_a_count(unit: str | None) -> bool:
    return unit not in (None, timer.FIRST_CALL, timer.TABLE_CALL, timer.TABLE_BYTES)


def _key(row: Mapping[str, Any], columns: Sequence[str]) -> tuple[str, ...]:
    return tuple(row[name] or "" for name in columns)


def _meaning(row: Mapping[str, Any]) -> tuple[str | None, str, str | None]:
    """Scheme, parameters and operation. The aliases know no size, no list and no user's scheme."""
    words = row["operation"] or ""
    length = revocation.length_in(words)
    own: str | None = None if length is None else revocation.operation(length)
    if words in (_SIZES if row["metric"] == "size" else OPERATIONS):
        own = words
    if own and row["scheme"] in schemes.names():
        sets = schemes.scheme(row["scheme"]).parameter_sets
        known = row["params"] in sets or row["origin"] == "measured" or not row["matched"]
        return row["scheme"], (row["params"] if known else row["canonical_params"]) or "", own
    if own and not row["matched"]:  # the other words must still be explained, every one
        row = records(timings.match(pd.DataFrame([{**row, "operation": VERIFY}])))[0]
    if not row["matched"]:
        return None, "", None
    return row["canonical_scheme"], row["canonical_params"] or "", own or row["canonical_operation"]


def _new(name: str, params: str, row: Mapping[str, Any]) -> Entry:
    scheme = schemes.scheme(name)
    variant = _VARIANTS.get((row["device"], name))
    known = schemes.scheme(name, variant=variant).parameter_sets.get(params)
    entry = Entry(
        title=scheme.info.title,
        origin=row["origin"],
        source=file_of(row["source"] or ""),
        scheme=name,
        params=params,
        device=row["device"] or "",
        implementation=row["implementation"] or "",
    )
    return replace(described(entry, scheme), strength=known.strength if known else Strength())


def cautions_on_strength(entries: Sequence[Entry]) -> list[str]:
    """For sizes and times alike."""
    levels = _grouped(entries, lambda entry: entry.strength.estimated)
    unknown = levels.pop(None, None)
    broken = _grouped(entries, lambda entry: entry.strength.broken).get(True)
    cautions = []
    if len(levels) > 1:
        listed = "; ".join(f"{bits} bits: {levels[bits]}" for bits in sorted(levels))
        cautions.append(f"Unequal security levels, which favour the weaker. {listed}.")
    if unknown:
        cautions.append(f"Security level not known: {unknown}.")
    if broken:
        cautions.append(f"Broken as run here, whatever the level: {broken}.")
    return cautions


def cautions_on_times(entries: Sequence[Entry]) -> list[str]:
    """For times alone."""
    timed = [entry for entry in entries if entry.times]
    if len({(entry.origin == "measured", entry.device or entry.source) for entry in timed}) > 1:
        return ["The times are from different machines or code, so they do not rank the schemes."]
    if len({entry.backend or entry.implementation for entry in timed}) > 1:
        return ["The times are on different arithmetic, so they do not rank the schemes."]
    # Typed-in figures name no library, and two papers' "PC" need not be one machine.
    if len({entry.source if entry.typed_in else None for entry in timed}) > 1:
        return ["The times are from different sources, so they may not rank the schemes."]
    return []


def _grouped(entries: Sequence[Entry], by: Callable[[Entry], object]) -> dict[Any, str]:
    groups: dict[Any, list[str]] = defaultdict(list)
    for entry, name in zip(entries, names(entries), strict=True):
        groups[by(entry)].append(name)
    # A name may hold commas.
    return {key: " / ".join(members) for key, members in groups.items()}
