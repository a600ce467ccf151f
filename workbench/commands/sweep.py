"""`workbench sweep`."""

import json
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, TextColumn
from typer import Option

from workbench.commands import options
from workbench.commands.options import assignment, path_and
from workbench.commands.terminal import DIVERGED, INTERRUPTED, figure, print_table, progress_bar
from workbench.core.errors import InputError
from workbench.engine.sweeping.axes import brief
from workbench.engine.sweeping.planning import Values
from workbench.engine.sweeping.runner import Progress, complete, counted, estimate
from workbench.engine.sweeping.sweep import Sweep
from workbench.engine.sweeping.workers import Workers, hire
from workbench.files.sources import check_out, plan_sweep
from workbench.files.sweeps.sweep_export import reports, write_sweep_csv
from workbench.files.sweeps.sweep_journal import kept_in
from workbench.files.typed_values import typed_values

MOST_ROWS, MOST_FAILURES = 200, 20
VARY = "The values to try: a list, 0..1:11 for eleven in equal steps, 0.001..1:4:log in equal ratios, or 1..20."


def sweep(
    source: options.Source,
    vary: Annotated[list[str], Option(metavar="PATH=V1,V2,...", help=VARY)],
    variant: options.VariantName = None,
    values: options.Values = None,
    steps: Annotated[int | None, Option(metavar="N", help="How many steps in each run.")] = None,
    seed: options.Seed = None,
    replicates: options.Replicates = None,
    workers: options.Workers = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")] = None,
    out: Annotated[Path | None, Option(metavar="F.lwb", help="Keep the results here; repeat to resume.")] = None,
    csv: Annotated[Path | None, Option(metavar="F.csv", help="Write the results as a table.")] = None,
    only_estimate: Annotated[bool, Option("--estimate", help="Give the count and the time, and stop.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Run an experiment for every combination of some values."""
    for path, ending in (out, ".lwb"), (csv, ".csv"):
        if path:
            check_out(path, Path(source), [ending])
    fixed = dict(map(assignment, values or []))
    grid = plan_sweep(source, variant, _varied(vary), fixed, steps=steps, seed=seed, replicates=replicates)
    with closing(hire(workers, cluster)) as hired:
        if only_estimate:
            found = estimate(grid, 0, hired)
            print(json.dumps({"count": found.runs, "seconds": found.seconds}) if as_json else found)
            return
        with kept_in(out, grid) as study:
            try:
                _carry_out(study, hired)
            except KeyboardInterrupt:
                advice = f"Repeat the command to go on; {out} has the results." if out else "--out would keep them."
                print(f"Stopped after {study.results.done:,} of {grid.count:,} runs. {advice}", file=sys.stderr)
                raise typer.Exit(INTERRUPTED) from None
            if csv:  # First, since a table has no limit of size, and a project has.
                write_sweep_csv(study, csv)
    _print_json(study) if as_json else _print_table(study)
    if study.results.failed:
        _print_failures(study)
        raise typer.Exit(DIVERGED)


def _varied(texts: list[str]) -> dict[str, Values]:
    varied: dict[str, Values] = {}
    for text in texts:
        path, values = path_and(typed_values, text, "--vary", "PATH=V1,V2,..., such as learners.0.recency=0.1,0.5")
        if varied.setdefault(path, values) is not values:
            raise InputError(f"{path}: is varied twice; give all its values in one list")
    return varied


def _carry_out(study: Sweep, workers: Workers) -> None:
    grid, results = study.grid, study.results
    with progress_bar(BarColumn(), TextColumn("{task.description}")) as bar:
        task = bar.add_task(f"Timing a few of the {counted(grid.count, 'run')}", total=None)
        found = estimate(grid, results.done, workers)
        resumed = f"{results.done:,} of {counted(grid.count, 'run')} already done"
        print("; ".join([resumed] * bool(results.done) + [str(found)] * bool(found.runs)), file=sys.stderr, flush=True)

        def show(progress: Progress) -> None:
            bar.update(task, description=str(progress), total=progress.count, completed=progress.done)

        complete(grid, results, workers, found.each, show)


def _print_json(study: Sweep) -> None:
    """A run at a time, so that they are never all in memory."""
    print('{"runs": [', end="")
    for k, report in enumerate(reports(study)):
        print(", " * bool(k) + json.dumps(report), end="")
    print("]}")


def _print_table(study: Sweep) -> None:
    series = study.series()[:1]
    rows = []
    for report in islice(reports(study), MOST_ROWS):
        figures = [figure(value) for name in series for value in (report["summary"] or {}).get(name, {}).values()]
        rows.append([*map(brief, report["set"].values()), *(["failed"] if report["error"] else figures)])
    paths = [axis.path for axis in study.grid.axes]
    print_table([*paths, *(text for name in series for text in (name, "95% from", "to"))], rows)
    print(f"\nThese are the first {MOST_ROWS} runs." * (study.results.done > MOST_ROWS))
    print("--json and --csv give every series of every run.")


def _print_failures(study: Sweep) -> None:
    failed = study.results.failed
    print(f"{failed:,} of {counted(study.grid.count, 'run')} failed, and have no results:", file=sys.stderr)
    for number, *_, error in islice(study.results.outcomes(failures=True), MOST_FAILURES):
        values = " ".join(f"{path}={brief(value)}" for path, value in study.grid.values(number).items())
        print(f"  {values}: {error}", file=sys.stderr)
    if failed > MOST_FAILURES:
        print(f"  and {failed - MOST_FAILURES:,} more, which --json and --csv list", file=sys.stderr)
