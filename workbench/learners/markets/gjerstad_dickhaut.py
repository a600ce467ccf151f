"""Gjerstad and Dickhaut's traders (1998), who learn from the book which quotes get taken.

The rule is written for a seller. Counted as claims (`core/contracts/order_book.py`), a buyer's is the same.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.order_book import BUY, HURRIES, ORDER_BOOK, SELL, SILENT, OrderBook, join_book
from workbench.core.models import Player
from workbench.core.numerics.chance import uniform
from workbench.core.numerics.vectors import fill
from workbench.core.offers import Bounds
from workbench.core.parameters import Integer
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, short
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import Line, Scene, Shape, View


@compiled
def join_smoothly(chance: Array, left: int, right: int) -> None:
    """Fill in between two known points with the cubic that is level at both: y₀ + (y₁ − y₀)(3u² − 2u³)."""
    start, rise, width = chance[left], chance[right] - chance[left], right - left
    for k in range(1, width):
        u = k / width
        chance[left + k] = start + rise * u * u * (3 - 2 * u)


@compiled
class Beliefs(NamedTuple):
    book: OrderBook
    memory: int
    good: Array
    """For each ask: the remembered asks that were taken there, and the bids."""
    rejected: Array
    chance: Array
    """Side × claim: the belief that it will be taken."""

    def tally(self, side: int, w: int) -> int:
        """Tally the quotes behind the last few trades, and return the sum of `good`."""
        past, trades, good = self.book.past, 0, 0
        fill(self.good, 0)
        fill(self.rejected, 0)
        for age in range(past.length[w]):
            k = past.slot(w, age)
            trades += int(past.taken[w, k])
            if trades > self.memory:
                break
            ask = past.claim[w, k] if past.side[w, k] == side else self.book.ceiling - past.claim[w, k]
            if past.side[w, k] == side and not past.taken[w, k]:
                self.rejected[ask] += 1
            else:
                self.good[ask] += 1
                good += 1
        return good

    def form(self, side: int, w: int) -> None:
        """p(a) = G/(G + R), with G the taken asks and the bids at a or above, and R the rejected asks at a or below.

        p(0) = 1, and p is 0 at the ceiling and from the standing ask up.
        """
        chance, end = self.chance[side], self.book.ceiling
        good, rejected, known = self.tally(side, w) - self.good[0], self.rejected[0], 0
        chance[0], chance[end] = 1, 0
        for ask in range(1, end):
            if self.good[ask] or self.rejected[ask]:
                rejected += self.rejected[ask]
                chance[ask] = good / (good + rejected)
                good -= self.good[ask]
                join_smoothly(chance, known, ask)
                known = ask
        join_smoothly(chance, known, end)
        fill(chance[self.book.standing[w, side] :], 0)


@compiled
class GjerstadDickhautRule(NamedTuple):
    book: OrderBook
    streams: Array
    first: int
    beliefs: Beliefs
    trace: Trace

    def act(self) -> None:
        worlds = len(self.book.drawn)
        for w in range(worlds):
            if self.book.changed[w]:
                self.beliefs.form(SELL, w)
                self.beliefs.form(BUY, w)
                self.plan_all(w, worlds)

    def plan_all(self, w: int, worlds: int) -> None:
        """A trader in the same position as the last one to plan has the same plan, unless chance had a say in it."""
        book, last = self.book, -1
        for i in range((w - self.first) % worlds, len(self.streams), worlds):
            seat = (self.first + i) // worlds
            if last >= 0 and self.alike(seat, last, w) and not self.trace.follows(i):
                book.claim[seat, w], book.urge[seat, w] = book.claim[last, w], book.urge[last, w]
            else:
                last = -1 if self.plan(seat, w, i) else seat

    def alike(self, seat: int, other: int, w: int) -> bool:
        book = self.book
        both_trade = book.has_units(seat, w) and book.has_units(other, w)
        return both_trade and book.side[seat] == book.side[other] and book.limit(seat, w) == book.limit(other, w)

    def plan(self, seat: int, w: int, i: int) -> bool:
        """Find the quote of the highest expected surplus S = (a − cost) · p(a). The standing bid is a sure thing.

        It returns whether chance broke a tie.
        """
        book, side = self.book, self.book.side[seat]
        best, most, ties, drew = SILENT, 0.0, 1, False
        if book.has_units(seat, w):
            chance, cost, bid = self.beliefs.chance[side], book.limit(seat, w), book.on_offer(side, w)
            for ask in range(max(book.least_claim(seat, w), bid), book.standing[w, side]):
                taken = 1.0 if ask == bid else chance[ask]
                if taken == 0:
                    break
                surplus = (ask - cost) * taken
                if surplus > most:
                    best, most, ties = ask, surplus, 1
                elif surplus == most and most > 0:
                    ties, drew = ties + 1, True
                    best = ask if uniform(self.streams, i) * ties < 1 else best
            if best != SILENT and self.trace.follows(i):
                note(self.trace, best, cost, 1.0 if best == bid else chance[best], most)
        book.claim[seat, w], book.urge[seat, w] = best, most * book.tick
        return drew

    def learn(self) -> None:
        """The book itself is the memory."""


class GjerstadDickhaut(Player):
    """Judges from recent quotes how likely each price is to be taken, and quotes for the best expected surplus.

    The more a trader expects to gain, the sooner it quotes.
    """

    id = "gjerstad-dickhaut"
    title = "Gjerstad-Dickhaut"
    heavy = True
    needs = (ORDER_BOOK,)

    memory = Integer(5, 0, 50, label="Memory", symbol="L", help="It remembers the quotes behind this many trades.")

    def build(self, store: Store, group: Seating) -> GjerstadDickhautRule:
        book, first = join_book(group, HURRIES)
        good, rejected = store.scratch((2, book.ceiling + 1), np.int64)
        beliefs = Beliefs(book, self.memory, good, rejected, store.scratch((2, book.ceiling + 1)))
        return GjerstadDickhautRule(
            book, store.streams(), first, beliefs, store.trace("plan", "claim cost taken surplus")
        )

    def views(self, kernel: GjerstadDickhautRule, group: Seating) -> list[View]:
        book, beliefs = kernel.book, kernel.beliefs
        prices = np.arange(book.ceiling + 1) * book.tick
        lowest, highest = group.offers[0].values[0], group.offers[0].values[-1]
        across: Bounds = lowest, highest
        shown = (lowest - book.tick <= prices) & (prices <= highest + book.tick)

        def draw() -> list[Shape]:
            beliefs.form(SELL, 0)
            beliefs.form(BUY, 0)
            return [
                Line(np.column_stack([prices, beliefs.chance[BUY, ::-1]])[shown], 0, 2.4, "A bid"),
                Line(np.column_stack([prices, beliefs.chance[SELL]])[shown], 1, 2.4, "An ask"),
            ]

        return [Scene("Beliefs", draw, across, (-0.04, 1.04), ("Price", "Chance of being taken"), square=False)]

    def explain(self, kernel: GjerstadDickhautRule, group: Seating, traced: Traced) -> Explanation:
        book, notes = kernel.book, traced["plan"]
        sells = book.side[group.first + traced.seat] == SELL
        quote, quotes, others = ("a", "asks", "bids") if sells else ("b", "bids", "asks")
        good, bad = ("a or above", "a or below") if sells else ("b or below", "b or above")
        if notes:
            price, limit = (
                book.tick * (claim if sells else book.ceiling - claim) for claim in (notes.claim, notes.cost)
            )
            notes = notes.also(price=price, limit=limit, surplus=notes.surplus * book.tick)
            yield Sentence(f"It last planned to {'ask' if sells else 'bid'} {short(price)}.")
        yield Equation(
            f"Its belief comes from the last L trades. G counts the taken {quotes}, and the {others}, at {good}. "
            f"R counts the refused {quotes} at {bad}. A smooth curve joins these points.",
            rf"p({quote}) = \frac{{G_{{`memory`}}({quote})}}{{G_{{`memory`}}({quote}) + R_{{`memory`}}({quote})}}",
        )
        gain = "`price:a` - `limit:c`" if sells else "`limit:v` - `price:b`"
        caption = f"It quotes for the highest expected surplus over its {'cost' if sells else 'value'}."
        yield Equation(caption, f"`surplus:S` = ({gain}) * `taken:p({quote})`", notes)
