"""What a world whose action is numbers may add to `Offer.extras`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AmountNames:
    """What each of the action's numbers is called, for the axes of views."""

    names: tuple[str, ...]
