"""The left side of the window: the environment, its learners and their seats, and all their parameters."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QPushButton, QScrollArea, QToolButton, QWidget

from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.core.experiment import MOST_PINNED
from workbench.core.models import Environment, Evolver, Learner, Model, World
from workbench.core.parameters import Integer, Parameter
from workbench.core.record import MOST_REPLICATES
from workbench.core.views import Changes
from workbench.engine.seating import reseating
from workbench.engine.seating.pairing import misfit
from workbench.gui.panels.editors import Editor, NumberEditor, editor_for
from workbench.gui.panels.numbers import TextBox, read_number
from workbench.gui.panels.pickers import Picker
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import column, described, discard, drop_down, holding, icon_button, label, row
from workbench.gui.state.bench import Bench

WIDTH = 324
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


class Sidebar(QScrollArea):
    refused = Signal(str)
    repinned = Signal()

    def __init__(self, bench: Bench, parent: QWidget) -> None:
        super().__init__(parent)
        self.bench = bench
        self.setObjectName("sidebar")
        self.setFixedWidth(WIDTH)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.editors: dict[str, Editor] = {}
        self.pickers: dict[str, Picker] = {}
        self.seats: list[tuple[TextBox, QComboBox]] = []
        self._form: object = None
        self._folded: set[str] = set()
        self.refresh()

    def propose(self, make: Callable[[], Changes], what: str) -> None:
        """Try a change. If it is refused, say why, and put the controls back."""
        try:
            self.bench.change(make(), what)
        except InputError as error:
            self.refused.emit(f"{what} was not changed. {error}")
            self.refresh()

    def _propose_for(self, owner: str, make: Callable[[], Changes], what: str) -> None:
        self.propose(lambda: {f"{owner}.{name}": value for name, value in make().items()}, what)

    def _reseat(self, change: Callable[..., Changes], what: str, *details: Any) -> None:
        self.propose(lambda: change(self.bench.settings, *details), what)

    def refresh(self) -> None:
        """Show the values in force. The controls are made again only for other models, so that focus stays."""
        settings = self.bench.settings
        models = settings.models()
        world = models["environment"]
        roles = [offer.role for offer in world.offers()] if isinstance(world, World) else []
        form = (
            [type(model) for model in (*models.values(), *settings.make_stand_ins())],
            settings.learners[0].role is None,
            roles,
        )
        if form != self._form:
            self._form = form
            self._build(models, roles)
        for owner, model in models.items():
            self.pickers[owner].show_model(model)
            for name, parameter in model.parameters().items():
                if editor := self.editors.get(f"{owner}.{name}"):
                    editor.setVisible(owner not in self._folded and parameter.used(model, world))
                    editor.show_model(model)
                    editor.show_pinned(f"{owner}.{name}" in self.bench.experiment.pinned)
        for entry, (seats, role) in zip(settings.learners, self.seats, strict=True):
            seats.show_text(str(entry.seats))
            role.setCurrentIndex(entry.role or 0)
        self.replicates.show_value(settings.replicates)
        self.replicates.reset.setVisible(settings.replicates > 1)
        self.add.setVisible(reseating.can_add(settings))

    def _build(self, models: dict[str, Model], roles: list[str]) -> None:
        self.editors, self.pickers, self.seats = {}, {}, []
        world, *learners = models.values()
        assert isinstance(world, Environment)
        bred = [isinstance(learner, Evolver) for learner in self.bench.settings.make_stand_ins()]
        evolving = any(bred)
        populations = self.bench.settings.learners[0].role is not None
        body = column(spacing=8, margins=(16, 14, 14, 16))
        holder = holding(body, "sidebarBody")
        holder.setParent(self.viewport())  # Later, this would style every control again.

        picker = self.pickers["environment"] = Picker("Environment", catalogue.environments(), self._judge_environment)
        picker.picked.connect(partial(self._reseat, reseating.with_environment, "Environment"))
        for widget in self._heading("environment", "ENVIRONMENT"), picker, *self._editors("environment", world):
            body.addWidget(widget)

        for number, learner in enumerate(learners):
            heading = "LEARNER" if len(learners) == 1 else f"LEARNER {number + 1}"
            heading = "OPPONENT" if evolving and not bred[number] else heading
            seated = bool(roles) and not bred[number] and (len(learners) > 1 or populations)
            body.addWidget(_rule())
            body.addLayout(
                self._seating(number, heading, roles if populations else [], seated, len(learners) > 1, holder)
            )
            picker = Picker(f"Learner {number + 1}", catalogue.learners(), partial(self._judge_learner, number))
            picker.picked.connect(partial(self._pick_learner, number))
            self.pickers[f"learners.{number}"] = picker
            for widget in picker, *self._editors(f"learners.{number}", learner):
                body.addWidget(widget)

        body.addWidget(_rule())
        self.add = QPushButton(theme.icon("plus"), "Add an opponent" if evolving else "Add a learner")
        self.add.clicked.connect(lambda: self._reseat(reseating.with_one_more, "Learners"))
        self.rematch = described(
            QCheckBox("Populations, rematched each round"), "Populations", "Each seat becomes a population."
        )
        self.rematch.setChecked(populations)
        self.rematch.clicked.connect(partial(self._reseat, reseating.with_populations, "Populations", not populations))
        self.replicates = NumberEditor(REPLICATES, self.propose)
        for widget in self.add, self.rematch, self.replicates:
            body.addWidget(widget)
        self.rematch.setVisible(isinstance(world, World) and world.rematches and not evolving)
        body.addStretch(1)

        focus = self.window().focusWidget()
        focused = focus.accessibleName() if focus and self.isAncestorOf(focus) else None
        if old := self.takeWidget():
            old.setParent(self)  # One of its controls may be the caller.
            discard(old)
        self.setWidget(holder)
        if focused is not None:  # The keyboard keeps its place.
            namesakes = (each for each in (*self.pickers.values(), self.rematch) if each.accessibleName() == focused)
            next(namesakes, picker).setFocus()

    def _heading(self, owner: str, text: str) -> QToolButton:
        """A click folds a model's parameters away, to bring the next one's into view."""
        button = described(QToolButton(), text.capitalize(), "Show or hide its parameters")
        button.setText(text)
        button.setObjectName("section")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        def show_state() -> None:
            button.setIcon(theme.icon("chevron-right" if owner in self._folded else "chevron-down"))

        def fold() -> None:
            self._folded ^= {owner}
            show_state()
            self.refresh()

        button.clicked.connect(fold)
        show_state()
        return button

    def _editors(self, owner: str, model: Model) -> list[Editor]:
        made = {
            f"{owner}.{name}": editor
            for name, parameter in model.parameters().items()
            if (editor := self.new_editor(owner, parameter))
        }
        for path, editor in made.items():
            editor.pinned.connect(partial(self.toggle_pin, path))
        self.editors |= made
        return list(made.values())

    def new_editor(self, owner: str, parameter: Parameter[Any]) -> Editor | None:
        kind = editor_for(parameter)
        return kind(parameter, partial(self._propose_for, owner)) if kind else None

    def toggle_pin(self, path: str) -> None:
        pinned = [each for each in self.bench.experiment.pinned if each in self.editors]
        if path not in pinned and len(pinned) >= MOST_PINNED:
            self.refused.emit(f"At most {MOST_PINNED} controls can be pinned. Unpin one first.")
            return
        self.bench.relabel(pinned=[each for each in pinned if each != path] if path in pinned else [*pinned, path])
        self.refresh()
        self.repinned.emit()

    def _seating(
        self, number: int, heading: str, roles: list[str], seated: bool, removable: bool, holder: QWidget
    ) -> Any:
        owner = f"learners.{number}"
        seats = described(TextBox(52), "Seats", "How many seats this learner holds.")
        seats.entered.connect(lambda text: self._propose_for(owner, lambda: {"seats": read_number(text)}, "Seats"))
        role = drop_down("Role", "The population that these seats join.")
        role.addItems(roles)
        role.activated.connect(lambda chosen: self._propose_for(owner, lambda: {"role": chosen}, "Role"))
        remove = icon_button(
            "close", "Remove this learner", lambda: self._reseat(reseating.without, "Learners", number)
        )
        self.seats.append((seats, role))
        parts = {label("Seats", "note"): seated, seats: seated, role: bool(roles), remove: removable}
        for widget, shown in parts.items():
            widget.setParent(holder)
            widget.setVisible(shown)
        return row(self._heading(owner, heading), None, *parts)

    def _pick_learner(self, number: int, name: str) -> None:
        self._reseat(reseating.with_learner, "Learner", number, catalogue.learners()[name])

    def _judge_learner(self, number: int, learner: type[Learner]) -> tuple[bool, str]:
        reason = misfit(learner(), self.bench.settings.make_environment())
        return not reason, reason and f"{reason}."

    def _judge_environment(self, environment: type[Environment]) -> tuple[bool, str]:
        """Any environment can be chosen, or there would be no way from one family of models to another."""
        learner = type(self.bench.settings.make_learners()[0])
        other = reseating.learner_for(environment.id, learner)
        return True, "" if other is learner else f"{learner.title} does not fit here; {other.title} takes its place."


def _rule() -> QFrame:
    rule = QFrame()
    rule.setObjectName("rule")
    rule.setFixedHeight(1)
    return rule
