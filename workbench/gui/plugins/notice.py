"""Makes a workspace read-only while its experiment lacks a plug-in, and says why."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from workbench.gui.parts.banner import Banner

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow
    from workbench.gui.workspace import Workspace


class Notice(QObject):
    def __init__(self, workspace: "Workspace", window: "MainWindow") -> None:
        super().__init__(workspace)
        self._workspace, self._window, self._locked = workspace, window, False
        self.banner = Banner()
        """Its own, because the workspace's follows the engine."""
        workspace.below.addWidget(self.banner)
        workspace.bench.restarted.connect(self._follow)
        window.document.changed.connect(self._follow)  # The window then enables its menus.
        QTimer.singleShot(0, self, self._follow)

    def _follow(self) -> None:
        workspace, menus = self._workspace, self._window.menus
        absence = workspace.bench.settings.absence
        if self._window.workspace is not workspace or not (absence or self._locked):
            return
        self._locked = bool(absence)
        can_restart = not workspace.bench.experiment.absence
        again = " Run ▸ Reset starts afresh." * can_restart
        self.banner.show_state(absence.reason + again if absence else "")
        workspace.sidebar.setVisible(not absence)
        workspace.transport.setEnabled(not absence)
        for action in menus.running.actions():
            action.setEnabled(not absence or (action is menus.reset and can_restart))
