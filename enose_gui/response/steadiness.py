"""Whether the baseline is steady, and back where it was."""

from dataclasses import dataclass

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.rig import Rig
from enose_gui.response.convert import gas_levels

WINDOW_S = 20.0
STEADY_A_MINUTE = 0.008  # of the level
_AT_REST_A_MINUTE = 0.001
_BACK_WITHIN = 0.03
_MOST_ROWS = 400


@dataclass(frozen=True)
class Steadiness:
    """`drift` is the share of its level that the fastest sensor moves in a minute, beyond what noise explains."""

    level: Floats
    drift: float
    sensor: str

    @property
    def is_steady(self) -> bool:
        return self.drift < STEADY_A_MINUTE

    def is_back(self, earlier: Floats | None) -> bool:
        """Steady and near the `earlier` baseline, or else so still that waiting would bring it no nearer."""
        near = earlier is not None and not (np.abs(self.level - earlier) > _BACK_WITHIN * np.abs(earlier)).any()
        return self.is_steady if near else self.drift < _AT_REST_A_MINUTE


def steadiness(rig: Rig, time_s: Floats, readings: Floats) -> Steadiness | None:
    """None with too few readings to tell."""
    if len(time_s) < 5:
        return None
    step = 1 + len(time_s) // _MOST_ROWS
    levels, minutes = gas_levels(rig, readings[::step]).astype(np.float64), time_s[::step] / 60
    minutes, level = minutes - minutes.mean(), levels.mean(axis=1)
    slope = levels @ minutes / (minutes @ minutes)
    doubt = (levels - slope[:, None] * minutes).std(axis=1) / np.sqrt(minutes @ minutes)
    drift = np.nan_to_num(np.maximum(np.abs(slope) - 2 * doubt, 0) / np.where(level == 0, np.nan, np.abs(level)))
    return Steadiness(level, float(drift.max()), rig.gas_channels[int(drift.argmax())].name)
