"""One agent that moves by a model of transitions. Every map is this kernel with another model."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.estimates import Estimates
from workbench.core.contracts.transitions import Transitions, connected, distances
from workbench.core.errors import InputError
from workbench.core.models import World
from workbench.core.numerics.chance import pick, uniform
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Integer
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT, Seating, Seats, for_each_place
from workbench.core.store import Store
from workbench.core.views import Curves, Level, View


@compiled
class Walk(NamedTuple):
    seats: Seats
    streams: Array
    model: Transitions
    position: Array
    moves: Array
    """So far in the episode."""
    time_limit: int
    blind: bool
    """Whether all states look alike to the agent."""

    def start(self) -> None:
        for i in range(len(self.position)):
            self.restart(i)

    def restart(self, i: int) -> None:
        self.position[i], self.moves[i] = self.model.first, 0
        self.seats.state[i] = 0 if self.blind else self.model.first

    def step(self) -> None:
        for_each_place(self.step_in, len(self.position))

    def step_in(self, i: int) -> None:
        seats, model = self.seats, self.model
        here, action = self.position[i], seats.action[i]
        result = pick(model.chance[here, action], uniform(self.streams, i)) if model.chance.shape[2] > 1 else 0
        there = self.position[i] = model.target[here, action, result]
        self.moves[i] += 1
        seats.reward[i] = model.reward[here, action, result]
        seats.state[i] = 0 if self.blind else there
        late = self.moves[i] >= self.time_limit
        seats.outcome[i] = ENDED if model.final[there] else TIMED_OUT if late else GOING_ON

    def settle(self) -> None:
        for_each_place(self.settle_in, len(self.position))

    def settle_in(self, i: int) -> None:
        if self.seats.outcome[i] != GOING_ON:
            self.restart(i)


def surveyed(model: Transitions, goals: Array, field: str) -> Transitions:
    """The model without the states that are shut off from both the start and the ends. A goal must be in reach."""
    reached = connected(model, np.arange(len(goals)) == model.first)
    if goals.any() and not reached[goals].any():
        raise InputError(f"environment: {field}: there would be no way from the start to the goal")
    joined = reached | connected(model, model.final, backwards=True)
    return model._replace(counted=model.counted & joined & ~model.final)


def greedy_route(model: Transitions, estimates: Estimates) -> list[int]:
    """From the start, the likeliest result of each likeliest action, until it ends, loops, or has no preference."""
    chances = estimates.chances()
    if chances is None:
        return []
    states, actions = np.arange(len(chances)), chances.argmax(axis=1)
    # The middle result is the one that was meant, and wins a tie.
    middle = np.arange(model.chance.shape[2]) == model.chance.shape[2] // 2
    ahead = model.target[states, actions, (model.chance[states, actions] + 1e-9 * middle).argmax(axis=1)].tolist()
    stops = (model.final | (np.ptp(chances, axis=1) == 0)).tolist()
    route = [model.first]
    while not stops[route[-1]]:
        stops[route[-1]] = True
        route.append(ahead[route[-1]])
    return route


def close_up(model: Transitions) -> list[View]:
    """Where every move is sure and has a cost: the returns near the best one, which the first few would dwarf."""
    if model.chance.shape[2] > 1 or model.reward.max() >= 0:
        return []
    best = -float(
        distances(model, np.arange(len(model.final)) == model.first, -model.reward)[model.final].min(initial=np.inf)
    )
    if best == -np.inf:
        return []
    span, levels = (min(3 * best, float(model.reward.min())), 0), [Level(best, "Best route")]
    return [Curves("Return, close up", {"return": "Return"}, "Episode total", span, levels, clipped=True, rank=1)]


def time_limit_parameter(default: int) -> Integer:
    advice = "The moves after which an episode is cut off. That is no ending: the future keeps its value."
    return Integer(default, 1, 100_000, log=True, label="Time limit", live=False, help=advice)


class Map(World):
    """A subclass gives the model and the names of the actions, and declares `time_limit`."""

    step_name = "Move"
    blind: ClassVar[bool] = False
    actions: ClassVar[tuple[str, ...]]
    time_limit: Integer

    def transitions(self) -> Transitions:
        raise NotImplementedError

    @cached_property
    def model(self) -> Transitions:
        return self.transitions()

    def offers(self) -> Sequence[Offer]:
        model = self.model
        return [
            Offer(
                "Agent",
                self.actions,
                payoffs=(float(model.reward.min()), float(model.reward.max())),
                states=1 if self.blind else len(model.final),
                horizon=self.time_limit,
                extras=() if self.blind else (model,),
            )
        ]

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Walk:
        position = store.array("position", np.uint32, below=len(self.model.final))
        moves = store.array("moves", np.uint32)
        return Walk(seating.seats, store.streams(), self.model, position, moves, self.time_limit, self.blind)
