"""A net that learns what a state is worth, V(s), or what an action is worth in it, Q(s, a)."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import copy
from workbench.core.seats import ENDED
from workbench.learners.deep.actor import Actor
from workbench.learners.deep.approximator import Approximator
from workbench.learners.deep.gauge import Gauge


@compiled
class Critic(NamedTuple):
    v: Approximator
    judges_actions: bool
    values: Array
    """For each move of the stretch in hand, and then for what comes after it."""
    next_deed: Array
    loss: Gauge

    def start(self) -> None:
        self.v.start()
        self.loss.start()

    def appraise(self, actor: Actor, i: int, moves: int) -> None:
        """Fill in `values`. Nothing comes after an ending, but after a time-out the future keeps its value."""
        memory, net = actor.memory, self.v.net
        for t in range(moves):
            self.v.show(i, t, memory.sights[i, t])
        self.v.show(i, moves, memory.next_sights[i, moves - 1])
        if self.judges_actions:
            actor.decide(actor.seats, i, False, self.next_deed)
            for t in range(moves + 1):
                deed = memory.deeds[i, t] if t < moves else self.next_deed
                actor.policy.encode(deed, net.signals[0, t * net.sizes[0] + memory.senses.size :])
        self.v.forward(i, moves + 1)
        copy(net.signals[-1, : moves + 1], self.values)
        if memory.outcomes[i, moves - 1] == ENDED:
            self.values[moves] = 0

    def fit(self, actor: Actor, i: int, moves: int, misses: Array) -> None:
        """After `appraise`: descend Σ ½ miss², where each miss is a fixed target less the value."""
        total = 0.0
        for t in range(moves):
            self.v.net.errors[-1, t] = -misses[t]
            total += misses[t] * misses[t] / 2
        self.v.backward(i, moves)
        self.v.descend(i, actor.memory.lived[i])
        self.loss.note(i, total / moves * actor.unit[i] ** 2)
