"""What Arthur's and Roth and Erev's players share: a propensity for each action, and a choice in proportion to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import choose
from workbench.core.numerics.vectors import copy
from workbench.core.offers import Offer
from workbench.core.parameters import Choice, Number
from workbench.core.seats import Seating, Seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, by_action, short
from workbench.core.showing.traces import Notes
from workbench.core.showing.watching import Watch, chance_views, watch, watched_curves
from workbench.core.store import Store
from workbench.core.views import View

FLOOR = 1e-100
"""The least propensity. A player who has forgotten everything chooses evenly."""
BEFORE, AFTER = range(2)


@compiled
class Propensities(NamedTuple):
    seats: Seats
    streams: Array
    q: Array
    """Action × place."""
    strength: Array
    """The sum of each place's first propensities."""
    options: Array
    lowest: Array
    scratch: Array
    watch: Watch
    watch_chances: Watch

    def start(self) -> None:
        for a in range(self.q.shape[0]):
            for i in range(self.q.shape[1]):
                self.q[a, i] = max(self.strength[i] / self.options[i], FLOOR) if a < self.options[i] else 0.0

    def act(self) -> None:
        choose(self.q, self.streams, self.seats.moving, self.seats.action, self.scratch)

    def tell_chances(self, i: int, weights: Array) -> None:
        copy(self.q[: len(weights), i], weights)

    def above_lowest(self, i: int) -> float:
        """R: the payoff less the lowest possible, and never below 0."""
        return max(self.seats.reward[i] - self.lowest[i], 0.0)

    def observe(self) -> None:
        self.watch.observe()
        self.watch_chances.observe()


def strength_parameters(symbol: str) -> tuple[Number, Choice]:
    """`initial_strength` and `strength_unit`."""
    strength = Number(
        9,
        0,
        1e6,
        log=True,
        label="Initial strength",
        symbol=symbol,
        live=False,
        help="The sum of the first propensities. The larger it is, the slower the learning.",
    )
    return strength, Choice(
        "mean-reinforcement",
        ("mean-reinforcement", "payoff"),
        label="Strength in",
        live=False,
        help="Whether the strength counts in the mean reinforcement over all cells, as in Erev and Roth, or in payoff.",
    )


def mean_reinforcement(offer: Offer) -> float:
    """Over all the cells of the table; with no table, half the range of payoffs."""
    lowest, highest = offer.bounds()
    return (highest - lowest) / 2 if offer.table is None else float(np.mean(offer.table - lowest))


def make_propensities(store: Store, group: Seating, strength: float, unit: str) -> Propensities:
    q = store.array("propensity", before=(group.most_actions,))
    return Propensities(
        group.seats,
        store.streams(),
        q,
        strength=strength * group.each(lambda offer: 1 if unit == "payoff" else mean_reinforcement(offer)),
        options=group.each(lambda offer: len(offer.actions), np.uint32),
        lowest=group.each(lambda offer: offer.bounds()[0]),
        scratch=store.scratch((3, store.width)),
        watch=watch(store, group, "propensity", q),
        watch_chances=watch(store, group, "chance", q, shares=True),
    )


def propensity_views(propensities: Propensities, group: Seating) -> list[View]:
    curves = watched_curves(group, "propensity", "Propensities", "Propensity", rank=1)
    return [curves, *chance_views(group, propensities.q)]


def explain_chances(notes: Notes, actions: Sequence[str]) -> Explanation:
    """`notes` hold the `action` played, and the propensities `before` and `after`."""
    yield Equation(
        "An action is chosen in proportion to its propensity.",
        r"`chance:p_a` = \frac{`new:q_a`}{`total:\sum_b q_b`}",
        notes and notes.also(total=notes.after.sum(), chance=notes.new / notes.after.sum()),
    )
    if notes:
        columns = {"q before": notes.before, "q after": notes.after, "Chance": notes.after / notes.after.sum()}
        yield by_action(actions, notes.action, columns)


def explain_reinforcement(notes: Notes, actions: Sequence[str], aspires: bool = False) -> Explanation:
    if notes:
        yield Sentence(f"It played {actions[notes.action]}, and was paid {short(notes.payoff)}.")
    gain = r"`payoff:\pi` - `level:A`" if aspires else r"`payoff:\pi` - `level:\pi_{\min}`"
    clipped = notes and not aspires and notes.payoff < notes.level
    yield Equation(
        f"The reinforcement is the payoff, less {'the aspiration' if aspires else 'the lowest possible'}.",
        rf"`reinforcement:R` = \max({gain}, 0)" if clipped else f"`reinforcement:R` = {gain}",
        notes,
    )
