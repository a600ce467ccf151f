"""The arrays through which a data set and its learner meet."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array
from workbench.core.offers import Bounds
from workbench.core.views import Gesture, View

TRAINING, TEST = 0, 1
Outputs = Callable[[Array], Array]
"""From any inputs to the first replicate's answers, in plain Python."""


@dataclass(frozen=True, eq=False)
class Data:
    """A data set: the training rows, then the test rows."""

    inputs: Array
    """Row × input, float32."""
    targets: Array
    """Row × output, float32. For classes, a 1 in the column of the right one; for numbers, in their own units."""
    training: int
    """How many rows are for training."""
    input_names: tuple[str, ...]
    output_names: tuple[str, ...]
    classes: bool = True
    picture: tuple[int, int] | None = None
    """Height and width, where the inputs are the pixels of a picture."""
    costs: Array | None = None
    """For classes, true class × answer. If given, the answer that counts is the one of least expected cost."""
    frame: tuple[Bounds, Bounds] | None = None
    """For one input and one number, the fixed ranges of the plot of the fit."""
    gesture: Gesture | None = None
    """What the mouse does on that plot."""
    views: Callable[[Outputs], list[View]] = lambda outputs: []
    """The data set's own views, given the learner's answers."""

    @property
    def tested(self) -> bool:
        """Whether there are any test rows."""
        return self.training < len(self.inputs)

    def lines(self, series: str) -> dict[str, str]:
        """Legend labels for the test and the training results of a series."""
        return ({f"{series}.test": "Test"} if self.tested else {}) | {f"{series}.train": "Training"}

    def merits(self, chances: Array) -> Array:
        """Row × class: how good an answer each class would be. The highest is the answer."""
        return chances if self.costs is None else -chances @ self.costs

    def target_scale(self) -> tuple[Array, Array]:
        """Each output's mean and standard deviation over the training rows. A constant one has 1."""
        targets = self.targets[: self.training].astype(np.float64)
        spread = targets.std(axis=0)
        return targets.mean(axis=0).astype(np.float32), np.where(spread > 1e-30, spread, 1).astype(np.float32)


@dataclass(frozen=True)
class DataNeed:
    """Something that a predictor cannot do without, listed in its `data_needs`. `what` is as in a `Need`."""

    what: str
    met: Callable[[Data], bool]


class Examples(NamedTuple):
    """Asked about some rows, the learner puts its outputs for them in the first rows of `answers`.

    For classes they are chances, or any weights of at least 0 in proportion. Numbers are in the targets' units.
    """

    inputs: Array
    targets: Array
    answers: Array
