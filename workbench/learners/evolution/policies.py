"""A function as a policy. It takes what the seat sees; the action is the highest result, or a squashed one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.control import takes_amounts
from workbench.core.contracts.genomes import Population
from workbench.core.errors import InputError
from workbench.core.numerics.chance import best
from workbench.core.numerics.vectors import F, copy
from workbench.core.offers import Offer
from workbench.core.seats import Seating, Seats
from workbench.core.showing.spare import spare_store
from workbench.core.store import Store
from workbench.learners.neural.net import sigmoid
from workbench.learners.neural.senses import MOST_UNITS, Senses, inputs_for, make_senses


@compiled
def favourite(results: Array, scores: Array, streams: Array, i: int) -> int:
    """The action of the highest result. `scores` has room for all actions, and holds 0 for one that has no result."""
    copy(results, scores[len(scores) - len(results) :])
    return best(scores, streams, i)


@compiled
class Tabulated(NamedTuple):
    """Where states and actions are few, each member works out all its replies before it plays."""

    function: Kernel
    seats: Seats
    streams: Array
    genes: Array
    inputs: Array
    """State × input."""
    results: Array
    scores: Array
    owner: Array
    """Each place's row of `replies`."""
    replies: Array
    """Member and replicate × state."""

    def start(self) -> None:
        replicates = len(self.genes)
        for row in range(len(self.replies)):
            self.function.evaluate(self.genes[row % replicates, row // replicates], self.inputs, self.results)
            for state in range(len(self.inputs)):
                self.replies[row, state] = favourite(self.results[state], self.scores, self.streams, row)

    def act(self) -> None:
        for i in range(len(self.owner)):
            if self.seats.moving[i]:
                self.seats.action[i] = self.replies[self.owner[i], self.seats.state[i]]

    def learn(self) -> None:
        pass


@compiled
class Computed(NamedTuple):
    """In each move, a member works out its actions for all its seats at once."""

    function: Kernel
    seats: Seats
    streams: Array
    genes: Array
    senses: Senses
    inputs: Array
    results: Array
    scores: Array
    seats_of: Array
    """Member × match."""
    movers: Array
    bounds: Array
    """The range of each amount; empty where the action is a choice."""

    def act(self) -> None:
        replicates = len(self.genes)
        for w in range(replicates):
            for member in range(len(self.seats_of)):
                n = 0
                for seat in self.seats_of[member]:
                    i = seat * replicates + w
                    if self.seats.moving[i]:
                        self.senses.read(self.seats, i, self.inputs[n])
                        self.movers[n] = i
                        n += 1
                if n:
                    self.function.evaluate(self.genes[w, member], self.inputs[:n], self.results[:n])
                for k in range(n):
                    self.carry_out(self.results[k], self.movers[k], member * replicates + w)

    def carry_out(self, results: Array, i: int, stream: int) -> None:
        for k in range(len(self.bounds)):
            low, high = self.bounds[k, 0], self.bounds[k, 1]
            self.seats.amounts[i, k] = low + (high - low) * sigmoid(results[k])
        if not len(self.bounds):
            self.seats.action[i] = favourite(results, self.scores, self.streams, stream)

    def learn(self) -> None:
        pass


def _senses(offer: Offer) -> Senses:
    return make_senses(Seating.make(spare_store(), [offer]))


def _sees_moves(offer: Offer) -> bool:
    return offer.history > 0 and len(offer.actions) == len(offer.others) == 2 and offer.states <= MOST_UNITS


def input_names(offer: Offer) -> tuple[str, ...]:
    """In a game of two by two, `me2` is the player's own move two rounds ago: −1 for the first action, else 1."""
    if _sees_moves(offer):
        return tuple(f"{who}{ago + 1}" for ago in range(offer.history) for who in ("you", "me"))
    senses = _senses(offer)
    return tuple(f"{'s' if senses.digits else 'x'}{k + 1}" for k in range(senses.size))


def _inputs_by_state(offer: Offer, senses: Senses) -> Array:
    states = np.arange(offer.states)[:, None]
    if _sees_moves(offer):
        return (2 * (states >> np.arange(2 * offer.history) & 1) - 1).astype(F)
    return inputs_for(senses, states)


def make_policy(
    store: Store,
    group: Seating,
    population: Population,
    members: Array,
    results: int,
    function: Callable[[int], Kernel],
) -> Kernel:
    """`function` makes a kernel for some number of examples, which gives so many `results`."""
    offer, size = group.offers[0], population.fitness.shape[1]
    if len({(each.states, len(each.observation), len(each.amounts)) for each in group.offers}) > 1:
        raise InputError("learners: a population can play itself only if both seats are alike; add an opponent")
    own, senses = store.within("policy", size), make_senses(group)
    tabulated = senses.digits and offer.states <= MOST_UNITS and not takes_amounts(offer)
    rows = offer.states if tabulated else len(members) // size
    shared = function(rows), group.seats, own.streams(), population.genes
    room = store.scratch((rows, results), F), store.scratch((len(offer.actions),), F)
    if tabulated:
        owner = (members[:, None] * group.worlds + np.arange(group.worlds)).ravel().astype(np.uint32)
        replies = own.array("replies", np.uint32, after=(rows,), below=len(offer.actions))
        return Tabulated(*shared, _inputs_by_state(offer, senses), *room, owner, replies)
    return Computed(
        *shared,
        senses,
        store.scratch((rows, senses.size), F),
        *room,
        seats_of=np.argsort(members, kind="stable").reshape(size, rows),
        movers=store.scratch((rows,), np.int64),
        bounds=np.array(offer.amounts if takes_amounts(offer) else (), np.float64).reshape(-1, 2),
    )
