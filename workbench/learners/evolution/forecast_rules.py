"""Rules that say "if these signs hold, the next p + d will be a(p + d) + b", and the operators that breed them."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.stocks import SIGNS
from workbench.core.numerics.chance import below, uniform
from workbench.core.numerics.vectors import F
from workbench.core.store import Store

A_LOW, A_HIGH, B_LOW, B_HIGH = 0.7, 1.2, -10.0, 19.0
FIRST_VARIANCE, FIRST_CARE = 4.0, 0.1
REDRAW, NUDGE, NUDGE_SIZE = 0.2, 0.2, 0.05
FORGOTTEN_SHARE = 0.25


@compiled
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@compiled
def mutated(value: float, low: float, high: float, streams: Array, i: int) -> float:
    """A number is drawn anew, nudged, or left."""
    lot = uniform(streams, i)
    if lot < REDRAW:
        return low + (high - low) * uniform(streams, i)
    if lot < REDRAW + NUDGE:
        return min(max(value + NUDGE_SIZE * (high - low) * (2 * uniform(streams, i) - 1), low), high)
    return value


@compiled
class Rules(NamedTuple):
    """Each array is place × rule. A condition is two masks, so that one comparison matches all its signs."""

    cares: Array
    """The signs that a rule asks about."""
    wants: Array
    """Those of them that must be on."""
    a: Array
    b: Array
    variance: Array
    """The running mean of its squared error."""
    idle: Array
    """Periods since it last matched."""
    tested: Array
    """Whether it has ever been scored."""

    def write(self, i: int, k: int, cares: int, wants: int, a: float, b: float, variance: float) -> None:
        self.cares[i, k], self.wants[i, k] = cares, wants & cares
        self.a[i, k], self.b[i, k], self.variance[i, k] = a, b, variance
        self.idle[i, k] = self.tested[i, k] = 0

    def take(self, i: int, k: int, other: "Rules", j: int) -> None:
        """Rule j of `other`, which has one row, becomes rule k."""
        self.write(i, k, other.cares[0, j], other.wants[0, j], other.a[0, j], other.b[0, j], other.variance[0, j])

    def describe(self, i: int, k: int, row: Array) -> None:
        row[0], row[1], row[2], row[3] = self.cares[i, k], self.wants[i, k], self.a[i, k], self.b[i, k]

    def found(self, i: int, k: int, streams: Array) -> None:
        cares = 0
        for sign in range(SIGNS):
            cares |= int(uniform(streams, i) < FIRST_CARE) << sign
        a, b = A_LOW + (A_HIGH - A_LOW) * uniform(streams, i), B_LOW + (B_HIGH - B_LOW) * uniform(streams, i)
        self.write(i, k, cares, below(streams, i, 1 << SIGNS), a, b, FIRST_VARIANCE)

    def cross(self, i: int, mother: int, father: int, children: "Rules", j: int, streams: Array) -> None:
        """Each sign is from either parent. So are a and b, together or apart, or they are a mean by precision."""
        hers = below(streams, i, 1 << SIGNS)
        cares = int(self.cares[i, mother]) & hers | int(self.cares[i, father]) & ~hers
        wants = int(self.wants[i, mother]) & hers | int(self.wants[i, father]) & ~hers
        total, method = np.float64(self.variance[i, mother] + self.variance[i, father]), below(streams, i, 3)
        of_a = self.variance[i, father] / total if method == 0 else float(below(streams, i, 2))
        of_b = float(below(streams, i, 2)) if method == 1 else of_a
        a = of_a * np.float64(self.a[i, mother]) + (1 - of_a) * np.float64(self.a[i, father])
        b = of_b * np.float64(self.b[i, mother]) + (1 - of_b) * np.float64(self.b[i, father])
        children.write(0, j, cares, wants, a, b, total / 2)

    def mutate(
        self, i: int, parent: int, children: "Rules", j: int, chance: float, variance: float, streams: Array
    ) -> None:
        """With `chance`, a set sign is dropped (⅔) or flipped (⅓), and a free one is set on (⅓) or off (⅓)."""
        cares, wants = int(self.cares[i, parent]), int(self.wants[i, parent])
        for sign in range(SIGNS):
            if uniform(streams, i) < chance:
                bit, lot = 1 << sign, below(streams, i, 3)
                cares ^= bit if lot < 2 else 0
                wants ^= bit if lot > 0 else 0
        a = mutated(np.float64(self.a[i, parent]), A_LOW, A_HIGH, streams, i)
        b = mutated(np.float64(self.b[i, parent]), B_LOW, B_HIGH, streams, i)
        children.write(0, j, cares, wants, a, b, variance)

    def generalise(self, i: int, k: int, variance: float, streams: Array) -> None:
        """Drop a quarter of the set signs, rounded up."""
        cares = int(self.cares[i, k])
        kept = int(count_bits(cares) * (1 - FORGOTTEN_SHARE))
        while count_bits(cares) > kept:
            cares &= ~(1 << below(streams, i, SIGNS))
        self.write(i, k, cares, int(self.wants[i, k]), self.a[i, k], self.b[i, k], variance)


KINDS = {"cares": np.uint16, "wants": np.uint16, "a": F, "b": F, "variance": F, "idle": F, "tested": np.uint8}


def make_rules(store: Store, count: int) -> Rules:
    masks = {"cares": 1 << SIGNS, "wants": 1 << SIGNS}
    return Rules(*(store.array(name, kind, after=(count,), below=masks.get(name)) for name, kind in KINDS.items()))


def make_nursery(store: Store, count: int) -> Rules:
    """Room for one trader's new rules."""
    return Rules(*(store.scratch((1, count), kind) for kind in KINDS.values()))
