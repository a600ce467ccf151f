"""Nash Q-learning (Hu and Wellman 2003)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.rivals import RIVAL, Rival, RivalPay
from workbench.core.contracts.transitions import check_discount
from workbench.core.errors import located
from workbench.core.models import Player
from workbench.core.numerics.chance import below, highest, pick, uniform
from workbench.core.numerics.vectors import fill
from workbench.core.offers import CHOICE, STATES, Need, Offer
from workbench.core.parameters import Choice, Number
from workbench.core.seats import ENDED, GOING_ON, Seating, Seats, mean_over_seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, by_action, short
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import Curves, Listing, View
from workbench.learners.equations import EXPLORING, exploring
from workbench.learners.reinforcement.lemke_howson import LemkeHowson, make_solver

MOST_ACTIONS = 20
FEW_ACTIONS = Need(
    f"at most {MOST_ACTIONS} actions a side", lambda offer: max(len(offer.actions), len(offer.others)) <= MOST_ACTIONS
)


@compiled
def list_played(visits: Array, played: Array) -> int:
    """Put the numbers of the rows that have any visits in `played`, and return how many there are."""
    count = 0
    for row in range(len(visits)):
        played[count] = row
        count += highest(visits[row]) > 0
    return count


@compiled
class NashQRule(NamedTuple):
    """Every place lays out a state's game from the first seat's side, so two of them find the same equilibrium."""

    seats: Seats
    streams: Array
    q: Array
    """Place × state × player × the first seat's action × the second's."""
    visits: Array
    value: Array
    """Place × state × player: the payoffs in the equilibrium of that state's game."""
    policy: Array
    """Place × state × action: the place's own part in that equilibrium."""
    state: Array
    """Where it last moved."""
    opening: Array
    """What it expected of the state in which its episode began."""
    fresh: Array
    """Whether its next move is the first of an episode."""
    side: Array
    options: Array
    rival_tables: Array
    """Side × own action × the rival's. Empty where the world posts `rival_reward`."""
    rival_reward: Array
    played: Array
    game: Array
    solver: LemkeHowson
    discount: float
    exploration: float
    least_step: float
    series: Array
    choice: Trace
    update: Trace

    def start(self) -> None:
        fill(self.fresh, 1)
        for i in range(len(self.q)):
            for s in range(self.q.shape[1]):
                self.value[i, s, 0] = self.value[i, s, 1] = 0
                fill(self.policy[i, s], 1 / self.options[i])
                for row in range(self.q.shape[3]):
                    fill(self.visits[i, s, row], 0)
                    fill(self.q[i, s, 0, row], 0)
                    fill(self.q[i, s, 1, row], 0)

    def act(self) -> None:
        for i in range(len(self.q)):
            if self.seats.moving[i]:
                s = self.state[i] = self.seats.state[i]
                if self.fresh[i]:
                    self.opening[i] = self.value[i, s, self.side[i]]
                draw = uniform(self.streams, i)
                explores = draw < self.exploration
                if self.choice.follows(i):
                    note(self.choice, draw, self.exploration, explores)
                if explores:
                    self.seats.action[i] = below(self.streams, i, self.options[i])
                else:
                    self.seats.action[i] = pick(self.policy[i, s, : self.options[i]], uniform(self.streams, i))

    def learn(self) -> None:
        """For both players, Q(s, a1, a2) moves towards r + γ · its payoff in an equilibrium of the next state."""
        seats = self.seats
        for i in range(len(self.q)):
            if seats.paid[i]:
                s, side, own, other = self.state[i], self.side[i], seats.action[i], seats.others[i]
                row, column = (other, own) if side else (own, other)
                rivals = self.rival_tables[side, own, other] if len(self.rival_tables) else self.rival_reward[i]
                self.visits[i, s, row, column] += 1
                step = max(1 / self.visits[i, s, row, column], self.least_step)
                for player in range(2):
                    future = 0.0 if seats.outcome[i] == ENDED else self.value[i, seats.state[i], player]
                    q, reward = self.q[i, s, player, row, column], seats.reward[i] if player == side else rivals
                    new = self.q[i, s, player, row, column] = q + step * (reward + self.discount * future - q)
                    if player == side and self.update.follows(i):
                        note(self.update, s, own, other, self.visits[i, s, row, column], step, reward, future, q, new)
                self.solve(i, s)
                if self.update.follows(i):
                    self.update.keep(0, self.policy[i, s])
                self.fresh[i] = seats.outcome[i] != GOING_ON

    def solve(self, i: int, s: int) -> None:
        """Find an equilibrium among the actions that have been played in a state. Others may not be possible there."""
        rows = list_played(self.visits[i, s], self.played[0])
        columns = list_played(self.visits[i, s].T, self.played[1])
        game, mix, side = self.game[:, :rows, :columns], self.solver.mix, self.side[i]
        for player in range(2):
            for r in range(rows):
                for c in range(columns):
                    game[player, r, c] = self.q[i, s, player, self.played[0, r], self.played[1, c]]
        self.solver.solve(game)
        for player in range(2):
            value = 0.0
            for r in range(rows):
                for c in range(columns):
                    value += mix[r] * mix[rows + c] * game[player, r, c]
            self.value[i, s, player] = value
        fill(self.policy[i, s], 0)
        for k in range(columns if side else rows):
            self.policy[i, s, self.played[side, k]] = mix[side * rows + k]

    def observe(self) -> None:
        if len(self.series):
            mean_over_seats(self.opening, self.series[0])


def _rival(offer: Offer) -> Rival:
    rival = offer.extra(Rival)
    assert rival is not None
    return rival


def _both_sides(offer: Offer) -> tuple[Sequence[str], Sequence[str]]:
    """The first seat's actions, and the second's."""
    return (offer.others, offer.actions) if _rival(offer).side else (offer.actions, offer.others)


class NashQ(Player):
    """Learns what each pair of moves is worth to both players, and expects a Nash equilibrium from then on."""

    id = "nash-q"
    title = "Nash-Q"
    heavy = True
    needs = (CHOICE, RIVAL, STATES, FEW_ACTIONS)

    discount = Number(0.9, 0, 1, label="Discount", symbol="γ", help="What a reward is worth if it comes a move later.")
    exploration = Number(0.1, 0, 1, label="Exploration", symbol="ε", help="The chance of acting at random.")
    least_step = Number(
        0.2,
        0,
        1,
        label="Least step size",
        symbol="α",
        help="The step is one over the visits, but never less than this, so that it can follow a change. "
        "Hu and Wellman have 0.",
    )

    equilibrium = Choice(
        "first-found",
        ("first-found", "highest-total"),
        label="Equilibrium",
        help="Which to expect, where a game has several in pure actions: the first, or the one that pays most in all.",
    )

    def build(self, store: Store, group: Seating) -> NashQRule:
        with located(f"learners.{group.entry}"):
            check_discount(self.discount, group.offers[0])
        rows, columns = map(len, _both_sides(group.offers[0]))
        states, most = max(offer.states for offer in group.offers), max(rows, columns)
        posted = group.posted.get(RivalPay)
        tables = np.zeros((0 if posted else 2, most, most))
        for offer in set() if posted else set(group.offers):
            tables[_rival(offer).side, : len(offer.actions), : len(offer.others)] = _rival(offer).payoffs
        return NashQRule(
            group.seats,
            store.streams(),
            store.array("q", after=(states, 2, rows, columns)),
            store.array("visits", np.int64, after=(states, rows, columns), below=2**62),
            store.array("value", after=(states, 2)),
            store.array("policy", after=(states, most)),
            store.array("state", np.uint32, below=states),
            store.array("opening"),
            store.array("fresh", np.uint8, below=2),
            side=group.each(lambda offer: _rival(offer).side, np.int64),
            options=group.each(lambda offer: len(offer.actions), np.int64),
            rival_tables=tables,
            rival_reward=posted.reward[group.first * group.worlds :] if posted else np.zeros(0),
            played=store.scratch((2, most), np.int64),
            game=store.scratch((2, rows, columns)),
            solver=make_solver(store, rows, columns, self.equilibrium == "highest-total"),
            discount=self.discount,
            exploration=self.exploration,
            least_step=self.least_step,
            series=store.series(*[f"opening_value.{group.entry}"] * bool(group.offers[0].horizon)),
            choice=store.trace("choice", EXPLORING),
            update=store.trace("update", "state# action# other# visits# step reward future old new", "policy", most),
        )

    def views(self, kernel: NashQRule, group: Seating) -> list[View]:
        rows, columns = _both_sides(group.offers[0])

        def game() -> list[list[str]]:
            q, visits = kernel.q[0, kernel.seats.state[0]], kernel.visits[0, kernel.seats.state[0]]
            cells = np.where(visits, np.char.mod("%.3g, ", q[0]) + np.char.mod("%.3g", q[1]), "")
            return [[name, *row] for name, row in zip(rows, cells.tolist(), strict=True)]

        note = "Both players' Q in the present state, the first seat's first"
        views: list[View] = [Listing("The game that it has learned", ["", *columns], game, note=note, rank=1)]
        if len(kernel.series):
            lines = {f"opening_value.{group.entry}": "Value"}
            views.append(Curves("Value of the start", lines, "Equilibrium payoff", rank=2))
        return views

    def explain(self, kernel: NashQRule, group: Seating, traced: Traced) -> Explanation:
        offer, notes = group.offers[traced.seat], traced["update"]
        if notes:
            yield Sentence(
                f"In state {notes.state} it chose {offer.actions[notes.action]}, its rival chose "
                f"{offer.others[notes.other]}, and it was paid {short(notes.reward)}."
            )
        yield Equation(
            "The step is one over the visits, down to a least.",
            r"`step:\eta` = \max(1 / `visits:n`, `least_step`)",
            notes,
        )
        yield Equation(
            "The pair of moves is worth the reward, and an equilibrium of the next state. So is its rival's Q.",
            r"`new:Q(s, a, b)` \gets `old:Q` + `step:\eta` * "
            r"(`reward:r` + `discount` * `future:\mathrm{Nash}(s')` - `old`)",
            notes,
        )
        if notes:
            yield by_action(offer.actions, notes.action, {"Chance in the new equilibrium": notes.policy})
        yield exploring(traced["choice"], "plays its part in the equilibrium")
