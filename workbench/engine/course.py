"""Some replicates on their way through an experiment and its edits. Nothing here is recorded."""

import hashlib
from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.experiment import Edit, Experiment
from workbench.engine import divergence
from workbench.engine.batch import Batch, State
from workbench.engine.compiling import compiler
from workbench.engine.driver import DRIVE_ALL, NOWHERE, Piece
from workbench.engine.editing import applied, merged_values
from workbench.engine.results.recording import helpers
from workbench.engine.showing.tracing import Tracer

HELPERS: list[Piece] = [*helpers(), *divergence.PIECES, DRIVE_ALL]
"""The machine code that every run needs."""


class Course:
    """`example` is one replicate of the experiment, and each of `spans` is the replicates of a batch."""

    def __init__(self, experiment: Experiment, example: Batch, spans: Sequence[range], compiled: bool) -> None:
        self.experiment, self.compiled = experiment, compiled
        self.log: list[Edit] = []
        """The edits made while it ran, beside those that the experiment schedules."""
        self.current = self._unedited = experiment.model_copy(update={"edits": []})
        """The experiment with the values now in force."""
        self.parts = example.loop.parts
        self.done = 0
        """Parts of steps."""
        self.started = False
        self.tracer = Tracer()
        self._example, self._spans = example, spans
        self._pending: deque[Edit] = deque()
        self._drive: Callable[..., None] | None = None

    @cached_property
    def _batches(self) -> list[Batch]:
        return [Batch(self.current, span) for span in self._spans]

    @property
    def step(self) -> int:
        """Whole steps done."""
        return self.done // self.parts

    def edits(self) -> list[Edit]:
        """Scheduled and logged, in the order in which they apply."""
        return sorted([*self.experiment.edits, *self.log], key=lambda edit: edit.step)

    def values_at(self, step: int) -> Experiment:
        """The experiment with the values in force once `step` steps are done."""
        values = merged_values(edit for edit in self.edits() if edit.step <= step)
        return self._unedited.changed(values) if values else self._unedited

    def _next_edit(self) -> int:
        return self._pending[0].step if self._pending else 2**62

    def _take_up_edits(self, afresh: bool = False) -> None:
        """Apply the edits that are due: since the last call or, if `afresh`, since the start."""
        current = self._unedited if afresh else self.current
        if afresh:
            self._pending = deque(self.edits())
        due = list(takewhile(lambda edit: edit.step <= self.step, self._pending))
        self._take_up(applied(current, due, self._example) if due else current)
        for _ in due:
            self._pending.popleft()

    def _take_up(self, current: Experiment) -> None:
        if current is not self.current:
            self.current = current
            for batch in self._batches:
                batch.build(current)

    def _speed(self, function: Callable[..., None], *args: Any) -> Callable[..., None]:
        return compiler.machine_code(function, *args) if self.compiled else np.errstate(all="ignore")(function)

    def is_ready(self) -> bool:
        """Whether `prepare` can load its machine code, and need not compile any."""
        return self._drive is not None or all(self.pieces_ready())

    def pieces_ready(self) -> list[bool]:
        """The same for each piece of its machine code."""
        return [compiler.is_ready(*piece) for piece in self.pieces()]

    def pieces(self) -> list[Piece]:
        return [*self._example.pieces(), *HELPERS]

    @property
    def has_plugins(self) -> bool:
        return self._example.host is not None

    def prepare(self) -> None:
        """Get the machine code, and set the state to the beginning if there is none yet."""
        if self._drive is None:
            for piece in HELPERS if self.compiled else ():
                compiler.machine_code(*piece)
            self._drive = self._example.load(self.compiled)
        if not self.started:
            self._play(-1, 0)
            self.started = True
            self._take_up_edits(afresh=True)

    def _start_again(self) -> None:
        self.done, self.started, self.current = 0, False, self._unedited
        vars(self).pop("_batches", None)
        self.tracer.clear()
        self.prepare()

    def _play(self, part: int, work: int) -> None:
        self._play_batches(self._batches, part, work, NOWHERE, NOWHERE)

    def _play_batches(self, batches: Sequence[Batch], part: int, work: int, rows: Array, watched: Array) -> None:
        assert self._drive is not None
        self.tracer.follow(batches[0], self.current)
        self._drive(batches, part, work, rows, watched)

    def _play_to(self, done: int) -> None:
        while self.done < done:
            stop = min(done, self._next_edit() * self.parts)
            self._play(self.done % self.parts, stop - self.done)
            self.done = stop
            self._take_up_edits()

    def state(self) -> dict[str, Array]:
        """A copy of all the state, with the replicates first."""
        states = [batch.state() for batch in self._batches]
        return {name: np.ascontiguousarray(np.concatenate([state[name] for state in states])) for name in states[0]}

    def first_replicate(self) -> dict[str, Array]:
        """A copy of the state that pictures show."""
        return {name: array[:1].copy() for name, array in self._batches[0].state().items()}

    def restore(self, done: int, state: State) -> None:
        """Take up a state, as it was after `done` parts."""
        self.done, self.started = done, True
        self.tracer.clear()
        self._take_up_edits(afresh=True)
        for batch in self._batches:
            batch.restore(state)

    def check_state(self) -> None:
        for batch in self._batches:
            batch.check_state()

    def digest(self) -> str:
        """A hash of the state of every replicate, random streams included."""
        digest, states = hashlib.sha256(), [batch.state() for batch in self._batches]
        for name, first in sorted(states[0].items()):
            digest.update(f"{name}{(sum(map(len, self._spans)), *first.shape[1:])}".encode())
            for state in states:
                digest.update(state[name].tobytes())
        return digest.hexdigest()
