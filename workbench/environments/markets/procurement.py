"""A procurement auction: a buyer with a fixed budget takes the lowest bids, and pays each as bid."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.directions import Directions
from workbench.core.contracts.people import Briefing, Chair, Host
from workbench.core.errors import InputError
from workbench.core.models import World
from workbench.core.numerics.chance import below, uniform
from workbench.core.numerics.ranking import rank_members
from workbench.core.numerics.vectors import fill
from workbench.core.offers import FORGONE, Need, Offer
from workbench.core.parameters import Integer, Number
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.core.views import Curves, Dots, Line, Scene, Shape, View
from workbench.environments.markets.seat_views import own_bids_view, tender_briefing

ROUNDING = 1e-12
"""Bids that add up to the budget on paper fit it here too."""


@compiled
class Tender(NamedTuple):
    """The seats' arrays are seller × world here. A seller's state is whether it won."""

    seats: Seats
    streams: Array
    luck: Array
    """Where each seller's cost lies in the range, from 0 to 1."""
    least_luck: Array
    """The same numbers, rising."""
    lowest_cost: float
    cost_range: float
    factors: Array
    """The bid over the cost, for each action."""
    budget: float
    tells_forgone: bool
    better: Array
    key: Array
    """Minus each bid, so that the best is the highest."""
    lot: Array
    """It decides between equal bids."""
    ranking: Array
    spent: Array
    """The sum of the k lowest bids, for k from 0."""
    series: Array

    def cost(self, seller: int, w: int) -> float:
        return self.lowest_cost + self.cost_range * self.luck[seller, w]

    def bid(self, seller: int, w: int) -> float:
        return self.cost(seller, w) * self.factors[self.seats.action[seller, w]]

    def start(self) -> None:
        for w in range(len(self.streams)):
            for seller in range(len(self.key)):
                self.luck[seller, w] = uniform(self.streams, w)
                self.key[seller] = -self.luck[seller, w]
                self.seats.state[seller, w] = 0
                fill(self.seats.observation[seller, w], 0)
            rank_members(self.key, self.streams, w, self.ranking)
            for k in range(len(self.key)):
                self.least_luck[k, w] = self.luck[self.ranking[k], w]

    def step(self) -> None:
        seats, sellers = self.seats, len(self.key)
        for w in range(len(self.streams)):
            for seller in range(sellers):
                self.key[seller], self.lot[seller] = -self.bid(seller, w), uniform(self.streams, w)
                self.ranking[seller] = seller
            winners, highest_paid = self.award(w), 0.0
            for k in range(sellers):
                seller, won = self.ranking[k], k < winners
                highest_paid = max(highest_paid, self.bid(seller, w) * won)
                seats.reward[seller, w] = self.bid(seller, w) - self.cost(seller, w) if won else 0.0
                seats.state[seller, w] = seats.observation[seller, w, 0] = won
                self.better[seller, w] = 1 if won else -1
            for seller in range(sellers):
                seats.observation[seller, w, 1] = min(highest_paid / self.cost(seller, w), self.factors[-1])
            if self.tells_forgone:
                rank_members(self.key, self.streams, w, self.ranking)
                for k in range(sellers):
                    self.spent[k + 1] = self.spent[k] + self.bid(self.ranking[k], w)
                for seller in range(sellers):
                    self.work_out_forgone(seller, w)

    def award(self, w: int) -> int:
        """Put the winners first in `ranking`, and count them. Like Hoare's selection, this needs no sorting.

        If an undecided bid and all below it fit what is left of the budget, they win. If not, it and all above lose.
        """
        ranking, low, high, left = self.ranking, 0, len(self.ranking), self.budget
        while low < high:
            pivot, split, total = ranking[low + below(self.streams, w, high - low)], low, 0.0
            for k in range(low, high):
                seller = ranking[k]
                if (self.key[seller], self.lot[seller]) > (self.key[pivot], self.lot[pivot]):
                    ranking[k], ranking[split] = ranking[split], seller
                    split, total = split + 1, total - self.key[seller]
            for k in range(split, high):
                if ranking[k] == pivot:
                    ranking[k], ranking[split] = ranking[split], pivot
            if total - self.key[pivot] <= left:
                low, left = split + 1, left - total + self.key[pivot]
            else:
                high = split
        return low

    def work_out_forgone(self, seller: int, w: int) -> None:
        forgone, cost, wins = self.seats.forgone[seller, w], self.cost(seller, w), True
        for action in range(len(self.factors)):
            bid = cost * self.factors[action]
            wins = (
                wins and self.spent_up_to(bid) - self.bid(seller, w) * (self.bid(seller, w) <= bid) + bid <= self.budget
            )
            forgone[action] = bid - cost if wins else 0.0
        forgone[self.seats.action[seller, w]] = self.seats.reward[seller, w]

    def spent_up_to(self, bid: float) -> float:
        """The sum of the bids that are no higher, found by halving."""
        low, high = 0, len(self.key)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if -self.key[self.ranking[middle]] <= bid else (low, middle)
        return self.spent[low]

    def settle(self) -> None:
        pass

    def observe(self) -> None:
        for w in range(len(self.streams)):
            winners, pay, cost, least_cost = 0, 0.0, 0.0, 0.0
            for seller in range(len(self.key)):
                if self.seats.state[seller, w]:
                    least_cost += self.lowest_cost + self.cost_range * self.least_luck[winners, w]
                    winners, pay, cost = winners + 1, pay + self.bid(seller, w), cost + self.cost(seller, w)
            self.series[0, w] = winners
            self.series[1, w] = pay / winners if winners else np.nan
            self.series[2, w] = pay / cost - 1 if winners else np.nan
            self.series[3, w] = least_cost / cost if winners else np.nan


class Procurement(World, Host):
    """Sellers choose mark-ups on their costs. The lowest bids win, until the next would pass the buyer's budget."""

    id = "procurement"
    title = "Procurement auction"

    sellers = Integer(100, 1, 100_000, log=True, label="Sellers", live=False, help="Each offers one unit a round.")
    budget = Number(30, 0, 1e6, log=True, label="Budget", help="The most that the buyer spends in a round.")
    lowest_cost = Number(0.5, 0.001, 1000, log=True, label="Lowest cost", help="Costs are drawn evenly, once a run.")
    highest_cost = Number(1.5, 0.001, 1000, log=True, label="Highest cost", help="Costs are drawn evenly, once a run.")
    raise_by = Number(
        0.1, 0.001, 1, log=True, label="Step between bids", help="Each possible bid is this share above the one before."
    )
    choices = Integer(15, 2, 200, label="Bids to choose from", live=False, help="The first is the seller's cost.")

    @cached_property
    def _factors(self) -> Array:
        return (1 + self.raise_by) ** np.arange(self.choices)

    def offers(self) -> Sequence[Offer]:
        return [self._offer] * self.sellers

    @cached_property
    def _offer(self) -> Offer:
        if self.highest_cost < self.lowest_cost:
            raise InputError(f"environment: highest_cost: must be at least the lowest cost, {self.lowest_cost:g}")
        markups = self._factors - 1
        return Offer(
            "Seller",
            actions=tuple(f"+{100 * markup:.3g}%" for markup in markups),
            values=tuple(markups.tolist()),
            payoffs=(0, min(self.highest_cost * float(markups[-1]), self.budget)),
            states=2,
            observation=((0, 1), (0, float(self._factors[-1]))),
            forgone=True,
            extras=(Directions,),
        )

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Tender:
        better = store.scratch((len(seating.seats.paid),), np.int8)
        seating.posted[Directions] = Directions(better)
        return Tender(
            Seats(*map(seating.by_seat, seating.seats)),
            store.streams(),
            luck=store.array("luck", before=(self.sellers,), below=1),
            least_luck=store.array("least_luck", before=(self.sellers,), below=1),
            lowest_cost=self.lowest_cost,
            cost_range=self.highest_cost - self.lowest_cost,
            factors=self._factors,
            budget=self.budget * (1 + ROUNDING),
            tells_forgone=FORGONE in needs,
            better=seating.by_seat(better),
            key=store.scratch((self.sellers,)),
            lot=store.scratch((self.sellers,)),
            ranking=store.scratch((self.sellers,), np.int64),
            spent=store.scratch((self.sellers + 1,)),
            series=store.series("winners", "price", "markup", "efficiency"),
        )

    def views(self, kernel: Tender, seating: Seating) -> list[View]:
        note = "No trade is possible: the budget is below every cost" if self.budget < self.lowest_cost else ""
        winners = Curves("Winners", {"winners": "Winners"}, "Units bought", note=note, rank=1)
        own = [own_bids_view(kernel, chair)] if (chair := Chair.of(seating)) else []
        if chair and not chair.revealed:
            return [*own, winners]  # Bids are sealed, and costs private.
        return [
            *own,
            self._bids_view(kernel, note),
            winners,
            Curves("Mark-up", {"markup": "Mark-up"}, "Winners' pay over cost", note=note, rank=1),
            Curves("Price", {"price": "Price"}, "Mean winning bid", note=note),
            Curves("Efficiency", {"efficiency": "Efficiency"}, "Least cost ÷ winners' cost", note=note, rank=3),
        ]

    def brief(self, kernel: Tender, chair: Chair) -> Briefing:
        return tender_briefing(kernel, chair)

    def _bids_view(self, kernel: Tender, note: str) -> View:
        room = 0.05 * kernel.cost_range or 0.1 * self.lowest_cost
        across = self.lowest_cost - room, self.highest_cost + room

        def points() -> Array:
            costs = self.lowest_cost + kernel.cost_range * kernel.luck[:, 0]
            return np.column_stack([costs, costs * kernel.factors[kernel.seats.action[:, 0]]])

        def draw() -> list[Shape]:
            won, bids = kernel.seats.state[:, 0] == 1, points()
            return [
                Line([(x, x) for x in across], "muted", 1.4, "Bid = cost", dashed=True),
                Dots(bids[~won], 1, 9, "ring", "Lost"),
                Dots(bids[won], 0, 10, label="Won"),
            ]

        def extent() -> tuple[tuple[float, float], tuple[float, float]]:
            """The top moves in jumps."""
            doublings = np.ceil(2 * np.log2(max(points()[:, 1].max() / across[1], 1))) / 2
            return across, (across[0], across[1] * 2**doublings)

        return Scene(
            "Bids against costs", draw, across, across, ("Cost", "Bid"), square=False, extent=extent, note=note, rank=0
        )
