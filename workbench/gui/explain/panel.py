"""The panel: whose update to explain, and the explanation."""

import time
from threading import Thread
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea

from workbench.core.models import Model
from workbench.core.showing.explaining import Equation, Item, Sentence, Traced
from workbench.engine.loops import Built
from workbench.engine.showing.glimpse import Glimpse
from workbench.engine.showing.tracing import Watch
from workbench.gui.explain.equations import typeset_ahead
from workbench.gui.explain.links import Links
from workbench.gui.explain.sheet import Layout, Sheet
from workbench.gui.panels.editors import Editor
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import column, drop_down, label, row
from workbench.gui.state.engine_thread import Snapshot

if TYPE_CHECKING:
    from workbench.gui.workspace import Workspace

WIDTH, MARGIN, SCROLL_BAR = 372, 12, 12
MOST_SEATS = 128
"""Of a larger group, the first are offered."""
READABLE_PACE = 2
"""Up to this many steps a second, the numbers show while it runs."""
STEP_SECONDS = 0.4
"""How long a run must go on to be more than a step."""


def rule_of(built: Built, seat: int) -> list[Item]:
    """A learner's explanation without any numbers."""
    return list(built.learner.explain(built.kernel, built.setting, Traced(seat)))


def _formulas(items: list[Item]) -> list[str]:
    return [item.latex for item in items if isinstance(item, Equation)]


def _offer(box: QComboBox, names: list[str]) -> None:
    """The choice stays if it can. There is nothing to show of a single name."""
    chosen = min(max(box.currentIndex(), 0), len(names) - 1)
    box.clear()
    box.addItems(names)
    box.setCurrentIndex(chosen)
    box.setVisible(len(names) > 1)
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + theme.px(24))


class ExplainPanel(QFrame):
    """It follows a workspace, whose runs it has traced for as long as it is shown. Put it in any layout."""

    def __init__(self, workspace: "Workspace", width: int = WIDTH) -> None:
        super().__init__()
        self._workspace, self._bench = workspace, workspace.bench
        self._wanted: object = None
        self._work: tuple[Thread, str, Layout] | None = None
        """What is being typeset, off the window's thread, and the sentence that goes with it."""
        self._jobs = [0]
        """The number of the latest job. An earlier one gives up."""
        self._still_at = 0.0
        self._room = theme.px(width) - theme.px(2 * MARGIN + SCROLL_BAR)
        self.setObjectName("card")
        self.setFixedWidth(theme.px(width))

        self.learner, self.seat = (
            drop_down("Learner to explain", shrinks=True),
            drop_down("Seat to explain", shrinks=True),
        )
        self.title, self.whose = label(style="title"), label(style="note", wrap=True)
        self.sheet, self.scroller = Sheet(), QScrollArea()
        self.scroller.setWidget(self.sheet)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setStyleSheet("QScrollArea, QScrollArea > QWidget > QWidget#sheet { background: transparent; }")
        self.sheet.setObjectName("sheet")
        self.sheet.setAutoFillBackground(False)
        self.scroller.viewport().setAutoFillBackground(False)
        heading, margin = row(self.title, self.learner, self.seat), theme.px(MARGIN)
        for k, share in enumerate((3, 3, 2)):
            heading.setStretch(k, share)
        self.setLayout(column(heading, self.whose, self.scroller, margins=(margin, theme.px(9), margin - 3, margin)))
        self.links = Links(self.sheet, self._editors)

        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._show_if_ready)
        self.learner.activated.connect(self._choose)
        self.seat.activated.connect(self._choose)
        self._bench.restarted.connect(self._choose)
        self._bench.edited.connect(self._refresh)
        workspace.drawn.connect(self._refresh)

    @property
    def watch(self) -> Watch:
        return max(self.learner.currentIndex(), 0), max(self.seat.currentIndex(), 0)

    @property
    def is_ready(self) -> bool:
        """Whether all that it has been given is typeset."""
        return self._work is None and self.sheet.shown is not None

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._choose()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():
            self._trace(None)
            self.links.light("")

    def _editors(self) -> dict[str, Editor]:
        """A slide has pinned editors in place of the sidebar's."""
        editors = getattr(self._workspace, "editors", None)
        editors, owner = self._workspace.sidebar.editors if editors is None else editors, f"learners.{self.watch[0]}."
        return {path.removeprefix(owner): editor for path, editor in editors.items() if path.startswith(owner)}

    def _trace(self, watch: Watch | None) -> None:
        page = self._bench.page

        def turn() -> None:
            for run in page.runs:
                run.tracer.turn_to(watch)

        self._bench.engine.tell(turn)

    def _choose(self) -> None:
        """Offer the learners and seats that there are now, and have the chosen one traced."""
        if not self.isVisible():
            return
        titles = [learner.title for learner in self._bench.settings.make_learners()]
        _offer(self.learner, [f"{k + 1}. {title}" for k, title in enumerate(titles)])
        self.title.setText(titles[0])
        self.title.setVisible(len(titles) == 1)
        built = self._workspace.board.loop.learners[self.watch[0]]
        named = built.seat_name
        _offer(self.seat, [named(seat) for seat in range(len(built.setting.offers))[:MOST_SEATS]] if named else [""])
        self._trace(self.watch)
        self._wanted = None
        self._refresh()

    def _refresh(self, snapshot: Snapshot | None = None) -> None:
        if not self.isVisible():
            return
        bench, board = self._bench, self._workspace.board
        snapshot = snapshot or board.snapshot
        hurried = bool(snapshot and snapshot.running and not 0 < bench.pace <= READABLE_PACE)
        if not hurried:
            self._still_at = 0.0
        elif self._wanted:
            self._still_at = self._still_at or time.perf_counter()
            if time.perf_counter() < self._still_at + STEP_SECONDS:
                return
        glimpse = snapshot.runs[snapshot.active] if snapshot and not hurried else None
        account = glimpse.account if glimpse and glimpse.account and glimpse.account.watch == self.watch else None
        wanted = (
            bench.settings,
            self.watch,
            hurried,
            glimpse and (glimpse.step, glimpse.part),
            account and account.experiment,
        )
        if wanted != self._wanted:
            self._wanted = wanted
            whose, items, model = self._describe(glimpse if account else None, hurried)
            layout, jobs, job = Layout(items, model, self._room), self._jobs, self._jobs[0] + 1
            jobs[0] = job
            typesetter = Thread(target=typeset_ahead, args=(layout.pieces(), lambda: jobs[0] == job), daemon=True)
            typesetter.start()
            self._work = typesetter, whose, layout
            self._timer.start()

    def _describe(self, glimpse: Glimpse | None, hurried: bool) -> tuple[str, list[Item], Model]:
        """Whose update it is, the explanation, and the learner whose values go in it."""
        (entry, seat), loop = self.watch, self._workspace.board.loop
        built, model = loop.learners[entry], self._bench.settings.make_learners()[entry]
        rule = rule_of(built, seat)
        if not rule:
            return f"{model.title} does not explain its rule.", [Sentence(model.summary())], model
        if not (glimpse and glimpse.account):
            return (
                "Pause or step to see the numbers." if hurried else "Step on to see an update's numbers.",
                rule,
                model,
            )
        account = glimpse.account
        then = account.experiment.make_learners()[entry]
        if _formulas(rule_of(account.built, seat)) != _formulas(rule):
            return "The rule has changed. Step on to see its numbers.", rule, model
        who = f"{built.seat_name(seat)}: its" if built.seat_name else "Its"
        when = "part way through" if glimpse.part else "as of"
        when += f" {loop.step_name.lower()} {glimpse.step + bool(glimpse.part):,}"
        first = ", in the first replicate" * (account.experiment.replicates > 1)
        edited = " It ran before the settings changed." * (then.values != model.values)
        return f"{who} last update, {when}{first}.{edited}", account.explanation(), then

    def _show_if_ready(self) -> None:
        if self._work and not self._work[0].is_alive():
            (_, whose, layout), self._work = self._work, None
            self._timer.stop()
            layout.lay_out()
            self.whose.setText(whose)
            self.sheet.show_layout(layout)
            self.links.refresh()
