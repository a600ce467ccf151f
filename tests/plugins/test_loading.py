"""Where plug-ins come from, and what a broken one does."""

import json
import os
import re
import subprocess
import sys

import pytest

import workbench
from tests.plugin_support import DOORS, PAGE, PLAIN_SATISFICER, SATISFICER, line_of
from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.core.outside import plugins
from workbench.engine.seating.pairing import fits
from workbench.plugin import register

SEATED = {"learners.0.type": "satisficer"}


def distribution(folder, name, text):
    (about := folder / f"{name}-1.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[workbench.plugins]\n{name} = {name}\n")
    (folder / f"{name}.py").write_text(text)


def test_the_folder_the_variable_and_entry_points_are_read_but_never_the_working_folder(install, tmp_path, monkeypatch):
    def named(name):
        return SATISFICER.replace('"satisficer"', f'"{name}"')

    plugins.folder().mkdir()
    (plugins.folder() / "a.py").write_text(named("from-folder"), encoding="utf-8-sig")
    (tmp_path / "b é.py").write_text(named("from-variable"))
    distribution(tmp_path / "site", "installed_rule", named("from-package"))
    distribution(tmp_path / "download", "lurking_rule", named("from-download"))
    monkeypatch.chdir(tmp_path / "download")
    monkeypatch.setattr(sys, "path", ["", str(tmp_path / "download"), str(tmp_path / "site"), *sys.path])
    os.environ["WORKBENCH_PLUGINS"] = f"{os.pathsep}{tmp_path / 'b é.py'}{os.pathsep}"
    assert install() == []
    added = {name: catalogue.source(model) for name, model in catalogue.learners().items() if catalogue.source(model)}
    assert added == {"from-folder": "a.py", "from-variable": "b é.py", "from-package": "installed_rule"}
    assert "matrix-game" in fits(catalogue.learners()["from-folder"])


@pytest.mark.parametrize(
    ("right", "wrong", "place", "cause"),
    [
        ("def act(self):", "def act(self)", "def act", "SyntaxError"),
        ("needs = (CHOICE,)", "needs = (CHOISE,)", "needs =", "NameError"),
        ("needs = (CHOICE,)", "raise SystemExit(1)", "needs =", "SystemExit"),
        ("needs = (CHOICE,)", "needs = CHOICE", "class Satisficer", "needs must be a tuple"),
        ('"satisficer"', '"roth-erev"', "class Satisficer", "another model already has the id 'roth-erev'"),
        ('"satisficer"', '"doors"', "class Satisficer", "another model already has the id 'doors'"),
        ('id = "satisficer"', "", "class Satisficer", "it needs an id"),
        ("Number(1,", "Number(11,", "class Satisficer", "must be from -10 to 10"),
    ],
)
def test_a_broken_one_gives_its_line_and_breaks_nothing_else(install, right, wrong, place, cause):
    before = catalogue.learners()
    [problem] = install(a=DOORS, b=SATISFICER.replace(right, wrong))
    assert problem.startswith(f"b.py, line {line_of(SATISFICER, place)}: {cause}")
    assert catalogue.learners() == before
    assert "doors" in catalogue.environments()
    with pytest.raises(InputError, match=re.escape(problem)):
        workbench.run("roth-erev-ochs", SEATED)


def test_the_command_line_lists_them_and_runs_the_pages_command(install):
    install(satisficer="print('hello')\n" + PLAIN_SATISFICER, broken="1 / 0")

    def command(line):
        return subprocess.run([sys.executable, "-m", "workbench", *line.split()], capture_output=True, text=True)

    listing = json.loads(command("list --json").stdout)
    assert listing["learners"]["satisficer"]["parameters"]["aspiration"]["max"] == 10
    assert [(each["models"], len(each["problems"])) for each in listing["plugins"]] == [([], 1), (["satisficer"], 0)]
    done = command(re.search(r"\nworkbench (run .*)\n", PAGE)[1] + " --json --replicates 2")
    assert json.loads(done.stdout)["steps"] == 1000
    assert done.stderr.count("runs as plain Python") == done.stderr.count("broken.py, line 1: ZeroDivisionError") == 1


def test_python_notices_an_edit_and_a_removal(install):
    install(satisficer=PLAIN_SATISFICER)
    for action in 0, 1:
        text = PLAIN_SATISFICER.replace("below(self.streams, i, self.options[i])", str(action))
        (install.folder / "satisficer.py").write_text(text)
        assert workbench.run("roth-erev-ochs", SEATED, 5, replicates=1).series[f"share.0.{action}"].all()
    (install.folder / "satisficer.py").unlink()
    with pytest.raises(InputError, match="unknown learner 'satisficer'"):
        workbench.run("roth-erev-ochs", SEATED)


def test_a_class_from_a_notebook_sweeps_like_the_same_one_from_a_file(install):
    def digests():
        result = workbench.sweep(
            "roth-erev-ochs", {"learners.0.aspiration": [0, 5]}, SEATED, 20, replicates=2, workers=1
        )
        return [run["digest"] for run in result.runs]

    install(satisficer=PLAIN_SATISFICER)
    from_file = digests()
    install()
    exec(SATISFICER, cell := {"__name__": "__main__"})
    register(cell["Satisficer"])
    assert digests() == from_file
    assert len(set(from_file)) == 2
