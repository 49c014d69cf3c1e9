"""`groupsig simulate`: each scheme's cycles, time and memory on a small processor."""

from pathlib import Path
from typing import Any

import click

from groupsig.cli.load import load_option
from groupsig.cli.options import (
    attributes_option,
    basename_option,
    format_option,
    refuse_all_but,
    show_option,
)
from groupsig.cli.timing_options import hertz

_HOW_GOOD = (
    "Every figure is modelled: compiled kernels without assembly, wait states or caches, and "
    "traced operations without fixed-base tables, joint products, hashing or decoding."
)


@click.command("simulate")
@click.argument("targets", nargs=-1, metavar="[SCHEME[:PARAMS[:VARIANT]]]...")
@click.option(
    "--core", required=True, metavar="CORE", help="arm7tdmi, cortex-m3, cortex-m4 or rv32im."
)
@click.option(
    "--clock-hz",
    type=hertz,
    metavar="HZ",
    help="Such as 48MHz. By default 33 MHz for arm7tdmi, 84 for cortex-m3 and 64 for cortex-m4.",
)
@show_option
@click.option(
    "--by",
    type=click.Choice(["operation", "party", "step", "kernel"]),
    default="party",
    show_default=True,
    help="How to break each operation down; or what one call of each kernel takes.",
)
@click.option(
    "--method",
    type=click.Choice(["fastest", "sliding-window", "naf", "double-and-add"]),
    default="fastest",
    show_default=True,
    help="How powers and multiples are computed.",
)
@basename_option
@attributes_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save every step as a timing file, for `reproduce --timings` or `choose`.",
)
@click.option("--check", is_flag=True, help="Set the core beside the atlas's real boards instead.")
@load_option
@format_option
def command(
    operations: tuple[str, ...],
    by: Any,
    output: Path | None,
    check: bool,
    output_format: str,
    **options: Any,
) -> None:
    """Estimate schemes on a simulated processor; by default, every scheme.

    The field arithmetic is compiled for the core, run in an emulator and checked. Its cycles come
    from the core's manual. Each step of a scheme is then priced from a trace.
    """
    from groupsig import timings
    from groupsig.models import simulator
    from groupsig.models.cases import brief
    from groupsig.models.simulator.cores import core_named
    from groupsig.report import render

    if check:
        refuse_all_but(("check", "core", "output_format"), "with --check")
        errors = simulator.error_on_boards(options["core"])
        click.echo(render(errors, output_format), nl=False)
        ratio = errors["ratio"]
        click.echo(
            f"\nOver {len(errors)} published timings, the simulated time is {ratio.min():.2g} to "
            f"{ratio.max():.2g} times the board's, and the median is {ratio.median():.2g}.",
            err=True,
        )
        return

    found, core = simulator.simulate(**options), core_named(options["core"])
    table = found.kernels if by == "kernel" else found.table(by, operations)
    if output:
        timings.write(found.rows, output)
        click.echo(f"saved {len(found.estimates)} modelled estimates in {output}", err=True)
    if by != "kernel" and output_format not in ("csv", "json"):
        table = brief(table.drop(columns="rests_on"))
    click.echo(f"On a {found.estimates['device'].iloc[0]}:\n", err=True)
    click.echo(render(table, output_format), nl=False)
    if core.cycles:
        cycles = (
            f"Cycles are from the {core.source}. Most published times of real Cortex-M4 boards "
            "are about twice the simulated ones, which low_ms and high_ms allow for."
        )
    else:
        cycles = f"{core.title} has no published table of timings, so there are no cycles or times."
    checked = f"Each of the {len(found.kernels)} kernels gave the right results."
    click.echo("\n".join(["", checked, cycles, _HOW_GOOD]), err=True)
