"""A private copy of a world, played by a policy at a pace that the eye can follow. The run never sees it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.core.contracts.control import Filmed
from workbench.core.models import World
from workbench.core.offers import Need
from workbench.core.seats import GOING_ON, Seating, Seats
from workbench.core.showing.spare import spare_store
from workbench.core.views import Shape, View

REST = 0.4
"""The seconds for which the end of an episode stays on show."""
MOST_LAG = 0.1
"""After a longer wait than this, in seconds, the film goes on from where it stood."""


class Film:
    def __init__(self, world: World, needs: set[Need], act: Callable[[Seats], None], steps_a_second: float) -> None:
        store = spare_store()
        seating = Seating.make(store, world.offers())
        self.seats, self.kernel = seating.seats, world.build(store.within("environment"), seating, needs)
        self._act, self._interval, self._due = act, 1 / steps_a_second, -np.inf
        self.seats.moving[:] = self.seats.paid[:] = 1
        with np.errstate(over="ignore"):
            self.kernel.start()

    def play_until(self, now: float) -> None:
        """Take the steps that are due by `now`, in seconds."""
        self._due = max(self._due, now - MOST_LAG)
        while self._due <= now:
            with np.errstate(all="ignore"):
                self.kernel.settle()
                self._act(self.seats)
                self.kernel.step()
            self._due += self._interval if self.seats.outcome[0] == GOING_ON else REST


def filmed(
    views: Sequence[View], world: World, needs: set[Need], act: Callable[[Seats], None] | None, note: str
) -> list[View]:
    """A world's views, with its picture set in motion by `act`, if it is `Filmed` and there is such a policy."""
    if act is None or not isinstance(world, Filmed):
        return list(views)
    film = Film(world, needs, act, world.steps_a_second)
    still = world.picture(film.kernel)

    def draw() -> Sequence[Shape]:
        film.play_until(time.perf_counter())
        return still.draw()

    moving = replace(still, draw=draw, animated=True, note=note)
    return [moving if view.title == still.title else view for view in views]
