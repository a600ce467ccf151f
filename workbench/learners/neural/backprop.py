"""Backpropagation (Rumelhart, Hinton and Williams 1986)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled, not_inlined
from workbench.core.contracts.examples import TEST, TRAINING, Data, Examples
from workbench.core.models import Predictor
from workbench.core.numerics.vectors import F, as_table, copy
from workbench.core.parameters import Choice, Integers
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import Curves, View
from workbench.learners.neural import descent_settings as settings
from workbench.learners.neural.error_measures import MEASURES, compare, distance, squash
from workbench.learners.neural.net import ACTIVATIONS, LARGEST_WEIGHT, Net, make_net, respond
from workbench.learners.neural.net_views import net_views
from workbench.learners.neural.optimiser import Optimiser, make_optimiser
from workbench.learners.neural.restarts import Restarts, make_restarts
from workbench.learners.neural.spotlight import (
    Spotlight,
    explain_gradient,
    explain_passing_back,
    explain_step,
    make_spotlight,
)
from workbench.learners.neural.tables import take_rows


@compiled
class Training(NamedTuple):
    examples: Examples
    net: Net
    optimiser: Optimiser
    restarts: Restarts
    measure: int
    classes: bool
    centre: Array
    """For numbers, the net learns (target − centre) / spread, so that one learning rate suits any units."""
    spread: Array
    streams: Array
    weights: Array
    """Replicate × weight."""
    gradient: Array
    wanted: Array
    answers: Array
    """Those of `examples`, flattened like `wanted`."""
    error_sums: Array
    """Replicate × training or test, so far in this epoch."""
    rows: Array
    """How many examples there are of each kind."""
    losses: Array
    spotlight: Spotlight
    trace: Trace

    def start(self) -> None:
        self.restarts.start()
        for w in range(len(self.weights)):
            self.net.randomise(self.weights[w], self.streams, w)

    def train(self, w: int, rows: Array) -> None:
        self.error_sums[w, TRAINING] += self.answer(w, rows)
        self.net.backward(self.weights[w], self.gradient, len(rows))
        self.spotlight.shine(w, self.net, self.weights[w], self.gradient, len(rows))
        if self.trace.follows(w):
            note(self.trace, rows[0])
            self.trace.keep(0, self.wanted)
        self.optimiser.descend(w, self.weights[w], self.gradient)

    def predict(self, w: int, rows: Array) -> None:
        self.error_sums[w, TEST] += self.answer(w, rows)

    @not_inlined
    def answer(self, w: int, rows: Array) -> float:
        """Put the net's answers in `examples`, and return their total error."""
        net, n, inputs, targets = self.net, len(rows), self.examples.inputs, self.examples.targets
        outputs = targets.shape[1]
        take_rows(inputs, rows, as_table(net.signals[0], n, inputs.shape[1]))
        take_rows(targets, rows, as_table(self.wanted, n, outputs))
        net.forward(self.weights[w], n)
        y = net.signals[-1, : n * outputs]
        if not self.classes:
            for k in range(n):
                for o in range(outputs):
                    self.examples.answers[k, o] = self.centre[o] + self.spread[o] * y[k * outputs + o]
                    self.wanted[k * outputs + o] = (targets[rows[k], o] - self.centre[o]) / self.spread[o]
            return distance(self.measure, y, self.wanted, net.errors[-1], n)
        squash(self.measure, y, outputs)
        copy(y, self.answers)
        return compare(self.measure, y, self.wanted, net.errors[-1], n)

    def review(self, w: int) -> None:
        loss = self.error_sums[w, TRAINING] / self.rows[TRAINING]
        if self.restarts.calls_for_new_weights(w, loss, self.weights[w], self.optimiser):
            self.net.randomise(self.weights[w], self.streams, w)
        for split in range(2):
            self.losses[split, w] = self.error_sums[w, split] / self.rows[split]
            self.error_sums[w, split] = 0


class Backprop(Predictor):
    """A layered net that learns from its errors, by passing their gradient back through the layers."""

    id = "backprop"
    title = "Backpropagation"
    advice = "Try a lower learning rate, less momentum or fewer layers."

    hidden = Integers(
        [16], 1, 1024, 12, label="Hidden layers", live=False, help="The units in each hidden layer. It may be empty."
    )
    activation = Choice("tanh", ACTIVATIONS, label="Activation", help="What a hidden unit does with its weighted sum.")
    error = Choice(
        "cross-entropy",
        MEASURES,
        label="Error measure",
        help="What training makes small. For classes, cross-entropy has softmax outputs and the others sigmoid ones. "
        "Numbers have linear outputs, and there cross-entropy is the squared error.",
    )
    optimiser = settings.optimiser()
    learning_rate = settings.learning_rate(0.05)
    momentum = settings.momentum(0.9)
    batch_size = settings.batch_size(32)
    restarts = settings.restarts()
    patience = settings.patience(50)

    def batch_rows(self) -> int:
        return self.batch_size

    def build(self, store: Store, data: Data, examples: Examples) -> Training:
        rows, outputs = examples.answers.shape
        net = make_net(store, [data.inputs.shape[1], *self.hidden, outputs], self.activation, rows)
        size = int(net.starts[-1])
        optimiser = make_optimiser(store, size, self.optimiser, self.learning_rate, self.momentum)
        return Training(
            examples,
            net,
            optimiser,
            make_restarts(store, size, self.restarts, self.patience),
            MEASURES.index(self.error),
            data.classes,
            *data.target_scale(),
            store.streams(),
            store.array("weights", F, after=(size,), limit=LARGEST_WEIGHT),
            gradient=store.scratch((size,), F),
            wanted=store.scratch((rows * outputs,), F),
            answers=examples.answers.reshape(-1),
            error_sums=store.array("error_sums", after=(2,)),
            rows=np.array([data.training, len(data.inputs) - data.training], np.float64),
            losses=store.series("loss.train", "loss.test"),
            spotlight=make_spotlight(store, net, optimiser),
            trace=store.trace("example", "row#", "targets", outputs),
        )

    def outputs(self, kernel: Training, inputs: Array) -> Array:
        sums = respond(kernel.net, kernel.weights[0], inputs)
        if not kernel.classes:
            return kernel.centre + kernel.spread * sums
        squash(kernel.measure, sums.reshape(-1), sums.shape[1])
        return sums

    def views(self, kernel: Training, data: Data) -> list[View]:
        loss = Curves("Loss", data.lines("loss"), "Mean of the error measure", rank=2 if data.classes else 4)
        return [loss, *net_views(kernel.net, kernel.weights[0], data.input_names, data.output_names, data.picture)]

    def explain(self, kernel: Training, data: Data, traced: Traced) -> Explanation:
        notes = traced["gradient"].also(**traced["example"])
        notes = notes and notes.at(notes.output, answer="outputs", target="targets")
        if notes:
            units = "" if data.classes else " Answers are in standard deviations from the mean."
            yield Sentence(
                f"It learned from a batch of {notes.examples}, whose first was training row {notes.row + 1}.{units}"
            )
        miss = "`answer:y` - `target:t`"
        error = rf"\mathrm{{sign}}({miss})" if self.error == "absolute" else f"({miss})"
        squashed = " * `answer` * (1 - `answer`)" * (data.classes and self.error != "cross-entropy")
        yield Equation(
            "An output's error comes from how far its answer missed, shared among the n examples.",
            rf"`delta:\delta_o` = \frac{{1}}{{`examples:n`}} * {error}{squashed}",
            notes,
        )
        yield from explain_passing_back(kernel.net, notes)
        yield from explain_gradient(kernel.net, notes, f"the output for {data.output_names[notes.get('output', 0)]}")
        yield from explain_step(kernel.optimiser, traced)
