"""Genomes that are functions from numbers to numbers, such as trees and nets, as predictors and as policies.

A function is a kernel with `evaluate(genome, inputs, results)`, both being example × number. It has a result for each
class, action or number to give. A choice between just two has one result, which favours the second if above 0.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from workbench.core.compiling import Array, Kernel, compiled, speeds_up
from workbench.core.contracts.control import ANY_ACTION, takes_amounts
from workbench.core.contracts.examples import Data
from workbench.core.contracts.genomes import Population, Purpose
from workbench.core.models import DataSet
from workbench.core.numerics.vectors import F, copy, fill
from workbench.core.offers import Offer
from workbench.core.parameters import Choice
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.learners.evolution.breeding import Breeder
from workbench.learners.evolution.policies import input_names, make_policy
from workbench.learners.neural.error_measures import softmax
from workbench.learners.neural.senses import SIGHT


@dataclass(frozen=True)
class Signature:
    """The names of what a function takes and gives."""

    inputs: tuple[str, ...]
    results: tuple[str, ...]


def signature(purpose: Purpose) -> Signature:
    if isinstance(purpose, Data):
        inputs, results, choice = purpose.input_names, purpose.output_names, purpose.classes
    else:
        assert isinstance(purpose, Offer)
        inputs, results, choice = input_names(purpose), purpose.actions, not takes_amounts(purpose)
        if not choice:
            results = tuple(f"Action {k + 1}" for k in range(len(purpose.amounts)))
    return Signature(inputs, results[1:] if choice and len(results) == 2 else results)


def rescale(values: Array, middle: Any, scale: Any, target: Array) -> None:
    target[:] = middle + scale * values


@speeds_up(rescale)
def _rescale(values: Array, middle: Any, scale: Any, target: Array) -> None:
    for k in range(len(values)):
        target[k] = middle + scale * values[k]


@compiled
class Answering(NamedTuple):
    """For classes, a softmax of the results. For numbers, `middle` + `scale` × result."""

    function: Kernel
    classes: bool
    middle: Array
    scale: Array
    results: Array
    absolute: bool

    def answer(self, genome: Array, inputs: Array, answers: Array) -> None:
        (n, outputs), given = answers.shape, self.results.shape[1]
        self.function.evaluate(genome, inputs, self.results[:n])
        if not self.classes:
            for k in range(outputs):
                rescale(self.results[:n, k], self.middle[k], self.scale[k], answers[:, k])
            return
        fill(answers[:, 0], 0)
        for k in range(given):
            copy(self.results[:n, k], answers[:, outputs - given + k])
        softmax(answers.reshape(n * outputs), outputs)


def redeclared(name: str, default: Any) -> Any:
    """One of a breeder's parameters, with another default."""
    return replace(Breeder.parameters()[name], default=default)


class FunctionBreeder(Breeder):
    """A breeder whose subclass says how a genome computes."""

    needs = (ANY_ACTION, SIGHT)
    breeds = (Offer, Data)

    trials = redeclared("trials", 3)
    error = Choice(
        "squared",
        ("squared", "absolute"),
        label="Error measure",
        used=lambda _, environment: isinstance(environment, DataSet),
        help="How a miss on a training example counts against a member's fitness.",
    )

    def function(self, store: Store, names: Signature, rows: int) -> Kernel:
        """It takes up to `rows` examples at a time."""
        raise NotImplementedError

    def units(self, data: Data) -> tuple[Array, Array]:
        """For each number to predict, what a result of 0 stands for, and what one of 1 adds."""
        return data.target_scale()

    def predictor(self, store: Store, data: Data, rows: int) -> Answering:
        names = signature(data)
        results = store.scratch((rows, len(names.results)), F)
        return Answering(
            self.function(store, names, rows), data.classes, *self.units(data), results, self.error == "absolute"
        )

    def policy(self, store: Store, group: Seating, population: Population, members: Array) -> Kernel:
        names = signature(group.offers[0])
        return make_policy(
            store, group, population, members, len(names.results), lambda rows: self.function(store, names, rows)
        )
