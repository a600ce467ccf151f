"""Operations on float32 tables of example × unit: NumPy in plain Python, vector instructions when compiled."""

from collections.abc import Callable
from typing import Any

from workbench.core.compiling import Array, compiled, disjoint, speeds_up
from workbench.core.numerics.products import is_large, large_product, product
from workbench.core.numerics.vectors import BLOCK, F, as_table, transpose_block


def take_rows(table: Array, rows: Array, taken: Array) -> None:
    taken[:] = table[rows]


@speeds_up(take_rows)
@disjoint
def _take_rows(table: Array, rows: Array, taken: Array) -> None:
    for r in range(len(rows)):
        row = table[rows[r]]
        for k in range(len(row)):
            taken[r, k] = row[k]


@compiled
def unchanged(x: Any) -> Any:
    return x


def add_to_rows(table: Array, row: Array, then: Callable[[Any], Any]) -> None:
    """Add `row` to each row of `table`, and put each sum through `then`."""
    table[:] = then(table + row)


@speeds_up(add_to_rows)
@disjoint
def _add_to_rows(table: Array, row: Array, then: Callable[[Any], Any]) -> None:
    for r in range(table.shape[0]):
        for k in range(table.shape[1]):
            table[r, k] = then(table[r, k] + row[k])


def subtract_row_maxima(table: Array) -> None:
    table -= table.max(axis=1, keepdims=True)


@speeds_up(subtract_row_maxima)
def _subtract_row_maxima(table: Array) -> None:
    for r in range(table.shape[0]):
        highest = table[r, 0]
        for k in range(table.shape[1]):
            highest = max(highest, table[r, k])
        for k in range(table.shape[1]):
            table[r, k] -= highest


def divide_by_row_sums(table: Array) -> None:
    table /= table.sum(axis=1, keepdims=True)


@speeds_up(divide_by_row_sums)
def _divide_by_row_sums(table: Array) -> None:
    for r in range(table.shape[0]):
        total = F(0)
        for k in range(table.shape[1]):
            total += table[r, k]
        scale = F(1) / total
        for k in range(table.shape[1]):
            table[r, k] *= scale


def transpose(source: Array, target: Array) -> None:
    target[:] = source.T


@speeds_up(transpose)
@disjoint
def _transpose(source: Array, target: Array) -> None:
    rows, columns = source.shape
    if min(rows, columns) < BLOCK:
        for c in range(columns):
            for r in range(rows):
                target[c, r] = source[r, c]
    else:  # The last blocks overlap those before them.
        for c in range(0, columns, BLOCK):
            for r in range(0, rows, BLOCK):
                transpose_block(source, target, min(r, rows - BLOCK), min(c, columns - BLOCK))


@compiled
def product_with_transpose(a: Array, b: Array, result: Array, spare: Array) -> None:
    """a bᵀ. The flat array `spare`, of the size of b, may be overwritten."""
    if is_large(len(a), b.shape[1], len(b)):
        large_product(a, b.T, result)
    else:
        turned = as_table(spare, b.shape[1], b.shape[0])
        transpose(b, turned)
        product(a, turned, result)
