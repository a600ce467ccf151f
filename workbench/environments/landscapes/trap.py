"""A deceptive landscape."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.genomes import Bits, bit
from workbench.core.models import Landscape
from workbench.core.parameters import Integer


@compiled
class Traps(NamedTuple):
    blocks: int
    size: int

    def score(self, string: Array) -> float:
        total = 0
        for block in range(self.blocks):
            ones = 0
            for k in range(block * self.size, (block + 1) * self.size):
                ones += bit(string, k)
            total += self.size if ones == self.size else self.size - 1 - ones
        return float(total)


class Trap(Landscape):
    """Each block of k bits scores k if it is all ones, and otherwise k − 1 less its ones: every small step misleads."""

    id = "trap"
    title = "Deceptive trap"

    blocks = Integer(10, 1, 500, log=True, label="Blocks", live=False, help="How many traps stand side by side.")
    block_size = Integer(4, 2, 20, label="Block size", symbol="k", live=False, help="The bits in each trap.")

    def genome(self) -> Bits:
        return Bits(self.blocks * self.block_size)

    def peak(self) -> float:
        return self.genome().length

    def build(self) -> Traps:
        return Traps(self.blocks, self.block_size)
