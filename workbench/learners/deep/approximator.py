"""A net with weights for each place, trained by Adam."""

import math
from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import uniform
from workbench.core.numerics.vectors import as_table
from workbench.learners.neural.net import Net
from workbench.learners.neural.optimiser import Optimiser
from workbench.learners.neural.senses import Senses
from workbench.learners.neural.spotlight import (
    Spotlight,
)

FIRST_REACH = 4.0
"""The largest weight of the first layer at the start, if one input is active at a time."""
FINAL_RATE = 0.02
"""The share of the learning rate that is left after cooling."""


@compiled
def falling(first: float, last: float, steps: int, step: int) -> float:
    """A number that moves evenly from `first` to `last` over some steps, and then stays."""
    return last if step >= steps else first + (last - first) * step / steps


@compiled
class Approximator(NamedTuple):
    net: Net
    optimiser: Optimiser
    senses: Senses
    streams: Array
    weights: Array
    """Place × weight."""
    gradient: Array
    cooling: int
    spotlight: Spotlight

    def start(self) -> None:
        """The first layer starts large, biases too, so that its units bend at many places among the few inputs.

        The last starts small, so that at first all actions look nearly alike.
        """
        reach = FIRST_REACH / math.sqrt(self.senses.digits or self.senses.size)
        for i in range(len(self.weights)):
            self.net.randomise(self.weights[i], self.streams, i)
            for k in range(self.net.starts[1]):
                self.weights[i, k] = reach * (2 * uniform(self.streams, i) - 1)
            last_layer = self.weights[i, self.net.starts[-2] :]
            for k in range(len(last_layer)):
                last_layer[k] *= 0.01
            self.optimiser.forget(i)

    def show(self, i: int, example: int, sight: Array) -> None:
        """Make a sight the input for one example of the next forward pass."""
        self.senses.encode(i, sight, self.net.signals[0, example * self.net.sizes[0] :])

    def show_all(self, i: int, sights: Array, slots: Array) -> None:
        """Make the sights in some slots the inputs of the next forward pass."""
        inputs = as_table(self.net.signals[0], len(slots), self.net.sizes[0])
        for k in range(len(slots)):
            self.senses.encode(i, sights[slots[k]], inputs[k])

    def forward(self, i: int, examples: int) -> None:
        self.net.forward(self.weights[i], examples)

    def backward(self, i: int, examples: int) -> None:
        self.net.backward(self.weights[i], self.gradient, examples)
        self.spotlight.shine(i, self.net, self.weights[i], self.gradient, examples)

    def descend(self, i: int, lived: int) -> None:
        share = falling(1.0, FINAL_RATE, self.cooling, lived) if self.cooling else 1.0
        self.optimiser.descend_at(i, self.weights[i], self.gradient, share * self.optimiser.rate)
