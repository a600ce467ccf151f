"""Evolution: a population breeds, and a task scores its members."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.examples import Data
from workbench.core.contracts.genomes import GENES_A_PART, Bits, Population, Purpose, Reals, best_and_mean
from workbench.core.experiment import Entry
from workbench.core.models import DataSet, Evolver, Landscape, Learner, World
from workbench.core.offers import Offer
from workbench.core.store import Store
from workbench.core.views import Curves, Level, View
from workbench.engine.loops import Built, Join, Loop
from workbench.engine.loops.exam import set_exam
from workbench.engine.loops.marking import MarkedLoop
from workbench.engine.loops.matches import arrange_matches, check_field, unmet_for_matches
from workbench.engine.loops.task import Task

WANTS: dict[type, str] = {
    Bits: "a landscape of bit strings",
    Reals: "a landscape of real numbers",
    Offer: "a seat in which to act",
    Data: "examples with known answers",
}


@compiled
class Climb(NamedTuple):
    """The task of standing high on a landscape."""

    landscape: Kernel
    population: Population
    block: int
    """How many members are scored in one part."""

    def work(self, part: int) -> None:
        genes, fitness = self.population.genes, self.population.fitness
        for w in range(fitness.shape[0]):
            for member in range(part * self.block, min((part + 1) * self.block, fitness.shape[1])):
                fitness[w, member] = self.landscape.score(genes[w, member])


@compiled
class Evolution(NamedTuple):
    """A step breeds and then scores, so that between steps each genome stands beside its own fitness.

    The last part of the breeding is also the first of the task.
    """

    evolver: Kernel
    task: Kernel
    parts: int
    scored: Array
    series: Array

    def start(self) -> None:
        self.evolver.start()

    def work(self, part: int) -> None:
        if part < self.evolver.parts and self.scored[0]:
            self.evolver.breed(part)
        if part >= self.evolver.parts - 1:
            self.task.work(part - self.evolver.parts + 1)
        if part == self.parts - 1:
            self.sum_up()
            self.evolver.observe()
            self.task.observe()

    def sum_up(self) -> None:
        fitness = self.evolver.population.fitness
        for w in range(len(fitness)):
            self.series[0, w], self.series[1, w] = best_and_mean(fitness[w])
            self.scored[w] = 1


def climb(landscape: Landscape, population: Population) -> Task:
    kernel = Climb(landscape.build(), population, max(GENES_A_PART // population.length, 1))
    return Task(
        kernel,
        parts=-(-population.fitness.shape[1] // kernel.block),
        part_name="batch",
        axis="Fitness",
        views=lambda: landscape.views(kernel.landscape, population),
        levels=[Level(landscape.peak(), "Highest possible")],
    )


def evolution(
    store: Store, environment: Landscape | World | DataSet, learners: Sequence[Learner], entries: Sequence[Entry]
) -> Loop:
    number, evolver = next((k, each) for k, each in enumerate(learners) if isinstance(each, Evolver))
    series = store.series("fitness.best", "fitness.mean")
    own = store.within(f"learners.{number}")
    purpose: Purpose
    if isinstance(environment, Landscape):
        purpose = environment.genome()
        kernel = evolver.build(own, purpose)
        task = climb(environment, kernel.population)
    elif isinstance(environment, DataSet):
        purpose = environment.data()
        kernel = evolver.build(own, purpose)
        task, outputs = set_exam(store, purpose, evolver, kernel)
    else:
        check_field(environment, learners, entries)
        role = 0 if number == 0 else len(environment.offers()) - 1
        purpose = environment.offers()[role]
        kernel = evolver.build(own, purpose)
        task = arrange_matches(store, environment, learners, entries, role, kernel)

    def views() -> list[View]:
        lines = {"fitness.best": "Best", "fitness.mean": "Mean"}
        fitness = Curves("Fitness", lines, task.axis, levels=task.levels, rank=task.rank)
        return [fitness, *task.views(), *evolver.views(kernel, purpose)]

    parts = kernel.parts + task.parts - 1
    loop = Evolution(kernel, task.kernel, parts, store.array("scored", "u1"), series)
    built = {number: Built(evolver, kernel, purpose), **task.opponents}
    if isinstance(purpose, Data):
        return MarkedLoop(loop, parts, "Generation", task.part_name, views, purpose, outputs, learners=built)
    return Loop(loop, parts, "Generation", task.part_name, views, learners=built)


def _unless_bred(evolver: Evolver, kind: type) -> str:
    return "" if kind in evolver.breeds else " or ".join(WANTS[each] for each in evolver.breeds)


def _unmet_on_landscape(evolver: Evolver, landscape: Landscape) -> str:
    return _unless_bred(evolver, type(landscape.genome()))


def _unmet_in_world(evolver: Evolver, world: World) -> str:
    return _unless_bred(evolver, Offer) or unmet_for_matches(evolver, world)


JOINS = [
    Join(Evolver, Landscape, "a fitness landscape", evolution, _unmet_on_landscape),
    Join(Evolver, World, WANTS[Offer], evolution, _unmet_in_world, alone=False),
    Join(Evolver, DataSet, WANTS[Data], evolution, lambda evolver, _: _unless_bred(evolver, Data)),
]
