"""Options that several commands share."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from groupsig.core.errors import ParameterError

Command = Callable[..., Any]

FORMATS = ("table", "csv", "json", "markdown", "latex")

# For the commands that estimate a scheme from its trace.
show_option = click.option(
    "--show",
    "operations",
    metavar="OPERATION",
    multiple=True,
    help="What to print, such as join, or all. By default sign, show and verify.",
)
basename_option = click.option(
    "--basename", is_flag=True, help="Sign with a basename, where a scheme has one."
)
attributes_option = click.option(
    "--attributes", type=int, default=5, show_default=True, help="In a credential."
)


def format_option(command: Command) -> Command:
    """Add `--format`, which the command receives as `output_format`."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(FORMATS),
        default="table",
        show_default=True,
        help="How to print the table.",
    )(command)


def refuse_all_but(allowed: Collection[str], when: str) -> None:
    """An option that was typed must have an effect. Each is named as the command receives it."""
    context = click.get_current_context()
    for option in context.command.params:
        typed = context.get_parameter_source(str(option.name)) == ParameterSource.COMMANDLINE
        if typed and option.expose_value and option.name not in allowed:
            flag = option.opts[-1] if isinstance(option, click.Option) else "An argument"
            raise ParameterError(f"{flag} has no meaning {when}")


def inputs(
    given: Iterable[Any], output: Path | None, also: Iterable[Path | None] = ()
) -> list[Any]:
    """The timing files to read, with those inside folders. `-o` must be none of them, nor `also`.

    What a command wrote to `-o` inside such a folder is passed over, so that it can run again.
    """
    from groupsig.timings.schema import STORED_COLUMNS
    from groupsig.timings.sources import gather

    def is_output(item: object) -> bool:
        known = output and output.is_file() and isinstance(item, Path) and item.is_file()
        return bool(known) and Path(str(item)).samefile(str(output))

    named = list(given)
    found = [item for _, item in gather(named)]
    others = [item for item in found if not is_output(item)]
    refused = any(map(is_output, [*named, *also]))
    if output and len(others) < len(found) and not refused:
        with output.open("rb") as file:
            ours = file.read(200).startswith(",".join(STORED_COLUMNS[:10]).encode())
        refused = not (ours and others)
    if refused:
        raise ParameterError(f"{output} is one of the files to read. Give -o another name.")
    return others
