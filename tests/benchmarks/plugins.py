"""The speed of the manual's learner as a plug-in, over its speed as a built-in model, which checks nothing."""

import time

from tests.plugin_support import PLAIN_SATISFICER, SATISFICER
from tests.support import experiment
from workbench.core import catalogue
from workbench.engine.run import Run


def rate(text, module, replicates, steps):
    exec(text, cell := {"__name__": module})
    if module == "__main__":
        catalogue.register(cell["Satisficer"])
    else:
        catalogue._added.registered["satisficer"] = cell["Satisficer"]
    learner = {"type": "satisficer", "seats": 2, "aspiration": 2}
    run = Run(experiment("matrix-game", learner, replicates=replicates), workers=1)
    run.advance_to(50)
    began = time.process_time()
    run.advance_to(50 + steps)
    return steps * replicates / (time.process_time() - began)


if __name__ == "__main__":
    for replicates, steps in (1, 1_000_000), (1000, 2000):
        own = rate(SATISFICER, "workbench.learners.fixed", replicates, steps)
        checked = rate(SATISFICER, "__main__", replicates, steps)
        plain = rate(PLAIN_SATISFICER, "__main__", replicates, steps // 50)
        print(
            f"{replicates:,} replicates: compiled {checked / own:.2f}, plain {plain / own:.4f} of {own:,.0f} a second"
        )
