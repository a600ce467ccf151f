"""How a string acts in a seat, and what it would have earned there."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.what_if import WhatIf
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.learners.evolution.coding import CHANCES
from workbench.learners.evolution.reply_table import toss


@compiled
class Forgone(NamedTuple):
    """Answers as a `WhatIf` does, in a world that lists what every choice would have paid."""

    forgone: Array

    def pays(self, place: int, action: int) -> float:
        return self.forgone[place, action]


@compiled
class Unasked(NamedTuple):
    """Takes the place of a `WhatIf` in a world without one, where an election and hindsight are refused."""

    payoff: float = 0.0

    def pays(self, place: int, amounts: Array) -> float:
        return self.payoff


@compiled
class ReadsChoices(NamedTuple):
    """A field for each state: an action, or the chance of the first of two."""

    seats: Seats
    code: Kernel
    reacts: bool
    """If not, one field serves for all states."""
    what_if: Kernel
    first: int
    """The first place, as `what_if` counts them."""
    options: Array
    chances: bool
    streams: Array

    def play(self, string: Array, i: int) -> None:
        reply = self.code.pick(string, int(self.seats.state[i]) * self.reacts, self.options[i])
        self.seats.action[i] = int(toss(reply, self.streams, i)) if self.chances else reply

    def would_pay(self, string: Array, i: int) -> float:
        reply, place = self.code.pick(string, 0, self.options[i]), self.first + i
        if self.chances:
            chance = reply / (CHANCES - 1)
            return chance * self.what_if.pays(place, 0) + (1 - chance) * self.what_if.pays(place, 1)
        return self.what_if.pays(place, reply)


@compiled
class ReadsAmounts(NamedTuple):
    """For each state, a field for each of the action's numbers."""

    seats: Seats
    code: Kernel
    reacts: bool
    what_if: Kernel
    first: int
    bounds: Array
    """Place × number × its lowest and highest value."""
    imagined: Array

    def spell(self, string: Array, i: int, state: int, amounts: Array) -> None:
        count = self.bounds.shape[1]
        for k in range(count):
            low, high = self.bounds[i, k, 0], self.bounds[i, k, 1]
            amounts[k] = low + (high - low) * self.code.share(string, state * count + k)

    def play(self, string: Array, i: int) -> None:
        self.spell(string, i, int(self.seats.state[i]) * self.reacts, self.seats.amounts[i])

    def would_pay(self, string: Array, i: int) -> float:
        self.spell(string, i, 0, self.imagined)
        return self.what_if.pays(self.first + i, self.imagined)


def reads_choices(store: Store, group: Seating, code: Kernel, reacts: bool, chances: bool) -> ReadsChoices:
    options = group.each(lambda offer: CHANCES if chances else len(offer.actions), np.int64)
    what_if = group.posted.get(WhatIf, Forgone(group.seats.forgone))
    first = group.first * group.worlds if WhatIf in group.posted else 0
    return ReadsChoices(group.seats, code, reacts, what_if, first, options, chances, store.streams())


def reads_amounts(store: Store, group: Seating, code: Kernel, reacts: bool) -> ReadsAmounts:
    count = group.seats.amounts.shape[1]
    ranges = np.array([[*offer.amounts, *[(0, 0)] * (count - len(offer.amounts))] for offer in group.offers], float)
    bounds = np.repeat(ranges, group.worlds, axis=0)
    what_if, first = group.posted.get(WhatIf, Unasked()), group.first * group.worlds
    return ReadsAmounts(group.seats, code, reacts, what_if, first, bounds, store.scratch((count,)))
