"""The results that an experiment should give. `workbench verify` works them out."""

from typing import Annotated, Any, Literal

from pydantic import Field

from workbench.core.record import MOST_REPLICATES, MOST_STEPS, Name, Record


class Check(Record):
    """A series is reduced over steps to a number for each replicate, and those to one that must lie within bounds."""

    name: Name
    series: str
    """Besides those recorded, there is "diverged": 1 if the run diverged, and otherwise 0.

    A name that starts with "fit." is a figure of the experiment's fit, such as "fit.loss".
    """
    variant: str | None = None
    minus: str | None = None
    """Another variant, whose number is taken away, replicate by replicate."""
    set: dict[str, Any] = {}
    """Values for this check alone."""
    steps: Annotated[list[int], Field(min_length=2, max_length=2)] | None = None
    """The first and last step; by default the last tenth."""
    residuals: bool = False
    """Whether to take what is left of the series after a regression on its own last value."""
    over_steps: Literal["mean", "min", "max", "last", "rise", "sd", "autocorrelation", "kurtosis"] = "mean"
    """A rise is the highest value less the first. Kurtosis is the excess over the normal's."""
    above: float | None = None
    """If given, a replicate counts 1 if its number is above this, and otherwise 0."""
    over_replicates: Literal["mean", "low", "high"] = "mean"
    """The mean, or an end of its 95% interval."""
    low: float
    high: float
    basis: Literal["published", "theory", "measured"]


class Expected(Record):
    """The checks, and how their runs differ from the demo."""

    replicates: int | None = Field(None, ge=1, le=MOST_REPLICATES)
    steps: int | None = Field(None, ge=1, le=MOST_STEPS)
    set: dict[str, Any] = {}
    afterwards: dict[str, Any] = {}
    """Values that apply once the demo's own steps are done, such as those that stop learning for a test."""
    checks: list[Check]
