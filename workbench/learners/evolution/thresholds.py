"""How numbers become the bits that a classifier system's conditions test."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.examples import Data
from workbench.core.contracts.genomes import ONE
from workbench.core.errors import InputError
from workbench.core.numerics.vectors import fill

MOST_BITS, MOST_SAMPLED = 8192, 4096


@compiled
class Thresholds(NamedTuple):
    """Bit k says whether input `source[k]` is above `level[k]`. So any bits of one input mark out an interval."""

    source: Array
    level: Array

    def encode(self, inputs: Array, string: Array) -> None:
        fill(string, 0)
        for k in range(len(self.source)):
            string[k >> 6] |= (ONE * np.uint64(inputs[self.source[k]] > self.level[k])) << np.uint64(k & 63)


@lru_cache(maxsize=4)
def fit_thresholds(data: Data, bands: int) -> Thresholds:
    """Cut each input into bands of about equally many training rows. One with fewer values gets a band for each."""
    training = data.inputs[: data.training]
    sample = training[:: len(training) // MOST_SAMPLED + 1].T.astype(np.float64)
    levels = []
    for column, low, high in zip(sample, training.min(axis=0), training.max(axis=0), strict=True):
        values = np.unique([low, high, *column])
        cuts = (values[:-1] + values[1:]) / 2
        if len(values) > bands:
            quantiles = np.quantile(column, np.arange(1, bands) / bands, method="lower")
            cuts = cuts[np.unique(np.minimum(np.searchsorted(cuts, quantiles), len(cuts) - 1))]
        levels.append(cuts)
    source = np.repeat(np.arange(len(levels)), [len(cuts) for cuts in levels])
    if len(source) > MOST_BITS:
        raise InputError(f"bands: these inputs would take {len(source):,} bits; the limit is {MOST_BITS:,}")
    if not len(source):
        return Thresholds(np.zeros(1, np.int64), training[0, :1].astype(np.float64))
    return Thresholds(source, np.concatenate(levels))


def in_words(thresholds: Thresholds, names: Sequence[str], tested: Array, wanted: Array) -> str:
    """A condition, given as two rows of 0 and 1, as an interval for each input that it tests, or a yes or no."""
    above: dict[int, float] = {}
    at_most: dict[int, float] = {}
    for k in np.flatnonzero(tested):
        source, level = int(thresholds.source[k]), float(thresholds.level[k])
        if wanted[k]:
            above[source] = level
        else:
            at_most.setdefault(source, level)
    tests = []
    for source in sorted(above.keys() | at_most.keys()):
        low, high, name = above.get(source), at_most.get(source), names[source]
        if thresholds.level[thresholds.source == source].tolist() == [0.5]:
            tests.append(name if high is None else f"not {name}")
        elif high is None:
            tests.append(f"{name} > {low:.3g}")
        else:
            tests.append(f"{name} ≤ {high:.3g}" if low is None else f"{low:.3g} < {name} ≤ {high:.3g}")
    return ", ".join(tests) or "always"
