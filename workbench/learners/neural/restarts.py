"""Random restarts: when learning stalls, try new weights, and in the end go back to the best."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import F, copy
from workbench.core.store import Store
from workbench.learners.neural.optimiser import Optimiser

PROGRESS = 0.99
"""The error must fall below this share of its last record, within the patience."""
NO_RECORD = 1e30


@compiled
class Restarts(NamedTuple):
    allowed: int
    patience: int
    stalls: Array
    waited: Array
    record: Array
    best_error: Array
    best_weights: Array

    def start(self) -> None:
        for i in range(len(self.stalls)):
            self.stalls[i] = self.waited[i] = 0
            self.record[i] = self.best_error[i] = NO_RECORD

    def calls_for_new_weights(self, i: int, error: float, weights: Array, optimiser: Optimiser) -> bool:
        """Judge an epoch that ended with this error. After the last stall, `weights` become the best so far."""
        if not self.allowed or self.stalls[i] > self.allowed:
            return False
        self.waited[i] += 1
        if error < PROGRESS * self.record[i]:
            self.record[i], self.waited[i] = error, 0
        if self.waited[i] < self.patience:
            return False
        if error < self.best_error[i]:
            self.best_error[i] = error
            copy(weights, self.best_weights[i])
        self.stalls[i] += 1
        self.record[i], self.waited[i] = NO_RECORD, 0
        optimiser.forget(i)
        if self.stalls[i] > self.allowed:
            copy(self.best_weights[i], weights)
        return self.stalls[i] <= self.allowed


def make_restarts(store: Store, weights: int, allowed: int, patience: int) -> Restarts:
    return Restarts(
        allowed,
        patience,
        store.array("stalls", np.int64),
        store.array("waited", np.int64),
        store.array("record"),
        store.array("best_error"),
        store.array("best_weights", F, after=(weights if allowed else 0,)),
    )
