"""Exporting and copying views as figures, from the menus and from each view's own."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu

from workbench.core.views import Scene
from workbench.files.disk import replacing
from workbench.files.figures import figure_bytes, sheet_of_scenes
from workbench.files.figures.animation import Progress, check_moving, own_replay, write_animation
from workbench.files.figures.panels import Sheet
from workbench.gui.parts.errand import errand
from workbench.gui.parts.widgets import unmarked

if TYPE_CHECKING:
    from workbench.gui.views.board import Board
    from workbench.gui.window import MainWindow
    from workbench.gui.workspace import Workspace

DRAWING = "Drawing the figure…"
INCH = 0.0254


class Figures:
    """An action takes the title of a view, or no title for all that are on show."""

    def __init__(self, window: "MainWindow") -> None:
        self._window, self._files, menus = window, window.files, window.menus
        menus.export.addSeparator()
        menus.edit.addSeparator()
        menus.needing_a_bench += [
            menus.add(menus.export, "&Figure of the views on show…", self.export, "Ctrl+Shift+F"),
            self._for_each_view(menus.export, "Figure of &one view", self.export).menuAction(),
            menus.add(menus.export, "&Animation of the views on show…", self.animate),
            self._for_each_view(menus.export, "A&nimation of one view", self.animate).menuAction(),
            menus.add(menus.edit, "&Copy the views as a figure", self.copy, "Ctrl+Shift+C"),
            self._for_each_view(menus.edit, "Copy &one view", self.copy).menuAction(),
        ]
        self.menu = QMenu(window)
        """The menu of one view."""
        window.workspace_shown.connect(self._watch)

    @property
    def _board(self) -> "Board":
        assert self._window.workspace
        return self._window.workspace.board

    def _for_each_view(self, parent: QMenu, text: str, act: Callable[[str], None]) -> QMenu:
        menu = parent.addMenu(text)

        def fill() -> None:
            menu.clear()
            for title in self._board.arranged:
                menu.addAction(unmarked(title), partial(act, title))

        menu.aboutToShow.connect(fill)
        return menu

    def _watch(self, workspace: "Workspace") -> None:
        if workspace is self._window.workspace:  # A slide's views have no menu.
            workspace.board.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            workspace.board.customContextMenuRequested.connect(self._show_menu)

    def _show_menu(self, at: QPoint) -> None:
        """By a right click, or by the menu key while one of a view's controls has the focus."""
        board = self._board
        for title in board.arranged:
            if board.cards[title].geometry().contains(at):
                self.menu.clear()
                self.menu.addAction("&Copy as a figure", partial(self.copy, title))
                self.menu.addAction("&Export as a figure…", partial(self.export, title))
                self.menu.addAction("Export as an &animation…", partial(self.animate, title))
                self.menu.popup(board.mapToGlobal(at))

    def _on_show(self, title: str) -> Sheet:
        from workbench.gui.views.capture import sheet_on_show

        return sheet_on_show(self._board, [title] if title else self._board.arranged)

    def export(self, title: str = "") -> None:
        self._files.attempt("export", lambda: self._export(self._on_show(title), title))

    def copy(self, title: str = "") -> None:
        self._files.attempt("copy", lambda: self._copy(self._on_show(title)))

    def animate(self, title: str = "") -> None:
        self._files.attempt("export", partial(self._animate, title))

    def export_scenes(self, scenes: Sequence[Scene]) -> None:
        """For scenes that belong to no run, such as a study's."""
        self._files.attempt("export", lambda: self._export(sheet_of_scenes(scenes), scenes[0].title))

    def _export(self, sheet: Sheet, title: str) -> None:
        def write(progress: Progress) -> None:
            assert path
            with replacing(path) as file:
                file.write(figure_bytes(sheet, path.suffix))
                progress(1)

        if path := self._files.ask_for_name("Export a figure", "png", _in_a_name(title), others=("svg", "pdf")):
            errand(self._window, DRAWING, write)

    def _copy(self, sheet: Sheet) -> None:
        if image := errand(self._window, DRAWING, lambda _: _image_of(sheet)):
            QGuiApplication.clipboard().setImage(image)

    def _animate(self, title: str) -> None:
        from workbench.gui.views.capture import moment_on_show

        board = self._board
        moment, titles, page = moment_on_show(board), [title] if title else board.arranged, board.bench.page
        check_moving(moment)
        board.bench.pause()
        replay = self._window.document.wait_for(lambda: own_replay(page.runs[moment.active]))
        if path := self._files.ask_for_name("Export an animation", "gif", _in_a_name(title)):
            errand(self._window, "Drawing the animation…", partial(write_animation, moment, replay, titles, path))


def _image_of(sheet: Sheet) -> QImage:
    """It knows its size in inches, at which other programs paste it."""
    from workbench.files.figures.drawing import dots_an_inch, pixels_of

    dots = dots_an_inch(sheet)
    pixels = pixels_of(sheet, dots * max(sheet.size()))
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888).copy()
    image.setDotsPerMeterX(round(dots / INCH))
    image.setDotsPerMeterY(round(dots / INCH))
    return image


def _in_a_name(title: str) -> str:
    """A title as the end of a file's name, without the signs that some systems forbid."""
    words = "".join(letter if letter.isalnum() else " " for letter in title[:60]).split()
    return "".join(f" {word}" for word in words)
