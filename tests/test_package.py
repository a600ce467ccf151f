"""The package as it is installed, and the docs' example as a newcomer would follow it."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_a_wheel_finds_its_gallery_and_data_and_takes_a_new_learner_in_one_file(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    shipped = {file.relative_to(ROOT) for file in (ROOT / "workbench/resources").rglob("*") if file.is_file()}
    assert all((tmp_path / "site" / file).is_file() for file in shipped)
    manual = {page.relative_to(ROOT / "docs") for page in (ROOT / "docs").rglob("*.md")}
    assert all((tmp_path / "site/workbench/resources/manual" / page).is_file() for page in manual)

    page = (ROOT / "docs/adding-a-learner.md").read_text(encoding="utf-8")
    name, code, command = re.search(r"as `(\S+)`:\n\n```python\n(.*?)```.*?\nworkbench (.*?)\n", page, re.S).groups()
    (tmp_path / "site" / name).write_text(code, encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "WORKBENCH_CACHE": str(tmp_path / "cache")}
    for line, wanted in (command, "share.0.0"), ("list --json", "stay-or-shift"):
        run = [sys.executable, "-m", "workbench", *line.split()]
        assert wanted in subprocess.run(run, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
