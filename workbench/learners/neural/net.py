"""The one neural net: layers of units, a forward pass, and backpropagation."""

import math
from collections.abc import Sequence
from itertools import pairwise, permutations
from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled, disjoint, fused, not_inlined
from workbench.core.errors import InputError
from workbench.core.numerics.chance import uniform
from workbench.core.numerics.products import is_large, load_blas, product
from workbench.core.numerics.vectors import F, apply, as_table, exp
from workbench.core.store import Store
from workbench.learners.neural.tables import add_to_rows, product_with_transpose, unchanged

ACTIVATIONS = ("sigmoid", "tanh", "relu")
SIGMOID, TANH, RELU = range(len(ACTIVATIONS))
MOST_WEIGHTS = 2_000_000
LARGEST_WEIGHT = 1e6
"""A net with a weight beyond this has diverged."""


@fused
def sigmoid(x: Any) -> Any:
    return F(1) / (F(1) + exp(-x))


@fused
def tanh(x: Any) -> Any:
    return F(2) * sigmoid(F(2) * x) - F(1)


@fused
def relu(x: Any) -> Any:
    return np.maximum(x, F(0))


@disjoint
def scale_by_slopes(activation: int, y: Array, errors: Array) -> None:
    """Multiply each unit's error by the derivative of its activation function, in terms of its output y."""
    if activation == SIGMOID:
        for k in range(len(errors)):
            errors[k] *= y[k] * (F(1) - y[k])
    elif activation == TANH:
        for k in range(len(errors)):
            errors[k] *= F(1) - y[k] * y[k]
    else:
        for k in range(len(errors)):
            errors[k] *= F(1) if y[k] > 0 else F(0)


@compiled
class Net(NamedTuple):
    """A net's shape and working space. Its weights are one flat array, handed in, so many nets can share this.

    Layer k holds a matrix (input × unit) and then a bias for each unit. The last layer is linear.
    """

    sizes: Array
    """The inputs, then the units in each layer."""
    starts: Array
    """Where each layer begins among the weights, and then their number."""
    activation: int
    signals: Array
    """A row for the inputs and one for each layer's outputs, each holding example × unit, flattened."""
    errors: Array
    """Likewise, the derivative of the error by each unit's weighted sum."""
    ones: Array
    """For each example, the signal of 1 that a bias is the weight of."""

    def randomise(self, weights: Array, streams: Array, i: int) -> None:
        """Glorot and Bengio's uniform weights (He's for ReLU), and no biases."""
        for layer in range(len(self.sizes) - 1):
            inputs, units = self.sizes[layer], self.sizes[layer + 1]
            reach = math.sqrt(6 / (inputs if self.activation == RELU else inputs + units))
            own = weights[self.starts[layer] : self.starts[layer + 1]]
            for k in range(len(own)):
                own[k] = reach * (2 * uniform(streams, i) - 1) if k < inputs * units else 0.0

    @not_inlined
    def forward(self, weights: Array, n: int) -> None:
        """From n examples in the first row of `signals` to their outputs in the last."""
        for layer in range(len(self.sizes) - 1):
            inputs, units = self.sizes[layer], self.sizes[layer + 1]
            own = weights[self.starts[layer] :]
            x, sums = as_table(self.signals[layer], n, inputs), as_table(self.signals[layer + 1], n, units)
            product(x, as_table(own, inputs, units), sums)
            biases, hidden = own[inputs * units : (inputs + 1) * units], layer < len(self.sizes) - 2
            if hidden and self.activation == RELU:
                add_to_rows(sums, biases, relu)
                continue
            add_to_rows(sums, biases, unchanged)
            if hidden and self.activation == SIGMOID:  # These cost too much to leave lanes idle at each row's end.
                apply(sigmoid, self.signals[layer + 1, : n * units])
            elif hidden:
                apply(tanh, self.signals[layer + 1, : n * units])

    @not_inlined
    def backward(self, weights: Array, gradient: Array, n: int) -> None:
        """After `forward`: from the last row of `errors` to the gradient, summed over the n examples."""
        for layer in range(len(self.sizes) - 2, -1, -1):
            inputs, units, first = self.sizes[layer], self.sizes[layer + 1], self.starts[layer]
            x, delta = as_table(self.signals[layer], n, inputs), as_table(self.errors[layer + 1], n, units)
            own = gradient[first:]
            if layer > 0:
                matrix, earlier = as_table(weights[first:], inputs, units), self.errors[layer, : n * inputs]
                product_with_transpose(delta, matrix, as_table(earlier, n, inputs), own)
                scale_by_slopes(self.activation, self.signals[layer], earlier)
            product(x.T, delta, as_table(own, inputs, units))
            product(as_table(self.ones, 1, n), delta, as_table(own[inputs * units :], 1, units))


def make_net(store: Store, sizes: Sequence[int], activation: str, rows: int) -> Net:
    """A net that takes up to `rows` examples at a time."""
    starts = np.cumsum([0, *((inputs + 1) * units for inputs, units in zip(sizes, sizes[1:], strict=False))])
    if starts[-1] > MOST_WEIGHTS:
        raise InputError(f"hidden: this net would have {starts[-1]:,} weights; the limit is {MOST_WEIGHTS:,}")
    shapes = (shape for layer in pairwise(sizes) for shape in permutations((rows, *layer)))
    if any(is_large(*shape) for shape in shapes):
        load_blas()
    signals, errors = (store.scratch((len(sizes), rows * max(sizes)), F) for _ in range(2))
    return Net(np.array(sizes, np.int64), starts, ACTIVATIONS.index(activation), signals, errors, np.ones(rows, F))


def matrices(net: Net, weights: Array) -> list[Array]:
    """Each layer's weights, input × unit, without the biases."""
    shapes = zip(net.starts, net.sizes, net.sizes[1:], strict=False)
    return [weights[first : first + inputs * units].reshape(inputs, units) for first, inputs, units in shapes]


def respond(net: Net, weights: Array, inputs: Array) -> Array:
    """The outputs for any number of inputs, in plain Python, for views."""
    roomy = net._replace(signals=np.empty((len(net.sizes), len(inputs) * int(net.sizes.max())), F))
    roomy.signals[0, : inputs.size] = inputs.ravel()
    roomy.forward(weights, len(inputs))
    return roomy.signals[-1, : len(inputs) * net.sizes[-1]].reshape(len(inputs), -1)
