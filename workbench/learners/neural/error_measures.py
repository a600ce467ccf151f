"""How wrong a net's answers are, and which way its last sums should move."""

from workbench.core.compiling import Array, disjoint, fused, not_inlined
from workbench.core.numerics.vectors import F, all_within, apply, as_table, exp, log
from workbench.learners.neural.net import sigmoid
from workbench.learners.neural.tables import divide_by_row_sums, subtract_row_maxima

MEASURES = ("cross-entropy", "squared", "absolute")
CROSS_ENTROPY, SQUARED, ABSOLUTE = range(len(MEASURES))
MODEST = 30
"""Between −30 and 30, e to a number and the ratio of two such are ordinary float32s."""


@not_inlined
@fused
def softmax(sums: Array, outputs: int) -> None:
    """Turn each run of `outputs` numbers into chances in proportion to e to the number."""
    rows = as_table(sums, len(sums) // outputs, outputs)
    if not all_within(sums, F(MODEST)):
        subtract_row_maxima(rows)
    apply(exp, sums)
    divide_by_row_sums(rows)


@fused
def squash(measure: int, sums: Array, outputs: int) -> None:
    """From the last layer's sums to answers: a softmax for cross-entropy, and otherwise a sigmoid for each."""
    if measure == CROSS_ENTROPY:
        softmax(sums, outputs)
    else:
        apply(sigmoid, sums)


@disjoint
def compare(measure: int, y: Array, t: Array, delta: Array, n: int) -> float:
    """The total error of n answers y against targets t. `delta` gets the mean error's derivative by each sum.

    An example's error is −Σ t log y, ½ Σ (y − t)², or Σ |y − t|.
    """
    total, share = F(0), F(1 / n)
    if measure == CROSS_ENTROPY:
        for k in range(len(y)):
            total -= t[k] * log(y[k])
            delta[k] = (y[k] - t[k]) * share
        return float(total)
    error = distance(measure, y, t, delta, n)
    for k in range(len(y)):
        delta[k] *= y[k] * (F(1) - y[k])
    return error


@disjoint
def distance(measure: int, y: Array, t: Array, delta: Array, n: int) -> float:
    """The total absolute or else squared error. `delta` gets the mean error's derivative by each answer."""
    total, share = F(0), F(1 / n)
    for k in range(len(y)):
        miss = y[k] - t[k]
        total += abs(miss) if measure == ABSOLUTE else F(0.5) * miss * miss
        delta[k] = (F(miss > 0) - F(miss < 0) if measure == ABSOLUTE else miss) * share
    return float(total)
