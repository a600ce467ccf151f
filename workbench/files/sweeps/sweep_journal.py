"""Keeps a sweep's results as they come, in a journal beside a project, so that it can go on after a kill."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.core.errors import InputError, located
from workbench.engine.editing import survey
from workbench.engine.sweeping.grid import Grid, check_release
from workbench.engine.sweeping.results import Results
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.disk import about
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project


@contextmanager
def kept_in(out: Path | None, grid: Grid) -> Iterator[Sweep]:
    """The sweep, with whatever results the file and its journal have. However the block ends, the file gets all."""
    if out is None:
        yield Sweep.begin(grid)
        return
    project, sweep = _found(out, grid) if out.exists() else _new(grid)
    saved = sweep.results.done
    with journalled(sweep, out) as journal:
        if not out.exists():
            write_project(project, out)
        try:
            yield sweep
        finally:
            if sweep.results.done > saved:
                write_project(project, out)
            journal.close()
            remove_journal(out)


@contextmanager
def journalled(sweep: Sweep, project: Path) -> Iterator[Results]:
    """The sweep takes up what the project's journal holds, and writes its new results there too."""
    journal = Results(_journal(project), sweep.grid.fingerprint())
    try:
        sweep.results.take(journal)
        sweep.results.journal = journal
        yield journal
    finally:
        sweep.results.journal = None
        journal.close()


def remove_journal(project: Path) -> None:
    with about(_journal(project)):
        _journal(project).unlink(missing_ok=True)


def _journal(project: Path) -> Path:
    return project.with_name(f"{project.name}.journal")


def project_of(sweep: Sweep) -> Project:
    """A project with the sweep on show, and beside it the experiment that it varies."""
    experiment = sweep.grid.experiment
    with suppress(InputError):  # Some of the fixed values may only suit the points.
        survey(changed := experiment.changed(sweep.grid.set))
        experiment = changed
    return Project([Page.begin(experiment)], sweeps=[sweep], shown_sweep=0)


def _new(grid: Grid) -> tuple[Project, Sweep]:
    sweep = Sweep.begin(grid)
    return project_of(sweep), sweep


def _found(out: Path, grid: Grid) -> tuple[Project, Sweep]:
    project = read_project(out)
    for sweep in project.sweeps:
        if sweep.grid.fingerprint() == grid.model_copy(update={"release": sweep.grid.release}).fingerprint():
            with located(out):
                check_release(sweep.grid)
            return project, sweep
    held = "a different sweep" if project.sweeps else "a project without this sweep"
    held += " (or this one, before its plug-in was edited)" * bool(project.sweeps and grid.plugins)
    raise InputError(f"{out}: holds {held}, which would be lost; choose another name, or delete the file")
