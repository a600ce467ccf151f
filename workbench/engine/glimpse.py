"""Copies of what views show of a run."""

from dataclasses import dataclass

from workbench.core.experiment import Edit, Experiment
from workbench.engine.batch import State
from workbench.engine.outline import Outline
from workbench.engine.recording import Band, Summary
from workbench.engine.run import Run


@dataclass(frozen=True)
class Glimpse:
    """A copy of what views show of one run."""

    name: str
    step: int
    part: int
    current: Experiment
    edits: list[Edit]
    state: State | None
    """The first replicate, for the run that the pictures show."""
    bands: tuple[Band, Band]
    """The series of all replicates, and those of single seats."""
    summary: Summary
    diverged: str


class Onlooker:
    """Follows a run, so that each glimpse costs only what is new since the last. It does not keep the run alive."""

    def __init__(self, run: Run) -> None:
        self._series, self._watched = Outline(run.recording), Outline(run.watched)

    def glimpse(self, run: Run, *, pictured: bool = True, summarised: bool = True, exact: bool = True) -> Glimpse:
        return Glimpse(
            run.name,
            *divmod(run.done, run.parts),
            run.current,
            [edit for edit in run.edits() if edit.step * run.parts < run.done + run.parts],
            run.first_replicate() if pictured and run.started else None,
            (self._series.band(exact), self._watched.band(exact)),
            self._series.summary(exact) if pictured and summarised else {},
            run.diverged,
        )


def glimpse(run: Run) -> Glimpse:
    return Onlooker(run).glimpse(run)
