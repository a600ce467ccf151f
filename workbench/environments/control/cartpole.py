"""The cart and pole of Barto, Sutton and Anderson (1983), as in Gymnasium's CartPole-v1."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.control import Plane
from workbench.core.contracts.people import Chair
from workbench.core.numerics.chance import uniform
from workbench.core.numerics.vectors import copy
from workbench.core.offers import Offer
from workbench.core.parameters import Number
from workbench.core.seats import Seating
from workbench.core.views import Line, Polygon, Scene, Shape, View, box
from workbench.environments.control.figures import arc, arrow, placed, rod
from workbench.environments.control.task import ControlTask, Episodes, clock, time_limit_parameter

CART_MASS, POLE_MASS, SECONDS = 1.0, 0.1, 0.02
TRACK_END, FALLEN = 2.4, math.radians(12)

PLANE = Plane(
    ("Angle (°)", "Spin (°/s)"),
    (-12, 12),
    (-120, 120),
    lambda angle, spin: np.radians(np.stack([0 * angle, 0 * angle, angle, spin], axis=1)),
    lambda observations: np.degrees(observations[:, 2:]),
    "With the cart at rest in the middle",
    names=("Position", "Speed", "Angle", "Spin"),
)


@compiled
class CartPolePhysics(NamedTuple):
    """The state is the cart's position and speed, and the pole's angle and spin."""

    gravity: float
    force: float
    half_length: float

    def place(self, state: Array, streams: Array, i: int) -> None:
        for k in range(4):
            state[k] = 0.1 * uniform(streams, i) - 0.05

    def move(self, state: Array, push: float) -> float:
        """One step of Euler's method. Every step pays 1, the last included."""
        speed, angle, spin = state[1], state[2], state[3]
        cos, sin, mass = math.cos(angle), math.sin(angle), CART_MASS + POLE_MASS
        drive = (push * self.force + POLE_MASS * self.half_length * spin * spin * sin) / mass
        turning = (self.gravity * sin - cos * drive) / (self.half_length * (4 / 3 - POLE_MASS * cos * cos / mass))
        state[0] += SECONDS * speed
        state[1] += SECONDS * (drive - POLE_MASS * self.half_length * turning * cos / mass)
        state[2] += SECONDS * spin
        state[3] += SECONDS * turning
        return 1.0

    def is_over(self, state: Array) -> bool:
        return bool(abs(state[0]) > TRACK_END or abs(state[2]) > FALLEN)

    def show(self, state: Array, observation: Array) -> None:
        copy(state, observation)


class CartPole(ControlTask):
    """Push a cart left or right to keep a pole upright on it. Each step pays 1.

    An episode ends when the pole leans by 12°, or the cart leaves the track.
    """

    id = "cartpole"
    title = "Cart and pole"
    variables = 4
    steps_a_second = 1 / SECONDS
    person_pace = 8

    pole_length = Number(1, 0.2, 2, label="Pole length", help="In metres. A short pole falls faster.")
    force = Number(10, 1, 30, label="Force", help="The strength of a push, in newtons.")
    gravity = Number(9.8, 0, 30, label="Gravity", symbol="g", help="In metres a second squared.")
    time_limit = time_limit_parameter(500)

    def offer(self) -> Offer:
        return Offer(
            "Cart",
            actions=("Left", "Right"),
            values=(-1, 1),
            payoffs=(0, 1),
            states=0,
            observation=((-TRACK_END, TRACK_END), (-2, 2), (-FALLEN, FALLEN), (-2, 2)),
            horizon=self.time_limit,
            extras=(PLANE,),
        )

    def physics(self) -> CartPolePhysics:
        return CartPolePhysics(self.gravity, self.force, self.pole_length / 2)

    def views(self, kernel: Episodes, seating: Seating) -> list[View]:
        """A person gets guides at the angles where the pole falls, as a lean of a few degrees is hard to see."""
        cart, (_, *others) = self.picture(kernel), super().views(kernel, seating)

        def draw() -> list[Shape]:
            pivot, reach = np.array([kernel.state[0, 0], 0.35]), 1.05 * self.pole_length
            ends = [pivot + reach * np.array([side * math.sin(FALLEN), math.cos(FALLEN)]) for side in (-1, 1)]
            return [Line(np.array([ends[0], pivot, ends[1]]), "bad", 1.5, dashed=True), *cart.draw()]

        note = "Push towards the side that the pole leans to. It falls at the dashed lines"
        return [replace(cart, draw=draw, note=note) if Chair.of(seating) else cart, *others]

    def picture(self, kernel: Episodes) -> Scene:
        end, top = TRACK_END + 0.3, self.pole_length + 0.85
        track = Line([(-end, 0.2), (-end, 0), (end, 0), (end, 0.2)], "muted", 3)

        def draw() -> list[Shape]:
            x, _, angle, _ = kernel.state[0]
            push = kernel.push[0]
            return [
                track,
                Polygon(box(x - 0.3, 0.09, 0.6, 0.26), 0),
                *(Polygon(placed(arc(0.08), (x + side, 0.09)), "ink") for side in (-0.18, 0.18)),
                Polygon(placed(rod(self.pole_length, 0.08), (x, 0.35), -angle), 1),
                Polygon(placed(arc(0.025), (x, 0.35)), "ink"),
                Polygon(placed(arrow(0.3 * push), (x - 0.65 * push, 0.22)), "muted", 0.6),
                clock(kernel, (0, top - 0.2), "Fell" if abs(angle) > FALLEN else "Ran off"),
            ]

        return Scene("The cart", draw, (-end - 0.1, end + 0.1), (-0.1, top), rank=0)
