"""What commands show on a terminal, and their exit statuses."""

from rich.console import Console
from rich.progress import Progress, ProgressColumn
from rich.table import Column, Table

from workbench.engine.run import Run

FAILED, BAD_INPUT, DIVERGED, INTERRUPTED = 1, 2, 3, 130


def progress_bar(*columns: ProgressColumn) -> Progress:
    """On standard error, and only if that is a terminal."""
    console = Console(stderr=True)
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def finish(run: Run, final: int) -> None:
    with progress_bar() as bar:
        first, task = run.step, bar.add_task("Preparing", total=None)
        run.advance_to(
            final, lambda step: bar.update(task, description="Running", total=final - first, completed=step - first)
        )


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.4g}"


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, highlight=False).print(table)
