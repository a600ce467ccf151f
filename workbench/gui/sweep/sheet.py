"""A sweep's tab: its plot, which grows as the runs come in, its progress, and the runs that failed."""

from contextlib import closing
from functools import partial
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QFocusEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar, QPushButton, QScrollArea, QWidget

from workbench.core.views import Scene
from workbench.engine.sweeping.checking import check_grid
from workbench.engine.sweeping.plots import Plot
from workbench.engine.sweeping.runner import Estimate, complete, counted, estimate, tally
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.sweeps.sweep_export import write_sweep_csv
from workbench.files.sweeps.sweep_recovery import recoverable
from workbench.gui.parts import theme, widgets
from workbench.gui.parts.banner import Banner
from workbench.gui.parts.widgets import ElidedLabel, column, described, holding, label, row
from workbench.gui.sweep.card import SweepCard
from workbench.gui.sweep.jobs import Crew, Job
from workbench.gui.sweep.look_panel import LookPanel
from workbench.gui.sweep.where import Where

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow

FRAME_MILLISECONDS, MOST_FAILURES = 200, 200
Drawn = tuple[Plot, Scene, list[tuple[int, str]]]


def _carry_out(sweep: Sweep, crew: Crew, known: Estimate | None, job: Job) -> None:
    with closing(crew), recoverable(sweep):
        check_grid(sweep.grid)  # A project may come from a machine with other plug-ins.
        job.check(found := known or estimate(sweep.grid, sweep.results.done, crew.workers(), job.check))
        complete(sweep.grid, sweep.results, crew.workers(), found.each, job.check)


def _drawn(sweep: Sweep, job: Job) -> Drawn:
    plot, failures = Plot(sweep), islice(sweep.results.outcomes(failures=True), MOST_FAILURES)
    return plot, plot.scene(), [(number, f"{sweep.grid.describe(number)}: {error}") for number, *_, error in failures]


class SweepSheet(QWidget):
    given_up = Signal()
    """The user has closed it, and it should leave the project."""

    def __init__(self, window: "MainWindow", sweep: Sweep) -> None:
        super().__init__()
        self._window, self.sweep, grid = window, sweep, sweep.grid
        self.job: Job | None = None
        """The sweep itself, while it runs."""
        self._drawing: Job | None = None
        self._drawn: object = None
        self._counted, self._theme = sweep.results.done, theme.current()
        varied = " × ".join(axis.label for axis in grid.axes)
        self.setWindowTitle(f"Sweep: {varied}")

        self.look = LookPanel(sweep)
        self.look.changed.connect(self._look_changed)
        self.table, self.figure = QPushButton("Export as CSV…"), QPushButton("Export the figure…")
        self.table.clicked.connect(self.export_table)
        self.figure.clicked.connect(self.export_figure)
        side = QScrollArea(widgetResizable=True)
        side.setObjectName("sidebar")
        side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        side.setWidget(
            holding(column(self.look, None, self.table, self.figure, margins=(14, 14, 14, 14)), "sidebarBody")
        )
        side.setFixedWidth(theme.px(264))

        self.banner, self.point, self.open = Banner(), ElidedLabel(), QPushButton("Open this run")
        self.open.clicked.connect(lambda: self.open_run(grid.number(sweep.look.place)))
        self.failures = described(QListWidget(), "Failed runs", "Enter or a double click opens one")
        self.failures.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.failures.itemActivated.connect(lambda item: self.open_run(item.data(Qt.ItemDataRole.UserRole)))
        self._failed_heading = label(style="section")
        self._failed = holding(column(self._failed_heading, self.failures, spacing=3))
        self._failed.hide()
        sizes = " × ".join(f"{axis.label} ({counted(len(axis), 'value')})" for axis in grid.axes)
        heading = column(
            ElidedLabel(f"Sweep: {grid.experiment.title}", "heading"), ElidedLabel(sizes, "muted"), spacing=0
        )
        self._centre = column(
            heading, self.banner, row(self.point, self.open), self._failed, spacing=8, margins=(14, 8, 14, 12)
        )

        self.button, self.bar, self.status, self.where = QPushButton(), QProgressBar(), ElidedLabel(), Where()
        self.button.setObjectName("primary")
        self.button.setMinimumWidth(theme.px(96))
        self.button.clicked.connect(lambda: self.cancel() if self.job else self.start(Crew(*self.where.choice)))
        described(self.bar, "Progress").setTextVisible(False)
        self.bar.setMaximum(grid.count)
        self.bar.setFixedWidth(theme.px(220))
        foot = holding(
            row(self.button, self.bar, self.status, self.where, spacing=14, margins=(14, 10, 14, 10)), "transport"
        )
        foot.setMinimumHeight(theme.px(50))
        self.setLayout(column(row(side, self._centre, spacing=0), foot, spacing=0))
        self._make_card()
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS)
        self._timer.timeout.connect(self._frame)
        self._timer.start()

    def _make_card(self) -> None:
        self.card, self._drawn = SweepCard(), None
        self._centre.insertWidget(2, self.card, 1)
        self.card.chosen.connect(self._choose)
        self.card.opened.connect(self.open_run)
        for pair in pairwise([self.figure, self.card, self.open, self.failures, self.button]):
            self.setTabOrder(*pair)

    def start(self, crew: Crew, known: Estimate | None = None) -> None:
        """Run whatever is still to do."""
        self.banner.say("")
        self.job = Job(self, partial(_carry_out, self.sweep, crew, known))
        self.job.failed.connect(self.banner.warn)
        self.job.ended.connect(self._ended)
        self._frame()

    def cancel(self) -> None:
        """The results so far stay, and Resume goes on from them."""
        if self.job:
            self.job.cancel()

    def _ended(self) -> None:
        self.job = None
        self._frame()

    def retire(self) -> None:
        """Stop for good, and give the workers a moment to end."""
        self._timer.stop()
        self.cancel()
        if self.job:
            self.job.blockSignals(True)
            self.job.join(2)

    @property
    def up_to_date(self) -> bool:
        """Whether the plot shows the results and the choices as they now are."""
        return not self._drawing and self._drawn == (self.sweep.results.done, self.sweep.look)

    def _frame(self) -> None:
        results, count = self.sweep.results, self.sweep.grid.count
        if results.done != self._counted or self.job:
            self._counted = results.done
            self._window.document.touch()
        if not self.isVisible():
            return
        self.bar.setValue(results.done)
        self.status.setText(
            str(self.job.news or "Preparing…") if self.job else tally(count, results.done, results.failed)
        )
        self.button.setText("Cancel" if self.job else "Resume")
        for control in self.button, self.bar:
            control.setVisible(results.done < count)
        self.where.setVisible(results.done < count and not self.job)
        if self._theme is not theme.current():
            self._theme = theme.current()
            widgets.discard(self.card)
            self._make_card()
        if not self._drawing and not self.up_to_date:
            self._drawn, self._drawing = (results.done, self.sweep.look), Job(self, partial(_drawn, self.sweep))
            self._drawing.succeeded.connect(self._show)
            self._drawing.failed.connect(self.banner.warn)
            self._drawing.ended.connect(partial(setattr, self, "_drawing", None))

    def _show(self, drawn: Drawn) -> None:
        plot, scene, failures = drawn
        self.card.show_plot(plot, scene)
        self.look.refresh()
        self._mark()
        if len(failures) != self.failures.count():
            self.failures.clear()
            for number, text in failures:
                self.failures.addItem(item := QListWidgetItem(" ".join(text.split())))
                item.setData(Qt.ItemDataRole.UserRole, number)
                item.setToolTip(widgets.tip(text))
            self.failures.setFixedHeight(min(len(failures), 4) * self.failures.sizeHintForRow(0) + theme.px(8))
        failed = self.sweep.results.failed
        more = f"; the first {MOST_FAILURES} are here, and the CSV file lists all" * (failed > MOST_FAILURES)
        self._failed_heading.setText(f"{counted(failed, 'run')} failed, and the plot has no value for them{more}")
        self._failed.setVisible(bool(failures))

    def _mark(self) -> None:
        if plot := self.card.shown:
            self.card.mark(plot.cell(self.sweep.look.place))
            self.point.setText(plot.describe(*self.card.cell).replace("\n", ".  "))

    def _choose(self, number: int) -> None:
        self.sweep.look = self.sweep.look.model_copy(update={"place": list(self.sweep.grid.place(number))})
        self._mark()

    def _look_changed(self) -> None:
        self._window.document.touch()
        self._frame()

    def open_run(self, number: int) -> None:
        """The point joins the project as an experiment, and runs. At its last step it has the point's digest."""
        window, grid = self._window, self.sweep.grid

        def add() -> None:
            title = f"{grid.describe(number)}: {grid.experiment.title}"[:1000]
            bench = window.document.add(grid.experiment_at(number).model_copy(update={"title": title, "about": ""}))
            window.show_bench()
            bench.run()

        window.files.attempt("open the run", add)

    def export_table(self) -> None:
        if path := self._window.files.ask_for_name("Export the sweep", "csv", " sweep"):
            write = partial(write_sweep_csv, self.sweep, path)
            self._window.files.attempt("export", partial(self._window.document.wait_for, write))

    def export_figure(self) -> None:
        self._window.figures.export_scenes([self.card.scene])

    def focusInEvent(self, event: QFocusEvent) -> None:
        """With a focus proxy, Tab would jump to the plot past the controls that come before it."""
        self.card.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._frame()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        question = "Remove this sweep and its results from the project?"
        if widgets.agrees(self, "Close sweep", question):
            self.given_up.emit()
