"""The grid of views of one experiment."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.core.showing.layout import SIDE, by_rank, cells, titles_on_show
from workbench.core.views import Bars, Curves, Listing, Scene, Sketchpad, Trail, View
from workbench.engine.batch import Batch
from workbench.engine.results.outline import detail
from workbench.engine.run import Run
from workbench.gui.parts import theme
from workbench.gui.parts.stages import Stages
from workbench.gui.parts.widgets import discard
from workbench.gui.state.bench import Bench
from workbench.gui.state.engine_thread import Snapshot
from workbench.gui.views.bars import BarsCard
from workbench.gui.views.card import Card
from workbench.gui.views.curves import CurvesCard
from workbench.gui.views.listing import ListingCard
from workbench.gui.views.scene import SceneCard
from workbench.gui.views.sketchpad import SketchpadCard

ROOMY = 1300, 720
"""From this width and height on, six views show by default, and not four."""
LEAST, AMPLE = 0.9, 1.25
"""The room that a view needs, and the room with which it wants no more, as `_room` measures it."""
FLAT_OUT_SECONDS = 0.007
"""What the views may take of each frame while a run goes flat out. Beyond that they take turns."""

Cell = tuple[int, int, int, int]


class Board(QWidget):
    gestured = Signal(dict, str)
    _detailed = Signal(str, object, object)

    def __init__(self, bench: Bench, parent: QWidget) -> None:
        super().__init__(parent)
        self.bench = bench
        self._cards: dict[str, Card[Any]] = {}
        self.views: dict[str, View] = {}
        self._enlarged = self._latest = ""
        self._placed: dict[str, Cell] = {}
        self.arranged: list[str] = []
        self.snapshot: Snapshot | None = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)
        self._detailed.connect(self._show_details)
        self._form: object = None
        self._stages = Stages(self, rank=0)
        self.start_over()

    def finish(self) -> None:
        """Make now any cards that are still to come."""
        self._stages.finish()

    @property
    def cards(self) -> dict[str, Card[Any]]:
        self.finish()
        return self._cards

    def _on_show(self) -> list[Card[Any]]:
        return [self._cards[title] for title in self.arranged if title in self._cards]

    def start_over(self) -> None:
        """Take up new runs. The cards stay if the same views describe them."""
        self.snapshot = None
        self._mirrors = [Batch(values) for values in self.bench.now.values]
        self._mirrored = list(self.bench.now.values)
        self._describe()
        form = [
            (title, type(view), view.gesture and view.gesture.tools, list(view.buttons), getattr(view, "axis", ""))
            for title, view in self.views.items()
        ]
        if (form, self.loop.step_name) != self._form:
            self._form, self._enlarged = (form, self.loop.step_name), ""
            while self._cards:
                discard(self._cards.popitem()[1])
        for card in self._cards.values():
            if isinstance(card, CurvesCard):
                card.forget()
        self.arrange()

    def take_edits(self) -> None:
        """Theory lines and pictures follow the values in force."""
        for mirror, old, new in zip(self._mirrors, self._mirrored, self.bench.now.values, strict=True):
            if old != new:
                mirror.build(new)
        self._mirrored = list(self.bench.now.values)
        self._describe()
        self.arrange()

    def _describe(self) -> None:
        """A mirror is one replicate of a run, into which each snapshot is copied for the views to read."""
        self.loop = self._mirrors[self.bench.active].loop
        self._described = [{view.title: view for view in mirror.loop.views()} for mirror in self._mirrors]
        self.views = by_rank(self._described[self.bench.active])

    def titles(self) -> list[str]:
        """The views on show: those that the experiment names, or else the first few."""
        roomy = self.width() >= theme.px(ROOMY[0]) and self.height() >= theme.px(ROOMY[1])
        return titles_on_show(self.views, self.bench.experiment.views, roomy)

    def toggle(self, title: str) -> None:
        titles = self.titles()
        self.bench.relabel(
            views=[each for each in titles if each != title] if title in titles else [*titles, title][-12:]
        )
        self._enlarged, self._latest = "", title
        self.arrange()

    def _enlarge(self, title: str) -> None:
        self._enlarged = "" if self._enlarged else title
        self.arrange()

    def arrange(self) -> None:
        self._placed = self._places()
        titles = list(self._placed)
        for title, card in self._cards.items():
            self._grid.removeWidget(card)
            card.setVisible(title in titles)
        for title, cell in self._placed.items():
            if title in self._cards:
                self._grid.addWidget(self._card(title), *cell)
        self._stages.take_up(self._add_cards())
        self._stages.start()
        for k in range(SIDE):
            self._grid.setColumnStretch(k, 1)
            self._grid.setRowStretch(k, 1)
        self.arranged = titles
        self.bench.summarise(any(isinstance(view := self.views[title], Bars) and view.recent for title in titles))
        if self.snapshot:
            self.draw(self.snapshot)

    def _add_cards(self) -> Iterator[None]:
        for title, cell in self._placed.items():
            if title not in self._cards:
                self._grid.addWidget(card := self._card(title), *cell)
                if self.snapshot:
                    self._draw_card(card, self.snapshot)
                yield

    def _places(self) -> dict[str, Cell]:
        """A low board has one row. If the views would still be cramped, the last wait, but not one just chosen."""
        titles = [self._enlarged] if self._enlarged in self.views else self.titles()
        while True:
            best = cells(count := len(titles))
            if count <= 4 and self._room(best) < AMPLE:
                best = max(best, [(0, k * SIDE // count, SIDE, SIDE // count) for k in range(count)], key=self._room)
            if count == 1 or self._room(best) >= LEAST or not self.isVisible():
                return dict(zip(titles, best, strict=True))
            titles.pop(-2 if titles[-1] == self._latest else -1)

    def _room(self, places: Sequence[Cell]) -> float:
        """That of the most cramped view, where 1 is enough. A narrow one loses more height to its legend."""
        gap, scale = self._grid.spacing(), theme.scale()
        across, down = ((length + gap) / SIDE / scale for length in self.size().toTuple())
        sizes = [(width * across - gap / scale, height * down - gap / scale) for _, _, height, width in places]
        return min(min(width / 220, height / (230 if width < 340 else 185)) for width, height in sizes)

    def _card(self, title: str) -> Card[Any]:
        view = self.views[title]
        if title not in self._cards:
            card = self._cards[title] = self._new_card(view)
            card.enlarged.connect(partial(self._enlarge, title))
            card.gestured.connect(lambda changes: self.gestured.emit(changes, title))
            card.zoomed.connect(partial(self._ask_for_details, title))
        card = self._cards[title]
        card.take_view(view)
        if isinstance(card, CurvesCard):
            card.variants = [
                each if isinstance(each := views.get(title), Curves) else None for views in self._described
            ]
        return card

    def _new_card(self, view: View) -> Card[Any]:
        if isinstance(view, Curves):
            return CurvesCard(view, self.loop.step_name)
        if isinstance(view, Bars):
            return BarsCard(view)
        if isinstance(view, Listing):
            return ListingCard(view)
        if isinstance(view, Sketchpad):
            return SketchpadCard(view)
        assert isinstance(view, Scene | Trail)
        return SceneCard(view)

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._suit_size)  # Arranging can itself resize the board.

    def _suit_size(self) -> None:
        if self._places() != self._placed:
            self.arrange()

    def draw(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        if state := snapshot.runs[snapshot.active].state:
            self._mirrors[snapshot.active].restore(state)
        cards = self._on_show()
        for card in _next_in_turn(cards) if snapshot.running and not self.bench.pace else cards:
            self._draw_card(card, snapshot)

    def _draw_card(self, card: Card[Any], snapshot: Snapshot) -> None:
        if isinstance(card, CurvesCard):
            card.last_step = self.bench.experiment.steps
        card.draw_timed(snapshot)

    def animate(self) -> None:
        for card in self._on_show():
            if self.snapshot and _is_animated(card):
                card.draw(self.snapshot)

    def _ask_for_details(self, title: str, first: int, last: int) -> None:
        runs = self.bench.now.page.runs

        def look() -> list[Any]:
            return [(detail(run.recording, first, last + 1), detail(run.watched, first, last + 1)) for run in runs]

        self.bench.engine.send(look).add_done_callback(partial(self._detailed.emit, title, runs))

    def _show_details(self, title: str, runs: Sequence[Run], details: Future[Any]) -> None:
        if runs is self.bench.now.page.runs and isinstance(card := self._cards.get(title), CurvesCard):
            card.show_details(details.result())


def _is_animated(card: Card[Any]) -> bool:
    return isinstance(card.view, Scene) and card.view.animated


def _next_in_turn(cards: Sequence[Card[Any]]) -> list[Card[Any]]:
    """Those that move by the clock, and of the others as many as there is time for, the stalest first."""
    chosen = list(filter(_is_animated, cards))
    for k, card in enumerate(sorted((card for card in cards if card not in chosen), key=lambda card: card.drawn_at)):
        if not k or card.seconds + sum(each.seconds for each in chosen) <= FLAT_OUT_SECONDS:
            chosen.append(card)
    return chosen
