"""Matrix products in registers, against double precision. Their vector instructions check no bounds."""

import itertools
from typing import NamedTuple

import numpy as np
import pytest

from workbench.core.compiling import Array, compiled
from workbench.core.numerics import products
from workbench.core.numerics.vectors import F
from workbench.engine.compiling.compiler import run_compiled

GUARD = 32


@compiled
class Work(NamedTuple):
    a: Array
    turned: Array
    b: Array
    result: Array
    again: Array


def multiply(work):
    products.product(work.a, work.b, work.result)
    products.product(work.turned.T, work.b, work.again)


def guarded(values):
    """A copy with NaN on either side, which would spoil a product that used it, and the whole block."""
    block = np.pad(values.astype(F).ravel(), GUARD, constant_values=np.nan)
    return block[GUARD:-GUARD].reshape(values.shape), block


@pytest.mark.parametrize("rows", [1, 3, 4, 5, 17, 64])
def test_any_shape_gives_the_product_and_writes_nothing_else(rows):
    random = np.random.default_rng(rows)
    for inner, columns in [*itertools.product((1, 2, 33), (1, 2, 10, 15, 16, 17, 61, 64)), (170, 171)]:
        a, b = random.normal(size=(rows, inner)), random.normal(size=(inner, columns))
        arrays, blocks = zip(*map(guarded, (a, a.T, b, *np.zeros((2, rows, columns)))), strict=True)
        work = Work(*arrays)
        assert run_compiled(multiply, work)
        assert np.allclose(work.result, a @ b, atol=1e-4)
        assert np.allclose(work.again, a @ b, atol=1e-4)
        assert all(np.isnan(block[:GUARD]).all() and np.isnan(block[-GUARD:]).all() for block in blocks)


@pytest.mark.parametrize("columns", [3, 20])
def test_the_tiles_mean_the_same_in_plain_python(columns):
    a, b = np.arange(10, dtype=F).reshape(5, 2), np.arange(2 * columns, dtype=F).reshape(2, columns)
    products._by_tiles(a, b, result := np.zeros((5, columns), F))
    assert np.array_equal(result, a @ b)
