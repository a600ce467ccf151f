"""Zero-intelligence traders (Gode and Sunder 1993)."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.order_book import ORDER_BOOK, QUOTES, SELL, SILENT, OrderBook, join_book
from workbench.core.models import Player
from workbench.core.numerics.chance import below
from workbench.core.parameters import Flag
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, short
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store


@compiled
class RandomQuotes(NamedTuple):
    book: OrderBook
    first: int
    streams: Array
    no_loss: bool
    trace: Trace

    def act(self) -> None:
        book, worlds = self.book, len(self.book.drawn)
        for w in range(worlds):
            seat = book.drawn[w]
            i = seat * worlds + w - self.first
            if 0 <= i < len(self.streams) and book.has_units(seat, w):
                least = book.least_claim(seat, w) if self.no_loss else 0
                claims = book.ceiling + 1 - least
                book.claim[seat, w] = least + below(self.streams, i, claims) if claims > 0 else SILENT
                if claims > 0 and self.trace.follows(i):
                    note(self.trace, least, book.claim[seat, w])

    def learn(self) -> None:
        pass


class ZeroIntelligence(Player):
    """Quotes a price at random, and never learns. It shows how much the market's rules do by themselves."""

    id = "zero-intelligence"
    title = "Zero intelligence"
    needs = (ORDER_BOOK,)

    no_loss = Flag(True, label="Never at a loss", help="Whether it keeps asks above its cost and bids below its value.")

    def build(self, store: Store, group: Seating) -> RandomQuotes:
        return RandomQuotes(
            *join_book(group, QUOTES), store.streams(), self.no_loss, store.trace("quote", "least claim")
        )

    def explain(self, kernel: RandomQuotes, group: Seating, traced: Traced) -> Explanation:
        book, notes = kernel.book, traced["quote"]
        sells, top = book.side[group.first + traced.seat] == SELL, book.ceiling * book.tick
        if notes:
            limit, price = (
                claim * book.tick if sells else top - claim * book.tick for claim in (notes.least, notes.claim)
            )
            notes = notes.also(limit=limit, price=price, top=top)
            yield Sentence(f"It last {'asked' if sells else 'bid'} {short(price)}.")
        limit_symbol = ("`limit:c`" if sells else "`limit:v`") if self.no_loss else "0" if sells else "`top:M`"
        within = rf"{limit_symbol} \le `price:p` \le `top:M`" if sells else rf"0 \le `price:p` \le {limit_symbol}"
        ends = ("its cost to the ceiling" if sells else "0 to its value") if self.no_loss else "0 to the ceiling"
        yield Equation(f"Every price from {ends} is as likely.", within, notes)
