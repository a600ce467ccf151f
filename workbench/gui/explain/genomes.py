"""Parents and children, drawn as strings or as trees. A gene has the colour of the parent that it came from."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.core.showing.explaining import Family, Genome
from workbench.gui.parts import theme

ORIGINS: dict[int, int | str] = {0: 0, 1: 1, 2: 3}
NAME_WIDTH, STRING_HEIGHT, TREE_HEIGHT, KEY_HEIGHT = 62, 24, 138, 18
CENTRED, LEFT = Qt.AlignmentFlag.AlignCenter, Qt.AlignmentFlag.AlignVCenter


def _colour(origin: int, opacity: float = 1) -> QColor:
    return theme.colour(ORIGINS.get(origin, "muted"), opacity)


def _has_key(family: Family) -> bool:
    return any(2 in member.origins for member in family.members)


def family_height(family: Family) -> int:
    count = len(family.members)
    drawn = -(-count // 2) * TREE_HEIGHT if family.members[0].places else count * STRING_HEIGHT
    return theme.px(drawn + KEY_HEIGHT * _has_key(family))


def paint_family(family: Family, area: QRectF, painter: QPainter) -> None:
    for k, member in enumerate(family.members):
        painter.setFont(theme.font(12))
        painter.setPen(theme.colour("muted"))
        if member.places:
            width, height = area.width() / 2, theme.px(TREE_HEIGHT)
            own = QRectF(area.x() + k % 2 * width, area.y() + k // 2 * height, width, height)
            painter.drawText(own, Qt.AlignmentFlag.AlignTop, member.name)
            _tree(member, own.adjusted(*(theme.px(side) for side in (13, 26, -19, -16))), painter)
        else:
            own = QRectF(area.x(), area.y() + k * theme.px(STRING_HEIGHT), area.width(), theme.px(STRING_HEIGHT))
            painter.drawText(own, LEFT, member.name)
            _string(member, own.adjusted(theme.px(NAME_WIDTH), theme.px(3), 0, -theme.px(3)), painter)
    if _has_key(family):
        painter.setFont(theme.font(12))
        painter.setPen(_colour(2))
        painter.drawText(
            area,
            Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight,
            f"{'●' if family.members[0].places else '▲'} mutated",
        )


def _string(member: Genome, area: QRectF, painter: QPainter) -> None:
    """Where there is no room to write the genes, a 1 is strong, a 0 is faint, and a # is nearly blank."""
    width, font = area.width() / len(member.genes), theme.font(12)
    written = width >= theme.px(7.5) * max(map(len, member.genes))
    painter.setFont(font)
    for k, (gene, origin) in enumerate(zip(member.genes, member.origins, strict=True)):
        cell = QRectF(area.x() + k * width, area.y(), width - 1 * written, area.height())
        shade = {"1": 0.5, "#": 0.1}.get(gene, 0.24) if written else {"1": 1, "#": 0.06}.get(gene, 0.28)
        painter.fillRect(cell, _colour(origin, shade))
        if written:
            painter.setPen(theme.colour("ink"))
            painter.drawText(cell, CENTRED, gene)
        if origin == 2:
            tip, size = QPointF(cell.center().x(), cell.bottom() - theme.px(2)), theme.px(4)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_colour(2))
            painter.drawPolygon([tip, tip + QPointF(size, 1.3 * size), tip + QPointF(-size, 1.3 * size)])
    painter.setPen(QPen(theme.colour("ink"), theme.px(2)))
    for cut in member.cuts:
        if 0 <= cut <= len(member.genes):
            across = area.x() + cut * width - 0.5
            painter.drawLine(QLineF(across, area.top() - theme.px(2), across, area.bottom() + theme.px(2)))


def _tree(member: Genome, area: QRectF, painter: QPainter) -> None:
    """A crowded tree is drawn without the names of its nodes."""
    spans = np.max(member.places, axis=0)
    steps = np.minimum([area.width(), area.height()] / np.maximum(spans, 1), theme.px(34))
    corner = np.array([area.center().x() - steps[0] * spans[0] / 2, area.top()])
    radius = min(theme.px(11), max(0.5 * steps.min(), theme.px(2)))
    ends = [QPointF(*(corner + steps * end)) for end in member.links]
    painter.setPen(QPen(theme.colour("edge"), theme.px(1)))
    painter.drawLines([QLineF(*ends[k : k + 2]) for k in range(0, len(ends), 2)])
    painter.setFont(theme.font(10))
    for k, (gene, origin, place) in enumerate(zip(member.genes, member.origins, member.places, strict=True)):
        centre, named = QPointF(*(corner + steps * place)), radius >= theme.px(7)
        painter.setPen(Qt.PenStyle.NoPen)
        for brush in theme.colour("paper"), _colour(origin, 0.4 if named else 1):
            painter.setBrush(brush)
            painter.drawEllipse(centre, radius, radius)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(theme.colour("ink"), theme.px(2)))
        if k in member.cuts:
            painter.drawEllipse(centre, radius + theme.px(2), radius + theme.px(2))
        if named:
            text = painter.fontMetrics().elidedText(gene, Qt.TextElideMode.ElideRight, int(2 * radius + theme.px(12)))
            painter.drawText(QRectF(centre.x() - 50, centre.y() - 50, 100, 100), CENTRED, text)
