"""A comparison as a table: in words for people, and as a tidy CSV file."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from workbench.core.showing.appearance import with_margin
from workbench.engine.results.comparison import Comparison, Difference, Estimate, Score
from workbench.engine.results.kept import Kept
from workbench.engine.results.outcome import Outcome
from workbench.engine.run import Run
from workbench.engine.showing.plotting import THIS_RUN
from workbench.engine.sweeping.axes import written
from workbench.files.tables.table_export import write_rows

HEADINGS = ["Last tenth", "Difference", "95% interval", "Method"]
METHODS = {"paired": "Paired", "welch": "Welch", None: ""}
COLUMNS = ["replicates_counted", "mean", "low", "high", "difference", "difference_low", "difference_high", "method"]


def in_order(kept: Sequence[Kept]) -> list[Kept]:
    """Those that the user chose come before the faint futures."""
    return sorted(kept, key=lambda each: each.faint)


def outcomes_of(kept: Sequence[Kept], runs: Sequence[Run]) -> list[Outcome]:
    """What an experiment has to compare: its kept runs, and then a run for each variant."""
    return [each.outcome for each in in_order(kept)] + [Outcome.of(run, run.name or THIS_RUN) for run in runs]


def score_texts(score: Score) -> list[str]:
    """A cell for each of the HEADINGS."""
    gap = score.difference
    if gap is None:
        return [_with_margin(score), "baseline", "", ""]
    span = "" if gap.low is None else f"{_signed(gap.low)} to {_signed(gap.high)}"
    return [_with_margin(score), _signed(gap.mean), span, METHODS[gap.method]]


def _with_margin(estimate: Estimate) -> str:
    return "-" if estimate.mean is None else with_margin(estimate.mean, estimate.high)


def _signed(value: float | None) -> str:
    if not value:
        return "-" if value is None else "0"
    return f"{value:+,.0f}" if 99.95 <= abs(value) < 1e9 else f"{value:+#.3g}"


def write_comparison(comparison: Comparison, path: Path) -> None:
    """A row for each series and run, with a column for each setting that differs."""
    rows = [["series", "run", "baseline", *comparison.settings, *COLUMNS]]
    for series, scores in comparison.series.items():
        for k, score in enumerate(scores):
            names = [series, comparison.runs[k], comparison.runs[comparison.baseline]]
            figures = score.replicates, score.mean, score.low, score.high, *astuple(score.difference or Difference())
            rows.append([*names, *(_cell(values[k]) for values in comparison.settings.values()), *map(_cell, figures)])
    write_rows(rows, path)


def _cell(value: Any) -> str:
    return "" if value is None else written(value)
