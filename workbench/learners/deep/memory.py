"""The moves that a learner remembers: what it saw, what it did, what that paid, and what it saw next."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import F, copy, fill, prefetch
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.learners.neural.senses import Senses, make_senses


@compiled
class Memory(NamedTuple):
    """Once it is full, each new move takes the slot of the oldest.

    A *deed* is an action as a net deals in it: the number of a choice, or amounts scaled from −1 to 1.
    """

    seats: Seats
    senses: Senses
    sight: Array
    deed: Array
    """Place × number: these two are the move that is waiting for its result."""
    sights: Array
    deeds: Array
    next_sights: Array
    """These three are place × slot × number."""
    rewards: Array
    outcomes: Array
    added: Array
    """The moves since it was last emptied."""
    lived: Array
    """The moves since the start."""

    def start(self) -> None:
        fill(self.added, 0)
        fill(self.lived, 0)

    def look(self, i: int) -> None:
        self.senses.look(self.seats, i, self.sight[i])

    def remember(self, i: int) -> None:
        """Keep the waiting move, now that it has had its result."""
        slot = self.added[i] % self.rewards.shape[1]
        copy(self.sight[i], self.sights[i, slot])
        copy(self.deed[i], self.deeds[i, slot])
        self.senses.look(self.seats, i, self.next_sights[i, slot])
        self.rewards[i, slot], self.outcomes[i, slot] = self.seats.reward[i], self.seats.outcome[i]
        self.added[i] += 1
        self.lived[i] += 1

    def call_up(self, i: int, slot: int) -> None:
        """Start to fetch a move that will soon be read. A large memory does not fit the processor's nearer caches."""
        prefetch(self.sights[i], slot)
        prefetch(self.deeds[i], slot)
        prefetch(self.next_sights[i], slot)
        prefetch(self.rewards[i], slot)
        prefetch(self.outcomes[i], slot)

    def held(self, i: int) -> int:
        return min(self.added[i], self.rewards.shape[1])

    def is_full(self, i: int) -> bool:
        return bool(self.added[i] >= self.rewards.shape[1])

    def slot_before(self, i: int, ago: int) -> int:
        """The slot of the latest move for `ago` = 0, and so on back."""
        return (self.added[i] - 1 - ago) % self.rewards.shape[1]

    def empty(self, i: int) -> None:
        self.added[i] = 0


def make_memory(store: Store, group: Seating, capacity: int, deed_size: int) -> Memory:
    own, senses = store.within("memory"), make_senses(group)
    states = senses.base**senses.digits if senses.digits else None

    def slots(name: str, size: int, below: int | None = None) -> Array:
        return own.array(name, F, after=(capacity, size), limit=None, below=below)

    return Memory(
        group.seats,
        senses,
        own.array("sight", F, after=(senses.sight_size,), below=states),
        own.array("deed", F, after=(deed_size,)),
        slots("sights", senses.sight_size, states),
        slots("deeds", deed_size),
        slots("next_sights", senses.sight_size, states),
        own.array("rewards", F, after=(capacity,), limit=None),
        own.array("outcomes", np.uint8, after=(capacity,), below=3),
        own.array("added", np.int64, below=2**62),
        own.array("lived", np.int64, below=2**62),
    )
