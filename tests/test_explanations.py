"""One checker for every learner's explanation: its numbers satisfy its equations, and are those of the run."""

import re

import numpy as np
import pytest

from tests.arithmetic import worked_out
from tests.test_pairings import PAIRINGS, small
from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.core.explaining import Equation, Family, Sentence, Table
from workbench.core.parameters import Choice, Flag
from workbench.engine.run import Run
from workbench.engine.tracing import Tracer
from workbench.engine.working import RESULT, SLOT, Working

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
LEARNERS = sorted(catalogue.learners())
MOST_PARTS = 400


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


def updates(experiment, wanted=5, **settings):
    """The run, and for its first few updates at the last seat: the states around each, and its account."""
    run, found = Run(experiment, **{"compiled": False} | settings), []
    run.prepare()
    built = run._example.loop.learners[0]
    run.tracer = Tracer((0, len(built.setting.offers) - 1 if built.seat_name else 0))
    while len(found) < wanted and run.done < MOST_PARTS and not (found and run.done > 40):
        before, last = run.first_replicate(), run.tracer.account()
        run.advance(1)
        account = run.tracer.account()
        fresh = account and {
            name: notes
            for name, notes in account.traced.notes.items()
            if not last or repr(notes) != repr(last.traced[name])
        }
        if fresh:
            found.append(
                (before, account, run.first_replicate(), last is None or fresh.keys() >= last.traced.notes.keys())
            )
    return run, found


def check_equation(equation, model):
    """Returns whether there was any arithmetic to check."""
    working = Working(equation, model)
    assert working.symbols()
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


def check_against_state(before, account, after):
    """What an equation changes from was in the watched learner's state before, and what it comes to is there after."""
    checked = 0
    for item in account.explanation():
        result = isinstance(item, Equation) and item.notes and RESULT.match(item.latex)
        if result and result[3] == r"\gets" and result[1] == "new":
            old = item.notes.get("old", item.notes.get("weight"))
            assert holds(after, item.notes["new"]), item
            assert old is None or holds(before, old), item
            checked += 1
    return checked


def holds(state, number):
    """An error is kept as an accuracy, with the other sign."""
    own = [array for name, array in state.items() if name.startswith("learners.0.") and array.dtype.kind == "f"]
    return any((np.abs(array) == abs(number)).any() for array in own)


def check(experiment):
    """Returns how many equations were worked out, and how many of them were held to the state."""
    run, found = updates(experiment)
    assert found
    untraced = Run(experiment, compiled=False)
    untraced.advance(run.done)
    assert untraced.digest() == run.digest()
    assert untraced.tracer.account() is None
    return sum(check_account(account) for _, account, *_ in found), sum(
        check_against_state(*each) for *each, new in found if new
    )


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_in_each_kind_of_world(learner):
    worked = [check(setup(learner, environment))[0] for environment in homes(learner)]
    assert any(worked) or catalogue.family(catalogue.learners()[learner]) in ("fixed", "guests")


@pytest.mark.parametrize(
    ("learner", "values"), [(each, values) for each in LEARNERS for values in options(each)], ids=str
)
def test_each_option(learner, values):
    try:
        experiment = setup(learner, homes(learner)[0], values)
        Run(experiment)
    except InputError:
        pytest.skip("this option does not suit that world")
    if values != {"learning": False}:
        check(experiment)


@pytest.mark.parametrize(("learner", "environment", "values"), FURTHER, ids=str)
def test_further_cases(learner, environment, values):
    check(setup(learner, environment, values))
