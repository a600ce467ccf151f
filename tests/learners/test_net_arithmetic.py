"""The compiled forms of the nets' arithmetic, against NumPy and SciPy in double precision."""

from typing import NamedTuple

import numpy as np
import pytest
from scipy import special

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import F, apply, as_table, log
from workbench.engine.compiling.compiler import run_compiled
from workbench.learners.neural.error_measures import softmax
from workbench.learners.neural.tables import product_with_transpose

NOTHING = np.zeros((1, 1), F)


@compiled
class Work(NamedTuple):
    a: Array = NOTHING
    b: Array = NOTHING
    result: Array = NOTHING[0]
    spare: Array = NOTHING[0]
    positive: Array = NOTHING[0, :0]
    sums: Array = NOTHING[0, :0]


def do(work):
    product_with_transpose(work.a, work.b, as_table(work.result, len(work.a), len(work.b)), work.spare)
    apply(log, work.positive)
    softmax(work.sums, 3)


@pytest.mark.parametrize("inputs", [1, 7, 8, 33, 64, 100])
def test_errors_pass_back_through_any_shape(inputs):
    random = np.random.default_rng(0)
    for examples in 1, 17, 500:
        for units in 1, 3, 8, 10, 30, 64:
            a, b = (random.normal(size=(rows, units)).astype(F) for rows in (examples, inputs))
            work = Work(a, b, np.zeros(examples * inputs, F), np.zeros(b.size + 8, F))
            assert run_compiled(do, work)
            assert np.allclose(work.result, (a.astype(float) @ b.T).ravel(), atol=1e-4)
            assert not work.spare[b.size :].any()


def test_the_logarithm_is_right_to_single_precision():
    x = np.concatenate([np.geomspace(1e-37, 1e38, 5001), np.linspace(0.5, 1.5, 5001)]).astype(F)
    work = Work(positive=np.concatenate([x, np.array([0, np.inf, np.nan], F)]))
    assert run_compiled(do, work)
    wanted = [*np.log(x.astype(float)), np.log(1e-37), np.inf, np.nan]
    np.testing.assert_allclose(work.positive, wanted, rtol=4e-7)


@pytest.mark.parametrize("sums", [[-30, 0, 30, 30, 29, 30], [1, 2, 3, 500, 501, 499], [-500, -501, -499]])
def test_softmax_of_modest_and_of_huge_sums(sums):
    work = Work(sums=np.array(sums, F))
    assert run_compiled(do, work)
    np.testing.assert_allclose(work.sums, special.softmax(np.reshape(sums, (-1, 3)), axis=1).ravel(), rtol=1e-5)
