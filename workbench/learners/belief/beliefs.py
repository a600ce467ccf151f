"""Beliefs about what the others will do, and the payoffs that a player expects from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.offers import Offer
from workbench.core.parameters import Number
from workbench.core.seats import Seating, Seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, by_action
from workbench.core.showing.traces import NOWHERE, Trace, note
from workbench.core.showing.watching import Watch, watch, watched_curves
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.equations import written_out

MOST_COUNTED = 256
"""If the others can do more things than this, a player keeps no count of each."""


def counted_moves(group: Seating) -> int:
    """How many moves of the others a group counts: the most that any seat can see, or none."""
    moves = [len(offer.others) for offer in set(group.offers)]
    return max(moves) if 0 < min(moves) <= max(moves) <= MOST_COUNTED else 0


@compiled
class Beliefs(NamedTuple):
    """The others are expected to play as they have, with each older round counting ρ times as much as the next.

    An action's expected payoff is then the same weighted mean of what it would have paid. That is all that a
    market can tell. Where there is a table it is read afresh, so that an edit counts at once.
    """

    seats: Seats
    tally: Array
    """The others' move × place."""
    rounds: Array
    """The sum of the weights, with the prior's."""
    would_have: Array
    """Action × place: the weighted sum of the payoffs."""
    tables: Array
    """Kind of seat × action × the others' move. Empty where `would_have` serves."""
    kind: Array
    options: Array
    moves: Array
    """How many moves of the others each place counts."""
    discount: float
    prior: float
    watch: Watch
    update: Trace
    outlook: Trace

    def start(self) -> None:
        for i in range(len(self.rounds)):
            self.rounds[i] = self.prior
            for move in range(len(self.tally)):
                self.tally[move, i] = self.prior / self.moves[i] if move < self.moves[i] else 0.0
            for a in range(len(self.would_have)):
                self.would_have[a, i] = 0

    def learn(self) -> None:
        seats, rounds = self.seats, 0.0
        i = self.update.among(seats.paid)
        if i != NOWHERE:
            rounds = self.rounds[i]
            self.update.keep(0, self.tally[:, i])
            self.update.keep(1, self.would_have[:, i])
        self.remember()
        if i != NOWHERE:
            note(self.update, seats.action[i], seats.others[i], rounds, self.rounds[i])
            self.update.keep(2, self.tally[:, i])
            self.update.keep(3, self.would_have[:, i])
            self.update.keep(4, seats.forgone[i])

    def remember(self) -> None:
        seats = self.seats
        for i in range(len(self.rounds)):
            if seats.paid[i]:
                self.rounds[i] = self.discount * self.rounds[i] + 1
                for move in range(self.moves[i]):
                    self.tally[move, i] = faded(self.tally[move, i], self.discount) + (move == seats.others[i])
                for a in range(min(self.options[i], len(self.would_have))):
                    self.would_have[a, i] = faded(self.would_have[a, i], self.discount) + seats.forgone[i, a]

    def expect(self, i: int, payoffs: Array) -> None:
        """Fill in each action's expected payoff."""
        for a in range(len(payoffs)):
            total = 0.0
            if len(self.tables):
                for move in range(self.moves[i]):
                    total += self.tally[move, i] * self.tables[self.kind[i], a, move]
            else:
                total = self.would_have[a, i]
            payoffs[a] = total / max(self.rounds[i], 1e-100)
        if self.outlook.follows(i) and self.seats.moving[i]:
            self.outlook.keep(0, payoffs)

    def note_choice(self) -> None:
        """Once the players have acted on what they expect."""
        i = self.outlook.among(self.seats.moving)
        if i != NOWHERE:
            note(self.outlook, self.seats.action[i], self.rounds[i])
            self.outlook.keep(1, self.tally[:, i])
            self.outlook.keep(2, self.would_have[:, i])

    def observe(self) -> None:
        self.watch.observe()


@compiled
def faded(value: float, discount: float) -> float:
    """Discounted, and dropped before it is so small that arithmetic on it slows down."""
    return discount * value if abs(value) > 1e-100 else 0.0


def belief_parameters() -> tuple[Number, Number]:
    """`discount` and `prior`."""
    discount = Number(
        1,
        0,
        1,
        label="Weight of the past",
        symbol="ρ",
        help="At 1 all rounds count alike; at 0 only the last one does.",
    )
    return discount, Number(
        1,
        0,
        1e6,
        log=True,
        label="Prior weight",
        live=False,
        help="How many rounds the first belief is worth, which is that the others choose evenly.",
    )


def make_beliefs(store: Store, group: Seating, discount: float, prior: float) -> Beliefs:
    kinds = {offer: k for k, offer in enumerate(dict.fromkeys(group.offers))}
    moves = np.minimum(group.each(lambda offer: len(offer.others), np.int64), counted_moves(group))
    tabled = bool(moves.any()) and all(offer.table is not None for offer in kinds)
    tables = np.zeros((len(kinds) * tabled, group.most_actions, moves.max()))
    for table, offer in zip(tables, kinds, strict=False):
        table[: len(offer.actions), : len(offer.others)] = offer.table
    tally = store.array("tally", before=(int(moves.max()),))
    longest = max(len(tally), group.most_actions)
    return Beliefs(
        group.seats,
        tally,
        store.array("rounds"),
        store.array("would_have", before=(0 if tabled else group.most_actions,)),
        tables,
        kind=group.each(kinds.__getitem__, np.int64),
        options=group.each(lambda offer: len(offer.actions), np.int64),
        moves=moves,
        discount=discount,
        prior=prior,
        watch=watch_beliefs(store, group, tally),
        update=store.trace(
            "update", "action# seen# old_rounds rounds", "old_tally old_sums tally sums forgone", longest
        ),
        outlook=store.trace("outlook", "action# rounds", "expected tally sums", longest),
    )


def _others(offer: Offer) -> Sequence[str]:
    return [f"expects {move}" for move in offer.others]


def watch_beliefs(store: Store, group: Seating, tally: Array) -> Watch:
    return watch(store, group, "belief", tally, _others if len(tally) else lambda offer: (), shares=True)


def belief_views(group: Seating) -> list[View]:
    if not counted_moves(group):
        return []
    return [watched_curves(group, "belief", "Beliefs about the other side", "Chance", _others, shares=True, rank=1)]


def explain_beliefs(beliefs: Beliefs, offer: Offer, traced: Traced) -> Explanation:
    """What it expected when it chose, and what it then learned."""
    outlook, update = traced["outlook"], traced["update"]
    chosen = outlook.get("action", 0)
    outlook = outlook.at(chosen, worth="expected", sum="sums")
    if outlook:
        yield Sentence(f"It chose {offer.actions[chosen]}.")
    if len(beliefs.tables):
        terms, filled = "", outlook
        if outlook:
            seen = np.flatnonzero(outlook.tally[: len(offer.others)])
            terms, filled = written_out(
                "`n` * `pay`", outlook, n=outlook.tally[seen], pay=offer.payoff_table()[chosen, seen]
            )
        yield Equation(
            "It expected each move m of the others as often as it had counted it.",
            r"`worth:E(a)` = \frac{1}{`rounds:N`} * \sum_m n_m \pi(a, m)",
            filled if outlook.get("rounds") else {},
            rf"`worth:E(a)` = \frac{{1}}{{`rounds`}} * ({terms})",
        )
    else:
        caption = "It expected an action to pay what it would have paid, on average."
        yield Equation(
            caption, r"`worth:E(a)` = \frac{`sum:W_a`}{`rounds:N`}", outlook if outlook.get("rounds") else {}
        )
    if outlook:
        yield by_action(offer.actions, chosen, {"Expected": outlook.expected})
    if len(beliefs.tables):
        who = f"The others played {offer.others[update.seen]}. That move" if update else "The move that it sees"
        yield Equation(
            f"{who} counts one more, as all the old counts fade.",
            r"`new:n_m` \gets `discount` * `old:n_m` + 1",
            update.at(update.get("seen", 0), old="old_tally", new="tally"),
        )
    else:
        yield Equation(
            "Each action's sum gains what it would have paid, as the past fades.",
            r"`new:W_a` \gets `discount` * `old:W_a` + `payoff:\pi(a)`",
            update.at(update.get("action", 0), old="old_sums", new="sums", payoff="forgone"),
        )
    yield Equation("So does the count of rounds.", r"`rounds:N` \gets `discount` * `old_rounds:N` + 1", update)
