"""A genetic algorithm that breeds the weights of a net (Montana and Davis 1989; as players, Marks and Schnabl)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.examples import Data
from workbench.core.contracts.genomes import Population, Purpose
from workbench.core.numerics.vectors import F, copy
from workbench.core.parameters import Choice, Integers, Number
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.showing.spare import spare_store
from workbench.core.store import Store
from workbench.core.views import Curves, View
from workbench.learners.evolution.breeding import Breeding
from workbench.learners.evolution.crossover import CROSSOVERS, rate_setting
from workbench.learners.evolution.functions import FunctionBreeder, Signature, redeclared, signature
from workbench.learners.evolution.pedigree import explain_strings
from workbench.learners.evolution.real_vectors import RealVectors
from workbench.learners.neural.net import ACTIVATIONS, LARGEST_WEIGHT, Net, make_net
from workbench.learners.neural.net_views import net_views


@compiled
class NetFunction(NamedTuple):
    net: Net

    def evaluate(self, weights: Array, inputs: Array, results: Array) -> None:
        copy(inputs.reshape(inputs.size), self.net.signals[0])
        self.net.forward(weights, len(inputs))
        copy(self.net.signals[-1, : results.size], results.reshape(results.size))


class EvolvedNet(FunctionBreeder):
    """A population of nets of one shape. None learns in its life: the fitter become parents, and weights mutate."""

    id = "evolved-net"
    title = "Evolved net"
    advice = "Try less mutation noise."

    tournament_size = redeclared("tournament_size", 4)
    kept_share = redeclared("kept_share", 0.04)
    hidden = Integers(
        [8], 1, 256, 4, label="Hidden layers", live=False, help="The units in each hidden layer. It may be empty."
    )
    activation = Choice("tanh", ACTIVATIONS, label="Activation", help="What a hidden unit does with its weighted sum.")
    crossover = Choice("uniform", CROSSOVERS, label="Crossover", help="How a child mixes its parents' weights.")
    crossover_rate = rate_setting(0.5)
    mutation = Number(0.1, 0, 1, log=True, label="Mutation", symbol="μ", help="The chance that a weight gets noise.")
    noise = Number(0.2, 0, 10, log=True, label="Mutation noise", symbol="σ", help="Its standard deviation.")

    def function(self, store: Store, names: Signature, rows: int) -> NetFunction:
        return NetFunction(make_net(store, self._sizes(names), self.activation, rows))

    def _sizes(self, names: Signature) -> list[int]:
        return [len(names.inputs), *self.hidden, len(names.results)]

    def build(self, store: Store, purpose: Purpose) -> Breeding:
        net = self.function(store, signature(purpose), 1).net
        # A founder's unit has a weighted sum of about the size of one input.
        reach = np.repeat(np.sqrt(3 / net.sizes[:-1]), np.diff(net.starts))
        spread, crossover = np.stack([-reach, reach], axis=1), CROSSOVERS.index(self.crossover)
        operators = RealVectors(crossover, self.crossover_rate, self.mutation, self.noise, spread, False)
        genes = store.array("genes", F, after=(self.population, len(reach)), limit=LARGEST_WEIGHT)
        return self.breeding(store, genes, len(reach), operators)

    def effort(self, population: Population) -> int:
        return 50 + population.length // 4

    def views(self, kernel: Breeding, purpose: Purpose) -> list[View]:
        names = signature(purpose)
        net = self.function(spare_store(), names, 1).net
        picture = purpose.picture if isinstance(purpose, Data) else None
        diversity = Curves("Diversity of weights", {"diversity": "Diversity"}, "A weight's s.d.", rank=3)
        return [*net_views(net, kernel.champion[0], names.inputs, names.results, picture), diversity]

    def explain(self, kernel: Breeding, purpose: Purpose, traced: Traced) -> Explanation:
        yield from explain_strings(traced, kernel.operators, self.born, "noise")
        yield from self.explain_parents(kernel.selection, traced)
