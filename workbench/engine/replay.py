"""The past of a run, as pictures show it."""

import math
import time

from workbench.engine.checkpoints import Checkpoint, Checkpoints
from workbench.engine.course import Course


class Replay(Course):
    """A run's first replicate, played again alone. No result depends on the batch, so it goes the very same way."""

    def __init__(self, run: Course, checkpoints: Checkpoints) -> None:
        super().__init__(run.experiment, run._example, [run._spans[0][:1]], run.compiled)
        self.log = run.log
        self.tracer.turn_to(run.tracer.watch)
        self.chunk = 1
        """How many parts take about a hundredth of a second."""
        self._given = checkpoints
        self._own = Checkpoints(checkpoints.budget // 2, sum(run._example.store.sizes))
        """For stretches that the run has none of, as when it comes from a file."""

    def agrees_with(self, run: Course) -> bool:
        """Whether it arrives at the run's own state, as it may not if another machine made that."""
        self.approach(run.done, math.inf)
        own, theirs = self.first_replicate(), run.first_replicate()
        return all(own[name].tobytes() == theirs[name].tobytes() for name in own)

    def _before(self, done: int) -> Checkpoint | None:
        known = filter(None, (each.before(done) for each in (self._given, self._own)))
        return max(known, key=lambda each: each.done, default=None)

    def stands_at(self, done: int) -> bool:
        return self.started and self.done == done

    def approach(self, done: int, seconds: float) -> bool:
        """Work for about `seconds` towards the moment after `done` parts. True once it is there."""
        deadline = time.perf_counter() + seconds
        self.prepare()
        if self.done == done:
            return True
        nearest = self._before(done)
        if nearest and self.tracer.watch:  # Some learners update rarely, so their last trace needs a longer run-up.
            nearest = self._before(nearest.done - 1)
        if nearest and not nearest.done <= self.done <= done:
            self.restore(nearest.done, nearest.state(1))
        elif self.done > done:
            self._start_again()
        while self.done < done:
            began, work = time.perf_counter(), min(self.chunk, done - self.done)
            self._play_to(self.done + work)
            spent = time.perf_counter() - began
            self.chunk = max(min(int(work * 0.01 / spent), max(16 * work, self.chunk)), 1)
            if self._own.note_work(spent):
                self._own.take(self.done, self.state)
            if began + spent > deadline:
                break
        return self.done == done
