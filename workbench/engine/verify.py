"""Reruns an experiment against the results that it expects."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError, unknown
from workbench.core.expected import Check, Expected
from workbench.core.experiment import Edit, Experiment
from workbench.engine.fitting.report import figures
from workbench.engine.results.recording import Recording, across_replicates, before_the_last_tenth, interval
from workbench.engine.run import Run

ROOMY_BUDGET = 2**28
"""The bytes that a run may record, where a check needs every step."""
OVER_STEPS: dict[str, Callable[[Array], float]] = {
    "mean": np.mean,
    "min": np.min,
    "max": np.max,
    "last": lambda x: x[-1],
    "rise": lambda x: x.max() - x[0],
    "sd": np.std,
    "autocorrelation": lambda x: np.corrcoef(x[:-1], x[1:])[0, 1],
    "kurtosis": lambda x: np.mean((x - x.mean()) ** 4) / x.var() ** 2 - 3,
}


@dataclass(frozen=True)
class Verdict:
    check: Check
    value: float | None
    """None if the run diverged, or the series had no value."""

    @property
    def passed(self) -> bool:
        return self.value is not None and self.check.low <= self.value <= self.check.high


def verify(experiment: Experiment, finish: Callable[[Run, int], None] = Run.advance_to) -> list[Verdict]:
    expected = experiment.expected
    if expected is None:
        raise InputError("has no expected results to check")
    runs: dict[tuple[str, str], Run] = {}

    def measured(check: Check, variant: str | None) -> Array:
        name = experiment.variant_names()[0] if variant is None else variant
        if (key := (name, repr(check.set))) not in runs:
            run = runs[key] = Run(_as_checked(experiment.variant(name), expected).changed(check.set), name)
            if any(map(_needs_every_step, expected.checks)):
                old = run.recording
                run.recording = Recording(old.names, old.replicates, ROOMY_BUDGET, old.echoes)
            finish(run, run.experiment.steps)
        return _measure(check, runs[key])

    fitted = cache(partial(_fit_figures, experiment))
    verdicts = []
    for check in expected.checks:
        if check.series.startswith("fit."):
            if check.series not in fitted():
                raise unknown("figure of the fit", check.series, fitted())
            verdicts.append(Verdict(check, fitted()[check.series]))
            continue
        values = measured(check, check.variant) - (0 if check.minus is None else measured(check, check.minus))
        mean, variance, n = across_replicates(
            np.array([values if check.above is None else values > check.above], float)
        )
        value = dict(zip(("mean", "low", "high"), (mean, *interval(mean, variance, n)), strict=True))[
            check.over_replicates
        ][0]
        verdicts.append(Verdict(check, float(value) if np.isfinite([*values, value]).all() else None))
    return verdicts


def _fit_figures(experiment: Experiment) -> dict[str, float | None]:
    from workbench.engine.fitting.calibration import Calibration  # SciPy's optimisers take a while to load.

    return {f"fit.{name}": value for name, value in figures(Calibration(experiment).findings()).items()}


def _as_checked(demo: Experiment, expected: Expected) -> Experiment:
    size = {key: value for key in ("steps", "replicates") if (value := getattr(expected, key)) is not None}
    test = [Edit(step=demo.steps, set=expected.afterwards)] if expected.afterwards else []
    return demo.model_copy(update={"edits": demo.edits + test}).changed(expected.set | size)


def _needs_every_step(check: Check) -> bool:
    return check.residuals or check.over_steps in ("sd", "autocorrelation", "kurtosis")


def _residuals(x: Array) -> Array:
    earlier = np.stack([np.ones(len(x) - 1), x[:-1]], axis=1)
    return x[1:] - earlier @ np.linalg.lstsq(earlier, x[1:])[0]


def _measure(check: Check, run: Run) -> Array:
    """The check's number for each replicate."""
    recording = run.recording
    if check.series == "diverged":
        return np.full(recording.replicates, float(bool(run.diverged)))
    if check.series not in recording.names:
        raise unknown("series", check.series, recording.names)
    if run.diverged:
        return np.full(recording.replicates, np.nan)
    first, last = check.steps or (before_the_last_tenth(run.step) + 1, run.step)
    if not 1 <= first <= last <= run.step:
        raise InputError(f"{check.name}: its steps must lie from 1 to {run.step:,}")
    if check.over_steps == "mean" and not check.residuals:
        return recording.mean_between(first - 1, last)[recording.names.index(check.series)]
    if recording.window > 1 and _needs_every_step(check):
        raise InputError(f"{check.name}: needs every step, and this run is too long to keep them; use fewer replicates")
    values = recording.series(check.series, (first - 1) // recording.window, -(-last // recording.window)).astype(float)
    known = [column[np.isfinite(column)] for column in values.T]
    known = [_residuals(column) if check.residuals and len(column) else column for column in known]
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.array([OVER_STEPS[check.over_steps](column) if len(column) else np.nan for column in known])
