"""How far a model's mean play lies from people's. Every simulation draws the same random numbers."""

from collections.abc import Sequence

import numpy as np

from workbench.core.compiling import Array
from workbench.core.experiment import Experiment
from workbench.engine.batch import Batch
from workbench.engine.driver import NOWHERE
from workbench.engine.fitting.people import People

HELD_ROUNDS = 256
Shares = Sequence[Array]
"""Block × action, for each of the people's mean plays."""


def squared_distance(one: Array, other: Array) -> Array:
    """Half the sum over actions, so that with two actions it is the squared difference in the share of either."""
    return np.nansum((one - other) ** 2, axis=-1) / 2


class Distance:
    """The squared distance is summed over roles, and averaged over games and blocks."""

    def __init__(self, people: People, players: int, compiled: bool = True) -> None:
        self.people, self.players, self.compiled = people, players, compiled
        self._edges = {play.game: play.edges for play in people.plays}
        self._spread = self._summed([play.mean() for play in people.plays])
        self._blocks = self._count_blocks([play.mean() for play in people.plays])

    def simulate(self, experiments: Sequence[Experiment]) -> Shares:
        """From an experiment for each game. The shares of a run that diverges are infinite."""
        played = {game: self._play(game, experiments[game], edges) for game, edges in self._edges.items()}
        games = self.people.games
        return [
            played[play.game][:, play.role, : len(games[play.game].offers[play.role].actions)]
            for play in self.people.plays
        ]

    @np.errstate(all="ignore")
    def _play(self, number: int, experiment: Experiment, edges: Array) -> Array:
        """Block × role × action."""
        game = self.people.games[number]
        roles, options = np.array([role for _, role in game.seats]), max(len(offer.actions) for offer in game.offers)
        worlds = -(-self.players // int(np.bincount(roles).min()))
        batch = Batch(experiment, range(1 + number * worlds, 1 + (number + 1) * worlds), game.world)
        work, parts = batch.load(self.compiled), batch.loop.parts
        action, paid = batch.slots["seats.action"].values, batch.slots["seats.paid"].values
        actions, took_part = (
            np.zeros((HELD_ROUNDS, len(action)), action.dtype),
            np.zeros((HELD_ROUNDS, len(paid)), "u1"),
        )
        counts = np.zeros((len(edges) - 1, len(game.offers), options))
        work([batch], -1, 0, NOWHERE, NOWHERE)
        for block, length in enumerate(np.diff(edges)):
            for done in range(0, length, HELD_ROUNDS):
                rounds = min(length - done, HELD_ROUNDS)
                for t in range(rounds):
                    work([batch], 0, parts, NOWHERE, NOWHERE)
                    actions[t], took_part[t] = action, paid
                for a in range(options):
                    chosen = ((actions[:rounds] == a) & took_part[:rounds]).sum(axis=0, dtype=np.uint16)
                    counts[block, :, a] += np.bincount(roles, chosen.reshape(len(roles), worlds).sum(axis=1))
        return np.full_like(counts, np.inf) if batch.diverged() else counts / counts.sum(axis=2, keepdims=True).clip(1)

    def steady(self, mixes: Sequence[Sequence[Array]]) -> Shares:
        """The same for players who always mix alike. `mixes` is game × role × action."""
        return [np.tile(mixes[play.game][play.role], (len(play.edges) - 1, 1)) for play in self.people.plays]

    def losses(self, shares: Shares) -> Array:
        """Each unit's part of the distance: how much further its play is from the model than from people's mean."""
        return (self._summed(shares) - self._spread) / self._blocks

    def _summed(self, shares: Shares) -> Array:
        total = np.zeros(self.people.units)
        for play, model in zip(self.people.plays, shares, strict=True):
            each = squared_distance(play.shares, model) / play.known.sum(axis=0).clip(1)
            total += np.bincount(play.unit.ravel(), each.ravel(), len(total))
        return total

    def among(self, shares: Shares, units: Array) -> float:
        """The distance from the mean play of the marked units."""
        means = [play.mean(units) for play in self.people.plays]
        total = sum(float(squared_distance(mean, model).sum()) for mean, model in zip(means, shares, strict=True))
        return total / self._count_blocks(means)

    def _count_blocks(self, means: Shares) -> int:
        known = [np.flatnonzero(~np.isnan(mean).all(axis=1)) for mean in means]
        return len({(play.game, b) for play, blocks in zip(self.people.plays, known, strict=True) for b in blocks})

    def figures(self) -> int:
        """How many independent shares the distance compares."""
        known = [(~np.isnan(play.mean())).sum(axis=1).clip(0, play.shares.shape[2] - 1) for play in self.people.plays]
        return int(np.concatenate(known).sum())
