"""Widgets that come a few at a time, and views that take turns."""

from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QToolButton

from tests.gui.conftest import PATIENCE
from workbench.files import gallery
from workbench.gui.parts import stages
from workbench.gui.parts.stages import Stages
from workbench.gui.views import board


def test_stages_go_by_rank_and_can_be_finished_or_replaced(qtbot, monkeypatch):
    monkeypatch.setattr(stages, "TURN_SECONDS", -1)
    done, parent = [], QObject()

    def work(letters):
        for letter in letters:
            yield done.append(letter)

    late, early = Stages(parent, rank=1), Stages(parent, rank=0)
    for each, letters in (late, "xy"), (early, "dropped"), (early, "abc"):
        each.take_up(work(letters))
        each.start()
    assert not done
    qtbot.waitUntil(lambda: not late.isActive())
    late.take_up(work("z"))
    late.finish()
    assert "".join(done) == "abcxyz"


def test_all_the_views_and_controls_come_unasked_and_show_a_change_made_meanwhile(qtbot, window):
    window.open_demo("roth-erev-ochs")
    sidebar, views = window.workspace.sidebar, window.workspace.board
    assert sidebar.widget() is None
    window.document.bench.change({"learners.0.recency": 0.37}, "Recency")
    qtbot.waitUntil(lambda: sidebar.widget() is not None, timeout=PATIENCE)
    assert sidebar.widget().pos().x() == 0
    assert sidebar.widget().editors["learners.0.recency"].box.text() == "0.37"
    assert [card.view.title for card in views._on_show() if card.isVisible()] == views.arranged


def test_flat_out_costly_views_take_turns_and_at_rest_all_are_drawn(window, show, monkeypatch):
    show(gallery.demo("roth-erev-ochs"), 10)
    views = window.workspace.board
    cards, still = [views.cards[title] for title in views.arranged], views.snapshot

    def drawn(snapshot):
        before = [card.drawn_at for card in cards]
        views.draw(snapshot)
        return [k for k, card in enumerate(cards) if card.drawn_at != before[k]]

    monkeypatch.setattr(board, "FLAT_OUT_SECONDS", 0)
    everyone = list(range(len(cards)))
    assert len(everyone) > 1
    assert sorted(drawn(replace(still, running=True)) for _ in cards) == [[k] for k in everyone]
    assert drawn(still) == everyone
    window.document.bench.relabel(pace=10.0)
    assert drawn(replace(still, running=True)) == everyone


def test_a_second_click_on_a_control_that_is_being_replaced_does_nothing(window, show):
    bench = show(gallery.demo("mixed-market"))
    count, buttons = len(bench.settings.learners), window.workspace.sidebar.findChildren(QToolButton)
    remove = [each for each in buttons if each.accessibleName() == "Remove this learner"][-1]
    remove.click()
    remove.click()
    assert len(bench.settings.learners) == len(window.workspace.sidebar.form.seats) == count - 1
