"""For `everything.py`: the gallery at its size and at ten times it, and shapes that nothing was tuned to."""

import math
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from workbench.core.parameters import Integer, Integers
from workbench.engine.run import Run
from workbench.engine.seating.reseating import with_values
from workbench.files import gallery
from workbench.files.experiment_file import read_experiment

STRETCH_SECONDS, START_SECONDS = 0.1, 0.5
WORKLOADS = Path(__file__).resolve().parent / "workloads"
SIZES = [
    *(f"environment.{name}" for name in ("agents", "sellers", "copies", "firms", "traders", "arms")),
    "learners.0.population",
    *(f"environment.{name}" for name in ("points", "films", "strings")),
]
"""A demo's size is the first of these that it has, or its populations, or else its first hidden layer."""
ROUND_ROBINS = "axelrod-coevolution", "invasion", "ga-versus-net"
"""Each member meets every other, so the work is the square of the size."""


def heading(title, *columns):
    return f"\n## {title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|"


class Stretch(NamedTuple):
    steps: float
    each: float
    """Processor seconds for a step."""
    building: float


def stretch(experiment, steps=None):
    """Over `steps`, or as many as fill a short time."""
    began = time.process_time()
    (run := Run(experiment, workers=1)).prepare()
    building = time.process_time() - began
    run.recording.reserve(math.ceil(steps or experiment.steps))  # What fresh memory costs varies too much.
    parts, began = math.ceil((steps or experiment.steps) * run.parts), time.process_time()
    while run.done < parts and not run.diverged and (steps or time.process_time() < began + STRETCH_SECONDS):
        run.advance_a_little(parts - run.done)
        run.finish_chunk()
    done = max(run.done, 1) / run.parts
    return Stretch(done, (time.process_time() - began) / done, building)


def growth(small, large):
    """How many times as long the larger takes over the same steps, and the seconds to build it."""
    found = stretch(large)
    return found.each / stretch(small, found.steps).each, found.building


def enlarged(demo):
    """The name of the demo's size, its factor, which is ten unless a limit stops it, and the larger demo."""
    if demo.learners[0].role is not None:
        return "seats", 10, demo.changed({f"learners.{k}.seats": 10 * e.seats for k, e in enumerate(demo.learners)})
    for path in [*SIZES, "learners.0.hidden"]:
        owner, _, name = path.rpartition(".")
        model = demo.models()[owner]
        if isinstance(model.parameters().get(name), Integer | Integers) and (old := model.values[name]):
            first, *rest = np.atleast_1d(old).tolist()
            new = min(10 * first, model.parameters()[name].high)
            values = {path: [new, *rest] if isinstance(old, list) else new}
            if model.id == "bertrand":  # Its table of starting values is for two firms.
                values["learners.0.start"] = None
            return name, new / first, demo.changed(with_values(demo, values))
    return None


def gallery_table(gaps):
    columns = (
        "Demo",
        "Its run, from its first steps",
        "Ten times the replicates",
        "Building those",
        "Its size",
        "Time at that size",
    )
    yield heading("The gallery", *columns)
    for name in gallery.ids():
        demo = gallery.demo(name).variant()
        seconds = stretch(demo).each * demo.steps
        more, building = growth(demo, demo.changed({"replicates": 10 * demo.replicates}))
        gaps.append((building / START_SECONDS, f"`{name}` takes {building:.2f} s to build ten times its replicates"))
        gaps.append((more / 10, f"`{name}` takes × {more:.1f} for ten times the replicates"))
        sized = ["-", "-"]
        if found := enlarged(demo):
            what, factor, large = found
            ratio, _ = growth(demo, large)
            work = factor**2 if name in ROUND_ROBINS else factor
            sized = [f"`{what}` × {factor:.2g}" + f", matches × {work:.0f}" * (work > factor), f"× {ratio:.1f}"]
            gaps.append((ratio / work, f"`{name}` takes {sized[1]} for {sized[0]}"))
        yield [f"`{name}`", f"{seconds:.3f} s", f"× {more:.1f}", f"{building:.3f} s", *sized]


def _game(actions):
    payoffs = np.random.default_rng(0).integers(0, 10, (actions, actions, 2)).tolist()
    return {"environment.preset": "own", "environment.payoffs": payoffs}


def _seats(count):
    return {"learners.0.seats": count // 2, "learners.1.seats": count // 2}


SHAPES = [
    # A source, its usual shape, another, and how many times the work that is.
    ("roth-erev-ochs", "3 actions, against 2", _game(2), _game(3), 1.5),
    ("roth-erev-ochs", "30 actions, against 2", _game(2), _game(30), 15),
    ("roth-erev-ochs", "201 replicates, against 200", {}, {"replicates": 201}, 1.005),
    ("roth-erev-ochs", "10,000 replicates, against 1,000", {"replicates": 1000}, {"replicates": 10_000}, 10),
    ("bandit-testbed", "3 arms, against 2", {"environment.arms": 2}, {"environment.arms": 3}, 1.5),
    ("bandit-testbed", "30 arms, against 10", {}, {"environment.arms": 30}, 3),
    ("bandit-explorers", "30 arms, against 5", {}, {"environment.arms": 30}, 6),
    ("pendulum", "21 actions, against 5", {}, {"environment.torques": 21}, 1.2),
    ("population", "1,000 seats, against 100", _seats(100), _seats(1000), 10),
    ("population", "10,000 seats, against 1,000", _seats(1000), _seats(10_000), 10),
    ("population", "30 actions at 1,000 seats, against 2", _game(2), _game(30), 15),
    ("vriend-individual", "1,000 firms, against 4", {}, {"environment.firms": 1000, "learners.0.seats": 1000}, 250),
    ("double-auction-gd", "1,000 traders, against 8", {}, {"environment.copies": 125, "learners.0.seats": 1000}, 125),
    ("onemax", "1,001 bits, against 1,024", {"environment.bits": 1024}, {"environment.bits": 1001}, 1),
    ("digits", "33 units, against 32", {}, {"learners.0.hidden": [33]}, 33 / 32),
    ("spirals", "17 and 13 units, against 16 and 16", {}, {"learners.0.hidden": [17, 13]}, 1),
    ("dqn", "67 and 61 units, against 64 and 64", {}, {"learners.0.hidden": [67, 61]}, 1),
    ("dqn", "batches of 50, against 64", {}, {"learners.0.batch_size": 50}, 50 / 64),
    ("cartpole-actor-critic", "50 and 50 units, against 64 and 64", {}, {"learners.0.hidden": [50, 50]}, 0.63),
]


def shapes_table(gaps):
    yield heading("Other shapes", "Source", "Shape", "Work", "Time")
    for name, what, usual, odd, work in SHAPES:
        source = gallery.demo(name) if name in gallery.ids() else read_experiment(WORKLOADS / f"{name}.toml")
        source = source.variant().changed({"steps": 10**9})
        ratio, _ = growth(source.changed(usual), source.changed(odd))
        gaps.append((ratio / work, f"`{name}` takes × {ratio:.3g} for {what}"))
        yield [f"`{name}`", what, f"× {work:.3g}", f"× {ratio:.3g}"]
    for name in "roth-erev-ochs", "algorithmic-collusion", "el-farol":
        source = gallery.demo(name).variant().changed({"steps": 10**9})
        steps, each, _ = stretch(source)
        ratio = 10 * stretch(source, 10 * steps).each / each
        gaps.append((ratio / 10, f"`{name}` takes × {ratio:.1f} for ten times the steps"))
        yield [f"`{name}`", f"{10 * steps:,.0f} steps, against {steps:,.0f}", "× 10", f"× {ratio:.3g}"]
