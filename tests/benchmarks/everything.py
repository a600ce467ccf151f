"""Times what the ten workloads leave out, and prints Markdown that ends with the worst gaps.

python tests/benchmarks/everything.py [gallery] [shapes] [python] [commands] [window]

It needs an idle machine. The first run fills the cache of machine code, so take the second, which lasts under three
minutes. Runs are timed in processor seconds on one worker, and jobs by the clock.
"""

import argparse
import compileall
import tempfile
from contextlib import chdir
from pathlib import Path

import jobs
import sizes

import workbench

PARTS = {
    "gallery": sizes.gallery_table,
    "shapes": sizes.shapes_table,
    "python": jobs.python_table,
    "commands": jobs.commands_table,
    "window": jobs.window_table,
}
WORST = 12


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help="by default all")
    chosen = [PARTS[name] for name in parser.parse_args().parts or PARTS]
    compileall.compile_dir(Path(workbench.__file__).parent, quiet=1)  # As an installation has it.
    gaps = []
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for part in chosen:
            for cells in part(gaps):
                print(cells if isinstance(cells, str) else f"| {' | '.join(cells)} |", flush=True)
    print("\n## The worst gaps\n\nA gap is a time over what is due: its goal, or time in proportion to the work.\n")
    print("| Gap | What |\n|---|---|")
    for gap, what in sorted(gaps, reverse=True)[:WORST]:
        print(f"| × {gap:.2f} | {what} |")


if __name__ == "__main__":
    main()
