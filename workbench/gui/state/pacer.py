"""Advances a page's runs side by side, at a pace, and describes them for the window. It needs no Qt."""

import math
import time
from collections import deque
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from workbench.engine.replay import Replay
from workbench.engine.run import Run
from workbench.engine.showing.glimpse import Glimpse, Onlooker
from workbench.engine.workers import cores, share_out

NO_END = 2**62
FRAME_SECONDS, CHUNK_SECONDS, SHORTEST_CHUNK = 0.0155, 0.014, 0.008
"""A chunk is as much shorter than a frame as it takes for each frame to find something new."""
SHORTEST_REST, LONGEST_REST, CATCHING_SECONDS = 0.008, 0.25, 0.05
CURVES_SHARE, STALEST_CURVES = 0.02, 0.1
"""The part of a flat-out run's time that its curves may take, unless they would then lag by more seconds than this."""


class Pacer:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.workers = cores()
        """Variants get a thread each, and share any more among their replicates."""
        self.pace = 0.0
        """Steps a second; 0 is flat out."""
        self.end: int | None = None
        """The step at which to pause; None while paused."""
        self._due = self._clock = self._review_at = 0.0
        self.summarising = False
        """Whether a view on show needs the means of the last tenth."""
        self.missed = False
        """Whether a replay has just failed to arrive at the run's own state."""
        self._one_part, self._chunk_seconds = False, CHUNK_SECONDS
        self._onlookers: WeakKeyDictionary[Run, Onlooker] = WeakKeyDictionary()

    def take_up(self, runs: list[Run]) -> None:
        self.runs, self.end, self.missed = runs, None, False
        for run in runs:
            run.keep_the_past()

    @property
    def _alive(self) -> list[Run]:
        return [run for run in self.runs if not run.diverged or run.rewound_to is not None]

    @property
    def step(self) -> int:
        return min((run.shown // run.parts for run in self._alive or self.runs), default=0)

    @property
    def waiting(self) -> bool:
        return any(run.rewound_to is None and run.waiting for run in self.runs)

    def run_until(self, end: int) -> None:
        """The first step is due at once, unless its parts are to be watched."""
        self.end, self._clock, self._one_part = end, time.perf_counter(), False
        gradual = end > self.step + 1 and any(run.gradual for run in self.runs)
        self._due = min(run.shown / run.parts for run in self.runs) if gradual else self.step + 1
        for run in self.runs:
            run.recording.aim(run.experiment.steps)

    def pause(self) -> None:
        self.end = None

    def give_up(self) -> None:
        """After an error, want nothing that would meet it again."""
        self.end = None
        for run in self.runs:
            run.rewound_to, run.owed = None, 0

    def run_a_part(self) -> None:
        self.run_until(self.step + 1)
        self._one_part = True

    def rewind(self, step: int) -> None:
        """Pause, and show the moment after `step` steps, as far as the runs have got."""
        self.end = None
        for run in self.runs:
            run.rewind(step * run.parts)

    def catch_up(self, pictured: Run) -> bool:
        """Work a little towards the moment on show, for a fork or a replay. True if there was anything to do."""
        if owing := [run for run in self.runs if run.done < run.owed and not run.waiting]:
            for run in owing:
                run.advance_a_little(run.owed - run.done, CATCHING_SECONDS / len(owing))
            return True
        if self.end is not None and pictured.rewound_to is None:
            return False
        if not pictured.needs_replay() or pictured.replay().stands_at(pictured.shown):
            return False
        pictured.replay().approach(pictured.shown, CATCHING_SECONDS)
        return True

    def advance(self, pictured: Run) -> float:
        """Do a chunk of the work that is due. Returns the seconds until more is."""
        runs, step, now = self._alive, self.step, time.perf_counter()
        if self.end is None or step >= self.end or not runs:
            self.end = None
            return 0
        # A run that cannot keep the pace is not made to catch up later.
        self._due = min(self._due + (now - self._clock) * self.pace, step + max(0.1 * self.pace, 2))
        late = min(now - self._clock - FRAME_SECONDS, FRAME_SECONDS / 2)
        self._chunk_seconds = min(max(self._chunk_seconds - late / 8, SHORTEST_CHUNK), CHUNK_SECONDS)
        self._clock = now
        movers: Sequence[Run | Replay] = runs if pictured.rewound_to is None else [pictured.replay()]
        goal = min(self.end, step + max(min(each.chunk // each.parts for each in movers), 1))
        due = self._due if self.pace else goal
        lagging: list[bool] = []
        together = 1 if any(run.has_people or run.has_plugins or not run.compiled for run in runs) else self.workers
        rounds = math.ceil(len(runs) / together)

        def move(run: Run) -> None:
            nonlocal goal
            parts = min(goal * run.parts, int(due * run.parts) if run.gradual else int(due) * run.parts) - run.shown
            # Past the time for a chunk, the other runs wait for the next, so that a command need not.
            if self._one_part or (parts > 0 and time.perf_counter() < now + CATCHING_SECONDS):
                run.workers = max(self.workers // min(together, len(runs)), 1)
                self._move(run, 1 if self._one_part else parts, run is pictured, self._chunk_seconds / rounds)
            if run.rewound_to is None and run.waiting:
                goal = min(goal, run.step)  # The others keep in step with a person.
            lagging.append(run.shown < min(int(due), goal if self.waiting else NO_END) * run.parts)

        share_out(move, deque(sorted(runs, key=lambda run: not run.has_people)), together, math.inf)
        behind = any(lagging)
        self.catch_up(pictured)
        stopped = self.missed or any(run not in self._alive for run in runs)
        if stopped or self.step >= self.end or self._one_part:
            self.end = None
        if self.waiting and not behind:
            return LONGEST_REST
        if behind or not self.pace:
            return 0
        return (
            SHORTEST_REST if any(run.gradual for run in runs) else max((self.step + 1 - due) / self.pace, SHORTEST_REST)
        )

    def _move(self, run: Run, parts: int, pictured: bool, seconds: float) -> None:
        if run.rewound_to is None:
            run.advance_a_little(parts, seconds)
            return
        run.rewind(run.shown + parts)
        if pictured and run.rewound_to is None:
            run.finish_chunk()
            self.missed = not run.replay().agrees_with(run)

    def glimpses(self, pictured: Run) -> list[Glimpse]:
        """One for each run. Flat out, costly curves are brought up to date less often than pictures."""
        for run in self.runs:
            if run not in self._onlookers:
                self._onlookers[run] = Onlooker(run)
        exact, began = self.end is None or self.waiting, time.perf_counter()

        def review(run: Run) -> None:
            self._onlookers[run].review(run, summarised=self.summarising and run is pictured, exact=exact)

        if exact or self.pace or began >= self._review_at:
            share_out(review, deque(self.runs), self.workers, math.inf)
            self._review_at = began + min((time.perf_counter() - began) / CURVES_SHARE, STALEST_CURVES)
        return [self._onlookers[run].glimpse(run, run is pictured) for run in self.runs]
