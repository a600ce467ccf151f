"""Autosave, recovery, and saving when the disk or another program is in the way."""

import errno
import os
import shutil
import threading

import pytest
from PySide6.QtWidgets import QMessageBox

from tests.gui.conftest import PATIENCE
from tests.gui.test_running import OCHS, digest
from tests.support import played
from workbench.files.projects.project_file import Parcel, read_project, write_project
from workbench.gui.rescue import autosave, copies
from workbench.gui.window import MainWindow

Button = QMessageBox.StandardButton


def copied(qtbot, window):
    """Have the window bring its copy up to date, and give that."""
    saver = window.autosave
    saver.timer.stop()
    for _ in range(3):
        saver.hurry()
        saver.look()
        qtbot.waitUntil(lambda: not saver.writing or saver.writing.done(), timeout=PATIENCE)
    saver._writer.submit(int).result()
    return saver.copy.path


def orphaned(qtbot, window):
    """The window's copy, as its death would leave it."""
    return shutil.copy(copied(qtbot, window), copies.Copy().path)


def press(offer, words):
    next(button for button in offer.buttons if button.text() == words).click()


@pytest.fixture
def start(qtbot, window, messages):
    """Starts a further window."""
    started = []

    def another():
        started.append(MainWindow())
        started[-1].show()
        qtbot.wait(1)
        return started[-1]

    yield another
    messages.answer = Button.Discard
    for each in started:
        assert each.close()
        each.deleteLater()


@pytest.fixture
def names(window, monkeypatch):
    """What the save dialog will answer, in turn."""
    answers = []
    monkeypatch.setattr(window.files, "ask_for_name", lambda *asked: answers.pop(0))
    return answers


def test_work_that_was_never_saved_is_recovered_at_the_next_start(qtbot, window, show, start):
    show(OCHS, 40).change({"learners.0.recency": 0.5}, "Recency")
    window.notes.setPlainText("Week 3")
    left = orphaned(qtbot, window)
    later = start()
    assert later.autosave.offer.isVisible() and OCHS.title in later.autosave.offer.text.text()
    press(later.autosave.offer, "Recover")
    bench = later.document.bench
    assert (bench.step, bench.settings.value("learners.0.recency"), later.notes.toPlainText()) == (40, 0.5, "Week 3")
    assert digest(later) == digest(window)
    assert later.isWindowModified() and later.document.path is None and not later.autosave.offer.isVisible()
    assert copied(qtbot, later) == left and left.exists()  # A second crash must not lose it.


def test_a_recovered_project_saves_to_its_own_file(qtbot, window, show, start, messages, tmp_path):
    show(OCHS, 5)
    window.document.save(path := tmp_path / "mine.lwb")
    window.notes.setPlainText("Later")
    left = orphaned(qtbot, window)
    assert read_project(path).notes == ""
    later = start()
    press(later.autosave.offer, "Recover")
    assert later.files.save() and not messages
    assert read_project(path).notes == "Later"
    assert not copied(qtbot, later).exists() and not left.exists()
    assert str(tmp_path).encode() not in path.read_bytes()


def test_windows_leave_each_other_s_copies_alone(qtbot, window, show, start, messages):
    show(OCHS, 5)
    own = copied(qtbot, window)
    other = start()
    assert not other.autosave.offer.isVisible()
    assert other.close() and own.exists()

    left = orphaned(qtbot, window)
    first, second = start(), start()
    press(first.autosave.offer, "Recover")
    messages.answer = Button.Yes
    second.autosave.delete(copies.Copy(left))
    second.autosave.recover(copies.Copy(left))
    assert "already recovered" in messages[-1]
    assert left.exists() and not second.document.benches


def test_declining_loses_nothing(qtbot, window, show, start, messages):
    show(OCHS, 5)
    left = orphaned(qtbot, window)
    later = start()
    press(later.autosave.offer, "Later")
    assert later.close()
    last = start()
    messages.answer = Button.Cancel
    press(last.autosave.offer, "Delete…")
    last.autosave.fill_menu()
    (entry,) = last.autosave.menu.actions()
    assert OCHS.title in entry.text() and left.exists()
    messages.answer = Button.Yes
    press(last.autosave.offer, "Delete…")
    assert not left.exists() and not last.autosave.offer.isVisible()


def test_a_damaged_copy_gets_a_message(window, start, messages):
    copies.folder().mkdir()
    copies.Copy().path.write_bytes(b"PK and no more")
    press(start().autosave.offer, "Recover")
    assert "damaged" in messages[-1]


def test_work_that_is_given_up_leaves_no_copy(qtbot, window, show):
    show(OCHS, 5)
    assert copied(qtbot, window).exists()
    window.files.new_project()
    assert not copied(qtbot, window).exists()
    show(OCHS, 5)
    copied(qtbot, window)
    window.close()
    assert not list(copies.folder().iterdir())


def test_the_run_and_the_window_go_on_while_the_copy_is_written(qtbot, window, show, monkeypatch):
    bench, write, may_write = show(OCHS, 5), Parcel.write, threading.Event()
    copied(qtbot, window)
    monkeypatch.setattr(Parcel, "write", lambda *given: may_write.wait() and write(*given))
    bench.run()
    try:
        qtbot.waitUntil(lambda: bench.step > 5, timeout=PATIENCE)
        window.autosave.hurry()
        window.autosave.look()
        taken = window.engine.send(lambda: bench.page.run().step).result()
        qtbot.waitUntil(lambda: bench.step > taken + 100, timeout=PATIENCE)
        bench.pause()
    finally:
        may_write.set()
    window.autosave.writing.result()
    run = read_project(window.autosave.copy.path).page.run()
    assert 5 < run.step <= taken
    assert run.digest() == played(OCHS, run.step, compiled=True).digest()


def test_of_a_huge_run_the_settings_edits_and_curves_are_kept(qtbot, window, show, monkeypatch):
    monkeypatch.setattr(autosave, "MOST_STATE_BYTES", 0)
    show(OCHS, 30).change({"learners.0.recency": 0.5}, "Recency")
    page = read_project(copied(qtbot, window)).page
    assert (page.run().step, page.kept[0].experiment.steps) == (0, 30)
    page.run().advance_to(30)
    assert (page.run().digest(), page.run().current.value("learners.0.recency")) == (digest(window), 0.5)


def full(descriptor):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_copy_that_cannot_be_made_is_told_once_and_tried_again(qtbot, window, show, monkeypatch, messages):
    show(OCHS, 5)
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        window.document.touch()
        copied(qtbot, window)
        assert "no space left" in window.autosave.warning.text.text()
        window.autosave.warning.dismiss.click()
        copied(qtbot, window)
        assert not window.autosave.warning.isVisible() and not messages
    assert read_project(copied(qtbot, window)).page.run().step == 5


@pytest.mark.parametrize("cause", ["no space left", "read-only", "does not exist"])
def test_a_place_that_fails_gets_a_message_and_another_place(
    window, show, messages, names, tmp_path, monkeypatch, cause
):
    (folder := tmp_path / "stick").mkdir()
    show(OCHS, 5)
    window.document.save(folder / "mine.lwb")
    window.notes.setPlainText("New")
    fsync = os.fsync
    if cause == "no space left":
        monkeypatch.setattr(os, "fsync", lambda descriptor: (fsync if messages else full)(descriptor))
    elif cause == "read-only":
        monkeypatch.setattr(os, "access", lambda *asked: False)  # Permissions do not stop root.
    else:
        folder.rename(folder := tmp_path / "gone")
    messages.answer = Button.Yes
    names.append(tmp_path / "elsewhere.lwb")
    assert window.files.save()
    (message,) = messages
    assert cause in message and "mine.lwb" in message
    assert [read_project(path).notes for path in (*folder.iterdir(), tmp_path / "elsewhere.lwb")] == ["", "New"]


def test_another_program_s_change_is_replaced_only_on_purpose(window, show, messages, names, tmp_path):
    show(OCHS, 5)
    window.document.save(path := tmp_path / "shared.lwb")
    window.files.open(path)
    os.utime(path, (0, 0))  # A sync program that touches it changes nothing.
    assert window.files.save() and not messages

    def change_theirs():
        theirs = read_project(window.document.path)
        theirs.notes = "Theirs"
        write_project(theirs, window.document.path)

    change_theirs()
    window.notes.setPlainText("Mine")
    messages.answer = Button.Cancel
    assert not window.files.save() and window.isWindowModified()
    assert "changed by another window or program" in messages[-1]
    messages.answer = Button.Yes
    names += [mine := tmp_path / "mine.lwb"] * 2
    assert window.files.save()
    assert (read_project(path).notes, read_project(mine).notes) == ("Theirs", "Mine")
    change_theirs()
    assert window.files.save()
    assert read_project(mine).notes == "Mine"
