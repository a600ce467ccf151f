import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import experiment, played, series, started
from workbench.core.contracts.order_book import BUY, SELL
from workbench.core.errors import InputError
from workbench.engine.batch import Batch
from workbench.engine.run import Run
from workbench.environments.markets.double_auction import DoubleAuction
from workbench.learners.markets.gjerstad_dickhaut import GjerstadDickhautRule

GD, ZI = "gjerstad-dickhaut", "zero-intelligence"


def auction(*learners, seed=0, **settings):
    entries = [{"type": each[0], "seats": each[1], **dict(*each[2:])} for each in learners]
    return experiment({"type": "double-auction", **settings}, *entries, seed=seed)


def ask(world, seller, cents):
    world.quote(0, 4 + seller, cents)


def bid(world, buyer, cents):
    world.quote(0, buyer, 1000 - cents)


def test_the_default_market():
    schedules = DoubleAuction().schedules
    assert (schedules.equilibrium(), schedules.quantity()) == ((2.35, 2.35), 7)
    assert schedules.most_surplus() == pytest.approx(4.8)


def test_quotes_must_improve_and_a_crossing_trades_at_the_standing_price():
    world = started(auction((ZI, 8))).play.world
    ask(world, 0, 300)
    ask(world, 1, 300)
    ask(world, 2, 310)
    bid(world, 0, 200)
    bid(world, 1, 210)
    assert world.book.standing[0].tolist() == [300, 1000 - 210]
    bid(world, 3, 305)
    assert world.book.standing[0].tolist() == [1001, 1001]
    assert world.cash[:, 0].tolist() == [0, 0, 0, -300, 300, 0, 0, 0]
    world.close(0)
    assert world.seats.reward[:, 0] == pytest.approx([0, 0, 0, 0.05, 1.1, 0, 0, 0])


def after_one_trade_at_3(*learners):
    play = started(auction(*learners)).play
    ask(play.world, 2, 300)
    bid(play.world, 0, 300)
    play.players.act()
    return play


def test_gjerstad_and_dickhauts_example():
    urge = after_one_trade_at_3((GD, 8)).world.book.urge[:, 0]
    assert urge == pytest.approx([0.38, 0.66, 0.55, 0.81, 2.55, 2.91, 2.27, 2.73], abs=0.005)


def test_beliefs_by_hand():
    play = started(auction((GD, 8))).play
    world, beliefs = play.world, play.players.groups[0].beliefs
    ask(world, 0, 400)
    ask(world, 1, 250)
    bid(world, 1, 100)
    ask(world, 2, 240)
    bid(world, 0, 240)
    ask(world, 0, 300)
    bid(world, 3, 300)
    beliefs.form(SELL, 0)
    beliefs.form(BUY, 0)
    # Asks of 240 and 300 were taken, and 250 and 400 rejected. A bid of 100 was rejected.
    assert beliefs.chance[SELL, [0, 100, 240, 250, 300, 400, 1000]].tolist() == [1, 1, 1, 0.5, 0.5, 0, 0]
    assert beliefs.chance[SELL, 325] == pytest.approx(0.5 - 0.5 * (3 / 4**2 - 2 / 4**3))
    assert beliefs.chance[BUY, ::-1][[100, 170, 240]].tolist() == [0, 0.5, 1]
    ask(world, 3, 280)
    beliefs.form(SELL, 0)
    assert beliefs.chance[SELL, 279:282].tolist() == [0.5, 0, 0]


def test_memory_reaches_back_so_many_trades():
    play = started(auction((GD, 8, {"memory": 1}))).play
    for trader, price in enumerate([500, 200]):
        ask(play.world, trader, price)
        bid(play.world, trader, price)
    play.players.groups[0].beliefs.form(SELL, 0)
    assert play.players.groups[0].beliefs.chance[SELL, [200, 600]].tolist() == [1, 0.5]


@pytest.mark.parametrize("others", [0, 2])
def test_the_next_mover_is_drawn_in_proportion_to_surplus(others):
    """Traders of another kind each keep their even chance."""
    world = after_one_trade_at_3(*[(ZI, others)] * bool(others), (GD, 8 - others)).world
    movers = []
    for _ in range(8000):
        world.book.drawn[0] = len(movers) % 8
        movers.append(world.mover(0))
    urge = world.book.urge[others:, 0]
    expected = np.r_[[1 / 8] * others, urge / urge.sum() * (8 - others) / 8]
    assert np.bincount(movers) / 8000 == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(("no_loss", "asks"), [(True, range(7, 11)), (False, range(11))])
def test_random_asks_cover_their_range(no_loss, asks):
    play = started(auction((ZI, 2, {"no_loss": no_loss}), buyer_values=[[3]], seller_costs=[[6.5]], tick=1)).play
    play.world.book.drawn[0] = 1
    assert {(play.players.act(), play.world.book.claim[1, 0])[1] for _ in range(200)} == set(asks)


def test_a_learner_of_choices_holds_its_price_for_the_period_and_is_paid_once():
    traders = [("direction-learning", 1, {"first_action": first, "chance": 1}) for first in ("highest", "middle")]
    loop = started(auction(*traders, buyer_values=[[9, 3]], seller_costs=[[1, 2]], choices=3, quotes=20, tick=1))
    seats, log = loop.play.seats, []
    for turn in range(20):
        moving = seats.moving.any()
        loop.work(turn)
        log.append((moving, seats.paid.any()))
    assert log == [(True, False), *[(False, False)] * 18, (False, True)]
    # The first unit goes at the ask of 5 or the bid of 9. The second is bid for at its value, and does not go.
    assert seats.reward.tolist() in ([4, 4], [0, 8])
    # The buyer bought all that it wanted at its price, and the seller has a unit left: both go lower.
    assert loop.play.players.groups[0].intended[0] == 1
    assert loop.play.players.groups[1].intended[0] == 0


def a_period(first_price, seat, *learners, seed):
    """Each belief learner's price is set by hand, and one of them is `first_price`."""
    play = started(auction(*learners, seed=seed, quotes=30, choices=5, tick=0.1)).play
    for turn in range(30):
        play.players.act()
        if turn == 0:
            play.seats.action[:] = [3, 2, 4, 2, 1, 0, 2, 1]
            play.seats.action[seat] = first_price
        play.world.step()
        play.world.settle()
    return play.seats


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("seat", [0, 5])
def test_a_forgone_payoff_is_what_that_price_earns_in_the_same_period(seat, seed):
    periods = [a_period(price, seat, ("fictitious-play", 8), seed=seed) for price in range(5)]
    earned = [seats.reward[seat] for seats in periods]
    assert len(set(earned)) > 1
    for seats in periods:
        assert seats.forgone[seat] == pytest.approx(earned)


def test_forgone_payoffs_against_repeated_quotes_by_hand():
    market = {"buyer_values": [[9, 5]], "seller_costs": [[1, 1]], "choices": 3, "quotes": 4, "tick": 1}
    world = started(auction(("fictitious-play", 1), (ZI, 1), **market)).play.world
    world.seats.action[0] = 0
    for mover, asked in (1, 4), (0, 0), (0, 0), (1, 3):
        world.book.drawn[0], world.book.claim[1] = mover, asked
        world.step()
    # A bid of 5 or 9 takes the ask of 4. The next is 5, the second unit's value, and the seller takes it.
    assert world.seats.forgone[0, 0].tolist() == [0, 5, 5]


def test_too_many_replays_are_refused():
    with pytest.raises(InputError, match="quotes: .* Use fewer quotes, traders or prices"):
        Batch(auction(("fictitious-play", 8), quotes=100_000, choices=1000))


def tables(width):
    return st.lists(
        st.lists(st.integers(0, 20).map(lambda n: n / 2), min_size=width, max_size=width), min_size=1, max_size=3
    )


TRADERS = st.sampled_from([(GD, 1), (ZI, 1), (ZI, 1, {"no_loss": False}), ("roth-erev", 1), ("direction-learning", 1)])


@given(tables(2), tables(3), st.lists(TRADERS, min_size=6, max_size=6), st.integers(0, 99))
def test_goods_and_money_are_conserved_and_efficiency_never_passes_1(values, costs, traders, seed):
    traders, buyers = traders[: len(values) + len(costs)], len(values)
    settings = {"buyer_values": values, "seller_costs": costs, "tick": 1, "quotes": 25, "choices": 4}
    loop = started(auction(*traders, seed=seed, **settings))
    world, book = loop.play.world, loop.play.world.book
    for _ in range(50):
        loop.play.turn()
        traded = book.traded[:, 0].copy()
        assert world.cash.sum() == 0
        assert traded[:buyers].sum() == traded[buyers:].sum()
        if world.seats.paid.any():
            world.observe()
            worth = sum(sum(sorted(row, reverse=True)[:n]) for row, n in zip(values, traded, strict=False))
            cost = sum(sum(sorted(row)[:n]) for row, n in zip(costs, traded[buyers:], strict=True))
            assert world.seats.reward.sum() == pytest.approx(worth - cost)
            assert world.series[3, 0] == traded[:buyers].sum()
            assert not world.series[2, 0] > 1
            for trader, offer, reward in zip(
                traders, DoubleAuction(**settings).offers(), world.seats.reward, strict=True
            ):
                assert len(trader) > 2 or 0 <= reward[0] <= offer.bounds()[1]
        world.settle()


@pytest.mark.parametrize("learner", [GD, ZI, "direction-learning", "roth-erev"])
def test_traders_follow_a_cost_edited_mid_run(learner):
    setup = auction((learner, 2), buyer_values=[[10]], seller_costs=[[0]], tick=1, quotes=30, choices=3)
    edit = {"step": 8, "set": {"environment.seller_costs": [[8]]}}
    price = series(played(setup.read(setup.plain() | {"edits": [edit], "replicates": 3}), 16), "price")
    assert np.nanmin(price[:, :8]) < 8 <= np.nanmin(price[:, 8:])


@pytest.mark.parametrize("learner", [GD, ZI, "roth-erev"])
def test_a_market_with_no_possible_trade_runs_and_says_so(learner):
    setup = auction((learner, 2), buyer_values=[[2]], seller_costs=[[5]], tick=1, quotes=20)
    summary = played(setup, 2).recording.summary()
    assert [summary[name]["mean"] for name in ("trades", "price", "efficiency")] == [0, None, None]
    assert "No trade is possible" in Batch(setup).loop.views()[0].note


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"buyer_values": []}, "buyer_values: must be a table of 1 to 100 rows"),
        ({"buyer_values": [[]]}, "buyer_values: row 1 must hold"),
        ({"seller_costs": [[1, 2], [3]]}, "seller_costs: row 2, column 2 is missing"),
        ({"seller_costs": [[1], [2, 3]]}, "seller_costs: row 2, column 2 is one too many"),
        ({"seller_costs": [[1, "x"]]}, "seller_costs: row 1, column 2: must be a number"),
        ({"buyer_values": [[1], [12]]}, "buyer_values: row 2, column 1: 12 is above the highest price, 10"),
        ({"tick": 20}, "tick: must be from 0.0001 to 10"),
    ],
)
def test_bad_input(settings, message):
    with pytest.raises(InputError, match=message):
        DoubleAuction(**settings).offers()


def test_traders_who_share_a_plan_quote_and_draw_as_if_each_had_made_its_own(monkeypatch):
    def traded():
        run = Run(auction((GD, 24), copies=3, quotes=40, tick=0.1), compiled=False)
        run.advance_to(3)
        return run.digest()

    shared = traded()
    monkeypatch.setattr(GjerstadDickhautRule, "alike", lambda *_: False)
    assert traded() == shared
