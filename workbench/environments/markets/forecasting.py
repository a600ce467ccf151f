"""Learning to predict a price that depends on the predictions (Heemeijer, Hommes, Sonnemans and Tuinstra 2009)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.amounts import AmountNames
from workbench.core.contracts.what_if import WhatIf
from workbench.core.models import World
from workbench.core.numerics.chance import normal, uniform
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Choice, Integer, Number
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.core.views import Curves, Level, View

EQUILIBRIUM, HIGHEST_FORECAST = 60.0, 100.0


@compiled
class Feedback(NamedTuple):
    rule: Array
    """Place × its two weights."""
    reward: Array
    streams: Array
    slope: float
    noise: float
    own: Array
    """Each place's forecast of the last period."""
    prices: Array
    """This period's, the last one's and the one before, × world."""
    series: Array

    def start(self) -> None:
        """With no prices to go by, the first forecasts are guesses."""
        worlds = len(self.streams)
        for w in range(worlds):
            total = 0.0
            for i in range(w, len(self.own), worlds):
                self.own[i] = HIGHEST_FORECAST * uniform(self.streams, w)
                total += self.own[i]
            self.prices[0, w] = self.prices[1, w] = self.prices[2, w] = self.clear(total, w)

    def clear(self, total: float, w: int) -> float:
        """p = 60 ± s(e − 60) + noise, for the mean forecast e."""
        mean = total / (len(self.own) // len(self.streams))
        return EQUILIBRIUM + self.slope * (mean - EQUILIBRIUM) + self.noise * normal(self.streams, w)

    def forecast(self, place: int, rule: Array) -> float:
        """a·p₁ + (1 − a)·own last forecast + b·(p₁ − p₂)."""
        w = place % len(self.streams)
        last, before = self.prices[1, w], self.prices[2, w]
        guess = rule[0] * last + (1 - rule[0]) * self.own[place] + rule[1] * (last - before)
        return min(max(guess, 0.0), HIGHEST_FORECAST)

    def step(self) -> None:
        worlds = len(self.streams)
        for w in range(worlds):
            total = 0.0
            for i in range(w, len(self.own), worlds):
                total += self.forecast(i, self.rule[i])
            self.prices[0, w] = self.clear(total, w)
        for i in range(len(self.own)):
            self.reward[i] = self.would_pay(i, self.rule[i])

    def would_pay(self, place: int, rule: Array) -> float:
        return -((self.prices[0, place % len(self.streams)] - self.forecast(place, rule)) ** 2)

    def settle(self) -> None:
        for i in range(len(self.own)):
            self.own[i] = self.forecast(i, self.rule[i])
        for w in range(len(self.streams)):
            self.prices[2, w], self.prices[1, w] = self.prices[1, w], self.prices[0, w]

    def observe(self) -> None:
        worlds = len(self.streams)
        for w in range(worlds):
            trend = 0.0
            for i in range(w, len(self.own), worlds):
                trend += self.rule[i, 1]
            self.series[0, w], self.series[1, w] = self.prices[0, w], abs(self.prices[0, w] - EQUILIBRIUM)
            self.series[2, w] = trend / (len(self.own) // worlds)


class ForecastingMarket(World):
    """Agents forecast a price that their own forecasts move. Each picks a rule, and loses its squared error.

    A rule is two weights: a on the last price, against the agent's own last forecast, and b on the last change.
    """

    id = "forecasting-market"
    title = "Forecasting market"
    step_name = "Period"
    symmetric = True

    agents = Integer(6, 1, 10_000, log=True, label="Agents", live=False, help="How many forecast the price.")
    feedback = Choice(
        "negative",
        ("negative", "positive"),
        label="Feedback",
        help="Whether high forecasts lower the price, as for a crop, or raise it, as for a share.",
    )
    strength = Number(20 / 21, 0, 2, label="Strength", symbol="s", help="How far the price moves with the forecasts.")
    noise = Number(0.5, 0, 10, label="Noise", symbol="σ", help="The standard deviation of the shocks to the price.")
    most_trend = Number(1.5, 0.01, 5, label="Most trend following", help="The highest weight b on the last change.")

    def offers(self) -> Sequence[Offer]:
        names = AmountNames(("Weight on the last price", "Weight on the trend"))
        return [Offer("Agent", amounts=((0, 1), (0, self.most_trend)), extras=(WhatIf, names))] * self.agents

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Feedback:
        market = Feedback(
            seating.seats.amounts,
            seating.seats.reward,
            store.streams(),
            self.strength if self.feedback == "positive" else -self.strength,
            self.noise,
            own=store.within("agents", self.agents).array("forecast"),
            prices=store.array("prices", np.float64, before=(3,)),
            series=store.series("price", "gap", "trend"),
        )
        seating.posted[WhatIf] = WhatIf(market)
        return market

    def views(self, kernel: Feedback, seating: Seating) -> list[View]:
        return [
            Curves("Price", {"price": "Price"}, "Price", levels=[Level(EQUILIBRIUM, "Equilibrium")], rank=0),
            Curves("Distance from equilibrium", {"gap": "Distance"}, "Gap in price", rank=1),
            Curves("Trend following", {"trend": "Weight"}, "Mean weight b", span=(0, self.most_trend)),
        ]
