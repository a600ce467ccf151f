"""A person in a seat. Their moves are a parameter, so the run is still a function of its experiment."""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.estimates import Estimates
from workbench.core.contracts.moves import Moves, read_moves
from workbench.core.contracts.order_book import ORDER_BOOK, QUOTES, SELL, SILENT, OrderBook, join_book
from workbench.core.contracts.people import PERSON, Chair, Diary
from workbench.core.errors import InputError, located, quoted
from workbench.core.models import Player
from workbench.core.numerics.vectors import copy, fill
from workbench.core.offers import Offer
from workbench.core.parameters import Flag
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Explanation, Sentence, Traced
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.guests.diary_views import moves_view

REMEMBERED = 30


@compiled
class Choosing(NamedTuple):
    """Each move is an action, or else some amounts."""

    diary: Diary
    moves: Array
    used: Array
    chooses: bool
    series: Array
    """The step's move."""

    def start(self) -> None:
        self.diary.start()
        self.used[0] = 0

    def is_due(self) -> bool:
        return bool(self.diary.seats.moving[0])

    def act(self) -> None:
        if self.is_due() and self.used[0] < len(self.moves):
            if self.chooses:
                self.diary.seats.action[0] = int(self.moves[self.used[0], 0])
            else:
                copy(self.moves[self.used[0]], self.diary.seats.amounts[0])
            self.used[0] += 1

    def learn(self) -> None:
        self.diary.note()

    def observe(self) -> None:
        if self.diary.seats.paid[0] and 0 < self.used[0] <= len(self.moves):
            copy(self.moves[self.used[0] - 1], self.series)
        else:
            fill(self.series, np.nan)


@compiled
class Quoting(NamedTuple):
    """Each move is a price, a pass (NaN), or the end of quoting for the period (infinity)."""

    diary: Diary
    moves: Array
    used: Array
    book: OrderBook
    seat: int
    done: Array

    def start(self) -> None:
        self.diary.start()
        self.used[0] = self.done[0] = 0

    def is_due(self) -> bool:
        return bool(self.book.drawn[0] == self.seat and self.book.has_units(self.seat, 0) and not self.done[0])

    def act(self) -> None:
        book, claim = self.book, SILENT
        if self.is_due() and self.used[0] < len(self.moves):
            price = self.moves[self.used[0], 0]
            if math.isfinite(price):
                ticks = min(round(price / book.tick), book.ceiling)
                claim = ticks if book.side[self.seat] == SELL else book.ceiling - ticks
            self.done[0] = price == math.inf
            self.used[0] += 1
        book.claim[self.seat, 0] = claim

    def learn(self) -> None:
        self.diary.note()
        if self.diary.seats.paid[0]:
            self.done[0] = 0


class Person(Player):
    """Someone at the mouse or the keys. The run waits for each move, and keeps it."""

    id = PERSON
    title = "You"

    moves = Moves(
        "",
        label="Moves",
        live=False,
        help="The moves so far, between spaces: actions from 0, amounts joined by commas, or prices, pass and done.",
    )
    reveal = Flag(False, label="Revealed", help="Whether the views show what this seat cannot know.")

    def build(self, store: Store, group: Seating) -> Choosing | Quoting:
        offer, diary, used = group.offers[0], _diary(store, group), store.array("used", np.int64, below=2**31)
        with located(f"learners.{group.entry}"):
            if Chair not in group.posted or len(group.offers) > 1:
                raise InputError("a person takes 1 seat in one game, so none in a tournament or a breeder's matches")
            kernel: Choosing | Quoting
            if ORDER_BOOK.met(offer):
                book, seat = join_book(group, QUOTES)
                kernel = Quoting(diary, self._prices(book), used, book, seat, store.array("done", np.uint8, below=2))
            else:
                moves = self._actions(offer) if offer.actions else self._amounts(offer)
                names = (f"move.{group.entry}" + f".{k}" * (moves.shape[1] > 1) for k in range(moves.shape[1]))
                kernel = Choosing(diary, moves, used, bool(offer.actions), store.watched(*names))
        known = len(kernel.moves)
        chair = Chair(group.entry, group.first, offer, self.reveal, self.moves, known, used, kernel.is_due, diary)
        if isinstance(kernel, Quoting):
            chair.prices = 0, kernel.book.ceiling * kernel.book.tick
        group.posted[Chair].append(chair)
        if offer.actions and offer.states == 1 and not offer.horizon:
            Estimates(action_values=lambda: diary.earned / np.maximum(diary.tried, 1)).post(group)
        return kernel

    def _checked(self, width: int, allowed: Array, rule: str) -> Array:
        """`allowed` is move × number."""
        moves = read_moves(self.moves)
        for k in np.flatnonzero(~allowed.all(axis=1) | (moves.shape[1] != width))[:1]:
            raise InputError(f"moves: move {k + 1:,}: must be {rule}, not {quoted(self.moves.split()[k])}")
        return moves.reshape(-1, width).copy()

    def _actions(self, offer: Offer) -> Array:
        count = len(offer.actions)
        return self._checked(1, np.isin(read_moves(self.moves), range(count)), f"an action from 0 to {count - 1}")

    def _prices(self, book: OrderBook) -> Array:
        prices, top = read_moves(self.moves), book.ceiling * book.tick
        wrong = np.isfinite(prices) & ((prices < 0) | (prices > top + book.tick / 2))
        return self._checked(1, ~wrong, f"a price from 0 to {top:g}, pass or done")

    def _amounts(self, offer: Offer) -> Array:
        """A live edit may narrow a range after a move was made, so an amount outside counts as the nearest end."""
        count = len(offer.amounts)
        rule = f"{count} numbers joined by commas" if count > 1 else "a number"
        return self._checked(count, np.isfinite(read_moves(self.moves)), rule).clip(*np.transpose(offer.amounts))

    def views(self, kernel: Choosing | Quoting, group: Seating) -> list[View]:
        offer = group.offers[0]
        return [moves_view(kernel.diary, offer)] if offer.actions and offer.table is not None else []

    def explain(self, kernel: Choosing | Quoting, group: Seating, traced: Traced) -> Explanation:
        yield Sentence("A person holds this seat, so there is no rule to show.")


def _diary(store: Store, group: Seating) -> Diary:
    offer, ring = group.offers[0], (REMEMBERED,)
    actions = max(len(offer.actions), 1)
    return Diary(
        group.seats,
        store.array("payments", np.int64, below=2**62),
        store.array("action", np.uint32, after=ring, below=actions),
        store.array("others", np.uint32, after=ring, below=max(len(offer.others), 1)),
        store.array("reward", after=ring),
        store.array("observation", np.float32, after=(*ring, group.seats.observation.shape[1])),
        store.array("tried", np.int64, after=(actions,)),
        store.array("earned", after=(actions,)),
    )
