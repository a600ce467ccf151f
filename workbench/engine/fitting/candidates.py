"""The models that a fit compares, and the loss of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError, located
from workbench.core.experiment import Experiment
from workbench.core.fit_plan import MOST_FREE, FitPlan, Rival
from workbench.core.parameters import Number
from workbench.engine.fitting.distance import Distance
from workbench.engine.fitting.free import SHARED, Free, assigned, estimable, free_parameters
from workbench.engine.fitting.likelihood import Likelihood, no_likelihood
from workbench.engine.fitting.people import Game, People
from workbench.engine.fitting.search import Search, Values


@dataclass(frozen=True)
class Candidate:
    """A model to fit: an experiment for each game, and the parameters that are free in all of them."""

    name: str
    experiments: Sequence[Experiment]
    free: Sequence[Free]
    no_likelihood: str
    """Why it is fitted by simulation, if it is."""

    def at(self, values: Values) -> list[Experiment]:
        return [each.changed(assigned(self.free, values)) for each in self.experiments]


class Contest:
    """The experiment's own learners and their rivals, before the same people."""

    def __init__(self, people: People, plan: FitPlan, compiled: bool) -> None:
        self.people, self._plan = people, plan
        if not plan.free:
            raise InputError("no parameter is free; name at least one to estimate, such as learners.0.recency")
        with located("free"):
            self.own = self._candidate([game.experiment for game in people.games], plan.free)
        if plan.method == "likelihood" and self.own.no_likelihood:
            raise InputError(f"method: there is no likelihood, as {self.own.no_likelihood}")
        with located("against"):
            self.rivals = list(map(self._rival, plan.against))
        self.distance = Distance(people, plan.simulations, compiled)
        wanted = any(not each.no_likelihood for each in (self.own, *self.rivals))
        self.likelihood = Likelihood(people, compiled) if wanted else None

    def _candidate(self, experiments: Sequence[Experiment], paths: Sequence[str]) -> Candidate:
        entries = self.people.entries()
        free, *_ = (free_parameters(each, paths, entries) for each in experiments)
        learners = experiments[0].make_learners()
        name = " and ".join(dict.fromkeys(learners[entry].title for entry in sorted(entries)))
        reason = "that was asked for" if self._plan.method == "distance" else no_likelihood(self.people, experiments)
        return Candidate(name, experiments, free, reason)

    def _rival(self, rival: Rival) -> Candidate:
        """It takes the seats that people took."""
        entries, experiments = self.people.entries(), []
        for game in self.people.games:
            seats = {entry: game.experiment.learners[entry].model_dump(include={"seats", "role"}) for entry in entries}
            changed = game.experiment.changed(
                {f"learners.{k}": {"type": rival.type, **own} for k, own in seats.items()}
            )
            Game(game.name, changed).check()
            experiments.append(changed)
        numbers = [name for name, each in estimable(experiments[0], min(entries)).items() if isinstance(each, Number)]
        names = numbers[:MOST_FREE] if rival.free is None else rival.free
        return self._candidate(experiments, [f"learners.{SHARED}.{name}" for name in names])

    def losses(self, model: Candidate, values: Values) -> Array:
        """One for each unit."""
        if self.likelihood and not model.no_likelihood:
            return self.likelihood.losses(self.likelihood.chances(model.at(values)))
        return self.distance.losses(self.distance.simulate(model.at(values)))

    def search(self, model: Candidate) -> Search:
        def losses(values: Values) -> Array:
            try:
                return self.losses(model, values)
            except InputError:  # Values that are each within bounds may not go together.
                return np.full(self.people.units, np.inf)

        return Search(model.free, losses, simulated=bool(model.no_likelihood))
