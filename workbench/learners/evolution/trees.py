"""Programs as trees: how they are written down, and what they compute.

A tree is a run of whole numbers in prefix order: each function, then its arguments. So every subtree is a slice.
A node below `FIRST_FUNCTION` is a constant, and one from `FIRST_INPUT` on is an input. What follows a tree's last
node means nothing. A genome is a tree for each output, side by side, each with the same room.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled, speeds_up
from workbench.core.numerics.vectors import apply, copy, fill

HUNDREDTHS = 1000
"""Constants run from −10 to 10 in hundredths, so a printed formula is exact."""
FIRST_FUNCTION = 2 * HUNDREDTHS + 1
ADD, SUBTRACT, MULTIPLY, DIVIDE, SINE, COSINE, EXPONENTIAL, LOGARITHM, FIRST_INPUT = range(
    FIRST_FUNCTION, FIRST_FUNCTION + 9
)
TINY, LARGEST = 1e-9, 1e15


@compiled
def constant(node: int) -> float:
    return ((node + HUNDREDTHS) % FIRST_FUNCTION - HUNDREDTHS) / 100


@compiled
def constant_node(hundredths: int) -> int:
    return min(max(hundredths, -HUNDREDTHS), HUNDREDTHS) % FIRST_FUNCTION


@compiled
def arity(node: int) -> int:
    return int(FIRST_FUNCTION <= node < SINE) + int(FIRST_FUNCTION <= node < FIRST_INPUT)


@compiled
def end_of(tree: Array, first: int) -> int:
    """Where the subtree at `first` stops. One that a damaged file has left unfinished becomes the constant 0."""
    wanted = 1
    for k in range(first, len(tree)):
        wanted += arity(tree[k]) - 1
        if wanted == 0:
            return k + 1
    tree[first] = 0
    return first + 1


# Every function gives a finite number for any finite arguments, be they numbers or arrays.


@compiled
def held(x: Any) -> Any:
    return np.minimum(np.maximum(x, -LARGEST), LARGEST)


@compiled
def add(a: Any, b: Any) -> Any:
    return a + b


@compiled
def subtract(a: Any, b: Any) -> Any:
    return a - b


@compiled
def multiply(a: Any, b: Any) -> Any:
    return held(a * b)


@compiled
def divide(a: Any, b: Any) -> Any:
    """1 where b is all but 0."""
    safe = 1.0 * (np.abs(b) > TINY)
    return held((a * safe + (1 - safe)) / (b * safe + (1 - safe)))


@compiled
def sine(x: Any) -> Any:
    return np.sin(x)


@compiled
def cosine(x: Any) -> Any:
    return np.cos(x)


@compiled
def exponential(x: Any) -> Any:
    return held(np.exp(np.minimum(x, 40.0)))


@compiled
def logarithm(x: Any) -> Any:
    """The logarithm of |x|, and 0 at 0."""
    return np.log(np.abs(x) + (x == 0))


def combine(function: Callable[[Any, Any], Any], first: Array, second: Array) -> None:
    """Replace each number of `second` by `function` of the pair."""
    second[:] = function(first, second)


@speeds_up(combine)
def _combine(function: Callable[[Any, Any], Any], first: Array, second: Array) -> None:
    for k in range(len(second)):
        second[k] = function(first[k], second[k])


@compiled
class Interpreter(NamedTuple):
    room: int
    stack: Array
    """Argument × example."""

    def evaluate(self, genome: Array, inputs: Array, results: Array) -> None:
        for output in range(results.shape[1]):
            self.run(genome[output * self.room : (output + 1) * self.room], inputs)
            copy(self.stack[0, : len(inputs)], results[:, output])

    def run(self, tree: Array, inputs: Array) -> None:
        """Read a tree from its last node to its root, for all the examples at once. Its value ends in `stack[0]`."""
        stack, n, top = self.stack, len(inputs), -1
        for k in range(end_of(tree, 0) - 1, -1, -1):
            node = tree[k]
            top += 1 - arity(node)
            values = stack[top, :n]
            if node >= FIRST_INPUT:
                copy(inputs[:, node - FIRST_INPUT], values)
            elif node < FIRST_FUNCTION:
                fill(values, constant(node))
            elif node == ADD:
                combine(add, stack[top + 1, :n], values)
            elif node == SUBTRACT:
                combine(subtract, stack[top + 1, :n], values)
            elif node == MULTIPLY:
                combine(multiply, stack[top + 1, :n], values)
            elif node == DIVIDE:
                combine(divide, stack[top + 1, :n], values)
            elif node == SINE:
                apply(sine, values)
            elif node == COSINE:
                apply(cosine, values)
            elif node == EXPONENTIAL:
                apply(exponential, values)
            else:
                apply(logarithm, values)
