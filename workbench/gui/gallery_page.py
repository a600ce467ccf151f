"""The first screen: a pictured card for each demo, by topic."""

from functools import cached_property, partial

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QPushButton, QScrollArea, QSizePolicy, QWidget

from workbench.files import gallery, lessons
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import column, described, holding, label, row

CARD_WIDTH, GAP, MARGIN, PICTURE = 272, 14, 36, QSize(496, 248)


class _Card(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("demo")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class DemoCard(_Card):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.demo = name, gallery.demo(name)
        self.setFixedSize(CARD_WIDTH, 248)
        described(self, self.demo.title, self.demo.about)

    @cached_property
    def _picture(self) -> QPixmap:
        return QPixmap(str(gallery.picture(self.name, theme.current().name)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(QRect(12, 12, PICTURE.width() // 2, PICTURE.height() // 2), self._picture)
            font = QFont("Inter", weight=QFont.Weight.DemiBold)
            font.setPixelSize(14)
            painter.setFont(font)
            painter.setPen(theme.colour("ink"))
            title = painter.fontMetrics().elidedText(self.demo.title, Qt.TextElideMode.ElideRight, CARD_WIDTH - 28)
            painter.drawText(QRect(14, 145, CARD_WIDTH - 28, 20), title)
            font.setPixelSize(12)
            font.setWeight(QFont.Weight.Normal)
            painter.setFont(font)
            painter.setPen(theme.colour("muted"))
            place = QRect(14, 169, CARD_WIDTH - 28, 4 * painter.fontMetrics().lineSpacing() + 1)
            painter.drawText(place, Qt.TextFlag.TextWordWrap, self.demo.about)


class LessonCard(_Card):
    def __init__(self, lesson: lessons.Lesson) -> None:
        super().__init__()
        self.setFixedHeight(100)
        described(self, f"Lesson: {lesson.title}", lesson.about)
        picture, thumbnail = QLabel(), QPixmap(str(gallery.picture(lesson.picture, theme.current().name)))
        thumbnail.setDevicePixelRatio(3.25)
        picture.setPixmap(thumbnail)
        about = label(lesson.about, "note", wrap=True)
        words = column(
            None, label("A LESSON TO PRESENT", "section"), label(lesson.title, "title"), about, None, spacing=1
        )
        layout = row(picture, words, spacing=14, margins=(12, 4, 12, 4))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)


class GalleryPage(QScrollArea):
    chosen = Signal(str)
    lesson_chosen = Signal(str)
    new_asked = Signal()
    open_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cards = {name: DemoCard(name) for name in gallery.ids()}
        for name, card in self.cards.items():
            card.clicked.connect(partial(self.chosen.emit, name))
        self._parts = {part: label(part, "part") for part in gallery.contents()}
        self._headings = {topic: label(topic, "heading") for topics in gallery.contents().values() for topic in topics}
        self._grid, self._columns = QGridLayout(), 0
        self._grid.setSpacing(GAP)

        new, open_file = QPushButton("New experiment"), QPushButton("Open a file…")
        new.clicked.connect(lambda: self.new_asked.emit())
        open_file.clicked.connect(lambda: self.open_asked.emit())
        logo = QLabel()
        logo.setPixmap(self.windowIcon().pixmap(52, 52))
        invitation = label("Pick a demo, watch it learn, and change anything while it runs.", "muted")
        hero = row(
            logo, column(label("Learning Workbench", "hero"), invitation, spacing=0), None, new, open_file, spacing=12
        )
        self.lessons = {name: LessonCard(lesson) for name, lesson in lessons.offered().items()}
        for name, lesson in self.lessons.items():
            lesson.clicked.connect(partial(self.lesson_chosen.emit, name))
        self._content = holding(
            column(hero, row(*self.lessons.values(), spacing=GAP), self._index(), self._grid, None, spacing=14)
        )
        self.setWidget(holding(row(None, self._content, None, margins=(0, 26, 0, MARGIN), spacing=0), "page"))
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def _index(self) -> QLayout:
        """A line of buttons for each part, which scroll to its topics."""
        lines = []
        for topics in gallery.contents().values():
            buttons = [QPushButton(topic) for topic in topics]
            for button, (topic, names) in zip(buttons, topics.items(), strict=True):
                button.setObjectName("chip")
                button.clicked.connect(partial(self._go_to, topic, names[0]))
            lines.append(row(*buttons, None))
        return column(*lines)

    def _go_to(self, topic: str, first: str) -> None:
        self.cards[first].setFocus()
        self.verticalScrollBar().setValue(self._headings[topic].mapTo(self._content, QPoint()).y())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        columns = max((self.width() - 2 * MARGIN + GAP) // (CARD_WIDTH + GAP), 3)
        if columns != self._columns:
            self._columns = columns
            self._content.setFixedWidth(columns * (CARD_WIDTH + GAP) - GAP)
            self._lay_out(columns)

    def _lay_out(self, columns: int) -> None:
        """A topic that fits in what is left of a line shares the line."""
        while self._grid.takeAt(0):
            pass
        line = 0
        for part, topics in gallery.contents().items():
            self._place(self._parts[part], line, 0, columns)
            line, place = line + 1, 0
            for topic, names in topics.items():
                if place and place + len(names) > columns:
                    line, place = line + 2, 0
                self._place(self._headings[topic], line, place, min(len(names), columns))
                for k, name in enumerate(names):
                    self._place(self.cards[name], line + 1 + k // columns, place + k % columns)
                line, place = line + (len(names) - 1) // columns, place + len(names)
            line += 2
        for k in range(max(columns, self._grid.columnCount())):
            self._grid.setColumnMinimumWidth(k, CARD_WIDTH if k < columns else 0)

    def _place(self, widget: QWidget, line: int, place: int, span: int = 1) -> None:
        self._grid.addWidget(widget, line, place, 1, span)
