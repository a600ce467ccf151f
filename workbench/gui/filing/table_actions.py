"""Bringing a table into the project, by way of its preview."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QInputDialog

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.tables.table import Table
from workbench.core.tables.tabular import Tabular
from workbench.files import gallery
from workbench.files.tables.table_file import read_tables
from workbench.gui.filing.table_preview import TablePreview

if TYPE_CHECKING:
    from workbench.gui.filing.file_actions import FileActions

OF_ONE_TABLE = ("target", "columns", "split", "split_by", "header", "decimal", "dates")


class TableActions:
    def __init__(self, files: "FileActions") -> None:
        self._files, self._document = files, files.document

    def open(self, path: Path) -> None:
        """A new experiment on a file's table."""
        if table := self.read(path):
            experiment = gallery.for_table(table)
            self._show(experiment, lambda values: self._add(experiment.changed(values)))

    def replace(self, path: Path) -> None:
        """Another table for the active experiment."""
        if (bench := self._document.bench) and (table := self.read(path)):
            fresh = {"environment.file": table} | {f"environment.{name}": None for name in OF_ONE_TABLE}
            self._show(bench.settings.changed(fresh), lambda values: bench.change(fresh | values, "Table"))

    def preview(self) -> None:
        """The active experiment's table again."""
        if bench := self._document.bench:
            show = partial(self._show, bench.settings, partial(bench.change, what="Table"), in_use=True)
            self._files.attempt("show the table", show)

    def read(self, path: Path) -> Table | None:
        sheets = self._document.wait_for(partial(read_tables, path))
        name, chosen = next(iter(sheets)), True
        if len(sheets) > 1:
            name, chosen = QInputDialog.getItem(self._files.window, "Open a table", "Sheet", list(sheets), 0, False)
        return self._document.wait_for(sheets[name]) if chosen else None

    def _add(self, experiment: Experiment) -> None:
        self._document.add(experiment)
        self._files.show_bench()

    def _show(self, experiment: Experiment, use: Callable[[dict[str, Any]], object], in_use: bool = False) -> None:
        model = experiment.make_environment()
        if not isinstance(model, Tabular) or "columns" not in model.parameters():
            raise InputError("This experiment has no table of your own. Drop a CSV, text or Excel file on the window.")
        dialog = TablePreview(self._files.window, model, self._document.wait_for)

        def accept() -> None:
            self._document.wait_for(dialog.model.data)  # So that the window's thread finds it encoded.
            changed = {name: value for name, value in dialog.model.values.items() if value != model.values[name]}
            if changed or not in_use:
                use({f"environment.{name}": value for name, value in changed.items()})

        dialog.accepted.connect(lambda: self._files.attempt("use the table", accept))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
