"""The logit choice: an action's chance is in proportion to exp(λ · its value)."""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import choose
from workbench.core.numerics.vectors import copy
from workbench.core.offers import Offer
from workbench.core.parameters import Choice, Number
from workbench.core.seats import Seating, Seats
from workbench.core.showing.explaining import Equation, Explanation
from workbench.core.showing.traces import NOWHERE, Notes, Trace, note
from workbench.core.showing.watching import Watch, watch
from workbench.core.store import Store


@compiled
class LogitChoice(NamedTuple):
    seats: Seats
    streams: Array
    weight: Array
    """Action × place: the chances of the last choice, up to a factor."""
    precision: Array
    scratch: Array
    watch: Watch
    trace: Trace

    def weigh(self, i: int, values: Array) -> None:
        """Taking away the highest value changes no chance, and keeps every power finite."""
        highest = values[0]
        for a in range(len(values)):
            highest = max(highest, values[a])
        for a in range(len(values)):
            self.weight[a, i] = math.exp(max(self.precision[i] * (values[a] - highest), -200.0))
        if self.trace.follows(i) and self.seats.moving[i]:
            self.trace.keep(0, values)

    def act(self) -> None:
        choose(self.weight, self.streams, self.seats.moving, self.seats.action, self.scratch)
        i = self.trace.among(self.seats.moving)
        if i != NOWHERE:
            note(self.trace, self.seats.action[i])
            self.trace.keep(1, self.weight[:, i])

    def tell_chances(self, i: int, weights: Array) -> None:
        copy(self.weight[: len(weights), i], weights)

    def observe(self) -> None:
        self.watch.observe()


def precision_parameters() -> tuple[Number, Choice]:
    """`precision` and `precision_per`."""
    precision = Number(
        50,
        0,
        1e4,
        log=True,
        label="Precision",
        symbol="λ",
        help="How much payoffs sway the choice. At 0 it is random; the higher, the nearer to a best reply.",
    )
    return precision, Choice(
        "payoff-range",
        ("payoff-range", "payoff"),
        label="Precision is per",
        help="The whole range of payoffs, which suits any world that has one, or a unit of payoff, as in papers.",
    )


def _unit(offer: Offer, per: str) -> float:
    return max(float(np.ptp(offer.payoffs)), 1e-100) if offer.payoffs and per == "payoff-range" else 1


def make_logit_choice(store: Store, group: Seating, precision: float, per: str) -> LogitChoice:
    weight = store.array("weight", before=(group.most_actions,))
    return LogitChoice(
        group.seats,
        store.streams(),
        weight,
        precision / group.each(lambda offer: _unit(offer, per)),
        store.scratch((3, store.width)),
        watch(store, group, "chance", weight, shares=True),
        store.trace("choice", "action#", "worths weights", group.most_actions),
    )


def explain_logit(notes: Notes, offer: Offer, per: str, symbol: str) -> Explanation:
    """`symbol` is that of an action's value."""
    if notes:
        total, highest = notes.weights.sum(), notes.worths[: len(offer.actions)].max()
        notes = notes.at(notes.action, value="worths", weight="weights")
        notes = notes.also(total=total, highest=highest, chance=notes.weight / total, unit=_unit(offer, per))
    gap = rf"`value:{symbol}(a)` - `highest:\max_b {symbol}(b)`"
    gap = f"({gap})" if _unit(offer, per) == 1 else rf"\frac{{{gap}}}{{`unit:\pi_{{\max}} - \pi_{{\min}}`}}"
    caption = "It chose by these weights, which fall with the distance from the best action,"
    yield Equation(caption, rf"`weight:w_a` = \exp(`precision` * {gap})", notes)
    yield Equation("and in proportion to them.", r"`chance:p_a` = \frac{`weight:w_a`}{`total:\sum_b w_b`}", notes)
