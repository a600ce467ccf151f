"""Populations that breed while a world goes on. A pool is one population in one replicate, with the seats it serves."""

import math
from typing import NamedTuple

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.genomes import best_and_mean
from workbench.core.numerics.chance import shuffle
from workbench.core.numerics.ranking import rank_members
from workbench.core.numerics.vectors import copy, fill
from workbench.learners.evolution.pedigree import Pedigree
from workbench.learners.evolution.selection import Selection


@compiled
class Renewal(NamedTuple):
    """A generation in place: children replace the least fit, so whoever is kept stays in its seat."""

    operators: Kernel
    reader: Kernel
    """It tells what a string `would_pay`."""
    selection: Selection
    kept: int
    election: bool
    ranking: Array
    eligible: Array
    """The fitness of those who may be parents, from the fittest down."""
    children: Array
    worth: Array
    """Each child's first fitness."""
    pedigree: Pedigree

    def renew(self, members: Array, fitness: Array, judges: Array, streams: Array, p: int) -> None:
        """`judges` holds, for each member, the place in which an election for its successor is held."""
        ranking, parents, children = self.ranking, self.selection.parents, self.children
        rank_members(fitness, streams, p, ranking)
        for k in range(len(self.eligible)):
            self.eligible[k] = fitness[ranking[k]]
        self.selection.select(self.eligible, streams, p)
        for k in range(0, len(parents), 2):
            mother, father = ranking[parents[k]], ranking[parents[k + 1]]
            cuts = self.operators.mate(members[mother], members[father], children[k], children[k + 1], streams, p)
            if k == 0:
                self.pedigree.mated(p, members, fitness, mother, father, cuts, children)
            self.operators.mutate(children[k : k + 2], streams, p)
            if k == 0:
                self.pedigree.mutated(p, children)
            self.worth[k] = self.worth[k + 1] = (fitness[mother] + fitness[father]) / 2
            if self.election:
                self.elect(members[mother], members[father], k, judges[ranking[self.kept + k]])
        self.pedigree.elected(p, children)
        for k in range(len(members) - self.kept):
            copy(children[k], members[ranking[self.kept + k]])
            fitness[ranking[self.kept + k]] = self.worth[k]

    def elect(self, mother: Array, father: Array, k: int, judge: int) -> None:
        """Arifovic's (1994) election: of two parents and two children, keep the two that would just have paid best."""
        self.worth[k] = self.reader.would_pay(self.children[k], judge)
        self.worth[k + 1] = self.reader.would_pay(self.children[k + 1], judge)
        self.challenge(mother, k, judge)
        self.challenge(father, k, judge)
        if self.kept + k + 1 == len(self.ranking) and self.worth[k + 1] > self.worth[k]:
            copy(self.children[k + 1], self.children[k])  # There is room for only one.
            self.worth[k] = self.worth[k + 1]

    def challenge(self, parent: Array, k: int, judge: int) -> None:
        weaker, worth = k if self.worth[k] < self.worth[k + 1] else k + 1, self.reader.would_pay(parent, judge)
        if worth > self.worth[weaker]:
            copy(parent, self.children[weaker])
            self.worth[weaker] = worth


@compiled
class Pools(NamedTuple):
    genes: Array
    """Pool × member × gene."""
    fitness: Array
    """A member's mean score since the last generation. Until its first trial, the value that it had or inherited."""
    trials: Array
    renewal: Renewal
    streams: Array
    queue: Array
    waiting: Array
    """How many at the head of `queue` are yet to have a turn."""
    owed: Array
    """How many trials must end before the next generation, for all in the queue to have had one."""
    ideas: bool
    """Whether a seat with nobody waiting draws on its strings by fitness. If not, they take turns again."""
    drawing: Selection
    tries_founders: bool
    tries_children: bool
    summary: Array
    """The best fitness, the mean and the diversity of the last generation, × pool."""

    def start(self) -> None:
        for p in range(len(self.genes)):
            for member in range(self.genes.shape[1]):
                self.renewal.operators.found(self.genes[p, member], self.streams, p)
                self.queue[p, member] = member
            fill(self.fitness[p], 0)
            self.open_generation(p, self.genes.shape[1] if self.tries_founders else 0)
            for k in range(len(self.summary)):
                self.summary[k, p] = math.nan

    def open_generation(self, p: int, untried: int) -> None:
        fill(self.trials[p], 0)
        self.line_up(p, untried)
        self.owed[p] = untried

    def line_up(self, p: int, count: int) -> None:
        shuffle(self.streams, p, self.queue[p, :count])
        self.waiting[p] = count

    def next_member(self, p: int) -> int:
        if self.waiting[p] == 0:
            if self.ideas:
                self.drawing.select(self.fitness[p], self.streams, p)
                return self.drawing.parents[0]
            self.line_up(p, self.genes.shape[1])
        self.waiting[p] -= 1
        return self.queue[p, self.waiting[p]]

    def score(self, p: int, member: int, payoff: float) -> None:
        self.trials[p, member] += 1
        before = self.fitness[p, member] if self.trials[p, member] > 1 else payoff
        self.fitness[p, member] = before + (payoff - before) / self.trials[p, member]

    def breed(self, p: int, judges: Array) -> None:
        members, fitness, size = self.genes[p], self.fitness[p], self.genes.shape[1]
        self.summary[0, p], self.summary[1, p] = best_and_mean(fitness)
        self.summary[2, p] = self.renewal.operators.diversity(members)
        self.renewal.renew(members, fitness, judges, self.streams, p)
        for k in range(size):
            self.queue[p, k] = self.renewal.ranking[size - 1 - k]
        untried = size - self.renewal.kept if self.ideas else size
        self.open_generation(p, untried if self.tries_children else 0)
