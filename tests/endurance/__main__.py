"""python -m tests.endurance [--actions 10000] [--seed 0] [--log endurance.log]"""

import argparse
import faulthandler
import gc
import os
import sys
import tempfile
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import psutil
from PySide6.QtCore import QEvent

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from tests.endurance.driver import Driver
from tests.endurance.harness import few_compiles
from workbench.gui.app import Application

ROUND = 500


def main():
    parser = argparse.ArgumentParser(description=f"Use the window at random, in rounds of {ROUND} actions.")
    parser.add_argument("--actions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help="of the first round; each further round takes the next")
    parser.add_argument("--log", type=Path, default=Path(tempfile.gettempdir(), "endurance.log"))
    options = parser.parse_args()
    faulthandler.enable()
    warnings.filterwarnings("ignore", "overflow encountered in scalar", module="workbench.core.numerics.chance")
    Application().setQuitOnLastWindowClosed(False)
    faults, done = 0, Counter()
    with few_compiles(), options.log.open("w", encoding="utf-8", buffering=1) as log:
        for seed, first in enumerate(range(0, options.actions, ROUND), options.seed):
            with tempfile.TemporaryDirectory() as folder:
                driver = Driver(seed, Path(folder), partial(print, file=log))
                found = driver.perform(min(ROUND, options.actions - first))
            faults, done = faults + len(found), done + driver.done
            Application.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # No event loop runs here to do so.
            gc.collect()
            held = psutil.Process().memory_info().rss / 1e6
            print(
                *found,
                f"Round {seed}: {driver.number} actions, {len(found)} faults, {held:,.0f} MB held",
                sep="\n",
                flush=True,
            )
    print(", ".join(f"{name} {count:,}" for name, count in done.most_common()))
    print(f"{options.actions:,} actions, {faults} faults. Each deed is in {options.log}.")
    return int(faults > 0)


sys.exit(main())
