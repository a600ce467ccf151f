"""The simplest landscape."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.genomes import Bits, ones
from workbench.core.models import Landscape
from workbench.core.parameters import Integer


@compiled
class CountOnes(NamedTuple):
    def score(self, string: Array) -> float:
        return float(ones(string))


class OneMax(Landscape):
    """Fitness is the number of ones in a string: a single smooth hill."""

    id = "onemax"
    title = "OneMax"

    bits = Integer(100, 1, 10_000, log=True, label="Bits", symbol="L", live=False, help="The length of a string.")

    def genome(self) -> Bits:
        return Bits(self.bits)

    def peak(self) -> float:
        return self.bits

    def build(self) -> CountOnes:
        return CountOnes()
