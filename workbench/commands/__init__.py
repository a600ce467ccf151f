"""The subcommands of `workbench`, none of which needs a display."""

import io
import sys

import typer

from workbench.commands import compare, export, fit, listing, run, sweep, verify
from workbench.commands.terminal import BAD_INPUT
from workbench.core.errors import InputError

app = typer.Typer(
    help="Learning Workbench. With no command, or with a project, experiment or table, it opens the window.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command("list")(listing.list_all)
for command in run.run, compare.compare, sweep.sweep, fit.fit, export.export, verify.verify:
    app.command()(command)


def execute(arguments: list[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Titles have Greek letters, which a pipe on Windows cannot take.
    try:
        app(arguments, prog_name="workbench")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
