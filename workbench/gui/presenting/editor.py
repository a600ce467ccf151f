"""The window in which slides are written and put in order."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from workbench.core.errors import InputError
from workbench.engine.results.quotes import figure
from workbench.files.projects.slides import MOST_TITLE, Slide
from workbench.gui.parts.widgets import column, described, discard, holding, icon_button, label, push_button, row
from workbench.gui.presenting.console import entries
from workbench.gui.presenting.sheet import Sheet

if TYPE_CHECKING:
    from workbench.gui.presenting.presenter import Presenter

PREVIEW_SCALE, PREVIEW_MILLISECONDS = 0.5, 250
MARKUP = "Write **strong**, - lists, $x^2$ and $$a formula alone$$. {{reward}} quotes a series from the run."


class SlideEditor(QDialog):
    def __init__(self, parent: QWidget, presenter: "Presenter") -> None:
        super().__init__(parent)
        self.setWindowTitle("Slides")
        self._presenter, self.deck = presenter, presenter.deck
        self._filling = False
        self.status, self.faults = label(style="muted"), label(style="fault", wrap=True)
        present = push_button("Present from this slide", lambda: presenter.present_slides(self.deck.number))
        present.setObjectName("primary")
        sides = row(self._make_list(), self._make_form(), spacing=16)
        sides.setStretch(1, 1)
        foot = row(self.status, None, push_button("Close", self.hide), present)
        self.setLayout(column(sides, foot, spacing=12, margins=(14, 14, 14, 12)))
        self.resize(parent.size() * 0.92)

        keys: dict[str | QKeySequence.StandardKey, Callable[[], object]] = {
            QKeySequence.StandardKey.Undo: self.deck.undo.undo,
            QKeySequence.StandardKey.Redo: self.deck.undo.redo,
            QKeySequence.StandardKey.Save: presenter.window.files.save,
            "Alt+Up": partial(self._shift, -1),
            "Alt+Down": partial(self._shift, 1),
            "F5": presenter.present,
        }
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self, act)
        QShortcut(QKeySequence("Del"), self.list, self.deck.delete, context=Qt.ShortcutContext.WidgetShortcut)
        self._later = QTimer(self, singleShot=True, interval=PREVIEW_MILLISECONDS)
        self._later.timeout.connect(self._show_preview)
        self.deck.changed.connect(self._refresh)
        presenter.readiness.changed.connect(self._show_status)
        self._refresh()
        self._show_status()

    def _make_list(self) -> QWidget:
        presenter, deck = self._presenter, self.deck
        self.list: QListWidget = described(
            QListWidget(), "Slides", "Drag a slide to move it, or press Alt+Up or Alt+Down."
        )
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(lambda number: None if self._filling else deck.choose(number))
        self.list.model().rowsMoved.connect(self._dragged)
        tools = row(
            icon_button("arrow-up", "Move the slide up (Alt+Up)", partial(self._shift, -1)),
            icon_button("arrow-down", "Move the slide down (Alt+Down)", partial(self._shift, 1)),
            icon_button("delete-outline", "Delete the slide (Del)", deck.delete),
            None,
            icon_button("undo", "Undo", deck.undo.undo),
            icon_button("redo", "Redo", deck.undo.redo),
        )
        adding = row(
            push_button(
                "+ Experiment", presenter.add_from_screen, "Add a slide of the experiment on screen, as it stands"
            ),
            push_button("+ Text", presenter.add_text, "Add a slide of text and mathematics"),
            push_button("+ Picture", presenter.add_picture, "Add a slide with a PNG or JPEG picture"),
        )
        side = holding(column(adding, self.list, tools))
        side.setFixedWidth(310)
        return side

    def _make_form(self) -> QWidget:
        self.lines = {name: QLineEdit(maxLength=MOST_TITLE) for name in ("title", "source")}
        self.boxes = {name: QPlainTextEdit(tabChangesFocus=True) for name in ("text", "answer", "notes")}
        for name, line in self.lines.items():
            line.textEdited.connect(partial(self._write, name))
        for name, box in self.boxes.items():
            box.textChanged.connect(lambda name=name, box=box: self._write(name, box.toPlainText()))
        fields = column(spacing=3)
        for widget, name, help in (
            (self.lines["title"], "Title", ""),
            (self.boxes["text"], "Text or caption", MARKUP),
            (self.boxes["answer"], "Answer", "It takes the caption's place, once the class has run the experiment."),
            (self.boxes["notes"], "Speaker's notes", "Only the console shows them."),
            (self.lines["source"], "Source", "A line at the foot of the slide."),
        ):
            fields.addWidget(label(name.upper(), "section"))
            fields.addWidget(described(widget, name, help))
            fields.addSpacing(6)
        self.rule = QCheckBox("Show the learner's rule beside the views")
        self.rule.clicked.connect(lambda: self._write("rule", self.rule.isChecked()))
        opening = push_button("Open as a tab", self._presenter.open_slide, "Work on a copy of this slide's experiment")
        retaking = push_button(
            "Retake from the screen", self._presenter.retake, "Put the experiment on screen in its place"
        )
        self._for_experiments = holding(column(self.rule, row(opening, retaking, None)))
        self._frame, self.preview = holding(column(margins=(4, 4, 4, 10)), "card"), QWidget()
        self._frame.setFixedSize(400, 280)
        self._frame.layout().addWidget(self.preview)  # type: ignore[union-attr]
        hint = label(MARKUP, "note", wrap=True)
        aside = holding(column(self._frame, self._for_experiments, hint, self.faults, None, spacing=10))
        aside.setFixedWidth(400)
        self._form = holding(row(fields, aside, spacing=16))
        return self._form

    def _shift(self, places: int) -> None:
        self.deck.move(self.deck.number + places)

    def _dragged(self, _from: object, first: int, _last: int, _to: object, before: int) -> None:
        self.deck.number = first
        QTimer.singleShot(0, self, partial(self.deck.move, before - (before > first)))

    def _write(self, field: str, value: str | bool) -> None:
        try:
            if not self._filling and self.deck.slide:
                self.deck.write(field, value)
        except InputError as error:
            self.faults.setText(f"This is not kept until it is shorter. {error}")

    def _show_status(self) -> None:
        self.status.setText(self._presenter.readiness.words())

    def _refresh(self) -> None:
        self._filling, slide = True, self.deck.slide
        names = entries(self.deck.slides)
        if names != [self.list.item(k).text() for k in range(self.list.count())]:
            scrolled = self.list.verticalScrollBar().value()
            self.list.clear()
            self.list.addItems(names)
            self.list.verticalScrollBar().setValue(scrolled)
        self.list.setCurrentRow(self.deck.number)
        for name, line in self.lines.items():
            if line.text() != (text := getattr(slide.script, name) if slide else ""):
                line.setText(text)
                line.setCursorPosition(0)
        for name, box in self.boxes.items():
            if box.toPlainText() != (text := getattr(slide.script, name) if slide else ""):
                box.setPlainText(text)
        self.rule.setChecked(bool(slide and slide.script.rule))
        self._form.setEnabled(slide is not None)
        self._for_experiments.setVisible(bool(slide and slide.page))
        self._filling = False
        self._later.start()

    def _show_preview(self) -> None:
        old, slide = self.preview, self.deck.slide
        self.preview = Sheet(slide, PREVIEW_SCALE, _moment(slide)) if slide else QWidget()
        self._frame.layout().replaceWidget(old, self.preview)  # type: ignore[union-attr]
        discard(old)
        faults = _faults(slide, self.preview) if slide and isinstance(self.preview, Sheet) else []
        self.faults.setText("\n".join(fault[0].upper() + fault[1:] for fault in faults[:3]))


def _moment(slide: Slide) -> QWidget | None:
    """What stands for the views in a preview."""
    if not slide.page:
        return None
    experiment, run = slide.page.experiment, slide.page.run()
    lines = [f"{experiment.title or 'An experiment'}, at step {run.shown // run.parts:,}"]
    lines += [f"Views: {', '.join(experiment.views)}"] * bool(experiment.views)
    lines += [f"Pinned: {', '.join(experiment.pinned)}"] * bool(experiment.pinned)
    lines += [f"Series: {', '.join(run.recording.names[:8])}"]
    return holding(column(None, label("\n".join(lines), "readout", wrap=True), margins=(14, 0, 14, 0)))


def _faults(slide: Slide, sheet: Sheet) -> list[str]:
    markups = [prose.markup for prose in (sheet.title, sheet.text, sheet.answer)]
    faults = [fault for markup in markups for fault in markup.faults]
    for quote in (quote for markup in markups for quote in markup.quotes):
        try:
            if not slide.page:
                raise InputError("only a slide with an experiment can quote a figure")
            figure(quote, slide.page.runs, slide.page.active)
        except InputError as error:
            faults.append(str(error))
    return faults
