"""Genetic programming (Koza 1992)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.examples import Data
from workbench.core.contracts.genomes import Population, Purpose
from workbench.core.models import DataSet
from workbench.core.numerics.vectors import F, copy
from workbench.core.parameters import Choice, Flag, Integer, Number
from workbench.core.showing.explaining import Equation, Explanation, Traced
from workbench.core.store import Store
from workbench.core.views import Curves, View
from workbench.learners.evolution.breeding import Breeding
from workbench.learners.evolution.functions import FunctionBreeder, Signature, redeclared, signature
from workbench.learners.evolution.tree_operators import TreeOperators
from workbench.learners.evolution.tree_pedigree import explain_trees
from workbench.learners.evolution.tree_views import tree_views
from workbench.learners.evolution.trees import ADD, DIVIDE, FIRST_INPUT, SINE, Interpreter

FUNCTION_SETS = {"arithmetic": range(ADD, SINE), "polynomial": range(ADD, DIVIDE), "all": range(ADD, FIRST_INPUT)}


@compiled
class Programs(NamedTuple):
    """Breeding that prefers small trees."""

    breeding: Breeding
    operators: TreeOperators
    population: Population
    champion: Array
    parts: int
    parsimony: float
    sizes: Array

    def start(self) -> None:
        self.breeding.start()

    def breed(self, part: int) -> None:
        genes, fitness = self.population.genes, self.population.fitness
        if part == 0 and self.parsimony > 0:
            for w in range(fitness.shape[0]):
                for member in range(fitness.shape[1]):
                    fitness[w, member] -= self.parsimony * self.operators.nodes(genes[w, member])
        self.breeding.breed(part)

    def crown(self, w: int) -> None:
        """Of equally fit members, the champion is the smallest."""
        genes, fitness, chosen = self.population.genes[w], self.population.fitness[w], 0
        for member in range(1, len(fitness)):
            if fitness[member] > fitness[chosen] or (
                fitness[member] == fitness[chosen]
                and self.operators.nodes(genes[member]) < self.operators.nodes(genes[chosen])
            ):
                chosen = member
        copy(genes[chosen], self.champion[w])

    def observe(self) -> None:
        self.breeding.observe()
        genes = self.population.genes
        for w in range(len(genes)):
            self.crown(w)
            total = 0
            for member in range(genes.shape[1]):
                total += self.operators.nodes(genes[w, member])
            self.sizes[0, w], self.sizes[1, w] = self.operators.nodes(self.champion[w]), total / genes.shape[1]


class GeneticProgramming(FunctionBreeder):
    """A population of formulas, written as trees. Parents swap whole branches, so every child is a valid formula."""

    id = "gp"
    title = "Genetic programming"

    population = redeclared("population", 300)
    tournament_size = redeclared("tournament_size", 7)
    kept_share = redeclared("kept_share", 0.002)
    functions = Choice(
        "arithmetic",
        tuple(FUNCTION_SETS),
        label="Functions",
        help="What new branches are made of. Polynomial: + − ×. Arithmetic adds ÷. All adds sin, cos, exp and log.",
    )
    constants = Flag(True, label="Constants", help="Whether a leaf may be a number, as well as an input.")
    founder_depth = Integer(
        6, 1, 10, label="Founders' depth", live=False, help="The first trees have depths from 2 up to this."
    )
    depth_limit = Integer(17, 1, 50, label="Depth limit", help="A deeper child is replaced by its parent.")
    node_limit = Integer(
        100, 3, 2000, log=True, label="Node limit", live=False, help="A larger child is replaced by its parent."
    )
    crossover_rate = Number(
        0.9, 0, 1, label="Crossover rate", symbol="χ", help="The chance that two parents swap branches."
    )
    mutation = Number(
        0.2, 0, 1, label="Mutation", symbol="μ", help="The chance that a child has a branch or a constant changed."
    )
    parsimony = Number(
        1e-5,
        0,
        1,
        log=True,
        label="Parsimony",
        symbol="c",
        help="The fitness that each node costs when parents are chosen.",
    )
    standardise = Flag(
        True,
        label="Standardise the target",
        live=False,
        used=lambda _, environment: isinstance(environment, DataSet) and not environment.data().classes,
        help="Whether a tree gives standard deviations from the target's mean, and not the target itself.",
    )

    def function(self, store: Store, names: Signature, rows: int) -> Interpreter:
        return Interpreter(self.node_limit, store.scratch((self.node_limit // 2 + 2, rows)))

    def units(self, data: Data) -> tuple[Array, Array]:
        outputs = len(data.output_names)
        return data.target_scale() if self.standardise else (np.zeros(outputs, F), np.ones(outputs, F))

    def build(self, store: Store, purpose: Purpose) -> Programs:
        names, room = signature(purpose), self.node_limit
        operators = TreeOperators(
            room,
            np.array(FUNCTION_SETS[self.functions], np.int64),
            len(names.inputs),
            self.constants,
            self.founder_depth,
            self.depth_limit,
            self.crossover_rate,
            self.mutation,
            pending=store.scratch((room + 2,), np.int64),
            graft=store.scratch((room,), np.int32),
            spare=store.scratch((room,), np.int32),
        )
        length, codes = room * len(names.results), FIRST_INPUT + len(names.inputs)
        genes = store.array("genes", np.int32, after=(self.population, length), below=codes)
        breeding = self.breeding(store, genes, length, operators, below=codes)
        sizes = store.series("nodes.best", "nodes.mean")
        return Programs(
            breeding, operators, breeding.population, breeding.champion, breeding.parts, self.parsimony, sizes
        )

    def effort(self, population: Population) -> int:
        return 4 * population.length

    def views(self, kernel: Programs, purpose: Purpose) -> list[View]:
        scaled = isinstance(purpose, Data) and not purpose.classes and self.standardise
        units = self.units(purpose) if scaled and isinstance(purpose, Data) else None
        return [
            *tree_views(kernel.champion[0].reshape(-1, self.node_limit), signature(purpose), units),
            Curves("Tree size", {"nodes.best": "Fittest", "nodes.mean": "Mean"}, "Nodes", rank=3),
            Curves("Diversity of trees", {"diversity": "Diversity"}, "Pairs that differ", span=(0, 1), rank=4),
        ]

    def explain(self, kernel: Programs, purpose: Purpose, traced: Traced) -> Explanation:
        yield from explain_trees(traced["pair"], self.node_limit, signature(purpose).inputs, self.born)
        if self.parsimony:
            yield Equation(
                "Before parents are drawn, each of a tree's n nodes costs fitness.", r"f \gets f - `parsimony:c` * n"
            )
        yield from self.explain_parents(kernel.breeding.selection, traced)
