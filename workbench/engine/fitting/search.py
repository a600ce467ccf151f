"""The least loss within the parameters' bounds, and how far each parameter can move from there."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy import optimize, special

from workbench.core.compiling import Array
from workbench.core.errors import InputError
from workbench.core.parameters import Integer
from workbench.engine.fitting.free import Free

Values = tuple[float, ...]
TRIES, STARTS, MOST_EVALUATIONS = 16, 3, 150
"""Scattered points for each parameter; descents from the best of them; a descent's losses for each parameter."""
ROUGHLY, CLOSELY, EXACTLY = (0.3, 0.2), (0.03, 0.05), (1e-5, 0.01)
"""How alike a simplex's losses are when it stops: in log-likelihood, or as a share of a simulated distance."""
FEWEST_UNITS = 5
"""With fewer, their spread tells too little to widen an interval by."""


class Search:
    """A point gives each parameter's position from 0 to 1. Every loss is remembered, unit by unit."""

    def __init__(self, free: Sequence[Free], losses: Callable[[Values], Array], simulated: bool) -> None:
        self.free, self._losses = free, losses
        self._simulated = simulated
        self._seen: dict[Values, tuple[Array, Array]] = {}

    def values(self, point: Array) -> Values:
        return tuple(each.value(position) for each, position in zip(self.free, point.tolist(), strict=True))

    def losses(self, point: Array) -> Array:
        if (values := self.values(point)) not in self._seen:
            self._seen[values] = point, self._losses(values)
        return self._seen[values][1]

    def _total(self, point: Array, units: Array | None = None) -> float:
        losses = self.losses(point)
        total = float(losses.sum() if units is None else losses[units].sum())
        return total if math.isfinite(total) else 1e300

    def _least_seen(self, units: Array | None = None) -> Array:
        return min((point for point, _ in self._seen.values()), key=lambda point: self._total(point, units))

    def best(self) -> Array:
        """Descents from the best points of a Latin hypercube, and from the values given."""
        count, tries = len(self.free), TRIES * len(self.free)
        given = np.array([each.position(each.given) for each in self.free])
        scattered = np.random.default_rng(0).permuted(np.tile((np.arange(tries) + 0.5) / tries, (count, 1)), axis=1).T
        for start in [given, *sorted(scattered, key=self._total)[: STARTS - self._simulated]]:
            self._descend(start, 0.15, ROUGHLY)
        if self._total(self._least_seen()) >= 1e300:
            raise InputError("the learner diverges, or cannot run, at every value that was tried")
        return self.refined()

    def refined(self) -> Array:
        point = self._descend(self._least_seen(), 0.04, EXACTLY)
        for k, each in enumerate(self.free):
            # A descent only nears a bound, and may stall between two whole numbers.
            near = [round(point[k])] if abs(point[k] - round(point[k])) < 1e-3 else []
            if isinstance(each.parameter, Integer):
                near += [each.position(each.value(point[k]) + step) for step in (-1, 1)]
            point = min([*(_moved(point, k, min(max(to, 0), 1)) for to in near), point], key=self._total)
        return point

    def best_for(self, units: Array) -> Array:
        """The estimate from the marked units alone."""
        return self._descend(self._least_seen(units), 0.04, CLOSELY, units=units)

    def _descend(
        self, start: Array, stride: float, tolerance: tuple[float, float], held: int = -1, units: Array | None = None
    ) -> Array:
        """Nelder and Mead's simplex, which copes with the steps in a greedy rule's loss and in a simulated one.

        It moves over angles whose squared sines are the positions, so it meets no wall at a bound.
        """
        moving = np.arange(len(start)) != held
        if not moving.any():
            return start

        def at(angles: Array) -> Array:
            point = start.copy()
            point[moving] = np.sin(angles) ** 2
            return point

        first = np.arcsin(np.sqrt(start[moving]))
        simplex = first + stride * np.eye(len(first) + 1, len(first), -1) * np.where(first > np.pi / 4, -1, 1)
        flat = tolerance[1] * self._total(self._least_seen()) if self._simulated else tolerance[0]
        options = {"initial_simplex": simplex, "xatol": stride / 2, "fatol": flat, "adaptive": len(first) > 3}
        options["maxfev"] = MOST_EVALUATIONS * len(first)
        found = optimize.minimize(lambda z: self._total(at(z), units), first, method="Nelder-Mead", options=options)
        return at(found.x)

    def improves_on(self, point: Array, by: float) -> bool:
        return self._total(self._least_seen()) < self._total(point) - by

    def interval(self, best: Array, k: int, least_rise: float) -> tuple[float, float]:
        """The 95% profile interval: the values at which the loss, with the others fitted again, has not risen too far.

        `least_rise` is the classical limit. Choices within a unit are not independent, and people differ, so the limit
        is raised to t/2 standard errors of the rise across units. Near the minimum that is the sandwich interval.
        """
        base = self.losses(best)
        t = float(special.stdtrit(len(base) - 1, 0.975)) if len(base) >= FEWEST_UNITS else 0.0
        profile, slack = [best], 0.08 if self._simulated else 0.01

        @cache
        def excess(position: float) -> float:
            """About in proportion to the distance from the best: −1 there, and 0 at the interval's end."""
            if position == best[k]:
                return -1
            nearest = min(profile[1:] or profile, key=lambda point: abs(point[k] - position))
            onward = best + (nearest - best) * (position - best[k]) / (nearest[k] - best[k] or 1)
            start = min((_moved(each.clip(0, 1), k, position) for each in (onward, nearest, best)), key=self._total)
            profile.append(point := self._descend(start, 0.02, CLOSELY, held=k))
            if not np.isfinite(rises := self.losses(point) - base).all():
                return 1e3
            limit = max(least_rise, t / 2 * math.sqrt(len(base) * rises.var(ddof=int(t > 0))), 1e-300)
            return math.sqrt(max(rises.sum(), 0) / limit) - 1

        def miss(position: float) -> float:
            return excess(position) * (abs(excess(position)) > slack)

        def end(bound: float) -> float:
            inside, step = best[k], 0.03
            while inside != bound:
                outside = bound if abs(bound - best[k]) <= step else best[k] + math.copysign(step, bound - best[k])
                if miss(outside) >= 0:
                    near = optimize.brentq(miss, inside, outside, xtol=abs(outside - best[k]) * slack)
                    return near if miss(near) else best[k] + (near - best[k]) / (1 + excess(near))
                inside, step = outside, step / max(excess(outside) + 1, 0.3)
            return bound

        ends = [end(0.0), end(1.0)] if math.isfinite(least_rise) else [0.0, 1.0]
        ends += [point[k] for point, losses in self._seen.values() if (losses - base).sum() <= least_rise]
        return self.free[k].value(min(ends)), self.free[k].value(max(ends))


def _moved(point: Array, k: int, position: float) -> Array:
    return np.where(np.arange(len(point)) == k, position, point)
