"""What one other action would have paid, for learners that have too many actions to ask about them all."""

from typing import NamedTuple

from workbench.core.compiling import Kernel, compiled
from workbench.core.offers import Need


@compiled
class WhatIf(NamedTuple):
    """A world that can answer has this class among its `Offer.extras`, and one of these in `Seating.posted`."""

    world: Kernel

    def pays(self, place: int, action: int) -> float:
        """The payoff in the last round, had this seat alone acted otherwise. `place` counts over all the seats."""
        return self.world.would_pay(place, action)


WHAT_IF = Need("to ask what another action would have paid", lambda offer: WhatIf in offer.extras)
