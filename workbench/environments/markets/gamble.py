"""A favourable bet, after Szpiro: how much to stake, if wealth becomes offspring?"""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.amounts import AmountNames
from workbench.core.contracts.what_if import WhatIf
from workbench.core.models import World
from workbench.core.numerics.chance import uniform
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Flag, Integer, Number
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.core.views import Curves, Level, View


@compiled
class Bets(NamedTuple):
    amounts: Array
    reward: Array
    streams: Array
    chance: float
    shared: bool
    won: Array
    mean_stake: Array

    def stake(self, amounts: Array) -> float:
        return min(max(amounts[0], 0.0), 1.0)

    def step(self) -> None:
        worlds = len(self.streams)
        for i in range(len(self.won)):
            w = i % worlds
            self.won[i] = self.won[w] if self.shared and i >= worlds else uniform(self.streams, w) < self.chance
            self.reward[i] = self.would_pay(i, self.amounts[i])

    def would_pay(self, place: int, amounts: Array) -> float:
        """The wealth that one unit becomes."""
        return 1 + self.stake(amounts) if self.won[place] else 1 - self.stake(amounts)

    def settle(self) -> None:
        pass

    def observe(self) -> None:
        worlds = len(self.streams)
        for w in range(worlds):
            total = 0.0
            for i in range(w, len(self.won), worlds):
                total += self.stake(self.amounts[i])
            self.mean_stake[w] = total / (len(self.won) // worlds)


class Gamble(World):
    """Each agent stakes a share of its wealth on an even bet. Its payoff is its wealth afterwards."""

    id = "gamble"
    title = "Gamble"
    symmetric = True

    agents = Integer(200, 1, 10_000, log=True, label="Agents", live=False, help="How many bet.")
    chance = Number(0.6, 0, 1, label="Chance of winning", symbol="p", help="A win doubles the stake.")
    shared_coin = Flag(True, label="One coin for all", help="Whether all win or lose together.")

    def offers(self) -> Sequence[Offer]:
        extras = WhatIf, AmountNames(("Stake",))
        return [Offer("Agent", amounts=((0, 1),), payoffs=(0, 2), extras=extras)] * self.agents

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Bets:
        seats, won = seating.seats, store.within("agents", self.agents).array("won", bool)
        bets = Bets(
            seats.amounts, seats.reward, store.streams(), self.chance, self.shared_coin, won, store.series("stake")[0]
        )
        seating.posted[WhatIf] = WhatIf(bets)
        return bets

    def views(self, kernel: Bets, seating: Seating) -> list[View]:
        """Kelly's stake, 2p − 1, makes the expected logarithm of wealth highest."""
        levels = [Level(2 * self.chance - 1, "Fastest growth"), Level(1, "Highest mean")] if self.chance > 0.5 else []
        return [Curves("Stake", {"stake": "Stake"}, "Mean share staked", (0, 1), levels, rank=0)]
