"""A worker process. It takes tasks on its standard input, and ends when that closes, as when its parent dies."""

import logging
import os
import pickle
import queue
import threading
from typing import Any

from workbench.engine.start_up import for_good


def _listen(tasks: "queue.SimpleQueue[Any]", source: int) -> None:
    try:
        with open(source, "rb") as pipe:
            while True:
                tasks.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _work() -> None:
    logging.disable(logging.WARNING)  # The parent says what there is to say of plug-ins, once.
    source, answers = os.dup(0), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1:  # A plug-in that prints must not write among the answers.
        os.dup2(nowhere, stream)

    def answer(value: object) -> None:
        pickle.dump(value, answers)
        answers.flush()

    tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(tasks, source), daemon=True).start()
    with for_good():
        from workbench.engine import run  # noqa: F401
        from workbench.engine.compiling import compiler

        compiler.load_numba()
    grid = None
    try:
        while True:
            function, new_grid, arguments = tasks.get()
            grid = new_grid or grid
            answer(function(grid, *arguments))
    except BrokenPipeError:
        os._exit(0)


if __name__ == "__main__":
    _work()
