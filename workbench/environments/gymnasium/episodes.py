"""Episodes of a Gymnasium environment, whose own state is not arrays.

What is saved is each episode's seed and its actions so far. An environment is only a cache of where those lead:
whenever it stands elsewhere, as after opening a file or rewinding, it is reset and the actions are played again.
"""

from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError
from workbench.core.numerics.chance import random_bits
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT, Seats
from workbench.core.store import Store
from workbench.environments.gymnasium.spaces import Spaces, make


class Follower:
    """One environment, which can be brought to any moment of any episode."""

    def __init__(self, name: str, spaces: Spaces, render_mode: str | None = None) -> None:
        self.environment, self._spaces = make(name, render_mode), spaces
        self.seen: Any = None
        self._seed, self._played = -1, b""

    def reach(self, seed: int, actions: Array) -> bool:
        """True if it had to move."""
        wanted = actions.tobytes()
        if seed == self._seed and wanted == self._played:
            return False
        if seed != self._seed or not wanted.startswith(self._played):
            self._seed = -1
            self.seen, _ = self.environment.reset(seed=seed)
            self._seed, self._played = seed, b""
        for action in actions[len(self._played) // actions.strides[0] :]:
            self.step(action)
        return True

    def step(self, action: Any) -> tuple[float, bool, bool]:
        seed, self._seed = self._seed, -1  # If the step fails, it stands nowhere.
        self.seen, reward, terminated, truncated, _ = self.environment.step(self._spaces.as_action(action))
        self._seed, self._played = seed, self._played + action.tobytes()
        return reward, terminated, truncated


class Episodes:
    def __init__(self, store: Store, seats: Seats, name: str, spaces: Spaces, horizon: int, by_amounts: bool) -> None:
        self.name, self.spaces, self.seats, self.horizon, self.by_amounts = name, spaces, seats, horizon, by_amounts
        self.streams = store.streams()
        self.seed = store.array("seed", np.uint64)
        self.age = store.array("age", np.int64, below=horizon + 1)
        if spaces.discrete:
            self.actions = store.array("actions", np.uint16, after=(horizon,), below=int(spaces.action.n))
        else:
            self.actions = store.array("actions", after=(horizon, len(spaces.amounts)))
        self.earned = store.array("earned")
        self.latest_return = store.array("latest_return", limit=None)
        self.series = store.series("return.latest")[0]
        self._followers: dict[int, Follower] = {}
        self._ends = np.array(spaces.amounts).T

    def so_far(self, w: int) -> tuple[int, Array]:
        return int(self.seed[w]), self.actions[w, : self.age[w]]

    def _follower(self, w: int) -> Follower:
        if w not in self._followers:
            self._followers[w] = Follower(self.name, self.spaces)
        return self._followers[w]

    def start(self) -> None:
        self.latest_return[:] = np.nan
        for w in range(len(self.age)):
            self._begin(w)

    def _begin(self, w: int) -> None:
        self.seed[w] = random_bits(self.streams, w)
        self.actions[w, : self.age[w]] = 0
        self.age[w] = self.earned[w] = 0
        self._follower(w).reach(*self.so_far(w))
        self._show(w)

    def _show(self, w: int) -> None:
        seen = self._followers[w].seen
        self.seats.observation[w], self.seats.state[w] = self.spaces.as_vector(seen), self.spaces.as_state(seen)

    def _chosen(self, w: int) -> Any:
        if self.by_amounts:
            return np.clip(self.seats.amounts[w], *self._ends)
        return self.seats.action[w] if self.spaces.discrete else self.spaces.levels[self.seats.action[w]]

    def step(self) -> None:
        seats = self.seats
        for w in range(len(self.age)):
            follower, age = self._follower(w), self.age[w]
            if follower.reach(*self.so_far(w)):
                self._check_replay(w)
            self.actions[w, age] = self._chosen(w)
            seats.reward[w], terminated, truncated = follower.step(self.actions[w, age])
            self.age[w] += 1
            self.earned[w] += seats.reward[w]
            seats.outcome[w] = ENDED if terminated else TIMED_OUT if truncated or age + 1 == self.horizon else GOING_ON
            if terminated or truncated or age + 1 == self.horizon:
                self.latest_return[w] = self.earned[w]
            self._show(w)

    def _check_replay(self, w: int) -> None:
        again = np.asarray(self.spaces.as_vector(self._followers[w].seen), np.float32)
        if not np.allclose(again, self.seats.observation[w], rtol=1e-4, atol=1e-6):
            raise InputError(f"{self.name} does not repeat an episode from its seed and actions, so it cannot resume")

    def observe(self) -> None:
        self.series[:] = self.latest_return

    def settle(self) -> None:
        for w in self.seats.outcome.nonzero()[0].tolist():
            self._begin(w)
