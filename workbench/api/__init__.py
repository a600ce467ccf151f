"""The Python interface, which needs no Qt. `docs/python.md` describes it."""

from workbench.api.comparing import compare
from workbench.api.figures import figure, save_figure
from workbench.api.fitting import FitResult, fit
from workbench.api.loading import Loaded, load
from workbench.api.running import Result, run
from workbench.api.sweeping import SweepResult, sweep
from workbench.core.errors import InputError

__all__ = [
    "FitResult",
    "InputError",
    "Loaded",
    "Result",
    "SweepResult",
    "compare",
    "figure",
    "fit",
    "load",
    "run",
    "save_figure",
    "sweep",
]
