"""The main window: the gallery, and a tab for each of the project's experiments."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QPlainTextEdit, QStackedWidget, QTabBar, QWidget

from workbench.core.experiment import Experiment
from workbench.core.showing import palette
from workbench.engine.workers import end_threads
from workbench.files import gallery
from workbench.files.projects.page import Page
from workbench.gui.comparing import Comparing
from workbench.gui.explain import Explaining
from workbench.gui.filing.figures import Figures
from workbench.gui.filing.file_actions import FileActions
from workbench.gui.fit.fitting import Fitting
from workbench.gui.focus import order_tab_stops
from workbench.gui.gallery_page import GalleryPage
from workbench.gui.help import Help
from workbench.gui.menus import Menus
from workbench.gui.parts import theme, widgets
from workbench.gui.parts.tools import Narrowing
from workbench.gui.plugins import Plugins
from workbench.gui.presenting.presenter import Presenter
from workbench.gui.rescue.autosave import Autosave
from workbench.gui.rescue.mishaps import Mishaps
from workbench.gui.seat.taking import SeatTaking
from workbench.gui.state.document import Document
from workbench.gui.state.engine_thread import EngineThread
from workbench.gui.sweep.sweeps import Sweeps

if TYPE_CHECKING:
    from workbench.gui.workspace import Workspace


class MainWindow(QMainWindow):
    workspace_shown = Signal(object)
    """A new workspace is on screen. Whatever is put in it goes when it does."""
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        theme.apply(_chosen_theme())
        self.engine = EngineThread()
        self.document = Document(self.engine)
        self.files = FileActions(self, self.document, self.show_bench)
        self.workspace: Workspace | None = None
        self.sheets: list[QWidget] = []
        """Further tabs, after the experiments'. Each has its window title, and its cross calls its `close`."""

        self.tabs = QTabBar(expanding=False, drawBase=False, tabsClosable=True, elideMode=Qt.TextElideMode.ElideRight)
        self.tabs.setAccessibleName("Experiments")
        self.tabs.addTab("Gallery")
        for side in QTabBar.ButtonPosition:
            self.tabs.setTabButton(0, side, None)
        self.tabs.currentChanged.connect(self._turn_to)
        self.tabs.tabCloseRequested.connect(self._close_tab)
        self._top = widgets.holding(widgets.row(self.tabs, margins=(6, 0, 6, 0)), "topbar")
        self.pages = QStackedWidget()
        self.setCentralWidget(widgets.holding(widgets.column(self._top, self.pages, spacing=0), "page"))
        self._make_gallery()

        self.notes = widgets.described(QPlainTextEdit(placeholderText="Notes, saved with the project"), "Notes")
        self.notes.setTabChangesFocus(True)
        self.notes.textChanged.connect(self._take_notes)
        self.notes_dock = QDockWidget("Notes")
        self.notes_dock.setWidget(self.notes)
        self.notes_dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.notes_dock)
        self.notes_dock.hide()

        self.menus = Menus(self)
        self.presenter = Presenter(self)
        self.figures = Figures(self)
        self.seats = SeatTaking(self)
        self.comparing = Comparing(self)
        self.sweeps = Sweeps(self)
        self.explaining = Explaining(self)
        self.plugins = Plugins(self)
        self.fitting = Fitting(self)
        self.autosave = Autosave(self)
        self.mishaps = Mishaps(self)
        self.help = Help(self)
        self.menus.finish()
        self.menus.themes.get(str(QSettings().value("theme")), self.menus.themes["system"]).setChecked(True)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.document.changed.connect(self._show_document)
        self.setAcceptDrops(True)
        self.setMinimumSize(960, 560)
        self.resize(self.screen().availableSize().boundedTo(self.size().expandedTo(self.minimumSize() * 1.6)))
        self.restoreGeometry(QByteArray(QSettings().value("geometry", b"")))  # type: ignore[call-overload]
        self.show_gallery()
        self.engine.start()

    def _make_gallery(self) -> None:
        self.gallery = GalleryPage()
        self.gallery.setAccessibleName("Gallery")
        self.gallery.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.gallery.chosen.connect(self.open_demo)
        self.gallery.lesson_chosen.connect(lambda name: self.presenter.open_lesson(name))
        self.gallery.new_asked.connect(self.new_experiment)
        self.gallery.open_asked.connect(self.files.open_dialog)
        self.pages.addWidget(self.gallery)

    def open_demo(self, name: str) -> None:
        """A demo joins the open project, so nothing is lost by looking at another."""
        if self._add(gallery.demo(name)) and self.document.bench:
            self.document.bench.run()
            self.fitting.begin_planned(self.document.bench)

    def new_experiment(self) -> None:
        self._add(gallery.blank())

    def _add(self, experiment: Experiment) -> bool:
        begin, document = partial(Page.begin, experiment), self.document
        added = self.files.attempt("add the experiment", lambda: document.add(document.wait_for(begin)))
        if added:
            self.show_bench()
        return added

    def show_gallery(self) -> None:
        self._put_away()
        self.pages.setCurrentWidget(self.gallery)
        self.gallery.setFocus()
        self._show_document()

    def show_bench(self) -> None:
        """Show the active experiment, paused."""
        from workbench.gui.workspace import Workspace  # pyqtgraph loads after the gallery is up.

        self._end_show()
        if (bench := self.document.bench) is None:
            self.show_gallery()
            return
        self._put_away()
        self.workspace = Workspace(bench, self.menus.run, self.menus.step, self.menus.reset, self.pages)
        self.pages.setCurrentIndex(self.pages.addWidget(self.workspace))
        self.workspace.setFocus()
        self.document.undo.setActiveStack(bench.undo)
        self.workspace_shown.emit(self.workspace)
        Narrowing(self.workspace.heading)
        self._show_document()
        bench.show()  # Last, as the engine's preparing would slow all of the above.

    def _end_show(self) -> None:
        """The desktop can send a file, or ask to quit, while slides are up and this window is hidden."""
        if self.presenter.show:
            self.presenter.show.end()

    def add_sheet(self, sheet: QWidget) -> None:
        self.sheets.append(sheet)
        self.pages.addWidget(sheet)
        self._show_document()

    def show_sheet(self, sheet: QWidget) -> None:
        self._put_away()
        self.pages.setCurrentWidget(sheet)
        sheet.setFocus()
        self._show_document()

    def remove_sheet(self, sheet: QWidget) -> None:
        shown = self.pages.currentWidget() is sheet
        self.sheets.remove(sheet)
        self.pages.removeWidget(sheet)
        widgets.discard(sheet)
        self.show_bench() if shown else self._show_document()

    def _put_away(self) -> None:
        if self.workspace:
            self.document.unsaved |= self.workspace.bench.running and self.workspace.bench in self.document.benches
            self.workspace.bench.running = False
            self.engine.tell(partial(self.engine.show_page, None))
            self.pages.removeWidget(self.workspace)
            self.workspace.retire()
            self.workspace = None
            self.document.undo.setActiveStack(None)  # type: ignore[arg-type]

    def _turn_to(self, tab: int) -> None:
        if tab > len(self.document.benches):
            self.show_sheet(self.sheets[tab - 1 - len(self.document.benches)])
        elif tab:
            self.document.active = tab - 1
            self.show_bench()
        else:
            self.show_gallery()

    def next_tab(self, onward: int = 1) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + onward) % self.tabs.count())

    def close_shown_tab(self) -> None:
        self._close_tab(self.tabs.currentIndex())

    def _close_tab(self, tab: int) -> None:
        benches = len(self.document.benches)
        self.sheets[tab - 1 - benches].close() if tab > benches else self.close_bench(tab - 1)

    def close_bench(self, number: int) -> None:
        document = self.document
        bench = document.benches[number]
        if len(document.benches) == 1 and not document.slides and not self.sheets:
            self.files.new_project()
            return
        question = f"Remove “{bench.experiment.title}” and its results from the project?"
        worked_on = bench.now.begun or bench.undo.count() or document.path
        if worked_on and not widgets.agrees(self, "Close experiment", question):
            return
        shown = self.workspace is not None and self.workspace.bench is bench
        document.remove(number)
        if shown:
            self.show_bench()

    def _take_notes(self) -> None:
        if self.notes.toPlainText() != self.document.notes:
            self.document.notes = self.notes.toPlainText()
            self.document.touch()

    def _show_document(self) -> None:
        document = self.document
        name = document.path.name if document.path else "Untitled"
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Learning Workbench")
        self.setWindowModified(document.unsaved)
        if self.notes.toPlainText() != document.notes:
            self.notes.blockSignals(True)
            self.notes.setPlainText(document.notes)
            self.notes.blockSignals(False)
            self.notes_dock.setVisible(bool(document.notes))
        self.tabs.blockSignals(True)
        titles = [*(bench.experiment.title for bench in document.benches), *map(QWidget.windowTitle, self.sheets)]
        while self.tabs.count() != len(titles) + 1:
            self.tabs.addTab("") if self.tabs.count() <= len(titles) else self.tabs.removeTab(self.tabs.count() - 1)
        for tab, title in enumerate(titles, 1):
            self.tabs.setTabText(tab, widgets.unmarked(" ".join(title[:100].split()) or "Experiment"))
        shown = (
            tab
            for tab, sheet in enumerate(self.sheets, len(document.benches) + 1)
            if sheet is self.pages.currentWidget()
        )
        self.tabs.setCurrentIndex(document.active + 1 if self.workspace else next(shown, 0))
        self.tabs.blockSignals(False)
        self._top.setVisible(bool(titles))
        for action in self.menus.needing_a_bench:
            action.setEnabled(self.workspace is not None)
        self.menus.close.setEnabled(self.tabs.currentIndex() > 0)

    def choose_theme(self, name: str) -> None:
        QSettings().setValue("theme", name)
        self._restyle()

    def _restyle(self) -> None:
        if _chosen_theme() is theme.current():
            return
        theme.apply(_chosen_theme())
        old = self.gallery
        self._make_gallery()
        if self.pages.currentWidget() is old:
            self.show_gallery()
        self.pages.removeWidget(old)
        widgets.discard(old)
        if self.workspace:
            bench, running = self.workspace.bench, self.workspace.bench.running
            self.show_bench()
            if running:
                bench.run()

    def focusNextPrevChild(self, onward: bool) -> bool:
        if self.workspace:
            order_tab_stops(self.workspace)
        return super().focusNextPrevChild(onward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space runs and pauses, unless the control with the focus has a use for it."""
        if event.key() == Qt.Key.Key_Space and self.workspace:
            self.menus.run.trigger()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        # Later, so that the program that the files came from is not held up by a question.
        for url in filter(QUrl.isLocalFile, event.mimeData().urls()):
            QTimer.singleShot(0, self, partial(self.files.open, Path(url.toLocalFile())))
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.document.busy:
            self._end_show()
        if self.engine.isRunning() and (self.document.busy or not self.files.may_drop_work()):
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self._put_away()
        self.closed.emit()
        self.engine.stop()
        end_threads()


def _chosen_theme() -> palette.Theme:
    system = palette.DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else palette.LIGHT
    return palette.THEMES.get(str(QSettings().value("theme")), system)
