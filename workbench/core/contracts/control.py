"""What control tasks, which move in real time through a continuous space, share with their learners."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.compiling import Array, Kernel
from workbench.core.offers import Bounds, Need, Offer
from workbench.core.views import Scene

ANY_ACTION = Need("a choice among actions, or numbers to set", lambda offer: bool(offer.actions or offer.amounts))
"""A learner with this need sets `amounts` where `takes_amounts` says so, and otherwise `action`."""


class EitherAction:
    """An extra of a seat that reads `amounts` from a learner that needs `ANY_ACTION`, and `action` from any other."""


def takes_amounts(offer: Offer) -> bool:
    return bool(offer.amounts) and (not offer.actions or offer.extra(EitherAction) is not None)


@dataclass(frozen=True)
class Plane:
    """An extra: the slice of the state space over which to draw a policy or its values."""

    axes: tuple[str, str]
    x: Bounds
    y: Bounds
    observations: Callable[[Array, Array], Array]
    """From x and y to point × number."""
    points: Callable[[Array], Array]
    """From point × number back to point × (x, y)."""
    note: str = ""
    """What is held fixed, if anything."""
    names: tuple[str, ...] = ()
    """Of the numbers in an observation."""

    def grid(self, side: int) -> Array:
        """The observations at the middles of side × side cells, row by row from the top."""
        middles = (np.arange(side) + 0.5) / side
        x, y = np.meshgrid(np.interp(middles, (0, 1), self.x), np.interp(middles[::-1], (0, 1), self.y))
        return self.observations(x.ravel(), y.ravel()).astype(np.float32)


class Filmed:
    """A world of one seat that can be shown moving by the clock, however fast the run goes.

    A player takes part if its kernel has `act_greedily(seats)`. That fills in the first place of `seats`, which
    are not its own, with the action that its own first place now thinks best. It runs in plain Python.
    """

    steps_a_second: float

    def picture(self, kernel: Kernel) -> Scene:
        """The world as it stands in `kernel`."""
        raise NotImplementedError
