"""Compiles what a bundle ships as machine code, and leaves it in BUILD/kernels."""

import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from self_check import DEMO
from start import choose_processor

from workbench.core.experiment import Experiment
from workbench.engine.compiling import code_cache
from workbench.engine.compiling.precompile import single_runs
from workbench.engine.workers import cores
from workbench.files import gallery, warm_up


def prepare(experiment: Experiment) -> None:
    for run in single_runs(experiment):
        run.prepare()


def main(build: Path, quick: bool) -> None:
    choose_processor()
    os.environ["WORKBENCH_CACHE"] = str(build)
    code_cache.root().mkdir(exist_ok=True)
    for folder in code_cache.root().iterdir():
        os.utime(folder, (0, 0))  # Loading from a folder dates it, so what an earlier build left over will show.
    with ProcessPoolExecutor(cores(), get_context("spawn")) as pool:
        fits = [] if quick else [pool.submit(warm_up.compile_fits)]
        list(pool.map(prepare, [gallery.demo(DEMO)] if quick else warm_up.experiments()))
        for job in fits:
            job.result()
    for folder in code_cache.root().iterdir():
        if not folder.stat().st_mtime and not quick:
            shutil.rmtree(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--quick" in sys.argv)
