"""The genetic algorithm in whole generations: on landscapes, in matches, and invaded."""

import numpy as np
import pytest

from tests.support import experiment, played, series
from workbench.core.contracts.genomes import pack
from workbench.core.errors import InputError
from workbench.engine.batch import Batch
from workbench.engine.run import Run
from workbench.environments.landscapes.onemax import OneMax
from workbench.environments.landscapes.rastrigin import Rastrigin
from workbench.environments.landscapes.trap import Trap
from workbench.learners.evolution.crossover import CROSSOVERS
from workbench.learners.evolution.selection import SCHEMES

TIT_FOR_TAT = "01" * 32


def ga(**values):
    return {"type": "ga", **values}


def score(landscape, text):
    return landscape.build().score(pack(np.array([letter == "1" for letter in text])))


def test_onemax_counts_ones():
    assert [score(OneMax(), text) for text in ("0" * 100, "10110", "1" * 100)] == [0, 3, 100]


def test_a_trap_misleads():
    one = Trap(blocks=1)
    assert [score(one, text) for text in ("0000", "0100", "0101", "1101", "1111")] == [3, 2, 1, 0, 4]
    assert score(Trap(blocks=3), "1111" + "0000" + "0111") == 4 + 3 + 0


@pytest.mark.parametrize(("point", "fitness"), [((0, 0), 0), ((1, 0), -1), ((1, -2), -5), ((0.5, 0.5), -40.5)])
def test_rastrigin(point, fitness):
    assert Rastrigin().build().score(np.array(point, float)) == pytest.approx(fitness)


def test_bits_spell_a_point():
    run = played(experiment("rastrigin", ga(population=1, precision=2, founder="1101")), 1)
    point = run.state()["learners.0.points"][0, 0, 0]
    assert point == pytest.approx([5.12, -5.12 / 3])
    assert series(run, "fitness.best")[0, 0] == pytest.approx(Rastrigin().build().score(point))


@pytest.mark.parametrize("size", [1, 2, 3, 25])
@pytest.mark.parametrize("selection", SCHEMES)
def test_with_an_elite_of_one_the_best_never_falls(size, selection):
    for crossover in CROSSOVERS:
        learner = ga(population=size, selection=selection, crossover=crossover, kept_share=0.001, mutation=0.2)
        for landscape, genes in ({"type": "onemax", "bits": 12}, "bits"), ("rastrigin", "real"):
            run = played(experiment(landscape, learner | {"genes": genes}), 6)
            assert run.state()["learners.0.fitness"].shape[-1] == size
            assert (np.diff(series(run, "fitness.best")) >= 0).all()


def test_without_an_elite_the_best_can_fall():
    run = played(experiment({"type": "onemax", "bits": 12}, ga(population=3, mutation=0.2)), 20)
    assert (np.diff(series(run, "fitness.best")) < 0).any()


def against(rule, founder, moves=151):
    setup = experiment({"type": "iterated-dilemma", "moves": moves}, ga(population=1, founder=founder), rule)
    return series(played(setup, 1), "fitness.best")[0, 0] * moves


@pytest.mark.parametrize(
    ("rule", "total"),
    [
        *((rule, 3 * 151) for rule in ("tit-for-tat", "tit-for-two-tats", "grudger", "pavlov", "always-cooperate")),
        ("always-defect", 0 + 150),
        ("tester", 0 + 5 + 3 * 149),
    ],
)
def test_a_tit_for_tat_genome_against_the_fixed_rules(rule, total):
    assert against(rule, TIT_FOR_TAT) == pytest.approx(total)


def test_the_last_six_bits_are_an_imagined_history():
    """Having imagined a defection, Tit for Tat begins with one, and its twin echoes it for ever."""
    assert against("tit-for-tat", TIT_FOR_TAT + "000001", 4) == pytest.approx(5 + 0 + 5 + 0)
    assert against("tit-for-tat", TIT_FOR_TAT + "111110", 4) == pytest.approx(4 * 3)


def test_an_imagined_history_fades_move_by_move():
    """This string defects only if the other did three moves ago, and imagines that it just did."""
    late_revenge = "".join(str(state >> 4 & 1) for state in range(64))
    totals = [against("always-cooperate", late_revenge + "000001", moves) for moves in (1, 2, 3, 4)]
    assert np.diff([0, *totals]) == pytest.approx([3, 3, 5, 3])


def test_axelrods_genome_has_seventy_bits():
    Run(experiment("iterated-dilemma", ga(founder="1" * 70)))
    with pytest.raises(InputError, match="founder: has 71 bits, but a string here has 70"):
        Run(experiment("iterated-dilemma", ga(founder="1" * 71)))


def test_a_genome_of_chances():
    """The first action comes with chance 51/255, give or take four s.d. of 1,000 moves."""
    learner = ga(population=1, genome="chances", founder=f"{51:08b}")
    run = played(experiment({"type": "iterated-dilemma", "memory": 0, "moves": 1000}, learner, "random"), 1)
    assert series(run, "share.0.0")[0, 0] == pytest.approx(0.2, abs=0.051)


def test_real_genes_learn_to_exploit_a_cooperator():
    learner = ga(population=10, genes="real", mutation=0.2)
    setup = experiment({"type": "iterated-dilemma", "memory": 0, "moves": 1}, learner, "always-cooperate")
    assert series(played(setup, 15), "fitness.mean")[0, -1] > 4.5


def invasion(**values):
    learner = ga(population=10, founder="0", mutant="111", mutation=0, crossover="none") | values
    return experiment({"type": "onemax", "bits": 3}, learner, replicates=3)


def test_the_button_sends_a_band_of_mutants_as_a_logged_edit():
    run = played(invasion(), 2)
    view = next(view for view in Batch(run.current).loop.views() if view.title == "Invasion")
    run.edit(view.buttons["Send mutants"]())
    run.advance_to(3)
    assert [(edit.step, edit.set) for edit in run.log] == [(2, {"learners.0.invasions": 1})]
    assert series(run, "mutants") == pytest.approx(np.tile([0, 0, 0.3], (3, 1)))


@pytest.mark.parametrize("kept_share", [0, 0.3])
def test_the_mutants_line_is_followed_through_selection(kept_share):
    """Without crossover or mutation, the descendants are exactly those who have the mutant's three ones."""
    run = played(invasion(invasions=1, kept_share=kept_share), 8)
    assert series(run, "mutants") == pytest.approx(series(run, "fitness.mean") / 3)
    assert len(np.unique(series(run, "mutants"))) > 3


def test_a_band_larger_than_the_population_replaces_it():
    assert (series(played(invasion(invasions=1, mutants=99), 1), "mutants") == 1).all()


def test_a_mutant_that_is_too_long_is_refused():
    with pytest.raises(InputError, match="mutant: has 4 bits, but a string here has 3"):
        Run(invasion(mutant="1111"))
