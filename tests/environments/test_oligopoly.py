import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import experiment, played, series, started
from workbench.core.contracts.rivals import Rival
from workbench.core.errors import InputError
from workbench.engine.batch import Batch
from workbench.engine.seating.reseating import with_values
from workbench.environments.markets.bertrand import Bertrand
from workbench.environments.markets.cournot import Cournot


def market(environment, learner="fictitious-play"):
    """The kernel at its start. Fictitious play makes it work out forgone payoffs."""
    return started(experiment(environment, {"type": learner, "seats": environment.get("firms", 2)})).play.world


def play(world, *actions):
    world.seats.action[:, 0] = actions
    world.step()
    world.observe()
    return world.seats.reward[:, 0]


def test_a_cournot_round_by_hand():
    world = market({"type": "cournot", "firms": 3, "cost": [10, 20]})
    # Outputs 30, 15 and 6 leave a price of 49.
    assert play(world, 10, 5, 2).tolist() == [39 * 30, 29 * 15, 29 * 6]
    assert world.series[:2, 0].tolist() == [49, 17]
    assert world.seats.forgone[2, 0, [0, 2, 5, 20]].tolist() == [0, 29 * 6, 20 * 15, -20 * 60]
    assert world.would_pay(2, 5) == 20 * 15


def test_each_firm_has_its_own_demand_and_actions():
    world = market({"type": "cournot", "intercept": [100, 80], "slope": [1, 2], "highest": [60, 10], "choices": [3, 2]})
    assert play(world, 1, 1).tolist() == [(60 - 10) * 30, (0 - 10) * 10]


def test_vriends_market():
    vriend = Cournot(preset="vriend")
    assert vriend.offers()[0].values == tuple(range(1, 2049))
    assert (vriend.nash().output.tolist(), vriend.walras().output.tolist()) == ([1280] * 4, [1600] * 4)
    assert play(market({"type": "cournot", "preset": "vriend", "firms": 4}), *[2047] * 4)[0] == (1600 - 2048) * 2048


def test_a_firm_that_is_too_dear_stays_out_of_the_cournot_equilibrium():
    assert Cournot(firms=3, cost=[10, 20, 70]).nash().output == pytest.approx([100 / 3, 70 / 3, 0])


def test_a_bertrand_round_by_hand():
    world = market({"type": "bertrand", "lowest": 1.5, "highest": 2, "choices": 2})
    total = np.e**2 + 1 + 1
    assert play(world, 0, 1) == pytest.approx([0.5 * np.e**2 / total, 1 / total])


def test_calvanos_benchmarks():
    assert Bertrand().nash().price == pytest.approx(1.47293, abs=1e-5)
    assert Bertrand().monopoly().price == pytest.approx(1.92498, abs=1e-5)


@given(st.lists(st.tuples(st.floats(0, 3), st.floats(0, 4)), min_size=1, max_size=4), st.floats(0.1, 2))
def test_no_bertrand_firm_gains_by_leaving_the_benchmarks(firms, mu):
    cost, quality = np.array(firms).T
    model = Bertrand(firms=len(firms), cost=cost.tolist(), quality=quality.tolist(), differentiation=mu)

    def profits(prices):
        appeal = np.exp((quality - prices) / mu)
        return (prices - cost) * appeal / (appeal.sum() + 1)

    nash, monopoly = model.nash().price, model.monopoly().price
    for firm, nudge in enumerate(0.01 * np.eye(len(firms))):
        for sign in -1, 1:
            assert profits(nash + sign * nudge)[firm] <= profits(nash)[firm] + 1e-12
            assert profits(monopoly + sign * nudge).sum() <= profits(monopoly).sum() + 1e-12


@given(st.sampled_from(["cournot", "bertrand"]), st.lists(st.integers(0, 3), min_size=1, max_size=4))
def test_payoffs_keep_to_their_bounds_and_match_the_forgone_ones(kind, actions):
    settings = {"firms": len(actions), "choices": 4, "cost": [1, 1.5]}
    world = market({"type": kind, **settings})
    offers = {"cournot": Cournot, "bertrand": Bertrand}[kind](**settings).offers()
    for firm, reward in enumerate(play(world, *actions)):
        low, high = offers[firm].bounds()
        assert low - 1e-12 <= reward <= high + 1e-12
        assert world.seats.forgone[firm, 0, actions[firm]] == reward


def test_a_duopoly_is_a_matrix_game_whose_state_is_both_last_actions():
    offers = Cournot(cost=[10, 20]).offers()
    world = market({"type": "cournot", "cost": [10, 20]})
    first, second = play(world, 7, 4)
    assert (offers[0].table[7, 4], offers[1].table[4, 7]) == (first, second)
    assert offers[0].extra(Rival).payoffs[7, 4] == second
    assert world.seats.state[:, 0].tolist() == [7 * 21 + 4, 4 * 21 + 7]
    assert world.seats.others[:, 0].tolist() == [4, 7]


def test_like_firms_share_an_offer():
    assert len(set(Cournot(firms=1000, cost=[10, 20]).offers())) == 2


def test_a_forced_deviation_is_a_best_reply_and_is_recorded():
    world = market({"type": "cournot", "deviate_every": 3})
    outputs = [(play(world, 8, 8), world.seats.action[0, 0])[1] for _ in range(4)]
    # Against 24, the best output is (90 − 24)/2 = 33.
    assert outputs == [8, 8, 11, 8]
    assert world.deviation.record[0, 0, : world.deviation.kept[0]].tolist() == [8, 8, 11, 8]


def test_the_button_forces_one_deviation():
    stuck = {"type": "direction-learning", "seats": 2, "chance": 0, "first_action": "highest"}
    view = next(view for view in Batch(experiment("bertrand", stuck)).loop.views() if view.buttons)
    edit = {"step": 2, "set": {f"environment.{name}": n for name, n in view.buttons["Force one"]().items()}}
    prices = series(played(experiment("bertrand", stuck, edits=[edit]), 4), "price.0")[0]
    assert prices[0] == prices[1] > prices[2]


@pytest.mark.parametrize(
    "learner", ["roth-erev", "q-learning", "direction-learning", "fictitious-play", "logit-play", "ewa"]
)
def test_learners_follow_a_cost_edited_mid_run(learner):
    """A monopolist makes 0 or 45. The second earns 2,025 at first, and loses 2,025 once a unit costs 100."""
    setup = experiment(
        {"type": "cournot", "firms": 1, "highest": 45, "choices": 2, "memory": False},
        {"type": learner} | ({"discount": 0.5} if learner == "q-learning" else {}),
        replicates=4,
        edits=[{"step": 100, "set": {"environment.cost": 100}}],
    )
    output = series(played(setup, 300), "output")
    assert output[:, 50:100].mean() > 0.65 * 45
    assert output[:, 250:].mean() < 0.35 * 45


def test_a_market_without_gains_says_so():
    setup = experiment({"type": "cournot", "cost": 200}, {"type": "roth-erev", "seats": 2})
    assert np.isnan(series(played(setup, 3), "profit_gain")).all()
    assert "No trade" in next(view for view in Batch(setup).loop.views() if view.title == "Output").note


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lambda: Cournot(lowest=[0, 70]), "highest: firm 2's 60 must be above its lowest, 70"),
        (lambda: Cournot(choices=2.5), "choices: must be a whole number"),
        (lambda: Cournot(cost=[]), "cost: must hold 1 to 100 numbers"),
        (lambda: Bertrand(quality=1000), "differentiation: must be at least 1.66"),
    ],
)
def test_bad_input(model, message):
    with pytest.raises(InputError, match=message):
        model().offers()


def test_the_seats_are_refilled_when_the_number_of_firms_changes():
    setup = experiment("cournot", "roth-erev", "q-learning")
    grown = setup.changed(with_values(setup, {"environment.firms": 5}))
    assert [entry.seats for entry in grown.learners] == [2, 3]
