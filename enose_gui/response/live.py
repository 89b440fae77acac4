"""Live readings in the quantity that the user asked for."""

from typing import Literal

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.rig import Rig
from enose_gui.response.convert import gas_levels, is_divider, reference
from enose_gui.response.trace import Trace

Quantity = Literal["reading", "resistance", "response"]
_MOST_BASELINE_ROWS = 200


class LiveSignal:
    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.trace = Trace(len(rig.channels))
        self._reference: tuple[Floats, Floats] = (np.ones((1, 1)), np.ones((1, 1)))

    @property
    def quantities(self) -> dict[Quantity, str]:
        """Those that this rig has, with their axis titles."""
        unit = self.rig.gas_channels[0].unit
        titles: dict[Quantity, str] = {
            "reading": "Volts" if unit == "V" else f"Reading ({unit})" if unit else "Reading"
        }
        if all(map(is_divider, self.rig.gas_channels)):
            titles["resistance"] = "Resistance (kΩ)"
        return titles | {"response": "Response"}

    def set_baseline(self, start_s: float, stop_s: float) -> None:
        rows = self.trace.rows_between(start_s, stop_s)
        readings = self.trace.values[rows] if rows.stop > rows.start else self.trace.values[:1]
        if len(readings):
            levels = gas_levels(self.rig, readings[:: 1 + len(readings) // _MOST_BASELINE_ROWS], clip=True)
            self._reference = reference(self.rig, levels, slice(None))

    def convert(self, readings: Floats, quantity: Quantity) -> Floats:
        """Samples x all channels in, gas channels x samples out. Monotonic, so an envelope stays one."""
        if quantity == "reading":
            return readings.T[self.rig.gas_columns]
        levels = gas_levels(self.rig, readings, clip=True)
        return levels / 1000 if quantity == "resistance" else (levels - self._reference[0]) / self._reference[1]

    def at(self, time_s: float, quantity: Quantity) -> Floats:
        row = min(self.trace.rows_between(time_s, time_s).start, len(self.trace) - 1)
        return self.convert(self.trace.values[row : row + 1], quantity)[:, 0]
