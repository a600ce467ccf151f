"""How long saving, opening and refusing take, in processor time: `python tests/benchmarks/files.py`."""

import json
import tempfile
import time
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from workbench.core.errors import InputError
from workbench.core.experiment import Edit
from workbench.files import gallery
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import FORMAT, Parcel, read_project, write_project
from workbench.files.sources import read_file

OCHS = gallery.demo("roth-erev-ochs").variant()


def timed(job):
    began = time.process_time()
    job()
    return f"{time.process_time() - began:.3f} s"


def recorded(points, replicates):
    page = Page.begin(OCHS.changed({"replicates": replicates}))
    page.run().advance_to(points // replicates // len(page.run().recording.names))
    return page


def edited(count):
    page = Page.begin(OCHS)
    page.run().log = [Edit(step=k, set={"learners.0.recency": k / count}) for k in range(count)]
    page.run().advance_to(10)
    return page


def refuse(path):
    with suppress(InputError):
        read_file(path)
        raise AssertionError(f"{path} was not refused")


def main(folder):
    path = folder / "project.lwb"
    write_project(Project([edited(1)]), path)
    pages = {
        "1,000,000 points in one replicate": partial(recorded, 10**6, 1),
        "1,000,000 points in 100": partial(recorded, 10**6, 100),
        "10,000,000 points in 100": partial(recorded, 10**7, 100),
        "5,000 edits": partial(edited, 5000),
        "50,000 edits": partial(edited, 50_000),
    }
    print("| Project | Autosave's copy | Save | Open |\n|---|---|---|---|")
    for name, make in pages.items():
        project = Project([make()])
        jobs = partial(Parcel, project), partial(write_project, project, path), partial(read_project, path)
        print("|", " | ".join([name, *map(timed, jobs)]), "|")

    print("\n| Just within the limits on size, and wrong | Refusal |\n|---|---|")
    for item in "1", "[]", "{}", '{"file": 1}':
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            items = ",".join([item] * (1_240_000 * (2 if item == "1" else 1)))
            archive.writestr("project.json", f'{{"format": {json.dumps(FORMAT)}, "pages": [{items}]}}')
        print(f"| A manifest full of `{item}` | {timed(partial(refuse, path))} |")
    for name, text in {"numbers": f"a = [{'1.5, ' * 499_000}]", "tables": "[[a]]\n" * 249_000}.items():
        (folder / "experiment.toml").write_text(text)
        print(f"| An experiment full of {name} | {timed(partial(refuse, folder / 'experiment.toml'))} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
