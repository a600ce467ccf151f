"""The plug-ins that docs/plugins.md prints, and a way to install them for one test."""

import os
import re
from pathlib import Path

import pytest

from workbench.core import catalogue
from workbench.core.outside import blame, plugins

PAGE = (Path(__file__).parent.parent / "docs/plugins.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"as `(\w+)\.py`:\n\n```python\n(.*?)```", PAGE, re.S))
SATISFICER, DOORS = EXAMPLES["satisficer"], EXAMPLES["doors"]
PLAIN_SATISFICER = SATISFICER.replace("@compiled\n", "")


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes some texts the only plug-ins, each under its keyword's name."""
    folder = tmp_path / "plug-ins"
    folder.mkdir()

    def put(**texts):
        for old in folder.iterdir():
            old.unlink()
        for name, text in texts.items():
            (folder / f"{name}.py").write_text(text, encoding="utf-8")
        blame.tell_once.cache_clear()
        catalogue.reload()
        return [problem for plugin in catalogue.loaded() for problem in plugin.problems]

    put.folder = folder
    with monkeypatch.context() as patch:
        patch.setitem(os.environ, "WORKBENCH_PLUGINS", str(folder))
        patch.setattr(plugins, "folder", lambda: tmp_path / "own folder")
        patch.setattr(catalogue, "_added", catalogue._Added())
        yield put
