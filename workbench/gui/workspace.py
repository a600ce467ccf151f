"""One experiment on screen: the sidebar, the views and the transport, kept in step with its bench."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QToolButton, QWidget

from workbench.core.contracts.people import MOVE
from workbench.gui.panels.sidebar import Sidebar
from workbench.gui.panels.transport import Transport
from workbench.gui.parts import theme
from workbench.gui.parts.banner import Banner
from workbench.gui.parts.widgets import ElidedLabel, column, described, discard, holding, label, row, unmarked
from workbench.gui.state.bench import Bench
from workbench.gui.state.frame_clock import FrameClock
from workbench.gui.views.board import Board


class Workspace(QWidget):
    drawn = Signal(object)
    """The views show a new snapshot, and the board's mirror holds its state."""

    def __init__(
        self, bench: Bench, run: QAction, step: QAction, reset: QAction, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)  # Each change of parent styles every control again.
        self.bench = bench
        self.frames = 0
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.sidebar, self.board, self.banner = Sidebar(bench, self), Board(bench, self), Banner()
        self.transport = Transport(bench, run, step, reset)
        self.about = label(style="muted", wrap=True)
        self.about.setMaximumHeight(54)
        self.title = ElidedLabel(style="heading")
        self.chips: list[QPushButton] = []
        self._chip_row = row(None)

        self.views_menu = QMenu(self)
        self.views_menu.aboutToShow.connect(partial(self.fill_views_menu, self.views_menu))
        chooser = described(QToolButton(), "Views", "Choose the views on show")
        chooser.setText("Views")
        chooser.setIcon(theme.icon("view-grid-outline"))
        chooser.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        chooser.setMenu(self.views_menu)

        self.tools = row()
        """Further buttons go in this, beside the title."""
        self.heading = holding(column(row(self.title, self.tools, chooser), self.about, spacing=0))
        centre = column(self.heading, self._chip_row, self.banner, spacing=8, margins=(14, 8, 14, 12))
        self.beside, self.below = row(self.board, spacing=10), column(spacing=8)
        """Further panels go in these, to the right of the views and under them."""
        self.beside.setStretch(0, 1)
        centre.addLayout(self.beside, 1)
        centre.addLayout(self.below)
        self.setLayout(column(row(self.sidebar, centre, spacing=0), self.transport, spacing=0))

        bench.restarted.connect(self._restarted)
        bench.edited.connect(self._edited)
        bench.said.connect(self.banner.say)
        bench.engine.failed.connect(self.banner.warn)
        self.sidebar.refused.connect(self.banner.warn)
        self.transport.refused.connect(self.banner.warn)
        self.board.gestured.connect(self._gesture)
        self._timer = FrameClock(bench.engine, self)
        self._timer.timeout.connect(self._frame)
        self._show_heading()
        self._show_transport()

    def finish(self) -> None:
        """Make now the views and controls that are still to come."""
        self.board.finish()
        self.sidebar.finish()

    def retire(self) -> None:
        """Stop following the bench, and go."""
        self._timer.stop()
        self.bench.restarted.disconnect(self._restarted)
        self.bench.edited.disconnect(self._edited)
        discard(self)

    def fill_views_menu(self, menu: QMenu) -> None:
        menu.clear()
        for title in self.board.views:
            chosen = title in self.board.titles()
            text = unmarked(title) + " (no room)" * (chosen and title not in self.board.arranged)
            action = menu.addAction(text, partial(self.board.toggle, title))
            action.setCheckable(True)
            action.setChecked(chosen)

    def _gesture(self, changes: dict[str, Any], title: str) -> None:
        if MOVE in changes:  # A person's move bar takes these.
            return
        steps = self.board.views[title].plays_on
        self.sidebar.propose(
            lambda: {name if "." in name else f"environment.{name}": value for name, value in changes.items()}, title
        )
        if steps and self.bench.now.begun and not self.bench.running:
            self.bench.step_on(steps)

    def _restarted(self) -> None:
        self.banner.say("")
        self._show_heading()
        self.sidebar.refresh()
        self.board.start_over()

    def _edited(self) -> None:
        self.banner.clear_warning()
        self.sidebar.refresh()
        self.board.take_edits()

    def _show_heading(self) -> None:
        experiment = self.bench.experiment
        self.title.setText(experiment.title)
        self.about.setText(experiment.about)
        self.about.setVisible(bool(experiment.about))
        names = [variant.name for variant in experiment.variants]
        if names != [chip.accessibleName() for chip in self.chips]:
            while self.chips:
                discard(self.chips.pop())
            for number, name in enumerate(names):
                self.chips.append(chip := _chip(number, name))
                chip.clicked.connect(partial(self.bench.choose_variant, number))
                self._chip_row.insertWidget(number, chip, 100)
        for number, chip in enumerate(self.chips):
            chip.setChecked(number == self.bench.active)

    def _frame(self) -> None:
        snapshot = self.bench.engine.take_snapshot()
        if snapshot and self.bench.follow(snapshot):
            if self.board.snapshot and snapshot.moment == self.board.snapshot.moment:
                self.board.animate()
            else:
                self.frames += 1
                self.board.draw(snapshot)
                self.drawn.emit(snapshot)
            if snapshot.compiling or snapshot.runs[snapshot.active].state:
                self.sidebar.stop_waiting()
            if snapshot.compiling:
                share, seconds = snapshot.compiling
                text = f"Preparing… These models are being compiled, which happens only once ({seconds:.0f} s so far)."
                self.banner.show_state(text, share)
            else:
                diverged = (f"{run.name}: " * bool(run.name) + run.diverged for run in snapshot.runs if run.diverged)
                self.banner.show_state(next(diverged, ""))
        else:
            self.board.animate()
        self._show_transport()

    def _show_transport(self) -> None:
        self.transport.refresh(self.board.loop.step_name, self.board.loop.part_name)


def _chip(number: int, name: str) -> QPushButton:
    dot = QPixmap(32, 32)
    dot.fill(Qt.GlobalColor.transparent)
    with QPainter(dot) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(number))
        painter.drawEllipse(5, 5, 22, 22)
    chip = described(
        QPushButton(QIcon(dot), unmarked(name)), name, f"{name}: show this variant's pictures and settings"
    )
    chip.setObjectName("chip")
    chip.setCheckable(True)
    chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    chip.ensurePolished()
    chip.setMaximumWidth(chip.sizeHint().width())
    chip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return chip
