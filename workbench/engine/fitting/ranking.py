"""Models ranked on people whom they were not fitted to, beside Nash and random play."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from workbench.core.compiling import Array
from workbench.engine.fitting.candidates import Candidate, Contest
from workbench.engine.fitting.distance import Shares, squared_distance
from workbench.engine.fitting.findings import Findings, Standing
from workbench.engine.fitting.search import Search

FOLDS = 5


class Ranking:
    """Whole units are held out, a fold at a time, and each model is fitted again to the rest."""

    def __init__(self, contest: Contest, seed: int) -> None:
        self._contest, self._people = contest, contest.people
        order, count = np.random.default_rng(seed).permutation(self._people.units), min(FOLDS, self._people.units)
        self._folds = [order % count == fold for fold in range(count)]
        self._standings: list[Standing] = []

    def add_fitted(self, model: Candidate, kind: str, search: Search, best: Array) -> None:
        points = [search.best_for(~fold) for fold in self._folds] if len(self._folds) > 1 else [best]
        estimates = list(map(search.values, points))
        shares = {values: self._contest.distance.simulate(model.at(values)) for values in set(estimates)}
        parameters = {free.path: value for free, value in zip(model.free, search.values(best), strict=True)}
        about = {"name": f"{model.name}, fitted", "kind": kind, "parameters": parameters}
        losses = None if model.no_likelihood else list(map(search.losses, points))
        self._add(about, [shares[values] for values in estimates], losses)

    def add_unfitted(self, model: Candidate, kind: str) -> None:
        shares, contest, count = self._contest.distance.simulate(model.experiments), self._contest, len(self._folds)
        likelihood = None if model.no_likelihood else contest.likelihood
        losses = [likelihood.losses(likelihood.chances(model.experiments))] * count if likelihood else None
        self._add({"name": f"{model.name}, as set", "kind": kind}, [shares] * count, losses)

    def add_benchmarks(self) -> None:
        games, likelihood, count = self._people.games, self._contest.likelihood, len(self._folds)
        even = [[np.full(len(offer.actions), 1 / len(offer.actions)) for offer in game.offers] for game in games]
        for name, kind, mixes in ("Nash equilibrium", "nash", self.nash), ("Random play", "random", even):
            if mixes:
                losses = [likelihood.losses(likelihood.steady(mixes))] * count if likelihood else None
                self._add({"name": name, "kind": kind}, [self._contest.distance.steady(mixes)] * count, losses)

    @cached_property
    def nash(self) -> list[Sequence[Array]]:
        """For each game, the equilibrium nearest to people's play. Empty unless every game has one."""
        nearest = []
        for number, game in enumerate(self._people.games):
            means = [(play.role, play.mean()) for play in self._people.plays if play.game == number]
            if not (known := game.world.equilibria()):
                return []
            gaps = [sum(squared_distance(mean, mix[role]).sum() for role, mean in means) for mix in known]
            nearest.append(known[int(np.argmin(gaps))])
        return nearest

    def _add(self, about: Mapping[str, object], shares: Sequence[Shares], losses: Sequence[Array] | None) -> None:
        """From a model's mean play and its units' losses, as fitted without each fold."""
        among, folds = self._contest.distance.among, self._folds
        figures = {"distance": sum(among(each, fold) * fold.mean() for each, fold in zip(shares, folds, strict=True))}
        if losses is not None:
            total = sum(each[fold].sum() for each, fold in zip(losses, folds, strict=True))
            figures["log_loss"] = total / self._people.choices
        self._standings.append(
            Standing.read(dict(about) | {k: float(v) for k, v in figures.items() if math.isfinite(v)})
        )

    def added_to(self, found: Findings) -> Findings:
        measure = "log_loss" if all(each.log_loss is not None for each in self._standings) else "distance"
        order = sorted(self._standings, key=lambda each: math.inf if (v := getattr(each, measure)) is None else v)
        how = f" on {self._people.unit_name} held out in {len(self._folds)} folds"
        if len(self._folds) < 2:
            how = ". Nothing could be held out, so the fitted models are flattered"
        return found.model_copy(update={"ranking": order, "held_out": f"By {measure.replace('_', ' ')}{how}"})
