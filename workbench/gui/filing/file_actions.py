"""Opening, saving and exporting as the user meets them: dialogs, questions, messages and recent files."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox, QWidget

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.files.games import game_of, game_values, takes_a_game
from workbench.files.nfg import read_nfg, write_nfg
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import stamp_of
from workbench.files.sources import read_file
from workbench.files.tables.table_file import TABLE_ENDINGS, is_table
from workbench.gui.filing.table_actions import TableActions
from workbench.gui.parts import widgets
from workbench.gui.state.bench import Bench
from workbench.gui.state.document import ChangedOnDisk, Document

Button = QMessageBox.StandardButton
RECENT_FILES = 10
KINDS = {
    "lwb": "Projects (*.lwb)",
    "toml": "Experiments (*.toml)",
    "csv": "Tables (*.csv)",
    "nfg": "Gambit games (*.nfg)",
    "png": "PNG pictures (*.png)",
    "svg": "SVG drawings (*.svg)",
    "pdf": "PDF documents (*.pdf)",
    "gif": "Animated GIFs (*.gif)",
}
TABLES = " ".join(f"*{ending}" for ending in TABLE_ENDINGS)
ANY_TABLE = f"Tables ({TABLES})"


class FileActions:
    def __init__(self, window: QWidget, document: Document, show_bench: Callable[[], None]) -> None:
        self.window, self.document, self.show_bench = window, document, show_bench
        self.tables = TableActions(self)

    def attempt(self, what: str, action: Callable[[], object]) -> bool:
        """Do something that may be refused, and give the one message if it is."""
        try:
            action()
        except InputError as error:
            widgets.ask(self.window, f"Could not {what}", str(error), Button.Ok)
            return False
        return True

    def may_drop_work(self) -> bool:
        """True once everything is saved, or the user has given it up."""
        if bench := self.document.bench:
            self.document.unsaved |= bench.running
            bench.pause()
        if not self.document.unsaved:
            return True
        name = f"“{self.document.path.name}”" if self.document.path else "this project"
        answer = widgets.ask(
            self.window,
            "Unsaved work",
            f"Save the changes to {name} first?",
            Button.Save | Button.Discard | Button.Cancel,
        )
        return self.save() if answer == Button.Save else answer == Button.Discard

    def new_project(self) -> None:
        if self.may_drop_work():
            self.document.take_up(Project(), None)
            self.show_bench()

    def open_dialog(self) -> None:
        everything = f"Projects, experiments, games and tables (*.lwb *.toml *.nfg {TABLES})"
        if path := self.ask_for_file("Open", everything, KINDS["lwb"], KINDS["toml"], KINDS["nfg"], ANY_TABLE):
            self.open(path)

    def open_table_dialog(self) -> None:
        if path := self.ask_for_file("Open a table", ANY_TABLE):
            self.open(path)

    def replace_table_dialog(self) -> None:
        """Another table for the active experiment, which keeps its learner."""
        if path := self.ask_for_file("Choose a table", ANY_TABLE):
            self.attempt("open the file", partial(self.tables.replace, path))

    def import_game(self, bench: Bench) -> None:
        """Another game for an experiment, which keeps its learners."""

        def replace() -> None:
            if not takes_a_game(bench.settings):
                raise InputError("This experiment has no table of payoffs to replace. Use File > Open for a new one.")
            if path := self.ask_for_file("Import a game", KINDS["nfg"]):
                bench.change(self.document.wait_for(lambda: game_values(read_nfg(path), "environment.")), "Game")

        self.attempt("import a game", replace)

    def export_game(self, bench: Bench) -> None:
        """The table with the values in force."""

        def write() -> None:
            game = game_of(bench.settings)
            if path := self.ask_for_name("Export the game", "nfg"):
                self.document.wait_for(partial(write_nfg, game, path))

        self.attempt("export", write)

    def ask_for_file(self, title: str, *kinds: str) -> Path | None:
        name = QFileDialog.getOpenFileName(self.window, title, str(self._folder()), ";;".join(kinds))[0]
        return Path(name) if name else None

    def open(self, path: Path) -> None:
        """A project takes the open one's place, once it has been read. An experiment, game or table joins it."""
        if self.document.busy or QApplication.activeModalWidget():
            QTimer.singleShot(100, self.window, partial(self.open, path))
        else:
            self.attempt("open the file", partial(self._open, path))

    def _open(self, path: Path) -> None:
        document = self.document
        if is_table(path):
            self.tables.open(path)
            self._remember(path)
            return
        stamp, found = document.wait_for(partial(_read, path))
        if isinstance(found, Project):
            if not self.may_drop_work():
                return
            if stamp_of(path) != stamp:  # The open work has just been saved to this very file.
                stamp, found = document.wait_for(partial(_read, path))
        if isinstance(found, Project):
            document.take_up(found, path.resolve())
            document.stamp = stamp
        else:
            document.add(found)
        self._remember(path)
        self.show_bench()

    def save(self) -> bool:
        return self._save_to(self.document.path, chosen=False) if self.document.path else self.save_as()

    def save_as(self, *suffix: str) -> bool:
        path = self.ask_for_name("Save the project", "lwb", *suffix)
        return path is not None and self._save_to(path, chosen=True)

    def _save_to(self, path: Path, chosen: bool) -> bool:
        """A name that has just been `chosen` is the user's leave to replace whatever has it."""
        try:
            spoiled = self.document.save(path, over_anything=chosen)
        except ChangedOnDisk:
            cause = f"“{path.name}” has been changed by another window or program since it was opened or saved here."
            question = "Save your version under another name? To replace theirs, choose the same name."
            return self._agrees(f"{cause}\n\n{question}") and self.save_as(" (my version)")
        except InputError as error:
            return self._agrees(f"{error}\n\nYour work is still open. Save it somewhere else?") and self.save_as()
        self._remember(path)
        if spoiled:
            text = (
                f"An error has spoiled the run of “{spoiled[0]}”. Its settings, edits and curves are saved, "
                "and it will open at its first step. All else is saved whole."
            )
            widgets.ask(self.window, "Saved", text, Button.Ok)
        return True

    def _agrees(self, question: str) -> bool:
        return widgets.agrees(self.window, "Could not save", question)

    def export(self, ending: str, watched: bool = False) -> None:
        if path := self.ask_for_name("Export", ending):
            self.attempt("export", partial(self.document.export, path, watched))

    def export_predictions(self) -> None:
        if path := self.ask_for_name("Export predictions", "csv", " predictions"):
            self.attempt("export", partial(self.document.export_predictions, path))

    def ask_for_name(self, title: str, ending: str, suffix: str = "", others: Sequence[str] = ()) -> Path | None:
        """`others` are further endings to choose from."""
        endings = {KINDS[each]: each for each in (ending, *others)}
        dialog = QFileDialog(self.window, title, str(self._folder()), ";;".join(endings))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(ending)
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(endings.get(kind, ending)))
        dialog.selectFile(f"{self.document.path.stem if self.document.path else 'untitled'}{suffix}.{ending}")
        chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if chosen is None or chosen.suffix.lower()[1:] in endings.values():
            return chosen
        # Qt takes "week 3.5" to have an ending already, so it has not asked about the file that is really meant.
        path = chosen.with_name(f"{chosen.name}.{dialog.defaultSuffix()}")
        question = f"“{path.name}” already exists. Replace it?"
        return path if not path.exists() or widgets.agrees(self.window, title, question) else None

    def recent(self) -> list[Path]:
        return [Path(name) for name in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        QSettings().setValue("recent", [str(each) for each in paths][:RECENT_FILES])

    def _folder(self) -> Path:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        return next((path.parent for path in self.recent() if os.path.isdir(path.parent)), Path(documents))

    def fill_recent_menu(self, menu: QMenu) -> None:
        menu.clear()
        for path in self.recent():
            menu.addAction(widgets.unmarked(f"{path.name}  ({path.parent})"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)


def _read(path: Path) -> tuple[str, Experiment | Project]:
    """The stamp comes first, so that a change in between is taken for another program's."""
    return stamp_of(path), read_file(path)
