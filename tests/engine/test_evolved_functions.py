"""How the evolution loop scores trees and nets: on data, in episodes and in games."""

import numpy as np
import pytest

from tests.support import experiment, played, series, started
from workbench.core.contracts.genomes import GENES_A_PART
from workbench.core.errors import InputError
from workbench.engine.batch import Batch
from workbench.engine.loops import exam
from workbench.engine.results.predictions import predictions
from workbench.engine.run import Run
from workbench.learners.evolution.trees import FIRST_INPUT, SUBTRACT, constant_node

LINEAR = {"type": "evolved-net", "hidden": [], "population": 2, "trials": 1}


def scored(setup, *genomes):
    """The loop after one generation of the given genomes."""
    loop = started(setup)
    for own, genes in zip(loop.evolver.population.genes[0], genomes, strict=True):
        own[: len(genes)] = genes
    for part in range(loop.parts):
        loop.work(part)
    return loop


@pytest.mark.parametrize(("error", "relative"), [("squared", np.sqrt(4 / 8)), ("absolute", 2 / 4)])
def test_fitness_on_numbers(error, relative):
    """The targets are 0 and 4. A tree of x gives 0 and 2, and one of 2 is the mean."""
    points = {"type": "points", "points": [[0, 0], [2, 4]]}
    setup = experiment(points, {"type": "gp", "population": 2, "standardise": False, "error": error})
    loop = scored(setup, [FIRST_INPUT], [constant_node(200)])
    assert loop.evolver.population.fitness[0] == pytest.approx([1 / (1 + relative), 0.5])
    assert loop.task.series[0, 0] == 2


@pytest.mark.parametrize("learner", ["gp", "evolved-net"])
def test_exported_answers_are_those_that_were_marked(learner):
    setup = experiment({"type": "circles", "points": 600}, {"type": learner, "population": 4})
    run = played(setup, 2)
    found = predictions(run)
    right = found.chosen() == found.data.targets.argmax(axis=1)
    assert series(run, "accuracy.train")[0, -1] == pytest.approx(right[:300].mean())
    assert series(run, "accuracy.test")[0, -1] == pytest.approx(right[300:].mean())
    np.testing.assert_allclose(found.outputs.sum(axis=1), 1, rtol=1e-5)


def test_the_size_of_parts_changes_no_result(monkeypatch):
    setup = experiment({"type": "quartic", "points": 7}, {"type": "gp", "population": 5, "node_limit": 10})
    whole = played(setup, 3)
    monkeypatch.setattr(exam, "EFFORT_A_PART", 120)
    pieces = played(setup, 3)
    assert pieces.parts > 4 * whole.parts
    np.testing.assert_allclose(pieces.recording.values(), whole.recording.values(), rtol=1e-6)


def test_test_rows_play_no_part_in_breeding():
    def genes(spoil):
        loop = started(experiment("quartic", {"type": "gp", "population": 8}))
        loop.task.examples.targets[20:] += spoil
        for part in [*range(loop.parts)] * 3:
            loop.work(part)
        return loop.evolver.population.genes

    np.testing.assert_array_equal(genes(0), genes(100))


def test_an_episode_that_ends_stops_scoring():
    """A cart pushed always one way falls in 8 to 11 steps. One that follows the pole lasts."""
    setup = experiment({"type": "cartpole", "time_limit": 60}, LINEAR | {"trials": 2})
    falling, balancing = scored(setup, [0, 0, 0, 0, 1], [0, 0, 2, 4, 0]).evolver.population.fitness[0]
    assert 8 <= falling <= 11
    assert balancing == 60


def test_a_torque_is_squashed_into_its_range():
    loop = scored(experiment({"type": "pendulum", "time_limit": 1}, LINEAR), [0, 0, 0, 50], [0, 0, 0, -np.log(3)])
    assert loop.task.play.seats.amounts[:, 0] == pytest.approx([2, -1])


@pytest.mark.parametrize(("copied", "payoff"), [(0, 9 / 10), (1, 0), (2, 8 / 10)])
def test_the_inputs_of_the_dilemma(copied, payoff):
    """Against Always Defect: Tit for Tat, a net that repeats its own move, and Tit for Tat a move late."""
    net = LINEAR | {"population": 1}
    setup = experiment({"type": "iterated-dilemma", "moves": 10}, net, "always-defect")
    assert scored(setup, np.eye(7)[copied]).evolver.population.fitness[0, 0] == pytest.approx(payoff)


def test_marks_and_schnabls_net_has_33_weights():
    loop = started(experiment("iterated-dilemma", {"type": "evolved-net", "hidden": [4], "population": 2}))
    assert loop.evolver.population.length == (6 + 1) * 4 + 4 + 1


def test_a_tree_that_cannot_decide_plays_both_actions():
    setup = experiment("iterated-dilemma", {"type": "gp", "population": 1})
    replies = scored(setup, [SUBTRACT, FIRST_INPUT, FIRST_INPUT]).task.play.players.replies
    assert 16 < replies.sum() < 48


@pytest.mark.parametrize(("rank", "action"), [(1, "Defect"), (2, "Cooperate"), (99, "Cooperate")])
def test_the_member_on_show(rank, action):
    setup = experiment({"type": "iterated-dilemma", "moves": 5}, LINEAR | {"on_show": rank}, "always-cooperate")
    mirror = Batch(setup)
    mirror.restore(played(setup, 0).state())
    mirror.loop.kernel.evolver.population.genes[0] = np.outer([-1, 1], np.eye(7)[6])
    for part in range(mirror.loop.parts):
        mirror.loop.kernel.work(part)
    view = next(view for view in mirror.loop.views() if view.title == "The fittest member's matches")
    tiles = next(shape for shape in view.draw() if getattr(shape, "label", "") == action)
    assert (tiles.points[:, 1] == 0).sum() == 5


def test_a_heavy_generation_comes_in_parts():
    run = Run(experiment({"type": "onemax", "bits": 10_000}, {"type": "ga", "population": 10_000}))
    assert run.parts >= 10**8 // GENES_A_PART


def test_a_move_too_long_to_pause_is_refused():
    with pytest.raises(InputError, match="population: so many genomes"):
        Run(experiment("iterated-dilemma", {"type": "gp", "population": 1000, "node_limit": 2000}))
