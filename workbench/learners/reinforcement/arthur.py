"""Arthur's learning automaton (Arthur 1991)."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.models import Player
from workbench.core.numerics.vectors import fill
from workbench.core.offers import CHOICE, PAYOFF_BOUNDS
from workbench.core.parameters import Flag, Number
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Equation, Explanation, Traced
from workbench.core.showing.traces import NOWHERE, Trace, note
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.reinforcement.propensities import (
    AFTER,
    BEFORE,
    FLOOR,
    Propensities,
    explain_chances,
    explain_reinforcement,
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
    trace: Trace

    def start(self) -> None:
        self.propensities.start()
        fill(self.time, 1)

    def act(self) -> None:
        self.propensities.act()

    def tell_chances(self, i: int, weights: Array) -> None:
        self.propensities.tell_chances(i, weights)

    def learn(self) -> None:
        own, seats = self.propensities, self.propensities.seats
        i = self.trace.among(seats.paid)
        if i != NOWHERE:
            self.trace.keep(BEFORE, own.q[:, i])
        self.reinforce()
        if i != NOWHERE:
            gain, strength = own.above_lowest(i), own.strength[i]
            note(self.trace, seats.action[i], seats.reward[i], gain, own.lowest[i], self.time[i], strength)
            self.trace.keep(AFTER, own.q[:, i])

    def reinforce(self) -> None:
        """q ← q + R for the action played."""
        q, seats = self.propensities.q, self.propensities.seats
        for i in range(len(self.time)):
            if seats.paid[i]:
                q[seats.action[i], i] += self.propensities.above_lowest(i)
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
        slots = "action# payoff reinforcement level time initial_strength"
        trace = store.trace("update", slots, "before after", group.most_actions)
        return ArthurRule(propensities, store.array("time"), self.rescale, self.power, trace)

    def views(self, kernel: ArthurRule, group: Seating) -> list[View]:
        return propensity_views(kernel.propensities, group)

    def explain(self, kernel: ArthurRule, group: Seating, traced: Traced) -> Explanation:
        actions, notes = group.offers[traced.seat].actions, traced["update"]
        notes = notes and notes.at(notes.action, old="before", new="after").also(sum=notes.before.sum())
        yield from explain_reinforcement(notes, actions)
        if self.rescale:
            yield Equation(
                "The action played gains it, and all the propensities are scaled to a set sum.",
                r"`new:q_a` \gets (`old:q_a` + `reinforcement:R`) * "
                r"\frac{`initial_strength` * `time:t`^{`power`}}{`sum:\sum_b q_b` + `reinforcement`}",
                notes,
            )
        else:
            yield Equation("The action played gains it.", r"`new:q_a` \gets `old:q_a` + `reinforcement:R`", notes)
        yield from explain_chances(notes, actions)
