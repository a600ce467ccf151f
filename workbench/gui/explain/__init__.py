"""Explain this step: a panel with a learner's rule, and the numbers of its last update."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from workbench.gui import theme
from workbench.gui.widgets import described

if TYPE_CHECKING:
    from workbench.gui.explain.panel import ExplainPanel
    from workbench.gui.window import MainWindow
    from workbench.gui.workspace import Workspace


class Explaining:
    """The menu entry and the button. Once opened, the panel stays open from one experiment to the next."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.panel: ExplainPanel | None = None
        menus = window.menus
        self.action = menus.on_bench(menus.view, "E&xplain this step", lambda _: self._toggled(), "Ctrl+Shift+X")
        self.action.setCheckable(True)
        self.action.setIconText("Explain")
        window.workspace_shown.connect(self._take_up)

    def _take_up(self, workspace: "Workspace") -> None:
        button = QToolButton()
        self.action.setIcon(theme.icon("function-variant"))
        self.action.setIconVisibleInMenu(False)
        button.setDefaultAction(self.action)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        workspace.tools.addWidget(described(button, "Explain this step", "Show the rule and its last update"))
        self.panel = None
        self._toggled()

    def _toggled(self) -> None:
        if self.action.isChecked() and not self.panel and (workspace := self._window.workspace):
            from workbench.gui.explain.panel import ExplainPanel

            self.panel = ExplainPanel(workspace)
            workspace.beside.addWidget(self.panel)
        if self.panel:
            self.panel.setVisible(self.action.isChecked())
