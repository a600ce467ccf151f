"""The contract of a stock market, where an action is a demand schedule.

A seat's `amounts` are the shares that it wants to hold at the last price, and how many fewer for each unit by which
the price rises.
"""

from dataclasses import dataclass
from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.offers import Need
from workbench.core.seats import Seating, Seats

RATIOS = (0.25, 0.5, 0.75, 0.875, 1.0, 1.125)
"""The first signs say whether price × interest / dividend is above each of these."""
SPANS = (5, 10, 100, 500)
"""The next say whether the price is above its mean over each of these many periods. Then one is on, and one off."""
SIGNS = len(RATIOS) + len(SPANS) + 2


@dataclass(frozen=True)
class Stock:
    """In `Offer.extras`: the market's terms, and its equilibrium when all expectations are rational."""

    interest: float
    risk_aversion: float
    mean_dividend: float
    persistence: float
    noise: float
    """The variance of the dividend's shocks."""

    @property
    def multiple(self) -> float:
        """The rational price is `multiple` × dividend + `offset`."""
        return self.persistence / (1 + self.interest - self.persistence)

    @property
    def risk(self) -> float:
        """The variance of the next price plus dividend."""
        return (1 + self.multiple) ** 2 * self.noise

    @property
    def offset(self) -> float:
        drift = self.mean_dividend * (1 + self.multiple) * (1 - self.persistence)
        return (drift - self.risk_aversion * self.risk) / self.interest

    def rational_forecast(self) -> tuple[float, float]:
        """The a and b by which a(p + d) + b is then the mean of the next p + d."""
        return self.persistence, (1 - self.persistence) * ((1 + self.multiple) * self.mean_dividend + self.offset)


class Ticker(NamedTuple):
    """In `Seating.posted`: a number for each world."""

    price: Array
    """The last while players act, and the new one while they learn."""
    dividend: Array
    signs: Array
    """Bit k says whether sign k holds, as the period opens."""


@compiled
class Investing(NamedTuple):
    """Turns forecasts into demand, for traders of constant absolute risk aversion γ."""

    seats: Seats
    ticker: Ticker
    interest: float
    risk_aversion: float

    def demand(self, i: int, a: float, b: float, variance: float) -> None:
        """Shares wanted at a price p: (a(p + d) + b − (1 + r)p) / γσ²."""
        w = i % len(self.ticker.price)
        price, caution = self.ticker.price[w], self.risk_aversion * variance
        self.seats.amounts[i, 0] = (a * (price + self.ticker.dividend[w]) + b - (1 + self.interest) * price) / caution
        self.seats.amounts[i, 1] = (1 + self.interest - a) / caution


def stock_of(group: Seating) -> Stock:
    stock = group.offers[0].extra(Stock)
    assert stock
    return stock


def investing(group: Seating) -> Investing:
    stock = stock_of(group)
    return Investing(group.seats, group.posted[Ticker], stock.interest, stock.risk_aversion)


STOCK = Need("a stock to trade", lambda offer: offer.extra(Stock) is not None)
