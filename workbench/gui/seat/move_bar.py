"""The bar under the views in which a person moves: whose turn it is, what the seat knows, and the controls."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from workbench.core.contracts.people import MOVE, Briefing, Chair
from workbench.core.errors import InputError
from workbench.core.views import Changes
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import ElidedLabel, column, described, discard, label, row
from workbench.gui.seat.controls import Controls, controls_for
from workbench.gui.seat.sitter import Sitter
from workbench.gui.state.bench import Bench
from workbench.gui.views.board import Board

MOST_FACTS = 5
COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


def amount(value: float) -> str:
    return (f"{value:,.0f}" if abs(value) >= 1000 else f"{round(value, 3) + 0:.4g}").replace("-", "−")


def _holds_focus(widget: QWidget) -> bool:
    return widget.isAncestorOf(widget.window().focusWidget() or widget.window())


class MoveBar(QFrame):
    """For a board whose active variant has a person. Call `refresh` whenever the board has drawn."""

    def __init__(self, bench: Bench, board: Board, around: QWidget) -> None:
        """Its keys also work while the focus is elsewhere in `around`, on a control that has no use for them."""
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("Your seat")
        self.bench, self.board, self.sitter = bench, board, Sitter(bench, board, self)
        self.status, self.hint = ElidedLabel("", "heading"), ElidedLabel("", "note")
        self.facts: list[tuple[QLabel, QLabel]] = [
            (label(style="note"), label(style="heading")) for _ in range(MOST_FACTS)
        ]
        self.again = described(QPushButton("Play again"), "Play again", "Begin again. Undo brings this game back.")
        self.again.clicked.connect(self._play_again)
        heading = row(column(self.status, self.hint, spacing=0), spacing=theme.px(22))
        heading.setStretch(0, 1)
        for name, value in self.facts:
            heading.addLayout(column(name, value, spacing=0))
        heading.addWidget(self.again)
        self.controls, self._form, self._refusal = Controls(), None, ""
        self._body = column(heading, self.controls, spacing=8, margins=(14, 8, 14, 12))
        self.setLayout(self._body)
        self.sitter.changed.connect(self.refresh)
        board.gestured.connect(self._clicked)
        around.installEventFilter(self)
        self.refresh()

    def retire(self) -> None:
        self.sitter.let_go()
        self.board.gestured.disconnect(self._clicked)
        discard(self)

    def _play_again(self) -> None:
        self.bench.reset()
        self.bench.run()
        self.refresh()
        self.controls.setFocus()

    def _clicked(self, changes: Changes, title: str) -> None:
        if MOVE in changes:
            self._move(lambda: changes[MOVE])

    def _move(self, spell: Callable[[], str]) -> None:
        self._refusal = ""
        try:
            move = spell()
        except InputError as error:
            self._refusal = f"That is no move: {error}"
        else:
            self.sitter.make(move)
            self.controls.mark(self.sitter.held if self.sitter.real_time else move)
            if not _holds_focus(self.controls):
                self.controls.setFocus()
        self.refresh()

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        if event.type() not in (QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride) or not self._uses(event):
            return False
        # A key that is held down repeats its move, but never runs ahead of the game or into the next episode.
        repeats = event.isAutoRepeat() and (self.sitter.real_time or not self.sitter.to_move)
        if event.type() == QEvent.Type.KeyPress and not repeats:
            self.controls.press(event)
        event.accept()
        return True

    def _uses(self, event: QKeyEvent) -> bool:
        playing = self.isVisible() and not self.sitter.over
        return playing and not event.modifiers() & COMMAND_KEYS and self.controls.uses(event)

    def refresh(self) -> None:
        sitter = self.sitter
        sitter.follow()
        chair = sitter.chair
        briefing = chair.brief() if sitter.ready else Briefing()
        if sitter.ready or self._form is None:
            self._fit_controls(chair, briefing)
            self._show_facts(chair, briefing)
        if sitter.real_time:
            self.controls.mark(sitter.held)
        status, hint = self._status()
        self.status.setText(status)
        self.hint.setText(self._refusal or hint)
        self.again.setVisible(sitter.over)
        if sitter.over and _holds_focus(self.controls):
            self.setFocus()
        self.controls.setEnabled(not sitter.over)
        if not sitter.over and self.window().focusWidget() is self:
            self.controls.setFocus()

    def _fit_controls(self, chair: Chair, briefing: Briefing) -> None:
        offer = chair.offer
        form: Any = offer.actions, offer.amounts, chair.prices, briefing.only_these and dict(briefing.ready_moves)
        if form != self._form:
            old, self._form = self.controls, form
            self.controls = controls_for(chair, briefing, self.sitter.real_time)
            self.controls.moved.connect(self._move)
            self.controls.installEventFilter(self)
            self._body.replaceWidget(old, self.controls)
            self.controls.show()
            if _holds_focus(old):
                self.controls.setFocus()
            discard(old)
        self.controls.offer(briefing)

    def _show_facts(self, chair: Chair, briefing: Briefing) -> None:
        facts = dict(briefing.facts)
        if not self.sitter.real_time:
            paid = chair.diary.reward[0, chair.diary._latest()[1][-1:]]
            facts["Last payoff"] = amount(paid[0]) if len(paid) else "–"
        shown = [*facts.items(), *[("", "")] * MOST_FACTS]
        for labels, texts in zip(self.facts, shown, strict=False):
            for each, text in zip(labels, texts, strict=True):
                each.setText(text)
                each.setVisible(bool(text))

    def _status(self) -> tuple[str, str]:
        sitter, bench = self.sitter, self.bench
        last, name = bench.experiment.steps, self.board.loop.step_name
        place = f"{name} {bench.step + 1:,}" + f" of {last:,}" * (bench.step < last)
        if not sitter.ready:
            return "Getting ready…", ""
        if sitter.over:
            return "The game is over", "Run plays on"
        if sitter.replaying:
            return (
                "Your earlier moves",
                "Pause to take over" if bench.running else "Run replays them. A move takes over",
            )
        if sitter.real_time:
            return ("Go!" if sitter.held else "Press a key to start"), f"{place}. Your last key is held"
        if sitter.to_move or self.board.loop.parts == 1 and sitter.chair.is_due():
            return ("Your move" if len(self.board.loop.chairs) == 1 else f"Seat {sitter.chair.seat + 1} to move"), place
        return ("The others are moving…", place) if bench.running else ("Paused", "Run lets the others move")
