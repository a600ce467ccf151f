"""The program's icon in the formats of Windows and macOS."""

from pathlib import Path

from PIL import ImageQt
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from workbench.core.resources import RESOURCES


def draw(out: Path) -> Path:
    """By `out`'s ending, .ico or .icns. Pillow adds the smaller sizes."""
    reader = QImageReader(str(RESOURCES / "icons/workbench.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    ImageQt.fromqimage(reader.read()).save(out)
    return out
