"""The arrays through which an evolving population and its task meet."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.examples import Data
from workbench.core.offers import Bounds, Offer

ONE = np.uint64(1)
GENES_A_PART = 2**19
"""About how many genes mutate, or are scored, before a run can pause."""


@dataclass(frozen=True)
class Bits:
    """A string of bits. Bit k is bit k % 64 of word k // 64, and spare bits are 0."""

    length: int


@dataclass(frozen=True)
class Reals:
    """A vector of numbers, each within its bounds."""

    bounds: tuple[Bounds, ...]


Purpose = Bits | Reals | Offer | Data
"""What is bred: the genome that a landscape takes, a policy for a seat, or a predictor for some data."""


class Population(NamedTuple):
    """The evolver writes `genes`; the task answers with `fitness`."""

    genes: Array
    """Replicate × member × gene. The genes of a bit string are its 64-bit words."""
    fitness: Array
    """Replicate × member."""
    length: int
    """The bits, numbers or nodes that a genome has room for."""


@compiled
def bit(string: Array, k: int) -> int:
    return int(np.int64((string[k >> 6] >> np.uint64(k & 63)) & ONE))


@compiled
def number(string: Array, first: int, bits: int) -> int:
    """The whole number that `bits` bits spell, the highest first."""
    value = 0
    for k in range(first, first + bits):
        value = 2 * value + bit(string, k)
    return value


@compiled
def ones(string: Array) -> int:
    """How many bits are 1. The compiler turns the inner loop into one instruction."""
    total = 0
    for word in string:
        while word:
            word &= word - ONE
            total += 1
    return total


@compiled
def best_and_mean(fitness: Array) -> tuple[float, float]:
    best, total = fitness[0], 0.0
    for value in fitness:
        best, total = max(best, value), total + value
    return best, total / len(fitness)


def unpack(genes: Array, length: int) -> Array:
    """Strings as rows of 0 and 1."""
    return np.unpackbits(genes.astype("<u8").view(np.uint8), axis=-1, count=length, bitorder="little")


def pack(bits: Array) -> Array:
    """One row of 0 and 1 as words."""
    padded = np.pad(bits.astype(np.uint8), (0, -len(bits) % 64))
    return np.packbits(padded, bitorder="little").view("<u8").astype(np.uint64)
