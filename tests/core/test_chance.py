import numpy as np
from scipy import stats

from workbench.core.numerics import chance


def test_splitmix64_gives_the_reference_numbers():
    streams = np.array([1234567], np.uint64)
    drawn = [chance.random_bits(streams, 0) for _ in range(3)]
    assert drawn == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_neighbouring_seats_and_replicates_are_independent():
    streams = chance.seed_streams(0, "a", 50, range(100))
    first = np.array([chance.uniform(streams, i) for i in range(5000)])
    assert stats.kstest(first, "uniform").pvalue > 0.001
    for lag in 1, 100:
        assert stats.pearsonr(first[lag:], first[:-lag]).pvalue > 0.001


def test_choose_follows_the_weights_and_leaves_others_alone():
    places = 6000
    weights = np.repeat([[1.0], [0], [3], [0]], places, axis=1)
    chosen, moving = np.full(places, 9, np.uint32), np.arange(places) > 0
    chance.choose(weights, chance.seed_streams(0, "a", 1, range(places)), moving, chosen, np.zeros((3, places)))
    assert chosen[0] == 9
    assert set(chosen[1:]) == {0, 2}
    assert stats.binomtest(int((chosen == 2).sum()), places - 1, 0.75).pvalue > 0.001
