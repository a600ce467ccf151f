"""Follows one seat of a run's first replicate, so that its learner can explain its last update."""

from dataclasses import dataclass

from workbench.core.experiment import Experiment
from workbench.core.showing.explaining import Item, Traced
from workbench.core.showing.traces import NOWHERE, NamedTrace
from workbench.core.store import Store
from workbench.engine.batch import Batch
from workbench.engine.loops import Built

Watch = tuple[int, int]
"""A learner's number in the experiment, and one of its seats."""


@dataclass(frozen=True)
class Account:
    """A copy of a seat's traces."""

    watch: Watch
    experiment: Experiment
    """With the values under which the update ran, which an edit may since have changed."""
    built: Built
    traced: Traced

    def explanation(self) -> list[Item]:
        return list(self.built.learner.explain(self.built.kernel, self.built.setting, self.traced))


class Tracer:
    """It is off until it is given a seat to watch."""

    def __init__(self, watch: Watch | None = None) -> None:
        self.watch = watch
        self._store: Store | None = None
        self._traces: dict[str, NamedTrace] = {}
        self._source: tuple[Experiment, Built] | None = None
        self._earlier: Account | None = None

    def turn_to(self, watch: Watch | None) -> None:
        if watch != self.watch:
            self.clear()
            self.watch = watch

    def clear(self) -> None:
        """Forget all that was noted, as when the run has jumped to another moment."""
        for named in self._traces.values():
            named.trace.watched[0], named.trace.numbers[:] = NOWHERE, float("nan")
        self._store, self._traces, self._source, self._earlier = None, {}, None, None

    def follow(self, batch: Batch, experiment: Experiment) -> None:
        """Call this before a batch works. Each build has new traces, so the last account stands until they fill."""
        if self.watch is None or batch.replicates.start or batch.store is self._store:
            return
        (entry, seat), self._earlier, self._store = self.watch, self.account(), batch.store
        built, prefix = batch.loop.learners.get(entry), f"learners.{entry}."
        known = built and seat < (len(built.setting.offers) if built.seat_name else 1)
        self._source = (experiment, built) if built and known else None
        own = batch.store.traces.items() if known else ()
        self._traces = {name.removeprefix(prefix): named for name, named in own if name.startswith(prefix)}
        for named in self._traces.values():
            named.trace.watched[0] = (named.serving[seat] if named.serving else seat) * len(batch.replicates)

    def account(self) -> Account | None:
        notes = {name: read for name, named in self._traces.items() if (read := named.read())}
        if notes and self.watch and self._source:
            return Account(self.watch, *self._source, Traced(self.watch[1], notes))
        return self._earlier
