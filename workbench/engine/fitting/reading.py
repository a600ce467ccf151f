"""From an experiment's plan to the people that it is fitted to."""

from workbench.core.errors import located
from workbench.core.experiment import Experiment
from workbench.engine.fitting.headers import MEANS
from workbench.engine.fitting.means import known_means, read_means
from workbench.engine.fitting.people import Game, People, games_of
from workbench.engine.fitting.sheet import ChoiceSheet
from workbench.engine.fitting.trials import read_trials


def read_people(experiment: Experiment) -> tuple[People, list[str]]:
    """The people, and how their table was read."""
    if not experiment.fit or not experiment.fit.file:
        return known_means(games_of(experiment)), []
    Game.of(experiment, experiment.variant_names()[0])  # So that its faults are not laid at the table's door.
    with located(experiment.fit.file.name):
        sheet = ChoiceSheet(experiment, experiment.fit)
        return people_in(sheet), sheet.account()


def people_in(sheet: ChoiceSheet) -> People:
    return read_means(sheet) if sheet.layout == MEANS else read_trials(sheet)
