"""What a model from outside goes through to join the catalogue: checks, and wrappers that contain its faults."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from functools import wraps
from typing import Any

from workbench.core.compiling import Kernel
from workbench.core.errors import InputError
from workbench.core.models import DataSet, Evolver, Landscape, Model, Player, Predictor, World
from workbench.core.offers import Need, Offer
from workbench.core.outside.blame import PLUGIN_FILES, PluginError, described, is_foreign, place_of
from workbench.core.seats import Seating
from workbench.core.views import Label, Listing, Scene, View

KINDS = Player, Evolver, Predictor, World, Landscape, DataSet
BUILDERS = "build", "policy", "predictor"
RESERVED = {"type", "seats", "role", "id", "title", "values", "defaults"}


@dataclass(frozen=True)
class Visitor:
    """A kernel that such a model has built."""

    model: Model
    kernel: Kernel
    seating: Seating | None


_visitors: ContextVar[list[Visitor]] = ContextVar("visitors")


@contextmanager
def visitors() -> Iterator[list[Visitor]]:
    """Collects those that are built inside."""
    token = _visitors.set([])
    try:
        yield _visitors.get()
    finally:
        _visitors.reset(token)


def admit(model: type[Model]) -> None:
    """Refuse a model that would trip up the lists and panels, which try every model at its defaults."""
    contain(model)
    try:
        _check(model)
    except Exception as error:
        raise PluginError(described(error, place_of(model))) from error


def _check(model: Any) -> None:
    if not issubclass(model, KINDS):
        raise InputError(f"a model derives from one of {', '.join(kind.__name__ for kind in KINDS)}")
    if not isinstance(name := vars(model).get("id"), str) or not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,79}", name):
        raise InputError('it needs an id of small letters, digits and hyphens, such as id = "my-rule"')
    model.title = str(vars(model).get("title") or name.replace("-", " ").capitalize())[:100]
    if taken := RESERVED & model.parameters().keys():
        raise InputError(f"a parameter cannot be called '{min(taken)}'")
    needs = getattr(model, "needs", ())
    if not isinstance(needs, tuple | list) or not all(isinstance(need, Need) for need in needs):
        raise InputError("needs must be a tuple of needs, such as (CHOICE,)")
    made = model()
    if isinstance(made, World):
        offers = made.offers()
        if not isinstance(offers, tuple | list) or not offers or not all(isinstance(each, Offer) for each in offers):
            raise InputError("offers must return a list with an Offer for each seat")
    elif isinstance(made, Landscape):
        made.genome()


def contain(model: type[Model]) -> None:
    """Make a model's public methods raise only InputError, with the place, and note the kernels that it builds."""
    for name, method in inspect.getmembers_static(model, inspect.isfunction):
        if not name.startswith("_") and not hasattr(method, "contained"):
            if is_foreign(method):
                PLUGIN_FILES.add(method.__code__.co_filename)
            if is_foreign(method) or name in BUILDERS:
                setattr(model, name, _contained(name, method))


def _contained(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(model: Model, *args: Any, **keywords: Any) -> Any:
        try:
            result = method(model, *args, **keywords)
            if name == "views":
                return [_harmless(view) for view in result]
        except InputError:
            raise
        except Exception as error:
            fault = described(error, f"{place_of(type(model))}: {name}")
            if name == "views":
                return [Listing(f"{model.title}: its views failed", ["Cause"], lambda: _lines(fault), rank=1)]
            raise PluginError(fault) from error
        if name in BUILDERS:
            _note(Visitor(model, result, next((arg for arg in args if isinstance(arg, Seating)), None)), method)
        return result

    call.contained = True  # type: ignore[attr-defined]
    return call


def _note(visitor: Visitor, builder: Callable[..., Any]) -> None:
    wanted = ("step",) if isinstance(visitor.model, World) else ("act", "learn") if visitor.seating else ()
    if not all(hasattr(visitor.kernel, name) for name in wanted):
        raise PluginError(f"{place_of(builder)}: {builder.__name__} must return a kernel with {' and '.join(wanted)}")
    _visitors.get([]).append(visitor)


def _lines(text: str) -> list[list[str]]:
    return [[line] for line in textwrap.wrap(text, 50)]


def _harmless(view: Any) -> Any:
    """A view that shows what went wrong, where its drawing fails."""
    if not isinstance(view, View):
        raise TypeError("it must return a list of views")
    if not isinstance(view, Scene | Listing):
        return view

    def draw() -> Any:
        try:
            return list(view.draw())
        except Exception as error:
            if isinstance(view, Listing):
                return [line + [""] * (len(view.headings) - 1) for line in _lines(described(error))]
            middle = sum(view.x) / 2, sum(view.y) / 2
            return [Label(middle, described(error), "bad", room=abs(view.x[1] - view.x[0]))]

    safe = copy(view)
    safe.draw = draw
    return safe
