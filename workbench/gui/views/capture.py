"""What a board has on show, as the data of a figure."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.core.errors import InputError
from workbench.files.figures.moments import Moment
from workbench.files.figures.panels import Chart, Panel, Sheet, curves_panel, panel_of, sketch_panel
from workbench.gui.views.board import Board
from workbench.gui.views.card import Card, PlotCard
from workbench.gui.views.curves import CurvesCard
from workbench.gui.views.sketchpad import SketchpadCard


def moment_on_show(board: Board) -> Moment:
    snapshot = board.snapshot
    if not (snapshot and snapshot.runs[snapshot.active].state):
        raise InputError("The views are still being prepared. Try again in a moment.")
    choices = {title: card.chooser.currentText() for title, card in board.cards.items() if isinstance(card, CurvesCard)}
    return Moment(board.bench.experiment, snapshot.runs, snapshot.active, snapshot.kept, choices)


def sheet_on_show(board: Board, titles: Sequence[str]) -> Sheet:
    moment, step_name = moment_on_show(board), board.loop.step_name
    return moment.sheet([_panel(board.cards[title], moment, step_name) for title in titles], step_name)


def _panel(card: Card[Any], moment: Moment, step_name: str) -> Panel:
    """With what the user has chosen, drawn or zoomed in on."""
    if isinstance(card, SketchpadCard):
        return sketch_panel(card.view, card.pixels, card.pad.strokes)
    if isinstance(card, CurvesCard) and card.drawn:
        panel: Panel = curves_panel(card.view, card.drawn, step_name)
    else:
        panel = panel_of(card.view, moment.runs, moment.active)
    if isinstance(card, PlotCard) and isinstance(panel, Chart) and not card.back.isHidden():
        (left, right), (low, high) = card.box.viewRange()
        low, high = (10 ** max(low, -300), 10 ** min(high, 300)) if panel.log else (low, high)
        return replace(panel, x=(left, right), y=(high, low) if card.box.yInverted() else (low, high))
    return panel
