"""The shortest route from Boston to Washington, for Bellman's principle."""

from functools import cached_property

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.estimates import Estimates
from workbench.core.contracts.moves import spelled
from workbench.core.contracts.people import Briefing, Chair, Host
from workbench.core.contracts.transitions import Transitions
from workbench.core.errors import InputError
from workbench.core.parameters import Choice, Integers, Number
from workbench.core.seats import Seating
from workbench.core.views import View
from workbench.environments.maps.route_views import driven_by_click, route_view, sums_view
from workbench.environments.maps.towns import ENDS, MILES, TOWNS
from workbench.environments.maps.walk import Map, Walk, surveyed, time_limit_parameter

NAMES = tuple(TOWNS)


def _roads(label: str, what: str) -> Integers:
    return Integers([], 1, len(ENDS), len(ENDS), label=label, help=f"The numbers of the roads {what}. Click the map.")


class RouteMap(Map, Host):
    """Drive from town to town, at a cost of 1 a mile. Any part of a shortest route is itself a shortest route.

    A town with fewer open roads than there are actions repeats them in turn.
    """

    id = "route-map"
    title = "Route map"
    actions = tuple(f"Road {k + 1}" for k in range(np.bincount(ENDS.ravel()).max()))

    start = Choice("Boston", NAMES, label="From", help="Where each journey starts.")
    goal = Choice("Washington", NAMES, label="To", help="Where it ends.")
    closed = _roads("Closed roads", "that cannot be used")
    jammed = _roads("Jammed roads", "with a traffic jam")
    jam = Number(3, 1, 10, label="Cost of a jam", help="How many miles each mile of a jammed road counts as.")
    time_limit = time_limit_parameter(100)

    @cached_property
    def costs(self) -> Array:
        """For each road, and infinite if it is closed."""
        numbers = np.arange(1, len(MILES) + 1)
        return np.where(
            np.isin(numbers, self.closed), np.inf, MILES * np.where(np.isin(numbers, self.jammed), self.jam, 1)
        )

    def transitions(self) -> Transitions:
        if self.start == self.goal:
            raise InputError(f"environment: goal: must be another town than the start, {self.start}")
        shape = len(NAMES), len(self.actions), 1
        target, reward = np.zeros(shape, np.uint32), np.zeros(shape)
        for town in range(len(NAMES)):
            roads, side = np.nonzero((town == ENDS) & np.isfinite(self.costs)[:, None])
            # A driver in a town with no open road waits there, at the cost of the shortest road.
            target[town] = np.resize(ENDS[roads, 1 - side], shape[1:]) if len(roads) else town
            reward[town] = -np.resize(self.costs[roads], shape[1:]) if len(roads) else -MILES.min()
        final = np.array(NAMES) == self.goal
        model = Transitions(target, np.ones(shape), reward, final, ~final, NAMES.index(self.start))
        return surveyed(model, final, "closed")

    def views(self, kernel: Walk, seating: Seating) -> list[View]:
        estimates = Estimates.of(seating)
        route = route_view(self.values, self.costs, kernel, estimates)
        return [driven_by_click(route, kernel)] if Chair.of(seating) else [route, sums_view(self.model, estimates)]

    def brief(self, kernel: Walk, chair: Chair) -> Briefing:
        here = kernel.position[0]
        ahead = dict.fromkeys(self.model.target[here, :, 0].tolist())
        roads = {NAMES[town]: spelled(road) for road, town in enumerate(ahead)}
        return Briefing({"You are in": NAMES[here], "Goal": self.goal}, roads, only_these=True)
