"""The menus and their shortcuts."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from workbench.gui.focus import next_part
from workbench.gui.parts import widgets
from workbench.gui.state.bench import Bench
from workbench.gui.state.pacer import NO_END

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow

Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.needing_a_bench: list[QAction] = []
        bar, files, document = window.menuBar(), window.files, window.document

        menu = self.file = bar.addMenu("&File")
        self.add(menu, "&New experiment", window.new_experiment, Key.New)
        self.add(menu, "New &project", files.new_project, "Ctrl+Shift+N")
        self.add(menu, "&Open…", files.open_dialog, Key.Open)
        self.add(menu, "Open a ta&ble…", files.open_table_dialog, "Ctrl+Shift+T")
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(partial(files.fill_recent_menu, self.recent))
        self.on_bench(menu, "&Import a game into this experiment…", files.import_game)
        menu.addSeparator()
        self.save = self.add(menu, "&Save", files.save, Key.Save)
        self.add(menu, "Save &as…", files.save_as, "Ctrl+Shift+S")
        self.export = menu.addMenu("&Export")
        self.needing_a_bench += [
            self.add(self.export, "&Results as CSV…", partial(files.export, "csv"), "Ctrl+E"),
            self.add(self.export, "&Single seats' series as CSV…", partial(files.export, "csv", True)),
            self.add(self.export, "Pre&dictions as CSV…", files.export_predictions),
            self.add(self.export, "Experiment as &TOML…", partial(files.export, "toml"), "Ctrl+Shift+E"),
        ]
        self.on_bench(self.export, "&Game for Gambit…", files.export_game)
        menu.addSeparator()
        self.close = self.add(menu, "&Close this tab", window.close_shown_tab, "Ctrl+W")
        self.add(menu, "&Quit", window.close, "Ctrl+Q")

        menu = self.edit = bar.addMenu("&Edit")
        self.undo, self.redo = (
            document.undo.createUndoAction(menu, "&Undo"),
            document.undo.createRedoAction(menu, "&Redo"),
        )
        self.undo.setShortcuts(Key.Undo)
        self.redo.setShortcuts(Key.Redo)
        menu.addActions([self.undo, self.redo])
        menu.addSeparator()
        self.preview = self.add(menu, "&Table's columns and split…", files.tables.preview, "Ctrl+T")
        self.needing_a_bench.append(self.preview)

        menu = self.running = bar.addMenu("&Run")
        self.run = self.on_bench(
            menu, "&Run or pause", lambda bench: bench.pause() if bench.running else bench.run(), "Ctrl+Return"
        )
        self.step = self.on_bench(menu, "&Step", Bench.step_once, "Ctrl+.")
        self.part = self.on_bench(menu, "&Part of a step", Bench.step_a_part, "Ctrl+,")
        menu.addSeparator()
        self.on_bench(menu, "Step &back", lambda bench: bench.rewind(max(bench.step - 1, 0)), "Ctrl+Left")
        self.on_bench(menu, "Rewind to the s&tart", lambda bench: bench.rewind(0), "Ctrl+Home")
        self.on_bench(menu, "Forward to the &latest step", lambda bench: bench.rewind(NO_END), "Ctrl+End")
        self.reset = self.on_bench(menu, "R&eset", Bench.reset, "Ctrl+R")

        self.study = bar.addMenu("&Study")
        self.present = bar.addMenu("&Present")

        menu = self.view = bar.addMenu("&View")
        self.add(menu, "&Gallery", window.show_gallery, "Ctrl+G")
        self.add(menu, "Next &tab", window.next_tab, "Ctrl+Tab")
        self.add(menu, "&Previous tab", partial(window.next_tab, -1), "Ctrl+Shift+Tab")
        self.on_bench(menu, "Next part of the &window", lambda _: self._next_part(), "F6")
        menu.addSeparator()
        views = menu.addMenu("&Views")
        views.aboutToShow.connect(lambda: window.workspace.fill_views_menu(views) if window.workspace else None)
        self.needing_a_bench.append(views.menuAction())
        notes = window.notes_dock.toggleViewAction()
        notes.setText("&Notes")
        notes.setShortcut("Ctrl+Shift+O")
        notes.triggered.connect(lambda shown: window.notes.setFocus() if shown else None)
        menu.addAction(notes)
        self.themes: dict[str, QAction] = {}

        self.help = bar.addMenu("&Help")

    def finish(self) -> None:
        """Add the entries that come last, once every feature has added its own."""
        self.view.addSeparator()
        menu = self.view.addMenu("T&heme")
        group = QActionGroup(menu)
        for name, text in {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}.items():
            self.themes[name] = group.addAction(self.add(menu, text, partial(self._window.choose_theme, name)))
            self.themes[name].setCheckable(True)
        self.help.addSeparator()
        self.add(self.help, "&About Learning Workbench", self._about)

    def add(self, menu: QMenu, text: str, act: Callable[[], Any], keys: Key | str = "") -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: act())
        return action

    def on_bench(self, menu: QMenu, text: str, act: Callable[[Bench], object], keys: str = "") -> QAction:
        """An action on the experiment that is on show."""
        action = self.add(menu, text, lambda: act(bench) if (bench := self._window.document.bench) else None, keys)
        self.needing_a_bench.append(action)
        return action

    def _next_part(self) -> None:
        if workspace := self._window.workspace:
            next_part(workspace)

    def _about(self) -> None:
        text = (
            f"Learning Workbench {version('learning-workbench')}\nA workbench for watching agents learn.\n\n"
            "Built on Qt for Python, pyqtgraph, NumPy, SciPy and numba. The typeface is Inter, and the icons are "
            "Material Design Icons. Each data set names its authors in its description."
        )
        widgets.ask(self._window, "About", text, QMessageBox.StandardButton.Close)
