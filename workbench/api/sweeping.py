"""`workbench.sweep`."""

import math
import time
import warnings
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from workbench.api.values import data_frame, plain
from workbench.core import catalogue
from workbench.core.compiling import Array
from workbench.core.errors import InputError, located, quoted
from workbench.engine.sweeping.axes import Range
from workbench.engine.sweeping.planning import Values
from workbench.engine.sweeping.runner import Progress, complete, counted, estimate
from workbench.engine.sweeping.sweep import Sweep
from workbench.engine.sweeping.workers import hire
from workbench.files.sources import check_out, plan_sweep
from workbench.files.sweeps import sweep_export
from workbench.files.sweeps.sweep_journal import kept_in
from workbench.files.typed_values import typed_values


class SweepResult:
    """A sweep's outcomes. They stay on disk until they are asked for."""

    def __init__(self, study: Sweep) -> None:
        self._sweep = study

    def __repr__(self) -> str:
        grid, results = self._sweep.grid, self._sweep.results
        paths = " × ".join(axis.path for axis in grid.axes)
        return f"<Sweep of {paths}: {results.done:,} of {counted(grid.count, 'run')}, {results.failed:,} failed>"

    @cached_property
    def values(self) -> dict[str, list[Any]]:
        """The values on each axis, by path."""
        return {axis.path: [axis.values[k] for k in range(len(axis))] for axis in self._sweep.grid.axes}

    @cached_property
    def _figures(self) -> dict[str, Array]:
        grid = self._sweep.grid
        numbers = np.arange(grid.count).reshape([len(axis) for axis in grid.axes])
        return {name: self._sweep.results.figures(name, numbers)[0] for name in self._sweep.series()}

    @property
    def mean(self) -> dict[str, Array]:
        """For each series, an array with an axis for each varied parameter. NaN where a run has no value."""
        return {name: figures[..., 0] for name, figures in self._figures.items()}

    @property
    def low(self) -> dict[str, Array]:
        return {name: figures[..., 1] for name, figures in self._figures.items()}

    @property
    def high(self) -> dict[str, Array]:
        return {name: figures[..., 2] for name, figures in self._figures.items()}

    @cached_property
    def runs(self) -> list[dict[str, Any]]:
        """The `set`, `digest`, `summary` and `error` of each run, with the last parameter changing fastest."""
        return list(sweep_export.reports(self._sweep))

    @cached_property
    def failures(self) -> list[dict[str, Any]]:
        return list(sweep_export.reports(self._sweep, failures=True))

    def frame(self) -> Any:
        """A pandas data frame with a row for each run."""
        names = sweep_export.headings(self._sweep)
        frame = data_frame(sweep_export.rows(self._sweep), columns=names)
        return frame.astype(dict.fromkeys(names[len(self._sweep.grid.axes) : -2], float))

    def export(self, path: str | Path) -> None:
        """A table or a figure, by the file's ending."""
        sweep_export.export_sweep(self._sweep, Path(path))


def sweep(
    source: str | Path,
    vary: Mapping[str, Any],
    set: Mapping[str, Any] | None = None,
    steps: int | None = None,
    seed: int | None = None,
    replicates: int | None = None,
    variant: str | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | Path | None = None,
    progress: Callable[[Progress], object] = lambda progress: None,
) -> SweepResult:
    """Run an experiment for every combination of the values in `vary`. Bad input raises InputError.

    With `out`, a project keeps the results as they come, and the same call resumes. `progress` is given the count
    and the time left: before the first run, then every second, and at the end.
    """
    if out:
        check_out(Path(out), Path(source), [".lwb"])
    catalogue.refresh()
    varied = {path: _values(path, values) for path, values in vary.items()}
    settings = plain({"steps": steps, "seed": seed, "replicates": replicates})
    grid, told = plan_sweep(source, variant, varied, plain(set or {}), **settings), -math.inf

    def tell(now: Progress) -> None:
        nonlocal told
        if time.monotonic() >= told + 1 or now.done == now.count:
            told = time.monotonic()
            progress(now)

    with closing(hire(plain(workers), cluster, grid)) as hired, kept_in(Path(out) if out else None, grid) as study:
        complete(grid, study.results, hired, estimate(grid, study.results.done, hired).each, tell)
    if study.results.failed:
        message = f"{study.results.failed:,} of {counted(grid.count, 'run')} failed; `failures` says which, and why"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return SweepResult(study)


def _values(path: str, values: Any) -> Values:
    with located(path):
        if isinstance(values, str):
            return typed_values(values)
        if isinstance(values, range) and len(values) > 1:
            return Range.read({"first": values[0], "last": values[-1], "count": len(values)})
        if not isinstance(listed := plain(list(values) if isinstance(values, range) else values), list):
            raise InputError(f"needs a list of values, not {quoted(values)}")
        return listed
