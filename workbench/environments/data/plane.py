"""Two classes of points in a plane, generated for the purpose."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.examples import Data
from workbench.core.models import DataSet
from workbench.core.parameters import Integer, Number


def _scatter(default: float) -> Number:
    return Number(default, 0, 1, label="Scatter", help="The standard deviation of the noise in each point's position.")


class Plane(DataSet):
    """A subclass says where the points of each class lie. Half of each class is kept for the test."""

    points = Integer(400, 8, 100_000, log=True, label="Points", live=False, help="Half train, and half test.")
    scatter = _scatter(0.05)
    sample = Integer(0, 0, 9999, label="Sample", live=False, help="Which random sample to use, in all replicates.")

    @staticmethod
    def place(second: Array, along: Array) -> Array:
        """Point × (x, y), from whether it is of the second class, and a number from 0 to 1."""
        raise NotImplementedError

    def data(self) -> Data:
        return _generate(self.place, self.points, self.scatter, self.sample)


@lru_cache(maxsize=8)
def _generate(place: Callable[[Array, Array], Array], points: int, scatter: float, sample: int) -> Data:
    generator = np.random.default_rng(sample)
    second = np.arange(points) % 2
    inputs = place(second, generator.random(points)) + scatter * generator.standard_normal((points, 2))
    targets = np.eye(2, dtype=np.float32)[second]
    return Data(inputs.astype(np.float32), targets, points // 2, ("x", "y"), ("Class A", "Class B"))


class Xor(Plane):
    """Four clusters, whose class is the exclusive or of their two signs. No straight line parts them."""

    id = "xor"
    title = "XOR"
    scatter = _scatter(0.2)

    @staticmethod
    def place(second: Array, along: Array) -> Array:
        x = np.where(np.arange(len(second)) // 2 % 2, 1.0, -1.0)
        return np.stack([x, np.where(second, -x, x)], axis=1)


class Circles(Plane):
    """One ring of points inside another."""

    id = "circles"
    title = "Circles"

    @staticmethod
    def place(second: Array, along: Array) -> Array:
        return _polar(np.where(second, 1.2, 0.6), 2 * np.pi * along)


class Spirals(Plane):
    """Two arms wound around each other: a hard shape for a small net."""

    id = "spirals"
    title = "Spirals"

    @staticmethod
    def place(second: Array, along: Array) -> Array:
        return _polar(0.2 + 1.8 * along, 3 * np.pi * along + np.pi * second)


def _polar(radius: Array, angle: Array) -> Array:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)
