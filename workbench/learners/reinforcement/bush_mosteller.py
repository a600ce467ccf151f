"""Bush and Mosteller's stochastic learning, with the aspiration of Macy and Flache (2002)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import choose
from workbench.core.numerics.vectors import copy
from workbench.core.offers import CHOICE, PAYOFF_BOUNDS
from workbench.core.parameters import Number
from workbench.core.seats import Seating, Seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, by_action, short
from workbench.core.showing.traces import Trace, note
from workbench.core.showing.watching import Watch, chance_views, watch
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.reinforcement.aspiring import Aspiration, Aspiring, aspiration_parameters, explain_habituation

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
    trace: Trace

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
                p, level = self.chance[played, i], self.aspiration.level(i)
                self.set_chance(i, played, p + self.learning_rate * s * (1 - p if s >= 0 else p))
                self.aspiration.habituate(i, self.seats.reward[i])
                if self.trace.follows(i):
                    note(self.trace, played, self.seats.reward[i], s, p, level, self.aspiration.level(i))
                    self.trace.keep(0, self.chance[:, i])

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
            trace=store.trace("update", "action# payoff stimulus old level new_level", "after", group.most_actions),
        )

    def views(self, kernel: BushMostellerRule, group: Seating) -> list[View]:
        return [self.aspiration_view(group), *chance_views(group, kernel.chance)]

    def explain(self, kernel: BushMostellerRule, group: Seating, traced: Traced) -> Explanation:
        offer, notes = group.offers[traced.seat], traced["update"]
        lowest, highest = offer.bounds()
        notes = notes and notes.at(notes.action, new="after").also(lowest=lowest, highest=highest)
        beyond = notes and not lowest <= notes.payoff <= highest
        if notes:
            yield Sentence(f"It played {offer.actions[notes.action]}, and was paid {short(notes.payoff)}.")
        gap = r"`payoff:\pi` - `level:A`"
        most = r"`highest:\pi_{\max}` - `level`, `level` - `lowest:\pi_{\min}`" + rf", |{gap}|" * bool(beyond)
        caption = "The stimulus is the gap to the aspiration, as a share of the largest possible."
        yield Equation(caption, rf"`stimulus:s` = \frac{{{gap}}}{{\max({most})}}", notes)
        pleased, moves = notes.get("stimulus", 0) >= 0, notes if len(offer.actions) > 1 else {}
        step = r"`new:p_a` \gets `old:p_a` + `learning_rate` * `stimulus:s`"
        yield Equation("If s ≥ 0, the action grows likelier.", f"{step} * (1 - `old`)", moves if pleased else {})
        yield Equation("If not, it grows less likely.", f"{step} * `old`", {} if pleased else moves)
        yield explain_habituation(notes)
        if notes:
            yield by_action(offer.actions, notes.action, {"Chance": notes.after})
