"""A series of a positive size, held from one update to the next.

It records the logarithm to base 10, because replicates differ by orders of magnitude and one would swamp the mean.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import fill
from workbench.core.seats import Seating, mean_over_seats
from workbench.core.store import Store
from workbench.core.views import Curves

SMALLEST, LARGEST = 1e-12, 1e30


@compiled
class Gauge(NamedTuple):
    latest: Array
    """For each place. It is NaN before the first reading."""
    series: Array

    def start(self) -> None:
        fill(self.latest, np.nan)

    def note(self, i: int, value: float) -> None:
        self.latest[i] = math.log10(min(max(value, SMALLEST), LARGEST))

    def observe(self) -> None:
        mean_over_seats(self.latest, self.series)


def make_gauge(store: Store, group: Seating, name: str) -> Gauge:
    return Gauge(store.array(name, limit=None), store.series(f"log_{name}.{group.entry}")[0])


def gauge_view(group: Seating, name: str, title: str, note: str = "") -> Curves:
    return Curves(title, {f"log_{name}.{group.entry}": title}, "Power of 10", note=note, rank=3)
