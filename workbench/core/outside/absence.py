"""Stands in for the models of a saved experiment whose plug-in is missing, so that its results can be shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from workbench.core.models import Environment, Learner
from workbench.core.parameters import Parameter
from workbench.core.store import Store


@dataclass(frozen=True)
class Absence:
    reason: str
    """What is missing, and so why nothing can be run."""
    titles: Mapping[str, str]
    """Of the experiment's models, by id."""
    assemble: Callable[[Store], Any] | None = None
    """For a saved run: makes a loop that holds its state and describes its curves."""
    record: Any = None
    """What the file said of it, to be saved again."""

    def model(self, kind: str, name: str) -> Any:
        return _placeholder(kind, name, self.titles.get(name, name))


class _AnyParameters(dict[str, Parameter[Any]]):
    """None is listed, but one that an edit or a variant names has a label."""

    def __missing__(self, name: str) -> Parameter[Any]:
        return Parameter(None, label=name.replace("_", " ").capitalize(), help="")


@lru_cache
def _placeholder(kind: str, name: str, title: str) -> type:
    def take_any_values(self: Any, /, **given: Any) -> None:
        self.defaults = self.values = given

    base = Environment if kind == "environment" else Learner
    members = {"id": name, "title": title, "__init__": take_any_values, "parameters": staticmethod(_AnyParameters)}
    return type("Absent", (base,), members)
