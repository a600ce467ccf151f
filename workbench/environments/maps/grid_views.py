"""Pictures of a grid world, with whatever its learner has posted: values, action values and a policy."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.estimates import Estimates, favoured
from workbench.core.contracts.moves import spelled
from workbench.core.contracts.people import moving_by_click
from workbench.core.views import Changes, Colour, Dots, Gesture, Image, Label, Line, Point, Scene, Shape, Touch, View
from workbench.environments.maps.grid_cells import (
    CLIFF,
    GOAL,
    HOLE,
    ICE,
    JUMPS,
    MUD,
    PRIZE,
    START,
    TOOLS,
    WALL,
    letters,
    painted,
)
from workbench.environments.maps.walk import Walk, greedy_route

HEADINGS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])
"""Across and down, for each action."""
MOST_LABELLED, MOST_DETAILED = 150, 900
"""Cells: beyond these, there is room for no numbers, and for no arrows or quarters."""
TILES: dict[str, Colour] = {WALL: "muted", GOAL: "good", HOLE: "ink", CLIFF: "bad"}


def grid_views(cells: str, rewards: Mapping[str, float], walk: Walk, estimates: Estimates) -> list[View]:
    picture = GridPicture(letters(cells), rewards, walk, estimates)
    height, width = picture.grid.shape

    def paint(touch: Touch) -> Changes:
        new = painted(cells, TOOLS[touch.tool], touch.previous, touch.at)
        return {} if new == cells else {"cells": new}

    def scene(title: str, draw: Callable[[], list[Shape]], note: str, rank: int) -> Scene:
        edges = (-0.05, width + 0.05), (height + 0.05, -0.05)
        return Scene(title, draw, *edges, note=note, rank=rank, gesture=Gesture(paint, tuple(TOOLS)))

    views: list[View] = [scene("The grid", picture.of_states, "Values and best moves. Drag to paint", 0)]
    if estimates.action_values and picture.grid.size <= MOST_DETAILED:
        views.append(scene("Q cells", picture.of_actions, "Each quarter is the value of moving that way", 1))
    return views


def walked_by_click(grid: View, cells: str, walk: Walk) -> View:
    width = letters(cells).shape[1]

    def towards(point: Point) -> str:
        ahead = HEADINGS @ (np.array(point) - 0.5 - divmod(int(walk.position[0]), width)[::-1])
        return spelled(int(ahead.argmax())) if ahead.max() > 0.5 else ""

    return replace(grid, gesture=moving_by_click(towards), note="Click a cell to step towards it")


class GridPicture:
    def __init__(self, grid: Array, rewards: Mapping[str, float], walk: Walk, estimates: Estimates) -> None:
        self.grid, self.rewards, self.walk, self.estimates = grid, rewards, walk, estimates
        self.middles = np.argwhere(np.ones(grid.shape))[:, ::-1] + 0.5
        self.counted = walk.model.counted
        self.edges = (0, grid.shape[1]), (0, grid.shape[0])
        self.ground, self.signs = self._ground(), self._signs()

    def of_states(self) -> list[Shape]:
        values = self.estimates.values()
        shapes: list[Shape] = []
        labelled = values is not None and self.grid.size <= MOST_LABELLED
        if values is not None:
            shapes.append(self._shading(np.where(self.counted, values, np.nan).reshape(self.grid.shape), values))
        shapes += [*self.ground, *self._route(), *self._arrows(0.3 if labelled else 0), *self.signs, self._agent()]
        if values is not None and labelled:
            digits = 3 if (top := np.abs(values).max()) < 1 and self.grid.size < 30 else 2 if top < 10 else 1
            for s in np.flatnonzero(self.counted):
                text = _number(values[s], digits)
                shapes.append(Label(tuple(self.middles[s]), text, size=1.35, room=min(0.15 * len(text), 0.56)))
        return shapes

    def of_actions(self) -> list[Shape]:
        assert self.estimates.action_values
        q, (height, width) = self.estimates.action_values(), self.grid.shape
        side = int(np.clip(300 / self.grid.size**0.5, 8, 48))
        across = np.arange(side) - (side - 1) / 2
        quarter = (np.stack(np.meshgrid(across, across), axis=-1) @ HEADINGS.T).argmax(axis=-1)
        shown = np.where(self.counted[:, None], q, np.nan).astype(np.float32)
        pixels = shown[:, quarter].reshape(height, width, side, side).swapaxes(1, 2).reshape(height * side, -1)
        crosses = self.middles[self.counted][:, None] + 0.5 * np.array([(-1, -1), (1, 1), (-1, 1), (1, -1)])
        shading = self._shading(pixels, q.max(axis=1))
        return [
            shading,
            Line(crosses.reshape(-1, 2), "paper", 1.2, pairs=True),
            *self.ground,
            *self._route(),
            *self._arrows(0.14),
            *self.signs,
            self._agent(),
        ]

    def _shading(self, pixels: Array, values: Array) -> Image:
        """Orange below zero and blue above. The scale suits the states' values, so a cliff does not wash it out."""
        low, high = (float(end(values[self.counted])) for end in (np.min, np.max))
        reach = max(-low, high, 1e-12) * (1.3 if low < 0 else 1)
        return Image(pixels, *self.edges, "signed", (-reach, reach), opacity=0.75, name="Value")

    def _where(self, letter: str) -> Array:
        return self.middles[self.grid.ravel() == letter]

    def _ground(self) -> list[Shape]:
        height, width = self.grid.shape
        step = 1 if self.grid.size <= MOST_DETAILED else None
        rules = [end for y in range(0, height + 1, step or height) for end in ((0, y), (width, y))]
        rules += [end for x in range(0, width + 1, step or width) for end in ((x, 0), (x, height))]
        glints = self._where(ICE)[:, None] + [(-0.45, -0.25), (-0.25, -0.45), (0.25, 0.45), (0.45, 0.25)]
        return [
            *(Dots(self._where(letter), colour, 1, "tile") for letter, colour in TILES.items()),
            Line(glints.reshape(-1, 2), 0, 3 if step else 1, pairs=True),
            Line(rules, "muted", 1, pairs=True, opacity=0.5),
        ]

    def _signs(self) -> list[Shape]:
        """What each special cell is and pays."""
        roomy = self.grid.size <= MOST_LABELLED
        corner, size = np.array((0.33, -0.33)) * roomy, 11 if roomy else 6
        shapes: list[Shape] = [
            Dots(self._where(PRIZE) + corner, "good", size + 5, "star"),
            Dots(self._where(MUD) + corner, "bad", size),
        ]
        if not roomy:
            return [*shapes, Dots(self._where(START), "ink", 14, "ring"), Dots(self._where(GOAL), "good", 18, "star")]
        for letter, name in (GOAL, "Goal"), (HOLE, "Hole"), (CLIFF, "Cliff"):
            for text, down in (name, -0.16), (_signed(self.rewards[letter]), 0.18):
                shapes += [Label((x, y + down), text, "paper", 1.1, 0.75) for x, y in self._where(letter)]
        names = {START: "S"} | {jump.lower(): f"{jump}′" for jump in JUMPS} | {jump: jump for jump in JUMPS}
        for letter, name in names.items():
            shapes += [Label(tuple(at - 0.33), name, size=1.2, room=0.3) for at in self._where(letter)]
        for jump in JUMPS:
            text = _signed(self.rewards[jump])
            shapes += [Label(tuple(at + (0.29, -0.33)), text, size=1.1, room=0.36) for at in self._where(jump)]
        return shapes

    def _arrows(self, start: float) -> list[Shape]:
        """The likeliest moves, from `start` out from the middle. A cell with no preference has none."""
        chances = self.estimates.chances()
        if chances is None or self.grid.size > MOST_DETAILED:
            return []
        states, actions = np.nonzero(favoured(chances) & (self.counted & (np.ptp(chances, axis=1) > 0))[:, None])
        middle, ahead = self.middles[states], HEADINGS[actions]
        tip, back, aside = middle + 0.45 * ahead, 0.1 * ahead, 0.08 * ahead[:, ::-1]
        ends = [middle + start * ahead, tip, tip - back + aside, tip, tip - back - aside, tip]
        return [Line(np.stack(ends, axis=1).reshape(-1, 2), "ink", 1.8, pairs=True)]

    def _route(self) -> list[Shape]:
        """Its strokes from cell to cell, without jumps and falls."""
        points = self.middles[greedy_route(self.walk.model, self.estimates)]
        strokes = np.stack([points[:-1], points[1:]], axis=1)[np.abs(np.diff(points, axis=0)).sum(axis=1) == 1]
        width = 7 if self.grid.size <= MOST_DETAILED else 3
        name = "Greedy route" if len(strokes) or self.walk.model.chance.shape[2] == 1 else ""
        return [Line(strokes.reshape(-1, 2), "good", width, name, pairs=True, opacity=0.45)]

    def _agent(self) -> Dots:
        roomy = self.grid.size <= MOST_LABELLED
        return Dots(self.middles[self.walk.position[:1]] + 0.29 * roomy, 3, 18 if roomy else 11, label="Agent")


def _signed(reward: float) -> str:
    return f"{reward:+g}".replace("-", "−") if reward else "0"


def _number(value: float, digits: int) -> str:
    return f"{round(value, digits) + 0:.{digits}f}".replace("-", "−") if value else "0"
