"""The many-armed bandit (Robbins 1952; Sutton and Barto 2018, chapter 2)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.estimates import Estimates
from workbench.core.contracts.people import Chair
from workbench.core.errors import InputError
from workbench.core.models import World
from workbench.core.numerics.chance import highest, normal, normals, uniform, uniform_in_loops
from workbench.core.numerics.vectors import copy
from workbench.core.offers import Bounds, Need, Offer
from workbench.core.parameters import Choice, Flag, Integer, Number, Numbers
from workbench.core.seats import ENDED, Seating, Seats
from workbench.core.store import Store
from workbench.core.views import Curves, View
from workbench.environments.bandits.machines import levers_view, machines_view, winnings_view

MOST_ARMS = 100
REACH = 5.0
"""Normal draws are held within this many standard deviations, so that payoffs have bounds."""


@compiled
def held(draw: float) -> float:
    return min(max(draw, -REACH), REACH)


@compiled
class Arms(NamedTuple):
    seats: Seats
    streams: Array
    means: Array
    """World × arm, like `pulls`."""
    top: Array
    """Each world's highest mean."""
    fresh: bool
    """Whether each world draws its own means."""
    gaussian: bool
    noise: float
    pulls: Array
    regret: Array
    winnings: Array
    series: Array
    pulled: Array
    """The mean of the arm that each world has just pulled."""
    spare: Array

    def start(self) -> None:
        for i in range(len(self.top)):
            for arm in range(self.means.shape[1]):
                if self.fresh:
                    self.means[i, arm] = held(normal(self.streams, i)) if self.gaussian else uniform(self.streams, i)
                self.pulls[i, arm] = 0
            self.top[i], self.regret[i], self.winnings[i] = highest(self.means[i]), 0, 0
            # No pull bears on the next, so a learner should add no future to its reward.
            self.seats.outcome[i] = ENDED

    def step(self) -> None:
        """Each job has a loop of its own, so that those which can vectorise do."""
        mean, reward = self.pulled, self.seats.reward
        for i in range(len(mean)):
            mean[i] = self.means[i, self.seats.action[i]]
            self.pulls[i, self.seats.action[i]] += 1
        if self.gaussian:
            normals(self.streams, reward, self.spare)
            for i in range(len(mean)):
                reward[i] = mean[i] + self.noise * held(reward[i])
        else:
            for i in range(len(mean)):
                reward[i] = uniform_in_loops(self.streams, i) < mean[i]
        for i in range(len(mean)):
            self.regret[i] += self.top[i] - mean[i]
            self.series[0, i] = mean[i] == self.top[i]
        for i in range(len(mean)):
            self.winnings[i] += reward[i]

    def observe(self) -> None:
        copy(self.regret, self.series[1])
        copy(self.winnings, self.series[2])

    def settle(self) -> None:
        pass


class Bandit(World):
    """A row of slot machines, each with a hidden mean payoff. Every pull is a choice between learning and earning."""

    id = "bandit"
    title = "Bandit"
    step_name = "Pull"

    kind = Choice(
        "bernoulli",
        ("bernoulli", "gaussian"),
        label="Payoffs",
        live=False,
        help="Bernoulli: an arm pays 1 with its own chance, and else 0. Gaussian: it pays its mean plus normal noise.",
    )
    means = Numbers(
        [],
        -1e6,
        1e6,
        MOST_ARMS,
        0,
        label="Hidden means",
        help="Each arm's chance or mean. With none, each replicate draws its own: chances evenly, means from N(0, 1).",
    )
    arms = Integer(
        5,
        2,
        MOST_ARMS,
        log=True,
        label="Arms",
        live=False,
        help="How many arms to draw, where no means are given.",
        used=lambda bandit, _: not bandit.means,
    )
    noise = Number(
        1,
        0,
        100,
        log=True,
        label="Noise",
        symbol="σ",
        help="The standard deviation of a payoff about its mean.",
        used=lambda bandit, _: bandit.kind == "gaussian",
    )
    reveal = Flag(False, label="Reveal the means", help="Shows the hidden means to you, but never to the learner.")

    def offers(self) -> Sequence[Offer]:
        names = tuple(f"Arm {k + 1}" for k in range(len(self.means) or self.arms))
        return [Offer("Player", names, payoffs=self._bounds())]

    def _bounds(self) -> Bounds:
        if self.kind == "gaussian":
            means = self.means or [-REACH, REACH]
            return min(means) - REACH * self.noise, max(means) + REACH * self.noise
        if wrong := [mean for mean in self.means if not 0 <= mean <= 1]:
            raise InputError(f"environment: means: a chance of winning must be from 0 to 1, not {wrong[0]:g}")
        return 0.0, 1.0

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Arms:
        arms = (seating.most_actions,)
        if self.means:
            means, top = store.scratch((store.width, *arms)), store.scratch((store.width,))
            means[:], top[:] = self.means, max(self.means)
        else:
            means, top = store.array("means", after=arms), store.array("top")
        return Arms(
            seating.seats,
            store.streams(),
            means,
            top,
            fresh=not self.means,
            gaussian=self.kind == "gaussian",
            noise=self.noise,
            pulls=store.array("pulls", np.int64, after=arms),
            regret=store.array("regret"),
            winnings=store.array("winnings"),
            series=store.series("best_arm", "regret", "winnings"),
            pulled=store.scratch((store.width,)),
            spare=store.scratch((store.width,), np.uint64),
        )

    def views(self, kernel: Arms, seating: Seating) -> list[View]:
        estimates, chair = Estimates.of(seating), Chair.of(seating)
        machines = (
            levers_view(kernel, estimates, chair.revealed) if chair else machines_view(kernel, estimates, self.reveal)
        )
        winnings = Curves("Winnings", {"winnings": "Winnings"}, "Total won", rank=1 if chair else 3)
        if chair and not chair.revealed:
            return [machines, winnings]  # Regret would tell which arm is best.
        return [
            machines,
            winnings,
            *([winnings_view(kernel, estimates.exploration, self._bounds())] if estimates.exploration else []),
            Curves("Best arm", {"best_arm": "Best arm"}, "Share of pulls", (0, 1), rank=2 if chair else 1),
            Curves("Regret", {"regret": "Regret"}, "Total regret", note="What the best arm would have added", rank=1),
        ]
