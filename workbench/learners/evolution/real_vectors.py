"""Crossover and mutation on vectors of real numbers, such as a point or a net's weights."""

import math
from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import gap, normal, uniform
from workbench.learners.evolution.crossover import UNIFORM, stretch


@compiled
class RealVectors(NamedTuple):
    crossover: int
    crossover_rate: float
    mutation: float
    """The chance that a gene gets noise."""
    noise: float
    """Its standard deviation."""
    spread: Array
    """For each gene, the lowest and the highest value that a founder may have."""
    bounded: bool
    """Whether mutation, too, keeps within `spread`."""

    def found(self, vector: Array, streams: Array, i: int) -> None:
        for k in range(len(vector)):
            low, high = self.spread[k, 0], self.spread[k, 1]
            vector[k] = low + (high - low) * uniform(streams, i)

    def mate(
        self, mother: Array, father: Array, child: Array, sibling: Array, streams: Array, i: int
    ) -> tuple[int, int]:
        """The children are their parents with a stretch of genes swapped, or a random half. Returns the cuts."""
        first, stop = stretch(self.crossover, self.crossover_rate, len(mother), streams, i)
        for k in range(len(mother)):
            swapped = first <= k < stop and (self.crossover != UNIFORM or uniform(streams, i) < 0.5)
            child[k], sibling[k] = (father[k], mother[k]) if swapped else (mother[k], father[k])
        return first, stop

    def mutate(self, vectors: Array, streams: Array, i: int) -> None:
        """Add normal noise to each gene of some vectors with chance `mutation`, by drawing the gaps between."""
        if self.mutation > 0:
            position = gap(streams, i, self.mutation)
            while position < vectors.size:
                member, k = divmod(position, vectors.shape[1])
                gene = float(vectors[member, k]) + self.noise * normal(streams, i)
                vectors[member, k] = min(max(gene, self.spread[k, 0]), self.spread[k, 1]) if self.bounded else gene
                position += 1 + gap(streams, i, self.mutation)

    def diversity(self, vectors: Array) -> float:
        """A gene's standard deviation over the members: the root of the mean variance."""
        size, squares = len(vectors), 0.0
        for k in range(vectors.shape[1]):
            mean = 0.0
            for member in range(size):
                mean += float(vectors[member, k])
            mean /= size
            for member in range(size):
                squares += (float(vectors[member, k]) - mean) ** 2
        return math.sqrt(squares / vectors.size)
