"""Times a fit of three parameters to 50 simulated pairs of 70 rounds: `python tests/benchmarks/fit.py`.

The time is that of the whole command, with its start-up, its intervals and its ranking. The goal is 5 s.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import workbench

PAIRS, ROUNDS, GOAL = 50, 70, 5
PAYOFFS = [[[12, 2], [11, 10]], [[3, 16], [14, 14]]]
TRUTH = {"learners.0.recency": 0.15, "learners.0.experimentation": 0.05, "learners.0.initial_strength": 2}


def write_files(folder):
    game = folder / "game.toml"
    game.write_text(
        f'[environment]\ntype = "matrix-game"\npayoffs = {PAYOFFS}\n[[learners]]\ntype = "roth-erev"\nseats = 2'
    )
    series = workbench.run(game, set=TRUTH, steps=ROUNDS, replicates=PAIRS).series
    rows = [(p, t + 1, series["share.0.1"][p, t], series["share.1.1"][p, t]) for p, t in np.ndindex(PAIRS, ROUNDS)]
    np.savetxt(folder / "people.csv", rows, "%d", ",", header="pair,round,action.0,action.1", comments="")


def main():
    command = [sys.executable, "-m", "workbench", "fit", "game.toml", "--data", "people.csv", "--json"]
    command += [f"--free={path}" for path in TRUTH]
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder))
        for run in "first run, which may compile", "second run", "third run":
            began = time.perf_counter()
            found = json.loads(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)
            seconds = time.perf_counter() - began
            print(f"{run}: {seconds:.2f} s, {seconds / GOAL:.2f} of the goal")
    for path, each in found["parameters"].items():
        print(f"{path}: {each['value']:.3g} ({each['low']:.3g} to {each['high']:.3g}); truly {TRUTH[path]}")


if __name__ == "__main__":
    main()
