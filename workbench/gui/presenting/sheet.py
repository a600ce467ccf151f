"""One slide, laid out."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.files.projects.slides import Slide
from workbench.gui.parts.widgets import column
from workbench.gui.presenting.pictures import Picture
from workbench.gui.presenting.prose import Prose

TITLE, HEADLINE, BODY, LEGEND, CAPTION = 30, 23, 23, 21, 16


class Sheet(QWidget):
    """A title over text, or a title and a caption over a picture or an experiment. Sizes are multiplied by `scale`."""

    def __init__(self, slide: Slide, scale: float, exhibit: QWidget | None = None) -> None:
        super().__init__()
        self.script = script = slide.script
        self.subject = exhibit or (Picture(slide.picture) if slide.picture else None)
        self._side = side = round(14 if exhibit else 44 * scale)
        self.title = Prose(script.title, scale * (HEADLINE if exhibit else TITLE), bold=True)
        self.text = Prose(
            script.text,
            scale * (CAPTION if exhibit else LEGEND if self.subject else BODY),
            drop=0 if self.subject else 0.25,
        )
        self.answer = Prose(script.answer, self.text.largest, drop=0 if self.subject else 0.25)
        top = round(scale * (9 if exhibit else 26))
        words = column(self.title, spacing=round(scale * (3 if exhibit else 20)), margins=(side, top, side, 0))
        layout = column(words, spacing=0 if exhibit else round(10 * scale))
        for prose in self.text, self.answer:
            words.addWidget(prose, 1)
        if self.subject:
            layout.addWidget(self.subject, 1)
        self.setLayout(layout)
        self.reveal(False)

    def reveal(self, answered: bool) -> None:
        self.text.setVisible(not answered)
        self.answer.setVisible(answered)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The caption and the answer get the same height, so that the views stay where they are."""
        width, height = self.width() - 2 * self._side, self.height()
        self.title.setFixedHeight(min(self.title.height_at(width), height // 5) if self.script.title else 0)
        if self.subject:
            both = self.text, self.answer
            needed = max(prose.height_at(width) if prose.markup.text else 0 for prose in both)
            for prose in both:
                prose.setFixedHeight(min(needed, height // 4))
