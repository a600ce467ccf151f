"""From what a user names to a fit that is ready to go, and from its findings to files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.core.errors import located
from workbench.core.experiment import Experiment, broadest_first
from workbench.core.fit_plan import FitPlan
from workbench.engine.fitting import report
from workbench.engine.fitting.findings import Fit
from workbench.files.figures import FIGURE_ENDINGS, write_scenes
from workbench.files.projects.held_tables import with_tables_read
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import write_project
from workbench.files.sources import alone, read_source
from workbench.files.tables.table_export import write_rows

FIT_ENDINGS = [".lwb", ".csv", *FIGURE_ENDINGS]


def plan_fit(source: str | Path, variant: str | None, values: Mapping[str, Any], **asked: Any) -> Experiment:
    """The experiment with its plan. `asked` has fields of a `FitPlan`, which replace the source's own unless empty.

    Of a project it is the active experiment with its live edits folded in, and the plan of the project's last fit.
    """
    found = read_source(source)
    asked = with_tables_read({name: value for name, value in asked.items() if value not in (None, [], {})}, Path())
    values = with_tables_read(broadest_first(values), Path())
    with located(source):
        if isinstance(found, Project):
            experiment = found.page.draft()
            own = found.fits[-1].experiment.fit if found.fits else experiment.fit
        else:
            experiment, own = found, found.fit
        plan = own.plain() if own else {}
        for name in "columns", "codes":  # They describe one table.
            plan[name] = ({} if "file" in asked else plan.get(name, {})) | asked.pop(name, {})
        experiment = experiment if variant is None else alone(experiment, variant)
        return experiment.changed(values).model_copy(update={"fit": FitPlan.read(plan | asked), "expected": None})


def write_fit(fit: Fit, path: Path) -> None:
    """By the name's ending: a project that holds the fit, its table, or its plots."""
    if path.suffix.lower() == ".lwb":
        write_project(Project([Page.begin(fit.experiment)], fits=[fit]), path)
    elif path.suffix.lower() == ".csv":
        write_rows(report.tidy_rows(fit.findings), path)
    else:
        write_scenes(report.scenes(fit.findings), path)
