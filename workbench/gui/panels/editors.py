"""An editor for each kind of parameter, made from its declaration."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from workbench.core.errors import located
from workbench.core.models import Model
from workbench.core.parameters import Choice, Flag, Integer, Integers, Number, Numbers, Parameter, Payoffs, Rows, Text
from workbench.core.tables.tabular import TableFile
from workbench.gui.panels.numbers import (
    LinesBox,
    Slider,
    TextBox,
    number_text,
    numbers_text,
    read_number,
    read_numbers,
    slider_stops,
)
from workbench.gui.panels.payoff_table import PayoffTable
from workbench.gui.panels.table_panel import TablePanel
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import ElidedLabel, column, described, icon_button, label, row, tip, wheel_proof

Propose = Callable[[Callable[[], dict[str, Any]], str], None]
"""Takes a function that gives new values by name, or raises InputError, and what to call the change."""

RESTARTS = "Changing this restarts the run."


class Editor(QWidget):
    """A parameter's name and symbol, its control, its help, and a way back to its default."""

    pinned = Signal()

    def __init__(self, parameter: Parameter[Any], propose: Propose) -> None:
        super().__init__()
        self.parameter, self._propose = parameter, propose
        self.help = parameter.help if parameter.live else f"{parameter.help} {RESTARTS}"
        self._default = parameter.default
        name = ElidedLabel(f"{parameter.label}  {parameter.symbol}".strip())
        name.setToolTip(tip(self.help))
        self.reset = icon_button("backup-restore", f"Set {parameter.label} back to its default", self._reset)
        self.pin = icon_button("pin-outline", f"Keep {parameter.label} on screen while presenting", self.pinned.emit)
        self.header = row(name, self.pin, self.reset, spacing=4)
        self.pin.hide()
        self._pinned: bool | None = None
        if not parameter.live:
            mark = described(label(), "Needs a restart", RESTARTS)
            mark.setPixmap(theme.icon("skip-previous-outline", "disabled").pixmap(14, 14))
            self.header.addWidget(mark)
        self.body = column(self.header, spacing=1)
        self.setLayout(self.body)

    def show_pinned(self, pinned: bool) -> None:
        """Until this is called there is no pin. One that is not in use shows only under the pointer."""
        if pinned != self._pinned:
            self._pinned = pinned
            self.pin.setIcon(theme.icon("pin", "accent") if pinned else theme.icon("pin-outline"))
            self.pin.setVisible(pinned or self.underMouse())

    def enterEvent(self, event: Any) -> None:
        self.pin.setVisible(self._pinned is not None)

    def leaveEvent(self, event: Any) -> None:
        self.pin.setVisible(bool(self._pinned))

    def control(self, widget: Any) -> Any:
        return described(widget, self.parameter.label, self.help)

    def propose(self, value: Callable[[], Any]) -> None:
        self._propose(lambda: {self.parameter.name: value()}, self.parameter.label)

    def _reset(self) -> None:
        self.propose(lambda: self._default)

    def show_model(self, model: Model) -> None:
        value, self._default = model.values[self.parameter.name], model.defaults[self.parameter.name]
        self.reset.setVisible(value != self._default)
        self.show_value(value)

    def show_value(self, value: Any) -> None:
        pass


class NumberEditor(Editor):
    def __init__(self, parameter: Number | Integer, propose: Propose) -> None:
        super().__init__(parameter, propose)
        whole = isinstance(parameter, Integer)
        stops = slider_stops(parameter.low, parameter.high, parameter.default, log=parameter.log, whole=whole)
        self.box, self.slider = self.control(TextBox(76)), self.control(Slider(stops))
        self.slider.setTracking(parameter.live)
        self.header.addWidget(self.box)
        self.body.addWidget(self.slider)
        self.box.entered.connect(lambda text: self.propose(lambda: read_number(text)))
        self.slider.moved.connect(lambda value: self.propose(lambda: value))
        self.slider.sliderMoved.connect(lambda notch: self.box.show_text(number_text(stops[notch])))

    def show_value(self, value: float) -> None:
        self.box.show_text(number_text(value))
        self.slider.show_value(value)


class FlagEditor(Editor):
    def __init__(self, parameter: Flag, propose: Propose) -> None:
        super().__init__(parameter, propose)
        self.box = self.control(QCheckBox())
        self.header.addWidget(self.box)
        self.box.clicked.connect(lambda checked: self.propose(lambda: checked))

    def show_value(self, value: bool) -> None:
        self.box.setChecked(value)


class ChoiceEditor(Editor):
    def __init__(self, parameter: Choice, propose: Propose) -> None:
        super().__init__(parameter, propose)
        self.box = wheel_proof(self.control(QComboBox()))
        self.box.setFixedWidth(150)
        for option in parameter.options:
            self.box.addItem(option.replace("-", " "), option)
        self.box.view().setMinimumWidth(self.box.view().sizeHintForColumn(0) + 24)
        self.header.addWidget(self.box)
        self.box.activated.connect(lambda: self.propose(self.box.currentData))

    def show_value(self, value: str) -> None:
        self.box.setCurrentIndex(self.box.findData(value))


class TextEditor(Editor):
    def __init__(self, parameter: Text | Integers | Numbers, propose: Propose) -> None:
        super().__init__(parameter, propose)
        self.box = self.control(TextBox())
        self.box.setFixedWidth(150)
        self.box.setPlaceholderText("none")
        self.header.addWidget(self.box)
        self.box.entered.connect(lambda text: self.propose(lambda: self._read(text)))

    def _read(self, text: str) -> Any:
        if isinstance(self.parameter, Text):
            return text.strip()
        return read_numbers(text)

    def show_value(self, value: str | list[float]) -> None:
        self.box.show_text(value if isinstance(value, str) else numbers_text(value))


class RowsEditor(Editor):
    """A line of text for each row."""

    def __init__(self, parameter: Rows, propose: Propose) -> None:
        super().__init__(parameter, propose)
        self.box = self.control(LinesBox())
        if parameter.headings:
            self.body.addWidget(label(", ".join(parameter.headings), "note"))
        self.body.addWidget(self.box)
        self.box.entered.connect(lambda text: self.propose(lambda: self._read(text)))

    def _read(self, text: str) -> list[list[int | float]]:
        rows = []
        for number, line in enumerate(filter(str.strip, text.splitlines()), 1):
            with located(f"row {number}"):
                rows.append(read_numbers(line))
        return rows

    def show_value(self, value: list[list[float]]) -> None:
        self.box.show_text("\n".join(map(numbers_text, value)))


class PayoffEditor(Editor):
    def __init__(self, parameter: Payoffs, propose: Propose) -> None:
        super().__init__(parameter, propose)
        self.names = parameter.names
        self.table = PayoffTable(self._edited)
        self.control(self.table.grid)
        self.body.addWidget(self.table)

    def _edited(self, make: Callable[[], tuple[list[Any], list[list[str]]]]) -> None:
        self._propose(lambda: dict(zip((self.parameter.name, self.names), make(), strict=True)), self.parameter.label)

    def show_model(self, model: Model) -> None:
        super().show_model(model)
        self.table.show_game(model.values[self.parameter.name], model.values[self.names])


class TableEditor(Editor):
    def __init__(self, parameter: TableFile, propose: Propose) -> None:
        super().__init__(parameter, propose)
        self.panel = TablePanel()
        self.body.addWidget(self.panel)

    def show_model(self, model: Model) -> None:
        self.reset.hide()
        self.panel.show_table(model)


EDITORS: dict[type, Callable[[Any, Propose], Editor]] = {
    Number: NumberEditor,
    Integer: NumberEditor,
    Flag: FlagEditor,
    Choice: ChoiceEditor,
    Text: TextEditor,
    Integers: TextEditor,
    Numbers: TextEditor,
    Rows: RowsEditor,
    Payoffs: PayoffEditor,
    TableFile: TableEditor,
}


def editor_for(parameter: Parameter[Any]) -> Callable[[Any, Propose], Editor] | None:
    """A kind that has none is edited through another parameter's editor, or by gestures on a view."""
    return next((EDITORS[kind] for kind in type(parameter).__mro__ if kind in EDITORS), None)
