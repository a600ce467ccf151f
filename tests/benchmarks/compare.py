"""Times each workload beside its fastest peer, on one core, with recording on and compiling left out.

python tests/benchmarks/compare.py [NAME]...

The peers are installed once, into build/peers. It exits with 1 if a workload does not learn.
"""

import os
import statistics
import subprocess
import sys
import time
import venv
from pathlib import Path

import numpy as np

from workbench.files.sources import plan

HERE = Path(__file__).parent
PEERS = HERE.parents[1] / "build/peers"
PACKAGES = "jax==0.10.2 gymnax==1.1.0 optax==0.2.9 scikit-learn==1.9.1 pyoperon==0.6.2 xcsf==1.5.0"
ROUNDS = 3


def ends(series, low=-np.inf, high=np.inf):
    def check(run):
        mean = run.recording.summary()[series]["mean"]
        return low < mean < high, f"`{series}` {mean:.3g}"

    return check


def repeats_wins(run):
    """In pennies every share stays at a half, so learning shows only in repeating what has just paid."""
    row, column = (run.recording.values()[:, run.recording.names.index(f"share.{k}.0")] for k in (0, 1))
    won, stayed = (row == column)[:-1], row[1:] == row[:-1]
    lift = stayed[won].mean() - stayed[~won].mean()
    return lift > 0.02, f"repeats a win {lift:.3f} more often than a loss"


# The unit, how many of them one replicate does in a step, the peer, and a check of the last tenth of the run.
# Each comment gives what an agent gets without learning.
WORKLOADS = {
    "rotherev": ("rounds", 1, "JAX", repeats_wins),  # 0
    "ga": ("individuals", 200, "JAX", ends("fitness.mean", 90)),  # 50
    "ipd": ("moves", 190 * 151, "JAX", ends("share.0.0", high=0.25)),  # 0.5
    "mlp": ("examples", 1797, "JAX", ends("accuracy.train", 0.97)),  # 0.1
    "qlearning": ("steps", 1, "JAX", ends("return", -75)),  # below −1,000
    "bandit": ("pulls", 1, "JAX", ends("reward", 1.2)),  # 0
    "dqn": ("steps", 1, "JAX", ends("return", 60)),  # 22
    "a2c": ("steps", 1, "JAX", ends("return", 60)),  # 22
    "gp": ("trees", 500, "Operon", ends("error.test", high=0.1)),  # 1.09 for the best constant
    "xcs": ("trials", 1000, "XCSF", ends("accuracy.train", 0.9)),  # 0.5
}


def peers_python():
    python = PEERS / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (stamp := PEERS / "installed.txt").exists() or stamp.read_text() != PACKAGES:
        venv.create(PEERS, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES.split()], check=True)
        stamp.write_text(PACKAGES)
    return python


def ours(name):
    """The second of two runs, as for JAX: its rate, and the run."""
    once(name)
    return once(name)


def once(name):
    job = plan(HERE / f"workloads/{name}.toml", None, {})
    job.run.workers = 1
    job.run.prepare()
    began = time.perf_counter()
    job.run.advance_to(job.final)
    seconds = time.perf_counter() - began
    assert not job.run.diverged
    return WORKLOADS[name][1] * job.final * job.run.experiment.replicates / seconds, job.run


def compare(name, python):
    """A row of the table, and whether the workload learns."""
    unit, _, peer, check = WORKLOADS[name]
    learns, evidence = check(once(name)[1])
    pairs = [(ours(name)[0], float(subprocess.check_output([python, HERE / "peers.py", name]))) for _ in range(ROUNDS)]
    own, theirs = (float(f"{statistics.median(rates):.3g}") for rates in zip(*pairs, strict=True))
    ratios = [a / b for a, b in pairs]
    spread = f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
    verdict = evidence if learns else f"NO: {evidence}"
    return f"| `{name}` | {unit} | {own:,.0f} | {peer} | {theirs:,.0f} | {spread} | {verdict} |", learns


def main(names):
    python = peers_python()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("| Workload | Unit | Ours a second | Peer | Peer a second | Ratio (lowest to highest) | Learns |")
    print("|---" * 7 + "|")
    all_learn = True
    for name in names or WORKLOADS:
        row, learns = compare(name, python)
        print(row, flush=True)
        all_learn &= learns
    return 0 if all_learn else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
