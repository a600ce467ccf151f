"""The trader of the rational expectations equilibrium."""

from typing import NamedTuple

from workbench.core.compiling import compiled
from workbench.core.contracts.stocks import STOCK, Investing, investing, stock_of
from workbench.core.models import Player
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.showing.traces import Trace
from workbench.core.store import Store
from workbench.learners.markets.demand import DEMAND, explain_demand, note_demand


@compiled
class RationalRule(NamedTuple):
    investing: Investing
    a: float
    b: float
    variance: float
    trace: Trace

    def act(self) -> None:
        for i in range(len(self.investing.seats.moving)):
            self.investing.demand(i, self.a, self.b, self.variance)
            note_demand(self.trace, self.investing, i, self.a, self.b, self.variance)

    def learn(self) -> None:
        pass


class RationalTrader(Player):
    """Makes the forecast that would be exactly right if every trader made it. It never learns."""

    id = "rational-trader"
    title = "Rational trader"
    needs = (STOCK,)

    def build(self, store: Store, group: Seating) -> RationalRule:
        stock = stock_of(group)
        return RationalRule(investing(group), *stock.rational_forecast(), stock.risk, store.trace("demand", DEMAND))

    def explain(self, kernel: RationalRule, group: Seating, traced: Traced) -> Explanation:
        yield explain_demand(traced["demand"], kernel.investing)
