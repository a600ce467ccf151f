"""Pictures of what any learner gets right on a data set: training and test together, beside a naive answer."""

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.examples import TEST, TRAINING, Data, Outputs
from workbench.core.offers import Bounds
from workbench.core.views import Curves, Dots, Image, Label, Level, Line, Scene, Shape, Sketchpad, View
from workbench.engine.loops.marking import ClassMarker, Marker, NumberMarker

SURFACE_SIDE, CURVE_POINTS, MOST_DOTS, MOST_COUNTS = 56, 240, 300, 400


def marking_views(marker: Marker, data: Data, outputs: Outputs) -> list[View]:
    if isinstance(marker, NumberMarker):
        return [*_of_numbers(marker, data, outputs), *data.views(outputs)]
    return [*_of_classes(marker, data, outputs), *data.views(outputs)]


def _of_numbers(marker: NumberMarker, data: Data, outputs: Outputs) -> list[View]:
    note = f"In the units of {', '.join(data.output_names)}"
    naive = [Level(marker.naive, "Always the training mean")]
    error = Curves("Error", data.lines("error"), "RMS error", levels=naive, note=note, rank=1)
    fit = [_fit(data, outputs)] if data.inputs.shape[1] == 1 else []
    return [*fit, error, _predicted_against_true(data, outputs, rank=4 if fit else 0)]


def _of_classes(marker: ClassMarker, data: Data, outputs: Outputs) -> list[View]:
    naive = [Level(marker.naive_accuracy, "Always the commonest")]
    views: list[View] = [Curves("Accuracy", data.lines("accuracy"), "Share right", span=(0, 1), levels=naive, rank=1)]
    if data.costs is not None:
        naive = [Level(marker.naive_cost, "The cheapest fixed answer")]
        views.insert(0, Curves("Cost", data.lines("cost"), "Cost a case", levels=naive, rank=1))
    if data.picture:
        views.append(_sketchpad(data, data.picture, outputs))
    elif data.inputs.shape[1] == 2:
        views.append(_surface(marker, data, outputs))
    return [*views, _confusion(marker, data, TEST if data.tested else TRAINING)]


def _samples(data: Data) -> tuple[Array, Array]:
    """Training rows and test rows, evenly spaced, and few enough to draw."""
    rows = np.arange(len(data.inputs))
    training, test = (part[:: len(part) // MOST_DOTS + 1] for part in np.split(rows, [data.training]))
    return training, test


def _around(values: Array) -> Bounds:
    low, high = float(values.min()), float(values.max())
    margin = 0.08 * (high - low) or max(0.08 * abs(low), 1.0)
    return low - margin, high + margin


def _drawable(answers: Array, span: Bounds) -> Array:
    """Wild answers are held at some distance outside the plot."""
    beyond = 10 * (span[1] - span[0])
    return np.clip(np.nan_to_num(answers.astype(float), nan=np.inf), span[0] - beyond, span[1] + beyond)


def _fit(data: Data, outputs: Outputs) -> Scene:
    across, up = data.frame or (_around(data.inputs), _around(data.targets[:, 0]))
    grid = np.linspace(*across, CURVE_POINTS, dtype=np.float32)[:, None]
    training, test = (np.hstack([data.inputs[rows], data.targets[rows, :1]]) for rows in _samples(data))
    asked = np.vstack([grid, training[:, :1]])
    dots: list[Shape] = [Dots(training, "ink", 10 if len(training) <= 60 else 5, label="Training" * data.tested)]
    dots += [Dots(test, "ink", 7, "ring", "Test")] * data.tested

    def draw() -> list[Shape]:
        curve, fitted = np.split(np.hstack([asked, _drawable(outputs(asked)[:, :1], up)]), [CURVE_POINTS])
        residuals = np.stack([training, fitted], axis=1).reshape(-1, 2)
        return [Line(residuals, 1, 2, "Residuals", pairs=True), Line(curve, 0, 3, "Fit"), *dots]

    axes, note = (data.input_names[0], data.output_names[0]), "Drag a point to move it" * bool(data.gesture)
    return Scene("The fit", draw, across, up, axes, square=False, note=note, rank=0, gesture=data.gesture)


def _predicted_against_true(data: Data, outputs: Outputs, rank: int) -> Scene:
    training, test = _samples(data)
    rows, span = np.concatenate([training, test]), _around(data.targets[:, 0])
    inputs, truth = data.inputs[rows], data.targets[rows, :1]

    def draw() -> list[Shape]:
        points = np.hstack([truth, _drawable(outputs(inputs)[:, :1], span)])
        perfect = Line([(span[0], span[0]), (span[1], span[1])], "muted", 1.5, dashed=True)
        tested = [Dots(points[len(training) :], 0, 7, "ring", "Test")] * data.tested
        return [perfect, Dots(points[: len(training)], 1, 5, label="Training"), *tested]

    axes, note = (f"True {data.output_names[0]}", "Predicted"), "A perfect answer lies on the dashed line"
    return Scene("Predicted against true", draw, span, span, axes, square=False, note=note, rank=rank)


def _sketchpad(data: Data, picture: tuple[int, int], outputs: Outputs) -> Sketchpad:
    return Sketchpad(
        "Draw one",
        picture,
        lambda pixels: outputs(pixels.reshape(1, -1))[0],
        data.output_names,
        data.inputs[-1].reshape(picture),
        note="Draw on the pad with the mouse, and see how it is read",
        rank=0,
    )


def _surface(marker: ClassMarker, data: Data, outputs: Outputs) -> Scene:
    reach = 1.15 * float(np.abs(data.inputs).max()) or 1.0
    centres = (np.arange(SURFACE_SIDE) + 0.5) * 2 * reach / SURFACE_SIDE - reach
    grid = np.stack(np.meshgrid(centres, -centres), axis=-1).reshape(-1, 2).astype(np.float32)
    training = np.arange(len(data.inputs)) < data.training
    most = 1.0 if data.costs is None else float(np.ptp(data.costs)) or 1.0
    dots: list[Shape] = []
    for k, name in enumerate(data.output_names):
        dots.append(Dots(data.inputs[training & (marker.truth == k)][:300], k, 7, "dot", name))
        dots.append(Dots(data.inputs[~training & (marker.truth == k)][:150], k, 7, "ring"))

    def draw() -> list[Shape]:
        scores = data.merits(outputs(grid)).reshape(SURFACE_SIDE, SURFACE_SIDE, -1)
        edges = (-reach, reach), (reach, -reach)
        if scores.shape[2] > 2:
            return [Image(scores.argmax(axis=2), *edges, "classes", opacity=0.4), *dots]
        return [Image(scores[..., 0] - scores[..., -1], *edges, "signed", (-most, most), True, 0.45), *dots]

    axes = data.input_names[0], data.input_names[1]
    note = "Shading: the answer. Dots train it; rings test it"
    return Scene("Decision surface", draw, (-reach, reach), (-reach, reach), axes, note=note, rank=0)


def _confusion(marker: ClassMarker, data: Data, split: int) -> Scene:
    size = len(data.output_names)

    def draw() -> list[Shape]:
        counts = marker.confusion[0, split]
        shades = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
        numbers = [
            Label((c + 0.5, r + 0.5), str(counts[r, c]), "paper" if shades[r, c] > 0.7 else "ink", room=0.9)
            for r, c in np.argwhere(counts)[:MOST_COUNTS]
        ]
        return [Image(shades, (0, size), (0, size), span=(0, 1)), *numbers]

    ticks = {k + 0.5: name for k, name in enumerate(data.output_names)}
    note = f"The {'test' if split == TEST else 'training'} examples, by what they are and what was answered"
    return Scene(
        "Confusion matrix", draw, (0, size), (size, 0), ("Answer", "Truth"), False, ticks, ticks, note=note, rank=3
    )
