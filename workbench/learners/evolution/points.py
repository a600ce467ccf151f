"""Strings as points on a landscape of real numbers: the population breeds genotypes, and is scored on phenotypes."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.genomes import Population, Reals
from workbench.core.store import Store


@compiled
class Points(NamedTuple):
    breeding: Kernel
    population: Population
    """The points that the strings of `breeding` spell."""
    champion: Array
    parts: int
    code: Kernel
    bounds: Array

    def start(self) -> None:
        self.breeding.start()
        self.spell()

    def breed(self, part: int) -> None:
        self.breeding.breed(part)
        if part == self.parts - 1:
            self.spell()

    def spell(self) -> None:
        strings, points = self.breeding.population.genes, self.population.genes
        for w in range(points.shape[0]):
            for member in range(points.shape[1]):
                for k in range(points.shape[2]):
                    low, high = self.bounds[k, 0], self.bounds[k, 1]
                    points[w, member, k] = low + (high - low) * self.code.share(strings[w, member], k)

    def observe(self) -> None:
        self.breeding.observe()


def as_points(store: Store, breeding: Kernel, code: Kernel, space: Reals) -> Points:
    fitness, length = breeding.population.fitness, len(space.bounds)
    population = Population(store.array("points", after=(fitness.shape[1], length)), fitness, length)
    return Points(breeding, population, breeding.champion, breeding.parts, code, np.array(space.bounds, np.float64))
