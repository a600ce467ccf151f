"""Runs a fit for the window, in a process of its own, which may compile and can be stopped at any moment.

The window writes the experiment to its standard input, and reads a line of JSON for each piece of news.
"""

import json
import pickle
import sys
from contextlib import redirect_stdout
from typing import Any

from workbench.core.errors import InputError
from workbench.engine.start_up import for_good


def _work() -> None:
    with for_good():
        from workbench.engine.fitting.calibration import Calibration

    news = sys.stdout

    def tell(**message: Any) -> None:
        print(json.dumps(message), file=news, flush=True)

    try:
        with redirect_stdout(sys.stderr):  # A plug-in may print.
            calibration = Calibration(pickle.load(sys.stdin.buffer))
            for found in calibration.stages(lambda doing, share: tell(doing=doing, share=share)):
                tell(found=found.plain())
        tell(ended="")
    except InputError as error:
        tell(ended=str(error))


if __name__ == "__main__":
    _work()
