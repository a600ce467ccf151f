"""Q-learning (Watkins 1989) and SARSA (Rummery and Niranjan 1994). They differ in the value of the next state."""

import math
from typing import ClassVar, NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.estimates import Estimates
from workbench.core.contracts.transitions import check_discount
from workbench.core.errors import InputError, located
from workbench.core.models import Player
from workbench.core.numerics.chance import below, best, highest, uniform
from workbench.core.numerics.greedy import greedy_chances
from workbench.core.numerics.vectors import fill
from workbench.core.offers import CHOICE, Offer
from workbench.core.parameters import Choice, Integer, Number
from workbench.core.seats import ENDED, GOING_ON, Seating, Seats, for_each_place
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.equations import EXPLORING
from workbench.learners.tabular.bins import ROWS, count_rows, make_rows, offers_of
from workbench.learners.tabular.explanations import explain_difference
from workbench.learners.tabular.table_views import table_views

NO_PLAN = -1


@compiled
class OffPolicy(NamedTuple):
    """Q-learning: the next state is worth its best action, whichever one is then taken."""

    def future(self, learner: Kernel, i: int, s: int) -> float:
        return highest(learner.q[i, s, : learner.options[i]])

    def action(self, learner: Kernel, i: int, s: int) -> int:
        return learner.choose(i, s)


@compiled
class OnPolicy(NamedTuple):
    """SARSA: the next action is chosen before the update, and the next state is worth that action."""

    plan: Array
    planned_for: Array
    """The state in which the plan is to be carried out."""

    def start(self) -> None:
        fill(self.planned_for, NO_PLAN)

    def future(self, learner: Kernel, i: int, s: int) -> float:
        self.plan[i] = learner.choose(i, s)
        self.planned_for[i] = s if learner.seats.outcome[i] == GOING_ON else NO_PLAN
        return learner.q[i, s, self.plan[i]]

    def action(self, learner: Kernel, i: int, s: int) -> int:
        planned, self.planned_for[i] = self.planned_for[i] == s, NO_PLAN
        return int(self.plan[i]) if planned else learner.choose(i, s)


@compiled
class TemporalDifference(NamedTuple):
    seats: Seats
    streams: Array
    rows: Kernel
    outlook: Kernel
    q: Array
    """Place × state × action."""
    visits: Array
    """The same, if the step is 1/visits, and else empty."""
    initial: Array
    """Place × action."""
    options: Array
    state: Array
    """Where it last moved."""
    fading: Array
    """exp(−decay · moves)."""
    step_size: float
    discount: float
    exploration: float
    fade: float
    ties_low: bool
    choice: Trace
    update: Trace

    def start(self) -> None:
        self.outlook.start()
        for i in range(len(self.q)):
            self.state[i], self.fading[i] = 0, 1
            for s in range(self.q.shape[1]):
                for a in range(self.q.shape[2]):
                    self.q[i, s, a] = self.initial[i, a]
                    if self.visits.size:
                        self.visits[i, s, a] = 0

    def choose(self, i: int, s: int) -> int:
        """ε-greedy: at random with chance ε, and else the action of highest value."""
        values = self.q[i, s, : self.options[i]]
        draw, epsilon = uniform(self.streams, i), self.exploration * self.fading[i]
        explores = draw < epsilon
        if self.choice.follows(i):
            note(self.choice, draw, epsilon, explores)
        if explores:
            return below(self.streams, i, len(values))
        if self.ties_low:
            first = 0
            for a in range(len(values)):
                first = a if values[a] > values[first] else first
            return first
        return best(values, self.streams, i)

    def act(self) -> None:
        for_each_place(self.act_in, len(self.q))

    def act_in(self, i: int) -> None:
        if self.seats.moving[i]:
            s = self.state[i] = self.rows.row(self.seats, i)
            self.seats.action[i] = self.outlook.action(self, i, s)
            self.fading[i] = max(self.fading[i] * self.fade, 1e-100)

    def tell_chances(self, i: int, weights: Array) -> None:
        values, exploring = self.q[i, self.state[i], : len(weights)], self.exploration * self.fading[i] / self.fade
        greedy_chances(values, exploring, weights, self.ties_low)

    def learn(self) -> None:
        for_each_place(self.learn_in, len(self.q))

    def learn_in(self, i: int) -> None:
        """Q(s, a) ← Q(s, a) + α (r + γ · future − Q(s, a))."""
        if self.seats.paid[i]:
            s, a, step = self.state[i], self.seats.action[i], self.step_size
            if self.visits.size:
                self.visits[i, s, a] += 1
                step = 1 / max(self.visits[i, s, a], 1.0)
            ended, after = self.seats.outcome[i] == ENDED, self.rows.row(self.seats, i)
            future = 0.0 if ended else self.outlook.future(self, i, after)
            q, reward = self.q[i, s, a], self.seats.reward[i]
            error = reward + self.discount * future - q
            self.q[i, s, a] = q + step * error
            if self.update.follows(i):
                note(self.update, s, a, reward, after, ended, future, error, step, q, self.q[i, s, a])

    def act_greedily(self, seats: Seats) -> None:
        seats.action[0] = np.argmax(self.q[0, self.rows.row(seats, 0), : self.options[0]])


class ActionValueLearner(Player):
    needs = (CHOICE, ROWS)
    future: ClassVar[str]
    """What the next state is worth, in LaTeX."""

    step_size = Number(
        0.1,
        0,
        1,
        label="Step size",
        symbol="α",
        help="How far a value moves towards its target in one update.",
        used=lambda learner, _: learner.step_rule == "constant",
    )
    discount = Number(0.95, 0, 1, label="Discount", symbol="γ", help="What a reward is worth if it comes a move later.")
    exploration = Number(0.1, 0, 1, label="Exploration", symbol="ε", help="The chance of acting at random.")
    exploration_decay = Number(
        0, 0, 0.1, log=True, label="Exploration decay", symbol="β", help="After t moves it explores with ε · exp(−βt)."
    )
    step_rule = Choice(
        "constant",
        ("constant", "one-over-visits"),
        label="Step rule",
        live=False,
        help="With one over visits, each value is the plain mean of all its targets.",
    )
    start = Choice(
        "initial-value",
        ("initial-value", "uniform-rival"),
        label="Values start at",
        live=False,
        help="One number for all, or what each action would earn for ever against rivals who play at random. "
        "Without a table of payoffs, the middle of their range stands in.",
        used=lambda learner, world: learner.start != "initial-value" or any(o.others for o in offers_of(world)),
    )
    initial_value = Number(
        0,
        -1000,
        1000,
        label="Initial value",
        symbol="Q₀",
        live=False,
        help="A high one makes it try everything.",
        used=lambda learner, _: learner.start == "initial-value",
    )
    ties = Choice("random", ("random", "lowest"), label="Ties", help="Which of several best actions it takes.")
    bins = Integer(
        12,
        1,
        100,
        label="Bins",
        live=False,
        help="Into how many equal parts each number of the state is cut.",
        used=lambda _, world: any(not offer.states for offer in offers_of(world)),
    )

    def outlook(self, store: Store, options: Array) -> Kernel:
        raise NotImplementedError

    def build(self, store: Store, group: Seating) -> TemporalDifference:
        options = group.each(lambda offer: len(offer.actions), np.uint32)
        rows, columns = max(count_rows(offer, self.bins) for offer in group.offers), int(options.max())
        q = store.array("q", after=(rows, columns))
        with located(f"learners.{group.entry}"):
            initial = {offer: self._initial(offer, columns) for offer in set(group.offers)}
        if group.offers[0].states:
            Estimates(lambda: q[0, : group.offers[0].states, : options[0]]).post(group)
        return TemporalDifference(
            group.seats,
            store.streams(),
            make_rows(group, self.bins),
            self.outlook(store, options),
            q,
            visits=store.array("visits", after=(rows, columns * (self.step_rule != "constant"))),
            initial=np.repeat([initial[offer] for offer in group.offers], group.worlds, axis=0),
            options=options,
            state=store.array("state", np.uint32, below=rows),
            fading=store.array("fading"),
            step_size=self.step_size,
            discount=self.discount,
            exploration=self.exploration,
            fade=math.exp(-self.exploration_decay),
            ties_low=self.ties == "lowest",
            choice=store.trace("choice", EXPLORING),
            update=store.trace("update", "state# action# reward next_state# ended# future error step old new"),
        )

    def _initial(self, offer: Offer, columns: int) -> Array:
        check_discount(self.discount, offer)
        values = np.full(columns, self.initial_value)
        if self.start == "uniform-rival":
            if offer.payoffs is None:
                raise InputError("start: 'uniform-rival' needs payoffs with known bounds, and this world has none")
            moves = 1 / (1 - self.discount) if self.discount < 1 else offer.horizon
            mean = np.mean(offer.payoffs) if offer.table is None else offer.table.mean(axis=1)
            values[: len(offer.actions)] = mean * moves
        return values

    def views(self, kernel: TemporalDifference, group: Seating) -> list[View]:
        offer = group.offers[0]
        table = kernel.q[0, : count_rows(offer, self.bins), : kernel.options[0]]
        return table_views(table, offer, kernel.rows)

    def explain(self, kernel: TemporalDifference, group: Seating, traced: Traced) -> Explanation:
        actions, constant = group.offers[traced.seat].actions, self.step_rule == "constant"
        return explain_difference(traced, actions, self.future, constant, self.exploration_decay > 0)


class QLearning(ActionValueLearner):
    """Learns what each action is worth in each state, if it acts as well as it can from then on.

    Q(s, a) moves towards r + γ max Q(s′, ·), or towards r alone where the episode ends.
    """

    id = "q-learning"
    title = "Q-learning"
    future = r"\max_b Q(s', b)"
    tells_chances = True

    def outlook(self, store: Store, options: Array) -> OffPolicy:
        return OffPolicy()


class Sarsa(ActionValueLearner):
    """Learns what each action is worth in each state, if it goes on as it does now, exploration and all.

    Q(s, a) moves towards r + γ Q(s′, a′), where a′ is the action that it takes next.
    """

    id = "sarsa"
    title = "SARSA"
    future = "Q(s', a')"

    def outlook(self, store: Store, options: Array) -> OnPolicy:
        return OnPolicy(store.array("plan", np.uint32, below=options), store.array("planned_for", np.int64))
