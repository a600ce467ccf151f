"""From an experiment and the values to try to a checked grid, with the names that its plots need."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench.core.errors import InputError, located
from workbench.core.experiment import Experiment
from workbench.core.parameters import Integer, Integers, Parameter
from workbench.core.views import Bars, Curves
from workbench.engine.batch import Batch
from workbench.engine.sweeping.axes import Axis, Range
from workbench.engine.sweeping.checking import MOST_MODELS, check_grid, parameter_at
from workbench.engine.sweeping.grid import Grid, chooses_model, plugin_hashes, this_release

WHOLE_SETTINGS = ("seed", "steps", "replicates", "seats")
Values = list[Any] | Range


def make_grid(
    experiment: Experiment,
    varied: Mapping[str, Values],
    fixed: Mapping[str, Any] | None = None,
    meaning: Callable[[dict[str, Any]], dict[str, Any]] = dict,
) -> Grid:
    """`meaning` reads any file that a setting names."""
    axes = []
    for path, values in varied.items():
        with located(path):
            listed = values if isinstance(values, list) else []
            given = [{path: value} for value in listed]
            meant = [meaning(each) for each in given]
            if meanings := [] if meant == given else meant:  # A project holds no path of its author's machine.
                values = [Path(v).name if isinstance(v, str) and Path(v).is_absolute() else v for v in listed]
            axes.append(Axis.read({"path": path, "label": path, "values": values, "meanings": meanings}))
    experiment = experiment.model_copy(update={"expected": None})
    grid = Grid.read({"experiment": experiment, "set": dict(fixed or {}), "axes": axes, "release": this_release()})
    line_ups = _line_ups(grid)
    grid = grid.model_copy(update={"axes": [_suited(axis, grid, line_ups) for axis in axes]})
    series = _series_names(check_grid(grid))
    ids = sorted({model.id for each in line_ups for model in each.models().values()})
    return grid.model_copy(update={"series": series, "plugins": plugin_hashes(ids)})


def _line_ups(grid: Grid) -> list[Experiment]:
    """The experiment with each of the models that the grid chooses."""
    fixed = {path: value for path, value in grid.set.items() if chooses_model(path)}
    chosen = [axis.setting(k) for axis in grid.axes if chooses_model(axis.path) for k in axis.spread(MOST_MODELS)]
    line_ups = []
    for setting in chosen or [{}]:
        with suppress(InputError):  # The check of the grid reports it.
            (experiment := grid.experiment.changed(fixed | setting)).models()
            line_ups.append(experiment)
    return line_ups


def _suited(axis: Axis, grid: Grid, line_ups: list[Experiment]) -> Axis:
    """With its names, and with a range rounded where the parameter takes whole numbers."""
    parameter = next(filter(None, (parameter_at(each, axis.path) for each in line_ups)), None)
    values = axis.values
    whole = isinstance(parameter, Integer | Integers) or axis.path.rpartition(".")[2] in WHOLE_SETTINGS
    if whole and isinstance(values, Range) and not values.whole:
        with located(axis.path):
            values = list(dict.fromkeys(map(round, values.listed())))
    owner = axis.path.removesuffix(".type")
    models = [each.models().get(owner) for each in line_ups if owner != axis.path]
    titles = {model.id: model.title for model in models if model}
    return axis.model_copy(
        update={"values": values, "label": label(grid.experiment, axis.path, parameter), "titles": titles}
    )


def label(experiment: Experiment, path: str, parameter: Parameter[Any] | None) -> str:
    """What to call a path. Of several learners, it says whose it is."""
    owner, _, name = path.removesuffix(".type").partition(".")
    number, _, name = name.partition(".") if owner == "learners" else ("", "", name)
    whose = f"learner {int(number) + 1}" if number.isdecimal() and len(experiment.learners) > 1 else ""
    if chooses_model(path):
        return (whose or owner.removesuffix("s" * bool(number))).capitalize()
    text = f"{parameter.label} {parameter.symbol}".strip() if parameter else (name or owner).capitalize()
    return (f"{text} of {whose}" if whose else text)[:200] or path


def _series_names(experiment: Experiment) -> dict[str, str]:
    batch, names = Batch(experiment), dict[str, str]()
    for view in sorted(batch.loop.views(), key=lambda view: view.rank):
        if isinstance(view, Curves | Bars):
            for name, line in view.lines.items():
                if name in batch.store.sheet.names:
                    names.setdefault(name, f"{view.axis}: {line}" if len(view.lines) > 1 else view.axis)
    return names
