"""Handwritten digits. `resources/data/digits.credit.txt` says whose they are."""

from functools import lru_cache

import numpy as np

from workbench.core.contracts.examples import Data
from workbench.core.models import DataSet
from workbench.core.parameters import Integer, Number
from workbench.core.resources import RESOURCES


class Digits(DataSet):
    """1,797 handwritten digits of 8 × 8 pixels (Alpaydin and Kaynak, UCI repository, CC BY 4.0)."""

    id = "digits"
    title = "Digits"

    test_share = Number(0.25, 0, 0.9, label="Test share", live=False, help="The share that is held out of training.")
    split = Integer(0, 0, 9999, label="Split", live=False, help="Which random split to use, in all replicates.")

    def data(self) -> Data:
        return _load(self.test_share, self.split)


@lru_cache(maxsize=8)
def _load(test_share: float, split: int) -> Data:
    rows = np.random.default_rng(split).permutation(np.loadtxt(RESOURCES / "data/digits.csv", np.uint8, delimiter=","))
    return Data(
        inputs=rows[:, :64].astype(np.float32) / 16,
        targets=np.eye(10, dtype=np.float32)[rows[:, 64]],
        training=len(rows) - round(test_share * len(rows)),
        input_names=tuple(f"Pixel {k}" for k in range(64)),
        output_names=tuple("0123456789"),
        picture=(8, 8),
    )
