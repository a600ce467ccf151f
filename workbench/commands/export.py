"""`workbench export`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from workbench.commands.options import VariantName
from workbench.commands.terminal import DIVERGED, finish, progress_bar
from workbench.core.errors import InputError, located, quoted
from workbench.files.experiment_file import write_experiment
from workbench.files.figures.exporting import ENDINGS, Request, check_results, divergences
from workbench.files.games import game_of
from workbench.files.nfg import is_game, write_nfg
from workbench.files.projects.held_tables import table_names
from workbench.files.sources import check_out, open_project
from workbench.files.sweeps.sweep_export import write_sweep_csv
from workbench.files.tables.csv_export import write_csv
from workbench.files.tables.table_export import write_predictions

OUT = ".csv for the results, .toml for the experiment, .nfg for the game, .png, .svg or .pdf for a figure, or .gif."


def export(
    project: Annotated[Path, Argument(metavar="F.lwb", help="The project. For a figure, any other source is run.")],
    out: Annotated[Path, Argument(help=OUT)],
    variant: VariantName = None,
    watched: Annotated[bool, Option("--watched", help="Write the series of single seats to the CSV file.")] = False,
    predictions: Annotated[bool, Option("--predictions", help="Write the answer for each row of the data.")] = False,
    views: Annotated[list[str] | None, Option("--view", metavar="TITLE", help="A view for the figure.")] = None,
    size: Annotated[str | None, Option(metavar="WxH", help="The figure's size in inches, such as 3.4x2.6.")] = None,
    dark: Annotated[bool, Option("--dark", help="Draw the figure in the dark theme.")] = False,
    frames: Annotated[int | None, Option(metavar="N", help="The most frames in a GIF; by default 50.")] = None,
) -> None:
    """Export a project's active experiment: its results, settings, game or predictions, or a figure of its views."""
    if watched and predictions:
        raise InputError("--watched and --predictions make different files; choose one")
    if frames is not None:
        endings = [".gif"]
    else:
        endings = [*ENDINGS] if views or size or dark else [".csv", ".toml", ".nfg", *ENDINGS]
    check_out(out, project, endings)
    if watched or predictions:
        check_out(out, project, [".csv"])
    if out.suffix.lower() in ENDINGS:
        _figure(project, out, Request(views or (), variant, _inches(size), dark, frames))
        return
    opened = open_project(project)
    if opened.shown_sweep is not None and out.suffix.lower() == ".csv" and not (variant or watched or predictions):
        write_sweep_csv(opened.sweeps[opened.shown_sweep], out)
        return
    with located(project):
        page = opened.page
        chosen = page.run(variant)
        if out.suffix.lower() == ".csv":
            check_results(chosen)
    if out.exists() and out.name in table_names([each.experiment.plain() for each in opened.pages]):
        raise InputError(f"{out}: is the table that the project learns from; choose another name")
    if predictions:
        write_predictions(chosen, out)
    elif out.suffix.lower() == ".csv":
        write_csv(chosen.watched if watched else chosen.recording, out)
    elif is_game(out):
        with located(project):
            game = game_of(chosen.current)
        write_nfg(game, out)
    else:
        experiment = page.replayable_to_now()
        write_experiment(experiment if variant is None else experiment.variant(variant), out)


def _inches(size: str | None) -> tuple[float, float] | None:
    if size is None:
        return None
    if not (found := re.fullmatch(r"\s*(\d+\.?\d*)\s*[xX×]\s*(\d+\.?\d*)\s*", size)):
        raise InputError(f"--size {quoted(size)}: write the width and height in inches, such as 3.4x2.6")
    return float(found[1]), float(found[2])


def _figure(source: Path, out: Path, request: Request) -> None:
    subject = request.subject_of(source, finish=finish)
    with progress_bar() as bar:
        task = bar.add_task("Drawing", total=None)
        request.write(subject, out, lambda share: bar.update(task, total=1, completed=share))
    if diverged := divergences(subject):
        print(*diverged, sep="\n", file=sys.stderr)
        raise typer.Exit(DIVERGED)
