"""The short corridor with switched actions (Sutton and Barto 2018, example 13.1)."""

import math

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.estimates import Estimates
from workbench.core.contracts.transitions import Transitions
from workbench.core.seats import Seating
from workbench.core.views import Dots, Label, Line, Polygon, Scene, Shape, View, box
from workbench.environments.maps.walk import Map, Walk, time_limit_parameter

BEST_CHANCE = 2 - math.sqrt(2)


def start_value(right: Array) -> Array:
    """The expected return of a policy that goes right with this chance."""
    return -2 * (2 - right) / (right * (1 - right))


class ShortCorridor(Map):
    """Three cells look alike, and in the middle one left and right are swapped. The best policy is a mixed one.

    Each move costs 1, until the goal at the right-hand end.
    """

    id = "short-corridor"
    title = "Short corridor"
    blind = True
    actions = ("Left", "Right")

    time_limit = time_limit_parameter(1000)

    def transitions(self) -> Transitions:
        target = np.array([[0, 1], [2, 0], [1, 3], [3, 3]], np.uint32)[..., None].copy()
        final = np.arange(4) == 3
        return Transitions(target, np.ones(target.shape), -np.ones(target.shape), final, ~final, 0)

    def views(self, kernel: Walk, seating: Seating) -> list[View]:
        return [_corridor_view(kernel), _value_view(Estimates.of(seating))]


def _corridor_view(kernel: Walk) -> Scene:
    cells: list[Shape] = [Polygon(box(k + 0.03, 0, 0.94, 1), "faint") for k in range(3)]
    cells += [Polygon(box(3.03, 0, 0.94, 1), "good", 0.3), Dots([(3.5, 0.5)], "good", 34, "star")]
    cells += [Label((k + 0.5, -0.18), text, room=0.95) for k, text in enumerate(("Start", "Swapped", "", "Goal"))]
    cells += [Label((k + 0.5, 0.84), "R ←  → L" if k == 1 else "L ←  → R", "muted", 1.1, 0.85) for k in range(3)]

    def draw() -> list[Shape]:
        return [*cells, Dots([(kernel.position[0] + 0.5, 0.42)], 1, 28)]

    note = "The agent cannot tell the three cells apart"
    return Scene("The corridor", draw, (-0.1, 4.1), (-0.4, 1.1), note=note, rank=0)


def _value_view(estimates: Estimates) -> Scene:
    lowest = -100
    chances = np.linspace(0.02, 0.98, 193)
    curve = np.stack([chances, start_value(chances)], axis=1)
    best = np.array([[BEST_CHANCE, start_value(np.array(BEST_CHANCE))]])

    def draw() -> list[Shape]:
        shapes: list[Shape] = [Line(curve, "muted"), Dots(best, "ink", 17, "star", f"Best: {BEST_CHANCE:.3f}")]
        if (policy := estimates.chances()) is not None:
            right = np.clip(policy[:1, 1], 1e-9, 1 - 1e-9).astype(float)
            now = np.stack([right, np.maximum(start_value(right), lowest)], axis=1)
            shapes.append(Dots(now, 1, 15, label="The learner's policy" if estimates.policy else "Its greedy policy"))
        return shapes

    axes = "Chance of going right", "Expected return"
    return Scene("Value of each policy", draw, (-0.03, 1.03), (lowest - 5, 0), axes, False, rank=1)
