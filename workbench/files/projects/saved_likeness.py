"""What a project notes of a run that needs plug-ins, so that its results can be shown and saved without them."""

from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from workbench.core import catalogue
from workbench.core.echoes import Echo
from workbench.core.errors import InputError
from workbench.core.experiment import MOST_ENTRIES, Experiment
from workbench.core.outside.absence import Absence
from workbench.core.record import Record
from workbench.core.store import MOST_SERIES, Slot, Store
from workbench.core.views import Curves, Level, View
from workbench.engine.batch import Batch
from workbench.engine.editing import survey
from workbench.engine.loops import Loop

MOST_VIEWS, MOST_ARRAYS, MOST_LEVELS, LONGEST = 100, 10_000, 20, 300
Words = Annotated[str, Field(max_length=LONGEST)]
Length = Annotated[int, Field(ge=0, lt=2**31)]


class Needed(Record):
    kind: Literal["environment", "learner"]
    title: Words
    source: Words
    """The name of its file or its package. Empty for a built-in model."""


class SavedLevel(Record):
    value: float
    label: Words


class SavedCurves(Record):
    title: Words
    lines: dict[str, Words] = Field(max_length=MOST_SERIES)
    axis: Words
    span: list[float] | None = Field(min_length=2, max_length=2)
    levels: list[SavedLevel] = Field(max_length=MOST_LEVELS)
    log: bool
    rank: int


class SavedArray(Record):
    type: str = Field(pattern=r"^(bool|u?int(8|16|32|64)|float(16|32|64)|complex(64|128))$")
    shape: list[Length] = Field(max_length=16)
    """For one replicate."""


class Likeness(Record):
    models: dict[Words, Needed] = Field(max_length=MOST_ENTRIES + 1)
    step_name: Words
    part_name: Words
    parts: int = Field(ge=1, lt=2**40)
    curves: list[SavedCurves] = Field(max_length=MOST_VIEWS)
    state: dict[Words, SavedArray] = Field(max_length=MOST_ARRAYS)


class Listed(NamedTuple):
    """The series that a run records."""

    series: list[str]
    echoes: dict[str, Echo]
    watched: list[str]

    @classmethod
    def of(cls, batch: Batch) -> "Listed":
        return cls(batch.store.sheet.names, batch.store.sheet.echoes, batch.store.single.names)


def needs_plugins(experiment: Experiment) -> bool:
    return bool(experiment.absence) or any(catalogue.source(type(model)) for model in experiment.models().values())


def likeness(experiment: Experiment) -> Likeness:
    """Of an experiment without variants."""
    if experiment.absence:
        return experiment.absence.record
    batch = Batch(experiment)
    models = {
        model.id: Needed(
            kind="environment" if path == "environment" else "learner",
            title=model.title,
            source=catalogue.source(type(model))[:LONGEST],
        )
        for path, model in experiment.models().items()
    }
    curves = [_saved(view) for view in batch.loop.views() if isinstance(view, Curves)][:MOST_VIEWS]
    names = {"step_name": batch.loop.step_name, "part_name": batch.loop.part_name}
    return Likeness(models=models, parts=batch.loop.parts, curves=curves, state=_state(batch), **names)


def _state(batch: Batch) -> dict[str, SavedArray]:
    return {name: SavedArray(type=each.dtype.name, shape=list(each.shape[1:])) for name, each in batch.state().items()}


def _saved(view: Curves) -> SavedCurves:
    def short(text: object) -> str:
        return str(text)[:LONGEST]

    levels = [
        SavedLevel(value=float(each.value), label=short(each.label)) for each in view.levels if np.isfinite(each.value)
    ]
    return SavedCurves(
        title=short(view.title),
        lines={name: short(label) for name, label in view.lines.items()},
        axis=short(view.axis),
        span=list(map(float, view.span)) if view.span and np.isfinite(view.span).all() else None,
        levels=levels[:MOST_LEVELS],
        log=bool(view.log),
        rank=int(view.rank),
    )


def obstacle(experiment: Experiment, saved: Likeness | None, listed: Listed) -> str:
    """Why a saved run cannot be taken up with the plug-ins that are here. Empty if it can."""
    if not saved or not (needed := {name: each for name, each in saved.models.items() if each.source}):
        return ""

    def named(ids: Any) -> str:
        return " and ".join(f"{needed[name].title} ('{name}', from {needed[name].source})" for name in ids)

    known: dict[str, Any] = {"environment": catalogue.environments(), "learner": catalogue.learners()}
    if missing := [name for name, each in needed.items() if name not in known[each.kind]]:
        lack = (
            f"the plug-in {named(missing)}, which is"
            if len(missing) == 1
            else f"the plug-ins {named(missing)}, which are"
        )
        return f"This experiment needs {lack} missing, so its saved results can be shown but not continued."
    try:
        batch = survey(experiment)
        now = batch.store.sheet.names, batch.store.single.names, batch.loop.parts, _state(batch)
        if now == (listed.series, listed.watched, saved.parts, saved.state):
            return ""
        cause = "its state or its series differ"
    except InputError as error:
        cause = str(error).rstrip(".")
    return f"{named(needed)} no longer fits this run ({cause}), so the saved results can be shown but not continued."


def stood_in_for(experiment: Experiment, saved: Likeness, listed: Listed, why: str) -> Experiment:
    """The experiment with the likeness in place of its models."""
    titles = {name: each.title for name, each in saved.models.items()}
    return experiment.with_absence(Absence(why, titles, partial(_assemble, saved, listed), saved))


def _assemble(saved: Likeness, listed: Listed, store: Store) -> Loop:
    series, echoes, watched = listed
    if not echoes.keys() <= {*series} or not {each.of for each in echoes.values()} <= {*series} - echoes.keys():
        raise InputError("is damaged: one of its series repeats another that it lacks")
    store.series(*series)
    store.sheet.echoes = echoes
    store.watched(*watched)
    for name, array in saved.state.items():
        values = store.scratch((len(store.replicates), *array.shape), array.type)
        store.slots.setdefault(name, Slot(values, values.shape, 0, None, None))

    def views() -> list[View]:
        recorded = {*series, *watched}
        shown = [each for each in saved.curves if each.lines and each.lines.keys() <= recorded]
        described: list[View] = [
            Curves(
                each.title,
                each.lines,
                each.axis,
                (each.span[0], each.span[1]) if each.span else None,
                [Level(level.value, level.label) for level in each.levels],
                each.log,
                rank=each.rank,
            )
            for each in shown
        ]
        return described or [Curves("Series", {name: name for name in series[:12]}, "Value")]

    return Loop((), saved.parts, saved.step_name, saved.part_name, views)
