"""Gymnasium's registry and spaces, in the terms of a seat. Gymnasium is imported only when one is asked for."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.contracts.control import EitherAction
from workbench.core.errors import InputError, quoted
from workbench.core.offers import Bounds, Offer
from workbench.core.parameters import Choice

MOST_NUMBERS, MOST_ACTIONS, MOST_STATES = 4096, 1000, 1_000_000
LEVELS = 5
"""An action that is one number is also offered as a choice among this many values."""
UNBOUNDED = 2.0
"""What stands for the usual size of an observed number that has no bound."""


@dataclass
class Registered(Choice):
    """An id that the registry already holds. Gymnasium itself would import the module of any "module:Env"."""

    def __getattribute__(self, name: str) -> Any:
        if name != "options":
            return super().__getattribute__(name)
        import gymnasium

        return tuple(gymnasium.registry)

    def describe(self) -> dict[str, Any]:
        """Without the choices, which depend on what is installed."""
        return super(Choice, self).describe()


def make(name: str, render_mode: str | None = None) -> Any:
    """With no time limit of its own, because the kernel keeps the time."""
    import gymnasium

    try:
        with warnings.catch_warnings(action="ignore"):
            shown = {"render_mode": render_mode} if render_mode else {}
            return gymnasium.make(gymnasium.registry[name], max_episode_steps=-1, disable_env_checker=True, **shown)
    except Exception as error:
        raise InputError(f"Gymnasium cannot make {name}: {error}") from None


class Spaces:
    def __init__(self, name: str) -> None:
        import gymnasium
        from gymnasium.spaces import Box, Discrete, Tuple

        with make(name) as example:
            self.action, self.seen, self.metadata = example.action_space, example.observation_space, example.metadata
        self.time_limit = gymnasium.registry[name].max_episode_steps
        self.discrete = isinstance(self.action, Discrete)
        if not (self.discrete or isinstance(self.action, Box) and self.action.is_bounded()):
            raise InputError(f"{name} has the actions {quoted(self.action)}; only Discrete and a bounded Box will do")
        parts: Any = self.seen.spaces if isinstance(self.seen, Tuple) else (self.seen,)
        if not all(isinstance(part, Discrete | Box) for part in parts):
            raise InputError(f"{name} observes {quoted(self.seen)}; only Discrete, Box and a Tuple of them will do")
        self._tuple = isinstance(self.seen, Tuple)
        self._counted: Any = parts if all(isinstance(part, Discrete) for part in parts) else ()
        self.states = math.prod(int(part.n) for part in self._counted) if self._counted else 0
        numbers, self._flatten = gymnasium.spaces.flatdim(self.seen), gymnasium.spaces.flatten
        actions = gymnasium.spaces.flatdim(self.action)
        limits = (numbers, MOST_NUMBERS, "numbers to observe"), (self.states, MOST_STATES, "states")
        for size, most, what in (*limits, (actions, MOST_ACTIONS, "actions")):
            if size > most:
                raise InputError(f"{name} has {size:,} {what}, and the limit is {most:,}")
        self.ranges = _ranges(gymnasium.spaces.flatten_space(self.seen), UNBOUNDED)
        self.amounts = () if self.discrete else _ranges(self.action, math.inf)
        self.levels = tuple(np.linspace(*self.amounts[0], LEVELS).tolist()) if len(self.amounts) == 1 else ()

    def offer(self, horizon: int) -> Offer:
        choices = range(self.action.start, self.action.start + self.action.n) if self.discrete else self.levels
        return Offer(
            "Agent",
            actions=tuple(f"Action {each:.4g}" for each in choices),
            values=self.levels,
            amounts=self.amounts,
            states=self.states,
            observation=self.ranges,
            horizon=horizon,
            extras=(EitherAction(),) if self.levels else (),
        )

    def as_action(self, kept: Any) -> Any:
        """An action as the environment takes it, from a choice or from a row of numbers."""
        if self.discrete:
            return int(kept + self.action.start)
        return kept.astype(self.action.dtype).reshape(self.action.shape)

    def as_vector(self, seen: Any) -> Any:
        """Each Discrete is one-hot."""
        return self._flatten(self.seen, seen)

    def as_state(self, seen: Any) -> int:
        state = 0
        for value, part in zip(seen if self._tuple else (seen,), self._counted, strict=False):
            state = state * int(part.n) + int(value) - int(part.start)
        return state


def _ranges(box: Any, unbounded: float) -> tuple[Bounds, ...]:
    """Some environments write the largest float32 for no bound."""

    def usual(low: float, high: float) -> Bounds:
        if unbounded == math.inf or (-1e30 < low < high < 1e30):
            return low, high
        start = low if low > -1e30 else high - 2 * unbounded if high < 1e30 else -unbounded
        return start, start + 2 * unbounded

    return tuple(map(usual, box.low.astype(float).ravel().tolist(), box.high.astype(float).ravel().tolist()))
