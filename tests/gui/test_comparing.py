import csv

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QInputDialog

from tests.support import played, series
from workbench.files import gallery
from workbench.gui.parts import theme

GAME = gallery.demo("roth-erev-ochs").changed({"replicates": 8})


@pytest.fixture
def rows(qtbot, window):
    """Waits until the table lists some runs, and gives each row by its headings."""

    def read(*names):
        table = window.comparing.panel.table
        qtbot.waitUntil(
            lambda: tuple(table.item(k, 0).text() for k in range(table.rowCount())) == names, timeout=20_000
        )
        headings = [table.horizontalHeaderItem(k).text() for k in range(table.columnCount())]
        return [{name: table.item(r, k).text() for k, name in enumerate(headings)} for r in range(len(names))]

    return read


def choices(window):
    return window.workspace.board.cards["Choices"]


def has_colour(card, number):
    image = card.plot.grab().toImage()
    return theme.colour(number).rgb() in np.frombuffer(image.constBits(), np.uint32)


def test_a_kept_run_outlives_restarts_and_saving_and_is_compared(
    qtbot, window, show, settle, rows, tmp_path, monkeypatch
):
    bench = show(GAME, 40)
    window.comparing.keep.trigger()
    bench.reset()
    settle()
    assert [key.label for key in choices(window).legend.keys][:2] == ["This run", "Run 1"]
    assert has_colour(choices(window), 1)

    bench.change({"learners.0.recency": 0.5}, "Recency")
    bench.run()
    settle()
    window.comparing.table.trigger()
    panel = window.comparing.panel
    qtbot.waitUntil(lambda: bool(panel.comparison) and list(panel.comparison.settings) == ["learners.0.recency"])
    kept, current = rows("Run 1", "This run")
    tails = [
        series(played(GAME.changed({"learners.0.recency": x}), 40), "share.0.0")[:, -4:].mean() for x in (0.1, 0.5)
    ]
    assert (kept["Difference"], current["Method"]) == ("baseline", "Paired")
    assert float(current["Difference"]) == pytest.approx(tails[1] - tails[0], abs=1e-3)
    assert [list(row.values())[-1] for row in (kept, current)] == ["0.1", "0.5"]

    monkeypatch.setattr(window.files, "ask_for_name", lambda *_: tmp_path / "table.csv")
    panel.export()
    exported = list(csv.DictReader((tmp_path / "table.csv").read_text().splitlines()))
    assert {row["series"] for row in exported} == set(bench.page.run().recording.names)

    window.document.save(tmp_path / "kept.lwb")
    window.files.open(tmp_path / "kept.lwb")
    settle()
    assert rows("Run 1", "This run") == [kept, current]


def test_keeping_naming_and_removing_are_undone(qtbot, window, show, settle, rows, messages, monkeypatch):
    bench = show(GAME)
    window.comparing.keep.trigger()
    assert (bench.kept, "nothing to keep" in messages.pop()) == ([], True)
    bench.step_on(5)
    settle()
    for _ in range(2):
        window.comparing.keep.trigger()
    window.comparing.table.trigger()
    rows("Run 1", "Run 2", "This run")
    panel = window.comparing.panel
    panel.table.selectRow(0)
    for name in "Run 2", " ", "<b>Usual</b>":
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, name=name, **__: (name, True))
        panel.rename.trigger()
    assert len(messages) == 2
    rows("<b>Usual</b>", "Run 2", "This run")
    panel.table.setFocus()
    qtbot.waitUntil(panel.table.hasFocus)
    qtbot.keyClick(panel.table, Qt.Key.Key_Delete)
    rows("Run 2", "This run")
    for names in ["<b>Usual</b>", "Run 2"], ["Run 1", "Run 2"], ["Run 1"], []:
        bench.undo.undo()
        assert [kept.name for kept in bench.kept] == names
    bench.undo.redo()
    rows("Run 1", "This run")

    panel.table.selectRow(0)
    panel.reopen.trigger()
    assert settle().page.run().digest() == bench.page.run().digest()
    assert window.tabs.tabText(2) == "Run 1"


def test_a_click_on_a_thin_line_opens_that_replicate(qtbot, window, show, settle, monkeypatch):
    bench = show(GAME)
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (5, True))
    window.comparing.number.trigger()
    bench.step_on(10)
    settle()
    bench.change({"learners.0.recency": 0.9}, "Recency")
    bench.step_on(20)
    whole, card = settle().page.run(), choices(window)
    window.comparing.singles.trigger()
    qtbot.waitUntil(lambda: {number for number, _ in card.drawn.singles} == set(range(5)))

    middles = ((line.points[1:] + line.points[:-1]) / 2 for number, line in card.drawn.singles if number == 3)
    spot = next(at for points in middles for point in points if card.replicate_at(at := QPointF(*point)) == 3)
    assert "Replicate 3" in card.value_at(spot)
    qtbot.mouseClick(
        card.plot.viewport(), Qt.MouseButton.LeftButton, pos=card.plot.mapFromScene(card.box.mapViewToScene(spot))
    )
    qtbot.waitUntil(lambda: window.document.bench is not bench)
    alone = settle().page.run()
    assert (alone.experiment.first_replicate, alone.step) == (3, 30)
    np.testing.assert_array_equal(alone.recording.values()[:, :, 0], whole.recording.values()[:, :, 3])


def test_a_rewound_run_shows_its_future_faint_and_naming_it_keeps_it(window, show, settle, rows, monkeypatch):
    bench = show(GAME, 40)
    bench.rewind(10)
    settle()
    card = choices(window)
    assert (card.drawn.cursor, [line.points[-1, 0] for line in card.faint.shapes]) == (10, [40, 40])
    for recency in 0.5, 0.9:
        bench.rewind(10)
        settle()
        bench.change({"learners.0.recency": recency}, "Recency")
        bench.step_on(5)
        settle()
    assert (card.drawn.cursor, [line.points[-1, 0] for line in card.faint.shapes]) == (None, [15, 15, 40, 40])

    window.comparing.table.trigger()
    first = bench.kept[0].name
    assert [row["Steps"] for row in rows(first, f"{first} (2)", "This run")] == ["40", "15", "15"]
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Original", True))
    window.comparing.panel.table.selectRow(0)
    window.comparing.panel.rename.trigger()
    bench.reset()
    rows("Original", "This run")
