"""Where a person sits: what the loop, the world's pictures and the window need to know of that seat."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.numerics.vectors import copy, fill
from workbench.core.offers import Bounds, Offer
from workbench.core.seats import Seating, Seats
from workbench.core.views import Changes, Gesture, Point, Touch

PERSON, CHAMPION = "person", "champion"
"""The ids of the two players that come with taking a seat."""
MOVE = "move"
"""Among the changes of a gesture, the key of a person's next move. It is no parameter."""


@compiled
class Diary(NamedTuple):
    """What the seat has seen. A person plays one replicate, so each array has one row."""

    seats: Seats
    payments: Array
    """How often the seat has been paid."""
    action: Array
    """The latest results in a ring, like the next three."""
    others: Array
    reward: Array
    observation: Array
    tried: Array
    """For each action, like `earned`."""
    earned: Array

    def start(self) -> None:
        self.payments[0] = 0
        fill(self.tried[0], 0)
        fill(self.earned[0], 0)

    def note(self) -> None:
        seats = self.seats
        if seats.paid[0]:
            k = self.payments[0] % self.reward.shape[1]
            self.action[0, k], self.others[0, k], self.reward[0, k] = seats.action[0], seats.others[0], seats.reward[0]
            copy(seats.observation[0], self.observation[0, k])
            self.tried[0, seats.action[0]] += 1
            self.earned[0, seats.action[0]] += seats.reward[0]
            self.payments[0] += 1

    def _latest(self) -> tuple[Array, Array]:
        """The results that the ring holds, oldest first: their numbers from 1, and their places in it."""
        count, room = int(self.payments[0]), self.reward.shape[1]
        numbers = np.arange(max(count - room, 0), count)
        return numbers + 1, numbers % room


@dataclass(frozen=True)
class Briefing:
    """What a person may know just now, in the world's own terms."""

    facts: Mapping[str, str] = field(default_factory=dict)
    ready_moves: Mapping[str, str] = field(default_factory=dict)
    """Moves that are worth a button of their own, by its text."""
    suggestion: float | None = None
    """A price for the number box to start from, where the last one entered would be of no use."""
    only_these: bool = False
    """Whether the ready moves take the place of the usual controls."""


@dataclass
class Chair:
    """A person's seat. The loop posts an empty list under this type, and each person joins it."""

    entry: int
    seat: int
    offer: Offer
    revealed: bool
    """Whether pictures may show what the seat cannot know."""
    moves: str
    known: int
    """How many moves there are."""
    used: Array
    """How many have been played."""
    is_due: Callable[[], bool]
    """Whether the next turn takes a move."""
    diary: Diary
    prices: Bounds | None = None
    """The range of a quote, where the seat quotes in an order book."""
    brief: Callable[[], Briefing] = Briefing

    @property
    def path(self) -> str:
        return f"learners.{self.entry}.moves"

    @staticmethod
    def of(seating: Seating) -> "Chair | None":
        """The first person's, if anyone has taken a seat."""
        return next(iter(seating.posted.get(Chair, ())), None)


class Host:
    """A world that tells a person more than their `Offer` does."""

    person_pace: float = 0
    """If above 0, the world does not wait: it takes so many steps a second, and the last move is held."""

    def brief(self, kernel: Kernel, chair: Chair) -> Briefing:
        return Briefing()


def moving_by_click(move_at: Callable[[Point], str]) -> Gesture:
    """A click on the view makes the move that `move_at` spells, unless that is empty."""

    def changes(touch: Touch) -> Changes:
        return {MOVE: move} if touch.first and (move := move_at(touch.at)) else {}

    return Gesture(changes)
