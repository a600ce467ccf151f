"""How a gradient changes the weights."""

import math
from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled, disjoint, fused, not_inlined
from workbench.core.numerics.vectors import F, fill
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store

OPTIMISERS = ("momentum", "adam")
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8


@fused
def flushed(x: Any) -> Any:
    """Zero in place of a tiny number, which would decay into the range where processors crawl."""
    return F(0) if abs(x) < F(1e-30) else x


@compiled
class Optimiser(NamedTuple):
    adam: bool
    rate: float
    momentum: float
    velocity: Array
    """Place × weight, like `squares`."""
    squares: Array
    updates: Array
    focus: Array
    """One number: the weight that the traces follow."""
    before: Trace
    after: Trace

    def forget(self, i: int) -> None:
        fill(self.velocity[i], 0)
        fill(self.squares[i], 0)
        self.updates[i] = 0

    def descend(self, i: int, weights: Array, gradient: Array) -> None:
        self.descend_at(i, weights, gradient, self.rate)

    @not_inlined
    def descend_at(self, i: int, weights: Array, gradient: Array, rate: float) -> None:
        k, watched = self.focus[0], self.before.follows(i)
        if watched:
            note(self.before, weights[k], gradient[k], rate, self.momentum, self.velocity[i, k], self.square(i, k))
        if self.adam:
            self.updates[i] += 1
            adam_step(weights, gradient, self.velocity[i], self.squares[i], rate, self.updates[i])
        else:
            momentum_step(weights, gradient, self.velocity[i], F(rate), F(self.momentum))
        if watched:
            note(self.after, weights[k], self.velocity[i, k], self.square(i, k), self.updates[i])

    def square(self, i: int, k: int) -> F:
        return self.squares[i, k] if self.adam else F(0)


@disjoint
def momentum_step(w: Array, g: Array, v: Array, rate: Any, momentum: Any) -> None:
    """v ← μv − αg, then w ← w + v."""
    for k in range(len(w)):
        v[k] = flushed(momentum * v[k] - rate * g[k])
        w[k] += v[k]


@disjoint
def adam_step(w: Array, g: Array, m: Array, v: Array, rate: float, t: float) -> None:
    """Kingma and Ba (2015): step along the running mean of the gradient, divided by its running size."""
    step, unbias = F(rate / (1 - BETA_1**t)), F(1 / math.sqrt(1 - BETA_2**t))
    for k in range(len(w)):
        m[k] = flushed(F(BETA_1) * m[k] + F(1 - BETA_1) * g[k])
        v[k] = flushed(F(BETA_2) * v[k] + F(1 - BETA_2) * g[k] * g[k])
        w[k] -= step * m[k] / (np.sqrt(v[k]) * unbias + F(EPSILON))


def make_optimiser(store: Store, weights: int, kind: str, rate: float, momentum: float) -> Optimiser:
    adam = kind == "adam"
    velocity, squares = store.array("velocity", F, after=(weights,)), store.array("squares", F, after=(weights * adam,))
    before = store.trace("before", "weight gradient rate momentum pace square")
    after = store.trace("after", "new new_pace new_square updates#")
    return Optimiser(
        adam, rate, momentum, velocity, squares, store.array("updates"), np.zeros(1, np.int64), before, after
    )
