"""A batch of replicates: their state, and the loop that advances them together."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import call
from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.echoes import Spelling
from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.models import Environment
from workbench.core.outside.admission import visitors
from workbench.core.store import Sheet, Slot, Store
from workbench.engine import divergence
from workbench.engine.compiling.compiler import address, machine_code, ready_to_run
from workbench.engine.driver import DRIVE_ALL, Driver, Piece, drive, pieces
from workbench.engine.outside.hosting import Host
from workbench.engine.seating.pairing import assemble

State = Mapping[str, Array]
"""Arrays by name, each with the replicates on its first axis."""


class Batch:
    def __init__(
        self, experiment: Experiment, replicates: range = range(1), environment: Environment | None = None
    ) -> None:
        self.replicates = replicates
        self.slots: dict[str, Slot] = {}
        self.build(experiment, environment)

    def build(self, experiment: Experiment, environment: Environment | None = None) -> None:
        """Take up an experiment's values, keeping the state."""
        store = Store(experiment.seed, self.replicates, self.slots, Sheet(len(self.replicates)))
        store.first_replicate = experiment.first_replicate
        with visitors() as built:
            self.loop = assemble(store, experiment, environment)
        self.store, self.absence = store, experiment.absence
        held = Spelling(store.sheet.names, store.sheet.echoes).held
        self.driver = Driver(
            self.loop.kernel, self.loop.parts, store.sheet.cells, held, store.single.cells, self.replicates.start
        )
        self.host = Host(self.driver, built, self.slots) if built else None
        """What plays it, if it has plug-ins."""
        self._address = 0
        self._views: State = {}
        self._checks: list[Callable[[], bool]] = []

    def pieces(self) -> list[Piece]:
        """The machine code that it needs."""
        return [] if self.absence else self.host.pieces() if self.host else pieces(self.driver)

    def load(self, compiled: bool) -> Callable[..., None]:
        """A function like `drive`, which takes some batches of this experiment in place of a driver."""
        if absence := self.absence:

            def refuse(*_: object) -> None:
                raise InputError(absence.reason)

            return refuse
        if self.host:
            if compiled:
                self.host.load()
            return _in_turn(lambda batch, *work: batch.host.play(compiled, *work))
        if not compiled:
            return _in_turn(np.errstate(all="ignore")(lambda batch, *work: drive(batch.driver, *work)))
        code, *_ = (address(*piece) for piece in self.pieces())
        drive_all = partial(machine_code(*DRIVE_ALL), code)
        return lambda batches, *work: drive_all(np.array([batch.address() for batch in batches], np.int64), *work)

    def address(self) -> int:
        """Of the driver, as machine code takes it."""
        if not self._address:
            self._words = np.frombuffer(ready_to_run(self.driver), np.int64)
            self._address = self._words.ctypes.data
        return self._address

    def state(self) -> State:
        """Views, not copies."""
        self._views = self._views or {name: slot.by_replicate() for name, slot in self.slots.items()}
        return self._views

    def restore(self, state: State) -> None:
        """Copy in this batch's part of the state of a whole run."""
        for name, own in self.state().items():
            np.copyto(own, state[name][self.replicates.start : self.replicates.stop], casting="no")

    def diverged(self, compiled: bool = False) -> bool:
        self._checks = self._checks or divergence.checks(self.slots.values(), compiled)
        return not all(map(call, self._checks))

    def check_state(self) -> None:
        """Refuse values that would send compiled code outside an array."""
        for name, slot in self.slots.items():
            if slot.out_of_range() or slot.diverged():
                raise InputError(f"the saved state '{name}' holds impossible values")


def _in_turn(play: Callable[..., None]) -> Callable[..., None]:
    def play_all(batches: Sequence[Batch], *work: Any) -> None:
        for batch in batches:
            play(batch, *work)

    return play_all
