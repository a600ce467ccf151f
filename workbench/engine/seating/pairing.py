"""Which learners fit which environments, and which loop joins them."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.models import Environment, Learner, Player, World
from workbench.core.store import Store
from workbench.engine import loops
from workbench.engine.loops import Join, Loop


@cache
def _joins() -> list[Join]:
    modules = (
        importlib.import_module(f"{loops.__name__}.{each.name}") for each in pkgutil.iter_modules(loops.__path__)
    )
    return [join for module in modules for join in getattr(module, "JOINS", ())]


def _join(learner: Learner, environment: Environment) -> Join | None:
    suited = (
        join for join in _joins() if isinstance(learner, join.learner) and isinstance(environment, join.environment)
    )
    return next(suited, None)


def misfit(learner: Learner, environment: Environment) -> str:
    """Why a learner cannot work in an environment. Empty if it can."""
    working = learner.stand_in(environment)
    if join := _join(working, environment):
        unmet = join.unmet(working, environment)
    else:
        unmet = " or ".join(dict.fromkeys(join.what for join in _joins() if isinstance(working, join.learner)))
    return unmet and f"{learner.title} needs {unmet}, which {environment.title} does not offer"


def fits(learner: type[Learner]) -> list[str]:
    """The ids of the environments that suit a learner, both at their defaults."""
    worlds: dict[str, Any] = catalogue.environments()
    return [name for name, world in worlds.items() if not misfit(learner(), _at_defaults(world))]


@cache
def _at_defaults(environment: Any) -> Environment:
    return environment()


def filling(learner: Learner, environment: Environment) -> dict[str, Any]:
    """The entry by which one learner takes a whole environment."""
    if isinstance(environment, World) and isinstance(learner.stand_in(environment), Player):
        return {"type": learner.id, "seats": len(environment.offers())}
    return {"type": learner.id, "seats": 1}


def assemble(store: Store, experiment: Experiment, environment: Environment | None = None) -> Loop:
    """Build an experiment's models over a store, and join them in their loop. Its environment may be made already."""
    if absence := experiment.absence:
        if not absence.assemble:
            raise InputError(absence.reason)
        return absence.assemble(store)
    environment, entries = environment or experiment.make_environment(), experiment.learners
    learners = [learner.stand_in(environment) for learner in experiment.make_learners()]
    joins = []
    for number, learner in enumerate(learners):
        join = _join(learner, environment)
        # Players are checked against the seats that they take, and not against all.
        if not join or (not isinstance(learner, Player) and misfit(learner, environment)):
            raise InputError(f"learners.{number}: {misfit(learner, environment)}")
        joins.append(join)
    # Players can serve in another learner's loop, as its opponents.
    lead = min(joins, key=lambda join: (not join.alone, join.learner is Player))
    if lead.alone and (taken := sum(entry.seats for entry in entries)) > 1:
        raise InputError(f"learners: {environment.title} has 1 seat for this learner, but the learners take {taken}")
    if (lead.alone or lead.learner is not Player) and any(entry.role is not None for entry in entries):
        raise InputError("learners: a role is for players who are rematched in a game, and there are none here")
    return lead.assemble(store, environment, learners, entries)
