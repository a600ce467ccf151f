"""`workbench.run`."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from workbench.api.values import data_frame, plain
from workbench.core import catalogue
from workbench.core.compiling import Array
from workbench.engine.results.outcome import Outcome
from workbench.engine.results.recording import Summary
from workbench.engine.run import Run
from workbench.engine.workers import checked_workers
from workbench.files.projects.project_file import check_savable, write_project
from workbench.files.sources import check_out, plan


@dataclass(frozen=True, eq=False)
class Result:
    steps: int
    seconds: float
    digest: str
    summary: Summary
    series: dict[str, Array] = field(repr=False)
    """Replicate × recorded step, by name."""
    recorded_steps: Array = field(repr=False)
    """The step of each column of `series`; once steps have merged, the last one that it averages."""
    watched: dict[str, Array] = field(repr=False)
    """The series of single seats, in the first replicate."""
    diverged: str
    """Why the run stopped early, or empty."""
    outcome: Outcome = field(repr=False)
    """Its experiment, and each replicate's mean over the last tenth of the steps."""

    @classmethod
    def of(cls, done: Run) -> "Result":
        recording, watched = done.recording, done.watched
        return cls(
            done.step,
            done.seconds,
            done.digest(),
            recording.summary(),
            {name: recording.series(name).T for name in recording.names},
            recording.row_steps(),
            {name: watched.series(name)[:, 0] for name in watched.names},
            done.diverged,
            Outcome.of(done, done.name or done.experiment.title or "Run"),
        )

    def frame(self) -> Any:
        """A pandas data frame with a row for each replicate and recorded step."""
        replicates, steps = max(map(len, self.series.values()), default=0), self.recorded_steps
        places = {"replicate": np.arange(replicates).repeat(len(steps)), "step": np.tile(steps, replicates)}
        return data_frame(places | {name: values.ravel() for name, values in self.series.items()})


def run(
    source: str | Path,
    set: Mapping[str, Any] | None = None,
    steps: int | None = None,
    seed: int | None = None,
    replicates: int | None = None,
    variant: str | None = None,
    *,
    workers: int | None = None,
    out: str | Path | None = None,
) -> Result:
    """Run a gallery id or an experiment file, or continue a project. Bad input raises InputError."""
    if out:
        check_out(Path(out), Path(source), [".lwb"])
    catalogue.refresh()
    cores = checked_workers(plain(workers))
    job = plan(source, variant, plain(set or {}), steps=plain(steps), seed=plain(seed), replicates=plain(replicates))
    if out:
        check_savable(job.project, Path(out))
    job.run.workers = cores
    job.run.advance_to(job.final)
    if out:
        write_project(job.project, Path(out))
    if job.run.diverged:
        warnings.warn(job.run.diverged, RuntimeWarning, stacklevel=2)
    return Result.of(job.run)
