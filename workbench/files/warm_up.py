"""The experiments whose machine code is made before anyone asks: by this program in the background, or for a bundle."""

import logging
import os
from collections.abc import Iterator

from workbench.core.experiment import Experiment
from workbench.engine.compiling.precompile import compile_for, single_runs
from workbench.engine.fitting.calibration import Calibration
from workbench.engine.seating import seat_taking
from workbench.files import gallery, lessons

CLASS_GAMES = "bandit-100-pulls", "axelrod-fixed-field", "double-auction-gd", "cartpole-dqn"
"""The demos in which a person is most likely to take a seat."""


def experiments() -> Iterator[Experiment]:
    """The most likely first."""
    yield from map(gallery.demo, gallery.ids())
    yield gallery.blank()
    for lesson in map(lessons.read, lessons.offered()):
        pages = [*lesson.pages, *(slide.page for slide in lesson.slides if slide.page)]
        yield from (page.experiment for page in pages)
    yield from map(_with_person, map(gallery.demo, CLASS_GAMES))


def compile_fits() -> None:
    """A fit needs further code, for its rivals and for likelihoods. Scoring each candidate once makes it."""
    for demo in map(gallery.demo, gallery.ids()):
        if demo.fit:
            contest = Calibration(demo).contest
            for candidate in contest.own, *contest.rivals:
                contest.distance.simulate(candidate.experiments)
                if contest.likelihood and not candidate.no_likelihood:
                    contest.likelihood.chances(candidate.experiments)


def _with_person(demo: Experiment) -> Experiment:
    run = next(single_runs(demo))
    run.advance_to(1)  # A population has no champion to play before that.
    seat = seat_taking.vacancies(run.experiment)[0]
    return seat_taking.with_person(demo, demo.variant_names()[0], seat, 1, run.state())


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if hasattr(os, "nice"):
        os.nice(19)
    compile_for(experiments())
    compile_fits()
