"""What a `Curves` view draws of some runs. The window and exported figures both draw from this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.experiment import Edit, Experiment, flattened
from workbench.core.offers import Bounds
from workbench.core.views import Colour, Curves, Dots, Line, Polygon
from workbench.engine.results.kept import Kept
from workbench.engine.results.outline import Singles
from workbench.engine.results.recording import Band
from workbench.engine.showing.glimpse import Glimpse

MOST_CURVES = 8
"""With more, the runs that are not active show only their first series."""
MOST_THIN_LINES, MOST_MARKS = 40, 500
THICK, THIN, HAIR = 2.4, 1.2, 1.0
BAND, FAINT = 0.17, 0.35
"""Opacities."""
THIS_RUN = "This run"
"""What the run of an experiment without variants is called beside kept runs."""
SMALLEST = 1e-12
"""A logarithmic axis shows anything lower as this."""

Bands = Sequence[Band]


def series_points(bands: Bands, series: str) -> Array:
    """Step, mean, low and high in four columns, for the rows where a series has a value."""
    for band in bands:
        if series in band.names:
            k = band.names.index(series)
            points = np.stack([band.steps, band.mean[:, k], band.low[:, k], band.high[:, k]], axis=1)
            return points[np.isfinite(points[:, 1])]
    return np.zeros((0, 4))


def is_rewound(run: Glimpse) -> bool:
    return any(len(band.steps) and band.steps[-1] > run.step for band in run.bands)


def points_so_far(run: Glimpse, series: str) -> Array:
    """A series' points up to the one that holds the run's step, which are all of them unless it is rewound."""
    points = series_points(run.bands, series)
    window = next((band.window for band in run.bands if series in band.names), 1)
    return points[points[:, 0] <= -(-run.step // window) * window]


def edit_marks(edits: Sequence[Edit], settings: Experiment) -> list[tuple[int, str]]:
    """The step of each edit, and a few words for it."""
    models = settings.models() if edits else {}

    def words(path: str, value: Any) -> str:
        owner, _, name = path.rpartition(".")
        parameter = models[owner].parameters()[name]
        if isinstance(value, list) or len(str(value)) > 24 or "\n" in str(value):
            return parameter.label
        return f"{parameter.symbol or parameter.label} = {f'{value:.4g}' if isinstance(value, float) else value}"

    return [
        (edit.step, ", ".join(words(*item) for item in flattened(edit.set).items())) for edit in edits[-MOST_MARKS:]
    ]


def kept_colours(kept: Sequence[Kept], variants: int) -> list[Colour]:
    """Kept runs take the colours after those of the variants. Faint futures have none of their own."""
    numbers = count(variants)
    return ["muted" if each.faint else next(numbers) for each in kept]


def scaled(values: Any, log: bool) -> Array:
    """Values as distances along an axis."""
    return np.log10(np.maximum(values, SMALLEST)) if log else np.asarray(values)


@dataclass(frozen=True)
class Curve:
    name: str
    series: str
    style: Line
    points: Array
    """As `series_points` gives them."""
    now: float = np.inf
    """What lies beyond this step is drawn faint."""

    def band(self) -> list[Polygon]:
        rows = self.points[np.isfinite(self.points[:, 2]) & (self.points[:, 0] <= self.now)]
        return [Polygon(np.vstack([rows[:, [0, 2]], rows[::-1, [0, 3]]]), self.style.colour, BAND)] if len(rows) else []

    def lines(self) -> list[Line | Dots]:
        line = self.points[:, :2]
        past, future = line[line[:, 0] <= self.now], line[line[:, 0] > self.now]
        if len(past) and len(future):
            past = np.vstack([past, (self.now, np.interp(self.now, *line.T))])
        shapes: list[Line | Dots] = []
        if len(future):
            shapes.append(replace(self.style, points=np.vstack([past[-1:], future]), opacity=FAINT))
        if len(past):
            shapes += [replace(self.style, points=past), Dots(past[-1:], self.style.colour, 3 * self.style.width)]
        return shapes


@dataclass(frozen=True)
class Plot:
    """All in the view's own units, also on a logarithmic axis. The theory lines and the axis's name are the view's."""

    curves: list[Curve]
    """In the legend's order."""
    bands: list[Polygon]
    singles: list[tuple[int, Line]]
    """The thin lines of single replicates of the active run, each with its replicate's place in the run."""
    lines: list[Line | Dots]
    """From the back to the front. They go over `singles`, and those over `bands`."""
    keys: list[Line]
    """The legend: styles with labels and no points."""
    edits: list[tuple[int, str]]
    cursor: int | None
    """The step to which the run is rewound."""
    x: Bounds
    y: Bounds
    note: str
    """Says so if steps have merged."""
    kept_colours: Sequence[Colour] = ()
    """What has one of these colours belongs to a kept run, and so stands still."""


def plot(
    views: Sequence[Curves | None],
    runs: Sequence[Glimpse],
    active: int,
    kept: Sequence[Kept] = (),
    *,
    step_name: str = "Step",
    last_step: int = 1,
    choice: str = "",
    details: Sequence[Bands] = (),
    singles: Singles | None = None,
    edits: list[tuple[int, str]] | None = None,
) -> Plot:
    """`views` holds the view as each run describes it, and `choice` picks among its sets of lines.

    `details` gives finer points of each run, for steps that are zoomed in on. `edits` saves working out the marks.
    """
    view, run = views[active], runs[active]
    assert view is not None
    own = _lines(view, choice)
    chosen = [each for each in kept if not each.faint]
    if not any(_recorded(own, each.bands) for each in chosen):
        chosen = []
    sources = [
        _Source(each.name or THIS_RUN, _lines(views[k], choice), each.bands, details[k] if details else (), each.step)
        for k, each in enumerate(runs)
    ]
    sources += [_Source(each.name, _recorded(own, each.bands), each.bands) for each in chosen]
    groups, keys = _styled(sources, active)
    futures, future_keys = _futures(kept, runs, groups, active)
    curves = [curve for group in groups for curve in group] + futures
    behind = [curve for k, group in enumerate(groups) if k != active for curve in group]
    ordered = futures + [each for part in (behind, groups[active]) for each in sorted(part, key=_width)]
    thin = _thin_lines(groups[active], singles) if singles else []
    window = max(
        (band.window for band in (details[active] if details else run.bands) if own.keys() & set(band.names)), default=1
    )
    return Plot(
        curves,
        [band for curve in ordered for band in curve.band()],
        thin,
        [line for curve in ordered for line in curve.lines()],
        keys + future_keys if len(keys + future_keys) > 1 else [],
        edit_marks(run.edits, run.current) if edits is None else edits,
        run.step if is_rewound(run) else None,
        _across(last_step, [*(each.step for each in runs), *(c.points[-1, 0] for c in curves if len(c.points))]),
        _upwards(view, [curve.points for curve in curves], [np.asarray(line.points)[:, 1] for _, line in thin]),
        _averaging(window, singles.window if singles and thin else window, step_name.lower()),
        kept_colours(chosen, len(runs)),
    )


def _averaging(window: int, thin_window: int, step: str) -> str:
    notes = [f"Each point is the mean of {window:,} {step}s"] * (window > 1)
    return ". ".join(notes + [f"Thin lines average {thin_window:,} {step}s"] * (thin_window != window))


@dataclass(frozen=True)
class _Source:
    name: str
    lines: dict[str, str]
    bands: Bands
    details: Bands = ()
    now: float = np.inf

    def points(self, series: str) -> Array:
        points = series_points(self.bands, series)
        if len(fine := series_points(self.details, series)):
            return np.vstack([points[points[:, 0] < fine[0, 0]], fine, points[points[:, 0] > fine[-1, 0]]])
        return points


def _lines(view: Curves | None, choice: str) -> dict[str, str]:
    return view.choices.get(choice, view.lines) if view else {}


def _recorded(lines: dict[str, str], bands: Bands) -> dict[str, str]:
    return lines if any(series in band.names for band in bands for series in lines) else {}


def _width(curve: Curve) -> float:
    return curve.style.width


def _style(colour: Colour, line: int, label: str = "") -> Line:
    """A run's first series is thick, and its others are thin, dashed, or both."""
    return Line((), colour, THIN if line % 2 else THICK, label, dashed=line % 4 > 1)


def _styled(sources: Sequence[_Source], active: int) -> tuple[list[list[Curve]], list[Line]]:
    """Each run's curves, and the legend's keys. Colour tells runs apart; with one run, series."""
    alone = len(sources) == 1
    crowded = sum(len(source.lines) for source in sources) > MOST_CURVES
    groups: list[list[Curve]] = []
    for colour, source in enumerate(sources):
        lines = list(source.lines.items())[: 1 if crowded and colour != active else None]
        groups.append([])
        for k, (series, label) in enumerate(lines):
            name, style = (label, Line((), k, THICK)) if alone else (f"{source.name}, {label}", _style(colour, k))
            groups[-1].append(Curve(name, series, style, source.points(series), source.now))
    if alone:
        return groups, [replace(curve.style, label=curve.name) for curve in groups[0]]
    keys = [_style(colour, 0, source.name) for colour, source in enumerate(sources) if source.lines]
    if len(labels := sources[active].lines.values()) > 1:
        keys += [_style("muted", k, label) for k, label in enumerate(labels)]
    return groups, keys


def _futures(
    kept: Sequence[Kept], runs: Sequence[Glimpse], groups: Sequence[Sequence[Curve]], active: int
) -> tuple[list[Curve], list[Line]]:
    """A future that was left behind has the styles of the run that it branched from, but faint. The latest go first."""
    names = [run.name for run in runs]
    curves: list[Curve] = []
    for each in reversed([each for each in kept if each.faint]):
        group = groups[names.index(each.variant) if each.variant in names else active]
        if not curves or len(curves) + len(group) <= 2 * MOST_CURVES:
            curves += [
                Curve(f"{each.name}, {curve.name}", curve.series, curve.style, points, now=-np.inf)
                for curve in group
                if len(points := series_points(each.bands, curve.series))
            ]
    return curves, [Line((), "muted", THICK, "Before branching", opacity=FAINT)] * bool(curves)


def _thin_lines(curves: Sequence[Curve], singles: Singles) -> list[tuple[int, Line]]:
    curves = [curve for curve in curves if curve.series in singles.names]
    lines = []
    for replicate in range(min(singles.values.shape[2], max(MOST_THIN_LINES // max(len(curves), 1), 1))):
        for curve in curves:
            points = np.column_stack([singles.steps, singles.values[:, singles.names.index(curve.series), replicate]])
            points = points[np.isfinite(points[:, 1]) & (points[:, 0] <= curve.now)]
            lines.append((replicate, Line(points, curve.style.colour, HAIR, opacity=FAINT)))
    return lines


def _across(last_step: int, ends: Sequence[float]) -> Bounds:
    """The axes move in jumps, and not with every frame."""
    last = float(max(last_step, 1))
    while last < max(ends):
        last *= 1.5
    return 0, last * 1.01


def _upwards(view: Curves, curves: Sequence[Array], singles: Sequence[Array]) -> Bounds:
    means = [points[:, 1] for points in curves]
    if view.span:
        known = scaled(np.concatenate([view.span, *([] if view.clipped else means)]), view.log)
        low, high = known.min(), known.max()
    else:
        # The first few bands of a small sample can be far wider than anything worth seeing, and on a log axis
        # a band may reach zero.
        edges = [np.sort(points[np.isfinite(points[:, 2]), 2 + view.log :], axis=None) for points in curves]
        edges += [np.sort(values) for values in singles]
        bulk = [edge[[len(edge) // 20, -1 - len(edge) // 20]] for edge in edges if len(edge)]
        known = scaled(np.concatenate([*means, *bulk, [level.value for level in view.levels]]), view.log)
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        if high - low < 1e-6 * abs(high):  # A constant, but for the rounding of float32.
            low, high = low - abs(low) / 10, high + abs(high) / 10
        unit = 10 ** np.floor(np.log10(high - low or abs(high) or 1)) / 4
        low, high = np.floor(low / unit) * unit, np.ceil(high / unit) * unit
    room = 0.03 * (high - low) or 0.5
    low, high = float(low - room), float(high + room)
    return (10**low, 10 ** min(high, 300)) if view.log else (low, high)
