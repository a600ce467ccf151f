"""The public record of a place that is worth going to only if few others go."""

from typing import NamedTuple

from workbench.core.compiling import Array
from workbench.core.offers import Need

STAY, GO = 0, 1
WEEKS = 12


class Attendance(NamedTuple):
    """Such a world has this class among its `Offer.extras`, and one of these in `Seating.posted`."""

    past: Array
    """World × week, the latest first: how many went."""
    agents: int
    crowd: float
    """The least attendance that is too many."""


ATTENDANCE = Need("a record of past attendance", lambda offer: Attendance in offer.extras)
