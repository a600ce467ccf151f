"""From genotype to phenotype: how a string of bits, or of real genes, spells numbers and choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.genomes import number
from workbench.core.errors import InputError
from workbench.core.offers import Offer

CHANCE_BITS = 8
CHANCES = 2**CHANCE_BITS
"""A chance is one of this many steps from 0 to 1."""


@compiled
class BitCode(NamedTuple):
    """Field k of a string is `bits` bits in plain binary."""

    bits: int

    def share(self, string: Array, k: int) -> float:
        """Field k as a number from 0 to 1."""
        return number(string, k * self.bits, self.bits) / ((1 << self.bits) - 1)

    def pick(self, string: Array, k: int, options: int) -> int:
        """Field k as one of some options, in order. It reads just enough bits to reach them all."""
        bits = 1
        while 1 << bits < options:
            bits += 1
        return number(string, k * self.bits, bits) * options >> bits


@compiled
class RealCode(NamedTuple):
    """Field k of a string is gene k, a number from 0 to 1."""

    genes: int

    def share(self, string: Array, k: int) -> float:
        return string[k]

    def pick(self, string: Array, k: int, options: int) -> int:
        return min(int(string[k] * options), options - 1)


@dataclass(frozen=True)
class Layout:
    """The fields of a string."""

    fields: int
    field_bits: int
    history_bits: int = 0
    """If above 0, a last field of this size holds the state in which the string imagines a match to begin."""

    @property
    def bits(self) -> int:
        return self.fields * self.field_bits + self.history_bits

    @property
    def genes(self) -> int:
        return self.fields + (self.history_bits > 0)


def reply_bits(offers: Sequence[Offer], chances: bool) -> int:
    """The size of a field that holds an action, or the chance of the first of two actions."""
    counts = {len(offer.actions) for offer in offers}
    if chances and counts != {2}:
        raise InputError(f"genome: chances need a seat with two actions, and this one has {max(counts - {2})}")
    return CHANCE_BITS if chances else max((max(counts) - 1).bit_length(), 1)
