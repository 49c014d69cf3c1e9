"""`groupsig bench`."""

import signal
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from groupsig.cli import printable
from groupsig.cli.load import load_option
from groupsig.cli.options import format_option
from groupsig.core.errors import OutputError
from groupsig.core.files import check_writable

if TYPE_CHECKING:
    import pandas as pd


@click.command("bench")
@click.argument("names", nargs=-1, metavar="[SCHEME]...")
@click.option("--params", help="Parameter set. `groupsig schemes` lists them.")
@click.option("--variant", help="Variant of the scheme.")
@click.option("--backend", help="Arithmetic. By default the fastest one installed.")
@click.option(
    "--operation",
    "operations",
    multiple=True,
    help="Only this operation; may be repeated. 'setup' is measured only if named.",
)
@click.option("--runs", type=click.IntRange(min=1), help="Samples each.  [default: 40; join 10]")
@click.option(
    "--memory",
    is_flag=True,
    help="Measure peak memory per party and step instead of time. Python cannot see what other "
    "backends allocate, so the default backend is then textbook.",
)
@click.option("--device", help="Name of this machine in the file. By default its processor's.")
@click.option(
    "--tpm",
    metavar="ADDRESS",
    help="Time ECC-DAA with its key in this TPM 2.0: a device file, a Unix socket, or "
    "tcp://HOST:PORT. No TPM is opened unless it is named here.",
)
@click.option(
    "--tpm-timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="How long to wait for each of the TPM's answers.  [default: 10]",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save every sample, step time, count and size, for `import` and `reproduce --timings`.",
)
@load_option
@format_option
def command(
    names: tuple[str, ...],
    params: str | None,
    variant: str | None,
    backend: str | None,
    operations: tuple[str, ...],
    runs: int | None,
    memory: bool,
    device: str | None,
    tpm: str | None,
    tpm_timeout: float | None,
    output: Path | None,
    output_format: str,
) -> None:
    """Measure schemes on this machine.

    With no SCHEME, every scheme is measured, also on the parameters that have a speed target.
    A SCHEME may also be a primitive: rsa, sha-1, sha-256, aes-128, pairing, or primitives for all.
    """
    from groupsig import algebra, bench, timings
    from groupsig.bench import samples
    from groupsig.bench.cases import Subject
    from groupsig.bench.targets import standard_cases
    from groupsig.bench.tpm import tpm_tasks
    from groupsig.schemes.ecc_daa.tpm2.commands import CURVE, Tpm

    if output:
        check_writable(output)
    chosen = names or params or variant or operations
    subjects: Iterable[Subject] | None = list(dict.fromkeys(names)) or None
    if tpm is not None:
        if set(names) - {"ecc-daa"} or variant not in (None, "tpm2") or params not in (None, CURVE):
            raise click.UsageError(f"--tpm times ecc-daa alone, in the variant tpm2 on {CURVE}")
        chip = Tpm(tpm, tpm_timeout) if tpm_timeout else Tpm(tpm)
        subjects, operations = tpm_tasks(chip, backend=backend, operations=operations), ()
    elif tpm_timeout:
        raise click.UsageError("--tpm-timeout needs --tpm")
    elif not chosen:
        subjects = standard_cases(backend)
        if lacking := len(standard_cases()) - len(subjects):
            click.echo(f"Skipped {lacking} cases whose groups {backend} does not have.", err=True)
    with samples.on_stop_signals(signal.default_int_handler), samples.kept(output):
        rows = bench.run(
            subjects,
            params=params,
            variant=variant,
            backend=backend,
            operations=operations or None,
            runs=runs,
            traced_runs=runs if tpm else None if output else 0,
            yardsticks="gmpy2" in algebra.installed_backends(),
            memory=memory,
            device=device,
        )
        try:
            if output:  # first, since a closed pipe ends the command
                timings.write(rows, output)
                click.echo(f"Saved {len(rows)} rows to {output}", err=True)
        except OutputError:
            _print(rows, output_format, memory=memory, tpm=bool(tpm))
            raise
    _print(rows, output_format, memory=memory, tpm=bool(tpm))


def _print(rows: "pd.DataFrame", output_format: str, *, memory: bool, tpm: bool) -> None:
    from groupsig import report, timings
    from groupsig.bench.memory import COUNTED
    from groupsig.bench.overview import disturbance, memory_overview, overview
    from groupsig.bench.tpm import tpm_commands

    if busy := disturbance(rows):
        click.echo(busy, err=True)
    table = memory_overview(rows) if memory else overview(rows)
    if output_format in ("csv", "json"):
        click.echo(report.render(table, output_format), nl=False)
    elif memory:
        click.echo(report.render(table.drop(columns="device"), output_format), nl=False)
        click.echo(f"A peak is {COUNTED}.", err=output_format != "table")
    else:
        _print_for_reading(table, timings.metadata(rows)[0], output_format)
        if tpm:
            click.echo("\n" + report.render(tpm_commands(rows), output_format), nl=False)


def _print_for_reading(table: "pd.DataFrame", facts: dict[str, object], output_format: str) -> None:
    import pandas as pd

    from groupsig.report import render

    def say(text: str) -> None:
        # On stderr, to keep Markdown and LaTeX fit for pasting.
        click.echo(printable(text), err=output_format != "table")

    names = table[["scheme", "params", "operation"]]
    libraries = [
        f"{name} {facts[name]}" for name in ("llvmlite", "gmpy2", "groupsig") if name in facts
    ]
    say(f"Measured on {facts['device']}; {facts['python']}, {', '.join(libraries)}\n")
    times = {
        "on": table["implementation"],
        "n": table["n"],
        "median ms": table["median_s"] * 1e3,
        "yardsticks": table["yardsticks"],
        "first call ms": table["first_call_s"] * 1e3,
        "tables MB": (table["table_bytes"] / 1e6).mask(table.duplicated(["scheme", "params"])),
    }
    click.echo(render(pd.concat([names, pd.DataFrame(times)], axis=1), output_format))
    say("A yardstick is one 2048-bit modular exponentiation by gmpy2, timed beside each sample.")

    against = {
        "yardsticks": table["yardsticks"],
        "target": table["target_yardsticks"],
        "met": table["meets_target"].map({True: "yes", False: "NO"}),
        "peer": table["peer"],
        "peer's (quoted)": table["peer_yardsticks"],
        "times as fast": table["speed_ratio"],
    }
    peers = pd.concat([names, pd.DataFrame(against)], axis=1)
    peers = peers.dropna(subset=["target", "peer"], how="all")
    if len(peers):
        click.echo("\n" + render(peers, output_format))
        if sources := ", ".join(table["peer_source"].dropna().unique()):
            say("The peer was not measured in this run: its figures are another machine's minima.")
            say(f"Its code: {sources}")
        if peers["met"].isna().any():
            say("A target is judged on its own backend with no options, from 40 runs or more.")
