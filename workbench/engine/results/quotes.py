"""Figures that a caption quotes from its runs, as in `{{accuracy.test @ hidden layer : %}}`."""

import re

import numpy as np

from workbench.core.errors import InputError, quoted, unknown
from workbench.engine.results.recording import before_the_last_tenth
from workbench.engine.run import Run

QUOTE = re.compile(r"\{\{([^{}\n]{1,300})\}\}")
PARTS = re.compile(r"(?:(first|last|mean) )?([^\s@:]+)(?: ?@ ?(.+?))?(?: ?: ?(%|\d))?")


def figure(quote: str, runs: list[Run], active: int) -> str:
    """A series' mean over the replicates, up to the moment on show; empty while it has no value.

    It is taken over the last tenth of the steps, or the `first` or `last` step, or is the `mean` of them all.
    """
    if not (parts := PARTS.fullmatch(" ".join(quote.split()))):
        raise InputError(f"{quoted(quote)} is no figure; write one such as {{{{last reward @ a variant : 2}}}}")
    span, series, variant, form = parts.groups()
    names = [" ".join(run.name.split()) for run in runs]
    if variant and variant not in names:
        raise unknown("variant", variant, list(filter(None, names)))
    run = runs[names.index(variant) if variant else active]
    if series not in run.recording.names:
        raise unknown("series", series, run.recording.names)
    if not (step := min(run.shown // run.parts, run.recording.steps)):
        return ""
    spans = {"first": (0, 1), "last": (step - 1, step), "mean": (0, step), None: (before_the_last_tenth(step), step)}
    values = run.recording.mean_between(*spans[span])[run.recording.names.index(series)]
    known = values[np.isfinite(values)]
    return _written(float(known.mean()), form) if len(known) else ""


def _written(value: float, form: str | None) -> str:
    usual = ",.0f" if abs(value) >= 100 else ".3g"
    return format(value, "z" + (".0%" if form == "%" else f",.{form}f" if form else usual)).replace("-", "−")
