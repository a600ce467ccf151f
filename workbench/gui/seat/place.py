"""What a workspace gains while a person is seated: the move bar under its views, and the scores beside them."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton

from workbench.core.models import World
from workbench.engine.results.scores import Score, by_episode, scores
from workbench.engine.seating.seat_taking import people
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import column, described, label, row
from workbench.gui.seat.move_bar import MoveBar
from workbench.gui.seat.scoreboard import Scoreboard
from workbench.gui.state.engine_thread import Snapshot
from workbench.gui.workspace import Workspace


class Place(QObject):
    _scored = Signal(object, object)

    def __init__(self, workspace: Workspace, tell: Callable[[bool, bool], None]) -> None:
        """`tell` hears whether a person is seated in any variant, and whether the environment has seats."""
        super().__init__(workspace)
        self.workspace, self.bench, self._tell = workspace, workspace.bench, tell
        self.bar: MoveBar | None = None
        self._shape: object = None
        self._asked: object = None
        self._has_sidebar = not workspace.sidebar.isHidden()
        self.scoreboard, self.measure = Scoreboard(), label(style="note")
        self.reveal = self._switch(
            "Reveal", "Show what your seat cannot know. The last step does so too.", self._reveal
        )
        self.settings = self._switch("Settings", "Show the settings, secrets included.", workspace.sidebar.setVisible)
        self.card = QFrame()
        self.card.setObjectName("card")
        self.card.setFixedWidth(theme.px(250) if self._has_sidebar else theme.px(190))
        body = column(label("Scores", "title"), self.measure, spacing=2, margins=(12, 8, 12, 10))
        body.addWidget(self.scoreboard, 1)
        body.addLayout(row(self.reveal, self.settings))
        self.card.setLayout(body)
        self.settings.setVisible(self._has_sidebar)
        workspace.beside.addWidget(self.card)
        self._scored.connect(self._show_scores)
        self.bench.restarted.connect(self._restarted)
        workspace.drawn.connect(self._drawn)
        self._restarted()

    def _switch(self, name: str, help: str, act: Callable[[bool], None]) -> QPushButton:
        button = described(QPushButton(name), name, help)
        button.setCheckable(True)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(lambda: act(button.isChecked()))
        return button

    def _reveal(self, wanted: bool) -> None:
        chairs = self.workspace.board.loop.chairs
        self.workspace.sidebar.propose(lambda: {f"learners.{each.entry}.reveal": wanted for each in chairs}, "Reveal")

    def _restarted(self) -> None:
        """The bar stays for as long as it serves the same seats, so that a branch or a reset keeps the focus."""
        workspace, bench = self.workspace, self.bench
        if self._shape and workspace.isHidden():
            return  # It has retired.
        seated = people(bench.settings)
        self._tell(any(map(people, bench.now.values)), isinstance(bench.settings.make_environment(), World))
        self._asked = None
        if (shape := (seated, bench.settings.environment.type)) == self._shape:
            return
        self._shape = shape
        if self.bar:
            self.bar.retire()
        was_seated, self.bar = self.bar is not None, MoveBar(bench, workspace.board, workspace) if seated else None
        self.card.setVisible(bool(seated))
        if self._has_sidebar and was_seated != bool(seated):
            workspace.sidebar.setVisible(not seated)  # It would tell what the seat cannot know.
            self.settings.setChecked(False)
        if self.bar:
            workspace.below.insertWidget(0, self.bar)
            self.bar.controls.setFocus()
            self.scoreboard.show_scores((), 0)

    def _drawn(self, snapshot: Snapshot) -> None:
        if not self.bar:
            return
        self.bar.refresh()
        bench, chair = self.bench, self.workspace.board.loop.chairs[0]
        self.reveal.setChecked(chair.revealed)
        if (moment := [run.step for run in snapshot.runs]) != self._asked:
            self._asked, runs = moment, bench.now.page.runs
            episodic = by_episode(sum(entry.seats for entry in bench.settings.learners), chair)
            self.measure.setText("Best episode" if episodic else "Total payoff")
            job = partial(scores, runs, bench.active, chair.entry, bench.step, episodic)
            bench.engine.send(job).add_done_callback(partial(self._scored.emit, runs))

    def _show_scores(self, runs: object, found: Future[list[Score]]) -> None:
        if runs is self.bench.now.page.runs:
            self.scoreboard.show_scores(found.result(), self.bench.active)
