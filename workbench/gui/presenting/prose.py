"""A slide's text: paragraphs, lists and emphasis, with mathematics and quoted figures. It loads nothing."""

import html
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass

from markdown_it import MarkdownIt
from PySide6.QtCore import QPointF, QSizeF, QUrl
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QPaintEvent, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.core.errors import InputError
from workbench.engine.results.quotes import QUOTE
from workbench.gui.parts import theme
from workbench.gui.parts.mathematics import Formula, typeset

INSERT = re.compile(rf"(?<!\\)\$\$(.+?)\$\$|(?<!\\)\$(?=\S)([^$\n]+?)(?<=\S)\$(?!\d)|{QUOTE.pattern}", re.DOTALL)
"""A formula on a line of its own, one within a line, or a figure. Prices such as $1 and $2 stay text."""
SLOT = "\ufffc"
MARKDOWN = MarkdownIt("zero").enable(["list", "emphasis", "escape"])
"""With only these rules, links, images and HTML stay as they were written."""
TYPESETTING_SECONDS, SMALLEST, MATHEMATICS = 2, 9, 1.14


@dataclass(frozen=True)
class _Mathematics:
    formula: Formula
    alone: bool


@dataclass(frozen=True)
class _Quote:
    words: str


class Markup:
    """Text, parsed. What cannot be typeset stays as it was written, and is listed among the faults."""

    def __init__(self, text: str) -> None:
        self.text = text.replace(SLOT, "")
        self.faults: list[str] = []
        self._deadline = time.thread_time() + TYPESETTING_SECONDS
        self.inserts = [self._insert(found) for found in INSERT.finditer(self.text)]
        self.between = MARKDOWN.render(INSERT.sub(SLOT, self.text)).split(SLOT)
        self.quotes = [each.words for each in self.inserts if isinstance(each, _Quote)]

    def _insert(self, found: re.Match[str]) -> _Mathematics | _Quote | str:
        alone, inline, quote = found.groups()
        if quote:
            return _Quote(quote)
        try:
            if time.thread_time() > self._deadline:
                raise InputError("there is too much mathematics for one slide")
            return _Mathematics(typeset(alone or inline, inline=not alone), bool(alone))
        except InputError as error:
            self.faults.append(str(error))
            return found[0]


class Prose(QWidget):
    """Its type shrinks from `size` until all the text fits."""

    def __init__(self, text: str, size: float, *, bold: bool = False, drop: float = 0) -> None:
        super().__init__()
        self.largest = self.type_size = size
        self._bold, self._drop = bold, drop
        """The share of any spare height that goes above the text."""
        self._document: QTextDocument | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.markup = Markup(text)
        self.show_figures({})

    def show_text(self, text: str) -> None:
        self.markup = Markup(text)
        self.show_figures(self.figures)

    def show_figures(self, figures: Mapping[str, str]) -> None:
        self.figures, self._document = figures, None
        self.setAccessibleName(QUOTE.sub(lambda found: figures.get(found[1], found[0]), self.markup.text))
        self.update()

    def height_at(self, width: int) -> int:
        """What the text needs at its full size."""
        return int(self._laid_out(self.largest, width, painted=False).size().height()) + 1

    def document(self) -> QTextDocument:
        if self._document is None:
            size = self.largest
            while size > SMALLEST and self._laid_out(size, self.width(), painted=False).size().height() > self.height():
                size *= 0.94
            self.type_size, self._document = size, self._laid_out(size, self.width(), painted=True)
        return self._document

    def _laid_out(self, size: float, width: int, painted: bool) -> QTextDocument:
        document, font, look = QTextDocument(), QFont("Inter"), theme.current()
        font.setPixelSize(round(size))
        font.setWeight(QFont.Weight.DemiBold if self._bold else QFont.Weight.Normal)
        document.setDefaultFont(font)
        document.setDocumentMargin(0)
        document.setIndentWidth(1.3 * size)
        gap = round(size * 0.65)
        document.setDefaultStyleSheet(
            f"body {{ color: {look.ink} }} p, ul, ol {{ margin-top: {gap}px; margin-bottom: 0 }} "
            f"li {{ margin-top: {gap}px }} strong {{ font-weight: 600; color: {look.accent} }}"
        )
        parts = self.markup.between[:1]
        for number, (insert, after) in enumerate(zip(self.markup.inserts, self.markup.between[1:], strict=False)):
            if isinstance(insert, _Mathematics):
                if insert.alone and parts[-1].endswith("<p>"):
                    parts[-1] = parts[-1].removesuffix("<p>") + '<p align="center">'
                parts.append(self._formula(document, f"formula-{number}", insert.formula, width, painted))
            elif isinstance(insert, _Quote):
                parts.append(f"<strong>{html.escape(self.figures.get(insert.words) or '…')}</strong>")
            else:
                parts.append(f'<span style="color: {look.bad}">{html.escape(insert)}</span>')
            parts.append(after)
        document.setHtml(f"<body>{''.join(parts)}</body>")
        document.setTextWidth(width)
        return document

    def _formula(self, document: QTextDocument, name: str, formula: Formula, width: int, painted: bool) -> str:
        """Qt centres an image half an x above the baseline, so it gets equal room on both sides of that."""
        font = document.defaultFont()
        size = min(font.pixelSize() * MATHEMATICS, 0.95 * width / max(formula.width, formula.height))
        lift = QFontMetricsF(font).xHeight() / 2
        half = max(formula.ascent * size - lift, formula.descent * size + lift)
        place = QSizeF(formula.width * size + 1, 2 * half + 1).toSize()
        if painted and not place.isEmpty():
            image = QImage(place * self.devicePixelRatio(), QImage.Format.Format_ARGB32_Premultiplied)
            image.setDevicePixelRatio(self.devicePixelRatio())
            image.fill(0)
            with QPainter(image) as painter:
                formula.paint(painter, QPointF(0, place.height() / 2 + lift), size)
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        return f'<img src="{name}" width="{place.width()}" height="{place.height()}" style="vertical-align: middle">'

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._document = None

    def paintEvent(self, event: QPaintEvent) -> None:
        document = self.document()
        with QPainter(self) as painter:
            painter.translate(0, int(max(self.height() - document.size().height(), 0) * self._drop))
            document.drawContents(painter)
