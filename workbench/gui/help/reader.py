"""The manual's window: its contents or what a search found, beside a page."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from workbench.gui.help import pages
from workbench.gui.help.page_view import PageView
from workbench.gui.parts import theme, widgets

Key = QKeySequence.StandardKey
ADDRESS = Qt.ItemDataRole.UserRole
MOST_FOUND = 60


class Reader(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._look = theme.current()
        self.view = PageView()
        self.back = widgets.icon_button("arrow-left", "Back", self.view.backward)
        self.forward = widgets.icon_button("arrow-right", "Forward", self.view.forward)
        self.query = widgets.described(QLineEdit(placeholderText="Find in the manual", maxLength=100), "Find")
        self.entries = widgets.described(QListWidget(), "Pages")
        self.entries.setToolTip("")
        self.entries.setWordWrap(True)
        self.entries.setFixedWidth(250)
        self.entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side = widgets.column(widgets.row(self.back, self.forward, self.query), self.entries)
        self.setLayout(body := widgets.row(side, self.view, spacing=10, margins=(10, 10, 10, 10)))
        body.setStretchFactor(self.view, 1)
        self.resize(self.screen().availableSize().boundedTo(parent.minimumSize() * 1.2))

        self.query.textChanged.connect(self._list)
        self.query.returnPressed.connect(self._next_found)
        self.entries.currentItemChanged.connect(self._turn_to)
        self.entries.itemClicked.connect(self._turn_to)
        self.view.historyChanged.connect(self._show_place)
        self.view.sourceChanged.connect(self._show_place)
        for keys, act in (
            (Key.Find, self._ask),
            (Key.Back, self.view.backward),
            (Key.Forward, self.view.forward),
            ("Ctrl+W", self.close),
            ("Esc", lambda: self.query.clear() if self.query.text() else self.close()),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(act)
        self._list()

    def open(self, address: str) -> None:
        self.showNormal() if self.isMinimized() else self.show()
        if address or not self.view.page:
            self.query.clear()
            self.view.go(address or pages.CONTENTS)
        self.view.setFocus()
        self.raise_()
        self.activateWindow()

    def _ask(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _list(self) -> None:
        self.entries.blockSignals(True)
        self.entries.clear()
        if self.query.text().strip():
            found = pages.search(self.query.text())
            self._add_heading(
                f"The best {MOST_FOUND}" if len(found) > MOST_FOUND else f"{len(found) or 'Nothing'} found"
            )
            for section in found[:MOST_FOUND]:
                self._add(" › ".join(dict.fromkeys([pages.title(section.page), section.heading])), section.address)
        else:
            self._add("Contents", pages.CONTENTS)
            for part, listed in pages.contents():
                self._add_heading(part)
                for page in listed:
                    self._add(pages.title(page), page)
        self.entries.blockSignals(False)
        self._show_place()

    def _add(self, text: str, address: str) -> None:
        item = QListWidgetItem(text, self.entries)
        item.setData(ADDRESS, address)

    def _add_heading(self, text: str) -> None:
        item = QListWidgetItem(text.upper(), self.entries)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        font = theme.font(11)
        font.setBold(True)
        item.setFont(font)
        item.setForeground(theme.colour("accent"))

    def _turn_to(self, item: QListWidgetItem | None) -> None:
        if item and item.data(ADDRESS):
            self.view.go(item.data(ADDRESS))

    def _next_found(self) -> None:
        if self.entries.count() > 1:
            self.entries.setCurrentRow(max(self.entries.currentRow(), 0) % (self.entries.count() - 1) + 1)

    def _show_place(self) -> None:
        view = self.view
        self.back.setEnabled(view.isBackwardAvailable())
        self.forward.setEnabled(view.isForwardAvailable())
        self.setWindowTitle(f"{pages.title(view.page or pages.CONTENTS)} – Help")
        view.mark(self.query.text().split())
        if not self.query.text().strip():
            addresses = [self.entries.item(row).data(ADDRESS) for row in range(self.entries.count())]
            self.entries.blockSignals(True)
            self.entries.setCurrentRow(addresses.index(view.page) if view.page in addresses else -1)
            self.entries.blockSignals(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._look.name != theme.current().name:
            self._look = theme.current()
            self.back.setIcon(theme.icon("arrow-left"))
            self.forward.setIcon(theme.icon("arrow-right"))
            self.view.restyle()
            self._list()
