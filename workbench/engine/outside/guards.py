"""Checks on what a plug-in's kernel leaves behind.

Built-in models use the numbers in the seats as indices, unchecked, so a plug-in's are checked after it has moved.
"""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.errors import InputError
from workbench.core.models import World
from workbench.core.outside.admission import Visitor
from workbench.core.outside.blame import PluginError, is_foreign, place_of
from workbench.core.seats import Seating


@compiled
class Limit(NamedTuple):
    values: Array
    below: Array

    def check(self) -> None:
        beyond = False
        for i in range(len(self.values)):
            beyond |= self.values[i] >= self.below[i]
        if beyond:
            raise IndexError("a number in the seats is out of range")


def _limits(seating: Seating) -> dict[str, Limit]:
    def limit(values: Array, size: Any) -> Limit:
        return Limit(values, seating.each(lambda offer: max(size(offer), 1), values.dtype))

    seats = seating.seats
    return {
        "action": limit(seats.action, lambda offer: len(offer.actions)),
        "state": limit(seats.state, lambda offer: offer.states),
        "others": limit(seats.others, lambda offer: len(offer.others)),
        "outcome": limit(seats.outcome, lambda offer: 3),
    }


@compiled
class GuardedPlayer(NamedTuple):
    rule: Kernel
    action: Limit

    def start(self) -> None:
        self.rule.start()
        self.action.check()

    def act(self) -> None:
        self.rule.act()
        self.action.check()

    def learn(self) -> None:
        self.rule.learn()

    def observe(self) -> None:
        self.rule.observe()


@compiled
class GuardedWorld(NamedTuple):
    world: Kernel
    action: Limit
    state: Limit
    others: Limit
    outcome: Limit

    def check(self) -> None:
        self.action.check()
        self.state.check()
        self.others.check()
        self.outcome.check()

    def start(self) -> None:
        self.world.start()
        self.check()

    def step(self) -> None:
        self.world.step()
        self.check()

    def observe(self) -> None:
        self.world.observe()

    def settle(self) -> None:
        self.world.settle()
        self.check()


def guarded(visitor: Visitor) -> Kernel:
    """Its kernel, with the checks, for compiling."""
    if not visitor.seating:
        return visitor.kernel
    limits = _limits(visitor.seating)
    if isinstance(visitor.model, World):
        return GuardedWorld(visitor.kernel, **limits)
    return GuardedPlayer(visitor.kernel, limits["action"])


class Minded:
    """The same for plain Python, where a fault can be described. The kernel may be any object."""

    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor

    @cached_property
    def _limits(self) -> dict[str, Limit]:
        limits = _limits(self._visitor.seating) if self._visitor.seating else {}
        return {
            name: each for name, each in limits.items() if name == "action" or isinstance(self._visitor.model, World)
        }

    def __getattr__(self, name: str) -> Any:
        kernel = self._visitor.kernel
        if name in ("start", "observe", "settle") and not hasattr(kernel, name):
            return lambda: None
        member = getattr(kernel, name)

        def checked() -> None:
            member()
            for array, (values, below) in self._limits.items():
                if np.count_nonzero(values >= below):
                    i = np.argmax(values >= below)
                    cause = f"{name} set seats.{array} to {values[i]}, but it must be from 0 to {below[i] - 1}"
                    raise PluginError(f"{place_of(member)}: {cause}")

        vars(self)[name] = checked if name in ("start", "act", "step", "settle") else member
        return vars(self)[name]


class Belongings:
    """What a kernel holds outside the store. If that changed, saving, rewinding and editing would lose it."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel, self._held = kernel, self._look(kernel)

    @staticmethod
    def _look(kernel: Kernel) -> dict[str, list[object]]:
        return {name: list(_contents(value, {id(kernel)})) for name, value in _members(kernel).items()}

    def check(self) -> None:
        for name, held in self._look(self._kernel).items():
            if held != self._held.get(name):
                raise InputError(
                    f"{place_of(type(self._kernel))}: self.{name} changes during the run, but would not be saved or "
                    "rewound. Keep it in an array from store.array, and draw random numbers from store.streams"
                )


def _members(value: Any) -> dict[str, Any]:
    if not is_foreign(type(value)) or callable(value):
        return {}
    return value._asdict() if hasattr(value, "_asdict") else getattr(value, "__dict__", {})


def _is_stored(array: Array) -> bool:
    """The store lays its arrays over raw bytes, and its series over mapped memory."""
    base = array.base
    if isinstance(base, np.ndarray):
        return base.dtype == np.uint8 and base.ndim == 1 or _is_stored(base)
    return base is not None


def _contents(value: Any, seen: set[int]) -> Iterator[object]:
    if isinstance(value, np.ndarray):
        yield value.ctypes.data if _is_stored(value) else value.tobytes()
    elif isinstance(value, np.random.Generator):
        yield repr(value.bit_generator.state)
    elif np.isscalar(value) or value is None:
        yield repr(value)
    elif (id(value) not in seen and is_foreign(type(value))) or type(value) is tuple:
        parts = [*value, *value.values()] if isinstance(value, dict) else [*_members(value).values()]
        for part in value if isinstance(value, list | tuple | set | deque) else parts:
            yield from _contents(part, seen | {id(value)})
