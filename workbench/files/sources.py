"""From what a user names (a gallery id, an experiment, a table or a project) to a run that is ready to go."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from workbench.core.errors import InputError, located
from workbench.core.experiment import Experiment, broadest_first
from workbench.core.parameters import whole_within
from workbench.core.record import MOST_STEPS
from workbench.engine.run import Run
from workbench.engine.sweeping.grid import Grid
from workbench.engine.sweeping.planning import Values, make_grid
from workbench.files import gallery
from workbench.files.disk import check_writable
from workbench.files.experiment_file import read_experiment
from workbench.files.games import read_game
from workbench.files.nfg import is_game
from workbench.files.projects.held_tables import with_tables_read
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project
from workbench.files.tables.table_file import is_table, read_table


def read_file(path: Path) -> Experiment | Project:
    if path.suffix.lower() == ".lwb":
        return read_project(path)
    if path.suffix.lower() == ".toml":
        return read_experiment(path)
    if is_table(path):
        return gallery.for_table(read_table(path))
    if is_game(path):
        return read_game(path)
    kinds = "a project (.lwb), an experiment (.toml), a game (.nfg) nor a table (such as .csv or .xlsx)"
    raise InputError(f"{path}: is neither {kinds}")


def read_source(source: str | Path) -> Experiment | Project:
    return read_file(Path(source)) if Path(source).suffix else gallery.demo(str(source))


def open_project(source: str | Path) -> Project:
    found = read_source(source)
    return found if isinstance(found, Project) else Project([Page.begin(found)])


@dataclass(frozen=True)
class Job:
    """A project whose active run should go on until `final` steps are done."""

    project: Project
    final: int

    @property
    def run(self) -> Run:
        return self.project.page.run()


def plan(source: str | Path, variant: str | None, values: Mapping[str, Any], **settings: int | None) -> Job:
    """`settings` may give `steps`, `seed` and `replicates`."""
    found, values = read_source(source), with_tables_read(broadest_first(values), Path())
    given = {name: values.pop(name) for name in settings if name in values}
    given |= {name: value for name, value in settings.items() if value is not None}
    with _about(source):
        if isinstance(found, Project):
            return _continue(found, variant, values, given)
        experiment = alone(found, variant).changed({**values, **given})
        return Job(Project([Page.begin(experiment)]), experiment.steps)


def plan_sweep(
    source: str | Path,
    variant: str | None,
    varied: Mapping[str, Values],
    values: Mapping[str, Any],
    **settings: int | None,
) -> Grid:
    """Each point begins afresh. Of a project, it is the active experiment that is swept, with its edits."""
    found, given = read_source(source), {name: value for name, value in settings.items() if value is not None}
    meaning = partial(with_tables_read, folder=Path())
    fixed = meaning(broadest_first(values)) | given
    with _about(source):
        if isinstance(found, Project):
            page = found.page
            found, variant = page.replayable(), page.run(variant).name
        return make_grid(alone(found, variant), varied, fixed, meaning)


def alone(experiment: Experiment, variant: str | None) -> Experiment:
    """One variant, with its name in its title."""
    chosen = experiment.variant(variant)
    name = experiment.variant_names()[0] if variant is None else variant
    return chosen.model_copy(update={"title": f"{experiment.title} ({name})"}) if experiment.variants else chosen


def _about(source: str | Path) -> AbstractContextManager[None]:
    return nullcontext() if is_table(Path(source)) else located(source)  # A table names itself.


def check_out(out: Path, source: Path, endings: list[str]) -> None:
    if out.suffix.lower() not in endings:
        raise InputError(f"{out}: the name must end in {' or '.join(endings)}")
    check_writable(out)
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out}: is the source, which is never changed; choose another name")


def _continue(project: Project, variant: str | None, values: Mapping[str, Any], given: dict[str, int]) -> Job:
    page = project.page
    run = page.run(variant)
    page.active = page.runs.index(run)
    with located("steps"):
        more = whole_within(
            given.pop("steps", max(page.experiment.variant(run.name).steps - run.step, 0)), 0, MOST_STEPS
        )
    for name, value in given.items():
        if value != (old := getattr(run.experiment, name)):
            raise InputError(f"{name}: a project goes on with {old}; to use {value}, export it to .toml and run that")
    if values:
        run.edit(values)
    return Job(project, run.step + more)
