"""A recording thinned to as many points as a plot can use, kept up to date at little cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np

from workbench.core.compiling import Array
from workbench.engine.results.recording import Band, Recording, Summary
from workbench.engine.results.windows import merged

POINTS = 320
MOST_SINGLES, SINGLE_POINTS = 20, 50
"""One replicate is far noisier than the mean, so its line is averaged into fewer points."""


def _window(recording: Recording, steps: int, points: int) -> int:
    """The shortest window that shows `steps` steps in at most so many points."""
    window = max(1 << (max(steps - 1, 0) // points).bit_length(), recording.finest())
    # Each replicate's own windows give the truer band, so they are worth some coarseness.
    return recording.window if window < recording.window <= 4 * window else window


def detail(recording: Recording, first: int, last: int) -> Band:
    """A closer look at the steps from `first` to `last`."""
    first, last = max(first, 0), min(last, recording.steps)
    window = _window(recording, last - first, POINTS)
    return recording.band(window, first // window, max(-(-last // window), first // window))


@dataclass(frozen=True)
class Singles:
    """The first few replicates, each on its own."""

    names: Sequence[str]
    steps: Array
    """The middle of each row's window."""
    values: Array
    """Row × series × replicate."""
    window: int


def singles(recording: Recording, series: Sequence[str]) -> Singles:
    """Some series of the first replicates."""
    names = [name for name in series if name in recording.names]
    window = max(_window(recording, recording.steps, SINGLE_POINTS), recording.window)
    values, counts = np.zeros(
        (2, len(recording.row_steps()), len(names), min(recording.replicates, MOST_SINGLES)), "f4"
    )
    for k, name in enumerate(names):
        values[:, k], counts[:, k] = (
            recording.series(name, replicates=MOST_SINGLES),
            recording.counts(name, MOST_SINGLES),
        )
    steps = np.minimum(np.arange(0, recording.steps, window) + window, recording.steps)
    middles = (steps + np.arange(0, recording.steps, window) + 1) / 2
    return Singles(names, middles, merged(values, counts, window // recording.window)[0], window)


class Outline:
    def __init__(self, recording: Recording) -> None:
        self._recording, _outlines[recording] = recording, self
        self._band = recording.band(recording.finest(), 0, 0)
        self._steps = self._summed = 0
        self._summary: Summary = {}

    def summary(self, exact: bool) -> Summary:
        """Unless it must be `exact`, it is worked out again only once the run has grown by a twentieth."""
        if self._recording.steps > self._summed * (1 if exact else 1.05):
            self._summary, self._summed = self._recording.summary(), self._recording.steps
        return self._summary

    def band(self, exact: bool = True) -> Band:
        """The whole recording. Only the windows that are new since the last call are worked out.

        Unless it must be `exact`, it stays as it is until the run has grown by a hundredth.
        """
        recording, old = self._recording, self._band
        if recording.steps > self._steps * (1 if exact else 1.01):
            window = _window(recording, recording.steps, POINTS)
            kept = self._steps // window if window == old.window else 0
            new = recording.band(window, kept)
            steps, mean, low, high = (
                np.concatenate([getattr(old, name)[:kept], getattr(new, name)])
                for name in ("steps", "mean", "low", "high")
            )
            self._band, self._steps = Band(new.names, steps, mean, low, high, window), recording.steps
        return self._band


_outlines: WeakValueDictionary[Recording, Outline] = WeakValueDictionary()


def outlined(recording: Recording) -> Band:
    """The whole recording, which costs next to nothing if an outline is already following it."""
    return (_outlines.get(recording) or Outline(recording)).band()
