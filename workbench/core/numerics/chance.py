"""Random numbers from streams that are plain arrays.

Every seat and every world has a stream of its own: one 64-bit number, advanced by SplitMix64
(Steele, Lea and Flood 2014). So no draw depends on how replicates are batched.
"""

import math
import zlib
from typing import Any

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import either, fill

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
ONE = np.float64(1).view(np.uint64)


@compiled
def scramble(z: Any) -> Any:
    """SplitMix64's mixing of one unsigned 64-bit number, or of an array of them."""
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def seed_streams(seed: int, name: str, copies: int, replicates: range) -> Array:
    """The starting values of the streams called `name`: copy × replicate, flattened."""
    key = scramble(np.array([seed], np.uint64) + GOLDEN) + np.uint64(zlib.crc32(name.encode()))
    by_replicate = scramble(scramble(key) + GOLDEN * np.arange(replicates.start, replicates.stop, dtype=np.uint64))
    return scramble(by_replicate + GOLDEN * np.arange(1, copies + 1, dtype=np.uint64)[:, None]).ravel()


@compiled
def random_bits(streams: Array, i: int) -> np.uint64:
    """The next 64 bits of stream i."""
    streams[i] += GOLDEN
    return scramble(streams[i])


@compiled
def uniform(streams: Array, i: int) -> float:
    """A number from 0 up to, but never, 1."""
    return float(np.int64(random_bits(streams, i) >> np.uint64(11))) * 2.0**-53


@compiled
def uniform_in_loops(streams: Array, i: int) -> float:
    """The very same number, for loops over streams. Few processors can convert a vector of 64-bit integers.

    So 52 bits become the digits of a float from 1 to 2, and the 53rd is added.
    """
    bits = random_bits(streams, i)
    most = float(np.uint64(bits >> np.uint64(12) | ONE).view(np.float64)) - 1
    return most + either(bits & np.uint64(2048), 2.0**-53, 0.0)


@compiled
def below(streams: Array, i: int, n: int) -> int:
    """A whole number from 0 to n − 1."""
    return int(uniform(streams, i) * n)


def _ziggurat(layers: int = 256, tail: float = 3.6541528853610088) -> Array:
    """The half-widths of a stack of layers of equal area that covers exp(−x²/2). The lowest includes the tail."""
    height = math.exp(-(tail**2) / 2)
    area = tail * height + math.sqrt(math.pi / 2) * math.erfc(tail / math.sqrt(2))
    edges = [area / height, tail]
    while len(edges) < layers:
        height += area / edges[-1]
        edges.append(math.sqrt(-2 * math.log(height)))
    return np.array([*edges, 0])


EDGES = _ziggurat()
HEIGHTS = np.exp(-(EDGES**2) / 2)


@compiled
def normal(streams: Array, i: int) -> float:
    """A standard normal number, by the ziggurat method (Marsaglia and Tsang 2000). Most take one draw."""
    return _normal_from(random_bits(streams, i), streams, i)


@compiled
def normals(streams: Array, numbers: Array, bits: Array) -> None:
    """The same for every stream, whose first draws vectorise. `bits` is working space."""
    for i in range(len(numbers)):
        bits[i] = random_bits(streams, i)
    for i in range(len(numbers)):
        numbers[i] = _normal_from(bits[i], streams, i)


@compiled
def _normal_from(bits: np.uint64, streams: Array, i: int) -> float:
    while True:
        layer = np.int64(bits & np.uint64(255))
        x = float((float(np.int64(bits >> np.uint64(11))) * 2.0**-52 - 1) * EDGES[layer])
        if abs(x) < EDGES[layer + 1]:
            return x
        while layer == 0:
            beyond = -math.log(1 - uniform(streams, i)) / EDGES[1]
            if beyond * beyond < -2 * math.log(1 - uniform(streams, i)):
                return math.copysign(EDGES[1] + beyond, x)
        if HEIGHTS[layer] + uniform(streams, i) * (HEIGHTS[layer + 1] - HEIGHTS[layer]) < math.exp(-x * x / 2):
            return x
        bits = random_bits(streams, i)


@compiled
def highest(values: Array) -> float:
    top = values[0]
    for k in range(1, len(values)):
        top = values[k] if values[k] > top else top
    return top


@compiled
def best(values: Array, streams: Array, i: int) -> int:
    """The position of the highest of some values. Ties break at random."""
    top, second, chosen = values[0], -math.inf, 0
    for k in range(1, len(values)):
        lower = values[k] if values[k] < top else top
        second = lower if lower > second else second
        chosen = k if values[k] > top else chosen
        top = values[k] if values[k] > top else top
    return _one_of_equals(values, top, streams, i) if second == top and len(values) > 1 else chosen


@compiled
def _one_of_equals(values: Array, top: float, streams: Array, i: int) -> int:
    ties = 0
    for k in range(len(values)):
        ties += values[k] == top
    passed = below(streams, i, ties)
    for k in range(len(values)):
        passed -= values[k] == top
        if passed < 0:
            return k
    return 0


@compiled
def pick(weights: Array, dart: float) -> int:
    """The position on which `dart` falls, when the weights are laid end to end from 0."""
    chosen, reached = 0, 0.0
    for k in range(len(weights) - 1):
        reached += weights[k]
        chosen += reached <= dart
    return chosen


@compiled
def gap(streams: Array, i: int, chance: float) -> int:
    """How many failures come before the next success, when each try succeeds with `chance` > 0."""
    if chance >= 1:
        return 0
    return int(min(math.log(1 - uniform(streams, i)) / math.log1p(-chance), 2.0**53))


@compiled
def shuffle(streams: Array, i: int, items: Array) -> None:
    """Put `items` in random order (Fisher and Yates)."""
    for k in range(len(items) - 1, 0, -1):
        other = below(streams, i, k + 1)
        items[k], items[other] = items[other], items[k]


@compiled
def choose(weights: Array, streams: Array, moving: Array, chosen: Array, scratch: Array) -> None:
    """For each place that is `moving`, choose a row in proportion to the place's column of `weights`.

    `scratch` has three rows. Each inner loop runs along the places, so that it vectorises.
    """
    options, places = weights.shape
    dart, reached, passed = scratch[0], scratch[1], scratch[2]
    for i in range(places):
        dart[i] = uniform_in_loops(streams, i)
    if options == 2:
        for i in range(places):
            second = weights[0, i] < dart[i] * (weights[0, i] + weights[1, i])
            chosen[i] = either(moving[i], np.uint32(second), chosen[i])
        return
    fill(reached, 0)
    for a in range(options):
        for i in range(places):
            reached[i] += weights[a, i]
    for i in range(places):
        dart[i] *= reached[i]
        reached[i] = passed[i] = 0
    for a in range(options - 1):
        for i in range(places):
            reached[i] += weights[a, i]
            passed[i] += reached[i] < dart[i]
    for i in range(places):
        chosen[i] = either(moving[i], np.uint32(np.int32(passed[i])), chosen[i])
