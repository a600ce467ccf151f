"""`workbench verify`."""

import json
from typing import Annotated

import typer
from typer import Argument

from workbench.commands.options import AsJson
from workbench.commands.terminal import FAILED, figure, finish
from workbench.core.errors import InputError, located
from workbench.core.experiment import Experiment
from workbench.engine.verify import verify as check_results
from workbench.files import gallery
from workbench.files.sources import read_source


def verify(
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Gallery ids; by default all.")] = None,
    as_json: AsJson = False,
) -> None:
    """Rerun gallery entries against their expected results."""
    report = {}
    for name, experiment in {name: read_source(name) for name in ids or gallery.ids()}.items():
        with located(name):
            if not isinstance(experiment, Experiment):
                raise InputError("is a project; only gallery entries and experiments have expected results")
            verdicts = check_results(experiment, finish)
        checks = [
            {"value": each.value, **each.check.model_dump(include={"name", "low", "high", "basis"})}
            for each in verdicts
        ]
        report[name] = {"passed": all(each.passed for each in verdicts), "checks": checks}
        for each in [] if as_json else verdicts:
            wanted = f"{each.check.low:g} to {each.check.high:g}, {each.check.basis}"
            print(
                f"{'ok' if each.passed else 'FAILED':6} {name}: {each.check.name}: {figure(each.value)} ({wanted})",
                flush=True,
            )
    if as_json:
        print(json.dumps(report))
    if not all(entry["passed"] for entry in report.values()):
        raise typer.Exit(FAILED)
