"""Hu and Wellman's (2003) two grid games."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.rivals import Rival, RivalPay
from workbench.core.models import World
from workbench.core.numerics.chance import below, uniform
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Choice, Flag, Integer, Number
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT, Seating, Seats
from workbench.core.store import Store
from workbench.core.views import Curves, Dots, Label, Line, Scene, Shape, View

SIDE, CELLS = 3, 9
"""Cells are numbered along each row, from the bottom left."""
MOVES = {"Up": (0, 1), "Left": (-1, 0), "Right": (1, 0), "Down": (0, -1)}
UP = 0
CORNERS = (0, 2)
GOALS = {"crossing": (8, 6), "shared-goal": (7, 7)}
ROLES = ("Blue", "Orange")
POSITION = np.array([(cell % SIDE, cell // SIDE) for cell in range(CELLS)])
KEPT_MOVES = 12
"""How much of an episode is kept for the picture."""


@compiled
class Walkers(NamedTuple):
    """The seats' arrays are player × world here."""

    seats: Seats
    rival_reward: Array
    streams: Array
    cell: Array
    moves: Array
    path: Array
    """World × player × move, like `last_path`, which is that of the last whole episode."""
    last_path: Array
    goals: Array
    starts: Array
    """The pairs of cells in which an episode may begin."""
    leads_to: Array
    """Cell × action, like `slips`, which is the chance of going nowhere."""
    slips: Array
    distance: Array
    """Player × cell: the fewest moves to the goal."""
    prize: float
    bump: float
    time_limit: int
    quickest: Array

    def start(self) -> None:
        for w in range(len(self.moves)):
            self.begin(w)
            self.keep_path(w)

    def begin(self, w: int) -> None:
        start = below(self.streams, w, len(self.starts))
        self.moves[w] = 0
        for player in range(2):
            self.cell[player, w] = self.starts[start, player]
        self.show(w)

    def step(self) -> None:
        seats = self.seats
        for w in range(len(self.moves)):
            first, second = self.aim(0, w), self.aim(1, w)
            bumped = first == second and first != self.goals[0] and first != self.goals[1]
            if not bumped:
                self.cell[0, w], self.cell[1, w] = first, second
            self.moves[w] += 1
            arrived = 0
            for player in range(2):
                home = self.cell[player, w] == self.goals[player]
                seats.reward[player, w] = self.prize if home else self.bump if bumped else 0.0
                self.rival_reward[1 - player, w] = seats.reward[player, w]
                seats.others[1 - player, w] = seats.action[player, w]
                arrived += 1 if home else 0
            outcome = ENDED if arrived else TIMED_OUT if self.moves[w] >= self.time_limit else GOING_ON
            seats.outcome[0, w] = seats.outcome[1, w] = outcome
            fewest = max(self.distance[0, self.path[w, 0, 0]], self.distance[1, self.path[w, 1, 0]])
            self.quickest[w] = (
                np.nan if outcome == GOING_ON else 1.0 if arrived == 2 and self.moves[w] == fewest else 0.0
            )
            self.show(w)

    def aim(self, player: int, w: int) -> int:
        """A move off the grid is not possible, so one of the others is drawn in its place."""
        cell, action = self.cell[player, w], np.int64(self.seats.action[player, w])
        while self.leads_to[cell, action] == cell:
            action = np.int64(below(self.streams, w, self.leads_to.shape[1]))
        self.seats.action[player, w] = action
        slips = self.slips[cell, action] > 0 and uniform(self.streams, w) < self.slips[cell, action]
        return cell if slips else self.leads_to[cell, action]

    def show(self, w: int) -> None:
        """Tell both players where they are, and extend the path."""
        for player in range(2):
            cell = self.cell[player, w]
            self.seats.state[player, w] = self.cell[0, w] * CELLS + self.cell[1, w]
            for seat in range(2):
                self.seats.observation[seat, w, 2 * player] = cell % SIDE
                self.seats.observation[seat, w, 2 * player + 1] = cell // SIDE
            for move in range(min(self.moves[w], KEPT_MOVES), KEPT_MOVES):
                self.path[w, player, move] = cell

    def keep_path(self, w: int) -> None:
        for player in range(2):
            for move in range(KEPT_MOVES):
                self.last_path[w, player, move] = self.path[w, player, move]

    def settle(self) -> None:
        for w in range(len(self.moves)):
            if self.seats.outcome[0, w] != GOING_ON:
                self.keep_path(w)
                self.begin(w)


class GridGame(World):
    """Two players cross a small grid at once. They bounce back if they collide, and the first to arrive ends it."""

    id = "grid-game"
    title = "Grid game"
    step_name = "Move"

    game = Choice(
        "crossing",
        tuple(GOALS),
        label="Game",
        live=False,
        help="Crossing: each goal is in the far corner. Shared goal: both want the top centre, and Up from a "
        "bottom corner works only half the time.",
    )
    starts = Choice(
        "corners", ("corners", "anywhere"), label="Start in", help="The bottom corners, or any two cells but the goals."
    )
    prize = Number(100, 0, 1000, label="Prize", help="For reaching the goal. Both win it if they arrive together.")
    bump = Number(-1, -100, 0, label="Collision", help="What each is paid when both try for one cell.")
    time_limit = Integer(100, 1, 10_000, log=True, label="Time limit", live=False, help="The most moves in an episode.")
    test = Flag(False, label="Test", help="Start in the corners, with no more time than the shortest routes take.")

    def offers(self) -> Sequence[Offer]:
        return [
            Offer(
                role,
                tuple(MOVES),
                payoffs=(self.bump, self.prize),
                states=CELLS**2,
                observation=((0, SIDE - 1),) * 4,
                others=tuple(MOVES),
                horizon=self.time_limit,
                extras=(Rival(side),),
            )
            for side, role in enumerate(ROLES)
        ]

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Walkers:
        goals = GOALS[self.game]
        anywhere = [(a, b) for a in range(CELLS) for b in range(CELLS) if a != b and a != goals[0] and b != goals[1]]
        distance = np.abs(POSITION - POSITION[goals, None]).sum(axis=2)
        slips = np.zeros((CELLS, len(MOVES)))
        slips[CORNERS, UP] = 0.5 * (self.game == "shared-goal")
        pay = seating.posted[RivalPay] = RivalPay(store.scratch((2 * store.width,)))
        return Walkers(
            Seats(*map(seating.by_seat, seating.seats)),
            seating.by_seat(pay.reward),
            store.streams(),
            store.array("cell", np.int64, before=(2,), below=CELLS),
            store.array("moves", np.int64, below=2**31),
            store.array("path", np.uint8, after=(2, KEPT_MOVES), below=CELLS),
            store.array("last_path", np.uint8, after=(2, KEPT_MOVES), below=CELLS),
            goals=np.array(goals),
            starts=np.array(anywhere if self.starts == "anywhere" and not self.test else [CORNERS]),
            leads_to=np.clip(POSITION[:, None] + list(MOVES.values()), 0, SIDE - 1) @ (1, SIDE),
            slips=slips,
            distance=distance,
            prize=self.prize,
            bump=self.bump,
            time_limit=min(self.time_limit, distance[0, CORNERS[0]]) if self.test else self.time_limit,
            quickest=store.series("both_quickest")[0],
        )

    def views(self, kernel: Walkers, seating: Seating) -> list[View]:
        lines, note = {"both_quickest": "Both arrive"}, "By the shortest routes"
        return [_board_view(kernel), Curves("Arriving together", lines, "Share of episodes", (0, 1), note=note, rank=1)]


def _board_view(kernel: Walkers) -> Scene:
    walls = [point for k in np.arange(SIDE + 1) - 0.5 for point in ((k, -0.5), (k, 2.5), (-0.5, k), (2.5, k))]
    barriers = [POSITION[cell] + (x, 0.5) for cell in np.flatnonzero(kernel.slips[:, UP]) for x in (-0.5, 0.5)]

    def draw() -> list[Shape]:
        shapes: list[Shape] = [
            Line(walls, "faint", 1.5, pairs=True),
            Line(np.array(barriers), "ink", 4, "", True, True),
        ]
        for player, role in enumerate(ROLES):
            aside = 0.2 * player - 0.1
            goal = POSITION[kernel.goals[player]]
            shapes += [
                Label((goal[0], goal[1] + 0.36), "Goal", "muted"),
                Line(POSITION[kernel.last_path[0, player]] + aside, player, 4),
                Dots([goal + aside], player, 34, "star"),
                Dots([POSITION[kernel.cell[player, 0]] + aside], player, 26, label=role),
            ]
        return shapes

    return Scene("The grid", draw, (-0.55, 2.55), (-0.55, 2.55), note="Lines: the last whole episode", rank=0)
