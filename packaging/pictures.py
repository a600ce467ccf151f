"""Draws the gallery's pictures, or a screenshot, from real runs in the real window.

python packaging/pictures.py [ID]...                       the cards of some demos; by default all
python packaging/pictures.py ID --window 1280x720 OUT.png   the whole window at the demo's last step
"""

import argparse
import tempfile

from PySide6.QtCore import QEventLoop, QPoint, QSettings, QSize, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from workbench.core.showing import palette
from workbench.files import gallery
from workbench.files.projects.project import Project
from workbench.gui.app import Application
from workbench.gui.gallery_page import PICTURE
from workbench.gui.parts import theme
from workbench.gui.views.card import PlotCard
from workbench.gui.window import MainWindow


def settle(milliseconds: int = 150) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def play(window: MainWindow, name: str) -> None:
    window.document.take_up(Project(), None)
    window.open_demo(name)
    if fits := window.fitting.sheets:
        while fits[0].job.running:
            settle(50)
        return
    assert window.document.bench and window.workspace
    pace = window.document.bench.pace
    window.document.bench.relabel(pace=0.0)
    while window.document.bench.running:
        settle(50)
    window.document.bench.relabel(pace=pace)
    window.workspace.finish()
    settle()


def card_picture(window: MainWindow) -> QImage:
    """The demo's first view, without its axes."""
    board = window.workspace and window.workspace.board
    card = board.cards[board.titles()[0]] if board else window.fitting.sheets[0].results.plots[-1]
    body = card.body
    if isinstance(card, PlotCard):
        for side in "left", "bottom":
            card.plot.showAxis(side, False)
        card.plot.centralLayout.setContentsMargins(0, 0, 0, 0)
    body.setFixedSize(PICTURE * 0.7)
    settle()
    if isinstance(card, PlotCard):
        card.fit()
    image = QImage(PICTURE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(1 / 0.7)
    image.fill(theme.colour("paper"))
    with QPainter(image) as painter:
        QWidget.render(body, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ids", nargs="*")
    parser.add_argument("--window", nargs=2, metavar=("WIDTHxHEIGHT", "OUT"))
    parser.add_argument("--theme", choices=list(palette.THEMES), default="light", help="for --window")
    options = parser.parse_args()

    app = Application()
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        window = app.open_window()
        window.resize(QSize(*map(int, (options.window or ["1280x720"])[0].split("x"))))
        if options.window:
            window.choose_theme(options.theme)
            for name in options.ids:
                play(window, name)
            settle()
            window.grab().save(options.window[1])
        for name in [] if options.window else options.ids or gallery.ids():
            play(window, name)
            for look in palette.THEMES:
                window.choose_theme(look)
                window.show_sheet(window.fitting.sheets[0]) if window.fitting.sheets else window.show_bench()
                settle()
                card_picture(window).save(str(gallery.picture(name, look)), quality=0)
        window.document.unsaved = False
        window.close()


if __name__ == "__main__":
    main()
