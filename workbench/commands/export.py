"""`workbench export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from workbench.commands.options import VariantName, check_out
from workbench.core.errors import InputError, located
from workbench.files.csv_export import write_csv
from workbench.files.experiment_file import write_experiment
from workbench.files.games import game_of
from workbench.files.held_tables import table_names
from workbench.files.nfg import is_game, write_nfg
from workbench.files.sources import open_project
from workbench.files.table_export import write_predictions


def export(
    project: Annotated[Path, Argument(metavar="F.lwb", help="The project.")],
    out: Annotated[Path, Argument(help="A .csv file for the results, or a .toml file for the experiment.")],
    variant: VariantName = None,
    watched: Annotated[bool, Option("--watched", help="Write the series of single seats to the CSV file.")] = False,
    predictions: Annotated[bool, Option("--predictions", help="Write the answer for each row of the data.")] = False,
) -> None:
    """Export a project's active experiment, its results, or its predictions."""
    if watched and predictions:
        raise InputError("--watched and --predictions make different files; choose one")
    check_out(out, project, [".csv"] if watched or predictions else [".csv", ".toml", ".nfg"])
    opened = open_project(project)
    with located(project):
        page = opened.page
        chosen = page.run(variant)
        if out.suffix.lower() == ".csv" and not chosen.started:
            raise InputError("holds no results; run it with --out F.lwb, and export that")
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
