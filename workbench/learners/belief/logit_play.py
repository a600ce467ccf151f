"""Logit play, or smooth fictitious play (Fudenberg and Kreps 1993)."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.models import Player
from workbench.core.offers import CHOICE, FORGONE
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.showing.watching import chance_views
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.belief.beliefs import Beliefs, belief_parameters, belief_views, explain_beliefs, make_beliefs
from workbench.learners.belief.logit_choice import LogitChoice, explain_logit, make_logit_choice, precision_parameters


@compiled
class LogitPlayRule(NamedTuple):
    beliefs: Beliefs
    choice: LogitChoice
    expected: Array

    def start(self) -> None:
        self.beliefs.start()
        self.weigh()

    def weigh(self) -> None:
        for i in range(len(self.beliefs.options)):
            expected = self.expected[: self.beliefs.options[i]]
            self.beliefs.expect(i, expected)
            self.choice.weigh(i, expected)

    def act(self) -> None:
        self.weigh()
        self.choice.act()
        self.beliefs.note_choice()

    def tell_chances(self, i: int, weights: Array) -> None:
        self.choice.tell_chances(i, weights)

    def learn(self) -> None:
        self.beliefs.learn()

    def observe(self) -> None:
        self.beliefs.observe()
        self.choice.observe()


class LogitPlay(Player):
    """Expects the others to play as they have so far. The more an action should pay, the likelier it is chosen."""

    id = "logit-play"
    title = "Logit play"
    tells_chances = True
    needs = (CHOICE, FORGONE)

    precision, precision_per = precision_parameters()
    discount, prior = belief_parameters()

    def build(self, store: Store, group: Seating) -> LogitPlayRule:
        return LogitPlayRule(
            make_beliefs(store, group, self.discount, self.prior),
            make_logit_choice(store, group, self.precision, self.precision_per),
            store.scratch((group.most_actions,)),
        )

    def views(self, kernel: LogitPlayRule, group: Seating) -> list[View]:
        return [*belief_views(group), *chance_views(group, kernel.choice.weight)]

    def explain(self, kernel: LogitPlayRule, group: Seating, traced: Traced) -> Explanation:
        offer = group.offers[traced.seat]
        yield from explain_beliefs(kernel.beliefs, offer, traced)
        yield from explain_logit(traced["choice"], offer, self.precision_per, "E")
