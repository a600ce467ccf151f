"""Sets up a sweep. It can run once its values are checked, and its count and time are on show."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QScrollArea, QWidget

from workbench.core.errors import InputError, located
from workbench.core.experiment import Experiment
from workbench.engine.sweeping.grid import MOST_AXES, Grid
from workbench.engine.sweeping.planning import Values, make_grid
from workbench.engine.sweeping.runner import Estimate, counted, estimate
from workbench.gui.panels.numbers import read_number
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import ElidedLabel, column, described, discard, holding, label, row
from workbench.gui.sweep.axis_editor import AxisEditor, options
from workbench.gui.sweep.jobs import Crew, Job
from workbench.gui.sweep.where import Where

TYPING_MILLISECONDS = 300


class SweepDialog(QDialog):
    def __init__(self, parent: QWidget, experiment: Experiment) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sweep")
        self._experiment, self._options = experiment, options(experiment)
        self.grid: Grid | None = None
        self.estimate: Estimate | None = None
        self.editors: list[AxisEditor] = []
        self._job: Job | None = None

        self.more, cancel, self.run = QPushButton("&Vary another parameter"), QPushButton("Cancel"), QPushButton("&Run")
        self._rows = column(row(self.more, None), None, spacing=8)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(holding(self._rows, "page"))
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.settings = {
            name: described(QLineEdit(str(getattr(experiment, name))), name.capitalize())
            for name in ("steps", "replicates")
        }
        self.where = Where()
        self.crew = Crew(*self.where.choice)
        self.verdict = label(style="title", wrap=True)
        self.verdict.setMinimumHeight(theme.px(40))
        self.run.setObjectName("primary")
        self.run.setDefault(True)
        for button in self.more, cancel:
            button.setAutoDefault(False)
        for box in self.settings.values():
            box.setFixedWidth(theme.px(84))
            box.textChanged.connect(self._changed)
        each = row(
            label("Each run has"),
            self.settings["steps"],
            label("steps and"),
            self.settings["replicates"],
            label("replicates"),
            None,
        )
        foot = row(self.verdict, cancel, self.run)
        foot.setStretch(0, 1)
        heading = ElidedLabel(f"Sweep: {experiment.title}", "heading")
        where = row(label("Run on"), self.where, None)
        self.setLayout(column(heading, scroll, each, where, foot, spacing=10, margins=(16, 14, 16, 14)))
        self._last = [self.more, *self.settings.values(), self.where.places, self.where.address, self.run, cancel]
        self.resize(theme.px(620), min(theme.px(560), parent.height()))

        self._timer = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._timer.timeout.connect(self._check)
        self.more.clicked.connect(self.add_axis)
        self.where.changed.connect(self._changed)
        self.run.clicked.connect(self.accept)
        cancel.clicked.connect(self.reject)
        self.finished.connect(self._stop)
        self.rejected.connect(lambda: self.crew.dismiss())
        self.add_axis()

    def add_axis(self) -> AxisEditor:
        taken = {editor.parameter.currentIndex() for editor in self.editors}
        editor = AxisEditor(self._options, next((k for k in range(len(self._options)) if k not in taken), 0))
        editor.changed.connect(self._changed)
        editor.removed.connect(partial(self._remove, editor))
        self._rows.insertWidget(len(self.editors), editor)
        self.editors.append(editor)
        self._rearranged()
        return editor

    def _remove(self, editor: AxisEditor) -> None:
        self.editors.remove(editor)
        discard(editor)
        self._rearranged()

    def _rearranged(self) -> None:
        self.more.setEnabled(len(self.editors) < MOST_AXES)
        for editor in self.editors:
            editor.remove.setEnabled(len(self.editors) > 1)
        for pair in pairwise([*(each for editor in self.editors for each in editor.controls()), *self._last]):
            self.setTabOrder(*pair)
        self.editors[-1].parameter.setFocus()
        self._changed()

    def _stop(self) -> None:
        self._timer.stop()
        if self._job:
            self._job.cancel()

    def _changed(self) -> None:
        self._stop()
        self.grid = self.estimate = None
        self.run.setEnabled(False)
        for name, box in self.settings.items():
            box.setEnabled(all(editor.option.path != name for editor in self.editors))
        self._timer.start()

    def _wishes(self) -> tuple[dict[str, Values], dict[str, object]]:
        varied: dict[str, Values] = {}
        for editor in self.editors:
            if editor.option.path in varied:
                raise InputError(f"{editor.option.name}: is varied twice")
            varied[editor.option.path] = editor.values()
        fixed: dict[str, object] = {}
        for name, box in self.settings.items():
            with located(name.capitalize()):
                fixed |= {name: read_number(box.text())} if box.isEnabled() else {}
        return varied, fixed

    def _check(self) -> None:
        try:
            varied, fixed = self._wishes()
        except InputError as error:
            self._refuse(str(error))
            return
        if self.crew.choice != self.where.choice:
            self.crew.dismiss()
            self.crew = Crew(*self.where.choice)
        experiment = self._experiment
        self._start(Job(self, lambda job: make_grid(experiment, varied, fixed))).succeeded.connect(self._time)

    def _start(self, job: Job) -> Job:
        self._job = job
        job.failed.connect(self._refuse)
        return job

    def _time(self, grid: Grid) -> None:
        self.grid, crew = grid, self.crew
        self._say(f"{counted(grid.count, 'run')}; estimating the time…", "ink")
        self._start(Job(self, lambda job: estimate(grid, 0, crew.workers(), job.check))).succeeded.connect(self._offer)

    def _offer(self, found: Estimate) -> None:
        self.estimate = found
        self._say(str(found), "ink")
        self.run.setEnabled(True)

    def _refuse(self, message: str) -> None:
        for editor in self.editors:
            message = message.replace(f"{': '.join(editor.option.path.rsplit('.', 1))}:", f"{editor.option.name}:")
            message = message.replace(f"{editor.option.path}:", f"{editor.option.name}:")
        self._say(message[:1].upper() + message[1:], "bad")

    def _say(self, text: str, colour: str) -> None:
        self.verdict.setText(text)
        self.verdict.setStyleSheet(f"color: {theme.current().code(colour)}")
