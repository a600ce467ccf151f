"""Picking, watching and changing, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit

from tests.gui.conftest import PATIENCE
from tests.support import experiment, played
from workbench.core.experiment import Edit
from workbench.core.showing import palette
from workbench.engine.compiling import compiler
from workbench.files import gallery
from workbench.gui.panels.pickers import ID, REMARK
from workbench.gui.parts import theme

OCHS = gallery.demo("roth-erev-ochs")
LEFT = Qt.MouseButton.LeftButton


def pixels_of(widget, colour):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return int((np.frombuffer(image.constBits(), np.uint32) == theme.colour(colour).rgb()).sum())


def type_into(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def pick(picker, name):
    picker.judge_all()
    picker.setCurrentIndex(picker.findData(name, ID))
    picker.activated.emit(picker.currentIndex())


def digest(window):
    return window.document.wait_for(lambda: window.document.bench.page.run().digest())


def test_a_click_on_a_card_starts_learning_and_curves_leave_pixels(qtbot, window, settle):
    qtbot.mouseClick(window.gallery.cards["roth-erev-ochs"], LEFT)
    bench = window.workspace.bench
    qtbot.waitUntil(lambda: bench.step >= 1, timeout=PATIENCE)
    assert bench.running
    bench.relabel(pace=0.0)
    assert settle().step == 64
    plot = window.workspace.board.cards["Choices"].plot
    assert pixels_of(plot, 0) > 300
    assert pixels_of(plot, 1) > 300
    assert digest(window) == played(OCHS, 64, compiled=True).digest()


def test_step_reset_and_running_past_the_end(qtbot, window, show, settle):
    bench = show(OCHS, 5)
    window.menus.step.trigger()
    assert settle().step == 6
    qtbot.keyClick(window, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: bench.step > 100, timeout=PATIENCE)
    qtbot.mouseClick(window.workspace.transport.run, LEFT)
    reached = settle().step
    window.menus.reset.trigger()
    assert settle().step == 0
    assert pixels_of(window.workspace.board.cards["Choices"].plot, 0) == 0
    window.menus.undo.trigger()
    assert settle().step == reached


def test_a_slider_applies_at_the_next_step_and_is_marked(qtbot, window, show, settle):
    bench = show(OCHS, 20)
    slider = window.workspace.sidebar.editors["learners.0.experimentation"].slider
    for value in 0.3, 0.4, 0.5:
        slider.setValue(slider.stops.index(value))
    type_into(qtbot, window.workspace.transport.last, "40")
    bench.run()
    assert settle().step == 40
    assert window.workspace.board.cards["Choices"].marks.edits == [(20, "ε = 0.5")]
    scheduled = OCHS.model_copy(update={"edits": [Edit(step=20, set={"learners.0.experimentation": 0.5})]})
    assert digest(window) == played(scheduled, 40, compiled=True).digest() != played(OCHS, 40, compiled=True).digest()

    window.menus.reset.trigger()
    assert settle().settings.value("learners.0.experimentation") == 0.5
    assert window.workspace.board.cards["Choices"].marks.edits == []


def test_undoing_an_edit_before_it_applies_leaves_no_trace(qtbot, window, show, settle):
    bench = show(OCHS, 20)
    editor = window.workspace.sidebar.editors["learners.0.recency"]
    type_into(qtbot, editor.box, "0.7")
    assert settle().page.run().log
    window.menus.undo.trigger()
    assert not settle().page.run().log
    assert editor.box.text() == "0.1"
    window.menus.redo.trigger()
    assert bench.settings.value("learners.0.recency") == 0.7


def test_a_setting_that_needs_a_restart_says_so_and_can_be_undone(qtbot, window, show, settle):
    show(OCHS, 20)
    before = digest(window)
    type_into(qtbot, window.workspace.sidebar.editors["learners.0.initial_strength"].box, "50")
    assert "needs a restart" in window.workspace.banner.text.text()
    settle()
    assert digest(window) == played(OCHS.changed({"learners.0.initial_strength": 50}), 20, compiled=True).digest()
    window.menus.undo.trigger()
    settle()
    assert digest(window) == before


@pytest.mark.parametrize(("text", "cause"), [("1.5", "from 0 to 1"), ("lots", "not a number"), ("nan", "a number")])
def test_a_bad_value_is_refused_and_nothing_changes(qtbot, window, show, text, cause):
    bench = show(OCHS, 5)
    box = window.workspace.sidebar.editors["learners.0.recency"].box
    type_into(qtbot, box, text)
    assert cause in window.workspace.banner.text.text()
    assert (box.text(), bench.step, bench.undo.count()) == ("0.1", 5, 0)


def test_a_decimal_comma_under_a_german_locale(qtbot, window, show):
    QLocale.setDefault(QLocale("de_DE"))
    bench = show(OCHS)
    type_into(qtbot, window.workspace.sidebar.editors["learners.0.experimentation"].box, "0,1")
    assert bench.settings.value("learners.0.experimentation") == 0.1


def test_the_payoff_table_is_edited_in_place(window, show, settle):
    bench = show(OCHS, 5)
    table = window.workspace.sidebar.editors["environment.payoffs"].table
    table.cells.setData(table.cells.index(0, 0), "4, 0")
    assert (settle().step, bench.settings.value("environment.payoffs")[0][0]) == (5, [4, 0])
    levels = window.workspace.board.cards["Choices"].view.levels
    assert sorted(level.value for level in levels) == pytest.approx([0.2, 0.5])

    for wanted in "Add a row", "Remove row “Up”", "Add a player":
        table.grid.setCurrentIndex(table.cells.index(0, 0))
        table.fill_menu()
        next(action for action in table.menu.actions() if action.text() == wanted).trigger()
        table = window.workspace.sidebar.editors["environment.payoffs"].table
    payoffs = np.array(settle().settings.value("environment.payoffs"))
    assert payoffs[:, :, 0].tolist() == [[[0, 1, 0], [1, 0, 0]], [[4, 0, 0], [0, 1, 0]]]
    assert bench.settings.learners[0].seats == 3


def test_the_picker_greys_out_what_cannot_work_and_says_why(window, show):
    bench = show(OCHS)
    picker = window.workspace.sidebar.pickers["learners.0"]
    picker.judge_all()
    item = picker.items.item(picker.findData("backprop", ID))
    assert not item.isEnabled()
    assert "needs examples with known answers" in item.data(REMARK)
    assert picker.items.item(picker.findData("tit-for-tat", ID)).isEnabled()

    pick(window.workspace.sidebar.pickers["environment"], "onemax")
    assert [entry.type for entry in bench.settings.learners] == ["ga"]
    assert "Genes" in window.workspace.board.cards
    window.menus.undo.trigger()
    assert bench.experiment.title == OCHS.title


def test_seats_are_added_reassigned_and_removed(qtbot, window, show):
    bench, sidebar = show(OCHS), window.workspace.sidebar

    def seats():
        return [(entry.type, entry.seats, entry.role) for entry in bench.settings.learners]

    sidebar.form.add.click()
    pick(sidebar.pickers["learners.1"], "pavlov")
    assert seats() == [("roth-erev", 1, None), ("pavlov", 1, None)]
    sidebar.form.rematch.click()
    type_into(qtbot, sidebar.form.seats[1][0], "7")
    assert seats() == [("roth-erev", 10, 0), ("pavlov", 7, 1)]
    sidebar.form.rematch.click()
    type_into(qtbot, sidebar.form.seats[0][0], "2")
    assert seats() == [("roth-erev", 2, None)]


def test_variants_are_overlaid_and_an_edit_spares_those_that_set_the_value(qtbot, window, show, settle):
    bench = show(gallery.demo("onemax"), 30)
    plot = window.workspace.board.cards["Fitness"].plot
    assert all(pixels_of(plot, variant) > 100 for variant in range(5))
    type_into(qtbot, window.workspace.sidebar.editors["learners.0.mutation"].box, "0.1")
    settle()
    assert [run.current.value("learners.0.mutation") for run in bench.page.runs] == [0.1, 0.1, 0.1, 0, 0]
    window.workspace.chips[3].click()
    type_into(qtbot, window.workspace.sidebar.editors["learners.0.mutation"].box, "0.2")
    settle()
    assert [run.current.value("learners.0.mutation") for run in bench.page.runs] == [0.1, 0.1, 0.1, 0.2, 0]


def test_a_diverged_run_pauses_says_so_and_goes_on_after_an_edit(qtbot, window, show, settle):
    net = {"type": "backprop", "hidden": [32] * 12, "activation": "relu", "learning_rate": 100}
    bench = show(experiment("spirals", net), 200)
    stopped = bench.step
    assert stopped < 200
    assert "diverged" in window.workspace.banner.text.text()
    assert "lower learning rate" in window.workspace.banner.text.text()
    type_into(qtbot, window.workspace.sidebar.editors["learners.0.learning_rate"].box, "0")
    type_into(qtbot, window.workspace.sidebar.editors["learners.0.momentum"].box, "0")
    bench.step_once()
    assert settle().step == stopped + 1
    assert window.workspace.banner.isHidden()


def test_a_long_run_without_series_of_single_seats_is_thinned(window, show):
    show(experiment({"type": "onemax", "bits": 8}, {"type": "ga", "population": 4}), 3000)
    assert "mean of 16 generations" in window.workspace.board.cards["Fitness"].note.text()


def test_part_of_a_step(window, show, settle):
    show(gallery.demo("xor"), 2)
    window.menus.part.trigger()
    settle()
    assert window.workspace.transport.place.text() == "Epoch 2, and batch 1 of the next"


def test_a_drawn_digit_is_read(qtbot, window, show):
    show(gallery.demo("digits").changed({"replicates": 1}), 30)
    card = window.workspace.board.cards["Draw one"]
    turn = np.linspace(0, 2 * np.pi, 20)
    strokes = {
        "0": list(zip(0.5 + 0.2 * np.sin(turn), 0.5 + 0.35 * np.cos(turn), strict=True)),
        "1": [(0.5, 0.2), (0.5, 0.8)],
        "2": [(0.3, 0.3), (0.45, 0.15), (0.62, 0.25), (0.55, 0.5), (0.35, 0.82), (0.75, 0.82)],
    }
    for digit, stroke in strokes.items():
        card.clear()
        square = card.pad.square()
        points = [
            QPoint(int(square.x() + x * square.width()), int(square.y() + y * square.height())) for x, y in stroke
        ]
        qtbot.mousePress(card.pad, LEFT, pos=points[0])
        for point in points:
            qtbot.mouseMove(card.pad, point)
        qtbot.mouseRelease(card.pad, LEFT, pos=points[-1])
        assert card.reading == digit


def test_zooming_in_brings_single_steps_and_there_is_a_way_back(qtbot, window, show):
    show(OCHS.changed({"replicates": 2}), 5000)
    card = window.workspace.board.cards["Choices"]
    assert "mean of 16 rounds" in card.note.text()
    card.box.setXRange(100, 200)
    card.box.sigRangeChangedManually.emit([True, False])
    qtbot.waitUntil(lambda: "mean of" not in card.note.text(), timeout=PATIENCE)
    assert card.value_at(QPoint(150, 0)).startswith("Round 150\nRow: Up: ")
    card.back.click()
    assert card.box.viewRange()[0][1] >= 5000


def test_the_dark_theme_keeps_the_run(window, show, settle):
    show(OCHS, 30)
    window.menus.themes["dark"].trigger()
    assert settle().step == 30
    assert theme.current() is palette.DARK
    assert pixels_of(window.workspace.board.cards["Choices"].plot, "paper") > 10_000


def test_every_control_has_a_name_and_takes_the_keyboard(window, show):
    show(OCHS)
    kinds = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit
    controls = [each for kind in kinds for each in window.workspace.findChildren(kind) if each.isVisible()]
    controls = [
        each for each in controls if not each.inherits("QScrollBar") and not each.inherits("QTableCornerButton")
    ]
    assert len(controls) > 20
    for control in controls:
        assert control.accessibleName() or control.text(), control
        assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, control.accessibleName()


def test_users_text_is_not_markup(window, show):
    variants = [{"name": "<b>a & b</b>"}, {"name": "plain"}]
    game = {"type": "matrix-game", "actions": [["<img src=x>", "B"], ["C", "D"]]}
    show(experiment(game, {"type": "roth-erev", "seats": 2}, title="<h1>R&D", about="<i>x", variants=variants), 3)
    workspace = window.workspace
    assert window.tabs.tabText(1) == "<h1>R&&D"
    assert workspace.about.textFormat() == workspace.title.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;" in workspace.chips[0].toolTip()
    workspace.bench.relabel(views=["Path of play"])
    workspace.board.arrange()
    assert "&lt;img" in workspace.board.cards["Path of play"].plot.getAxis("bottom").labelText


def test_a_first_compile_shows_its_progress_in_a_live_window(qtbot, window, settle, monkeypatch, tmp_path):
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path))
    monkeypatch.setattr(compiler, "_loaded", {})
    window.open_demo("onemax")
    banner = window.workspace.banner
    qtbot.waitUntil(lambda: banner.text.text().startswith("Preparing…"), timeout=PATIENCE)
    assert banner.bar.isVisible()
    window.menus.run.trigger()
    window.menus.step.trigger()
    assert settle().step == 1
    assert banner.isHidden()
