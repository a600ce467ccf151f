"""Passes over data: a step trains on every training row in a new order, then answers every test row.

A training row is marked just before the learner learns from it.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.examples import TEST, TRAINING, DataNeed, Examples
from workbench.core.experiment import Entry
from workbench.core.models import DataSet, Predictor
from workbench.core.numerics.chance import shuffle
from workbench.core.store import Store
from workbench.core.views import View
from workbench.engine.loops import Built, Join, Loop
from workbench.engine.loops.marking import MarkedLoop, make_marker
from workbench.engine.loops.marking_views import marking_views


@compiled
class Passes(NamedTuple):
    learner: Kernel
    marker: Kernel
    streams: Array
    order: Array
    """Replicate × row: the training rows, shuffled, then the test rows."""
    training: int
    batch: int
    training_parts: int
    parts: int

    def start(self) -> None:
        for w in range(self.order.shape[0]):
            for row in range(self.order.shape[1]):
                self.order[w, row] = row
        self.learner.start()

    def work(self, part: int) -> None:
        for w in range(len(self.order)):
            training, test = self.order[w, : self.training], self.order[w, self.training :]
            if part == 0:
                shuffle(self.streams, w, training)
            if part < self.training_parts:
                rows, split = training[part * self.batch : (part + 1) * self.batch], TRAINING
                self.learner.train(w, rows)
            else:
                first = (part - self.training_parts) * self.batch
                rows, split = test[first : first + self.batch], TEST
                self.learner.predict(w, rows)
            self.marker.mark(w, split, rows)
            if part == self.parts - 1:
                self.learner.review(w)
                self.marker.review(w)


def passes(store: Store, data_set: DataSet, learners: Sequence[Predictor], entries: Sequence[Entry]) -> Loop:
    data, predictor = data_set.data(), learners[0]
    rows, batch = len(data.inputs), min(predictor.batch_rows(), data.training)
    examples = Examples(data.inputs, data.targets, store.scratch((batch, data.targets.shape[1]), np.float32))
    marker = make_marker(store.within("environment"), data, examples)
    learner = predictor.build(store.within("learners.0"), data, examples)
    training_parts = -(-data.training // batch)
    parts = training_parts + -(-(rows - data.training) // batch)
    order = store.array("order", np.uint32, after=(rows,), below=rows)

    outputs = partial(predictor.outputs, learner)

    def views() -> list[View]:
        return [*marking_views(marker, data, outputs), *predictor.views(learner, data)]

    kernel = Passes(learner, marker, store.streams(), order, data.training, batch, training_parts, parts)
    return MarkedLoop(
        kernel, parts, "Epoch", "batch", views, data, outputs, learners={0: Built(predictor, learner, data)}
    )


def unmet_in_data(predictor: Predictor, data_set: DataSet) -> str:
    needs: Sequence[DataNeed] = getattr(predictor, "data_needs", ())
    return next((need.what for need in needs if not need.met(data_set.data())), "")


JOINS = [Join(Predictor, DataSet, "examples with known answers", passes, unmet_in_data)]
