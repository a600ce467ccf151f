"""The speaker's own screen: notes, what comes next, the time, and every control."""

from collections.abc import Sequence

from PySide6.QtCore import QElapsedTimer, Qt, QTime, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QPushButton

from workbench.files.projects.slides import Slide
from workbench.gui.parts.widgets import ElidedLabel, column, described, label, row
from workbench.gui.presenting.exhibit import Exhibit
from workbench.gui.presenting.prose import Prose
from workbench.gui.presenting.stage import Screen


def entries(slides: Sequence[Slide]) -> list[str]:
    """A line for each slide, in a list of them."""
    names = (" ".join((slide.script.title or slide.script.text[:60]).split()) or "Untitled" for slide in slides)
    return [f"{number}   {name}" for number, name in enumerate(names, 1)]


class Console(Screen):
    chosen = Signal(int)

    def __init__(self, slides: Sequence[Slide], actions: Sequence[QAction]) -> None:
        super().__init__("Speaker's console – Learning Workbench")
        self.list = described(QListWidget(), "Slides", "Click a slide, or press Enter on it, to go there.")
        self.list.ensurePolished()
        self.list.addItems(entries(slides))
        self.list.setFixedWidth(280)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for signal in self.list.itemClicked, self.list.itemActivated:
            signal.connect(lambda: self.chosen.emit(self.list.currentRow()))
        self.title, self.coming, self.clock = (
            ElidedLabel(style="heading"),
            ElidedLabel(style="title"),
            label("", "hero"),
        )
        self.notes, self.answer = Prose("", 21), Prose("", 16)
        self._answer_heading = label("THE ANSWER", "section")
        buttons = []
        for action in actions:
            buttons.append(button := QPushButton(action.text()))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(action.trigger)

        middle = column(row(self.title, self.clock), label("NOTES", "section"), spacing=10, margins=(18, 12, 18, 12))
        middle.addWidget(self.notes, 3)
        middle.addWidget(self._answer_heading)
        middle.addWidget(self.answer, 2)
        middle.addWidget(self.coming)
        middle.addLayout(row(*buttons, None))
        self._upper = row(middle, self.list, spacing=0)
        self._whole = column(self._upper, spacing=0)
        self.setLayout(self._whole)

        self._since = QElapsedTimer()
        self._since.start()
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._tick)
        timer.start()
        self._tick()

    def _tick(self) -> None:
        self.clock.setText(QTime(0, 0).addMSecs(self._since.elapsed()).toString("H:mm:ss"))

    def put_up(self, slide: Slide, number: int, exhibit: Exhibit | None) -> None:
        self.list.setCurrentRow(number)
        self.title.setText(self.list.item(number).text())
        self.notes.show_text(slide.script.notes)
        self.answer.show_text(slide.script.answer)
        self._answer_heading.setVisible(bool(slide.script.answer))
        if exhibit:
            self._upper.insertWidget(0, exhibit.sidebar)
            self._whole.addWidget(exhibit.transport)
            exhibit.sidebar.show()
            exhibit.transport.show()
        self.setFocus()
