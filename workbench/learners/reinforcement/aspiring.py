"""An aspiration: the payoff that a player takes to be good enough, and that drifts towards what it gets."""

from collections.abc import Callable
from typing import Any, NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.models import Player
from workbench.core.numerics.vectors import fill
from workbench.core.offers import Offer
from workbench.core.parameters import Choice, Number
from workbench.core.seats import Seating, mean_over_seats
from workbench.core.showing.explaining import Equation
from workbench.core.showing.traces import Notes
from workbench.core.store import Store
from workbench.core.views import Curves


@compiled
class Aspiration(NamedTuple):
    """The level is kept as a drift from the first one, so that an edit to that shifts it in mid-run."""

    first: Array
    drift: Array
    habituation: float
    levels: Array
    series: Array
    """One series, or none for a player that makes no use of its aspiration."""

    def start(self) -> None:
        fill(self.drift, 0)

    def level(self, i: int) -> float:
        return self.first[i] + self.drift[i]

    def habituate(self, i: int, payoff: float) -> None:
        """A ← (1 − h)A + h · payoff."""
        self.drift[i] += self.habituation * (payoff - self.level(i))

    def observe(self) -> None:
        if len(self.series):
            for i in range(len(self.levels)):
                self.levels[i] = self.level(i)
            mean_over_seats(self.levels, self.series[0])


def _in_unit(unit: str) -> Callable[[Any, Any], bool]:
    return lambda model, environment: model.aspires() and model.aspiration_as == unit


def aspiration_parameters() -> tuple[Choice, Number, Number, Number]:
    """`aspiration_as`, `ambition`, `aspiration` and `habituation`, for a subclass of `Aspiring` to declare."""
    return (
        Choice(
            "share-of-range",
            ("share-of-range", "payoff"),
            label="Aspires to",
            used=lambda model, environment: model.aspires(),
            help="A share of the way from the lowest payoff to the highest, which suits any world, or a plain payoff.",
        ),
        Number(
            1,
            0,
            1,
            label="Ambition",
            used=_in_unit("share-of-range"),
            help="The first aspiration: 0 is the lowest possible payoff, and 1 the highest.",
        ),
        Number(
            2,
            -1e6,
            1e6,
            label="Aspiration",
            symbol="A",
            used=_in_unit("payoff"),
            help="The first aspiration, in payoff.",
        ),
        Number(
            0.05,
            0,
            1,
            label="Habituation",
            symbol="h",
            used=lambda model, environment: model.aspires(),
            help="How far the aspiration moves towards each payoff. At 0 it is fixed.",
        ),
    )


class Aspiring(Player):
    """A player that compares its payoffs with an aspiration. It needs `PAYOFF_BOUNDS`."""

    aspiration_as: Choice
    ambition: Number
    aspiration: Number
    habituation: Number

    def __init__(self, **given: Any) -> None:
        # Whoever gives an aspiration in payoff means it to count.
        super().__init__(**({"aspiration_as": "payoff"} if "aspiration" in given else {}) | given)

    def aspires(self) -> bool:
        return True

    def build_aspiration(self, store: Store, group: Seating) -> Aspiration:
        series = store.series(*[f"aspiration.{group.entry}"] * self.aspires())
        first, levels = group.each(self._first_aspiration), store.scratch((store.width * self.aspires(),))
        return Aspiration(first, store.array("drift") if self.aspires() else levels, self.habituation, levels, series)

    def _first_aspiration(self, offer: Offer) -> float:
        lowest, highest = offer.bounds()
        return self.aspiration if self.aspiration_as == "payoff" else lowest + self.ambition * (highest - lowest)

    def aspiration_view(self, group: Seating) -> Curves:
        lines = {f"reward.{group.entry}": "Payoff", f"aspiration.{group.entry}": "Aspiration"}
        return Curves("Aspiration and payoff", lines, "Payoff", rank=1)


def explain_habituation(notes: Notes) -> Equation:
    """`notes` hold the `payoff`, and the aspiration as `level` and `new_level`."""
    latex = r"`new_level:A` \gets `level:A` + `habituation` * (`payoff:\pi` - `level`)"
    return Equation("The aspiration drifts towards the payoff.", latex, notes)
