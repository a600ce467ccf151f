"""A rugged landscape."""

import math
from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.genomes import Population, Reals
from workbench.core.models import Landscape
from workbench.core.parameters import Integer, Number
from workbench.core.views import Dots, Image, Scene, Shape, View

EDGE = 5.12
PIXELS, SHOWN_MEMBERS = 160, 2000


@compiled
class Ripples(NamedTuple):
    depth: float

    def height(self, x: Any) -> Any:
        """One coordinate's part of the fitness: −x² − A(1 − cos 2πx)."""
        return -(x**2) - self.depth * (1 - np.cos(2 * math.pi * x))

    def score(self, point: Array) -> float:
        total = 0.0
        for x in point:
            total += self.height(x)
        return total


class Rastrigin(Landscape):
    """Rastrigin's function, upside down: a broad hill covered in local peaks, one near each whole-numbered point."""

    id = "rastrigin"
    title = "Rastrigin's peaks"

    dimensions = Integer(2, 1, 100, log=True, label="Dimensions", symbol="n", live=False, help="A point's coordinates.")
    depth = Number(10, 0, 50, label="Ruggedness", symbol="A", help="Half the valleys' depth. At 0 the hill is smooth.")

    def genome(self) -> Reals:
        return Reals(((-EDGE, EDGE),) * self.dimensions)

    def peak(self) -> float:
        return 0

    def build(self) -> Ripples:
        return Ripples(self.depth)

    def views(self, kernel: Ripples, population: Population) -> list[View]:
        edges, flat = (-EDGE, EDGE), self.dimensions == 1
        heights = kernel.height((2 * (np.arange(PIXELS) + 0.5) / PIXELS - 1) * EDGE)
        ground = Image(heights + heights[:, None] * (not flat), edges, edges, smooth=True, opacity=0.75, name="Fitness")

        def draw() -> list[Shape]:
            points = np.pad(population.genes[0, :, :2], ((0, 0), (0, int(flat))))
            fittest = points[None, population.fitness[0].argmax()]
            members = Dots(points[:SHOWN_MEMBERS], 1, 8, label="Members")
            return [ground, members, Dots(fittest, "ink", 17, "ring", "Fittest")]

        note = "More colour is higher" + (". The first two coordinates" if self.dimensions > 2 else "")
        return [Scene("The landscape", draw, edges, edges, ("x", "" if flat else "y"), note=note, rank=0)]
