"""The table of people's choices: which column holds what, and what its codes mean."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPushButton, QWidget

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.fit_plan import FitPlan
from workbench.core.tables.table import Table
from workbench.engine.fitting.headers import LAYOUTS, meanings
from workbench.engine.fitting.reading import people_in, read_people
from workbench.engine.fitting.sheet import ChoiceSheet
from workbench.gui.parts.widgets import ElidedLabel, column, described, discard, drop_down, holding, label, row

NO_COLUMN = "(none)"
MOST_FIELDS = 24


@dataclass
class Examined:
    """As much as could be read before any problem."""

    sheet: ChoiceSheet | None = None
    about: str = ""
    entries: set[int] = field(default_factory=set)
    """The learners whose seats people took."""
    problem: str = ""


def examine(experiment: Experiment, plan: FitPlan, layout: str) -> Examined:
    found = Examined()
    try:
        found.sheet = ChoiceSheet(experiment, plan, layout) if plan.file else None
        people = people_in(found.sheet) if found.sheet else read_people(experiment)[0]
        found.about, found.entries = people.describe(), people.entries()
    except InputError as error:
        found.problem = f"{plan.file.name}: {error}" if plan.file else ""
    return found


class DataPanel(QWidget):
    examined = Signal()

    def __init__(self, experiment: Experiment, send: Callable[[Callable[[], Examined]], Future[Examined]]) -> None:
        """`send` does slow work off the window's thread."""
        super().__init__()
        self._experiment, self._send = experiment, send
        self._pending: Future[Examined] = Future()
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._take_findings)
        self.plan, self.state, self._layout = experiment.fit or FitPlan.read({}), Examined(), ""
        self.name, self.about = ElidedLabel(style="title"), label(style="note", wrap=True)
        self.choose = described(
            QPushButton("Choose a table…"), "Choose a table", "People's choices, or their mean play"
        )
        self.fields: dict[str, QComboBox] = {}
        self.codes: dict[str, QLineEdit] = {}
        self._form = QWidget()
        self._column = column(row(self.name, self.choose), self.about, self._form)
        self.setLayout(self._column)

    def take_table(self, table: Table) -> None:
        self._layout = ""
        self._change(file=table, columns={}, codes={})

    def _change(self, **values: Any) -> None:
        self.plan = self.plan.model_copy(update=values)
        self.refresh()

    def refresh(self) -> None:
        self._pending = self._send(partial(examine, self._experiment, self.plan, self._layout))
        self.about.setText("Reading…")
        self._timer.start()

    def _take_findings(self) -> None:
        if not self._pending.done():
            return
        self._timer.stop()
        plan, state = self.plan, self._pending.result()
        self.state = state
        self.name.setText(plan.file.name if plan.file else "Published means" if state.about else "No table yet")
        self.about.setText(state.about or "A row for each choice, or for each block of mean play." * (not plan.file))
        focus = self.focusWidget()
        focused = focus.accessibleName() if focus and self._form.isAncestorOf(focus) else ""
        self._show_form(state.sheet)
        for control in self.controls():
            if control.accessibleName() == focused:
                control.setFocus()
        self.examined.emit()

    def controls(self) -> list[QWidget]:
        return [self.choose, *self.fields.values(), *self.codes.values()]

    def _show_form(self, sheet: ChoiceSheet | None) -> None:
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(3)
        self.fields, self.codes = {}, {}
        if sheet:
            form.addRow(self._picker("layout", "Layout", list(LAYOUTS), sheet.layout, self._set_layout))
            for k, (name, meaning) in enumerate(meanings(sheet.layout, sheet.offers).items()):
                if (k < MOST_FIELDS or name in sheet.columns) and (name != "game" or self._experiment.variants):
                    headers, chosen = [NO_COLUMN, *sheet.reading.names], sheet.columns.get(name, NO_COLUMN)
                    box = self._picker(name, f"Column for {meaning}", headers, chosen, partial(self._map, sheet, name))
                    form.addRow(label(meaning), box)
            for key in [key for key in sheet.codes if key != "game"]:
                names = ", ".join(sheet.meaning(key))
                whose = "the roles" if key == "role" else f"{sheet.offers[int(key[7:])].role}'s actions"
                edit = self.codes[key] = QLineEdit(", ".join(sheet.codes[key]))
                described(
                    edit, f"Codes of {whose}", f"What the table calls {names}: in that order, with commas between"
                )
                edit.editingFinished.connect(partial(self._recode, key, edit))
                if len(self.codes) == 1:
                    form.addRow(label("CODES, IN THE GAME'S ORDER", "section"))
                text = names if key == "role" else f"{sheet.offers[int(key[7:])].role}: {names}"
                form.addRow(label(text if len(text) <= 24 else f"{text[:23]}…"), edit)
        old, self._form = self._form, holding(form)
        self._column.replaceWidget(old, self._form)
        discard(old)

    def _picker(self, key: str, name: str, options: list[str], chosen: str, act: Callable[[str], None]) -> QComboBox:
        box = self.fields[key] = drop_down(name, shrinks=True)
        box.addItems(options)
        box.setCurrentText(chosen)
        box.currentTextChanged.connect(act)
        return box

    def _set_layout(self, layout: str) -> None:
        self._layout = layout
        self._change(columns={}, codes={})

    def _map(self, sheet: ChoiceSheet, name: str, header: str) -> None:
        """The other columns stay as they are shown, unless one had this header."""
        shown = {key: sheet.columns.get(key, "") for key in self.fields if key != "layout"}
        self._layout = sheet.layout
        others = {key: each * (each != header) for key, each in shown.items()}
        self._change(columns=others | {name: header * (header != NO_COLUMN)})

    def _recode(self, key: str, edit: QLineEdit) -> None:
        """With none, the codes are guessed again."""
        if edit.isModified():
            edit.setModified(False)
            codes = self.plan.codes | {key: [part.strip()[:200] for part in edit.text().split(",") if part.strip()]}
            self._change(codes={k: each for k, each in codes.items() if each})
