"""Moore's (1990) mountain car, as in Gymnasium's MountainCar-v0."""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.control import Plane
from workbench.core.numerics.chance import uniform
from workbench.core.numerics.vectors import copy
from workbench.core.offers import Offer
from workbench.core.parameters import Number
from workbench.core.views import Line, Polygon, Scene, Shape
from workbench.environments.control.figures import arc, arrow, placed
from workbench.environments.control.task import ControlTask, Episodes, clock, time_limit_parameter

LEFT_END, GOAL, RIGHT_END, TOP_SPEED = -1.2, 0.5, 0.6, 0.07
HILL = 0.3
"""The height of the hills in the picture."""
BODY = np.array([(-9, 2), (9, 2), (9, 6), (5, 7), (2, 11), (-6, 11), (-9, 7)]) / 100

PLANE = Plane(
    ("Position", "Speed"),
    (LEFT_END, RIGHT_END),
    (-TOP_SPEED, TOP_SPEED),
    lambda position, speed: np.stack([position, speed], axis=1),
    lambda observations: observations,
    names=("Position", "Speed"),
)


@compiled
class MountainCarPhysics(NamedTuple):
    """The state is the car's position and speed."""

    force: float
    gravity: float

    def place(self, state: Array, streams: Array, i: int) -> None:
        state[0], state[1] = 0.2 * uniform(streams, i) - 0.6, 0.0

    def move(self, state: Array, push: float) -> float:
        speed = state[1] + (push * self.force - self.gravity * math.cos(3 * state[0]))
        speed = min(max(speed, -TOP_SPEED), TOP_SPEED)
        state[0] = min(max(state[0] + speed, LEFT_END), RIGHT_END)
        state[1] = 0.0 if state[0] == LEFT_END and speed < 0 else speed
        return -1.0

    def is_over(self, state: Array) -> bool:
        return bool(state[0] >= GOAL and state[1] >= 0)

    def show(self, state: Array, observation: Array) -> None:
        copy(state, observation)


class MountainCar(ControlTask):
    """Drive a car up a hill that is too steep for its engine, by first backing up the other side. Each step costs 1."""

    id = "mountain-car"
    title = "Mountain car"
    variables = 2
    steps_a_second = 30
    person_pace = 20

    force = Number(0.001, 0, 0.005, label="Engine", help="The speed that a push adds in a step.")
    gravity = Number(0.0025, 0, 0.005, label="Gravity", help="The speed that the steepest slope takes away in a step.")
    time_limit = time_limit_parameter(200)

    def offer(self) -> Offer:
        return Offer(
            "Car",
            actions=("Left", "Coast", "Right"),
            values=(-1, 0, 1),
            payoffs=(-1, 0),
            states=0,
            observation=(PLANE.x, PLANE.y),
            horizon=self.time_limit,
            extras=(PLANE,),
        )

    def physics(self) -> MountainCarPhysics:
        return MountainCarPhysics(self.force, self.gravity)

    def picture(self, kernel: Episodes) -> Scene:
        along = np.linspace(LEFT_END - 0.1, RIGHT_END + 0.1, 80)
        road, goal = np.stack([along, HILL * np.sin(3 * along)], axis=1), (GOAL, HILL * math.sin(3 * GOAL))
        floor = -HILL - 0.06
        scenery: list[Shape] = [
            Polygon(np.vstack([road, [(along[-1], floor), (along[0], floor)]]), 2, 0.18),
            Line(road, "muted", 3),
            Line(placed([(0, 0), (0, 0.2)], goal), "ink", 2),
            Polygon(placed([(0, 0.2), (0.12, 0.16), (0, 0.12)], goal), 1),
        ]

        def draw() -> list[Shape]:
            x, push = kernel.state[0, 0], kernel.push[0]
            at, slope = (x, HILL * math.sin(3 * x)), math.atan(3 * HILL * math.cos(3 * x))
            return [
                *scenery,
                Polygon(placed(BODY, at, slope), 0),
                *(Polygon(placed(placed(arc(0.024), (side, 0.026)), at, slope), "ink") for side in (-0.05, 0.05)),
                Polygon(placed(placed(arrow(0.12 * push), (-0.06 * push, 0.16)), at, slope), "muted", 0.6),
                clock(kernel, (-0.45, HILL + 0.1), "Arrived", good=True),
            ]

        return Scene("The car", draw, (along[0], along[-1]), (floor, HILL + 0.24), rank=0)
