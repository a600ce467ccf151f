"""Fictitious play (Brown 1951)."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.models import Player
from workbench.core.numerics.chance import best
from workbench.core.numerics.greedy import greedy_chances
from workbench.core.offers import CHOICE, FORGONE
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Equation, Explanation, Traced
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.belief.beliefs import Beliefs, belief_parameters, belief_views, explain_beliefs, make_beliefs


@compiled
class FictitiousPlayRule(NamedTuple):
    beliefs: Beliefs
    streams: Array
    expected: Array

    def start(self) -> None:
        self.beliefs.start()

    def act(self) -> None:
        seats = self.beliefs.seats
        for i in range(len(self.streams)):
            if seats.moving[i]:
                expected = self.expected[: self.beliefs.options[i]]
                self.beliefs.expect(i, expected)
                seats.action[i] = best(expected, self.streams, i)
        self.beliefs.note_choice()

    def tell_chances(self, i: int, weights: Array) -> None:
        self.beliefs.expect(i, weights)
        greedy_chances(weights, 0.0, weights, False)

    def learn(self) -> None:
        self.beliefs.learn()

    def observe(self) -> None:
        self.beliefs.observe()


class FictitiousPlay(Player):
    """Expects the others to play as they have so far, and makes the best reply.

    With no weight on the past it answers the last round alone, as in Cournot's adjustment.
    """

    id = "fictitious-play"
    title = "Fictitious play"
    tells_chances = True
    needs = (CHOICE, FORGONE)

    discount, prior = belief_parameters()

    def build(self, store: Store, group: Seating) -> FictitiousPlayRule:
        beliefs = make_beliefs(store, group, self.discount, self.prior)
        return FictitiousPlayRule(beliefs, store.streams(), store.scratch((group.most_actions,)))

    def views(self, kernel: FictitiousPlayRule, group: Seating) -> list[View]:
        return belief_views(group)

    def explain(self, kernel: FictitiousPlayRule, group: Seating, traced: Traced) -> Explanation:
        yield from explain_beliefs(kernel.beliefs, group.offers[traced.seat], traced)
        yield Equation("It makes the best reply.", r"a = \arg\max_b E(b)")
