"""The continuous double auction, with the market of Gjerstad and Dickhaut (1998) as its default."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.directions import Directions
from workbench.core.contracts.order_book import BUY, SELL, OrderBook, PastQuotes
from workbench.core.contracts.people import Briefing, Chair, Host
from workbench.core.errors import InputError
from workbench.core.models import World
from workbench.core.offers import FORGONE, Need, Offer
from workbench.core.parameters import Integer, Number, Rows
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.core.views import View
from workbench.environments.markets.dealing import Replay
from workbench.environments.markets.double_auction_views import auction_views
from workbench.environments.markets.schedules import Schedules
from workbench.environments.markets.seat_views import trader_briefing
from workbench.environments.markets.trading import Trading

MOST_TICKS, MOST_ROWS = 100_000, 100
REMEMBERED_QUOTES = 1024
MOST_REPLAYED = 10**8
"""Turns replayed for the forgone payoffs of one period, which cannot be paused."""


class DoubleAuction(World, Host):
    """Buyers and sellers call out bids and asks, and trade as soon as two of them meet.

    The buyers take the first seats. A learner of choices picks one price for the whole period.
    """

    id = "double-auction"
    title = "Double auction"
    step_name = "Period"

    buyer_values = Rows(
        [[3.30, 2.25, 2.10], [2.80, 2.35, 2.20], [2.60, 2.40, 2.15], [3.05, 2.35, 2.30]],
        0,
        1e6,
        MOST_ROWS,
        label="Buyers' values",
        help="A row for each buyer, with what each unit is worth to it. A change of size restarts the run.",
    )
    seller_costs = Rows(
        [[1.90, 2.35, 2.50], [1.40, 2.45, 2.60], [2.10, 2.30, 2.55], [1.65, 2.35, 2.40]],
        0,
        1e6,
        MOST_ROWS,
        label="Sellers' costs",
        help="A row for each seller, with what each unit costs it. A change of size restarts the run.",
    )
    copies = Integer(1, 1, 250, log=True, label="Traders a row", live=False, help="How many traders share each row.")
    quotes = Integer(
        300, 1, 100_000, log=True, label="Quotes a period", live=False, help="How often a trader is drawn to quote."
    )
    ceiling = Number(10, 0.01, 1e6, log=True, label="Highest price", symbol="M", live=False, help="No quote is higher.")
    tick = Number(0.01, 1e-4, 1e4, log=True, label="Price step", live=False, help="Every quote is a multiple of this.")
    choices = Integer(
        20,
        2,
        1000,
        log=True,
        label="Prices to choose from",
        live=False,
        help="For a learner that picks a price for the period. They span all the values and costs.",
    )

    def turns(self) -> int:
        return self.quotes

    def _in_ticks(self, price: Array | float) -> Array:
        return np.round(np.divide(price, self.tick), 6)

    @cached_property
    def _top(self) -> int:
        top = int(self._in_ticks(self.ceiling))
        if not 1 <= top <= MOST_TICKS:
            raise InputError(f"environment: tick: must be from {self.ceiling / MOST_TICKS:g} to {self.ceiling:g}")
        return top

    def _table(self, name: str) -> Array:
        """With each row rising."""
        table = np.array(self.values[name])
        for row, column in np.argwhere(table > self.ceiling):
            raise InputError(
                f"environment: {name}: row {row + 1}, column {column + 1}: "
                f"{table[row, column]:g} is above the highest price, {self.ceiling:g}"
            )
        return np.sort(table)

    @cached_property
    def _rows(self) -> list[tuple[int, Array]]:
        """Each row's side, and the limits of its units as claims, the most gainful first."""
        buyers = [(BUY, self._top - self._in_ticks(row[::-1])) for row in self._table("buyer_values")]
        return buyers + [(SELL, self._in_ticks(row)) for row in self._table("seller_costs")]

    @cached_property
    def schedules(self) -> Schedules:
        values, costs = (np.sort(np.repeat(table, self.copies)) for table in (self.buyer_values, self.seller_costs))
        return Schedules(values[::-1], costs)

    @cached_property
    def _prices(self) -> Array:
        low, high = self.schedules.span()
        return np.linspace(low, high, self.choices) if high > low else np.linspace(0, self.ceiling, self.choices)

    def offers(self) -> Sequence[Offer]:
        return self._offers

    @cached_property
    def _offers(self) -> list[Offer]:
        names, prices = tuple(f"{price:.4g}" for price in self._prices), tuple(self._prices.tolist())
        offers = [
            Offer(
                "Buyer" if side == BUY else "Seller",
                actions=names,
                values=prices,
                payoffs=(0, float(np.maximum(self._top - limits, 0).sum()) * self.tick),
                states=len(limits) + 1,
                observation=((0, len(limits)), (prices[0], prices[-1])),
                forgone=True,
                extras=(OrderBook, Directions),
            )
            for side, limits in self._rows
        ]
        return [offer for offer in offers for _ in range(self.copies)]

    def _book(self, store: Store) -> OrderBook:
        units = np.repeat([len(limits) for _, limits in self._rows], self.copies)
        limits = np.zeros((len(self._rows), units.max()))
        for row, (_, own) in zip(limits, self._rows, strict=True):
            row[: len(own)] = own
        seats, claims = len(units), self._top + 1
        remembered = (min(REMEMBERED_QUOTES, 100 * self.quotes),)
        return OrderBook(
            self._top,
            self.tick,
            side=np.repeat([side for side, _ in self._rows], self.copies),
            style=store.scratch((seats, store.width), np.int8),
            units=units,
            limits=np.repeat(limits, self.copies, axis=0),
            traded=store.array("traded", np.int64, before=(seats,), below=units[:, None] + 1),
            standing=store.array("standing", np.int64, after=(2,), below=claims + 1),
            holder=store.array("holder", np.int64, after=(2,), below=seats),
            past=PastQuotes(
                claim=store.array("past.claim", np.int32, after=remembered, below=claims),
                side=store.array("past.side", np.int8, after=remembered, below=2),
                taken=store.array("past.taken", np.int8, after=remembered, below=2),
                head=store.array("past.head", np.int64, below=remembered[0]),
                length=store.array("past.length", np.int64, below=remembered[0] + 1),
            ),
            changed=store.array("changed", np.uint8),
            drawn=store.array("drawn", np.int64, below=seats),
            claim=store.array("claim", np.int64, before=(seats,)),
            urge=store.array("urge", before=(seats,)),
        )

    def _replay(self, store: Store, book: OrderBook, wanted: bool) -> Replay:
        seats, turns = len(book.side), self.quotes * wanted
        if (replayed := min(seats, turns) * self.choices * turns) > MOST_REPLAYED:
            raise InputError(
                f"environment: quotes: to tell learners what other prices would have earned, {replayed:,} quotes would "
                f"be replayed a period; the limit is {MOST_REPLAYED:,}. Use fewer quotes, traders or prices"
            )

        def spare(array: Array) -> Array:
            return store.scratch((1, *array.shape[1:]), array.dtype)

        return Replay(
            store.array("movers", np.int32, after=(turns,), below=seats),
            store.array("claims", np.int64, after=(turns,)),
            book._replace(
                traded=store.scratch((seats, 1), np.int64),
                standing=spare(book.standing),
                holder=spare(book.holder),
                past=PastQuotes(*map(spare, book.past)),
                changed=spare(book.changed),
            ),
            cash=store.scratch((seats, 1), np.int64),
            last_turn=store.scratch((seats,), np.int64),
        )

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Trading:
        book, better = self._book(store), store.scratch((len(seating.seats.paid),), np.int8)
        seating.posted.update({OrderBook: book, Directions: Directions(better)})
        asks = np.minimum(self._in_ticks(self._prices), self._top)
        return Trading(
            Seats(*map(seating.by_seat, seating.seats)),
            store.streams(),
            book,
            chosen_claims=np.ceil([asks, self._top - asks]).astype(np.int64),
            turn=store.array("turn", np.int64, below=self.quotes),
            cash=store.array("cash", np.int64, before=(len(book.side),)),
            tape=store.array("tape", np.int32, after=(self.quotes, 3)),
            replay=self._replay(store, book, FORGONE in needs),
            better=seating.by_seat(better),
            most_surplus=self.schedules.most_surplus(),
            equilibrium=np.array(self.schedules.equilibrium()),
            series=store.series("price", "distance", "efficiency", "trades"),
        )

    def views(self, kernel: Trading, seating: Seating) -> list[View]:
        return auction_views(self.schedules, kernel, Chair.of(seating))

    def brief(self, kernel: Trading, chair: Chair) -> Briefing:
        return trader_briefing(kernel, chair)
