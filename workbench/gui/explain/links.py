"""A symbol and its slider light each other up."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QWidget
from shiboken6 import isValid

from workbench.gui.explain.sheet import Sheet
from workbench.gui.panels.editors import Editor
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import discard


def _scroller(widget: QWidget | None) -> QScrollArea | None:
    return widget if widget is None or isinstance(widget, QScrollArea) else _scroller(widget.parentWidget())


class Links(QObject):
    """`editors` gives the watched learner's, by the names of their parameters."""

    def __init__(self, sheet: Sheet, editors: Callable[[], Mapping[str, Editor]]) -> None:
        super().__init__(sheet)
        self._sheet, self._editors = sheet, editors
        self.glow: QFrame | None = None
        """It lies behind the editor that is lit."""
        sheet.pointed.connect(self._point_at)
        sheet.activated.connect(self._go_to)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def refresh(self) -> None:
        """Take up any new editors."""
        for editor in self._editors().values():
            editor.installEventFilter(self)
        self.light(self._sheet.lit or self._focused())

    def _focused(self) -> str:
        focus = QApplication.focusWidget()
        return next((name for name, editor in self._editors().items() if focus and editor.isAncestorOf(focus)), "")

    def _follow_focus(self) -> None:
        if self._sheet.isVisible() and not self._sheet.hasFocus():
            self.light(self._focused())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave) and self._sheet.isVisible():
            entered = [name for name, editor in self._editors().items() if editor is watched]
            self.light(entered[0] if entered and event.type() == QEvent.Type.Enter else self._focused())
        return False

    def light(self, name: str) -> None:
        """Only a parameter that stands in the rule lights up."""
        name = name if any(name == each for each, _ in self._sheet.spots) else ""
        self._sheet.light(name)
        if self.glow and isValid(self.glow):
            discard(self.glow)
        self.glow = None
        if (editor := self._editors().get(name)) and editor.isVisible():
            self.glow, colours = QFrame(editor.parentWidget()), theme.current()
            self.glow.setStyleSheet(
                f"background: {colours.tint}; border: 1px solid {colours.accent}; border-radius: 6px;"
            )
            self.glow.setGeometry(editor.geometry().adjusted(-7, -3, 7, 3))
            self.glow.lower()
            self.glow.show()

    def _point_at(self, name: str) -> None:
        if (name or self._focused()) == self._sheet.lit:
            return
        self.light(name or self._focused())
        editor = self._editors().get(name)
        if editor and editor.isVisible() and (scroller := _scroller(editor)):
            scroller.ensureWidgetVisible(editor)
        if name and self._sheet.hasFocus() and (scroller := _scroller(self._sheet)):
            spot = next(spot for each, spot in self._sheet.spots if each == name)
            scroller.ensureVisible(0, int(spot.center().y()))

    def _go_to(self, name: str) -> None:
        if (editor := self._editors().get(name)) and (control := getattr(editor, "slider", None)):
            control.setFocus()
