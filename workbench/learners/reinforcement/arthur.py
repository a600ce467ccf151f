"""Arthur's learning automaton (Arthur 1991)."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.models import Player
from workbench.core.offers import CHOICE, PAYOFF_BOUNDS
from workbench.core.parameters import Flag, Number
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.core.vectors import fill
from workbench.core.views import View
from workbench.learners.reinforcement.propensities import (
    FLOOR,
    Propensities,
    make_propensities,
    propensity_views,
    strength_parameters,
)


@compiled
class ArthurRule(NamedTuple):
    propensities: Propensities
    time: Array
    """t: one more than the number of payoffs that each place has had."""
    rescales: bool
    power: float

    def start(self) -> None:
        self.propensities.start()
        fill(self.time, 1)

    def act(self) -> None:
        self.propensities.act()

    def tell_chances(self, i: int, weights: Array) -> None:
        self.propensities.tell_chances(i, weights)

    def learn(self) -> None:
        """q ← q + R for the action played."""
        seats = self.propensities.seats
        for i in range(len(self.time)):
            if seats.paid[i]:
                self.propensities.q[seats.action[i], i] += self.propensities.above_lowest(i)
                self.time[i] += 1
                if self.rescales:
                    self.rescale(i)

    def rescale(self, i: int) -> None:
        """Make the propensities sum to C · t^ν."""
        q, options = self.propensities.q, self.propensities.options[i]
        total = 0.0
        for a in range(options):
            total += q[a, i]
        scale = max(self.propensities.strength[i], FLOOR) * self.time[i] ** self.power / total
        for a in range(options):
            q[a, i] = max(q[a, i] * scale, FLOOR**2)

    def observe(self) -> None:
        self.propensities.observe()


class Arthur(Player):
    """Adds each payoff to the propensity of the action that earned it, and chooses in proportion.

    It is Roth-Erev with neither forgetting nor experiments. Rescaling sets how fast the learning slows down.
    """

    id = "arthur"
    title = "Arthur"
    tells_chances = True
    needs = (CHOICE, PAYOFF_BOUNDS)

    initial_strength, strength_unit = strength_parameters("C")
    rescale = Flag(False, label="Rescale", help="After each round, scale the propensities so that they sum to C·t^ν.")
    power = Number(
        0,
        0,
        1,
        label="Slowing",
        symbol="ν",
        used=lambda model, environment: model.rescale,
        help="At 0 each payoff counts as much as the first, and luck can lock in. At 1 the steps shrink as 1/t.",
    )

    def build(self, store: Store, group: Seating) -> ArthurRule:
        propensities = make_propensities(store, group, self.initial_strength, self.strength_unit)
        return ArthurRule(propensities, store.array("time"), self.rescale, self.power)

    def views(self, kernel: ArthurRule, group: Seating) -> list[View]:
        return propensity_views(kernel.propensities, group)
