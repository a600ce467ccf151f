"""From what any seat can see to a net's inputs."""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import F, copy, fill
from workbench.core.offers import Need
from workbench.core.seats import Seating, Seats

SIGHT = Need("a state that it can see", lambda offer: bool(offer.states or offer.observation))
MOST_UNITS = 256
"""Up to this many counted states have an input each."""


@compiled
class Senses(NamedTuple):
    """An observation is scaled, so that each number's usual range is −1 to 1.

    A counted state is written in digits, with an input for each value of each digit, which is 1 or 0. A history has
    a digit for each past outcome. Other states have one digit, or as many as it takes if they are very many.

    A *sight* is the short form, for remembering: the observation itself, or the state's number.
    """

    size: int
    """The inputs."""
    sight_size: int
    digits: int
    """0 where the seats are read by their observation."""
    base: int
    middle: Array
    """Place × number, like `scale`."""
    scale: Array

    def read(self, seats: Seats, i: int, inputs: Array) -> None:
        """Write what place i sees now to the start of `inputs`."""
        self.look(seats, i, inputs)
        self.encode(i, inputs, inputs)

    def look(self, seats: Seats, i: int, sight: Array) -> None:
        if self.digits:
            sight[0] = seats.state[i]
        else:
            copy(seats.observation[i, : self.sight_size], sight)

    def encode(self, i: int, sight: Array, inputs: Array) -> None:
        if self.digits:
            state = int(sight[0])
            fill(inputs[: self.size], 0)
            for digit in range(self.digits):
                inputs[digit * self.base + state % self.base] = 1
                state //= self.base
        else:
            for k in range(self.size):
                inputs[k] = (sight[k] - self.middle[i, k]) * self.scale[i, k]


def make_senses(group: Seating) -> Senses:
    """Counted states are preferred, unless there is an observation and they are just one or very many."""
    offers = set(group.offers)
    states, history = max(offer.states for offer in offers), max(offer.history for offer in offers)
    numbers = max(len(offer.observation) for offer in offers)
    if numbers and not (1 < states <= MOST_UNITS and all(offer.states for offer in offers)):
        padded = [[*offer.observation, *[(0, 0)] * (numbers - len(offer.observation))] for offer in group.offers]
        ranges = np.repeat(np.array(padded, float), group.worlds, axis=0)
        low, high = ranges[..., 0], ranges[..., 1]
        scale = np.divide(2, high - low, out=np.zeros_like(low), where=high > low)
        return Senses(numbers, numbers, 0, 0, ((low + high) / 2).astype(F), scale.astype(F))
    states = max(states, 1)
    digits = max(history, math.ceil(math.log(states, MOST_UNITS) - 1e-9), 1)
    base, unused = math.ceil(states ** (1 / digits) - 1e-9), np.zeros((0, 0), F)
    return Senses(digits * base, 1, digits, base, unused, unused)


def inputs_for(senses: Senses, sights: Array) -> Array:
    """The first place's inputs for any number of sights, in plain Python, for views."""
    if not senses.digits:
        return (sights - senses.middle[0]) * senses.scale[0]
    digits = sights.astype(int) // senses.base ** np.arange(senses.digits) % senses.base
    return (digits[..., None] == np.arange(senses.base)).reshape(len(sights), -1).astype(F)
