"""Where an experiment stands in the window, and the changes to it that can be undone."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtGui import QUndoCommand

from workbench.core.experiment import Experiment
from workbench.core.views import Changes
from workbench.files.projects.page import Page

GLIDE_SECONDS = 0.7


@dataclass
class Standing:
    """The window's own account of a page, which may be a few commands ahead of the engine's."""

    page: Page
    draft: Experiment
    """The experiment with its live edits folded in: what Reset starts from."""
    values: list[Experiment]
    """Each variant, with the values now in force."""
    places: list[tuple[int, int]]
    """Each run's step and its part of the next, at the moment on show."""
    reached: list[tuple[int, int]]
    """The same for where each run has got to."""

    @classmethod
    def of(cls, page: Page) -> "Standing":
        places = [divmod(run.shown, run.parts) for run in page.runs]
        values = [run.values_at(step) for run, (step, _) in zip(page.runs, places, strict=True)]
        return cls(replace(page), page.draft(), values, places, list(places))

    @property
    def begun(self) -> bool:
        return any(place != (0, 0) for place in self.reached)

    def got_to(self, reached: list[tuple[int, int]]) -> None:
        self.places, self.reached = self.places if self.rewound else reached, reached

    @property
    def rewound(self) -> bool:
        return self.places != self.reached


class _Gliding(QUndoCommand):
    """Changes of one thing in quick succession, such as the drag of a slider, are undone as one."""

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self._when = time.monotonic()

    def id(self) -> int:
        return 1

    def _goes_on_with(self, other: "_Gliding") -> bool:
        soon = other.text() == self.text() and other._when - self._when < GLIDE_SECONDS
        self._when = other._when if soon else self._when
        return soon


Edits = tuple[Experiment, dict[int, Changes]]
"""A draft, and the new values for each run that they reach."""


class LiveEdit(_Gliding):
    """Undoing it is one more logged edit, back to the old values."""

    def __init__(self, what: str, old: Edits, new: Edits, apply: Callable[[Edits], None]) -> None:
        super().__init__(what)
        self._old, self._new, self._apply = old, new, apply

    def mergeWith(self, other: QUndoCommand) -> bool:
        def reach(edits: Edits) -> dict[int, set[str]]:
            return {run: set(values) for run, values in edits[1].items()}

        if isinstance(other, LiveEdit) and reach(other._new) == reach(self._new) and self._goes_on_with(other):
            self._new = other._new
            return True
        return False

    def redo(self) -> None:
        self._apply(self._new)

    def undo(self) -> None:
        self._apply(self._old)


class Restart(_Gliding):
    """Exchanges the runs on the bench for those that it holds."""

    def __init__(self, what: str, held: Standing, exchange: Callable[[Standing], Standing], glides: bool) -> None:
        super().__init__(what)
        self.held, self._exchange, self._glides = held, exchange, glides

    def mergeWith(self, other: QUndoCommand) -> bool:
        return isinstance(other, Restart) and other._glides and self._goes_on_with(other)

    def redo(self) -> None:
        self.held = self._exchange(self.held)

    undo = redo

    def memory(self) -> int:
        return sum(run.memory for run in self.held.page.runs if run.started)

    def shrink(self) -> None:
        """Keep only the settings and edits, from which running gives the same results again."""
        self.held = Standing.of(Page.begin(self.held.page.replayable()))
