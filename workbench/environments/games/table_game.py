"""Any game given by a table of payoffs, played again and again."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.people import Chair
from workbench.core.contracts.rivals import Rival
from workbench.core.contracts.transitions import NeverEnds
from workbench.core.errors import InputError
from workbench.core.models import World
from workbench.core.numerics.chance import below, uniform
from workbench.core.numerics.vectors import either, fill, look_up
from workbench.core.offers import FORGONE, Need, Offer
from workbench.core.parameters import Integer, Number
from workbench.core.seats import GOING_ON, TIMED_OUT, Seating
from workbench.core.store import Store
from workbench.core.views import View
from workbench.environments.games.conventions import Conventions, convention_views, make_conventions
from workbench.environments.games.equilibria import find_equilibria
from workbench.environments.games.game_views import game_views, played_by_click

MOST_STATES = 2**20


@compiled
class TablePlay(NamedTuple):
    """The seats' arrays are player × world here. A cell is numbered as in the flattened table."""

    action: Array
    reward: Array
    outcome: Array
    state: Array
    others: Array
    forgone: Array
    streams: Array
    cell: Array
    move: Array
    sizes: Array
    payoff: Array
    """Player × cell, like the next two."""
    others_of: Array
    seen_as: Array
    """The cell from the player's own side: its action, then the others'."""
    aged: Array
    """Each state with its oldest outcome dropped, and room made for a new one."""
    replies: Array
    """Player × others × action: what each action pays. Empty if nobody asks."""
    noise: float
    moves: int
    shares: Array
    conventions: Conventions

    def start(self) -> None:
        self.conventions.start()
        fill(self.move, 0)
        for player in range(len(self.sizes)):
            fill(self.state[player], 0)

    def step(self) -> None:
        if self.noise > 0:
            self.tremble()
        cell, worlds = self.cell, len(self.cell)
        fill(cell, 0)
        for player in range(len(self.sizes)):
            size = self.sizes[player]
            for w in range(worlds):
                cell[w] = cell[w] * size + self.action[player, w]
        for player in range(len(self.sizes)):
            look_up(self.payoff[player], cell, self.reward[player])
            look_up(self.others_of[player], cell, self.others[player])
            if len(self.aged) == self.seen_as.shape[1]:  # Players remember one outcome.
                look_up(self.seen_as[player], cell, self.state[player])
            elif len(self.aged) > 1:
                for w in range(worlds):
                    self.state[player, w] = self.aged[self.state[player, w]] + self.seen_as[player, cell[w]]
            for a in range(self.replies.shape[2]):
                for w in range(worlds):
                    self.forgone[player, w, a] = self.replies[player, self.others[player, w], a]
        if self.moves:
            # No player sees the count of moves, so the end of a match is a time-out.
            moves = np.uint32(self.moves)
            for w in range(worlds):
                self.move[w] += 1
            for player in range(len(self.sizes)):
                for w in range(worlds):
                    self.outcome[player, w] = TIMED_OUT if self.move[w] >= moves else GOING_ON

    def tremble(self) -> None:
        """With chance `noise`, a player's action turns into one of its others."""
        for player in range(len(self.sizes)):
            size = int(self.sizes[player])
            for w in range(len(self.cell)):
                if uniform(self.streams, w) < self.noise:
                    slip = 1 + below(self.streams, w, size - 1)
                    self.action[player, w] = (int(self.action[player, w]) + slip) % size

    def settle(self) -> None:
        if self.moves:
            moves = np.uint32(self.moves)
            for player in range(len(self.sizes)):
                for w in range(len(self.move)):
                    self.state[player, w] = either(self.move[w] < moves, self.state[player, w], np.uint32(0))
            for w in range(len(self.move)):
                self.move[w] = either(self.move[w] < moves, self.move[w], np.uint32(0))

    def observe(self) -> None:
        series = 0
        for player in range(len(self.sizes)):
            for a in range(self.sizes[player]):
                for w in range(len(self.cell)):
                    self.shares[series, w] = self.action[player, w] == np.uint32(a)
                series += 1
        self.conventions.observe_cells(self.cell)


def memory_parameter(default: int) -> Integer:
    return Integer(
        default, 0, 8, label="Memory", live=False, help="How many past outcomes make up the state that players see."
    )


def noise_parameter() -> Number:
    return Number(0, 0, 1, label="Noise", help="The chance that a player's hand slips, to one of its other actions.")


def moves_parameter() -> Integer:
    return Integer(
        0, 0, 100_000, log=True, label="Match length", live=False, help="Rounds before a match starts over; 0 is never."
    )


class TableGame(World):
    """A subclass gives the table and the names, and declares `noise`, `memory` and `moves`."""

    rematches = True
    noise: Number
    memory: Integer
    moves: Integer

    def table(self) -> Array:
        """An axis for each player's action, then one for whose payoff it is."""
        raise NotImplementedError

    def action_names(self) -> Sequence[Sequence[str]]:
        raise NotImplementedError

    def role_names(self) -> Sequence[str]:
        players = len(self.action_names())
        return ["Row", "Column"] if players == 2 else [f"Player {n + 1}" for n in range(players)]

    def action_values(self) -> tuple[float, ...]:
        """What each action stands for, where they lie in an order."""
        return ()

    def convention_names(self) -> Sequence[str]:
        """The conventions whose time is recorded. In the first, everyone plays their first action, and so on."""
        return ()

    def people(self) -> Sequence[float]:
        """How often people in each role chose its first action, where that is known."""
        return ()

    def equilibria(self) -> Sequence[Sequence[Array]]:
        return find_equilibria(self.table()).corners

    def offers(self) -> Sequence[Offer]:
        return self._offers

    @cached_property
    def _offers(self) -> list[Offer]:
        table, names = self.table(), self.action_names()
        states = math.prod(table.shape[:-1]) ** self.memory
        if states > MOST_STATES:
            raise InputError(
                f"environment: memory: {self.memory} gives {states:,} states; the limit is {MOST_STATES:,}"
            )
        own = [np.moveaxis(table[..., p], p, 0).reshape(len(names[p]), -1) for p in range(len(names))]
        return [
            Offer(
                role,
                actions=tuple(names[player]),
                values=self.action_values(),
                payoffs=(float(table[..., player].min()), float(table[..., player].max())),
                table=own[player],
                states=states,
                history=self.memory,
                others=tuple(map(", ".join, itertools.product(*names[:player], *names[player + 1 :]))),
                forgone=True,
                horizon=self.moves,
                extras=(NeverEnds(), Rival(player, own[1 - player].T)) if len(names) == 2 else (NeverEnds(),),
            )
            for player, role in enumerate(self.role_names())
        ]

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Kernel:
        table, offers, seats = self.table(), self.offers(), seating.seats
        *sizes, players = table.shape
        cells, states = math.prod(sizes), offers[0].states
        seen_as = np.array([_from_own_side(sizes, player) for player in range(players)])
        replies = np.zeros((players, cells // min(sizes), max(sizes) if FORGONE in needs else 0))
        if FORGONE in needs:
            for player, offer in enumerate(offers):
                replies[player, : len(offer.others), : sizes[player]] = offer.payoff_table().T
        for player in range(players):
            if sizes[player] == 2:
                store.echo(f"share.{player}.1", f"share.{player}.0", opposite=True)
        return TablePlay(
            seating.by_seat(seats.action),
            seating.by_seat(seats.reward),
            seating.by_seat(seats.outcome),
            seating.by_seat(seats.state),
            seating.by_seat(seats.others),
            seating.by_seat(seats.forgone),
            streams=store.streams(),
            cell=store.scratch((store.width,), np.uint32),
            move=store.array("move", np.uint32),
            sizes=np.array(sizes, np.uint32),
            payoff=np.ascontiguousarray(table.reshape(cells, players).T),
            others_of=(seen_as % (cells // np.array(sizes))[:, None]).astype(np.uint32),
            seen_as=seen_as.astype(np.uint32),
            aged=(np.arange(states) * cells % states).astype(np.uint32),
            replies=replies,
            noise=self.noise,
            moves=self.moves,
            shares=store.series(*(f"share.{player}.{a}" for player in range(players) for a in range(sizes[player]))),
            conventions=make_conventions(store, sizes, len(self.convention_names())),
        )

    def views(self, kernel: Kernel, seating: Seating) -> list[View]:
        views = game_views(self.table(), self.offers(), kernel.action, self.people())
        if chair := Chair.of(seating):
            views[0] = played_by_click(views[0], self.offers().index(chair.offer), len(chair.offer.actions))
        return [*views, *convention_views(self.convention_names())]


def _from_own_side(sizes: Sequence[int], player: int) -> Array:
    """Each cell's number when the player's own action is counted first."""
    turned = [sizes[player], *sizes[:player], *sizes[player + 1 :]]
    return np.moveaxis(np.arange(math.prod(sizes)).reshape(turned), 0, player).ravel()
