"""`workbench compare`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from workbench.commands.options import AsJson, Source
from workbench.commands.terminal import finish, print_table
from workbench.core.errors import InputError, located, unknown
from workbench.engine.results import comparison
from workbench.engine.results.differing import setting_text
from workbench.engine.results.outcome import Outcome
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.sources import check_out, read_source
from workbench.files.tables.comparison_table import HEADINGS, outcomes_of, score_texts, write_comparison


def compare(
    source: Source,
    other: Annotated[str | None, Argument(help="A second source, whose run is compared with the first's.")] = None,
    series: Annotated[list[str] | None, Option(metavar="NAME", help="Which series; by default all.")] = None,
    against: Annotated[str | None, Option(metavar="NAME", help="The baseline run; by default the first.")] = None,
    out: Annotated[Path | None, Option(metavar="F.csv", help="Save the table.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compare the variants and kept runs of one source, or the active runs of two."""
    sources = [source] if other is None else [source, other]
    if out:
        for each in sources:
            check_out(out, Path(each), [".csv"])
    found = [_page(each) for each in sources]

    def outcomes() -> list[Outcome]:
        if other is None:
            return outcomes_of(found[0][0].kept, found[0][0].runs)
        return [Outcome.of(page.run(), name) for (page, _), name in zip(found, sources, strict=True)]

    names = comparison.compare(outcomes(), series=series).runs  # A wrong series is refused before anything runs.
    if len(names) < 2:
        raise InputError(f"{source}: has one run and no kept runs, so name a second source to compare it with")
    if against is not None and against not in names:
        raise unknown("run", against, names)
    for page in (page for page, is_new in found if is_new):
        for run in page.runs if other is None else [page.run()]:
            finish(run, run.experiment.steps)
    result = comparison.compare(outcomes(), 0 if against is None else names.index(against), series)
    if out:
        write_comparison(result, out)
    if as_json:
        print(json.dumps(result.plain()))
    else:
        _report(result)


def _page(source: str) -> tuple[Page, bool]:
    """A source's active experiment, and whether it has yet to be run. A project's results are taken as they are."""
    found = read_source(source)
    with located(source):
        return (found.page, False) if isinstance(found, Project) else (Page.begin(found), True)


def _report(found: comparison.Comparison) -> None:
    rows = [[path, *(setting_text(path, value) for value in values)] for path, values in found.settings.items()]
    if rows:
        print_table(["Setting", *found.runs], rows)
    else:
        print("The runs have the same settings.")
    print()
    rows = []
    for name, scores in found.series.items():
        rows += [[name], *([f"  {run}", *score_texts(score)] for run, score in zip(found.runs, scores, strict=True))]
    print_table(["Series and run", *HEADINGS], rows)
    for note in found.notes:
        print(note, file=sys.stderr)
