"""`groupsig circuit`: speed and size for each number of arithmetic units."""

import re
from pathlib import Path
from typing import Any

import click

from groupsig.cli import printable
from groupsig.cli.load import load_option
from groupsig.cli.options import format_option, refuse_all_but
from groupsig.cli.timing_options import hertz
from groupsig.core.errors import ParameterError

_FILE = click.Path(dir_okay=False, path_type=Path)
_ALWAYS = ("units", "clock_hz", "gantt", "output_format")
_UNITS = re.compile(r"([^=]+)=(\d{1,9})(?:-(\d{1,9}))?")
_COST = re.compile(r"([^=]+)=([^:]+):(\d[\d_,]{0,24})(?:/(\d{1,9}))?")


@click.command("circuit")
@click.option("--scheme", metavar="NAME", help="Trace this scheme, in place of the paper's graph.")
@click.option("--params", metavar="P", help="The scheme's parameter set.")
@click.option("--variant", metavar="V", help="The scheme's variant.")
@click.option("--party", help="Only this party's share of the scheme, such as TPM.")
@click.option("--basename", is_flag=True, default=None, help="Sign with a basename.")
@click.option(
    "--attributes", type=int, metavar="N", help="Attributes in a credential.  [default: 5]"
)
@click.option(
    "--cost",
    "costs",
    metavar="OPERATION=UNIT:CYCLES[/BITS]",
    multiple=True,
    help="A cost of your own, such as pairing=PAIR:2500000. With /BITS, it is for an exponent of "
    "that length and grows in proportion. May be repeated.",
)
@click.option("--level", type=click.Choice(["standard", "high"]), help="Of the paper's graph.")
@click.option("--graph", "file", type=_FILE, help="A graph of your own: name,unit,cycles,after.")
@click.option("--operation", "operations", multiple=True, help="By default sign and verify.")
@click.option(
    "--units",
    metavar="UNIT=N[-M]",
    multiple=True,
    help="Such as MOD=1-6 or EC=2; one of any other. By default the busiest goes from 1 to 6.",
)
@click.option("--width", type=int, metavar="BITS", help="Of the modular unit's RAM.  [default: 32]")
@click.option("--clock-hz", type=hertz, default="100MHz", metavar="HZ", show_default=True)
@click.option(
    "--gantt", type=_FILE, help="Draw the first fastest design as .png, .pdf, .svg or .csv."
)
@load_option
@format_option
def command(
    scheme: str | None,
    file: Path | None,
    units: tuple[str, ...],
    clock_hz: float,
    gantt: Path | None,
    output_format: str,
    **options: Any,
) -> None:
    """Model a scheme on the circuit of Morioka et al., for each number of arithmetic units.

    Every figure is model output. The units are EC, MOD, INT and HASH.
    """
    from groupsig.models import circuit
    from groupsig.report import render

    counts = dict(map(_counts, units))
    given = {name: value for name, value in options.items() if value not in (None, ())}
    if gantt and gantt.suffix.lower() not in (".png", ".pdf", ".svg", ".csv"):
        raise ParameterError(f"--gantt writes .png, .pdf, .svg or .csv, not {gantt.name}")
    if file:
        refuse_all_but((*_ALWAYS, "file"), "with --graph")
        if gantt and gantt.resolve() == file.resolve():
            raise ParameterError(f"{gantt} is the graph to read. Give --gantt another name.")
        graphs = [circuit.read_graph(file)]
    elif scheme:
        refuse_all_but({*_ALWAYS, "scheme", *options} - {"level"}, "with --scheme; use --params")
        given["costs"] = dict(map(_cost, options["costs"]))
        graphs = circuit.scheme_graphs(scheme, **given)
    else:
        refuse_all_but((*_ALWAYS, "level", "width", "operations"), "without --scheme")
        operations = given.pop("operations", ("sign", "verify"))
        graphs = [circuit.paper_graph(name, **given) for name in dict.fromkeys(operations)]

    table = circuit.explore(graphs, counts, clock_hz=clock_hz)
    if gantt:
        _draw(graphs[0], table, clock_hz, gantt)
    for_people = output_format not in ("csv", "json")
    shown = table.dropna(axis=1, how="all") if for_people else table
    click.echo(render(shown, output_format), nl=False)
    notes = [
        f"Model output at {clock_hz / 1e6:g} MHz. ms follows the paper's rule, longest first; no "
        "schedule beats lower_bound_ms.",
        *graphs[0].notes,
    ]
    if table["gates"].isna().any():
        notes.append("The area is unknown: the paper sizes no such units.")
    click.echo(printable("\n" + "\n".join(notes)), err=True)


def _counts(text: str) -> tuple[str, range]:
    found = _UNITS.fullmatch(text.strip())
    counts = range(int(found[2]), int(found[3] or found[2]) + 1) if found else None
    if not found or not counts:
        raise ParameterError(f"--units takes such as MOD=4 or MOD=1-6, not {text!r}")
    return found[1].strip(), counts


def _cost(text: str) -> tuple[str, tuple[str, int, int | None]]:
    if not (found := _COST.fullmatch(text.strip())):
        raise ParameterError(f"--cost takes such as pairing=PAIR:2500000, not {text!r}")
    name, unit, cycles, bits = found.groups()
    cost = unit.strip(), int(re.sub("[_,]", "", cycles)), int(bits) if bits else None
    return name.strip(), cost


def _draw(graph: Any, table: Any, clock_hz: float, path: Path) -> None:
    from groupsig.models.circuit import schedule
    from groupsig.papers.morioka import gantt

    best = table.loc[table.loc[table["operation"] == graph.name, "cycles"].idxmin()]
    plan = schedule(graph, {unit: int(best[unit]) for unit in graph.work})
    gantt(plan, clock_hz).save(path)
    click.echo(printable(f"drew {graph.name} on {plan.units} in {path}"), err=True)
