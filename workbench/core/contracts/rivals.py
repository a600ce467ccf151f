"""What a game of two can tell each player about the other's payoff. Its move is in `Seats.others`."""

from dataclasses import dataclass
from typing import NamedTuple

from workbench.core.compiling import Array
from workbench.core.offers import Need


@dataclass(frozen=True, eq=False)
class Rival:
    """In `Offer.extras`."""

    side: int
    """0 for the first of the two seats, and 1 for the second."""
    payoffs: Array | None = None
    """The rival's payoff, laid out like the seat's own `Offer.table`. If there is none, the world posts `RivalPay`."""


class RivalPay(NamedTuple):
    reward: Array
    """For each place, what its rival was just paid."""


RIVAL = Need("a game of two in which it sees what the other earns", lambda offer: offer.extra(Rival) is not None)
