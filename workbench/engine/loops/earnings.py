"""The series that every world has: payoffs, and the returns of episodes."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import copy, fill
from workbench.core.seats import GOING_ON, Seating, mean_over_seats
from workbench.core.store import Store


@compiled
class Earnings(NamedTuple):
    reward: Array
    paid: Array
    outcome: Array
    spans: Array
    """The first place and the stop of all the seats, then of each learner's."""
    means: Array
    """The same, × replicate."""
    playing: Array
    total: Array
    """Each place's payoff so far in the episode."""
    returns: Array
    """One series in a world with episodes, else none."""
    some_sit_out: bool

    def start(self) -> None:
        fill(self.total, 0)

    def observe(self) -> None:
        if len(self.reward) == 1:
            self.observe_one()
            return
        for k in range(len(self.spans)):
            first, stop, mean = self.spans[k, 0], self.spans[k, 1], self.means[k]
            if k and stop - first == len(self.reward):  # A lone learner earns what all do.
                copy(self.means[0], mean)
                continue
            mean_over_seats(self.reward[first:stop], mean)
            if self.some_sit_out:
                mean_over_seats(self.paid[first:stop], self.playing)
                for w in range(len(mean)):
                    mean[w] /= self.playing[w]
        if len(self.returns):
            self.count_returns()

    def observe_one(self) -> None:
        """The same for one seat in one replicate, where the loops would take longer than the learning."""
        self.means[0, 0] = self.means[1, 0] = self.reward[0]
        if len(self.returns):
            total, over = self.total[0] + self.reward[0], self.outcome[0] != GOING_ON
            self.returns[0, 0], self.total[0] = (total, 0.0) if over else (np.nan, total)

    def count_returns(self) -> None:
        worlds = self.returns.shape[1]
        for w in range(worlds):
            earned, finished = 0.0, 0
            for i in range(w, len(self.total), worlds):
                self.total[i] += self.reward[i]
                if self.outcome[i] != GOING_ON:
                    earned += self.total[i]
                    finished += 1
                    self.total[i] = 0
            self.returns[0, w] = earned / finished if finished else np.nan


def make_earnings(store: Store, seating: Seating, firsts: Array, some_sit_out: bool) -> Earnings:
    seats = seating.seats
    spans = np.array([(0, firsts[-1]), *zip(firsts, firsts[1:], strict=False)]) * store.width
    if len(firsts) == 2:
        store.echo("reward.0", "reward")
    return Earnings(
        seats.reward,
        seats.paid,
        seats.outcome,
        spans,
        means=store.series("reward", *(f"reward.{k}" for k in range(len(firsts) - 1))),
        playing=store.scratch((store.width,), np.float32),
        total=store.within("seats", len(seating.offers)).array("total"),
        returns=store.series(*["return"] if any(offer.horizon for offer in seating.offers) else []),
        some_sit_out=some_sit_out,
    )
