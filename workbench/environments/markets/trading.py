"""A trading period of the continuous double auction, quote by quote. `core/contracts/order_book.py` explains claims."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.order_book import BUY, CHOOSES, HURRIES, SELL, SILENT, OrderBook
from workbench.core.numerics.chance import below, uniform
from workbench.core.numerics.vectors import fill
from workbench.core.seats import Seats
from workbench.environments.markets.dealing import BLANK, Replay, clear, deal, price_of, surplus_of

DEAL = 2
"""The column of the tape that follows those of the two sides."""


@compiled
class Trading(NamedTuple):
    """The seats' arrays are trader × world here."""

    seats: Seats
    streams: Array
    book: OrderBook
    chosen_claims: Array
    """Side × action."""
    turn: Array
    cash: Array
    """Ticks received in this period, less ticks paid."""
    tape: Array
    """World × turn × 3: the standing ask and bid after the turn, and the price of its trade, in ticks."""
    replay: Replay
    better: Array
    most_surplus: float
    equilibrium: Array
    """The lowest and the highest price that clears the market."""
    series: Array

    def start(self) -> None:
        for w in range(len(self.streams)):
            self.book.past.head[w] = self.book.past.length[w] = self.turn[w] = 0
            self.book.standing[w, SELL] = self.book.standing[w, BUY] = self.book.ceiling + 1
            for turn in range(self.tape.shape[1]):
                fill(self.tape[w, turn], BLANK)
            for seat in range(len(self.book.side)):
                self.seats.state[seat, w] = 0
                fill(self.seats.observation[seat, w], 0)
        self.settle()

    def settle(self) -> None:
        """Open a new period if the last is over, and draw the next trader."""
        book = self.book
        for w in range(len(self.streams)):
            if self.turn[w] == 0:
                clear(book, w, SELL, False)
                clear(book, w, BUY, False)
                book.changed[w] = 1
                for seat in range(len(book.side)):
                    book.traded[seat, w] = self.cash[seat, w] = 0
                    self.seats.moving[seat, w] = 1
            book.drawn[w] = below(self.streams, w, len(book.side))

    def step(self) -> None:
        book, seats = self.book, self.seats
        for w in range(len(self.streams)):
            turn = self.turn[w]
            if turn == 0:
                for seat in range(len(book.side)):
                    seats.moving[seat, w] = seats.paid[seat, w] = 0
                    seats.reward[seat, w] = 0
            book.changed[w], self.tape[w, turn, DEAL] = 0, BLANK
            seat = self.mover(w)
            chooses = book.style[seat, w] == CHOOSES
            claim = self.chosen_claims[book.side[seat], seats.action[seat, w]] if chooses else book.claim[seat, w]
            self.replay.note(w, turn, seat, claim if chooses or book.has_units(seat, w) else SILENT)
            if book.has_units(seat, w):
                self.quote(w, seat, max(claim, book.least_claim(seat, w)) if chooses else claim)
            for side in range(2):
                standing = book.standing[w, side]
                self.tape[w, turn, side] = price_of(book, side, standing) if standing <= book.ceiling else BLANK
            self.turn[w] = (turn + 1) % self.tape.shape[1]
            if self.turn[w] == 0:
                self.close(w)

    def mover(self, w: int) -> int:
        """Gjerstad and Dickhaut's timing: among those who hurry, the chance to move is in proportion to the urge."""
        book, mover = self.book, self.book.drawn[w]
        if book.style[mover, w] == HURRIES:
            total = 0.0
            for seat in range(len(book.side)):
                total += book.urge[seat, w] * (book.style[seat, w] == HURRIES)
            dart = uniform(self.streams, w) * total
            for seat in range(len(book.side) if total > 0 else 0):
                dart -= book.urge[seat, w] * (book.style[seat, w] == HURRIES)
                if dart < 0:
                    return seat
        return mover

    def quote(self, w: int, seat: int, claim: int) -> None:
        self.tape[w, self.turn[w], DEAL] = deal(self.book, self.cash, w, seat, claim)

    def close(self, w: int) -> None:
        """Pay each trader its surplus, and show it how much it traded and the period's mean price."""
        book, seats, takings, trades = self.book, self.seats, 0, 0
        for seat in range(len(book.side)):
            if book.side[seat] == SELL:
                takings, trades = takings + self.cash[seat, w], trades + book.traded[seat, w]
        for seat in range(len(book.side)):
            side, traded = book.side[seat], book.traded[seat, w]
            seats.reward[seat, w] = surplus_of(book, self.cash, seat, w)
            seats.paid[seat, w], seats.state[seat, w] = 1, traded
            seats.observation[seat, w, 0] = traded
            if trades:
                seats.observation[seat, w, 1] = takings / trades * book.tick
            # A unit left over at a gain calls for a lower claim; otherwise, having traded calls for a higher one.
            asked = self.chosen_claims[side, seats.action[seat, w]]
            greedier = -1 if book.has_units(seat, w) and book.limit(seat, w) < asked else min(traded, 1)
            self.better[seat, w] = greedier if side == SELL else -greedier
        self.replay.work_out_forgone(seats, self.chosen_claims, w)

    def observe(self) -> None:
        low, high = self.equilibrium[0], self.equilibrium[1]
        for w in range(len(self.streams)):
            trades, takings, distance, surplus = 0, 0.0, 0.0, 0.0
            for turn in range(self.tape.shape[1]):
                if self.tape[w, turn, DEAL] != BLANK:
                    price = self.tape[w, turn, DEAL] * self.book.tick
                    trades, takings = trades + 1, takings + price
                    distance += max(low - price, price - high, 0.0)
            for seat in range(len(self.book.side)):
                surplus += self.seats.reward[seat, w]
            self.series[0, w] = takings / trades if trades else np.nan
            self.series[1, w] = distance / trades if trades else np.nan
            self.series[2, w] = max(surplus, 0.0) / self.most_surplus if self.most_surplus > 0 else np.nan
            self.series[3, w] = trades
