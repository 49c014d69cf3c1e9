"""`groupsig predict`: a device's primitive timings in, an estimate for each scheme out."""

from pathlib import Path
from typing import Any

import click

from groupsig.cli.load import load_option
from groupsig.cli.options import (
    attributes_option,
    basename_option,
    format_option,
    inputs,
    refuse_all_but,
    show_option,
)
from groupsig.cli.timing_options import timing_options
from groupsig.core.errors import ParameterError

_HOW_GOOD = (
    "Every time is modelled: traced operations at this device's prices, without tables, joint "
    "products or decoding. The truth probably lies between low_ms and high_ms, and schemes whose "
    "ranges overlap cannot be ranked. A * marks work that was scaled from another size or curve."
)


@click.command("predict")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--for",
    "targets",
    metavar="SCHEME[:PARAMS[:VARIANT]]",
    multiple=True,
    help="What to estimate; by default every scheme. May be repeated.",
)
@show_option
@click.option(
    "--by",
    type=click.Choice(["operation", "party", "step", "primitive"]),
    default="party",
    show_default=True,
    help="How to break each operation down.",
)
@basename_option
@attributes_option
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="Save every estimate as a timing file, for `reproduce --timings`.",
)
@click.option("--check", is_flag=True, help="In place of a FILE: measure the model's own error.")
@load_option
@format_option
@timing_options
def command(
    files: tuple[Path, ...],
    operations: tuple[str, ...],
    by: Any,
    output: Path | None,
    check: bool,
    output_format: str,
    read_options: dict[str, Any],
    **options: Any,
) -> None:
    """Estimate each scheme on a device, from the timings of its primitives.

    FILES time an RSA operation, a point multiplication or a pairing, as `openssl speed` or a
    TPM's benchmark does. The options from --unit on say how to read them.
    """
    from groupsig import timings
    from groupsig.models import cost
    from groupsig.models.cases import brief
    from groupsig.report import render

    if check == bool(files):
        raise ParameterError("give a timing file, or --check without one")
    if check:
        refuse_all_but(("check", "targets", "output_format"), "with --check")
        _check(options["targets"], output_format)
        return
    found = inputs(files, output)

    prediction = cost.predict(found, **options, **read_options)
    table = prediction.table(by, operations)
    primitives = prediction.primitives
    used = brief(primitives[primitives["used"]].drop(columns="used"))
    if not used.empty:
        click.echo(f"\nThe estimates rest on these timings:\n{render(used)}", err=True)
    if output:
        timings.write(prediction.rows, output)
        click.echo(f"saved {len(prediction.estimates)} modelled rows in {output}\n", err=True)
    if output_format not in ("csv", "json"):
        table = brief(table if by == "primitive" else _without_blanks(table))
    click.echo(render(table, output_format), nl=False)
    doubts = [f"warning: {note}" for note in prediction.notes]
    click.echo("\n".join(["", _HOW_GOOD, *doubts]), err=True)


def _without_blanks(table: Any) -> Any:
    """Schemes of which nothing has a price are named once, in place of their empty rows."""
    known = table["ms"].notna() | table["at_least_ms"].notna()
    device = table["device"] + [
        f", {name}" * bool(name) for name in table["implementation"].fillna("")
    ]
    has_some = known.groupby([device, table["scheme"]]).transform("any")
    if not has_some.any():
        return table
    for name, rows in table[~has_some].groupby(device, sort=False):
        names = ", ".join(rows["scheme"].unique())
        click.echo(f"No estimate on {name} for {names}: none of their work is timed.\n", err=True)
    return table[has_some]


def _check(names: tuple[str, ...], output_format: str) -> None:
    from groupsig.models import cost
    from groupsig.report import render

    def summed_up(where: str, errors: Any) -> str:
        size = errors["error"].abs()
        return (
            f"{where}: {len(size)} times, median error {size.median():.0%}, worst {size.max():.0%}"
        )

    click.echo("Timing this machine's primitives and schemes on textbook arithmetic...", err=True)
    here = cost.error_here(names)
    click.echo(render(here, output_format), nl=False)
    click.echo("\n" + summed_up("This machine", here), err=True)
    click.echo(summed_up("Chen, Page and Smart's Table 1", cost.error_on_published()), err=True)
