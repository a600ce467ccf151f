"""The Boolean multiplexer, the usual test of a classifier system (Wilson 1995)."""

from functools import lru_cache

import numpy as np

from workbench.core.contracts.examples import Data
from workbench.core.models import DataSet
from workbench.core.parameters import Integer, Number


class Multiplexer(DataSet):
    """The first bits of a string are an address, and the class is the value of the data bit at that address."""

    id = "multiplexer"
    title = "Multiplexer"

    address_bits = Integer(
        3, 1, 5, label="Address bits", symbol="k", live=False, help="A string has k + 2ᵏ bits: 3, 6, 11, 20 or 37."
    )
    strings = Integer(
        2000,
        8,
        100_000,
        log=True,
        label="Strings",
        live=False,
        help="How many different strings are drawn. If there are not so many, all are used.",
    )
    test_share = Number(0.5, 0, 0.9, label="Test share", live=False, help="The share that is held out of training.")

    def data(self) -> Data:
        return _generate(self.address_bits, self.strings, self.test_share)


@lru_cache(maxsize=8)
def _generate(address_bits: int, strings: int, test_share: float) -> Data:
    length = address_bits + 2**address_bits
    numbers = np.random.default_rng(0).choice(2**length, min(strings, 2**length), replace=False)
    bits = numbers[:, None] >> np.arange(length)[::-1] & 1
    answers = bits[np.arange(len(bits)), address_bits + (numbers >> 2**address_bits)]
    return Data(
        inputs=bits.astype(np.float32),
        targets=np.eye(2, dtype=np.float32)[answers],
        training=len(bits) - round(test_share * len(bits)),
        input_names=(*(f"a{k}" for k in reversed(range(address_bits))), *(f"d{k}" for k in range(2**address_bits))),
        output_names=("0", "1"),
    )
