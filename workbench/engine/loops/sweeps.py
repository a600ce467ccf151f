"""Planning: a step is one pass over the states of a model, after which the agent makes one move by the plan so far."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.core.contracts.transitions import MODEL, Planner
from workbench.core.experiment import Entry
from workbench.core.models import World
from workbench.core.store import Store
from workbench.engine.loops import Join, Loop
from workbench.engine.loops.interaction import interaction
from workbench.engine.loops.placing import unmet_anywhere


def sweeps(store: Store, world: World, planners: Sequence[Any], entries: Sequence[Entry]) -> Loop:
    return replace(interaction(store, world, planners, entries), step_name="Sweep")


JOINS = [Join(Planner, World, MODEL.what, sweeps, unmet_anywhere)]
