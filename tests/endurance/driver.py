"""Uses the real window at random. A round is one window, from opening to closing, and depends on its seed alone.

How far a run has got when the next action comes depends on the clock, so a round repeats closely and not exactly.
"""

import gc
import re
import sys
from collections import Counter
from functools import partial
from random import Random
from unittest.mock import patch

from PySide6.QtCore import QEvent, QPoint, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QGraphicsView, QMessageBox, QProgressDialog, QPushButton

from tests.endurance import checks, hands
from tests.endurance.harness import HOME, apart, expect_progress, wait, wait_until, watching
from tests.fitting.subjects import pair, simulated
from tests.test_pairings import PAIRINGS, small
from workbench.files import gallery
from workbench.files.experiment_file import write_experiment
from workbench.files.tables.table_file import read_table
from workbench.gui.filing.file_actions import FileActions
from workbench.gui.parts.banner import Banner
from workbench.gui.seat.move_bar import MoveBar
from workbench.gui.upkeep import Upkeep
from workbench.gui.window import MainWindow

UNEXPECTED = re.compile(r"went wrong|\b[A-Z]\w+(Error|Exception): ", re.IGNORECASE)
KEYS = "Tab Tab Tab Shift+Tab Space Return Left Right Up Down Shift+Left Home End PgUp PgDown + - 0 1 2 C D Esc".split()  # noqa: SIM905
SHOW_KEYS = "PgDown PgDown PgDown PgUp Space Space Right Left B R Home End Ctrl+. Ctrl+Z Ctrl+R Tab 1 Esc Esc".split()  # noqa: SIM905
SLOW = re.compile("Figure|Animation|Copy|lesson|Light|Dark|system|Plug-ins")
"""Menu entries that take a second or more, and so are chosen less often."""
ON_A_BENCH = {"pick": 1.5, "edit": 14, "run": 8, "step": 12, "rewind": 10, "undo": 7, "redo": 3, "reset": 1}
ON_A_BENCH |= {"variant": 2, "touch": 5, "seat": 1, "move": 6, "keep": 1, "slide": 0.5, "check": 3, "study": 0.06}
ANYWHERE = {"demo": 0.6, "pairing": 0.6, "menu": 5, "control": 8, "key": 12, "tab": 0.6, "close": 0.4, "resize": 0.2}
ANYWHERE |= {"present": 0.4, "save": 1, "open": 0.4}
"""How often each action is chosen. Those that build a workspace are costly. One that a round lacks is favoured."""
MOST_TABS = 5


class Driver:
    def __init__(self, seed, folder, log, *, slow=True):
        """`log` gets a line before each deed. Unless `slow`, nothing is done that takes seconds."""
        self.seed, self.folder, self.log, self.slow = seed, folder, log, slow
        self.number, self.chance = 0, Random(seed)
        self.faults, self.done = {}, Counter()
        self._held_up = self._discarding = False

    def note(self, text):
        self.log(f"{self.seed}.{self.number} {text}")

    def report(self, fault):
        if (key := re.sub(r"0x\w+|\d+", "", "".join(fault.splitlines()[-3:]))) not in self.faults:
            self.faults[key] = f"Round {self.seed}, action {self.number}: {fault}"
            self.note(f"FAULT {fault}")

    def read(self, text):
        if UNEXPECTED.search(text):
            self.report(f"The window says: {text}")

    def perform(self, actions):
        """A whole round. Gives its faults."""
        with (
            apart(self.folder),
            watching(self.report),
            patch.object(FileActions, "ask_for_name", self._name),
            patch.object(FileActions, "ask_for_file", self._file),
        ):
            (self.folder / "people.csv").write_text(simulated(pair(), 4, 10), encoding="utf-8")
            expect_progress()
            window = self.window = MainWindow()
            window.engine.failed.connect(self.read)
            window.resize(1100, 640)
            window.show()
            upkeep = Upkeep(window.engine)  # As in the program, where garbage is collected only between events.
            clerk = QTimer(interval=20)
            clerk.timeout.connect(self._answer)
            clerk.start()
            for self.number in range(1, actions + 1):
                expect_progress()
                self.chance = Random(f"{self.seed}.{self.number}")
                self._guarded(self._act)
                self._guarded(self._settle)
            self._guarded(self._quit)
            clerk.stop()
            upkeep.stop()
            gc.unfreeze()
            gc.enable()
            window.deleteLater()
        return list(self.faults.values())

    def _guarded(self, deed):
        try:
            deed()
        except Exception:
            sys.excepthook(*sys.exc_info())
        self._held_up = False

    def _name(self, title, ending, suffix="", others=()):
        ending = self.chance.choice([ending, *others])
        return None if self.chance.random() < 0.1 else self.folder / f"{self.chance.choice('ab')}.{ending}"

    def _file(self, title, *kinds):
        files = [path for path in sorted(self.folder.glob("*.*")) if f"*{path.suffix}" in " ".join(kinds)]
        return self.chance.choice([*files, None])

    def _answer(self):
        """Answers a dialog that holds up the action in hand."""
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.read(dialog.text())
            discard = self._discarding and dialog.button(QMessageBox.StandardButton.Discard)
            button = discard or self.chance.choice(dialog.buttons())
            self.note(f"  “{dialog.text()[:200]}”: {button.text()}")
            button.click()
        elif isinstance(dialog, QProgressDialog):
            if self.chance.random() < 0.01:
                dialog.close()
        elif dialog and self._held_up:
            QTimer.singleShot(0, dialog, partial(self._use, dialog, typing=False))

    @property
    def front(self):
        """The window that would get the user's input."""
        shown = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
        show = self.window.presenter.show
        dialogs = (each for each in shown if isinstance(each, QDialog))
        return QApplication.activeModalWidget() or (show and show.stage) or next(dialogs, self.window)

    @property
    def workspace(self):
        show = self.window.presenter.show
        return show.exhibit if show else self.window.workspace

    def _act(self):
        front = self.front
        front.activateWindow()
        wait_until(lambda: QApplication.activeWindow() is front, 0.2)
        self._held_up = True
        if self.window.presenter.show and not front.isModal():
            name, act = "show", self._in_the_show
        elif front is not self.window:
            name, act = "dialog", partial(self._use, front)
        else:
            weights = ANYWHERE | (ON_A_BENCH if self.workspace else {"demo": 10, "tab": 10})
            weights = {
                name: weight * (1 if self.done[name] or name == "study" else 8) for name, weight in weights.items()
            }
            name = self.chance.choices(list(weights), list(weights.values()))[0]
            name = "close" if self.window.tabs.count() > MOST_TABS + 1 else name
            act = getattr(self, name)
        self.done[name] += 1
        self.note(name)
        act()

    def _settle(self):
        """Usually the window catches up before the next action, but a quick hand does not wait for it."""
        engine = self.window.engine
        wait(1)
        if self.chance.random() < 0.8:
            assert wait_until(lambda: engine._obeyed >= engine.sent or not self.workspace or self._caught_up()), "Hung"
            wait(18)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        while popup := QApplication.activePopupWidget():
            popup.close()
        for banner in self.front.findChildren(Banner):
            self.read(banner.text.text())
        assert any(each.isVisible() for each in QApplication.topLevelWidgets()), "No window is left"
        checks.tabs_agree(self.window)

    def _caught_up(self):
        snapshot = self.workspace.board.snapshot
        return snapshot and snapshot.commands >= self.window.engine.sent - 2

    def _quit(self):
        self._discarding = True
        while (front := self.front) is not self.window:
            front.close()
            wait(5)
        assert self.window.close() and self.window.engine.isFinished()
        wait(5)
        assert not [each for each in QApplication.topLevelWidgets() if each.isVisible()]

    def _work_one(self, controls):
        if controls:
            hands.work(self.chance.choice(controls), self.chance, lambda text: self.note(f"  {text}"))

    def _press(self, *keys):
        self.note(f"  {(key := self.chance.choice(keys))}")
        hands.press(self.front, key)

    def _use(self, dialog, typing=True):
        if not dialog.isVisible() or self.window.document.busy:  # A busy window takes no input.
            return
        if self.chance.random() < 0.3:
            self._press("Esc", "Return", "Return") if typing else self.chance.choice([dialog.reject, dialog.close])()
        else:
            self._work_one(hands.controls(dialog))

    def _in_the_show(self):
        show = self.window.presenter.show
        if self.chance.random() < 0.02 and (path := self._file("", "*.lwb *.toml")):
            self.note(f"  the desktop sends {path.name}")
            self.window.files.open(path)
        elif self.chance.random() < 0.7:
            self._press(*SHOW_KEYS)
        else:
            self._work_one(hands.controls(self.chance.choice([show.stage, show.console or show.stage])))

    def demo(self):
        name = self.chance.choice(HOME)
        self.note(f"  {name}")
        self._press("Ctrl+G")
        hands.work(self.window.gallery.cards[name], self.chance, lambda text: None)

    def pairing(self):
        """Any learner in any environment, or any demo, small enough for plain Python."""
        if self.chance.random() < 0.5:
            experiment = small(*self.chance.choice(PAIRINGS))
        else:
            experiment = gallery.demo(self.chance.choice(gallery.ids())).changed({"replicates": 1})
        self.note(f"  {experiment.title or (experiment.environment.type, experiment.learners[0].type)}")
        write_experiment(experiment, self.folder / "pairing.toml")
        self.window.files.open(self.folder / "pairing.toml")

    def menu(self):
        menus = [each.menu() for each in self.window.menuBar().actions()]
        offered = [each for each in hands.entries(self.chance.choice(menus)) if each[0] != "Quit"]
        if not (self.slow and self.chance.random() < 0.15):
            offered = [each for each in offered if not SLOW.search(each[0])]
        if offered:
            text, action = self.chance.choice(offered)
            self.note(f"  {text}")
            action.trigger() if action.shortcut().isEmpty() else hands.press(self.window, action.shortcut())

    def control(self):
        everything = self.window.pages.currentWidget() is not self.window.gallery
        self._work_one(hands.controls(self.window if everything else self.window.tabs))

    def key(self):
        if self.window.pages.currentWidget() is not self.window.gallery:
            self._press(*KEYS)

    def tab(self):
        self.window.tabs.setCurrentIndex(self.chance.randrange(self.window.tabs.count()))

    def close(self):
        if self.window.tabs.count() > 1 and self.chance.random() < 0.7:
            self.window.tabs.tabCloseRequested.emit(self.chance.randrange(1, self.window.tabs.count()))
        else:
            self._press("Ctrl+W")

    def resize(self):
        self.window.resize(*self.chance.choice([(960, 560), (960, 560), (1280, 720), (1700, 1000)]))

    def present(self):
        self._press("F5", "Shift+F5", "Alt+F5")

    def save(self):
        document, path = self.window.document, self.folder / "checked.lwb"
        self._press("Ctrl+S")
        if document.bench and self.chance.random() < 0.5:
            document.bench.pause()
            document.save(path)
            document.wait_for(partial(checks.reopens_the_same, document, path))
            self.done["projects reopened and compared"] += 1

    def open(self):
        self._press("Ctrl+O")

    def pick(self):
        self._work_one([each for each in self.workspace.sidebar.pickers.values() if each.isVisible()])

    def edit(self):
        editors = [each for each in self.workspace.sidebar.editors.values() if each.isVisible()]
        self._work_one([control for editor in editors for control in hands.controls(editor)])

    def run(self):
        self._press("Ctrl+Return")

    def step(self):
        self._press("Ctrl+.", "Ctrl+.", "Ctrl+,")

    def rewind(self):
        timeline, bench = self.workspace.transport.timeline, self.workspace.bench
        if self.chance.random() < 0.5:
            self.workspace.setFocus()
            self._press("Ctrl+Left", "Ctrl+Left", "Ctrl+Home", "Ctrl+End")
        else:
            reach = timeline.width() * min(bench.now.reached[bench.active][0] / max(bench.experiment.steps, 1), 1)
            hands.drag(timeline, *(QPoint(10 + int(reach * self.chance.random()), 10) for _ in range(2)))

    def undo(self):
        self.workspace.setFocus()
        self._press("Ctrl+Z")

    def redo(self):
        self.window.menus.redo.trigger()

    def reset(self):
        self._press("Ctrl+R")

    def variant(self):
        self._work_one(self.workspace.chips)

    def touch(self):
        self._work_one(hands.controls(self.workspace.board, (QGraphicsView, QPushButton)))

    def seat(self):
        self._press("Ctrl+J")

    def move(self):
        self._work_one(
            [each for bar in self.workspace.findChildren(MoveBar) for each in hands.controls(bar, QPushButton)]
        )

    def keep(self):
        self._press("Ctrl+K")

    def slide(self):
        self._press("Ctrl+M")

    def study(self):
        """A sweep or a fit is begun, and whatever comes next meets it while it runs."""
        if not self.slow:
            return
        self.window.document.add(pair())
        self.window.show_bench()
        if self.chance.random() < 0.5:
            self.window.fitting.new.trigger()
            sheet = self.window.fitting.sheets[-1]
            sheet.data.take_table(read_table(self.folder / "people.csv"))
            start = sheet.go
        else:
            self._held_up = False
            self.window.sweeps.new.trigger()
            start = self.window.sweeps.dialog.run
        assert wait_until(start.isEnabled)
        start.click()

    def check(self):
        bench, document = self.workspace.bench, self.window.document
        bench.pause()
        engine, board = self.window.engine, self.workspace.board
        assert wait_until(lambda: board.snapshot and board.snapshot.commands == engine.sent and not bench.running)
        if board.snapshot.runs[bench.active].state:
            document.wait_for(partial(checks.window_agrees, bench))
        compared = document.wait_for(partial(checks.replays_the_same, bench.page, self.folder / "checked.toml"))
        self.done["runs replayed and compared"] += compared
