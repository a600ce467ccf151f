"""The order in which the focus goes round a workspace, whose parts come and go."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from workbench.gui.workspace import Workspace


def _tab_stops(window: QWidget) -> Iterator[QWidget]:
    """What Tab reaches in a window, in its order."""
    widget = window
    while (widget := widget.nextInFocusChain()) is not window:  # type: ignore[assignment]
        takes_it = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if takes_it and widget.isVisible() and widget.isEnabled():
            yield widget


def _parts(workspace: "Workspace") -> list[list[QWidget]]:
    """The stops of the sidebar, the buttons above the views, each view, each panel and the transport."""
    items = (layout.itemAt(k) for layout in (workspace.beside, workspace.below) for k in range(layout.count()))
    panels = [panel for item in items if item and (panel := item.widget()) and panel is not workspace.board]
    workspace.finish()
    cards = [workspace.board.cards[title] for title in workspace.board.arranged]
    stops = list(_tab_stops(workspace.window()))
    side, tools, *rest = (
        list(filter(part.isAncestorOf, stops))
        for part in (workspace.sidebar, workspace.heading, workspace.banner, *cards, *panels, workspace.transport)
    )
    return [part for part in (side, [*sorted(tools, key=QWidget.x), *workspace.chips], *rest) if part]


def order_tab_stops(workspace: "Workspace") -> None:
    """As they lie on screen. Qt's own order is that in which they were made."""
    for pair in pairwise(chain(*_parts(workspace))):
        QWidget.setTabOrder(*pair)


def next_part(workspace: "Workspace") -> None:
    """A sidebar can hold fifty stops for Tab, so this goes to the first of the next part."""
    parts, focus = _parts(workspace), workspace.window().focusWidget()
    here = next((k for k, part in enumerate(parts) if focus in part), -1)
    parts[(here + 1) % len(parts)][0].setFocus(Qt.FocusReason.TabFocusReason)
