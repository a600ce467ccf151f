"""Explain this step: a panel with a learner's rule, and the numbers of its last update."""

from typing import TYPE_CHECKING

from workbench.gui.parts.tools import button_for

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
        window.workspace_shown.connect(self._take_up)

    def _take_up(self, workspace: "Workspace") -> None:
        workspace.tools.addWidget(button_for(self.action, "Explain", "function-variant"))
        self.panel = None
        self._toggled()

    def _toggled(self) -> None:
        if self.action.isChecked() and not self.panel and (workspace := self._window.workspace):
            from workbench.gui.explain.panel import ExplainPanel

            self.panel = ExplainPanel(workspace)
            workspace.beside.addWidget(self.panel)
        if self.panel:
            self.panel.setVisible(self.action.isChecked())
