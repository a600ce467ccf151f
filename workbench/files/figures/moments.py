"""An experiment's runs at one moment, and the figure of their views."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from workbench.core.errors import unknown
from workbench.core.experiment import Experiment
from workbench.core.showing.layout import by_rank, titles_on_show
from workbench.core.views import Curves, View
from workbench.engine.batch import Batch
from workbench.engine.results.kept import Kept
from workbench.engine.showing.glimpse import Glimpse, glimpse
from workbench.engine.showing.plotting import plot
from workbench.files.figures.panels import Panel, Sheet, curves_panel, panel_of
from workbench.files.projects.page import Page


@dataclass(frozen=True)
class Moment:
    experiment: Experiment
    runs: Sequence[Glimpse]
    active: int
    kept: Sequence[Kept] = ()
    choices: Mapping[str, str] = field(default_factory=dict)
    """The set of lines that is chosen, by the title of the view."""

    @classmethod
    def of(cls, page: Page, variant: str | None = None) -> "Moment":
        return cls(page.experiment, list(map(glimpse, page.runs)), page.runs.index(page.run(variant)), page.kept)

    def sheet(self, panels: Sequence[Panel], step_name: str, headed: bool = False) -> Sheet:
        """A figure of several views has a heading, which says whose pictures they are, and when."""
        run = self.runs[self.active]
        words = [run.name, f"{step_name} {run.step:,}", "diverged" * bool(run.diverged)]
        headed = headed or len(panels) > 1
        return Sheet(panels, self.experiment.title, ", ".join(filter(None, words))) if headed else Sheet(panels)


class Studio:
    """Holds a replicate of each run for the views to read, and makes figures of any moment of those runs."""

    def __init__(self, moment: Moment) -> None:
        self._values = [run.current for run in moment.runs]
        self._mirrors = [Batch(values) for values in self._values]
        self._described = list(map(_views, self._mirrors))
        self.views = self._described[moment.active]
        self._named = moment.experiment.views

    def titles(self, asked: Sequence[str] = ()) -> list[str]:
        """The views of these names, in any letter case, or by default those that the window shows."""
        known = {title.casefold(): title for title in self.views}
        for name in asked:
            if name not in self.views and name.strip().casefold() not in known:
                raise unknown("view", name, self.views)
        titles = [name if name in self.views else known[name.strip().casefold()] for name in asked]
        return list(dict.fromkeys(titles)) or titles_on_show(self.views, self._named)

    def sheet(self, moment: Moment, titles: Sequence[str], headed: bool = False) -> Sheet:
        run, mirror = moment.runs[moment.active], self._mirrors[moment.active]
        if run.current != self._values[moment.active]:
            mirror.build(run.current)
            self._values[moment.active] = run.current
            self.views = self._described[moment.active] = self.views | _views(mirror)
        if run.state:
            mirror.restore(run.state)
        return moment.sheet([self._panel(moment, title) for title in titles], mirror.loop.step_name, headed)

    def _panel(self, moment: Moment, title: str) -> Panel:
        if not isinstance(view := self.views[title], Curves):
            return panel_of(view, moment.runs, moment.active)
        variants = [each if isinstance(each := views.get(title), Curves) else None for views in self._described]
        name = self._mirrors[moment.active].loop.step_name
        last, choice = moment.experiment.steps, moment.choices.get(title, "")
        drawn = plot(variants, moment.runs, moment.active, moment.kept, step_name=name, last_step=last, choice=choice)
        return curves_panel(view, drawn, name)


def _views(mirror: Batch) -> dict[str, View]:
    return by_rank({view.title: view for view in mirror.loop.views()})
