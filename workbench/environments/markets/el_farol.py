"""The El Farol bar (Arthur 1994)."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.attendance import GO, STAY, WEEKS, Attendance
from workbench.core.models import World
from workbench.core.numerics.chance import below
from workbench.core.offers import FORGONE, Need, Offer
from workbench.core.parameters import Integer, Number
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.core.views import Curves, Dots, Label, Level, Line, Polygon, Scene, Shape, View, box

MOST_DRAWN = 400


@compiled
class Evening(NamedTuple):
    """The seats' arrays are agent × world here."""

    seats: Seats
    streams: Array
    record: Attendance
    pleasure: float
    crush: float
    memory: int
    tells_forgone: bool
    series: Array

    def start(self) -> None:
        """The weeks before the first are made up at random."""
        for w in range(len(self.streams)):
            for week in range(WEEKS):
                self.record.past[w, week] = below(self.streams, w, self.record.agents + 1)
            self.show(w)

    def step(self) -> None:
        seats, past = self.seats, self.record.past
        for w in range(len(self.streams)):
            went = 0
            for agent in range(self.record.agents):
                went += seats.action[agent, w] == GO
            for agent in range(self.record.agents):
                going = seats.action[agent, w] == GO
                night_out = self.pleasure if went + (not going) < self.record.crowd else self.crush
                seats.reward[agent, w] = night_out if going else 0.0
                if self.tells_forgone:
                    seats.forgone[agent, w, STAY], seats.forgone[agent, w, GO] = 0.0, night_out
            for week in range(WEEKS - 1, 0, -1):
                past[w, week] = past[w, week - 1]
            past[w, 0] = went
            self.show(w)

    def show(self, w: int) -> None:
        """The state has a bit for each remembered week, set if it was crowded. The observation has the numbers."""
        past, state = self.record.past, 0
        for week in range(self.memory):
            state += int(past[w, week] >= self.record.crowd) << week
        for agent in range(self.record.agents):
            self.seats.state[agent, w] = state
            for week in range(self.memory):
                self.seats.observation[agent, w, week] = past[w, week]

    def settle(self) -> None:
        pass

    def observe(self) -> None:
        for w in range(len(self.streams)):
            self.series[0, w] = self.record.past[w, 0]
            self.series[1, w] = self.record.past[w, 0] >= self.record.crowd


class ElFarol(World):
    """Each week, everyone decides whether to go to a bar that is fun only if it is not crowded."""

    id = "el-farol"
    title = "El Farol bar"
    step_name = "Week"

    agents = Integer(100, 1, 100_000, log=True, label="Agents", live=False, help="How many think of going.")
    limit = Number(60, 0, 100, label="Crowded from, %", help="The bar is crowded if this share of them go, or more.")
    pleasure = Number(1, 0, 10, label="A good night pays", help="Staying at home pays 0.")
    crush = Number(-1, -10, 0, label="A crowded night pays", help="Staying at home pays 0.")
    memory = Integer(
        2, 0, WEEKS, label="Memory", live=False, help="How many past weeks make up the state that agents see."
    )

    @property
    def crowd(self) -> float:
        return round(self.limit * self.agents / 100, 9)

    def offers(self) -> Sequence[Offer]:
        return [self._offer] * self.agents

    @cached_property
    def _offer(self) -> Offer:
        return Offer(
            "Agent",
            actions=("Stay", "Go"),
            values=(STAY, GO),
            payoffs=(self.crush, self.pleasure),
            states=2**self.memory,
            observation=((0, self.agents),) * self.memory,
            forgone=True,
            extras=(Attendance,),
        )

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Evening:
        past = store.array("past", after=(WEEKS,), below=self.agents + 1)
        record = seating.posted[Attendance] = Attendance(past, self.agents, self.crowd)
        return Evening(
            Seats(*map(seating.by_seat, seating.seats)),
            store.streams(),
            record,
            self.pleasure,
            self.crush,
            self.memory,
            tells_forgone=FORGONE in needs,
            series=store.series("attendance", "crowded"),
        )

    def views(self, kernel: Evening, seating: Seating) -> list[View]:
        levels = [Level(self.crowd, "Crowded")]
        return [
            self._bar_view(kernel),
            Curves("Attendance", {"attendance": "Attendance"}, "Agents at the bar", (0, self.agents), levels, rank=1),
            Curves("Crowded nights", {"crowded": "Crowded"}, "Share of nights", (0, 1), rank=3),
        ]

    def _bar_view(self, kernel: Evening) -> View:
        """Everyone has a place at home, and the same one in the bar."""
        drawn = min(self.agents, MOST_DRAWN)
        side = math.ceil(math.sqrt(drawn))
        places = (np.column_stack(np.divmod(np.arange(drawn), side)[::-1]) + 1) / (side + 1)
        size, bar = float(np.clip(120 / side, 5, 16)), 1.1

        def draw() -> list[Shape]:
            going = kernel.seats.action[:, 0] == GO
            went, here = int(going.sum()), going[:drawn]
            crowded = went >= self.crowd
            return [
                Line([*box(0, 0, 1, 1), (0, 0)], "faint", 1.5),
                Polygon(box(bar, 0, 1, 1), "bad" if crowded else "good", 0.16),
                Dots(places[~here], "muted", size),
                Dots(places[here] + (bar, 0), "bad" if crowded else "good", size),
                Label((0.5, 1.09), f"{self.agents - went:,} at home", size=1.15),
                Label((bar + 0.5, 1.09), f"{went:,} at the bar" + ": crowded" * crowded, size=1.15),
            ]

        note = f"The first {drawn} of {self.agents:,} agents" if drawn < self.agents else ""
        return Scene("Tonight", draw, (-0.03, bar + 1.03), (-0.03, 1.2), note=note, rank=0)
