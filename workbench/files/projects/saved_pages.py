"""A page and its runs, as a project holds them: a record in the manifest, and a folder of arrays."""

import zipfile
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from workbench.core.compiling import Array
from workbench.core.echoes import Echo
from workbench.core.errors import InputError, located
from workbench.core.experiment import MOST_EDITS, MOST_VARIANTS, Edit, Experiment
from workbench.core.outside.absence import Absence
from workbench.core.record import Prose, Record
from workbench.core.store import MOST_SERIES
from workbench.engine.editing import survey
from workbench.engine.results.recording import BUDGET
from workbench.engine.run import Run
from workbench.files.projects.page import Page
from workbench.files.projects.saved_arrays import fill_array, write_array
from workbench.files.projects.saved_kept import SavedKeptRuns, read_kept, write_kept
from workbench.files.projects.saved_likeness import Likeness, Listed, likeness, needs_plugins, obstacle, stood_in_for


class SavedRun(Record):
    experiment: Experiment
    """With every parameter given, so that it does not lean on a release's defaults."""
    log: list[Edit] = Field(max_length=MOST_EDITS)
    started: bool
    step: int = Field(ge=0, lt=2**62)
    part: int = Field(ge=0)
    diverged: Prose
    series: list[str] = Field(max_length=MOST_SERIES)
    echoes: dict[str, Echo] = Field(max_length=MOST_SERIES)
    watched: list[str] = Field(max_length=MOST_SERIES)
    tail_from: int = Field(ge=0, lt=2**62)
    budget: int = Field(ge=2**20, le=BUDGET)
    """The bytes for recording, which shape the saved series."""
    likeness: Likeness | None = None
    """Where any run of the page needs a plug-in."""

    @property
    def listed(self) -> Listed:
        return Listed(self.series, self.echoes, self.watched)


class SavedPage(Record):
    experiment: Experiment
    runs: list[SavedRun] = Field(max_length=MOST_VARIANTS)
    active: int = Field(ge=0)
    kept: SavedKeptRuns = Field([])


@dataclass(frozen=True)
class _StillRun:
    experiment: Experiment
    facts: dict[str, Any]
    arrays: dict[str, Array]

    @classmethod
    def of(cls, run: Run, started: bool) -> "_StillRun":
        arrays = {f"state/{name}": array for name, array in run.state().items()} if started else {}
        if started and run.recording.steps != run.step:
            raise RuntimeError("the run's state and its series are out of step")
        for name, array in _recorded(run).items() if started else ():
            arrays[name] = array if name.endswith("/every") else array.copy()  # Those steps never change.
        step, part = divmod(run.done * started, run.parts)
        facts = {"log": list(run.log), "started": started, "step": step, "part": part, "budget": run.budget}
        facts |= {"series": run.recording.names, "watched": run.watched.names, "tail_from": run.recording.tail_from}
        facts["echoes"] = run.recording.echoes
        return cls(run.experiment, facts | {"diverged": run.diverged * started}, arrays)


class Still:
    """A page at one moment. It is quick to take, and any thread can write it while the runs go on.

    If `bare`, it has only the settings and edits, from which running gives the same results again.
    """

    def __init__(self, page: Page, bare: bool = False) -> None:
        for run in [] if bare else page.runs:
            run.finish_chunk()
        self.experiment, self.active, self.kept = page.experiment, page.active, page.kept
        self.runs = [_StillRun.of(run, run.started and not bare) for run in page.runs]

    def write(self, archive: zipfile.ZipFile, folder: str) -> SavedPage:
        plugged, runs = any(needs_plugins(run.experiment) for run in self.runs), []
        for r, run in enumerate(self.runs):
            for name, array in run.arrays.items():
                write_array(array, archive, f"{folder}/{r}/{name}.npy")
            settings = {"experiment": run.experiment.spelled_out()}
            runs.append(
                SavedRun.read(run.facts | settings | {"likeness": likeness(run.experiment) if plugged else None})
            )
        kept = write_kept(archive, folder, self.kept)
        return SavedPage(experiment=self.experiment, runs=runs, active=self.active, kept=kept)


def _recorded(run: Run) -> dict[str, Array]:
    folders = {"series": run.recording.arrays(), "watched": run.watched.arrays()}
    return {f"{folder}/{name}": array for folder, named in folders.items() for name, array in named.items()}


def with_stand_ins(saved: SavedPage) -> SavedPage:
    """The page as it can be read here: if a plug-in is missing or has changed, likenesses stand in for its models."""
    why = next(filter(None, (obstacle(run.experiment, run.likeness, run.listed) for run in saved.runs)), "")
    if not why:
        return saved
    runs = []
    for run in saved.runs:
        if not run.likeness:
            raise InputError(why)
        experiment = stood_in_for(run.experiment, run.likeness, run.listed, why)
        runs.append(run.model_copy(update={"experiment": experiment}))
    try:
        _check_variants(experiment := saved.experiment)  # With a plug-in that has only changed, it can start afresh.
    except InputError:
        experiment = experiment.with_absence(Absence(why, {}))
    return saved.model_copy(update={"experiment": experiment, "runs": runs})


def _check_variants(experiment: Experiment) -> None:
    for name in experiment.variant_names():
        survey(experiment.variant(name))


def read_page(archive: zipfile.ZipFile, folder: str, saved: SavedPage) -> Page:
    names = saved.experiment.variant_names()
    if len(saved.runs) != len(names) or saved.active >= len(names):
        raise InputError("is damaged: its runs do not match its variants")
    saved = with_stand_ins(saved)
    if not saved.experiment.absence:
        _check_variants(saved.experiment)
    runs = [_read_run(archive, f"{folder}/{r}", run, names[r]) for r, run in enumerate(saved.runs)]
    return Page(saved.experiment, runs, saved.active, read_kept(archive, folder, saved.kept))


def _read_run(archive: zipfile.ZipFile, folder: str, saved: SavedRun, name: str) -> Run:
    if saved.experiment.variants:
        raise InputError("is damaged: a run has variants of its own")
    run = Run(saved.experiment, name, budget=saved.budget)
    run.log = saved.log
    example = survey(saved.experiment.model_copy(update={"edits": run.edits() if saved.log else []}))
    if not saved.started:
        return run
    with located("is damaged"):
        if saved.listed != Listed.of(example) or saved.part >= run.parts:
            raise InputError("its results do not belong to its experiment")
        run.started, run.diverged = True, saved.diverged
        run.recording.resume(saved.step, saved.tail_from)
        run.watched.resume(saved.step, 0)
        # Replicates are built last, so that a file which only claims them is refused at once.
        replicates = saved.experiment.replicates
        state = {key: np.empty((replicates, *one.shape[1:]), one.dtype) for key, one in example.state().items()}
        for key, array in (_recorded(run) | {f"state/{key}": array for key, array in state.items()}).items():
            fill_array(array, archive, f"{folder}/{key}.npy")
        run.restore(saved.step * run.parts + saved.part, state)
        run.check_state()
    return run
