"""Moves the focus by whole parts of the window, since a sidebar can hold fifty stops for Tab."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow


def tab_stops(window: QWidget) -> Iterator[QWidget]:
    """What Tab reaches in a window, in its order."""
    widget = window
    while (widget := widget.nextInFocusChain()) is not window:  # type: ignore[assignment]
        takes_it = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if takes_it and widget.isVisible() and widget.isEnabled():
            yield widget


def next_part(window: "MainWindow") -> None:
    """The sidebar, the buttons above the views, each view, each panel, the transport and the notes, in turn."""
    workspace = window.workspace
    assert workspace
    items = (layout.itemAt(k) for layout in (workspace.beside, workspace.below) for k in range(layout.count()))
    panels = [panel for item in items if item and (panel := item.widget()) and panel is not workspace.board]
    cards = [workspace.board.cards[title] for title in workspace.board.arranged]
    parts = [
        workspace.sidebar,
        workspace.heading,
        *workspace.chips[:1],
        *cards,
        *panels,
        workspace.transport,
        window.notes,
    ]
    stops, focus = list(tab_stops(window)), window.focusWidget() or window
    here = next((k for k, part in enumerate(parts) if part.isAncestorOf(focus)), -1)
    for part in parts[here + 1 :] + parts[: here + 1]:
        if inside := [stop for stop in stops if part.isAncestorOf(stop)]:
            getattr(part, "pointer", inside[0]).setFocus(Qt.FocusReason.TabFocusReason)
            return
