"""Runs side by side: the settings that differ, and the difference in outcome with its 95% interval."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import unknown
from workbench.engine.results.differing import differing
from workbench.engine.results.outcome import Outcome
from workbench.engine.results.recording import across_replicates, interval


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% interval. What has no value is None."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Difference(Estimate):
    method: Literal["paired", "welch"] | None = None
    """None where there is no interval."""


@dataclass(frozen=True)
class Score(Estimate):
    """One run's outcome in one series."""

    replicates: int = 0
    """How many had a value."""
    difference: Difference | None = None
    """This run less the baseline; None for the baseline itself."""


@dataclass(frozen=True)
class Comparison:
    runs: list[str]
    baseline: int
    settings: dict[str, list[Any]]
    """By path, those that differ: each run's value at its start."""
    labels: dict[str, str]
    series: dict[str, list[Score]]
    """By name, each run's mean over the last tenth of its steps."""
    notes: list[str]
    """What a reader should know before trusting the differences."""

    def difference(self, series: str, run: int = -1) -> Difference:
        """A run, by default the last, less the baseline."""
        if series not in self.series:
            raise unknown("series", series, self.series)
        return self.series[series][run].difference or Difference(0.0)

    def plain(self) -> dict[str, Any]:
        """As `--json` prints it."""
        return {name: value for name, value in asdict(self).items() if name != "labels"}


def names_of(outcomes: Sequence[Outcome]) -> list[str]:
    """A name that comes again gets a number."""
    names = [outcome.name for outcome in outcomes]
    return [name + f" ({names[:k].count(name) + 1})" * (name in names[:k]) for k, name in enumerate(names)]


def series_of(outcomes: Sequence[Outcome]) -> list[str]:
    return list(dict.fromkeys(name for outcome in outcomes for name in outcome.series))


def compare(outcomes: Sequence[Outcome], baseline: int = 0, series: Sequence[str] | None = None) -> Comparison:
    """Each run against one of them, in some series or in all."""
    known = series_of(outcomes)
    for name in set(series or ()) - set(known):
        raise unknown("series", name, known)
    scores = {name: _scores(outcomes, baseline, name) for name in (known if series is None else series)}
    settings, labels = differing([outcome.experiment for outcome in outcomes])
    return Comparison(names_of(outcomes), baseline, settings, labels, scores, _notes(outcomes))


def _values(outcome: Outcome, series: str) -> Array:
    values = outcome.values[outcome.series.index(series)] if series in outcome.series else np.zeros(0)
    return np.where(np.isfinite(values), values, np.nan)


def _scores(outcomes: Sequence[Outcome], baseline: int, series: str) -> list[Score]:
    base, scores = _values(outcomes[baseline], series), []
    streams = [(outcome.experiment.seed, outcome.experiment.first_replicate) for outcome in outcomes]
    for k, outcome in enumerate(outcomes):
        values = _values(outcome, series)
        gap = None if k == baseline else difference(base, values, shared=streams[k] == streams[baseline])
        scores.append(Score(*_estimate(*across_replicates(values)), int(np.isfinite(values).sum()), gap))
    return scores


def difference(first: Array, second: Array, shared: bool) -> Difference:
    """The mean of `second` less that of `first`, with NaN for a replicate that has no value.

    Replicates with `shared` random streams are pairs. They count as such if every one has its partner: leaving out the
    others would no longer compare the two runs' means.
    """
    if shared and np.array_equal(np.isnan(first), np.isnan(second)):
        mean, low, high = _estimate(*across_replicates(second - first))
        return Difference(mean, low, high, None if low is None else "paired")
    means, variances, counts = np.array([across_replicates(first), across_replicates(second)]).T
    gap = float(means[1] - means[0])
    if counts.min() < 2:
        return Difference(gap if counts.all() else None)

    from scipy.special import stdtrit

    half, errors = 0.0, variances / counts
    if total := errors.sum():
        freedom = 1 / ((errors / total) ** 2 / (counts - 1)).sum()  # Welch and Satterthwaite
        half = float(stdtrit(freedom, 0.975) * np.sqrt(total))
    return Difference(gap, gap - half, gap + half, "welch")


def _estimate(mean: Array, variance: Array, count: Array) -> tuple[float | None, float | None, float | None]:
    low, high = interval(*np.atleast_1d(mean, variance, count))
    centre, bottom, top = (float(value) if np.isfinite(value) else None for value in (mean, low[0], high[0]))
    return centre, bottom, top


def _notes(outcomes: Sequence[Outcome]) -> list[str]:
    notes = [f"“{outcome.name}” diverged and stopped early." for outcome in outcomes if outcome.diverged]
    if len({outcome.experiment.steps for outcome in outcomes} - {0}) > 1:
        notes.append("The runs differ in length, so their last tenths are different steps.")
    if any(outcome.experiment.replicates < 2 for outcome in outcomes):
        notes.append("An interval needs two replicates or more.")
    return notes + [
        f"Of “{outcome.name}”, only the first {held:,} replicates count."
        for outcome in outcomes
        if (held := outcome.values.shape[1]) < outcome.experiment.replicates
    ]
