"""Experience-weighted attraction (Camerer and Ho 1999, with their ρ written as φ(1 − κ))."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.models import Player
from workbench.core.numerics.vectors import fill
from workbench.core.offers import CHOICE, FORGONE
from workbench.core.parameters import Number
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, by_action, short
from workbench.core.showing.traces import NOWHERE, Trace, note
from workbench.core.showing.watching import Watch, chance_views, watch, watched_curves
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.belief.beliefs import faded
from workbench.learners.belief.logit_choice import LogitChoice, explain_logit, make_logit_choice, precision_parameters


@compiled
class EwaRule(NamedTuple):
    choice: LogitChoice
    attraction: Array
    """Action × place."""
    experience: Array
    options: Array
    imagination: float
    retention: float
    cumulation: float
    first_experience: float
    watch: Watch
    trace: Trace

    def start(self) -> None:
        fill(self.experience, self.first_experience)
        for a in range(len(self.attraction)):
            fill(self.attraction[a], 0)
        self.weigh()

    def weigh(self) -> None:
        for i in range(len(self.options)):
            self.choice.weigh(i, self.attraction[: self.options[i], i])

    def act(self) -> None:
        self.weigh()
        self.choice.act()

    def tell_chances(self, i: int, weights: Array) -> None:
        self.choice.tell_chances(i, weights)

    def learn(self) -> None:
        seats, experience = self.choice.seats, 0.0
        i = self.trace.among(seats.paid)
        if i != NOWHERE:
            experience = self.experience[i]
            self.trace.keep(0, self.attraction[:, i])
        self.attract()
        if i != NOWHERE:
            note(self.trace, seats.action[i], seats.reward[i], experience, self.experience[i])
            self.trace.keep(1, self.attraction[:, i])
            self.trace.keep(2, seats.forgone[i])

    def attract(self) -> None:
        """N′ = φ(1 − κ)N + 1, and A ← (φNA + the payoff) / N′. A payoff that was forgone counts δ times."""
        seats = self.choice.seats
        for i in range(len(self.options)):
            if seats.paid[i]:
                kept = self.retention * self.experience[i]
                self.experience[i] = (1 - self.cumulation) * kept + 1
                for a in range(self.options[i]):
                    payoff = seats.reward[i] if a == seats.action[i] else self.imagination * seats.forgone[i, a]
                    self.attraction[a, i] = (faded(self.attraction[a, i], kept) + payoff) / self.experience[i]

    def observe(self) -> None:
        self.watch.observe()
        self.choice.observe()


class Ewa(Player):
    """Reinforces the action that it played, and in part those that it did not, by what they would have paid.

    At δ = 1 and κ = 0 it is a belief learner. At δ = 0 and κ = 1 it adds up reinforcements.
    """

    id = "ewa"
    title = "Weighted attraction (EWA)"
    tells_chances = True
    needs = (CHOICE, FORGONE)

    imagination = Number(
        0.9, 0, 1, label="Imagination", symbol="δ", help="The weight of a payoff that was forgone, beside a real one."
    )
    retention = Number(0.9, 0, 1, label="Retention", symbol="φ", help="The share of each attraction that is kept.")
    cumulation = Number(
        0, 0, 1, label="Cumulation", symbol="κ", help="At 0 an attraction is a mean of payoffs; at 1, their sum."
    )
    precision, precision_per = precision_parameters()
    experience = Number(
        1,
        0,
        1e6,
        log=True,
        label="First experience",
        symbol="N(0)",
        live=False,
        help="How many rounds the first attractions, which are 0, are worth.",
    )

    def build(self, store: Store, group: Seating) -> EwaRule:
        attraction = store.array("attraction", before=(group.most_actions,))
        return EwaRule(
            make_logit_choice(store, group, self.precision, self.precision_per),
            attraction,
            store.array("experience"),
            group.each(lambda offer: len(offer.actions), np.int64),
            self.imagination,
            self.retention,
            self.cumulation,
            self.experience,
            watch(store, group, "attraction", attraction),
            store.trace("update", "action# payoff old_rounds rounds", "before after forgone", group.most_actions),
        )

    def views(self, kernel: EwaRule, group: Seating) -> list[View]:
        attractions = watched_curves(group, "attraction", "Attractions", "Attraction", rank=1)
        return [attractions, *chance_views(group, kernel.choice.weight)]

    def explain(self, kernel: EwaRule, group: Seating, traced: Traced) -> Explanation:
        offer, notes = group.offers[traced.seat], traced["update"]
        played = notes.get("action", 0)
        other = played + 1 if played + 1 < len(offer.actions) else played - 1
        if notes:
            yield Sentence(f"It played {offer.actions[played]}, and was paid {short(notes.payoff)}.")
        latex = r"`rounds:N'` = `retention` * (1 - `cumulation`) * `old_rounds:N` + 1"
        yield Equation("Its experience fades, and grows by one round.", latex, notes)

        def update(action: str, gain: str) -> str:
            kept = f"`retention` * `old_rounds:N` * `old:A({action})`"
            return rf"`new:A({action})` \gets \frac{{{kept} + {gain}}}{{`rounds:N'`}}"

        caption = "The action played gains its payoff."
        yield Equation(caption, update("a", r"`payoff:\pi(a)`"), notes.at(played, old="before", new="after"))
        if len(offer.actions) > 1:
            here = f", here {offer.actions[other]}," * bool(notes)
            yield Equation(
                f"Each other action{here} gains a share of what it would have paid.",
                update("b", r"`imagination` * `payoff:\pi(b)`"),
                notes.at(other, old="before", new="after", payoff="forgone"),
            )
        if notes:
            yield by_action(
                offer.actions, played, {"A before": notes.before, "Payoff": notes.forgone, "A after": notes.after}
            )
        yield from explain_logit(traced["choice"], offer, self.precision_per, "A")
