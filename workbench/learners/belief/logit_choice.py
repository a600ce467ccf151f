"""The logit choice: an action's chance is in proportion to exp(λ · its value)."""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.chance import choose
from workbench.core.compiling import Array, compiled
from workbench.core.offers import Offer
from workbench.core.parameters import Choice, Number
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.core.vectors import copy
from workbench.core.watching import Watch, watch


@compiled
class LogitChoice(NamedTuple):
    seats: Seats
    streams: Array
    weight: Array
    """Action × place: the chances of the last choice, up to a factor."""
    precision: Array
    scratch: Array
    watch: Watch

    def weigh(self, i: int, values: Array) -> None:
        """Taking away the highest value changes no chance, and keeps every power finite."""
        highest = values[0]
        for a in range(len(values)):
            highest = max(highest, values[a])
        for a in range(len(values)):
            self.weight[a, i] = math.exp(max(self.precision[i] * (values[a] - highest), -200.0))

    def act(self) -> None:
        choose(self.weight, self.streams, self.seats.moving, self.seats.action, self.scratch)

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


def make_logit_choice(store: Store, group: Seating, precision: float, per: str) -> LogitChoice:
    def unit(offer: Offer) -> float:
        return max(float(np.ptp(offer.payoffs)), 1e-100) if offer.payoffs and per == "payoff-range" else 1

    weight = store.array("weight", before=(group.most_actions,))
    return LogitChoice(
        group.seats,
        store.streams(),
        weight,
        precision / group.each(unit),
        store.scratch((3, store.width)),
        watch(store, group, "chance", weight, shares=True),
    )
