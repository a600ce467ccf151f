"""Plug-ins through the real window."""

from PySide6.QtGui import QDesktopServices

from tests.plugin_support import DOORS, PLAIN_SATISFICER, install  # noqa: F401
from tests.support import experiment
from workbench.core.outside import plugins
from workbench.engine.results.kept import Kept
from workbench.gui.plugins.notice import Notice

# ruff: noqa: F811


def entries(dialog):
    return [dialog.entries.item(k).text() for k in range(dialog.entries.count())]


def test_the_list_shows_what_loaded_and_failed_and_opens_the_folder(install, window, monkeypatch):
    install(doors=DOORS, oops="import nowhere")
    monkeypatch.setattr(QDesktopServices, "openUrl", (opened := []).append)
    dialog = window.plugins.show_list()
    assert entries(dialog) == [
        "doors.py\nLoaded: Doors (doors)",
        "oops.py\nFailed: oops.py, line 1: ModuleNotFoundError: No module named 'nowhere'",
    ]
    dialog.opening.click()
    assert plugins.folder().samefile(opened[0].toLocalFile())
    dialog.close()


def test_edits_variants_and_kept_runs_show_without_the_plugin(install, window, show, settle, messages, tmp_path):
    install(doors=DOORS, satisficer=PLAIN_SATISFICER)
    variants = [{"name": "modest"}, {"name": "proud", "set": {"learners.0.aspiration": 5}}]
    edits = [{"step": 5, "set": {"environment.restlessness": 0.5}}]
    bench = show(experiment("doors", "satisficer", variants=variants, edits=edits), 20)
    bench.set_kept([Kept.of(bench.page.run(), "Earlier")])
    window.document.save(tmp_path / "saved.lwb")
    install()
    window.files.open(tmp_path / "saved.lwb")
    bench = settle()
    bench.choose_variant(1)
    assert (settle().step, [each.name for each in bench.kept], messages) == (20, ["Earlier"], [])
    assert not window.workspace.sidebar.isVisible()


def test_a_plugin_runs_breaks_and_comes_back_and_its_results_stay(install, window, show, settle, qtbot):
    install(doors=DOORS, satisficer=PLAIN_SATISFICER)
    show(experiment("doors", "satisficer"), 40)
    assert window.workspace.sidebar.pickers["learners.0"].currentText() == "Satisficer"
    assert "learners.0.aspiration" in window.workspace.sidebar.editors
    assert "runs as plain Python" in window.workspace.banner.text.text()
    digest, dialog = window.document.bench.page.run().digest(), window.plugins.show_list()

    def reload(text):
        (install.folder / "satisficer.py").write_text(text)
        dialog.reloading.click()
        return settle()

    bench = reload("def broken(")
    notice = window.workspace.findChild(Notice)
    qtbot.waitUntil(notice.banner.isVisible)
    assert "needs the plug-in Satisficer" in notice.banner.text.text()
    assert window.workspace.board.titles() == ["The prize", "Payoff"]
    assert (bench.step, bench.page.run().digest(), window.document.path) == (40, digest, None)
    assert window.document.unsaved
    assert not window.menus.run.isEnabled()

    bench = reload(PLAIN_SATISFICER)
    assert (bench.step, bench.page.run().digest(), window.menus.run.isEnabled()) == (40, digest, True)
    assert reload(PLAIN_SATISFICER.replace(">=", ">")).step == 0
    dialog.close()
