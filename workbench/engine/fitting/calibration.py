"""A whole fit: the estimates, their intervals, and a ranking of models on people who were held out."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from scipy import special

from workbench.core.compiling import Array
from workbench.core.experiment import Experiment
from workbench.core.fit_plan import FitPlan
from workbench.engine.fitting.candidates import Contest
from workbench.engine.fitting.distance import Shares
from workbench.engine.fitting.findings import Estimate, Findings
from workbench.engine.fitting.likelihood import LEAST_CHANCE
from workbench.engine.fitting.marks import marks
from workbench.engine.fitting.ranking import Ranking
from workbench.engine.fitting.reading import read_people
from workbench.engine.fitting.search import Search

Progress = Callable[[str, float], None]
"""Told what is being done, and the share that is finished."""


class Calibration:
    """Making one checks the plan and the data. Nothing is computed until `stages` or `findings` is called."""

    def __init__(self, experiment: Experiment, compiled: bool = True) -> None:
        self.people, self.notes = read_people(experiment)
        self.contest = Contest(self.people, experiment.fit or FitPlan.read({}), compiled)
        self.own, self._ranking = self.contest.own, Ranking(self.contest, experiment.seed)

    def findings(self, progress: Progress = lambda doing, share: None) -> Findings:
        *_, last = self.stages(progress)
        return last

    def stages(self, progress: Progress) -> Iterator[Findings]:
        """The findings so far: people's play, the estimates, each interval, and then the ranking as it grows."""
        own, rivals, ranking = self.own, self.contest.rivals, self._ranking
        shares = iter(np.linspace(0, 1, 4 + len(own.free) + len(rivals))[1:].tolist())
        yield self._unfitted
        progress(f"Estimating {own.name}", next(shares))
        search = self.contest.search(own)
        best = search.best()
        yield (found := self._estimated(search, best))
        for k, free in enumerate(own.free):
            progress(f"Finding the interval of {free.parameter.label.lower()}", next(shares))
            yield (found := self._with_interval(found, search, best, k))
        if not own.no_likelihood and search.improves_on(best, by=0.01):  # A profile has come upon a deeper valley.
            found = self._estimated(search, best := search.refined())
            for k in range(len(own.free)):
                found = self._with_interval(found, search, best, k)
        progress("Ranking the models", next(shares))
        ranking.add_fitted(own, "fitted", search, best)
        ranking.add_unfitted(own, "given")
        ranking.add_benchmarks()
        yield ranking.added_to(found)
        for rival in rivals:
            progress(f"Fitting {rival.name}", next(shares))
            if rival.free:
                ranking.add_fitted(rival, "rival", search := self.contest.search(rival), search.best())
            else:
                ranking.add_unfitted(rival, "rival")
            yield ranking.added_to(found)

    @cached_property
    def _yardsticks(self) -> dict[str, Shares]:
        distance, nash = self.contest.distance, self._ranking.nash
        return {"given": distance.simulate(self.own.experiments), **({"nash": distance.steady(nash)} if nash else {})}

    @cached_property
    def _unfitted(self) -> Findings:
        why = self.own.no_likelihood
        return Findings(
            learner=self.own.name,
            data=self.people.describe(),
            method="distance" if why else "likelihood",
            loss=0,
            parameters={},
            ranking=[],
            play=marks(self.people, self._yardsticks),
            notes=self.notes + [f"It is fitted by simulation, as {why}."] * bool(why and self.people.subjects),
        )

    def _estimated(self, search: Search, best: Array) -> Findings:
        own, values, notes = self.own, search.values(best), list(self._unfitted.notes)
        models = self._yardsticks | {"fitted": self.contest.distance.simulate(own.at(values))}
        if (likelihood := self.contest.likelihood) and not own.no_likelihood:
            models["ahead"] = likelihood.forecasts(own.at(values))
            if count := sum(int((~(chance > LEAST_CHANCE)).sum()) for chance in likelihood.chances(own.at(values))):
                notes.append(f"The model rules out {count:,} of the choices, which count as one in a billion each.")
        labels, parameters = [f"{free.parameter.label} {free.parameter.symbol}".strip() for free in own.free], {}
        for free, value, label in zip(own.free, values, labels, strict=True):
            label += f" ({free.path.rpartition('.')[0]})" * (labels.count(label) > 1)
            parameters[free.path] = Estimate(label=label, targets=list(free.targets), given=free.given, value=value)
        loss = max(float(search.losses(best).sum()), 0.0)
        update = {"loss": loss, "parameters": parameters, "play": marks(self.people, models), "notes": notes}
        return self._unfitted.model_copy(update=update)

    def _with_interval(self, found: Findings, search: Search, best: Array, k: int) -> Findings:
        rise, spare = special.ndtri(0.975) ** 2 / 2, self.contest.distance.figures() - len(self.own.free)
        if found.method == "distance":  # As in least squares: t² times the variance of a residual.
            rise = special.stdtrit(spare, 0.975) ** 2 * found.loss / spare if spare > 0 else math.inf
        free, (low, high) = self.own.free[k], search.interval(best, k, float(rise))
        estimate = found.parameters[free.path].model_copy(update={"low": low, "high": high})
        loose = (low, high) == (free.parameter.low, free.parameter.high)
        notes = found.notes + [f"These data do not pin down {free.path}: its interval is its whole range."] * loose
        return found.model_copy(update={"parameters": found.parameters | {free.path: estimate}, "notes": notes})
