"""The choice of who runs a sweep: this machine's cores, or a cluster."""

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.engine.sweeping.runner import counted
from workbench.engine.workers import cores
from workbench.gui.parts.widgets import described, drop_down, row


class Where(QWidget):
    """It always begins on this machine, so nothing is sent anywhere until the user chooses a cluster."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.places = drop_down("Run on", "Where the runs are computed")
        for count in range(cores(), 0, -1):
            self.places.addItem(f"This computer, {counted(count, 'core')}", count)
        self.places.addItem("A Dask cluster", None)
        self.address = described(QLineEdit(placeholderText="tcp://127.0.0.1:8786"), "The scheduler's address")
        self.address.setText(str(QSettings().value("cluster", "")))
        self.address.hide()
        self.setLayout(row(self.places, self.address))
        self.places.currentIndexChanged.connect(self._change)
        self.address.editingFinished.connect(self._change)
        self.choice: tuple[int | None, str | None] = cores(), None
        """The number of workers, or the cluster's address."""

    def _change(self) -> None:
        count = self.places.currentData()
        self.address.setVisible(count is None)
        QSettings().setValue("cluster", self.address.text())
        if (choice := (count, self.address.text() if count is None else None)) != self.choice:
            self.choice = choice
            self.changed.emit()
