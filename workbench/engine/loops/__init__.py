"""The only loops: interaction, evolution, and passes over data.

A loop is a kernel with `start()` and `work(part)`. A step has a fixed number of parts, so a run can stop
inside a long one. The last part writes the step's series.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.core.compiling import Kernel
from workbench.core.contracts.moves import first_moves
from workbench.core.contracts.people import Chair
from workbench.core.experiment import Entry
from workbench.core.models import Environment, Learner
from workbench.core.store import Store
from workbench.core.views import Changes, View


@dataclass(frozen=True)
class Built:
    """A learner at work in a loop."""

    learner: Learner
    kernel: Kernel
    setting: Any
    """What its `views` take: its seats, its purpose or its data."""
    seat_name: Callable[[int], str] | None = None
    """For a learner in seats."""


@dataclass(frozen=True)
class Loop:
    kernel: Kernel
    parts: int
    step_name: str
    part_name: str
    views: Callable[[], list[View]]
    gradual: bool = field(default=False, kw_only=True)
    """Whether its parts are worth watching, so that a slow pace spreads them over the step."""
    learners: Mapping[int, Built] = field(default_factory=dict, kw_only=True)
    """By their numbers in the experiment."""
    chairs: Sequence[Chair] = field(default=(), kw_only=True)
    """The seats of people. With any, a run must ask `waiting` before each part."""

    def waiting(self) -> Chair | None:
        """The seat, if any, that must move in the next part and has no move left."""
        return next((chair for chair in self.chairs if chair.used[0] >= chair.known and chair.is_due()), None)

    def played(self) -> Changes:
        """People's moves, cut back to those used so far."""
        return {chair.path: first_moves(chair.moves, int(chair.used[0])) for chair in self.chairs}


@dataclass(frozen=True)
class Join:
    """How a kind of learner meets a kind of environment. A module of this package lists its own in `JOINS`."""

    learner: type[Learner]
    environment: type[Environment]
    what: str
    """What the environment gives; it completes "This learner needs…"."""
    assemble: Callable[[Store, Any, Sequence[Any], Sequence[Entry]], Loop]
    """From the store, the environment, the learners and their entries."""
    unmet: Callable[[Any, Any], str] = lambda learner, environment: ""
    """What else this learner needs and this environment lacks, if anything."""
    alone: bool = True
    """Whether the learner has the environment to itself. If not, `assemble` checks the seats."""
