"""Follows a running exposure and narrows down the answer."""

from dataclasses import dataclass

import numpy as np

from enose_drivers.device import TIME_TOLERANCE_S
from enose_drivers.rig import Rig
from enose_gui.acquisition.messages import Readings
from enose_gui.acquisition.runner import Progress
from enose_gui.analysis.early import early_row
from enose_gui.analysis.model import Look, Model
from enose_gui.analysis.novelty import FALSE_ALARMS
from enose_gui.analysis.prediction import DEFAULT_SIGNIFICANCE
from enose_gui.protocol import BASELINE
from enose_gui.response.convert import gas_levels, reference
from enose_gui.response.curves import STAND_IN_BASELINE


@dataclass(frozen=True)
class Glimpse:
    """`possible` are the classes that no look so far has ruled out; none if the sample looks like nothing trained."""

    share: float
    possible: list[str]
    p_values: dict[str, float]


class EarlyAnswers:
    """Each look has an equal part of the significance, so all of them together stay within it."""

    def __init__(self, model: Model, rig: Rig) -> None:
        self._model, self._rig = model, rig
        self.significance = DEFAULT_SIGNIFICANCE / len(model.looks)
        self._waiting = list(model.looks)
        self._possible = set(model.card.classes)
        self._readings: list[Readings] = []
        names = [channel.name.casefold() for channel in rig.gas_channels]
        self._order = (
            [names.index(name.casefold()) for name in model.card.signature.channel_names]
            if model.card.signature
            else []
        )

    def hear(self, readings: Readings) -> None:
        if self._readings and readings.trace != self._readings[0].trace:
            self._readings.clear()
        if self._waiting:
            self._readings.append(readings)

    def look(self, cycle: Progress) -> Glimpse | None:
        """A new glimpse, if the exposure has reached the next look."""
        index = cycle.protocol.exposure_index
        start_s = cycle.bounds_s[index]
        length_s = min(cycle.protocol.phases[index].duration_s, self._model.card.recipe.features.exposure_s or np.inf)
        if (
            not self._waiting
            or cycle.phase_index < index
            or cycle.elapsed_s < start_s + self._waiting[0].share * length_s
        ):
            return None
        return self._glimpse(self._waiting.pop(0), _baseline_window(cycle, index, length_s), start_s, length_s)

    def _glimpse(self, look: Look, baseline_s: tuple[float, float], start_s: float, length_s: float) -> Glimpse | None:
        time = np.concatenate([np.empty(0), *(readings.time_s for readings in self._readings)])
        edges = np.searchsorted(
            time, np.array([*baseline_s, start_s, start_s + look.share * length_s]) - TIME_TOLERANCE_S
        )
        if edges[1] <= edges[0] or edges[3] - edges[2] < 2:
            return None
        levels = gas_levels(
            self._rig, np.concatenate([readings.values for readings in self._readings])[edges[0] : edges[3]]
        )
        r0 = reference(self._rig, levels, slice(0, edges[1] - edges[0]))[0]
        row = early_row(self._model, look, r0[self._order], levels[self._order, edges[2] - edges[0] :])
        outcome, classes = look.fitted(self._model.card.recipe, row), self._model.card.classes
        p_values = dict(zip(classes, outcome.p_values[0].tolist(), strict=True))
        if np.isnan(row[0, outcome.needed]).any() or outcome.novelty[0] <= FALSE_ALARMS / len(self._model.looks):
            return Glimpse(look.share, [], p_values)
        best = classes[outcome.rankings[0, 0]]
        self._possible &= {name for name, p in p_values.items() if p > self.significance or name == best}
        return Glimpse(look.share, [classes[c] for c in outcome.rankings[0] if classes[c] in self._possible], p_values)


def _baseline_window(cycle: Progress, exposure: int, length_s: float) -> tuple[float, float]:
    for index, phase in enumerate(cycle.protocol.phases[:exposure]):
        start_s, stop_s = cycle.bounds_s[index : index + 2]
        if phase.baseline_s or phase.name.casefold() == BASELINE:
            return max(start_s, stop_s - (phase.baseline_s or np.inf)), stop_s
    return cycle.bounds_s[exposure], cycle.bounds_s[exposure] + STAND_IN_BASELINE * length_s
