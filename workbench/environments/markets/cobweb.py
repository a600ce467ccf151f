"""The cobweb market, with the values of Arifovic (1994) at which naive forecasts spiral outwards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.amounts import AmountNames
from workbench.core.contracts.what_if import WhatIf
from workbench.core.models import World
from workbench.core.numerics.vectors import fill
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Choice, Integer, Number
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.core.views import Curves, Dots, Level, Line, Scene, Shape, View

SHOWN_PERIODS = 10
NEAR, CALM_PERIODS = 0.01, 5
"""The price has settled once it is within this share of the equilibrium for so many periods in a row."""


@compiled
class Harvest(NamedTuple):
    amounts: Array
    reward: Array
    forecasts: bool
    intercept: float
    slope: float
    cost: float
    capacity: float
    equilibrium: float
    recent: Array
    """World × period, the latest first × total output and price."""
    period: Array
    calm: Array
    settling: Array
    """The periods that it took the price to settle, or has taken so far."""
    series: Array

    def start(self) -> None:
        fill(self.period, 0)
        fill(self.calm, 0)
        fill(self.settling, 0)

    def output(self, amount: float) -> float:
        """A firm that expects the price P makes q = P/2c, where its marginal cost is P."""
        return min(max(amount / (2 * self.cost) if self.forecasts else amount, 0.0), self.capacity)

    def step(self) -> None:
        worlds = len(self.period)
        for w in range(worlds):
            total, recent = 0.0, self.recent[w]
            for i in range(w, len(self.reward), worlds):
                total += self.output(self.amounts[i, 0])
            for k in range(SHOWN_PERIODS - 1, 0, -1):
                recent[k, 0], recent[k, 1] = recent[k - 1, 0], recent[k - 1, 1]
            recent[0, 0], recent[0, 1] = total, max(self.intercept - self.slope * total, 0.0)
            self.period[w] += 1
            if self.calm[w] < CALM_PERIODS:
                near = abs(recent[0, 1] - self.equilibrium) <= NEAR * self.equilibrium
                self.calm[w], self.settling[w] = self.calm[w] + 1 if near else 0, self.period[w]
        for i in range(len(self.reward)):
            self.reward[i] = self.would_pay(i, self.amounts[i])

    def would_pay(self, place: int, amounts: Array) -> float:
        """Firms take the price as given."""
        price = self.recent[place % len(self.period), 0, 1]
        if self.forecasts:
            return -((price - min(max(amounts[0], 0.0), self.intercept)) ** 2)
        output = self.output(amounts[0])
        return price * output - self.cost * output**2

    def settle(self) -> None:
        pass

    def observe(self) -> None:
        firms = len(self.reward) // len(self.period)
        for w in range(len(self.period)):
            price, gap = self.recent[w, 0, 1], abs(self.recent[w, 0, 1] - self.equilibrium)
            self.series[0, w], self.series[1, w] = price, self.recent[w, 0, 0] / firms
            self.series[2, w], self.series[3, w], self.series[4, w] = gap, gap**2, self.settling[w]


class Cobweb(World):
    """Firms must produce before they know the price. Each chooses a quantity, or acts on a forecast."""

    id = "cobweb"
    title = "Cobweb market"
    step_name = "Period"
    symmetric = True

    firms = Integer(30, 1, 10_000, log=True, label="Firms", live=False, help="How many firms produce.")
    task = Choice(
        "quantities",
        ("quantities", "forecasts"),
        label="Firms choose",
        live=False,
        help="A quantity, paid by its profit; or a forecast of the price, which loses its squared error. A forecaster "
        "makes the quantity that would be best at that price.",
    )
    intercept = Number(2.296, 0.01, 100, log=True, label="Top price", symbol="A", help="The price is A − BQ, or 0.")
    slope = Number(0.0168, 0.0001, 10, log=True, label="Slope", symbol="B", help="How far a unit lowers the price.")
    cost = Number(0.24, 0.001, 100, log=True, label="Cost", symbol="c", help="Making q units costs cq².")
    capacity = Number(4, 0.01, 1000, log=True, label="Capacity", help="The most that a firm can make.")

    def equilibrium(self) -> tuple[float, float]:
        """Each firm's output and the price, when all foresee the price."""
        output = min(self.intercept / (2 * self.cost + self.slope * self.firms), self.capacity)
        return output, self.intercept - self.slope * self.firms * output

    def offers(self) -> Sequence[Offer]:
        if self.task == "forecasts":
            name, highest, payoffs = "Forecast", self.intercept, (-(self.intercept**2), 0.0)
        else:
            best = min(self.intercept / (2 * self.cost), self.capacity)
            payoffs = -self.cost * self.capacity**2, self.intercept * best - self.cost * best**2
            name, highest = "Quantity", self.capacity
        extras = WhatIf, AmountNames((name,))
        return [Offer("Firm", amounts=((0, highest),), payoffs=payoffs, extras=extras)] * self.firms

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Harvest:
        market = Harvest(
            seating.seats.amounts,
            seating.seats.reward,
            self.task == "forecasts",
            self.intercept,
            self.slope,
            self.cost,
            self.capacity,
            self.equilibrium()[1],
            recent=store.array("recent", after=(SHOWN_PERIODS, 2)),
            period=store.array("period", np.int64),
            calm=store.array("calm", np.int64),
            settling=store.array("settling", np.int64),
            series=store.series("price", "output", "gap", "gap.squared", "settling"),
        )
        seating.posted[WhatIf] = WhatIf(market)
        return market

    def views(self, kernel: Harvest, seating: Seating) -> list[View]:
        output, price = self.equilibrium()
        note = f"Until the price is within {NEAR:.0%} for {CALM_PERIODS} periods running"
        return [
            self._web(kernel),
            Curves("Price", {"price": "Price"}, "Price", levels=[Level(price, "Equilibrium")], rank=1),
            Curves("Distance from equilibrium", {"gap": "Distance"}, "Gap in price"),
            Curves("Time to equilibrium", {"settling": "Periods"}, "Periods", note=note, rank=3),
            Curves("Output", {"output": "Output"}, "Mean output", levels=[Level(output, "Equilibrium")], rank=3),
        ]

    def _web(self, kernel: Harvest) -> Scene:
        totals = self.equilibrium()[0] * self.firms * np.array([0.7, 1.3])
        prices = self.intercept - self.slope * totals[::-1]
        most = self.capacity * self.firms
        supply = [(0, 0), (most, 2 * self.cost * self.capacity), (most, self.intercept + 2 * self.cost * self.capacity)]
        demand = [(0, self.intercept), (self.intercept / self.slope, 0)]
        curves: list[Shape] = [Line(demand, 0, 2.4, "Demand"), Line(supply, 1, 2.4, "Supply")]

        def draw() -> list[Shape]:
            recent = kernel.recent[0, : max(kernel.period[0], 0)]
            web = np.column_stack([recent[:, 0].repeat(2)[:-1], recent[:, 1].repeat(2)[1:]])
            return [*curves, Line(web, "ink", 1.4), Dots(recent[:1], "ink", 11)]

        note, axes = f"The path of the last {SHOWN_PERIODS} periods", ("Total output", "Price")
        return Scene("Supply and demand", draw, (totals[0], totals[1]), (prices[0], prices[1]), axes, False, note=note)
