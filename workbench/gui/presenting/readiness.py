"""Has every slide's models compiled before a class sees it."""

import time
from concurrent.futures import Future
from functools import partial
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QWidget

from workbench.engine.compiling.precompile import Compilers, start_compiling
from workbench.files.projects.page import Page
from workbench.gui.parts.widgets import column, described, label
from workbench.gui.presenting.deck import Deck

BRISK_MILLISECONDS, PATIENT_MILLISECONDS, LOOK_SECONDS = 10, 400, 0.02


class Readiness(QObject):
    """Further processes compile in the slides' order, and the engine's thread looks how far it has got."""

    changed = Signal()

    def __init__(self, deck: Deck) -> None:
        super().__init__(deck)
        self._deck, self._engine = deck, deck.document.engine
        self._ready: WeakSet[Page] = WeakSet()
        self._failed: WeakSet[Page] = WeakSet()
        self._looking: Future[tuple[list[Page], list[Page]]] | None = None
        self._compiler: Compilers | None = None
        self._compiling: list[Page] = []
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)
        deck.changed.connect(self._wake)
        self._engine.finished.connect(self._end_compiler, Qt.ConnectionType.DirectConnection)

    @property
    def pages(self) -> list[Page]:
        return [slide.page for slide in self._deck.slides if slide.page]

    @property
    def waiting(self) -> list[Page]:
        return [page for page in self.pages if page not in self._ready and page not in self._failed]

    def words(self) -> str:
        if waiting := len(self.waiting):
            return f"Preparing the experiments: {len(self.pages) - waiting} of {len(self.pages)} are ready."
        if failed := [str(k) for k, slide in enumerate(self._deck.slides, 1) if slide.page in self._failed]:
            return f"These slides could not be prepared, and will compile when shown: {', '.join(failed)}."
        return "Every slide is ready." if self._deck.slides else "There are no slides yet."

    def _wake(self) -> None:
        if self.waiting:
            self._timer.start(BRISK_MILLISECONDS)
        self.changed.emit()

    def _poll(self) -> None:
        if self._looking and self._looking.done():
            looking, self._looking = self._looking, None
            ready, failed = ([], self.waiting[:1]) if looking.exception() else looking.result()
            self._ready.update(ready)
            self._failed.update(failed)
            self._timer.setInterval(BRISK_MILLISECONDS if ready else PATIENT_MILLISECONDS)
            self.changed.emit()
        elif not self.waiting:
            self._timer.stop()
        elif not self._looking:
            self._looking = self._engine.send(partial(self._look, self.waiting))

    def _look(self, waiting: list[Page]) -> tuple[list[Page], list[Page]]:
        """The first pages that are ready, and any that the compiler has left undone."""
        ended = self._compiler is None or not self._compiler.at_work()
        deadline = time.perf_counter() + LOOK_SECONDS
        for number, page in enumerate(waiting):
            if all(run.is_ready() for run in page.runs):
                if time.perf_counter() > deadline:
                    return waiting[: number + 1], []
                continue
            if page in self._compiling and ended:
                self._compiling = []
                return waiting[:number], [page]
            if page not in self._compiling:
                self._end_compiler()
                self._compiling = waiting[number:]
                self._compiler = start_compiling(run.experiment for each in self._compiling for run in each.runs)
            return waiting[:number], []
        return waiting, []

    def _end_compiler(self) -> None:
        if self._compiler:
            self._compiler.end()


class WaitingRoom(QDialog):
    """It accepts by itself once every slide is ready."""

    def __init__(self, parent: QWidget, readiness: Readiness) -> None:
        super().__init__(parent)
        self.setWindowTitle("Preparing the slides")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._readiness = readiness
        self.words, self.bar = label(style="title"), described(QProgressBar(textVisible=False), "Progress")
        why = "Models are compiled once on each computer, in the order of the slides. The show then starts by itself."
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Start now", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        parts = self.words, self.bar, label(why, "muted", wrap=True), buttons
        self.setLayout(column(*parts, spacing=12, margins=(20, 18, 20, 16)))
        readiness.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        pages, waiting = len(self._readiness.pages), len(self._readiness.waiting)
        self.words.setText(self._readiness.words())
        self.bar.setRange(0, pages)
        self.bar.setValue(pages - waiting)
        if not waiting and self.isVisible():
            self.accept()
