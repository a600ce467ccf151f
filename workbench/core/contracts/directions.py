"""Which way a seat should have moved, where it learns that much and no more."""

from typing import NamedTuple

from workbench.core.compiling import Array


class Directions(NamedTuple):
    """A world that tells has this class among its `Offer.extras`, and one of these in `Seating.posted`."""

    better: Array
    """For each place among all the seats, as it is paid: 1 if a higher action might have paid more, −1 if a lower."""
