"""Advances a page's runs side by side, at a pace, and describes them for the window. It needs no Qt."""

import time
from weakref import WeakKeyDictionary

from workbench.engine.glimpse import Glimpse, Onlooker
from workbench.engine.run import CHUNK_SECONDS, Run

NO_END = 2**62
SHORTEST_REST = 0.008


class Pacer:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.pace = 0.0
        """Steps a second; 0 is flat out."""
        self.end: int | None = None
        """The step at which to pause; None while paused."""
        self._due, self._clock = 0.0, 0.0
        self.summarising = False
        """Whether a view on show needs the means of the last tenth."""
        self._one_part = False
        self._onlookers: WeakKeyDictionary[Run, Onlooker] = WeakKeyDictionary()

    @property
    def _alive(self) -> list[Run]:
        return [run for run in self.runs if not run.diverged]

    @property
    def step(self) -> int:
        return min((run.step for run in self._alive or self.runs), default=0)

    def run_until(self, end: int) -> None:
        """The first step is due at once, unless its parts are to be watched."""
        self.end, self._clock, self._one_part = end, time.perf_counter(), False
        gradual = end > self.step + 1 and any(run.gradual for run in self.runs)
        self._due = min(run.done / run.parts for run in self.runs) if gradual else self.step + 1
        for run in self.runs:
            run.recording.aim(run.experiment.steps)

    def pause(self) -> None:
        self.end = None

    def run_a_part(self) -> None:
        self.run_until(self.step + 1)
        self._one_part = True

    def advance(self) -> float:
        """Do a chunk of the work that is due. Returns the seconds until more is."""
        runs, step, now = self._alive, self.step, time.perf_counter()
        if self.end is None or step >= self.end or not runs:
            self.end = None
            return 0
        # A run that cannot keep the pace is not made to catch up later.
        self._due = min(self._due + (now - self._clock) * self.pace, step + max(0.1 * self.pace, 2))
        self._clock = now
        goal = min(self.end, step + max(min(run.chunk // run.parts for run in runs), 1))
        due = self._due if self.pace else goal
        behind = False
        for run in runs:
            parts = min(goal * run.parts, int(due * run.parts) if run.gradual else int(due) * run.parts) - run.done
            if parts > 0 or self._one_part:
                run.advance_a_little(1 if self._one_part else parts, CHUNK_SECONDS / len(runs))
                behind |= run.done < int(due) * run.parts
        if any(run.diverged for run in runs) or self.step >= self.end or self._one_part:
            self.end = None
        if behind or not self.pace:
            return 0
        return (
            SHORTEST_REST if any(run.gradual for run in runs) else max((self.step + 1 - due) / self.pace, SHORTEST_REST)
        )

    def glimpse(self, run: Run, pictured: bool) -> Glimpse:
        if run not in self._onlookers:
            self._onlookers[run] = Onlooker(run)
        return self._onlookers[run].glimpse(run, pictured=pictured, summarised=self.summarising, exact=self.end is None)
