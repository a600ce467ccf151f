"""The parameters that all learners with nets share."""

import numpy as np

from workbench.core.contracts.transitions import Transitions, check_discount
from workbench.core.errors import located
from workbench.core.models import Player
from workbench.core.numerics.vectors import F
from workbench.core.offers import Offer
from workbench.core.parameters import Choice, Flag, Integer, Integers, Number
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.learners.deep.approximator import Approximator
from workbench.learners.deep.memory import Memory
from workbench.learners.neural.net import ACTIVATIONS, LARGEST_WEIGHT, make_net
from workbench.learners.neural.optimiser import make_optimiser
from workbench.learners.neural.spotlight import (
    make_spotlight,
)


def usual_payoff(offer: Offer) -> float:
    """The size of the largest payoff. On a map that is rare, and would drown the rest, so it is the usual size."""
    largest, model = max(*map(abs, offer.payoffs or (1, 1)), 1e-12), offer.extra(Transitions)
    if model is None:
        return largest
    sizes = np.abs(model.reward[model.counted][model.chance[model.counted] > 0])
    return max(float(sizes[sizes > 0].min(initial=sizes.sum() / max(len(sizes), 1))), largest / 100)


class DeepPlayer(Player):
    heavy = True
    advice = "Try a lower learning rate or a lower discount."

    learning = Flag(
        True, label="Learning", help="When off, it is on test: it takes its best action and learns nothing."
    )
    learning_rate = Number(0.001, 0, 1, log=True, label="Learning rate", symbol="α", help="The size of Adam's steps.")
    discount = Number(0.99, 0, 1, label="Discount", symbol="γ", help="What a reward is worth if it comes a move later.")
    hidden = Integers(
        [64, 64], 1, 512, 4, label="Hidden layers", live=False, help="The units in each hidden layer. It may be empty."
    )
    activation = Choice(
        "tanh", ACTIVATIONS, label="Activation", live=False, help="What a hidden unit does with its weighted sum."
    )
    cooling = Integer(
        0,
        0,
        10**9,
        log=True,
        label="Cooling",
        help="The moves over which the learning rate falls to a fiftieth. At 0 it stays as it is. "
        "DQN needs some, such as 20,000, to settle among many similar actions, as in a market.",
    )
    reward_scale = Number(
        0.1,
        0.001,
        100,
        log=True,
        label="Reward scale",
        live=False,
        help="What a usual payoff counts for inside the net, which learns best when its outputs are near 1.",
    )

    def check_world(self, group: Seating) -> None:
        with located(f"learners.{group.entry}"):
            for offer in set(group.offers):
                check_discount(self.discount, offer)

    def unit(self, offer: Offer) -> float:
        """The payoff that counts as 1 inside a net."""
        return usual_payoff(offer) / self.reward_scale

    def approximator(
        self, store: Store, memory: Memory, outputs: int, rows: int, rate: float, further_inputs: int = 0
    ) -> Approximator:
        net = make_net(store, [memory.senses.size + further_inputs, *self.hidden, outputs], self.activation, rows)
        size = int(net.starts[-1])
        optimiser = make_optimiser(store, size, "adam", rate, 0.0)
        return Approximator(
            net,
            optimiser,
            memory.senses,
            store.streams(),
            store.array("weights", F, after=(size,), limit=LARGEST_WEIGHT),
            store.scratch((size,), F),
            self.cooling,
            make_spotlight(store, net, optimiser),
        )
