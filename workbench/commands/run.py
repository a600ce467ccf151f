"""`workbench run`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from workbench.commands.options import (
    AsJson,
    Replicates,
    Seed,
    Source,
    Steps,
    Values,
    VariantName,
    Workers,
    assignment,
    check_out,
)
from workbench.commands.terminal import DIVERGED, figure, finish, print_table
from workbench.engine.run import Run
from workbench.engine.workers import checked_workers
from workbench.files.projects.project_file import check_savable, write_project
from workbench.files.sources import plan


def run(
    source: Source,
    variant: VariantName = None,
    values: Values = None,
    steps: Steps = None,
    seed: Seed = None,
    replicates: Replicates = None,
    workers: Workers = None,
    out: Annotated[Path | None, Option(metavar="F.lwb", help="Save the result as a project.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run an experiment, or continue a project."""
    if out:
        check_out(out, Path(source), [".lwb"])
    job = plan(source, variant, dict(map(assignment, values or [])), steps=steps, seed=seed, replicates=replicates)
    if out:
        check_savable(job.project, out)
    job.run.workers = checked_workers(workers)
    finish(job.run, job.final)
    try:
        if out:  # First, since a reader such as `head` may close the output and end the program.
            write_project(job.project, out)
    finally:
        _report(job.run, as_json)
    if job.run.step < job.final and job.run.waiting:
        print(f"The person's moves end after step {job.run.step:,}, so the run stops there.", file=sys.stderr)
    if job.run.diverged:
        print(job.run.diverged, file=sys.stderr)
        raise typer.Exit(DIVERGED)


def _report(run: Run, as_json: bool) -> None:
    summary = run.recording.summary()
    if as_json:
        report = {"steps": run.step, "seconds": run.seconds, "digest": run.digest(), "summary": summary}
        print(json.dumps(report))
    else:
        print(f"{run.step:,} steps in {run.seconds:.3g} s; digest {run.digest()[:16]}\n")
        rows = [[name, *map(figure, figures.values())] for name, figures in summary.items()]
        print_table(["Series", "Mean of the last tenth", "95% from", "to"], rows)
