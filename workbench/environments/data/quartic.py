"""Koza's (1992) first problem of symbolic regression."""

import numpy as np

from workbench.core.contracts.examples import Data
from workbench.core.models import DataSet
from workbench.core.parameters import Integer, Number


class Quartic(DataSet):
    """Points on x⁴ + x³ + x² + x, evenly spaced from −1 to 1. The test points lie halfway between them."""

    id = "quartic"
    title = "Quartic"

    points = Integer(20, 2, 10_000, log=True, label="Points", live=False, help="How many are for training.")
    noise = Number(0, 0, 1, label="Noise", help="The standard deviation of the noise in each point's height.")

    def data(self) -> Data:
        both = np.linspace(-1, 1, 2 * self.points - 1, dtype=np.float32)
        inputs = np.concatenate([both[::2], both[1::2]])[:, None]
        x = inputs.astype(np.float64)
        y = x**4 + x**3 + x**2 + x + self.noise * np.random.default_rng(0).standard_normal(x.shape)
        return Data(inputs, y.astype(np.float32), self.points, ("x",), ("y",), classes=False)
