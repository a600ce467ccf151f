"""Short ways to set up and look into runs."""

from workbench.core.experiment import Experiment
from workbench.engine.batch import Batch
from workbench.engine.run import Run


def experiment(environment, *learners, **settings):
    """A model is its id, or a dict with its `type` and parameters."""
    environment, *learners = ({"type": each} if isinstance(each, str) else each for each in (environment, *learners))
    return Experiment.read({"environment": environment, "learners": learners, **settings})


def played(setup, steps, *, compiled=False, **options):
    """A run after some steps. Plain Python is the default, because each new line-up takes seconds to compile."""
    run = Run(setup, compiled=compiled, **options)
    run.advance_to(steps)
    return run


def series(run, name):
    """Replicate × recorded step."""
    return run.recording.series(name).T


def started(setup):
    """The kernel of one replicate's loop, at its start, to be driven by hand in plain Python."""
    batch = Batch(setup)
    batch.restore(played(setup.changed({"replicates": 1}), 0).state())
    return batch.loop.kernel
