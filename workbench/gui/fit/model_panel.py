"""Which parameters a fit estimates, and which other learners it ranks."""

from collections.abc import Collection

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.fit_plan import FitPlan, Rival
from workbench.core.models import Player
from workbench.core.parameters import Number
from workbench.engine.fitting.free import SHARED, estimable
from workbench.engine.seating.pairing import misfit
from workbench.gui.parts.widgets import column, described, label, unmarked

FIRST_FREE = 3


class ModelPanel(QWidget):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self._plan = plan = experiment.fit or FitPlan.read({})
        self.free: dict[str, QCheckBox] = {}
        self.rivals: dict[str, QCheckBox] = {}
        try:
            game = experiment.variant()
            learners, world = game.make_learners(), game.make_environment()
        except InputError as error:  # A saved fit may need a plug-in that is not here.
            self.setLayout(column(label(f"This cannot be fitted again here. {error}", "note", wrap=True)))
            return
        alike = len(learners) > 1 and len({learner.id for learner in learners}) == 1
        apart = not alike or any(SHARED not in path for path in plan.free)
        for owner in [SHARED] * alike + list(map(str, range(len(learners) * apart))):
            entry = 0 if owner == SHARED else int(owner)
            whose = f" ({learners[entry].title} {entry + 1})" * (len(learners) > 1 and owner != SHARED)
            for name, parameter in estimable(game, entry).items():
                path, first = f"learners.{owner}.{name}", len(self.free) < FIRST_FREE and isinstance(parameter, Number)
                text = f"{parameter.label} {parameter.symbol}".strip() + whose
                self.free[path] = _box(text, parameter.help, path in plan.free if plan.free else first)
        for path in plan.free:
            self.free.setdefault(path, _box(path, "", True))

        planned = {rival.type for rival in plan.against}
        self.rivals = {
            name: _box(model.title, model.summary(), name in planned)
            for name, model in catalogue.learners().items()
            if name in planned
            or (
                issubclass(model, Player)
                and model.tells_chances
                and name != learners[0].id
                and not misfit(model(), world)
            )
        }
        estimate, rank = label("ESTIMATE", "section"), label("RANK AGAINST", "section")
        self.setLayout(column(column(estimate, *self.free.values()), column(rank, *self.rivals.values()), spacing=14))

    def controls(self) -> list[QWidget]:
        return [*self.free.values(), *self.rivals.values()]

    def offer_only(self, entries: Collection[int]) -> None:
        """A learner whose seats nobody in the data took cannot be fitted."""
        for path, box in self.free.items():
            box.setEnabled(not entries or any(path.startswith(f"learners.{each}.") for each in (SHARED, *entries)))

    def choices(self) -> dict[str, object]:
        """As fields of the plan."""
        planned = {rival.type: rival for rival in self._plan.against}
        return {
            "free": [path for path, box in self.free.items() if box.isChecked() and box.isEnabledTo(self)],
            "against": [
                planned.get(name, Rival(type=name, free=None)) for name, box in self.rivals.items() if box.isChecked()
            ],
        }


def _box(text: str, help: str, checked: bool) -> QCheckBox:
    box = described(QCheckBox(unmarked(text)), text, help)
    box.setChecked(checked)
    return box
