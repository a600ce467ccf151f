"""A show in progress: which slide is up, how far it has got, and what the keys do."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence

from workbench.core.errors import InputError
from workbench.engine.results.quotes import figure
from workbench.engine.run import Run
from workbench.files.projects.slides import Slide
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import discard
from workbench.gui.presenting.console import Console
from workbench.gui.presenting.exhibit import Exhibit
from workbench.gui.presenting.prose import Prose
from workbench.gui.presenting.sheet import Sheet
from workbench.gui.presenting.stage import Screen, Stage, scale_for
from workbench.gui.state.bench import Bench

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow

Key = Qt.Key
QUOTING_MILLISECONDS = 300


class Show(QObject):
    """A slide's experiment runs as a fork, so it is the same whenever it is shown. A `live` bench is shown itself."""

    ended = Signal()
    _quoted = Signal(object, object)

    def __init__(self, window: "MainWindow", slides: list[Slide], live: Bench | None, rehearsal: bool) -> None:
        super().__init__(window)
        self._window, self.slides, self._live, self._rehearsal = window, slides, live, rehearsal
        self.number, self.answered = 0, False
        self.bench: Bench | None = None
        self.exhibit: Exhibit | None = None
        self._begun = self._over = self._rule = False
        self._quoted_at: object = None
        self._hurrying = False
        """Whether the run goes flat out to its end, for the answer."""
        self.stage = Stage()
        self._screens = sorted(QGuiApplication.screens(), key=lambda screen: screen is not window.screen())[:2]
        self._make_actions()
        self._quoting = QTimer(self, singleShot=True, interval=QUOTING_MILLISECONDS)
        self._quoting.timeout.connect(self._quote)
        self._quoted.connect(self._show_figures)
        self.stage.resized.connect(self._rescale, Qt.ConnectionType.QueuedConnection)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenRemoved.connect(self.end)

    def _make_actions(self) -> None:
        """A clicker's keys are shortcuts, which work wherever the focus is. Other keys go to a control first."""

        def action(text: str, act: Callable[[], object], *keys: str) -> QAction:
            made = QAction(text, self)
            made.setShortcuts([QKeySequence(key) for key in keys])
            made.triggered.connect(lambda: None if self._window.document.busy else act())
            return made

        def on_bench(act: Callable[[Bench], object]) -> Callable[[], object]:
            return lambda: act(self.bench) if self.bench else None

        self.run = action("Run or pause", on_bench(lambda b: b.pause() if b.running else b.run()), "Ctrl+Return")
        self.step = action("Step", on_bench(Bench.step_once), "Ctrl+.")
        self.reset = action("Reset", on_bench(Bench.reset), "Ctrl+R")
        back, onward = action("Back", self.back, "PgUp"), action("Next", self.next, "PgDown")
        blank, end = action("Blank", self.blank), action("End", self.end, "Esc")
        swap = action("Swap screens", self.swap)
        hidden = [
            action("Part of a step", on_bench(Bench.step_a_part), "Ctrl+,"),
            action("Undo", on_bench(lambda bench: bench.undo.undo()), "Ctrl+Z"),
            action("Skip the slide", lambda: self.go_to(self.number + 1), "Shift+PgDown", "Shift+Right"),
        ]
        self._keys = {
            Key.Key_Space: action("Run, or next", lambda: self.run.trigger() if self.bench else self.next()),
            Key.Key_Home: action("First", lambda: self.go_to(0)),
            Key.Key_End: action("Last", lambda: self.go_to(len(self.slides) - 1)),
            Key.Key_R: action("Rule", self._toggle_rule),
        }
        self._keys |= dict.fromkeys((Key.Key_Right, Key.Key_Down), onward)
        self._keys |= dict.fromkeys((Key.Key_Left, Key.Key_Up), back)
        self._keys |= dict.fromkeys((Key.Key_B, Key.Key_Period), blank)
        buttons = [back, onward, blank, *[swap] * (not self._rehearsal), end]
        self.console = Console(self.slides, buttons) if self._rehearsal or len(self._screens) > 1 else None
        if self.console:
            self.console.chosen.connect(self.go_to)
        for screen in self._windows():
            screen.addActions([self.run, self.step, self.reset, back, onward, end, *hidden])
            screen.installEventFilter(self)
            screen.closed.connect(self.end)

    def _windows(self) -> list[Screen]:
        return [self.stage, self.console] if self.console else [self.stage]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in self._keys:
            self._keys[Key(event.key())].trigger()
            return True
        return False

    def begin(self, number: int) -> None:
        self._place()
        self.go_to(number)

    def _place(self) -> None:
        for window, screen in zip(self._windows(), self._screens[::-1] * 2, strict=False):
            window.hide()
            window.setScreen(screen)
            if window is self.stage and not self._rehearsal:
                window.setGeometry(screen.geometry())
                window.showFullScreen()
            else:
                area = screen.availableGeometry()
                small = area.adjusted(area.width() // 3, 0, 0, -area.height() // 3)
                window.setGeometry(small if window is self.stage else area)
                window.show()
            window.activateWindow()
        self.stage.raise_()

    def swap(self) -> None:
        self._screens.reverse()
        self._place()

    def blank(self) -> None:
        self.stage.curtain.setVisible(self.stage.curtain.isHidden())

    @property
    def _next_beat(self) -> str:
        """A slide with an answer takes a press to run, and one to answer."""
        if self.slides[self.number].script.answer and not self.answered:
            waits = self.bench and not self._begun and self.bench.step < self.bench.experiment.steps
            return "run" if waits else "answer"
        return "slide"

    def next(self) -> None:
        if self.stage.curtain.isVisible():
            self.blank()
        elif self._next_beat == "slide":
            self.go_to(self.number + 1)
        elif self._next_beat == "run" and self.bench:
            self._begun = True
            self.bench.run()
        else:
            if self.bench and self.bench.step < self.bench.experiment.steps:
                self._hurrying = True
                self.bench.hurry()
            self._reveal(True)
        self._prompt()

    def back(self) -> None:
        self._reveal(False) if self.answered else self.go_to(self.number - 1)

    def _reveal(self, answered: bool) -> None:
        self.answered = answered
        if self.stage.sheet:
            self.stage.sheet.reveal(answered)
        self._quote()
        self._prompt()

    def _prompt(self) -> None:
        if self.console:
            following = [slide.script.title for slide in self.slides[self.number + 1 : self.number + 2]]
            coming = {"run": "run the experiment", "answer": "show the answer", "slide": [*following, "the end"][0]}
            self.console.coming.setText(f"Next: {coming[self._next_beat]}")

    def go_to(self, number: int) -> None:
        if not 0 <= number < len(self.slides):
            return
        self._clear_bench()
        page, document = self.slides[number].page, self._window.document
        self.bench = self._live or (Bench(document.wait_for(page.fork), document.engine) if page else None)
        self.number, self.answered, self._begun, self._hurrying = number, False, False, False
        self._rule = self.slides[number].script.rule
        self._put_up()

    def _put_up(self) -> None:
        if (scale := scale_for(self.stage.size())) != theme.scale() or not self.stage.styleSheet():
            theme.enlarge(scale)
            self.stage.setStyleSheet(theme.style_sheet())
        slide, running = self.slides[self.number], bool(self.bench and self.bench.running)
        self._retire_exhibit()
        if self.bench:
            self.bench.show()
            self.exhibit = Exhibit(self.bench, self.run, self.step, self.reset, self._rule)
            self.exhibit.drawn.connect(self._drawn)
        count = "" if self._live else f"{self.number + 1} / {len(self.slides)}"
        if self.console:  # It takes its controls before they can get the stage's large type.
            self.console.put_up(slide, self.number, self.exhibit)
        self.stage.put_up(Sheet(slide, scale, self.exhibit), count, self.run)
        if self.exhibit:
            self.exhibit.board.finish()  # A class should see the slide whole.
            self._window.workspace_shown.emit(self.exhibit)
            if panel := self._window.comparing.panel:
                panel.hide()
            self.exhibit.board.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        if self.bench and running:
            self.bench.run()
        self._reveal(self.answered)

    def _toggle_rule(self) -> None:
        self._rule = not self._rule
        if self.exhibit:
            self.exhibit.rule.setVisible(self._rule)

    def _rescale(self) -> None:
        if self.stage.sheet and not self._over and scale_for(self.stage.size()) != theme.scale():
            self._put_up()

    def _drawn(self) -> None:
        if self.bench and self.bench.running and not self._begun:
            self._begun = True
            self._prompt()
        if self.bench and not self.bench.running:
            self._hurrying = False
        if self._moment() != self._quoted_at and not self._quoting.isActive():
            self._quoting.start()

    def _moment(self) -> object:
        """The figures stay the same as long as this does."""
        bench = self.bench
        return bench and (id(bench.now.page.runs), bench.active, list(bench.now.places), self._hurrying)

    def _proses(self) -> list[Prose]:
        shown = [self.stage.sheet.title, self.stage.sheet.text, self.stage.sheet.answer] if self.stage.sheet else []
        return [*shown, self.console.notes, self.console.answer] if self.console else shown

    def _quote(self) -> None:
        """While a run hurries to its end, the answer waits for its figures."""
        self._quoted_at = self._moment()
        quotes = {quote for prose in self._proses() for quote in prose.markup.quotes}
        if not self.bench or self._hurrying:
            self._show_figures(self.bench, None)
        elif quotes:
            work = partial(_figures, quotes, self.bench.now.page.runs, self.bench.active)
            self.bench.engine.send(work).add_done_callback(partial(self._quoted.emit, self.bench))

    def _show_figures(self, bench: Bench | None, found: Future[dict[str, str]] | None) -> None:
        figures = found.result() if found else {}
        for prose in self._proses() if bench is self.bench and not self._over else []:
            if prose.figures != figures and prose.markup.quotes:
                prose.show_figures(figures)

    def _retire_exhibit(self) -> None:
        if self.exhibit:
            self.exhibit.retire()
            self.exhibit = None

    def _clear_bench(self) -> None:
        self._retire_exhibit()
        engine, bench, self.bench = self._window.engine, self.bench, None
        engine.tell(partial(engine.show_page, None))
        if bench and bench is not self._live:
            bench.release()

    def end(self) -> None:
        if self._over:
            return
        self._over = True
        self._quoting.stop()
        self._clear_bench()
        theme.enlarge(1)
        self.ended.emit()
        for window in self._windows():
            discard(window)
        self.deleteLater()


def _figures(quotes: set[str], runs: list[Run], active: int) -> dict[str, str]:
    figures = dict.fromkeys(quotes, "?")
    for quote in quotes:
        with suppress(InputError):
            figures[quote] = figure(quote, runs, active)
    return figures
