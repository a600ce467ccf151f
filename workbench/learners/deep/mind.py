"""What the first seat's nets make of any states, in the world's own units. It is plain Python, for views."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.estimates import Estimates
from workbench.core.numerics.vectors import F
from workbench.core.offers import Offer
from workbench.core.seats import Seating
from workbench.learners.deep.actor import Actor
from workbench.learners.deep.approximator import Approximator
from workbench.learners.deep.critic import Critic
from workbench.learners.deep.memory import Memory
from workbench.learners.deep.policies import Gaussian
from workbench.learners.neural.error_measures import softmax
from workbench.learners.neural.net import respond
from workbench.learners.neural.senses import inputs_for

Reading = Callable[[Array], Array]
"""From sight × number to a row, or a number, for each sight."""
MOST_POSTED = 2500
"""A world may draw the estimates for up to this many states."""


@dataclass(frozen=True)
class Mind:
    """Each learner has some of the readings."""

    offer: Offer
    memory: Memory
    action_values: Reading | None = None
    chances: Reading | None = None
    amounts: Reading | None = None
    """The mean of each number that it sets."""
    values: Reading | None = None

    def post(self, group: Seating) -> None:
        """Let the world draw on its own picture what the nets make of its states."""
        if self.memory.senses.digits and self.offer.states <= MOST_POSTED:
            states = np.arange(self.offer.states, dtype=F)[:, None]

            def of_all(reading: Reading | None) -> Callable[[], Array] | None:
                return None if reading is None else lambda: reading(states)

            Estimates(of_all(self.action_values), of_all(self.values), of_all(self.chances)).post(group)


def _outputs(approximator: Approximator, sights: Array, told: Array | None = None) -> Array:
    inputs = inputs_for(approximator.senses, sights)
    return respond(approximator.net, approximator.weights[0], inputs if told is None else np.hstack([inputs, told]))


def read_action_values(memory: Memory, offer: Offer, q: Approximator, unit: float) -> Mind:
    def action_values(sights: Array) -> Array:
        return _outputs(q, sights)[:, : len(offer.actions)] * unit

    return Mind(offer, memory, action_values, values=lambda sights: action_values(sights).max(axis=1))


def read_policy(offer: Offer, actor: Actor, critic: Critic | None) -> Mind:
    """With a Q critic, a state's value is that of the likeliest action in it."""
    policy, continuous = actor.policy, isinstance(actor.policy, Gaussian)

    def means(sights: Array) -> Array:
        return np.tanh(_outputs(actor.pi, sights)[:, ::2])

    def chances(sights: Array) -> Array:
        preferences = _outputs(actor.pi, sights)[:, : len(offer.actions)].copy()
        softmax(preferences.reshape(-1), len(offer.actions))
        return preferences

    def likeliest(sights: Array) -> Array:
        return means(sights) if continuous else chances(sights).argmax(axis=1)[:, None] == np.arange(policy.code_size)

    def values(sights: Array) -> Array:
        assert critic
        return _outputs(critic.v, sights, likeliest(sights) if critic.judges_actions else None)[:, 0] * actor.unit[0]

    return Mind(
        offer,
        actor.memory,
        chances=None if continuous else chances,
        amounts=(lambda sights: policy.middle[0] + policy.reach[0] * means(sights)) if continuous else None,
        values=values if critic else None,
    )
