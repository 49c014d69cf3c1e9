"""The one call, and what it returns."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from groupsig import algebra, bench
from groupsig.bench.cases import AnyScheme
from groupsig.core.errors import ParameterError
from groupsig.report import export, latex
from groupsig.report.content import Table
from groupsig.report.figure import Figure
from groupsig.report.formats import one_line
from groupsig.report.plot import Width
from groupsig.report.sources import NAMES, Sources, imported, joined
from groupsig.schemes import names as scheme_names
from groupsig.survey import bibliography, entries, plots, tables
from groupsig.survey.entries import Entry, cautions_on_strength, cautions_on_times
from groupsig.survey.quoted import Quoted, entry_of
from groupsig.survey.subjects import Subject, measured
from groupsig.timings.matching import Aliases
from groupsig.timings.matching import aliases as alias_table

Compared = str | AnyScheme | bench.Case | Quoted

_LONGEST_LIST = 100_000
_INSECURE_VARIANTS = {("i2pa", "reconstructed")}  # on any parameters


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """Four tables and two figures. Each has its DataFrame in `.frame`, with every origin."""

    features: Table
    sizes: Table
    counts: Table
    times: Table
    size_against_time: Figure
    verify_against_revoked: Figure
    cautions: Sequence[str]
    """What makes the comparison unfair, such as unequal security levels. Empty if nothing does."""
    bibtex: str
    """The entries of the schemes shown. The LaTeX tables cite them."""
    timings: pd.DataFrame = field(repr=False)
    """Every measured and imported row."""
    _entries: Sequence[Entry] = field(repr=False)

    def against(self, *baselines: str) -> Table:
        """Each scheme's size and times, as multiples of those of the named scheme of its kind."""
        return tables.against(self._entries, baselines)

    def write(self, out: str | os.PathLike[str], *, width: Width | None = None) -> None:
        """Write everything into a folder, in place of an earlier survey. See `survey.tex` there.

        By default the figures are a column wide, and the tables a page.
        """
        figures = (self.size_against_time, self.verify_against_revoked)
        shown: list[Table | Figure] = [*self._tables, *(f for f in figures if len(f.frame))]
        texts = {
            "references.bib": self.bibtex,
            "survey.tex": _document(shown, cites=bool(self.bibtex)),
        }
        further = {name: text.encode() for name, text in texts.items()}
        export.write(out, shown, width, self.timings if len(self.timings) else None, further)

    @property
    def _tables(self) -> list[Table]:
        return [t for t in (self.features, self.sizes, self.counts, self.times) if len(t.frame)]

    def __str__(self) -> str:
        return "\n\n".join(map(str, self._tables))

    def __repr__(self) -> str:
        return f"<Survey of {' / '.join(map(one_line, self.features.frame['Scheme']))}>"

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self._tables)


def compare(
    schemes: Compared | Iterable[Compared] | None = None,
    *,
    timings: Sources = (),
    measure: bool = True,
    runs: int = 20,
    revoked: Iterable[int] = (4, 16),
    backend: str | algebra.Backend | None = None,
    bits: int | None = None,
    aliases: Aliases = None,
    read_options: Mapping[str, Any] | None = None,
    progress: bool = True,
) -> Survey:
    """Compare schemes by features, sizes, operation counts and times. By default every scheme.

    Each is a registered scheme's name, a scheme, a `bench.Case`, or a `Quoted` of typed-in figures.

    - `timings`: files or DataFrames, whose figures for these schemes become further rows.
      `aliases` and `read_options` are as for `papers.reproduce`.
    - `measure`: if False nothing is timed, as when `timings` has an earlier survey's `timings.csv`.
    - `runs`: samples of each operation. Verifying against a list gets a quarter of them.
    - `revoked`: the lengths of the revocation lists. The work per member needs two.
    - `backend`: for the schemes given by name. By default the fastest one that has every group.
    - `bits`: the strength that those are to have. One that has no such set gets its best, and a
      caution.
    """
    if bits is not None and (type(bits) is not int or bits < 1):
        raise ParameterError(f"bits must be a whole number, such as 112, not {bits!r}")
    single = isinstance(schemes, str) or not isinstance(schemes, Iterable | None)
    given: Any = scheme_names() if schemes is None else [schemes] if single else schemes
    chosen = [entry_of(s) if isinstance(s, Quoted) else Subject.of(s, backend, bits) for s in given]
    if not chosen:
        raise ParameterError("there is nothing to compare: name a scheme")
    if type(runs) is not int or runs < 1:
        raise ParameterError(f"runs must be a whole number, at least 1, not {runs!r}")
    lengths = _lengths(revoked)
    subjects = [one for one in chosen if isinstance(one, Subject)]
    _refuse_namesakes(subjects, [one for one in chosen if isinstance(one, Entry)])
    described = [one if isinstance(one, Entry) else _unmeasured(one) for one in chosen]
    references = bibliography.merged(entry.citations for entry in described)
    alias_table(aliases)
    others = imported(timings, shipped=False, **(read_options or {}))

    own = [measured(subjects, runs, lengths, progress=progress)] if measure and subjects else []
    rows = joined([*own, others])
    found = _in_order(chosen, entries.from_rows(rows, [s.scheme.name for s in subjects], aliases))
    _warn_of_unused(others, found)
    return Survey(
        tables.features(described),
        tables.sizes(found),
        tables.counts(found),
        tables.times(found),
        plots.size_against_time(found),
        plots.verify_against_revoked(found),
        (*_short_of(bits, described), *cautions_on_strength(found), *cautions_on_times(found)),
        "\n".join(f"{text}\n" for text in references.values()),
        rows,
        found,
    )


def _short_of(bits: int | None, described: Sequence[Entry]) -> list[str]:
    weak = [e.title for e in described if bits and (e.strength.estimated or 0) < bits]
    return [f"Short of the {bits} bits that were asked for: {' / '.join(weak)}."] * bool(weak)


def _lengths(revoked: Iterable[int]) -> list[int]:
    lengths = list(revoked) if isinstance(revoked, Iterable) else None
    if lengths is None or not all(type(n) is int and 0 <= n <= _LONGEST_LIST for n in lengths):
        raise ParameterError(
            f"revoked takes a list of lengths from 0 to {_LONGEST_LIST}, not {revoked!r}"
        )
    return sorted(set(lengths) - {0})  # plain verification is always measured


def _refuse_namesakes(subjects: Sequence[Subject], quoted: Sequence[Entry]) -> None:
    keys = [subject.key for subject in subjects]
    if again := next((key for key in keys if keys.count(key) > 1), None):
        raise ParameterError(f"{again[0]} on {again[1]} is listed twice; drop one")
    labels = entries.names(quoted)
    if twice := next((label for label in labels if labels.count(label) > 1), None):
        raise ParameterError(f"{twice!r} is typed in twice; give each its own name, or params")


def _unmeasured(subject: Subject) -> Entry:
    return _as_chosen(
        Entry(title="", origin="derived", source="", scheme=subject.scheme.name), subject
    )


def _as_chosen(entry: Entry, subject: Subject) -> Entry:
    """Rows name a scheme and a parameter set, but the subject knows the variant and the rest."""
    scheme, strength = subject.scheme, subject.scheme.params.strength
    insecure = (scheme.name, scheme.variant) in _INSECURE_VARIANTS
    return replace(
        entries.described(entry, scheme),
        title=subject.title,
        strength=replace(strength, broken=strength.broken or insecure),
        # As it was asked for: llvm leaves a scheme without curves to GMP, which is no unfairness.
        backend=algebra.backend(subject.case.backend or scheme.backend).label,
        citations=bibliography.of_scheme(scheme.name),
    )


def _in_order(chosen: Sequence[Subject | Entry], found: Sequence[Entry]) -> list[Entry]:
    """As the user listed them, with a scheme's other devices and sets after its last subject."""
    subjects = {one.key: one for one in chosen if isinstance(one, Subject)}
    last = {subject.scheme.name: subject for subject in subjects.values()}
    keyed = [(subjects.get((e.scheme, e.params, e.implementation)), e) for e in found]
    ordered = []
    for one in chosen:
        if isinstance(one, Entry):
            ordered.append(one)
            continue
        ordered += [_as_chosen(entry, one) for subject, entry in keyed if subject is one]
        if last[name := one.scheme.name] is one:
            rest = [entry for subject, entry in keyed if not subject and entry.scheme == name]
            ordered += [replace(entry, citations=bibliography.of_scheme(name)) for entry in rest]
    return ordered


def _warn_of_unused(imported: pd.DataFrame, found: Sequence[Entry]) -> None:
    shown = {series for entry in found for series in entry.series}
    whole = imported[imported["step"].isna() & imported["party"].isna()]
    listed = dict.fromkeys(map(tuple, whole[NAMES].astype(object).fillna("").to_numpy()))
    if unused := [" ".join(filter(None, one[-3:])) for one in listed if one not in shown]:
        warnings.warn(
            f"{len(unused)} imported series are not shown, as they match no operation of a chosen "
            f"scheme: {'; '.join(unused[:5])}{'; …' * (len(unused) > 5)}. See aliases=.",
            stacklevel=3,
        )


def _document(items: Sequence[Table | Figure], *, cites: bool) -> str:
    """A document that compiles as it is, to copy from."""
    lines = [r"\documentclass{article}", r"\usepackage{booktabs,graphicx}", r"\begin{document}"]
    for item in items:
        caption = rf"\caption{{{latex.escape(item.title)}}}"
        if isinstance(item, Table):  # in a float it could not run on to the next page
            lines += ["", rf"\section*{{{latex.escape(item.title)}}}", rf"\input{{{item.name}}}"]
        else:
            picture = rf"\centerline{{\includegraphics{{{item.name}.pdf}}}}"
            notes = [latex.note(one_line(note)) for note in item.notes]
            lines += ["", r"\begin{figure}[p]", picture, caption, *notes, r"\end{figure}"]
    if cites:
        lines += ["", r"\clearpage", r"\bibliographystyle{plain}", r"\bibliography{references}"]
    return "\n".join([*lines, r"\end{document}", ""])
