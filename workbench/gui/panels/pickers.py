"""Drop-down lists of models, by family. Under a model's name stands why it cannot be chosen, or what it is."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate

from workbench.core.catalogue import family
from workbench.core.models import Model
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import described, tip, wheel_proof

ID, REMARK = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.AccessibleDescriptionRole
LIST_WIDTH = 560


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: Any, index: Any) -> QSize:
        return QSize(LIST_WIDTH - 20, 40 if index.data(ID) else 26)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        enabled, font = bool(index.flags() & Qt.ItemFlag.ItemIsEnabled), QFont("Inter")
        if enabled and option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.colour("tint"))
        lines = [(index.data().upper(), 11, "accent", 8)]
        if index.data(ID):
            lines = [(index.data(), 13, "ink" if enabled else "disabled", 3), (index.data(REMARK), 11, "muted", 20)]
        for text, size, shade, top in lines:
            font.setPixelSize(size)
            painter.setFont(font)
            painter.setPen(theme.colour(shade))
            place = QRect(option.rect.left() + 10, option.rect.top() + top, option.rect.width() - 16, 17)
            painter.drawText(place, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, place.width()))


class Picker(QComboBox):
    picked = Signal(str)

    def __init__(self, name: str, models: Mapping[str, type[Model]], judge: Callable[[Any], tuple[bool, str]]) -> None:
        """`judge` says whether a model can be chosen, and gives a remark if there is one to make."""
        super().__init__()
        self._models, self._judge = models, judge
        self.setObjectName("picker")
        self.items = QStandardItemModel(self)
        families: dict[str, list[type[Model]]] = {}
        for model in models.values():
            families.setdefault(family(model), []).append(model)
        for heading, members in families.items():
            self.items.appendRow(item := QStandardItem(heading))
            item.setEnabled(False)
            for model in members:
                self.items.appendRow(item := QStandardItem(model.title))
                item.setData(model.id, ID)
        self.setModel(self.items)
        self.setItemDelegate(_TwoLines(self))
        self.setMaxVisibleItems(14)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.view().setMinimumWidth(LIST_WIDTH)
        wheel_proof(described(self, name))
        self.activated.connect(self._pick)
        self._shown = ""

    def show_model(self, model: Model) -> None:
        self._shown = model.id
        self.setPlaceholderText(model.title)  # For one that is in no list, such as a person.
        self.setCurrentIndex(self.findData(model.id, ID))
        self.setToolTip(tip(model.summary()))

    def judge_all(self) -> None:
        for item in map(self.items.item, range(self.items.rowCount())):
            if item.data(ID):
                model = self._models[item.data(ID)]
                possible, remark = self._judge(model)
                item.setEnabled(possible)
                item.setData(remark or model.summary(), REMARK)
                item.setToolTip(tip(f"{remark} {model.summary()}".strip()))

    def showPopup(self) -> None:
        self.judge_all()
        super().showPopup()

    def focusInEvent(self, event: Any) -> None:
        self.judge_all()
        super().focusInEvent(event)

    def _pick(self) -> None:
        if self.currentData(ID) != self._shown:
            self.picked.emit(self.currentData(ID))
