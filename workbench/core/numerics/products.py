"""Matrix products in float32. BLAS repacks its operands first, which for a small net takes longer than the product."""

from functools import cache
from typing import Any

import numpy as np

from workbench.core.compiling import Array, compiled, not_inlined, speeds_up

LANES = 16
SMALL_MATRIX, FEW_ROWS = 160**2, 16


def product(a: Array, b: Array, result: Array) -> None:
    """a b. None of them may have gaps, and only `a` may be transposed."""
    np.dot(a, b, result)


def large_product(a: Array, b: Array, result: Array) -> None:
    """The same, always by BLAS. Either may be transposed."""
    np.dot(a, b, result)


@compiled
def is_large(rows: int, inner: int, columns: int) -> bool:
    """Whether BLAS is the quicker for a product of rows × inner by inner × columns."""
    return rows > FEW_ROWS and columns > 2 * LANES and inner * columns > SMALL_MATRIX


@cache
def load_blas() -> None:
    """Before any large product. Even those are too small to share out, and a thread would take a worker's core."""
    import scipy.linalg.cython_blas  # noqa: F401
    import threadpoolctl

    threadpoolctl.threadpool_limits(1, user_api="blas")


@speeds_up(product)
def _product(a: Array, b: Array, result: Array) -> None:
    if is_large(len(a), len(b), b.shape[1]):
        large_product(a, b, result)
    else:
        _by_tiles(a[::1, ::1], b, result)  # Seen like this, a table and a transpose share their machine code.


@not_inlined
def _by_tiles(a: Array, b: Array, result: Array) -> None:
    """At the ragged edges, tiles overlap."""
    rows, columns = result.shape
    if columns < LANES:
        for row in range(0, rows, 4):
            _tile(a, b, result, row, 0, columns)
    else:
        for column in range(0, columns, LANES):
            for row in range(0, rows, 4):
                _tile(a, b, result, row, min(column, columns - LANES), LANES)


@compiled
def _tile(a: Array, b: Array, result: Array, top: int, left: int, width: int) -> None:
    """Four rows of the result, `width` wide, whose sums stay in registers."""
    last = len(a) - 1
    second, third, fourth = min(top + 1, last), min(top + 2, last), min(top + 3, last)
    w = x = y = z = lanes_at(b, 0, 0, 0)
    for k in range(len(b)):
        lanes = lanes_at(b, k, left, width)
        w, x = multiply_add(a[top, k], lanes, w), multiply_add(a[second, k], lanes, x)
        y, z = multiply_add(a[third, k], lanes, y), multiply_add(a[fourth, k], lanes, z)
    put_lanes(result, top, left, width, w)
    put_lanes(result, second, left, width, x)
    put_lanes(result, third, left, width, y)
    put_lanes(result, fourth, left, width, z)


# In compiled code, each of the next three is a vector instruction.


def lanes_at(table: Array, row: int, left: int, width: int) -> Any:
    """`width` neighbours in a row, filled up to LANES with zeros."""
    return np.pad(table[row, left : left + width], (0, LANES - width))


def multiply_add(factor: Any, lanes: Any, sums: Any) -> Any:
    return factor * lanes + sums


def put_lanes(table: Array, row: int, left: int, width: int, lanes: Any) -> None:
    table[row, left : left + width] = lanes[:width]
