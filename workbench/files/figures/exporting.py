"""A source's views as a figure or an animation, for the command line and Python."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.core.errors import InputError, located
from workbench.core.experiment import broadest_first
from workbench.core.parameters import whole_within
from workbench.core.showing.palette import DARK, LIGHT
from workbench.engine.run import Run
from workbench.engine.sweeping.plots import Plot
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.figures import FIGURE_ENDINGS, sheet_of_scenes, write_figure
from workbench.files.figures.animation import FRAMES, MOST_FRAMES, Progress, own_replay, write_animation
from workbench.files.figures.moments import Moment, Studio
from workbench.files.figures.panels import Sheet
from workbench.files.projects.held_tables import with_tables_read
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.sources import read_source

ENDINGS = (*FIGURE_ENDINGS, ".gif")


def check_results(run: Run) -> None:
    if not run.started:
        raise InputError("holds no results; run it with --out F.lwb, and export that")


@dataclass(frozen=True)
class Request:
    """What to draw, and how."""

    views: Sequence[str] = ()
    """Titles. By default, those that the window shows."""
    variant: str | None = None
    """The one that the pictures show. Curves show all."""
    inches: tuple[float, float] | None = None
    dark: bool = False
    frames: int | None = None

    def subject_of(
        self,
        source: str | Path,
        values: Mapping[str, Any] | None = None,
        finish: Callable[[Run, int], None] = Run.advance_to,
    ) -> Page | Sweep:
        """What a project has on show, as it is saved; or any other source, with all its variants run to their ends."""
        with located("frames"):
            whole_within(FRAMES if self.frames is None else self.frames, 2, MOST_FRAMES)
        found, values = read_source(source), with_tables_read(broadest_first(values or {}), Path())
        with located(source):
            if isinstance(found, Project):
                if values:
                    raise InputError("a project is drawn as it was saved, so nothing can be set")
                if found.shown_sweep is not None and not (self.views or self.variant):
                    return found.sweeps[found.shown_sweep]
                check_results(found.page.run(self.variant))
                self._check(found.page)
                return found.page
            for name in found.variant_names():
                found = found.changed_in(name, values)
            page = Page.begin(found)
            self._check(page)
        for run in page.runs:
            finish(run, run.experiment.steps)
        return page

    def _check(self, page: Page) -> None:
        """Refuse unknown views and impossible sizes, before anything is run."""
        self._styled(Sheet.blank(len(Studio(Moment.of(page, self.variant)).titles(self.views))))

    def _styled(self, sheet: Sheet) -> Sheet:
        return replace(sheet, inches=self.inches, theme=DARK if self.dark else LIGHT)

    def sheet(self, subject: Page | Sweep) -> Sheet:
        if isinstance(subject, Sweep):
            return self._styled(sheet_of_scenes([Plot(subject).scene()]))
        studio = Studio(moment := Moment.of(subject, self.variant))
        return self._styled(studio.sheet(moment, studio.titles(self.views)))

    def write(self, subject: Page | Sweep, path: Path, progress: Progress = lambda share: None) -> None:
        """The name's ending chooses the format."""
        if path.suffix.lower() != ".gif":
            write_figure(self.sheet(subject), path)
        elif isinstance(subject, Sweep):
            raise InputError(f"{path}: a sweep has no animation; export it to {' or '.join(FIGURE_ENDINGS)}")
        else:
            moment, replay = Moment.of(subject, self.variant), own_replay(subject.run(self.variant))
            write_animation(moment, replay, self.views, path, progress, self.frames or FRAMES, self._styled)


def divergences(subject: Page | Sweep) -> list[str]:
    """What to tell the user. A sweep's figure marks its failed runs itself."""
    return [run.diverged for run in subject.runs if run.diverged] if isinstance(subject, Page) else []
