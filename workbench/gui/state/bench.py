"""One experiment as the window works on it. Every control acts through this."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from workbench.core.experiment import Experiment
from workbench.core.views import Changes
from workbench.engine.editing import NeedsRestart, edited
from workbench.engine.results.kept import Kept
from workbench.engine.seating.reseating import with_values
from workbench.engine.seating.seat_taking import without_moves
from workbench.files.projects.page import Page
from workbench.gui.state.engine_thread import EngineThread, Snapshot
from workbench.gui.state.history import Edits, LiveEdit, Restart, Standing
from workbench.gui.state.pacer import NO_END

STORY_SECONDS = 20
UNDO_BYTES = 2**27
"""The memory for old runs that Undo can bring back whole. The latest is kept, whatever its size."""


MISSED = (
    "The replay did not arrive at the saved state, as can happen on another computer or version. "
    "The saved run stays as a faint curve, and this one goes on as a branch."
)


class Bench(QObject):
    restarted = Signal()
    """There are other runs, or another is the active one."""
    edited = Signal()
    kept_changed = Signal()
    touched = Signal()
    """There is something new to save."""
    said = Signal(str)

    def __init__(self, page: Page, engine: EngineThread) -> None:
        super().__init__()
        self.page, self.engine = page, engine
        """The page belongs to the engine's thread."""
        self.now = Standing.of(page)
        self.undo = QUndoStack(self)
        self.undo.setUndoLimit(200)
        self.running = False
        self._shown_at = 0

    @property
    def experiment(self) -> Experiment:
        return self.now.draft

    @property
    def active(self) -> int:
        return self.now.page.active

    @property
    def settings(self) -> Experiment:
        """The active variant, with the values in force."""
        return self.now.values[self.active]

    @property
    def step(self) -> int:
        return self.now.places[self.active][0]

    @property
    def pace(self) -> float:
        return max(self.experiment.steps / STORY_SECONDS, 1) if self.experiment.pace is None else self.experiment.pace

    def show(self) -> None:
        """Hand the runs to the engine, paused."""
        self.running = False
        parts = vars(self.now.page).copy()

        def turn() -> None:
            """In one command, or the engine could look for the new active variant among the old runs."""
            vars(self.page).update(parts)
            self.engine.show_page(self.page)

        self.engine.tell(turn)
        self._shown_at = self.engine.sent

    def release(self) -> None:
        """Let go of the results for good. Its widgets may linger in cycles, and must not hold them."""
        self.undo.clear()
        self.engine.tell(self.now.page.runs.clear)
        self.deleteLater()

    def _update_page(self) -> None:
        self.engine.tell(partial(vars(self.page).update, vars(self.now.page).copy()))

    def follow(self, snapshot: Snapshot) -> bool:
        """Catch up with the engine. False if the snapshot is of runs that have been put away."""
        if snapshot.commands < self._shown_at:
            return False
        if (reached := [run.reached for run in snapshot.runs]) != self.now.reached:
            self.now.got_to(reached)
            self.touched.emit()
        if snapshot.commands == self.engine.sent:
            self.running = snapshot.running
            self.now.places = [(run.step, run.part) for run in snapshot.runs]
            settled = self.now.rewound or all(edit.step <= run.step for run in snapshot.runs for edit in run.edits[-1:])
            values = [run.current for run in snapshot.runs]
            if settled and snapshot.runs[snapshot.active].state and values != self.now.values:
                self.now.values = values  # The experiment scheduled an edit, or another moment is on show.
                self.edited.emit()
            if snapshot.missed:
                self._branch(afresh=True)
                self.said.emit(MISSED)
                return False
        return True

    def run(self) -> None:
        """Go on to the last step, or without end once that is passed."""
        pacer, pace, last = self.engine.pacer, self.pace, self.experiment.steps

        def go() -> None:
            pacer.pace = pace
            pacer.run_until(last if pacer.step < last else NO_END)

        self.running = True
        self.engine.tell(go)

    def hurry(self) -> None:
        """Go flat out to the last step, and no further."""
        pacer, last = self.engine.pacer, self.experiment.steps

        def go() -> None:
            pacer.pace = 0
            pacer.run_until(last)

        self.running = True
        self.engine.tell(go)

    def pause(self) -> None:
        self.running = False
        self.engine.tell(self.engine.pacer.pause)

    def summarise(self, wanted: bool) -> None:
        if wanted or self.engine.pacer.summarising:
            self.engine.tell(partial(setattr, self.engine.pacer, "summarising", wanted))

    def step_once(self) -> None:
        self.step_on(1)

    def step_on(self, steps: int) -> None:
        self.engine.tell(lambda: self.engine.pacer.run_until(self.engine.pacer.step + steps))

    def step_a_part(self) -> None:
        self.engine.tell(self.engine.pacer.run_a_part)

    def rewind(self, step: int) -> None:
        """Pause, and show the moment after `step` steps, or else the furthest that there is."""
        self.running = False
        self.now.places = [min((step, 0), reached) for reached in self.now.reached]
        self.engine.tell(partial(self.engine.pacer.rewind, step))

    def _branch(self, afresh: bool = False) -> None:
        """Go on from the moment on show, with a future of its own."""
        running = self.running
        self.pause()
        self._take_up(self.engine.send(partial(self.page.branch, afresh)).result(), "Branch", glides=False)
        if running:
            self.run()

    def extend(self, values: Changes) -> None:
        """Give the active run values that change nothing up to the moment on show, such as a person's next move."""
        if self.now.rewound:
            self._branch()
        now, name = self.now, self.experiment.variant_names()[self.active]
        now.draft = now.draft.changed_in(name, values)
        now.page.experiment = now.page.experiment.changed_in(name, values)
        now.values[self.active] = self.settings.changed(values)
        self._update_page()
        self.engine.tell(partial(now.page.run().extend, values))
        self.touched.emit()

    @property
    def kept(self) -> list[Kept]:
        return self.now.page.kept

    def set_kept(self, kept: Sequence[Kept]) -> None:
        self.now.page.kept = list(kept)
        self._update_page()
        self.touched.emit()
        self.kept_changed.emit()

    def replace(self, experiment: Experiment, what: str, active: int) -> None:
        """Begin another experiment in this one's place."""
        self._take_up(replace(Page.begin(experiment), active=active), what, glides=False)

    def reset(self) -> None:
        self._restart(self.experiment, "Reset", glides=False)

    def relabel(self, **values: Any) -> None:
        """Change what no result depends on: the pace, the last step, the views or the pinned controls."""
        Experiment.read(self.experiment.plain() | values)
        values.setdefault("pace", self.pace)
        self.now.draft = self.now.draft.model_copy(update=values)
        self.now.page.experiment = self.now.page.experiment.model_copy(update=values)
        self._update_page()
        if self.running:
            self.engine.tell(partial(self._retime, self.pace, self.experiment.steps))
        self.touched.emit()

    def _retime(self, pace: float, last: int) -> None:
        """A command. Only the engine knows whether the run has just paused at its last step, and must stay there."""
        pacer = self.engine.pacer
        if pacer.end is not None:
            pacer.pace = pace
            pacer.run_until(last if pacer.step < last else NO_END)

    def choose_variant(self, number: int) -> None:
        self.now.page.active = number
        self._update_page()
        self.restarted.emit()

    def change(self, values: Changes, what: str) -> None:
        """Apply new values live if they allow it, and otherwise restart. An InputError leaves all as it was."""
        now, names = self.now, self.experiment.variant_names()
        values = with_values(self.settings, values)
        if values.keys() & {"learners", "environment"}:
            self._begin_again(self._rearranged(values), what)
            return
        draft = now.draft.changed_in(names[self.active], values)
        if now.rewound and _is_live(self.settings, values):
            self._branch()
            now = self.now
            draft = now.draft.changed_in(names[self.active], values)
        reached = [
            k for k, name in enumerate(names) if k == self.active or draft.variant(name) != now.draft.variant(name)
        ]
        if not (self.running or now.begun) or not all(_is_live(now.values[k], values) for k in reached):
            self._begin_again(draft, what)
            return
        old = {k: {path: now.values[k].value(path) for path in values} for k in reached}
        self.undo.push(LiveEdit(what, (now.draft, old), (draft, dict.fromkeys(reached, values)), self._edit))

    def _rearranged(self, values: Changes) -> Experiment:
        """With other models, the variants, the scheduled edits and the description no longer hold."""
        alone = self.settings.changed(values)
        world, learners = alone.make_environment(), list(dict.fromkeys(each.title for each in alone.make_learners()))
        title = f"{world.title}: {', '.join(learners[:2])}{'…' * (len(learners) > 2)}"
        kept = {"pace": self.pace, "steps": self.experiment.steps, "views": [], "pinned": []}
        return alone.model_copy(update={"title": title, "about": world.summary(), "expected": None} | kept)

    def _begin_again(self, draft: Experiment, what: str) -> None:
        begun, resume = self.now.begun, self.running or self.step >= self.experiment.steps > 0
        self._restart(draft, what, glides=True)
        if resume:
            self.run()
        if begun:
            self.said.emit(
                f"{what}: this change needs a restart, so the run began again. Undo brings the old run back."
            )

    def _restart(self, draft: Experiment, what: str, glides: bool) -> None:
        page = Page.begin(without_moves(draft))
        page.active = min(self.active, len(page.runs) - 1)
        self._take_up(page, what, glides)

    def _take_up(self, page: Page, what: str, glides: bool) -> None:
        self.undo.push(Restart(what, Standing.of(page), self._exchange, glides))
        held = 0
        for k in reversed(range(self.undo.count() - 1)):
            if isinstance(command := self.undo.command(k), Restart):
                held += (size := command.memory())
                if size and held > UNDO_BYTES:
                    command.shrink()

    def _exchange(self, standing: Standing) -> Standing:
        old, self.now = self.now, standing
        # Faint futures belong to their runs. What the user chose to keep stays, whichever runs are on the bench.
        chosen = [each for each in old.page.kept if not each.faint]
        standing.page.kept = chosen + [each for each in standing.page.kept if each.faint]
        self.show()
        self.touched.emit()
        self.restarted.emit()
        self.kept_changed.emit()
        return old

    def _edit(self, edits: Edits) -> None:
        now, (draft, changes) = self.now, edits
        if now.rewound:  # Undo and Redo act on the present.
            self.rewind(NO_END)
        now.draft = draft.model_copy(
            update={name: getattr(now.draft, name) for name in ("pace", "steps", "views", "pinned")}
        )
        for k, values in changes.items():
            now.values[k] = now.values[k].changed(values)
            self.engine.tell(partial(now.page.runs[k].edit, values))
        self.touched.emit()
        self.edited.emit()


def _is_live(settings: Experiment, values: Changes) -> bool:
    try:
        edited(settings, values)
    except NeedsRestart:
        return False
    return True
