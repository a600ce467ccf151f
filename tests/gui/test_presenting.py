import zipfile

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QLabel, QWidget

from tests.gui.conftest import PATIENCE
from tests.support import series
from workbench.core.errors import InputError
from workbench.engine.compiling import compiler, precompile
from workbench.files import gallery
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project
from workbench.files.projects.slides import Script, Slide
from workbench.gui.parts import theme
from workbench.gui.presenting import pictures, readiness
from workbench.gui.presenting.prose import Prose
from workbench.gui.presenting.readiness import WaitingRoom

Key = Qt.Key
RECENCY = "learners.0.recency"


def ochs(**settings):
    return gallery.demo("roth-erev-ochs").changed({"replicates": 3}).model_copy(update=settings)


def words(*titles):
    return [Slide(Script(title=title, text="Some words")) for title in titles]


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) & 0xFFFFFF


@pytest.fixture
def presenter(window):
    yield window.presenter
    if window.presenter.show:
        window.presenter.show.end()


@pytest.fixture
def present(qtbot, window, presenter):
    """Presents some slides, once they are ready."""

    def begin(slides, **options):
        window.document.take_up(Project(slides=slides), None)
        window.show_bench()
        presenter.present(**options)
        qtbot.waitUntil(lambda: presenter.show is not None, timeout=PATIENCE)
        return presenter.show

    return begin


@pytest.fixture
def rest(qtbot, window):
    def wait(show):
        def at_rest():
            snapshot = show.exhibit.board.snapshot
            fresh = snapshot and snapshot.commands == window.engine.sent
            return bool(fresh and not snapshot.running and snapshot.runs[snapshot.active].state)

        qtbot.waitUntil(at_rest, timeout=PATIENCE)
        return show.bench

    return wait


@pytest.fixture
def press(qtbot):
    def key(screen, key):
        screen.activateWindow()
        qtbot.waitUntil(screen.isActiveWindow)
        qtbot.keyClick(screen.focusWidget() or screen, key)

    return key


def test_one_key_presents_the_experiment_with_only_its_pinned_controls(window, show, presenter, press, rest):
    bench = show(ochs(), 20)
    window.workspace.sidebar.editors[RECENCY].pin.click()
    press(window, Key.Key_F5)
    exhibit = presenter.show.exhibit
    assert presenter.show.stage.isFullScreen()
    assert theme.scale() > 1
    assert rest(presenter.show) is bench
    assert not exhibit.sidebar.isVisible()
    assert list(exhibit.editors) == [RECENCY]
    exhibit.editors[RECENCY].slider.moved.emit(0.5)
    press(presenter.show.stage, Key.Key_Escape)
    assert window.isVisible()
    assert theme.scale() == 1
    assert (window.workspace.bench, bench.step, bench.settings.value(RECENCY)) == (bench, 20, 0.5)


def test_a_clickers_keys_turn_the_slides_and_blank_the_screen(present, press):
    show = present(words("a", "b", "c"))
    keys = Key.Key_PageUp, Key.Key_PageDown, Key.Key_Right, Key.Key_Down, Key.Key_Left, Key.Key_Home, Key.Key_End
    for key, number in zip(keys, (0, 1, 2, 2, 1, 0, 2), strict=True):
        press(show.stage, key)
        assert show.number == number
    press(show.stage, Key.Key_Period)
    assert not pixels(show.stage).any()
    press(show.stage, Key.Key_B)
    assert pixels(show.stage).any()


def test_a_clicker_does_not_move_the_slider_that_has_the_focus(present, press, rest):
    show = present([Slide(Script(), page=Page.begin(ochs(pinned=[RECENCY]))), *words("b")])
    rest(show)
    show.exhibit.editors[RECENCY].slider.setFocus()
    press(show.stage, Key.Key_PageDown)
    assert show.number == 1


def test_a_slide_asks_runs_and_answers_with_the_engines_figure(qtbot, present, press, rest):
    script = Script(text="What then?", answer="Up: {{share.0.0 : 3}}, and {{nothing}}")
    show = present([Slide(script, page=Page.begin(ochs(pace=1.0))), *words("b")])
    rest(show)
    sheet = show.stage.sheet
    press(show.stage, Key.Key_PageDown)
    assert show.bench.running
    assert (sheet.text.isVisible(), sheet.answer.isVisible()) == (True, False)
    press(show.stage, Key.Key_PageDown)
    qtbot.waitUntil(
        lambda: show.bench.step == 64 and "…" not in sheet.answer.document().toPlainText(), timeout=PATIENCE
    )
    mean = series(rest(show).page.run(), "share.0.0")[:, -7:].mean()
    assert sheet.answer.isVisible()
    assert sheet.answer.document().toPlainText() == f"Up: {mean:.3f}, and ?"
    press(show.stage, Key.Key_PageDown)
    assert show.number == 1


def test_a_slide_keeps_its_moment_through_showing_and_saving(window, show, settle, presenter, present, rest, tmp_path):
    bench = show(ochs(), 20)
    digest = bench.page.run().digest()
    window.workspace.sidebar.toggle_pin(RECENCY)
    window.workspace.board.toggle("The game")
    views = window.workspace.board.arranged
    bench.step_on(10)
    settle().rewind(20)
    settle()
    presenter.add_from_screen()
    window.document.save(tmp_path / "talk.lwb")

    shown = present([*read_project(tmp_path / "talk.lwb").slides, *words("b")])
    for _ in range(2):
        assert (rest(shown).step, shown.bench.page.run().digest()) == (20, digest)
        assert (shown.exhibit.board.arranged, list(shown.exhibit.editors)) == (views, [RECENCY])
        shown.bench.step_on(5)
        assert rest(shown).step == 25
        shown.next()
        shown.back()
    assert not window.document.unsaved


def test_the_show_waits_for_its_code_and_compiles_none(qtbot, window, presenter, rest, monkeypatch):
    page, started = Page.begin(ochs()), []
    page.fork().run().prepare()
    monkeypatch.setattr(compiler, "is_ready", lambda *call: bool(started) and not started[0].at_work())
    monkeypatch.setattr(
        readiness, "start_compiling", lambda each: started.append(precompile.start_compiling(each)) or started[0]
    )
    window.document.take_up(Project(slides=[Slide(Script(), page=page)]), None)
    presenter.present()
    assert presenter.show is None
    assert "0 of 1" in window.findChild(WaitingRoom).words.text()
    qtbot.waitUntil(lambda: presenter.show is not None, timeout=PATIENCE)
    assert [{process.returncode for process in each._processes} for each in started] == [{0}]
    assert presenter.readiness.words() == "Every slide is ready."
    rest(presenter.show)
    assert presenter.show.exhibit.banner.isHidden()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
def test_everything_scales_and_nothing_is_cut_off(qtbot, present, rest, size):
    """At 200%, Qt lays a 4K screen out as 1920 by 1080."""
    pinned = [RECENCY, "learners.0.experimentation", "learners.0.spread"]
    script = Script(title="A long title " * 8, text="Many words, and $x^2$. " * 12, source="Someone " * 30)
    show = present([Slide(script, page=Page.begin(ochs(pinned=pinned, pace=0.0, views=["Choices", "The game"])))])
    stage = show.stage
    stage.showNormal()
    stage.resize(*size)
    qtbot.waitUntil(lambda: theme.scale() == pytest.approx((size[0] * size[1]) ** 0.5 / 660, abs=0.01))
    show.bench.run()
    rest(show)
    assert stage.size() == QSize(*size)
    for widget in filter(QWidget.isVisible, stage.findChildren(QWidget)):
        assert stage.rect().contains(QRect(widget.mapTo(stage, QPoint()), widget.size())) or widget.size().isEmpty()
        if isinstance(widget, QLabel):
            assert widget.font().pixelSize() >= size[1] / 50
        if isinstance(widget, Prose):
            assert widget.document().size().height() <= widget.height()
            assert widget.type_size >= size[1] / 40
    plot = show.exhibit.board.cards["Choices"].plot
    assert plot.height() > size[1] / 4
    curve = (pixels(plot) == int(theme.current().palette[0][1:], 16)).sum(axis=0)
    assert np.median(curve[curve > 0]) >= size[1] / 360


def test_the_console_has_the_notes_and_every_control(present, press, rest):
    show = present([Slide(Script(notes="Only for me"), page=Page.begin(ochs())), *words("Second")], rehearsal=True)
    rest(show)
    assert show.console.notes.document().toPlainText() == "Only for me"
    assert not any("Only" in prose.markup.text for prose in show.stage.findChildren(Prose))
    assert show.console.coming.text() == "Next: Second"
    sidebar = show.exhibit.sidebar
    assert (sidebar.window(), sidebar.isVisible()) == (show.console, True)
    sidebar.toggle_pin(RECENCY)
    sidebar.editors[RECENCY].slider.moved.emit(0.25)
    assert show.exhibit.editors[RECENCY].box.text() == "0.25"
    press(show.console, Key.Key_PageDown)
    assert show.number == 1


def test_editing_moving_and_deleting_are_undone(qtbot, window, presenter, press):
    window.document.take_up(Project(slides=words("a", "b", "c")), None)
    editor, deck = presenter.editor, presenter.deck

    def titles():
        assert [editor.list.item(k).text()[4:] for k in range(editor.list.count())] == (
            found := [slide.script.title for slide in window.document.slides]
        )
        return found

    editor.lines["title"].end(False)
    qtbot.keyClicks(editor.lines["title"], "xy")
    assert window.document.unsaved
    editor.list.model().moveRow(editor.list.rootIndex(), 0, editor.list.rootIndex(), 3)
    qtbot.waitUntil(lambda: deck.number == 2)
    assert titles() == ["b", "c", "axy"]
    editor.list.setFocus()
    press(editor, Key.Key_Up)
    press(editor, Key.Key_Delete)
    for expected in ["b", "axy"], ["b", "c", "axy"], ["axy", "b", "c"], ["a", "b", "c"]:
        assert titles() == expected
        deck.undo.undo()


def test_the_editor_names_what_is_wrong_in_a_caption(qtbot, window, presenter):
    slide = Slide(Script(text=r"$\frac{$ {{rewrd}}"), page=Page.begin(ochs()))
    window.document.take_up(Project(slides=[slide]), None)
    qtbot.waitUntil(lambda: "cannot be read" in presenter.editor.faults.text())
    assert "'reward'" in presenter.editor.faults.text().replace('"', "'")


def test_text_loads_nothing_and_prices_are_no_mathematics(qtbot, tmp_path):
    red = QImage(50, 50, QImage.Format.Format_RGB32)
    red.fill(QColor("red"))
    red.save(file := str(tmp_path / "red.png"))
    text = f'<img src="{file}"> ![a]({file}) [b]({file}) <b>c</b> &lt; wins $1, or $2'
    prose = Prose(text, 14)
    prose.resize(600, 300)
    assert prose.document().toPlainText() == text
    assert 0xFF0000 not in pixels(prose)


def test_a_picture_is_held_without_its_notes_and_at_most_at_4k(window, presenter, present, monkeypatch, tmp_path):
    image = QImage(7680, 1000, QImage.Format.Format_RGB32)
    image.fill(QColor("#ff0000"))
    image.setText("Author", "Somebody")
    image.save(str(path := tmp_path / "wide.png"))
    monkeypatch.setattr(window.files, "ask_for_file", lambda *kinds: path)
    presenter.add_picture()
    path.unlink()
    window.document.save(tmp_path / "talk.lwb")
    [slide] = read_project(tmp_path / "talk.lwb").slides
    held = pictures.decoded(slide.picture)
    assert (held.size(), held.textKeys()) == (QSize(3840, 500), [])
    assert 0xFF0000 in pixels(present([slide]).stage)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"<svg/>", "not a PNG or JPEG"), (b"\x89PNG\r\n", "is damaged"), (b"", "is empty")]
)
def test_a_bad_picture_is_refused_by_name(qapp, tmp_path, content, cause):
    (path := tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.png.*{cause}"):
        pictures.read_picture(path)


def test_a_project_whose_picture_is_missing_or_foreign_is_refused(tmp_path):
    write_project(Project(slides=[Slide(Script(), b"<svg/>")]), tmp_path / "foreign.lwb")
    with zipfile.ZipFile(tmp_path / "foreign.lwb") as old, zipfile.ZipFile(tmp_path / "missing.lwb", "w") as new:
        new.writestr("project.json", old.read("project.json"))
    for name, cause in ("foreign", "not a PNG"), ("missing", "is missing"):
        with pytest.raises(InputError, match=f"slide 1.*{cause}"):
            read_project(tmp_path / f"{name}.lwb")
