import pytest

from tests.support import experiment
from workbench.core.errors import InputError
from workbench.engine.batch import Batch
from workbench.engine.seating import reseating
from workbench.files import gallery

KINDS = ["roth-erev", "q-learning", "fictitious-play", "dqn"]


def firms(*seats):
    entries = [{"type": kind, "seats": n} for kind, n in zip(KINDS, seats, strict=False)]
    return experiment({"type": "cournot", "firms": sum(seats)}, *entries)


def seats_after(setup, values):
    changed = setup.changed(reseating.with_values(setup, values))
    Batch(changed)
    return [entry.seats for entry in changed.learners]


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ((1, 1, 1, 1), {"environment.firms": 200}, [50, 50, 50, 50]),
        ((1, 1, 1, 1), {"environment.firms": 5}, [1, 1, 1, 2]),
        ((1, 1, 1, 1), {"environment.firms": 3}, [1, 1, 1]),
        ((97, 1, 1, 1), {"environment.firms": 10}, [7, 1, 1, 1]),
        ((97, 1, 1, 1), {"environment.cost": [5]}, [97, 1, 1, 1]),
        ((97, 1, 1, 1), {"learners.1.seats": 30}, [68, 30, 1, 1]),
        ((97, 1, 1, 1), {"learners.0.seats": 90}, [90, 1, 1, 8]),
        ((1, 1, 1, 1), {"learners.0.seats": 2}, [2, 1, 1]),
    ],
)
def test_learners_stay_for_as_long_as_there_are_seats(before, values, after):
    assert seats_after(firms(*before), values) == after


def test_more_seats_than_there_are_is_refused():
    with pytest.raises(InputError, match="has 4 seats, but the learners take 500"):
        seats_after(firms(1, 1, 1, 1), {"learners.0.seats": 500})


@pytest.mark.parametrize(
    ("market", "seats"), [("double-auction", [2] * 4), ("procurement", [25] * 4), ("el-farol", [25] * 4)]
)
def test_a_mixed_line_up_moves_to_another_market(market, seats):
    demo = gallery.demo("mixed-market")
    assert seats_after(demo, reseating.with_environment(demo, market)) == seats
