"""Every pairing that the picker allows, at the ends of its parameters' ranges.

It is refused with a message, or it runs with a finite state, or it diverges and says what to try. Plain Python checks
every index. A seeded sample runs always, and `-m every_pairing` runs them all.
"""

from random import Random

import numpy as np
import pytest

from tests.test_pairings import PAIRINGS, ends, small, work_for
from workbench.core.errors import InputError
from workbench.core.models import Learner
from workbench.core.parameters import Choice, Flag, Integers, Number, Numbers
from workbench.engine.run import Run

SAMPLE, CORNERS = 12, 2
PLAIN_BYTES = 2**16
"""A larger state is only built here. tests/test_pairings.py runs such ends as machine code."""


def all_ends(parameter):
    if not isinstance(parameter, Integers | Numbers):
        return ends(parameter)
    lengths = {getattr(parameter, "shortest", 0), max(len(parameter.default), 1)}
    return [[end] * length for end in (parameter.low, parameter.high) for length in sorted(lengths)]


def extremes(setup):
    """Each end of each parameter that matters, alone. Then corners, where all rates and choices are at an end."""
    models, chance, rates = setup.models(), Random(0), {}
    for owner, model in models.items():
        for name, parameter in model.parameters().items():
            if parameter.used(model, models["environment"]):
                yield from ({f"{owner}.{name}": end} for end in all_ends(parameter) if end != model.values[name])
            if isinstance(parameter, Number | Choice | Flag):
                rates.setdefault(owner, {})[f"{owner}.{name}"] = ends(parameter)
    for own in list(rates.values()) * CORNERS:
        yield {path: chance.choice(options) for path, options in own.items()}


def check_end(setup, values):
    try:
        run = Run(setup.changed(values), compiled=False, budget=2**12)
    except InputError as error:
        assert len(str(error).split()) > 3
        return
    if sum(run._example.store.sizes) > PLAIN_BYTES:
        return
    run.advance(work_for(run))
    assert not run.diverged or run.current.make_learners()[0].advice != Learner.advice
    run.check_state()
    assert not np.isinf(run.recording.values()).any()


def check_ends(learner, environment):
    setup = small(learner, environment, replicates=1)
    for values in extremes(setup):
        try:
            check_end(setup, values)
        except Exception as error:
            error.add_note(f"With {values}")
            raise


@pytest.mark.parametrize(("learner", "environment"), Random(0).sample(PAIRINGS, SAMPLE))
def test_a_sample_of_pairings(learner, environment):
    check_ends(learner, environment)


@pytest.mark.every_pairing
@pytest.mark.parametrize(("learner", "environment"), PAIRINGS)
def test_every_pairing(learner, environment):
    check_ends(learner, environment)
