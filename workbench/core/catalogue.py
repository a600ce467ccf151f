"""Every learner and environment, found by looking through their folders."""

import importlib
import pkgutil
from functools import cache
from typing import TypeVar

from workbench.core.models import Environment, Learner, Model

M = TypeVar("M", bound=Model)


@cache
def learners() -> dict[str, type[Learner]]:
    return {name: model for name, model in _find("workbench.learners", Learner).items() if name not in guests()}


@cache
def guests() -> dict[str, type[Learner]]:
    """Learners that an experiment may name, but that no list offers: a person, and an evolved champion."""
    return _find("workbench.learners.guests", Learner)


@cache
def environments() -> dict[str, type[Environment]]:
    return _find("workbench.environments", Environment)


def family(model: type[Model]) -> str:
    """The name of the folder that holds a model."""
    return model.__module__.rpartition(".")[0].rpartition(".")[2]


def _find(package: str, kind: type[M]) -> dict[str, type[M]]:
    found: dict[str, type[M]] = {}
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        for model in vars(importlib.import_module(module.name)).values():
            declared = isinstance(model, type) and issubclass(model, kind) and "id" in vars(model)
            if declared and found.setdefault(model.id, model) is not model:
                raise TypeError(f"two models have the id '{model.id}'")
    return found
