"""How bandit players estimate and choose (Sutton and Barto 2018, chapter 2)."""

import math
from typing import NamedTuple

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.numerics.chance import below, best, highest, normal, pick, uniform
from workbench.core.numerics.greedy import greedy_chances
from workbench.core.seats import Seats
from workbench.core.showing.traces import Trace, note


@compiled
class Estimator(NamedTuple):
    """The part that all share. `chooser` has `choose(estimates, pulls, streams, i)`."""

    seats: Seats
    streams: Array
    chooser: Kernel
    estimate: Array
    """Place × action, like `pulls`."""
    pulls: Array
    options: Array
    initial: Array
    step_size: float
    trace: Trace

    def start(self) -> None:
        for i in range(len(self.estimate)):
            for a in range(self.estimate.shape[1]):
                self.estimate[i, a], self.pulls[i, a] = self.initial[i], 0

    def act(self) -> None:
        for i in range(len(self.estimate)):
            if self.seats.moving[i]:
                n = self.options[i]
                self.seats.action[i] = self.chooser.choose(self.estimate[i, :n], self.pulls[i, :n], self.streams, i)

    def tell_chances(self, i: int, weights: Array) -> None:
        self.chooser.weigh_actions(self.estimate[i, : len(weights)], weights)

    def learn(self) -> None:
        """Q ← Q + α (r − Q). With α = 1/pulls, Q is the mean of the rewards."""
        for i in range(len(self.estimate)):
            if self.seats.paid[i]:
                a = self.seats.action[i]
                self.pulls[i, a] += 1
                step = self.step_size if self.step_size else 1 / self.pulls[i, a]
                q, reward = self.estimate[i, a], self.seats.reward[i]
                self.estimate[i, a] = q + step * (reward - q)
                if self.trace.follows(i):
                    note(self.trace, a, reward, step, q, self.estimate[i, a])


@compiled
def noted(chosen: int, trace: Trace, i: int, estimates: Array, pulls: Array, scores: Array) -> int:
    """A choice, once the numbers behind it are in the trace."""
    if trace.follows(i):
        note(trace, chosen)
        trace.keep(0, estimates)
        trace.keep(1, pulls)
        trace.keep(2, scores)
    return chosen


@compiled
class Greedy(NamedTuple):
    exploration: float
    trace: Trace

    def choose(self, estimates: Array, pulls: Array, streams: Array, i: int) -> int:
        """At random with chance ε, and else the highest estimate."""
        draw = uniform(streams, i)
        explores = draw < self.exploration
        if self.trace.follows(i):
            note(self.trace, draw, self.exploration, explores)
        return below(streams, i, len(estimates)) if explores else best(estimates, streams, i)

    def weigh_actions(self, estimates: Array, weights: Array) -> None:
        greedy_chances(estimates, self.exploration, weights, False)


@compiled
class Logit(NamedTuple):
    temperature: float
    weights: Array
    trace: Trace

    def choose(self, estimates: Array, pulls: Array, streams: Array, i: int) -> int:
        weights, total = self.weights[: len(estimates)], 0.0
        self.weigh_actions(estimates, weights)
        for a in range(len(weights)):
            total += weights[a]
        return noted(pick(weights, total * uniform(streams, i)), self.trace, i, estimates, pulls, weights)

    def weigh_actions(self, estimates: Array, weights: Array) -> None:
        """In proportion to exp(Q/τ). The highest estimate is taken off first, so that nothing overflows."""
        top = highest(estimates)
        for a in range(len(weights)):
            weights[a] = math.exp((estimates[a] - top) / self.temperature)


@compiled
class UpperBound(NamedTuple):
    confidence: float
    bounds: Array
    trace: Trace

    def bonus(self, pulls: float, total: float) -> float:
        """c √(ln t / n), and infinite for an action that has not been tried."""
        return self.confidence * math.sqrt(math.log(max(total, 1.0)) / pulls) if pulls > 0 else math.inf

    def choose(self, estimates: Array, pulls: Array, streams: Array, i: int) -> int:
        bounds, total = self.bounds[: len(estimates)], 0.0
        for a in range(len(pulls)):
            total += pulls[a]
        for a in range(len(bounds)):
            bounds[a] = estimates[a] + self.bonus(pulls[a], total)
        return noted(best(bounds, streams, i), self.trace, i, estimates, pulls, bounds)


@compiled
def gamma(streams: Array, i: int, shape: float) -> float:
    """A draw from the gamma distribution, for a shape of 1 or more (Marsaglia and Tsang 2000)."""
    d = shape - 1 / 3
    while True:
        x = normal(streams, i)
        v = (1 + x / math.sqrt(9 * d)) ** 3
        if v > 0 and math.log(1 - uniform(streams, i)) < x * x / 2 + d * (1 - v + math.log(v)):
            return d * v


@compiled
def beta(streams: Array, i: int, a: float, b: float) -> float:
    share = gamma(streams, i, a)
    return share / (share + gamma(streams, i, b))


@compiled
class Posterior(NamedTuple):
    chances: Array
    """For each place, whether payoffs lie from 0 to 1."""
    noise: float
    draws: Array
    trace: Trace

    def choose(self, estimates: Array, pulls: Array, streams: Array, i: int) -> int:
        """The best of one draw from the belief about each action: Beta(1 + wins, 1 + losses), or N(Q, σ²/n)."""
        draws = self.draws[: len(estimates)]
        for a in range(len(draws)):
            if self.chances[i]:
                wins = min(max(estimates[a], 0.0), 1.0) * max(pulls[a], 0.0)
                draws[a] = beta(streams, i, 1 + wins, 1 + max(pulls[a] - wins, 0.0))
            elif pulls[a] > 0:
                draws[a] = estimates[a] + self.noise / math.sqrt(pulls[a]) * normal(streams, i)
            else:
                draws[a] = math.inf
        return noted(best(draws, streams, i), self.trace, i, estimates, pulls, draws)
