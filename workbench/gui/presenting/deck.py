"""The open project's slides, and changes to them that can be undone."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from workbench.core.errors import InputError
from workbench.files.projects.slides import MOST_SLIDES, Script, Slide
from workbench.gui.state.document import Document

Arrangement = tuple[list[Slide], int]
"""The slides, and the number of the chosen one."""


class Deck(QObject):
    changed = Signal()
    opened = Signal()
    """The slides are another project's."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document, self.slides, self.number = document, document.slides, 0
        self.undo = QUndoStack(self)
        self.undo.setUndoLimit(100)
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.slides is not self.document.slides:
            self.slides, self.number = self.document.slides, 0
            self.undo.clear()
            self.changed.emit()
            self.opened.emit()

    @property
    def slide(self) -> Slide | None:
        return self.slides[self.number] if self.slides else None

    def choose(self, number: int) -> None:
        if number != self.number and 0 <= number < len(self.slides):
            self.number = number
            self.changed.emit()

    def add(self, slide: Slide) -> None:
        """It goes after the chosen one."""
        if len(self.slides) >= MOST_SLIDES:
            raise InputError(f"A project holds at most {MOST_SLIDES} slides.")
        place = min(self.number + 1, len(self.slides))
        self._push("Add a slide", [*self.slides[:place], slide, *self.slides[place:]], place)

    def delete(self) -> None:
        if self.slides:
            self._push("Delete a slide", self._others(), max(min(self.number, len(self.slides) - 2), 0))

    def move(self, place: int) -> None:
        if place != self.number and 0 <= place < len(self.slides):
            self._put("Move a slide", self.slides[self.number], place)

    def amend(self, what: str, **parts: Any) -> None:
        self._put(what, replace(self.slides[self.number], **parts), self.number)

    def write(self, field: str, value: str | bool) -> None:
        slide = self.slides[self.number]
        script = Script.read(slide.script.plain() | {field: value})
        if script != slide.script:
            self._put(f"Edit the {field}", replace(slide, script=script), self.number, typing=isinstance(value, str))

    def _others(self) -> list[Slide]:
        return self.slides[: self.number] + self.slides[self.number + 1 :]

    def _put(self, what: str, slide: Slide, place: int, typing: bool = False) -> None:
        others = self._others()
        self._push(what, [*others[:place], slide, *others[place:]], place, typing)

    def _push(self, what: str, slides: list[Slide], number: int, typing: bool = False) -> None:
        self.undo.push(_Change(what, self, (slides, number), typing))

    def arrange(self, arrangement: Arrangement) -> None:
        self.slides, self.number = arrangement
        self.document.slides = self.slides
        self.document.touch()
        self.changed.emit()


class _Change(QUndoCommand):
    """What is typed into one field at a stretch is undone as one."""

    def __init__(self, what: str, deck: Deck, new: Arrangement, typing: bool) -> None:
        super().__init__(what)
        self._deck, self._old, self._new, self._typing = deck, (deck.slides, deck.number), new, typing

    def id(self) -> int:
        return 1 if self._typing else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if isinstance(other, _Change) and (other.text(), other._new[1]) == (self.text(), self._new[1]):
            self._new = other._new
            return True
        return False

    def redo(self) -> None:
        self._deck.arrange(self._new)

    def undo(self) -> None:
        self._deck.arrange(self._old)
