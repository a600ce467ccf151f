"""The parameters that a fit estimates, each on a scale from 0 to 1."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from workbench.core.errors import InputError, located, unknown
from workbench.core.experiment import Experiment
from workbench.core.parameters import Integer, Number

SHARED = "*"


@dataclass(frozen=True)
class Free:
    path: str
    targets: tuple[str, ...]
    """The paths that take its value."""
    parameter: Number | Integer
    given: float

    def _warped(self, value: float) -> float:
        """Even near 0 and logarithmic far from it, so that a range up to a million can be searched."""
        return math.asinh(value / self._unit)

    @property
    def _unit(self) -> float:
        parameter = self.parameter
        return (parameter.low if parameter.low > 0 else min(0.01, parameter.high / 1e5)) if parameter.log else 1

    def position(self, value: float) -> float:
        low, high = self._warped(self.parameter.low), self._warped(self.parameter.high)
        return (self._warped(value) - low) / (high - low)

    def value(self, position: float) -> float:
        low, high = self.parameter.low, self.parameter.high
        if not 0 < position < 1:
            return low if position <= 0 else high
        value = self._unit * math.sinh((1 - position) * self._warped(low) + position * self._warped(high))
        return round(value) if isinstance(self.parameter, Integer) else min(max(value, low), high)


def estimable(experiment: Experiment, entry: int) -> dict[str, Number | Integer]:
    """A learner's numbers that matter, given its other settings."""
    learner, environment = experiment.make_learners()[entry], experiment.make_environment()
    return {
        name: parameter
        for name, parameter in learner.parameters().items()
        if isinstance(parameter, Number | Integer) and parameter.used(learner, environment)
    }


def free_parameters(experiment: Experiment, paths: Iterable[str], entries: Collection[int]) -> list[Free]:
    """`entries` are the learners whose seats people took."""
    found: list[Free] = []
    for path in paths:
        with located(path):
            free = _free(experiment, path, sorted(entries))
            if any(set(free.targets) & set(other.targets) for other in found):
                raise InputError("is named twice")
        found.append(free)
    return found


def _free(experiment: Experiment, path: str, entries: Sequence[int]) -> Free:
    match path.split("."):
        case ["learners", number, name]:
            learners = experiment.make_learners()
        case _:
            raise InputError("is no learner's parameter; write a path such as learners.0.recency")
    if number not in (SHARED, *map(str, range(len(learners)))):
        raise InputError(f"the learners are numbered from 0 to {len(learners) - 1}, and {SHARED} is all of them")
    if number != SHARED and int(number) not in entries:
        raise InputError("nobody in the data had this learner's role")
    meant = entries if number == SHARED else [int(number)]
    owners = [entry for entry in meant if name in learners[entry].parameters()]
    if not owners:
        raise unknown("parameter", name, dict.fromkeys(key for entry in meant for key in learners[entry].parameters()))
    parameter, given = learners[owners[0]].parameters()[name], learners[owners[0]].values[name]
    if not isinstance(parameter, Number | Integer):
        raise InputError("only a number can be estimated; set this to each of its values in turn, and compare the fits")
    if len({learners[entry].id for entry in owners}) > 1:
        raise InputError("learners of different types cannot share a value; name each one's path")
    targets = tuple(f"learners.{entry}.{name}" for entry in owners)
    if not any(name in estimable(experiment.changed(dict.fromkeys(targets, given)), entry) for entry in owners):
        raise InputError("has no effect, given the learner's other settings")
    return Free(path, targets, parameter, given)


def assigned(free: Sequence[Free], values: Sequence[float]) -> dict[str, float]:
    return {target: value for each, value in zip(free, values, strict=True) for target in each.targets}
