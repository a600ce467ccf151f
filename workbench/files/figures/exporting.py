"""A page's views as a figure or an animation, for the command line and Python."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.core.errors import unknown
from workbench.core.palette import THEMES, Theme
from workbench.files.figures import write_figure
from workbench.files.figures.animation import FRAMES, Progress, own_replay, write_animation
from workbench.files.figures.moments import Moment, Studio
from workbench.files.figures.panels import Sheet
from workbench.files.project import Page


@dataclass(frozen=True)
class Request:
    """What to draw of a page, and how."""

    views: Sequence[str] = ()
    """Titles. By default, those that the window shows."""
    variant: str | None = None
    inches: tuple[float, float] | None = None
    theme: str = "light"
    frames: int = FRAMES

    def look(self) -> Theme:
        if self.theme not in THEMES:
            raise unknown("theme", self.theme, THEMES)
        return THEMES[self.theme]

    def sheet(self, page: Page) -> Sheet:
        """It needs no results, so it also checks the request before a run."""
        studio = Studio(moment := Moment.of(page, self.variant))
        return replace(studio.sheet(moment, studio.titles(self.views)), inches=self.inches, theme=self.look())

    def write(self, page: Page, path: Path, progress: Progress = lambda share: None) -> None:
        """The name's ending chooses the format."""
        if path.suffix.lower() != ".gif":
            write_figure(self.sheet(page), path)
            return
        moment, replay = Moment.of(page, self.variant), own_replay(page.run(self.variant))
        write_animation(
            moment, replay, self.views, path, frames=self.frames, inches=self.inches, theme=self.look(), progress=progress
        )
