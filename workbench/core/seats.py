"""The arrays through which a world and its players meet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.offers import Offer
from workbench.core.store import Store

GOING_ON, ENDED, TIMED_OUT = 0, 1, 2
"""The values of `Seats.outcome`. After a time-out the future still has a value; after an ending it has none."""


class Seats(NamedTuple):
    """One place for each seat in each world: place i is seat i // worlds of world i % worlds."""

    moving: Array
    """Whether the seat must act in this turn. If not, its action must be left alone."""
    action: Array
    """The choice made. A world with trembling hands overwrites it with the one played."""
    amounts: Array
    """Place × number: the action, where it is numbers."""
    paid: Array
    """Whether the seat's last action has just had its result, so that there is something to learn."""
    reward: Array
    outcome: Array
    state: Array
    """While players learn, the state that the action led to, even if the episode is over."""
    observation: Array
    """Place × number: the same state as a vector."""
    others: Array
    forgone: Array
    """Place × action."""

    def _part(self, first: int, stop: int) -> "Seats":
        return Seats(*(array[first:stop] for array in self))


@dataclass(frozen=True)
class Seating:
    """Some seats in a batch of worlds, with their offers: all of them for a world, its own for a learner."""

    seats: Seats
    offers: Sequence[Offer]
    """One for each seat."""
    worlds: int
    entry: int = 0
    """For a learner, its number in the experiment, which ends the names of its series."""
    posted: dict[type, Kernel] = field(default_factory=dict)
    """Further arrays that the world shares, such as an order book, by their type. It posts them as it is built."""
    first: int = 0
    """The number of the first of these seats, among all."""

    @classmethod
    def make(cls, store: Store, offers: Sequence[Offer]) -> "Seating":
        """Seats for `offers` in each place of `store`."""
        own = store.within("seats", len(offers))

        def sizes(size: Callable[[Offer], int]) -> Array:
            return np.repeat([max(size(offer), 1) for offer in offers], store.width)

        seats = Seats(
            moving=own.array("moving", np.uint8, below=2),
            action=own.array("action", np.uint32, below=sizes(lambda offer: len(offer.actions))),
            amounts=own.array("amounts", after=(max(len(offer.amounts) for offer in offers),)),
            paid=own.array("paid", np.uint8, below=2),
            reward=own.array("reward"),
            outcome=own.array("outcome", np.uint8, below=3),
            state=own.array("state", np.uint32, below=sizes(lambda offer: offer.states)),
            observation=own.array("observation", np.float32, after=(max(len(offer.observation) for offer in offers),)),
            others=own.array("others", np.uint32, below=sizes(lambda offer: len(offer.others))),
            forgone=own.scratch((own.width, max(len(offer.actions) * offer.forgone for offer in offers))),
        )
        return cls(seats, offers, store.width)

    def group(self, first: int, count: int, entry: int) -> "Seating":
        """The part that one learner holds."""
        seats = self.seats._part(first * self.worlds, (first + count) * self.worlds)
        return Seating(seats, self.offers[first : first + count], self.worlds, entry, self.posted, first)

    def by_seat(self, array: Array) -> Array:
        """One of the seats' arrays as seat × world."""
        return array.reshape(len(self.offers), self.worlds, *array.shape[1:])

    def each(self, value: Callable[[Offer], Any], dtype: Any = np.float64) -> Array:
        """A number for each place, worked out from its seat's offer."""
        by_offer = {offer: value(offer) for offer in set(self.offers)}
        return np.repeat(np.array([by_offer[offer] for offer in self.offers], dtype), self.worlds)

    @property
    def most_actions(self) -> int:
        return max(len(offer.actions) for offer in self.offers)

    def seat_name(self, seat: int) -> str:
        """Its role, with a number if the role has several seats here."""
        role = self.offers[seat].role
        alike = [k for k, offer in enumerate(self.offers) if offer.role == role]
        return role if len(alike) == 1 else f"{role} {alike.index(seat) + 1}"


@compiled
def for_each_place(work: Callable[[int], None], places: int) -> None:
    """Call `work` with each place. A lone one gets no loop, which would take longer to set up than to run."""
    if places == 1:
        work(0)
    else:
        for i in range(places):
            work(i)


@compiled
def mean_over_seats(values: Array, means: Array) -> None:
    """Average a number for each place into one for each world."""
    worlds = len(means)
    if len(values) > 16 * worlds:
        # Many seats come in narrow batches, where a sum in a register is quicker, and keeps more digits.
        for w in range(worlds):
            total = 0.0
            for i in range(w, len(values), worlds):
                total += float(values[np.uint64(i)])
            means[w] = total / (len(values) // worlds)
        return
    if len(values) == 2 * worlds:
        for w in range(worlds):
            means[w] = np.float32(np.float32(values[w]) + values[worlds + w]) * np.float32(0.5)
        return
    for w in range(worlds):
        means[w] = values[w]
    if len(values) > worlds:
        seats = 1
        while seats * worlds < len(values):
            row = values[seats * worlds :]
            for w in range(worlds):
                means[w] += row[w]
            seats += 1
        for w in range(worlds):
            means[w] /= np.float32(seats)
