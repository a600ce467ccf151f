"""Mutants that enter a population, and the share of it that descends from them."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.genomes import Population
from workbench.core.numerics.chance import below
from workbench.core.numerics.vectors import copy
from workbench.core.store import Store
from workbench.learners.evolution.breeding import Breeding
from workbench.learners.evolution.selection import Selection


@compiled
class Descent(NamedTuple):
    """A selection that also hands on a mark. Of a pair's two children, each continues one parent's line."""

    selection: Selection
    kept: int
    ranking: Array
    parents: Array
    marked: Array
    """Replicate × member: whether it is a mutant, or of a mutant's line."""
    before: Array

    def select(self, fitness: Array, streams: Array, i: int) -> None:
        self.selection.select(fitness, streams, i)
        copy(self.marked[i], self.before)
        for k in range(len(fitness)):
            self.marked[i, k] = self.before[self.ranking[k] if k < self.kept else self.parents[k - self.kept]]


@compiled
class Invasion(NamedTuple):
    breeding: Kernel
    population: Population
    champion: Array
    parts: int
    mutant: Array
    band: int
    """How many enter at a time."""
    sent: int
    arrived: Array
    """The value of `sent` when the last band entered."""
    marked: Array
    streams: Array
    share: Array

    def start(self) -> None:
        self.breeding.start()
        for w in range(len(self.arrived)):
            self.admit(w)

    def breed(self, part: int) -> None:
        self.breeding.breed(part)
        if part == self.parts - 1:
            for w in range(len(self.arrived)):
                self.admit(w)

    def admit(self, w: int) -> None:
        """If a new band was sent, it takes the places of members drawn at random, none of them twice."""
        size, waiting = self.marked.shape[1], self.band if self.sent > self.arrived[w] else 0
        self.arrived[w] = self.sent
        for member in range(size):
            if waiting > 0 and below(self.streams, w, size - member) < waiting:
                copy(self.mutant, self.population.genes[w, member])
                self.marked[w, member] = 1
                waiting -= 1

    def observe(self) -> None:
        self.breeding.observe()
        for w in range(len(self.share)):
            count = 0
            for mark in self.marked[w]:
                count += int(mark)
            self.share[w] = count / self.marked.shape[1]


def invaded(store: Store, breeding: Breeding, mutant: Array, band: int, sent: int) -> Invasion:
    selection, size = breeding.selection, breeding.population.fitness.shape[1]
    marked = store.array("marked", np.uint8, after=(size,), below=2)
    before = store.scratch((size,), np.uint8)
    descent: Kernel = Descent(selection, selection.kept, selection.ranking, selection.parents, marked, before)
    return Invasion(
        breeding._replace(selection=descent),
        breeding.population,
        breeding.champion,
        breeding.parts,
        mutant,
        band,
        sent,
        arrived=store.array("arrived", np.int64),
        marked=marked,
        streams=store.streams("mutants"),
        share=store.series("mutants")[0],
    )
