"""The open project: its benches, its file, and whether anything is unsaved."""

import math
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QUndoGroup
from PySide6.QtWidgets import QApplication

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.engine.fitting.findings import Fit
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.disk import replacing
from workbench.files.experiment_file import write_experiment
from workbench.files.projects.page import Page
from workbench.files.projects.project import MOST_PAGES, Project
from workbench.files.projects.project_file import Parcel, stamp_of
from workbench.files.projects.saved_pages import Still
from workbench.files.projects.slides import Slide
from workbench.files.tables.csv_export import write_csv
from workbench.files.tables.table_export import write_predictions
from workbench.gui.rescue.mishaps import unexpected
from workbench.gui.state.bench import Bench
from workbench.gui.state.engine_thread import EngineThread

T = TypeVar("T")


PARTS = [part.name for part in fields(Project) if part.name != "pages"]


class ChangedOnDisk(Exception):
    """Saving would replace what another window or program has written."""


class Document(QObject):
    """It has a project's parts as its own attributes, but a bench in place of each page."""

    changed = Signal()
    """Its name, its experiments' titles, or whether it is saved."""
    taken_up = Signal()
    """Another project is open."""

    active: int
    notes: str
    slides: list[Slide]
    """Never changed in place."""
    fits: list[Fit]
    sweeps: list[Sweep]
    shown_sweep: int | None

    def __init__(self, engine: EngineThread) -> None:
        super().__init__()
        self.engine = engine
        self.benches: list[Bench] = []
        self.undo = QUndoGroup(self)
        self.busy = self._unsaved = False
        self.revision = 0
        """It grows whenever there is something new to save."""
        self.stamp = ""
        """Of its file, when that was last opened or saved here."""
        self.take_up(Project(), None)

    @property
    def unsaved(self) -> bool:
        return self._unsaved

    @unsaved.setter
    def unsaved(self, unsaved: bool) -> None:
        self._unsaved, self.revision = unsaved, self.revision + unsaved

    @property
    def bench(self) -> Bench | None:
        return self.benches[self.active] if self.benches else None

    def touch(self) -> None:
        known, self.unsaved = self.unsaved, True
        if not known:
            self.changed.emit()

    def wait_for(self, job: Callable[[], T]) -> T:
        """Have the engine's thread do a job between chunks. Meanwhile the window paints, but takes no input."""
        result = self.engine.send(job)
        QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            self.wait_until(result.done, QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        finally:
            QApplication.restoreOverrideCursor()
        return result.result()

    def wait_until(self, done: Callable[[], bool], events: QEventLoop.ProcessEventsFlag) -> None:
        """Keep the window going, with the document busy. One wait may come inside another."""
        loop, timer = QEventLoop(), QTimer(interval=5)
        timer.timeout.connect(lambda: loop.quit() if done() else None)
        timer.start()
        was_busy, self.busy = self.busy, True
        try:
            loop.exec(events)
        finally:  # An error in painting comes out of the loop.
            self.busy = was_busy
            timer.stop()

    def take_up(self, project: Project, path: Path | None) -> None:
        """Put another project in place of this one."""
        while self.benches:
            self._drop(0)
        for page in project.pages:
            self._hold(page)
        for name in PARTS:
            setattr(self, name, copy(getattr(project, name)))
        self.path, self.unsaved = path, False
        self.taken_up.emit()
        self.changed.emit()

    def add(self, experiment: Experiment | Page) -> Bench:
        if len(self.benches) >= MOST_PAGES:
            raise InputError(f"A project holds at most {MOST_PAGES} experiments. Close one, or start a new project.")
        bench = self._hold(experiment if isinstance(experiment, Page) else Page.begin(experiment))
        self.active, self.unsaved = len(self.benches) - 1, self.unsaved or self.path is not None
        self.changed.emit()
        return bench

    def remove(self, number: int) -> None:
        self._drop(number)
        self.active = max(self.active - (number <= self.active), 0)
        self.unsaved = True
        self.changed.emit()

    def _hold(self, page: Page) -> Bench:
        bench = Bench(page, self.engine)
        bench.touched.connect(self.touch)
        bench.restarted.connect(self.changed)
        self.undo.addStack(bench.undo)
        self.benches.append(bench)
        return bench

    def _drop(self, number: int) -> None:
        bench = self.benches.pop(number)
        self.undo.removeStack(bench.undo)
        bench.release()

    def project(self) -> Project:
        """Its pages belong to the engine's thread."""
        return Project([bench.page for bench in self.benches], **{name: copy(getattr(self, name)) for name in PARTS})

    def parceller(self, most_bytes: float, spoiled: list[str]) -> Callable[[], Parcel]:
        """A command for the engine. The titles of experiments that an error has spoiled are added to `spoiled`."""
        return partial(Parcel, self.project(), partial(_still, most_bytes, spoiled))

    def save(self, path: Path, over_anything: bool = False) -> list[str]:
        """Gives the titles of any experiments whose state was spoiled by an error, and so was left out."""
        bench, studies, spoiled = self.bench, self._studies(), list[str]()
        parcel, guarded = self.parceller(math.inf, spoiled), path == self.path and not over_anything

        def write() -> tuple[str, list[tuple[int, int]]]:
            with replacing(path) as file:
                parcel().write(file)
                if guarded and stamp_of(path) not in ("", self.stamp):
                    raise ChangedOnDisk
            return stamp_of(path), [divmod(run.done, run.parts) for run in bench.page.runs] if bench else []

        self.stamp, places = self.wait_for(write)
        if bench:
            bench.now.got_to(places)  # Only steps after these are unsaved.
        self.path, self.unsaved = path, bool(bench and bench.running) or self._studies() != studies
        self.changed.emit()
        return spoiled

    def _studies(self) -> object:
        """Fits and sweeps go on during a save, and what they find meanwhile is not in the file."""
        return list(self.fits), [sweep.results.done for sweep in self.sweeps]

    def export_predictions(self, path: Path) -> None:
        page = self.benches[self.active].page
        self.wait_for(lambda: write_predictions(page.run(), path))

    def export(self, path: Path, watched: bool = False) -> None:
        """The active experiment to a .toml file, or its active run's series to a .csv file."""
        page = self.benches[self.active].page
        if path.suffix.lower() == ".toml":
            self.wait_for(lambda: write_experiment(page.replayable(), path))
        else:
            self.wait_for(lambda: write_csv(page.run().watched if watched else page.run().recording, path))


def _still(most_bytes: float, spoiled: list[str], page: Page) -> Still:
    """Of a page that is too large to copy, or that cannot be copied, the settings, edits and curves are saved."""
    if sum(run.state_bytes for run in page.runs if run.started) <= most_bytes:
        try:
            return Still(page)
        except Exception as error:
            unexpected(error)
            spoiled.append(page.experiment.title)
    with suppress(Exception):
        page = replace(page, kept=page.kept_with_curves("as far as it had got"))
    return Still(page, bare=True)
