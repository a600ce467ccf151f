"""The manual's links and commands. `gui/test_help.py` checks its menu paths and keys."""

import re
import runpy
from pathlib import Path

import pytest
import typer

from workbench.commands import app
from workbench.files import gallery
from workbench.files.experiment_file import read_experiment
from workbench.gui.help import pages

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
TEXTS = {page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]}
OPTIONS = {
    name: {"--help", *(flag for option in command.params for flag in option.opts if flag.startswith("--"))}
    for name, command in typer.main.get_command(app).commands.items()
}
each_page = pytest.mark.parametrize("page", TEXTS, ids=lambda page: page.relative_to(ROOT).as_posix())


def commands(text):
    """Each `workbench` command line, with the indented lines that continue it."""
    return re.findall(r"(?:^|`)workbench (\w+)((?:[^`\n]|\n {4})*)", text, re.MULTILINE)


def test_the_generated_pages_are_up_to_date():
    for page, write in runpy.run_path(str(ROOT / "packaging/reference.py"))["PAGES"].items():
        assert TEXTS[DOCS / page] == write(), "run python packaging/reference.py"


def test_the_contents_list_every_page_once():
    listed = [page for _, part in pages.contents() for page in part]
    assert sorted([pages.CONTENTS, *listed]) == pages.names()


@each_page
def test_links_lead_to_a_page_and_a_heading_that_help_can_show(page):
    for path, heading in re.findall(r"\]\((?!https://)([^)#\s]*)#?([^)\s]*)\)", TEXTS[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.is_file(), path
        if heading or DOCS in page.parents:
            assert heading in ["", *pages.headings(target.relative_to(DOCS.resolve()).as_posix())], f"{path}#{heading}"


@each_page
def test_commands_name_real_options_demos_and_scripts(page):
    for name, rest in commands(TEXTS[page]):
        if name in OPTIONS:
            assert set(re.findall(r"--[a-z]+", rest)) <= OPTIONS[name], rest
            assert set(re.findall(r"^ ([a-z][a-z-]+)(?: |$)", rest)) <= set(gallery.ids()), rest
    named = re.findall(r"(?<![\w/])(?:packaging|tests)/[\w/.-]+\.py", TEXTS[page])
    assert [file for file in named if not (ROOT / file).is_file()] == []


def test_the_page_on_the_command_line_names_every_option():
    named = {name: {"--help"} for name in OPTIONS}
    for name, rest in commands(TEXTS[DOCS / "command-line.md"]):
        named[name] |= set(re.findall(r"--[a-z]+", rest)) | (OPTIONS["run"] if "options of run" in rest else set())
    assert named == OPTIONS


@pytest.mark.parametrize("page", ["researchers.md", "take-a-seat.md"])
def test_the_sample_experiments_are_valid(page, tmp_path):
    (tmp_path / "sample.toml").write_text(re.findall(r"```toml\n(.*?)```", TEXTS[DOCS / page], re.S)[0], "utf-8")
    assert read_experiment(tmp_path / "sample.toml").make_learners()


def test_the_example_experiment_is_valid(tmp_path):
    blocks = re.findall(r"```toml\n(.*?)```", TEXTS[DOCS / "files.md"], re.S)
    (tmp_path / "example.toml").write_text("\n".join(blocks), encoding="utf-8")
    assert read_experiment(tmp_path / "example.toml").variant("forgetful").value("learners.0.recency") == 0.5
