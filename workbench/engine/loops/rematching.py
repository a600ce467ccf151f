"""Many tables of one game at once, and populations whose members are drawn to them anew in every round."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.models import World
from workbench.core.numerics.chance import shuffle
from workbench.core.numerics.vectors import copy, fill
from workbench.core.offers import FORGONE, Need
from workbench.core.seats import GOING_ON, Seating, Seats, mean_over_seats
from workbench.core.store import Store


@compiled
def gather(source: Array, places: Array, target: Array) -> None:
    for k in range(len(places)):
        target[k] = source[places[k]]


@compiled
def scatter(source: Array, places: Array, target: Array) -> None:
    for k in range(len(places)):
        target[places[k]] = source[k]


@compiled
def scatter_rows(source: Array, places: Array, target: Array) -> None:
    if source.shape[1]:
        for k in range(len(places)):
            place = places[k]
            for column in range(source.shape[1]):
                target[place, column] = source[k, column]


@compiled
class Tables(NamedTuple):
    """A world to its players, and the players to the game, which sees each table as one more world."""

    game: Kernel
    members: Seats
    seated: Seats
    member: Array
    """For each place of `seated`, the place of `members` that sits there."""
    has_states: bool
    tells_forgone: bool

    def start(self) -> None:
        fill(self.seated.moving, 1)
        fill(self.seated.paid, 1)
        self.game.start()
        fill(self.members.state, 0)
        self.hand_back_states()

    def step(self) -> None:
        members, seated, member = self.members, self.seated, self.member
        gather(members.action, member, seated.action)
        if self.has_states:
            gather(members.state, member, seated.state)
        if seated.amounts.shape[1]:
            for place in range(len(member)):
                copy(members.amounts[member[place]], seated.amounts[place])
        self.game.step()
        if len(member) < len(members.paid):
            copy(members.moving, members.paid)
            fill(members.reward, 0)
            fill(members.outcome, GOING_ON)
        for place in range(len(member)):
            i = member[place]
            members.action[i], members.reward[i] = seated.action[place], seated.reward[place]
            members.others[i], members.outcome[i] = seated.others[place], seated.outcome[place]
        if self.tells_forgone:
            scatter_rows(seated.forgone, member, members.forgone)
        self.hand_back_states()

    def hand_back_states(self) -> None:
        if self.has_states:
            scatter(self.seated.state, self.member, self.members.state)
        scatter_rows(self.seated.observation, self.member, self.members.observation)

    def settle(self) -> None:
        self.game.settle()
        self.hand_back_states()


def set_tables(store: Store, world: World, members: Seats, needs: set[Need]) -> Tables:
    """A table for each place of `store`. The caller fills in `member`."""
    offers = world.offers()
    seating = Seating.make(store, offers)
    game = world.build(store.within("environment"), seating, needs)
    member = store.scratch((len(offers) * store.width,), np.uint32)
    return Tables(game, members, seating.seats, member, any(offer.states > 1 for offer in offers), FORGONE in needs)


@compiled
class Rematching(NamedTuple):
    room: Tables
    tables: int
    streams: Array
    role_starts: Array
    unshuffled: int
    """A role that has a member for each table. It can stay put while all the others move."""
    queue: Array
    """Member × world: each role's members, by their rank in it. The first in each queue play."""
    first_place: Array
    """Each member's place in the first world, sorted by role."""
    table_series: Array
    series: Array

    def start(self) -> None:
        for role in range(len(self.role_starts) - 1):
            for k in range(self.role_starts[role], self.role_starts[role + 1]):
                fill(self.queue[k], k - self.role_starts[role])
        self.draw()
        self.seat()
        self.room.start()

    def draw(self) -> None:
        """Where a population has more members than there are tables, the rest sit out."""
        for role in range(len(self.role_starts) - 1):
            if role != self.unshuffled:
                for w in range(len(self.streams)):
                    shuffle(self.streams, w, self.queue[self.role_starts[role] : self.role_starts[role + 1], w])
        member, moving = self.room.member, self.room.members.moving
        if len(member) < len(moving):
            self.seat()
            fill(moving, 0)
            for place in range(len(member)):
                moving[member[place]] = 1

    def seat(self) -> None:
        worlds = len(self.streams)
        for role in range(len(self.role_starts) - 1):
            queue, places = self.queue[self.role_starts[role] :], self.first_place[self.role_starts[role] :]
            member = self.room.member[role * self.tables * worlds :]
            for w in range(worlds):
                for table in range(self.tables):
                    member[table * worlds + w] = places[queue[table, w]] + w

    def step(self) -> None:
        self.seat()
        self.room.step()

    def settle(self) -> None:
        self.room.settle()
        self.draw()

    def observe(self) -> None:
        self.room.game.observe()
        for k in range(len(self.series)):
            mean_over_seats(self.table_series[k], self.series[k])


def rematch(store: Store, world: World, seating: Seating, roles: Sequence[int], needs: set[Need]) -> Rematching:
    sizes = np.bincount(roles)
    tables = int(sizes.min())
    inner = replace(store.within("tables", tables).apart(), single=store.single)
    room = set_tables(inner, world, seating.seats, needs)
    return Rematching(
        room,
        tables,
        store.streams("matching"),
        role_starts=np.cumsum([0, *sizes]),
        unshuffled=int(sizes.argmin()),
        queue=store.array("queue", np.uint32, before=(len(roles),), below=np.repeat(sizes, sizes)[:, None]),
        first_place=(np.argsort(roles, kind="stable") * store.width).astype(np.uint32),
        table_series=inner.sheet.cells,
        series=store.series(*inner.sheet.names),
    )
