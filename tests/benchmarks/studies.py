"""How studies scale, on two idle cores. It takes about 90 seconds.

python tests/benchmarks/studies.py [machine] [replicates] [sweeps] [overhead] [memory]
python tests/benchmarks/studies.py full-memory      100,000 runs in place of 10,000, in about two minutes
"""

import compileall
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

import workbench

DEMO, REPEATS = "roth-erev-ochs", 3
RECENCY = "learners.0.recency"
COMMAND = [sys.executable, "-m", "workbench", "sweep"]


def fastest(work, repeats=REPEATS):
    """Seconds by the clock."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def verdict(met):
    return "meets its target" if met else "MISSES its target"


def two_against_one(name, work, repeats=REPEATS):
    one, two = (fastest(lambda workers=workers: work(workers), repeats) for workers in (1, 2))
    print(f"{name}: {one:.2f} s on one worker, {two:.2f} s on two; {one / two:.2f} times, {verdict(one / two >= 1.8)}")
    return one


def machine():
    """What two processes that share nothing gain here. Two threads of one core, as in many a cloud, fall far short."""
    script = f"import workbench; print(workbench.run('{DEMO}', steps=150_000, replicates=256, workers=1).seconds)"

    def seconds(count):
        started = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in range(count)]
        return max(float(each.communicate()[0]) for each in started)

    print(f"This machine: two separate runs at once go {2 * seconds(1) / seconds(2):.2f} times as fast as one")


def replicates():
    for demo, count, steps in (DEMO, 10_000, 10_000), ("cliff-q-learning", 1000, 50_000):
        workbench.run(demo, steps=1)
        two_against_one(
            f"{count:,} replicates of {demo}",
            lambda workers, d=demo, r=count, s=steps: workbench.run(d, steps=s, replicates=r, workers=workers),
        )


def sweeps():
    """The whole call is timed, with the workers' start and the estimate."""
    start = fastest(lambda: workbench.sweep(DEMO, {RECENCY: [0]}, steps=1, workers=1), 1)
    print(f"A sweep of one tiny run: {start:.2f} s")
    for name, count, steps, size in ("short", 6000, 100, 10), ("long", 120, 20_000, 500):
        seconds = two_against_one(
            f"A sweep of {count:,} {name} runs",
            lambda workers, n=count, s=steps, r=size: workbench.sweep(
                DEMO, {RECENCY: f"0..1:{n}"}, steps=s, replicates=r, workers=workers
            ),
            repeats=1,
        )
        print(f"  {(seconds - start) / count * 1e3:.2f} ms a run")


def overhead():
    """What one more replicate of one step costs: building, seeding, checking, recording, the digest and the summary."""
    few, many = 1000, 201_000
    small, large = (fastest(lambda r=r: workbench.run(DEMO, steps=1, replicates=r, workers=1)) for r in (few, many))
    each = (large - small) / (many - few) * 1e6
    print(f"A replicate's overhead: {each:.2f} µs, {verdict(each < 2)}")


def peak_memory(count):
    """In MB: of the command, which prints JSON and writes a project, and of its largest worker."""
    peaks = {}
    with tempfile.TemporaryDirectory() as folder:
        options = ["--vary", f"seed=1..{count}", "--steps", "10", "--replicates", "2", "--json"]
        line = [*COMMAND, DEMO, *options, "--out", Path(folder, "sweep.lwb")]
        with psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as command:
            while command.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    for process in command, *command.children():
                        peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss / 2**20)
                time.sleep(0.05)
    assert command.returncode == 0
    return peaks.pop(command.pid), max(peaks.values())


def memory(runs=10_000):
    few, many = peak_memory(1000), peak_memory(runs)
    for name, small, large in zip(("The command", "A worker"), few, many, strict=True):
        print(f"{name}: {small:.0f} MB for 1,000 runs, {large:.0f} MB for {runs:,}; {verdict(large < 1.05 * small)}")


if __name__ == "__main__":
    workbench.run(DEMO, replicates=2)
    compileall.compile_dir(Path(workbench.__file__).parent, quiet=1)  # As an installation has it.
    parts = {part.__name__: part for part in (machine, replicates, sweeps, overhead, memory)}
    for name in sys.argv[1:] or parts:
        memory(100_000) if name == "full-memory" else parts[name]()
