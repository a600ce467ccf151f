"""Families of curves. Each gives its height at x for some weights w, and that height's derivative by each weight.

`height` also takes arrays of x and of weights, which is how the pictures are drawn.
"""

from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled

RIPPLE_HEIGHT, RIPPLE_FREQUENCY = 0.2, 12.0


@compiled
class Powers(NamedTuple):
    """y = w₀ + w₁x + w₂x² + …"""

    size: int

    def height(self, w: Array, x: Any) -> Any:
        y = 0.0
        for k in range(self.size - 1, -1, -1):
            y = y * x + w[k]
        return y

    def derivatives(self, w: Array, x: float, by_weight: Array) -> None:
        power = 1.0
        for k in range(self.size):
            by_weight[k] = power
            power *= x

    def latex(self) -> str:
        powers = ["", " * `x`", *(f" * `x`^{k}" for k in range(2, self.size))]
        return " + ".join(f"`w{k}:w_{k}`{powers[k]}" for k in range(self.size))


@compiled
class Ripples(NamedTuple):
    """y = w₁u + 0.2 sin 12u, where u = x − w₀."""

    size: int

    def height(self, w: Array, x: Any) -> Any:
        u = x - w[0]
        return w[1] * u + RIPPLE_HEIGHT * np.sin(RIPPLE_FREQUENCY * u)

    def derivatives(self, w: Array, x: float, by_weight: Array) -> None:
        u = x - w[0]
        by_weight[0] = -w[1] - RIPPLE_HEIGHT * RIPPLE_FREQUENCY * np.cos(RIPPLE_FREQUENCY * u)
        by_weight[1] = u

    def latex(self) -> str:
        u = "(`x` - `w0:w_0`)"
        return rf"`w1:w_1` * {u} + {RIPPLE_HEIGHT} * \sin({RIPPLE_FREQUENCY:g} * {u})"
