"""Fitting a curve by gradient descent on its squared error (Cauchy 1847)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.examples import Data, DataNeed, Examples
from workbench.core.models import Predictor
from workbench.core.numerics.chance import uniform
from workbench.core.numerics.vectors import F, copy, fill
from workbench.core.parameters import Integer
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, by_action
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.fitting.curves import Powers, Ripples
from workbench.learners.fitting.fit_views import loss_surface, weight_listing
from workbench.learners.neural import descent_settings as settings
from workbench.learners.neural.net import LARGEST_WEIGHT
from workbench.learners.neural.optimiser import Optimiser, make_optimiser
from workbench.learners.neural.restarts import Restarts, make_restarts
from workbench.learners.neural.spotlight import (
    explain_step,
    strongest,
)

ONE_TO_ONE = DataNeed(
    "one number to predict from one input",
    lambda data: not data.classes and data.inputs.shape[1] == data.targets.shape[1] == 1,
)
START_REACH = 1.5
"""The first weights lie within this distance of 0."""


@compiled
class Descent(NamedTuple):
    """The loss is the mean of ½ (height − y)², so its gradient is the mean of (height − y) × the derivatives."""

    examples: Examples
    curve: Kernel
    optimiser: Optimiser
    restarts: Restarts
    x_unit: float
    y_unit: float
    streams: Array
    weights: Array
    """Replicate × weight."""
    derivatives: Array
    gradient: Array
    loss: Array
    """Summed over this epoch."""
    earlier: Array
    """The weights before the latest step, so that the path shown begins where they did."""
    shown: Array
    trace: Trace

    def start(self) -> None:
        self.restarts.start()
        for w in range(len(self.weights)):
            self.draw_weights(w)

    def draw_weights(self, w: int) -> None:
        for k in range(self.curve.size):
            self.weights[w, k] = START_REACH * (2 * uniform(self.streams, w) - 1)

    def predict(self, w: int, rows: Array) -> None:
        for n in range(len(rows)):
            x = np.float64(self.examples.inputs[rows[n], 0]) / self.x_unit
            self.examples.answers[n, 0] = self.y_unit * self.curve.height(self.weights[w], x)

    def train(self, w: int, rows: Array) -> None:
        self.predict(w, rows)
        fill(self.gradient, 0)
        for n in range(len(rows)):
            x = np.float64(self.examples.inputs[rows[n], 0]) / self.x_unit
            miss = np.float64(self.examples.answers[n, 0] - self.examples.targets[rows[n], 0]) / self.y_unit
            self.loss[w] += miss * miss / 2
            self.curve.derivatives(self.weights[w], x, self.derivatives)
            for k in range(self.curve.size):
                self.gradient[k] += miss * self.derivatives[k] / len(rows)
            if n == len(rows) - 1 and self.trace.follows(w):
                self.note_batch(w, len(rows), x, self.examples.targets[rows[n], 0] / self.y_unit, miss)
        copy(self.weights[w], self.earlier[w])
        self.optimiser.descend(w, self.weights[w], self.gradient)

    def note_batch(self, w: int, examples: int, x: float, y: float, miss: float) -> None:
        """The steepest weight is followed, with the batch's last example."""
        k = self.optimiser.focus[0] = strongest(self.gradient)
        height = self.examples.answers[examples - 1, 0] / self.y_unit
        note(self.trace, k, examples, x, y, height, miss, self.derivatives[k], self.gradient[k])
        self.trace.keep(0, self.weights[w])
        self.trace.keep(1, self.gradient)

    def review(self, w: int) -> None:
        if self.restarts.calls_for_new_weights(w, self.loss[w], self.weights[w], self.optimiser):
            self.draw_weights(w)
        self.loss[w] = 0
        copy(self.earlier[0], self.shown)


def _unit(values: Array) -> float:
    """Numbers that are far from 1 in size are measured against the largest, so that one rate suits any data."""
    largest = float(np.abs(values).max())
    return 1.0 if 0.25 <= largest <= 1.5 or largest < 1e-30 else largest


class CurveFitter(Predictor):
    """A subclass gives the family of curves, and names its weights."""

    data_needs = (ONE_TO_ONE,)
    advice = "Try a lower learning rate."

    optimiser = settings.optimiser()
    learning_rate = settings.learning_rate(0.1)
    momentum = settings.momentum(0)
    batch_size = settings.batch_size(512)
    restarts = settings.restarts()
    patience = settings.patience(10)

    def curve(self) -> Kernel:
        raise NotImplementedError

    def weight_names(self) -> list[str]:
        raise NotImplementedError

    def batch_rows(self) -> int:
        return self.batch_size

    def build(self, store: Store, data: Data, examples: Examples) -> Descent:
        curve = self.curve()
        return Descent(
            examples,
            curve,
            make_optimiser(store, curve.size, self.optimiser, self.learning_rate, self.momentum),
            make_restarts(store, curve.size, self.restarts, self.patience),
            _unit(data.inputs[: data.training]),
            _unit(data.targets[: data.training]),
            store.streams(),
            store.array("weights", F, after=(curve.size,), limit=LARGEST_WEIGHT),
            derivatives=store.scratch((curve.size,)),
            gradient=store.scratch((curve.size,), F),
            loss=store.array("loss"),
            earlier=store.array("earlier", F, after=(curve.size,)),
            shown=store.watched(*(f"weight.{k}" for k in range(curve.size))),
            trace=store.trace(
                "batch", "weight# examples# x y height miss derivative gradient", "weights gradients", curve.size
            ),
        )

    def outputs(self, kernel: Descent, inputs: Array) -> Array:
        return kernel.y_unit * kernel.curve.height(kernel.weights[0], inputs.astype(float) / kernel.x_unit)

    def views(self, kernel: Descent, data: Data) -> list[View]:
        x = data.inputs[: data.training, 0].astype(float) / kernel.x_unit
        y = data.targets[: data.training, 0].astype(float) / kernel.y_unit
        names, units = self.weight_names(), (kernel.x_unit, kernel.y_unit)
        surface = [loss_surface(kernel.curve, x, y, names)] if kernel.curve.size == 2 else []
        return [*surface, weight_listing(kernel.curve, kernel.weights[0], x, y, names, units)]

    def explain(self, kernel: Descent, data: Data, traced: Traced) -> Explanation:
        notes, names = traced["batch"], self.weight_names()
        if notes:
            scaled = " x and y are shares of their largest values." * ((kernel.x_unit, kernel.y_unit) != (1, 1))
            yield Sentence(
                f"It learned from a batch of {notes.examples}. The numbers are those of the last point, "
                f"and of the steepest weight, {names[notes.weight]}.{scaled}"
            )
            own = notes.miss * notes.derivative / notes.examples
            notes = notes.also(others=notes.gradient - own, **{f"w{k}": w for k, w in enumerate(notes.weights)})
        yield Equation("The curve gives a height at each x.", f"`height:f(x)` = {kernel.curve.latex()}", notes)
        yield Equation("It misses the point by", "`miss:e` = `height:f(x)` - `y`", notes)
        yield Equation(
            "A weight's gradient is the mean of each miss times the weight's effect on the height.",
            r"`gradient:g` = \frac{`miss:e` * `derivative:(\partial f / \partial w)`}{`examples:n`}"
            r" + `others:\text{(the rest of the batch)}`",
            notes,
        )
        yield from explain_step(kernel.optimiser, traced)
        if notes:
            yield by_action(names, notes.weight, {"w before": notes.weights, "g": notes.gradients}, "Weight")


class StraightLine(CurveFitter):
    """A straight line, whose intercept and slope step down the gradient of the squared error."""

    id = "line"
    title = "Straight line"

    def curve(self) -> Powers:
        return Powers(2)

    def weight_names(self) -> list[str]:
        return ["Intercept", "Slope"]


class Polynomial(CurveFitter):
    """A sum of powers of x, whose weights step down the gradient of the squared error."""

    id = "polynomial"
    title = "Polynomial"

    momentum = settings.momentum(0.9)
    degree = Integer(3, 0, 9, label="Degree", live=False, help="The highest power of x.")

    def curve(self) -> Powers:
        return Powers(self.degree + 1)

    def weight_names(self) -> list[str]:
        return ["Constant", "x", *(f"x{power}" for power in "²³⁴⁵⁶⁷⁸⁹")][: self.degree + 1]


class RippledLine(CurveFitter):
    """A line with ripples, to slide and tilt. Its loss has a valley wherever its ripples match those of the points."""

    id = "rippled-line"
    title = "Rippled line"

    def curve(self) -> Ripples:
        return Ripples(2)

    def weight_names(self) -> list[str]:
        return ["Shift", "Slope"]
