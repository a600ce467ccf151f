"""Pictures on slides."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.core.errors import InputError
from workbench.files.disk import about, check_readable
from workbench.files.projects.slides import MOST_PICTURE_BYTES, picture_kind
from workbench.gui.parts import theme

MOST_PIXELS = 64_000_000
LARGEST = QSize(3840, 2160)
KEEP_SHAPE, SMOOTH = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation


def decoded(picture: bytes) -> QImage:
    buffer = QBuffer()
    buffer.setData(QByteArray(picture))
    reader = QImageReader(buffer, picture_kind(picture).encode())
    reader.setAutoTransform(True)
    if reader.size().width() * reader.size().height() > MOST_PIXELS:
        raise InputError(f"has more than {MOST_PIXELS // 10**6} million pixels")
    if (image := reader.read()).isNull():
        raise InputError(f"is damaged ({reader.errorString().lower()})")
    return image


def read_picture(path: Path) -> bytes:
    """The pixels alone, at most those of a 4K screen: what a camera noted of the place and the owner stays behind."""
    with about(path):
        check_readable(path, MOST_PICTURE_BYTES)
        picture = path.read_bytes()
        image = decoded(picture)
    if image.size() != image.size().boundedTo(LARGEST):
        image = image.scaled(LARGEST, KEEP_SHAPE, SMOOTH)
    bare = QImage(image.size(), QImage.Format.Format_RGB32)
    bare.fill(Qt.GlobalColor.white)  # Black lines on a clear ground must show in the dark theme too.
    with QPainter(bare) as painter:
        painter.drawImage(bare.rect(), image)
    buffer, kind = QBuffer(), picture_kind(picture)
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    bare.save(buffer, kind, 92 if kind == "jpeg" else -1)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


class Picture(QWidget):
    """As large as fits."""

    def __init__(self, picture: bytes) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAccessibleName("Picture")
        self.image, self._fitted, self.fault = QImage(), QImage(), ""
        try:
            self.image = decoded(picture)
        except InputError as error:
            self.fault = f"This slide's picture {error}."

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.fault:
                painter.setPen(theme.colour("bad"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.fault)
                return
            size = self.image.size().scaled(self.size() * self.devicePixelRatio(), KEEP_SHAPE)
            if self._fitted.size() != size:
                self._fitted = self.image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, SMOOTH)
            place = QRectF(0, 0, *(size.toSizeF() / self.devicePixelRatio()).toTuple())
            place.moveCenter(QRectF(self.rect()).center())
            painter.drawImage(place, self._fitted)
