"""The Santa Fe artificial stock market (LeBaron, Arthur and Palmer 1999)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.amounts import AmountNames
from workbench.core.contracts.people import Briefing, Chair, Host
from workbench.core.contracts.stocks import RATIOS, SPANS, Stock, Ticker
from workbench.core.errors import InputError
from workbench.core.models import World
from workbench.core.numerics.chance import normal
from workbench.core.numerics.vectors import fill
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Integer, Number
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.core.views import Curves, Line, Scene, Shape, View
from workbench.environments.markets.specialist import LOWEST_PRICE, Specialist

MEAN_DIVIDEND = 10.0
MEMORY, SHOWN_PERIODS = max(SPANS), 200
ALWAYS_ON = 1 << (len(RATIOS) + len(SPANS))


@compiled
class Exchange(NamedTuple):
    seats: Seats
    ticker: Ticker
    specialist: Specialist
    interest: float
    persistence: float
    shock: float
    multiple: float
    offset: float
    ratios: Array
    spans: Array
    streams: Array
    prices: Array
    """World × period, a ring whose latest entry is at `now`; `rational` likewise."""
    rational: Array
    now: Array
    sums: Array
    """World × span: the sum of that many latest prices."""
    series: Array

    def start(self) -> None:
        """As if the market had always rested at the rational price."""
        price = self.multiple * MEAN_DIVIDEND + self.offset
        fill(self.specialist.shares, 1)
        for w in range(len(self.now)):
            self.ticker.price[w], self.ticker.dividend[w], self.now[w] = price, MEAN_DIVIDEND, 0
            fill(self.prices[w], price)
            fill(self.rational[w], price)
            for k in range(len(self.spans)):
                self.sums[w, k] = self.spans[k] * price
        self.settle()

    def settle(self) -> None:
        """Open the next period: d′ = 10 + ρ(d − 10) + noise, and the signs that traders can read."""
        ticker = self.ticker
        for w in range(len(self.now)):
            expected = MEAN_DIVIDEND + self.persistence * (ticker.dividend[w] - MEAN_DIVIDEND)
            ticker.dividend[w] = max(expected + self.shock * normal(self.streams, w), 0.0)
            price, signs = ticker.price[w], ALWAYS_ON
            for k in range(len(self.ratios)):
                signs |= int(price * self.interest > self.ratios[k] * ticker.dividend[w]) << k
            for k in range(len(self.spans)):
                signs |= int(price * self.spans[k] > self.sums[w, k]) << (len(self.ratios) + k)
            ticker.signs[w] = signs
        self.show()

    def show(self) -> None:
        worlds = len(self.now)
        for w in range(worlds):
            for i in range(w, len(self.seats.observation), worlds):
                self.seats.observation[i, 0] = self.ticker.price[w]
                self.seats.observation[i, 1] = self.ticker.dividend[w]
                self.seats.observation[i, 2] = self.specialist.shares[i]

    def step(self) -> None:
        """Shares that were held over the last period pay what they gained beyond the interest forgone."""
        shares, worlds = self.specialist.shares, len(self.now)
        for w in range(worlds):
            last, dividend = self.ticker.price[w], self.ticker.dividend[w]
            price = self.specialist.clearing_price(w, last)
            for i in range(w, len(shares), worlds):
                self.seats.reward[i] = shares[i] * (price + dividend - (1 + self.interest) * last)
            volume = self.specialist.trade(w, last, price)
            self.remember(w, price, self.multiple * dividend + self.offset)
            self.series[0, w], self.series[1, w] = price, self.rational[w, self.now[w]]
            self.series[2, w], self.series[3, w] = price + dividend, volume
            self.series[4, w] = abs(price - self.rational[w, self.now[w]])
        self.show()

    def remember(self, w: int, price: float, rational: float) -> None:
        now = (self.now[w] + 1) % MEMORY
        for k in range(len(self.spans)):
            self.sums[w, k] += price - self.prices[w, (now + MEMORY - self.spans[k]) % MEMORY]
        self.ticker.price[w] = self.prices[w, now] = price
        self.rational[w, now], self.now[w] = rational, now


class StockMarket(World, Host):
    """Traders divide their wealth between a safe bond and a stock whose dividend wanders. The price clears the market.

    There is one share for each trader. Wealth does not affect demand, so a seat is paid its gain over the bond.
    """

    id = "stock-market"
    title = "Stock market"
    step_name = "Period"
    symmetric = True

    traders = Integer(25, 2, 200, log=True, label="Traders", symbol="N", live=False, help="How many trade.")
    interest = Number(0.1, 0.01, 0.5, label="Interest", symbol="r", help="What the bond pays in each period.")
    risk_aversion = Number(0.5, 0.01, 5, label="Risk aversion", symbol="γ", help="Every trader's dislike of variance.")
    persistence = Number(
        0.95, 0, 0.99, label="Persistence", symbol="ρ", help="The share of the dividend's gap from 10 that lasts."
    )
    noise = Number(0.07429, 0.001, 1, log=True, label="Dividend noise", help="The variance of the dividend's shocks.")

    def stock(self) -> Stock:
        return Stock(self.interest, self.risk_aversion, MEAN_DIVIDEND, self.persistence, self.noise)

    def offers(self) -> Sequence[Offer]:
        safe_price = MEAN_DIVIDEND / self.interest
        seen = (0.5 * safe_price, 1.1 * safe_price), (7.0, 13.0), (-5.0, 10.0)
        schedule = (-5.0, 7.0), (0.0, 1.0)
        extras = self.stock(), AmountNames(("Shares wanted at the last price", "Fewer for each 1 that it rises"))
        return [Offer("Trader", amounts=schedule, states=0, observation=seen, extras=extras)] * self.traders

    def brief(self, kernel: Exchange, chair: Chair) -> Briefing:
        names = "Last price", "Dividend", "Your shares"
        return Briefing(
            {name: f"{seen:.2f}" for name, seen in zip(names, kernel.seats.observation[chair.seat], strict=True)}
        )

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Exchange:
        stock, own = self.stock(), store.within("traders", self.traders)
        if stock.multiple * MEAN_DIVIDEND + stock.offset < LOWEST_PRICE:
            raise InputError(
                "environment: with this much risk, a rational trader would pay nothing for the stock; "
                "lower risk_aversion, persistence or noise"
            )
        ticker = Ticker(store.array("price"), store.array("dividend"), store.array("signs", np.uint16))
        seating.posted[Ticker] = ticker
        specialist = Specialist(
            seating.seats.amounts,
            own.array("shares"),
            store.width,
            highest_price=5 * MEAN_DIVIDEND / self.interest,
            orders=store.scratch((self.traders,)),
        )
        return Exchange(
            seating.seats,
            ticker,
            specialist,
            self.interest,
            self.persistence,
            math.sqrt(self.noise),
            stock.multiple,
            stock.offset,
            np.array(RATIOS),
            np.array(SPANS),
            store.streams(),
            store.array("prices", after=(MEMORY,)),
            store.array("rational", after=(MEMORY,)),
            store.array("now", np.int64, below=MEMORY),
            store.array("sums", after=(len(SPANS),)),
            store.series("price", "price.rational", "payout", "volume", "mispricing"),
        )

    def views(self, kernel: Exchange, seating: Seating) -> list[View]:
        ago = np.arange(1 - SHOWN_PERIODS, 1)

        def latest(ring: Array) -> Array:
            return np.stack([ago, ring[0, (kernel.now[0] + ago) % MEMORY]], axis=1)

        def draw() -> list[Shape]:
            return [Line(latest(kernel.rational), "muted", 2, "Rational"), Line(latest(kernel.prices), 0, 2, "Price")]

        def extent() -> tuple[tuple[float, float], tuple[float, float]]:
            """The axis is the rational price's usual range, and grows in jumps if it must."""
            usual = kernel.multiple * MEAN_DIVIDEND + kernel.offset
            gap = max(np.abs(latest(ring)[:, 1] - usual).max() for ring in (kernel.prices, kernel.rational))
            reach = usual / 4 * max(np.ceil(4 * gap / usual), 1)
            return (-SHOWN_PERIODS, 0), (usual - reach, usual + reach)

        across, axes = (-SHOWN_PERIODS, 0), ("Periods from now", "Price")
        return [
            Scene("Latest prices", draw, across, (0, 100), axes, square=False, extent=extent, rank=0),
            Curves("Volume", {"volume": "Volume"}, "Shares traded", log=True, rank=1),
            Curves("Distance from the rational price", {"mispricing": "Distance"}, "Distance", log=True, rank=1),
            Curves("Price", {"price": "Price", "price.rational": "Rational"}, "Price", rank=3),
        ]
