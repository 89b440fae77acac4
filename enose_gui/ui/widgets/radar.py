"""Each sensor's response as a spoke."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from enose_drivers.device import Floats
from enose_gui.palette import RADAR_LOG_ABOVE
from enose_gui.ui import theme
from enose_gui.ui.widgets.painted import Painted
from enose_gui.ui.widgets.picture_export import make_exportable

_MOST_NAMED = 16


@dataclass(frozen=True)
class Shape:
    """With no `colour`, it has the text's."""

    values: Floats
    colour: str = ""
    filled: bool = False


class Radar(Painted):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(150, 120)
        make_exportable(self)
        self._names: list[str] = []
        self.shapes: Sequence[Shape] = ()
        self._least_reach = 0.0

    def show_shapes(self, channels: Sequence[str], shapes: Sequence[Shape], least_reach: float = 0.0) -> None:
        """`least_reach` keeps noise from filling the chart."""
        self._names, self.shapes, self._least_reach = _short_names(channels), shapes, least_reach
        self.update()

    def draw(self, painter: QPainter) -> None:
        if not self._names:
            return
        colours, count = theme.colours(), len(self._names)
        angles = 2 * np.pi * np.arange(count) / count
        spokes = np.column_stack([np.sin(angles), -np.cos(angles)])
        radius = min(self.width() / 2 - 36, self.height() / 2 - 18)
        sizes = [np.nan_to_num(np.abs(shape.values)) for shape in self.shapes]
        reach = max([self._least_reach, *(float(size.max()) for size in sizes)]) or 1.0
        is_log = reach > RADAR_LOG_ABOVE
        lengths = [radius * (np.log1p(size) / np.log1p(reach) if is_log else size / reach) for size in sizes]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        painter.setFont(font)
        painter.setPen(colours.muted)
        painter.drawText(self.rect(), Qt.AlignmentFlag.AlignBottom, f"rim {float(f'{reach:.2g}'):g}" + ", log" * is_log)
        painter.translate(self.width() / 2, self.height() / 2)
        for index in range(0, count, -(-count // _MOST_NAMED)):
            x, y = spokes[index] * (radius + 17, radius + 10)
            name = painter.fontMetrics().elidedText(self._names[index], Qt.TextElideMode.ElideRight, 44)
            painter.setPen(colours.muted)
            painter.drawText(QRectF(x - 24, y - 8, 48, 16), Qt.AlignmentFlag.AlignCenter, name)
            painter.setPen(colours.line)
            painter.drawLine(QPointF(), QPointF(*spokes[index] * radius))
        for ring in (radius / 2, radius):
            painter.drawEllipse(QPointF(), ring, ring)
        for shape, length in zip(self.shapes, lengths, strict=True):
            colour = shape.colour or colours.text
            painter.setPen(QPen(QColor(colour), 2 if shape.filled else 1.3))
            painter.setBrush(theme.tint(colour, 0.15 if shape.filled else 0))
            painter.drawPolygon(QPolygonF([QPointF(*p) for p in spokes * length[:, None]]))


def _short_names(channels: Sequence[str]) -> list[str]:
    """S1-TGS800 becomes S1, and Sensor 3 becomes 3, where they stay apart."""
    heads = [name.partition("-")[0] for name in channels]
    names = heads if len(set(heads)) == len(heads) else list(channels)
    shared = os.path.commonprefix(names)  # noqa: RUF071 (these are not paths)
    return [name.removeprefix(shared) or name for name in names] if len(shared) > 3 else names
