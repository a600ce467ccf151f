"""What is left of a run that is kept for comparison: enough to draw it, to compare it and to run it again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.engine.results.outcome import Outcome
from workbench.engine.results.outline import outlined
from workbench.engine.results.recording import Band
from workbench.engine.run import Run

MOST_KEPT, MOST_FAINT, LONGEST_NAME = 24, 12, 200


@dataclass(frozen=True, eq=False)
class Kept:
    """It holds no state, and its size does not grow with the steps."""

    outcome: Outcome
    bands: tuple[Band, Band]
    """The series of all replicates, and those of single seats."""
    variant: str
    """The name of the variant that it was a run of."""
    faint: bool = False
    """Whether it is a future that a rewind left behind, and not a run that the user chose to keep."""

    @classmethod
    def of(cls, run: Run, name: str, faint: bool = False) -> "Kept":
        """All that the run has recorded, also beyond the step to which it is rewound."""
        bands = outlined(run.recording), outlined(run.watched)
        return cls(Outcome.of(run, name[:LONGEST_NAME]), bands, run.name, faint)

    @property
    def name(self) -> str:
        return self.outcome.name

    @property
    def experiment(self) -> Experiment:
        return self.outcome.experiment

    def renamed(self, name: str) -> "Kept":
        """A future that is given a name is kept for good."""
        return replace(self, outcome=replace(self.outcome, name=name), faint=False)


def within_limits(kept: Sequence[Kept]) -> list[Kept]:
    """The oldest faint futures make way for new ones. What the user chose to keep never does."""
    faint = [each for each in kept if each.faint]
    if len(kept) - len(faint) > MOST_KEPT:
        raise InputError(f"An experiment keeps at most {MOST_KEPT} runs. Remove one first.")
    return [each for each in kept if each not in faint[:-MOST_FAINT]]
