"""The left side of the window: the environment, its learners and their seats, and all their parameters."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.core.errors import InputError
from workbench.core.experiment import MOST_PINNED
from workbench.core.models import Model, World
from workbench.core.parameters import Parameter
from workbench.core.views import Changes
from workbench.gui.panels.editors import Editor, editor_for
from workbench.gui.panels.model_form import ModelForm
from workbench.gui.panels.pickers import Picker
from workbench.gui.parts.stages import Stages
from workbench.gui.parts.widgets import discard
from workbench.gui.state.bench import Bench

WIDTH, PATIENCE_MILLISECONDS = 324, 400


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
        self.folded: set[str] = set()
        """The models whose parameters are out of sight."""
        self._shape: object = None
        self._coming: ModelForm | None = None
        self._stages = Stages(self, rank=1)
        self.refresh()

    def finish(self) -> None:
        """Make now any controls that are still to come."""
        self._stages.finish()

    @property
    def form(self) -> ModelForm:
        self.finish()
        return cast(ModelForm, self.widget())

    @property
    def editors(self) -> dict[str, Editor]:
        return self.form.editors

    @property
    def pickers(self) -> dict[str, Picker]:
        return self.form.pickers

    def showEvent(self, event: QShowEvent) -> None:
        self._stages.start(PATIENCE_MILLISECONDS * (self.widget() is None))

    def stop_waiting(self) -> None:
        """The first controls wait until the run is ready, which so comes sooner."""
        if self._stages.isActive() and self._stages.interval():
            self._stages.start(0)

    def hideEvent(self, event: QHideEvent) -> None:
        self._stages.stop()

    def propose(self, make: Callable[[], Changes], what: str) -> None:
        """Try a change. If it is refused, say why, and put the controls back."""
        try:
            self.bench.change(make(), what)
        except InputError as error:
            self.refused.emit(f"{what} was not changed. {error}")
            self.refresh()

    def propose_for(self, owner: str, make: Callable[[], Changes], what: str) -> None:
        self.propose(lambda: {f"{owner}.{name}": value for name, value in make().items()}, what)

    def reseat(self, change: Callable[..., Changes], what: str, *details: Any) -> None:
        """A control that is about to be replaced may stand for a learner that has gone, and is not heeded."""
        if self._coming:
            self.finish()
        else:
            self.propose(lambda: change(self.bench.settings, *details), what)

    def refresh(self) -> None:
        """Show the values in force. The controls are made again only for other models, so that focus stays."""
        settings = self.bench.settings
        models = settings.models()
        world = models["environment"]
        roles = [offer.role for offer in world.offers()] if isinstance(world, World) else []
        shape = (
            [type(model) for model in (*models.values(), *settings.make_stand_ins())],
            settings.learners[0].role is None,
            roles,
        )
        if shape != self._shape:
            self._shape = shape
            if self._coming:
                discard(self._coming)
            self._coming = ModelForm(self)
            self._stages.take_up(self._bring(self._coming, models, roles))
            if self.isVisible():
                self._stages.start(0)
        elif not self._coming:
            self.form.show_models(models)

    def _bring(self, form: ModelForm, models: dict[str, Model], roles: list[str]) -> Iterator[None]:
        """It fills out of sight, where each control is styled as it comes, and then takes the old one's place."""
        form.move(WIDTH, 0)
        form.show()
        yield from form.fill(models, roles)
        form.show_models(self.bench.settings.models())
        focus = self.window().focusWidget()
        focused = focus.accessibleName() if focus and self.isAncestorOf(focus) else None
        if old := self.widget():
            discard(old)  # Not at once, as one of its controls may be the caller.
            self.takeWidget().setParent(self)
        self.setWidget(form)
        self._coming = None
        if focused is not None:  # The keyboard keeps its place.
            pickers = list(form.pickers.values())
            next(
                (each for each in (*pickers, form.rematch) if each.accessibleName() == focused), pickers[-1]
            ).setFocus()

    def new_editor(self, owner: str, parameter: Parameter[Any]) -> Editor | None:
        kind = editor_for(parameter)
        return kind(parameter, partial(self.propose_for, owner)) if kind else None

    def toggle_pin(self, path: str) -> None:
        pinned = [each for each in self.bench.experiment.pinned if each in self.editors]
        if path not in pinned and len(pinned) >= MOST_PINNED:
            self.refused.emit(f"At most {MOST_PINNED} controls can be pinned. Unpin one first.")
            return
        self.bench.relabel(pinned=[each for each in pinned if each != path] if path in pinned else [*pinned, path])
        self.refresh()
        self.repinned.emit()
