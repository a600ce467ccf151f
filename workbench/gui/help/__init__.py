"""The Help menu's entries for the manual, which opens in a window of its own."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from workbench.core.models import Model
from workbench.core.outside.blame import is_foreign
from workbench.gui.parts import widgets

if TYPE_CHECKING:
    from workbench.gui.help.reader import Reader
    from workbench.gui.window import MainWindow

REFERENCE, PLUGINS = "parameters.md", "plugins.md"


class Help:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.reader: Reader | None = None
        menus = window.menus
        others = menus.help.actions()
        self.manual = menus.add(menus.help, "&Manual", self._open_at_focus, "F1")
        menus.add(menus.help, "&Keys", partial(self.open, "window.md#keys"))
        menus.add(menus.help, "Models and their pa&rameters", partial(self.open, REFERENCE))
        self.models = menus.help.addMenu("This &experiment's models")
        self.models.aboutToShow.connect(partial(self._list_models, self.models))
        menus.needing_a_bench.append(self.models.menuAction())
        menus.help.addSeparator()
        menus.help.addActions(others)
        window.closed.connect(lambda: self.reader and self.reader.close())

    def open(self, address: str = "") -> None:
        """Show a page, such as `window.md#keys`. By default, the one that was last read."""
        from workbench.gui.help.reader import Reader

        self.reader = self.reader or Reader(self._window)
        self.reader.open(address)

    def open_entry(self, model: Model) -> None:
        """The reference holds only the models that ship."""
        from workbench.gui.help.pages import anchor, headings

        entry = anchor(f"{model.id}: {model.title}")
        self.open(PLUGINS if is_foreign(type(model)) and entry not in headings(REFERENCE) else f"{REFERENCE}#{entry}")

    def _models(self) -> dict[str, Model]:
        workspace = self._window.workspace
        return workspace.bench.settings.models() if workspace else {}

    def _list_models(self, menu: QMenu) -> None:
        menu.clear()
        for model in {model.id: model for model in self._models().values()}.values():
            self._window.menus.add(menu, widgets.unmarked(model.title), partial(self.open_entry, model))

    def _open_at_focus(self) -> None:
        """From one of a model's controls, the manual opens at that model."""
        workspace, focus = self._window.workspace, self._window.focusWidget()
        controls = {**workspace.sidebar.pickers, **workspace.sidebar.editors} if workspace and focus else {}
        for owner, model in self._models().items():
            own = (control for path, control in controls.items() if f"{path}.".startswith(f"{owner}."))
            if any(control is focus or control.isAncestorOf(focus) for control in own):
                self.open_entry(model)
                return
        self.open()
