"""A run: one variant of an experiment, in all its replicates, at some step."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.experiment import Edit, Experiment, flattened
from workbench.core.outside.blame import PluginError
from workbench.core.views import Changes
from workbench.engine.batch import Batch, State
from workbench.engine.checkpoints import Checkpoints
from workbench.engine.course import Course
from workbench.engine.editing import edited, footprint, merged_values, survey
from workbench.engine.replay import Replay
from workbench.engine.results.recording import BUDGET, Recording
from workbench.engine.workers import batch_size, bundles, cores, share_out

CHUNK_SECONDS = 0.06
PATIENCE = 3
"""A chunk that takes this many times as long as meant breaks off between two batches, so that a run can pause."""
SHARED_SECONDS = 0.001
"""Less work than this is not worth a second thread."""
MANY = 16
"""One of so many replicates is quick to replay, so they need fewer checkpoints."""


class Run(Course):
    """Its results depend on the experiment and the edits alone: never on chunks, batches, workers or pauses."""

    def __init__(
        self,
        experiment: Experiment,
        name: str = "",
        *,
        compiled: bool = True,
        batch: int = 0,
        budget: int = BUDGET,
        workers: int | None = None,
    ) -> None:
        one, everyone = survey(experiment), range(experiment.replicates)
        self.workers = workers or cores()
        """The most threads that it works on. It can be changed at any time."""
        batch = batch or batch_size(len(everyone), sum(one.store.sizes), self.workers)
        super().__init__(experiment, one, [everyone[first : first + batch] for first in everyone[::batch]], compiled)
        self.name, self.gradual = name, one.loop.gradual
        self.budget = budget
        """The bytes in which every step of every replicate is recorded."""
        self.recording = Recording(one.store.sheet.names, len(everyone), budget, one.store.sheet.echoes)
        self.watched = Recording(one.store.single.names, 1, budget // 4)
        self.recording.compiled = self.watched.compiled = compiled
        self.state_bytes = sum(slot.values.nbytes for slot in one.slots.values()) * len(everyone)
        self.footprint = footprint(one, len(everyone))
        """The bytes that it needs, working space included."""
        self.checkpoints = Checkpoints(0, self.state_bytes)
        """Only the latest is kept, to go back to on diverging, unless `keep_the_past` is called."""
        self.diverged = ""
        """What to tell the user, once the run has diverged."""
        self.rewound_to: int | None = None
        """The parts done at the past moment that is on show, if one is. The run itself stays where it has got to."""
        self.owed = 0
        """For a fork, the parts after which it stands where it was asked to."""
        self.seconds = self._checking = self._deadline = self._part_seconds = 0.0
        self.chunk = 1
        """How many parts the next little advance may do."""
        self._unfinished: Iterator[None] | None = None
        """The rest of a chunk that broke off. Until it is done, some batches are ahead of `done`."""
        self._replay: Replay | None = None
        self._faults: dict[int, str] = {}
        """How plug-ins failed in the latest stretch, by the first replicate of the batch."""

    @property
    def shown(self) -> int:
        """The parts done at the moment on show."""
        return max(self.done, self.owed) if self.rewound_to is None else self.rewound_to

    @property
    def memory(self) -> int:
        """About how many bytes it holds."""
        recorded = sum(array.nbytes for array in self.recording.arrays().values())
        return self.state_bytes + self.checkpoints.memory + recorded

    def edit(self, values: Mapping[str, Any]) -> None:
        """Log new values, which apply from the next step. Edits between the same two steps merge."""
        if self.done >= self.owed:
            self.finish_chunk()
        self.rewound_to = None
        step, values = -(-max(self.done, self.owed) // self.parts), flattened(values)
        coming = self._pending if self.started else self.edits()
        after = edited(self.current.changed(merged_values(edit for edit in coming if edit.step <= step)), values)
        values = {path: after.value(path) for path in values}
        logged = (self.log.pop().set if self.log and self.log[-1].step == step else {}) | values
        earlier = merged_values(edit for edit in self.edits() if edit.step <= step)
        for path in values:
            if values[path] == (earlier[path] if path in earlier else self.experiment.value(path)):
                del logged[path]
        self.log += [Edit(step=step, set=logged)] if logged else []
        self.diverged, self.chunk, self._replay = "", 1, None
        self._part_seconds = 0.0
        if self.started:
            self._pending = deque(sorted([*self._pending, Edit(step=step, set=values)], key=lambda edit: edit.step))
            self._take_up_edits()

    def extend(self, values: Mapping[str, Any]) -> None:
        """Take up values that change nothing in the past, such as a person's next move. No edit is logged."""
        self.experiment, self._unedited = self.experiment.changed(values), self._unedited.changed(values)
        self._take_up(self.current.changed(values))
        self._replay = None

    @property
    def has_people(self) -> bool:
        return bool(self._example.loop.chairs)

    @property
    def waiting(self) -> bool:
        """Whether it cannot go on until a person moves."""
        return self.has_people and self.started and self._batches[0].loop.waiting() is not None

    def advance_to(self, step: int, progress: Callable[[int], None] = lambda step: None) -> None:
        """Run until `step` steps are done, the run diverges, or it must wait for a person."""
        if not self.started:
            self.prepare()
        self.recording.aim(step)
        if not self._unfinished:  # Such a chunk is still writing to the memory that there is.
            for recording in self.recording, self.watched:
                recording.reserve(step, self.workers)
        while self.step < step and not (self.diverged or self.waiting):
            self.advance_a_little(step * self.parts - self.done)
            progress(self.step)

    def advance_a_little(self, most: int, seconds: float = CHUNK_SECONDS) -> None:
        """Do as many parts as take about `seconds`, and at most `most`, ending on a whole step if it can.

        If the last chunk broke off, this goes on with that one.
        """
        self.prepare()
        self._work_on(self._unfinished or self._chunk(most, seconds), PATIENCE * seconds)

    def advance(self, parts: int) -> None:
        """Do `parts` parts of steps. A run that diverges stops after its last finite step."""
        self.prepare()
        self.finish_chunk()
        self._work_on(self._advancing(parts), math.inf)

    def finish_chunk(self) -> None:
        """Bring all the batches to the same part, and a fork to its place, as saving and editing need."""
        if self._unfinished:
            self._work_on(self._unfinished, math.inf)
        while self.done < self.owed and not self.waiting:
            self.advance_a_little(self.owed - self.done)

    def _work_on(self, work: Iterator[None], seconds: float) -> None:
        self._deadline, self._unfinished = time.perf_counter() + seconds, None
        try:
            for _ in work:
                self._unfinished = work
                break
        except Exception:
            with suppress(Exception):  # Some batches are ahead, and must not be saved or go on like that.
                self._go_back()
            raise

    def _chunk(self, most: int, seconds: float) -> Iterator[None]:
        work, before, checking = min(most, self.chunk), self.seconds, self._checking
        if work >= self.parts:
            work -= (self.done + work) % self.parts
        yield from self._advancing(work)
        # The check for divergence costs the same for any chunk, so a large state needs longer chunks.
        checking = self._checking - checking
        self._part_seconds = max(self.seconds - before - checking, 1e-9) / work
        self.chunk = max(min(int(max(seconds, 8 * checking) / self._part_seconds), max(16 * work, self.chunk)), 1)

    def _advancing(self, parts: int) -> Iterator[None]:
        """It yields where it breaks off, and the time until it goes on is not counted."""
        if self.done and not self.checkpoints and not self.seconds:
            self.checkpoints.take(self.done, super().state)  # A reopened run goes back to its file, not to its start.
        target, stride, before = self.done + parts, parts, self.seconds
        if self.has_people:
            stride = 1
        while self.done < target and not (self.diverged or self.waiting):
            room = min(len(self.recording.space()), len(self.watched.space()))
            stop = min(target, self.done + stride, min(self._next_edit(), self.step + room) * self.parts)
            wild = yield from self._play_recorded(stop - self.done)
            began = time.perf_counter()
            if wild:
                if stop <= (self.step + 1) * self.parts:
                    self.diverged, self.owed = self._divergence(), 0
                stride = max((stop - self.done) // 2, 1)
                self._go_back()
            else:
                for recording in self.recording, self.watched:
                    recording.keep(stop // self.parts - self.step, self._speed, self.workers)
                self.done = stop
                self._take_up_edits()
            self.seconds += time.perf_counter() - began
        if self.checkpoints.note_work(self.seconds - before) and not self.done % self.parts:
            self.checkpoints.take(self.done, super().state)

    def _play_recorded(self, work: int) -> Generator[None, None, bool]:
        """Do some parts in every batch, and give whether any has diverged."""
        rows, watched, wild = self.recording.space(), self.watched.space(), list[bool]()
        seconds = work * self._part_seconds
        workers = 1 if 0 < seconds < SHARED_SECONDS or not self.compiled else min(self.workers, len(self._batches))
        waiting = bundles(self._batches, workers, 0 if self.has_plugins or not self.compiled else seconds)
        self._faults = {}

        def play(batches: Sequence[Batch]) -> None:
            try:
                self._play_batches(batches, self.done % self.parts, work, rows, watched)
            except PluginError as fault:
                self._faults[batches[0].replicates.start] = str(fault)
            began = time.perf_counter()
            wild.extend(batch.diverged(self.compiled) for batch in batches)
            self._checking += (time.perf_counter() - began) / workers

        while True:
            began = time.perf_counter()
            share_out(np.errstate(all="ignore")(play), waiting, workers, self._deadline)
            self.seconds += time.perf_counter() - began
            if not waiting:
                return any(wild) or bool(self._faults)
            yield

    def _go_back(self) -> None:
        """Return to the end of the last recorded step, by replaying from a checkpoint or from the start."""
        target = self.step * self.parts
        if checkpoint := self.checkpoints.before(self.done):
            self.restore(checkpoint.done, checkpoint.state(self.experiment.replicates))
        else:
            self._start_again()
        self._play_to(target)
        self.checkpoints.take(self.done, super().state)

    def _divergence(self) -> str:
        if self._faults:
            fault = self._faults[min(self._faults)]
            return f"A plug-in failed in step {self.step + 1:,}, so the run stopped after step {self.step:,}. {fault}"
        advice = dict.fromkeys(learner.advice for learner in self.current.make_learners())
        return (
            f"The run diverged in step {self.step + 1:,}: its numbers grew without bound, "
            f"so it stopped after step {self.step:,}. {' '.join(advice)}"
        )

    def keep_the_past(self) -> None:
        """Keep checkpoints all along the way from now on, so that replays and forks are quick."""
        self.checkpoints.budget = self.budget // (2 if self.experiment.replicates < MANY else 4)

    def rewind(self, done: int) -> None:
        """Put on show the moment after `done` parts, or the present if the run has not got further."""
        self.rewound_to = done if done < max(self.done, self.owed) else None

    def replay(self) -> Replay:
        """The first replicate, to be taken to any earlier moment."""
        if self._replay is None or self._replay.tracer.watch != self.tracer.watch:
            self._replay = Replay(self, self.checkpoints)
        return self._replay

    def needs_replay(self) -> bool:
        """Whether the moment on show must be replayed: it is past, or the watched seat was not traced through it."""
        return self.rewound_to is not None or bool(self.done and self.tracer.watch and not self.tracer.account())

    def fork(self, afresh: bool = False) -> "Run":
        """A run of its own, with this one's past up to the moment on show, and none of its future.

        It may start at a checkpoint, or if `afresh` at the beginning, and then owes the rest of the way.
        """
        self.finish_chunk()
        done = self.shown
        twin = Run(self.experiment, self.name, compiled=self.compiled, budget=self.budget, workers=self.workers)
        twin.log = [edit for edit in self.log if edit.step <= -(-done // self.parts)]
        twin.tracer.turn_to(self.tracer.watch)
        twin.checkpoints.budget, twin.owed = self.checkpoints.budget, done
        recordings = (self.recording, twin.recording), (self.watched, twin.watched)
        if done == self.done and self.started and not afresh:
            twin.restore(done, self.state())
            twin.checkpoints, twin.diverged = self.checkpoints.up_to(done), self.diverged
            for old, new in recordings:
                new.copy(old)
            return twin
        twin.recording.aim(self.experiment.steps)
        cut = done // self.parts - done // self.parts % max(old.window for old, _ in recordings)
        checkpoint = self.checkpoints.before(cut * self.parts)
        if checkpoint and not afresh and all(old.can_cut(cut) for old, _ in recordings):
            twin.restore(checkpoint.done, checkpoint.state(self.experiment.replicates))
            twin.checkpoints = self.checkpoints.up_to(checkpoint.done)
            twin.prepare()
            twin._play_to(cut * self.parts)
            for old, new in recordings:
                new.copy(old, cut)
        return twin

    def moves_played(self) -> Changes:
        """People's moves, cut back to those that have been played."""
        self.finish_chunk()
        return self._batches[0].loop.played()

    def state(self) -> dict[str, Array]:
        self.finish_chunk()
        return super().state()

    def restore(self, done: int, state: State) -> None:
        """What is recorded is left alone."""
        self._unfinished = None
        super().restore(done, state)

    def digest(self) -> str:
        self.finish_chunk()
        return super().digest()
