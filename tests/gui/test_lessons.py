import runpy
from functools import cache
from pathlib import Path

import pytest

from workbench.engine.batch import Batch
from workbench.engine.results.quotes import figure
from workbench.files import lessons
from workbench.gui.presenting import readiness
from workbench.gui.presenting.pictures import decoded
from workbench.gui.presenting.prose import Markup

BUILDER = runpy.run_path(str(Path(__file__).parents[2] / "packaging/lessons.py"))
STALE = "run `python packaging/lessons.py`"
shipped = cache(lessons.read)


@pytest.mark.parametrize("name", lessons.offered())
def test_a_lesson_matches_its_source(qapp, name):
    for slide, source in zip(shipped(name).slides, BUILDER["sources"](name), strict=True):
        assert slide.script == BUILDER["script"](source), STALE
        assert (slide.page and slide.page.experiment) == (BUILDER["experiment"](source) if "demo" in source else None)
        if "picture" in source:
            assert decoded(slide.picture).size() == decoded(BUILDER["picture"](source["picture"])).size(), STALE


@pytest.mark.parametrize("name", lessons.offered())
def test_all_that_a_lesson_names_exists(qapp, name):
    for slide in shipped(name).slides:
        script, page = slide.script, slide.page
        markup = Markup(f"{script.title}\n\n{script.text}\n\n{script.answer}\n\n{script.notes}")
        assert markup.faults == []
        assert [figure(quote, page.runs, page.active) for quote in markup.quotes] == [""] * len(markup.quotes)
        if page:
            settings = page.run().current
            assert set(page.experiment.views) <= {view.title for view in Batch(settings).loop.views()}, script.title
            assert None not in map(settings.value, page.experiment.pinned)


def test_a_lesson_opens_from_the_first_screen_as_a_copy(window, monkeypatch):
    monkeypatch.setattr(readiness.Readiness, "_poll", lambda self: None)  # It would compile the whole lesson.
    window.gallery.lessons["how-computers-learn"].click()
    assert window.document.path is None
    assert window.presenter.editor.isVisible()
    assert window.presenter.editor.list.item(0).text().endswith("How computers learn")
