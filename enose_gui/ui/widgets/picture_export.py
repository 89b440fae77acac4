"""A right click on any plot saves it as PNG, SVG or PDF, or copies it."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPen, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QWidget

from enose_drivers.errors import EnoseError
from enose_gui.storage.atomic import replacing
from enose_gui.ui import theme
from enose_gui.ui.widgets import files

_PNG_SCALE = 3
_KINDS = "PNG picture (*.png);;SVG drawing (*.svg);;PDF (*.pdf)"


def make_exportable(plot: QWidget) -> None:
    def save() -> None:
        if path := files.choose_target(plot, "Save the plot", _KINDS, "plot"):
            save_picture(plot, path)

    actions: dict[str, Callable[[], None]] = {
        "Copy": lambda: QGuiApplication.clipboard().setImage(as_image(plot)),
        "Save as…": save,
    }
    for text, act in actions.items():
        action = QAction(text, plot)
        action.triggered.connect(lambda _=False, act=act: act())
        plot.addAction(action)
    plot.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


def as_image(plot: QWidget) -> QImage:
    image = QImage(_size(plot) * _PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_SCALE)
    # These pens count their width in the picture's pixels, so they would come out as faint hairlines.
    widths = [(pen, pen.widthF()) for pen in _curve_pens(plot)]
    for pen, width in widths:
        pen.setWidthF(width * _PNG_SCALE)
    _paint(plot, image)
    for pen, width in widths:
        pen.setWidthF(width)
    image.setDevicePixelRatio(1)
    return image


def _curve_pens(plot: QWidget) -> Iterator[QPen]:
    for item in plot.scene().items() if isinstance(plot, QGraphicsView) else ():
        yield from getattr(item, "pens", {}).values()
        if isinstance(item, pg.PlotCurveItem) and item.opts["pen"] is not None:
            yield item.opts["pen"]


def save_picture(plot: QWidget, path: Path) -> None:
    size, kind = _size(plot), path.suffix.lower()
    with replacing(path) as temporary:
        if kind == ".svg":
            drawing = QSvgGenerator()
            drawing.setFileName(str(temporary))
            drawing.setSize(size)
            drawing.setViewBox(QRect(QPoint(), size))
            drawing.setResolution(plot.logicalDpiX())
            _paint(plot, drawing)
            del drawing  # closes its file
        elif kind == ".pdf":
            page = QPdfWriter(str(temporary))
            page.setResolution(plot.logicalDpiX())
            page.setPageSize(
                QPageSize(
                    QSizeF(size) / plot.logicalDpiX(), QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch
                )
            )
            page.setPageMargins(QMarginsF())
            _paint(plot, page)
            del page
        elif kind != ".png" or not as_image(plot).save(str(temporary), "PNG"):  # type: ignore[call-overload]
            raise EnoseError(f"Cannot save {path.name}. Its name must end in .png, .svg or .pdf, in a writable folder.")


def _keys(plot: QWidget) -> list[QWidget]:
    """The key that stands beside a plot belongs in its picture."""
    parent = plot.parentWidget()
    siblings = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly) if parent else []
    return [sibling for sibling in siblings if sibling.objectName() == "key"][:1]


def _size(plot: QWidget) -> QSize:
    parts = [plot, *_keys(plot)]
    return QSize(max(part.width() for part in parts), sum(part.height() for part in parts))


def _paint(plot: QWidget, device: QPaintDevice) -> None:
    # A cached axis would come out as a blurred bitmap.
    items = plot.scene().items() if isinstance(plot, QGraphicsView) else []
    cached = [(item, item.cacheMode()) for item in items if item.cacheMode() != QGraphicsItem.CacheMode.NoCache]
    for item, _ in cached:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    with QPainter(device) as painter:
        painter.fillRect(QRect(QPoint(), _size(plot)), theme.colours().card)
        top = 0
        for part in (plot, *_keys(plot)):
            QWidget.render(part, painter, QPoint(0, top), QRegion(), QWidget.RenderFlag.DrawChildren)
            top += part.height()
    for item, mode in cached:
        item.setCacheMode(mode)
