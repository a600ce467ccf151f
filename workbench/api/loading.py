"""`workbench.load`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.api import running, sweeping
from workbench.api.running import Result
from workbench.api.sweeping import SweepResult
from workbench.core import catalogue
from workbench.core.errors import located
from workbench.core.experiment import Experiment
from workbench.files.sources import open_project


@dataclass(frozen=True, eq=False)
class Loaded:
    """What a source holds. Of a project's experiments, this describes the active one."""

    source: str | Path
    title: str
    variants: list[str]
    variant: str
    experiment: Experiment = field(repr=False)
    """The chosen variant, with the values now in force."""
    results: dict[str, Result] = field(repr=False)
    """The saved run of each variant that has begun. Without variants, its name is empty."""
    sweeps: list[SweepResult]
    notes: str

    @property
    def result(self) -> Result | None:
        """The chosen variant's saved run."""
        return self.results.get(self.variant)

    @property
    def parameters(self) -> dict[str, Any]:
        """Every value, by the path that `set` and `vary` take."""
        values: dict[str, Any] = {name: getattr(self.experiment, name) for name in ("seed", "steps", "replicates")}
        for owner, model in self.experiment.models().items():
            values |= {f"{owner}.{name}": value for name, value in ({"type": model.id} | model.values).items()}
        return values

    def run(self, *arguments: Any, **options: Any) -> Result:
        """`workbench.run` on this source."""
        options.setdefault("variant", self.variant)
        return running.run(self.source, *arguments, **options)

    def sweep(self, *arguments: Any, **options: Any) -> SweepResult:
        """`workbench.sweep` on this source."""
        options.setdefault("variant", self.variant)
        return sweeping.sweep(self.source, *arguments, **options)


def load(source: str | Path, variant: str | None = None) -> Loaded:
    """Read a gallery id, an experiment file or a project. Nothing is run."""
    catalogue.refresh()
    project = open_project(source)
    with located(source):
        page = project.page
        chosen = page.run(variant)
    return Loaded(
        Path(source).resolve() if Path(source).suffix else source,
        page.experiment.title,
        [each.name for each in page.experiment.variants],
        chosen.name,
        chosen.current,
        {run.name: Result.of(run) for run in page.runs if run.started},
        [SweepResult(each) for each in project.sweeps],
        project.notes,
    )
