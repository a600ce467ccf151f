"""The cache of machine code, and the parts of numba that are not public."""

import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

from tests.support import experiment, played
from workbench.core.compiling import compiled
from workbench.core.numerics.vectors import either
from workbench.engine.compiling.compiler import key_of, machine_code
from workbench.engine.compiling.packing import layout, pack
from workbench.engine.run import Run

RULE = """
from typing import NamedTuple
from workbench.core.compiling import compiled

@compiled
class Rule(NamedTuple):
    x: float

    def answer(self):
        return self.x * {factor}
"""
PROGRAM = """
from rule import Rule
from workbench.engine.compiling import compiler, packing

def ask(rule):
    return rule.answer()

print(compiler.is_ready(ask, Rule(2.0)), compiler.machine_code(ask, Rule(2.0))(packing.pack(Rule(2.0))))
"""


@compiled
class Inner(NamedTuple):
    table: np.ndarray
    on: bool

    def pick(self, row):
        return self.table[row, 1] if self.on else np.float32(-1)


@compiled
class Outer(NamedTuple):
    scale: float
    inner: Inner
    row: int

    def pick(self):
        return self.scale * self.inner.pick(self.row)


def pick(outer):
    return outer.pick()


def test_compiled_code_reads_every_kind_of_field_and_checks_bounds_under_test():
    outer = Outer(0.5, Inner(np.arange(6, dtype=np.float32).reshape(2, 3), True), 1)
    code = machine_code(pick, outer)
    assert code(pack(outer)) == 2
    assert code(pack(outer._replace(inner=outer.inner._replace(on=False)))) == -0.5
    with pytest.raises(IndexError):
        code(pack(outer._replace(row=2)))


def test_an_array_with_gaps_is_refused():
    with pytest.raises(TypeError, match="contiguous"):
        layout(Inner(np.zeros((4, 4))[:, ::2], True))


def test_no_number_and_no_mixture_of_known_learners_needs_new_code():
    def mixture(*kinds, **settings):
        learners = [{"type": kind, "seats": seats, "role": k % 2} for k, (kind, seats) in enumerate(kinds)]
        return experiment("matrix-game", *learners, **settings)

    Run(mixture(("roth-erev", 1), ("joss", 1))).prepare()
    other = mixture(("pavlov", 40), ("roth-erev", 9), ("roth-erev", 5), ("joss", 2), replicates=3)
    assert Run(other).is_ready()
    assert played(other, 20, compiled=True).digest() == played(other, 20).digest()


def test_an_error_in_a_linked_player_comes_back():
    run = played(experiment("matrix-game", "roth-erev", "joss"), 1, compiled=True)
    state = run.state()
    state["learners.1.mood"][:] = 200
    run.restore(1, state)
    with pytest.raises(IndexError):
        run.advance(1)


def test_the_cache_misses_after_an_edit_in_another_file_and_survives_damage(tmp_path):
    def answer(factor, cache=tmp_path / "cache"):
        (tmp_path / "rule.py").write_text(RULE.format(factor=factor))
        command = [sys.executable, "-B", tmp_path / "program.py"]
        done = subprocess.run(command, env=os.environ | {"WORKBENCH_CACHE": str(cache)}, capture_output=True, text=True)
        assert not done.stderr
        return done.stdout.strip()

    (tmp_path / "program.py").write_text(PROGRAM)
    assert [answer(3), answer(3), answer(5)] == ["False 6.0", "True 6.0", "False 10.0"]
    files = list((tmp_path / "cache").rglob("code.bin"))
    assert len(files) == 2
    for file in files:
        file.write_bytes(file.read_bytes()[:-9] + bytes(9))
    assert answer(5).endswith("10.0")
    assert answer(5, cache=tmp_path / "program.py" / "no folder") == "False 10.0"


def test_shipped_code_serves_from_any_folder_but_only_the_processor_that_it_is_for(tmp_path):
    def answer(folder, program, cache, processor="generic"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "program.py").write_text(program)
        setting = {"WORKBENCH_CACHE": str(cache), "NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ""}
        command = [sys.executable, tmp_path / folder / "program.py"]
        return subprocess.check_output(command, env=os.environ | setting, text=True).split()

    program = """
from workbench.engine.compiling import compiler
from workbench.engine.course import helpers
piece = list(helpers())[0]
print(compiler.is_ready(*piece))
"""
    load = "compiler.machine_code(*piece)\nimport sys\nprint('workbench.engine.compiling.bridge' in sys.modules)\n"
    ship = "import pathlib, workbench.engine.compiling.code_cache as c\n"
    ship += f"c.SHIPPED = pathlib.Path({str(tmp_path / 'kernels')!r})"
    assert answer("builder", program + load, tmp_path) == ["False", "True"]
    assert answer("student", ship + program + load, tmp_path / "own") == ["True", "False"]
    assert answer("another", ship + program, tmp_path / "own", processor="another") == ["False"]
    assert not (tmp_path / "own").exists()


def move_about(table, flags, row):
    table[row, -1] = table[-1, np.uint8(0)] / 2
    flags[row] = table[row, 2] > 0
    return either(flags[row], table[0, 1], 0.5)


def test_numbers_are_read_and_written_as_numpy_does():
    def played_by(function):
        table, flags = np.arange(9, dtype=np.int16).reshape(3, 3) + 1, np.zeros(3, bool)
        return function(table, flags, -2), table.tolist(), flags.tolist()

    code = machine_code(move_about, np.zeros((1, 1), np.int16), np.zeros(1, bool), 0)
    assert played_by(code) == played_by(move_about) == (2, [[1, 2, 3], [4, 5, 3], [7, 8, 9]], [False, True, False])


def test_a_heavy_learner_has_the_same_machine_code_in_every_world():
    cart, car = (Run(experiment(world, "dqn")).pieces()[:2] for world in ("cartpole", "mountain-car"))
    assert [key_of(*one) == key_of(*other) for one, other in zip(cart, car, strict=True)] == [False, True]


def test_processes_share_the_compiling_and_a_light_rule_then_loads_without_scipy(tmp_path):
    program = """
import sys, time
from workbench.engine.compiling.precompile import start_compiling
from workbench.engine.run import Run
from workbench.files import gallery
run = Run(demo := gallery.demo("bandit-testbed").variant())
print(any(run.pieces_ready()))
compilers = start_compiling([demo, demo])
while compilers.at_work():
    time.sleep(0.05)
compilers.end()
print(all(run.pieces_ready()))
run.advance_to(3)
print(run.step, "scipy.linalg" in sys.modules, "numba.np.linalg" in sys.modules)
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"WORKBENCH_CACHE": str(tmp_path)}
    )
    assert printed.split() == [b"False", b"True", b"3", b"False", b"False"]
