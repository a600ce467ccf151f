import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx

from tests.support import played
from tests.table_play import Seated, offer_of, self_play
from workbench.core.contracts.rivals import Rival
from workbench.core.errors import InputError
from workbench.core.seats import ENDED, TIMED_OUT
from workbench.core.store import Sheet, Store
from workbench.learners.reinforcement.lemke_howson import make_solver

OWN, RIVALS = np.array([[3.0, 0], [5, 1]]), np.array([[30.0, 50], [0, 10]])


def solved(payoffs, by_total=False):
    payoffs = np.array(payoffs, float)
    solver = make_solver(Store(0, range(1), {}, Sheet(1)), *payoffs.shape[1:], by_total)
    solver.solve(payoffs)
    return np.split(solver.mix, [payoffs.shape[1]])


def test_the_mixed_equilibrium_of_ochs():
    assert np.array(solved([[[9, 0], [0, 1]], [[0, 1], [1, 0]]])) == approx(np.array([[0.5, 0.5], [0.1, 0.9]]))


def test_which_pure_equilibrium():
    payoffs = [[[1, 0], [0, 2]]] * 2
    assert solved(payoffs)[0].tolist() == [1, 0]
    assert solved(payoffs, by_total=True)[0].tolist() == [0, 1]


def assert_equilibrium(payoffs):
    x, y = solved(payoffs)
    assert (x.sum(), y.sum()) == approx((1, 1))
    assert (payoffs[0] @ y).max() == approx(x @ payoffs[0] @ y, abs=1e-9)
    assert (x @ payoffs[1]).max() == approx(x @ payoffs[1] @ y, abs=1e-9)


@given(arrays(np.int64, st.tuples(st.just(2), st.integers(1, 5), st.integers(1, 5)), elements=st.integers(-3, 3)))
def test_nobody_gains_by_deviating(payoffs):
    assert_equilibrium(payoffs)


def test_zero_sum_games_full_of_ties():
    for row in np.random.default_rng(0).integers(-1, 2, (200, 5, 4)):
        assert_equilibrium(np.array([row, -row]))


def nash_q(side=0, **values):
    return Seated("nash-q", offer_of(OWN, states=2, extras=(Rival(side, RIVALS),)), **{"least_step": 0} | values)


@pytest.mark.parametrize(("outcome", "expected"), [(TIMED_OUT, [3 + 0.9 * 1, 30 + 0.9 * 10]), (ENDED, [3, 30])])
def test_it_backs_up_the_equilibrium_and_not_the_best_cell(outcome, expected):
    player = nash_q()
    player.rule.state[0] = 1
    for own, other in np.ndindex(2, 2):
        player.learn(own, OWN[own, other], others=other, outcome=ENDED)
    player.rule.state[0] = 0
    player.learn(0, 3, others=0, state=1, outcome=outcome)
    assert player.rule.q[0, 0, :, 0, 0] == approx(expected)


@pytest.mark.parametrize(("least_step", "expected"), [(0, 4), (0.75, 5)])
def test_the_step_is_one_over_the_visits(least_step, expected):
    player = nash_q(side=1, least_step=least_step)
    for reward in 2, 6:
        player.learn(0, reward, others=1, outcome=ENDED)
    assert player.rule.q[0, 0, :, 1, 0] == approx([50, expected])


def test_both_players_keep_the_same_tables():
    state = played(self_play("grid-game", "nash-q", exploration=1), 150).state()
    for name in "q", "value":
        first, second = state[f"learners.0.{name}"][0]
        assert first.any()
        np.testing.assert_array_equal(first, second)


def test_an_endless_game_needs_a_discount():
    with pytest.raises(InputError, match="learners.0: discount"):
        played(self_play("matrix-game", "nash-q", discount=1), 0)
