"""A fixed rule for a game of two actions, as a machine with a few moods."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.models import Player
from workbench.core.numerics.chance import uniform_in_loops
from workbench.core.numerics.vectors import either, fill
from workbench.core.offers import TWO_BY_TWO
from workbench.core.seats import GOING_ON, Seating
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Table, Traced
from workbench.core.showing.traces import NOWHERE, Trace, note
from workbench.core.store import Store


class Mood(NamedTuple):
    cooperates: float
    """The chance of the first action."""
    after_cooperation: str
    after_defection: str
    """The next mood, by what the other player did."""


@compiled
class Machine(NamedTuple):
    moving: Array
    action: Array
    others: Array
    paid: Array
    outcome: Array
    streams: Array
    mood: Array
    cooperates: Array
    following: Array
    """Mood × the other's move."""
    trace: Trace

    def start(self) -> None:
        fill(self.mood, 0)

    def act(self) -> None:
        for i in range(len(self.mood)):
            defects = uniform_in_loops(self.streams, i) >= self.cooperates[self.mood[i]]
            self.action[i] = either(self.moving[i], np.uint32(defects), self.action[i])

    def learn(self) -> None:
        i = self.trace.among(self.paid)
        mood = self.mood[i] if i != NOWHERE else np.uint8(0)
        self.react()
        if i != NOWHERE:
            note(self.trace, mood, self.action[i], self.others[i], self.outcome[i] != GOING_ON, self.mood[i])

    def react(self) -> None:
        for i in range(len(self.mood)):
            if self.paid[i]:
                self.mood[i] = self.following[self.mood[i], self.others[i]] if self.outcome[i] == GOING_ON else 0


class Automaton(Player):
    """Each match begins in the first of `moods`."""

    needs = (TWO_BY_TWO,)
    moods: ClassVar[Mapping[str, Mood]]

    def build(self, store: Store, group: Seating) -> Machine:
        names, seats = list(self.moods), group.seats
        return Machine(
            seats.moving,
            seats.action,
            seats.others,
            seats.paid,
            seats.outcome,
            store.streams(),
            store.array("mood", np.uint8, below=len(names)),
            cooperates=np.array([mood.cooperates for mood in self.moods.values()], np.float64),
            following=np.array([[names.index(name) for name in mood[1:]] for mood in self.moods.values()], np.uint8),
            trace=store.trace("move", "mood# action# other# over# next_mood#"),
        )

    def explain(self, kernel: Machine, group: Seating, traced: Traced) -> Explanation:
        offer, notes, names = group.offers[traced.seat], traced["move"], list(self.moods)
        if notes:
            yield Sentence(
                f"In the mood “{names[notes.mood]}” it played {offer.actions[notes.action]}, and the other played "
                f"{offer.others[notes.other]}.{' The match ended.' * notes.over} "
                f"Its mood is now “{names[notes.next_mood]}”."
            )
        yield Equation(self.summary(), r"P(a = C) = c(m), \quad m \gets \mathrm{next}(m, b)")
        yield Sentence(f"C is {offer.actions[0]}, D is {offer.actions[1]}, and b is the other's move.")
        rows: list[list[str | float]] = [[name, *mood] for name, mood in self.moods.items()]
        yield Table(["Mood m", "c(m)", "Next, if C", "Next, if D"], rows, notes.get("mood"))
