"""The task of predicting well: every member answers the training rows, and the fittest is then marked on all rows."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled, fused
from workbench.core.contracts.examples import TEST, TRAINING, Data, Examples
from workbench.core.models import Evolver
from workbench.core.showing.spare import spare_store
from workbench.core.store import Store
from workbench.core.views import Level
from workbench.engine.loops.marking import LARGEST_ERROR, ROWS_AT_ONCE, Outputs, make_marker
from workbench.engine.loops.marking_views import marking_views
from workbench.engine.loops.task import Task

MOST_ROWS = 256
EFFORT_A_PART = 2**22


@fused
def total_miss(answers: Array, targets: Array, weights: Array, absolute: bool) -> float:
    total = 0.0
    for output in range(len(weights)):
        misses = 0.0
        for k in range(len(answers)):
            miss = np.float64(answers[k, output]) - np.float64(targets[k, output])
            misses += abs(miss) if absolute else miss * miss
        total += weights[output] * misses
    return total


@compiled
class Exam(NamedTuple):
    """Fitness is 1 / (1 + error), the error being the RMS or mean absolute miss, as a share of the training mean's.

    For classes, a miss lies between the chances given and the truth's 1 or 0.
    """

    evolver: Kernel
    predictor: Kernel
    marker: Kernel
    examples: Examples
    weights: Array
    """What each output's miss counts for."""
    misses: Array
    """Replicate × member, so far in this generation."""
    worst: Array
    """The champion's largest miss on a training row, so far in this generation."""
    series: Array
    row_numbers: Array
    training: int
    block: int
    """How many members answer in one part."""
    blocks: int
    batches: int
    """How many batches the training rows make."""

    def work(self, part: int) -> None:
        rows, scoring = len(self.examples.answers), self.batches * self.blocks
        for w in range(len(self.misses)):
            if part == scoring:
                self.evolver.crown(w)
                self.worst[w] = 0
            if part < scoring:
                first = part // self.blocks * rows
                self.score(w, part % self.blocks * self.block, first, min(first + rows, self.training))
            elif part < scoring + self.batches:
                first = (part - scoring) * rows
                self.mark(w, TRAINING, first, min(first + rows, self.training))
            else:
                first = self.training + (part - scoring - self.batches) * rows
                self.mark(w, TEST, first, min(first + rows, len(self.row_numbers)))

    def score(self, w: int, first_member: int, first: int, stop: int) -> None:
        population, misses, absolute = self.evolver.population, self.misses[w], self.predictor.absolute
        inputs, targets = self.examples.inputs[first:stop], self.examples.targets[first:stop]
        answers = self.examples.answers[: stop - first]
        for member in range(first_member, min(first_member + self.block, len(misses))):
            self.predictor.answer(population.genes[w, member], inputs, answers)
            misses[member] = total_miss(answers, targets, self.weights, absolute) + (misses[member] if first else 0.0)
            if stop == self.training:
                error = misses[member] if absolute else np.sqrt(misses[member])
                population.fitness[w, member] = 1 / (1 + error) if error >= 0 else 0.0

    def mark(self, w: int, split: int, first: int, stop: int) -> None:
        examples = self.examples
        self.predictor.answer(self.evolver.champion[w], examples.inputs[first:stop], examples.answers[: stop - first])
        self.marker.mark(w, split, self.row_numbers[first:stop])
        if split == TRAINING:
            for k in range(stop - first):
                for output in range(len(self.weights)):
                    miss = abs(examples.answers[k, output] - examples.targets[first + k, output])
                    self.worst[w] = max(self.worst[w], miss)

    def observe(self) -> None:
        for w in range(len(self.misses)):
            self.marker.review(w)
            self.series[0, w] = self.worst[w] if self.worst[w] < LARGEST_ERROR else np.nan


@lru_cache(maxsize=4)
def _weights(data: Data, absolute: bool) -> Array:
    """Answering with the training mean makes the weighted misses sum to 1. Each number counts alike, in any unit."""
    targets = data.targets[: data.training]
    naive = (np.abs(targets - targets.mean(axis=0, dtype=np.float64)) ** (1 if absolute else 2)).sum(axis=0)
    naive = np.full_like(naive, naive.sum()) if data.classes else naive * len(naive)
    return 1 / np.where(naive > 1e-100, naive, data.training)


def set_exam(store: Store, data: Data, evolver: Evolver, kernel: Kernel) -> tuple[Task, Outputs]:
    """The task, and the champion's answers to any inputs."""
    size, effort, outputs = (
        kernel.population.fitness.shape[1],
        evolver.effort(kernel.population),
        len(data.output_names),
    )
    rows = max(min(MOST_ROWS, len(data.inputs), EFFORT_A_PART // effort), 1)
    block = max(EFFORT_A_PART // (effort * min(rows, data.training)), 1)
    examples = Examples(data.inputs, data.targets, store.scratch((rows, outputs), np.float32))
    predictor = evolver.predictor(store, data, rows)
    exam = Exam(
        kernel,
        predictor,
        make_marker(store.within("environment"), data, examples),
        examples,
        _weights(data, predictor.absolute),
        misses=store.array("misses", after=(size,), limit=None),
        worst=store.array("worst", limit=None),
        series=store.series("miss.largest"),
        row_numbers=np.arange(len(data.inputs), dtype=np.uint32),
        training=data.training,
        block=block,
        blocks=-(-size // block),
        batches=-(-data.training // rows),
    )
    roomy = cache(lambda: evolver.predictor(spare_store(), data, ROWS_AT_ONCE))

    def champion_answers(inputs: Array) -> Array:
        inputs, answers = np.ascontiguousarray(inputs, np.float32), np.empty((len(inputs), outputs), np.float32)
        for first in range(0, len(inputs), ROWS_AT_ONCE):
            batch = slice(first, first + ROWS_AT_ONCE)
            roomy().answer(kernel.champion[0], inputs[batch], answers[batch])
        return answers

    task = Task(
        exam,
        parts=exam.batches * (exam.blocks + 1) + -(-(len(data.inputs) - data.training) // rows),
        part_name="batch",
        axis="1 / (1 + relative error)",
        views=lambda: marking_views(exam.marker, data, champion_answers),
        levels=[Level(0.5, "Always the training mean")],
        rank=2,
    )
    return task, champion_answers
