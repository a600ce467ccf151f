"""Selection, crossover, mutation and coding, against values worked by hand."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.contracts.genomes import pack, unpack
from workbench.core.numerics.chance import seed_streams
from workbench.core.numerics.ranking import rank_members
from workbench.core.showing.spare import spare_store
from workbench.learners.evolution.bit_strings import BitStrings
from workbench.learners.evolution.coding import BitCode, RealCode
from workbench.learners.evolution.crossover import CROSSOVERS
from workbench.learners.evolution.real_vectors import RealVectors
from workbench.learners.evolution.selection import SCHEMES, kept_members, make_selection, weigh


@pytest.fixture
def streams():
    return seed_streams(1, "test", 1, range(1))


def string(text):
    return pack(np.array([letter == "1" for letter in text]))


def text(words, length):
    return "".join(map(str, unpack(words, length)))


def parents(scheme, fitness, count, streams, tournament_size=2):
    size = len(fitness)
    selection = make_selection(spare_store(), scheme, tournament_size, size, count)
    selection.select(np.array(fitness, float), streams, 0)
    return selection.parents


def assert_shares(draws, chances):
    """Each count is within four standard deviations of its due."""
    chances, counts = np.array(chances), np.bincount(draws, minlength=len(chances))
    assert (abs(counts - len(draws) * chances) <= 4 * np.sqrt(len(draws) * chances * (1 - chances))).all()


@pytest.mark.parametrize(
    ("scheme", "fitness", "chances"),
    [
        ("roulette", (1, 3, 4), (1 / 8, 3 / 8, 4 / 8)),
        ("roulette", (1, 1, 1.01), (1 / 3.01, 1 / 3.01, 1.01 / 3.01)),
        ("roulette", (0, 0, 0), (1 / 3, 1 / 3, 1 / 3)),
        ("roulette", (-3, -1, 2), (0, 2 / 7, 5 / 7)),
        ("roulette-above-minimum", (1, 3, 4), (0, 2 / 5, 3 / 5)),
        ("roulette-above-minimum", (2, 2, 2), (1 / 3, 1 / 3, 1 / 3)),
        ("rank", (5, 900, 1), (2 / 6, 3 / 6, 1 / 6)),
        ("sigma", (0, 4, 4, 4, 8), (0, 1 / 5.581139, 1 / 5.581139, 1 / 5.581139, 2.581139 / 5.581139)),
        ("none", (1, 3, 4), (1 / 3, 1 / 3, 1 / 3)),
    ],
)
def test_the_wheel(scheme, fitness, chances, streams):
    ranking, weights = np.argsort(fitness)[::-1], np.zeros(len(fitness))
    weigh(SCHEMES.index(scheme), np.array(fitness, float), ranking, weights)
    assert weights / weights.sum() == pytest.approx(chances, rel=1e-6)
    assert_shares(parents(scheme, fitness, 2000, streams), chances)


@pytest.mark.parametrize(
    ("fitness", "size", "chances"),
    [
        ((1, 2, 3), 1, (1 / 3, 1 / 3, 1 / 3)),
        ((1, 2, 3), 2, (1 / 9, 3 / 9, 5 / 9)),
        ((1, 2, 3), 3, (1 / 27, 7 / 27, 19 / 27)),
        ((7, 7, 0), 2, (4 / 9, 4 / 9, 1 / 9)),
    ],
)
def test_tournaments(fitness, size, chances, streams):
    assert_shares(parents("tournament", fitness, 2000, streams, size), chances)


def test_sigma_selection_gives_each_its_due_number_of_matings(streams):
    """One s.d. above the mean is two matings, and one below is none."""
    for _ in range(20):
        assert Counter(parents("sigma", (1, 3, 1, 3), 4, streams)) == {1: 2, 3: 2}


def test_equals_are_ranked_at_random(streams):
    ranking, firsts = np.zeros(4, int), []
    for _ in range(600):
        rank_members(np.array([5.0, 1, 5, 5]), streams, 0, ranking)
        assert ranking[-1] == 1
        firsts.append(ranking[0])
    assert_shares(firsts, (1 / 3, 0, 1 / 3, 1 / 3))


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=60))
def test_ranking_sorts(values):
    ranking = np.zeros(len(values), int)
    rank_members(np.array(values, float), seed_streams(1, "test", 1, range(1)), 0, ranking)
    assert sorted(ranking) == list(range(len(values)))
    assert [values[k] for k in ranking] == sorted(values, reverse=True)


def test_how_many_are_kept():
    assert [kept_members(share, 25) for share in (0, 0.001, 0.4, 1)] == [0, 1, 10, 25]


def bits(length, crossover="none", rate=1.0, mutation=0.0):
    return BitStrings(length, CROSSOVERS.index(crossover), rate, mutation, np.zeros(0, np.uint64), np.zeros(64, int))


def reals(length, crossover="none", rate=1.0, mutation=0.0, noise=0.0, bounded=False):
    return RealVectors(CROSSOVERS.index(crossover), rate, mutation, noise, np.tile([-1.0, 3.0], (length, 1)), bounded)


def children(kind, length, crossover, streams, count, rate=1.0):
    """The first child of all zeros and all ones, many times over. Its sibling must be its complement."""
    operators, found = kind(length, crossover, rate), []
    mother, father = (string(digit * length) if kind is bits else np.full(length, float(digit)) for digit in "01")
    for _ in range(count):
        pair = np.zeros((2, len(mother)), mother.dtype)
        operators.mate(mother, father, pair[0], pair[1], streams, 0)
        child, sibling = (unpack(pair, length) if kind is bits else pair).astype(int)
        assert (child + sibling == 1).all()
        found.append("".join(map(str, child)))
    return found


@pytest.mark.parametrize("kind", [bits, reals])
@pytest.mark.parametrize(
    ("length", "crossover", "possible"),
    [
        (4, "one-point", ["0111", "0011", "0001"]),
        (4, "two-point", ["0100", "0010", "0110"]),
        (3, "uniform", [f"{k:03b}" for k in range(8)]),
        (2, "two-point", ["01"]),
        (1, "one-point", ["0"]),
        (4, "none", ["0000"]),
    ],
)
def test_every_cut_is_as_likely(kind, length, crossover, possible, streams):
    drawn = [possible.index(child) for child in children(kind, length, crossover, streams, 400)]
    assert_shares(drawn, [1 / len(possible)] * len(possible))


def test_a_cut_can_fall_in_any_word(streams):
    found = children(bits, 130, "one-point", streams, 1500)
    assert set(found) == {"0" * cut + "1" * (130 - cut) for cut in range(1, 130)}


@pytest.mark.parametrize("kind", [bits, reals])
def test_crossover_rate(kind, streams):
    assert_shares([int("1" in child) for child in children(kind, 4, "one-point", streams, 500, 0.6)], (0.4, 0.6))


@pytest.mark.parametrize("rate", [0, 0.03, 0.5, 1])
def test_bits_flip_at_the_mutation_rate(rate, streams):
    strings = np.zeros((100, 2), np.uint64)
    bits(70, mutation=rate).mutate(strings, streams, 0)
    flipped = unpack(strings, 128)
    assert not flipped[:, 70:].any()
    for part in flipped[:, :64], flipped[:, 64:70]:
        assert_shares(part.ravel(), (1 - rate, rate))


def test_a_share_of_real_genes_gets_normal_noise(streams):
    vectors = np.ones((500, 10))
    reals(10, mutation=0.4, noise=2.0).mutate(vectors, streams, 0)
    assert_shares((vectors != 1).ravel().astype(int), (0.6, 0.4))
    noise = vectors[vectors != 1] - 1
    assert (noise.mean(), noise.std()) == pytest.approx((0, 2), abs=4 * 2 / len(noise) ** 0.5)


def test_bounded_genes_stay_within_their_range(streams):
    operators, vectors = reals(2, mutation=1, noise=10.0, bounded=True), np.zeros((50, 2))
    for vector in vectors:
        operators.found(vector, streams, 0)
    assert -1 < vectors.min() < 0 < 2 < vectors.max() < 3
    operators.mutate(vectors, streams, 0)
    assert (vectors.min(), vectors.max()) == (-1, 3)


def test_diversity():
    """The three pairs differ in 2, 4 and 2 of 4 bits. The two genes' variances are 1 and 9."""
    assert bits(4).diversity(np.array([string("0000"), string("0011"), string("1111")])) == pytest.approx(8 / 12)
    assert bits(70).diversity(np.array([string("0" * 70), string("0" * 63 + "1" * 7)])) == pytest.approx(0.1)
    assert bits(4).diversity(np.array([string("0110")])) == 0
    assert reals(2).diversity(np.array([[0.0, 0], [2, 6]])) == pytest.approx(5**0.5)


def test_fields_spell_numbers_and_choices():
    code, spelled = BitCode(3), string("000" + "101" + "111")
    assert [code.share(spelled, k) for k in range(3)] == [0, 5 / 7, 1]
    assert [code.pick(spelled, k, 8) for k in range(3)] == [0, 5, 7]
    assert [code.pick(string(f"{k:03b}"), 0, 5) for k in range(8)] == [0, 0, 1, 1, 2, 3, 3, 4]
    assert [RealCode(4).pick(np.array([0, 0.33, 0.34, 1]), k, 3) for k in range(4)] == [0, 0, 1, 2]
    assert text(spelled, 9) == "000101111"
