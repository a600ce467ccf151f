"""A round of competition among firms, in which a firm's rivals matter only through one sum.

Each action has a weight: the quantity itself in Cournot's market, and e^((quality − price)/μ) in Bertrand's.
So a round takes time in proportion to the number of firms.
"""

from typing import Any, NamedTuple

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.numerics.chance import below
from workbench.core.numerics.vectors import fill
from workbench.core.seats import Seats

BEFORE, AFTER = 2, 12
"""The rounds that are kept on each side of a forced deviation."""


@compiled
class Technology(NamedTuple):
    """Firms that are alike share a kind. The demand's kernel has `price` and `sales`."""

    demand: Kernel
    cost: Array
    choices: Array
    weight: Array
    """Kind × action."""

    def profit(self, kind: int, action: Any, rivals: Any) -> Any:
        """(price − cost) × sales, where `rivals` is the sum of the other firms' weights."""
        return (self.demand.price(kind, action, rivals) - self.cost[kind]) * self.demand.sales(kind, action, rivals)

    def best_reply(self, kind: int, rivals: float) -> int:
        reply = 0
        for action in range(1, self.choices[kind]):
            if self.profit(kind, action, rivals) > self.profit(kind, reply, rivals):
                reply = action
        return reply


@compiled
class Deviation(NamedTuple):
    """When the first firm is made to deviate, and what the firms did around that round."""

    every: int
    asked: int
    made: Array
    waited: Array
    """Rounds since the last one that came by the clock."""
    kept: Array
    """How many rounds of `record` are filled."""
    recent: Array
    record: Array
    """World × firm × round, like `recent`: actions."""

    def start(self) -> None:
        fill(self.made, self.asked)
        fill(self.waited, 0)
        fill(self.kept, 0)

    def due(self, w: int) -> bool:
        self.waited[w] += 1
        by_clock = 0 < self.every <= self.waited[w]
        if not by_clock and self.made[w] == self.asked:
            return False
        self.waited[w] *= not by_clock
        self.made[w], self.kept[w] = self.asked, BEFORE
        for firm in range(self.record.shape[1]):
            for k in range(BEFORE):
                self.record[w, firm, k] = self.recent[w, firm, k]
        return True

    def note(self, w: int, action: Array) -> None:
        recording = 0 < self.kept[w] < self.record.shape[2]
        for firm in range(self.record.shape[1]):
            for k in range(BEFORE - 1):
                self.recent[w, firm, k] = self.recent[w, firm, k + 1]
            self.recent[w, firm, BEFORE - 1] = action[firm, w]
            if recording:
                self.record[w, firm, self.kept[w]] = action[firm, w]
        self.kept[w] += recording


@compiled
class Rivalry(NamedTuple):
    """The seats' arrays are firm × world here."""

    seats: Seats
    streams: Array
    firms: Technology
    kind: Array
    position: Array
    """Kind × action: how far an action lies from the firm's lowest to its highest, from 0 to 1."""
    amount: Array
    """Kind × action: the quantity or the price."""
    rivals: Array
    levels: int
    """How many positions a state tells apart; 0 without memory."""
    tells_rival: bool
    tells_forgone: bool
    deviation: Deviation
    nash_profit: float
    gain_scale: float
    series: Array
    """Price, output, profit gain, and then the amounts of the first few firms."""

    def start(self) -> None:
        """The first state is that of a round played at random."""
        self.deviation.start()
        for w in range(len(self.streams)):
            for firm in range(len(self.kind)):
                self.seats.action[firm, w] = below(self.streams, w, self.firms.choices[self.kind[firm]])
            for _ in range(BEFORE):
                self.deviation.note(w, self.seats.action)
            self.add_up(w)
            self.remember(w)

    def step(self) -> None:
        seats = self.seats
        for w in range(len(self.streams)):
            if self.deviation.due(w):
                self.add_up(w)
                seats.action[0, w] = self.firms.best_reply(self.kind[0], self.rivals[0, w])
            self.deviation.note(w, seats.action)
            self.add_up(w)
            for firm in range(len(self.kind)):
                kind, rivals = self.kind[firm], self.rivals[firm, w]
                seats.reward[firm, w] = self.firms.profit(kind, seats.action[firm, w], rivals)
                if self.tells_forgone:
                    for action in range(self.firms.choices[kind]):
                        seats.forgone[firm, w, action] = self.firms.profit(kind, action, rivals)
                if self.tells_rival:
                    seats.others[firm, w] = seats.action[1 - firm, w]
            self.remember(w)

    def add_up(self, w: int) -> None:
        """Sum the weights before each firm and those after it. Taking its own from a total could lose every digit."""
        before = after = 0.0
        for firm in range(len(self.kind)):
            self.rivals[firm, w] = before
            before += self.firms.weight[self.kind[firm], self.seats.action[firm, w]]
        for firm in range(len(self.kind) - 1, -1, -1):
            self.rivals[firm, w] += after
            after += self.firms.weight[self.kind[firm], self.seats.action[firm, w]]

    def remember(self, w: int) -> None:
        """A firm sees the position of its own last action, and the mean position of its rivals'."""
        if not self.levels:
            return
        seats, count, total, top = self.seats, len(self.kind), 0.0, self.levels - 1
        for firm in range(count):
            total += self.position[self.kind[firm], seats.action[firm, w]]
        for firm in range(count):
            own = self.position[self.kind[firm], seats.action[firm, w]]
            others = (total - own) / max(count - 1, 1)
            seats.state[firm, w] = int(own * top + 0.5) * self.levels + int(others * top + 0.5)
            seats.observation[firm, w, 0], seats.observation[firm, w, 1] = own, others

    def would_pay(self, place: int, action: int) -> float:
        firm, w = place // len(self.streams), place % len(self.streams)
        return self.firms.profit(self.kind[firm], action, self.rivals[firm, w])

    def settle(self) -> None:
        pass

    def observe(self) -> None:
        count, demand = len(self.kind), self.firms.demand
        for w in range(len(self.streams)):
            price = output = profit = 0.0
            for firm in range(count):
                kind, action, rivals = self.kind[firm], self.seats.action[firm, w], self.rivals[firm, w]
                price += demand.price(kind, action, rivals)
                output += demand.sales(kind, action, rivals)
                profit += self.seats.reward[firm, w]
            self.series[0, w], self.series[1, w] = price / count, output / count
            self.series[2, w] = (profit / count - self.nash_profit) * self.gain_scale
            for firm in range(len(self.series) - 3):
                self.series[3 + firm, w] = self.amount[self.kind[firm], self.seats.action[firm, w]]
