"""`groupsig compare`: timing files in, ratios out."""

from pathlib import Path
from typing import Any

import click

from groupsig import timings
from groupsig.cli.options import format_option
from groupsig.cli.timing_options import timing_options
from groupsig.cli.width import width_option
from groupsig.core.errors import CheckFailed


@click.command("compare")
@click.argument("files", metavar="FILE...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--baseline",
    metavar="NAME",
    help="What to divide by: a device, by default the first; or a firmware, on each board.",
)
@click.option(
    "--fail-slower",
    type=click.FloatRange(min=0),
    metavar="PERCENT",
    help="Exit with 1 if a series is slower than its baseline by more than this, or now fails.",
)
@click.option(
    "--published",
    metavar="NAME",
    multiple=True,
    help="Add shipped timings: a set such as jpbc, or all, or none. By default all for one device.",
)
@click.option(
    "--statistic",
    type=click.Choice(["mean", "median"]),
    default="mean",
    show_default=True,
    help="What the ratios are of.",
)
@click.option(
    "--metric",
    type=click.Choice(["time", "cycles", "memory", "size", "energy"]),
    default="time",
    show_default=True,
    help="What to compare.",
)
@click.option("--steps", is_flag=True, help="Compare steps and parties too.")
@click.option(
    "--drop-first",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Drop the first N samples of each series, as warm-up.",
)
@click.option("--drop-outliers", is_flag=True, help="Drop samples far outside the quartiles.")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Write a page here, with the plots, and the tables as CSV, LaTeX and Markdown.",
)
@width_option
@format_option
@timing_options
def command(
    files: tuple[Path, ...],
    published: tuple[str, ...],
    fail_slower: float | None,
    out: Path | None,
    width: str | float,
    output_format: str,
    read_options: dict[str, Any],
    **options: Any,
) -> None:
    """Set devices side by side: ratios, intervals and plots.

    One device alone is set beside the published timings of the same operations.
    """
    from groupsig.report import comparison, render
    from groupsig.report.formats import one_line

    words: dict[tuple[str, ...], bool | None] = {(): None, ("all",): True, ("none",): False}
    found = timings.compare(
        list(files), published=words.get(published, published), **options, **read_options
    )
    too_slow = None if fail_slower is None else found.slower_than(fail_slower)
    if out:  # first, since a closed pipe ends the command
        comparison.write(found, out, width=width)

    shown = (comparison.table, comparison.overall, comparison.findings)
    tables = [table for make in shown if len((table := make(found)).frame)]
    if output_format in ("csv", "json"):
        click.echo(render(found.ratios, output_format), nl=False)
        click.echo("\n".join(map(one_line, found.notes)), err=True)
    elif output_format == "table":
        click.echo("\n\n".join(str(table).rstrip() for table in tables))
    else:
        suffix = "md" if output_format == "markdown" else "tex"
        click.echo(
            "\n".join(t.files(width)[f"{t.name}.{suffix}"].decode() for t in tables), nl=False
        )
    if out:
        click.echo(f"The page is {out / 'index.html'}", err=True)
    if too_slow is not None:
        limit = f"more than {fail_slower:g}% over the baseline"
        if len(too_slow):
            lines = [f"{len(too_slow)} series failed or came out {limit}:", *too_slow["finding"]]
            raise CheckFailed("slower", "\n".join(map(one_line, lines)))
        click.echo(f"Check passed: no series is {limit}.", err=True)
