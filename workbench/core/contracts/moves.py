"""A person's moves, as text: `0 1 1`, or `2.35 pass done`, or `1.5,0.2 1,0.2`.

Text is never copied when an experiment is, so one more move costs little however many there are.
"""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError, quoted
from workbench.core.parameters import Parameter

MOST_MOVES, MOST_LETTERS = 100_000, 2_000_000
PASS, DONE = "pass", "done"
"""In an order book: no quote in this turn, and none for the rest of the period. They read as NaN and infinity."""
_NUMBER = r"[-+]?(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})(?:e[-+]?\d{1,2})?"
_MOVE = re.compile(rf"{PASS}|{DONE}|{_NUMBER}(?:,{_NUMBER})*", re.ASCII)


def spelled(*numbers: float) -> str:
    """One move: the number of an action from 0, a price, or some amounts."""
    return ",".join(f"{number:.12g}" for number in numbers)


def first_moves(moves: str, count: int) -> str:
    return " ".join(moves.split()[:count])


@lru_cache(maxsize=8)
def read_moves(moves: str) -> Array:
    """Move × number. Each different move is read once."""
    words = moves.lower().split()
    if len(words) > MOST_MOVES:
        raise InputError(f"may hold at most {MOST_MOVES:,} moves, not {len(words):,}")
    rows: list[list[float]] = []
    row_of = dict.fromkeys(words, 0)
    for word in row_of:
        if not _MOVE.fullmatch(word):
            raise InputError(f"move {words.index(word) + 1:,}: {quoted(word)} is no number, '{PASS}' or '{DONE}'")
        row_of[word] = len(rows)
        rows.append([{PASS: math.nan, DONE: math.inf}.get(each) or float(each) for each in word.split(",")])
        if len(rows[-1]) != len(rows[0]):
            raise InputError(f"move {words.index(word) + 1:,}: must hold as many numbers as the first, {len(rows[0])}")
    return np.array(rows or [[0.0]])[np.fromiter(map(row_of.__getitem__, words), np.intp, len(words))]


@dataclass
class Moves(Parameter[str]):
    """It only grows while a run goes on, which alters nothing that has happened."""

    kind = "moves"

    def check(self, value: Any) -> str:
        if not isinstance(value, str):
            raise InputError(f'must be text in quotes, such as "0 1 1", not {quoted(value)}')
        if len(value) > MOST_LETTERS:
            raise InputError(f"may be {MOST_LETTERS:,} letters long at most")
        read_moves(value)
        return value
