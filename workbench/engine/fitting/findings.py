"""What a fit found. It is plain data, which a project keeps and shows without running anything."""

from typing import Literal

from pydantic import Field

from workbench.core.experiment import Experiment
from workbench.core.fit_plan import MOST_FREE
from workbench.core.record import Name, Prose, Record

MOST_FITS = 100


class Estimate(Record):
    label: Prose
    targets: list[Name]
    """The paths that take its value."""
    given: float
    value: float
    low: float | None = None
    high: float | None = None
    """The 95% interval."""


class Standing(Record):
    """A model in the ranking. Both its figures are from people whom it was not fitted to."""

    name: Prose
    kind: Literal["fitted", "given", "rival", "nash", "random"]
    parameters: dict[Name, float] = {}
    """Its estimates from all the people."""
    log_loss: float | None = None
    """The negative log-likelihood of a choice."""
    distance: float | None = None
    """The squared distance of mean play."""


class Mark(Record):
    """The share of one action in one block, for people and for the models."""

    game: Prose
    role: Prose
    action: Prose
    first_round: int = Field(ge=-(2**63), le=2**63)
    last_round: int = Field(ge=-(2**63), le=2**63)
    people: float
    margin: float | None = None
    """Half the 95% interval of people's share."""
    fitted: float | None = None
    """When the fitted learners play among themselves."""
    ahead: float | None = None
    """The fitted learner's mean chance of the action, given what each subject had been through."""
    given: float | None = None
    nash: float | None = None


class Findings(Record):
    learner: Prose
    data: Prose
    """What it was fitted to, in words."""
    method: Literal["likelihood", "distance"]
    loss: float
    """The negative log-likelihood of all the choices, or the squared distance."""
    parameters: dict[Name, Estimate] = Field(max_length=MOST_FREE)
    """Empty until there are estimates."""
    ranking: list[Standing] = Field([], max_length=100)
    """The best first."""
    held_out: Prose = ""
    """How the ranking was made."""
    play: list[Mark] = Field(max_length=200_000)
    notes: list[Prose] = Field([], max_length=1000)

    def values(self) -> dict[str, float]:
        """The estimates, as changes to the experiment."""
        return {target: each.value for each in self.parameters.values() for target in each.targets}


class Fit(Record):
    """A finished fit. The experiment holds its plan and its data."""

    experiment: Experiment
    findings: Findings
