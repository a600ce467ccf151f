"""Bush and Mosteller's stochastic learning, with the aspiration of Macy and Flache (2002)."""

from typing import NamedTuple

import numpy as np

from workbench.core.chance import choose
from workbench.core.compiling import Array, compiled
from workbench.core.offers import CHOICE, PAYOFF_BOUNDS
from workbench.core.parameters import Number
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.core.vectors import copy
from workbench.core.views import View
from workbench.core.watching import Watch, chance_views, watch
from workbench.learners.reinforcement.aspiring import Aspiration, Aspiring, aspiration_parameters

NEXT_TO_NOTHING = 1e-200


@compiled
class BushMostellerRule(NamedTuple):
    seats: Seats
    streams: Array
    chance: Array
    """Action × place."""
    aspiration: Aspiration
    options: Array
    lowest: Array
    highest: Array
    learning_rate: float
    scratch: Array
    watch: Watch

    def start(self) -> None:
        self.aspiration.start()
        for a in range(self.chance.shape[0]):
            for i in range(self.chance.shape[1]):
                self.chance[a, i] = 1 / self.options[i] if a < self.options[i] else 0.0

    def act(self) -> None:
        choose(self.chance, self.streams, self.seats.moving, self.seats.action, self.scratch)

    def tell_chances(self, i: int, weights: Array) -> None:
        copy(self.chance[: len(weights), i], weights)

    def learn(self) -> None:
        for i in range(len(self.options)):
            if self.seats.paid[i]:
                played, s = self.seats.action[i], self.stimulus(i)
                p = self.chance[played, i]
                self.set_chance(i, played, p + self.learning_rate * s * (1 - p if s >= 0 else p))
                self.aspiration.habituate(i, self.seats.reward[i])

    def stimulus(self, i: int) -> float:
        """s = (payoff − A) / the largest possible gap, from −1 to 1."""
        level = self.aspiration.level(i)
        gap = self.seats.reward[i] - level
        return gap / max(self.highest[i] - level, level - self.lowest[i], abs(gap), NEXT_TO_NOTHING)

    def set_chance(self, i: int, played: int, p: float) -> None:
        """The other actions share the rest in proportion, or evenly if they had all died out."""
        if self.options[i] > 1:
            self.chance[played, i], others = 0.0, 0.0
            for a in range(self.options[i]):
                others += self.chance[a, i]
            scale = (1 - p) / (others + (self.options[i] - 1) * NEXT_TO_NOTHING)
            for a in range(self.options[i]):
                self.chance[a, i] = (self.chance[a, i] + NEXT_TO_NOTHING) * scale
            self.chance[played, i] = p

    def observe(self) -> None:
        self.aspiration.observe()
        self.watch.observe()


class BushMosteller(Aspiring):
    """Makes an action likelier when its payoff beats the aspiration, and less likely when it falls short."""

    id = "aspiration"
    title = "Aspiration (Bush-Mosteller)"
    tells_chances = True
    needs = (CHOICE, PAYOFF_BOUNDS)

    learning_rate = Number(
        0.5, 0, 1, label="Learning rate", symbol="l", help="How far the strongest stimulus moves a probability."
    )
    aspiration_as, ambition, aspiration, habituation = aspiration_parameters()

    def build(self, store: Store, group: Seating) -> BushMostellerRule:
        chance = store.array("chance", before=(group.most_actions,))
        return BushMostellerRule(
            group.seats,
            store.streams(),
            chance,
            self.build_aspiration(store, group),
            options=group.each(lambda offer: len(offer.actions), np.int64),
            lowest=group.each(lambda offer: offer.bounds()[0]),
            highest=group.each(lambda offer: offer.bounds()[1]),
            learning_rate=self.learning_rate,
            scratch=store.scratch((3, store.width)),
            watch=watch(store, group, "chance", chance),
        )

    def views(self, kernel: BushMostellerRule, group: Seating) -> list[View]:
        return [self.aspiration_view(group), *chance_views(group, kernel.chance)]
