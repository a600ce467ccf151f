"""The Present menu. What it needs in order to draw a slide is loaded when first used."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from workbench.core.errors import InputError
from workbench.files import lessons
from workbench.files.projects.page import Page
from workbench.files.projects.slides import MOST_TEXT, MOST_TITLE, Script, Slide
from workbench.gui.parts.widgets import unmarked
from workbench.gui.presenting.deck import Deck
from workbench.gui.presenting.readiness import Readiness, WaitingRoom

if TYPE_CHECKING:
    from workbench.gui.presenting.editor import SlideEditor
    from workbench.gui.presenting.show import Show
    from workbench.gui.window import MainWindow
    from workbench.gui.workspace import Workspace


class Presenter:
    def __init__(self, window: "MainWindow") -> None:
        self.window, self.document = window, window.document
        self.deck = Deck(self.document)
        self.readiness = Readiness(self.deck)
        self.editor: SlideEditor | None = None
        self.show: Show | None = None
        self.deck.opened.connect(self._opened)

        menus, menu = window.menus, window.menus.present
        menus.add(menu, "&Present", self.present, "F5")
        alone = menus.add(menu, "Present this &experiment", self.present_experiment, "Shift+F5")
        menus.add(menu, "&Rehearse with the console", partial(self.present, rehearsal=True), "Alt+F5")
        menu.addSeparator()
        adding = menus.add(menu, "&Add a slide of this moment", self.add_from_screen, "Ctrl+M")
        menus.add(menu, "&Slides…", self.edit, "Ctrl+Shift+M")
        self.pins = menu.addMenu("Pin a &control")
        self.pins.aboutToShow.connect(self._list_controls)
        menus.needing_a_bench += [alone, adding, self.pins.menuAction()]
        menu.addSeparator()
        for name, lesson in lessons.offered().items():
            menus.add(menu, f"Open the lesson “{lesson.title}”", partial(self.open_lesson, name))

    def _list_controls(self) -> None:
        self.pins.clear()
        sidebar = self._workspace().sidebar
        for owner, model in sidebar.bench.settings.models().items():
            menu = self.pins.addMenu(unmarked(model.title))
            for name, parameter in model.parameters().items():
                if (path := f"{owner}.{name}") in sidebar.editors:
                    action = menu.addAction(unmarked(parameter.label), partial(sidebar.toggle_pin, path))
                    action.setCheckable(True)
                    action.setChecked(path in sidebar.bench.experiment.pinned)
            menu.menuAction().setVisible(not menu.isEmpty())

    def open_lesson(self, name: str) -> None:
        """It opens as a copy, which has no file until it is saved."""
        if self.window.files.may_drop_work():
            self.window.files.attempt("open the lesson", partial(self._open_lesson, name))

    def _open_lesson(self, name: str) -> None:
        self.document.take_up(self.document.wait_for(partial(lessons.read, name)), None)
        self.window.show_bench()

    def _opened(self) -> None:
        if self.show:
            self.show.end()
        if self.deck.slides:
            self.edit()
        elif self.editor:
            self.editor.hide()

    def edit(self) -> None:
        from workbench.gui.presenting.editor import SlideEditor

        self.editor = self.editor or SlideEditor(self.window, self)
        self.editor.show()
        self.editor.raise_()
        self.editor.activateWindow()

    def _workspace(self) -> "Workspace":
        if not self.window.workspace:
            raise InputError("No experiment is on screen. Open one, and bring it to the moment that you want.")
        return self.window.workspace

    def _script_on_screen(self) -> Script:
        experiment = self._workspace().bench.experiment
        rule = self.window.explaining.action.isChecked()
        return Script(title=experiment.title[:MOST_TITLE], text=experiment.about[:MOST_TEXT], rule=rule)

    def _page_on_screen(self) -> Page:
        workspace = self._workspace()
        page = self.document.wait_for(workspace.bench.page.fork)
        return replace(page, experiment=page.experiment.model_copy(update={"views": list(workspace.board.arranged)}))

    def add_from_screen(self) -> None:
        def add() -> None:
            self.deck.add(Slide(self._script_on_screen(), page=self._page_on_screen()))
            self._workspace().banner.say(f"This moment is now slide {self.deck.number + 1}. Present > Slides edits it.")

        self.window.files.attempt("add the slide", add)

    def retake(self) -> None:
        self.window.files.attempt("retake the slide", lambda: self.deck.amend("Retake", page=self._page_on_screen()))

    def add_text(self) -> None:
        self.window.files.attempt("add the slide", partial(self.deck.add, Slide(Script(title="New slide"))))

    def add_picture(self) -> None:
        from workbench.gui.presenting.pictures import read_picture

        if path := self.window.files.ask_for_file("Add a picture", "Pictures (*.png *.jpg *.jpeg)"):
            read = partial(self.document.wait_for, partial(read_picture, path))
            self.window.files.attempt("add the picture", lambda: self.deck.add(Slide(Script(), read())))

    def open_slide(self) -> None:
        """Put a copy of the chosen slide's experiment in a tab."""
        if self.deck.slide and (page := self.deck.slide.page):
            add = partial(self.document.add, self.document.wait_for(page.fork))
            if self.window.files.attempt("open the slide", add) and self.editor:
                self.editor.hide()
                self.window.show_bench()

    def present(self, rehearsal: bool = False) -> None:
        """The slides from the first or, without any, the experiment on screen."""
        self.present_slides(0, rehearsal) if self.deck.slides else self.present_experiment(rehearsal)

    def present_experiment(self, rehearsal: bool = False) -> None:
        self.window.files.attempt("present", lambda: self._start([Slide(self._script_on_screen())], None, rehearsal))

    def present_slides(self, number: int, rehearsal: bool = False) -> None:
        start = partial(self._start, self.deck.slides, number, rehearsal)
        if self.readiness.waiting:
            room = WaitingRoom(self.window, self.readiness)
            room.accepted.connect(lambda: QTimer.singleShot(0, self.window, start))  # Once the dialog has gone.
            room.setModal(True)
            room.show()
        elif self.deck.slides:
            start()

    def _start(self, slides: list[Slide], number: int | None, rehearsal: bool) -> None:
        """With no `number`, the one slide shows the bench on screen. The main window steps aside meanwhile."""
        from workbench.gui.presenting.show import Show

        if self.show:
            return
        window, bench = self.window, self.window.workspace.bench if self.window.workspace else None
        live, running = bench if number is None else None, bool(bench and bench.running)
        editing = bool(self.editor and self.editor.isVisible())
        window.show_gallery()
        show = self.show = Show(window, slides, live, rehearsal)

        def come_back() -> None:
            running, self.show = bool(live and live.running), None
            window.show()
            window.activateWindow()
            if bench:
                window.show_bench()
            if live and running:
                live.run()
            if not live:
                self.deck.choose(show.number)
            if editing:
                self.edit()

        show.ended.connect(come_back)
        show.begin(number or 0)
        if live and running:
            live.run()
        if self.editor:
            self.editor.hide()
        window.hide()
