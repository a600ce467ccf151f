"""Crossover and mutation on bit strings, 64 bits at a time."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.genomes import ONE
from workbench.core.numerics.chance import gap, random_bits
from workbench.learners.evolution.crossover import UNIFORM, stretch


@compiled
def before(cut: int, word: int) -> np.uint64:
    """A mask of the bits in one word of a string that come before position `cut`."""
    bits = min(max(cut - 64 * word, 0), 64)
    return ~np.uint64(0) if bits == 64 else (ONE << np.uint64(bits)) - ONE


@compiled
class BitStrings(NamedTuple):
    length: int
    crossover: int
    crossover_rate: float
    mutation: float
    founder: Array
    """The string that all members start as; empty for random ones."""
    tally: Array
    """Room for 64 counts."""

    def found(self, string: Array, streams: Array, i: int) -> None:
        for word in range(len(string)):
            string[word] = (
                self.founder[word] if len(self.founder) else random_bits(streams, i) & before(self.length, word)
            )

    def mate(
        self, mother: Array, father: Array, child: Array, sibling: Array, streams: Array, i: int
    ) -> tuple[int, int]:
        """The children are their parents with a stretch of bits swapped, or a random half of them. Returns the cuts."""
        first, stop = stretch(self.crossover, self.crossover_rate, self.length, streams, i)
        for word in range(len(child)):
            swapped = (mother[word] ^ father[word]) & before(stop, word) & ~before(first, word)
            if self.crossover == UNIFORM:
                swapped &= random_bits(streams, i)
            child[word], sibling[word] = mother[word] ^ swapped, father[word] ^ swapped
        return first, stop

    def mutate(self, strings: Array, streams: Array, i: int) -> None:
        """Flip each bit of some strings with chance `mutation`, by drawing the gaps between flips."""
        if self.mutation > 0:
            position = gap(streams, i, self.mutation)
            while position < len(strings) * self.length:
                member, k = divmod(position, self.length)
                strings[member, k >> 6] ^= ONE << np.uint64(k & 63)
                position += 1 + gap(streams, i, self.mutation)

    def diversity(self, strings: Array) -> float:
        """The share of bits in which two members differ, on average over all pairs."""
        size, differences, tally = len(strings), 0, self.tally
        for word in range(strings.shape[1]):
            for k in range(64):
                tally[k] = 0
            for member in range(size):
                bits = strings[member, word]
                for k in range(64):
                    tally[k] += np.int64((bits >> np.uint64(k)) & ONE)
            for k in range(64):
                differences += tally[k] * (size - tally[k])
        return differences / (self.length * max(size * (size - 1) // 2, 1))
