"""The bandit and its players."""

import numpy as np
import pytest
from scipy import special, stats

from tests.support import experiment, played, series, started
from workbench.core.errors import InputError
from workbench.core.numerics.chance import seed_streams
from workbench.core.showing.spare import spare_store
from workbench.core.views import Label
from workbench.engine.batch import Batch
from workbench.environments.bandits.bandit import Bandit
from workbench.learners.tabular.bandit_rules import Greedy, Logit, Posterior, UpperBound, beta

DRAWS = 2000

UNWATCHED = spare_store().trace("choice", "action")


def bandit(**values):
    return {"type": "bandit", **values}


def stream():
    return seed_streams(0, "test", 1, range(1))


def counts(chooser, estimates, pulls=(1, 1, 1)):
    streams, estimates, pulls = stream(), np.array(estimates, float), np.array(pulls, float)
    return np.bincount([chooser.choose(estimates, pulls, streams, 0) for _ in range(DRAWS)], minlength=len(estimates))


def assert_shares(counted, chances):
    possible = np.array(chances) > 0
    assert not counted[~possible].any()
    assert stats.chisquare(counted[possible], DRAWS * np.array(chances)[possible]).pvalue > 0.001


def test_epsilon_greedy_explores_evenly_and_shares_ties():
    assert_shares(counts(Greedy(0.3, UNWATCHED), [0, 2, 1]), [0.1, 0.8, 0.1])
    assert_shares(counts(Greedy(0.0, UNWATCHED), [2, 0, 2]), [0.5, 0, 0.5])


@pytest.mark.parametrize("estimates", [[0, 1, 0.5], [1000, 999, -1000], [-1000, -1000, -999]])
def test_softmax_is_the_logit_rule_even_near_a_thousand(estimates):
    assert_shares(counts(Logit(0.5, np.zeros(3), UNWATCHED), estimates), special.softmax(np.array(estimates) / 0.5))


def test_ucb_tries_everything_and_then_takes_the_highest_bound():
    chooser = UpperBound(2.0, np.zeros(3), UNWATCHED)
    assert_shares(counts(chooser, [9, 0, 0], [5, 0, 0]), [0, 0.5, 0.5])
    assert counts(chooser, [1, 0.5, 0], [90, 9, 1])[2] == DRAWS
    np.testing.assert_allclose(chooser.bounds, [1.452409, 1.930644, 4.291932], atol=1e-6)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (2.5, 1), (30, 200)])
def test_beta_draws(a, b):
    streams = stream()
    assert stats.kstest([beta(streams, 0, a, b) for _ in range(DRAWS)], stats.beta(a, b).cdf).pvalue > 0.001


def test_thompson_takes_an_arm_with_the_chance_that_it_is_best():
    # Beta(2, 1) beats Beta(1, 2) with chance 5/6.
    assert_shares(counts(Posterior(np.array([True]), 1.0, np.zeros(2), UNWATCHED), [1, 0], [1, 1]), [5 / 6, 1 / 6])
    first = stats.norm.cdf(1 / np.sqrt(4 / 4 + 4 / 2))
    assert_shares(counts(Posterior(np.array([False]), 2.0, np.zeros(2), UNWATCHED), [1, 0], [4, 2]), [first, 1 - first])


@pytest.mark.parametrize(
    ("player", "estimates"),
    [
        ({"type": "epsilon-greedy"}, [4, 2, 3]),
        ({"type": "epsilon-greedy", "step_size": 0.5}, [2, 1, 3]),
        ({"type": "optimistic", "step_size": 0.5}, [2.5, 1.25, 3.125]),
        ({"type": "optimistic", "step_size": 0.5, "from_highest": False, "initial_value": 8}, [6, 3, 4]),
    ],
)
def test_estimates_by_hand(player, estimates):
    kernel, found = started(experiment("bandit", player)).play.players, []
    for reward in 4, 0, 5:
        kernel.seats.reward[0] = reward
        kernel.learn()
        found.append(kernel.estimate[0, 0])
    assert found == estimates


@pytest.mark.parametrize("kind", ["bernoulli", "gaussian"])
@pytest.mark.parametrize("player", ["epsilon-greedy", "optimistic", "softmax", "ucb", "thompson"])
def test_every_player_learns_at_its_defaults(player, kind):
    """Pulling at random would find the best arm a third of the time."""
    means = [0.2, 0.9, 0.3] if kind == "bernoulli" else [-1, 1.5, 0]
    run = played(experiment(bandit(kind=kind, means=means), player, replicates=5), 200)
    assert series(run, "best_arm")[:, -50:].mean() > 2 / 3


def test_arms_pay_as_they_should():
    coin = played(experiment(bandit(means=[0.3]), "epsilon-greedy"), DRAWS)
    assert stats.binomtest(int(series(coin, "winnings")[0, -1]), DRAWS, 0.3).pvalue > 0.001
    noisy = played(experiment(bandit(kind="gaussian", means=[4], noise=2), "epsilon-greedy"), DRAWS)
    assert stats.kstest(series(noisy, "reward")[0], stats.norm(4, 2).cdf).pvalue > 0.001
    assert Bandit(kind="gaussian", means=[4, -1], noise=2).offers()[0].payoffs == (-11, 14)


@pytest.mark.parametrize(("kind", "law"), [("bernoulli", "uniform"), ("gaussian", "norm")])
def test_each_replicate_draws_its_own_arms(kind, law):
    means = played(experiment(bandit(kind=kind), "ucb", replicates=300), 0).state()["environment.means"]
    assert len(np.unique(means)) == 1500
    assert stats.kstest(means.ravel(), law).pvalue > 0.001


def test_regret_counts_the_gap_to_the_best_arm_and_follows_an_edit():
    run = played(experiment(bandit(means=[0.25, 0.75]), {"type": "epsilon-greedy", "exploration": 1}), 40)
    worse, better = run.state()["environment.pulls"][0, 0]
    assert (series(run, "regret")[0, -1], series(run, "best_arm").sum()) == (0.5 * worse, better)
    run.edit({"environment.means": [1, 0]})
    run.advance_to(80)
    np.testing.assert_array_equal(series(run, "best_arm")[0, 40:], series(run, "reward")[0, 40:])


def test_the_chances_show_only_once_revealed():
    def labels(reveal):
        view = Batch(experiment(bandit(means=[0.25, 0.75], reveal=reveal), "thompson")).loop.views()[0]
        assert view.buttons["Reveal or hide"]() == {"reveal": not reveal}
        return {shape.text for shape in view.draw() if isinstance(shape, Label)}

    assert {"0.25", "0.75"} <= labels(True) - labels(False)


def test_a_chance_above_one_is_refused():
    with pytest.raises(InputError, match=r"means: a chance of winning must be from 0 to 1, not 1\.5"):
        played(experiment(bandit(means=[0.5, 1.5]), "ucb"), 1)
