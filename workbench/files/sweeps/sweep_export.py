"""A sweep's results as a tidy table: a row for each run, and a column for each parameter and figure."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from workbench.core.errors import InputError
from workbench.engine.sweeping.axes import written
from workbench.engine.sweeping.plots import Plot
from workbench.engine.sweeping.results import FIGURES
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.figures import FIGURE_ENDINGS, write_scenes
from workbench.files.tables.table_export import write_rows


def headings(sweep: Sweep) -> list[str]:
    figures = [name + ending for name in sweep.series() for ending in ("", ".low", ".high")]
    return [*(axis.path for axis in sweep.grid.axes), *figures, "digest", "error"]


def rows(sweep: Sweep) -> Iterator[list[Any]]:
    """None where there is no value."""
    series, nothing = sweep.series(), dict.fromkeys(FIGURES)
    for number, digest, summary, error in sweep.results.outcomes():
        figures = (value for name in series for value in (summary or {}).get(name, nothing).values())
        yield [*sweep.grid.values(number).values(), *figures, digest, error]


def reports(sweep: Sweep, failures: bool = False) -> Iterator[dict[str, Any]]:
    """Each run as `workbench sweep --json` prints it."""
    for number, digest, summary, error in sweep.results.outcomes(failures):
        yield {"set": sweep.grid.values(number), "digest": digest, "summary": summary, "error": error}


def export_sweep(sweep: Sweep, path: Path) -> None:
    """A table, or a figure of the sweep's plot, by the name's ending."""
    if path.suffix.lower() == ".csv":
        write_sweep_csv(sweep, path)
    elif path.suffix.lower() in FIGURE_ENDINGS:
        write_scenes([Plot(sweep).scene()], path)
    else:
        raise InputError(f"{path}: the name must end in .csv or {' or '.join(FIGURE_ENDINGS)}")


def write_sweep_csv(sweep: Sweep, path: Path) -> None:
    with sweep.results.lock:
        cells = (["" if value is None else written(value) for value in row] for row in rows(sweep))
        write_rows(chain([headings(sweep)], cells), path)
