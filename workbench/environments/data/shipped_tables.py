"""Public tables that ship. The credit file beside each, in `resources/data/`, says whose it is."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from workbench.core.contracts.examples import Data
from workbench.core.parameters import Choice, Integer, Number
from workbench.core.resources import RESOURCES
from workbench.core.tables.recipe import EXACT, TIME
from workbench.core.tables.table import Table
from workbench.core.tables.tabular import Tabular, held_out

INDICES = ("DAX", "SMI", "CAC", "FTSE")


@cache
def _shipped(name: str) -> Table:
    return Table.of(name, np.loadtxt(RESOURCES / "data" / name, object, delimiter=","))


class Vowels(Tabular):
    """Eleven vowels from 15 speakers, tested on speakers never heard (Deterding, Niranjan and Robinson, CC BY 4.0)."""

    id = "vowels"
    title = "Spoken vowels"
    # As in the original study, the first eight speakers train and the last seven test.
    # Capitals tell the vowels apart: hid is the sound of "heed", and hId that of "hid".
    fixed = {"split": TIME, "split_by": "speaker", "columns": [{"name": "vowel", "type": EXACT}]}
    test_share = held_out(0.47)

    def table(self) -> Table:
        return _shipped("vowels.csv")


class Credit(Tabular):
    """1,000 German loans, 700 of them good. Categories are shown as codes (Hofmann, UCI repository, CC BY 4.0)."""

    id = "credit"
    title = "German credit"

    bad_approval = Number(5, 0, 100, label="Cost of a bad approval", help="What it costs to approve a bad loan.")
    good_refusal = Number(1, 0, 100, label="Cost of a good refusal", help="What it costs to refuse a good loan.")

    def table(self) -> Table:
        return _shipped("credit.csv")

    def data(self) -> Data:
        # The classes are in the order of the alphabet: bad, good.
        return replace(super().data(), costs=np.array([[0, self.bad_approval], [self.good_refusal, 0]]))


class StockTrend(Tabular):
    """Will an index rise today, given the last days' returns of four? 1991 to 1998 (Erste Bank, by way of R, GPL)."""

    id = "stock-trend"
    title = "Stock indices"
    fixed = {"split": TIME}

    index = Choice("DAX", INDICES, label="Index", live=False, help="The index whose next move is to be told.")
    days = Integer(5, 1, 30, label="Days seen", live=False, help="How many past days' returns are inputs.")

    def table(self) -> Table:
        return _returns(self.index, self.days)


@lru_cache(maxsize=8)
def _returns(index: str, days: int) -> Table:
    """A row for each day: the earlier days' returns, and then whether the index rose."""
    prices = _shipped("stock-indices.csv")
    returns = np.diff(np.log([np.array(prices.cells(k)[1:], float) for k in range(len(INDICES))]))
    columns = [
        (f"{name} {lag}d ago", *returns[k, days - lag : -lag].tolist())
        for lag in range(1, days + 1)
        for k, name in enumerate(INDICES)
    ]
    moves = np.where(returns[INDICES.index(index), days:] > 0, "Up", "Not up")
    return Table.of("Daily returns", zip(*columns, (index, *moves), strict=True))
