"""The controls of one line-up of models, as the sidebar holds them."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QPushButton, QToolButton, QWidget

from workbench.core import catalogue
from workbench.core.models import Environment, Evolver, Learner, Model, World
from workbench.core.parameters import Integer
from workbench.core.record import MOST_REPLICATES
from workbench.engine.seating import reseating
from workbench.engine.seating.pairing import misfit
from workbench.gui.panels.editors import Editor, NumberEditor
from workbench.gui.panels.numbers import TextBox, read_number
from workbench.gui.panels.pickers import Picker
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import column, described, drop_down, icon_button, label, row

if TYPE_CHECKING:
    from workbench.gui.panels.sidebar import Sidebar

REPLICATES = Integer(
    1,
    1,
    MOST_REPLICATES,
    log=True,
    label="Replicates",
    live=False,
    help="Independent runs. Curves show their mean and its 95% band.",
)
REPLICATES.name = "replicates"


class ModelForm(QWidget):
    """It is empty until `fill` has been gone through."""

    def __init__(self, sidebar: "Sidebar") -> None:
        super().__init__(sidebar.viewport())  # Later, this would style every control again.
        self.setObjectName("sidebarBody")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._sidebar, self._bench = sidebar, sidebar.bench
        self.editors: dict[str, Editor] = {}
        self.pickers: dict[str, Picker] = {}
        self.seats: list[tuple[TextBox, QComboBox]] = []
        self._body = column(spacing=8, margins=(16, 14, 14, 16))
        self.setLayout(self._body)

    def fill(self, models: dict[str, Model], roles: list[str]) -> Iterator[None]:
        """It yields after each control."""
        world, *learners = models.values()
        assert isinstance(world, Environment)
        settings, body, reseat = self._bench.settings, self._body, self._sidebar.reseat
        bred = [isinstance(learner, Evolver) for learner in settings.make_stand_ins()]
        evolving, populations = any(bred), settings.learners[0].role is not None

        picker = Picker("Environment", catalogue.environments(), self._judge_environment)
        picker.picked.connect(partial(reseat, reseating.with_environment, "Environment"))
        body.addWidget(self._heading("environment", "ENVIRONMENT"))
        yield from self._add_model("environment", picker, world, world)

        for number, learner in enumerate(learners):
            heading = "LEARNER" if len(learners) == 1 else f"LEARNER {number + 1}"
            heading = "OPPONENT" if evolving and not bred[number] else heading
            seated = bool(roles) and not bred[number] and (len(learners) > 1 or populations)
            body.addWidget(_rule())
            body.addLayout(self._seating(number, heading, roles if populations else [], seated, len(learners) > 1))
            yield
            picker = Picker(f"Learner {number + 1}", catalogue.learners(), partial(self._judge_learner, number))
            picker.picked.connect(partial(self._pick_learner, number))
            yield from self._add_model(f"learners.{number}", picker, learner, world)

        body.addWidget(_rule())
        self.add = QPushButton(theme.icon("plus"), "Add an opponent" if evolving else "Add a learner")
        self.add.clicked.connect(lambda: reseat(reseating.with_one_more, "Learners"))
        self.rematch = described(
            QCheckBox("Populations, rematched each round"), "Populations", "Each seat becomes a population."
        )
        self.rematch.setChecked(populations)
        self.rematch.clicked.connect(partial(reseat, reseating.with_populations, "Populations", not populations))
        self.replicates = NumberEditor(REPLICATES, self._sidebar.propose)
        for widget in self.add, self.rematch, self.replicates:
            body.addWidget(widget)
        self.rematch.setVisible(isinstance(world, World) and world.rematches and not evolving)
        body.addStretch(1)
        yield

    def _add_model(self, owner: str, picker: Picker, model: Model, world: Model) -> Iterator[None]:
        self.pickers[owner] = picker
        self._body.addWidget(picker)
        picker.show()  # It may be given the focus before the layout gets round to that.
        for name, parameter in model.parameters().items():
            yield
            if editor := self._sidebar.new_editor(owner, parameter):
                self.editors[path := f"{owner}.{name}"] = editor
                editor.pinned.connect(partial(self._sidebar.toggle_pin, path))
                self._body.addWidget(editor)
                self._show_editor(owner, editor, model, world)

    def show_models(self, models: dict[str, Model]) -> None:
        """The values in force."""
        settings = self._bench.settings
        for owner, model in models.items():
            self.pickers[owner].show_model(model)
            for name in model.parameters():
                if editor := self.editors.get(f"{owner}.{name}"):
                    self._show_editor(owner, editor, model, models["environment"])
        for entry, (seats, role) in zip(settings.learners, self.seats, strict=True):
            seats.show_text(str(entry.seats))
            role.setCurrentIndex(entry.role or 0)
        self.replicates.show_value(settings.replicates)
        self.replicates.reset.setVisible(settings.replicates > 1)
        self.add.setVisible(reseating.can_add(settings))

    def _show_editor(self, owner: str, editor: Editor, model: Model, world: Model) -> None:
        editor.setVisible(owner not in self._sidebar.folded and editor.parameter.used(model, world))
        editor.show_model(model)
        editor.show_pinned(f"{owner}.{editor.parameter.name}" in self._bench.experiment.pinned)

    def _heading(self, owner: str, text: str) -> QToolButton:
        """A click folds a model's parameters away, to bring the next one's into view."""
        button = described(QToolButton(), text.capitalize(), "Show or hide its parameters")
        button.setText(text)
        button.setObjectName("section")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        def show_state() -> None:
            button.setIcon(theme.icon("chevron-right" if owner in self._sidebar.folded else "chevron-down"))

        def fold() -> None:
            self._sidebar.folded ^= {owner}
            show_state()
            self._sidebar.refresh()

        button.clicked.connect(fold)
        show_state()
        return button

    def _seating(self, number: int, heading: str, roles: list[str], seated: bool, removable: bool) -> Any:
        owner, propose = f"learners.{number}", self._sidebar.propose_for
        seats = described(TextBox(52), "Seats", "How many seats this learner holds.")
        seats.entered.connect(lambda text: propose(owner, lambda: {"seats": read_number(text)}, "Seats"))
        role = drop_down("Role", "The population that these seats join.")
        role.addItems(roles)
        role.activated.connect(lambda chosen: propose(owner, lambda: {"role": chosen}, "Role"))
        remove = icon_button(
            "close", "Remove this learner", lambda: self._sidebar.reseat(reseating.without, "Learners", number)
        )
        self.seats.append((seats, role))
        parts = {label("Seats", "note"): seated, seats: seated, role: bool(roles), remove: removable}
        for widget, shown in parts.items():
            widget.setParent(self)
            widget.setVisible(shown)
        return row(self._heading(owner, heading), None, *parts)

    def _pick_learner(self, number: int, name: str) -> None:
        self._sidebar.reseat(reseating.with_learner, "Learner", number, catalogue.learners()[name])

    def _judge_learner(self, number: int, learner: type[Learner]) -> tuple[bool, str]:
        reason = misfit(learner(), self._bench.settings.make_environment())
        return not reason, reason and f"{reason}."

    def _judge_environment(self, environment: type[Environment]) -> tuple[bool, str]:
        """Any environment can be chosen, or there would be no way from one family of models to another."""
        learner = type(self._bench.settings.make_learners()[0])
        other = reseating.learner_for(environment.id, learner)
        return True, "" if other is learner else f"{learner.title} does not fit here; {other.title} takes its place."


def _rule() -> QFrame:
    rule = QFrame()
    rule.setObjectName("rule")
    rule.setFixedHeight(1)
    return rule
