"""A string as a policy: a reply for each state, and then the state in which it imagines a match to begin."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.genomes import Population
from workbench.core.numerics.chance import uniform_in_loops
from workbench.core.numerics.vectors import either
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.learners.evolution.coding import CHANCES


@compiled
def toss(chance: int, streams: Array, i: int) -> np.uint8:
    """The first of two actions with a chance in 255ths, and otherwise the second."""
    return np.uint8(uniform_in_loops(streams, i) * (CHANCES - 1) >= chance)


@compiled
class ReplyTable(NamedTuple):
    moving: Array
    action: Array
    state: Array
    streams: Array
    genes: Array
    code: Kernel
    owner: Array
    """Each place's row of `replies`."""
    replies: Array
    """Member and replicate × state."""
    reply: Array
    options: int
    imagines: bool
    chances: bool

    def start(self) -> None:
        replicates, states = len(self.genes), self.replies.shape[1]
        for row in range(len(self.replies)):
            string = self.genes[row % replicates, row // replicates]
            for state in range(states):
                self.replies[row, state] = self.code.pick(string, state, self.options)
        if self.imagines:
            for i in range(len(self.state)):
                string = self.genes[self.owner[i] % replicates, self.owner[i] // replicates]
                self.state[i] = self.code.pick(string, states, states)

    def act(self) -> None:
        """Looking up cannot vectorise, so the rest has loops of its own."""
        for i in range(len(self.reply)):
            self.reply[i] = self.replies[self.owner[i], self.state[i]]
        if self.chances:
            for i in range(len(self.reply)):
                self.reply[i] = toss(self.reply[i], self.streams, i)
        for i in range(len(self.reply)):
            self.action[i] = either(self.moving[i], np.uint32(self.reply[i]), self.action[i])

    def learn(self) -> None:
        pass


def reply_table(
    store: Store, group: Seating, population: Population, members: Array, code: Kernel, chances: bool
) -> ReplyTable:
    offer, seats, size = group.offers[0], group.seats, population.fitness.shape[1]
    options = CHANCES if chances else len(offer.actions)
    dtype = np.min_scalar_type(options - 1)
    return ReplyTable(
        seats.moving,
        seats.action,
        seats.state,
        store.within("policy", len(members)).streams(),
        population.genes,
        code,
        owner=(members[:, None] * group.worlds + np.arange(group.worlds)).ravel().astype(np.uint32),
        replies=store.within("policy", size).array(
            "replies", dtype, after=(offer.states,), below=None if chances else options
        ),
        reply=store.scratch((len(seats.action),), np.uint32),
        options=options,
        imagines=offer.history > 0 and offer.states > 1,
        chances=chances,
    )
