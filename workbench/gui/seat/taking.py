"""The menu entries and the button by which a person takes a seat, and leaves it."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from workbench.core.contracts.moves import MOST_MOVES
from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.engine.seating import seat_taking
from workbench.gui.parts.tools import button_for
from workbench.gui.parts.widgets import column, described, label
from workbench.gui.state.bench import Bench

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow
    from workbench.gui.workspace import Workspace

TAKE, LEAVE = "Take a seat", "Leave the seat"


class SeatDialog(QDialog):
    def __init__(self, parent: QWidget, settings: Experiment) -> None:
        self.vacancies = seat_taking.vacancies(settings)
        super().__init__(parent)
        self.setWindowTitle(TAKE)
        self.seat = described(QComboBox(), "Seat")
        self.seat.addItems([f"{seat.name}, in place of {seat.holder}" for seat in self.vacancies])
        self.steps = described(QSpinBox(minimum=1, maximum=MOST_MOVES), "Length", "All is revealed after so many.")
        self.steps.setValue(seat_taking.usual_steps(settings))
        form = QFormLayout()
        form.addRow("&Seat", self.seat)
        form.addRow(f"&{getattr(settings.make_environment(), 'step_name', '')}s", self.steps)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        play = buttons.addButton("Play", QDialogButtonBox.ButtonRole.AcceptRole)
        play.setObjectName("primary")
        about = (
            "The run begins again, with one replicate. The learner plays the same problem beside you, and a population "
            "sends its fittest member. Undo brings the present run back."
        )
        self.setLayout(column(label(about, "muted", wrap=True), form, buttons, spacing=14, margins=(18, 16, 18, 16)))
        play.setDefault(True)  # Only once it is in the dialog, or Cancel becomes the default when Tab passes it.
        self.setMinimumWidth(440)
        self.seat.setFocus()


class SeatTaking:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._before: WeakKeyDictionary[Bench, tuple[Experiment, int]] = WeakKeyDictionary()
        """What each bench held before a person sat down, and its active variant."""
        self.dialog: SeatDialog | None = None
        window.menus.running.addSeparator()
        self.action = window.menus.on_bench(window.menus.running, "Ta&ke a seat…", self._take_or_leave, "Ctrl+J")
        window.workspace_shown.connect(self._furnish)

    def _furnish(self, workspace: "Workspace") -> None:
        from workbench.gui.seat.place import Place

        button = button_for(self.action, TAKE, "account-outline")
        workspace.tools.insertWidget(0, button)

        def show_choice(seated: bool, possible: bool) -> None:
            self.action.setText("Lea&ve the seat" if seated else "Ta&ke a seat…")
            button.setText(LEAVE if seated else TAKE)
            described(button, button.text(), f"{button.text()} ({self.action.shortcut().toString()})")
            button.setVisible(possible)

        Place(workspace, show_choice)

    def _take_or_leave(self, bench: Bench) -> None:
        try:
            if seat_taking.seated_variant(bench.experiment) is None:
                self._ask(bench)
            else:
                experiment, active = self._before.get(bench) or (seat_taking.without_people(bench.experiment), 0)
                bench.replace(experiment, LEAVE, active)
        except InputError as error:
            bench.said.emit(str(error))

    def _ask(self, bench: Bench) -> None:
        dialog = self.dialog = SeatDialog(self._window, bench.settings)
        bench.pause()
        dialog.accepted.connect(
            lambda: self.take(bench, dialog.vacancies[dialog.seat.currentIndex()], dialog.steps.value())
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def take(self, bench: Bench, seat: seat_taking.Vacancy, steps: int) -> None:
        snapshot = self._window.workspace and self._window.workspace.board.snapshot
        state, before = snapshot.runs[snapshot.active].state if snapshot else None, (bench.experiment, bench.active)
        try:
            name = bench.experiment.variant_names()[bench.active]
            seated = seat_taking.with_person(bench.experiment, name, seat, steps, state)
            bench.replace(seated, TAKE, 0)
        except InputError as error:
            bench.said.emit(str(error))
            return
        self._before[bench] = before
        bench.run()
