"""The window without a mouse. Keys go through the window system, so shortcuts, the focus and Tab all count."""

import re
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QHeaderView, QMenu, QPushButton, QScrollBar, QWidget

from tests.endurance import hands
from tests.fitting.subjects import pair, simulated
from tests.gui.conftest import PATIENCE
from tests.support import experiment
from workbench.files import gallery
from workbench.files.experiment_file import write_experiment
from workbench.files.projects.project_file import read_project
from workbench.gui.seat.move_bar import MoveBar

OCHS = gallery.demo("roth-erev-ochs").changed({"replicates": 2, "pace": 0, "steps": 60})


def name_of(widget):
    return widget.accessibleName() or (widget.text().replace("&", "") if isinstance(widget, QAbstractButton) else "")


class Keyboard:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def front(self):
        show = self.window.presenter.show
        front = QApplication.activeModalWidget() or (show.stage if show else self.window)
        front.activateWindow()
        self.qtbot.waitUntil(front.isActiveWindow)
        return front

    def press(self, *keys):
        for key in keys:
            hands.press(QApplication.activePopupWidget() or self.front, key)
            self.qtbot.wait(12)  # pyqtgraph takes a hundred moves of the mouse a second.

    def type(self, text):
        self.press("Ctrl+A")
        QTest.keyClicks(self.front.focusWidget(), text)

    def tab_to(self, wanted):
        """A widget, or the start of its name."""
        for _ in range(200):
            focus = self.front.focusWidget()
            if focus is wanted or (focus and isinstance(wanted, str) and name_of(focus).startswith(wanted)):
                return focus
            hands.press(self.front, "Tab")
        raise AssertionError(f"Tab never reaches {wanted}")

    def point_at(self, card, x, y, held=""):
        pointer = self.tab_to(card.pointer)
        goal = card.plot.mapFromScene(card.box.mapViewToScene(QPointF(x, y)))
        for axis, keys in enumerate([("Left", "Right"), ("Up", "Down")]):
            gap = goal.toTuple()[axis] - pointer.at.toTuple()[axis]
            self.press(*[held + keys[gap > 0]] * round(abs(gap) / pointer.stride[axis]))


@pytest.fixture
def keyboard(qtbot, window):
    return Keyboard(qtbot, window)


@pytest.fixture
def saved_as(window, monkeypatch, tmp_path):
    """The system's file dialogs have keys of their own, and are left out."""
    monkeypatch.setattr(window.files, "ask_for_name", lambda title, ending, *_, **__: tmp_path / f"out.{ending}")
    return lambda ending: tmp_path / f"out.{ending}"


def tab_round(window):
    """The controls that Tab goes round, once it has come back to one."""
    stops = []
    for _ in range(500):
        hands.press(window, "Tab")
        if [focus := window.focusWidget()] != stops[-1:]:  # On a page of text, it visits each link.
            if focus in stops:
                return stops[stops.index(focus) :]
            stops.append(focus)
    return stops


def default_buttons(page):
    return [button.text() for button in page.findChildren(QPushButton) if button.isDefault()]


def check_controls(page):
    """Every control has a name, Tab reaches it, and it looks different when it has the focus."""
    page.activateWindow()
    assert QTest.qWaitForWindowActive(page.window())
    defaults, stops = default_buttons(page), tab_round(page.window())
    parts = QScrollBar, QHeaderView
    for control in hands.controls(page):
        if not (isinstance(control, parts) or control.inherits("QTableCornerButton") or control.focusProxy()):
            reached = control in stops or control.parent() in stops or set(control.children()) & set(stops)
            assert reached or name_of(control) == "Close Tab", f"Tab misses {hands.name_of(control)}"
    seen = set()
    for stop in filter(page.isAncestorOf, stops):
        assert name_of(stop) or name_of(stop.parent()), f"A {type(stop).__name__} has no name"
        if (look := (type(stop), stop.objectName(), stop.property("checked"))) not in seen:
            seen.add(look)
            around = stop if stop.width() else stop.parent()
            stop.clearFocus()
            plain = around.grab().toImage()
            stop.setFocus(Qt.FocusReason.TabFocusReason)
            assert around.grab().toImage() != plain, f"The focus does not show on {hands.name_of(stop)}"
    page.setFocus()
    assert default_buttons(page) == defaults or not defaults, "Enter does something else once Tab has gone round"


def test_no_two_entries_share_a_key(window, show, keyboard):
    show(OCHS, 5)
    keyboard.press("Ctrl+Shift+X", "Ctrl+Shift+K")
    offered = list(hands.entries(window.menuBar()))
    keys = [key for action in set(window.findChildren(QAction)) for key in action.shortcuts()]
    keys += [key for shortcut in window.findChildren(QShortcut) for key in shortcut.keys()]  # noqa: SIM118
    assert len(offered) > 50 and len(keys) > 30
    assert not [key for key, count in Counter(key.toString() for key in keys).items() if count > 1]
    for menu in window.menuBar(), *window.menuBar().findChildren(QMenu):
        letters = [re.findall("&(.)", action.text().replace("&&", "").lower()) for action in menu.actions()]
        twice = [letter for letter, count in Counter(sum(letters, [])).items() if count > 1]
        assert not twice, [action.text() for action in menu.actions()]


def test_open_edit_run_rewind_explain_present_export_and_save(qtbot, window, keyboard, settle, saved_as, monkeypatch):
    check_controls(window.gallery)
    keyboard.tab_to(gallery.demo("roth-erev-ochs").title)
    keyboard.press("Return")
    assert window.workspace.bench.running
    write_experiment(OCHS, saved_as("toml"))
    monkeypatch.setattr(window.files, "ask_for_file", lambda *_: saved_as("toml"))
    keyboard.press("Ctrl+O", "Space")
    qtbot.waitUntil(lambda: settle().step == 60, timeout=PATIENCE)
    bench = settle()

    keyboard.tab_to("Timeline")
    keyboard.press("PgDown", "Left", "Ctrl+Left")
    assert settle().step == 52
    keyboard.tab_to(window.workspace.sidebar.editors["learners.0.experimentation"].box)
    keyboard.type("0.5")
    keyboard.press("Return", "Ctrl+.", "Ctrl+Shift+X", "Ctrl+K", "Ctrl+Shift+O")
    assert (settle().step, bench.settings.value("learners.0.experimentation"), len(bench.kept) > 0) == (53, 0.5, True)
    keyboard.type("Seen")
    qtbot.waitUntil(lambda: window.explaining.panel.is_ready, timeout=PATIENCE)
    window.comparing.table.setChecked(True)
    qtbot.wait(300)
    check_controls(window.centralWidget())

    keyboard.press("Ctrl+M", "F5")
    qtbot.waitUntil(lambda: bool(window.presenter.show), timeout=PATIENCE)
    check_controls(keyboard.front)
    keyboard.press("Esc", "Ctrl+E", "Alt+F", "E", "F", "Ctrl+S")
    assert len(saved_as("csv").read_text().splitlines()) == 1 + 2 * 53
    assert saved_as("png").read_bytes().startswith(b"\x89PNG")
    project = read_project(saved_as("lwb"))
    assert (project.page.run().step, len(project.slides), project.notes) == (53, 1, "Seen")

    window.presenter.edit()
    qtbot.waitUntil(window.presenter.editor.isActiveWindow)
    check_controls(window.presenter.editor)


def test_the_manual_the_plug_ins_and_a_tables_preview(qtbot, window, keyboard, tmp_path):
    keyboard.press("Alt+H", "P")
    assert keyboard.front is not window
    check_controls(keyboard.front)
    keyboard.press("Esc")
    (tmp_path / "a.csv").write_text("x,kind,y\n" + "".join(f"{k % 7},{'ab'[k % 2]},{k % 3}\n" for k in range(30)))
    window.files.open(tmp_path / "a.csv")
    qtbot.waitUntil(lambda: keyboard.front is not window)
    check_controls(keyboard.front)
    keyboard.press("Esc", "F1")
    qtbot.waitUntil(window.help.reader.isActiveWindow)
    check_controls(window.help.reader)


def test_f6_visits_each_part_and_tabs_turn_and_close(window, show, keyboard, messages):
    show(OCHS)
    workspace, visited = window.workspace, []
    parts = [workspace.sidebar, workspace.heading, *workspace.board.cards.values(), workspace.transport]
    for _ in range(len(parts) + bool(workspace.chips)):
        keyboard.press("F6")
        visited += [part for part in parts if part.isAncestorOf(window.focusWidget())]
    assert visited == parts
    keyboard.press("Ctrl+N", "Ctrl+Shift+Tab")
    assert window.tabs.currentIndex() == 1
    keyboard.press("Ctrl+Tab", "Ctrl+W")
    assert [bench.experiment.title for bench in window.document.benches] == [OCHS.title]


def test_tab_goes_from_left_to_right_and_picking_keeps_the_focus(window, show, keyboard):
    bench = show(OCHS)
    keyboard.tab_to("Learner 1")
    keyboard.press("Down")
    assert bench.settings.learners[0].type != "roth-erev"
    assert window.workspace.sidebar.pickers["learners.0"] is window.focusWidget()
    names = [name_of(keyboard.tab_to("Take a seat"))]
    for _ in range(5):
        keyboard.press("Tab")
        names.append(name_of(window.focusWidget()))
    assert names == ["Take a seat", "Replicates", "Keep", "Compare", "Explain", "Views"]


def test_the_smallest_window_has_room_for_the_title(qtbot, window, show):
    show(OCHS)
    window.resize(window.minimumSize())
    title = window.workspace.title
    qtbot.waitUntil(lambda: window.workspace.width() == 960 and title.width() >= title.sizeHint().width())


def test_take_a_seat(qtbot, window, show, keyboard, settle):
    bench = show(OCHS)
    keyboard.press("Ctrl+J")
    check_controls(keyboard.front)
    keyboard.tab_to("Length")
    keyboard.type("2")
    keyboard.press("Return")
    sitter = window.workspace.findChild(MoveBar).sitter
    for step, key in enumerate("21"):
        qtbot.waitUntil(lambda step=step: sitter.to_move and bench.step == step, timeout=PATIENCE)
        keyboard.press(key)
    assert settle().settings.value("learners.0.moves") == "1 0"
    check_controls(window.workspace)


def test_sweep_and_fit(qtbot, window, show, keyboard, saved_as, monkeypatch, messages):
    show(pair().changed({"replicates": 1}), 10)
    keyboard.press("Ctrl+Shift+W")
    qtbot.waitUntil(window.sweeps.dialog.run.isEnabled, timeout=PATIENCE)
    check_controls(keyboard.front)
    keyboard.press("Alt+R")
    qtbot.waitUntil(lambda: bool(window.sweeps.sheets))
    (sheet,) = window.sweeps.sheets
    qtbot.waitUntil(lambda: not sheet.job and sheet.up_to_date, timeout=PATIENCE)
    check_controls(sheet)
    keyboard.tab_to("Export as CSV")
    keyboard.press("Space")
    assert len(saved_as("csv").read_text(encoding="utf-8").splitlines()) == 1 + sheet.sweep.grid.count
    messages.answer = messages.answer.Yes
    keyboard.press("Ctrl+W")
    assert not window.sweeps.sheets

    saved_as("csv").write_text(simulated(pair(recency=0.4), 6, 10))
    monkeypatch.setattr(window.files, "ask_for_file", lambda *_: saved_as("csv"))
    keyboard.press("Ctrl+Shift+P")
    (sheet,) = window.fitting.sheets
    keyboard.tab_to(sheet.data.choose)
    keyboard.press("Space")
    qtbot.waitUntil(sheet.go.isEnabled, timeout=PATIENCE)
    check_controls(sheet)
    keyboard.tab_to(sheet.go)
    keyboard.press("Space")
    assert sheet.job.running
    keyboard.press("Esc")
    assert not sheet.job.running


def test_read_zoom_and_enlarge_a_view(qtbot, window, show, keyboard):
    bench = show(OCHS, 60)
    card = window.workspace.board.cards["Choices"]
    keyboard.point_at(card, 45, 0.5)
    assert card.readout.isVisible() and re.match(r"Round 4[3-7]\n", card.readout.text())
    whole = card.box.viewRange()[0]
    keyboard.press("+", "+")
    low, high = card.box.viewRange()[0]
    assert low < 45 < high and high - low < np.ptp(whole) / 2
    keyboard.press("Shift+Right")
    assert card.box.viewRange()[0][0] < low
    keyboard.press("0", "Space")
    assert card.box.viewRange()[0][0] == whole[0] and bench.running
    keyboard.press("Space")
    keyboard.tab_to(next(each for each in card.findChildren(QWidget) if name_of(each).startswith("Enlarge")))
    keyboard.press("Space")
    assert window.workspace.board.arranged == ["Choices"]


def test_paint_a_wall(window, show, keyboard):
    world = {"type": "grid-world", "cells": "S..G ....", "move_reward": -1, "goal_reward": -1}
    bench = show(experiment(world, {"type": "value-iteration", "discount": 1}), 5)
    card = window.workspace.board.cards["The grid"]
    keyboard.point_at(card, 1.5, 0.5)
    keyboard.press("Return")
    assert bench.settings.value("environment.cells") == "S#.G\n...."
    keyboard.point_at(card, 2.5, 0.5, held="Shift+")
    assert bench.settings.value("environment.cells") == "S##G\n...."


def test_drag_a_point(window, show, keyboard):
    bench = show(experiment({"type": "points", "points": [[-1, 0], [0, 0], [1, 0.5]]}, "line"), 5)
    card = window.workspace.board.cards["The fit"]
    keyboard.point_at(card, 1, 0.5)
    keyboard.point_at(card, 1, -0.5, held="Shift+")
    moved = np.array(bench.settings.value("environment.points"))
    assert moved == pytest.approx(np.array([[-1, 0], [0, 0], [1, -0.5]]), abs=0.1)
