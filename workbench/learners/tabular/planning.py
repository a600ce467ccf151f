"""Dynamic programming (Bellman 1957; Howard 1960).

The three planners are one rule. Each sweep evaluates a policy a little further, and they differ in when that
policy is improved: never, whenever its values have settled, or in every sweep.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.estimates import Estimates
from workbench.core.contracts.transitions import Planner, Transitions, check_discount
from workbench.core.errors import located
from workbench.core.numerics.chance import highest, pick, uniform
from workbench.core.parameters import Integer, Number
from workbench.core.seats import Seating, Seats
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import Curves, View
from workbench.learners.tabular.explanations import explain_sweep

MOST_RECORDED = 32
"""In a world of up to this many states, the value of each is a series."""
ROUNDING = 1e-12
"""Action values that differ by no more than this share of their size are tied."""


@compiled
class Sweeps(NamedTuple):
    seats: Seats
    streams: Array
    model: Transitions
    value: Array
    """Place × state."""
    q: Array
    """Place × state × action, like `policy`."""
    policy: Array
    change: Array
    """The largest change of a value in the last sweep."""
    evaluated: Array
    """The sweeps since the policy was last improved."""
    discount: float
    initial: float
    improves: bool
    patience: int
    tolerance: float
    series: Array
    trace: Trace

    def start(self) -> None:
        states, actions = self.q.shape[1], self.q.shape[2]
        for i in range(len(self.value)):
            self.evaluated[i], self.change[i] = 0, 0
            for s in range(states):
                self.value[i, s] = self.initial
                for a in range(actions):
                    self.q[i, s, a], self.policy[i, s, a] = self.initial, 1 / actions

    def look_ahead(self, i: int) -> None:
        """Q(s, a) ← Σ p(s′, r | s, a) (r + γ V(s′)), where an ending has no value."""
        model = self.model
        for s in range(self.q.shape[1]):
            for a in range(self.q.shape[2]):
                expected = 0.0
                for k in range(model.chance.shape[2]):
                    there = model.target[s, a, k]
                    future = 0.0 if model.final[there] else self.value[i, there]
                    expected += model.chance[s, a, k] * (model.reward[s, a, k] + self.discount * future)
                self.q[i, s, a] = expected

    def improve(self, i: int) -> None:
        """π(s) ← argmax Q(s, ·), with ties shared evenly."""
        for s in range(self.q.shape[1]):
            q, policy = self.q[i, s], self.policy[i, s]
            enough, ties = highest(q) - ROUNDING * abs(highest(q)), 0
            for a in range(len(q)):
                ties += q[a] >= enough
            for a in range(len(q)):
                policy[a] = 1 / max(ties, 1) if q[a] >= enough else 0.0

    def evaluate(self, i: int) -> int:
        """V(s) ← Σ π(a | s) Q(s, a). Just after an improvement, that is max Q(s, ·).

        Returns the state whose value changed most.
        """
        change, most_changed = 0.0, self.model.first
        for s in range(self.q.shape[1]):
            if self.model.counted[s]:
                value = 0.0
                for a in range(self.q.shape[2]):
                    value += self.policy[i, s, a] * self.q[i, s, a]
                most_changed = s if abs(value - self.value[i, s]) > change else most_changed
                change = max(change, abs(value - self.value[i, s]))
                self.value[i, s] = value
        self.change[i] = change
        return most_changed

    def act(self) -> None:
        for i in range(len(self.value)):
            if self.trace.follows(i):
                self.trace.keep(0, self.value[i])
            self.look_ahead(i)
            self.evaluated[i] += 1
            compared, change = self.evaluated[i] > 1, self.change[i]
            settled = compared and change <= self.tolerance
            if self.improves and (settled or self.evaluated[i] >= self.patience):
                self.improve(i)
                self.evaluated[i] = 0
            s = self.evaluate(i)
            if self.trace.follows(i):
                note(self.trace, s, self.value[i, s], change, compared, settled, self.evaluated[i] == 0)
                self.trace.keep(1, self.q[i, s])
                self.trace.keep(2, self.policy[i, s])
            self.seats.action[i] = pick(self.policy[i, self.seats.state[i]], uniform(self.streams, i))

    def learn(self) -> None:
        pass

    def observe(self) -> None:
        for i in range(len(self.value)):
            self.series[0, i], self.series[1, i] = self.change[i], self.value[i, self.model.first]
            for s in range(len(self.series) - 2):
                self.series[2 + s, i] = self.value[i, s] if self.model.counted[s] else np.nan


class DynamicProgramming(Planner):
    discount = Number(0.95, 0, 1, label="Discount", symbol="γ", help="What a reward is worth if it comes a move later.")
    initial_value = Number(
        0, -10_000, 10_000, label="Initial value", symbol="V₀", live=False, help="The first guess for every state."
    )

    def schedule(self) -> tuple[bool, int, float]:
        """Whether the policy is improved; and if so, after how many sweeps, or once the change is how small."""
        raise NotImplementedError

    def build(self, store: Store, group: Seating) -> Sweeps:
        model = group.offers[0].extra(Transitions)
        assert model is not None
        with located(f"learners.{group.entry}"):
            check_discount(self.discount, group.offers[0])
        states, actions, _ = model.target.shape
        value = store.array("value", after=(states,))
        q, policy = (store.array(name, after=(states, actions)) for name in ("q", "policy"))
        Estimates(lambda: q[0], lambda: value[0], lambda: policy[0]).post(group)
        each = [f"value.{s}" for s in range(states if states <= MOST_RECORDED else 0)]
        return Sweeps(
            group.seats,
            store.streams(),
            model,
            value,
            q,
            policy,
            store.array("change"),
            store.array("evaluated", np.int64),
            self.discount,
            self.initial_value,
            *self.schedule(),
            series=store.series("change", "value.start", *each),
            trace=store.trace(
                "sweep", "state# new change compared# settled# improved#", "before q policy", max(states, actions)
            ),
        )

    def views(self, kernel: Sweeps, group: Seating) -> list[View]:
        note = "Of any state's value in one sweep"
        return [
            Curves("Value of the start", {"value.start": "Start"}, "Value", rank=1),
            Curves("Largest change", {"change": "Change"}, "Change", log=True, note=note, rank=1),
        ]

    def explain(self, kernel: Sweeps, group: Seating, traced: Traced) -> Explanation:
        improving = "settled" if "tolerance" in self.values else "always" if kernel.improves else "never"
        return explain_sweep(traced["sweep"], kernel.model, group.offers[0].actions, improving)


class PolicyEvaluation(DynamicProgramming):
    """Works out what each state is worth to an agent that acts at random, by sweeps of Bellman's equation."""

    id = "policy-evaluation"
    title = "Policy evaluation"

    def schedule(self) -> tuple[bool, int, float]:
        return False, 0, 0.0


class ValueIteration(DynamicProgramming):
    """In each sweep, every state takes the value of its best action: the reward, plus the value of where it leads."""

    id = "value-iteration"
    title = "Value iteration"

    def schedule(self) -> tuple[bool, int, float]:
        return True, 1, 0.0


class PolicyIteration(DynamicProgramming):
    """Evaluates a policy until its values settle, turns to the actions that are best by them, and begins again."""

    id = "policy-iteration"
    title = "Policy iteration"

    tolerance = Number(
        0.001, 0, 1, log=True, label="Tolerance", symbol="θ", help="Values have settled when none changes by more."
    )
    patience = Integer(
        20, 1, 10_000, log=True, label="Most sweeps", help="After this many, it improves the policy, settled or not."
    )

    def schedule(self) -> tuple[bool, int, float]:
        return True, self.patience, self.tolerance
