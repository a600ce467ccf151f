"""Playing by real key and mouse events. The runs are plain Python, which spares a compile for each line-up."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from tests.gui.conftest import PATIENCE
from tests.support import experiment
from workbench.engine.run import Run
from workbench.files.projects.project_file import read_project
from workbench.gui.seat.place import Place

Key = Qt.Key


class Table:
    """The window, as a player uses it."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE // 6)

    @property
    def place(self):
        return self.window.workspace.findChild(Place)

    @property
    def bench(self):
        return self.window.document.bench

    @property
    def moves(self):
        return self.bench.settings.value(self.place.bar.sitter.chair.path)

    @property
    def scores(self):
        return {score.name: score.value for score in self.place.scoreboard.scores}

    def sit(self, steps):
        self.window.seats.action.trigger()
        self.window.seats.dialog.steps.setValue(steps)
        QTest.keyClick(self.window.seats.dialog, Key.Key_Return)
        self.my_turn()

    def my_turn(self):
        self.until(lambda: self.place.bar.sitter.to_move)

    def press(self, *keys):
        for key in keys:
            assert (focused := self.window.focusWidget())
            QTest.keyClick(focused, key)

    def click(self, title, x, y):
        card = self.window.workspace.board.cards[title]
        at = card.plot.mapFromScene(card.box.mapViewToScene(QPointF(x, y)))
        QTest.mouseClick(card.plot.viewport(), Qt.MouseButton.LeftButton, pos=at)


@pytest.fixture
def table(window, qtbot, monkeypatch):
    monkeypatch.setitem(Run.__init__.__kwdefaults__, "compiled", False)
    monkeypatch.setattr(Run, "is_ready", lambda run: True)
    return Table(window, qtbot)


def test_pull_the_levers_rewind_take_over_save_and_leave(table, show, window, tmp_path):
    setup = experiment({"type": "bandit", "means": [0, 1, 0]}, "ucb", replicates=3)
    bench = show(setup, 7)
    table.sit(5)
    assert window.workspace.sidebar.isHidden()
    table.press("1", "2", "2")  # Faster than they are played.
    table.until(lambda: bench.step == 3)
    table.click("The machines", 2.5, 0.5)
    table.until(lambda: bench.step == 4)
    assert (table.moves, "Regret" in window.workspace.board.views) == ("0 1 1 2", False)

    bench.rewind(1)
    table.my_turn()
    table.press("3")
    for step in 2, 3, 4:
        table.until(lambda step=step: bench.step == step and table.place.bar.sitter.to_move)
        table.press("2")
    table.until(lambda: table.place.bar.sitter.over and table.scores.get("You") == 3)
    table.press("2")
    assert table.moves == "0 2 1 1 1"
    assert "Regret" in window.workspace.board.titles()

    window.document.save(tmp_path / "game.lwb")
    saved = read_project(tmp_path / "game.lwb").page
    assert [run.step for run in saved.runs] == [5, 5]
    assert saved.replayable().variant("You").value("learners.0.moves") == "0 2 1 1 1"

    window.seats.action.trigger()
    assert table.place.bar is None and not window.workspace.sidebar.isHidden()
    assert (bench.settings.replicates, bench.settings.learners) == (3, setup.learners)
    bench.undo.undo()
    assert table.moves == "0 2 1 1 1"
    table.until(lambda: table.place.bar.again.isVisible())
    table.place.bar.again.click()
    table.my_turn()
    assert (table.moves, bench.step, "Regret" in window.workspace.board.views) == ("", 0, False)


def test_play_the_champion(table, show):
    tit_for_tat = {"type": "ga", "population": 2, "mutation": 0, "founder": "0101"}
    show(experiment({"type": "iterated-dilemma", "memory": 1, "moves": 5}, tit_for_tat), 1)
    table.sit(3)
    table.press("d", "d", "c")
    table.until(lambda: table.place.bar.sitter.over and table.scores.get("Evolved champion") == 6)
    assert table.scores == {"Evolved champion in your seat": 9, "You": 6, "Evolved champion": 6}


def test_bid_in_the_double_auction(table, show):
    market = {"type": "double-auction", "buyer_values": [[3]], "seller_costs": [[9]], "quotes": 30}
    show(experiment(market, {"type": "zero-intelligence", "seats": 2}))
    table.sit(1)
    table.press("9", "9", Key.Key_Return)
    assert "from 0 to 10" in table.place.bar.hint.text()
    for keys in ["2", ".", "5", Key.Key_Return], ["p"], ["d"]:
        table.my_turn()
        table.press(*keys)
    assert table.moves == "2.5 pass done"
    table.until(lambda: table.place.bar.sitter.over)


def test_bid_in_the_procurement_auction(table, show):
    market = {"type": "procurement", "sellers": 2, "lowest_cost": 1, "highest_cost": 1}
    show(experiment(market, {"type": "direction-learning", "seats": 2}))
    table.sit(2)
    table.press(Key.Key_Right, Key.Key_Return)
    table.my_turn()
    table.press("2", "0", Key.Key_Return)
    table.until(lambda: table.scores.get("You") == pytest.approx(0.1 + 0.21))


def test_the_last_key_is_held_until_the_pole_falls(table, show):
    bench = show(experiment("cartpole", "q-learning"))
    table.sit(100)
    bench.relabel(pace=30.0)
    table.press(Key.Key_Right)
    table.until(lambda: not table.place.bar.sitter.held and table.scores.get("You") == bench.step)
    assert table.moves == " ".join("1" * bench.step)
    assert 8 <= bench.step <= 11  # As long as a steady push lasts in Gymnasium's CartPole.


def test_the_buttons_follow_the_turn_and_keep_the_keys(table, show):
    show(experiment("route-map", "value-iteration"))
    table.sit(9)
    for initial, town in ("p", "Providence"), ("n", "New Haven"):
        table.press(initial)
        table.until(lambda town=town: table.place.bar.facts[0][1].text() == town)


def test_a_landscape_has_no_seat(table, show, window):
    show(experiment("onemax", "ga"))
    said = []
    table.bench.said.connect(said.append)
    window.seats.action.trigger()
    assert "no seat for a person" in said[0]
