"""What a learner believes, for a world to draw on its own picture.

A learner posts its `Estimates` in `build`. A world's `views` take them from the seating and draw those that are
there, so any learner's values appear on any map, and neither knows the other.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.compiling import Array
from workbench.core.seats import Seating

Reading = Callable[[], Array]
"""Called for each frame, on the first seat of the first replicate. States count as in `Offer.states`."""


@dataclass(frozen=True)
class Estimates:
    action_values: Reading | None = None
    """State × action."""
    state_values: Reading | None = None
    policy: Reading | None = None
    """State × action: the chance of each action."""
    doubt: Reading | None = None
    """State × action: how far each action's value may be out."""
    exploration: str = ""
    """The name of the series that holds its chance of exploring, if it has one."""

    def post(self, group: Seating) -> None:
        if group.first == 0:
            group.posted[Estimates] = self

    @staticmethod
    def of(seating: Seating) -> "Estimates":
        """Those of the learner in the first seat; all are None if it posts nothing."""
        return seating.posted.get(Estimates, Estimates())

    def values(self) -> Array | None:
        """Each state's value: the learner's own, or else that of its best action."""
        if self.state_values:
            return self.state_values()
        return self.action_values().max(axis=1) if self.action_values else None

    def chances(self) -> Array | None:
        """The learner's own policy, or else the greedy one, with ties shared evenly."""
        if self.policy:
            return self.policy()
        if not self.action_values:
            return None
        tied = favoured(self.action_values())
        return tied / tied.sum(axis=1, keepdims=True)


def favoured(table: Array) -> Array:
    """Whether each entry is the highest of its row."""
    return np.equal(table, table.max(axis=1, keepdims=True))
