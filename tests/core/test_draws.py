"""Normal numbers, the best of some values, and a pick among weights."""

import numpy as np
import pytest
from scipy import stats

from workbench.core.numerics import chance
from workbench.engine.compiling.compiler import machine_code


def stream():
    return chance.seed_streams(0, "draws", 1, range(1))


def fill_with_normals(streams, numbers):
    for k in range(len(numbers)):
        numbers[k] = chance.normal(streams, 0)


def test_the_layers_of_the_ziggurat_have_equal_areas():
    areas = chance.EDGES[1:-1] * np.diff(chance.HEIGHTS)[1:]
    np.testing.assert_allclose(areas, chance.EDGES[0] * chance.HEIGHTS[1], rtol=1e-9)


def test_normal_numbers_are_normal_in_every_layer_and_in_the_tails():
    numbers, plain = np.zeros(4_000_000), np.zeros(2000)
    machine_code(fill_with_normals, stream(), numbers)(stream(), numbers)
    fill_with_normals(stream(), plain)
    np.testing.assert_allclose(numbers[: len(plain)], plain, rtol=1e-12)

    edges = np.unique([*chance.EDGES, *-chance.EDGES, -np.inf, -4.3, 4.3, np.inf])
    expected = len(numbers) * np.diff(stats.norm.cdf(edges))
    assert stats.chisquare(np.histogram(numbers, edges)[0], expected).pvalue > 0.001


def test_the_best_is_found_and_ties_break_evenly():
    streams = stream()
    assert chance.best(np.array([-3.0, -1, -2]), streams, 0) == 1
    counts = np.bincount([chance.best(np.array([2.0, 1, 2, 0, 2]), streams, 0) for _ in range(1500)])
    assert counts[1] == counts[3] == 0
    assert stats.chisquare(counts[::2]).pvalue > 0.001


def test_pick_never_lands_on_a_weight_of_zero():
    weights = np.array([0, 0.25, 0, 0.75, 0])
    assert [chance.pick(weights, dart) for dart in (0, 0.2, 0.25, 0.999)] == [1, 1, 3, 3]


def draw_both_ways(one, other, numbers):
    for i in range(len(one)):
        numbers[0, i], numbers[1, i] = chance.uniform(one, i), chance.uniform_in_loops(other, i)


@pytest.mark.parametrize("compiled", [False, True])
@np.errstate(over="ignore")
def test_the_draw_for_loops_is_the_same_to_the_last_bit(compiled):
    args = *(chance.seed_streams(0, "a", 1, range(1000)) for _ in range(2)), np.zeros((2, 1000))
    (machine_code(draw_both_ways, *args) if compiled else draw_both_ways)(*args)
    assert np.array_equal(*args[2])
    assert (args[2][0] * 2**53 % 2).any()
