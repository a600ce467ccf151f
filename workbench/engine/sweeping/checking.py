"""Refuses a grid with a value that cannot run, without going through its points.

A value is impossible if it works beside none of the other axes' values that are tried. One that only clashes with some
of them, as an elite of 10 does with a population of 5, is left to fail at those points.
"""

from collections.abc import Iterator
from itertools import chain, islice, product

from workbench.core.errors import InputError, quoted
from workbench.core.experiment import Experiment
from workbench.core.parameters import Parameter
from workbench.engine.editing import survey
from workbench.engine.seating.seat_taking import people
from workbench.engine.sweeping.axes import Range
from workbench.engine.sweeping.grid import Grid, Place, check_release, chooses_model, plugin_hashes

BUILT_VALUES, MOST_MODELS, MOST_TRIES = 16, 100, 300


def check_grid(grid: Grid) -> Experiment:
    """It gives the experiment of a point that works."""
    check_release(grid)
    here = plugin_hashes(grid.plugins)
    if others := [name for name, code in grid.plugins.items() if here.get(name) != code]:
        raise InputError(f"This sweep cannot go on: the plug-in {quoted(others[0])} is missing, or has changed.")
    for a, axis in enumerate(grid.axes):
        for k in axis.spread(len(axis) if chooses_model(axis.path) else BUILT_VALUES):
            working = _working(grid, list(axis.setting(k)), {a: k})
        parameter = parameter_at(working, axis.path)
        if not isinstance(axis.values, Range) and len(axis) > BUILT_VALUES:
            for k, value in enumerate(axis.values):
                if not _accepts(parameter, working, axis.path, value):
                    _working(grid, list(axis.setting(k)), {a: k})
    for path in grid.set:
        _working(grid, [path], {})
    return _working(grid, [], {})


def parameter_at(experiment: Experiment, path: str) -> Parameter[object] | None:
    owner, _, name = path.rpartition(".")
    model = experiment.models().get(owner)
    return model.parameters().get(name) if model else None


def _accepts(parameter: Parameter[object] | None, experiment: Experiment, path: str, value: object) -> bool:
    """A check that builds nothing, and so is quick enough for every value of a long list."""
    try:
        parameter.check(value) if parameter else experiment.changed({path: value})
    except InputError:
        return False
    return True


def _working(grid: Grid, paths: list[str], fixed: dict[int, int]) -> Experiment:
    """The experiment of some point that uses `paths`, and has the `fixed` positions on some axes."""
    failures = []
    for place in islice(_places(grid, fixed), MOST_TRIES):
        try:
            experiment, used = grid.applied(place)
            if not paths or used.keys() & set(paths) or any(map(chooses_model, paths)):
                if people(experiment):
                    raise InputError(
                        "a person plays here, so it cannot be swept; leave the seat, or choose another variant"
                    )
                survey(experiment)
                return experiment
        except InputError as error:
            failures.append(error)
    if failures:
        raise failures[0]
    experiment = grid.experiment.changed(grid.settings(next(_places(grid, fixed))))
    survey(experiment)  # No type has the parameter, and this says so.
    return experiment


def _places(grid: Grid, fixed: dict[int, int]) -> Iterator[Place]:
    """The first point, then those that differ from it on one axis, then the corners."""
    choices = [
        [fixed[a]] if a in fixed else axis.spread(MOST_MODELS if chooses_model(axis.path) else BUILT_VALUES)
        for a, axis in enumerate(grid.axes)
    ]
    first = [each[0] for each in choices]
    beside = ([*first[:a], k, *first[a + 1 :]] for a, each in enumerate(choices) for k in reversed(each[1:]))
    return chain([first], beside, product(*(dict.fromkeys([each[-1], each[0]]) for each in choices)))
