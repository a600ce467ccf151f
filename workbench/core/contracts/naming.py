"""The contract of a naming game, in which players see scenes and say words.

A seat's `observation` is a scene and then a word, and so are its `amounts`. A step has two turns:

1. The speaker alone moves. It sees a scene, and says a word.
2. The others move. Each hears the word, sees nothing, and imagines a scene. Then all are paid, and one of them,
   the listener, is shown the true scene beside the word.
"""

from dataclasses import dataclass
from typing import NamedTuple

from workbench.core.compiling import Array
from workbench.core.offers import Need

SPEAKING, GUESSING, SHOWN = range(3)


@dataclass(frozen=True, eq=False)
class Naming:
    """In `Offer.extras`."""

    scenes: Array
    """Scene × pixel, float32, from 0 to 1."""
    picture: tuple[int, int]
    word: int
    """How many numbers make a word."""


class Meeting(NamedTuple):
    """In `Seating.posted`."""

    parts: Array
    """For each place among all the seats: SPEAKING, GUESSING, or SHOWN once it is the listener."""


NAMING = Need("scenes to find words for", lambda offer: offer.extra(Naming) is not None)
