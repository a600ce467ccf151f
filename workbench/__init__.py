"""Learning Workbench: watch agents learn. `load`, `run`, `sweep` and `fit` are the ways in from Python."""

# ruff: noqa: F405
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.api import *  # noqa: F403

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


def __getattr__(name: str) -> Any:
    """Load the engine on first use, so that importing a part of the package stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'workbench' has no attribute '{name}'")
    return getattr(import_module("workbench.api"), name)


def __dir__() -> list[str]:
    return __all__
