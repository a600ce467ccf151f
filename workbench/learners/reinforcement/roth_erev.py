"""Roth and Erev's reinforcement learning (Roth and Erev 1995; Erev and Roth 1998), and its variants."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import either
from workbench.core.offers import CHOICE, PAYOFF_BOUNDS
from workbench.core.parameters import Choice, Number
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Equation, Explanation, Traced
from workbench.core.showing.traces import NOWHERE, Trace, note
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.reinforcement.aspiring import Aspiration, Aspiring, aspiration_parameters, explain_habituation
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

SPREADS = ("all-others", "neighbours", "nicolaisen")
ALL_OTHERS, NEIGHBOURS, NICOLAISEN = range(3)


@compiled
class RothErevRule(NamedTuple):
    propensities: Propensities
    aspiration: Aspiration
    aspires: bool
    recency: float
    experimentation: float
    spread: int
    other_share: Array
    """ε/(N − 1)."""
    floor: float
    reinforcement: Array
    spilled: Array
    trace: Trace

    def start(self) -> None:
        self.propensities.start()
        self.aspiration.start()

    def act(self) -> None:
        self.propensities.act()

    def tell_chances(self, i: int, weights: Array) -> None:
        self.propensities.tell_chances(i, weights)

    def learn(self) -> None:
        q, seats = self.propensities.q, self.propensities.seats
        i, level = self.trace.among(seats.paid), 0.0
        if i != NOWHERE:
            level = self.reference(i)
            self.trace.keep(BEFORE, q[:, i])
        self.weigh_payoffs()
        self.reinforce()
        if i != NOWHERE:
            note(self.trace, seats.action[i], seats.reward[i], self.reinforcement[i], level, self.reference(i))
            self.trace.keep(AFTER, q[:, i])

    def reference(self, i: int) -> float:
        """The payoff from which the reinforcement counts."""
        return self.aspiration.level(i) if self.aspires else self.propensities.lowest[i]

    def reinforce(self) -> None:
        """q ← (1 − φ)q + (1 − ε)R for the action played, and (1 − φ)q + what is spread to it for another."""
        q, seats, options = self.propensities.q, self.propensities.seats, self.propensities.options
        for row in range(len(q)):
            a = np.uint32(row)
            self.spread_to(a)
            for i in range(q.shape[1]):
                gain = either(a == seats.action[i], (1 - self.experimentation) * self.reinforcement[i], self.spilled[i])
                learned = max((1 - self.recency) * q[a, i] + gain, self.floor)
                q[a, i] = either((seats.paid[i] != 0) & (a < options[i]), learned, q[a, i])

    def weigh_payoffs(self) -> None:
        seats = self.propensities.seats
        if self.aspires:
            for i in range(len(self.reinforcement)):
                self.reinforcement[i] = seats.reward[i] - self.aspiration.level(i)
                if seats.paid[i]:
                    self.aspiration.habituate(i, seats.reward[i])
        else:
            for i in range(len(self.reinforcement)):
                self.reinforcement[i] = self.propensities.above_lowest(i)

    def spread_to(self, a: np.uint32) -> None:
        """What an action gains from experimentation in each place, if another was played there."""
        if self.spread == NEIGHBOURS:
            for i in range(len(self.spilled)):
                played = np.int64(self.propensities.seats.action[i])
                inside = (played > 0) & (played + 1 < self.propensities.options[i])
                share = (0.5 if inside else 1.0) * (abs(np.int64(a) - played) == 1)
                self.spilled[i] = self.experimentation * self.reinforcement[i] * share
        else:
            source = self.propensities.q[a] if self.spread == NICOLAISEN else self.reinforcement
            for i in range(len(self.spilled)):
                self.spilled[i] = self.other_share[i] * source[i]

    def observe(self) -> None:
        self.propensities.observe()
        self.aspiration.observe()


class RothErev(Aspiring):
    """Chooses each action in proportion to its propensity, which grows with what the action has paid.

    The reinforcement R is the payoff less the player's lowest possible payoff, or less its aspiration.
    """

    id = "roth-erev"
    title = "Roth-Erev"
    tells_chances = True
    needs = (CHOICE, PAYOFF_BOUNDS)

    recency = Number(
        0.1, 0, 1, label="Recency", symbol="φ", help="The share of every propensity that is forgotten in each round."
    )
    experimentation = Number(
        0.2, 0, 1, label="Experimentation", symbol="ε", help="The share of a reinforcement that goes to other actions."
    )
    spread = Choice(
        SPREADS[0],
        SPREADS,
        label="Spread to",
        help="All the other actions; only the two beside the one played; or, after Nicolaisen, Petrov and "
        "Tesfatsion, each other action in proportion to its own propensity.",
    )
    initial_strength, strength_unit = strength_parameters("S(1)")
    reference = Choice(
        "lowest-payoff",
        ("lowest-payoff", "aspiration"),
        label="Counts from",
        live=False,
        help="With an aspiration, a payoff that falls short weakens the action.",
    )
    aspiration_as, ambition, aspiration, habituation = aspiration_parameters()
    floor = Number(
        1e-4,
        1e-12,
        1,
        log=True,
        label="Least propensity",
        used=lambda model, environment: model.aspires(),
        help="No disappointment takes a propensity below this.",
    )

    @property
    def advice(self) -> str:  # type: ignore[override]
        growing = "Under Nicolaisen's rule, raise the recency or lower the experimentation."
        return growing if self.spread == "nicolaisen" else super().advice

    def aspires(self) -> bool:
        return self.reference == "aspiration"

    def build(self, store: Store, group: Seating) -> RothErevRule:
        propensities = make_propensities(store, group, self.initial_strength, self.strength_unit)
        return RothErevRule(
            propensities,
            self.build_aspiration(store, group),
            self.aspires(),
            self.recency,
            self.experimentation,
            SPREADS.index(self.spread),
            other_share=self.experimentation / np.maximum(propensities.options - 1.0, 1),
            floor=self.floor if self.aspires() else FLOOR,
            reinforcement=propensities.scratch[0],
            spilled=propensities.scratch[1],
            trace=store.trace(
                "update", "action# payoff reinforcement level new_level", "before after", group.most_actions
            ),
        )

    def views(self, kernel: RothErevRule, group: Seating) -> list[View]:
        return [*propensity_views(kernel.propensities, group), *[self.aspiration_view(group)] * self.aspires()]

    def explain(self, kernel: RothErevRule, group: Seating, traced: Traced) -> Explanation:
        actions, notes = group.offers[traced.seat].actions, traced["update"]
        played = notes.get("action", 0)
        notes, inside = notes.at(played, old="before", new="after"), 0 < played < len(actions) - 1
        yield from explain_reinforcement(notes, actions, self.aspires())

        def update(q: str, gain: str) -> str:
            rule = f"(1 - `recency`) * `old:{q}` + {gain}"
            return rf"`new:{q}` \gets " + (rf"\max({rule}, `floor:q_{{\min}}`)" if self.aspires() else rule)

        gain = "(1 - `experimentation`) * `reinforcement:R`"
        yield Equation("The action played forgets a little, and gains most of it.", update("q_a", gain), notes)
        if len(actions) > 1:
            other = played + 1 if played + 1 < len(actions) else played - 1
            who = "Each of its n neighbours" if self.spread == "neighbours" else "Each of the n other actions"
            what = "in proportion to itself" if self.spread == "nicolaisen" else "a share of the rest"
            source = "`old`" if self.spread == "nicolaisen" else "`reinforcement:R`"
            sharing = 1 + inside if self.spread == "neighbours" else len(actions) - 1
            yield Equation(
                f"{who}{f', here {actions[other]},' * bool(notes)} forgets too, and gains {what}.",
                update("q_b", rf"\frac{{`experimentation` * {source}}}{{`sharing:n`}}"),
                notes.at(other, old="before", new="after").also(sharing=sharing),
            )
        if self.aspires():
            yield explain_habituation(notes)
        yield from explain_chances(notes, actions)
