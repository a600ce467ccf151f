"""The double auction's rules of trade, and a period replayed by them. `order_book.py` explains claims."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.order_book import BUY, CHOOSES, SELL, SILENT, OrderBook
from workbench.core.numerics.vectors import fill
from workbench.core.seats import Seats

BLANK = -1


@compiled
def price_of(book: OrderBook, side: int, claim: int) -> int:
    return claim if side == SELL else book.ceiling - claim


@compiled
def clear(book: OrderBook, w: int, side: int, taken: bool) -> None:
    if book.standing[w, side] <= book.ceiling:
        book.past.add(w, side, book.standing[w, side], taken)
        book.standing[w, side] = book.ceiling + 1


@compiled
def deal(book: OrderBook, cash: Array, w: int, seat: int, claim: int) -> int:
    """A quote that crosses the other side's trades at that one's price. Any other must improve on its own side.

    Returns the price of the trade, or BLANK.
    """
    side = book.side[seat]
    if claim <= SILENT or claim >= book.standing[w, side]:
        return BLANK
    clear(book, w, side, False)
    book.changed[w] = 1
    if claim > book.on_offer(side, w):
        book.standing[w, side], book.holder[w, side] = claim, seat
        return BLANK
    price, other = price_of(book, side, book.on_offer(side, w)), book.holder[w, 1 - side]
    seller, buyer = (seat, other) if side == SELL else (other, seat)
    clear(book, w, 1 - side, True)
    cash[seller, w] += price
    cash[buyer, w] -= price
    book.traded[seller, w] = min(book.traded[seller, w] + 1, book.units[seller])
    book.traded[buyer, w] = min(book.traded[buyer, w] + 1, book.units[buyer])
    return price


@compiled
def surplus_of(book: OrderBook, cash: Array, seat: int, w: int) -> float:
    traded = book.traded[seat, w]
    ticks = float(cash[seat, w] + (book.ceiling * traded if book.side[seat] == BUY else 0))
    for unit in range(traded):
        ticks -= book.limits[seat, unit]
    return ticks * book.tick


@compiled
class Replay(NamedTuple):
    """What another price would have earned: the period is traded again, with that one price changed.

    Traders are drawn in the same order. The others keep their prices, or repeat their own quotes while they have units.
    """

    movers: Array
    """World × turn, like the next. Both are empty if nobody asks for forgone payoffs."""
    claims: Array
    """A chosen price is kept as it was chosen, before the rule against losses."""
    book: OrderBook
    """A spare one of a single world, with the next. Its `style` is the real book's."""
    cash: Array
    last_turn: Array

    def note(self, w: int, turn: int, seat: int, claim: int) -> None:
        if self.movers.shape[1]:
            self.movers[w, turn], self.claims[w, turn] = seat, claim

    def work_out_forgone(self, seats: Seats, chosen_claims: Array, w: int) -> None:
        if not self.movers.shape[1]:
            return
        fill(self.last_turn, -1)
        for turn in range(self.movers.shape[1]):
            self.last_turn[self.movers[w, turn]] = turn
        for seat in range(len(self.last_turn)):
            if self.book.style[seat, w] == CHOOSES:
                claims, forgone = chosen_claims[self.book.side[seat]], seats.forgone[seat, w]
                for action in range(len(claims)):
                    forgone[action] = self.earned(w, seat, claims[action]) if self.last_turn[seat] >= 0 else 0.0
                forgone[seats.action[seat, w]] = seats.reward[seat, w]

    def earned(self, w: int, seat: int, instead: int) -> float:
        book, turn = self.book, 0
        fill(book.standing[0], book.ceiling + 1)
        while turn < self.movers.shape[1] and self.can_trade(seat, turn):
            mover = self.movers[w, turn]
            if book.has_units(mover, 0):
                claim = instead if mover == seat else self.claims[w, turn]
                if book.style[mover, w] == CHOOSES:
                    claim = max(claim, book.least_claim(mover, 0))
                deal(book, self.cash, 0, mover, claim)
            turn += 1
        surplus = surplus_of(book, self.cash, seat, 0)
        for past in range(turn):
            book.traded[self.movers[w, past], 0] = self.cash[self.movers[w, past], 0] = 0
        return surplus

    def can_trade(self, seat: int, turn: int) -> bool:
        book, side = self.book, self.book.side[seat]
        stands = book.standing[0, side] <= book.ceiling and book.holder[0, side] == seat
        return book.has_units(seat, 0) and (stands or turn <= self.last_turn[seat])
