"""A project: experiments, and the slides, sweeps, fits and notes that go with them."""

from dataclasses import dataclass, field

from workbench.core.errors import InputError
from workbench.engine.fitting.findings import Fit
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.projects.page import Page
from workbench.files.projects.slides import Slide

MOST_PAGES = 100


@dataclass(eq=False)
class Project:
    pages: list[Page] = field(default_factory=list)
    active: int = 0
    notes: str = ""
    slides: list[Slide] = field(default_factory=list)
    sweeps: list[Sweep] = field(default_factory=list)
    shown_sweep: int | None = None
    """The sweep that is on show, in place of the active experiment."""
    fits: list[Fit] = field(default_factory=list)

    @property
    def page(self) -> Page:
        if not self.pages:
            raise InputError("holds no experiment")
        return self.pages[self.active]

    @property
    def all_pages(self) -> list[Page]:
        """Those of the slides too."""
        return [*self.pages, *(slide.page for slide in self.slides if slide.page)]
