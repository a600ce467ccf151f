"""The pendulum to swing up, as in Gymnasium's Pendulum-v1."""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.control import EitherAction, Plane
from workbench.core.contracts.transitions import NeverEnds
from workbench.core.numerics.chance import uniform
from workbench.core.offers import Offer
from workbench.core.parameters import Integer, Number
from workbench.core.views import Line, Polygon, Scene, Shape
from workbench.environments.control.figures import arc, placed, rod
from workbench.environments.control.task import ControlTask, Episodes, clock, time_limit_parameter

TOP_SPIN, TOP_TORQUE, SECONDS = 8.0, 2.0, 0.05

PLANE = Plane(
    ("Angle from upright (°)", "Spin (rad/s)"),
    (-180, 180),
    (-TOP_SPIN, TOP_SPIN),
    lambda angle, spin: np.stack([np.cos(np.radians(angle)), np.sin(np.radians(angle)), spin], axis=1),
    lambda seen: np.stack([np.degrees(np.arctan2(seen[:, 1], seen[:, 0])), seen[:, 2]], axis=1),
    names=("Cosine", "Sine", "Spin"),
)


@compiled
def cost(angle: float, spin: float, torque: float) -> float:
    return angle * angle + 0.1 * spin * spin + 0.001 * torque * torque


@compiled
class PendulumPhysics(NamedTuple):
    """The state is the angle from upright and the spin, both anticlockwise. The rod has unit mass and length."""

    gravity: float

    def place(self, state: Array, streams: Array, i: int) -> None:
        state[0] = math.pi * (2 * uniform(streams, i) - 1)
        state[1] = 2 * uniform(streams, i) - 1

    def move(self, state: Array, push: float) -> float:
        angle, spin = state[0], state[1]
        state[1] = min(max(spin + (1.5 * self.gravity * math.sin(angle) + 3 * push) * SECONDS, -TOP_SPIN), TOP_SPIN)
        state[0] += state[1] * SECONDS
        return -cost((angle + math.pi) % (2 * math.pi) - math.pi, spin, push)

    def is_over(self, state: Array) -> bool:
        return False

    def show(self, state: Array, observation: Array) -> None:
        observation[0], observation[1], observation[2] = math.cos(state[0]), math.sin(state[0]), state[1]


class Pendulum(ControlTask):
    """Swing a pendulum up and hold it there, with a motor too weak to lift it in one go.

    Each step costs the square of the angle from upright, and a little for spin and torque.
    """

    id = "pendulum"
    title = "Pendulum"
    variables = 2
    steps_a_second = 1 / SECONDS
    person_pace = 10

    gravity = Number(10, 0, 30, label="Gravity", symbol="g", help="In metres a second squared.")
    torques = Integer(
        5,
        2,
        21,
        label="Torques",
        live=False,
        help="How many evenly spaced torques there are for a learner that can only choose. Others set any torque.",
    )
    time_limit = time_limit_parameter(200)

    def offer(self) -> Offer:
        torques = np.linspace(-TOP_TORQUE, TOP_TORQUE, self.torques).round(12).tolist()
        return Offer(
            "Motor",
            actions=tuple(f"Torque {torque:.2g}".replace("-", "−") for torque in torques),
            values=tuple(torques),
            amounts=((-TOP_TORQUE, TOP_TORQUE),),
            payoffs=(-cost(math.pi, TOP_SPIN, TOP_TORQUE), 0),
            states=0,
            observation=((-1, 1), (-1, 1), PLANE.y),
            horizon=self.time_limit,
            extras=(PLANE, EitherAction(), NeverEnds()),
        )

    def physics(self) -> PendulumPhysics:
        return PendulumPhysics(self.gravity)

    def picture(self, kernel: Episodes) -> Scene:
        def draw() -> list[Shape]:
            angle, sweep = kernel.state[0, 0], 1.2 * kernel.push[0]
            head = np.array([(-0.08, 0), (0.08, 0), (0, 0.14)]) * (1, np.sign(sweep)) + (0.35, 0)
            return [
                Line(arc(1), "faint", 1.5),
                Line([(0, 0), (0, 1)], "muted", 1.5, dashed=True),
                Polygon(placed(rod(1, 0.14), (0, 0), angle), 0),
                Polygon(arc(0.04), "ink"),
                Line(arc(0.35, -np.pi / 2, sweep - np.pi / 2), 1, 4),
                Polygon(placed(head, (0, 0), sweep - np.pi / 2), 1),
                clock(kernel, (0, 1.25)),
            ]

        return Scene("The pendulum", draw, (-1.15, 1.15), (-1.15, 1.4), rank=0)
