"""The top of all machine code: it turns a loop, and copies out its series."""

from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.numerics.vectors import copy
from workbench.engine.compiling.linking import call_at, linked_in, perform

NOWHERE = np.zeros((0, 0, 0), np.float32)
Piece = tuple[Any, ...]
"""A function to compile, with example arguments."""


@compiled
class Driver(NamedTuple):
    loop: Kernel
    parts: int
    sheet: Array
    held: Array
    """The rows of the sheet that are recorded."""
    single: Array
    column: int
    """The batch's first replicate."""

    def record(self, step: int, rows: Array, watched: Array) -> None:
        if self.sheet.shape[1] == 1:
            for k in range(len(self.held)):
                rows[step, k, self.column] = self.sheet[self.held[k], 0]
        else:
            for k in range(len(self.held)):
                copy(self.sheet[self.held[k]], rows[step, k, self.column :])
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


def drive_all(code: int, drivers: Array, part: int, work: int, rows: Array, watched: Array) -> None:
    """`drive` for several batches in turn, by address. Python would have to wait for the GIL after each."""
    for k in range(len(drivers)):
        call_at(code, drivers[k], part, work, rows, watched)


DRIVE_ALL: Piece = drive_all, 0, np.zeros(0, np.int64), 0, 0, NOWHERE, NOWHERE


def pieces(driver: Driver) -> list[Piece]:
    """The machine code that a driver needs."""
    players = [(perform, player, 0) for linked in linked_in(driver) for player in linked]
    return [(drive, driver, 0, 0, NOWHERE, NOWHERE), *players]
