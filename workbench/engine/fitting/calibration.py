"""A whole fit: the estimates, their intervals, and a ranking of models on people who were held out."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from workbench.core.compiling import Array
from workbench.core.errors import InputError, located
from workbench.core.experiment import Experiment
from workbench.core.fit_plan import MOST_FREE, FitPlan, Rival
from workbench.core.parameters import Number
from workbench.engine.fitting.distance import Distance, Shares, squared_distance
from workbench.engine.fitting.findings import Estimate, Findings, Standing
from workbench.engine.fitting.free import SHARED, Free, assigned, estimable, free_parameters
from workbench.engine.fitting.likelihood import LEAST_CHANCE, Likelihood, no_likelihood
from workbench.engine.fitting.marks import marks
from workbench.engine.fitting.people import Game
from workbench.engine.fitting.reading import read_people
from workbench.engine.fitting.search import Search, Values

FOLDS = 5
Progress = Callable[[str, float], None]
"""Told what is being done, and the share that is finished."""


@dataclass(frozen=True)
class Candidate:
    """A model to fit: an experiment for each game, and the parameters that are free in all of them."""

    name: str
    experiments: Sequence[Experiment]
    free: Sequence[Free]
    no_likelihood: str

    def at(self, values: Values) -> list[Experiment]:
        return [each.changed(assigned(self.free, values)) for each in self.experiments]


class Calibration:
    """Making one checks the plan and the data. Nothing is computed until `stages` or `findings` is called."""

    def __init__(self, experiment: Experiment, compiled: bool = True) -> None:
        self.plan = plan = experiment.fit or FitPlan()
        self.people, self.notes = read_people(experiment)
        if not plan.free:
            raise InputError("no parameter is free; name at least one to estimate, such as learners.0.recency")
        games = self.people.games
        with located("free"):
            self.own = self._candidate([game.experiment for game in games], plan.free)
        if plan.method == "likelihood" and self.own.no_likelihood:
            raise InputError(f"method: there is no likelihood, as {self.own.no_likelihood}")
        with located("against"):
            self.rivals = list(map(self._rival, plan.against))
        self.distance = Distance(self.people, plan.simulations, compiled)
        wanted = any(not each.no_likelihood for each in (self.own, *self.rivals))
        self.likelihood = Likelihood(self.people, compiled) if wanted else None
        self._order = np.random.default_rng(experiment.seed).permutation(self.people.units)

    def _candidate(self, experiments: Sequence[Experiment], paths: Sequence[str]) -> Candidate:
        entries = self.people.entries()
        free = [free_parameters(each, paths, entries) for each in experiments][0]
        learners = experiments[0].make_learners()
        name = " and ".join(dict.fromkeys(learners[entry].title for entry in sorted(entries)))
        reason = "distance was asked for" if self.plan.method == "distance" else no_likelihood(self.people, experiments)
        return Candidate(name, experiments, free, reason)

    def _rival(self, rival: Rival) -> Candidate:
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

    def findings(self, progress: Progress = lambda doing, share: None) -> Findings:
        *_, last = self.stages(progress)
        return last

    def stages(self, progress: Progress) -> Iterator[Findings]:
        """The findings so far: the estimates, then each interval, then the ranking as it grows."""
        own, tasks = self.own, iter(np.linspace(0, 1, 2 + len(self.own.free) + len(self.rivals), endpoint=False))
        progress(f"Estimating {own.name}", next(tasks))
        search = self._search(own)
        best = search.best()
        found = self._estimated(search, best)
        yield found
        for k, free in enumerate(own.free):
            progress(f"Finding the interval of {free.parameter.label.lower()}", next(tasks))
            found = self._with_interval(found, search, best, k)
            yield found
        if not own.no_likelihood and search.improves_on(best, by=0.01):  # A profile has come upon a deeper valley.
            found = self._estimated(search, best := search.refined())
            for k in range(len(own.free)):
                found = self._with_interval(found, search, best, k)
        progress("Ranking the models", next(tasks))
        given = Candidate(f"{own.name}, as set", own.experiments, [], own.no_likelihood)
        ranking = [self._standing(own, "fitted", search, best), self._standing(given, "given"), *self._benchmarks()]
        yield self._ranked(found, ranking)
        for rival in self.rivals:
            progress(f"Fitting {rival.name}", next(tasks))
            ranking.append(self._standing(rival, "rival"))
            yield self._ranked(found, ranking)

    def _losses(self, model: Candidate, values: Values) -> Array:
        if self.likelihood and not model.no_likelihood:
            return self.likelihood.losses(self.likelihood.chances(model.at(values)))
        return self.distance.losses(self.distance.simulate(model.at(values)))

    def _search(self, model: Candidate) -> Search:
        def losses(values: Values) -> Array:
            try:
                return self._losses(model, values)
            except InputError:  # Values that are each within bounds may not go together.
                return np.full(self.people.units, np.inf)

        return Search(model.free, losses, simulated=bool(model.no_likelihood))

    def _estimated(self, search: Search, best: Array) -> Findings:
        own, values, notes = self.own, search.values(best), list(self.notes)
        if self.people.subjects and own.no_likelihood:
            notes.append(f"It is fitted by simulation, as {own.no_likelihood}.")
        elif self.likelihood:
            chances = self.likelihood.chances(own.at(values))
            if count := sum(int((~(chance > LEAST_CHANCE)).sum()) for chance in chances):
                notes.append(f"The model rules out {count:,} of the choices, which count as one in a billion each.")
        shown = self.distance.simulate(own.at(values)), self.distance.simulate(own.experiments), self._nash_shares()
        labels = [free.parameter.label for free in own.free]
        parameters = {}
        for free, value, label in zip(own.free, values, labels, strict=True):
            whose = f" ({free.path.rpartition('.')[0]})" * (labels.count(label) > 1)
            label = f"{label} {free.parameter.symbol}".strip() + whose
            parameters[free.path] = Estimate(label=label, targets=list(free.targets), given=free.given, value=value)
        return Findings(
            learner=own.name,
            data=self.people.describe(),
            method="distance" if own.no_likelihood else "likelihood",
            loss=max(float(search.losses(best).sum()), 0.0),
            parameters=parameters,
            play=marks(self.people, *shown),
            notes=notes,
        )

    def _with_interval(self, found: Findings, search: Search, best: Array, k: int) -> Findings:
        rise, spare = special.ndtri(0.975) ** 2 / 2, self.distance.figures() - len(self.own.free)
        if found.method == "distance":  # As in least squares: t² times the variance of a residual.
            rise = special.stdtrit(spare, 0.975) ** 2 * found.loss / spare if spare > 0 else math.inf
        free, (low, high) = self.own.free[k], search.interval(best, k, float(rise))
        estimate = found.parameters[free.path].model_copy(update={"low": low, "high": high})
        loose = (low, high) == (free.parameter.low, free.parameter.high)
        notes = found.notes + [f"These data do not pin down {free.path}: its interval is its whole range."] * loose
        return found.model_copy(update={"parameters": found.parameters | {free.path: estimate}, "notes": notes})

    def _folds(self) -> list[Array]:
        """The units that are held out, in turn."""
        count = min(FOLDS, self.people.units)
        return [self._order % count == fold for fold in range(count)]

    def _standing(
        self, model: Candidate, kind: str, search: Search | None = None, best: Array | None = None
    ) -> Standing:
        folds = self._folds()
        estimates: list[Values] = [()] * (len(folds) + 1)
        if model.free:
            search = search or self._search(model)
            points = [search.best() if best is None else best]
            points += [search.best_for(~fold) if len(folds) > 1 else points[0] for fold in folds]
            estimates = list(map(search.values, points))
        shares = {values: self.distance.simulate(model.at(values)) for values in set(estimates[1:])}
        losses = None if model.no_likelihood else [self._losses(model, values) for values in estimates[1:]]
        fitted = {free.path: value for free, value in zip(model.free, estimates[0], strict=True)}
        name = model.name + ", fitted" * bool(model.free)
        return self._scored(
            {"name": name, "kind": kind, "parameters": fitted}, [*map(shares.get, estimates[1:])], losses
        )

    def _scored(self, about: dict[str, object], shares: Sequence[Shares], losses: Sequence[Array] | None) -> Standing:
        """From a model's mean play and its units' losses, as fitted without each fold."""
        folds = self._folds()
        distance = sum(self.distance.among(each, fold) * fold.mean() for each, fold in zip(shares, folds, strict=True))
        figures = {"distance": float(distance)} if np.isfinite(distance) else {}
        if losses is not None:
            total = sum(each[fold].sum() for each, fold in zip(losses, folds, strict=True))
            figures["log_loss"] = float(total / self.people.choices)
        return Standing.read(about | figures)

    def _nash(self) -> list[Sequence[Array]]:
        """For each game, the equilibrium nearest to people's play. Empty unless every game has one."""
        nearest = []
        for number, game in enumerate(self.people.games):
            means = [(play.role, play.mean()) for play in self.people.plays if play.game == number]
            known = game.world.equilibria()
            gaps = [sum(squared_distance(mean, mix[role]).sum() for role, mean in means) for mix in known]
            if not gaps:
                return []
            nearest.append(known[int(np.argmin(gaps))])
        return nearest

    def _nash_shares(self) -> Shares | None:
        return self.distance.steady(nash) if (nash := self._nash()) else None

    def _benchmarks(self) -> Iterator[Standing]:
        games, count = self.people.games, len(self._folds())
        even = [[np.full(len(offer.actions), 1 / len(offer.actions)) for offer in game.offers] for game in games]
        for name, kind, mixes in ("Nash equilibrium", "nash", self._nash()), ("Random play", "random", even):
            if mixes:
                losses = [self.likelihood.losses(self.likelihood.steady(mixes))] * count if self.likelihood else None
                yield self._scored({"name": name, "kind": kind}, [self.distance.steady(mixes)] * count, losses)

    def _ranked(self, found: Findings, ranking: Sequence[Standing]) -> Findings:
        measure = "log_loss" if all(each.log_loss is not None for each in ranking) else "distance"
        order = sorted(ranking, key=lambda each: math.inf if (value := getattr(each, measure)) is None else value)
        how = f"By {measure.replace('_', ' ')} on {self.people.unit_name} held out in {len(self._folds())} folds"
        if self.people.units < 2:
            how = f"By {measure.replace('_', ' ')}. Nothing could be held out, so the fitted models are flattered"
        return found.model_copy(update={"ranking": order, "held_out": how})
