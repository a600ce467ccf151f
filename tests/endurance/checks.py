"""What must hold of the open project, whatever has been done to it. Those of runs belong on the engine's thread."""

from workbench.engine.run import Run
from workbench.files.experiment_file import write_experiment
from workbench.files.projects.project_file import read_project
from workbench.files.sources import read_file

MOST_SECONDS = 0.5
"""A run that took longer is not replayed."""


def _account(page):
    runs = [(run.name, run.done, run.digest(), run.edits()) if run.done else run.name for run in _settled(page)]
    return page.experiment.title, page.active, runs, [each.name for each in page.kept]


def _settled(page):
    for run in page.runs:
        run.finish_chunk()
    return page.runs


def reopens_the_same(document, path):
    project = read_project(path)
    pages = [bench.page for bench in document.benches] + [slide.page for slide in document.slides if slide.page]
    reopened = project.pages + [slide.page for slide in project.slides if slide.page]
    for ours, theirs in zip(pages, reopened, strict=True):
        assert _account(ours) == _account(theirs), f"Saved {_account(ours)}, reopened {_account(theirs)}"
    assert (project.notes, len(project.sweeps)) == (document.notes, len(document.sweeps))
    assert [slide.script for slide in project.slides] == [slide.script for slide in document.slides]


def replays_the_same(page, path):
    """Gives how many runs were compared."""
    runs = [run for run in _settled(page) if run.done and run.seconds < MOST_SECONDS]
    write_experiment(page.replayable(), path)
    exported = read_file(path)
    for run in runs:
        twin = Run(exported.variant(run.name), run.name)
        twin.advance(run.done)
        assert (twin.done, twin.digest()) == (run.done, run.digest()), f"{run.name!r} replays otherwise: {run.log}"
    return len(runs)


def tabs_agree(window):
    """The marked tab is the page on show. This one runs on the window's thread."""
    page, pages = window.pages.currentWidget(), [window.gallery, *window.document.benches, *window.sheets]
    assert window.tabs.count() == len(pages) and not (window.workspace and window.presenter.show)
    assert pages[window.tabs.currentIndex()] is (page.bench if page is window.workspace else page)


def window_agrees(bench):
    """The controls show the values that the runs have, or will have from their next step."""
    for run, shown in zip(bench.page.runs, bench.now.values, strict=True):
        actual = run.values_at(-(-run.shown // run.parts))
        for owner, model in actual.models().items():
            for path in (f"{owner}.{name}" for name in model.parameters()):
                allowed = actual.value(path), run.values_at(run.shown // run.parts).value(path)
                assert shown.value(path) in allowed, f"{path} shows {shown.value(path)}, but is {allowed[0]}"
