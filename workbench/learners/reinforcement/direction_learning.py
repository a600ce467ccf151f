"""Direction learning (Selten and Stoecker 1986): move towards what would have paid more, and never away."""

from typing import ClassVar, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.directions import Directions
from workbench.core.models import Environment, Learner, Player, World
from workbench.core.numerics.chance import below, best, uniform
from workbench.core.offers import FORGONE, ORDERED, Need
from workbench.core.parameters import Choice, Integer, Number
from workbench.core.seats import Seating, Seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, short
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store

TOLD, WORKED_OUT, TRIED = range(3)
"""How the direction is known: from the world, from the forgone payoffs, or from the effect of the last move."""
STARTS = {"random": -1.0, "lowest": 0.0, "middle": 0.5, "highest": 1.0}


@compiled
class DirectionRule(NamedTuple):
    seats: Seats
    streams: Array
    options: Array
    source: int
    told: Array
    chance: float
    stride: int
    start_at: float
    intended: Array
    heading: Array
    last_action: Array
    last_reward: Array
    trace: Trace

    def start(self) -> None:
        for i in range(len(self.intended)):
            at_random = below(self.streams, i, self.options[i])
            self.intended[i] = at_random if self.start_at < 0 else int(self.start_at * (self.options[i] - 1))
            self.heading[i] = 2 * below(self.streams, i, 2) - 1
            self.last_action[i], self.last_reward[i] = self.intended[i], 0

    def act(self) -> None:
        for i in range(len(self.intended)):
            if self.seats.moving[i]:
                self.seats.action[i] = self.intended[i]

    def learn(self) -> None:
        for i in range(len(self.intended)):
            if self.seats.paid[i]:
                played = int(self.seats.action[i])
                wish = self.wish(i, played)
                draw = uniform(self.streams, i)
                moves = draw < self.chance
                self.intended[i] = min(max(played + wish * moves, 0), self.options[i] - 1)
                if self.trace.follows(i):
                    note(self.trace, played + 1, self.seats.reward[i], wish, draw, moves, self.intended[i] + 1)

    def wish(self, i: int, played: int) -> int:
        """How many actions higher it would go."""
        if self.source == TOLD:
            return int(self.told[i]) * self.stride
        if self.source == WORKED_OUT:
            forgone = self.seats.forgone[i, : self.options[i]]
            reply = best(forgone, self.streams, i)
            return min(max(reply - played, -self.stride), self.stride) if forgone[reply] > forgone[played] else 0
        effect = (played - self.last_action[i]) * (self.seats.reward[i] - self.last_reward[i])
        self.last_action[i], self.last_reward[i] = played, self.seats.reward[i]
        if effect != 0:
            self.heading[i] = 1 if effect > 0 else -1
        elif not 0 <= played + self.heading[i] < self.options[i]:
            self.heading[i] *= -1
        return self.heading[i] * self.stride


class DirectionLearning(Player):
    """Looks back at which way it should have gone, and with some chance takes a step that way.

    In an auction, a winner asks for more and a loser for less.
    """

    id = "direction-learning"
    title = "Direction learning"
    needs: ClassVar[tuple[Need, ...]] = (ORDERED,)

    chance = Number(0.5, 0, 1, label="Chance of moving", symbol="p", help="Otherwise it repeats its action.")
    stride = Integer(
        1, 1, 1000, log=True, label="Step", symbol="D", help="How many actions up or down it moves at a time."
    )
    first_action = Choice("random", tuple(STARTS), label="First action", live=False, help="Where it starts.")

    def stand_in(self, environment: Environment) -> Learner:
        """Worlds work out forgone payoffs only for a learner that needs them."""
        offers = set(environment.offers()) if isinstance(environment, World) else set()
        if all(offer.forgone and Directions not in offer.extras for offer in offers):
            return _WithHindsight(**self.values)
        return self

    def build(self, store: Store, group: Seating) -> DirectionRule:
        options = group.each(lambda offer: len(offer.actions), np.int64)
        posted = group.posted.get(Directions)
        return DirectionRule(
            group.seats,
            store.streams(),
            options,
            source=WORKED_OUT if FORGONE in self.needs else TOLD if posted else TRIED,
            told=posted.better[group.first * group.worlds :] if posted else np.zeros(0, np.int8),
            chance=self.chance,
            stride=self.stride,
            start_at=STARTS[self.first_action],
            intended=store.array("intended", np.int64, below=options),
            heading=store.array("heading", np.int64),
            last_action=store.array("last_action", np.int64),
            last_reward=store.array("last_reward"),
            trace=store.trace("update", "played# payoff wish# draw moves# next#"),
        )

    def explain(self, kernel: DirectionRule, group: Seating, traced: Traced) -> Explanation:
        actions, notes = group.offers[traced.seat].actions, traced["update"]
        if notes:
            way = "higher" if notes.wish > 0 else "lower" if notes.wish < 0 else "no other"
            yield Sentence(
                f"It played {actions[notes.played - 1]}, and was paid {short(notes.payoff)}. "
                f"{way.capitalize()} looked better, and it will play {actions[notes.next - 1]}."
            )
        source = (
            "as the world tells it",
            "towards what would have paid most",
            "on, if its last move paid, or else back",
        )
        yield Equation(f"It wishes to go d actions up or down, {source[kernel.source]}.", r"|d| \le `stride:D`")
        caption = "It moves if a uniform draw falls below p,"
        yield Equation(caption, r"`draw:u` \lt `chance:p`", notes, holds=bool(notes.get("moves")))
        yield Equation(
            "but keeps among its N actions.",
            r"`next:a` \gets \min(\max(`played:a` + `wish:d`, 1), `options:N`)",
            notes.also(options=len(actions)) if notes.get("moves") else {},
        )


class _WithHindsight(DirectionLearning):
    needs = (ORDERED, FORGONE)
