import numpy as np
import pytest
from scipy import stats

from workbench.core.parameters import Integer, Number
from workbench.engine.fitting.free import Free
from workbench.engine.fitting.search import Search

RISE = 1.96**2 / 2


def search(losses, *parameters):
    free = [Free("x", (), parameter, parameter.default) for parameter in parameters]
    return Search(free, lambda values: np.atleast_1d(losses(*values)), simulated=False)


def number(low=-10, high=10, **more):
    return Number(high, low, high, label="", help="", **more)


def test_the_profile_lets_the_other_parameters_move():
    """Two normal estimates with variance 1 and correlation 0.8. With y held still, the interval would be ±1.18."""
    found = search(lambda x, y: ((x - 1) ** 2 - 1.6 * (x - 1) * y + y**2) / 0.72, number(), number())
    assert found.values(best := found.best()) == pytest.approx((1, 0), abs=0.02)
    assert found.interval(best, 0, RISE) == pytest.approx((-0.96, 2.96), abs=0.05)


def test_units_that_differ_widen_the_interval_to_students():
    sample = np.arange(9.0) - 3
    found = search(lambda mean: (sample - mean) ** 2 / 2, number())
    student = stats.t.interval(0.95, 8, sample.mean(), stats.sem(sample))
    assert found.interval(found.best(), 0, RISE) == pytest.approx(student, abs=0.03)


def test_an_estimate_at_a_bound_has_an_interval_on_one_side():
    found = search(lambda x: 10 * x, number(0, 1))
    assert found.values(best := found.best()) == (0,)
    assert found.interval(best, 0, RISE) == pytest.approx((0, RISE / 10), abs=0.003)


def test_a_parameter_that_does_not_matter_spans_its_range():
    found = search(lambda x, y: x**2, number(), number(0, 1e6, log=True))
    assert found.interval(found.best(), 1, RISE) == (0, 1e6)


def test_several_starts_find_the_deeper_valley():
    found = search(lambda x: min((x - 9) ** 2, 5 * (x + 2) ** 2 - 3), number())
    assert found.values(found.best()) == pytest.approx((-2,), abs=0.01)


def test_whole_numbers_stay_whole():
    found = search(
        lambda n, x: (n - 37.2) ** 2 + (x - 2) ** 2, Integer(1, 1, 1000, log=True, label="", help=""), number()
    )
    assert found.values(best := found.best()) == pytest.approx((37, 2), abs=0.02)
    assert all(isinstance(end, int) for end in found.interval(best, 0, RISE))


def test_held_out_units_have_no_say():
    sample = np.array([1.0, 2, 3, 9])
    found = search(lambda mean: 50 * (sample - mean) ** 2, number())
    found.best()
    assert found.values(found.best_for(sample < 9)) == pytest.approx((2,), abs=0.03)
