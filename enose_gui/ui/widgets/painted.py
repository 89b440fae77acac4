"""The base of widgets that paint themselves."""

import logging
from collections.abc import Callable

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget


def paint_safely(draw: Callable[[QPainter], None], painter: QPainter) -> None:
    """PySide 6.12 crashes on some exceptions that escape from painting."""
    try:
        draw(painter)
    except Exception:
        logging.getLogger("enose").exception("Painting failed")


class Painted(QWidget):
    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_safely(self.draw, painter)
