import pytest

from tests.support import experiment, played
from workbench.core.errors import InputError
from workbench.engine.results.quotes import figure
from workbench.engine.run import Run

DILEMMA = {"type": "matrix-game", "payoffs": [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]}


@pytest.fixture(scope="module")
def runs():
    """Tit for Tat gets 0 from a defector and then 1 a round, and 3 a round from a cooperator."""
    runs = [played(experiment(DILEMMA, "tit-for-tat", other), 20) for other in ("always-defect", "always-cooperate")]
    runs[0].name, runs[1].name = "ratio: low", "ε = 0"
    return runs


@pytest.mark.parametrize(
    ("quote", "written"),
    [
        ("reward.0", "1"),
        ("first reward.0", "0"),
        ("mean reward.0", "0.95"),
        (" mean  reward.0:% ", "95%"),
        ("last reward.0 @ ε = 0 : 2", "3.00"),
        ("mean reward.1 @ ratio: low", "1.2"),
    ],
)
def test_a_figure_is_worked_out_from_the_run(runs, quote, written):
    assert figure(quote, runs, 0) == written


def test_a_figure_is_that_of_the_moment_on_show():
    setup = experiment(DILEMMA, "tit-for-tat", "always-defect")
    assert figure("reward.0", [Run(setup)], 0) == ""
    run = played(setup, 20)
    run.rewind(4 * run.parts)
    assert figure("mean reward.0", [run], 0) == "0.75"


@pytest.mark.parametrize(("quote", "cause"), [("rewrd", "series"), ("reward @ x", "variant"), ("a b c", "no figure")])
def test_an_unknown_figure_is_refused(runs, quote, cause):
    with pytest.raises(InputError, match=cause):
        figure(quote, runs, 0)
