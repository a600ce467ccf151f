"""A net that acts, and climbs the policy gradient: Σ weight · ∇ log π(a | s). The learners differ in the weight."""

from typing import NamedTuple

from workbench.core.compiling import Array, Kernel, compiled, fused
from workbench.core.numerics.vectors import F, fill
from workbench.core.seats import GOING_ON, Seats
from workbench.learners.deep.approximator import Approximator
from workbench.learners.deep.gauge import Gauge
from workbench.learners.deep.memory import Memory


@fused
def distance_from_last(total: Array, moves: int, last: Array) -> float:
    """The squared distance of the mean gradient `total` / `moves` from `last`, which it then replaces."""
    distance, share = F(0), F(1 / moves)
    for k in range(len(total)):
        mean = total[k] * share
        distance += (mean - last[k]) * (mean - last[k])
        last[k] = mean
    return float(distance)


@compiled
class Actor(NamedTuple):
    seats: Seats
    streams: Array
    memory: Memory
    """The stretch of moves since the last update."""
    policy: Kernel
    pi: Approximator
    unit: Array
    learning: bool
    lean: float
    entropy_bonus: float
    last_gradient: Array
    last_moves: Array
    variance: Gauge

    def start(self) -> None:
        self.memory.start()
        self.pi.start()
        self.variance.start()
        fill(self.last_moves, 0)
        for i in range(len(self.unit)):
            self.pi.weights[i, self.pi.net.starts[-1] - self.policy.outputs] = self.lean

    def decide(self, seats: Seats, i: int, greedily: bool, deed: Array) -> None:
        signals = self.pi.net.signals
        self.memory.senses.read(seats, i, signals[0])
        self.pi.forward(i, 1)
        if greedily:
            self.policy.likeliest(i, signals[-1], self.streams, deed)
        else:
            self.policy.draw(i, signals[-1], self.streams, deed)

    def act(self) -> None:
        for i in range(len(self.unit)):
            if self.seats.moving[i]:
                self.memory.look(i)
                self.play(self.seats, i, not self.learning)

    def play(self, seats: Seats, i: int, greedily: bool) -> None:
        self.decide(seats, i, greedily, self.memory.deed[i])
        self.policy.perform(i, self.memory.deed[i], seats)

    def finished_stretch(self, i: int) -> int:
        """Remember the latest move. If it ends an episode or fills the memory, say how many moves to learn from."""
        if not self.learning:
            self.memory.empty(i)
        elif self.seats.paid[i]:
            self.memory.remember(i)
            if self.seats.outcome[i] != GOING_ON or self.memory.is_full(i):
                return self.memory.held(i)
        return 0

    def find_gradient(self, i: int, moves: int, weights: Array) -> None:
        """It is a sum. A mean would favour short episodes, and so lead to the wrong policy."""
        memory, net, width = self.memory, self.pi.net, self.policy.outputs
        for t in range(moves):
            self.pi.show(i, t, memory.sights[i, t])
        self.pi.forward(i, moves)
        for t in range(moves):
            outputs, errors = net.signals[-1, t * width :], net.errors[-1, t * width :]
            self.policy.blame(i, outputs, memory.deeds[i, t], weights[t], self.entropy_bonus, errors)
        self.pi.backward(i, moves)

    def improve(self, i: int, moves: int, weights: Array) -> None:
        self.find_gradient(i, moves, weights)
        self.measure_variance(i, moves)
        self.pi.descend(i, self.memory.lived[i])
        self.memory.empty(i)

    def measure_variance(self, i: int, moves: int) -> None:
        """If one move's gradient has variance v, the means of m and of n moves differ by v/m + v/n in square."""
        distance = distance_from_last(self.pi.gradient, moves, self.last_gradient[i])
        if self.last_moves[i] > 0:
            self.variance.note(i, distance / (1 / moves + 1 / self.last_moves[i]) * self.unit[i] ** 2)
        self.last_moves[i] = moves
