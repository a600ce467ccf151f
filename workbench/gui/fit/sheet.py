"""The tab of one fit."""

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QFocusEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.fit_plan import FitPlan
from workbench.engine.fitting import report
from workbench.engine.fitting.findings import Findings, Fit
from workbench.files.fits import write_fit
from workbench.gui.filing.file_actions import ANY_TABLE
from workbench.gui.fit.data_panel import DataPanel
from workbench.gui.fit.job import FitJob
from workbench.gui.fit.model_panel import ModelPanel
from workbench.gui.fit.results import INVITATION, Results
from workbench.gui.parts import theme, widgets
from workbench.gui.parts.banner import Banner
from workbench.gui.parts.widgets import ElidedLabel, column, holding, label, push_button, row
from workbench.gui.state.bench import Bench

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow


class FitSheet(QWidget):
    fitted = Signal()
    given_up = Signal()

    def __init__(self, window: "MainWindow", subject: Experiment | Fit) -> None:
        super().__init__()
        self._window, self._files = window, window.files
        self.fit = subject if isinstance(subject, Fit) else None
        """The last that was finished."""
        self.experiment = subject.experiment if isinstance(subject, Fit) else subject
        self.bench: Bench | None = None
        """Where the estimates go, for as long as it is in the project."""
        self._theme = theme.current()
        self._examined = False
        self.setWindowTitle(f"Fit: {self.experiment.title or 'Experiment'}")

        self.data, self.models = DataPanel(self.experiment, window.engine.send), ModelPanel(self.experiment)
        self.data.choose.clicked.connect(lambda: self._files.attempt("open the table", self._choose_table))
        self.data.examined.connect(self._data_examined)
        self._plan = holding(
            column(
                column(label("PEOPLE", "section"), self.data), self.models, None, spacing=14, margins=(14, 10, 14, 10)
            ),
            "sidebarBody",
        )
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setObjectName("sidebar")
        scroll.setFixedWidth(300)
        scroll.setWidget(self._plan)

        self.go = push_button("Fit", self._start_or_cancel, "Start the fit, or cancel it")
        self.go.setObjectName("primary")
        self.go.setMinimumWidth(110)
        self.apply = push_button("Apply to the experiment", self._apply, "Set the parameters to their estimates")
        self.to_table = push_button("Export the table…", self._export_table, "The estimates and the ranking, as CSV")
        self.to_figure = push_button("Export the figure…", self._export_figure, "The plots, as PNG, SVG or PDF")
        buttons = row(self.go, None, self.apply, self.to_table, self.to_figure, margins=(14, 8, 14, 8))
        QShortcut(QKeySequence("Escape"), self, self._cancel, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)

        self.about, self.notes = label(self.experiment.about, "muted", wrap=True), label(style="note", wrap=True)
        self.banner, self.results = Banner(), Results()
        heading = column(ElidedLabel(self.experiment.title or "Fit to people", "heading"), self.about, spacing=0)
        centre = column(heading, self.banner, self.results, self.notes, spacing=8, margins=(14, 8, 14, 10))
        centre.setStretchFactor(self.results, 1)
        self.setLayout(column(row(scroll, centre, spacing=0), holding(buttons, "transport"), spacing=0))

        self.job = FitJob(self)
        self.job.progressed.connect(lambda doing, share: self.banner.show_state(f"{doing}…", share))
        self.job.found.connect(self._show)
        self.job.ended.connect(self._ended)
        self._come_to_rest()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.go.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._examined:
            self._examined = True
            self.data.refresh()
        if theme.current() is not self._theme:
            self._theme = theme.current()
            self.results.show_findings(self.results.found, afresh=True)

    def changeEvent(self, event: object) -> None:
        if self.isVisible() and theme.current() is not self._theme:
            QTimer.singleShot(0, self, partial(self.showEvent, QShowEvent()))

    def _choose_table(self) -> None:
        if (path := self._files.ask_for_file("People's choices", ANY_TABLE)) and (
            table := self._files.tables.read(path)
        ):
            self.data.take_table(table)

    def _data_examined(self) -> None:
        state = self.data.state
        self.models.offer_only(state.entries)
        self.banner.warn(state.problem) if state.problem else self.banner.clear_warning()
        self.go.setEnabled(bool(state.about) or self.job.running)
        if not self.go.isEnabled() and not state.sheet:
            self.data.choose.setFocus()
        last = [self.go, self.apply, self.to_table, self.to_figure]
        for one, following in pairwise([*self.data.controls(), *self.models.controls(), *last]):
            self.setTabOrder(one, following)

    def _start_or_cancel(self) -> None:
        self._cancel() if self.job.running else self.start()

    def start(self) -> None:
        self.banner.say("")
        try:
            plan = FitPlan.read(self.data.plan.plain() | self.models.choices())
        except InputError as error:
            self.banner.warn(str(error))
            return
        self.experiment = self.experiment.model_copy(update={"fit": plan})
        self.banner.show_state("Preparing…", 0)
        self.job.start(self.experiment)
        self.results.blank.setText("A learner is compiled for its first fit, which takes a few seconds.")
        self._show(None)

    def _cancel(self) -> None:
        if self.job.running:
            self.job.stop()
            self._come_to_rest()

    def _ended(self, reason: str) -> None:
        if reason:
            self.banner.warn(reason)
        elif self.results.found:
            self.fit = Fit(experiment=self.experiment, findings=self.results.found)
            self.fitted.emit()
        self._come_to_rest()

    def _come_to_rest(self) -> None:
        """Only a finished fit stays on show."""
        self.banner.show_state("")
        self.results.blank.setText(INVITATION)
        self._show(self.fit.findings if self.fit else None)

    def _show(self, found: Findings | None) -> None:
        running = self.job.running
        self.results.show_findings(found)
        self.about.setText(report.summary(found) if found and found.parameters else self.experiment.about)
        remarks = found.notes[bool(self.data.plan.file) :] if found else []  # The panel shows the columns and codes.
        self.notes.setText(" ".join(remarks))
        self.notes.setVisible(bool(self.notes.text()))
        self.go.setText("Cancel" if running else "Fit")
        self.go.setAccessibleName(self.go.text())
        self._plan.setEnabled(not running)
        for button in self.apply, self.to_table, self.to_figure:
            button.setEnabled(self.fit is not None and not running)

    def _apply(self) -> None:
        self._files.attempt("apply the estimates", self._set_values)

    def _set_values(self) -> None:
        """If the experiment has gone, or has other learners by now, the fit's own joins the project."""
        assert self.fit
        document, values = self._window.document, self.fit.findings.values()
        namesakes = [each for each in document.benches if each.experiment.title == self.experiment.title]
        benches = [each for each in document.benches if each is self.bench] + namesakes
        bench = next((each for each in benches if _types(each.settings) == _types(self.experiment.variant())), None)
        self.bench = bench or document.add(self.fit.experiment)
        document.active = document.benches.index(self.bench)
        self._window.show_bench()
        self.bench.change({path: float(f"{value:.4g}") for path, value in values.items()}, "Fitted values")

    def _export_table(self) -> None:
        if self.fit and (path := self._files.ask_for_name("Export the fit", "csv", " fit")):
            self._files.attempt("export", partial(write_fit, self.fit, path))

    def _export_figure(self) -> None:
        if self.fit:
            self._window.figures.export_scenes(report.scenes(self.fit.findings))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        question = "Remove this fit and its data from the project?"
        if not self.fit or widgets.agrees(self, "Close fit", question):
            self.given_up.emit()


def _types(experiment: Experiment) -> list[str]:
    return [experiment.environment.type, *(entry.type for entry in experiment.learners)]
