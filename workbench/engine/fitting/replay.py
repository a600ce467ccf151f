"""A learner lives through people's rounds: it says what it would do, and then learns from what they did."""

from typing import NamedTuple

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.numerics.vectors import copy
from workbench.core.seats import Seats


class History(NamedTuple):
    """What each subject's seat held. Every array is round × subject."""

    played: Array
    before: Array
    """The state in which the choice was made."""
    action: Array
    reward: Array
    others: Array
    outcome: Array
    state: Array
    forgone: Array
    """Round × subject × action."""


@compiled
class Replay(NamedTuple):
    player: Kernel
    seats: Seats
    history: History
    weights: Array
    chance: Array
    """Round × subject: the learner's chance of the choice that the subject made."""
    expected: Array
    """Round × action: the sum of the subjects' chances."""

    def choose(self, t: int) -> None:
        copy(self.history.played[t], self.seats.moving)
        copy(self.history.before[t], self.seats.state)
        self.player.act()
        for i in range(len(self.seats.moving)):
            if self.seats.moving[i]:
                self.player.tell_chances(i, self.weights)
                total = 0.0
                for a in range(len(self.weights)):
                    total += self.weights[a]
                scale = 1 / total if total > 0 else 0.0
                self.chance[t, i] = self.weights[self.history.action[t, i]] * scale
                for a in range(len(self.weights)):
                    self.expected[t, a] += self.weights[a] * scale

    def undergo(self, t: int) -> None:
        history, seats = self.history, self.seats
        for i in range(len(seats.paid)):
            seats.paid[i], seats.action[i] = history.played[t, i], history.action[t, i]
            seats.reward[i], seats.others[i] = history.reward[t, i], history.others[t, i]
            seats.outcome[i], seats.state[i] = history.outcome[t, i], history.state[t, i]
            for a in range(history.forgone.shape[2]):
                seats.forgone[i, a] = history.forgone[t, i, a]
        self.player.learn()


def relive(replay: Replay) -> None:
    replay.player.start()
    for t in range(len(replay.chance)):
        replay.choose(t)
        replay.undergo(t)
