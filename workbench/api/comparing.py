"""`workbench.compare`."""

from workbench.api.running import Result
from workbench.engine.results import comparison


def compare(baseline: Result, other: Result, *more: Result) -> comparison.Comparison:
    """The settings that differ, and each series' difference from the baseline with its 95% interval."""
    return comparison.compare([result.outcome for result in (baseline, other, *more)])
