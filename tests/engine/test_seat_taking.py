import json

import numpy as np
import pytest
from typer.testing import CliRunner

from tests.support import experiment, played, series
from tests.test_pairings import small
from workbench.commands import app
from workbench.core import catalogue
from workbench.core.contracts.moves import MOST_MOVES, spelled
from workbench.core.contracts.people import MOVE
from workbench.core.errors import InputError
from workbench.core.models import Player, World
from workbench.core.views import Listing, Scene, Touch
from workbench.engine.batch import Batch
from workbench.engine.results.scores import scores
from workbench.engine.run import Run
from workbench.engine.seating.pairing import fits
from workbench.engine.seating.reseating import with_environment
from workbench.engine.seating.seat_taking import YOU, vacancies, with_person, without_moves, without_people
from workbench.files import gallery
from workbench.files.experiment_file import read_experiment, write_experiment
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project

WORLDS = [name for name, kind in catalogue.environments().items() if issubclass(kind, World)]
DUEL = {"type": "double-auction", "buyer_values": [[3, 1]], "seller_costs": [[1, 4]], "quotes": 12}


def person(moves, **more):
    return {"type": "person", "moves": moves, **more}


def seated(setup, seat=0, steps=10, state=None):
    name = setup.variant_names()[0]
    return with_person(setup, name, vacancies(setup.variant(name))[seat], steps, state)


def mirror(run):
    batch = Batch(run.current)
    batch.restore(run.first_replicate())
    return batch.loop


def test_a_person_is_paid_by_the_table_and_the_run_waits_where_their_moves_end():
    run = played(experiment("iterated-dilemma", person("0 1 1 0"), "tit-for-tat"), 10)
    assert (run.step, run.waiting) == (4, True)
    assert series(run, "reward.0").tolist() == [[3, 5, 1, 0]]
    assert (run.watched.names, run.watched.values().ravel().tolist()) == (["move.0"], [0, 1, 1, 0])
    table = scores([run], 0, 0, 4, episodic=False)
    assert [(score.name, score.value) for score in table] == [("You", 9), ("Tit for Tat", 9)]
    assert [score.value for score in scores([run], 0, 0, 2, episodic=False)] == [8, 3]


def test_moves_made_one_by_one_equal_those_given_at_the_start(tmp_path):
    moves = [str(k * k % 5) for k in range(20)]
    page = Page.begin(setup := experiment("bandit", person(""), steps=20))
    run = page.runs[0] = Run(setup, compiled=False)
    for k in range(1, 21):
        run.extend({"learners.0.moves": " ".join(moves[:k])})
        run.advance_to(20)
        assert run.step == k
    page.experiment = run.experiment
    write_project(Project([page]), tmp_path / "game.lwb")
    write_experiment(page.replayable(), tmp_path / "game.toml")
    assert run.log == []
    assert read_project(tmp_path / "game.lwb").page.run().digest() == run.digest()
    assert played(read_experiment(tmp_path / "game.toml"), 20).digest() == run.digest()


@pytest.mark.parametrize("demo", ["bandit-100-pulls", "bandit-explorers", "procurement-auction"])
def test_an_exported_game_holds_the_moves_and_the_rivals(demo, tmp_path):
    game = seated(gallery.demo(demo)).changed_in(YOU, {"learners.0.moves": "1 2"})
    write_experiment(game, tmp_path / "game.toml")
    read = read_experiment(tmp_path / "game.toml")
    assert read.variant().value("learners.0.moves") == "1 2"
    for old, new in zip(gallery.demo(demo).variant_names(), read.variant_names()[1:], strict=True):
        assert read.variant(new).make_learners()[0].values == gallery.demo(demo).variant(old).make_learners()[0].values


def test_the_command_replays_the_moves_and_says_where_they_end(tmp_path):
    write_experiment(experiment({"type": "bandit", "means": [0, 1]}, person("1 0 1"), steps=9), tmp_path / "g.toml")
    result = CliRunner().invoke(app, ["run", str(tmp_path / "g.toml"), "--json"])
    assert result.exit_code == 0
    assert json.loads(result.stdout)["steps"] == 3
    assert json.loads(result.stdout)["summary"]["winnings"]["mean"] == 2
    assert "moves end" in result.stderr


def test_two_people_trade_at_the_standing_quote():
    run = played(experiment(DUEL, person("2.5 done"), person("pass " * 11 + "done")), 1)
    assert series(run, "trades").tolist() == [[0]]
    # Whichever quotes first, the price is 2.5. Neither trades the second unit.
    run = played(experiment(DUEL, person("2.5 done"), person("2.5 done")), 5)
    assert (run.step, run.waiting) == (1, True)
    assert [series(run, name)[0, 0] for name in ("price", "reward.0", "reward.1")] == [2.5, 0.5, 1.5]


def test_the_learner_in_the_same_seat_has_the_same_luck():
    both = seated(experiment({"type": "bandit", "arms": 3}, "ucb", replicates=9, seed=4), steps=30)
    learner, pulls = Run(both.variant(both.variants[1].name), compiled=False), []
    for step in range(1, 31):
        learner.advance_to(step)
        pulls.append(str(learner.state()["seats.action"].item()))
    copycat = played(both.variant(YOU).changed({"learners.0.moves": " ".join(pulls)}), 30)
    np.testing.assert_array_equal(series(copycat, "reward"), series(learner, "reward"))


@pytest.mark.parametrize("world", WORLDS)
def test_a_person_can_play_in_every_world(world):
    learner = next(
        name
        for name, kind in catalogue.learners().items()
        if isinstance(kind().stand_in(catalogue.environments()[world]()), Player) and world in fits(kind)
    )
    both = seated(small(learner, world), seat=-1, steps=3)
    run, moves = Run(both.variant(YOU), compiled=False), []
    run.advance_to(3)
    while run.step < 3:
        loop = mirror(run)
        chair = loop.waiting()
        plain = spelled(*(np.mean(bounds) for bounds in chair.offer.amounts)) if not chair.offer.actions else "1"
        moves.append(next(iter(chair.brief().ready_moves.values()), plain))
        run.extend({chair.path: " ".join(moves)})
        run.advance_to(3)
    assert moves
    assert mirror(run).chairs[0].revealed
    for view in [*loop.views(), *mirror(run).views()]:
        assert not isinstance(view, Scene | Listing) or view.draw() is not None
    assert played(without_people(both), 1).step == 1
    assert without_moves(run.experiment).value(chair.path) == ""


@pytest.mark.parametrize(
    ("demo", "secret"),
    [("bandit-100-pulls", "Regret"), ("double-auction-gd", "Supply and demand"), ("procurement-auction", "Efficiency")],
)
def test_secrets_wait_for_the_end(demo, secret):
    yours = seated(gallery.demo(demo)).variant(YOU)
    hidden, shown = (Batch(yours.changed({"learners.0.reveal": flag})).loop.views() for flag in (False, True))
    assert secret in {view.title for view in shown} - {view.title for view in hidden}
    assert not any(getattr(view, "levels", ()) or view.buttons for view in hidden)


def test_the_machines_look_the_same_whatever_they_hide():
    def picture(means):
        world = {"type": "bandit", "kind": "gaussian", "means": means, "reveal": True}
        return repr(mirror(played(experiment(world, person("")), 0)).views()[0].draw())

    assert picture([0, 1]) == picture([7, -3])


@pytest.mark.parametrize(
    ("setup", "at", "move"),
    [
        (("bandit", person("")), (3.4, 0.5), "3"),
        (("bandit", person("")), (-0.02, 0.5), None),
        (("iterated-dilemma", "grudger", person("")), (1.5, 0.5), "1"),
        (("iterated-dilemma", person(""), "grudger"), (1.5, 0.5), "0"),
        (({"type": "grid-world", "cells": "S..\n..G"}, person("")), (2.5, 0.9), "2"),
        (({"type": "grid-world", "cells": "S..\n..G"}, person("")), (0.4, 1.5), "1"),
        ((DUEL, person(""), "zero-intelligence"), (3, 2.347), "2.35"),
    ],
)
def test_a_click_on_the_picture_is_a_move(setup, at, move):
    view = mirror(played(experiment(*setup), 0)).views()[0]
    assert view.gesture.changes(Touch(at, at, at, "", True)).get(MOVE) == move


@pytest.mark.parametrize("breeder", ["ga", "evolved-net", "gp"])
def test_the_champion_earns_in_every_match_what_it_did_in_evolution(breeder):
    game = {"type": "iterated-dilemma", "moves": 8, "memory": 2}
    setup = experiment(game, {"type": breeder, "population": 4}, "tester")
    bred = played(setup, 2)
    both = seated(setup, state=bred.first_replicate())
    assert both.variant_names() == [YOU, "Tester in your seat"]
    paid = series(played(both.variant("Tester in your seat"), 16), "reward.0").reshape(2, 8).mean(axis=1)
    assert paid == pytest.approx([series(bred, "fitness.best")[0, -1]] * 2)


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        (experiment("bandit", person("0 5")), "learners.0: moves: move 2: must be an action from 0 to 4"),
        (experiment("bandit", person("0 pass")), "move 2: must be an action"),
        (experiment("bandit", person("0 left")), "move 2: 'left' is no number"),
        (experiment("bandit", person("0 " * (MOST_MOVES + 1))), "at most 100,000 moves"),
        (experiment("bandit", person([0, 1])), "must be text in quotes"),
        (experiment("bandit", person(""), replicates=2), "a person plays 1 replicate"),
        (experiment(DUEL, person("11"), "zero-intelligence"), "a price from 0 to 10"),
        (experiment({"type": "stock-market", "traders": 2}, person("1"), "rational-trader"), "2 numbers"),
        (experiment("iterated-dilemma", person("", seats=2)), "a person takes 1 seat"),
        (experiment("tournament", person(""), "grudger"), "none in a tournament"),
        (experiment("iterated-dilemma", {"type": "ga", "population": 1}, person("")), "a breeder's matches"),
        (experiment("iterated-dilemma", {"type": "champion", "genes": "1"}, "grudger"), "must hold 2 for this seat"),
        (experiment("iterated-dilemma", {"type": "champion", "genes": "1 x"}, "grudger"), "must all be numbers"),
        (experiment("bandit", {"type": "champion", "bred_by": "sarsa"}), "a learner that breeds"),
    ],
)
def test_what_cannot_be_played_is_refused(setup, message):
    with pytest.raises(InputError, match=message):
        Run(setup)


def test_a_person_does_not_follow_into_another_world():
    yours = experiment("bandit", person("0 4"))
    moved = yours.changed(with_environment(yours, "double-auction"))
    assert [entry.seats for entry in moved.learners if entry.type != "person"] == [8]


def test_there_is_no_champion_before_the_first_generation():
    with pytest.raises(InputError, match="no champion"):
        seated(gallery.demo("axelrod-coevolution"))


def test_a_person_in_a_population_moves_only_when_drawn():
    crowd = {"type": "grudger", "seats": 4, "role": 0}, {"type": "grudger", "seats": 1, "role": 1}
    yours = seated(experiment("matrix-game", *crowd)).variant(YOU).changed({"learners.0.moves": "0 0 0"})
    run = played(yours, 500)
    assert run.waiting and run.step > 3
    assert np.isfinite(series(run, "reward.0")).sum() == 3
