"""The trace of a forecast and the demand that follows from it, for any trader of the stock."""

from workbench.core.compiling import compiled
from workbench.core.contracts.stocks import Investing
from workbench.core.showing.explaining import Equation
from workbench.core.showing.traces import Notes, Trace, note

DEMAND = "a b variance price dividend shares"


@compiled
def note_demand(trace: Trace, investing: Investing, i: int, a: float, b: float, variance: float) -> None:
    if trace.follows(i):
        ticker, w = investing.ticker, i % len(investing.ticker.price)
        note(trace, a, b, variance, ticker.price[w], ticker.dividend[w], investing.seats.amounts[i, 0])


def explain_demand(notes: Notes, investing: Investing) -> Equation:
    return Equation(
        "It forecasts the next price plus dividend as a(p + d) + b. At the last price, it wants this many shares.",
        r"`shares:x` = \frac{1}{`caution:\gamma` * `variance:\sigma^2`} * "
        "(`a` * (`price:p` + `dividend:d`) + `b` - (1 + `interest:r`) * `price`)",
        notes.also(interest=investing.interest, caution=investing.risk_aversion),
    )
