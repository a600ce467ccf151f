"""How a run turned out, replicate by replicate."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.compiling import Array
from workbench.core.errors import located
from workbench.core.experiment import Experiment
from workbench.core.parameters import whole_within
from workbench.engine.results.recording import before_the_last_tenth
from workbench.engine.run import Run

MOST_VALUES = 2**21


def replicates_held(series: int, replicates: int) -> int:
    """An outcome holds all the replicates, or as many of the first as fit in 16 MB."""
    return min(replicates, MOST_VALUES // max(series, 1))


@dataclass(frozen=True, eq=False)
class Outcome:
    name: str
    experiment: Experiment
    """Running it gives the run again: it has the edits in it, and ends where the run did."""
    series: Sequence[str]
    values: Array
    """Series × replicate: the mean over the last tenth of the steps, or NaN where there is none."""
    diverged: bool = False

    @classmethod
    def of(cls, run: Run, name: str) -> "Outcome":
        recording, steps = run.recording, run.recording.steps
        edits = [edit for edit in run.edits() if edit.step < steps]
        experiment = run.experiment.model_copy(update={"steps": steps, "edits": edits, "expected": None})
        held = replicates_held(len(recording.names), recording.replicates)
        values = recording.mean_between(before_the_last_tenth(steps), steps)[:, :held].copy()
        return cls(name, experiment, recording.names, values, bool(run.diverged))


def single_replicate(experiment: Experiment, number: int) -> Experiment:
    """One replicate of an experiment without variants, as an experiment of its own."""
    with located("replicate"):
        whole_within(number, experiment.first_replicate, experiment.first_replicate + experiment.replicates - 1)
    title = f"Replicate {number}" + f" of {experiment.title}" * bool(experiment.title)
    return experiment.model_copy(update={"title": title, "replicates": 1, "first_replicate": number, "expected": None})
