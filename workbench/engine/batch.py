"""A batch of replicates: their state, and the loop that advances them together."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.store import Sheet, Slot, Store
from workbench.core.vectors import copy
from workbench.engine.compiler import ready_to_run
from workbench.engine.pairing import assemble

State = Mapping[str, Array]
"""Arrays by name, each with the replicates on its first axis."""


@compiled
class Driver(NamedTuple):
    loop: Kernel
    parts: int
    sheet: Array
    single: Array
    column: int
    """The batch's first replicate."""

    def record(self, step: int, rows: Array, watched: Array) -> None:
        series, replicates = self.sheet.shape
        if replicates == 1:
            for k in range(series):
                rows[step, k, self.column] = self.sheet[k, 0]
        else:
            for k in range(series):
                copy(self.sheet[k], rows[step, k, self.column :])
        if self.column == 0:
            for k in range(len(self.single)):
                watched[step, k, 0] = self.single[k, 0]


def drive(driver: Driver, part: int, work: int, rows: Array, watched: Array) -> None:
    """Do `work` parts from `part` on, and copy each finished step's series to `rows` and `watched`, if given.

    A `part` of −1 starts the loop first.
    """
    if part < 0:
        driver.loop.start()
        part = 0
    step = 0
    for _ in range(work):
        driver.loop.work(part)
        part += 1
        if part == driver.parts:
            if step < len(rows):
                driver.record(step, rows, watched)
            part, step = 0, step + 1


class Batch:
    def __init__(self, experiment: Experiment, replicates: range = range(1)) -> None:
        self.replicates = replicates
        self.slots: dict[str, Slot] = {}
        self.build(experiment)

    def build(self, experiment: Experiment) -> None:
        """Take up an experiment's values, keeping the state."""
        store = Store(experiment.seed, self.replicates, self.slots, Sheet(len(self.replicates)))
        store.first_replicate = experiment.first_replicate
        self.loop = assemble(store, experiment)
        self.store = store
        self.driver = Driver(
            self.loop.kernel, self.loop.parts, store.sheet.cells, store.single.cells, self.replicates.start
        )
        self._packed = b""

    def packed(self) -> bytes:
        """The driver as machine code takes it."""
        self._packed = self._packed or ready_to_run(self.driver)
        return self._packed

    def state(self) -> dict[str, Array]:
        """Views, not copies."""
        return {name: slot.by_replicate() for name, slot in self.slots.items()}

    def restore(self, state: State) -> None:
        """Copy in this batch's part of the state of a whole run."""
        for name, own in self.state().items():
            np.copyto(own, state[name][self.replicates.start : self.replicates.stop], casting="no")

    def diverged(self) -> bool:
        return any(slot.diverged() for slot in self.slots.values())

    def check_state(self) -> None:
        """Refuse values that would send compiled code outside an array."""
        for name, slot in self.slots.items():
            if slot.out_of_range() or slot.diverged():
                raise InputError(f"the saved state '{name}' holds impossible values")
