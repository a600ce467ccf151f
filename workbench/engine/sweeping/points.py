"""What a worker does: it runs points, or times one. What it gives back is plain data."""

import time
from collections.abc import Sequence

from workbench.core.errors import InputError
from workbench.engine.results.recording import Summary
from workbench.engine.run import Run
from workbench.engine.sweeping.grid import Grid

TASK_SECONDS, TRIAL_SECONDS = 0.25, 0.05
LONGEST_ERROR = 1000

Outcome = tuple[int, str | None, Summary | None, str | None]
"""A point's number, digest, summary and error. A run that failed or diverged has no summary."""


def run_points(grid: Grid, numbers: Sequence[int], cores: int) -> list[Outcome]:
    """The first of some points, and as many more as there is time for, so that results never wait long."""
    outcomes, deadline = [], time.perf_counter() + TASK_SECONDS
    for number in numbers:
        outcomes.append(_outcome(grid, number, cores))
        if time.perf_counter() > deadline:
            break
    return outcomes


def _outcome(grid: Grid, number: int, cores: int) -> Outcome:
    try:
        run = Run(grid.experiment_at(number), workers=cores)
        run.advance_to(run.experiment.steps)
        return number, run.digest(), None if run.diverged else run.recording.summary(), run.diverged or None
    except Exception as error:  # Whatever a plug-in raises, the other points go on.
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return number, None, None, cause[:LONGEST_ERROR]


def time_point(grid: Grid, number: int) -> float | None:
    """About how many seconds a point takes, from its first moments and without compiling. None if it fails."""
    try:
        experiment = grid.experiment_at(number)
        warming = Run(experiment.changed({"replicates": min(experiment.replicates, 2)}), workers=1)
        warming.advance(1)
        warming.recording.summary()
        began, run, rate = time.perf_counter(), Run(experiment, workers=1), 0.0
        run.prepare()
        parts, deadline = experiment.steps * run.parts, time.perf_counter() + TRIAL_SECONDS
        while run.done < parts and not run.diverged and (now := time.perf_counter()) < deadline:
            before = run.done
            run.advance_a_little(parts - before)
            run.finish_chunk()
            rate = (time.perf_counter() - now) / max(run.done - before, 1)
        run.digest(), run.recording.summary()
    except Exception:  # The sweep itself lists the failure.
        return None
    return None if run.diverged else time.perf_counter() - began + rate * (parts - run.done)
