"""Every learner and environment: the built-in ones, found by looking through their folders, and plug-ins."""

import importlib
import pkgutil
import threading
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from workbench.core.models import Environment, Learner, Model
from workbench.core.outside import plugins
from workbench.core.outside.admission import admit, contain
from workbench.core.outside.blame import PluginError, is_foreign, place_of, tell_once

M = TypeVar("M", bound=Model)


@dataclass
class _Added:
    texts: dict[Path, bytes | None] | None = None
    """The plug-in files as they were loaded. None until then."""
    loaded: list[plugins.Plugin] = field(default_factory=list)
    models: dict[str, type[Model]] = field(default_factory=dict)
    registered: dict[str, type[Model]] = field(default_factory=dict)
    loading: bool = False


_added, _lock = _Added(), threading.RLock()


def learners() -> dict[str, type[Learner]]:
    own = _find("workbench.learners", Learner)
    return {name: model for name, model in own.items() if name not in guests()} | _plugged_in(Learner)


def guests() -> dict[str, type[Learner]]:
    """Learners that an experiment may name, but that no list offers: a person, and an evolved champion."""
    return _find("workbench.learners.guests", Learner)


def environments() -> dict[str, type[Environment]]:
    return _find("workbench.environments", Environment) | _plugged_in(Environment)


def family(model: type[Model]) -> str:
    """The name of the folder that holds a model."""
    return "plug-ins" if is_foreign(model) else model.__module__.rpartition(".")[0].rpartition(".")[2]


def source(model: type[Model]) -> str:
    """The name of the file or the package that a model needs. Empty if it needs none."""
    if not is_foreign(model):
        return getattr(model, "requires", "")
    return next((plugin.name for plugin in loaded() if model in plugin.models), "a script")


def registered() -> list[str]:
    """The ids of the models from this process's own script, which no other process knows."""
    return list(_added.registered)


def loaded() -> list[plugins.Plugin]:
    """The plug-ins, those that failed included."""
    with _lock:
        if _added.texts is None:
            reload()
        return _added.loaded


def is_stale() -> bool:
    """Whether a plug-in file has come, gone or changed since they were loaded."""
    return _added.texts is not None and _added.texts != plugins.texts()


def refresh() -> None:
    if is_stale():
        reload()


def reload() -> None:
    """Load the plug-ins afresh. A run that uses one must not go on afterwards."""
    with _lock:
        _added.texts, _added.loaded, _added.models, _added.loading = plugins.texts(), [], {}, True
        taken = _own_ids()
        try:
            for plugin in plugins.load(_added.texts, taken):
                _added.loaded.append(plugin)
                _added.models |= {model.id: model for model in plugin.models}
                taken.update(_added.models)
                for problem in plugin.problems:
                    tell_once(f"A plug-in failed to load. {problem}")
        finally:
            _added.loading = False


def register(model: type[M]) -> type[M]:
    """Add a model that a script or a notebook defines. It takes the place of an earlier one with its id."""
    with _lock:
        if not _added.loading:  # A plug-in file's models join anyway.
            admit(model)
            if model.id in _own_ids():
                raise PluginError(f"{place_of(model)}: a built-in model already has the id '{model.id}'")
            _added.registered[model.id] = model
    return model


def _own_ids() -> set[str]:
    return {*_find("workbench.learners", Learner), *_find("workbench.environments", Environment)}


def _plugged_in(kind: type[M]) -> dict[str, type[M]]:
    with _lock:
        loaded()
        return {name: model for name, model in (_added.models | _added.registered).items() if issubclass(model, kind)}


@cache
def _find(package: str, kind: Any) -> dict[str, Any]:
    """A model that `requires` another package joins only if that is installed, and is treated like a plug-in."""
    found: dict[str, Any] = {}
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        for model in vars(importlib.import_module(module.name)).values():
            if not (isinstance(model, type) and issubclass(model, kind) and "id" in vars(model)):
                continue
            if required := getattr(model, "requires", ""):
                if not find_spec(required):
                    continue
                contain(model)
            if found.setdefault(vars(model)["id"], model) is not model:
                raise TypeError(f"two models have the id '{vars(model)['id']}'")
    return found
