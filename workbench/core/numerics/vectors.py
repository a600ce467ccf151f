"""Whole-array operations on float32: NumPy in plain Python, vector instructions when compiled."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.core.compiling import Array, speeds_up

F = np.float32
BLOCK = 8


def either(condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no`, with both worked out first, so that a loop of it vectorises on any processor."""
    return yes if condition else no


def as_table(flat: Array, rows: int, columns: int) -> Array:
    """The start of a flat array, seen as a table. Compiled, it checks nothing, where `reshape` calls out to C."""
    return flat[: rows * columns].reshape(rows, columns)


def transpose_block(source: Array, target: Array, row: int, column: int) -> None:
    """Transpose the square of side BLOCK that has its first corner at source[row, column], into `target`."""
    target[column : column + BLOCK, row : row + BLOCK] = source[row : row + BLOCK, column : column + BLOCK].T


def prefetch(array: Array, k: int) -> None:
    """Say that array[k] will soon be read. Compiled, this fetches it from memory while other work goes on."""


def exp(x: Any) -> Any:
    """e to the x, with x held within ±80 so that the result is always an ordinary float32."""
    return np.exp(np.clip(x, F(-80), F(80)))


@speeds_up(exp)
def _exp(x: Any) -> Any:
    # e^x = 2^n · e^r with |r| ≤ ln 2 / 2, where six terms of the series reach float32's precision.
    x = F(-80) if x < F(-80) else (F(80) if x > F(80) else x)
    n = np.floor(x * F(1.4426950408889634) + F(0.5))
    r = x - n * F(0.6931471805599453)
    series = F(1) + r * (F(1) + r * (F(1 / 2) + r * (F(1 / 6) + r * (F(1 / 24) + r * (F(1 / 120) + r * F(1 / 720))))))
    return series * np.int32((np.int32(n) + 127) << 23).view(F)


def log(x: Any) -> Any:
    """The natural logarithm, with x held to 10⁻³⁷ or more so that the result is finite."""
    return np.log(np.maximum(x, F(1e-37)))


@speeds_up(log)
def _log(x: Any) -> Any:
    # x = 2^n · m with m from √½ to √2, and ln m = 2 artanh s, where s = (m − 1) / (m + 1) is at most 0.172.
    bits = F(F(1e-37) if x < F(1e-37) else x).view(np.int32)
    n = np.int32(bits - 0x3F3504F3) >> 23
    m = np.int32(bits - (n << 23)).view(F)
    s = (m - F(1)) / (m + F(1))
    q = s * s
    series = F(2) + q * (F(2 / 3) + q * (F(2 / 5) + q * F(2 / 7)))
    return F(np.int32(n)) * F(0.6931471805599453) + s * series if x < F(np.inf) else x


def apply(function: Callable[[Any], Any], values: Array) -> None:
    """Replace each number of a flat array by `function` of it."""
    values[:] = function(values)


@speeds_up(apply)
def _apply(function: Callable[[Any], Any], values: Array) -> None:
    for k in range(len(values)):
        values[k] = function(values[k])


def copy(source: Array, target: Array) -> None:
    """Copy a flat array to the start of another."""
    target[: len(source)] = source


@speeds_up(copy)
def _copy(source: Array, target: Array) -> None:
    for k in range(len(source)):
        target[k] = source[k]


def fill(target: Array, value: Any) -> None:
    """Set each number of a flat array."""
    target[:] = value


@speeds_up(fill)
def _fill(target: Array, value: Any) -> None:
    for k in range(len(target)):
        target[k] = value


def all_within(values: Array, limit: Any) -> bool:
    """Whether no number of a flat array is NaN, or further than `limit` from 0."""
    return bool(-limit <= values.min(initial=0) and values.max(initial=0) <= limit)


@speeds_up(all_within)
def _all_within(values: Array, limit: Any) -> bool:
    within = True
    for k in range(len(values)):
        within &= abs(values[k]) <= limit
    return within


def look_up(table: Array, keys: Array, found: Array) -> None:
    """found[k] = table[keys[k]] for every key."""
    found[:] = table[keys]


@speeds_up(look_up)
def _look_up(table: Array, keys: Array, found: Array) -> None:
    if len(table) == 4:  # Choosing among so few vectorises, where indexing does not.
        a, b, c, d = table[0], table[1], table[2], table[3]
        for k in range(len(keys)):
            low, high = (b if keys[k] & 1 else a), (d if keys[k] & 1 else c)
            found[k] = high if keys[k] & 2 else low
    else:
        for k in range(len(keys)):
            found[k] = table[keys[k]]
