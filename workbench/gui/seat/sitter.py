"""A person's turns on a bench: whether they may move, and what a move does to the run."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.core.contracts.moves import MOST_MOVES, first_moves, read_moves
from workbench.core.contracts.people import Chair
from workbench.core.seats import GOING_ON
from workbench.engine.seating.seat_taking import pace_of
from workbench.gui.state.bench import Bench
from workbench.gui.views.board import Board

MOST_AHEAD = 4
"""Moves that a quick hand may make before the first of them has been played."""
FASTEST, BREATHER = 50, 0.7
"""In real time: the most steps a second, and the seconds after an episode in which keys do nothing."""


class Sitter(QObject):
    changed = Signal()

    def __init__(self, bench: Bench, board: Board, parent: QObject) -> None:
        super().__init__(parent)
        self.bench, self.board = bench, board
        self.real_time = pace_of(bench.settings.make_environment()) > 0
        self.held = ""
        """In real time, the move that is made at each tick of the clock."""
        self._made = ""
        """All the moves, as they stood after the last one made here."""
        self._began_at, self._rested = 0, 0.0
        self._clock = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)

    @property
    def chair(self) -> Chair:
        """Of several people, the first who must move and has not yet."""
        chairs = self.board.loop.chairs
        return next((each for each in chairs if each.is_due() and not self._ahead(each)), chairs[0])

    def _moves(self, chair: Chair) -> str:
        return str(self.bench.settings.learners[chair.entry].given.get("moves", ""))

    def _ahead(self, chair: Chair) -> int:
        """The moves that lie beyond the moment on show."""
        return len(read_moves(self._moves(chair))) - int(chair.used[0])

    @property
    def ready(self) -> bool:
        """Whether the views show the bench's own moment."""
        if not (snapshot := self.board.snapshot):
            return False
        run = snapshot.runs[snapshot.active]
        return run.state is not None and (run.step, run.part) == self.bench.now.places[self.bench.active]

    @property
    def over(self) -> bool:
        return self.bench.step >= self.bench.experiment.steps and not self.bench.running

    @property
    def replaying(self) -> bool:
        """Whether moves that were made before lie ahead."""
        chair = self.chair
        return self._ahead(chair) > 0 and (self.bench.now.rewound or self._moves(chair) != self._made)

    @property
    def to_move(self) -> bool:
        if not self.ready or self.over or not self.chair.is_due():
            return False
        if self.replaying:
            return not (self.bench.running or (self.board.snapshot and self.board.snapshot.running))
        return not self._ahead(self.chair)

    def make(self, move: str) -> None:
        """A move out of turn does nothing. One in the past takes the place of all that followed."""
        if self.real_time:
            self._hold(move)
        elif self.to_move:
            self._play(move, int(self.chair.used[0]))
        elif self.ready and not self.replaying and self.board.loop.parts == 1 == len(self.board.loop.chairs):
            ahead, left = self._ahead(self.chair), self.bench.experiment.steps - self.bench.step
            if 0 < ahead < MOST_AHEAD and ahead != left and not self.over:
                self._play(move, int(self.chair.used[0]) + ahead)

    def _play(self, move: str, after: int) -> None:
        if after >= MOST_MOVES:
            self.bench.said.emit(f"A run holds at most {MOST_MOVES:,} moves. Reset to play again.")
            return
        chair = self.chair
        self._made = f"{first_moves(self._moves(chair), after)} {move}".lstrip()
        self.bench.extend({chair.path: self._made})
        if not self.bench.running:
            self.bench.run()
        self.changed.emit()

    def _hold(self, move: str) -> None:
        if self.held:
            self.held = move
        elif self.to_move and time.monotonic() >= self._rested:
            self.held, self._began_at = move, int(self.chair.used[0])
            self._play(move, self._began_at)
            self._clock.start(self._interval())
        self.changed.emit()

    def _interval(self) -> int:
        return round(1000 / min(self.bench.pace or FASTEST, FASTEST))

    def _tick(self) -> None:
        if self.bench.running and self.to_move:
            self._play(self.held, int(self.chair.used[0]))
        self._clock.setInterval(self._interval())

    def follow(self) -> None:
        """The clock stops with the run, and at the end of each episode."""
        if self.held and self.ready:
            chair = self.chair
            ended = chair.diary.seats.outcome[0] != GOING_ON and chair.used[0] > self._began_at
            if ended or not self.bench.running:
                self.let_go()
                self._rested = time.monotonic() + BREATHER * ended

    def let_go(self) -> None:
        self.held = ""
        self._clock.stop()
