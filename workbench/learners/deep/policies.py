"""How a net's outputs give the chance of each action, and the derivative of that chance's logarithm."""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.control import takes_amounts
from workbench.core.errors import InputError
from workbench.core.numerics.chance import best, normal, pick, uniform
from workbench.core.numerics.vectors import fill
from workbench.core.seats import Seating, Seats
from workbench.learners.neural.error_measures import softmax

LEAST_SPREAD = 0.05


@compiled
class Softmax(NamedTuple):
    """A choice: the net gives a preference h for each action, and π(a) is in proportion to exp h(a)."""

    outputs: int
    deed_size: int
    code_size: int
    """The inputs by which a critic is told an action."""
    options: Array

    def draw(self, i: int, outputs: Array, streams: Array, deed: Array) -> None:
        chances = outputs[: self.options[i]]
        softmax(chances, len(chances))
        deed[0] = pick(chances, uniform(streams, i))

    def likeliest(self, i: int, outputs: Array, streams: Array, deed: Array) -> None:
        deed[0] = best(outputs[: self.options[i]], streams, i)

    def perform(self, i: int, deed: Array, seats: Seats) -> None:
        seats.action[i] = int(deed[0])

    def encode(self, deed: Array, inputs: Array) -> None:
        for a in range(self.code_size):
            inputs[a] = a == deed[0]

    def blame(self, i: int, outputs: Array, deed: Array, weight: float, bonus: float, errors: Array) -> None:
        """The derivative by each output of −(weight · log π(deed) + bonus · entropy)."""
        chances = outputs[: self.options[i]]
        softmax(chances, len(chances))
        fill(errors[: self.outputs], 0)
        for a in range(len(chances)):
            errors[a] = weight * (chances[a] - (a == deed[0]))
        if bonus:
            entropy = 0.0
            for a in range(len(chances)):
                entropy -= chances[a] * math.log(chances[a])
            for a in range(len(chances)):
                errors[a] += bonus * chances[a] * (math.log(chances[a]) + entropy)


@compiled
def mean_of(output: float) -> float:
    return math.tanh(output)


@compiled
def spread_of(output: float) -> float:
    """From LEAST_SPREAD to 1, so that it neither stops exploring nor flails."""
    return LEAST_SPREAD + (1 - LEAST_SPREAD) * (1 + math.tanh(output / 2)) / 2


@compiled
class Gaussian(NamedTuple):
    """Numbers: for each, two outputs give the mean and the spread of a normal draw, on a scale from −1 to 1."""

    outputs: int
    deed_size: int
    code_size: int
    middle: Array
    reach: Array
    """Place × number: the middle of its range, and half the width."""

    def draw(self, i: int, outputs: Array, streams: Array, deed: Array) -> None:
        for k in range(self.deed_size):
            deed[k] = mean_of(outputs[2 * k]) + spread_of(outputs[2 * k + 1]) * normal(streams, i)

    def likeliest(self, i: int, outputs: Array, streams: Array, deed: Array) -> None:
        for k in range(self.deed_size):
            deed[k] = mean_of(outputs[2 * k])

    def perform(self, i: int, deed: Array, seats: Seats) -> None:
        """A draw beyond the range acts as its end. The gradient is still that of the draw itself."""
        for k in range(self.deed_size):
            seats.amounts[i, k] = self.middle[i, k] + self.reach[i, k] * min(max(deed[k], -1.0), 1.0)

    def encode(self, deed: Array, inputs: Array) -> None:
        for k in range(self.code_size):
            inputs[k] = min(max(deed[k], -1.0), 1.0)

    def blame(self, i: int, outputs: Array, deed: Array, weight: float, bonus: float, errors: Array) -> None:
        """The derivative by each output of −(weight · log π(deed) + bonus · entropy)."""
        for k in range(self.deed_size):
            mean, spread = mean_of(outputs[2 * k]), spread_of(outputs[2 * k + 1])
            z = (deed[k] - mean) / spread
            spread_slope = (spread - LEAST_SPREAD) * (1 - spread) / (1 - LEAST_SPREAD)
            errors[2 * k] = -weight * z / spread * (1 - mean * mean)
            errors[2 * k + 1] = -(weight * (z * z - 1) + bonus) / spread * spread_slope


def make_policy(group: Seating) -> Softmax | Gaussian:
    sizes = {len(offer.amounts) * takes_amounts(offer) for offer in set(group.offers)}
    if len(sizes) > 1:
        raise InputError(f"learners.{group.entry}: its seats take different kinds of action; give each kind a learner")
    if numbers := sizes.pop():
        ranges = np.repeat(np.array([offer.amounts for offer in group.offers], float), group.worlds, axis=0)
        return Gaussian(2 * numbers, numbers, numbers, ranges.mean(axis=2), np.ptp(ranges, axis=2) / 2)
    return Softmax(group.most_actions, 1, group.most_actions, group.each(lambda offer: len(offer.actions), np.int64))
