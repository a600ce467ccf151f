"""Checks an experiment and its edits before anything runs."""

from collections.abc import Mapping
from typing import Any

from workbench.core.errors import InputError, located
from workbench.core.experiment import Experiment
from workbench.core.store import check_size
from workbench.engine.batch import Batch
from workbench.engine.packing import layout


class NeedsRestart(InputError):
    """The values are good, but cannot be taken up in the middle of a run."""


def form(batch: Batch) -> object:
    """What a live edit must leave alone, because the machine code, the recording and the state are made for it."""
    shapes = {name: (slot.values.shape, slot.values.dtype) for name, slot in batch.slots.items()}
    kernels = tuple(kernel for _, kernel, *_ in batch.pieces())
    return layout(kernels), batch.loop.parts, batch.store.sheet.names, batch.store.single.names, shapes


def edited(experiment: Experiment, values: Mapping[str, Any], old_form: object = None) -> Experiment:
    """The experiment after a live edit."""
    if experiment.absence:
        raise InputError(experiment.absence.reason)
    changed = experiment.changed(values)
    try:
        experiment.check_live(values)
    except InputError as error:
        changed.models()
        raise NeedsRestart(error) from None
    if form(Batch(changed)) != (old_form or form(Batch(experiment))):
        raise NeedsRestart(f"{', '.join(values)}: this change alters the shape of the model, so it needs a restart")
    return changed


def survey(experiment: Experiment) -> Batch:
    """Check an experiment without variants, and its edits, by building one replicate of it."""
    batch, current = Batch(experiment), experiment.model_copy(update={"edits": []})
    check_size(sum(batch.store.sizes) * experiment.replicates)
    if batch.loop.chairs and experiment.replicates > 1:
        raise InputError(f"replicates: a person plays 1 replicate, not {experiment.replicates:,}")
    if experiment.absence:
        return batch
    first_form = experiment.edits and form(batch)
    for number, edit in sorted(enumerate(experiment.edits), key=lambda pair: pair[1].step):
        with located(f"edits.{number}"):
            current = edited(current, edit.set, first_form)
    return batch
