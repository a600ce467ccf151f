"""One row of a sweep's set-up: a parameter, and the values to try."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from workbench.core import catalogue
from workbench.core.errors import InputError, located
from workbench.core.experiment import MOST_SEATS, Experiment
from workbench.core.parameters import Choice, Flag, Integer, Integers, Number, Numbers, Parameter, Text
from workbench.core.record import MOST_REPLICATES, MOST_STEPS
from workbench.engine.seating.pairing import misfit
from workbench.engine.sweeping.axes import Range, brief, written
from workbench.engine.sweeping.planning import Values, label
from workbench.files.typed_values import typed_values
from workbench.gui.panels.numbers import number_text, numbers_text, read_number, read_numbers
from workbench.gui.parts import theme, widgets

STEPS, RATIOS, LIST = "In equal steps", "In equal ratios", "These values"
USUAL_COUNT = 11


@dataclass(frozen=True)
class Option:
    """Something that can be varied."""

    path: str
    name: str
    parameter: Parameter[Any]
    value: Any
    titles: dict[Any, str]
    """If there is a fixed set of values, each with its name."""


def options(experiment: Experiment) -> list[Option]:
    """The learners' parameters come first, and among them the numbers."""
    models, found = experiment.models(), []
    environment = experiment.make_environment()
    for owner, model in sorted(models.items(), key=lambda item: item[0] == "environment"):
        own = []
        for name, parameter in model.parameters().items():
            if isinstance(parameter, Number | Integer | Flag | Choice | Integers | Numbers | Text):
                titles: dict[Any, str] = {False: "No", True: "Yes"} if isinstance(parameter, Flag) else {}
                titles |= {each: each for each in getattr(parameter, "options", ())}
                text = f"{model.title}: {label(experiment, f'{owner}.{name}', parameter)}"
                own += [Option(f"{owner}.{name}", text, parameter, model.values[name], titles)] * bool(
                    parameter.used(model, environment)
                )
        found += sorted(own, key=lambda option: not isinstance(option.parameter, Number))
        if owner != "environment":
            kinds = {name: kind.title for name, kind in catalogue.learners().items() if not misfit(kind(), environment)}
            choice = Choice(model.id, tuple(kinds), label="", help="The learning rule itself.")
            whose = label(experiment, f"{owner}.type", None)
            found.append(Option(f"{owner}.type", f"{whose}: type", choice, model.id, kinds))
            seats = experiment.learners[int(owner.partition(".")[2])].seats
            count = Integer(seats, 1, MOST_SEATS, label="", help="Where the environment takes any number of players.")
            found.append(Option(f"{owner}.seats", f"{whose}: seats", count, seats, {}))
    for name, low, high in ("seed", 0, 9), ("steps", 1, MOST_STEPS), ("replicates", 1, MOST_REPLICATES):
        setting = Integer(low, low, high, log=bool(low), label="", help=f"The run's {name}.")
        found.append(Option(name, f"Run: {name}", setting, getattr(experiment, name), {}))
    return found


def suggested(option: Option) -> tuple[float, float, bool]:
    """The ends of a range worth a first look, and whether it goes by ratios: the bounds, unless those are vast."""
    parameter: Any = option.parameter
    low, high, value = parameter.low, parameter.high, option.value
    if high - low <= 10 and not parameter.log or option.path == "seed":
        return low, high, False
    if value > 0:
        reach = 4 if isinstance(parameter, Integer) else 10
        first, last = (float(f"{end:.2g}") for end in (value / reach, value * reach))
        return max(first, low), min(last, high), True
    return max(value - 1, low), min(value + 10, high), False


class AxisEditor(QFrame):
    changed = Signal()
    removed = Signal()

    def __init__(self, choices: list[Option], chosen: int) -> None:
        super().__init__()
        self._options = choices
        self.setObjectName("card")
        self.parameter = widgets.drop_down("Parameter to vary", shrinks=True)
        self.parameter.setMaxVisibleItems(20)
        self.parameter.addItems([option.name for option in choices])
        self.parameter.setCurrentIndex(chosen)
        self.remove = widgets.icon_button("close", "Do not vary this parameter", self.removed.emit)
        self.spacing = widgets.drop_down("How the values are spaced")
        self.spacing.addItems([STEPS, RATIOS, LIST])
        self.first, self.last, self.count, self.listed = (
            widgets.described(QLineEdit(), name) for name in ("From", "To", "How many values", "Values")
        )
        ends = widgets.label("from"), self.first, widgets.label("to"), self.last, self.count, widgets.label("values")
        self._range = widgets.holding(widgets.row(*ends))
        self.ticks = widgets.described(QListWidget(), "Values", "Space ticks a value")
        self.ticks.setFrameShape(QFrame.Shape.NoFrame)
        self.help = widgets.ElidedLabel(style="note")
        top, fields = widgets.row(self.parameter, self.remove), widgets.row(self.spacing, self._range, self.listed)
        top.setStretch(0, 1)
        self.setLayout(widgets.column(top, self.help, fields, self.ticks, margins=(10, 10, 10, 10)))
        self._offer()
        self.parameter.currentIndexChanged.connect(self._offer)
        self.spacing.currentIndexChanged.connect(self._arrange)
        self.ticks.itemChanged.connect(self.changed)
        for box in self.first, self.last, self.count, self.listed:
            box.textChanged.connect(self.changed)

    @property
    def option(self) -> Option:
        return self._options[self.parameter.currentIndex()]

    @property
    def _numeric(self) -> bool:
        return isinstance(self.option.parameter, Number | Integer)

    def controls(self) -> list[QWidget]:
        return [self.parameter, self.remove, self.spacing, self.first, self.last, self.count, self.listed, self.ticks]

    def _offer(self) -> None:
        option = self.option
        self.help.setText(
            f"Now {option.titles.get(option.value) if option.titles else brief(option.value)}. {option.parameter.help}"
        )
        self.ticks.clear()
        for value, title in sorted(
            option.titles.items(), key=lambda item: option.path.endswith(".type") and item[0] != option.value
        ):
            item = QListWidgetItem(title)
            item.setData(Qt.ItemDataRole.UserRole, value)
            ticked = value == option.value or not option.path.endswith(".type")
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            self.ticks.addItem(item)
        self.ticks.setFixedHeight(
            min(len(option.titles), 5) * self.ticks.sizeHintForRow(0) + theme.px(6) if option.titles else 0
        )
        self.listed.setText(numbers_text([option.value]) if self._numeric else written([option.value])[1:-1])
        if self._numeric:
            first, last, ratios = suggested(option)
            self.first.setText(number_text(first))
            self.last.setText(number_text(last))
            self.count.setText(str(10 if option.path == "seed" else 9 if ratios else USUAL_COUNT))
            self.spacing.setCurrentText(RATIOS if ratios else STEPS)
        self._arrange()

    def _arrange(self) -> None:
        ranged = self._numeric and self.spacing.currentText() != LIST
        self.spacing.setVisible(self._numeric)
        self._range.setVisible(ranged)
        self.listed.setVisible(not ranged and not self.option.titles)
        self.ticks.setVisible(bool(self.option.titles))
        self.changed.emit()

    def values(self) -> Values:
        with located(self.option.name):
            if self.option.titles:
                items = map(self.ticks.item, range(self.ticks.count()))
                return [
                    each.data(Qt.ItemDataRole.UserRole) for each in items if each.checkState() == Qt.CheckState.Checked
                ]
            if not self._numeric:
                return typed_values(self.listed.text())
            if self.spacing.currentText() == LIST:
                return read_numbers(self.listed.text())
            first, last, count = (read_number(box.text()) for box in (self.first, self.last, self.count))
            if not isinstance(count, int) or count < 2:
                raise InputError("a range needs a whole number of values, 2 or more")
            return Range.read(
                {"first": first, "last": last, "count": count, "log": self.spacing.currentText() == RATIOS}
            )
