"""What a run's learner now answers for each row of its data set."""

from dataclasses import dataclass

from workbench.core.compiling import Array
from workbench.core.contracts.examples import Data
from workbench.core.errors import InputError
from workbench.engine.batch import Batch
from workbench.engine.loops.marking import MarkedLoop
from workbench.engine.run import Run


@dataclass(frozen=True)
class Predictions:
    data: Data
    outputs: Array
    """Row × output, in the order asked: chances of classes, or numbers in the targets' units."""

    def chosen(self) -> Array:
        """For classes, the number of each row's answer: the likeliest or, given costs, the cheapest."""
        return self.data.merits(self.outputs).argmax(axis=1)


def predictions(run: Run, inputs: Array | None = None) -> Predictions:
    """Those of the first replicate, for `inputs` or else for every row of the data. Nothing is compiled."""
    mirror = Batch(run.current)
    if not isinstance(mirror.loop, MarkedLoop):
        raise InputError("there are no predictions, because this experiment does not learn from a data set")
    if not run.done:
        raise InputError("there are no predictions yet; run the experiment first")
    mirror.restore(run.first_replicate())
    data = mirror.loop.data
    return Predictions(data, mirror.loop.answers(data.inputs if inputs is None else inputs))
