"""The Santa Fe stock market and its traders, against the rational equilibrium and hand-worked periods."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import experiment, played, series, started
from workbench.core.errors import InputError
from workbench.environments.markets.specialist import Specialist
from workbench.environments.markets.stock_market import StockMarket
from workbench.learners.evolution.forecast_rules import count_bits
from workbench.learners.evolution.rule_trader_views import condition


def market(learner="rule-trader", traders=2, terms=None, **settings):
    return experiment(
        {"type": "stock-market", "traders": traders, **(terms or {})}, {"type": learner, "seats": traders, **settings}
    )


def specialist(schedules, shares):
    return Specialist(np.array(schedules, float), np.array(shares, float), 1, 500.0, np.zeros(len(shares)))


def test_the_rational_price_is_the_papers():
    stock = StockMarket().stock()
    assert (stock.multiple, stock.offset, stock.risk) == pytest.approx((6.3333, 16.688, 4), abs=0.005)


@pytest.mark.parametrize("terms", [{}, {"interest": 0.05, "persistence": 0.5, "noise": 0.3, "risk_aversion": 2}])
def test_rational_traders_set_the_rational_price_and_never_trade(terms):
    run = played(market("rational-trader", terms=terms), 100)
    np.testing.assert_allclose(series(run, "price"), series(run, "price.rational"), rtol=1e-6)
    assert series(run, "price").std() > 0.1
    assert series(run, "volume").max() < 1e-6


def test_rational_forecasts_are_right_on_average_with_the_variance_that_they_claim():
    payout = series(played(market("rational-trader"), 4000), "payout")[0].astype(float)
    a, b = StockMarket().stock().rational_forecast()
    errors = payout[1:] - (a * payout[:-1] + b)
    assert errors.mean() == pytest.approx(0, abs=0.1)
    assert errors.var() == pytest.approx(4, rel=0.07)


def test_the_signs_say_what_the_prices_did():
    loop = started(market(rules=4))
    ticker, prices = loop.play.world.ticker, [loop.play.world.ticker.price[0]] * 500
    for _ in range(520):
        loop.work(0)
        prices.append(price := ticker.price[0])
        gaps = [price * 0.1 / ticker.dividend[0] - ratio for ratio in (1 / 4, 1 / 2, 3 / 4, 7 / 8, 1, 9 / 8)]
        gaps += [price - np.mean(prices[-span:]) for span in (5, 10, 100, 500)] + [1, -1]
        assert all(ticker.signs[0] >> k & 1 == (gap > 0) for k, gap in enumerate(gaps) if abs(gap) > 1e-9)


def test_two_schedules_clear_by_hand():
    # 4 − (p − 80) and 1 − 0.5(p − 80) add up to the two shares at p = 82.
    desk = specialist([[4, 1], [1, 0.5]], [1, 1])
    assert desk.clearing_price(0, 80.0) == pytest.approx(82)
    assert desk.trade(0, 80.0, 82.0) == pytest.approx(1)
    assert desk.shares == pytest.approx([2, 0])


def test_if_no_price_clears_the_larger_side_is_rationed():
    desk = specialist([[100, 0], [6, 0], [-100, 0]], [1, 1, 1])
    price = desk.clearing_price(0, 80.0)
    assert price == pytest.approx(500)
    assert desk.trade(0, 80.0, price) == pytest.approx(6)
    assert desk.shares == pytest.approx([5, 3, -5])


@given(st.lists(st.tuples(st.floats(-50, 50), st.floats(-1, 5)), min_size=2, max_size=8))
def test_any_schedules_keep_the_shares_and_the_limits(schedules):
    desk = specialist(schedules, [1] * len(schedules))
    price = desk.clearing_price(0, 80.0)
    desk.trade(0, 80.0, price)
    assert 0.01 <= price <= 500
    assert desk.shares.sum() == pytest.approx(len(schedules))
    assert -5 - 1e-9 <= desk.shares.min() <= desk.shares.max() <= 11 + 1e-9


def test_a_share_pays_its_gain_over_the_bond():
    run = played(market("rational-trader"), 5)
    gains = series(run, "payout")[0, 1:] - 1.1 * series(run, "price")[0, :-1]
    np.testing.assert_allclose(series(run, "reward")[0, 1:], gains, atol=1e-4)


def test_a_stock_that_is_worth_nothing_is_refused():
    with pytest.raises(InputError, match="lower risk_aversion"):
        played(market(terms={"noise": 1}), 1)


def test_the_most_accurate_matching_rule_acts_and_all_that_match_are_scored():
    traders = started(market(rules=2, interval=100_000)).play.players.groups[0]
    ticker, rules = traders.investing.ticker, traders.rules
    rules.write(0, 0, 0, 0, 1.0, 0.0, 6.0)
    rules.write(0, 1, 0b11, 0b01, 0.9, 11.0, 5.0)
    rules.write(0, 2, 0b11, 0b11, 1.0, 5.0, 1.0)
    ticker.signs[0], ticker.price[0], ticker.dividend[0] = 0b101, 80, 10
    traders.act()
    # It forecasts 92, and demand still uses the variance 4 of the last breeding: (92 − 88) / (0.5 × 4).
    assert traders.investing.seats.amounts[0] == pytest.approx([2, 0.1], abs=1e-5)
    traders.learn()
    ticker.signs[0], ticker.price[0] = 0b11, 103
    traders.learn()
    assert rules.variance[0] == pytest.approx([6 + (500 - 6) / 75, 5 + (21**2 - 5) / 75, 1])
    assert rules.idle[0].tolist() == [0, 0, 1]


def pool(**settings):
    """Ten tested rules with no conditions, the later the worse, behind the catch-all."""
    traders = started(market(rules=10, **settings)).play.players.groups[0]
    for k in range(1, 11):
        traders.rules.write(0, k, 0, 0, 0.9 + k / 100, k, k)
    traders.rules.tested[:] = 1
    return traders.rules, traders.renewal


def test_breeding_replaces_the_weakest_and_averages_the_catch_all():
    rules, renewal = pool(crossover=0, sign_cost=4)
    rules.cares[0, 3] = 0b11
    renewal.renew(0)
    assert np.flatnonzero(rules.tested[0] == 0).tolist() == [3, 10]
    assert rules.variance[0, [3, 10]].tolist() == [7, 7]
    assert rules.b[0, 0] == pytest.approx(10 / sum(1 / k for k in range(1, 11)))


def test_a_rule_never_scored_loses_its_tournaments():
    rules, renewal = pool(replaced=1)
    rules.tested[0, 1] = 0
    wins = 0
    for _ in range(50):
        renewal.choose_parents(0)
        wins += np.sum(renewal.selection.parents == 0)
    # It wins only against itself, 10 times in 1,000; as the strongest it would win 190.
    assert wins < 25


def test_an_idle_rule_loses_a_quarter_of_its_signs():
    rules, renewal = pool(replaced=0, sign_cost=0)
    rules.cares[0, 1:3], rules.idle[0, 1:3] = 0xFF, (4001, 4000)
    renewal.renew(0)
    assert [count_bits(int(cares)) for cares in rules.cares[0, 1:3]] == [6, 8]


def test_mutation_moves_each_sign_by_the_papers_chances():
    rules, renewal = pool()
    rules.write(0, 1, 0b011, 0b001, 1.2, 19, 4)
    became = np.zeros((3, 3))
    for _ in range(1500):
        rules.mutate(0, 1, renewal.children, 0, 1.0, 4.0, renewal.streams)
        cares, wants, a, b, *_ = (array[0, 0] for array in renewal.children)
        assert 0.7 <= a <= np.float32(1.2) and -10 <= b <= 19
        for sign in range(3):
            became[sign, 1 - (wants >> sign & 1) if cares >> sign & 1 else 2] += 1 / 1500
    # From on, off and free, to the same.
    np.testing.assert_allclose(became, np.array([[0, 1, 2], [1, 0, 2], [1, 1, 1]]) / 3, atol=0.04)


def test_a_cross_takes_each_sign_whole_from_a_parent():
    rules, renewal = pool()
    rules.write(0, 1, 0b01, 0b01, 1.0, 0, 1)
    rules.write(0, 2, 0b10, 0b00, 0.8, 8, 3)
    conditions, numbers = set(), set()
    for _ in range(100):
        rules.cross(0, 1, 2, renewal.children, 0, renewal.streams)
        cares, wants, a, b, variance, *_ = (array[0, 0].item() for array in renewal.children)
        conditions.add((cares, wants))
        numbers.add((round(a, 3), b, variance))
    assert conditions == {(0, 0), (1, 1), (2, 0), (3, 1)}
    assert numbers == {(1, 0, 2), (1, 8, 2), (0.8, 0, 2), (0.8, 8, 2), (0.95, 2, 2)}


def test_conditions_in_words():
    assert condition(0, 0) == "always"
    assert condition(0b1000100, 0b100) == "pr/d > 0.75, p ≤ mean of 5"
