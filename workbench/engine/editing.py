"""Checks an experiment and its edits before anything runs."""

from collections.abc import Iterable, Mapping
from typing import Any

from workbench.core.errors import InputError, located
from workbench.core.experiment import Edit, Experiment, flattened
from workbench.core.parameters import Parameter
from workbench.engine.batch import Batch
from workbench.engine.compiling.packing import layout

MOST_RUN_BYTES = 2**33
"""The most memory for all the replicates of a run. The store has a limit for each one."""
SERIES_BYTES = 64
"""The least that recording takes for one series of one replicate."""
BUILT_EDITS = 20
"""The drag of a slider logs thousands of edits. Models are built for about so many before the run."""


class NeedsRestart(InputError):
    """The values are good, but cannot be taken up in the middle of a run."""


def form(batch: Batch) -> object:
    """What a live edit must leave alone, because the machine code, the recording and the state are made for it."""
    shapes = {name: (slot.values.shape, slot.values.dtype) for name, slot in batch.slots.items()}
    kernels, sheet = tuple(kernel for _, kernel, *_ in batch.pieces()), batch.store.sheet
    return layout(kernels), batch.loop.parts, sheet.names, sheet.echoes, batch.store.single.names, shapes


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
    _check_form(changed, values, old_form or form(Batch(experiment)))
    return changed


def applied(experiment: Experiment, edits: Iterable[Edit], example: Batch) -> Experiment:
    """The experiment after edits that have come due. They must suit the machine code, which is that of `example`."""
    changed = experiment.changed(values := merged_values(edits))
    if not experiment.absence:
        _check_form(changed, values, form(example))
    return changed


def _check_form(changed: Experiment, values: Mapping[str, Any], old_form: object) -> None:
    if form(Batch(changed)) != old_form:
        raise NeedsRestart(f"{', '.join(values)}: this change alters the shape of the model, so it needs a restart")


def merged_values(edits: Iterable[Edit]) -> dict[str, Any]:
    """The last value of each path, in the order in which those were given."""
    merged: dict[str, Any] = {}
    for edit in edits:
        for path, value in flattened(edit.set).items():
            merged.pop(path, None)
            merged[path] = value
    return merged


def footprint(example: Batch, replicates: int) -> int:
    """The bytes that a run needs, given one replicate of it."""
    return (sum(example.store.sizes) + SERIES_BYTES * len(example.store.sheet.names)) * replicates


def survey(experiment: Experiment) -> Batch:
    """Check an experiment without variants, and its edits, by building one replicate of it."""
    batch = Batch(experiment)
    if (size := footprint(batch, experiment.replicates)) > MOST_RUN_BYTES:
        raise InputError(
            f"this run needs at least {size / 2**20:,.0f} MB of memory, and the limit is {MOST_RUN_BYTES // 2**20:,} "
            f"MB; use at most {MOST_RUN_BYTES // footprint(batch, 1):,} replicates, or a smaller model"
        )
    if batch.loop.chairs and experiment.replicates > 1:
        raise InputError(f"replicates: a person plays 1 replicate, not {experiment.replicates:,}")
    if experiment.edits and not experiment.absence:
        _check_edits(experiment, form(batch))
    return batch


def _check_edits(experiment: Experiment, first_form: object) -> None:
    """Every value is checked against its parameter. Of many edits, only some are tried on the models as well."""
    current, edits = experiment.model_copy(update={"edits": []}), experiment.edits
    stride, passed = -(-len(edits) // BUILT_EDITS), []
    tried: dict[str, tuple[Parameter[Any], Any]] = {}
    for k, (number, edit) in enumerate(sorted(enumerate(edits), key=lambda pair: pair[1].step), 1 - len(edits)):
        values = flattened(edit.set)
        if k % stride and all(path in tried and _glides(*tried[path], value) for path, value in values.items()):
            passed.append(edit)
            continue
        with located(f"edits.{number}"):
            current = edited(current.changed(merged_values(passed)) if passed else current, values, first_form)
        passed, models = [], current.models()
        for path in values:
            owner, _, name = path.rpartition(".")
            tried[path] = models[owner].parameters()[name], models[owner].values[name]


def _glides(parameter: Parameter[Any], old: Any, new: Any) -> bool:
    try:
        return new is None or parameter.applies_live(old, parameter.check(new))
    except InputError:
        return False
