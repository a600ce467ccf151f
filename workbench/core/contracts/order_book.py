"""The order book of a double auction, for traders that make their own quotes.

Prices are whole ticks from 0 to a ceiling M, and each side counts them from its own worst end: a seller's *claim*
is its ask, and a buyer's is M less its bid. So a higher claim is always greedier, and one rule serves both sides.
"""

import math
from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.offers import Need
from workbench.core.seats import Seating

SELL, BUY = 0, 1
CHOOSES, QUOTES, HURRIES = 0, 1, 2
"""How a seat trades: at the price that it chose for the period; by its own `claim`; or by that and its `urge`."""
SILENT = -1
"""The claim of a trader that has nothing to say."""


@compiled
class PastQuotes(NamedTuple):
    """The latest quotes that have left the book, in a ring: world × quote."""

    claim: Array
    side: Array
    taken: Array
    head: Array
    length: Array

    def add(self, w: int, side: int, claim: int, taken: bool) -> None:
        room = self.claim.shape[1]
        k = self.head[w] = (self.head[w] + 1) % room
        self.claim[w, k], self.side[w, k], self.taken[w, k] = claim, side, taken
        self.length[w] = min(self.length[w] + 1, room)

    def slot(self, w: int, age: int) -> int:
        """Where a quote lies; the latest has age 0."""
        return (self.head[w] + self.claim.shape[1] - age) % self.claim.shape[1]


@compiled
class OrderBook(NamedTuple):
    """A double auction has this class among its `Offer.extras`, and one of these in `Seating.posted`.

    Traders write `claim` and `urge`, which are seat × world like `style` and `traded`, and only read the rest.
    """

    ceiling: int
    tick: float
    side: Array
    style: Array
    units: Array
    limits: Array
    """Seat × unit: the claim at which a unit gains nothing."""
    traded: Array
    standing: Array
    """World × side: the best claim so far, or M + 1 if there is none."""
    holder: Array
    """World × side: whose claim stands."""
    past: PastQuotes
    changed: Array
    """Whether the book has changed since traders last acted."""
    drawn: Array
    """The seat whose turn it is. If that one hurries, all who hurry draw again, in proportion to their urges."""
    claim: Array
    urge: Array

    def has_units(self, seat: int, w: int) -> bool:
        return self.traded[seat, w] < self.units[seat]

    def limit(self, seat: int, w: int) -> float:
        """For the next unit, which the seat must have."""
        return self.limits[seat, self.traded[seat, w]]

    def least_claim(self, seat: int, w: int) -> int:
        """The lowest that makes no loss."""
        return math.ceil(max(self.limit(seat, w), 0.0))

    def on_offer(self, side: int, w: int) -> int:
        """The claim that a side gets by taking the other's standing quote, or −1 if there is none."""
        return self.ceiling - self.standing[w, 1 - side]


def join_book(group: Seating, style: int) -> tuple[OrderBook, int]:
    """Tell the book how a group trades. Returns the book, and the group's first place in it."""
    book, first = group.posted[OrderBook], group.first * group.worlds
    book.style.reshape(-1)[first : first + len(group.seats.paid)] = style
    return book, first


ORDER_BOOK = Need("an order book to quote in", lambda offer: OrderBook in offer.extras)
