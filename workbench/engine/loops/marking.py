"""Marks any learner's answers, about classes or numbers.

A marker reads `Examples.answers`. `mark` adds them to a replicate's tally, `review` turns the tally into the
step's series, and `penalty` only says how bad they are. Beside the training and test results stands a naive one:
that of the best fixed answer for the training rows, marked on the test rows if there are any.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.examples import Data, Examples, Outputs
from workbench.core.store import Store
from workbench.engine.loops import Loop

NAIVE = 2
"""The row of each result's series that follows training and test."""
ROWS_AT_ONCE = 1024
LARGEST_ERROR = 1e38


@compiled
class ClassMarker(NamedTuple):
    answers: Array
    truth: Array
    costed: bool
    costs: Array
    """True class × answer. Unless `costed`, each mistake costs 1."""
    counting: Array
    """Replicate × training or test × true class × answer, so far in this step."""
    confusion: Array
    """The same, for the last whole step."""
    naive_accuracy: float
    naive_cost: float
    accuracy: Array
    cost: Array

    def likeliest(self, k: int) -> int:
        answer, highest = 0, self.answers[k, 0]
        for output in range(1, self.answers.shape[1]):
            answer = output if self.answers[k, output] > highest else answer
            highest = max(highest, self.answers[k, output])
        return answer

    def cheapest(self, k: int) -> int:
        """The answer a of least Σ chance(t) × cost(t, a)."""
        answer, lowest = 0, math.inf
        for output in range(len(self.costs)):
            expected = 0.0
            for true in range(len(self.costs)):
                expected += self.answers[k, true] * self.costs[true, output]
            if expected < lowest:
                answer, lowest = output, expected
        return answer

    def penalty(self, rows: Array) -> float:
        """The total cost, or the number of mistakes."""
        total = 0.0
        for k in range(len(rows)):
            total += self.costs[self.truth[rows[k]], self.cheapest(k) if self.costed else self.likeliest(k)]
        return total

    def mark(self, w: int, split: int, rows: Array) -> None:
        for k in range(len(rows)):
            self.counting[w, split, self.truth[rows[k]], self.cheapest(k) if self.costed else self.likeliest(k)] += 1

    def review(self, w: int) -> None:
        for split in range(2):
            right = marked = cost = 0.0
            for true in range(len(self.costs)):
                right += self.counting[w, split, true, true]
                for answer in range(len(self.costs)):
                    cases = self.counting[w, split, true, answer]
                    marked += cases
                    cost += cases * self.costs[true, answer]
                    self.confusion[w, split, true, answer] = cases
                    self.counting[w, split, true, answer] = 0
            self.accuracy[split, w] = right / marked if marked else np.nan
            if self.costed:
                self.cost[split, w] = cost / marked if marked else np.nan
        self.accuracy[NAIVE, w] = self.naive_accuracy
        if self.costed:
            self.cost[NAIVE, w] = self.naive_cost


@compiled
class NumberMarker(NamedTuple):
    answers: Array
    targets: Array
    squares: Array
    """Replicate × training or test, so far in this step, like `marked`."""
    marked: Array
    naive: float
    error: Array
    """The root of the mean squared miss, in the targets' units."""

    def penalty(self, rows: Array) -> float:
        """The sum of the squared misses."""
        total = 0.0
        for k in range(len(rows)):
            for output in range(self.targets.shape[1]):
                miss = np.float64(self.answers[k, output]) - np.float64(self.targets[rows[k], output])
                total += miss * miss
        return total

    def mark(self, w: int, split: int, rows: Array) -> None:
        self.squares[w, split] += self.penalty(rows)
        self.marked[w, split] += len(rows) * self.targets.shape[1]

    def review(self, w: int) -> None:
        for split in range(2):
            error = np.sqrt(self.squares[w, split] / self.marked[w, split]) if self.marked[w, split] else np.nan
            self.error[split, w] = error if error < LARGEST_ERROR else np.nan
            self.squares[w, split] = self.marked[w, split] = 0
        self.error[NAIVE, w] = self.naive


Marker = ClassMarker | NumberMarker


def make_marker(store: Store, data: Data, examples: Examples) -> Marker:
    judged = slice(data.training if data.tested else 0, None)

    def results(name: str) -> Array:
        return store.series(f"{name}.train", f"{name}.test", f"{name}.naive")

    if not data.classes:
        misses = data.targets[judged].astype(np.float64) - data.target_scale()[0]
        squares, marked = store.array("squares", after=(2,), limit=None), store.array("marked", after=(2,))
        naive = float(np.sqrt(np.mean(misses**2)))
        return NumberMarker(examples.answers, data.targets, squares, marked, naive, results("error"))

    size, truth = len(data.output_names), data.targets.argmax(axis=1)
    costs = 1 - np.eye(size) if data.costs is None else np.ascontiguousarray(data.costs, np.float64)
    cases = np.bincount(truth[: data.training], minlength=size)
    return ClassMarker(
        examples.answers,
        truth,
        data.costs is not None,
        costs,
        store.array("counting", np.int32, after=(2, size, size)),
        store.array("confusion", np.int32, after=(2, size, size)),
        naive_accuracy=float(np.mean(truth[judged] == cases.argmax())),
        naive_cost=float(np.mean(costs[truth[judged], (cases @ costs).argmin()])),
        accuracy=results("accuracy"),
        cost=store.series() if data.costs is None else results("cost"),
    )


@dataclass(frozen=True)
class MarkedLoop(Loop):
    """A loop in which something learns from a data set, and so can be asked for predictions."""

    data: Data
    outputs: Outputs

    def answers(self, inputs: Array) -> Array:
        """Row × output, for any number of rows."""
        with np.errstate(all="ignore"):
            return np.vstack([self.outputs(inputs[k : k + ROWS_AT_ONCE]) for k in range(0, len(inputs), ROWS_AT_ONCE)])
