"""A grid world that the user paints."""

from functools import lru_cache
from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.estimates import Estimates
from workbench.core.contracts.people import Chair
from workbench.core.contracts.transitions import Transitions
from workbench.core.parameters import Choice, Number
from workbench.core.seats import Seating
from workbench.core.views import View
from workbench.environments.maps.grid_cells import (
    CLIFF,
    GOAL,
    HOLE,
    ICE,
    JUMPS,
    MUD,
    PRIZE,
    START,
    WALL,
    Cells,
    letters,
)
from workbench.environments.maps.grid_presets import PRESETS
from workbench.environments.maps.grid_views import HEADINGS, grid_views, walked_by_click
from workbench.environments.maps.walk import Map, Walk, close_up, surveyed, time_limit_parameter


def _reward(default: float, label: str, when: str, letter: str = "") -> Number:
    def used(world: Any, _: Any) -> bool:
        return letter in world.cells

    return Number(default, -100, 100, label=label, help=f"The reward for {when}.", used=used)


class GridWorld(Map):
    """An agent walks a grid, a cell a move. Paint walls, rewards, ends and ice on it, even while it learns."""

    id = "grid-world"
    title = "Grid world"
    presets = PRESETS
    actions = ("Left", "Down", "Right", "Up")

    preset = Choice("maze", tuple(PRESETS), label="Map", live=False, help="A map to start from, with its rewards.")
    cells = Cells(
        PRESETS["maze"]["cells"],
        label="Cells",
        help="Rows of letters: . floor, # wall, S start, G goal, H hole, C cliff, + prize, - mud, ~ ice, A, B jumps.",
    )
    slip = Number(0, 0, 1, label="Slip", help="The chance of moving to one side or the other, in place of ahead.")
    ice_slip = Number(
        2 / 3, 0, 1, label="Slip on ice", help="The same, from a cell of ice.", used=lambda world, _: ICE in world.cells
    )
    move_reward = _reward(0, "Move", "an ordinary move")
    bump_reward = _reward(0, "Bump", "walking into a wall or the edge, on top of that for the move")
    goal_reward = _reward(1, "Goal", "reaching a goal, which ends the episode", GOAL)
    hole_reward = _reward(-1, "Hole", "falling into a hole, which ends the episode", HOLE)
    cliff_reward = _reward(-100, "Cliff", "stepping off the cliff, which leads back to the start", CLIFF)
    prize_reward = _reward(1, "Prize", "each step onto a prize", PRIZE)
    mud_reward = _reward(-5, "Mud", "each step into mud", MUD)
    jump_a_reward = _reward(10, "Jump A", "any move from A, which leads to a", "A")
    jump_b_reward = _reward(5, "Jump B", "any move from B, which leads to b", "B")
    time_limit = time_limit_parameter(1000)

    def rewards(self) -> dict[str, float]:
        """By letter: what it pays to enter such a cell, or to leave a jump."""
        entering = self.goal_reward, self.hole_reward, self.cliff_reward, self.prize_reward, self.mud_reward
        paid = *entering, self.jump_a_reward, self.jump_b_reward
        return dict(zip((GOAL, HOLE, CLIFF, PRIZE, MUD, *JUMPS), paid, strict=True))

    def transitions(self) -> Transitions:
        return _transitions(tuple(self.values.items()))

    def views(self, kernel: Walk, seating: Seating) -> list[View]:
        grid, *details = grid_views(self.cells, self.rewards(), kernel, Estimates.of(seating))
        return [
            walked_by_click(grid, self.cells, kernel) if Chair.of(seating) else grid,
            *details,
            *close_up(self.model),
        ]


@lru_cache(maxsize=8)
def _transitions(values: tuple[tuple[str, Any], ...]) -> Transitions:
    """A stroke of paint builds the same world several times, so the latest models are kept."""
    world = GridWorld(**dict(values))
    grid = letters(world.cells)
    cell, first = grid.ravel(), int(np.argmax(grid == START))
    target, reward = _neighbours(grid), np.full((grid.size, 4), world.move_reward)
    bumped = target == np.arange(grid.size)[:, None]
    reward[bumped] += world.bump_reward
    for letter, paid in world.rewards().items():
        if letter in JUMPS:
            target[cell == letter], reward[cell == letter] = np.argmax(cell == letter.lower()), paid
        else:
            reward[(cell[target] == letter) & ~bumped] = paid
    target[cell[target] == CLIFF] = first

    slip = np.where(cell == ICE, world.ice_slip, world.slip)
    turns, shares = ([-1, 0, 1], [slip / 2, 1 - slip, slip / 2]) if slip.any() else ([0], [1 - slip])
    heading = (np.arange(4)[:, None] + turns) % 4
    chance = np.repeat(np.stack(shares, axis=1)[:, None], 4, axis=1)
    final, standing = np.isin(cell, (GOAL, HOLE)), ~np.isin(cell, (WALL, CLIFF))
    model = Transitions(target.take(heading, 1), chance, reward.take(heading, 1), final, standing, first)
    return surveyed(model, cell == GOAL, "cells")


def _neighbours(grid: Array) -> Array:
    """State × heading: the next cell, or the same one where a wall or the edge is in the way."""
    row, column = np.indices(grid.shape).reshape(2, -1, 1)
    ahead = np.ravel_multi_index((row + HEADINGS[:, 1], column + HEADINGS[:, 0]), grid.shape, mode="clip")
    return np.where(grid.ravel()[ahead] == WALL, np.arange(grid.size)[:, None], ahead).astype(np.uint32)
