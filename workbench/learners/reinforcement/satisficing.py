"""Simon's satisficing: search only while what you have is not good enough."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import below, uniform
from workbench.core.offers import CHOICE, PAYOFF_BOUNDS
from workbench.core.parameters import Number
from workbench.core.seats import Seating, Seats, mean_over_seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, short
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import Curves, View
from workbench.learners.reinforcement.aspiring import Aspiration, Aspiring, aspiration_parameters, explain_habituation


@compiled
class SatisficingRule(NamedTuple):
    seats: Seats
    streams: Array
    habit: Array
    """The action that each place will play next."""
    searching: Array
    """Whether its last payoff fell short."""
    aspiration: Aspiration
    options: Array
    spread: Array
    """The highest payoff less the lowest."""
    restlessness: float
    series: Array
    trace: Trace

    def start(self) -> None:
        self.aspiration.start()
        for i in range(len(self.habit)):
            self.habit[i], self.searching[i] = below(self.streams, i, self.options[i]), 1

    def act(self) -> None:
        for i in range(len(self.habit)):
            self.seats.action[i] = self.habit[i] if self.seats.moving[i] else self.seats.action[i]

    def learn(self) -> None:
        """Switch to another action with chance k · shortfall / the range of payoffs, or 1 if that is more."""
        for i in range(len(self.habit)):
            if self.seats.paid[i]:
                habit, level, payoff = np.int64(self.seats.action[i]), self.aspiration.level(i), self.seats.reward[i]
                shortfall, draw = level - payoff, uniform(self.streams, i)
                switches = draw * self.spread[i] < self.restlessness * shortfall
                if switches:
                    habit = (habit + 1 + below(self.streams, i, self.options[i] - 1)) % self.options[i]
                self.habit[i], self.searching[i] = habit, shortfall > 0
                self.aspiration.habituate(i, payoff)
                if self.trace.follows(i):
                    played = self.seats.action[i]
                    note(
                        self.trace,
                        played,
                        payoff,
                        draw,
                        switches,
                        habit,
                        self.spread[i],
                        level,
                        self.aspiration.level(i),
                    )

    def observe(self) -> None:
        self.aspiration.observe()
        mean_over_seats(self.searching, self.series)


class Satisficing(Aspiring):
    """Keeps its action while the payoff meets its aspiration. The larger a shortfall, the likelier it is to switch."""

    id = "satisficing"
    title = "Satisficing"
    needs = (CHOICE, PAYOFF_BOUNDS)

    restlessness = Number(
        4,
        0,
        1000,
        log=True,
        label="Restlessness",
        symbol="k",
        help="The chance of a switch is k times the shortfall, as a share of the range of payoffs.",
    )
    aspiration_as, ambition, aspiration, habituation = aspiration_parameters()

    def build(self, store: Store, group: Seating) -> SatisficingRule:
        options = group.each(lambda offer: len(offer.actions), np.int64)
        return SatisficingRule(
            group.seats,
            store.streams(),
            store.array("habit", np.uint32, below=options),
            store.array("searching", np.uint8, below=2),
            self.build_aspiration(store, group),
            options,
            spread=group.each(lambda offer: np.ptp(offer.bounds())),
            restlessness=self.restlessness,
            series=store.series(f"searching.{group.entry}")[0],
            trace=store.trace("update", "action# payoff draw switches# habit# range level new_level"),
        )

    def views(self, kernel: SatisficingRule, group: Seating) -> list[View]:
        lines, note = {f"searching.{group.entry}": "Searching"}, "Those whose last payoff fell short"
        return [
            self.aspiration_view(group),
            Curves("Still searching", lines, "Share of players", (0, 1), note=note, rank=1),
        ]

    def explain(self, kernel: SatisficingRule, group: Seating, traced: Traced) -> Explanation:
        actions, notes = group.offers[traced.seat].actions, traced["update"]
        if notes:
            then = f"switches to {actions[notes.habit]}" if notes.switches else "keeps to it"
            yield Sentence(f"It played {actions[notes.action]}, was paid {short(notes.payoff)}, and {then}.")
        yield Equation(
            "It switches to another action if a uniform draw falls below k times its shortfall.",
            r"`draw:u` \lt `restlessness` * \frac{`level:A` - `payoff:\pi`}{`range:\pi_{\max} - \pi_{\min}`}",
            notes,
            holds=bool(notes.get("switches")),
        )
        yield explain_habituation(notes)
