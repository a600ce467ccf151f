"""Deep Q-learning (Mnih and others 2015)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import below, best, highest, uniform
from workbench.core.numerics.vectors import F, as_table, copy, fill
from workbench.core.offers import CHOICE
from workbench.core.parameters import Choice, Flag, Integer, Number
from workbench.core.seats import ENDED, Seating, Seats
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.deep.approximator import Approximator, falling
from workbench.learners.deep.explanations import explain_dqn
from workbench.learners.deep.gauge import Gauge, gauge_view, make_gauge
from workbench.learners.deep.memory import Memory, make_memory
from workbench.learners.deep.mind import Mind, read_action_values
from workbench.learners.deep.mind_views import mind_views, replay_view
from workbench.learners.deep.player import DeepPlayer
from workbench.learners.equations import EXPLORING
from workbench.learners.neural.net import LARGEST_WEIGHT
from workbench.learners.neural.senses import SIGHT


@compiled
class DeepQ(NamedTuple):
    seats: Seats
    streams: Array
    memory: Memory
    q: Approximator
    frozen: Array
    """The target net's weights."""
    options: Array
    unit: Array
    slots: Array
    taken: Array
    targets: Array
    """These three are the batch in hand: its moves, the output for each one's action, and what that should be."""
    learning: bool
    replay: bool
    target_net: bool
    discount: float
    exploration: float
    exploration_steps: int
    warm_up: int
    update_every: int
    target_every: int
    largest_pull: float
    loss: Gauge
    choice: Trace
    update: Trace

    def start(self) -> None:
        self.memory.start()
        self.q.start()
        self.loss.start()
        for i in range(len(self.frozen)):
            copy(self.q.weights[i], self.frozen[i])

    def greedy(self, seats: Seats, i: int) -> int:
        self.memory.senses.read(seats, i, self.q.net.signals[0])
        self.q.forward(i, 1)
        return best(self.q.net.signals[-1, : self.options[i]], self.streams, i)

    def act(self) -> None:
        memory = self.memory
        for i in range(len(self.options)):
            if self.seats.moving[i]:
                epsilon = falling(1.0, self.exploration, self.exploration_steps, memory.lived[i])
                draw = uniform(self.streams, i) if self.learning else 1.0
                explores = draw < epsilon
                if self.learning and self.choice.follows(i):
                    note(self.choice, draw, epsilon, explores)
                action = below(self.streams, i, self.options[i]) if explores else self.greedy(self.seats, i)
                memory.look(i)
                self.seats.action[i] = memory.deed[i, 0] = action

    def act_greedily(self, seats: Seats) -> None:
        seats.action[0] = self.greedy(seats, 0)

    def learn(self) -> None:
        for i in range(len(self.options)):
            if self.learning and self.seats.paid[i]:
                self.memory.remember(i)
                lived = self.memory.lived[i]
                if lived >= self.warm_up and lived % self.update_every == 0:
                    examples = self.draw_batch(i)
                    self.set_targets(i, examples)
                    self.loss.note(i, self.compare(i, examples) * self.unit[i] ** 2)
                    self.q.backward(i, examples)
                    self.q.descend(i, lived)
                if lived % self.target_every == 0:
                    copy(self.q.weights[i], self.frozen[i])

    def draw_batch(self, i: int) -> int:
        """Moves at random from the memory; or, without replay, just those since the last update."""
        held = self.memory.held(i)
        examples = len(self.slots) if self.replay else min(len(self.slots), self.update_every, held)
        for k in range(examples):
            self.slots[k] = below(self.streams, i, held) if self.replay else self.memory.slot_before(i, k)
            self.memory.call_up(i, self.slots[k])
        return examples

    def set_targets(self, i: int, examples: int) -> None:
        """y = r + γ max Q(s′, ·), or r alone where the episode ended. A time-out is no ending."""
        memory, net = self.memory, self.q.net
        self.q.show_all(i, memory.next_sights[i], self.slots[:examples])
        net.forward(self.frozen[i] if self.target_net else self.q.weights[i], examples)
        values, options, unit = as_table(net.signals[-1], examples, net.sizes[-1]), self.options[i], self.unit[i]
        for k in range(examples):
            slot = self.slots[k]
            reward, ended = memory.rewards[i, slot] / unit, memory.outcomes[i, slot] == ENDED
            future = 0.0 if ended else highest(values[k, :options])
            self.targets[k] = reward + self.discount * future
            if k == 0 and self.update.follows(i):
                note(self.update, memory.deeds[i, slot, 0], reward, ended, future, self.targets[k], unit)

    def compare(self, i: int, examples: int) -> float:
        """The mean of ½ (Q(s, a) − y)², whose derivatives go to the net. Huber's loss limits each one's pull."""
        memory, net, actions = self.memory, self.q.net, self.q.net.sizes[-1]
        self.q.show_all(i, memory.sights[i], self.slots[:examples])
        self.q.forward(i, examples)
        fill(net.errors[-1, : examples * actions], 0)
        for k in range(examples):  # In a loop of their own, these reads of the memory overlap.
            self.taken[k] = k * actions + min(max(int(memory.deeds[i, self.slots[k], 0]), 0), actions - 1)
        total = 0.0
        for k in range(examples):
            taken = self.taken[k]
            miss = net.signals[-1, taken] - self.targets[k]
            pull = min(max(miss, -self.largest_pull), self.largest_pull)
            net.errors[-1, taken] = pull / examples
            total += pull * (miss - pull / 2)
        return total / examples

    def observe(self) -> None:
        self.loss.observe()


class Dqn(DeepPlayer):
    """Q-learning with a net in place of the table. It learns from moves drawn from a memory, against a frozen copy.

    Q(s, a) is fitted to r + γ max Q(s′, ·), or to r alone where the episode ends.
    """

    id = "dqn"
    title = "DQN"
    needs = (CHOICE, SIGHT)

    replay = Flag(True, label="Replay", help="When off, it learns from each move once, in the order of their coming.")
    target_net = Flag(True, label="Target net", help="When off, the targets come from the net that is being changed.")
    exploration = Number(
        0.05, 0, 1, label="Exploration", symbol="ε", help="The chance of acting at random, in the end."
    )
    exploration_steps = Integer(
        2000, 0, 10**9, log=True, label="Exploration falls for", help="The moves over which that chance falls from 1."
    )
    capacity = Integer(
        20_000, 1, 10**6, log=True, label="Replay memory", live=False, help="How many of the latest moves it keeps."
    )
    batch_size = Integer(64, 1, 1024, log=True, label="Batch size", help="The moves behind each update.")
    update_every = Integer(1, 1, 1000, log=True, label="Update every", help="The moves from one update to the next.")
    target_every = Integer(
        100,
        1,
        10**6,
        log=True,
        label="Copy target every",
        used=lambda learner, _: learner.target_net,
        help="The moves for which the target net stays frozen.",
    )
    warm_up = Integer(100, 0, 10**6, log=True, label="Warm-up", help="The moves before the first update.")
    loss = Choice(
        "squared", ("squared", "huber"), label="Loss", help="Huber's is squared for small errors, and linear for large."
    )

    def build(self, store: Store, group: Seating) -> DeepQ:
        self.check_world(group)
        memory = make_memory(store, group, self.capacity, 1)
        q = self.approximator(store.within("q"), memory, group.most_actions, self.batch_size, self.learning_rate)
        kernel = DeepQ(
            group.seats,
            store.streams(),
            memory,
            q,
            store.array("frozen", F, after=q.weights.shape[1:], limit=LARGEST_WEIGHT),
            options=group.each(lambda offer: len(offer.actions), np.int64),
            unit=group.each(self.unit),
            slots=store.scratch((self.batch_size,), np.uint32),
            taken=store.scratch((self.batch_size,), np.uint32),
            targets=store.scratch((self.batch_size,)),
            learning=self.learning,
            replay=self.replay,
            target_net=self.target_net,
            discount=self.discount,
            exploration=self.exploration,
            exploration_steps=self.exploration_steps,
            warm_up=self.warm_up,
            update_every=self.update_every,
            target_every=self.target_every,
            largest_pull=1.0 if self.loss == "huber" else np.inf,
            loss=make_gauge(store, group, "loss"),
            choice=store.trace("choice", EXPLORING),
            update=store.trace("update", "action# reward ended# future target unit"),
        )
        _mind(kernel, group).post(group)
        return kernel

    def views(self, kernel: DeepQ, group: Seating) -> list[View]:
        loss = gauge_view(group, "loss", "Loss")
        return [*mind_views(_mind(kernel, group), kernel.q), replay_view(kernel.memory, group.offers[0]), loss]

    def explain(self, kernel: DeepQ, group: Seating, traced: Traced) -> Explanation:
        return explain_dqn(kernel, group.offers[traced.seat], traced)


def _mind(kernel: DeepQ, group: Seating) -> Mind:
    return read_action_values(kernel.memory, group.offers[0], kernel.q, kernel.unit[0])
