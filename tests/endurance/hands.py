"""Works any control with real key and mouse events, knowing only its kind."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

KINDS = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QPlainTextEdit, QAbstractItemView, QGraphicsView
NUMBERS = "0", "1", "2", "3", "5", "12", "40", "0.1", "0.5", "0,9", "-1", "1e-9"
TEXTS = "", "x", "nan", "1e999", "1 2 3", "<b>&</b>", "$x^2$ {{reward}}", "$\\frac{$"
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def name_of(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return f"{type(widget).__name__} “{widget.accessibleName() or text}”"


def controls(parent, kinds=KINDS):
    """Those that can be used now."""
    found = [each for each in parent.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]
    return [each for each in found if each.isEnabled() and each.window() is parent.window()]


def press(window, keys):
    """Through the window system, so that shortcuts and the focus decide who gets them."""
    QTest.keySequence(window.windowHandle(), QKeySequence(keys))


def entries(menu, path=()):
    """Every action that a menu offers now, with the texts that lead to it."""
    for action in menu.actions():
        if action.isEnabled() and action.isVisible() and not action.isSeparator():
            here = (*path, action.text().replace("&", ""))
            if inner := action.menu():
                inner.aboutToShow.emit()
                yield from entries(inner, here)
            else:
                yield " > ".join(here), action


def drag(widget, *points):
    QTest.mousePress(widget, LEFT, pos=points[0])
    for point in map(QPointF, points[1:]):
        move = QMouseEvent(
            QEvent.Type.MouseMove, point, widget.mapToGlobal(point), Qt.MouseButton.NoButton, LEFT, PLAIN
        )
        QApplication.sendEvent(widget, move)
    QTest.mouseRelease(widget, LEFT, pos=points[-1])


def work(control, chance, note):
    """Do something to a control that a user might, after telling `note` what."""

    def somewhere(widget):
        return QPoint(chance.randint(1, max(widget.width() - 1, 1)), chance.randint(1, max(widget.height() - 1, 1)))

    def chosen(*options):
        note(f"{name_of(control)}: {(option := chance.choice(options))!r}")
        return option

    if control.focusPolicy() != Qt.FocusPolicy.NoFocus:
        control.setFocus()
    if isinstance(control, QAbstractButton):
        chosen("click")
        if getattr(control, "menu", lambda: None)():
            for text, action in chance.sample(offered := list(entries(control.menu())), min(len(offered), 1)):
                note(text)
                action.trigger()
        else:
            QTest.mouseClick(control, LEFT, pos=QPoint(min(8, control.width() // 2), control.height() // 2))
    elif isinstance(control, QAbstractSlider):
        key = chosen("Left", "Right", "Right", "PgUp", "PgDown", "PgDown", "Home")
        QTest.keySequence(control, QKeySequence(key))
    elif isinstance(control, QComboBox):
        model = control.model()
        rows = [k for k in range(control.count()) if model.flags(model.index(k, 0)) & Qt.ItemFlag.ItemIsEnabled]
        if rows:
            control.setCurrentIndex(row := chance.choice(rows))
            chosen(control.currentText())
            control.activated.emit(row)
    elif isinstance(control, QLineEdit | QPlainTextEdit):
        control.selectAll()
        QTest.keyClicks(control, chosen(*NUMBERS * 3, *TEXTS))
        QTest.keyClick(control, chance.choice([Qt.Key.Key_Return, Qt.Key.Key_Tab]))
    else:
        face = control.viewport()
        match chosen("click", "click", "double click", "drag", "wheel", "menu"):
            case "click":
                QTest.mouseMove(face, at := somewhere(face))
                QTest.mouseClick(face, LEFT, pos=at)
            case "double click":
                QTest.mouseDClick(face, LEFT, pos=somewhere(face))
            case "drag":
                drag(face, *(somewhere(face) for _ in range(4)))
            case "menu":
                at = somewhere(face)
                QApplication.sendEvent(
                    face, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, face.mapToGlobal(at))
                )
            case "wheel":
                at, turn = QPointF(somewhere(face)), QPoint(0, chance.choice([-360, 360]))
                phase, button = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
                QApplication.sendEvent(
                    face, QWheelEvent(at, face.mapToGlobal(at), QPoint(), turn, button, PLAIN, phase, False)
                )
