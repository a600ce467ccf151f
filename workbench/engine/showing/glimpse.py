"""Copies of what views show of a run."""

import math
from dataclasses import dataclass

from workbench.core.experiment import Edit, Experiment
from workbench.engine.batch import State
from workbench.engine.results.outline import Outline
from workbench.engine.results.recording import Band, Summary
from workbench.engine.run import Run
from workbench.engine.showing.tracing import Account


@dataclass(frozen=True)
class Glimpse:
    """A copy of what views show of one run."""

    name: str
    step: int
    part: int
    current: Experiment
    edits: list[Edit]
    state: State | None
    """The first replicate, for the run that the pictures show."""
    bands: tuple[Band, Band]
    """The series of all replicates, and those of single seats."""
    summary: Summary
    diverged: str
    reached: tuple[int, int] = (0, 0)
    """The step and part to which the run has got. While it is rewound, the bands and edits go on to there."""
    waiting: bool = False
    """Whether a person must move before it can go on."""
    account: Account | None = None
    """The last update of the watched seat."""


class Onlooker:
    """Follows a run, so that each glimpse costs only what is new since the last. It does not keep the run alive."""

    def __init__(self, run: Run) -> None:
        self._series, self._watched = Outline(run.recording), Outline(run.watched)
        self._bands = self._series.band(), self._watched.band()
        self._summary: Summary = {}

    def review(self, run: Run, *, summarised: bool = True, exact: bool = True) -> None:
        """Bring the curves up to date, and the summary if it is wanted. Glimpses show them as they then were."""
        self._bands = self._series.band(exact), self._watched.band(exact)
        self._summary = {}
        if summarised:
            past = run.rewound_to is not None
            self._summary = run.recording.summary(run.shown // run.parts) if past else self._series.summary(exact)

    def glimpse(self, run: Run, pictured: bool = True) -> Glimpse:
        step, part = divmod(run.shown, run.parts)
        past, state, account = run.rewound_to is not None, None, None
        if pictured and run.started:
            replay = run.replay() if run.needs_replay() and run.replay().stands_at(run.shown) else None
            if not past and run.done >= run.owed:
                state = run.first_replicate()
                account = replay.tracer.account() if replay and replay.agrees_with(run) else run.tracer.account()
            elif replay:
                state, account = replay.first_replicate(), replay.tracer.account()
        return Glimpse(
            run.name,
            step,
            part,
            run.values_at(step) if past else run.current,
            [edit for edit in run.edits() if edit.step * run.parts < max(run.done, run.owed) + run.parts],
            state,
            self._bands,
            self._summary,
            "" if past else run.diverged,
            divmod(max(run.done, run.owed), run.parts),
            not past and run.waiting,
            account,
        )


def glimpse(run: Run) -> Glimpse:
    """The moment on show, however long it takes to get there."""
    run.finish_chunk()
    if run.needs_replay():
        run.replay().approach(run.shown, math.inf)
    onlooker = Onlooker(run)
    onlooker.review(run)
    return onlooker.glimpse(run)
