"""What a sweep runs. Its points are numbered, with the last axis changing fastest, and are made one at a time."""

import hashlib
import json
import math
import sys
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Self

import pydantic

from workbench.core import catalogue
from workbench.core.errors import InputError, quoted
from workbench.core.experiment import Edit, Entry, Experiment, broadest_first, flattened
from workbench.core.outside.blame import is_foreign
from workbench.core.record import Prose, Record
from workbench.engine.sweeping.axes import MOST_RUNS, Axis

MOST_AXES = 12
Place = Sequence[int]
"""A position on each axis."""


class Grid(Record):
    experiment: Experiment
    set: dict[str, Any] = {}
    """Values that are the same at every point."""
    axes: list[Axis]
    series: dict[str, Prose] = {}
    """What the experiment's plots call their series, the headline first."""
    plugins: dict[str, Prose] = {}
    """The id of each model from a plug-in's file, with a hash of that file, so that an edit makes it another sweep."""
    release: Prose = ""
    """That of the program that began it. Another may give other results, which must not be mixed with these."""

    @pydantic.model_validator(mode="after")
    def _within_limits(self) -> Self:
        if not 1 <= len(self.axes) <= MOST_AXES:
            raise InputError(f"a sweep varies 1 to {MOST_AXES} parameters, not {len(self.axes)}")
        if self.count > MOST_RUNS:
            raise InputError(f"a sweep may have at most {MOST_RUNS:,} runs, not {self.count:,}")
        paths = [*self.set, *(axis.path for axis in self.axes)]
        if twice := [path for path, count in Counter(paths).items() if count > 1]:
            raise InputError(f"{twice[0]}: is given twice; either vary it once, or set it")
        return self

    @property
    def count(self) -> int:
        return math.prod(map(len, self.axes))

    @property
    def strides(self) -> list[int]:
        return [math.prod(map(len, self.axes[k + 1 :])) for k in range(len(self.axes))]

    def place(self, number: int) -> Place:
        return [number // stride % len(axis) for axis, stride in zip(self.axes, self.strides, strict=True)]

    def number(self, place: Place) -> int:
        return sum(k * stride for k, stride in zip(place, self.strides, strict=True))

    def values(self, number: int) -> dict[str, Any]:
        """The varied values of a point, by path."""
        return {axis.path: axis.values[k] for axis, k in zip(self.axes, self.place(number), strict=True)}

    def describe(self, number: int) -> str:
        return ", ".join(map(Axis.equation, self.axes, self.place(number)))

    def settings(self, place: Place) -> dict[str, Any]:
        varied = {path: v for axis, k in zip(self.axes, place, strict=True) for path, v in axis.setting(k).items()}
        return broadest_first(self.set | varied)

    def applied(self, place: Place) -> tuple[Experiment, dict[str, Any]]:
        """A point's experiment, and the settings that made it.

        Where the type of a model varies, a parameter that this type lacks is left out, also from scheduled edits.
        """
        settings = self.settings(place)
        varied = tuple(axis.path.removesuffix(".type") for axis in self.axes if chooses_model(axis.path))
        if not varied:
            return self.experiment.changed(settings), settings
        models = self.experiment.changed({path: v for path, v in settings.items() if chooses_model(path)}).models()

        def known(values: Mapping[str, Any]) -> dict[str, Any]:
            return {path: value for path, value in flattened(values).items() if not lacking(*path.rpartition(".")[::2])}

        def lacking(owner: str, name: str) -> bool:
            changes = owner in models and (owner in varied or owner.partition(".")[0] in varied)
            return changes and name not in Entry.model_fields and name not in models[owner].values

        edits = [Edit(step=edit.step, set=kept) for edit in self.experiment.edits if (kept := known(edit.set))]
        return self.experiment.model_copy(update={"edits": edits}).changed(known(settings)), known(settings)

    def experiment_at(self, number: int) -> Experiment:
        return self.applied(self.place(number))[0]

    def fingerprint(self) -> str:
        """Equal for two grids whose points are the same runs. A table counts by its contents."""
        data = self.model_dump(exclude={"series": True, "axes": {"__all__": {"label", "titles"}}})
        for name in "title", "about", "pace", "views", "expected":
            del data["experiment"][name]
        return hashlib.sha256(json.dumps(data, sort_keys=True, default=lambda table: table.digest).encode()).hexdigest()


def this_release() -> str:
    try:
        return version("learning-workbench")
    except PackageNotFoundError:
        return "not installed"


def check_release(grid: Grid) -> None:
    if grid.release != this_release():
        raise InputError(
            f"This sweep cannot go on: release {quoted(grid.release)} of Learning Workbench began it, and this is "
            f"{quoted(this_release())}, whose results may differ. Finish it with that release, or begin a new sweep."
        )


def plugin_hashes(ids: Collection[str]) -> dict[str, str]:
    known = {**catalogue.learners(), **catalogue.environments()}
    plugged = [name for name in ids if name in known and is_foreign(known[name]) and name not in catalogue.registered()]
    files = {name: Path(str(sys.modules[known[name].__module__].__file__)) for name in plugged}
    return {name: hashlib.sha256(file.read_text("latin-1").encode()).hexdigest()[:16] for name, file in files.items()}


def chooses_model(path: str) -> bool:
    return path in ("environment", "learners") or path.endswith(".type") or path.rpartition(".")[0] == "learners"
