"""A model of a world: where each action leads, with what chance and what reward.

A world that has one puts it in `Offer.extras` and moves by it. Planners read the same arrays.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel
from workbench.core.errors import InputError
from workbench.core.models import Learner
from workbench.core.offers import Need, Offer
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.core.views import View


class Transitions(NamedTuple):
    """The first three are state × action × result."""

    target: Array
    chance: Array
    reward: Array
    final: Array
    """Whether arriving in the state ends the episode."""
    counted: Array
    """Whether the state has a value to work out: it is not final, and it is not shut off like a wall."""
    first: int
    """The state in which each episode starts."""


def distances(model: Transitions, states: Array, costs: Array, backwards: bool = False) -> Array:
    """The least cost of getting to each state from one of `states`; or, backwards, from each state to one."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    count, possible = len(model.final), (model.chance > 0) & ~model.final[:, None, None]
    # Rows that are given whole keep parallel moves apart, where a list of entries would add up their costs.
    row_starts = np.append(0, possible.sum(axis=(1, 2)).cumsum()).astype(np.int32)
    graph = csr_array((costs[possible], model.target[possible].astype(np.int32), row_starts), (count, count))
    return dijkstra(graph.T if backwards else graph, indices=np.flatnonzero(states), min_only=True)


def connected(model: Transitions, states: Array, backwards: bool = False) -> Array:
    """Whether each state can be reached from one of `states`; or, backwards, can reach one."""
    return np.isfinite(distances(model, states, model.chance, backwards))


MODEL = Need("a model of where its actions lead", lambda offer: offer.extra(Transitions) is not None)


class Planner(Learner):
    """A learner that works from the model. Its kernel is a player's, whose `act` begins with a sweep of the states."""

    needs = (MODEL,)

    def build(self, store: Store, group: Seating) -> Kernel:
        raise NotImplementedError

    def views(self, kernel: Kernel, group: Seating) -> list[View]:
        return []


class NeverEnds:
    """An extra of a seat that has no model, and whose episodes can only time out."""


def check_discount(discount: float, offer: Offer) -> None:
    """Refuse a discount of 1 where rewards can go on for ever, as values would then have no limit."""
    if discount < 1:
        return
    model = offer.extra(Transitions)
    endless = not offer.horizon or offer.extra(NeverEnds) is not None
    if endless or (model and not connected(model, model.final, backwards=True)[model.counted].all()):
        raise InputError("discount: must be below 1 in a world that never ends, or the values would have no limit")
    if model and ((model.reward > 0) & (model.chance > 0) & ~model.final[model.target])[model.counted].any():
        raise InputError("discount: must be below 1 where a reward can be collected again and again")
