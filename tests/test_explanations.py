"""One checker for every learner's explanation: its numbers satisfy its equations, and are those of the run."""

import re

import numpy as np
import pytest

from tests.arithmetic import worked_out
from tests.support import experiment
from tests.test_pairings import PAIRINGS, small
from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.core.models import Evolver, Learner
from workbench.core.parameters import Choice, Flag
from workbench.core.showing.explaining import Equation, Family, Sentence, Table
from workbench.engine.run import Run
from workbench.engine.showing.working import RESULT, SLOT, Working
from workbench.gui.explain.equations import set_piece

BRISK = {
    "dqn": {"warm_up": 1},
    "reinforce": {"longest": 3, "stretch": 3},
    "actor-critic": {"stretch": 3},
    "rule-trader": {"interval": 2},
    "xcs": {"ga_interval": 1},
}
"""Settings under which every kind of update comes soon."""
FURTHER = [
    ("roth-erev", "cournot", {"spread": "neighbours", "reference": "aspiration"}),
    ("q-learning", "cartpole", {"exploration_decay": 0.01}),
    ("fictitious-play", "cournot", {"discount": 0.7}),
    ("adaptive-play", "matrix-game", {"custom": 1, "memory": 2}),
    ("ga", "onemax", {"kept_share": 0.2, "mutation": 0.1}),
    ("ga", "onemax", {"mutant": "111", "invasions": 1}),
    *(("ga", "cournot", {"arrangement": each}) for each in ("social", "individual", "co-evolution", "one-population")),
    ("ga", "cournot", {"election": True, "scoring": "hindsight", "genes": "real"}),
    ("reinforce", "matrix-game", {"entropy_bonus": 0.1}),
]
LEARNERS = sorted({learner for learner, _ in PAIRINGS})
pytestmark = pytest.mark.usefixtures("qapp")
MOST_PARTS = 200


def homes(learner):
    """Its environments, one from each family."""
    families = {
        catalogue.family(catalogue.environments()[each]): each for name, each in PAIRINGS[::-1] if name == learner
    }
    return sorted(families.values(), key=lambda each: (each != "matrix-game", each))


def setup(learner, environment, values=()):
    given = BRISK.get(learner, {}) | dict(values)
    return small(learner, environment).changed({f"learners.0.{name}": value for name, value in given.items()})


def options(learner):
    """Each of its choices and switches, one at a time."""
    for name, parameter in catalogue.learners()[learner].parameters().items():
        values = parameter.options if isinstance(parameter, Choice) else (True, False) * isinstance(parameter, Flag)
        yield from ({name: value} for value in values if value != parameter.default)


def updates(setting, wanted=5, **settings):
    """The run, and its first few updates at the last seat: the state before, the account, and what follows.

    That is the state after, and the account before.
    """
    run, found = Run(setting, **{"compiled": False} | settings), []
    run.prepare()
    built = run._example.loop.learners[0]
    seat = len(built.setting.offers) - 1 if built.seat_name else 0
    run.tracer.turn_to((0, seat))
    while len(found) < wanted and run.done < MOST_PARTS and not (found and run.done > 40):
        before, last = own_state(run, seat), run.tracer.account()
        run.advance(1)
        account = run.tracer.account()
        if account and repr(account.traced) != repr(last and last.traced):
            found.append((before, account, own_state(run, seat), last))
    return run, found


def check_equation(equation, model):
    """Returns whether there was any arithmetic to check."""
    working = Working(equation, model)
    for piece in working.symbols():
        assert {name for name, _ in set_piece(piece, "#000000").spots} == {name for _, name in piece.runs if name}
    if not (pieces := working.numbers(digits=17)):
        return False
    if RESULT.match(equation.latex):
        sum_shown = "".join(piece.latex for piece in pieces[2:-1])
        sizes = [abs(equation.notes[name]) for name, _ in SLOT.findall(equation.latex) if name in equation.notes]
        answer = worked_out(pieces[-1].latex[1:].strip())
        assert worked_out(sum_shown) == pytest.approx(answer, rel=1e-4, abs=1e-6 * min(max(sizes), 100)), equation
    elif not re.search(r"\\l[te] ", equation.latex):
        return False
    else:
        shown = "".join(piece.latex for piece in pieces if not piece.answer)
        assert worked_out(shown) == (equation.holds is not False), equation
    return True


def check_account(account):
    model, items = account.experiment.make_learners()[0], account.explanation()
    checked = [check_equation(item, model) for item in items if isinstance(item, Equation)]
    for item in items:
        if isinstance(item, Table):
            assert {len(row) for row in item.rows} == {len(item.headings)}
        if isinstance(item, Family):
            assert all(len(each.genes) == len(each.origins) > 0 for each in item.members)
        if isinstance(item, Sentence):
            assert "nan" not in item.text.split()
    return any(checked)


def own_state(run, seat):
    """The watched learner's arrays in the first replicate, cut down to one seat wherever seats have their own."""
    slots, built = run._batches[0].slots, run._example.loop.learners[0]
    seats = len(built.setting.offers) if built.seat_name else 1
    return {
        name: array.take(seat if array.shape[slots[name].axis] == seats else -1, slots[name].axis)[0]
        for name, array in run.first_replicate().items()
        if name.startswith("learners.0.")
    }


def holds(state, number):
    """An error may be kept as an accuracy, with the other sign."""
    return any((np.abs(array) == abs(number)).any() for array in state.values() if array.dtype.kind == "f")


def check_against_state(before, account, after, last):
    """What an update began from was in the seat's state before it, and what it came to is there after."""
    stale = [repr(item) for item in last.explanation()] if last else []
    for item in account.explanation():
        if isinstance(item, Equation) and item.notes and item.latex.startswith("`new:") and repr(item) not in stale:
            old = item.notes.get("old", item.notes.get("weight"))
            assert holds(after, item.notes["new"]), item
            assert old is None or holds(before, old), item
    for part in "", "pools.":
        pair, name = account.traced[f"{part}pair"], f"learners.0.{part}genes"
        if pair and name in before and repr(pair) != repr(last and last.traced[f"{part}pair"]):
            np.testing.assert_array_equal([pair.parent0, pair.parent1], before[name][[pair.mother, pair.father]])
            assert (after[name] == (pair.elected0 if part else pair.child0)).all(axis=1).any()
            assert account.traced[f"{part}selection"].fitness == pair.her_fitness


def check(setting):
    """Returns how many updates had arithmetic to work out."""
    run, found = updates(setting)
    assert found
    untraced = Run(setting, compiled=False)
    untraced.advance(run.done)
    assert untraced.digest() == run.digest()
    assert untraced.tracer.account() is None
    for update in found:
        check_against_state(*update)
    return sum(check_account(account) for _, account, *_ in found)


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_in_each_kind_of_world(learner):
    settings = [setup(learner, environment) for environment in homes(learner)]
    breeds = issubclass(catalogue.learners()[learner], Evolver)  # Then a whole generation comes before any update.
    worked = [check(setting) for setting in settings if not breeds or Run(setting).parts < MOST_PARTS]
    assert any(worked) or catalogue.family(catalogue.learners()[learner]) == "fixed"


@pytest.mark.parametrize(
    ("learner", "values"), [(each, values) for each in LEARNERS for values in options(each)], ids=str
)
def test_each_option(learner, values):
    try:
        setting = setup(learner, homes(learner)[0], values)
        Run(setting)
    except InputError:
        pytest.skip("this option does not suit that world")
    if values != {"learning": False}:
        check(setting)


@pytest.mark.parametrize(("learner", "environment", "values"), FURTHER, ids=str)
def test_further_cases(learner, environment, values):
    check(setup(learner, environment, values))


def test_every_learner_explains_itself():
    assert [name for name, learner in catalogue.learners().items() if learner.explain is Learner.explain] == []


def test_a_child_is_drawn_from_its_parents():
    _, found = updates(setup("ga", "onemax", {"crossover": "two-point", "mutation": 0.1}))
    for _, account, *_ in found:
        mother, father, *children = next(item for item in account.explanation() if isinstance(item, Family)).members
        for k, child in enumerate(children):
            for place, (gene, origin) in enumerate(zip(child.genes, child.origins, strict=True)):
                due = k ^ (child.cuts[0] <= place < child.cuts[1])
                assert (origin, gene == (mother, father)[due].genes[place]) in ((due, True), (2, False))


def test_an_opponent_and_a_contestant_are_followed_in_their_own_matches():
    breeder = {"type": "ga", "population": 3, "trial_steps": 2}
    for setting, seat, name in [
        (experiment("iterated-dilemma", breeder, "tit-for-tat"), 2, "Against member 3"),
        (experiment("tournament", "always-defect", "tit-for-tat"), 2, "against Always Defect"),
    ]:
        run = Run(setting, compiled=False)
        run.tracer.turn_to((1, seat))
        run.advance_to(1)
        account = run.tracer.account()
        assert account.built.seat_name(seat).endswith(name)
        assert account.traced["move"].next_mood == run.state()["learners.1.mood"][0, seat]


def test_an_edit_leaves_the_last_update_with_the_values_that_it_used():
    run, _ = updates(setup("roth-erev", "matrix-game", {"recency": 0.25}))
    run.edit({"learners.0.recency": 0.5})
    assert run.tracer.account().experiment.value("learners.0.recency") == 0.25
    run.advance(1)
    assert run.tracer.account().experiment.value("learners.0.recency") == 0.5
    assert check_account(run.tracer.account())
