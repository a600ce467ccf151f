"""What the cart, the car and the pendulum share: episodes, their time limit, and one seat."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.control import ANY_ACTION, Filmed, takes_amounts
from workbench.core.contracts.people import Briefing, Chair, Host
from workbench.core.models import World
from workbench.core.numerics.vectors import copy
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Integer
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT, Seating, Seats
from workbench.core.store import Store
from workbench.core.views import Curves, Label, Point, View


@compiled
class Episodes(NamedTuple):
    physics: Kernel
    """It has `place(state, streams, i)`, `move(state, push)`, `is_over(state)` and `show(state, observation)`."""
    seats: Seats
    streams: Array
    state: Array
    """World × variable."""
    push: Array
    """The latest action, as a number."""
    age: Array
    earned: Array
    latest_return: Array
    """It holds until the next episode is over, so that every replicate counts at every point of a curve."""
    series: Array
    pushes: Array
    """The number that each choice stands for."""
    continuous: bool
    time_limit: int

    def start(self) -> None:
        for w in range(len(self.age)):
            self.latest_return[w] = np.nan
            self.begin(w)

    def begin(self, w: int) -> None:
        self.physics.place(self.state[w], self.streams, w)
        self.physics.show(self.state[w], self.seats.observation[w])
        self.age[w] = self.push[w] = self.earned[w] = 0

    def step(self) -> None:
        seats, physics = self.seats, self.physics
        for w in range(len(self.age)):
            push = seats.amounts[w, 0] if self.continuous else self.pushes[seats.action[w]]
            self.push[w] = min(max(push, self.pushes[0]), self.pushes[-1])
            seats.reward[w] = physics.move(self.state[w], self.push[w])
            physics.show(self.state[w], seats.observation[w])
            self.age[w] += 1
            if physics.is_over(self.state[w]):
                seats.outcome[w] = ENDED
            else:
                seats.outcome[w] = TIMED_OUT if self.age[w] >= self.time_limit else GOING_ON
            self.earned[w] += seats.reward[w]
            if seats.outcome[w] != GOING_ON:
                self.latest_return[w] = self.earned[w]

    def observe(self) -> None:
        copy(self.latest_return, self.series)

    def settle(self) -> None:
        for w in range(len(self.age)):
            if self.seats.outcome[w] != GOING_ON:
                self.begin(w)


def time_limit_parameter(default: int) -> Integer:
    return Integer(
        default,
        1,
        10_000,
        log=True,
        label="Time limit",
        live=False,
        help="The steps after which an episode is cut off.",
    )


class ControlTask(World, Filmed, Host):
    """A subclass gives its offer, its physics and its picture, and declares `time_limit`."""

    step_name = "Step"
    variables: ClassVar[int]
    time_limit: Integer

    def offer(self) -> Offer:
        raise NotImplementedError

    def physics(self) -> Kernel:
        raise NotImplementedError

    def offers(self) -> Sequence[Offer]:
        return [self.offer()]

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Episodes:
        offer = self.offer()
        return Episodes(
            self.physics(),
            seating.seats,
            store.streams(),
            store.array("state", after=(self.variables,)),
            store.array("push"),
            store.array("age", np.int64),
            store.array("earned"),
            store.array("latest_return", limit=None),
            store.series("return.latest")[0],
            pushes=np.array(offer.values, np.float64),
            continuous=ANY_ACTION in needs and takes_amounts(offer),
            time_limit=self.time_limit,
        )

    def views(self, kernel: Episodes, seating: Seating) -> list[View]:
        return [self.picture(kernel), Curves("Return", {"return.latest": "Return"}, "Latest episode", rank=1)]

    def brief(self, kernel: Episodes, chair: Chair) -> Briefing:
        last = {"Last episode": f"{kernel.latest_return[0]:.4g}"} if np.isfinite(kernel.latest_return[0]) else {}
        return Briefing({"This episode": f"{kernel.earned[0]:.4g}"} | last)


def clock(kernel: Episodes, at: Point, ending: str = "", good: bool = False) -> Label:
    """The step of the episode, and at its last, how it finished."""
    age, outcome = int(kernel.age[0]), kernel.seats.outcome[0]
    if outcome == GOING_ON or age == 0:
        return Label(at, f"Step {age}", "muted", 1.2)
    if outcome == ENDED:
        return Label(at, f"{ending} at step {age}", "good" if good else "bad", 1.2)
    return Label(at, f"Time is up at step {age}", "ink", 1.2)
