"""One page of the manual, in the theme's colours. It loads nothing but the manual's own pages."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase, QTextCursor, QTextDocument, QTextOption
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from workbench.gui.help import pages
from workbench.gui.parts import theme

SCHEME = "manual"
MOST_MARKS = 500


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Page")
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.setOpenLinks(False)
        self.anchorClicked.connect(self._follow)
        self.document().setDocumentMargin(22)
        self.setFont(theme.font(15))
        self.restyle()

    @property
    def page(self) -> str:
        return self.source().path().lstrip("/")

    def go(self, address: str) -> None:
        self._follow(QUrl(f"{SCHEME}:/{address}"))

    def loadResource(self, kind: int, name: QUrl | str) -> str:
        page = QUrl(name).path().lstrip("/")
        return (
            pages.html(page, QUrl(name).query(QUrl.ComponentFormattingOption.FullyDecoded))
            if page in pages.names()
            else ""
        )

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        place = self.source().resolved(link)
        if pages.is_long(place.path().lstrip("/")):
            place.setQuery(place.fragment())  # Qt loads nothing new for another fragment alone.
            place.setFragment("")
        # Unless told, Qt would read a .md file with its own parser, which takes no style sheet.
        self.setSource(place, QTextDocument.ResourceType.HtmlResource)

    def restyle(self) -> None:
        look, fixed = theme.current(), QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.document().setDefaultStyleSheet(
            "p, li { line-height: 120% } p { margin: 10px 0 } li { margin-top: 4px } "
            "h1, h2, h3, strong, th { font-weight: 600 } h2, h3 { margin-top: 26px; margin-bottom: 4px } "
            f"a {{ color: {look.accent} }} table {{ border-collapse: collapse; margin: 8px 0 }} "
            f"th, td {{ border: 1px solid {look.edge}; padding: 5px 8px; font-size: 14px }} "
            f"th {{ background: {look.tint}; text-align: left }} "
            f"td.code {{ background: {look.ground}; border-color: {look.faint}; padding: 10px }} "
            f"code, pre {{ font-family: '{fixed}'; font-size: 13px }} pre {{ white-space: pre-wrap; margin: 0 }}"
        )
        place = self.verticalScrollBar().value()
        self.reload()
        self.verticalScrollBar().setValue(place)

    def mark(self, words: list[str]) -> None:
        """Highlight some words wherever they stand."""
        marks: list[QTextEdit.ExtraSelection] = []
        for word in words:
            found = QTextCursor()
            while len(marks) < MOST_MARKS and not (found := self.document().find(word, found)).isNull():
                marks.append(mark := QTextEdit.ExtraSelection())
                mark.cursor = found
                mark.format.setBackground(theme.colour(1, 0.4))
        self.setExtraSelections(marks)
