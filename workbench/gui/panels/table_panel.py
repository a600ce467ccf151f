"""The sidebar's account of the user's table, with the ways to change it."""

from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QPushButton, QWidget

from workbench.core.models import Model
from workbench.core.tables.tabular import Tabular
from workbench.gui.parts.widgets import ElidedLabel, column, described, label, row

if TYPE_CHECKING:
    from workbench.gui.filing.file_actions import FileActions
    from workbench.gui.window import MainWindow


class TablePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.summary = ElidedLabel(), label(style="note", wrap=True)
        self.preview = described(QPushButton("Columns and split…"), "Columns and split", "Choose the target, and more.")
        self.choose = described(QPushButton("Choose a file…"), "Choose a file", "Learn from another table.")
        self.preview.clicked.connect(lambda: self._files().tables.preview())
        self.choose.clicked.connect(lambda: self._files().replace_table_dialog())
        self.setLayout(column(self.name, self.summary, row(self.preview, self.choose), spacing=4))

    def _files(self) -> "FileActions":
        return cast("MainWindow", self.window()).files

    def show_table(self, model: Model) -> None:
        assert isinstance(model, Tabular)
        prepared = model.prepared()
        self.name.setText(f"{model.table().name}: predict {prepared.target.name}")
        self.summary.setText(prepared.summary())
