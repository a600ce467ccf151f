"""A page and its runs, as a project holds them: a record in the manifest, and a folder of arrays."""

import zipfile

from pydantic import Field

from workbench.core.compiling import Array
from workbench.core.errors import InputError, located
from workbench.core.experiment import MOST_EDITS, MOST_VARIANTS, Edit, Experiment
from workbench.core.record import Prose, Record
from workbench.core.store import MOST_SERIES
from workbench.engine.editing import survey
from workbench.engine.recording import BUDGET
from workbench.engine.run import Run
from workbench.files.project import Page
from workbench.files.saved_arrays import fill_array, write_array


class SavedRun(Record):
    experiment: Experiment
    """With every parameter given, so that it does not lean on a release's defaults."""
    log: list[Edit] = Field(max_length=MOST_EDITS)
    started: bool
    step: int = Field(ge=0, lt=2**62)
    part: int = Field(ge=0)
    diverged: Prose
    series: list[str] = Field(max_length=MOST_SERIES)
    watched: list[str] = Field(max_length=MOST_SERIES)
    tail_from: int = Field(ge=0, lt=2**62)
    budget: int = Field(ge=2**20, le=BUDGET)
    """The bytes for recording, which shape the saved series."""


class SavedPage(Record):
    experiment: Experiment
    runs: list[SavedRun] = Field(max_length=MOST_VARIANTS)
    active: int = Field(ge=0)


def write_page(archive: zipfile.ZipFile, folder: str, page: Page) -> SavedPage:
    for r, run in enumerate(page.runs):
        for name, array in _arrays(run, run.state()).items():
            write_array(array, archive, f"{folder}/{r}/{name}.npy")
    return SavedPage(experiment=page.experiment, runs=list(map(_describe, page.runs)), active=page.active)


def _describe(run: Run) -> SavedRun:
    run.finish_chunk()
    return SavedRun(
        experiment=run.experiment.spelled_out(),
        log=run.log,
        started=run.started,
        step=run.step,
        part=run.done % run.parts,
        diverged=run.diverged,
        series=run.recording.names,
        watched=run.watched.names,
        tail_from=run.recording.tail_from,
        budget=run.budget,
    )


def _arrays(run: Run, state: dict[str, Array]) -> dict[str, Array]:
    folders = {"state": state, "series": run.recording.arrays(), "watched": run.watched.arrays()}
    arrays = {f"{folder}/{name}": array for folder, named in folders.items() for name, array in named.items()}
    return arrays if run.started else {}


def read_page(archive: zipfile.ZipFile, folder: str, saved: SavedPage) -> Page:
    names = saved.experiment.variant_names()
    if len(saved.runs) != len(names) or saved.active >= len(names):
        raise InputError("is damaged: its runs do not match its variants")
    for name in names:
        survey(saved.experiment.variant(name))
    runs = [_read_run(archive, f"{folder}/{r}", run, names[r]) for r, run in enumerate(saved.runs)]
    return Page(saved.experiment, runs, saved.active)


def _read_run(archive: zipfile.ZipFile, folder: str, saved: SavedRun, name: str) -> Run:
    run = Run(saved.experiment, name, budget=saved.budget)
    run.log = saved.log
    survey(saved.experiment.model_copy(update={"edits": run.edits()}))
    if not saved.started:
        return run
    with located("is damaged"):
        if (saved.series, saved.watched) != (run.recording.names, run.watched.names) or saved.part >= run.parts:
            raise InputError("its results do not belong to its experiment")
        run.started, run.diverged = True, saved.diverged
        run.recording.resume(saved.step, saved.tail_from)
        run.watched.resume(saved.step, 0)
        # The series come first: they show a wrong number of replicates before so many are built.
        for key, array in _arrays(run, {}).items():
            fill_array(array, archive, f"{folder}/{key}.npy")
        state = run.state()
        for key, array in state.items():
            fill_array(array, archive, f"{folder}/state/{key}.npy")
        run.restore(saved.step * run.parts + saved.part, state)
        run.check_state()
    return run
