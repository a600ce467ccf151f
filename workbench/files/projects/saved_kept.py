"""A kept run, as a project holds it: a record in the manifest, and a folder of three arrays."""

import zipfile
from typing import Annotated

import numpy as np
from pydantic import Field

from workbench.core.compiling import Array
from workbench.core.errors import InputError, located, quoted
from workbench.core.experiment import Experiment
from workbench.core.record import Name, Record
from workbench.core.store import MOST_SERIES
from workbench.engine.editing import survey
from workbench.engine.results.kept import MOST_FAINT, MOST_KEPT, Kept, within_limits
from workbench.engine.results.outcome import Outcome, replicates_held
from workbench.engine.results.outline import POINTS
from workbench.engine.results.recording import Band
from workbench.files.projects.saved_arrays import fill_array, write_array
from workbench.files.projects.saved_likeness import Likeness, Listed, likeness, needs_plugins, obstacle, stood_in_for

LARGEST = 1e42
"""Series are float32, so no mean or interval of theirs reaches this."""


class SavedBand(Record):
    names: list[str] = Field(max_length=MOST_SERIES)
    window: int = Field(ge=1, le=2**62)


class SavedKept(Record):
    name: Name
    variant: str = Field(max_length=200)
    faint: bool
    diverged: bool
    experiment: Experiment
    series: SavedBand
    watched: SavedBand
    likeness: Likeness | None = None


SavedKeptRuns = Annotated[list[SavedKept], Field(max_length=MOST_KEPT + MOST_FAINT)]


def write_kept(archive: zipfile.ZipFile, folder: str, kept: list[Kept]) -> list[SavedKept]:
    return [_write(archive, f"{folder}/kept/{k}", each) for k, each in enumerate(kept)]


def _write(archive: zipfile.ZipFile, folder: str, kept: Kept) -> SavedKept:
    arrays = [kept.outcome.values, *(np.stack([band.mean, band.low, band.high]) for band in kept.bands)]
    for name, array in zip(("outcome", "series", "watched"), arrays, strict=True):
        write_array(np.where(np.isinf(array), np.nan, array).astype(np.float64), archive, f"{folder}/{name}.npy")
    series, watched = (SavedBand(names=list(band.names), window=band.window) for band in kept.bands)
    return SavedKept(
        name=kept.name,
        variant=kept.variant,
        faint=kept.faint,
        diverged=kept.outcome.diverged,
        experiment=kept.experiment.spelled_out(),
        series=series,
        watched=watched,
        likeness=likeness(kept.experiment) if needs_plugins(kept.experiment) else None,
    )


def read_kept(archive: zipfile.ZipFile, folder: str, saved: list[SavedKept]) -> list[Kept]:
    return within_limits([_read(archive, f"{folder}/kept/{k}", each) for k, each in enumerate(saved)])


def _read(archive: zipfile.ZipFile, folder: str, saved: SavedKept) -> Kept:
    experiment, names = saved.experiment, saved.series.names
    listed = Listed(names, {}, saved.watched.names)
    if saved.likeness and (why := obstacle(experiment, saved.likeness, listed)):
        experiment = stood_in_for(experiment, saved.likeness, listed, why)
    with located(f"is damaged: kept run {quoted(saved.name)}"):
        store = survey(experiment).store
        if experiment.variants or (names, saved.watched.names) != (store.sheet.names, store.single.names):
            raise InputError("its results do not belong to its experiment")
        shape = len(names), replicates_held(len(names), experiment.replicates)
        values = _numbers(archive, f"{folder}/outcome.npy", shape)
        series = _band(archive, f"{folder}/series.npy", saved.series, experiment.steps)
        watched = _band(archive, f"{folder}/watched.npy", saved.watched, experiment.steps)
    outcome = Outcome(saved.name, experiment, names, values, saved.diverged)
    return Kept(outcome, (series, watched), saved.variant, saved.faint)


def _band(archive: zipfile.ZipFile, name: str, saved: SavedBand, steps: int) -> Band:
    rows = -(-steps // saved.window) if saved.names else 0
    if rows > POINTS:
        raise InputError(f"a curve has {rows:,} points, and the limit is {POINTS}")
    mean, low, high = _numbers(archive, name, (3, rows, len(saved.names)))
    return Band(saved.names, np.minimum((np.arange(rows) + 1) * saved.window, steps), mean, low, high, saved.window)


def _numbers(archive: zipfile.ZipFile, name: str, shape: tuple[int, ...]) -> Array:
    fill_array(array := np.empty(shape), archive, name)
    if (np.abs(array) > LARGEST).any():
        raise InputError(f"{name} holds impossible values")
    return array
