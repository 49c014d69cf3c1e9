"""A report as files: the page, and beside it every table, figure, claim and sample."""

from pathlib import Path

import pandas as pd

from groupsig.report import folder, markup
from groupsig.report.content import Report
from groupsig.report.formats import encoded, for_reading, render
from groupsig.report.helpers import Helpers
from groupsig.timings.frames import as_rows, conform
from groupsig.timings.schema import IDENTITY, to_bytes

ALWAYS_WRITTEN = (folder.PAGE, "claims.csv", folder.SAMPLES)


def write(report: Report, out: Path, helpers: Helpers | None = None) -> None:
    """Write the report into `out`, in place of an earlier one. A failure leaves that one whole.

    `helpers` may have begun on its figures.
    """
    files = {
        "claims.csv": encoded(render(report.claims, "csv")),
        folder.SAMPLES: timings_csv(report.timings),
    }
    helpers, extra = helpers or Helpers(), [report.own_timings] if report.own_timings else []
    own = helpers.files([*(item for s in report.sections for item in s.items), *extra])
    for table in extra:
        files |= own[table]
    for section in report.sections:
        for item in section.items:
            files |= {f"{section.name}/{name}": data for name, data in own[item].items()}
    page = markup.page(
        "page.html",
        own,
        report=report,
        pictures=helpers.pictures,
        claims_csv=files["claims.csv"],
        samples=_samples(report.timings),
        sources=_each_machine_once(report.sources),
    )
    folder.replace(out, {folder.PAGE: encoded(page), **files})


def timings_csv(rows: pd.DataFrame) -> bytes:
    return to_bytes(as_rows(conform(rows)))


def _each_machine_once(sources: pd.DataFrame) -> pd.DataFrame:
    """Each paper's run is a source of its own, though the machine is the same."""
    alike = sources.groupby(["origin", "device", "details"], sort=False, dropna=False)
    joined = alike["source"].agg(lambda names: "; ".join(names.dropna()))
    return for_reading(joined.reset_index()[sources.columns])


def _samples(rows: pd.DataFrame) -> dict[str, object] | None:
    """Where the measured times were taken, and how many samples a series has."""
    timed = rows.query("origin == 'measured' and metric == 'time' and stat == 'sample'")
    if timed.empty:
        return None
    counts = timed.groupby([*IDENTITY, "source"], dropna=False).size()
    return {
        "devices": timed["device"].dropna().unique(),
        "least": counts.min(),
        "median": counts.quantile(0.5, interpolation="lower"),
        "most": counts.max(),
    }
