"""The genetic algorithm in seats: who shares genes, how strings are scored, and the election."""

import numpy as np
import pytest

from tests.support import experiment, played, series, started
from tests.test_pairings import check_repeatable
from workbench.core.contracts.genomes import number
from workbench.core.errors import InputError
from workbench.engine.batch import Batch
from workbench.engine.run import Run
from workbench.engine.seating.reseating import with_environment, with_values
from workbench.learners.evolution.coding import BitCode, RealCode
from workbench.learners.evolution.gene_views import shares

SEATED = ["social", "individual", "co-evolution", "one-population"]
UNEQUAL = {"type": "cournot", "firms": 3, "cost": [10, 20], "highest": 63, "choices": 64, "memory": False}
"""One firm of one kind and two of another, whose strings are their quantities."""


def ga(**values):
    return {"type": "ga", **values}


def quantities(run):
    """Population × member."""
    return np.array([[number(string, 0, 6) for string in pool] for pool in run.state()["learners.0.pools.genes"][0]])


def outputs(run):
    """Firm × period."""
    return np.array([series(run, f"output.{firm}")[0] for firm in range(3)])


@pytest.mark.parametrize(("arrangement", "shape"), [*zip(SEATED, [(1, 3), (3, 6), (2, 6), (1, 6)], strict=True)])
def test_how_many_populations_and_members(arrangement, shape):
    assert quantities(played(experiment(UNEQUAL, ga(seats=3, arrangement=arrangement, population=6)), 0)).shape == shape


def test_in_a_market_a_step_is_a_period():
    assert Batch(experiment({"type": "cournot", "firms": 4}, ga(seats=4))).loop.step_name == "Round"
    assert Batch(experiment("iterated-dilemma", "ga")).loop.step_name == "Generation"


def test_a_social_string_is_a_player_and_only_the_worst_is_replaced():
    setup = experiment(UNEQUAL, ga(seats=3, arrangement="social", interval=4, kept_share=0.67, mutation=0.5))
    before, run = quantities(played(setup, 0))[0], played(setup, 4)
    assert (outputs(run) == before[:, None]).all()
    profits = (max(100 - before.sum(), 0) - np.array([10, 20, 20])) * before
    assert list(quantities(run)[0] != before) == list(profits == profits.min())
    assert np.isnan(series(run, "fitness.best")[0, :3]).all()
    assert (series(run, "fitness.best")[0, 3], series(run, "fitness.mean")[0, 3]) == pytest.approx(
        (profits.max(), profits.mean())
    )


def test_every_member_has_one_turn_in_a_generation():
    setup = experiment(UNEQUAL, ga(seats=3, arrangement="co-evolution", population=6))
    before, run = quantities(played(setup, 0)), played(setup, 6)
    assert sorted(outputs(run)[0]) == sorted(before[0])
    assert sorted(outputs(run)[1:, :3].ravel()) == sorted(before[1])


def test_ideas_are_tried_once_and_then_drawn_by_fitness():
    learner = ga(arrangement="individual", population=5, interval=99, tournament_size=100)
    setup = experiment(UNEQUAL | {"firms": 1}, learner)
    ideas, made = quantities(played(setup, 0))[0], series(played(setup, 10), "output")[0]
    assert sorted(made[:5]) == sorted(ideas)
    assert (made[5:] == max(ideas, key=lambda q: (90 - q) * q)).all()


def test_hindsight_scores_every_idea_against_what_the_rivals_made():
    run = played(experiment(UNEQUAL, ga(seats=3, population=4, scoring="hindsight", interval=9)), 1)
    ideas, made = quantities(run), outputs(run)
    price = np.maximum(100 - (made.sum() - made) - ideas, 0)
    assert run.state()["learners.0.pools.fitness"][0] == pytest.approx((price - [[10], [20], [20]]) * ideas)


@pytest.mark.parametrize("genes", ["bits", "real"])
def test_a_firm_that_sits_last_asks_about_its_own_seat(genes):
    first = ga(arrangement="individual", population=2, seats=2)
    last = ga(population=1, scoring="hindsight", interval=9, genes=genes)
    run = played(experiment({"type": "forecasting-market", "agents": 3}, first, last, replicates=2), 1)
    assert run.state()["learners.1.pools.fitness"].ravel() == pytest.approx(series(run, "reward.1")[:, 0])


def cobweb_pools(outputs, **values):
    """A social population of firms with these outputs, after a period in which the price was 1.44."""
    learner = ga(seats=len(outputs), arrangement="social", genes="real", crossover="none") | values
    play = started(experiment({"type": "cobweb", "firms": len(outputs)}, learner)).play
    play.world.recent[0, 0, 1] = 1.44
    pools = play.players.groups[0].pools
    pools.genes[0, :, 0] = np.array(outputs) / 4
    return pools


def test_the_election_keeps_the_best_two_of_parents_and_children():
    """At a price of 1.44, outputs of 1, 2, 3 and 3.5 earn 1.2, 1.92, 2.16 and 2.1."""
    pools = cobweb_pools([1, 3.5], election=True)
    renewal = pools.renewal
    renewal.children[:, 0] = 2 / 4, 3 / 4
    renewal.elect(pools.genes[0, 0], pools.genes[0, 1], 0, 0)
    assert sorted(4 * renewal.children[:, 0]) == [3, 3.5]
    assert sorted(renewal.worth) == pytest.approx([2.1, 2.16])


def test_a_single_vacancy_goes_to_the_best_of_the_four():
    pools = cobweb_pools([1, 3.5], election=True, kept_share=0.5)
    pools.renewal.children[:, 0] = 2 / 4, 3 / 4
    pools.renewal.elect(pools.genes[0, 0], pools.genes[0, 1], 0, 0)
    assert 4 * pools.renewal.children[0, 0] == 3


def test_children_of_the_kept_take_their_parents_mean_fitness():
    seen = set()
    pools = cobweb_pools([0, 1, 2, 3], kept_share=0.5, kept_breed=True, selection="none", mutation=0)
    for _ in range(40):
        pools.genes[0, :, 0], pools.fitness[0] = (0, 0.25, 0.5, 0.75), (0, 10, 1, 20)
        pools.breed(0, np.zeros(4, int))
        assert set(pools.genes[0, :, 0]) == {0.25, 0.75}
        assert list(pools.fitness[0, 1::2]) == [10, 20]
        seen.add(pools.fitness[0, 0])
    assert seen == {10, 15, 20}


def test_with_episodes_a_trial_is_a_match_and_a_string_replies_to_the_state():
    learner = ga(arrangement="individual", population=1, founder="0101", mutation=0)
    run = played(experiment({"type": "iterated-dilemma", "moves": 4, "memory": 1}, learner, "always-defect"), 8)
    assert list(series(run, "reward.0")[0]) == [0, 1, 1, 1] * 2
    assert series(run, "fitness.best")[0, 3] == 0.75


@pytest.mark.parametrize("arrangement", SEATED)
@pytest.mark.parametrize("genes", ["bits", "real"])
def test_rematched_players_learn_to_defect(arrangement, genes):
    learner = ga(arrangement=arrangement, genes=genes, population=6, seats=8, mutation=0.02)
    dilemma = {"type": "matrix-game", "preset": "dilemma"}
    run = played(experiment(dilemma, learner | {"role": 0}, {"type": "always-cooperate", "seats": 8, "role": 1}), 60)
    assert series(run, "share.0.1")[0, -10:].mean() > 0.8


@pytest.mark.parametrize("arrangement", SEATED)
@pytest.mark.parametrize(
    ("world", "values"),
    [
        (UNEQUAL, {"scoring": "inherited", "kept_share": 0.5, "kept_breed": True, "election": True}),
        ({"type": "cobweb", "firms": 3}, {"scoring": "hindsight", "genes": "real", "mutation": 0.5}),
        ({"type": "cournot", "firms": 3, "choices": 3}, {"reads_state": True, "trial_steps": 2}),
    ],
)
def test_batches_pauses_and_saving_change_nothing(arrangement, world, values, tmp_path):
    setup = experiment(world, ga(seats=3, arrangement=arrangement, population=3, **values), replicates=2)
    assert np.isfinite(series(check_repeatable(setup, tmp_path, compiled=False), "fitness.mean")[:, -1]).all()


@pytest.mark.parametrize(
    ("world", "values", "message"),
    [
        ("iterated-dilemma", {"seats": 2, "arrangement": "social", "election": True}, "strings that ignore the state"),
        ("cobweb", {"seats": 30, "arrangement": "matches"}, "needs a world of one or two seats"),
        ("cournot", {"seats": 2, "genome": "chances"}, "chances need a seat with two actions"),
        ({"type": "gamble", "agents": 9999}, {"seats": 9999, "population": 999}, "take too long"),
    ],
)
def test_what_cannot_work_is_refused(world, values, message):
    with pytest.raises(InputError, match=message):
        Run(experiment(world, ga(**values)))


def test_choosing_an_arrangement_fills_the_seats():
    setup = experiment("iterated-dilemma", "ga")
    seated = setup.changed(with_values(setup, {"learners.0.arrangement": "co-evolution"}))
    back = seated.changed(with_values(seated, {"learners.0.arrangement": "matches"}))
    assert (seated.learners[0].seats, back.learners[0].seats) == (2, 1)
    assert with_environment(back, "cobweb")["learners"] == [{"type": "ga", "seats": 30}]


@pytest.mark.parametrize("code", [BitCode(1), BitCode(11), BitCode(52), RealCode(2)])
def test_the_picture_reads_strings_as_the_seats_do(code):
    chance = np.random.default_rng(0)
    strings = chance.random((9, 2)) if isinstance(code, RealCode) else chance.integers(2**64, size=(9, 2), dtype="u8")
    every_other = strings[::2]
    assert shares(code, every_other, 2).tolist() == [[code.share(each, k) for k in (0, 1)] for each in every_other]
