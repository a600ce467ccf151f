"""Keeps a copy of unsaved work, and offers the copies that a crash or a power cut has left."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDateTime, QObject, QTimer

from workbench.core.errors import InputError
from workbench.files.projects.project_file import Parcel, read_project
from workbench.gui.parts import widgets
from workbench.gui.parts.banner import Offer
from workbench.gui.rescue.copies import Copy, Origin, orphans

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow

LOOK_MILLISECONDS = 1000
REST_SECONDS, REST_RATIO, BYTES_A_SECOND = 10, 20, 2**20
"""After a copy, it rests for the longest of: so many seconds, so many times what it took, and a second a megabyte."""
MOST_STATE_BYTES = 2**27
"""Copying more would hold the run up, so of a larger experiment it keeps the settings, the edits and the curves."""


class Autosave(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self.copy, self.offer, self.warning = Copy(), Offer(window, "Recovery"), Offer(window, "Autosave", alarm=True)
        self.writing: Future[float] | None = None
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._copied: tuple[int, str] | None = None
        """The document's revision and stamp, as the copy has them."""
        self._due, self._failing = 0.0, False
        self.menu = window.menus.file.addMenu("Reco&ver unsaved work")
        window.menus.file.insertMenu(window.menus.recent.menuAction(), self.menu)
        self.menu.aboutToShow.connect(self.fill_menu)
        self.timer = QTimer(self, interval=LOOK_MILLISECONDS)
        self.timer.timeout.connect(self.look)
        self.timer.start()
        self._document.taken_up.connect(self.hurry)
        window.closed.connect(self._stop)
        QTimer.singleShot(0, self, self._offer_newest)

    def hurry(self) -> None:
        """Make the next copy without resting first."""
        self._due = 0.0

    def look(self) -> None:
        """Bring the copy into line with the document."""
        document = self._document
        if document.busy or (self.writing and not self.writing.done()):
            return
        if self.writing:
            written, self.writing = self.writing, None
            self._note(written)
        if not document.unsaved:
            if self._copied:
                self._writer.submit(self.copy.remove)
            self._copied, self._due = None, 0.0
        elif self._copied != (now := (document.revision, document.stamp)):
            older_than_the_file = self._copied and self._copied[1] != document.stamp
            if older_than_the_file or time.monotonic() >= self._due:
                self._copied = now
                parcel = document.engine.send(document.parceller(MOST_STATE_BYTES, []))
                self.writing = self._writer.submit(_write, self.copy, parcel, self._origin())

    def _origin(self) -> Origin:
        document = self._document
        titles = (bench.experiment.title for bench in document.benches)
        title = document.path.name if document.path else next(titles, "") or "Untitled"
        return Origin(title=" ".join(title[:80].split()), path=str(document.path or ""), stamp=document.stamp)

    def _note(self, written: Future[float]) -> None:
        self._due, failing, self._failing = time.monotonic() + REST_SECONDS, self._failing, bool(written.exception())
        if not (error := written.exception()):
            self._due = time.monotonic() + written.result()
            self.warning.hide()
            return
        self._copied = -1, self._document.stamp
        if not failing:
            text = f"Unsaved work is not being backed up, so save it yourself. {error}"
            self.warning.make(text, {"Save": self._window.files.save})
            if not isinstance(error, InputError):
                raise error

    def _stop(self) -> None:
        """The work has been saved, or given up."""
        self.timer.stop()
        self._writer.shutdown()
        self.copy.remove()
        self.copy.release()

    def _offer_newest(self) -> None:
        if not (found := orphans()):
            self.offer.hide()
            return
        (copy, made), others = found[0], f" File ▸ Recover unsaved work has {len(found) - 1} more." * (len(found) > 1)
        choices: dict[str, Callable[[], object]] = {
            "Recover": partial(self.recover, copy),
            "Later": self.offer.hide,
            "Delete…": partial(self.delete, copy),
        }
        self.offer.make(f"Unsaved work was found: {_named(copy, made)}.{others}", choices)

    def fill_menu(self) -> None:
        self.menu.clear()
        for copy, made in orphans():
            self.menu.addAction(widgets.unmarked(_named(copy, made)), partial(self.recover, copy))
        if self.menu.isEmpty():
            self.menu.addAction("There is none").setEnabled(False)

    def recover(self, copy: Copy) -> None:
        """The copy becomes this window's own, and so stays until the work is saved or given up."""
        self._window.files.attempt("recover the work", partial(self._recover, copy))
        if copy is not self.copy:
            copy.release()
        self._offer_newest()

    def _recover(self, copy: Copy) -> None:
        document = self._document
        if not (copy.claim() and copy.path.exists()):
            raise InputError("Another window has already recovered it.")
        project, origin = document.wait_for(partial(read_project, copy.path)), copy.origin()
        if self._window.files.may_drop_work():
            document.take_up(project, Path(origin.path) if origin.path else None)
            document.stamp = origin.stamp
            document.touch()
            self._writer.submit(self.copy.remove)
            self._writer.submit(self.copy.release)
            self.copy, self._copied = copy, (document.revision, document.stamp)
            self._window.show_bench()

    def delete(self, copy: Copy) -> None:
        question = f"Delete the unsaved work in “{copy.origin().title}” for good?"
        if widgets.agrees(self._window, "Unsaved work", question):
            copy.claim()
            copy.remove()
            copy.release()
            self._offer_newest()


def _write(copy: Copy, parcel: Future[Parcel], origin: Origin) -> float:
    """Gives the seconds to rest."""
    taken = parcel.result()
    began = time.thread_time()
    copy.write(taken, origin)
    return max(REST_SECONDS, REST_RATIO * (time.thread_time() - began), copy.path.stat().st_size / BYTES_A_SECOND)


def _named(copy: Copy, made: float) -> str:
    return f"“{copy.origin().title}”, from {QDateTime.fromSecsSinceEpoch(int(made)).toString('d MMMM, HH:mm')}"
