"""One large answer, and the evidence for it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QFrame, QWidget

from enose_gui.analysis.dataset import Dataset
from enose_gui.analysis.model import Model
from enose_gui.analysis.prediction import DEFAULT_SIGNIFICANCE, Prediction
from enose_gui.palette import series_colour
from enose_gui.ui import theme
from enose_gui.ui.widgets.basics import ElidedLabel, card, column, label, row, set_tone
from enose_gui.ui.widgets.painted import Painted
from enose_gui.ui.widgets.picture_export import make_exportable
from enose_gui.ui.widgets.radar import Radar, Shape
from enose_gui.ui.widgets.sample_map import SampleMap
from enose_gui.workflows.summaries import explanation, headline

TONES = {"single": "good", "several": "info", "unknown": "warn", "invalid": "bad"}
_BAR = 26


class PValueBars(Painted):
    """The highest first. A class is in the set if its bar passes the line."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(200, 100)
        make_exportable(self)
        self.significance = DEFAULT_SIGNIFICANCE
        self._bars: list[tuple[int, str, float]] = []

    def show_values(self, p_values: dict[str, float]) -> None:
        self._bars = sorted(((i, name, p) for i, (name, p) in enumerate(p_values.items())), key=lambda bar: -bar[2])
        self.update()

    def draw(self, painter: QPainter) -> None:
        bars = self._bars[: (self.height() - 20) // _BAR]
        if not bars:
            return
        metrics, middle = painter.fontMetrics(), Qt.AlignmentFlag.AlignVCenter
        left = min(self.width() * 2 // 5, 10 + max(metrics.horizontalAdvance(name) for _, name, _ in bars))
        reach = self.width() - left - 46
        painter.setPen(theme.colours().text)
        for place, (index, name, p) in enumerate(bars):
            top = place * _BAR
            painter.drawText(
                QRectF(0, top, left, _BAR), middle, metrics.elidedText(name, Qt.TextElideMode.ElideRight, left - 6)
            )
            painter.fillRect(QRectF(left, top + 5, max(1.0, p * reach), _BAR - 10), QColor(series_colour(index)))
            painter.drawText(QRectF(0, top, self.width(), _BAR), middle | Qt.AlignmentFlag.AlignRight, f"{p:.3f}")
        x, bottom = left + self.significance * reach, len(bars) * _BAR
        painter.setPen(QPen(QColor(theme.colours().muted), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(x, 0), QPointF(x, bottom + 14))
        painter.drawText(QPointF(x + 5, bottom + 14), f"{self.significance:.2g}: ruled out below this")


class AnswerBox(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "notice")
        self.subject, self.headline, self.detail = (ElidedLabel("muted"), ElidedLabel("countdown"), label(wrap=True))
        self.confidence, self.credibility = label(kind="figure"), label(kind="figure")
        self.confidence.setToolTip("One minus the second highest p-value: how firmly the other classes are ruled out.")
        self.credibility.setToolTip("The highest p-value: how typical the sample is of its best class.")
        figures = row(
            column(label("Confidence", "muted"), self.confidence, spacing=0),
            column(label("Credibility", "muted"), self.credibility, spacing=0),
            spacing=28,
        )
        words = column(None, self.subject, self.headline, self.detail, None, spacing=2)
        layout = row((words, 1), column(None, figures, None), spacing=28)
        layout.setContentsMargins(20, 10, 24, 12)
        self.setLayout(layout)

    def show_prediction(self, prediction: Prediction, subject: str) -> None:
        set_tone(self, TONES[prediction.answer])
        self.subject.setText(subject)
        self.headline.setText(headline(prediction))
        self.headline.setStyleSheet("font-size: 34px" if len(self.headline.text()) > 22 else "")
        self.detail.setText(explanation(prediction))
        named = prediction.answer in ("single", "several")
        # Rounded down: 99.6% must not read as certainty.
        self.confidence.setText(f"{int(100 * prediction.confidence + 1e-9)}%" if named else "–")
        self.credibility.setText(f"{int(100 * prediction.credibility + 1e-9)}%" if named else "–")


class Evidence(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._bars, self._map, self._radar = PValueBars(), SampleMap(), Radar()
        self._mapped: Model | None = None
        self._radar_card = card(column(label("Peak response, over the class means", "heading"), (self._radar, 1)))
        self.setLayout(
            row(
                (card(column(label("p-value of each class", "heading"), (self._bars, 1))), 3),
                (card(column(label("The sample (star) among the trained ones", "heading"), (self._map, 1))), 4),
                (self._radar_card, 3),
            )
        )

    def show_model(self, model: Model) -> None:
        if model is not self._mapped:
            self._mapped = model
            self._map.show_points(model.map, model.map.points, model.training.labels, model.card.classes)

    def show_prediction(self, model: Model, prediction: Prediction, sample: Dataset) -> None:
        self.show_model(model)
        self._bars.show_values(prediction.p_values)
        self._map.mark(model.map.project(sample.values)[0])
        self._radar_card.setVisible(model.card.signature is not None)
        if model.card.signature:
            closest = np.argsort([-p for p in prediction.p_values.values()])[:4]
            means = [
                Shape(np.nan_to_num(model.peaks[model.training.labels == c]).mean(axis=0), series_colour(c))
                for c in closest
            ]
            self._radar.show_shapes(model.card.signature.channel_names, [*means, Shape(sample.peaks[0], filled=True)])
